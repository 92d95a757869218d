//! What `harness grade` found out about a class, apart from the reports. With it, decisions can be applied
//! again with no download, no suite and no regrade.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::batch::Done;
use super::count;
use super::decisions::Undecided;
use super::folder::{Folder, RESULTS};
use super::gradebook::Gradebook;
use super::layout::{Handin, Layout, Roster, Student};
use crate::model::report::{self, Report, RuleResult, Status, rounded};
use crate::suite::Suite;

pub const FILE: &str = ".harness/class.json";
/// The instructor's gradebook, as they gave it.
pub const GRADEBOOK: &str = ".harness/gradebook";

#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    /// The report of a submission that could not be graded. It has the suite's name and all its rules.
    pub blank: Report,
    /// See [`super::results::Results::grader`].
    pub grader: String,
    pub layout: Layout,
    pub submissions: Vec<(Handin, Done)>,
    /// Those that grading found.
    pub warnings: Vec<String>,
    /// The download, `--due` or the gradebook says what is late.
    pub knows_lateness: bool,
    pub gradebook: Option<GradebookFlags>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GradebookFlags {
    pub column: Option<String>,
    pub undecided: Option<Undecided>,
}

impl Saved {
    pub fn read(out: &Folder) -> Result<Self> {
        let saved = out.read(FILE)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        saved.context(
            "this class was not graded to the end, or was graded by another version. Run the same `harness grade` \
             again: your decisions stay",
        )
    }

    pub fn write(&self, out: &Folder) -> Result<()> {
        out.write(FILE, &serde_json::to_vec(self)?)
    }

    pub fn gradebook(&self, out: &Folder) -> Result<Option<Gradebook>> {
        let Some(flags) = &self.gradebook else { return Ok(None) };
        let bytes =
            out.read(GRADEBOOK)?.context("the gradebook's copy is gone. Run `harness grade` again")?;
        Gradebook::read(&bytes, flags.column.as_deref(), &self.blank.suite).map(Some)
    }

    /// Each student, with the index of their submission.
    pub fn students(&self) -> impl Iterator<Item = (usize, &Student)> {
        let numbered = self.submissions.iter().enumerate();
        numbered.flat_map(|(index, (handin, _))| handin.students.iter().map(move |student| (index, student)))
    }
}

/// The report in which every rule is undecided.
pub fn blank(suite: &Suite) -> Report {
    let rules = suite.rules.iter().map(|rule| RuleResult {
        undecided: rule.points,
        message: "The submission could not be graded.".into(),
        ..RuleResult::new(&rule.id, &rule.text, rule.points, Status::Blocked)
    });
    let max_score = rounded(suite.rules.iter().map(|rule| rule.points).sum());
    let (version, suite) = (report::VERSION, suite.name.clone());
    Report { version, suite, max_score, undecided: max_score, rules: rules.collect(), ..Report::default() }
}

/// Whom and by which suite an output folder was last graded. Every version's `results.json` says that.
#[derive(Debug, Deserialize)]
pub struct Earlier {
    pub suite: String,
    students: Vec<EarlierStudent>,
}

#[derive(Debug, Deserialize)]
struct EarlierStudent {
    student: String,
}

impl Earlier {
    pub fn read(out: &Folder) -> Result<Option<Self>> {
        Ok(out.read(RESULTS)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// A download that lacks most of the folder's students is another class, or only a part of this one.
    pub fn check_same_class(&self, roster: &Roster) -> Result<()> {
        let ids: HashSet<_> = roster.students().map(|student| &student.id).collect();
        let gone = self.students.iter().filter(|earlier| !ids.contains(&earlier.student)).count();
        if gone * 2 > self.students.len() {
            bail!(
                "--out holds the results of {}, and this download lacks {gone} of them. Choose another --out, or \
                 add --replace to drop their results",
                count(self.students.len(), "student")
            );
        }
        Ok(())
    }
}
