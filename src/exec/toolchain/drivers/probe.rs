//! What a C or C++ compiler can do, tried once and kept in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::exec::cache::{self, Cache, Key};
use crate::exec::process;
use crate::exec::toolchain::builder::{self, Builder};
use crate::exec::toolchain::driver::{self, Stub};
use crate::exec::toolchain::request::Tool;
use crate::exec::toolchain::{depfile, platform};

const STUB: &str = include_str!("assets/stub.c");
const STUB_OBJECT: &str = "casecheck-stub.o";
const HEADER: &str = include_str!("assets/stdc++.h");
const ABILITIES_FILE: &str = "abilities.json";

/// GCC, Clang or their linkers read these.
pub const VARIABLES: &[&str] = &[
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LD_RUN_PATH",
    "GCC_EXEC_PREFIX",
    "COMPILER_PATH",
    "CCC_OVERRIDE_OPTIONS",
    "SDKROOT",
    "MACOSX_DEPLOYMENT_TARGET",
];

const EMPTY_PROGRAM: &str = "int main(void) { return 0; }\n";
const THREADED_PROGRAM: &str = "#include <thread>\nvoid work() {}\n\
    int main() { std::thread worker(work); worker.join(); }\n";
/// The judges' compilers only warn of these things, where GCC 14 and Clang 16 refuse them.
const OLD_STYLE_PROGRAM: &str = "void take(int (*f)(const void *)) {}\n\
    int first(int *p) { return *p; }\nmain() { take(first); return abs(0); }\n";
const LENIENT_FLAGS: &[&str] = &[
    "",
    "-fpermissive",
    "-Wno-error=implicit-int -Wno-error=implicit-function-declaration -Wno-error=int-conversion \
     -Wno-error=incompatible-function-pointer-types -Wno-error=incompatible-pointer-types \
     -Wno-error=return-type",
];

/// Its folder holds the fork stub if that compiles, and a `bits/stdc++.h` for compilers that have
/// none.
pub struct CompilerProbe {
    pub folder: PathBuf,
    pub abilities: Abilities,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Abilities {
    pub linking_flags: Vec<String>,
    /// With these, C in the old style compiles.
    pub lenient_flags: Vec<String>,
    /// Whether its linker takes `list_linked_files`.
    pub lists_linked_files: bool,
}

impl CompilerProbe {
    /// `extension` is that of the language which the compiler is tried on.
    pub fn of(builder: &mut Builder, compiler: &Tool, extension: &str) -> Result<Self> {
        let key = Key::new("probe")
            .with(&compiler.version)
            .with(extension)
            .with_all([STUB, HEADER, THREADED_PROGRAM, OLD_STYLE_PROGRAM])
            .with_all(platform::LINKING_FLAGS)
            .with_all(LENIENT_FLAGS)
            .with(list_linked_files())
            .finish();
        let folder = Cache::open()?.find_or_fill(&key, |folder| {
            Trial {
                builder,
                compiler,
                extension,
                folder,
            }
            .fill()
        })?;
        let abilities = serde_json::from_slice(&fs::read(folder.join(ABILITIES_FILE))?)?;
        Ok(Self { folder, abilities })
    }

    /// `flag` is what makes the compiler pass an object file on to the linker.
    pub fn stub(&self, flag: &str) -> Option<Stub> {
        let object = self.folder.join(STUB_OBJECT);
        object.exists().then(|| Stub {
            argument: driver::flag_with_path(flag, &object),
            file_name: STUB_OBJECT,
            text: STUB,
        })
    }
}

/// Tries a compiler in the draft of its cache entry.
struct Trial<'a, 'b> {
    builder: &'a mut Builder<'b>,
    compiler: &'a Tool,
    extension: &'a str,
    folder: &'a Path,
}

impl Trial<'_, '_> {
    fn fill(&mut self) -> Result<()> {
        fs::create_dir(self.folder.join("bits"))?;
        self.write("bits/stdc++.h", HEADER)?;
        let mut abilities = Abilities::default();
        if is_like_gcc(self.compiler) {
            self.compile_stub()?;
            abilities = self.abilities()?;
            let _ = fs::remove_file(self.folder.join("probe.exe"));
        }
        self.write(ABILITIES_FILE, &serde_json::to_string(&abilities)?)
    }

    fn compile_stub(&mut self) -> Result<()> {
        if process::CAN_FORK {
            self.write("stub.c", STUB)?;
            self.compiles(&format!(
                "-x c -c -O2 -fPIC -fno-builtin -fno-stack-protector stub.c -o {STUB_OBJECT}"
            ))?;
        }
        Ok(())
    }

    fn abilities(&mut self) -> Result<Abilities> {
        let (mut linking, mut lenient) = (None, None);
        if self.extension == "c" {
            lenient = self.first_working(OLD_STYLE_PROGRAM, LENIENT_FLAGS)?;
        } else {
            linking = self.first_working(THREADED_PROGRAM, platform::LINKING_FLAGS)?;
        }
        if linking.is_none() {
            linking = self.first_working(EMPTY_PROGRAM, platform::LINKING_FLAGS)?;
        }
        let listing = format!("{} {}", linking.unwrap_or_default(), list_linked_files());
        let lists_linked_files = self.first_working(EMPTY_PROGRAM, &[&listing])?.is_some();
        let words = |flags: Option<&str>| {
            let words = flags.unwrap_or_default().split_whitespace();
            words.map(String::from).collect()
        };
        Ok(Abilities {
            linking_flags: words(linking),
            lenient_flags: words(lenient),
            lists_linked_files,
        })
    }

    /// Returns the first of the choices of flags with which a source compiles, and then runs.
    fn first_working<'c>(&mut self, source: &str, choices: &[&'c str]) -> Result<Option<&'c str>> {
        let name = format!("probe.{}", self.extension);
        self.write(&name, source)?;
        for flags in choices {
            if self.compiles(&format!("{name} -o probe.exe -lm {flags}"))? && self.runs()? {
                return Ok(Some(flags));
            }
        }
        Ok(None)
    }

    fn compiles(&mut self, arguments: &str) -> Result<bool> {
        let command = builder::command(&self.compiler.path, arguments);
        Ok(self.builder.run(command, self.folder)?.is_ok())
    }

    fn runs(&mut self) -> Result<bool> {
        let command = builder::command(&self.folder.join("probe.exe"), "");
        let run = self.builder.run(command, self.folder);
        let hint = || cache::may_run_nothing(self.builder.cache.folder());
        Ok(run.with_context(hint)?.is_ok())
    }

    fn write(&self, name: &str, content: &str) -> Result<()> {
        self.builder.cache.write(&self.folder.join(name), content)
    }
}

/// Returns the flag that makes the linker list the files that it reads.
pub fn list_linked_files() -> String {
    format!("-Wl,--dependency-file={}", depfile::LINKER_FILE)
}

/// Whether a compiler has the command line of GCC, rather than being a build script, say.
pub fn is_like_gcc(compiler: &Tool) -> bool {
    let names = ["gcc", "g++", "cc", "c++", "clang", "clang++"];
    compiler.name().split('-').any(|part| names.contains(&part))
}
