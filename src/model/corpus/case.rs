//! One input with its answer.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::Blob;
use super::maker::Maker;
use crate::base::content::Content;
use crate::base::files::paths;

#[derive(Clone, Debug)]
pub struct Case {
    /// Its name in reports, and no other case has the same.
    pub id: Arc<str>,
    /// The name of its folder, unless a package puts it in a group of its own.
    pub group: Arc<str>,
    pub input: Blob,
    /// Where there is no answer, this is where one belongs.
    pub answer: Blob,
    pub has_answer: bool,
    /// Why it cannot be judged. A thin pointer keeps a case small.
    pub defect: Option<Arc<String>>,
    /// How its package would make the input and the answer, where it stores one of them too.
    pub rule: Option<Box<[Option<Maker>; 2]>>,
}

/// A case that has been opened, or an input that was made on the spot.
#[derive(Debug, Default)]
pub struct Contents {
    pub input: Content,
    pub answer: Option<Content>,
}

impl Case {
    /// Makes a case that a package lists, and that no layout need find.
    pub fn listed(input: &Path, answer: &Path, group: Option<&str>) -> Self {
        let input = Blob::at(input);
        Self {
            id: input.name().into(),
            group: group.map_or_else(|| paths::name(input.folder()).into(), Arc::from),
            input,
            answer: Blob::at(answer),
            has_answer: answer.is_file(),
            defect: None,
            rule: None,
        }
    }

    /// Like `or_made_by`, for a format whose tools make even the tests that are stored.
    pub fn with_rule(mut self, input: Option<Maker>, answer: Option<Maker>) -> Self {
        let is_stated = answer.as_ref().is_some_and(Maker::is_stated);
        let is_stored = self.input.path().is_file() || self.has_answer;
        if (input.is_some() && is_stored) || (is_stated && self.has_answer) {
            self.rule = Some(Box::new([input.clone(), answer.clone()]));
        }
        self.or_made_by(input, answer)
    }

    /// Lists the programs and the files that it is made from, even if it is stored.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let of_rule = self.rule.iter().flat_map(|rule| rule.iter().flatten());
        of_rule.chain(self.input.maker()).flat_map(Maker::file)
    }

    /// Returns the case as its rule makes it, if a part of it is stored.
    pub fn remade(&self) -> Option<Self> {
        let [input, answer] = *self.rule.clone()?;
        let made = |blob: &Blob, maker: Option<Maker>| match maker {
            Some(maker) => Blob::at(&blob.path()).made_by(maker),
            None => blob.clone(),
        };
        Some(Self {
            id: format!("{} (remade)", self.id).into(),
            input: made(&self.input, input),
            has_answer: answer.is_some(),
            answer: made(&self.answer, answer),
            rule: None,
            ..self.clone()
        })
    }

    /// Adds how to make whichever of its two files is not stored.
    pub fn or_made_by(mut self, input: Option<Maker>, answer: Option<Maker>) -> Self {
        let is_stored = self.input.path().is_file();
        if let Some(maker) = input.filter(|_| !is_stored) {
            self.input = self.input.made_by(maker);
        }
        if let Some(maker) = answer.filter(|_| !self.has_answer) {
            self.answer = self.answer.made_by(maker);
            self.has_answer = true;
        }
        self
    }

    /// Whether the two were found together. Such cases share one name for their group, so this is quick.
    pub fn was_found_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.group, &other.group)
    }

    pub fn has_made_file(&self) -> bool {
        self.input.maker().or(self.answer.maker()).is_some()
    }

    pub fn forget_made_answer(&mut self) {
        if self.answer.maker().is_some() {
            self.answer = Blob::at(&self.answer.path());
            self.has_answer = false;
        }
    }

    /// Drops the `.in` from its id, as for a case that a layout pairs.
    pub fn with_short_id(mut self) -> Self {
        self.id = self.id.strip_suffix(".in").unwrap_or(&self.id).into();
        self
    }

    /// The error says why the case is BAD.
    pub fn open(&self) -> Result<Contents, String> {
        if let Some(defect) = &self.defect {
            return Err(defect.to_string());
        }
        let input = self.input.open()?;
        let answer = self.open_answer()?;
        Ok(Contents { input, answer })
    }

    pub fn open_answer(&self) -> Result<Option<Content>, String> {
        self.has_answer.then(|| self.answer.open()).transpose()
    }

    /// Makes this the extension under which a missing answer is written.
    pub fn expect_answer_in(&mut self, extension: &str) {
        if !self.has_answer {
            self.answer = Blob::at(&self.answer.path().with_extension(extension));
        }
    }

    /// An id is the input's name, usually without its `.in`.
    fn has_whole_name(&self) -> bool {
        let file_name = self.input.file_name();
        let last_part = self.id.rsplit('/').next().unwrap_or_default();
        match file_name.to_str() {
            Some(file_name) => last_part == file_name,
            None => last_part == paths::lossless(file_name),
        }
    }
}

/// Restores the `.in` of each id that is the whole name of another input, as with `1.in` and `1`.
pub fn make_ids_unique(cases: &mut [Case]) {
    let whole = cases.iter().filter(|case| case.has_whole_name());
    let mut taken: HashSet<_> = whole.map(|case| case.id.clone()).collect();
    // A longer id may in turn be the short id of `1.in.in`.
    while !taken.is_empty() {
        let mut lengthened = HashSet::new();
        for case in cases.iter_mut() {
            if taken.contains(&case.id) && !case.has_whole_name() {
                case.id = case.input.name().into();
                lengthened.insert(case.id.clone());
            }
        }
        taken = lengthened;
    }
}
