//! Tests a suite itself, so that its faults are found by its author and not by a student.

mod cases;
mod patterns;
mod players;
mod variants;

use anyhow::Result;

use crate::grading::{References, Stage};
use crate::run::Runner;
use crate::suite::Suite;
use crate::suite::problem::Origin;
use patterns::Watch;

/// One property that a good suite has.
#[derive(Debug)]
pub struct Check {
    pub title: &'static str,
    pub remarks: Vec<Remark>,
}

/// Something that speaks against a property.
#[derive(Debug)]
pub struct Remark {
    /// The file and the line.
    pub place: String,
    pub text: String,
    /// It may be meant, so the check still passes.
    pub is_warning: bool,
}

impl Check {
    pub fn passes(&self) -> bool {
        self.remarks.iter().all(|remark| remark.is_warning)
    }
}

impl Remark {
    fn fault(origin: &Origin, text: String) -> Self {
        Self { place: origin.place(), text, is_warning: false }
    }

    fn warning(origin: &Origin, text: String) -> Self {
        Self { is_warning: true, ..Self::fault(origin, text) }
    }
}

struct Verifier<'a> {
    suite: &'a Suite,
    stage: &'a Stage<'a>,
    runner: &'a Runner,
    jobs: usize,
    watch: Watch<'a>,
}

/// The checks that apply. Those that need a sound reference are left out if it is not.
pub fn verify(suite: &Suite, runner: &Runner, jobs: usize) -> Result<Vec<Check>> {
    let references = References::default();
    let stage = Stage::new(suite, runner, &references, None)?;
    stage.build_references()?;
    let verifier = Verifier { suite, stage: &stage, runner, jobs, watch: Watch::new(suite) };
    let check = |title, remarks| Check { title, remarks };

    let mut checks = vec![check("each rule has a case", verifier.rules_have_cases())];
    let (examples, remarks) = verifier.examples();
    checks.push(check("each case gets to its situation", remarks));
    if examples.iter().any(Result::is_err) {
        return Ok(checks);
    }
    let examples: Vec<_> = examples.into_iter().flatten().collect();
    checks.push(check("the reference is deterministic", verifier.repeat(&examples)?));
    if checks.last().is_some_and(|check| !check.passes()) {
        return Ok(checks);
    }
    checks.push(check("the reference gets full marks", verifier.full_marks()?));
    checks.push(check("each case can fail", verifier.cases_can_fail()?));
    let kinds = [
        ("each reading passes", true),
        ("each mistake is named, and fails only the rules that it lists", false),
    ];
    for (title, readings) in kinds {
        checks.extend(verifier.variants(readings)?.map(|remarks| check(title, remarks)));
    }
    checks.extend(verifier.watch.unmatched().map(|remarks| check("each pattern matches somewhere", remarks)));
    Ok(checks)
}
