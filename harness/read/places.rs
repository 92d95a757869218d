//! The places where a program prints numbers, found by their labels over all of its runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::printout::Printout;
use super::rows::{Label, Row, has_comma_list, rows};
use super::tokens::{Number, tokens_with_commas_apart};
use crate::model::thresholds::MOST_COLUMNS;
use crate::suite::pattern::Pattern;

/// A run, and a step of it.
pub type At = (usize, usize);

/// One printed number.
#[derive(Debug, Clone)]
pub struct Shown {
    pub number: Number,
    /// Its bytes in the step's text.
    pub span: Range<usize>,
    /// Where its label starts. Numbers of one row share it.
    pub row: usize,
}

/// What the numbers of a place do from run to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Varies,
    /// It shows on one input only, so there is no telling.
    Once,
    Constant,
    /// It repeats the input from this position on. One below 0 counts from the last number typed.
    Echo(isize),
    Counter,
    Prompt,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub label: Label,
    pub shown: BTreeMap<At, Vec<Shown>>,
    pub nature: Nature,
    /// Its parts, if it mostly holds the same count of numbers: the columns of a table, or the members of a tuple.
    pub columns: Vec<Place>,
}

impl Nature {
    /// Whether the numbers can be there without any work being done.
    pub fn is_idle(self) -> bool {
        !matches!(self, Self::Varies | Self::Once)
    }
}

/// The places of these runs, in the order in which they first show. Numbers that match `ignored` are left out.
pub fn places(runs: &[&Printout], ignored: Option<&Pattern>) -> Vec<Place> {
    let commas_apart = runs.iter().flat_map(|run| &run.steps).any(|step| has_comma_list(&step.text));
    let mut found: BTreeMap<(Label, bool), Vec<(At, Row)>> = BTreeMap::new();
    for (at, run) in runs.iter().enumerate() {
        let typed = run.typed_words();
        for (index, step) in run.steps.iter().enumerate() {
            let mut text = step.text.replace(":--", ": -");
            for captures in ignored.iter().flat_map(|it| it.regex().captures_iter(step.text.as_bytes())) {
                let part = captures.get(1).unwrap_or(captures.get_match()).range();
                if let Some(digits) =
                    text.get(part.clone()).map(|it| it.replace(|c: char| c.is_ascii_digit(), " "))
                {
                    text.replace_range(part, &digits);
                }
            }
            for row in rows(&text, commas_apart, &typed) {
                let key = (row.label.clone(), step.is_prompt(row.numbers[0].1.start));
                found.entry(key).or_default().push(((at, index), row));
            }
        }
    }
    let inputs: Vec<Inputs> = runs.iter().map(|run| Inputs::new(run)).collect();
    let mut places = Vec::from_iter(joined(found).map(|((label, is_prompt), rows)| {
        let place = Place::new(label, &rows, &inputs);
        Place { nature: if is_prompt { Nature::Prompt } else { place.nature }, ..place }
    }));
    places.sort_by_key(|place| place.shown.first_key_value().map(|(&at, all)| (at, all[0].span.start)));
    places
}

type Rows = Vec<(At, Row)>;

/// Joins the places that have the same word next to the number and never show in one run, as "May has 31" and
/// "June has 30" do.
fn joined(found: BTreeMap<(Label, bool), Rows>) -> impl Iterator<Item = ((Label, bool), Rows)> {
    let mut families: BTreeMap<(Label, bool), Vec<(Label, Rows)>> = BTreeMap::new();
    for ((label, is_prompt), rows) in found {
        let near = match label.before.rsplit(' ').next().filter(|word| !word.is_empty()) {
            Some(word) => Label { before: word.into(), after: String::new() },
            None => Label { before: String::new(), after: label.after.split(' ').take(1).collect() },
        };
        families.entry((near, is_prompt)).or_default().push((label, rows));
    }
    families.into_iter().flat_map(|((near, is_prompt), family)| {
        let runs = |rows: &Rows| BTreeSet::from_iter(rows.iter().map(|((run, _), _)| *run));
        let mut seen = BTreeSet::new();
        let is_apart = family.iter().flat_map(|(_, rows)| runs(rows)).all(|run| seen.insert(run));
        let family = match is_apart && family.len() > 1 {
            true => vec![(near, family.into_iter().flat_map(|(_, rows)| rows).collect())],
            false => family,
        };
        family.into_iter().map(move |(label, rows)| ((label, is_prompt), rows))
    })
}

/// The numbers typed in a run, and how many of them are known at each step.
struct Inputs<'a> {
    run: &'a Printout,
    numbers: Vec<f64>,
    known: Vec<usize>,
}

impl<'a> Inputs<'a> {
    fn new(run: &'a Printout) -> Self {
        let (mut numbers, mut known) = (Vec::new(), vec![0]);
        for line in &run.typed {
            numbers.extend(tokens_with_commas_apart(line).iter().filter_map(|it| Some(it.number()?.value)));
            known.push(numbers.len());
        }
        Self { run, numbers, known: known.split_off(run.arguments) }
    }

    fn is_echo(&self, step: usize, position: isize, shown: &[Shown]) -> bool {
        let known = &self.numbers[..self.known.get(step).copied().unwrap_or(self.numbers.len())];
        let start = if position < 0 { (known.len() + 1).checked_sub(shown.len()) } else { Some(0) };
        let typed =
            start.and_then(|start| known.get(start.checked_add_signed(position)?..)?.get(..shown.len()));
        typed.is_some_and(|typed| typed.iter().zip(shown).all(|(&typed, it)| repeats(&it.number, typed)))
    }
}

