//! A program's text as the user saved it, and the copy that is given to the compiler.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::java;
use super::languages::{Family, Languages};
use crate::files::{paths, read};
use crate::text::decode;
use crate::text::patterns::byte_pattern;

pub struct Source {
    pub path: PathBuf,
    pub family: Family,
    /// In UTF-8, where the file's encoding is known.
    pub text: Vec<u8>,
    is_converted: bool,
    /// The other sources of a program that is a folder.
    pub companions: Vec<Source>,
}

impl Source {
    /// Reads a source file, or the sources of a folder that is one program.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        if !path.is_dir() {
            return Self::read_file(path);
        }
        static HAS_MAIN: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"\bmain\s*\(|__main__"));
        let paths = paths::children(path)
            .into_iter()
            .filter(|path| path.is_file() && languages.for_file(path).is_some());
        let mut sources = paths
            .map(|path| Self::read_file(&path))
            .collect::<Result<Vec<_>>>()?;
        let is_named_main = |path: &Path| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
        };
        sources
            .sort_by_key(|source| (is_named_main(&source.path), HAS_MAIN.is_match(&source.text)));
        let Some(mut main) = sources.pop() else {
            bail!(
                "{} holds no source in a known language; name the program's file",
                paths::name(path)
            );
        };
        main.companions = sources
            .into_iter()
            .filter(|source| source.family == main.family)
            .collect();
        Ok(main)
    }

    fn read_file(path: &Path) -> Result<Self> {
        static DECLARES_ENCODING: LazyLock<Regex> = LazyLock::new(|| {
            byte_pattern(r"\A(?:.*\n)?[ \t]*#.*coding[:=] ?(?i:cp949|euc|latin|iso|ms949)")
        });
        let (saved, family) = (read::document(path)?, Family::of(path));
        let text = match family {
            Family::Other => saved.clone(),
            Family::Python if DECLARES_ENCODING.is_match(&saved) => saved.clone(),
            _ => decode::text(&saved).into_bytes(),
        };
        let is_converted = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&saved) != text;
        Ok(Self {
            path: path.to_owned(),
            family,
            text,
            is_converted,
            companions: Vec::new(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The name of its copy, unless it is used where it is so that it finds the modules beside it.
    /// Copies have ASCII names, which MinGW needs.
    pub fn staged_name(&self) -> Option<String> {
        Some(match self.family {
            Family::C => "Main.c".to_owned(),
            Family::Cpp => "Main.cpp".to_owned(),
            Family::Go => "Main.go".to_owned(),
            Family::Kotlin => "Main.kt".to_owned(),
            Family::Java => java::outline(&self.text).file_stem + ".java",
            _ if self.is_converted => format!("Main.{}", paths::extension(&self.path)),
            _ => return None,
        })
    }

    pub fn is_plainly_cpp(&self) -> bool {
        static CPP: LazyLock<Regex> = LazyLock::new(|| {
            byte_pattern(
                r"^\s*(?:#\s*include\s*<(?:[a-z_]+|bits/stdc\+\+\.h)>|using\s+namespace\s+std\s*;)",
            )
        });
        CPP.is_match(&self.text) && !self.text.contains_str("__cplusplus")
    }

    /// Whether nothing but comments comes before `#include <bits/stdc++.h>`.
    pub fn starts_with_everything(&self) -> bool {
        static FIRST: LazyLock<Regex> = LazyLock::new(|| {
            byte_pattern(r#"\A(?:\s|//.*|/\*(?s:.*?)\*/)*#\s*include\s*[<"]bits/stdc\+\+\.h"#)
        });
        self.text.contains_str("stdc++.h") && FIRST.is_match(&self.text)
    }
}
