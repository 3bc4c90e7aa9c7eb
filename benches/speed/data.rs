//! Where the benchmark works, and the games that most of its parts use.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/accepted");
/// The system's own, since a Python that starts slowly would flatter a warm start.
pub const PYTHON: &str = "/usr/bin/python3";

pub fn workplace(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

/// A folder of generated games, past the tiny ones with which a series opens.
pub fn games(count: u64) -> String {
    // They are a repository of their own, so that no source of another part is taken for their solution.
    fs::create_dir_all(workplace("snake/.git")).unwrap();
    let name = format!("snake/{count}");
    let folder = workplace(&name);
    if !folder.join(format!("{count}.out")).exists() {
        fs::create_dir_all(&folder).unwrap();
        let write = |number| {
            let (input, answer) = casecheck::generated_case(1, 1000 + number);
            fs::write(folder.join(format!("{number}.in")), input).unwrap();
            fs::write(folder.join(format!("{number}.out")), answer).unwrap();
        };
        (1..count).into_par_iter().for_each(write);
        write(count);
    }
    name
}

pub fn count_cases(folder: &str) -> usize {
    fs::read_dir(workplace(folder)).unwrap().count() / 2
}

/// Returns the file's path.
pub fn write(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = workplace(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path.to_string_lossy().into_owned()
}
