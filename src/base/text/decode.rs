//! Turns the bytes that editors save into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Decodes a document in whatever encoding it was saved, and drops its byte-order mark.
pub fn text(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A short comment fits many encodings, and Baekjoon's users most often save in Korea's.
    let encoding = detector.guess(Some(b"kr"), Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(text(b"\xef\xbb\xbf1"), "1");
        assert_eq!(text(b"\xff\xfe1\0\n\0"), "1\n");
        assert_eq!(text(b"\xfe\xff\x001\0\n"), "1\n");
        for korean in ["뱀", "답: 6", "// 똠방각하", "print('정답')"] {
            assert_eq!(text(korean.as_bytes()), korean);
            assert_eq!(text(&encoding_rs::EUC_KR.encode(korean).0), korean);
        }
    }

    #[test]
    fn the_code_round_a_comment_survives_any_encoding() {
        for (encoding, comment) in [
            (encoding_rs::WINDOWS_1251, "Считаем длину змеи"),
            (encoding_rs::SHIFT_JIS, "ヘビの長さを数える"),
            (encoding_rs::WINDOWS_1252, "La pomme a été mangée"),
        ] {
            let decoded = text(
                &encoding
                    .encode(&format!("a = 1; /* {comment} */\nb = 2;"))
                    .0,
            );
            assert!(decoded.starts_with("a = 1; /* ") && decoded.ends_with(" */\nb = 2;"));
        }
    }
}
