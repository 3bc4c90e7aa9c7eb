//! What is added to the build of machine code: static linking, a large stack, sanitizers, the fork
//! stub, and `bits/stdc++.h`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Workshop;
use super::background::Errand;
use super::cache::Key;
use super::languages::{Family, Recipe};
use super::program::{Program, Template};
use super::source::Source;
use super::tools::Tool;
use super::warm;
use crate::config::Allowance;
use crate::process;

const STUB: &str = "casecheck-stub.o";
const FLAGS: &str = "flags.txt";
const HEADER: &str = include_str!("assets/stdc++.h");

/// The first that works is used. A static program starts in half the time, and gold links it in half.
const LINKING: &[&str] = cfg_select! {
    target_os = "macos" => &[],
    all(target_os = "linux", target_arch = "x86_64") => &["-static -pipe -fuse-ld=gold", "-static"],
    _ => &["-static"],
};

const SANITIZER_FLAGS: [&str; 6] = [
    "-O0",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
/// Leaks at exit are no failure, and the default quarantine alone is over a usual memory limit.
const SANITIZER_VARIABLES: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:quarantine_size_mb=16:handle_abort=1",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];
const SANITIZER_ALLOWANCE: Allowance = Allowance {
    time: [5, 1],
    memory: [2, 64],
};

/// Windows and macOS fix the main thread's stack when a program is linked.
const STACK_FLAG: Option<&str> = cfg_select! {
    windows => Some("-Wl,--stack,536870912"),
    target_os = "macos" => Some("-Wl,-stack_size,0x20000000"),
    _ => None,
};

#[derive(Default)]
pub struct Extras {
    family: Option<Family>,
    /// Those that change the program.
    flags: Vec<String>,
    pub stub: Option<PathBuf>,
    /// Holds a `bits/stdc++.h` for compilers that have none.
    kit: Option<PathBuf>,
    is_sanitized: bool,
}

impl Extras {
    pub fn digest(&self) -> String {
        Key::new("extras")
            .with_all(&self.flags)
            .with(if self.stub.is_some() { warm::STUB } else { "" })
            .finish()
    }

    pub fn is_blamed_by(&self, compiler_output: &str) -> bool {
        self.stub.is_some() && compiler_output.contains(STUB)
    }

    pub fn apply(
        &self,
        compile: &Template,
        source: &Source,
        precompiled: Option<PathBuf>,
    ) -> Vec<OsString> {
        let joined = |flag: &str, path: &Path| [flag.as_ref(), path.as_os_str()].join("".as_ref());
        let mut arguments = compile.expand();
        arguments.extend(self.flags.iter().map(OsString::from));
        if self.family == Some(Family::Rust) {
            arguments.extend(self.stub.iter().map(|stub| joined("-Clink-arg=", stub)));
        } else if let Some(kit) = &self.kit {
            // The stub comes first, so that it runs before anything of the source's.
            arguments.splice(
                1..1,
                self.stub
                    .iter()
                    .map(Into::into)
                    .chain(precompiled.map(|folder| joined("-I", &folder))),
            );
            arguments.extend([
                joined("-iquote", source.folder()),
                joined("-idirafter", kit),
            ]);
        }
        arguments
    }

    pub fn adjust(&self, mut program: Program) -> Program {
        if self.is_sanitized {
            program.variables.extend(
                SANITIZER_VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())),
            );
            (program.allowance, program.is_sanitized) = (SANITIZER_ALLOWANCE, true);
        }
        program
    }
}

