//! Keeps builds, each in a folder named by a hash of all that it depends on.
//!
//! An entry is made under another name and then renamed, so it is whole or absent whatever is
//! killed and whoever else is building.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use parking_lot::{ArcMutexGuard, Mutex, RawMutex};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tracing::debug;
use walkdir::WalkDir;

use crate::base::content::{Content, Form};
use crate::base::files::{atomic, paths};
use crate::base::limits::MIB;
use crate::exec::process;

const CAPACITY: u64 = 1024 * MIB;
/// An entry is taken to cost this much beyond its files, so that their number is bounded too.
const OVERHEAD: u64 = 64 << 10;
/// Anything used more recently than this may belong to a run that is still going.
const IN_USE: Duration = Duration::from_secs(60 * 60);
/// Holds the entry's size. Its modification time is the entry's last use.
const RECEIPT: &str = ".size";
/// The only file that is ever replaced. It is hidden, so that it is not measured.
const MEMO: &str = ".memo";

#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self::default().with(env!("CARGO_PKG_VERSION")).with(kind)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_all<T: AsRef<[u8]>>(self, parts: impl IntoIterator<Item = T>) -> Self {
        parts.into_iter().fold(self, Self::with).with("")
    }

    /// Adds all that a reader gives, in bounded memory.
    pub fn with_stream(self, reader: impl Read) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, reader);
        let mut content = Sha256::new();
        loop {
            let bytes = reader.fill_buf()?;
            if bytes.is_empty() {
                return Ok(self.with(content.finalize()));
            }
            content.update(bytes);
            let length = bytes.len();
            reader.consume(length);
        }
    }

    /// Adds content as a judge would send it, so that the way it was saved makes no difference.
    pub fn with_plain(self, content: &Content) -> io::Result<Self> {
        match content.path_in(Form::Plain)? {
            Some(_) => self.with_stream(content.raw()?),
            None => self.with_stream(content.copy(Form::Plain)?.raw()?),
        }
    }

    pub fn finish(self) -> String {
        self.0.finalize()[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

/// Returns the folder that holds the builds, among other things that can be deleted at will.
pub fn home() -> Result<PathBuf> {
    let chosen = std::env::var_os("CASECHECK_CACHE_DIR")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    let usual = || {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("casecheck"),
        )
    };
    chosen
        .or_else(usual)
        .context("there is no home folder for the cache; set CASECHECK_CACHE_DIR")
}

pub struct Cache {
    root: PathBuf,
    capacity: u64,
}

impl Cache {
    pub fn open() -> Result<Self> {
        Self::named("casecheck-builds")
    }

    /// Made tests lie apart, so that a build can be kept from them all.
    pub fn of_tests() -> Result<Self> {
        let cache = Self::named("casecheck-tests")?;
        fs::create_dir_all(&cache.root).with_context(|| cache.trouble())?;
        Ok(cache)
    }

    fn named(name: &str) -> Result<Self> {
        let root = paths::absolute(&home()?.join(name));
        Ok(Self {
            root: process::plain_path(&root),
            capacity: CAPACITY,
        })
    }

    /// Returns the entry, unless it is absent or has been damaged.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let entry = self.root.join(key);
        if !is_whole(&entry) {
            debug!("cache miss for {key}");
            return None;
        }
        debug!("cache hit for {key}");
        if let Ok(receipt) = File::options().append(true).open(entry.join(RECEIPT)) {
            let _ = receipt.set_modified(SystemTime::now());
        }
        Some(entry)
    }

    /// Waits for any other thread that is making this entry, and holds off the rest until the guard
    /// is dropped.
    pub fn take_turn(&self, key: &str) -> ArcMutexGuard<RawMutex, ()> {
        static TURNS: Mutex<BTreeMap<String, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
        let turn = TURNS.lock().entry(key.to_owned()).or_default().clone();
        turn.lock_arc()
    }

    pub fn draft(&self) -> Result<TempDir> {
        fs::create_dir_all(&self.root)
            .and_then(|()| TempDir::with_prefix_in("draft-", &self.root))
            .with_context(|| self.trouble())
    }

    pub fn folder(&self) -> &Path {
        &self.root
    }

    /// Writes a file of a draft.
    pub fn write(&self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        fs::write(path, content).with_context(|| self.trouble())
    }

    /// Returns what to do about an error that came of writing here.
    fn trouble(&self) -> String {
        format!(
            "cannot write the cache in {}; make room there and run again, or point \
             CASECHECK_CACHE_DIR at another folder",
            self.root.display()
        )
    }

    pub fn publish(&self, draft: TempDir, key: &str) -> Result<PathBuf> {
        let entry = self.root.join(key);
        fs::write(
            draft.path().join(RECEIPT),
            measure(draft.path()).to_string(),
        )
        .with_context(|| self.trouble())?;
        // The rename fails if another run got there first, or if a damaged entry is in the way.
        if fs::rename(draft.path(), &entry).is_err() && self.find(key).is_none() {
            self.remove(&entry);
            let renamed = fs::rename(draft.path(), &entry);
            renamed
                .or_else(|error| self.find(key).map(drop).ok_or(error))
                .with_context(|| self.trouble())?;
        }
        if self.is_trim_due() {
            self.trim();
        }
        Ok(entry)
    }

    /// Finds an entry, or has `fill` make it.
    pub fn find_or_make(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        self.find_or_fill(key, |draft| fill(draft).with_context(|| self.trouble()))
    }

    /// Does the same where `fill` may fail for reasons of its own.
    pub fn find_or_fill(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(draft.path())?;
        self.publish(draft, key)
    }

    /// Keeps a short text under a key, in place of any earlier one.
    pub fn remember(&self, key: &str, text: &[u8]) -> Result<()> {
        let entry = self.find_or_make(key, |_| Ok(()))?;
        atomic::replace(&entry.join(MEMO), |file| file.write_all(text))
            .with_context(|| self.trouble())
    }

    pub fn recall(&self, key: &str) -> Option<Vec<u8>> {
        fs::read(self.find(key)?.join(MEMO)).ok()
    }

    /// Returns true to the first caller with this key in an hour or so.
    pub fn claim(&self, key: &str) -> bool {
        let claim = self.root.join(format!("claim-{key}"));
        fs::create_dir(claim).is_ok()
    }

    /// Trimming looks at every entry, and takes none that is new, so once in a while is enough.
    fn is_trim_due(&self) -> bool {
        static LAST: Mutex<BTreeMap<PathBuf, Instant>> = Mutex::new(BTreeMap::new());
        let mut last = LAST.lock();
        let is_due = last
            .get(&self.root)
            .is_none_or(|moment| moment.elapsed() > IN_USE);
        if is_due {
            last.insert(self.root.clone(), Instant::now());
        }
        is_due
    }

    /// Removes what killed runs left, and the least recently used entries beyond the capacity.
    fn trim(&self) {
        let age = |path: &Path| {
            fs::metadata(path)
                .and_then(|file| file.modified())
                .ok()?
                .elapsed()
                .ok()
        };
        let mut entries: Vec<_> = paths::children(&self.root)
            .into_iter()
            .map(|entry| {
                (
                    age(&entry.join(RECEIPT))
                        .or_else(|| age(&entry))
                        .unwrap_or_default(),
                    entry,
                )
            })
            .collect();
        entries.sort();
        let mut total = 0;
        for (age, entry) in entries {
            let size = recorded_size(&entry);
            total += size.map_or(0, |size| size + OVERHEAD);
            if age > IN_USE && (size.is_none() || total > self.capacity) {
                self.remove(&entry);
            }
        }
    }

    /// Renames first, so that nobody finds half an entry.
    fn remove(&self, entry: &Path) {
        debug!("removing {entry:?} from the cache");
        if let Ok(bin) = self.draft() {
            let _ = fs::rename(entry, bin.path().join("old"));
        }
    }
}

