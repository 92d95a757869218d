//! Turns a source file, however an editor saved it, into UTF-8 with the same line numbers.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::source::lex::{self, Kind};

/// The text of a file, or what it is instead of text.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    if let Some(kind) = disguised(bytes) {
        return Err(kind);
    }
    let text = match utf16(bytes) {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        None => bytes.utf8_chunks().fold(String::with_capacity(bytes.len()), |text, chunk| {
            text + chunk.valid() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        }),
    };
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    if text.matches('\0').count() * 20 > text.len() {
        return Err("binary data");
    }
    let mut text = plain_spaces(&text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"));
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(without_line_directives(text))
}

/// What a file is, if its first bytes give it away as something other than plain text.
pub fn disguised(bytes: &[u8]) -> Option<&'static str> {
    const MARKS: &[(&[u8], &str)] = &[
        (b"%PDF", "a PDF"),
        (b"{\\rtf", "a rich text document"),
        (b"PK\x03\x04", "a zip archive or a Word document"),
        (b"\x1f\x8b", "a compressed archive"),
        (b"\xd0\xcf\x11\xe0", "a Word document"),
        (b"\x89PNG", "a picture"),
        (b"\xff\xd8\xff", "a picture"),
        (b"\x7fELF", "a compiled program"),
        (b"\xcf\xfa\xed\xfe", "a compiled program"),
        (b"MZ\x90", "a compiled program"),
    ];
    MARKS.iter().find(|(mark, _)| bytes.starts_with(mark)).map(|(_, kind)| *kind)
}

/// Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |from: usize| bytes.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    match bytes {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if odd * 4 > bytes.len() && even * 10 < odd => Some(UTF_16LE),
        _ if even * 4 > bytes.len() && odd * 10 < even => Some(UTF_16BE),
        _ => None,
    }
}

/// Code pasted from a web page holds no-break spaces, which Clang takes as spaces and GCC refuses.
fn plain_spaces(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    if !text.is_ascii() {
        for token in lex::tokens(text).iter().filter(|token| token.kind == Kind::Mark) {
            if token.text.starts_with(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')) {
                plain.extend([&text[copied..token.start], " "]);
                copied = token.end();
            }
        }
    }
    plain + &text[copied..]
}

/// `#line` would make the compiler report other names and lines than the student's editor shows.
fn without_line_directives(mut text: String) -> String {
    let mut tokens = lex::tokens(&text);
    tokens.retain(|token| token.directive.is_some() && token.kind != Kind::Comment);
    let renumbers = |word: &str| word == "line" || word.starts_with(|c: char| c.is_ascii_digit());
    let lines = tokens.chunk_by(|a, b| a.directive == b.directive);
    let lines = lines.filter(|line| line.get(1).is_some_and(|word| renumbers(word.text)));
    let spans: Vec<_> = lines.flatten().map(|token| token.start..token.end()).collect();
    for span in spans {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "/* José */\nint a;\n\nint b;\n";

    #[test]
    fn every_way_to_save_gives_the_same_text() {
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
        let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
        for saved in [
            marked.clone().into_bytes(),
            little(&marked),
            big(&marked),
            little(CLEAN),
            big(CLEAN),
            CLEAN.replace('\n', "\r").into_bytes(),
            CLEAN.trim_end().into(),
            format!("{CLEAN}\x1a").into_bytes(),
            WINDOWS_1252.encode(CLEAN).0.into_owned(),
        ] {
            assert_eq!(decode(&saved).as_deref(), Ok(CLEAN), "{saved:?}");
        }
    }

    #[test]
    fn a_no_break_space_stays_only_in_a_string() {
        assert_eq!(decode("f(\u{a0}\"\u{a0}\");\n".as_bytes()).unwrap(), "f( \"\u{a0}\");\n");
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert_eq!(decode(b"%PDF-1.7"), Err("a PDF"));
        assert_eq!(decode(b"\x01\0\0\0\0\0\x02\x03"), Err("binary data"));
    }
}
