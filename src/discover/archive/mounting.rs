//! Makes folders in the cache of the cases that lie inside a file, so that nothing is written
//! beside that file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::reading::{self, Zip};
use crate::base::files::{mounts, paths};
use crate::exec::cache::{Cache, Key};

/// Returns the absolute path at which a typed one can be read. It may be a zip, or lead into one.
pub fn open(typed: &Path) -> Result<PathBuf> {
    let path = paths::as_stored(&paths::absolute(typed));
    let Some(zip) = zip_of(&path) else {
        return Ok(path);
    };
    let folder = unpack(&zip).with_context(|| format!("cannot unpack {}", paths::name(&zip)))?;
    Ok(folder.iter().chain(path.strip_prefix(&zip)?).collect())
}

/// Finds the zip that a path is, or leads into.
pub fn zip_of(typed: &Path) -> Option<PathBuf> {
    let path = paths::absolute(typed);
    let zip = path.ancestors().find(|above| reading::is_zip(above))?;
    Some(zip.to_owned())
}

fn unpack(path: &Path) -> Result<PathBuf> {
    let zip = Zip::open(path)?;
    zip.check()?;
    let key = Key::new("unpacked").with_stream(File::open(path)?)?;
    mount(path, key, |folder| zip.unpack(folder))
}

/// Returns the folder in the cache that stands for `original`. If there is none, `fill` makes it.
pub fn mount(original: &Path, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    const CONTENTS: &str = "contents";
    let cache = Cache::open()?;
    // Two files with the same contents need a folder each, since a folder has one name.
    let key = key.with(original.as_os_str().as_encoded_bytes()).finish();
    let entry = cache.find_or_fill(&key, |draft| {
        fs::create_dir(draft.join(CONTENTS))?;
        fill(&draft.join(CONTENTS))
    })?;
    let folder = entry.join(CONTENTS);
    mounts::add(&folder, original);
    Ok(folder)
}
