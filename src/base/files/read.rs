//! Reads users' files, up to a size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::paths;
use crate::base::limits::MIB;
use crate::base::text::{decode, phrase};

/// No source, settings file or post is read if it is larger than this.
pub const LARGEST_DOCUMENT: u64 = 16 * MIB;

/// Reads a regular file of bounded size.
pub fn document(path: &Path) -> Result<Vec<u8>> {
    if path.exists() && !path.is_file() {
        bail!("{} is not a regular file; name a file", paths::name(path));
    }
    read_bounded(File::open(path), || paths::name(path))
}

/// Reads what the user named as FILE: a file, a pipe, or `-` for standard input.
pub fn argument(path: &Path) -> Result<Vec<u8>> {
    let name = || paths::argument_name(path);
    if paths::is_standard_stream(path) {
        read_bounded(Ok(io::stdin()), name)
    } else {
        read_bounded(File::open(path), name)
    }
}

fn read_bounded(reader: io::Result<impl Read>, name: impl Fn() -> String) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(LARGEST_DOCUMENT + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", name()))?;
    if bytes.len() as u64 > LARGEST_DOCUMENT {
        bail!(
            "{} is over the limit of {}; is it the right file?",
            name(),
            phrase::mebibytes(LARGEST_DOCUMENT)
        );
    }
    Ok(bytes)
}

/// Reads a text file, whichever way an editor saved it.
pub fn text(path: &Path) -> Result<String> {
    Ok(decode::text(&document(path)?)
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// Like `text`, for an optional file. A broken link is an error.
pub fn text_if_there(path: &Path) -> Result<Option<String>> {
    path.symlink_metadata()
        .is_ok()
        .then(|| text(path))
        .transpose()
}

/// Returns the first bytes of a regular file, or none.
pub fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    }
    bytes
}

pub fn is_machine_code(path: &Path) -> bool {
    starts_as_machine_code(&head(path, 4))
}

pub fn starts_as_machine_code(bytes: &[u8]) -> bool {
    let magic_numbers = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90\0",
    ];
    magic_numbers.iter().any(|magic| bytes.starts_with(*magic))
}

pub fn is_script(path: &Path) -> bool {
    head(path, 2) == b"#!"
}
