//! What a C or C++ compiler can do, tried once and kept in the cache.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::process;
use crate::toolchain::builder::{self, Builder};
use crate::toolchain::cache::Key;
use crate::toolchain::driver::{self, Stub};
use crate::toolchain::order::Tool;
use crate::toolchain::platform;

const STUB: &str = include_str!("assets/stub.c");
const STUB_OBJECT: &str = "casecheck-stub.o";
const HEADER: &str = include_str!("assets/stdc++.h");
const LINKING_FILE: &str = "flags.txt";

/// It holds the fork stub if that compiles, the flags that link, and a `bits/stdc++.h` for
/// compilers that have none.
pub struct Kit {
    pub folder: PathBuf,
}

impl Kit {
    /// `extension` is that of the language which the compiler is tried on.
    pub fn of(builder: &mut Builder, compiler: &Tool, extension: &str) -> Result<Self> {
        let key = Key::new("kit")
            .with(&compiler.version)
            .with(extension)
            .with(STUB)
            .with(HEADER)
            .with_all(platform::LINKING_FLAGS)
            .finish();
        if let Some(folder) = builder.cache.find(&key) {
            return Ok(Self { folder });
        }
        let draft = builder.cache.draft()?;
        let folder = draft.path();
        let probe = format!("probe.{extension}");
        fs::create_dir(folder.join("bits"))?;
        builder.cache.write(&folder.join("bits/stdc++.h"), HEADER)?;
        builder.cache.write(&folder.join("stub.c"), STUB)?;
        builder
            .cache
            .write(&folder.join(&probe), "int main(void) { return 0; }\n")?;
        let mut succeeds = |arguments: String| -> Result<bool> {
            let command = builder::command(&compiler.path, &arguments);
            Ok(is_like_gcc(compiler) && builder.run(command, folder)?.is_ok())
        };
        if process::CAN_FORK {
            succeeds(format!(
                "-x c -c -O2 -fPIC -fno-builtin -fno-stack-protector stub.c -o {STUB_OBJECT}"
            ))?;
        }
        let mut linking = "";
        for flags in platform::LINKING_FLAGS {
            if succeeds(format!("{probe} -o probe.exe -lm {flags}"))? {
                linking = flags;
                break;
            }
        }
        let _ = fs::remove_file(folder.join("probe.exe"));
        builder.cache.write(&folder.join(LINKING_FILE), linking)?;
        Ok(Self {
            folder: builder.cache.publish(draft, &key)?,
        })
    }

    pub fn linking_flags(&self) -> Result<Vec<String>> {
        let flags = fs::read_to_string(self.folder.join(LINKING_FILE))?;
        Ok(flags.split_whitespace().map(String::from).collect())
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

/// Whether a compiler has the command line of GCC, rather than being a build script, say.
pub fn is_like_gcc(compiler: &Tool) -> bool {
    let names = ["gcc", "g++", "cc", "c++", "clang", "clang++"];
    compiler.name().split('-').any(|part| names.contains(&part))
}
