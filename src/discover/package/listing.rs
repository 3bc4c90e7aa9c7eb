//! The conventions of a format whose manifest lists its tests one by one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::description::{Absent, Conventions, Tests, child_towards, outside_tests};
use crate::discover::pairing::Folder;
use crate::model::corpus::{Case, CaseRules, Maker};
use crate::model::omission::Omission;
use crate::model::scoring::Scheme;
use crate::problem::NewCases;

#[derive(Default)]
pub struct ListedTests {
    pub root: PathBuf,
    /// A case in here is judged even if it is not listed.
    pub folder: PathBuf,
    /// What looks like a case in these folders of the root has another use.
    pub other_uses: &'static [&'static str],
    pub general: CaseRules,
    pub scheme: Option<Scheme>,
    /// The key is the path of an input.
    pub rules: HashMap<PathBuf, CaseRules>,
    pub cases: Vec<Case>,
    pub absent: Vec<PathBuf>,
    /// For each folder from which inputs are copied, the answer that lies beside each.
    pub answers_beside: HashMap<PathBuf, HashMap<PathBuf, PathBuf>>,
}

impl ListedTests {
    /// Returns what gives the answer to an input: a file beside one that is copied, or else the main solution.
    pub fn author(&mut self, input: Option<&Maker>, main: Option<&Path>) -> Option<Maker> {
        let answers_in = |folder: &PathBuf| {
            let cases = Folder::list(folder, |_| false).unwrap_or_default().cases;
            let pairs = cases.iter().filter(|case| case.has_answer);
            pairs
                .map(|case| (case.input.path(), case.answer.path()))
                .collect()
        };
        let mut beside = || {
            let Maker::Copy(file) = input? else {
                return None;
            };
            let answers = self.answers_beside.entry(file.parent()?.to_owned());
            answers.or_insert_with_key(answers_in).get(file).cloned()
        };
        beside()
            .map(Maker::Copy)
            .or(main.map(|main| Maker::Solution(main.to_owned())))
    }

    /// A case whose input is neither stored nor made is counted as absent.
    pub fn add(&mut self, case: Case, rules: CaseRules) {
        let input = case.input.path();
        if case.input.maker().is_none() && !input.is_file() {
            return self.absent.push(input);
        }
        self.rules.insert(input, rules);
        self.cases.push(case);
    }

    /// `remedy` says what to do about absent inputs.
    pub fn into_tests(mut self, manifest: &Path, remedy: &'static str) -> Tests {
        Tests {
            folder: self.folder.clone(),
            new_cases: NewCases {
                folder: self.folder.clone(),
                answer_extension: "out",
            },
            listed: std::mem::take(&mut self.cases),
            absent: Absent {
                inputs: self.absent.clone(),
                listed_in: manifest.to_owned(),
                remedy,
            },
            empty: None,
            conventions: Box::new(self),
        }
    }
}

impl Conventions for ListedTests {
    fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.folder)
    }

    fn leaves_out(&self, input: &Path) -> Option<Omission> {
        let place = child_towards(&self.root, input)?;
        (!self.other_uses.iter().any(|name| place.ends_with(name))).then(|| outside_tests(&place))
    }

    fn rules(&mut self, input: &Path) -> Result<CaseRules> {
        Ok(self.rules.get(input).unwrap_or(&self.general).clone())
    }

    fn scheme(&mut self, _cases: &[Case]) -> Result<Option<Scheme>> {
        Ok(self.scheme.clone().filter(|_| self.absent.is_empty()))
    }
}
