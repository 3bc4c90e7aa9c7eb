//! Holds `src` to the order of folders in `docs/architecture.md`.

use std::fs;

use regex::regex;
use walkdir::WalkDir;

use crate::harness::ROOT;

/// Everything else reaches Snake through the traits in `problem/roles`.
const MAY_NAME_SNAKE: [&str; 5] = [
    "snake",
    "discover/plan",
    "discover/import",
    "report/html",
    "cli/commands",
];

#[test]
fn a_folder_imports_only_from_those_above_it() {
    let root = fs::read_to_string(format!("{ROOT}/src/lib.rs")).unwrap();
    let declared = regex!(r"(?m)^mod (\w+);").captures_iter(&root);
    let folders: Vec<_> = declared.map(|found| found[1].to_owned()).collect();
    assert!(folders.len() > 1);
    for (place, folder) in folders.iter().enumerate() {
        for file in WalkDir::new(format!("{ROOT}/src/{folder}")) {
            let path = file.unwrap().into_path();
            if path.extension() != Some("rs".as_ref()) {
                continue;
            }
            let may_name_snake = path.ends_with("tests.rs")
                || MAY_NAME_SNAKE
                    .iter()
                    .any(|own| path.starts_with(format!("{ROOT}/src/{own}")));
            for found in
                regex!(r"\bcrate::(\{|\w+)").captures_iter(&fs::read_to_string(&path).unwrap())
            {
                let is_above = folders[..=place].iter().any(|above| *above == found[1]);
                let is_allowed = is_above && (&found[1] != "snake" || may_name_snake);
                assert!(is_allowed, "{} uses {}", path.display(), &found[0]);
            }
        }
    }
}
