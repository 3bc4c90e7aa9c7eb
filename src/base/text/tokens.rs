//! Splits bytes into tokens, as judges do.

/// Whether this is one of the six bytes at which judges split tokens.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn split(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
}

/// Returns the value of a token that is a number.
pub fn number(token: impl AsRef<[u8]>) -> Option<f64> {
    let value: f64 = str::from_utf8(token.as_ref()).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}
