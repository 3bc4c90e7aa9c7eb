//! A folder, a cache and a temporary folder for each test, and a way to run casecheck in them.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_macros))]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const CASECHECK: &str = env!("CARGO_BIN_EXE_casecheck");

/// A Snake game whose answer is 6.
pub const GAME: &str = "4\n1\n1 2\n1\n2 D\n";

/// A Python solution that prints its input.
pub const ECHO: &str = "print(input())\n";

/// The product's code, without comments and with the lines of long strings joined.
static SOURCE: LazyLock<String> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new(format!("{ROOT}/src")).into_iter();
    let texts = files
        .flatten()
        .flat_map(|file| fs::read_to_string(file.path()));
    let left_out = regex::regex!(r"(?m)\\\r?\n *|^ *//.*");
    left_out
        .replace_all(&texts.collect::<String>(), "")
        .into_owned()
});

/// Ends the test if a tool is missing: visibly on a user's machine, and as a failure in CI.
macro_rules! require {
    ($($tool:expr),+) => {$(
        if !crate::harness::is_installed($tool) {
            return;
        }
    )+};
}

pub fn is_installed(tool: &str) -> bool {
    // On Windows, Python has no 3 in its name.
    let name = if cfg!(windows) {
        tool.replace("python3", "python")
    } else {
        tool.to_owned()
    };
    let is_found = runs(&name);
    assert!(
        is_found || std::env::var_os("CASECHECK_REQUIRE_TOOLS").is_none(),
        "{tool} is not installed"
    );
    if !is_found {
        // Straight to the stream, since the test runner hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {tool} is not installed");
    }
    is_found
}

/// Whether a tool tells its version. A version manager's shim is on the `PATH` even when the tool
/// behind it is missing.
fn runs(tool: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let question = match tool {
        "go" => "version",
        "fpc" => "-iV",
        "javac" | "kotlinc" => "-version",
        "pyctd" => "--help",
        _ => "--version",
    };
    let ask = || {
        let answer = which::which(tool).map(|path| Command::new(path).arg(question).output());
        answer.is_ok_and(|answer| answer.is_ok_and(|answer| answer.status.success()))
    };
    *KNOWN.lock().entry(tool.to_owned()).or_insert_with(ask)
}

#[cfg(unix)]
#[test]
fn a_shim_that_does_not_run_is_no_tool() {
    let project = Project::new();
    project.script("shim", "exit 127").script("tool", "exit 0");
    let runs = |name| runs(&project.path(name).to_string_lossy());
    assert_eq!([runs("shim"), runs("tool")], [false, true]);
}

