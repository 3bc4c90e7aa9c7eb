//! What may cure a compile error in C or C++.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use regex::{Regex, regex};

use crate::base::files::{paths, read};
use crate::base::text::shell;
use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::Refused;
use crate::exec::toolchain::languages;

pub fn for_linking(refused: &Refused) -> Option<String> {
    let missing =
        regex!(r#"undefined reference to [`'](?:\w+::)*(\w+)|"_?(\w+)[^"]*", referenced from"#);
    if refused.output.contains("cannot find -lasan") {
        return Some(
            "this compiler has no sanitizers, as GCC for MinGW has none: leave them out".to_owned(),
        );
    }
    let source = refused.request.source;
    let found = missing.captures(refused.output)?;
    let symbol = found.get(1).or(found.get(2))?.as_str();
    let lacks_main = ["main", "WinMain"].contains(&symbol);
    let definition = Regex::new(&format!(r"\b{symbol}\s*\([^;{{}}]*\)[\w\s]*\{{")).ok()?;
    let is_partner = |file: &&Path| {
        let is_sibling = *file != source.path
            && languages::builtin_name(file) == languages::builtin_name(&source.path);
        is_sibling && read::text(file).is_ok_and(|text| definition.is_match(&text))
    };
    let siblings = paths::children(source.folder());
    let partners: Vec<_> = siblings
        .iter()
        .map(|file| &**file)
        .filter(is_partner)
        .collect();
    let partner = match partners[..] {
        [only] => shell::quote(&paths::name(only)).into_owned(),
        _ => "FILE".to_owned(),
    };
    Some(if lacks_main {
        format!("it has no `main`: if another source calls it, give --grader {partner}")
    } else {
        format!("`{symbol}` is not defined: if another source has it, give --grader {partner}")
    })
}

/// Names the oldest of `standards` under which the source compiles. The newest is tried first,
/// since most errors are cured by none.
pub fn for_standard(
    builder: &mut Builder,
    refused: &Refused,
    standards: &[&str],
) -> Result<Option<String>> {
    let slip = regex!(r"^[^\n]*error: (?:expected .[;}].|stray|.*No such file)");
    let first_error = refused.output.lines().find(|line| line.contains("error"));
    if first_error.is_some_and(|line| slip.is_match(line)) && !refused.output.contains("-std=") {
        return Ok(None);
    }
    let mut oldest = None;
    for standard in standards.iter().rev() {
        let flag = format!("-std={standard}");
        let mut command = refused.command.to_vec();
        command.extend([&flag, "-fsyntax-only", "-Wfatal-errors"].map(OsString::from));
        if builder.run(command, refused.folder)?.is_err() {
            break;
        }
        oldest = Some(flag);
    }
    let language = &refused.request.recipe.name;
    Ok(oldest.map(|flag| {
        format!(
            "it needs a newer standard: give --flags {flag}, or keep \
             `language.{language}.flags = \"{flag}\"` under [defaults]"
        )
    }))
}
