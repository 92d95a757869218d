//! Counts what a class got wrong.

use std::collections::BTreeMap;

use crate::class::mark::Mark;
use crate::model::report::Status;

/// A rule or a named mistake, and the students that it cost points.
#[derive(Debug, Clone)]
pub struct Missed {
    pub id: String,
    pub text: String,
    pub students: usize,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub rules: BTreeMap<String, Missed>,
    pub mistakes: BTreeMap<String, Missed>,
    /// For each student in turn, the ids of the rules that they fail and of their mistakes.
    pub faults: Vec<Vec<String>>,
}

impl Tally {
    pub fn add(&mut self, mark: &Mark) {
        let failed = mark.report.rules.iter().filter(|rule| rule.status == Status::Fail);
        let mut faults: Vec<_> = failed.map(|rule| note(&mut self.rules, &rule.id, &rule.text)).collect();
        for mistake in &mark.report.mistakes {
            faults.push(format!("mistake:{}", note(&mut self.mistakes, &mistake.id, &mistake.says)));
        }
        self.faults.push(faults);
    }
}

fn note(counts: &mut BTreeMap<String, Missed>, id: &str, text: &str) -> String {
    let first = || Missed { id: id.into(), text: text.into(), students: 0 };
    counts.entry(id.into()).or_insert_with(first).students += 1;
    id.into()
}

/// The commonest first.
pub fn ranked(counts: &BTreeMap<String, Missed>) -> Vec<&Missed> {
    let mut ranked: Vec<_> = counts.values().collect();
    ranked.sort_by_key(|missed| std::cmp::Reverse(missed.students));
    ranked
}
