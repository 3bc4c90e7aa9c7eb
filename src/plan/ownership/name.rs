//! What the name of a source, a case or a folder says about where it belongs.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::patterns;

/// The words and the numbers of a name, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Vec<String>);

impl Name {
    pub fn of(text: &OsStr) -> Self {
        static PART: LazyLock<Regex> = LazyLock::new(|| patterns::pattern(r"[0-9]+|\p{L}+"));
        let text = text.to_string_lossy().to_lowercase();
        Self(
            PART.find_iter(&text)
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

    /// Whether a case or a folder is named after this source, as `A1.in` is after `A.cpp`. A small
    /// number names nothing, since `2.cpp` may be a second try and `2.in` a second case.
    pub fn is_start_of(&self, other: &Self) -> bool {
        match &self.0[..] {
            [] => false,
            [only] if is_number(only) && only.len() < 3 => false,
            parts => other.0.starts_with(parts),
        }
    }

    /// Whether two sources are of one problem by their names, as `A.cpp` and `A_slow.py` are.
    pub fn is_related_to(&self, other: &Self) -> bool {
        self.is_start_of(other) || other.is_start_of(self)
    }

    /// Whether it is how a judge calls a problem, such as `A`, `E2`, `1000` or `abc301_a`.
    pub fn is_label(&self) -> bool {
        let is_letter = |part: &String| part.len() == 1 && !is_number(part);
        let is_long_number = |part: &String| part.len() >= 3 && is_number(part);
        self.0.first().is_some_and(is_letter) || self.0.iter().any(is_long_number)
    }
}

fn is_number(part: &str) -> bool {
    part.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_named_after_a_source_by_whole_words_and_numbers() {
        for (source, case, is_named_after) in [
            ("A.cpp", "A1.in", true),
            ("A.cpp", "a.in2", true),
            ("two_sum.py", "Two-Sum.1.in", true),
            ("1000.py", "1000-1.in", true),
            ("뱀.py", "뱀1.in", true),
            ("A.cpp", "AB1.in", false),
            ("A1.cpp", "A10.in", false),
            ("1000.py", "10001.in", false),
            ("2.cpp", "2.in", false),
            ("_.cpp", "1.in", false),
        ] {
            let name = Name::of_source(Path::new(source));
            let found = name.is_start_of(&Name::of(case.as_ref()));
            assert_eq!(found, is_named_after, "{source} and {case}");
        }
    }
}
