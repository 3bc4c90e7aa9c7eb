//! Formats that are known only so that none is judged without its checker and its limits.

use std::path::{Path, PathBuf};

use crate::base::files::read;
use crate::model::omission::{Omission, Reason};

struct Unread {
    name: &'static str,
    /// The path of its manifest from the problem's folder.
    file: &'static str,
    /// The manifest holds one of these texts, since other tools use the same file names.
    marks: &'static [&'static str],
    /// A folder that lies beside the manifest, or nothing.
    folder: &'static str,
}

const fn unread(name: &'static str, file: &'static str, marks: &'static [&'static str]) -> Unread {
    Unread {
        name,
        file,
        marks,
        folder: "",
    }
}

const FORMATS: [Unread; 15] = [
    unread("DMOJ", "init.yml", &["test_cases:", "archive:"]),
    unread("UOJ", "problem.conf", &["n_tests"]),
    unread(
        "Hydro",
        "config.yaml",
        &["subtasks:", "checker_type:", "type: default"],
    ),
    unread("rbx", "problem.rbx.yml", &[""]),
    unread("Rime", "PROBLEM", &["problem("]),
    unread("tcframe", "spec.cpp", &["tcframe", "BaseProblemSpec"]),
    unread("sinol", "config.yml", &["sinol_"]),
    unread(
        "ejudge",
        "problem.cfg",
        &["[problem]", "short_name", "time_limit"],
    ),
    unread("ejudge", "conf/serve.cfg", &[""]),
    unread(
        "task-maker",
        "task.toml",
        &["time_limit", "memory_limit", "title"],
    ),
    Unread {
        folder: "managers",
        ..unread("Terry", "task.yaml", &[""])
    },
    Unread {
        folder: "prog",
        ..unread("sinol", "config.yml", &[""])
    },
    Unread {
        folder: "solution",
        ..unread("TPS", "problem.json", &["\"code\"", "\"time_limit\""])
    },
    unread(
        "TPS",
        "problem.json",
        &["\"time_limit\"", "\"has_checker\"", "\"has_grader\""],
    ),
    unread("TPS", "subtasks.json", &["\"subtasks\""]),
];

/// Lists the names of the files and folders by which these formats are known.
pub fn markers() -> impl Iterator<Item = &'static str> {
    FORMATS
        .iter()
        .filter_map(|format| format.file.split('/').next())
}

/// Finds the manifest of such a format in `folder`, and says that the problem is not judged.
pub fn manifest_in(folder: &Path) -> Option<(PathBuf, Omission)> {
    let format = FORMATS.iter().find(|format| {
        let file = folder.join(format.file);
        let is_marked = |text: String| format.marks.iter().any(|mark| text.contains(mark));
        file.is_file()
            && folder.join(format.folder).is_dir()
            && read::text(&file).is_ok_and(is_marked)
    })?;
    let manifest = folder.join(format.file);
    let omission = Omission::new(
        Reason::UnreadFormat,
        &manifest,
        format!(
            "is in the format of {}, which is not supported, so its problem is not judged",
            format.name
        ),
        "give --problem none to judge its files as plain cases",
    );
    Some((manifest, omission))
}
