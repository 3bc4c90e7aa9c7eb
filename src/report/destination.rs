//! Where a report goes. It is checked before any work, and never takes the place of another kind of
//! file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::{html, json, junit};
use crate::base::files::{atomic, paths, read};
use crate::model::schema::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    Json,
    /// The findings of `validate --json`.
    Findings,
    /// The listing of `list --json`.
    Listing,
    /// The mutants of `strengthen --json`.
    Mutants,
    Junit,
    Html,
}

impl ReportFormat {
    fn flag(self) -> &'static str {
        match self {
            Self::Json | Self::Findings | Self::Listing | Self::Mutants => "--json",
            Self::Junit => "--junit",
            Self::Html => "--html",
        }
    }
}

pub struct Destination {
    format: ReportFormat,
    path: PathBuf,
}

impl Destination {
    /// `inputs` are the reports that this run reads.
    pub fn check_all(
        wanted: &[(ReportFormat, &Option<PathBuf>)],
        inputs: &[&Path],
    ) -> Result<Vec<Self>> {
        let identity = |path: &Path| {
            path.canonicalize()
                .unwrap_or_else(|_| paths::link_target(path))
        };
        let mut taken: Vec<_> = inputs
            .iter()
            .filter(|path| !paths::is_standard_stream(path))
            .map(|path| identity(path))
            .collect();
        let mut destinations = Vec::new();
        for (format, path) in wanted
            .iter()
            .filter_map(|(format, path)| Some((*format, path.as_ref()?)))
        {
            let flag = format.flag();
            if taken.contains(&identity(path)) {
                bail!(
                    "{flag} {}: this run already reads or writes that; choose another file",
                    path.display()
                );
            }
            taken.push(identity(path));
            let destination = Self {
                format,
                path: path.clone(),
            };
            destination
                .check()
                .with_context(|| format!("{flag} {}", path.display()))?;
            destinations.push(destination);
        }
        Ok(destinations)
    }

    fn check(&self) -> Result<()> {
        if self.is_standard_output() || self.is_stream() {
            return Ok(());
        }
        if self.path.is_dir() || self.path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            bail!("that is a folder; name a file");
        }
        if fs::metadata(&self.path).is_ok_and(|file| file.len() > 0) {
            let head = read::head(&self.path, 512);
            let is_own = match self.format {
                ReportFormat::Json => json::is_report_with(&self.path, "results"),
                ReportFormat::Findings => json::is_report_with(&self.path, "findings"),
                ReportFormat::Listing => json::is_report_with(&self.path, "problems"),
                ReportFormat::Mutants => json::is_report_with(&self.path, "mutants"),
                ReportFormat::Junit => {
                    head.trim_start().starts_with(b"<") && head.contains_str("<testsuite")
                }
                ReportFormat::Html => head.contains_str(html::SIGNATURE),
            };
            if !is_own {
                bail!(
                    "that file is not such a report, so it is left alone; \
                     the flag takes the name of the report to write"
                );
            }
            File::options()
                .append(true)
                .open(&self.path)
                .context("cannot write it; choose another file")?;
        }
        atomic::draft_beside(&paths::link_target(&self.path))
            .map(drop)
            .map_err(|error| io::Error::from(error.kind()))
            .context("cannot write there; make the folder, or choose another")
    }

    pub fn is_standard_output(&self) -> bool {
        paths::is_standard_stream(&self.path) || self.path == Path::new("/dev/stdout")
    }

    /// Whether a file is there already.
    pub fn is_stored(&self) -> bool {
        !self.is_standard_output() && self.path.is_file()
    }

    /// Whether it is a pipe or a device, which is written to and not replaced.
    fn is_stream(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    pub fn write_report(&self, report: &Report) -> Result<()> {
        self.write(|writer| match self.format {
            ReportFormat::Json
            | ReportFormat::Findings
            | ReportFormat::Listing
            | ReportFormat::Mutants => json::write(writer, report),
            ReportFormat::Junit => junit::write(writer, report),
            ReportFormat::Html => html::write(writer, report),
        })
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let stream: Box<dyn Write> = match self {
            _ if self.is_standard_output() => Box::new(io::stdout().lock()),
            _ if self.is_stream() => Box::new(File::options().append(true).open(&self.path)?),
            _ => return atomic::replace(&self.path, write),
        };
        let mut writer = BufWriter::new(stream);
        match write(&mut writer).and_then(|()| writer.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result
                .with_context(|| format!("cannot write the report to {}", self.path.display())),
        }
    }
}
