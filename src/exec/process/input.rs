//! The files that programs get as their standard input.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::system;

/// Makes a file for a program's standard input. It is a copy, so the program cannot spoil the case.
pub fn input_file(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<File> {
    let mut file = system::nameless_file()?;
    write(&mut file)?;
    file.rewind()?;
    Ok(file)
}

pub fn no_input() -> io::Result<File> {
    system::nameless_file()
}
