//! Reads and writes JSON reports.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};

use crate::base::content::{Content, Reader};
use crate::base::files::paths;
use crate::model::schema::{self, Report};

/// Every report of any version has this.
#[derive(Deserialize)]
struct Header {
    schema: u32,
}

/// Whether a file is one of casecheck's reports, of the kind that has this list.
pub fn is_report_with(path: &Path, list: &str) -> bool {
    let content = Content::File(path.into());
    let fields = content.decoded().ok();
    let fields = fields.and_then(|reader| parse::<HashMap<String, IgnoredAny>>(reader).ok());
    fields.is_some_and(|fields| {
        ["schema", "ok", list]
            .iter()
            .all(|name| fields.contains_key(*name))
    })
}

fn parse<T: for<'a> Deserialize<'a>>(reader: Reader) -> serde_json::Result<T> {
    serde_json::from_reader(BufReader::new(reader))
}

pub fn read(path: &Path) -> Result<Report> {
    let name = paths::name(path);
    // A pipe can be read only once.
    let source = if paths::is_standard_stream(path) {
        Content::collect(io::stdin())
    } else if path.is_file() {
        Ok(Content::File(path.into()))
    } else {
        File::open(path).and_then(Content::collect)
    };
    let source = source.with_context(|| format!("cannot read {name}"))?;
    let open = || {
        source
            .decoded()
            .with_context(|| format!("cannot read {name}"))
    };
    let not_a_report = || format!("{name} is not a report of a run; write one with --json");
    if open()?.fill_buf()?.is_empty() {
        bail!("{name} is empty; write a report with --json");
    }
    let report = parse::<Report>(open()?);
    let version = match &report {
        Ok(report) => report.schema,
        Err(_) => parse::<Header>(open()?).with_context(not_a_report)?.schema,
    };
    if version != schema::VERSION {
        bail!(
            "{name} has schema version {version}, and this casecheck reads version {}; \
             use a newer casecheck",
            schema::VERSION
        );
    }
    let mut report = report.with_context(not_a_report)?;
    // Results repeat their names, and one copy of each is enough.
    let mut names: HashSet<Arc<str>> = HashSet::new();
    for name in report
        .results
        .iter_mut()
        .flat_map(|result| [&mut result.problem, &mut result.solution, &mut result.case])
    {
        match names.get(name) {
            Some(known) => name.clone_from(known),
            None => drop(names.insert(name.clone())),
        }
    }
    Ok(report)
}

pub fn write(writer: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(
        &mut *writer,
        OneItemALine { depth: 0 },
    ))?;
    writer.write_all(b"\n")
}

/// Compact JSON in which each result has a line of its own, so that `grep` and `diff` work on it.
struct OneItemALine {
    depth: usize,
}

impl Formatter for OneItemALine {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        writer.write_all(if is_first { b"" } else { b"," })?;
        writer.write_all(if self.depth == 1 { b"\n" } else { b"" })
    }

    /// Also escapes what would act in a CI log (`##[`), in a terminal, or in a page's script (`<`).
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, found) in fragment.match_indices(|character: char| {
            matches!(character, '#' | '<') || character.is_control()
        }) {
            writer.write_all(&fragment.as_bytes()[written..at])?;
            found
                .chars()
                .try_for_each(|character| write!(writer, "\\u{:04x}", u32::from(character)))?;
            written = at + found.len();
        }
        writer.write_all(&fragment.as_bytes()[written..])
    }
}
