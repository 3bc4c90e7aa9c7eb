//! BAPCtools's `generators.yaml`: the cases that it lists, and how each is made.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use regex::regex;
use serde_json::Value;
use sha2::{Digest, Sha512};

use super::files::GROUP_FILES;
use crate::base::files::paths;
use crate::discover::package::yaml;
use crate::exec::toolchain::{Constants, ProgramOverrides};
use crate::model::corpus::SEED;
use crate::model::corpus::{Generation, Maker};

/// A map with one of these keys is a case.
const CASE_KEYS: [&str; 10] = [
    "generate",
    "copy",
    "in",
    "input",
    "ans",
    "out",
    "count",
    "interaction",
    "in.statement",
    "in.download",
];
/// A map with only these keys is a folder, though it is empty.
const EMPTY_FOLDER_KEYS: [&str; 7] = [
    "test_group.yaml",
    "testdata.yaml",
    "solution",
    "visualizer",
    "random_salt",
    "retries",
    "type",
];
/// A sample with one of these keys may have no input, since it is there only to be shown.
const SHOWN_KEYS: [&str; 3] = ["interaction", "in.statement", "in.download"];
const MOST_REPEATS: usize = 1000;
const MOST_CASES: usize = 100_000;
/// The top folders come in this order, whatever the file's, so that each can include from those before.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// A generator is told that its case has this name.
const CASE_NAME: &str = "testcase";

#[derive(Default)]
pub struct Generators {
    pub rules: Vec<GeneratorRule>,
    /// The contents of the settings files that BAPCtools would write.
    pub settings: HashMap<PathBuf, Value>,
    pub overrides: HashMap<PathBuf, ProgramOverrides>,
}

#[derive(Clone)]
pub struct GeneratorRule {
    pub input_path: PathBuf,
    /// There is none for a case that is to be stored by hand.
    pub input: Option<Maker>,
    pub answer: Option<Maker>,
    pub output: Option<Maker>,
    /// If the case is only included here, it is this one.
    pub original: Option<PathBuf>,
}

/// What a folder hands down to all that is in it.
#[derive(Clone)]
struct Inherited {
    answer: Option<Maker>,
    salt: String,
    retries: u64,
}

struct Reader<'a> {
    root: &'a Path,
    constants: &'a Constants,
    /// Whether answers are empty, as where a solution's output is no answer.
    has_empty_answers: bool,
    found: Generators,
    /// The cases below each key so far.
    by_key: HashMap<String, Vec<GeneratorRule>>,
    /// The cases in lists are numbered through the whole file.
    numbering: Numbering,
}

struct Numbering {
    last: usize,
    total: usize,
}

pub fn file_in(root: &Path) -> PathBuf {
    root.join("generators").join("generators.yaml")
}

/// `solution` gives the answers where the file names none.
pub fn read(
    root: &Path,
    constants: &Constants,
    solution: Option<&Path>,
    has_empty_answers: bool,
) -> Result<Generators> {
    let description: Value = yaml::load_as_written(&file_in(root), &Constants::default())?;
    let mut reader = Reader {
        root,
        constants,
        has_empty_answers,
        found: Generators::default(),
        by_key: HashMap::new(),
        numbering: Numbering {
            last: 0,
            total: numbered_cases(&description)?,
        },
    };
    let inherited = Inherited {
        answer: solution.map(|path| Maker::Solution(path.to_owned())),
        salt: String::new(),
        retries: 1,
    };
    reader
        .add_folder(&description, &root.join("data"), &inherited)
        .context("in generators.yaml")?;
    for (name, files) in description["generators"].as_object().into_iter().flatten() {
        let folder = root.join("generators");
        let files: Vec<_> = texts(files).map(|file| folder.join(file)).collect();
        let entry = files
            .first()
            .and_then(|file| file.file_name())
            .map(paths::lossless);
        reader.found.overrides.insert(
            folder.join(name),
            ProgramOverrides {
                files,
                entry,
                ..ProgramOverrides::default()
            },
        );
    }
    Ok(reader.found)
}

fn command(case: &Value) -> Option<&str> {
    case.as_str()
        .or(case["generate"].as_str())
        .or(case["input"].as_str())
}

/// Splits a line as Python's `shlex` does, to which `#` starts no comment.
fn split(line: &str) -> Result<Vec<String>> {
    let words = shell_words::split(&line.replace('#', "\0"));
    let words = words.with_context(|| format!("cannot split `{line}` into words"))?;
    Ok(words.iter().map(|word| word.replace('\0', "#")).collect())
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// A map with unknown keys is taken for a case, so that a slip in a key shows as a missing test.
pub fn is_folder(node: &Value) -> bool {
    let Some(map) = node.as_object().filter(|_| !has_any(node, &CASE_KEYS)) else {
        return false;
    };
    has_any(node, &["data", "include"])
        || map
            .keys()
            .all(|key| EMPTY_FOLDER_KEYS.contains(&key.as_str()))
}

fn has_any(node: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| node.get(key).is_some())
}

