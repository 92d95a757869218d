//! Finds a fact that is one digit by its place among a reply's digits.

use std::collections::BTreeSet;

use super::{Sample, Saying, Sayings, key};
use crate::judge::referee::observed::Shown;
use crate::model::ids::FactId;
use crate::suite::Suite;

impl Sayings {
    /// Takes the place among the digits, from the first or from the last, that is right most often. One whose line
    /// always names another fact, and not this one, is that fact's.
    pub(super) fn learn_place(
        &mut self,
        suite: &Suite,
        fact: FactId,
        samples: &[Sample],
        taken: &mut Vec<Vec<Option<i64>>>,
    ) {
        fn digits(line: &str) -> impl Iterator<Item = (i64, &str)> {
            line.chars().filter_map(move |c| Some((c.to_digit(10)?.into(), line)))
        }
        let digits: Vec<Vec<_>> =
            samples.iter().map(|it| it.text.lines().flat_map(digits).collect()).collect();
        let most = digits.iter().map(Vec::len).max().unwrap_or(0);
        let from_start = (0..most).map(|at| digits.iter().map(|all| all.get(at).copied()).collect());
        let from_end =
            (0..most).map(|at| digits.iter().map(|all| all.iter().rev().nth(at).copied()).collect());
        let expected: Vec<_> = samples.iter().map(|sample| sample.event.value(&suite[fact].name)).collect();
        let merit = |column: &Vec<Option<i64>>| {
            let is_possible = column.iter().all(|value| expected.contains(value));
            let pairs: BTreeSet<_> =
                column.iter().zip(&expected).filter(|(shown, expected)| shown == expected).collect();
            (is_possible && column.iter().any(|value| *value != column[0]), pairs.len())
        };
        let names = |column: &[Option<(i64, &str)>], fact: FactId| {
            let label = suite[fact].implied.as_ref();
            label.is_some_and(|label| column.iter().flatten().all(|(_, line)| label.is_match(line)))
        };
        let columns = from_start
            .chain(from_end)
            .filter(|column: &Vec<_>| names(column, fact) || !suite.fact_ids().any(|it| names(column, it)))
            .map(|column| Vec::from_iter(column.iter().map(|it| it.map(|(digit, _)| digit))))
            .filter(|column| !taken.contains(column));
        let best =
            columns.min_by_key(|column| std::cmp::Reverse(merit(column))).filter(|column| merit(column).0);
        for (at, sample) in samples.iter().enumerate() {
            let value = best.as_ref().and_then(|column| column[at]);
            self.0.insert(
                (fact, key(sample.steps)),
                value.map_or(Saying::Other(Shown::Missing), Saying::plain),
            );
        }
        taken.extend(best);
    }
}
