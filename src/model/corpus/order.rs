//! Natural order: 2 before 10, and a folder's cases together.

use std::cmp::Ordering;
use std::path::PathBuf;

use crate::base::files::paths;

/// Works on bytes and skips what the names share, since sorting is a large part of a quick run.
pub fn natural(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    let shared = left
        .iter()
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count();
    let start = left[..shared]
        .iter()
        .rposition(|byte| !byte.is_ascii_digit())
        .map_or(0, |last| last + 1);
    // The commonest names differ in a number that ends them.
    let is_plain_number = |name: &[u8]| {
        name.get(start) != Some(&b'0') && name[start..].iter().all(u8::is_ascii_digit)
    };
    if is_plain_number(left) && is_plain_number(right) {
        return (left.len(), left.get(shared)).cmp(&(right.len(), right.get(shared)));
    }
    pieces(&left[start..])
        .cmp(pieces(&right[start..]))
        .then_with(|| left[shared..].cmp(&right[shared..]))
}

/// Makes a key to compare of each number and of each other byte.
fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit())
        .map(|piece| match piece[0] {
            b'/' => (0, 0, &[][..]),
            b'0'..=b'9' => {
                let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            byte => (byte, 0, &[][..]),
        })
}

/// Returns the names that some files have in reports, in natural order.
pub fn sorted_names(files: &[PathBuf]) -> Vec<String> {
    let mut names: Vec<_> = files.iter().map(|path| paths::name(path)).collect();
    names.sort_by(|left, right| natural(left, right));
    names
}
