//! Tests a suite itself, so that its faults are found by its author and not by a student.

mod cases;
mod patterns;
mod players;
mod variants;

use std::sync::Arc;

use anyhow::Result;

use crate::grading::{References, Stage};
use crate::old_judge;
use crate::sandbox::Runner;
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
    atlas: Arc<old_judge::Atlas>,
}

/// Makes the checks that apply, and hands each to `show` as it is done. Returns whether all pass.
/// Those that need a sound reference are left out if it is not.
pub fn verify(
    suite: &Suite,
    runner: &Runner,
    jobs: usize,
    show: impl Fn(&Check) -> Result<()>,
) -> Result<bool> {
    let references = References::default();
    let stage = Stage::new(suite, runner, &references, None)?;
    stage.build_references()?;
    let verifier =
        Verifier { suite, stage: &stage, runner, jobs, watch: Watch::new(suite), atlas: Arc::default() };
    let check = |title, remarks| {
        let check = Check { title, remarks };
        show(&check).map(|()| check.passes())
    };

    let mut passes = check("each rule has a case", verifier.rules_have_cases())?;
    let (examples, remarks) = verifier.examples();
    passes &= check("each case gets to its situation", remarks)?;
    let Ok(examples) = examples.into_iter().collect::<Result<Vec<_>>>() else { return Ok(false) };
    if !check("the reference is deterministic", verifier.repeat(&examples)?)? {
        return Ok(false);
    }
    passes &= check("the reference gets full marks", verifier.full_marks()?)?;
    passes &= check("each case can fail", verifier.cases_can_fail()?)?;
    if let Some(remarks) = verifier.variants(true)? {
        passes &= check("each reading passes", remarks)?;
    }
    if let Some(remarks) = verifier.variants(false)? {
        passes &= check("each mistake is named, and fails only the rules that it lists", remarks)?;
    }
    if let Some(remarks) = verifier.watch.unmatched() {
        passes &= check("each pattern matches somewhere", remarks)?;
    }
    Ok(passes)
}
