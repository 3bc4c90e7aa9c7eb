//! Writes one program that holds many mutants, so that it is built once.
//!
//! The program reads a number from `SELECTOR_FILE` in its working folder, and is then that mutant.
//! Given 0, it is the original, and names on standard error each mutant whose place it reaches.

use std::collections::BTreeSet;

use regex::regex;

use super::{Form, Language, Mutation};

pub const SELECTOR_FILE: &str = "casecheck-mutant";
/// This stands before the number of each mutant that is reached.
pub const REACHED_MARK: &str = "casecheck-reached ";

const C_SELECTOR: &str = include_str!("assets/selector.c");
const JAVA_SELECTOR: &str = include_str!("assets/CasecheckMutant.java");
const PYTHON_SELECTOR: &str = include_str!("assets/selector.py");

pub struct Schema {
    pub text: String,
    /// There is one for each mutant.
    places: Vec<Place>,
}

/// Each mutant has a line of the text to itself. The source's own line goes on in the next.
struct Place {
    offset: usize,
    source_line: usize,
}

impl Schema {
    /// The mutations are in the order of their places, and each is selected by its index plus one.
    pub fn of(source: &str, language: Language, mutations: &[&Mutation]) -> Self {
        let mut schema = Self {
            text: String::new(),
            places: Vec::new(),
        };
        match language {
            Language::Python => schema.text = python(source, mutations),
            Language::Java => {
                schema.switch(source, 0, "CasecheckMutant.on", "", mutations);
                schema.text += &format!(
                    "\n{}",
                    JAVA_SELECTOR.replace("COUNT", &mutations.len().to_string())
                );
            }
            Language::C | Language::Cpp => {
                // A precompiled header is used only if it comes first.
                let head = regex!(
                    r"\A(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#\s*pragma.*\n)*#\s*include.*\n"
                )
                .find(source);
                let start = head.map_or(0, |head| head.end());
                let selector = C_SELECTOR.replace("COUNT", &mutations.len().to_string());
                schema.text = format!("{}{selector}", &source[..start]);
                schema.switch(source, start, "casecheck_on", "!!", mutations);
            }
        }
        schema
    }

    /// Copies the source from `copied` on, with a test for each mutant before the part that it replaces.
    fn switch(
        &mut self,
        source: &str,
        mut copied: usize,
        test: &str,
        to_truth: &str,
        mutations: &[&Mutation],
    ) {
        let mut open: Vec<(usize, &str)> = Vec::new();
        let end = Mutation {
            span: source.len()..source.len(),
            to: String::new(),
            form: Form::Declaration,
            needs_size: false,
            statement_line: 0,
        };
        for (index, mutation) in mutations.iter().copied().chain([&end]).enumerate() {
            let Mutation { span, to, form, .. } = mutation;
            while let Some((until, closing)) = open.pop_if(|(until, _)| *until <= span.start) {
                self.text += &source[copied..until];
                self.text += closing;
                copied = until;
            }
            self.text += &source[copied..span.start];
            self.text.push('\n');
            copied = span.start;
            self.places.push(Place {
                offset: self.text.len(),
                source_line: mutation.line(source),
            });
            let (on, from) = (format!("{test}({})", index + 1), &source[span.clone()]);
            let (opening, closing) = match form {
                Form::Statement => (format!("if ({on}) {{ {to} }} else"), ""),
                Form::Condition => (format!("({on} ? {to_truth}({to}) : {to_truth}("), "))"),
                Form::Value => (format!("({on} ? ({to}) : ("), "))"),
                Form::Converted => (format!("({on} ? (__typeof__({from}))({to}) : ("), "))"),
                Form::Declaration => continue,
            };
            // A site that does not lie within the one around it was misread, and is never selected.
            if open.last().is_none_or(|(until, _)| span.end <= *until) {
                self.text += &opening;
                open.push((span.end, closing));
            }
            self.text.push('\n');
        }
        self.places.pop();
    }

    /// Returns the indices of the mutants that a compiler's errors are about. An error on a line of the
    /// source is about all the mutants there, unless one of them is named itself.
    pub fn blamed(&self, errors: &str, file_name: &str) -> BTreeSet<usize> {
        let line_ends: Vec<_> = self.text.match_indices('\n').map(|(end, _)| end).collect();
        let lines: Vec<_> = self
            .places
            .iter()
            .map(|place| line_ends.partition_point(|end| *end < place.offset) + 1)
            .collect();
        let (mut blamed, mut source_lines) = (BTreeSet::new(), BTreeSet::new());
        for named in regex!(r"([^\s:/\\]+):(\d+):(?:\d+:)? +(\w+)").captures_iter(errors) {
            let Some(line) = named[2]
                .parse()
                .ok()
                .filter(|_| &named[1] == file_name && &named[3] != "warning")
            else {
                continue;
            };
            match lines.binary_search(&line) {
                Ok(index) => _ = blamed.insert(index),
                Err(_) if &named[3] == "note" => {}
                Err(0) => source_lines.extend(self.places.first().map(|first| first.source_line)),
                Err(next) => {
                    _ = source_lines
                        .insert(self.places[next - 1].source_line + line - lines[next - 1] - 1)
                }
            }
        }
        for &index in &blamed {
            source_lines.remove(&self.places[index].source_line);
        }
        blamed.extend(
            (0..lines.len())
                .filter(|&index| source_lines.contains(&self.places[index].source_line)),
        );
        blamed
    }
}

/// Python compiles so quickly that each run changes the text itself.
fn python(source: &str, mutations: &[&Mutation]) -> String {
    let patch = |one: &&Mutation| {
        (
            one.span.start,
            one.span.end,
            one.to.clone(),
            one.statement_line,
        )
    };
    let data = serde_json::json!([source, Vec::from_iter(mutations.iter().map(patch))]);
    // A warm start has loaded the modules that the program imports at its top.
    let imports = regex!(
        r"(?m)^(?:import|from) +(abc|array|bisect|collections|copy|decimal|fractions|functools|heapq|itertools|math|operator|random|re|string|typing)\b"
    );
    let imports: String = imports
        .captures_iter(source)
        .map(|import| format!("import {}\n", &import[1]))
        .collect();
    format!("{PYTHON_SELECTOR}\n{imports}run(*{data})\n")
}
