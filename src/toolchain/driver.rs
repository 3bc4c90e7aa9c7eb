//! What a language needs beyond its commands: staging, dependencies, additions and a warm start.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::background::BackgroundTask;
use super::builder::Builder;
use super::cache::Cache;
use super::languages::Recipe;
use super::order::Order;
use super::program::Program;
use super::source::Source;
use crate::text::decode;

/// Every method has a default, so that a driver says only what is particular to its language.
pub trait Driver: Sync {
    /// Says what to install when the language's tools are missing.
    fn package_to_install(&self) -> Option<&'static str> {
        None
    }

    /// Says why this source cannot be run even with the tools installed.
    fn obstacle(&self, _source: &Source) -> Option<&'static str> {
        None
    }

    /// Gives the text that the compiler is to read.
    fn decode(&self, saved: &[u8]) -> Vec<u8> {
        decode::text(saved).into_bytes()
    }

    /// Names the copy that is compiled, if there must be one. MinGW needs such names to be ASCII.
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        None
    }

    fn main_class(&self, _text: &[u8]) -> Option<String> {
        None
    }

    /// Whether the compiler must be given all the sources of a program, and not just the first.
    fn compiles_companions(&self) -> bool {
        false
    }

    /// Gives another language that a source with this extension may really be in.
    fn alternative(&self, _source: &Source) -> Option<Alternative> {
        None
    }

    /// Lists the relative paths that a text may refer to, or gives nothing if they cannot be known.
    fn references(&self, _text: &[u8]) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    /// Gives the arguments that make `tool` print where the real program is, if it may be a shim.
    fn shim_question(&self, _recipe: &Recipe, _tool: &Path) -> Option<&'static [&'static str]> {
        None
    }

    fn additions(&self, _builder: &mut Builder, _order: &Order) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// Gives the task that makes a folder of precompiled headers, if this build would gain from
    /// one.
    fn precompiled_header(&self, _order: &Order, _additions: &Additions) -> Option<BackgroundTask> {
        None
    }

    /// Completes the built program, such as with a warm start.
    fn finish(&self, _cache: &Cache, _order: &Order, _program: &mut Program) -> Result<()> {
        Ok(())
    }
}

pub struct Alternative {
    pub extension: &'static str,
    /// Whether the source is so plainly in that language that its own need not be tried.
    pub is_certain: bool,
}

/// What a driver adds to the compile command.
#[derive(Default)]
pub struct Additions {
    /// These change the program, so they are a part of its key in the cache.
    pub flags: Vec<String>,
    /// These only say where files are. The files that are found there are in the key instead.
    pub search_flags: Vec<OsString>,
    pub stub: Option<Stub>,
}

/// An object file that makes the program a fork server.
pub struct Stub {
    /// This argument links it in.
    pub argument: OsString,
    /// The compiler's messages call it by this name.
    pub file_name: &'static str,
    pub text: &'static str,
}

/// Joins a flag and a path into one argument, such as `-Ilib`.
pub fn flag_with_path(flag: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(flag);
    argument.push(path);
    argument
}
