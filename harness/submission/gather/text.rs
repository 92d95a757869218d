//! Turns a source file, however an editor saved it, into UTF-8 with the same line numbers.

use crate::model::decode::{NotText, decode};
use crate::model::language::Language;
use crate::submission::language::toolchain;

/// The text of a file, or what is wrong with it, in words that follow its name.
pub fn read(bytes: &[u8], language: Language) -> Result<String, String> {
    if let Some(kind) = disguised(bytes) {
        return Err(format!("is {kind}, not {language} source. Save the code as plain text"));
    }
    let (text, _) = decode(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\x1a']);
    // Compilers pass over a stray NUL.
    if text.matches('\0').count() * 20 > text.len() {
        return Err(NotText.to_string());
    }
    let mut text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(toolchain(language).tidy(text))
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
            CLEAN.replace('\n', "\r").into_bytes(),
            CLEAN.trim_end().into(),
            format!("{CLEAN}\x1a").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(),
        ] {
            assert_eq!(read(&saved, Language::C).as_deref(), Ok(CLEAN), "{saved:?}");
        }
    }

    #[test]
    fn a_no_break_space_stays_only_in_a_string() {
        assert_eq!(read("f(\u{a0}\"\u{a0}\");\n".as_bytes(), Language::C).unwrap(), "f( \"\u{a0}\");\n");
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert!(read(b"%PDF-1.7", Language::C).unwrap_err().starts_with("is a PDF, not C source"));
        assert!(read(b"i\0n\0t\0", Language::C).unwrap_err().ends_with("Save it as plain text, in UTF-8"));
    }
}
