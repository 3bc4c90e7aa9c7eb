//! Tells a folder's solutions from the other sources that people keep beside them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use regex::regex;

use super::name::{MAIN_NAMES, Name};
use crate::base::files::{paths, read};
use crate::discover::pairing;
use crate::exec::toolchain;

/// A source in one of these counts as lying in the folder that holds it.
pub const SOURCE_FOLDERS: [&str; 7] = [
    "src/main/java",
    "src/main/kotlin",
    "src/bin",
    "src",
    "solutions",
    "solution",
    "sol",
];

/// `stress` takes a source with one of these names as the reference.
pub const REFERENCES: [&str; 5] = ["brute", "naive", "slow", "bruteforce", "brute_force"];

const TEST_WORDS: [&str; 4] = ["test", "tests", "tester", "testing"];

/// These mark a copy only beside `main` or the source that it is named after.
const OLD_WORDS: [&str; 3] = ["old", "bak", "backup"];

fn main_pattern() -> &'static regex::Regex {
    regex!(r"(?-u:\b)[mM]ain\s*(?:/\*.*\*/\s*)?[(<]|# *define +\w+ +main(?-u:\b)")
}

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub name: Name,
    pub role: SourceRole,
    pub reads_input: bool,
    /// Whether it plainly reads no input. Where its text leaves that open, neither is set.
    pub reads_nothing: bool,
    /// Whether it is called a test, and is written like a solution.
    is_scratch: bool,
    /// Whether only a guess sets it aside, as a helper, a test or a part of another program.
    pub is_in_doubt: bool,
}

