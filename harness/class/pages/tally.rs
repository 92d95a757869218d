//! Counts what a class got wrong.

use std::collections::{BTreeMap, BTreeSet};

use crate::class::mark::Row;
use crate::model::report::{Finding, Report};

/// How many rules, and how many mistakes, are ranked. Those that tie with the last are shown too.
const RANKED: usize = 6;

/// A rule or a named mistake, and how many students it cost points.
#[derive(Debug, Clone)]
pub struct Missed {
    pub id: String,
    pub text: String,
    pub students: usize,
}

/// The commonest first.
pub fn rules(rows: &[Row], blank: &Report) -> Vec<Missed> {
    let students = |id| rows.iter().filter(|row| row.fails.contains(id)).count();
    sorted(blank.rules.iter().map(|it| Missed {
        id: it.id.clone(),
        text: it.text.clone(),
        students: students(&it.id),
    }))
}

/// `throw-bonus=3` and `throw-bonus=4` are one mistake.
pub fn without_number(mistake: &Finding) -> &str {
    mistake.id.split('=').next().unwrap_or_default()
}

/// The commonest first. Each has the sentence of its commonest number.
pub fn mistakes(rows: &[Row]) -> Vec<Missed> {
    let mut found: BTreeMap<&str, (BTreeSet<usize>, BTreeMap<&str, usize>)> = BTreeMap::new();
    for (student, row) in rows.iter().enumerate() {
        for mistake in &row.mistakes {
            let (students, sentences) = found.entry(without_number(mistake)).or_default();
            students.insert(student);
            *sentences.entry(&mistake.says).or_default() += 1;
        }
    }
    sorted(found.into_iter().map(|(id, (students, sentences))| {
        let says = sentences.iter().max_by_key(|(_, times)| **times).map_or("", |(says, _)| says);
        let others = if sentences.len() > 1 { " Some have another number." } else { "" };
        Missed { id: id.into(), text: format!("{says}{others}"), students: students.len() }
    }))
}

pub fn top(all: &[Missed]) -> &[Missed] {
    let least = all.get(RANKED - 1).map_or(0, |last| last.students);
    &all[..all.partition_point(|missed| missed.students >= least)]
}

fn sorted(all: impl Iterator<Item = Missed>) -> Vec<Missed> {
    let mut all: Vec<_> = all.filter(|missed| missed.students > 0).collect();
    all.sort_by_key(|missed| std::cmp::Reverse(missed.students));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_counts_once_whatever_its_number_and_no_tie_is_hidden() {
        let row = |ids: &[&str]| Row {
            mistakes: ids.iter().map(|&id| Finding { id: id.into(), says: format!("{id}.") }).collect(),
            ..Row::default()
        };
        let rows = [
            row(&["x=3", "x=4", "a", "b", "c", "d", "e", "f"]),
            row(&["x=4", "a", "b", "c", "d", "e", "f", "g"]),
            row(&["x=5"]),
        ];
        let all = mistakes(&rows);
        assert_eq!((&*all[0].text, all[0].students), ("x=4. Some have another number.", 3));
        assert_eq!(top(&all).iter().map(|missed| &*missed.id).collect::<String>(), "xabcdef");
    }
}
