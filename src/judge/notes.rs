//! The notes that building and judging a solution can give.

use super::refusal;
use super::ruling::{Feedback, Judgement, Ruling};
use super::task::Task;
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::base::text::shell;
use crate::base::verdict::Verdict;
use crate::exec::process::{self, ShellLimit};
use crate::exec::toolchain::{Profile, Program};
use crate::model::note::Note;

pub fn note_build(task: &Task, program: &Program) {
    let origin = program.origin.as_ref();
    if let Some(class) = origin.and_then(|origin| origin.guessed_class.clone()) {
        let message = format!(
            "{}: several classes have `main`, and {class} was run",
            program.name
        );
        task.notes
            .add(Note::new("guessed-class", message).with_help("make the right one public"));
    }
    if let Some(interpreter) = origin.and_then(|origin| origin.unused_interpreter) {
        let message = format!(
            "{} is meant for {interpreter}, which is not installed or which `run` in the \
             settings overrules, so it may be slower here",
            program.name
        );
        task.notes.add(Note::new("unused-interpreter", message));
    }
    if origin.is_some_and(|origin| origin.is_misnamed) {
        let message = format!(
            "{}: it is C++ in a .c file, and was built as C++",
            program.name
        );
        task.notes
            .add(Note::new("cpp-in-c-file", message).with_help("submit it as C++"));
    }
    if task.problem.profile == Profile::Sanitized && !program.is_sanitized {
        let message = format!(
            "{}: --sanitize has no effect, since it is no C or C++ source",
            program.name
        );
        task.notes.add(Note::new("not-sanitized", message));
    }
}

/// Says where the way of comparing may not be what the problem needs.
pub fn note_comparison(task: &Task, program: &Program, ruling: &Ruling) {
    match (&ruling.feedback, &task.problem.unnamed_checker) {
        (Feedback::LooseMatch, _) => {
            let message = format!(
                "{}: a wrong integer passed, since it is within the relative tolerance",
                program.name
            );
            let help = "if integers must be exact, give only --abs-tolerance";
            task.notes
                .add(Note::new("wrong-integer-passed", message).with_help(help));
        }
        (Feedback::Difference(_), Some(file)) => {
            let name = paths::name(file);
            let message = format!("{name} lies beside the cases and is not used");
            let help = format!(
                "if several answers are right, give --checker {}",
                shell::quote(&name)
            );
            task.notes
                .add(Note::new("unnamed-checker", message).with_help(help));
        }
        _ => {}
    }
}

/// Names what on this machine may have caused a failure: confinement, or a limit of the shell.
pub fn note_machine(task: &Task, program: &Program, limits: Limits, failure: &Judgement) {
    let refusal = failure
        .execution
        .as_ref()
        .and_then(|run| refusal::note(program, run));
    task.notes.add_all(refusal.as_slice());
    if failure.verdict() == Verdict::Wa {
        return;
    }
    for ShellLimit { command, resource } in process::caps_below(limits) {
        let message = format!(
            "this shell's hard limit on {resource} is less than solutions should get, which may be why one failed"
        );
        let help = format!("see `{command}`, and run from a shell without that limit");
        task.notes
            .add(Note::new("hard-limit", message).with_help(help));
    }
}
