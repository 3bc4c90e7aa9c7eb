//! Who gives the right answers.

use std::path::Path;

use crate::base::files::paths;
use crate::model::note::Note;

/// Says that a package's submission gives the answers, since no reference is named.
pub fn implicit_reference(submission: &Path) -> Note {
    let message = format!("the answers are those of {}", paths::name(submission));
    Note::new("implicit-reference", message).with_help("--reference names another")
}
