//! Go.

use std::ffi::OsString;

use anyhow::Result;

use crate::files::paths;
use crate::toolchain::builder::{self, Builder};
use crate::toolchain::driver::{Compilation, Driver};
use crate::toolchain::inputs::Inputs;

/// With this, `go list` names the packages that are not standard, and any files that need C.
const OTHER_PACKAGES: &str =
    "{{if not .Standard}}{{.ImportPath}} {{range .CgoFiles}}{{.}}{{end}}{{end}}";

pub struct Go;

impl Driver for Go {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Go (Debian: apt install golang-go)")
    }

    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.go".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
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
        let order = done.order;
        let Some(go) = order
            .compiler
            .as_ref()
            .filter(|_| order.is_compiled_by("go"))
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
