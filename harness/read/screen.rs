//! Output as a person sees it on a terminal.

const TAB_STOP: usize = 8;

/// Applies carriage returns, backspaces, tabs and erasing within a line, and drops colours. Clearing the
/// screen takes back nothing that was shown: like any other jump of the cursor, it starts a new line.
pub fn text(bytes: &[u8]) -> String {
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let printed = String::from_utf8_lossy(bytes);
    let (mut screen, mut rest) = (Screen::default(), &*printed);
    while let Some(c) = rest.chars().next() {
        let length = escape_length(rest.as_bytes()).unwrap_or(c.len_utf8());
        match c {
            '\x1b' => screen.escape(&rest[1..length]),
            '\n' | '\x0b' | '\x0c' => screen.end_line(),
            '\r' => screen.column = 0,
            '\x08' => screen.column = screen.column.saturating_sub(1),
            '\t' => (screen.column % TAB_STOP..TAB_STOP).for_each(|_| screen.put(' ')),
            '’' => screen.put('\''),
            '−' => screen.put('-'),
            // These take no room.
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {}
            _ if c.is_control() => {}
            _ => screen.put(if c.is_whitespace() { ' ' } else { c }),
        }
        rest = &rest[length..];
    }
    screen.done + &String::from_iter(screen.line)
}

#[derive(Default)]
struct Screen {
    done: String,
    line: Vec<char>,
    column: usize,
}

impl Screen {
    fn put(&mut self, c: char) {
        if self.line.len() <= self.column {
            self.line.resize(self.column + 1, ' ');
        }
        self.line[self.column] = c;
        self.column += 1;
    }

    fn end_line(&mut self) {
        self.done.extend(self.line.drain(..).chain(['\n']));
        self.column = 0;
    }

    /// `code` is what follows the escape byte.
    fn escape(&mut self, code: &str) {
        let count = || usize::from(code[1..code.len() - 1].parse::<u8>().unwrap_or(1).max(1));
        match code.as_bytes() {
            b"[K" | b"[0K" => self.line.truncate(self.column),
            b"[1K" => self.line.iter_mut().take(self.column + 1).for_each(|c| *c = ' '),
            b"[2K" => self.line.clear(),
            [b'[', .., b'C'] => self.column += count(),
            [b'[', .., b'D'] => self.column = self.column.saturating_sub(count()),
            [b'[', .., b'G'] => self.column = count() - 1,
            [b'[', .., b'm' | b'h' | b'l'] | [b'(', _] => {}
            _ if self.line.is_empty() => {}
            _ => self.end_line(),
        }
    }
}

/// The length of the complete escape sequence that `bytes` start with. One that is not closed has none, and
/// so swallows nothing.
pub fn escape_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [0x1b, b'[', rest @ ..] => {
            let last = rest.iter().position(|byte| !(0x21..0x40).contains(byte))?;
            (0x40..0x7f).contains(&rest[last]).then_some(last + 3)
        }
        [0x1b, b'(', b'A'..=b'Z' | b'0', ..] => Some(3),
        [0x1b, b'c' | b'7' | b'8' | b'=' | b'>', ..] => Some(2),
        _ => None,
    }
}

pub fn is_colour(escape: &[u8]) -> bool {
    escape.starts_with(b"\x1b[") && escape.ends_with(b"m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_wiped_within_a_line_is_gone() {
        assert_eq!(text(b"10%\r50%\r   \rok\r\n"), "ok \n");
        assert_eq!(text(b"wait 3\x082\x081\r\x1b[Kgo"), "go");
        assert_eq!(text(b"99\x1b[2K\x1b[1G7"), "7");
    }

    #[test]
    fn the_cursor_moves_within_a_line() {
        assert_eq!(text(b"123\x1b[2D9\x1b[3C7"), "193  7");
        assert_eq!(text(b"wait\x1b[1K5"), "    5");
    }

    #[test]
    fn typographic_marks_are_read_as_plain_ones() {
        assert_eq!(text("\u{feff}it’s −5".as_bytes()), "it's -5");
    }

    #[test]
    fn clearing_the_screen_takes_nothing_back() {
        assert_eq!(text(b"\x1b[38;5;45m53\x1b[0m\x1b[2J\x1b[H7"), "53\n7");
    }

    #[test]
    fn an_unclosed_escape_swallows_nothing() {
        assert_eq!(text(b"a\x1b[ 6\t\0b"), "a\n[ 6     b");
    }
}
