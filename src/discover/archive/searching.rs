//! Looks into archives for cases.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flate2::CrcReader;
use flate2::read::GzDecoder;

use super::reading::{Entry, Zip};
use crate::base::files::{paths, read};
use crate::base::limits::MIB;
use crate::discover::{package, pairing, scan};
use crate::model::config;

/// A tar has no index, so only this much of it is searched for cases.
const LARGEST_TO_SEARCH: u64 = 64 * MIB;

pub fn is_archive(path: &Path) -> bool {
    let usual = "zip kpp tar tgz gz bz2 xz zst 7z rar tbz2 txz enc gpg age";
    let is_usual = |extension: &str| usual.split(' ').any(|own| own == extension);
    let extension = paths::extension(path);
    // A second download is called `tests.zip.1`.
    let may_be_one = ["", "bin", "dat"].contains(&&*extension)
        || is_usual(&paths::extension(&path.with_extension(""))) && !pairing::is_ordinary(path);
    let starts_as_one = || {
        matches!(
            read::head(path, 4)[..],
            [b'P', b'K', 3, 4] | [0x1f, 0x8b, ..]
        )
    };
    is_usual(&extension) || may_be_one && starts_as_one()
}

/// Whether an archive may hold cases or solutions that do not lie unpacked in one of `folders`. One that cannot be
/// looked into may.
pub fn may_hold_cases(path: &Path, folders: &[PathBuf]) -> bool {
    let inner = path.with_extension("");
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let packed = match (&*paths::extension(path), &*paths::extension(&inner), file) {
        ("zip" | "kpp", _, Some(_)) => Zip::open(path).and_then(|zip| zip.entries()).ok(),
        ("tar", _, Some(file)) => tar_entries(file).ok(),
        ("tgz", _, Some(file)) | ("gz", "tar", Some(file)) => {
            tar_entries(GzDecoder::new(file)).ok()
        }
        ("gz" | "bz2" | "xz" | "zst", _, _) => return !pairing::is_ordinary(&inner),
        _ => None,
    };
    let Some(mut packed) = packed else {
        return true;
    };
    let mut names = packed.iter().flat_map(|entry| entry.path.file_name());
    let is_described = names.any(|name| package::is_manifest(name) || name == config::FILE_NAME);
    packed.retain(|entry| !entry.is_of_tool() && !entry.is_unpacked_in(folders));
    // Any file of a package, or of a problem with settings, may change a result.
    if is_described {
        return !packed.is_empty();
    }
    if scan::is_folder_of_solutions(&inner)
        && packed.iter().any(|entry| scan::is_source(&entry.path))
    {
        return true;
    }
    packed.retain(|entry| !entry.is_ordinary());
    // As in a folder, a single file of an unknown name is no case, unless the archive is named for cases.
    let is_named =
        |entry: &Entry| pairing::may_be_part_of_case(&entry.path) || is_archive(&entry.path);
    packed.len() > usize::from(!pairing::is_folder_of_cases(&inner)) || packed.iter().any(is_named)
}

impl Entry {
    fn is_of_tool(&self) -> bool {
        let mut steps = self.path.iter();
        steps.any(|step| step == "__MACOSX" || step == ".git")
    }

    fn is_ordinary(&self) -> bool {
        let mut folders = self.path.ancestors().skip(1);
        let is_apart =
            !pairing::may_be_part_of_case(&self.path) && folders.any(pairing::is_ordinary_folder);
        pairing::is_ordinary(&self.path)
            || self.path.ends_with("a.out")
            || scan::is_source(&self.path)
            || is_apart
    }

    fn is_unpacked_in(&self, folders: &[PathBuf]) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        let mut copies = folders
            .iter()
            .flat_map(|folder| [folder.join(&self.path), folder.join(name)]);
        copies.any(|copy| checksum(&copy, self.size) == Some(self.crc32))
    }
}

fn tar_entries(stream: impl Read) -> Result<Vec<Entry>> {
    let mut archive = tar::Archive::new(stream.take(LARGEST_TO_SEARCH));
    let mut files = Vec::new();
    for entry in archive.entries()? {
        let entry = entry?;
        let kind = entry.header().entry_type();
        if !kind.is_dir() && !kind.is_pax_global_extensions() {
            let (path, size) = (entry.path()?.into_owned(), entry.size());
            files.push(Entry {
                path,
                size,
                crc32: crc32(entry)?,
            });
        }
    }
    ensure!(
        archive.into_inner().limit() > 0,
        "it is too large to search"
    );
    Ok(files)
}

fn crc32(content: impl Read) -> io::Result<u32> {
    let mut reader = CrcReader::new(content);
    io::copy(&mut reader, &mut io::sink())?;
    Ok(reader.crc().sum())
}

/// Returns the CRC-32 of a file, if it has this size.
fn checksum(file: &Path, size: u64) -> Option<u32> {
    fs::metadata(file)
        .ok()
        .filter(|facts| facts.is_file() && facts.len() == size)?;
    File::open(file).and_then(crc32).ok()
}
