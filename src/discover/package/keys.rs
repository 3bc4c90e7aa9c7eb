//! Names the keys of a package's files that are read and have no effect.

use std::path::Path;

use regex::regex;

use super::description::Omissions;
use crate::base::text::{escape, phrase};
use crate::model::omission::{Concern, Omission, Reason};

/// Returns the nearest of the `known` keys, which spaces separate, unless `key` is one of them.
pub fn nearest_other<'a>(key: &str, known: &'a str) -> Option<&'a str> {
    phrase::nearest(&key.to_lowercase(), known.split_whitespace()).filter(|nearest| *nearest != key)
}

/// Judges add keys of their own to a manifest, such as a difficulty. So there an unknown key counts only
/// if it resembles one that changes a result.
pub fn may_have_effect(key: &str, nearest: &str) -> bool {
    let has_effect_pattern = regex!(
        "(?i)time|mem|limit|valid|toler|float|sensitive|check|interact|pass|scor|grad|compar|type|version|const|language|(?:in|out)file"
    );
    let is_slip = strsim::osa_distance(&escape::shortened(key, 100), nearest) <= 2;
    has_effect_pattern.is_match(key) || (is_slip && has_effect_pattern.is_match(nearest))
}

impl Omissions {
    pub(super) fn unknown_key(&mut self, concern: Concern, file: &Path, key: &str, nearest: &str) {
        let shown = escape::shortened(key, 100);
        let fault = format!("has the unknown key `{shown}`, which has no effect");
        let remedy = format!("correct it (the nearest known key is `{nearest}`)");
        let omission = Omission::new(Reason::UnknownKey, file, fault, &remedy);
        self.add(concern, omission);
    }

    /// Adds the `keys` of a manifest that are not `known`, and may be meant to change a verdict.
    pub(super) fn unknown_keys<'a>(
        &mut self,
        manifest: &Path,
        keys: impl Iterator<Item = &'a str>,
        known: &str,
    ) {
        for key in keys {
            let nearest = nearest_other(key, known).filter(|near| may_have_effect(key, near));
            if let Some(nearest) = nearest {
                self.unknown_key(Concern::Verdicts, manifest, key, nearest);
            }
        }
    }

    pub(super) fn repeated_key(&mut self, file: &Path, key: &str) {
        let shown = escape::shortened(key, 100);
        let fault = format!("has the key `{shown}` twice, so its first value is lost");
        let remedy = "join the two, rename one";
        let omission = Omission::new(Reason::UnusedSettings, file, fault, remedy);
        self.add(Concern::Everything, omission);
    }
}
