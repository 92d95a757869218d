//! The `layout` comparison: finds the drawing in the reference's output, and looks for it in a program's.

use std::collections::BTreeSet;

use super::lesson::Kind;
use crate::read::printout::{Printout, Step, words_of};
use crate::read::tokens::{Kind as Token, tokens};

/// How a program's drawing differs.
#[derive(Debug, Clone, PartialEq)]
pub enum Difference {
    /// The row that is not as it should be, from 1.
    Row(usize),
    ExtraRows,
}

/// The lines of a step, without its prompts and the spaces at their ends.
fn lines(step: &Step) -> Vec<String> {
    step.body().lines().map(|line| line.trim_end().to_owned()).collect()
}

/// Whether a line is a sentence, and not a row of a drawing.
fn is_caption(line: &str) -> bool {
    let words = words_of(line).filter(|word| BTreeSet::from_iter(word.chars()).len() > 1);
    match words.count() {
        0 => false,
        1 => line.ends_with(['.', '!']) || line.contains([':', '=']),
        _ => true,
    }
}

/// What the reference draws after each line: all from its first row to its last.
pub fn drawings(run: &Printout) -> Vec<Vec<String>> {
    let steps = || run.steps.iter().skip(run.last().min(1)).map(lines);
    let cut = |is_row: &dyn Fn(&String) -> bool| -> Vec<Vec<String>> {
        let part = |lines: Vec<String>| {
            Some(lines[lines.iter().position(is_row)?..=lines.iter().rposition(is_row)?].to_vec())
        };
        steps().filter_map(part).collect()
    };
    let drawn = cut(&|line| !line.is_empty() && !is_caption(line));
    // A table with words in every row is all drawing.
    if drawn.is_empty() && steps().any(|lines| lines.len() > 2) {
        cut(&|line| !line.is_empty())
    } else {
        drawn
    }
}

/// Whether these runs are drawings, or grids of numbers.
pub fn kind(runs: &[&Printout]) -> Option<Kind> {
    let all: Vec<Vec<String>> = runs.iter().flat_map(|run| drawings(run)).collect();
    let shape = |rows: &Vec<String>| {
        let is_art = |row: &&String| {
            let is_stroke =
                |it: &[u8]| it[0] == it[1] && it[1] == it[2] && it[0].is_ascii_punctuation() && it[0] != b'.';
            !row.contains(char::is_alphanumeric)
                || !is_caption(row) && row.as_bytes().windows(3).any(is_stroke)
        };
        let art = rows
            .iter()
            .filter(is_art)
            .filter(|row| !row.is_empty() && !matches!(row.trim(), "[]" | "{}" | "()"));
        BTreeSet::from_iter(art.map(|row| row.replace(char::is_alphanumeric, "")))
    };
    let is_indented = |rows: &Vec<String>| {
        let rows = rows.iter().filter(|row| !row.is_empty());
        BTreeSet::from_iter(rows.map(|row| row.len() - row.trim_start().len())).len() > 2
    };
    let is_grid = |rows: &&Vec<String>| {
        let counts = rows
            .iter()
            .map(|row| tokens(row))
            .map(|all| all.iter().all(|it| matches!(it.kind, Token::Number(_))).then_some(all.len()));
        counts
            .collect::<Option<Vec<usize>>>()
            .is_some_and(|counts| counts.len() > 1 && counts.iter().any(|&n| n > 1))
    };
    // Two lines that are the same in every run but for their numbers are two answers.
    let widths = |rows: &Vec<String>| Vec::from_iter(rows.iter().map(|row| row.split_whitespace().count()));
    let grows = BTreeSet::from_iter(all.iter().map(Vec::len)).len() > 1
        || all.iter().all(|rows| BTreeSet::from_iter(widths(rows)).len() == 1);
    let shapes = BTreeSet::from_iter(all.iter().map(shape).filter(|shape| !shape.is_empty()));
    if shapes.len() > 1
        || all.iter().any(is_indented) && !all.iter().all(|rows| BTreeSet::from_iter(widths(rows)).len() == 1)
    {
        Some(Kind::Drawing)
    } else {
        (grows && all.iter().filter(is_grid).count() * 2 >= runs.len().max(1)).then_some(Kind::Grid)
    }
}

/// With `is_grid`, the spacing within a row is free.
pub fn difference(reference: &Printout, program: &Printout, is_grid: bool) -> Option<Difference> {
    let squeezed = |row: String| if is_grid { Vec::from_iter(row.split_whitespace()).join(" ") } else { row };
    let drawings: Vec<Vec<String>> =
        drawings(reference).into_iter().map(|it| it.into_iter().map(squeezed).collect()).collect();
    let mut shown: Vec<String> =
        program.steps.iter().skip(reference.last().min(1)).flat_map(lines).map(squeezed).collect();
    let mut from = 0;
    for rows in &drawings {
        let alike = |start: usize| shown[start..].iter().zip(rows).take_while(|(a, b)| a == b).count();
        let Some(start) = (from..shown.len()).find(|&start| alike(start) == rows.len()) else {
            return Some(Difference::Row(1 + (from..shown.len()).map(alike).max().unwrap_or(0)));
        };
        from = start + rows.len();
        shown[start..from].fill(String::new());
    }
    let ink = |c: char| {
        if c.is_ascii_digit() {
            '0'
        } else if c.is_alphabetic() {
            'a'
        } else {
            c
        }
    };
    let inks: BTreeSet<char> =
        drawings.iter().flatten().flat_map(|row| row.chars()).map(ink).chain([' ']).collect();
    let rows = BTreeSet::from_iter(drawings.iter().flatten());
    let own = BTreeSet::from_iter(reference.steps.iter().flat_map(lines).filter(|line| !rows.contains(line)));
    let is_row = |line: &String| match drawings.is_empty() {
        true => !line.contains(char::is_alphabetic),
        false => !is_caption(line) && line.chars().all(|c| inks.contains(&ink(c))),
    };
    shown
        .iter()
        .any(|line| !line.is_empty() && !own.contains(line) && is_row(line))
        .then_some(Difference::ExtraRows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn against(program: &str) -> Option<Difference> {
        difference(&Printout::of("Rows: «2»Here it is:\n\n *\n***\nBye!\n"), &Printout::of(program), false)
    }

    #[test]
    fn prompts_captions_and_trailing_spaces_are_free_and_the_shape_is_not() {
        assert_eq!(against("*** Lab ***\n«2» *  \n***\nArea: 4"), None);
        assert_eq!(against("«2»*\n***\n"), Some(Difference::Row(1)));
        assert_eq!(against("«2» *\n\n***\n"), Some(Difference::Row(2)));
        assert_eq!(against("«2» *\n***\n*****\n"), Some(Difference::ExtraRows));
    }

    #[test]
    fn drawings_and_grids_are_told_from_lists_and_underlines() {
        let of = |a, b| kind(&[&Printout::of(a), &Printout::of(b)]);
        assert_eq!(of("«1»*\n", "«2»*\n**\n"), Some(Kind::Drawing));
        assert_eq!(of("«2»1\n1 2\n", "«3»1\n1 2\n1 2 3\n"), Some(Kind::Grid));
        assert_eq!(of("«2»-----\n1\n2\n", "«3»-----\n1\n2\n3\n"), None);
    }
}
