//! `index.html`: the class at a glance. Only sorting and filtering need its script.

use askama::Template;

use super::tally::{self, Missed};
use super::{Class, page_file};
use crate::class::count;
use crate::class::mark::Row;
use crate::model::report::points;
use crate::report::html::filters;
use crate::submission::some_of;

const BARS: usize = 10;
/// How many rules, and how many mistakes, are ranked.
const MOST_MISSED: usize = 6;

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    class: &'a Class,
    review: Vec<&'a Row>,
    late: usize,
    median: String,
    mean: String,
    max_score: f64,
    bars: Vec<Bar>,
    rules: Vec<&'a Missed>,
    mistakes: Vec<&'a Missed>,
}

/// The students whose score is from `from` up to, but not with, the next bar's. The last has full marks too.
#[derive(Debug, Default)]
struct Bar {
    from: f64,
    to: f64,
    settled: usize,
    /// Those whose score may still rise.
    open: usize,
}

pub fn render(class: &Class) -> String {
    let scores = class.final_scores();
    let mean = (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64);
    let max_score = class.rows.iter().map(|row| row.max_score).fold(0.0, f64::max);
    let page = Page {
        class,
        review: class.to_review(),
        late: class.rows.iter().filter(|row| row.late).count(),
        median: class.median().map_or("–".into(), points),
        mean: mean.map_or("–".into(), points),
        max_score,
        bars: bars(&class.rows, max_score),
        rules: tally::ranked(&class.tally.rules),
        mistakes: tally::ranked(&class.tally.mistakes),
    };
    format!("{page}\n")
}

fn bars(rows: &[Row], max_score: f64) -> Vec<Bar> {
    let edge = |index: usize| max_score * index as f64 / BARS as f64;
    let mut bars: Vec<_> =
        (0..BARS).map(|index| Bar { from: edge(index), to: edge(index + 1), ..Bar::default() }).collect();
    for row in rows {
        if let Some(bar) = row.score.and_then(|score| bars.iter_mut().rfind(|bar| bar.from <= score)) {
            *(if row.undecided > 0.0 { &mut bar.open } else { &mut bar.settled }) += 1;
        }
    }
    bars
}

impl Page<'_> {
    /// A part of a bar, as a share of the tallest bar.
    fn height(&self, students: &usize) -> f64 {
        let tallest = self.bars.iter().map(|bar| bar.settled + bar.open).max().unwrap_or(0).max(1);
        (*students * 1000 / tallest) as f64 / 1000.0
    }

    fn percent_of_class(&self, students: &usize) -> usize {
        (students * 100).div_ceil(self.class.rows.len().max(1))
    }

    fn unscored(&self) -> usize {
        self.class.rows.iter().filter(|row| row.score.is_none()).count()
    }
}

/// The failed rules among a student's faults, for the table.
fn failed_rules(faults: &[String]) -> String {
    some_of(&faults.iter().filter(|id| !id.starts_with("mistake:")).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_an_edge_is_in_the_higher_bar_and_no_score_is_in_none() {
        let row = |score, undecided| Row { score, undecided, ..Row::default() };
        let rows = [
            row(Some(0.0), 0.0),
            row(Some(26.99), 3.0),
            row(Some(27.0), 0.0),
            row(Some(30.0), 0.0),
            row(None, 30.0),
        ];
        let counts: Vec<_> = bars(&rows, 30.0).iter().map(|bar| (bar.settled, bar.open)).collect();
        assert_eq!((counts[0], counts[8], counts[9]), ((1, 0), (0, 1), (2, 0)));
    }
}