impl Workshop<'_> {
    pub(super) fn extras(
        &mut self,
        source: &Source,
        recipe: &Recipe,
        compiler: Option<&Tool>,
    ) -> Result<Extras> {
        let mut extras = Extras {
            family: Some(source.family),
            ..Extras::default()
        };
        let is_microsoft =
            |compiler: &&Tool| ["cl", "clang-cl"].contains(&compiler.name().as_str());
        let Some(compiler) = compiler.filter(|compiler| !is_microsoft(compiler)) else {
            return Ok(extras);
        };
        if source.family.is_c_like() {
            let kit = self.kit(compiler, source.family)?;
            extras.is_sanitized = self.toolchain.sanitize;
            if !recipe.has_own_compile {
                extras.flags.extend(STACK_FLAG.map(String::from));
            }
            let arguments = super::build::compile_arguments(recipe);
            if extras.is_sanitized {
                extras.flags.extend(SANITIZER_FLAGS.map(String::from));
            } else if !arguments
                .iter()
                .any(|argument| argument.starts_with("-fsanitize"))
            {
                let linking = fs::read_to_string(kit.join(FLAGS))?;
                extras.flags.extend(
                    linking
                        .split_whitespace()
                        .filter(|_| !recipe.has_own_compile)
                        .map(String::from),
                );
                extras.stub =
                    Some(kit.join(STUB)).filter(|stub| stub.exists() && takes_objects(compiler));
            }
            extras.kit = Some(kit).filter(|_| takes_objects(compiler));
        } else if source.family == Family::Rust && !recipe.has_own_compile {
            let is_microsoft = cfg!(target_env = "msvc");
            let stack = if is_microsoft {
                Some("/STACK:536870912")
            } else {
                STACK_FLAG
            };
            extras
                .flags
                .extend(stack.map(|flag| format!("-Clink-arg={flag}")));
            if let Ok(linker) = self.tool("cc", recipe, Family::C) {
                extras.stub =
                    Some(self.kit(&linker, Family::C)?.join(STUB)).filter(|stub| stub.exists());
            }
        }
        Ok(extras)
    }

    /// What a compiler can do, tried once: the stub if it compiles, and the flags that link.
    fn kit(&mut self, compiler: &Tool, family: Family) -> Result<PathBuf> {
        let key = Key::new("kit")
            .with(&compiler.version)
            .with(format!("{family:?}"))
            .with(warm::STUB)
            .with(HEADER)
            .with_all(LINKING)
            .finish();
        if let Some(kit) = self.cache.find(&key) {
            return Ok(kit);
        }
        let draft = self.cache.draft()?;
        let folder = draft.path();
        let probe = if family == Family::C {
            "probe.c"
        } else {
            "probe.cpp"
        };
        fs::create_dir(folder.join("bits"))?;
        fs::write(folder.join("bits/stdc++.h"), HEADER)?;
        fs::write(folder.join("stub.c"), warm::STUB)?;
        fs::write(folder.join(probe), "int main(void) { return 0; }\n")?;
        let mut succeeds = |arguments: &str| -> Result<bool> {
            let arguments = [compiler.path.as_os_str()]
                .into_iter()
                .chain(arguments.split(' ').map(AsRef::as_ref));
            Ok(takes_objects(compiler)
                && self
                    .execute(arguments.map(Into::into).collect(), folder)?
                    .is_ok())
        };
        if process::CAN_FORK {
            succeeds(&format!(
                "-x c -c -O2 -fPIC -fno-builtin -fno-stack-protector stub.c -o {STUB}"
            ))?;
        }
        let mut linking = "";
        for flags in LINKING {
            if succeeds(&format!("{probe} -o probe.exe -lm {flags}"))? {
                linking = flags;
                break;
            }
        }
        let _ = fs::remove_file(folder.join("probe.exe"));
        fs::write(folder.join(FLAGS), linking)?;
        self.cache.publish(draft, &key)
    }

    /// A folder in which GCC finds `bits/stdc++.h` precompiled with these flags.
    pub(super) fn precompiled_header(
        &self,
        source: &Source,
        compiler: &Option<Tool>,
        compile: &Template,
        extras: &Extras,
    ) -> Option<PathBuf> {
        self.cache
            .find(&header_errand(source, compiler.as_ref()?, compile, extras)?.key)
    }

    pub(super) fn precompile_header_later(
        &self,
        source: &Source,
        compiler: &Option<Tool>,
        compile: &Template,
        extras: &Extras,
    ) {
        if let Some(errand) = compiler
            .as_ref()
            .and_then(|compiler| header_errand(source, compiler, compile, extras))
        {
            errand.start(&self.cache);
        }
    }
}

/// Whether it has the command line of GCC, rather than being a build script, say.
fn takes_objects(compiler: &Tool) -> bool {
    let name = compiler.name();
    name.split('-')
        .any(|part| ["gcc", "g++", "cc", "c++", "clang", "clang++"].contains(&part))
}

fn header_errand(
    source: &Source,
    compiler: &Tool,
    compile: &Template,
    extras: &Extras,
) -> Option<Errand> {
    let is_gcc = cfg!(target_os = "linux") && compiler.name().split('-').any(|part| part == "g++");
    if !is_gcc || !source.starts_with_everything() {
        return None;
    }
    let mut command = compile
        .clone()
        .with("source", "all.hpp")
        .with("program", "bits/stdc++.h.gch")
        .expand();
    command.extend(extras.flags.iter().map(OsString::from).chain(["-c".into()]));
    let key = Key::new("header")
        .with(&compiler.version)
        .with_all(command.iter().map(|part| part.as_encoded_bytes()));
    let files = [
        ("all.hpp", "#include <bits/stdc++.h>\n"),
        ("bits/.keep", ""),
    ];
    Some(Errand::new(key, &files, vec![command]))
}
