//! Turns the bytes that editors save into UTF-8.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{EUC_KR, Encoding};

/// Drops a byte-order mark, and converts the UTF-16 that one announces.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => {
            Cow::Borrowed(&bytes[length..])
        }
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
    }
}

/// UTF-8 from a file saved as UTF-8, UTF-16 or CP949. Any other encoding is left as it is.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = without_bom(bytes);
    if bytes.is_utf8() {
        return bytes;
    }
    match EUC_KR.decode_without_bom_handling_and_without_replacement(&bytes) {
        Some(text) => Cow::Owned(text.into_owned().into_bytes()),
        None => bytes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(*to_utf8(b"\xef\xbb\xbf1"), *b"1");
        assert_eq!(*to_utf8(b"\xff\xfe1\0\n\0"), *b"1\n");
        assert_eq!(*to_utf8(b"\xb9\xec"), *"뱀".as_bytes());
    }
}
