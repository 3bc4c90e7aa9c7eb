//! An input, an answer or an output. Small ones are held in memory; large ones stay on disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::TempPath;

use super::collector::Collector;
use crate::base::files::temporary::{self, Temporary};
use crate::base::text::line_ends::{self, PlainLines};

pub(super) const LARGEST_IN_MEMORY: usize = 1 << 18;
pub(super) const BUFFER: usize = 1 << 16;

pub type Reader<'a> = Box<dyn BufRead + 'a>;

/// The form in which content is handed to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The bytes stay as they are.
    Raw,
    /// It is as a judge would send it, with no byte-order mark and with LF line ends.
    Plain,
}

#[derive(Debug)]
pub enum Content {
    Memory(Vec<u8>),
    File(PathBuf),
    Temporary(Temporary<TempPath>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Memory(Vec::new())
    }
}

impl Content {
    /// The caller vouches that `path` is a regular file: opening a pipe would block.
    pub fn load(path: &Path) -> io::Result<Self> {
        Self::from_open(File::open(path)?, || path.to_owned())
    }

    pub fn from_open(mut file: File, path: impl FnOnce() -> PathBuf) -> io::Result<Self> {
        // A regular file gives less than is asked for only at its end, so a small one takes one
        // read.
        let mut start = [0; 2048];
        let length = file.read(&mut start)?;
        let mut bytes = start[..length].to_vec();
        if length == start.len() {
            file.take(LARGEST_IN_MEMORY as u64)
                .read_to_end(&mut bytes)?;
        }
        Ok(if bytes.len() > LARGEST_IN_MEMORY {
            Self::File(path())
        } else {
            Self::Memory(bytes)
        })
    }

    pub fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::Memory(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether it holds nothing but spacing.
    pub fn is_blank(&self) -> bool {
        self.in_memory()
            .is_some_and(|bytes| bytes.trim_ascii().is_empty())
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::Memory(bytes) => Ok(bytes.len() as u64),
            Self::File(path) => Ok(path.metadata()?.len()),
            Self::Temporary(file) => Ok(file.inner.metadata()?.len()),
        }
    }

    /// Whether the two are seen to be the same without reading a file.
    pub fn is_known_to_be(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Memory(own), Self::Memory(other)) => own == other,
            (Self::File(own), Self::File(other)) => own == other,
            _ => false,
        }
    }

    /// Reads the bytes as they are.
    pub fn raw(&self) -> io::Result<Reader<'_>> {
        let path: &Path = match self {
            Self::Memory(bytes) => return Ok(Box::new(bytes.as_slice())),
            Self::File(path) => path,
            Self::Temporary(path) => &path.inner,
        };
        Ok(Box::new(BufReader::with_capacity(
            BUFFER,
            File::open(path)?,
        )))
    }

    /// Reads the bytes without a byte-order mark, and as UTF-8 if the mark says UTF-16.
    pub fn decoded(&self) -> io::Result<Reader<'_>> {
        let mut raw = self.raw()?;
        if Encoding::for_bom(raw.fill_buf()?).is_none() {
            return Ok(raw);
        }
        let decoder = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(raw);
        Ok(Box::new(BufReader::new(decoder)))
    }

    /// Returns the first `limit` bytes.
    pub fn head(&self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.raw()?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the first `limit` bytes, without a copy where the content is in memory.
    pub fn bytes(&self, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        self.in_memory().map_or_else(
            || self.head(limit).map(Cow::Owned),
            |bytes| Ok(Cow::Borrowed(&bytes[..bytes.len().min(limit)])),
        )
    }

    /// Returns its file, if it has one of its own that is in this form already.
    pub fn path_in(&self, form: Form) -> io::Result<Option<&Path>> {
        let Self::File(path) = self else {
            return Ok(None);
        };
        if form == Form::Raw {
            return Ok(Some(path));
        }
        let mut reader = self.raw()?;
        if Encoding::for_bom(reader.fill_buf()?).is_some() {
            return Ok(None);
        }
        while let chunk @ [_, ..] = reader.fill_buf()? {
            if !line_ends::is_plain(chunk) {
                return Ok(None);
            }
            let length = chunk.len();
            reader.consume(length);
        }
        Ok(Some(path))
    }

    pub fn collect(mut reader: impl Read) -> io::Result<Self> {
        let mut collector = Collector::default();
        io::copy(&mut reader, &mut collector)?;
        collector.finish()
    }

    pub fn copy(&self, form: Form) -> io::Result<Self> {
        let mut copy = Collector::default();
        self.write(&mut copy, form)?;
        copy.finish()
    }

    /// Writes a copy for a program to read, in its temporary folder.
    pub fn save(&self, path: &Path, form: Form) -> io::Result<()> {
        File::create(path)
            .and_then(|mut file| self.write(&mut file, form))
            .map_err(temporary::trouble)
    }

    pub fn write(&self, writer: &mut dyn Write, form: Form) -> io::Result<()> {
        if form == Form::Raw {
            return io::copy(&mut self.raw()?, writer).map(drop);
        }
        let mut reader = self.decoded()?;
        let mut lines = PlainLines::new(BufWriter::with_capacity(BUFFER, writer));
        while let chunk @ [_, ..] = reader.fill_buf()? {
            lines.add(chunk)?;
            let length = chunk.len();
            reader.consume(length);
        }
        lines.finish()
    }
}

/// Does for bytes in memory what [`Content::decoded`] does. Cases are bytes, so nothing is guessed.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => {
            Cow::Borrowed(&bytes[length..])
        }
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(content: &Content) -> Vec<u8> {
        let mut bytes = Vec::new();
        content.write(&mut bytes, Form::Plain).unwrap();
        bytes
    }

    #[test]
    fn a_plain_copy_keeps_lone_returns_and_invalid_bytes() {
        assert_eq!(
            plain(&Content::Memory(b"\xef\xbb\xbf1\r\n\xff\r2".to_vec())),
            b"1\n\xff\r2"
        );
        assert_eq!(
            plain(&Content::Memory(b"\xfe\xff\x001\0\r\0\n".to_vec())),
            b"1\n"
        );
    }

    #[test]
    fn a_line_end_may_lie_across_two_reads() {
        let mut collector = Collector::default();
        collector
            .write_all(&b"1\r\n".repeat(LARGEST_IN_MEMORY))
            .unwrap();
        let content = collector.finish().unwrap();
        assert!(content.in_memory().is_none());
        assert!(plain(&content) == b"1\n".repeat(LARGEST_IN_MEMORY));
    }
}