/// Returns what to do when a program in the cache in `folder` cannot be started.
pub fn may_run_nothing(folder: &Path) -> String {
    format!(
        "the cache in {} may be mounted noexec; if so, point CASECHECK_CACHE_DIR at another folder",
        folder.display()
    )
}

/// Whether an entry is there, and as it was made.
pub fn is_whole(entry: &Path) -> bool {
    recorded_size(entry).is_some_and(|size| size == measure(entry))
}

fn recorded_size(entry: &Path) -> Option<u64> {
    fs::read_to_string(entry.join(RECEIPT)).ok()?.parse().ok()
}

fn measure(entry: &Path) -> u64 {
    let files = WalkDir::new(entry)
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file() && !file.is_hidden());
    files
        .flat_map(|file| fs::metadata(file.path()))
        .map(|file| file.len() + 1)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(cache: &Cache, key: &str, hours_ago: u32) -> PathBuf {
        let entry = cache
            .find_or_make(key, |draft| Ok(fs::write(draft.join("program"), key)?))
            .unwrap();
        let receipt = File::options()
            .append(true)
            .open(entry.join(RECEIPT))
            .unwrap();
        receipt
            .set_modified(SystemTime::now() - IN_USE * hours_ago)
            .unwrap();
        entry
    }

    #[test]
    fn drops_the_least_recently_used_beyond_its_capacity() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            root: folder.path().into(),
            capacity: OVERHEAD * 5 / 2,
        };
        let entries = [
            add(&cache, "old", 3),
            add(&cache, "oldest", 4),
            add(&cache, "new", 0),
        ];
        cache.trim();
        assert_eq!(entries.map(|entry| entry.exists()), [true, false, true]);
    }

    #[test]
    fn replaces_a_damaged_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            root: folder.path().into(),
            capacity: CAPACITY,
        };
        fs::write(add(&cache, "key", 0).join("program"), "").unwrap();
        assert_eq!(cache.find("key"), None);
        assert_eq!(
            fs::read(add(&cache, "key", 0).join("program")).unwrap(),
            b"key"
        );
    }
}