impl Source {
    /// Whether it is no solution only because it is called a wrong try, a test or the like. One that
    /// `stress` would take as the reference is a helper.
    pub fn is_other_try(&self) -> bool {
        let is_other =
            |word: &String| is_word_for_other_try(word) && !REFERENCES.contains(&&**word);
        self.role == SourceRole::Doubtful
            && (self.is_scratch || words(&self.path).iter().any(is_other))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceRole {
    Solution,
    /// A generator, a checker, a template or a build script.
    Helper,
    /// A brute force, a test, a module or a source without `main`. Where it is alone, it may be meant.
    Doubtful,
}

/// What is known of sources beyond their names and their text.
#[derive(Default)]
pub struct Sources {
    /// The user names these as solutions.
    pub solutions: HashSet<PathBuf>,
    /// Flags or settings name these as references, checkers and the like.
    pub helpers: HashSet<PathBuf>,
}

/// Whether a file is a source in any language, built in or not.
pub fn is_source(path: &Path) -> bool {
    let extension = paths::extension(path);
    let is_other = toolchain::is_in_other_language(path);
    // A compiler writes a `.d` file beside an object file.
    let is_in_d = || extension == "d" && !path.with_extension("o").exists();
    !paths::is_hidden(path) && (toolchain::is_in_builtin_language(path) || is_other || is_in_d())
}

/// Whether a file of no known extension may be a solution, by its text or by its name.
pub fn is_unknown_source(path: &Path, sources: &[PathBuf]) -> bool {
    let is_solver = || Traits::of(path, &read::text(path).unwrap_or_default()).works_alone;
    let is_script = path.extension().is_none() && !paths::is_hidden(path) && read::is_script(path);
    (is_script && is_solver()) || is_unknown_main(path, sources)
}

/// Whether a file is a solution by its name, such as the script `main` or `solution.xyz`. One with the name
/// of a source beside it may have been made from that, and is a solution only if it reads input.
fn is_unknown_main(path: &Path, sources: &[PathBuf]) -> bool {
    let stem = path.with_extension("");
    let is_main = stem.file_name().is_some_and(|name| {
        MAIN_NAMES
            .iter()
            .any(|main| name.eq_ignore_ascii_case(main))
    });
    let is_meant = || match sources.iter().any(|own| own.with_extension("") == stem) {
        true => {
            let text = read::text(path).unwrap_or_default();
            let is_data = text.starts_with('{') && paths::extension(path) != "ipynb";
            path != stem && !is_data && Traits::of(path, &text).reads_input
        }
        false => !stem.with_extension("tex").exists(),
    };
    let is_text = || match &*paths::extension(path) {
        "" | "txt" => read::is_script(path),
        "ipynb" => true,
        _ => {
            !pairing::is_ordinary(path)
                && !pairing::may_be_part_of_case(path)
                && !read::head(path, 1024).contains(&0)
        }
    };
    is_main && is_text() && is_meant()
}

/// Returns the folder that a source's cases would lie in or below.
pub fn home(source: &Path) -> &Path {
    let folder = source.parent().unwrap_or(source);
    let inner = SOURCE_FOLDERS.iter().find(|inner| folder.ends_with(inner));
    let depth = inner.map_or(0, |inner| inner.split('/').count());
    folder.ancestors().nth(depth).unwrap_or(folder)
}

/// Whether a folder is named for solutions, a version, a verdict or a language.
pub fn is_folder_of_solutions(folder: &Path) -> bool {
    let name_pattern = regex!(
        r"(?xi)^(?: src|sols?|solutions?|submissions?|subs|students|alt|alternatives?|v\d|ac|accepted
                  | c\+\+|cpp|cxx|python\d?|pypy\d?|py|java|kotlin|rust|go|golang|js|javascript|ruby|haskell|c\#|csharp )$"
    );
    name_pattern.is_match(&folder.file_name().unwrap_or_default().to_string_lossy())
}

impl Sources {
    /// Gives a role to each of the sources that count as lying in `folder`.
    pub fn in_folder(
        &self,
        folder: &Path,
        files: Vec<PathBuf>,
        read: impl Fn(&Path) -> String,
    ) -> Vec<Source> {
        let names: BTreeSet<_> = files.iter().map(|file| Name::of_source(file)).collect();
        let mut modules = HashSet::new();
        let mut languages_with_main = HashSet::new();
        let mut traits = Vec::new();
        for file in &files {
            let text = read(file);
            let mut own = Traits::of(file, &text);
            own.has_main = own.has_main
                || headers(file, &text).any(|header| main_pattern().is_match(&read(&header)));
            // It may read its input through a module beside it.
            let has_module = imported(&text)
                .any(|module| !MAIN_NAMES.contains(&module) && names.contains(&Name::of(module)));
            own.makes_inputs &= !has_module;
            own.reads_nothing &= !has_module;
            if own.has_main && role_by_name(file, &names).is_none() {
                modules.extend(imported(&text).map(String::from));
                languages_with_main.insert(own.language);
            }
            traits.push(own);
        }
        let reading = files
            .iter()
            .zip(&traits)
            .filter(|(_, own)| own.has_main && own.reads_input);
        let solving = HashSet::<_>::from_iter(reading.map(|(file, _)| Name::of_source(file)));
        let source = |(path, traits): (PathBuf, Traits)| {
            let name = Name::of_source(&path);
            let is_beside = path.parent() == Some(folder);
            // Its `main` may be misspelt, or lie in a header that only the compiler finds.
            let is_namesake = !traits.has_main
                && is_beside
                && name
                    .starts()
                    .any(|base| solving.contains(&base) && name.is_variant_of(&base));
            let is_named_to_solve =
                name.is_main_of(folder) || (name.is_label() && is_beside) || is_namesake;
            let is_module = traits.may_be_module
                && modules.contains(&*path.file_stem().unwrap_or_default().to_string_lossy());
            let role = match role_by_name(&path, &names) {
                _ if self.solutions.contains(&path) => SourceRole::Solution,
                _ if self.helpers.contains(&path) => SourceRole::Helper,
                Some(role) => role,
                // People keep shell scripts to build and to test.
                None if traits.is_shell && !traits.works_alone && !is_named_to_solve => {
                    SourceRole::Helper
                }
                // `Solution.java` may be called by `Main.java`. Alone, it is a solution that does not compile.
                None if !traits.has_main
                    && name.is_main_of(folder)
                    && name.joined() != "main"
                    && languages_with_main.contains(&traits.language) =>
                {
                    SourceRole::Doubtful
                }
                None if is_named_to_solve && !(traits.makes_inputs && name.is_label()) => {
                    SourceRole::Solution
                }
                None if traits.makes_inputs => SourceRole::Helper,
                None if is_module
                    || traits.is_utility
                    || traits.is_unit_test
                    || !traits.has_main =>
                {
                    SourceRole::Doubtful
                }
                None => SourceRole::Solution,
            };
            Source {
                is_in_doubt: match role {
                    SourceRole::Solution => false,
                    // `JudgeSolution` may be the judge's, or may judge one.
                    SourceRole::Helper if traits.works_alone => {
                        words(&path).iter().any(|word| word == "solution")
                    }
                    SourceRole::Helper => {
                        traits.makes_inputs
                            && !words(&path).iter().any(|word| word.contains("gen"))
                            && role_by_name(&path, &names).is_none()
                    }
                    SourceRole::Doubtful => {
                        (traits.may_be_scratch && !is_module) || traits.may_include_main
                    }
                },
                path,
                name,
                role,
                reads_input: traits.reads_input,
                reads_nothing: traits.reads_nothing,
                is_scratch: role == SourceRole::Doubtful
                    && traits.may_be_scratch
                    && traits.works_alone
                    && !is_module,
            }
        };
        let mut sources = Vec::from_iter(files.into_iter().zip(traits).map(source));
        if sources.iter().all(|own| own.role != SourceRole::Solution) {
            for source in sources.iter_mut().filter(|own| own.is_scratch) {
                source.role = SourceRole::Solution;
            }
        }
        sources
    }
}

/// A name settles the role only if nothing is left of it but the helper's words: `gen2`,
/// `BruteForce`, or `A_slow` beside `A`. `check_permutation` may be the title of a problem.
fn role_by_name(file: &Path, names: &BTreeSet<Name>) -> Option<SourceRole> {
    let helper = regex!("(?x)^(?: gen|generat(?:e|or)|(?:test|case|data|rand)gen|gen(?:test|case|data)s?
              | check(?:er)?|chk|spj|judge|scorer|interactor|grader|val|validat(?:e|or)|verif(?:y|ier)
              | stress|template|conftest|noxfile|build|setup|init )$");
    let is_solver = |word: &str| is_word_for_other_try(word) || TEST_WORDS.contains(&word);
    let filler = regex!(
        r"^(?:\d\d?|force|cases?|data|inputs?|output|random|local|run|tool|main|sol|solution)$"
    );
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    if stem.ends_with(".gradle")
        || stem.ends_with(".config")
        || file.ends_with("mix.exs")
        || stem == "tempCodeRunnerFile"
    {
        return Some(SourceRole::Helper);
    }
    let words = words(file);
    let role = if words.iter().any(|word| helper.is_match(word)) {
        SourceRole::Helper
    } else {
        words
            .iter()
            .any(|word| is_solver(word))
            .then_some(SourceRole::Doubtful)?
    };
    let mut rest = words.clone();
    rest.retain(|word| !helper.is_match(word) && !is_solver(word));
    let is_of_another = [rest.join("_"), rest.concat()]
        .iter()
        .any(|rest| names.contains(&Name::of(rest)));
    let has_main = MAIN_NAMES
        .iter()
        .any(|main| names.contains(&Name::of(main)));
    let is_bare = rest.iter().all(|word| filler.is_match(word))
        && (has_main || !words.iter().any(|word| OLD_WORDS.contains(&&**word)));
    (is_of_another || is_bare).then_some(role)
}

fn is_word_for_other_try(word: &str) -> bool {
    regex!("^(?:brute?|bruteforce|bf|naive|slow|stupid|dumb|wa|tle|wrong)$").is_match(word)
        || OLD_WORDS.contains(&word)
}

/// Splits `BruteForce2` into `brute`, `force` and `2`.
pub fn words(file: &Path) -> Vec<String> {
    let word_pattern = regex!(r"[A-Z]?[a-z]+|[A-Z]|[0-9]+|[^\x00-\x7f]+");
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut words = Vec::new();
    for part in stem.split(['_', '-', '.', ' ']) {
        let is_shouted = !part.contains(char::is_lowercase);
        let part = if is_shouted {
            &part.to_lowercase()
        } else {
            part
        };
        words.extend(
            word_pattern
                .find_iter(part)
                .map(|word| word.as_str().to_lowercase()),
        );
    }
    words
}

/// What the text of a source shows.
struct Traits {
    language: &'static str,
    is_shell: bool,
    /// Whether it has `main`, or is in a language that needs none.
    has_main: bool,
    /// Whether it reads input and has no `main`, but includes a header that may bring one.
    may_include_main: bool,
    may_be_module: bool,
    /// Whether it reads nothing, and is called `utils`, `run` or the like.
    is_utility: bool,
    is_unit_test: bool,
    /// Whether it reads input and starts no other program.
    works_alone: bool,
    /// Whether it is called a test, but may read input, starts no other program and uses no library for tests.
    may_be_scratch: bool,
    /// Whether it plainly reads standard input.
    reads_input: bool,
    reads_nothing: bool,
    /// Whether it reads nothing, and draws random numbers or is called a generator.
    makes_inputs: bool,
}

impl Traits {
    fn of(file: &Path, text: &str) -> Self {
        let chance = regex!(r"(?i-u)\b(?:s?rand|mt19937|registerGen)");
        let reading = regex!(
            r"(?i)(?-u:\b)(?:cin|f?gets|getchar|getchar_unlocked|interact|getContents|input|Kattio)(?-u:\b) *[^ =]|scan|stdin|system\.in|getline|read_?l(?:ine|n)|[^.a-z_]f?read *\(|(?:open|Sync)\(0"
        );
        let language = toolchain::builtin_name(file).unwrap_or_default();
        let needs_main = ["c", "cpp", "go", "java", "kotlin", "rust"].contains(&language);
        let reads_input = reading.is_match(text);
        let may_read = regex!(r#"(?i)read|getc|fileinput|argf|\$<|mmap|ifstream|# *include *""#);
        let reads_nothing = !reads_input && !may_read.is_match(&text.replace("\"testlib.h\"", ""));
        let runs_when_loaded = regex!(r"(?m)^(?:\w+\(|for |while )").is_match(text);
        let utility = regex!(
            "^(?:utils?|(?:my)?lib|library|common|helpers?|run|runner|compile|submit)$|readme"
        );
        let testing = regex!(r#"unittest|pytest|def test_|@Test|"testing""#);
        let starting = regex!(
            r"subprocess|[pP]open|system *\(|child_process|ProcessBuilder|Command::new|exec\.Command|stdin *=[^=]|setIn|runpy"
        );
        let without_pauses = regex!(r#"(?i)system *\( *["'](?:pause|cls)"#).replace_all(text, "");
        let starts_program = starting.is_match(&without_pauses);
        let is_shell = ["sh", "bash", "zsh", "ps1"].contains(&&*paths::extension(file))
            || regex!(r"\A#!.*sh\b").is_match(text);
        let works_alone = match is_shell {
            true => shell_works_alone(text),
            false => reads_input && !starts_program,
        };
        let has_main = !needs_main || main_pattern().is_match(text);
        let is_called = |names: &[&str]| words(file).iter().any(|word| names.contains(&&**word));
        Self {
            language,
            is_shell,
            has_main,
            may_include_main: !has_main && reads_input && text.contains("#include"),
            may_be_module: ["python", "javascript", "php", "ruby"].contains(&language)
                && !text.contains("__main__")
                && !(language == "python" && reads_input && runs_when_loaded),
            is_utility: reads_nothing && utility.is_match(&words(file).concat()),
            is_unit_test: is_called(&["test", "tests"]) && testing.is_match(text),
            works_alone,
            may_be_scratch: has_main
                && (works_alone || !(is_shell || reads_nothing || starts_program))
                && is_called(&TEST_WORDS)
                && !testing.is_match(text),
            reads_input,
            reads_nothing,
            makes_inputs: reads_nothing
                && (chance.is_match(text) || is_called(&["gen", "generate", "generator"])),
        }
    }
}

/// Whether a shell script reads a line with no prompt, and names no file, argument or tool for building.
fn shell_works_alone(text: &str) -> bool {
    let reading = regex!(r"(?m)^[^#\n]*(?-u:\b)read +(?:-[ra]+ +)*\w");
    let other_work = regex!(
        r"(?m)^[^#\n]*(?:\./|\w\.[a-z]{1,4}(?-u:\b)|\$\{?[1@]|\+\+ +[-$\x22]|(?-u:\b)(?:cd|cp|mv|rm|mkdir|git|make|cargo|oj|find|ls)\s)"
    );
    reading.is_match(text) && !other_work.is_match(text)
}

/// Lists the names that a script imports.
fn imported(text: &str) -> impl Iterator<Item = &str> {
    let import =
        regex!(r#"(?m)^\s*(?:from|import)\s+(\w+)|["']\./(\w+)|require_relative\s*["'](\w+)"#);
    let found = import.captures_iter(text);
    found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str()))
}

/// Lists the files beside a C or C++ source that it includes.
fn headers<'a>(source: &'a Path, text: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    let include = regex!(r#"# *include *"([^"\n]+\.h\w*)""#);
    let found = include.captures_iter(text);
    found.map(|groups| source.with_file_name(&groups[1]))
}
