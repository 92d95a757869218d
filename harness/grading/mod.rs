//! Takes one submission through the stages: build, run, judge.

use anyhow::{Result, bail};

use crate::report::model::Report;
use crate::run::Runner;
use crate::submission::Target;
use crate::suite::Suite;

/// What a command may change about grading.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How many cases run at once.
    pub jobs: usize,
}

/// Grades one submission. The report holds the evidence of hidden cases too.
pub fn grade(_suite: &Suite, _target: &Target, _runner: &Runner, _options: &Options) -> Result<Report> {
    bail!("submissions cannot be graded yet")
}