/// Whether a number is this value, rounded to the places that it has.
pub fn repeats(number: &Number, value: f64) -> bool {
    let rounding = if number.decimals > 0 { 0.5 * 10f64.powi(-number.decimals) } else { 0.0 };
    (number.value - value).abs()
        <= rounding + value.abs() * f64::from(f32::EPSILON) * f64::from(rounding > 0.0)
}

impl Place {
    fn new(label: Label, rows: &Rows, inputs: &[Inputs]) -> Self {
        // Where every number follows ":-", that is the label's dash.
        let has_dash = rows.iter().all(|(_, row)| row.numbers[0].0.value <= 0.0);
        let mut shown: BTreeMap<At, Vec<Shown>> = BTreeMap::new();
        for (at, row) in rows {
            shown.entry(*at).or_default().extend(row.numbers.iter().cloned().map(|(mut number, span)| {
                number.value = if has_dash && number.is_sign_doubtful { -number.value } else { number.value };
                Shown { number, span, row: row.start }
            }));
        }
        let row_width = most_common(rows.iter().map(|(_, row)| row.numbers.len()));
        let width = if row_width > 1 { row_width } else { most_common(shown.values().map(Vec::len)) };
        let is_table = row_width > 1 && rows.len() > shown.len();
        let column = |index: usize| {
            let fits =
                |all: &[Shown]| if is_table { all.len().is_multiple_of(width) } else { all.len() == width };
            let part = |all: &Vec<Shown>| match fits(all) {
                true => all.iter().skip(index).step_by(width).cloned().collect(),
                false => all.clone(),
            };
            let shown = shown.iter().map(|(&at, all)| (at, part(all))).collect();
            Self {
                label: label.clone(),
                nature: nature(&shown, is_table, inputs),
                shown,
                columns: Vec::new(),
            }
        };
        let columns = (0..width).filter(|_| (2..=MOST_COLUMNS).contains(&width)).map(column).collect();
        let may_count = row_width == 1 && rows.iter().all(|(_, row)| !row.is_alone);
        Self { nature: nature(&shown, may_count, inputs), label, shown, columns }
    }

    /// Whether its columns divide its numbers in every step.
    pub fn is_regular(&self) -> bool {
        let divides = |first: &Self| {
            first
                .shown
                .values()
                .zip(self.shown.values())
                .all(|(a, b)| a.len() * self.columns.len() == b.len())
        };
        self.columns.first().is_some_and(divides)
    }

    pub fn in_run(&self, run: usize) -> impl Iterator<Item = (usize, &Vec<Shown>)> {
        self.shown.range((run, 0)..(run + 1, 0)).map(|(&(_, step), all)| (step, all))
    }
}

/// Of equally common sizes, the least.
fn most_common(sizes: impl Iterator<Item = usize>) -> usize {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    sizes.for_each(|size| *counts.entry(size).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or(0, |(size, _)| size)
}

fn nature(shown: &BTreeMap<At, Vec<Shown>>, may_count: bool, inputs: &[Inputs]) -> Nature {
    let values = |row: &[Shown]| Vec::from_iter(row.iter().map(|it| it.number.value.to_bits()));
    let mut rows = shown.values().flat_map(|all| all.chunk_by(|a, b| a.row == b.row)).map(values);
    let first = rows.next();
    let is_constant = rows.all(|row| Some(row) == first);
    let mut typed = shown.keys().map(|&(run, _)| &inputs[run].run.typed);
    let first = typed.next();
    if typed.all(|typed| Some(typed) == first) && (is_constant || shown.len() == 1) {
        return Nature::Once;
    }
    let reach = MOST_COLUMNS as isize;
    let echoes = |&from: &isize| {
        shown.iter().all(|(&(run, step), all)| {
            let is_echo = |part: &[Shown]| inputs[run].is_echo(step, from, part);
            is_echo(all) || all.chunk_by(|a, b| a.row == b.row).all(is_echo)
        })
    };
    let mut runs: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    shown
        .iter()
        .for_each(|(at, all)| runs.entry(at.0).or_default().extend(all.iter().map(|it| it.number.value)));
    let counts_from =
        |start: u32| runs.values().all(|all| all.iter().zip(start..).all(|(&a, b)| a == f64::from(b)));
    match (0..reach).chain((-reach..0).rev()).find(echoes) {
        _ if is_constant => Nature::Constant,
        Some(from) => Nature::Echo(from),
        None if may_count && (counts_from(0) || counts_from(1)) => Nature::Counter,
        None => Nature::Varies,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Nature::*;

    fn natures(screens: &[&str]) -> Vec<Nature> {
        let runs: Vec<Printout> = screens.iter().map(|screen| Printout::of(screen)).collect();
        places(&Vec::from_iter(&runs), None).iter().map(|place| place.nature).collect()
    }

    #[test]
    fn banners_prompts_echoes_and_counters_are_told_from_answers() {
        let first = "Lab 3\nDay 1: «2 5»Got 5.0\nRow 1 makes 7\nRow 2 makes 9\nOops 4";
        let second = "Lab 3\nDay 1: «1 8»Got 8.0\nRow 1 makes 3\n";
        assert_eq!(natures(&[first, second]), [Constant, Prompt, Echo(1), Counter, Varies, Once]);
    }

    #[test]
    fn labels_that_differ_only_far_from_the_number_are_one_place() {
        assert_eq!(natures(&["«5»May has 31 days", "«6»June has 30 days"]), [Varies]);
    }
}
