//! Unpacks a zip, within bounds and without ever leaving the folder that it is given.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use zip::ZipArchive;

use crate::base::files::paths;
use crate::base::limits::MIB;
use crate::base::text::{decode, escape, phrase};
use crate::exec::process;

const LARGEST_UNPACKED: u64 = 2048 * MIB;
const MOST_ENTRIES: usize = 200_000;
const LONGEST_LINK: u64 = 4096;
const MOST_LINKS_IN_A_ROW: usize = 8;

pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// The path of each entry, unless it would lie outside the zip.
    paths: Vec<Option<PathBuf>>,
    /// The bytes that may still be written. The sizes that a zip declares need not be true.
    room: u64,
}

/// A file in an archive.
pub struct Entry {
    pub path: PathBuf,
    pub size: u64,
    pub crc32: u32,
}

/// A symbolic link in the zip. Both paths are absolute.
struct Link {
    name: String,
    path: PathBuf,
    target: PathBuf,
}

/// Kattis calls a zipped package `.kpp`.
pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&&*paths::extension(path)) && path.is_file()
}

/// A name that is not UTF-8 is in the code page of the machine that made the zip. That is guessed from
/// all such names together.
fn entry_paths(archive: &ZipArchive<BufReader<File>>) -> Result<Vec<Option<PathBuf>>> {
    let mut paths = Vec::new();
    let (mut places, mut names) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let path = entry.enclosed_name();
        if path.is_some() && !entry.name_raw().is_utf8() {
            places.push(index);
            names.push(entry.name_raw().to_vec());
        }
        paths.push(path);
    }
    for (place, name) in places
        .into_iter()
        .zip(decode::text(&names.join(&0)).split('\0'))
    {
        let steps = name.split(['/', '\\']);
        let is_plain = steps
            .clone()
            .all(|step| step != ".." && !step.contains(':'));
        paths[place] = is_plain.then(|| steps.collect());
    }
    Ok(paths)
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        let file = BufReader::new(File::open(path)?);
        // Where the end is cut off, the index that is found may be that of a zip within it.
        let whole = ZipArchive::new(file)
            .ok()
            .filter(|archive| archive.offset() == 0);
        let archive = whole.context("the zip is incomplete or damaged; download it again")?;
        Ok(Self {
            paths: entry_paths(&archive)?,
            archive,
            room: LARGEST_UNPACKED,
        })
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut files = Vec::new();
        for (index, path) in self.paths.iter().enumerate() {
            let entry = self.archive.by_index_data(index)?;
            if !entry.is_dir() {
                files.push(Entry {
                    path: path.clone().context("an entry lies outside the zip")?,
                    size: entry.size(),
                    crc32: entry.crc32(),
                });
            }
        }
        Ok(files)
    }

    /// Refuses a zip by what it says of itself, before anything is unpacked.
    pub fn check(&self) -> Result<()> {
        if self.archive.len() > MOST_ENTRIES {
            let limit = phrase::grouped(MOST_ENTRIES);
            bail!("it has over {limit} entries, which is the limit; unpack it yourself");
        }
        if self.archive.decompressed_size() > Some(LARGEST_UNPACKED.into()) {
            bail!(too_large());
        }
        if self.archive.has_duplicate_names() {
            bail!("two of its entries have the same name; unpack it yourself, and keep one");
        }
        Ok(())
    }

    /// A link becomes a copy of its target, so that nothing in `folder` leads out of it.
    pub fn unpack(mut self, folder: &Path) -> Result<()> {
        let mut links = Vec::new();
        for index in 0..self.archive.len() {
            let name = escape::shortened(&*self.archive.by_index_data(index)?.name()?, 200);
            let link = self
                .unpack_entry(index, &name, folder)
                .with_context(|| format!("at its entry {name}"))?;
            links.extend(link);
        }
        // A link may lead to another, so each is copied once its target is there.
        let is_ready = |link: &mut Link| link.target.starts_with(folder) && link.target.is_file();
        for _ in 0..MOST_LINKS_IN_A_ROW {
            for link in links.extract_if(.., is_ready) {
                write(&link.path, File::open(&link.target)?, &mut self.room)?;
            }
        }
        if let Some(Link { name, .. }) = links.first() {
            bail!("its entry {name} is a link to no file in the zip; unpack it yourself");
        }
        Ok(())
    }

    fn unpack_entry(&mut self, index: usize, name: &str, folder: &Path) -> Result<Option<Link>> {
        if self.archive.by_index_data(index)?.encrypted() {
            bail!("it needs a password; unpack the zip yourself");
        }
        let entry = self.archive.by_index(index);
        let entry = entry.context("it is packed in an unusual way; unpack the zip yourself")?;
        let Some(path) = self.paths[index].as_ref().map(|inside| folder.join(inside)) else {
            bail!("it would lie outside the zip; get the zip from a source that you trust");
        };
        if entry.is_dir() {
            return Ok(None);
        }
        if entry.is_symlink() {
            let target = io::read_to_string(entry.take(LONGEST_LINK))?;
            return Ok(Some(Link {
                name: name.to_owned(),
                target: paths::absolute(&path.with_file_name(target)),
                path,
            }));
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        write(&path, entry, &mut self.room)?;
        if is_executable {
            process::make_executable(&path)?;
        }
        Ok(None)
    }
}

fn write(path: &Path, content: impl Read, room: &mut u64) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let written = io::copy(&mut content.take(*room + 1), &mut File::create_new(path)?)?;
    *room = room.checked_sub(written).with_context(too_large)?;
    Ok(())
}

fn too_large() -> String {
    let limit = LARGEST_UNPACKED >> 30;
    format!("it unpacks to over {limit} GiB, which is the limit; unpack it yourself")
}
