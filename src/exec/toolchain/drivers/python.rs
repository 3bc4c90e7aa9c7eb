//! Python, whose warm start is a fork server that is written in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use regex::bytes::regex;

use crate::base::text::decode;
use crate::exec::cache::{Cache, Key};
use crate::exec::process;
use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::{Compilation, Driver, Loading};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::languages::Recipe;
use crate::exec::toolchain::program::{Program, WarmStart};
use crate::exec::toolchain::request::{BuildRequest, Tool};
use crate::exec::toolchain::source::SourceFile;
use crate::exec::toolchain::template::Template;
use crate::exec::toolchain::{includes, lookup, platform};

const SERVER: &str = include_str!("assets/server.py");
const LAUNCHER_OF_GRADERS: &str = include_str!("assets/graded.py");

pub struct Python;

impl Driver for Python {
    fn obstacle(&self, source: &SourceFile) -> Option<&'static str> {
        let old_print = regex!(r#"(?m-u)^\s*print +["'\w]"#);
        let is_old = old_print.is_match(&source.text) && !source.text.contains_str("print(");
        (asks_for(source, "python2") || (is_old && !asks_for(source, "3")))
            .then_some("it is Python 2")
    }

    fn takes_graders(&self) -> bool {
        true
    }

    fn adapt(&self, source: &SourceFile, recipe: &mut Recipe) {
        let names = recipe.language.run.iter_mut().flatten().next();
        if let Some(names) = names.filter(|_| wants_pypy(source) && !recipe.has_own_run) {
            names.insert_str(0, "pypy3|");
        }
    }

    /// Python obeys a source's own declaration of its encoding, which would be untrue of a copy.
    fn decode(&self, saved: &[u8]) -> Vec<u8> {
        let declaration = regex!(
            r"(?m-u)\A(?:.*\n)?[ \t]*#.*coding[:=] ?(?i:cp9|cp1|euc|latin|iso|ms949|gb|big5|koi|shift|sjis|windows)"
        );
        if declaration.is_match(saved) {
            saved.to_vec()
        } else {
            decode::text(saved).into_bytes()
        }
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        // Python imports this one by itself.
        let mut files = vec!["sitecustomize.py".to_owned()];
        // What follows `import` may be a module of that package, or only a name in it.
        for Import { package, name } in imports(text) {
            files.extend(module_files(&package, &name));
        }
        let folders = added_folders(text);
        let within = |folder| files.iter().map(move |file| format!("{folder}/{file}"));
        let further: Vec<_> = folders.iter().flat_map(within).collect();
        Some([files, further].concat())
    }

    fn loading(&self, text: &[u8]) -> Loading {
        let computed = regex!(
            r"(?m-u)importlib|__import__|runpy|\bexec\(|sys\.path|subprocess|os\.system|ctypes"
        );
        if computed.is_match(text) {
            Loading::Anything
        } else {
            Loading::Modules
        }
    }

    fn shim_question(&self, recipe: &Recipe, tool: &Path) -> Option<&'static [&'static str]> {
        let may_be_shim = platform::HIDES_PYTHON || lookup::is_shim(tool);
        let question = &[
            "-c",
            "import sys; sys.stdout.buffer.write(sys.executable.encode())",
        ];
        (may_be_shim && !recipe.has_own_run).then_some(question)
    }

    fn finish(&self, cache: &Cache, request: &BuildRequest, program: &mut Program) -> Result<()> {
        // A copy that was converted to UTF-8 must still find the modules beside the original.
        if request.source.staged_name.is_some() {
            let mut given = program
                .variables
                .iter()
                .filter(|(name, _)| name == "PYTHONPATH");
            let rest = given
                .next_back()
                .map(|(_, rest)| format!("{}{rest}", platform::PATH_SEPARATOR));
            let path = format!("{{source-folder}}{}", rest.unwrap_or_default());
            program.variables.push(("PYTHONPATH".to_owned(), path));
        }
        let is_pypy = request
            .interpreter
            .as_ref()
            .is_some_and(|tool| tool.name().contains("pypy"));
        if let Some(origin) = &mut program.origin {
            origin.unused_interpreter = (wants_pypy(request.source) && !is_pypy).then_some("pypy3");
        }
        if request.source.is_graded {
            let launcher = script(cache, "graded.py", LAUNCHER_OF_GRADERS)?;
            program.run = with_graders(
                request.source,
                program.run.clone().with("launcher", &launcher),
            )?;
            program.tools.push(launcher);
        } else if can_fork(request, &program.run) {
            let server = script(cache, "server.py", SERVER)?;
            let mut run = program.run.clone().with("server", &server);
            program.tools.push(server);
            program.has_hash_seed = true;
            run.arguments
                .insert(run.arguments.len() - 1, "{server}".to_owned());
            program.warm = Some(WarmStart::forking(run));
        }
        Ok(())
    }

    fn inputs(&self, _builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        Ok(done.of_syntax_check())
    }
}

