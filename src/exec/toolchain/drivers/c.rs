//! C and C++: static linking, a large stack, sanitizers, the fork stub and `bits/stdc++.h`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use regex::{bytes, regex};

use super::c_hints;
use super::probe::{self, CompilerProbe};
use crate::exec::cache::{Cache, Key};
use crate::exec::toolchain::background::{self, BackgroundTask};
use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::{self, Additions, Alternative, Compilation, Driver, Refused};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::program::Program;
use crate::exec::toolchain::request::{BuildRequest, Profile, Tool};
use crate::exec::toolchain::slot::BuildSlot;
use crate::exec::toolchain::source::SourceFile;
use crate::exec::toolchain::{depfile, includes, platform};
use crate::model::config::{Allowance, Extra};

/// The lists go to standard output, since in a file each source's would replace the last.
const LIST_HEADERS: [&str; 5] = ["-MD", "-MF", "-", "-MT", "casecheck-read"];
fn header_list_pattern() -> &'static regex::Regex {
    regex!(r"casecheck-read:(?:.*\\\r?\n)*.*\n?")
}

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
    time: Extra {
        factor: 5,
        addition: 1,
    },
    memory: Extra {
        factor: 2,
        addition: 64,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
        }
    }
}

impl Driver for Dialect {
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some(format!("Main.{}", self.extension()))
    }

    fn compiles_companions(&self) -> bool {
        true
    }

    fn alternative(&self, source: &SourceFile) -> Option<Alternative> {
        let only_cpp = bytes::regex!(
            r"(?m-u)^\s*(?:#\s*include\s*<(?:[a-z_]+|bits/stdc\+\+\.h)>|using\s+namespace\s+std\s*;)"
        );
        (*self == Self::C).then(|| Alternative {
            extension: "cpp",
            is_certain: only_cpp.is_match(&source.text) && !source.text.contains_str("__cplusplus"),
        })
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        let include = bytes::regex!(
            r#"(?m-u)(?:#|%:)[ \t]*(?:include_next|include|import|embed)\b[ \t]*(?:["<]([^">\n]+))?|__has_include\w*\s*\(\s*(?:["<]([^">\n]+))?|\.incbin\b|__(?:TIME|DATE|TIMESTAMP)__"#
        );
        // The assembler does not report `.incbin`, and the time of a build is never the same.
        includes::captured_names(include, text, &["", ".gch"])
    }

    fn additions(&self, builder: &mut Builder, request: &BuildRequest) -> Result<Additions> {
        let Some(compiler) = known_compiler(request) else {
            return Ok(Additions::default());
        };
        let (mut flags, mut search_flags, mut stub) = (Vec::new(), Vec::new(), None);
        let probe = CompilerProbe::of(builder, compiler, self.extension())?;
        let is_usual_command = !request.recipe.has_own_compile;
        if is_usual_command {
            flags.extend(platform::STACK_FLAG.map(String::from));
            flags.extend_from_slice(&probe.abilities.lenient_flags);
        }
        // On Windows, testlib would insist on CRLF.
        if request.profile == Profile::PlainValidator {
            flags.push("-DFOR_LINUX".to_owned());
        }
        // The sanitizers work neither in a static program nor behind the stub.
        let arguments = request.recipe.compile_arguments();
        if request.profile == Profile::Sanitized {
            flags.extend(SANITIZER_FLAGS.map(String::from));
        } else if !arguments.iter().any(|word| word.starts_with("-fsanitize")) {
            if is_usual_command {
                flags.extend_from_slice(&probe.abilities.linking_flags);
            }
            stub = probe.stub("");
        }
        if probe::is_like_gcc(compiler) {
            for folder in &request.source.header_folders {
                search_flags
                    .extend(["-iquote", "-I"].map(|flag| driver::flag_with_path(flag, folder)));
            }
            search_flags.push(driver::flag_with_path("-iquote", request.source.folder()));
            search_flags.push(driver::flag_with_path("-idirafter", &probe.folder));
            search_flags.extend(LIST_HEADERS.map(OsString::from));
            if probe.abilities.lists_linked_files {
                search_flags.push(probe::list_linked_files().into());
            }
        }
        Ok(Additions {
            flags,
            search_flags,
            stub,
        })
    }

    fn hint(&self, builder: &mut Builder, refused: &Refused) -> Result<Option<String>> {
        let Some(compiler) = refused
            .request
            .compiler
            .as_ref()
            .filter(|tool| probe::is_like_gcc(tool))
        else {
            return Ok(None);
        };
        // A source that only the linker refuses would compile under any standard.
        if ["ld returned", "linker command failed"]
            .iter()
            .any(|words| refused.output.contains(words))
        {
            return Ok(c_hints::for_linking(refused));
        }
        // Clang before 17 knows C++23 only by its draft's name.
        let standards: &[&str] = match self {
            Self::C => &["gnu11", "gnu2x"],
            Self::Cpp if compiler.name().contains("g++") && !compiler.name().contains("clang") => {
                &["gnu++20", "gnu++23"]
            }
            Self::Cpp => &["gnu++20", "gnu++2b"],
        };
        c_hints::for_standard(builder, refused, standards)
    }

    fn variables(&self) -> &'static [&'static str] {
        probe::VARIABLES
    }

    fn inputs(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        let output = String::from_utf8_lossy(&done.printed.output);
        let lists = header_list_pattern().find_iter(&output);
        let headers: Vec<_> = lists
            .flat_map(|list| depfile::prerequisites(list.as_str()))
            .collect();
        // The source itself is on any true list.
        let Some(linked) = done.linked().filter(|_| !headers.is_empty()) else {
            return Ok(None);
        };
        let files = done.outside(&builder.cache, [headers, linked].concat());
        Ok(files.map(|files| Inputs {
            files,
            ..Inputs::default()
        }))
    }

    fn messages(&self, printed: String) -> String {
        header_list_pattern().replace_all(&printed, "").into_owned()
    }

    fn precompiled_header(
        &self,
        request: &BuildRequest,
        additions: &Additions,
    ) -> Option<BackgroundTask> {
        let compiler = request.compiler.as_ref()?;
        let is_gcc = compiler.name().split('-').any(|part| part == "g++");
        if !platform::PRECOMPILES_HEADERS
            || !is_gcc
            || !starts_with_standard_header(&request.source.text)
        {
            return None;
        }
        let compile = request.compile_command(Path::new("."));
        let mut command = compile
            .with("source", "all.hpp")
            .with("program", "bits/stdc++.h.gch")
            .expand();
        command.extend(additions.flags.iter().map(OsString::from));
        command.extend(["-c", "-MD", "-MF", background::DEPENDENCY_FILE].map(OsString::from));
        let words = command.iter().map(|word| word.as_encoded_bytes());
        let key = Key::new("header").with(&compiler.version).with_all(words);
        let files = [
            ("all.hpp", "#include <bits/stdc++.h>\n"),
            ("bits/.keep", ""),
        ];
        let slot = BuildSlot {
            key: key.finish(),
            searched: request.recipe.searched_paths(request.source.folder()),
        };
        Some(BackgroundTask::new(slot, &files, vec![command]))
    }

    fn finish(&self, _cache: &Cache, request: &BuildRequest, program: &mut Program) -> Result<()> {
        if let Some(origin) = &mut program.origin {
            origin.can_be_sanitized = true;
        }
        if request.profile == Profile::Sanitized && known_compiler(request).is_some() {
            for (name, value) in SANITIZER_VARIABLES {
                program.variables.push((name.to_owned(), value.to_owned()));
            }
            program.allowance = SANITIZER_ALLOWANCE;
            program.is_sanitized = true;
        }
        Ok(())
    }
}

/// Microsoft's compiler takes none of the flags that would be added.
fn known_compiler<'a>(request: &'a BuildRequest) -> Option<&'a Tool> {
    let compiler = request.compiler.as_ref()?;
    (!["cl", "clang-cl"].contains(&compiler.name().as_str())).then_some(compiler)
}

/// Whether nothing but comments comes before `#include <bits/stdc++.h>`.
fn starts_with_standard_header(text: &[u8]) -> bool {
    let opening = bytes::regex!(
        r#"(?m-u)\A(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#\s*include\s*[<"]bits/stdc\+\+\.h"#
    );
    text.contains_str("stdc++.h") && opening.is_match(text)
}
