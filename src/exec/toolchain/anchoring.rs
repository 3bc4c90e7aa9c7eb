//! Makes the paths in a language's commands absolute, since the compiler runs in the cache.

use std::path::Path;

use super::environment;
use crate::base::files::paths;
use crate::exec::process;
use crate::model::config::Language;

/// These compiler flags are followed by a folder to search or a file to read.
const SEARCH_FLAGS: [&str; 7] = [
    "-I",
    "-iquote",
    "-isystem",
    "-idirafter",
    "-include",
    "-imacros",
    "-L",
];

/// These flags of the JVM's compilers are followed by a list of folders and archives.
const CLASS_PATH_FLAGS: [&str; 5] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-sourcepath",
    "--source-path",
];

/// Takes the language's relative paths from `folder`.
pub fn language(mut language: Language, folder: &Path) -> Language {
    language.flags = language.flags.map(|flags| arguments(&flags, folder));
    language.compile = language.compile.map(|words| arguments(&words, folder));
    for word in language.run.iter_mut().flatten() {
        if word.starts_with("~/") {
            *word = paths::with_home(Path::new(word)).display().to_string();
        }
    }
    for command in [&mut language.compile, &mut language.run] {
        if let Some(names) = command.iter_mut().flatten().next() {
            *names = programs(names, folder);
        }
    }
    for (name, value) in language.env.iter_mut().flatten() {
        *value = environment::anchored(name, value, folder);
    }
    language
}

/// Also joins each search flag to its path.
pub fn arguments(written: &[String], folder: &Path) -> Vec<String> {
    let mut arguments: Vec<String> = Vec::new();
    for word in written {
        let is_class_path = arguments
            .last()
            .is_some_and(|last| CLASS_PATH_FLAGS.contains(&last.as_str()));
        let anchored = if is_class_path {
            environment::anchored("CLASSPATH", word, folder)
        } else {
            let flag = arguments.pop_if(|last| SEARCH_FLAGS.contains(&last.as_str()));
            argument(flag.unwrap_or_default() + word, folder)
        };
        arguments.push(anchored);
    }
    arguments
}

fn argument(argument: String, folder: &Path) -> String {
    let (flag, value) = split_flag(&argument);
    let may_be_path = !value.is_empty() && (!flag.is_empty() || value.contains(['/', '.']));
    let mut path = folder.join(paths::with_home(Path::new(value)));
    // A further source keeps its own name, whose extension tells its language.
    if !flag.is_empty() {
        path = process::plain_path(&path);
    }
    if may_be_path && path.exists() {
        format!("{flag}{}", path.display())
    } else {
        argument
    }
}

/// Of the programs that are joined by `|`, those with a plain name are looked for on PATH.
fn programs(names: &str, folder: &Path) -> String {
    let anchored = |name: &str| {
        if name.contains(std::path::is_separator) && !name.contains('{') {
            paths::from_folder(folder, Path::new(name))
                .display()
                .to_string()
        } else {
            name.to_owned()
        }
    };
    names.split('|').map(anchored).collect::<Vec<_>>().join("|")
}

/// Parts an argument into its search flag, which may be empty, and the rest.
pub fn split_flag(argument: &str) -> (&str, &str) {
    let flag = SEARCH_FLAGS
        .into_iter()
        .find(|flag| argument.starts_with(flag));
    argument.split_at(flag.unwrap_or_default().len())
}
