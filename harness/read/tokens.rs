//! The one tokeniser: words, marks, and numbers as people print them.

use std::ops::Range;

const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    /// Its bytes in the text. A number's include its sign.
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// Letters, with any apostrophes between them.
    Word,
    Number(Number),
    /// Any other character but a space.
    Mark,
    LineEnd,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    /// `-0.00` is 0.
    pub value: f64,
    /// How many decimal places it is given to: 2 for `1.25`, and -5 for `1.25E7`.
    pub decimals: i32,
    /// Its minus follows a colon, as in `Total:-5`, and so may be part of the label.
    pub is_sign_doubtful: bool,
    /// The digits of a whole number that is too long for `value` to hold exactly.
    long: Option<Box<str>>,
}

impl Number {
    /// The one number that a text consists of.
    pub fn parse(text: &str) -> Option<Self> {
        let mut found = tokens(text).into_iter().filter(|token| token.kind != Kind::Mark);
        match (found.next()?.kind, found.next()) {
            (Kind::Number(number), None) => Some(number),
            _ => None,
        }
    }

    /// Whether both have exactly the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_digits = self.long.is_none() || other.long.is_none() || self.long == other.long;
        same_digits && (self.value == other.value || self.value.is_nan() && other.value.is_nan())
    }
}

impl Token {
    pub fn number(&self) -> Option<&Number> {
        if let Kind::Number(number) = &self.kind { Some(number) } else { None }
    }
}

/// The tokens of a screen's text. `1,250` is one number.
pub fn tokens(text: &str) -> Vec<Token> {
    split(text, true)
}

/// As [`tokens`], but a comma always parts two numbers, as in the list `100,200`.
pub fn tokens_with_commas_apart(text: &str) -> Vec<Token> {
    split(text, false)
}

/// The value of a small number that is written out, such as "nine".
pub fn number_word(word: &str) -> Option<i64> {
    let times = ["", "once", "twice"];
    let place = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    place(&NUMBER_WORDS).or_else(|| place(&times)).map(|at| at as i64)
}

fn split(text: &str, groups: bool) -> Vec<Token> {
    let (mut found, mut at) = (Vec::with_capacity(text.len() / 2), 0);
    while let Some(c) = text[at..].chars().next() {
        let (end, kind) = match c {
            '\n' => (at + 1, Kind::LineEnd),
            _ if c.is_whitespace() => {
                at += c.len_utf8();
                continue;
            }
            _ => match number_at(text, at, groups) {
                Some((end, number)) => (end, Kind::Number(number)),
                None if c.is_alphabetic() => (word_end(text, at), Kind::Word),
                None => (at + c.len_utf8(), Kind::Mark),
            },
        };
        found.push(Token { span: at..end, kind });
        at = end;
    }
    found
}

fn word_end(text: &str, start: usize) -> usize {
    let is_inside = |at: usize, c: char| {
        c.is_alphabetic() || c == '\'' && text[start + at + 1..].starts_with(char::is_alphabetic)
    };
    text[start..].char_indices().find(|&(at, c)| !is_inside(at, c)).map_or(text.len(), |(at, _)| start + at)
}

/// The number that starts here, and where it ends.
fn number_at(text: &str, start: usize, groups: bool) -> Option<(usize, Number)> {
    let bytes = text.as_bytes();
    if !matches!(bytes[start], b'0'..=b'9' | b'-' | b'.' | b'i' | b'I' | b'n' | b'N') {
        return None;
    }
    let before = text[..start].chars().next_back();
    // A dash between two things, or in a row of dashes, is no sign. The same goes for a point.
    let is_joined = before.is_some_and(|c| c.is_alphanumeric() || c == char::from(bytes[start]));
    let is_negative = bytes[start] == b'-';
    if is_joined && !bytes[start].is_ascii_digit() {
        return None;
    }
    let unsigned =
        if is_negative { text[start + 1..].trim_start_matches(['$', '£', '€']) } else { &text[start..] };
    let first = text.len() - unsigned.len();
    let digits =
        |from: usize| from + bytes[from.min(bytes.len())..].iter().take_while(|b| b.is_ascii_digit()).count();
    let digits_after = |at: usize, mark: u8| {
        Some(digits(at + 1)).filter(|&end| bytes.get(at) == Some(&mark) && end > at + 1)
    };

    let mut end = digits(first);
    if groups && (1..=3).contains(&(end - first)) && bytes[first] != b'0' {
        while let Some(next) = digits_after(end, b',').filter(|&next| next == end + 4) {
            end = next;
        }
    }
    let whole = end;
    end = digits_after(end, b'.').unwrap_or(end);
    let mut decimals = (end - whole).saturating_sub(1) as i32;
    if end == first {
        end = word_end(text, first);
        ["inf", "infinity", "nan"].iter().find(|word| word.eq_ignore_ascii_case(&text[first..end]))?;
    } else if let Some(b'e' | b'E') = bytes.get(end) {
        let from = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if (1..=3).contains(&(digits(from) - from)) {
            decimals -= text[end + 1..digits(from)].parse::<i32>().ok()?;
            end = digits(from);
        }
    }
    let written = &text[first..end];
    let size: f64 = written.parse().or_else(|_| written.replace(',', "").parse()).ok()?;
    let is_long = size >= 2f64.powi(f64::MANTISSA_DIGITS as i32) && whole > first;
    let is_whole = bytes[whole..end].iter().all(|byte| matches!(byte, b'.' | b'0'));
    let number = Number {
        value: if is_negative { -size + 0.0 } else { size },
        decimals,
        is_sign_doubtful: is_negative && before == Some(':'),
        long: (is_long && is_whole)
            .then(|| text[first..whole].trim_start_matches('0').replace(',', "").into()),
    };
    Some((end, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(tokens: &[Token]) -> Vec<f64> {
        tokens.iter().filter_map(Token::number).map(|number| number.value).collect()
    }

    #[test]
    fn numbers_are_read_as_people_print_them() {
        let read = values(&tokens("-$5.50 1.25E7 1,250 -0.00 -inf (-9) .5 19in 3. info"));
        assert_eq!(read, [-5.5, 1.25e7, 1250.0, 0.0, f64::NEG_INFINITY, -9.0, 0.5, 19.0, 3.0]);
    }

    #[test]
    fn a_dash_or_a_point_between_things_belongs_to_no_number() {
        assert_eq!(values(&tokens("1-11 --3 wait...5 no.7 4,5")), [1.0, 11.0, 3.0, 5.0, 7.0, 4.0, 5.0]);
        assert_eq!(values(&tokens_with_commas_apart("100,200")), [100.0, 200.0]);
        assert!(tokens("Total:-5")[2].number().unwrap().is_sign_doubtful);
    }

    #[test]
    fn whole_numbers_are_exact_at_any_length() {
        let same = |a, b| Number::parse(a).unwrap().is_same(&Number::parse(b).unwrap());
        assert!(same("4052555153018976267", "4,052,555,153,018,976,267.00") && same("2.50", "2.5"));
        assert!(!same("4052555153018976267", "4052555153018976268"));
    }

    #[test]
    fn words_keep_their_apostrophes() {
        let text = "Jim's 'año'";
        let parts: Vec<&str> = tokens(text).into_iter().map(|token| &text[token.span]).collect();
        assert_eq!(parts, ["Jim's", "'", "año", "'"]);
    }
}
