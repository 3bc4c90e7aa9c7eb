//! Go.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;
use regex::regex;

use crate::base::files::{paths, read};
use crate::exec::toolchain::builder::{self, Builder};
use crate::exec::toolchain::driver::{Compilation, Driver, Project};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::source::SourceFile;

/// With this, `go list` names the packages that are not standard, and any files that need C.
const OTHER_PACKAGES: &str =
    "{{if not .Standard}}{{.ImportPath}} {{range .CgoFiles}}{{.}}{{end}}{{end}}";

pub struct Go;

impl Driver for Go {
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.go".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }

    fn project(&self, source: &SourceFile) -> Option<Project> {
        let main = regex!(r"(?m)^func\s+main\s*\(");
        let mut siblings = paths::children(source.folder());
        siblings.retain(|file| {
            let is_test = file.to_string_lossy().ends_with("_test.go");
            paths::extension(file) == "go" && !is_test && *file != source.path
        });
        let is_program = |file: &PathBuf| read::text(file).is_ok_and(|text| main.is_match(&text));
        let (programs, parts): (Vec<_>, Vec<_>) = siblings.into_iter().partition(is_program);
        let module = source
            .path
            .ancestors()
            .find(|folder| folder.join("go.mod").is_file());
        if module.is_none() && parts.is_empty() && !source.text.contains_str("//go:embed") {
            return None;
        }
        let mut compile = ["go", "build", "-buildvcs=false", "-o", "{program}"]
            .map(String::from)
            .to_vec();
        // A folder of several solutions is no package that builds, so there the files are named.
        if module.is_some() && programs.is_empty() && main.is_match(&source.text.to_str_lossy()) {
            compile.push(".".to_owned());
        } else {
            compile.push("{source}".to_owned());
            compile.extend(parts.iter().map(|file| file.display().to_string()));
        }
        Some(Project {
            root: module.unwrap_or(source.folder()).to_owned(),
            compile,
        })
    }

    fn variables(&self) -> &'static [&'static str] {
        &[
            "GOFLAGS",
            "GOROOT",
            "GOPATH",
            "GOENV",
            "GO111MODULE",
            "GOTOOLCHAIN",
            "GOEXPERIMENT",
            "GOAMD64",
            "GOARM64",
            "GOWORK",
            "CGO_ENABLED",
        ]
    }

    /// Only a program of the standard library alone is known, since that goes with the compiler.
    fn inputs(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        let request = done.request;
        let Some(go) = request
            .compiler
            .as_ref()
            .filter(|_| request.is_compiled_by("go"))
        else {
            return Ok(None);
        };
        let mut list = builder::command(&go.path, "list -deps -f");
        list.push(OTHER_PACKAGES.into());
        let sources = paths::children(done.folder).into_iter();
        list.extend(
            sources
                .filter(|file| paths::extension(file) == "go")
                .map(OsString::from),
        );
        let mut answer = |command| -> Result<Option<String>> {
            let printed = builder.run(command, done.folder)?.ok();
            Ok(printed.map(|printed| String::from_utf8_lossy(&printed.output).trim().to_owned()))
        };
        if answer(list)?.as_deref() != Some("command-line-arguments") {
            return Ok(None);
        }
        // `go env -w` keeps settings in this file.
        let settings = answer(builder::command(&go.path, "env GOENV"))?;
        Ok(settings.map(|file| Inputs {
            files: [file.into()].into(),
            ..Inputs::default()
        }))
    }
}