/// The program in `tests/programs`, which `cargo test` builds as an example.
pub fn fixture() -> String {
    let name = format!("fixture{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::current_exe()
        .unwrap()
        .parent()
        .unwrap()
        .with_file_name("examples")
        .join(name);
    assert!(
        path.exists(),
        "run `cargo build --example fixture` first, or the whole of `cargo test`"
    );
    path.to_string_lossy().into_owned()
}

/// A content that starts with `->` makes the entry a link.
pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().unix_permissions(0o755);
    for (name, content) in entries {
        match content.strip_prefix("->") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

pub fn example(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/examples/{name}")).unwrap()
}

/// Returns the counterexample that `stress` printed.
pub fn shown_input(run: &Run) -> String {
    let (_, rest) = run
        .stdout
        .split_once(" input, ")
        .unwrap_or_else(|| panic!("{}", run.text()));
    let (_, input) = rest.split_once(":\n").unwrap();
    input.split_once("\n\n").unwrap().0.to_owned() + "\n"
}

/// Waits for something that must happen, for far longer than it should take.
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed() < Duration::from_secs(90),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Project {
    root: TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self::within(".tmp")
    }

    /// The folder that holds its work, its cache and its temporary files starts with this name.
    pub fn within(name: &str) -> Self {
        let root = TempDir::with_prefix(name).unwrap();
        for folder in ["work/.git", "tmp"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        Self { root }
    }

    /// With the bundled corpus in `cases`.
    pub fn snake() -> Self {
        let project = Self::new();
        project.run("init").exits(0);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        // Another process writes it: a descriptor that a forking test thread inherited would make
        // it busy.
        self.file(&format!("{name}.draft"), format!("#!/bin/sh\n{body}\n"));
        assert!(
            Command::new("cp")
                .arg(self.path(&format!("{name}.draft")))
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        fs::remove_file(self.path(&format!("{name}.draft"))).unwrap();
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(&format!("{name}.in"), input)
            .file(&format!("{name}.out"), answer)
    }

    /// Each of the names that ends in `.py` is `ECHO`, and any other is a case that it passes.
    pub fn tree(&self, names: &str) -> &Self {
        for name in names.split_whitespace() {
            if name.ends_with(".py") {
                self.file(name, ECHO);
            } else {
                self.case(name, "x\n", "x\n");
            }
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    /// Any program, in this project's folder and with nothing inherited that changes casecheck's
    /// ways.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_WORKSPACE",
            "COLUMNS",
            "NO_COLOR",
            "CLICOLOR_FORCE",
            "CI_NODE_INDEX",
            "CASECHECK_LOG",
        ] {
            command.env_remove(name);
        }
        command
            .env("CASECHECK_CACHE_DIR", self.outside("cache"))
            .env("CASECHECK_CONFIG", "")
            .env("TMPDIR", self.outside("tmp"))
            .env("TMP", self.outside("tmp"));
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// `line` is split as a shell would split it. `FIXTURE` stands for that program.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(CASECHECK);
        command.args(
            shell_words::split(line)
                .unwrap()
                .into_iter()
                .map(|word| if word == "FIXTURE" { fixture() } else { word }),
        );
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Runs with the debug log, which shows how each program was started.
    pub fn run_logged(&self, line: &str) -> Run {
        Run::of(self.command(line).env("CASECHECK_LOG", "1"))
    }

    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        fs::write(self.outside("stdin"), input).unwrap();
        Run::of(
            self.command(line)
                .stdin(fs::File::open(self.outside("stdin")).unwrap()),
        )
    }

    /// Runs with a JSON report on standard output.
    pub fn judge(&self, line: &str) -> Run {
        self.run(&format!("{line} --json -"))
    }

    pub fn assert_no_temporary_files(&self) {
        let left: Vec<_> = fs::read_dir(self.outside("tmp"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert_eq!(left, [] as [PathBuf; 0]);
    }
}

/// A run with `--watch`, which is ended when this is dropped.
pub struct Watching<'a>(&'a Project, Child);

impl<'a> Watching<'a> {
    pub fn start(project: &'a Project, line: &str) -> Self {
        let log = fs::File::create(project.outside("log")).unwrap();
        Self(project, project.command(line).stdout(log).spawn().unwrap())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.0.outside("log")).unwrap()).into_owned()
    }

    /// The output of the run with this number, once it has ended.
    pub fn run(&self, number: usize) -> String {
        const END: &str = "watching for changes";
        eventually("a run", || self.log().matches(END).count() > number);
        self.log().split(END).nth(number).unwrap().to_owned()
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        if cfg!(windows) {
            self.1.kill().unwrap();
        } else {
            send_signal("INT", &self.1);
        }
        let code = self.1.wait().unwrap().code();
        assert!(code == Some(130) || cfg!(windows) || std::thread::panicking());
    }
}

pub fn send_signal(name: &str, child: &Child) {
    let line = format!("kill -{name} {}", child.id());
    Run::of(Command::new("sh").args(["-c", &line])).exits(0);
}

/// Fails if the process that ran the fixture's `heartbeat` on this file is still running.
pub fn assert_stopped(heartbeat: &Path) {
    let size = || fs::metadata(heartbeat).unwrap().len();
    std::thread::sleep(Duration::from_millis(100));
    let before = size();
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(size(), before, "{} is still beating", heartbeat.display());
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(
        Output {
            status,
            stdout,
            stderr,
        }: Output,
    ) -> Self {
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, phrase: &str) -> Self {
        assert!(
            self.text().contains(phrase),
            "no `{phrase}` in:\n{}",
            self.text()
        );
        self
    }

    /// The phrase must be one that casecheck has, so that no check passes by a rewording.
    #[track_caller]
    pub fn never_says(self, phrase: &str) -> Self {
        assert!(SOURCE.contains(phrase), "`{phrase}` is not in the source");
        self.never_shows(phrase)
    }

    /// For text that is not casecheck's own, such as a name or a compiler's message.
    #[track_caller]
    pub fn never_shows(self, text: &str) -> Self {
        assert!(!self.text().contains(text), "`{text}` in:\n{}", self.text());
        self
    }

    /// Holds the report's omissions, as `reason:path` in order, joined by spaces.
    #[track_caller]
    pub fn omits(self, omissions: &str) -> Self {
        let json = self.json();
        let listed = json["omissions"].as_array().into_iter().flatten();
        let found: Vec<_> = listed
            .map(|item| {
                [&item["reason"], &item["path"]]
                    .map(|field| field.as_str().unwrap())
                    .join(":")
            })
            .collect();
        assert_eq!(found.join(" "), omissions, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn notes(self, code: &str) -> Self {
        self.says(&format!("[{code}]"))
    }

    #[track_caller]
    pub fn never_notes(self, code: &str) -> Self {
        assert!(
            SOURCE.contains(&format!("\"{code}\"")),
            "no note has the code {code}"
        );
        self.never_shows(&format!("[{code}]"))
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()))
    }

    /// One field of each item of a list in the JSON, joined by spaces.
    pub fn column(&self, list: &str, field: &str) -> String {
        let text = |item: &Value| {
            item[field]
                .as_str()
                .map_or_else(|| item[field].to_string(), String::from)
        };
        self.json()[list]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn verdicts(self, verdicts: &str) -> Self {
        assert_eq!(
            self.column("results", "verdict"),
            verdicts,
            "{}",
            self.stderr
        );
        self
    }
}
