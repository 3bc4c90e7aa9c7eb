//! The baselines: the least that any runner must do. Each is this program, started again.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use rayon::prelude::*;

use crate::race::Contender;

/// Lists the folder and reads both files of each pair.
pub fn reading(folder: &str) -> Contender {
    starting("bare read loop", folder, &[])
}

/// Starts the program on each input, and checks what it prints.
pub fn starting(name: &str, folder: &str, program: &[&str]) -> Contender {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--bare", folder]).args(program);
    Contender::new(name, command)
}

/// Does the baseline's work if the arguments ask for it.
pub fn serve(arguments: &[String]) -> bool {
    let [flag, folder, program @ ..] = arguments else {
        return false;
    };
    assert_eq!(flag, "--bare");
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inputs: Vec<PathBuf> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .collect();
    inputs.par_iter().for_each(|input| {
        let answer = fs::read(input.with_extension("out")).unwrap();
        match program {
            [] => assert!(fs::read(input).unwrap().len() > answer.len()),
            [name, rest @ ..] => assert_eq!(
                Command::new(name)
                    .args(rest)
                    .stdin(File::open(input).unwrap())
                    .output()
                    .unwrap()
                    .stdout,
                answer
            ),
        }
    });
    true
}
