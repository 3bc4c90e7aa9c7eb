//! Says when a solution may have failed because it is confined. The kernel does not tell.

use regex::regex;

use crate::exec::process::{self, Execution};
use crate::exec::toolchain::Program;
use crate::model::note::Note;

/// `run` is one that failed.
pub fn note(program: &Program, run: &Execution) -> Option<Note> {
    // A program in C fails in silence, so its text is the only sign.
    let way_out = regex!(
        r#"["'](?:/[a-ce-z]\w+/|/data/|/dev/shm|\.\./\w)|__file__|__dirname|(?i:getenv)|environ|process\.env|\bs(?:hm|em)_open|\btmpfile"#
    );
    let mut lines = program.origin.iter().flat_map(|origin| origin.text.lines());
    let reaches_out =
        |line: &str| !line.trim_start().starts_with(['#', '/']) && way_out.is_match(line);
    (run.shows_refusal() || (run.was_confined && lines.any(reaches_out))).then(|| {
        let message = format!(
            "{} may have failed because it is confined to its own files and folder, with no network and few variables",
            program.name
        );
        Note::new("maybe-refused", message).with_help(process::IF_REFUSED)
    })
}
