//! The output of one step, as text to read facts from.

use std::ops::Range;
use std::sync::OnceLock;

use crate::suite::Suite;

const NUMBER_WORDS: &[(&str, u8)] = &[
    ("zero", 0),
    ("one", 1),
    ("once", 1),
    ("two", 2),
    ("twice", 2),
    ("three", 3),
    ("four", 4),
    ("five", 5),
    ("six", 6),
    ("seven", 7),
    ("eight", 8),
    ("nine", 9),
    ("ten", 10),
    ("eleven", 11),
    ("twelve", 12),
];

#[derive(Debug, Default)]
pub struct Window {
    pub raw: Vec<u8>,
    text: OnceLock<String>,
    numbers: OnceLock<Vec<Number>>,
}

/// A number in a window's text.
#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    pub size: f64,
    /// A minus sign stands before it.
    pub minus: bool,
    pub span: Range<usize>,
    /// It is part of a label, such as "round 2".
    pub is_label: bool,
    /// It is written in digits.
    pub in_digits: bool,
}

impl Window {
    pub fn new(raw: Vec<u8>) -> Self {
        Self { raw, ..Self::default() }
    }

    /// In lower case, without escape sequences.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| plain(&self.raw).to_lowercase())
    }

    pub fn numbers(&self, suite: &Suite) -> &[Number] {
        self.numbers.get_or_init(|| {
            let mut numbers = numbers(self.text());
            let labels = suite.labels.iter().filter(|_| !numbers.is_empty());
            let found = labels.flat_map(|labels| labels.regex().captures_iter(self.text().as_bytes()));
            let spans: Vec<_> = found
                .map(|all| all.iter().skip(1).flatten().next().unwrap_or(all.get_match()).range())
                .collect();
            for number in &mut numbers {
                let at = spans.partition_point(|span| span.end <= number.span.start);
                number.is_label = spans.get(at).is_some_and(|span| span.contains(&number.span.start));
            }
            numbers
        })
    }

    /// Whether it holds a word that only an error message would.
    pub fn complains(&self) -> bool {
        ["invalid", "error", "not valid"].iter().any(|words| self.text().contains(words))
    }

    /// The last line that is not blank, with its numbers masked: what the program asks with.
    pub fn prompt(&self) -> String {
        masked(self.text().lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default())
    }
}

/// The text with each run of digits as `#`, and spacing made uniform.
pub fn masked(text: &str) -> String {
    let mut chars: Vec<char> = text.chars().map(|c| if c.is_ascii_digit() { '#' } else { c }).collect();
    chars.dedup_by(|a, b| *a == '#' && *b == '#');
    chars.into_iter().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Output as it reads: colours are dropped, and other escapes and controls only separate.
/// An escape that is not closed swallows nothing.
pub fn plain(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let (mut plain, mut rest) = (String::with_capacity(text.len()), &*text);
    while let Some(c) = rest.chars().next() {
        let length = escape_length(rest.as_bytes()).unwrap_or(c.len_utf8());
        match c {
            '\x1b' if is_colour(&rest.as_bytes()[..length]) => {}
            '\0' | '\x07' => {}
            '\r' if rest.starts_with("\r\n") => {}
            '\x1b' | '\r' | '\n' | '\x0c' => plain.push('\n'),
            '’' => plain.push('\''),
            '−' => plain.push('-'),
            _ if c.is_control() || c.is_whitespace() => plain.push(' '),
            _ => plain.push(c),
        }
        rest = &rest[length..];
    }
    plain
}

/// The length of the complete escape sequence that `bytes` start with.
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

fn numbers(text: &str) -> Vec<Number> {
    let bytes = text.as_bytes();
    let run = |from: usize, kind: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| kind(byte)).count()
    };
    let (mut found, mut at) = (Vec::new(), 0);
    let mut push = |size: Option<f64>, span: Range<usize>, in_digits| {
        let before = |back: usize| span.start.checked_sub(back).map(|at| bytes[at]);
        let minus =
            before(1) == Some(b'-') && !before(2).is_some_and(|b| b.is_ascii_alphanumeric() || b == b'-');
        found.extend(size.map(|size| Number { size, minus, span, is_label: false, in_digits }));
    };
    while at < bytes.len() {
        let start = at;
        if bytes[at].is_ascii_digit() {
            at = run(at, u8::is_ascii_digit);
            let digits_after =
                |at: usize, mark| (bytes.get(at) == Some(&mark)).then(|| run(at + 1, u8::is_ascii_digit));
            // 1,287 is read both as one number and as two.
            let mut end = at;
            while let Some(next) =
                digits_after(end, b',').filter(|&next| next == end + 4 && next < start + 20)
            {
                end = next;
            }
            if end > at {
                let end = digits_after(end, b'.').filter(|&last| last > end + 1).unwrap_or(end);
                push(text[start..end].replace(',', "").parse().ok(), start..end, true);
            }
            // So is .5, since its point may be the end of a sentence.
            if bytes[..start].ends_with(b".")
                && !bytes[..start - 1].last().is_some_and(|&b| b == b'.' || b.is_ascii_alphanumeric())
            {
                push(text[start - 1..at].parse().ok(), start - 1..at, true);
            }
            at = digits_after(at, b'.').filter(|&end| end > at + 1).unwrap_or(at);
            if let [b'e', b'+' | b'-', b'0'..=b'9', ..] = bytes[at..] {
                at = run(at + 2, u8::is_ascii_digit);
            }
            push(text[start..at].parse().ok(), start..at, true);
        } else if bytes[at].is_ascii_alphabetic() {
            at = run(at, u8::is_ascii_alphabetic);
            let word = NUMBER_WORDS.iter().find(|(word, _)| *word == &text[start..at]);
            push(word.map(|&(_, size)| size.into()), start..at, false);
        } else {
            at += 1;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_through_colours_words_and_separators() {
        let text =
            plain(b"\x1b[38;5;45m53\x1b[0m\" 1-11 (-9) two 2.50, 1,287\x1b[2J7\x1b[5;1H8 \x1b[ 6\xff4");
        let read: Vec<f64> = numbers(&text).iter().map(|n| if n.minus { -n.size } else { n.size }).collect();
        assert_eq!(read, [53.0, 1.0, 11.0, -9.0, 2.0, 2.5, 1287.0, 1.0, 287.0, 7.0, 8.0, 6.0, 4.0]);
    }
}
