//! `casecheck import --listen`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::Project;

struct Listening {
    child: Child,
    output: BufReader<ChildStdout>,
    address: String,
}

impl Listening {
    fn start(project: &Project) -> Self {
        let mut command = project.command("import --listen=0");
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        let address = line.split([' ', ';']).nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self {
            child,
            output,
            address,
        }
    }

    /// Returns the status of the answer.
    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line).unwrap();
        line.split(' ').nth(1).unwrap().to_owned()
    }

    fn post(&self, origin: &str, body: &Value) -> String {
        let body = body.to_string();
        let length = body.len();
        self.send(&format!(
            "POST / HTTP/1.1\r\nOrigin: {origin}\r\ncontent-length: {length}\r\n\r\n{body}"
        ))
    }

    fn finish(mut self, code: i32) -> String {
        let mut text = String::new();
        self.output.read_to_string(&mut text).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{text}");
        text
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

const EXTENSION: &str = "moz-extension://0a1b";

fn problem(name: &str, size: usize) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": format!("https://judge.example/{name}/x"),
        "timeLimit": 1500, "memoryLimit": 256, "input": {"type": "stdin"},
        "tests": [{"input": "print 1\n", "output": "1\n"}], "batch": {"id": "b", "size": size},
    })
}

#[test]
fn a_contest_becomes_a_folder_for_each_problem() {
    let project = Project::new();
    let listening = Listening::start(&project);
    let _idle = TcpStream::connect(&listening.address).unwrap();
    let mut by_number = problem("A+B", 3);
    by_number["url"] = json!("https://judge.example/problem/1000");
    by_number["input"] = json!({"type": "regex", "pattern": "a.*txt"});
    by_number["output"] = json!({"type": "file", "fileName": "a.txt"});
    for body in [problem("B. Two", 3), problem("A - One", 3), by_number] {
        assert_eq!(listening.post(EXTENSION, &body), "200");
    }
    assert!(listening.finish(0).contains("run `casecheck 1000`"));
    let run = project.judge("-s FIXTURE . ").exits(0);
    assert_eq!(
        run.column("results", "case"),
        "1000/sample-1 A/sample-1 B/sample-1"
    );
    assert_eq!(
        run.column("solutions", "time_limit_ms"),
        "1500.0 1500.0 1500.0"
    );
}

#[test]
fn what_is_no_problem_from_the_extension_is_refused_and_listening_goes_on() {
    let project = Project::new();
    let listening = Listening::start(&project);
    for origin in ["https://page.example", "null", "http://a-extension"] {
        assert_eq!(listening.post(origin, &problem("A. One", 1)), "403");
    }
    assert_eq!(listening.post(EXTENSION, &json!({"name": "A"})), "400");
    for (request, status) in [
        ("POST / HTTP/1.1\r\nContent-Length: 16777217\r\n\r\n", "413"),
        ("POST / HTTP/1.1\r\n\r\n", "411"),
        ("GET / HTTP/1.1\r\n\r\n", "405"),
    ] {
        assert_eq!(listening.send(request), status);
    }
    assert_eq!(project.path("").read_dir().unwrap().count(), 1);
    assert_eq!(listening.post(EXTENSION, &problem("A. One", 1)), "200");
    listening.finish(0);
}

#[test]
fn a_name_can_neither_leave_the_folder_nor_add_a_key_nor_replace_a_file() {
    let project = Project::new();
    project.case("A/sample-1", "old", "old");
    let listening = Listening::start(&project);
    for name in ["../../up", "x\ncommand = 'true'", "NUL", "A. New"] {
        let mut body = problem(name, 4);
        body["customCheckerPath"] = json!("c.py");
        assert_eq!(listening.post(EXTENSION, &body), "200");
    }
    listening.finish(0);
    assert_eq!(project.read("A/sample-1.in"), "old");
    for folder in ["up", "x-command-true", "NUL-problem", "Round-1-A"] {
        project
            .run(folder)
            .exits(2)
            .says("no solution")
            .never_says("names");
    }
}

#[test]
fn a_port_in_use_is_an_error_that_says_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Project::new()
        .run(&format!("import --listen={port}"))
        .exits(2)
        .says(&format!("port {port} is in use"));
}
