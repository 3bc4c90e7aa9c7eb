//! Temporary files and folders.
//!
//! Those of one run lie in one folder, whose lock the run holds. A folder whose lock is free was
//! left by a run that was killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tempfile::{NamedTempFile, TempDir};

use super::paths;

const PREFIX: &str = "casecheck-";
const LOCK: &str = "casecheck.lock";

/// A file or a folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Temporary<T> {
    pub inner: T,
    _root: Arc<Root>,
}

impl<T> Temporary<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Temporary<U> {
        Temporary {
            inner: change(self.inner),
            _root: self._root,
        }
    }
}

#[derive(Debug)]
struct Root {
    _lock: File,
    folder: TempDir,
}

impl Root {
    /// The folder lasts as long as anything in it does.
    fn shared() -> io::Result<Arc<Self>> {
        static CURRENT: Mutex<Weak<Root>> = Mutex::new(Weak::new());
        let mut current = CURRENT.lock();
        if let Some(root) = current.upgrade() {
            return Ok(root);
        }
        let folder = TempDir::with_prefix(PREFIX)?;
        // The file gets its name only once it is locked, or another run could take it for free.
        let lock = NamedTempFile::new_in(&folder)?;
        let _ = lock.as_file().try_lock();
        let lock = lock.persist(folder.path().join(LOCK))?;
        let root = Arc::new(Self {
            _lock: lock,
            folder,
        });
        *current = Arc::downgrade(&root);
        Ok(root)
    }
}

fn make<T>(create: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<Temporary<T>> {
    let root = Root::shared().map_err(trouble)?;
    let inner = create(root.folder.path()).map_err(trouble)?;
    Ok(Temporary { inner, _root: root })
}

pub fn folder() -> io::Result<Temporary<TempDir>> {
    make(|root| TempDir::new_in(root))
}

pub fn file() -> io::Result<Temporary<NamedTempFile>> {
    make(|root| NamedTempFile::new_in(root))
}

/// Adds the folder and the remedy to an error that came of writing there.
pub fn trouble(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    let message = format!(
        "cannot write to the temporary folder {} ({}); make room there, or point TMPDIR at another",
        folder.display(),
        error.kind()
    );
    io::Error::new(error.kind(), message)
}

/// Fails if the temporary folder is full, which a program that writes there need not report.
pub fn check_room() -> io::Result<()> {
    file()?.inner.write_all(&[0; 1 << 16]).map_err(trouble)
}

/// Lists the folders that killed runs have left, of those that `is_own` holds for.
pub fn abandoned(is_own: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let is_free = |lock: PathBuf| {
        lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
    };
    let mut folders = roots();
    folders.retain(|folder| is_own(folder) && is_free(folder.join(LOCK)));
    folders
}

/// Lists the temporary folders of all runs.
pub fn roots() -> Vec<PathBuf> {
    let entries = fs::read_dir(std::env::temp_dir())
        .into_iter()
        .flatten()
        .flatten();
    let is_root = |entry: &fs::DirEntry| {
        paths::lossless(&entry.file_name()).starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
    };
    entries.filter(is_root).map(|entry| entry.path()).collect()
}
