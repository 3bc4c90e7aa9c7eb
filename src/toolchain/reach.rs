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
    let text = HARMLESS.replace_all(text, &b""[..]);
    WAY_OUT.is_match(&text) || (cfg!(windows) && has_path_without_drive(&text))
}

/// On Windows such a path starts at the root of the current drive, or names another machine.
fn has_path_without_drive(text: &[u8]) -> bool {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| patterns::byte_pattern(r#"["'`]\\+\w(?:\w[\w .-]*\\+\w|\w*\.\w)"#));
    PATH.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_path_without_a_drive_from_line_ends() {
        for path in [r#"r"\data\k""#, r#""\\k.txt""#, r"'\\\\host\\k'"] {
            assert!(has_path_without_drive(path.as_bytes()), "{path}");
        }
        assert!(!has_path_without_drive(br#"print("\n\n", '\t', "\n")"#));
    }
}
