//! A solution that does what its input says, one order a line, so that tests of limits need no
//! shell.

use std::hint::black_box;
use std::io::{self, BufRead, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

fn main() -> io::Result<()> {
    if let Some(order) = std::env::args().nth(1) {
        return obey(&order, &mut io::empty());
    }
    let mut input = io::stdin().lock();
    let mut line = String::new();
    while input.read_line(&mut line)? > 0 {
        obey(line.trim_end(), &mut input)?;
        line.clear();
    }
    Ok(())
}

fn obey(order: &str, input: &mut dyn BufRead) -> io::Result<()> {
    let (verb, rest) = order.split_once(' ').unwrap_or((order, ""));
    let number = rest.parse::<u64>().unwrap_or(u64::MAX);
    match verb {
        "print" => println!("{rest}"),
        "warn" => eprintln!("{rest}"),
        "exit" => std::process::exit(number as i32),
        "abort" => std::process::abort(),
        "sleep" => std::thread::sleep(Duration::from_millis(number)),
        "spin" => spin(Duration::from_millis(number)),
        "spin-once" => {
            if std::fs::File::create_new(rest).is_ok() {
                spin(Duration::from_millis(1200));
            }
        }
        "exists" => println!("{}", std::fs::exists(rest)?),
        "allocate" => {
            (0..number.min(2048)).for_each(|_| std::mem::forget(black_box(vec![1_u8; 1 << 20])))
        }
        "flood" => flood(&mut io::stdout(), number)?,
        "flood-errors" => flood(&mut io::stderr(), number)?,
        "drain" => drop(io::copy(input, &mut io::sink())?),
        "touch" => std::fs::write(rest, "")?,
        "count-files" => println!("{}", std::fs::read_dir(".")?.count()),
        "heartbeat" => heartbeat(rest)?,
        "child" => drop(
            Command::new(std::env::current_exe()?)
                .arg(rest)
                .stdin(Stdio::null())
                .spawn()?,
        ),
        "wait-for" => {
            while !std::path::Path::new(rest).exists() {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        _ => panic!("unknown order: {order}"),
    }
    Ok(())
}

/// Uses this much CPU time: the gaps in which the process did not run are left out.
fn spin(wanted: Duration) {
    let (mut used, mut last) = (Duration::ZERO, Instant::now());
    while used < wanted {
        let now = Instant::now();
        let step = now - std::mem::replace(&mut last, now);
        used += if step < Duration::from_micros(500) {
            step
        } else {
            Duration::ZERO
        };
    }
}

/// Writes this many MiB of lines.
fn flood(stream: &mut dyn Write, mebibytes: u64) -> io::Result<()> {
    let block = b"1234567\n".repeat(1 << 13);
    (0..mebibytes.saturating_mul(16)).try_for_each(|_| stream.write_all(&block))
}

/// Shows that it is alive by growing a file, for a minute at most.
fn heartbeat(path: &str) -> io::Result<()> {
    let mut file = std::fs::File::create(path)?;
    for _ in 0..6000 {
        file.write_all(b".")?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
