//! The place in the cache of something whose inputs are known only once it has been built.
//!
//! The list of its inputs is kept under the key of what is known beforehand. The build is kept under
//! that key and the state of those inputs together, so it is not found once one of them changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tracing::debug;

use super::inputs::{self, Inputs};
use crate::exec::cache::{Cache, Key};

#[derive(Serialize, Deserialize)]
pub struct BuildSlot {
    pub key: String,
    /// The files and folders that the command names.
    pub searched: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    inputs: Inputs,
    built: SystemTime,
}

/// A build in the cache.
pub struct Entry {
    pub folder: PathBuf,
    pub inputs: Inputs,
}

/// A build under way.
pub struct Draft {
    folder: TempDir,
    started: SystemTime,
}

impl Draft {
    pub fn new(cache: &Cache) -> Result<Self> {
        let folder = cache.draft()?;
        // The times of files come from a coarser clock than the system's, so this one must too.
        let started = fs::metadata(folder.path())?.modified()?;
        Ok(Self { folder, started })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Keeps the build for this run only.
    pub fn publish_once(self, cache: &Cache, inputs: Inputs) -> Result<Entry> {
        let key = Key::new("once").with(rand::random::<u128>().to_le_bytes());
        let folder = cache.publish(self.folder, &key.finish())?;
        Ok(Entry { folder, inputs })
    }
}

impl BuildSlot {
    pub fn find(&self, cache: &Cache) -> Option<Entry> {
        let listing = self.listing(cache)?;
        Some(Entry {
            folder: cache.find(&self.key_with(&listing))?,
            inputs: listing.inputs,
        })
    }

    /// Returns a key that changes whenever the slot needs another build.
    pub fn current_key(&self, cache: &Cache) -> String {
        match self.listing(cache) {
            Some(listing) => self.key_with(&listing),
            None => self.key.clone(),
        }
    }

    pub fn publish(&self, cache: &Cache, draft: Draft, inputs: Inputs) -> Result<Entry> {
        let listing = Listing {
            inputs,
            built: draft.started,
        };
        let key = self.key_with(&listing);
        let present = listing.inputs.present(&self.searched);
        let is_steady = !present
            .iter()
            .any(|(_, metadata)| inputs::has_changed(metadata, draft.started));
        // A path that is not UTF-8 cannot be listed.
        let text = serde_json::to_vec(&listing).ok();
        let Some(text) = text.filter(|_| is_steady && listing.inputs.can_be_checked()) else {
            debug!("not keeping a build whose inputs changed meanwhile, or cannot be listed");
            return draft.publish_once(cache, listing.inputs);
        };
        let folder = cache.publish(draft.folder, &key)?;
        cache.remember(&self.key, &text)?;
        Ok(Entry {
            folder,
            inputs: listing.inputs,
        })
    }

    fn listing(&self, cache: &Cache) -> Option<Listing> {
        serde_json::from_slice(&cache.recall(&self.key)?).ok()
    }

    fn key_with(&self, listing: &Listing) -> String {
        let state = listing.inputs.digest(&self.searched, listing.built);
        Key::new(&self.key).with(state).finish()
    }
}
