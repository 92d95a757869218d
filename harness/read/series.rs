//! Finds the numbers that are only one of many: the marks of a ruler or an axis, and the items of a long list or table.
//! Nearly any draw is among them by chance.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token, number_word};
use crate::model::thresholds::{LONGEST_ROW, MOST_ALIKE, SHORTEST_SCALE};

/// A word or a number of a line.
pub struct Part<'a> {
    /// `#` for digits.
    pub word: &'a str,
    /// With the word right before it, if there is one.
    pub number: Option<(&'a str, f64)>,
    pub end: usize,
    /// It has a minus, or a dash that may be one.
    pub has_dash: bool,
}

/// The parts of a line. A ruler or a count-down is one word, whatever its length. Its last mark may be what it
/// counts to, and stays unless another number follows at once.
pub fn parts<'a>(text: &'a str, line: impl Iterator<Item = &'a Token>) -> Vec<Part<'a>> {
    const SCALE: &str = "~";
    let (mut parts, mut label) = (Vec::with_capacity(line.size_hint().1.unwrap_or(0)), "");
    for token in line.filter(|token| token.kind != Kind::Mark) {
        let written = &text[token.span.clone()];
        let number = value(token, written).map(|value| (label, value));
        label = if number.is_some() { "" } else { written };
        parts.push(Part {
            word: if token.kind == Kind::Word { written } else { "#" },
            number,
            end: token.span.end,
            has_dash: token.number().is_some_and(|number| number.value < 0.0),
        });
    }
    let numbers = parts.iter().map(|part| part.number).filter(Option::is_some);
    if numbers.clone().count() < SHORTEST_SCALE {
        return parts;
    }
    let numbers = Vec::from_iter(numbers);
    let marks = on_a_scale(&numbers);
    let is_inner = |at: usize| {
        numbers.get(at + 1).is_some_and(|next| marks[at + 1] || next.is_some_and(|it| it.0.is_empty()))
    };
    let mut marks = (0..numbers.len()).map(|at| marks[at] && is_inner(at));
    for part in parts.iter_mut().filter(|part| part.number.is_some() && marks.next() == Some(true)) {
        (part.word, part.number) = (SCALE, None);
    }
    parts.dedup_by(|a, b| a.word == SCALE && b.word == SCALE);
    parts
}

/// Says whether the number at a line and a place is in a series. Each row is a line's form and its numbers.
pub fn series<F: Hash + Eq>(rows: &[(F, Vec<Part>)]) -> impl Fn(usize, usize) -> bool {
    let column = |at: usize| on_a_scale(&Vec::from_iter(rows.iter().map(|(_, row)| row.get(at)?.number)));
    let width = rows.iter().map(|(_, row)| row.len().min(LONGEST_ROW)).max().unwrap_or(0);
    let (axes, mut alike) = (Vec::from_iter((0..width).map(column)), FxHashMap::<&F, usize>::default());
    rows.iter().for_each(|(form, _)| *alike.entry(form).or_default() += 1);
    move |line: usize, at: usize| {
        // An axis with a mark for every value shows a draw exactly, by the words beside that mark.
        let value = |line: usize| Some(rows.get(line)?.1.get(at)?.number?.1);
        let is_next = |other: usize| value(line).zip(value(other)).is_some_and(|(a, b)| (a - b).abs() == 1.0);
        rows[line].1.len() > LONGEST_ROW
            || alike[&rows[line].0] > MOST_ALIKE
            || axes[at][line] && !is_next(line + 1) && !is_next(line.wrapping_sub(1))
    }
}

/// For each number, whether it is one of several in a row that rise or fall by the same step. One with a word of its
/// own before it is no part of a scale, as in "3, 4, 5, peak 6".
fn on_a_scale(numbers: &[Option<(&str, f64)>]) -> Vec<bool> {
    let mut found = vec![false; numbers.len()];
    for (at, row) in numbers.windows(SHORTEST_SCALE).enumerate() {
        let step = |pair: &[Option<(&str, f64)>]| {
            let (before, after) = pair[0].zip(pair[1])?;
            Some(after.1 - before.1).filter(|&step| before.0 == after.0 && step != 0.0)
        };
        if step(row).is_some() && row.windows(2).all(|pair| step(pair) == step(row)) {
            found[at..at + SHORTEST_SCALE].fill(true);
        }
    }
    found
}

/// A number in digits or in words. It stays small enough to add and subtract.
fn value(token: &Token, text: &str) -> Option<f64> {
    let limit = f64::from(u32::MAX);
    // These say how often, as in "throwing once more", and are no amount.
    let is_count = matches!(text, "once" | "twice");
    let digits =
        token.number().map(|number| if number.is_sign_doubtful { -number.value } else { number.value });
    digits
        .map(|value| value.clamp(-limit, limit))
        .or_else(|| Some(number_word(text).filter(|_| !is_count)? as f64))
}

#[cfg(test)]
mod tests {
    use crate::read::output::Output;

    /// The numbers that are in no series.
    fn single(text: &str) -> Vec<i64> {
        let numbers = Output::new(text.as_bytes(), &[]).numbers.into_iter();
        numbers.filter(|it| !it.is_in_series).map(|it| it.value).collect()
    }

    #[test]
    fn a_scale_has_five_marks_with_one_step_and_one_label() {
        assert_eq!(single("40 |\n30 |\n20 | ball 28\n   |\n10 |\n0 |\n+2"), [28, 2]);
        assert_eq!(single("0 in\n2 in\n4 in\n6 in\n8 in\npeak 10 in"), [10]);
        assert_eq!(single(&((0..9).map(|y| format!("{y} in\n")).collect::<String>() + "9 in, the top")), [9]);
        assert_eq!([single("0 1 2 3 5").len(), single("7 7 7 7 7").len()], [5, 5]);
    }

    #[test]
    fn the_length_of_a_ruler_does_not_change_the_slot_after_it() {
        let [short, long] = ["0..4..8..12..16.@ 17 in", "0..4..8..12..16..20@ 20 in"]
            .map(|it| Output::new(it.as_bytes(), &[]));
        assert_eq!((short.numbers[0].value, short.numbers[0].slot), (17, long.numbers[0].slot));
    }

    #[test]
    fn a_long_list_or_table_is_a_series() {
        assert_eq!(single(&format!("threw 7\nso far {}", "3, 41, ".repeat(9))), [7]);
        assert_eq!(single(&format!("{}peak 9", "y = 0\ny = 8\n".repeat(4))), [9]);
    }
}
