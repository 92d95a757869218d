//! Takes one submission through the stages: build, run, judge.

mod executor;
mod explore;
mod games;
mod judge;
mod memory;
mod source;

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::model::report::{Report, RuleResult, Status, VERSION, rounded};
use crate::model::transcript::Ending;
use crate::play::signs;
use crate::report::endings::ending;
use crate::report::results::Judgement;
use crate::sandbox::{Program, Runner};
use crate::submission::{self, Built, Submission, Target};
use crate::suite::format::Compare;
use crate::suite::{Rule, Suite, built_in_names};
pub use executor::Sandboxed;
pub use judge::{Example, Judge, References};
use memory::Replays;
pub use source::SourceGrader;

/// What a command may change about grading.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How many cases run at once.
    pub jobs: usize,
    /// In place of the suite's comparison.
    pub compare: Option<Compare>,
    /// The only rules to report; all, if empty.
    pub rules: Vec<String>,
    /// Plays every case with the sanitizers too.
    pub memory: bool,
    /// Shared by all submissions that are graded with these options.
    pub references: Arc<References>,
}

/// Grades one submission. The report holds the evidence of hidden cases too.
pub fn grade(suite: &Suite, target: &Target, runner: &Runner, options: &Options) -> Result<Report> {
    grade_built(suite, &submission::prepare(target, suite, runner)?, runner, options)
}

/// Grades what came of building.
pub fn grade_built(suite: &Suite, built: &Built, runner: &Runner, options: &Options) -> Result<Report> {
    let wanted =
        suite.rules.iter().filter(|rule| options.rules.is_empty() || options.rules.contains(&rule.id));
    let judge = Judge::new(suite, runner, options);
    judge.key()?;
    let submission = match built {
        Built::Ready(submission) => submission,
        Built::Failed(errors) => {
            let report = report(suite, wanted.map(not_built).collect(), Judgement::default());
            return Ok(Report { build_error: Some(errors.clone()), ..report });
        }
    };
    let ledger = runner.ledger(&suite.limits, suite.cases.len(), options.memory);
    let program = Program { ledger: Some(ledger.clone()), ..submission.program.clone() };
    let program = Sandboxed::new(suite, runner, &program)?;
    let is_played = wanted.clone().any(|rule| rule.source.is_none()) || options.memory;
    let mut judgement = if is_played { judge.judge(&program)? } else { Judgement::default() };
    judgement.notes.splice(0..0, submission.notes.iter().cloned());
    let replays = Replays { suite, runner, submission, records: ledger.records() };
    let explained = replays.explain_crashes(&mut judgement.rules)?;
    if options.memory {
        judgement.notes.extend(replays.check_memory(&judgement.cases, explained)?);
    }
    let by_source = SourceGrader { suite, runner, submission };
    if options.rules.is_empty() {
        judgement.notes.extend(by_source.notes()?);
    }
    let result = |rule: &Rule| match judgement.rules.iter().find(|result| result.id == rule.id) {
        Some(result) => Ok(result.clone()),
        None => by_source.result(rule),
    };
    let rules: Vec<RuleResult> = wanted.map(result).collect::<Result<_>>()?;
    judgement.cases.retain(|case| rules.iter().any(|rule| rule.id == case.rule));
    Ok(report(suite, rules, judgement))
}

/// The built-in suite that a program is for.
pub fn recognise(submission: &Submission, runner: &Runner) -> Result<Suite> {
    let suites = built_in_names().into_iter().map(Suite::open).collect::<Result<Vec<_>>>()?;
    let plain = Suite::default();
    let program =
        Program { ledger: Some(runner.ledger(&plain.limits, 0, false)), ..submission.program.clone() };
    let how = match signs::recognise(&suites, &Sandboxed::new(&plain, runner, &program)?)? {
        Ok(at) => return Ok(suites[at].clone()),
        Err(Ending::Waiting) => String::new(),
        Err(how) => format!(" (before it read anything, it {})", ending(how)),
    };
    bail!(
        "cannot tell which assignment this program is for{how}. Name it with --suite: {}, or a suite's folder",
        built_in_names().join(", ")
    )
}

fn not_built(rule: &Rule) -> RuleResult {
    RuleResult {
        undecided: rule.points,
        message: "This rule cannot be checked until the program compiles.".into(),
        ..RuleResult::new(&rule.id, &rule.text, rule.points, Status::Blocked)
    }
}

fn report(suite: &Suite, rules: Vec<RuleResult>, judgement: Judgement) -> Report {
    let sum = |part: fn(&RuleResult) -> f64| rounded(rules.iter().map(part).sum());
    Report {
        version: VERSION,
        suite: suite.name.clone(),
        score: sum(|rule| rule.points),
        max_score: sum(|rule| rule.max_points),
        undecided: sum(|rule| rule.undecided),
        rules,
        cases: judgement.cases,
        readings: judgement.readings,
        mistakes: judgement.mistakes,
        notes: judgement.notes,
        build_error: None,
    }
}
