//! Compares two outputs by their wording: `text` and `exact`, and the lines of a `layout`.

use crate::read::screen;
use crate::read::tokens::{Kind, Number, tokens_with_commas_apart};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// A comparison, with the suite's settings for it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Comparison {
    pub compare: Compare,
    pub tolerance: f64,
    pub free_indentation: bool,
}

/// What is compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unit {
    Byte(u8),
    Char(char),
    /// Kept whole, so that "1 2" is not "12".
    Number(String),
}

impl Comparison {
    pub fn new(compare: Compare, suite: &Suite, case: &Case) -> Self {
        let tolerance = case.tolerance.unwrap_or(suite.tolerance);
        Self { compare, tolerance, free_indentation: suite.free_indentation }
    }

    pub fn is_same(&self, expected: &[u8], observed: &[u8]) -> bool {
        self.are_same(&self.units(expected), &self.units(observed))
    }

    /// Whether `observed` is these pieces in order, with anything between one and the next.
    pub fn fits(&self, pieces: &[Vec<u8>], observed: &[u8]) -> bool {
        let observed = self.units(observed);
        let mut rest = observed.as_slice();
        for (at, piece) in pieces.iter().map(|piece| self.units(piece)).enumerate() {
            let Some(slack) = rest.len().checked_sub(piece.len()) else { return false };
            let first = if at + 1 == pieces.len() { slack } else { 0 };
            let fits = |&start: &usize| self.are_same(&piece, &rest[start..start + piece.len()]);
            let Some(start) = (first..=if at == 0 { 0 } else { slack }).find(fits) else { return false };
            rest = &rest[start + piece.len()..];
        }
        true
    }

    pub fn are_same(&self, expected: &[Unit], observed: &[Unit]) -> bool {
        let is_same = |pair: (&Unit, &Unit)| match pair {
            (Unit::Number(a), Unit::Number(b))
                if self.tolerance > 0.0 && (a.contains('.') || b.contains('.')) =>
            {
                a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b)| is_within(a, b, self.tolerance))
            }
            (a, b) => a == b,
        };
        expected.len() == observed.len() && expected.iter().zip(observed).all(is_same)
    }

    pub fn units(&self, bytes: &[u8]) -> Vec<Unit> {
        match self.compare {
            Compare::Exact => {
                let is_free = |byte: &&u8| self.free_indentation && matches!(byte, b' ' | b'\t');
                let lines = bytes.split_inclusive(|&byte| byte == b'\n');
                lines.flat_map(|line| line.iter().skip_while(is_free)).map(|&byte| Unit::Byte(byte)).collect()
            }
            Compare::Layout => {
                let text = screen::text(bytes);
                let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
                lines.flat_map(|line| line.chars().chain(['\n'])).map(Unit::Char).collect()
            }
            Compare::Text | Compare::Behaviour => self.words(&screen::text(bytes).to_lowercase()),
        }
    }

    fn words(&self, text: &str) -> Vec<Unit> {
        let mut units = Vec::new();
        for token in tokens_with_commas_apart(text) {
            let written = &text[token.span];
            match token.kind {
                Kind::LineEnd => {}
                Kind::Number(number) if number.value.is_finite() => {
                    let digits = written.trim_start_matches(['-', '$', '£', '€']);
                    // Only a tolerance needs the sign in its number. Otherwise "5 -3" is "5 - 3".
                    let (is_negative, is_signed) = (number.value < 0.0, self.tolerance > 0.0);
                    let marks = written[..written.len() - digits.len()].chars();
                    units.extend(marks.filter(|&c| c != '-' || is_negative && !is_signed).map(Unit::Char));
                    units.push(Unit::Number(
                        [if is_negative && is_signed { "-" } else { "" }, digits].concat(),
                    ));
                }
                _ => units.extend(written.chars().map(Unit::Char)),
            }
        }
        units
    }
}

/// Allows for decimals not being exact in binary: 0.31 is within 0.01 of 0.3.
fn is_within(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * (1.0 + 1e-9)
}

/// Whether a number has the expected value: within the tolerance, or with more decimals that round to it.
pub fn has_value(observed: &Number, expected: &Number, tolerance: f64) -> bool {
    let is_finer = expected.decimals > 0 && observed.decimals > expected.decimals;
    let rounding = if is_finer { 0.5 * 10f64.powi(-expected.decimals) } else { 0.0 };
    // Digits beyond those that a C `float` holds differ between right programs.
    let noise = expected.value.abs() * 2.0 * f64::from(f32::EPSILON);
    let noise = if expected.decimals > 2 && observed.decimals > 2 { noise } else { 0.0 };
    let room = tolerance.max(rounding + noise);
    observed.is_same(expected)
        || room > 0.0 && room.is_finite() && is_within(observed.value, expected.value, room)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by(compare: Compare, tolerance: f64) -> Comparison {
        Comparison { compare, tolerance, free_indentation: false }
    }

    #[test]
    fn text_frees_spacing_case_and_the_sign_of_zero() {
        let text = by(Compare::Text, 0.0);
        assert!(text.is_same(b"Sum: 5 - 3, 0.00\n", b"\n SUM :5 -3,-0.00"));
        assert!(!text.is_same(b"1 2", b"12") && !text.is_same(b"3", b"-3") && !text.is_same(b"1.5", b"1.50"));
        assert!(!by(Compare::Exact, 0.0).is_same(b"a b\n", b"a b"));
    }

    #[test]
    fn by_text_a_tolerance_holds_only_for_decimals() {
        let text = by(Compare::Text, 1.0);
        assert!(text.is_same(b"-0.4", b"0.5") && !text.is_same(b"4", b"5"));
    }

    #[test]
    fn anything_may_stand_between_pieces() {
        let pieces = [b"a".to_vec(), b"c".to_vec()];
        assert!(
            by(Compare::Text, 0.0).fits(&pieces, b"a b c") && !by(Compare::Text, 0.0).fits(&pieces, b"a c d")
        );
    }

    #[test]
    fn more_decimals_are_fine_and_fewer_are_not() {
        let has = |a, b| has_value(&Number::parse(a).unwrap(), &Number::parse(b).unwrap(), 0.0);
        assert!(has("7.027397", "7.03") && has("7.5", "7.50") && has("1234.567749", "1234.567800"));
        assert!(!has("7.0", "7.03") && !has("7.4", "7") && !has("7.036", "7.03"));
    }
}
