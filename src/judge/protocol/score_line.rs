//! Reads a score from a line such as `Score = 123`, as AtCoder's tools print it.

use bstr::ByteSlice;
use regex::bytes::regex;

use super::interface::Decision;
use crate::base::text::tokens;
use crate::model::scoring::Claim;

/// `said` is all that an accepting referee printed. Those tools reject with their reason and a score of 0,
/// and others with a score of -1 or a word such as `WA`.
pub fn apply(decision: &mut Decision, said: &[u8]) {
    let line = regex!(r"(?mi-u)^[ \t]*score[ \t]*=[ \t]*(\S+)[ \t\r]*$");
    let last = line.captures_iter(said).last();
    let Some(score) = last.and_then(|found| tokens::number(&found[1])) else {
        return;
    };
    let reason = line.replace_all(said, &b""[..]);
    let rejection = regex!(r"(?mi-u)^\W*(?:wa|wrong answer|incorrect|rejected|invalid|illegal)\b");
    let has_reason = !reason.trim_ascii().is_empty();
    if score == -1.0 || (score == 0.0 && has_reason) || rejection.is_match(&reason) {
        decision.is_accepted = false;
        decision.message = reason.trim_ascii().to_str_lossy().into_owned();
    } else {
        decision.claim = Some(Claim::Points(score));
    }
}

/// Whether a checker has refused its arguments. AtCoder's take only the input and the output.
pub fn is_usage(said: &[u8]) -> bool {
    regex!(r"(?mi-u)^usage:").is_match(said)
}