/// A folder's `data` is a map of names, or a list of such maps.
pub fn data_maps(folder: &Value) -> &[Value] {
    match &folder["data"] {
        Value::Array(maps) => maps,
        map => std::slice::from_ref(map),
    }
}

pub fn children(folder: &Value) -> impl Iterator<Item = (&String, &Value)> {
    data_maps(folder)
        .iter()
        .filter_map(Value::as_object)
        .flatten()
}

fn numbered_cases(folder: &Value) -> Result<usize> {
    let mut total = 0;
    for (_, node) in children(folder) {
        if is_folder(node) {
            total += numbered_cases(node)?;
        } else if folder["data"].is_array() {
            total += counts(&node["count"])?.len();
        }
    }
    Ok(total)
}

/// A `count` is a number, a list, or a range such as `2..=5`. Without one, there is one case.
fn counts(count: &Value) -> Result<Vec<i64>> {
    let number = |text: &str| {
        text.trim()
            .parse::<i64>()
            .with_context(|| format!("`count` has `{text}`; write whole numbers"))
    };
    let range = match count {
        Value::Array(_) => return texts(count).map(number).collect(),
        Value::String(text) => match text.split_once("..=") {
            Some((first, last)) => number(first)?..=number(last)?,
            None => 1..=number(text)?,
        },
        _ => 1..=1,
    };
    let values: Vec<_> = range.take(MOST_REPEATS + 1).collect();
    if values.len() > MOST_REPEATS {
        bail!("a `count` is over {MOST_REPEATS}; lower it");
    }
    Ok(values)
}

impl Numbering {
    fn name(&mut self, key: &str) -> String {
        self.last += 1;
        let number = format!(
            "{:0width$}",
            self.last,
            width = self.total.to_string().len()
        );
        if key.is_empty() {
            number
        } else {
            format!("{number}-{key}")
        }
    }
}

