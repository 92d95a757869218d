//! `decisions.toml`: the instructor's own points, comments and late rule. It is their only store.

pub mod edit;
mod parse;
pub mod seen;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::model::decode::decode;
use crate::model::report::{Report, points};

pub const FILE: &str = "decisions.toml";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    Student(String),
    Group(String),
}

/// How undecided points count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Undecided {
    /// As lost
    Zero,
    /// As earned, if the program ran and at most half of its points are undecided
    Full,
}

/// One decision for one student or one group.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decision {
    /// Sorted. Without any, the points are the whole score.
    pub rules: Vec<String>,
    pub points: Option<f64>,
    /// In place of points.
    pub undecided: Option<Undecided>,
    pub comment: String,
    pub days_late: Option<u32>,
    /// The file to grade, of several programs.
    pub main: Option<String>,
    /// The instructor has looked into the doubts about the files.
    pub checked: bool,
    /// The fingerprint of the submission that it was made for.
    pub submission: Option<String>,
    pub line: usize,
    /// The submission has changed since.
    pub stale: bool,
}

/// What late work loses, in percent of its maximum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LateRule {
    pub per_day: f64,
    pub cap: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Decisions {
    pub made: BTreeMap<Who, Vec<Decision>>,
    pub late: Option<LateRule>,
    /// The suite that they were made under, if the file says.
    pub suite: Option<String>,
    /// About what looks like a decision, and is none.
    pub warnings: Vec<String>,
}

impl Decision {
    pub fn gives_points(&self) -> bool {
        self.points.is_some() || self.undecided.is_some()
    }
}

/// The most points that a decision on these rules can give.
pub fn most(report: &Report, rules: &[String]) -> f64 {
    match rules {
        [] => report.max_score,
        _ => report.rules.iter().filter(|rule| rules.contains(&rule.id)).map(|rule| rule.max_points).sum(),
    }
}

impl Decisions {
    /// The file's text, which is empty if there is no file.
    pub fn text(out: &Folder) -> Result<String> {
        Ok(decode(&out.read(FILE)?.unwrap_or_default()).0)
    }

    /// `blank` has the suite's name and rules.
    pub fn parse(out: &Folder, text: &str, blank: &Report) -> Result<Self> {
        let decisions = parse::parse(text, blank).with_context(|| out.path(FILE).display().to_string())?;
        decisions.check_suite(&blank.suite, None)?;
        Ok(decisions)
    }

    /// `earlier` is the suite that the folder was last graded by. It stands in if the file names none.
    pub fn check_suite(&self, suite: &str, earlier: Option<&str>) -> Result<()> {
        match self.suite.as_deref().or(earlier) {
            Some(other) if other != suite && !self.made.is_empty() => bail!(
                "the decisions in {FILE} were made under the suite {other}, and this is {suite}. Choose another --out. \
                 Or, if they hold here too, put suite = \"{suite}\" at the top of that file"
            ),
            _ => Ok(()),
        }
    }

    /// A sentence for each decision whose points were out of another maximum `before` the suite was edited.
    pub fn with_another_maximum(&self, before: &Report, now: &Report) -> Vec<String> {
        let given = self.made.values().flatten().filter(|decision| decision.points.is_some());
        let warning = |decision: &Decision| {
            let [before, now] = [before, now].map(|blank| points(most(blank, &decision.rules)));
            let line = decision.line;
            (before != now && before != "0").then(|| {
                format!("{FILE}, line {line}, gave points out of {before}. They are out of {now} now.")
            })
        };
        given.filter_map(warning).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn of(&self, who: &Who) -> &[Decision] {
        self.made.get(who).map_or(&[], Vec::as_slice)
    }

    pub fn of_student(&self, id: &str) -> &[Decision] {
        self.of(&Who::Student(id.into()))
    }

    pub fn of_group(&self, id: &str) -> &[Decision] {
        self.of(&Who::Group(id.into()))
    }

    /// The file that is to be graded for these students, who handed in together.
    pub fn main<'a>(&self, mut ids: impl Iterator<Item = &'a str>) -> Option<&str> {
        ids.find_map(|id| self.of_student(id).iter().find_map(|decision| decision.main.as_deref()))
    }
}
