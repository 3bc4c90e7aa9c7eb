//! Java, whose files must be named after their public class.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use regex::regex;

use super::jvm;
use crate::exec::cache::Cache;
use crate::exec::process;
use crate::exec::toolchain::builder::{Builder, CompileError};
use crate::exec::toolchain::driver::{Additions, Compilation, Driver};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::languages::Recipe;
use crate::exec::toolchain::program::Program;
use crate::exec::toolchain::request::{BuildRequest, MainClass};
use crate::exec::toolchain::source::SourceFile;
use crate::exec::toolchain::{environment, platform};

pub struct Java;

impl Driver for Java {
    fn staged_name(&self, text: &[u8]) -> Option<String> {
        Some(outline(text).file_stem + ".java")
    }

    fn main_class(&self, text: &[u8]) -> MainClass {
        outline(text).main_class
    }

    fn compiles_companions(&self) -> bool {
        true
    }

    /// Each copy keeps its name, which its public class dictates.
    fn companion_name(&self, index: usize, staged_name: &str) -> String {
        format!("part-{index}/{staged_name}")
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        Some(outline(text).other_files(&String::from_utf8_lossy(text)))
    }

    /// The classes round a source are searched only if it may name one, since all of them then
    /// count as its inputs. A grader must find the solution's classes and no others.
    fn adapt(&self, source: &SourceFile, recipe: &mut Recipe) {
        let language = &mut recipe.language;
        let inherited = environment::search_paths()
            .into_iter()
            .find(|(name, _)| name == "CLASSPATH");
        let usual = [
            (&mut language.compile, recipe.has_own_compile),
            (&mut language.run, recipe.has_own_run),
        ];
        for (command, _) in usual.into_iter().filter(|(_, is_own)| !is_own) {
            let class_path = command
                .iter_mut()
                .flatten()
                .skip_while(|word| *word != "-cp")
                .nth(1);
            if let Some((class_path, (_, entries))) = class_path.zip(inherited.as_ref()) {
                *class_path += &format!("{}{entries}", platform::PATH_SEPARATOR);
            }
        }

        let is_file = |name: &String| source.folder().join(name).is_file();
        let names_other = self.references(&source.text).iter().flatten().any(is_file);
        if names_other && !recipe.has_own_compile && source.companions.is_empty() {
            let depth = outline(&source.text).package_depth;
            let root = source.folder().ancestors().nth(depth);
            let root = process::plain_path(root.unwrap_or(source.folder()));
            let mut roots = root.display().to_string();
            // With a source path, javac no longer looks for sources on the class path.
            if let Some((_, entries)) = inherited {
                roots += &format!("{}{entries}", platform::PATH_SEPARATOR);
            }
            let compile = language.compile.get_or_insert_default();
            compile.extend(["-sourcepath".to_owned(), roots]);
        }
    }

    fn refusal(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<CompileError>> {
        let run = done.request.run_command(done.folder).expand();
        let target = run.into_iter().skip_while(|word| word != "-cp").collect();
        jvm::refusal(builder, done, target)
    }

    fn finish(&self, cache: &Cache, request: &BuildRequest, program: &mut Program) -> Result<()> {
        jvm::finish(cache, request, program);
        Ok(())
    }

    fn variables(&self) -> &'static [&'static str] {
        &["CLASSPATH"]
    }

    fn additions(&self, _builder: &mut Builder, request: &BuildRequest) -> Result<Additions> {
        let mut additions = Additions::default();
        if request.is_compiled_by("javac") {
            additions.search_flags.push("-verbose".into());
        }
        Ok(additions)
    }

    /// A class may be named without an import, so everything on the search paths counts.
    fn inputs(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        let search_path = regex!(r"\[search path for \w+ files: (.*)\]");
        let printed = done.printed.text();
        if !search_path.is_match(&printed) {
            return Ok(None);
        }
        let mut inputs = done.named_libraries();
        for found in search_path.captures_iter(&printed) {
            inputs
                .libraries
                .extend(found[1].split(',').map(PathBuf::from));
        }
        let cache = builder.cache.folder();
        inputs
            .libraries
            .retain(|path| path.is_absolute() && !path.starts_with(cache));
        Ok(Some(inputs))
    }

