//! What the name of a source, a case or a folder says about where it belongs.

use std::ffi::OsStr;
use std::path::Path;

use regex::regex;

/// A source of one of these names solves whichever problem it lies with.
pub const MAIN_NAMES: [&str; 4] = ["main", "program", "sol", "solution"];

/// The words and the numbers of a name, in lower case.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Vec<String>);

impl Name {
    pub fn of(text: impl AsRef<OsStr>) -> Self {
        let part_pattern = regex!(r"[0-9]+|\p{L}+");
        let text = text.as_ref().to_string_lossy().to_lowercase();
        Self(
            part_pattern
                .find_iter(&text)
                .map(|part| part.as_str().into())
                .collect(),
        )
    }

    pub fn of_source(source: &Path) -> Self {
        Self::of(source.file_stem().unwrap_or_default())
    }

    pub fn of_folder(folder: &Path) -> Self {
        Self::of(folder.file_name().unwrap_or_default())
    }

    /// The problem's address follows the title that `import` writes.
    pub fn of_title(title: &str) -> Self {
        Self::of(title.split(" http").next().unwrap_or_default())
    }

    /// Lists the names that start this one, from the shortest to itself.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = Self> {
        (1..=self.0.len()).map(|length| Self(self.0[..length].to_vec()))
    }

    /// Whether a case or a folder is named after this source, as `A1.in` is after `A.cpp`. A small
    /// number names nothing, since `2.cpp` may be a second try and `2.in` a second case.
    pub fn is_start_of(&self, other: &Self) -> bool {
        match &self.0[..] {
            [] => false,
            [only] if is_number(only) && only.len() < 3 => false,
            parts => other.0.starts_with(parts),
        }
    }

    /// Whether a source of this name is another try at the problem of `base`: `A_dp` for `A`, and
    /// `sum2` or `sum_v2` for `sum`, but not `two_sum` for `two`.
    pub fn is_variant_of(&self, base: &Self) -> bool {
        let rest = self.0.strip_prefix(&base.0[..]);
        let is_version = |rest: &[String]| {
            let numbers = rest
                .strip_prefix(&["v".to_owned()])
                .filter(|after| !after.is_empty());
            numbers.unwrap_or(rest).iter().all(|part| is_number(part))
        };
        rest.is_some_and(|rest| base.is_label() || is_version(rest))
    }

    /// Whether it is one of [`MAIN_NAMES`] with words added that name no problem, as `main_fast` is.
    pub fn extends_main(&self, base: &Self) -> bool {
        let rest = self.0.strip_prefix(&base.0[..]);
        MAIN_NAMES.contains(&&*base.joined())
            && rest.is_some_and(|rest| !Self(rest.to_vec()).is_label())
    }

    /// Whether it is how a judge calls a problem, such as `A`, `E2`, `1000` or `abc301_a`.
    pub fn is_label(&self) -> bool {
        let is_letter = |part: &String| part.len() == 1 && !is_number(part);
        self.0.first().is_some_and(is_letter) || self.long_numbers().next().is_some()
    }

    /// Lists its parts that may be a judge's number for a problem, such as the `1000` of `boj1000`.
    pub fn long_numbers(&self) -> impl Iterator<Item = Self> {
        let numbers = self
            .0
            .iter()
            .filter(|part| part.len() >= 3 && is_number(part));
        numbers.map(|part| Self(vec![part.clone()]))
    }

    /// Whether a source of this name is the solution of whichever problem is in `folder`: one of
    /// [`MAIN_NAMES`], or the folder's own name.
    pub fn is_main_of(&self, folder: &Path) -> bool {
        let joined = self.joined();
        MAIN_NAMES.contains(&&*joined) || joined == Self::of_folder(folder).joined()
    }

    /// Whether a source of this name may own a folder of that name: `A` and `A_slow` own `A`, and `A` owns `A-big`.
    pub fn may_own(&self, folder: &Self) -> bool {
        self.is_start_of(folder) || (folder.is_label() && folder.is_start_of(self))
    }

    /// Whether it has all the parts of another in a row, as `boj_01000` has those of `1000`.
    pub fn contains(&self, other: &Self) -> bool {
        let [own, other] = [self, other]
            .map(|name| Vec::from_iter(name.0.iter().map(|part| part.trim_start_matches('0'))));
        (0..own.len()).any(|start| own[start..].starts_with(&other))
    }

    /// Joins its parts, so that `A_Cube` and `ACube` come out the same.
    pub fn joined(&self) -> String {
        self.0.concat()
    }

    /// Lists the joined names of the sources that have this title: `acube` and `cube` for "A. Cube".
    pub fn as_titles(&self) -> Vec<String> {
        let without_label = self
            .0
            .get(1..)
            .filter(|rest| self.is_label() && !rest.is_empty());
        [self.joined()]
            .into_iter()
            .chain(without_label.map(<[_]>::concat))
            .collect()
    }
}

fn is_number(part: &str) -> bool {
    part.bytes().all(|byte| byte.is_ascii_digit())
}
