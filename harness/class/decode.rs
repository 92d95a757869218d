//! Reads text in the encodings that spreadsheets and editors save, and writes it back the same way.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved.
#[derive(Debug, Clone, Copy)]
pub struct Saved {
    encoding: &'static Encoding,
    byte_order_mark: bool,
}

pub fn text(bytes: &[u8]) -> String {
    with_form(bytes).0
}

/// Anything that is not Unicode is read as Windows-1252, which gives every byte back unchanged.
pub fn with_form(bytes: &[u8]) -> (String, Saved) {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let body = &bytes[mark..];
    let encoding = if encoding == UTF_8 && str::from_utf8(body).is_err() { WINDOWS_1252 } else { encoding };
    let text = encoding.decode_without_bom_handling(body).0.into_owned();
    (text, Saved { encoding, byte_order_mark: mark > 0 })
}

impl Saved {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        let units = mark.encode_utf16().chain(text.encode_utf16());
        if self.encoding == UTF_16LE {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            [mark.as_bytes(), &self.encoding.encode(text).0].concat()
        }
    }

    /// The encoding's name, unless it is the UTF-8 that upload forms expect.
    pub fn unusual(self) -> Option<&'static str> {
        (self.encoding != UTF_8).then(|| self.encoding.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_read_and_written_back_unchanged() {
        let forms: [&[u8]; 6] = [
            b"Zo\xc3\xab",
            b"\xef\xbb\xbfZo\xc3\xab",
            b"Zo\xeb",
            b"\xff\xfeZ\0o\0\xeb\0",
            b"\xfe\xff\0Z\0o\0\xeb",
            b"Z\0o\0\xeb\0",
        ];
        for bytes in forms {
            let (text, saved) = with_form(bytes);
            assert_eq!((text.as_str(), saved.encode(&text).as_slice()), ("Zoë", bytes));
        }
    }

    #[test]
    fn another_code_page_survives() {
        let bytes: Vec<u8> = (1..=255).collect();
        let (text, saved) = with_form(&bytes);
        assert_eq!(saved.encode(&text), bytes);
    }
}
