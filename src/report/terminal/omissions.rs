//! Shows what was left out.

use super::console::Console;
use super::style::{BAD, WARNING, paint};
use crate::base::text::{escape, phrase};
use crate::model::omission::Omission;

/// Of each reason, this many are shown unless `-v` is given.
const SHOWN: usize = 3;

/// Draws those that are not allowed, and under `-v` the others too. They come sorted by reason.
pub fn draw(console: Console, omissions: &[Omission]) -> String {
    let is_shown = |omission: &&Omission| !omission.allowed || console.is_verbose;
    let shown: Vec<_> = omissions.iter().filter(is_shown).collect();
    let most = console.at_most(SHOWN);
    let mut text = String::new();
    for alike in shown.chunk_by(|left, right| left.reason == right.reason) {
        for omission in alike.iter().take(most) {
            let style = if omission.allowed { WARNING } else { BAD };
            let lead = format!(" {}  ", paint(style, "left out"));
            text += &console.paragraph(&lead, &escape::visible(&omission.message));
        }
        if let Some(rest) = alike.get(most..).filter(|rest| !rest.is_empty()) {
            let line = format!(
                "… and {} more of {}, which -v and --json list",
                phrase::grouped(rest.len()),
                alike[0].reason
            );
            text += &console.paragraph("           ", &line);
        }
    }
    text
}