    fn messages(&self, printed: String) -> String {
        let is_progress = |line: &&str| line.starts_with('[') && line.trim_end().ends_with(']');
        printed
            .split_inclusive('\n')
            .filter(|line| !is_progress(line))
            .collect()
    }
}

struct Outline {
    file_stem: String,
    main_class: MainClass,
    /// The package's name has this many parts.
    package_depth: usize,
    classes: Vec<String>,
}

impl Outline {
    /// Lists the files, from the source's folder, that would hold the classes which it may name.
    fn other_files(&self, text: &str) -> Vec<String> {
        let class_pattern = regex!(r"\b((?:[a-z]\w*\.)*)([\p{Lu}\p{Lo}]\w*|\*)");
        let mut folders = BTreeSet::from([String::new()]);
        let mut classes = BTreeSet::new();
        let mut files = BTreeSet::new();
        for found in class_pattern.captures_iter(text) {
            let folder = "../".repeat(self.package_depth) + &found[1].replace('.', "/");
            match (&found[1], &found[2]) {
                ("", "*") => false,
                (package, _) if package.starts_with("java.") => false,
                (_, "*") => folders.insert(folder),
                ("", class) => classes.insert(class.to_owned()),
                (_, class) => files.insert(format!("{folder}{class}.java")),
            };
        }
        classes.retain(|class| !self.classes.contains(class));
        for folder in folders {
            files.extend(classes.iter().map(|class| format!("{folder}{class}.java")));
        }
        files.into_iter().collect()
    }
}

/// Finds what a file must be called, and which of its classes has `main`.
fn outline(source: &[u8]) -> Outline {
    let parts = regex!(
        r#"(?x)
            //.* | /\*(?s:.*?)\*/ | """(?s:.*?)""" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])+'
            | \bpackage\s+(?<package>[^;/]+);
            | (?<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*)?
              \b(?:class|interface|enum|record)\s+(?<class>[^\s{<(;=/]+)
            | (?<main>\bvoid\s+main\s*\()
            | [{}]"#
    );
    let source = String::from_utf8_lossy(source);
    let (mut package, mut public_class, mut declared) = (String::new(), None, None);
    // The class that each open brace belongs to, and the classes that have a `main`.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut runnable = Vec::new();
    let mut classes = Vec::new();
    for part in parts.captures_iter(&source) {
        if let Some(name) = part.name("package") {
            package = name.as_str().split_whitespace().collect::<String>() + ".";
        } else if let Some(name) = part.name("class") {
            declared = Some(name.as_str());
            classes.push(name.as_str().to_owned());
            public_class = public_class
                .or(declared.filter(|_| open.is_empty() && part.name("public").is_some()));
        } else if part.name("main").is_some() && !open.is_empty() {
            runnable.push(open.iter().flatten().copied().collect::<Vec<_>>().join("$"));
        } else if &part[0] == "{" {
            open.push(declared.take());
        } else if &part[0] == "}" {
            open.pop();
        }
    }
    let file_stem = public_class.unwrap_or("Main").to_owned();
    runnable.dedup();
    let namesake = runnable.iter().find(|class| **class == file_stem);
    let class = namesake.or(runnable.first()).unwrap_or(&file_stem);
    Outline {
        package_depth: package.matches('.').count(),
        classes,
        main_class: MainClass {
            name: package + class,
            is_guess: namesake.is_none() && runnable.len() > 1,
        },
        file_stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_past_comments_strings_and_other_classes() {
        for (source, file_stem, main_class) in [
            (
                "package a.b; public final class 뱀 { public static void main(String[] a) {} }",
                "뱀",
                "a.b.뱀",
            ),
            (
                "// public class Old {\nclass P { char c = '}'; } class Q { void main() {} }",
                "Main",
                "Q",
            ),
            (
                "class P { public class In {} String s = \"void main(\"; } public class R { void main() {} }",
                "R",
                "R",
            ),
            (
                "/* package x; */ public class A<T> { static class B { void main() {} } }",
                "A",
                "A$B",
            ),
        ] {
            let outline = outline(source.as_bytes());
            assert_eq!(
                (&*outline.file_stem, &*outline.main_class.name),
                (file_stem, main_class)
            );
        }
    }
}
