//! Notices a Git submodule that is not checked out, as after a plain `git clone`. It may hold cases or solutions, unless
//! it is named like a library.

use std::path::Path;

use regex::regex;

use crate::base::files::read;
use crate::discover::pairing;
use crate::model::omission::{Omission, Reason};

/// `empty` is a folder with nothing in it.
pub fn not_checked_out(empty: &Path) -> Option<Omission> {
    let root = empty
        .ancestors()
        .find(|above| above.join(".gitmodules").is_file())?;
    let text = read::text(&root.join(".gitmodules")).ok()?;
    let way = empty.strip_prefix(root).ok()?;
    let mut listed = regex!(r#"(?m)^\s*path\s*=\s*"?(.*?)"?\s*$"#).captures_iter(&text);
    let is_submodule = listed.any(|groups| Path::new(&groups[1]) == way);
    let is_library = way.ancestors().any(pairing::is_library)
        && !way.ancestors().any(pairing::is_folder_of_cases);
    (is_submodule && !is_library).then(|| {
        let fault = "is a submodule that is not checked out";
        Omission::new(
            Reason::Submodule,
            empty,
            fault,
            "run `git submodule update --init`",
        )
    })
}