/// A package's wish yields to a source that names CPython, or that needs what PyPy seldom has.
fn wants_pypy(source: &SourceFile) -> bool {
    let needs_cpython = asks_for(source, "cpython")
        || ["numpy", "scipy"]
            .iter()
            .any(|name| source.text.contains_str(name));
    asks_for(source, "pypy") || (source.prefers_pypy && !needs_cpython)
}

fn asks_for(source: &SourceFile, interpreter: &str) -> bool {
    let first_line = source.text.lines().next().unwrap_or_default();
    first_line.starts_with(b"#!") && first_line.contains_str(interpreter)
}

/// Returns the path of one of casecheck's own scripts.
fn script(cache: &Cache, name: &str, text: &str) -> Result<PathBuf> {
    let key = Key::new(name).with(text).finish();
    let folder = cache.find_or_make(&key, |draft| Ok(fs::write(draft.join(name), text)?))?;
    Ok(folder.join(name))
}

fn with_graders(source: &SourceFile, mut run: Template) -> Result<Template> {
    let Some(place) = run.arguments.iter().position(|word| word == "{source}") else {
        bail!("a grader needs `run` to have {{source}} as an argument of its own");
    };
    let mut graders: Vec<_> = source.companions.iter().collect();
    graders.sort_by_key(|grader| !grader.has_main());
    let paths = graders
        .iter()
        .map(|grader| grader.path.display().to_string());
    let words = ["{launcher}", "{source}"].map(String::from);
    run.arguments
        .splice(place..=place, words.into_iter().chain(paths));
    Ok(run)
}

/// Guesses the folders that a source adds to `sys.path` from the strings on such a line.
fn added_folders(text: &[u8]) -> Vec<String> {
    let string = regex!(r#"(?m-u)["']([^"']+)["']"#);
    let folder = |line: &[u8]| {
        let parts = includes::captured_names(string, line, &[""])?;
        Some(parts.join("/"))
    };
    let lines = text.lines().filter(|line| line.contains_str("sys.path"));
    lines.filter_map(folder).collect()
}

/// Lists the files that importing `name` from `package` may read. `package` may be empty.
fn module_files(package: &str, name: &str) -> Vec<String> {
    let dots = package.len() - package.trim_start_matches('.').len();
    let mut path = "../".repeat(dots.saturating_sub(1));
    let mut files = Vec::new();
    let parts = package.split('.').chain(name.split('.'));
    for part in parts.filter(|part| !part.is_empty()) {
        path += part;
        files.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
        path.push('/');
    }
    files
}

/// The server takes the source's place in the command, so that must be of the usual form.
fn can_fork(request: &BuildRequest, run: &Template) -> bool {
    let name = request
        .interpreter
        .as_ref()
        .map(Tool::name)
        .unwrap_or_default();
    let is_python = name.starts_with("python") || name.starts_with("pypy");
    let ends_with_source = run.arguments.last().is_some_and(|last| last == "{source}");
    process::CAN_FORK && is_python && ends_with_source
}

/// One item of an import statement.
struct Import {
    /// What follows `from`, or else it is empty.
    package: String,
    name: String,
}

fn imports(text: &[u8]) -> Vec<Import> {
    let import = regex!(
        r"(?m-u)(?:\bfrom[ \t]+([^\s\\]+)(?:[ \t]|\\\r?\n)+)?\bimport\b[ \t]*(\([^)]*|(?:\\\r?\n|[^\r\n;#])*)"
    );
    let mut imports = Vec::new();
    for found in import.captures_iter(text) {
        let package = found.get(1).map(|name| name.as_bytes()).unwrap_or_default();
        for item in found[2].to_str_lossy().split(',') {
            let mut words = item.split(|c: char| c.is_whitespace() || "(\\".contains(c));
            imports.push(Import {
                package: package.to_str_lossy().into_owned(),
                name: words
                    .find(|word| !word.is_empty())
                    .unwrap_or_default()
                    .to_owned(),
            });
        }
    }
    imports
}
