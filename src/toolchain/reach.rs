//! Whether a program's text seems to reach outside its working folder.
//!
//! A program runs in an empty folder, so it reaches another file only by a path that leads out, by
//! its own place, by the environment or through another program.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::patterns;

pub fn has_way_out(text: &[u8]) -> bool {
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
        patterns::byte_pattern(
            r#"^\s*#\s*include.*|["'`]/dev/(?:stdin|stdout|stderr|null)["'`]|^#!.*|^\s*//.*"#,
        )
    });
    static WAY_OUT: LazyLock<Regex> = LazyLock::new(|| {
        let paths = r#"["'`](?:/[\w.]|\.\.[/\\"']|~/|[A-Za-z]:[/\\]{1,2}\w\w)"#;
        let places = r"__file__|__dirname|__filename|import\.meta|sys\.path|argv\[0\]|file!\(|env!\(|runtime\.Caller|current_exe|os\.Executable|getResource|expanduser|\bhome\(|homedir|user\.home";
        let variables = r"(?i:getenv)|environ|process\.env|env::var|LookupEnv";
        let programs = r"\b(?:system|popen|dlopen|exec[lv]?p?|__import__)\s*\(|subprocess|child_process|ProcessBuilder|Command::new|os/exec|loadLibrary";
        patterns::byte_pattern(&[paths, places, variables, programs].join("|"))
    });
    WAY_OUT.is_match(&HARMLESS.replace_all(text, &b""[..]))
}