impl Reader<'_> {
    /// Returns the cases in and below the folder.
    fn add_folder(
        &mut self,
        node: &Value,
        path: &Path,
        inherited: &Inherited,
    ) -> Result<Vec<GeneratorRule>> {
        let inherited = self.inherit(node, inherited);
        for name in GROUP_FILES {
            if let Some(settings) = node.get(name) {
                self.found
                    .settings
                    .insert(path.join(name), settings.clone());
            }
        }
        let mut rules = Vec::new();
        for key in texts(&node["include"]) {
            let included = self
                .by_key
                .get(key)
                .with_context(|| format!("`include` names `{key}`, which nothing before it has"))?;
            for rule in included {
                let copy = rule.included_in(path);
                let settings = self
                    .found
                    .settings
                    .get(&rule.input_path.with_extension("yaml"))
                    .cloned();
                self.found.settings.extend(
                    settings.map(|settings| (copy.input_path.with_extension("yaml"), settings)),
                );
                rules.push(copy);
            }
        }
        rules.sort_by(|left, right| left.input_path.cmp(&right.input_path));
        rules.dedup_by(|left, right| left.input_path == right.input_path);
        self.found.rules.extend_from_slice(&rules);

        let is_numbered = node["data"].is_array();
        let total = children(node).filter(|(_, child)| is_folder(child)).count();
        let mut folders = Numbering { last: 0, total };
        let mut children: Vec<_> = children(node).collect();
        if path.parent() == Some(self.root) {
            let place = |key: &String| TOP_FOLDERS.iter().position(|name| name == key);
            children.sort_by_key(|(key, _)| place(key).unwrap_or(TOP_FOLDERS.len()));
        }
        for (key, child) in children {
            if key.contains(['/', '\\'])
                || key.starts_with('.')
                || self.found.rules.len() > MOST_CASES
            {
                bail!("`{key}` is no plain name, or comes after 100,000 cases");
            }
            let below = if is_folder(child) {
                let name = if is_numbered {
                    folders.name(key)
                } else {
                    key.clone()
                };
                self.add_folder(child, &path.join(name), &inherited)?
            } else if path.parent() == Some(self.root) {
                Vec::new()
            } else {
                self.add_cases(child, path, key, is_numbered, &inherited)?
            };
            self.by_key.insert(key.clone(), below.clone());
            rules.extend(below);
        }
        Ok(rules)
    }

    fn inherit(&self, node: &Value, above: &Inherited) -> Inherited {
        let mut own = above.clone();
        if let Some(solution) = node.get("solution") {
            let path = solution
                .as_str()
                .and_then(|line| split(line).ok()?.into_iter().next());
            own.answer =
                path.map(|path| Maker::Solution(self.root.join(path.trim_start_matches('/'))));
        }
        if self.has_empty_answers {
            own.answer = Some(Maker::Text(String::new()));
        }
        if let Some(salt) = node["random_salt"].as_str() {
            own.salt = salt.to_owned();
        }
        if let Some(retries) = node["retries"]
            .as_str()
            .and_then(|text| text.parse::<u64>().ok())
        {
            own.retries = retries.clamp(1, 1000);
        }
        own
    }

    fn add_cases(
        &mut self,
        node: &Value,
        folder: &Path,
        key: &str,
        is_numbered: bool,
        inherited: &Inherited,
    ) -> Result<Vec<GeneratorRule>> {
        let inherited = self.inherit(node, inherited);
        let counts = counts(&node["count"])?;
        // Only a run of consecutive counts is padded to one width.
        let extremes = counts.iter().min().zip(counts.iter().max());
        let width = match extremes {
            Some((least, most)) if most.abs_diff(*least) == counts.len() as u64 - 1 => {
                least.to_string().len().max(most.to_string().len())
            }
            _ => 0,
        };
        let mut rules = Vec::new();
        for count in counts {
            let mut name = if is_numbered {
                self.numbering.name(key)
            } else {
                key.to_owned()
            };
            if node.get("count").is_some() {
                name += &format!("-{count:0width$}");
            }
            if let Some(settings) = self.own_settings(node)? {
                self.found
                    .settings
                    .insert(folder.join(format!("{name}.yaml")), settings);
            }
            let rule = self.rule(node, folder.join(format!("{name}.in")), count, &inherited)?;
            if rule.input.is_some() || !has_any(node, &SHOWN_KEYS) {
                rules.push(rule);
            }
        }
        self.found.rules.extend_from_slice(&rules);
        Ok(rules)
    }

    /// Returns the file with this extension of the case that a rule copies.
    fn copied(&self, node: &Value, extension: &str) -> Option<PathBuf> {
        let stem = node["copy"]
            .as_str()
            .or_else(|| command(node)?.strip_suffix(".in"))?;
        Some(
            self.root
                .join("generators")
                .join(format!("{stem}.{extension}")),
        )
    }

    /// The key `yaml` holds a map or its text, and outranks a file that is copied.
    fn own_settings(&self, node: &Value) -> Result<Option<Value>> {
        let file = self.copied(node, "yaml").filter(|file| file.is_file());
        match node.get("yaml") {
            Some(Value::String(text)) => yaml::parse_as_written(text).map(Some),
            Some(settings) => Ok(Some(settings.clone())),
            None => file
                .map(|file| yaml::load_as_written(&file, self.constants))
                .transpose(),
        }
    }

    fn rule(
        &self,
        node: &Value,
        input_path: PathBuf,
        count: i64,
        inherited: &Inherited,
    ) -> Result<GeneratorRule> {
        let copy = |extension| self.copied(node, extension);
        let text = |extension| {
            let text = node[extension].as_str()?;
            let end = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            Some(Maker::Text(format!("{text}{end}")))
        };
        let given = |extension| {
            text(extension).or_else(|| {
                copy(extension)
                    .filter(|file| file.is_file())
                    .map(Maker::Copy)
            })
        };
        let line = command(node).filter(|line| !line.trim().is_empty() && !line.ends_with(".in"));
        let generated = line
            .map(|line| self.generation(line, count, inherited))
            .transpose()?;
        Ok(GeneratorRule {
            input_path,
            input: given("in")
                .or(generated)
                .or_else(|| copy("in").map(Maker::Copy)),
            answer: given("ans").or_else(|| inherited.answer.clone()),
            output: given("out"),
            original: None,
        })
    }

    fn generation(&self, line: &str, count: i64, inherited: &Inherited) -> Result<Maker> {
        let seed_pattern = regex!(r"\{seed(?::[0-9]+)?\}");
        let line = self.constants.fill(line.as_bytes());
        let line = String::from_utf8_lossy(&line).replace("{count}", &count.to_string());
        let repeat = if count == 1 {
            String::new()
        } else {
            format!(":{}", count.saturating_sub(1))
        };
        let hash = Sha512::digest(format!("{}{repeat}{}", inherited.salt, line.trim()));
        let seed = hash
            .last_chunk()
            .map_or(0, |end| u64::from(u32::from_be_bytes(*end)));
        let words = split(&line.replace("{name}", CASE_NAME))?;
        let (program, arguments) = words.split_first().context("a command is empty")?;
        let with_seed = |seed: &str| {
            let filled = |word: &String| seed_pattern.replace_all(word, seed).into_owned();
            arguments.iter().map(filled).collect()
        };
        let attempt = |retry: u64| with_seed(&((seed + retry) % (1 << 31)).to_string());
        Ok(Maker::Generator(Generation {
            program: self.root.join("generators").join(program),
            attempts: (0..inherited.retries).map(attempt).collect(),
            input_file: Some(format!("{CASE_NAME}.in")),
            answer_file: Some(format!("{CASE_NAME}.ans")),
            settings_file: Some(format!("{CASE_NAME}.yaml")),
            reseeded: seed_pattern.is_match(&line).then(|| with_seed(SEED)),
        }))
    }
}

impl GeneratorRule {
    fn included_in(&self, folder: &Path) -> Self {
        Self {
            input_path: folder.join(self.input_path.file_name().unwrap_or_default()),
            original: Some(
                self.original
                    .clone()
                    .unwrap_or_else(|| self.input_path.clone()),
            ),
            ..self.clone()
        }
    }
}
