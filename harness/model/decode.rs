//! The one way from a file's bytes to its text, and back.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The text, without any byte-order mark, and the encoding that it was saved in.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Without a Western hint, a short text such as `£5` is taken for another alphabet.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}

/// The bytes of a text in an encoding that [`decode`] gave. The library does not write UTF-16.
pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    match encoding {
        it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        other => other.encode(text).0.into_owned(),
    }
}

/// As [`decode`], but refuses what is no text in any of those encodings.
pub fn text(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _) = decode(bytes);
    if text.contains('\0') { Err(NotText) } else { Ok(text) }
}

/// Binary data, or UTF-16 without its mark. Its message follows the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotText;

impl std::fmt::Display for NotText {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("cannot be read as text. Save it as plain text, in UTF-8")
    }
}

impl std::error::Error for NotText {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_to_save_give_the_same_text() {
        for sample in ["Zoë", "£5", "José paid 3 €", "plain"] {
            let marked = format!("\u{feff}{sample}");
            for saved in [
                sample.as_bytes().to_vec(),
                marked.as_bytes().to_vec(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                encoding_rs::WINDOWS_1252.encode(sample).0.into_owned(),
            ] {
                assert_eq!(text(&saved).as_deref(), Ok(sample), "{saved:?}");
            }
        }
    }

    #[test]
    fn utf16_without_its_mark_is_refused() {
        assert_eq!(text(b"Z\0o\0e\0"), Err(NotText));
    }
}
