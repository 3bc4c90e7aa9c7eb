//! Naming, reading and writing users' files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::model::MIB;
use crate::text;

/// The largest source, settings file or post that is read.
const LARGEST_DOCUMENT: u64 = 16 * MIB;

/// An absolute path without `.` or `..`. Links are resolved only where a `..` crosses one.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component != Component::ParentDir {
            clean.push(component);
            continue;
        }
        if clean.is_symlink() {
            clean = clean.canonicalize().unwrap_or(clean);
        }
        clean.pop();
    }
    clean
}

/// The name of `path` in reports: with `/`, and relative to the current folder if it lies below it.
pub fn name(path: &Path) -> String {
    let path = absolute(path);
    let here = std::env::current_dir().unwrap_or_default();
    // The current folder has its links resolved, and a typed path may reach it through one.
    let is_here = |folder: &&Path| folder.canonicalize().is_ok_and(|real| real == here);
    let base = if path.starts_with(&here) {
        Some(here.as_path())
    } else {
        path.ancestors().find(is_here)
    };
    let relative = base
        .and_then(|base| path.strip_prefix(base).ok())
        .unwrap_or(&path);
    match lossless(relative.as_os_str()) {
        name if name.is_empty() => ".".to_owned(),
        name => name.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// Text for a file name. Invalid bytes are escaped, so that different names stay different.
pub fn lossless(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks.fold(String::new(), |name, chunk| {
        name + chunk.valid() + &text::visible(chunk.invalid())
    })
}

/// The lower-case extension, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The visible entries of a folder, sorted; nothing if it cannot be listed.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Reads a regular file of bounded size.
pub fn read_document(path: &Path) -> Result<Vec<u8>> {
    if path.exists() && !path.is_file() {
        bail!("{} is not a regular file; name a file", name(path));
    }
    read_bounded(File::open(path), || name(path))
}

/// Reads what the user named as FILE: a file, a pipe, or `-` for standard input.
pub fn read_argument(path: &Path) -> Result<Vec<u8>> {
    let name = || argument_name(path);
    if is_standard_stream(path) {
        read_bounded(Ok(io::stdin()), name)
    } else {
        read_bounded(File::open(path), name)
    }
}

pub fn argument_name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".to_owned()
    } else {
        name(path)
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
            text::mebibytes(LARGEST_DOCUMENT)
        );
    }
    Ok(bytes)
}

/// Reads a text file, whichever way an editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(
        String::from_utf8_lossy(&text::to_utf8(&read_document(path)?))
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
    )
}

/// The first bytes of a regular file, or none.
pub fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    }
    bytes
}

pub fn is_machine_code(path: &Path) -> bool {
    let magic: [&[u8]; 4] = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90\0",
    ];
    magic.contains(&head(path, 4).as_slice())
}

/// The file that a write to `path` should change: links are followed, even to a missing file.
pub fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(absolute(&path.parent()?.join(fs::read_link(path).ok()?)));
    std::iter::successors(Some(absolute(path)), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}

/// A hidden file in the folder of `path`, with the permissions that a new file would get.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new()
        .prefix(".casecheck-")
        .make_in(folder, |path| File::create_new(path))
}

fn draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut writer = BufWriter::new(draft_beside(path)?);
    write(&mut writer)?;
    writer.into_inner().map_err(io::IntoInnerError::into_error)
}

/// Writes `path` atomically, keeping its permissions and the symbolic links that lead to it.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let target = link_target(path);
    let attempt = || -> io::Result<()> {
        let draft = draft(&target, write)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
            draft.as_file().sync_all()?;
        }
        draft
            .persist(&target)
            .map(drop)
            .map_err(|error| error.error)
    };
    attempt().with_context(|| format!("cannot write {}", name(path)))
}

/// Writes a new file atomically, with its folders. False if something has that name already.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let path = absolute(path);
    let attempt = || -> io::Result<bool> {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        match draft(&path, write)?.persist_noclobber(&path) {
            Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            result => result.map(|_| true).map_err(|error| error.error),
        }
    };
    attempt().with_context(|| format!("cannot write {}", name(&path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_one_name_however_it_is_typed() {
        let typed = ["src/files.rs", "./src//files.rs", "src/../src/files.rs"].map(PathBuf::from);
        for path in typed.iter().chain([&absolute(&typed[0])]) {
            assert_eq!(name(path), "src/files.rs");
        }
        assert_eq!(name(Path::new("src/..")), ".");
    }

    #[test]
    fn create_never_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        assert!(create(&path, |file| file.write_all(b"first")).unwrap());
        assert!(!create(&path, |file| file.write_all(b"second")).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
