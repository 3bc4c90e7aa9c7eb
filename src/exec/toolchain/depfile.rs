//! Reads the lists of files that compilers and linkers write for `make`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;

/// A linker is asked to write its list to this file in the build's folder.
pub const LINKER_FILE: &str = "linked.d";

/// Returns the names after the target of each rule, as a compiler writes them.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let word_pattern = regex!(r"(?:\\ |[^ \t\r])+");
    let joined = rules.replace("\\\r\n", " ").replace("\\\n", " ");
    let rules = joined.lines().filter(|line| !line.starts_with('#'));
    let lists = rules.filter_map(|rule| Some(rule.split_once(": ")?.1));
    let words = lists.flat_map(|list| word_pattern.find_iter(list));
    words.map(|word| unescaped(word.as_str())).collect()
}

/// Returns the files that the linker read for the build in `folder`, if it has listed them.
pub fn linked(folder: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read_to_string(folder.join(LINKER_FILE)).ok()?;
    // Each name has a line to itself, and only some linkers escape the spaces in it.
    let lines = text.lines().skip(1).take_while(|line| !line.is_empty());
    let names = lines.map(|line| line.trim_start().trim_end_matches(" \\"));
    let path = |name: &str| Some(PathBuf::from(name)).filter(|path| path.exists());
    Some(
        names
            .map(|name| path(name).unwrap_or_else(|| unescaped(name)))
            .collect(),
    )
}

/// Leaves out the files that the build made for itself, which have relative paths or lie in one of
/// `own_folders`. Returns `None` if another is not there, since then its name was misread.
pub fn outside(listed: Vec<PathBuf>, own_folders: &[&Path]) -> Option<BTreeSet<PathBuf>> {
    let is_own =
        |path: &Path| path.is_relative() || own_folders.iter().any(|own| path.starts_with(own));
    let files: BTreeSet<_> = listed.into_iter().filter(|path| !is_own(path)).collect();
    files.iter().all(|file| file.exists()).then_some(files)
}

fn unescaped(name: &str) -> PathBuf {
    let name = name.replace("\\ ", " ").replace("\\#", "#");
    name.replace("$$", "$").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_rule_and_its_escapes() {
        let rules = "a: /x/a\\ b.c \\\n /x/$$\\#.h\nb: C:\\k.h\r\n\n/x/k.h:\n# env-dep:A=b: c\n";
        assert_eq!(
            prerequisites(rules),
            ["/x/a b.c", "/x/$#.h", "C:\\k.h"].map(PathBuf::from)
        );
    }
}
