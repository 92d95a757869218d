//! Makes a stranger's text safe to show: control bytes are spelled out, never passed on.

use std::fmt::Write;

/// Spells out invalid bytes, and characters that act rather than show. Newlines and tabs stay.
pub fn visible(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => shown.write_char(c),
                '\x1b' => shown.write_str("\\e"),
                '\r' => shown.write_str("\\r"),
                '\0' => shown.write_str("\\0"),
                _ if c.is_ascii_control() => write!(shown, "\\x{:02x}", c as u32),
                _ if acts(c) => write!(shown, "\\u{{{:x}}}", c as u32),
                _ => shown.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// C1 controls, line separators, text-direction overrides, and what XML forbids.
fn acts(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_bytes_are_spelled_out() {
        assert_eq!(visible(b"a\x1b[2J\0\x07\xff\r\n\t\xc3\xa9"), "a\\e[2J\\0\\x07\\xff\\r\n\té");
        assert_eq!(visible("\u{9b}\u{202e}\u{ffff}".as_bytes()), "\\u{9b}\\u{202e}\\u{ffff}");
    }
}
