//! Where the bytes of an input or an answer come from.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::cursor::Dir;

use super::maker::Maker;
use crate::base::content::Content;
use crate::base::files::paths;

/// Whatever reads a case opens it through this, and so need not know that it is a file.
#[derive(Clone, Debug)]
pub struct Blob {
    place: Arc<Place>,
    file_name: Arc<OsStr>,
}

/// All the stored blobs of a folder share this, which keeps a case small.
#[derive(Debug)]
pub struct Place {
    folder: PathBuf,
    made: Option<Made>,
}

impl Place {
    pub fn of(folder: &Path) -> Arc<Self> {
        Arc::new(Self {
            folder: folder.to_owned(),
            made: None,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// A generated blob is named by the path at which its package would store it.
#[derive(Debug)]
struct Made {
    maker: Maker,
    file: OnceLock<PathBuf>,
}

impl Blob {
    pub fn new(place: &Arc<Place>, file_name: Arc<OsStr>) -> Self {
        Self {
            place: place.clone(),
            file_name,
        }
    }

    pub fn at(path: &Path) -> Self {
        let place = Place::of(path.parent().unwrap_or(path));
        Self::new(&place, path.file_name().unwrap_or_default().into())
    }

    pub fn made_by(self, maker: Maker) -> Self {
        let (folder, file) = (self.folder().to_owned(), OnceLock::new());
        let made = Some(Made { maker, file });
        Self {
            place: Arc::new(Place { folder, made }),
            ..self
        }
    }

    pub fn maker(&self) -> Option<&Maker> {
        Some(&self.place.made.as_ref()?.maker)
    }

    /// Records where it is, once it has been generated.
    pub fn put_at(&self, file: PathBuf) {
        if let Some(made) = &self.place.made {
            made.file.get_or_init(|| file);
        }
    }

    /// Returns the file that holds its bytes.
    pub fn location(&self) -> PathBuf {
        let made = self.place.made.as_ref().and_then(|made| made.file.get());
        made.cloned().unwrap_or_else(|| self.path())
    }

    pub fn folder(&self) -> &Path {
        &self.place.folder
    }

    pub fn file_name(&self) -> &OsStr {
        &self.file_name
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join(&*self.file_name)
    }

    /// Returns its length in bytes, or zero if that cannot be told.
    pub fn size(&self) -> u64 {
        self.location().metadata().map_or(0, |file| file.len())
    }

    /// Reports call it by this name.
    pub fn name(&self) -> String {
        paths::name(&self.path())
    }

    /// The error says what could not be read, and why.
    pub fn open(&self) -> Result<Content, String> {
        let content = self
            .open_file()
            .and_then(|file| Content::from_open(file, || self.location()));
        content.map_err(|error| format!("cannot read {}: {error}", self.name()))
    }

    /// Looking up a whole path costs more than reading a small file, so each thread keeps its last
    /// folder open.
    fn open_file(&self) -> io::Result<File> {
        if self.place.made.is_some() {
            return File::open(self.location());
        }
        thread_local! {
            static LAST: RefCell<Option<(Arc<Place>, Dir)>> = const { RefCell::new(None) };
        }
        LAST.with_borrow_mut(|last| {
            last.take_if(|(place, _)| !Arc::ptr_eq(place, &self.place));
            let (_, open) = match last {
                Some(kept) => kept,
                None => last.insert((self.place.clone(), Dir::open(self.folder())?)),
            };
            open.open_file(&*self.file_name)
        })
    }
}
