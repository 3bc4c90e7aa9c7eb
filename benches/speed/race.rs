//! Times commands against each other.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::data::{PYTHON, workplace};

pub struct Contender {
    name: String,
    command: Command,
    /// What it must print, where its exit code does not tell.
    proof: String,
    before: Box<dyn Fn()>,
}

impl Contender {
    pub fn new(name: &str, command: Command) -> Self {
        Self {
            name: name.to_owned(),
            command,
            proof: String::new(),
            before: Box::new(|| {}),
        }
    }

    pub fn printing(self, proof: String) -> Self {
        Self { proof, ..self }
    }

    pub fn after(self, before: impl Fn() + 'static) -> Self {
        Self {
            before: Box::new(before),
            ..self
        }
    }

    fn time(&mut self) -> Duration {
        (self.before)();
        let started = Instant::now();
        let output = succeed(&mut self.command);
        assert!(
            output.contains(&self.proof),
            "{} did not print `{}`:\n{output}",
            self.name,
            self.proof
        );
        started.elapsed()
    }
}

pub fn casecheck(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_casecheck"));
    command.args(arguments).env("PATH", search_path());
    command
}

/// Puts the folder of the system's Python first.
fn search_path() -> String {
    let (folder, _) = PYTHON.rsplit_once('/').unwrap();
    format!("{folder}:{}", std::env::var("PATH").unwrap())
}

/// Returns what it printed on standard output.
pub fn succeed(command: &mut Command) -> String {
    if command.get_current_dir().is_none() {
        command.current_dir(workplace(""));
    }
    command
        .env("CASECHECK_CACHE_DIR", workplace("cache"))
        .stdin(Stdio::null());
    // Cargo sets this for benchmarks, and it slows every dynamic start.
    let output = command
        .env_remove("LD_LIBRARY_PATH")
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?}\n{text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    text
}

pub struct Cost {
    /// The CPU time of the command, and of the children that it waited for.
    pub seconds: f64,
    pub mebibytes: f64,
}

pub fn cost(command: &Command) -> Cost {
    succeed(
        Command::new("time")
            .current_dir(command.get_current_dir().unwrap_or(&workplace("")))
            .args(["-f", "%U %S %M", "-o"])
            .arg(workplace("cost"))
            .arg(command.get_program())
            .args(command.get_args())
            .env("PATH", search_path()),
    );
    let text = std::fs::read_to_string(workplace("cost")).unwrap();
    let figures: Vec<f64> = text
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    Cost {
        seconds: figures[0] + figures[1],
        mebibytes: figures[2] / 1024.0,
    }
}

pub fn peak_mebibytes(command: &Command) -> f64 {
    cost(command).mebibytes.ceil()
}

/// Runs them in turn, once to warm up and then `rounds` times. Prints and returns the medians.
pub fn race(title: &str, rounds: usize, mut contenders: Vec<Contender>) -> Vec<Duration> {
    let laps: Vec<Vec<_>> = (0..=rounds)
        .map(|_| contenders.iter_mut().map(Contender::time).collect())
        .collect();
    let median = |index: usize| {
        let mut times: Vec<_> = laps[1..].iter().map(|lap| lap[index]).collect();
        times.sort();
        times[rounds / 2]
    };
    let medians: Vec<_> = (0..contenders.len()).map(median).collect();
    println!("\n{title}");
    for (contender, time) in contenders.iter().zip(&medians) {
        println!(
            "  {:<36}{:>8.3} s{:>8.2}",
            contender.name,
            time.as_secs_f64(),
            time.div_duration_f64(medians[0])
        );
    }
    medians
}

pub fn compile(source: &str, flags: &[&str], name: &str) -> String {
    succeed(
        Command::new("g++")
            .args(["-O2", source, "-o"])
            .arg(workplace(name))
            .args(flags),
    );
    workplace(name).to_string_lossy().into_owned()
}
