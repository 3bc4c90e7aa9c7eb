//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{mounts, paths};

/// Makes a hidden file in the folder of `path`, with the permissions that a new file would get.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    if mounts::mounted_from(path).is_some() {
        return Err(io::Error::other(
            "casecheck only reads the file that holds it; unpack or import that first",
        ));
    }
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
    let target = paths::link_target(path);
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
    attempt().with_context(|| format!("cannot write {}", paths::name(path)))
}

/// Writes a new file atomically, with its folders. Returns false if something has that name already.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let path = paths::absolute(path);
    let attempt = || -> io::Result<bool> {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        match draft(&path, write)?.persist_noclobber(&path) {
            Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            result => result.map(|_| true).map_err(|error| error.error),
        }
    };
    attempt().with_context(|| format!("cannot write {}", paths::name(&path)))
}

#[cfg(test)]
mod tests {
    use super::*;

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
