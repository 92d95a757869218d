//! Tests a suite itself, so that its faults are found by its author and not by a student.

mod cases;
mod lazy;
mod patterns;
mod players;
mod variants;

use anyhow::Result;

use crate::grading::{Judge, Options};
use crate::play::key::{Key, Route, Unfit};
use crate::report::cases::unfit;
use crate::sandbox::Runner;
use crate::suite::Suite;
use crate::suite::problem::Origin;
use patterns::Watch;

const ARRIVES: &str = "each case gets to its situation";
const REPEATS: &str = "the reference is deterministic";
const PASSES: &str = "the reference gets full marks";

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
    judge: &'a Judge<'a>,
    /// With one job, for work that is already spread over the cores.
    single: &'a Judge<'a>,
    runner: &'a Runner,
    jobs: usize,
    watch: Watch<'a>,
}

/// Makes the checks that apply, and hands each to `show` as it is done. Returns whether all pass.
/// Those that need a sound reference are left out if it is not.
pub fn verify(
    suite: &Suite,
    runner: &Runner,
    jobs: usize,
    show: impl Fn(&Check) -> Result<()>,
) -> Result<bool> {
    let options = Options { jobs, ..Options::default() };
    let one_job = Options { jobs: 1, ..options.clone() };
    let (judge, single) = (Judge::new(suite, runner, &options), Judge::new(suite, runner, &one_job));
    judge.reference.build()?;
    let verifier = Verifier { suite, judge: &judge, single: &single, runner, jobs, watch: Watch::new(suite) };
    let check = |title, remarks| {
        let check = Check { title, remarks };
        show(&check).map(|()| check.passes())
    };

    let mut passes = check("each rule has a case", verifier.rules_have_cases())?;
    if !judge.reference.is_stepped() {
        match Key::new(&judge.examiner(), Route::all(suite))? {
            Ok(key) => judge.set_key(key),
            Err(why) => {
                let title = match why {
                    Unfit::Breaks(..) => ARRIVES,
                    Unfit::Unrepeatable(..) => REPEATS,
                    Unfit::FailsItself(..) => PASSES,
                };
                let (case, text) = unfit(suite, &why, false);
                return check(title, vec![Remark::fault(&suite[case].origin, text)]);
            }
        }
    }
    let key = judge.key()?;
    let is_chance = key.as_ref().is_some_and(|key| key.chance.is_some());
    let (examples, remarks) = verifier.examples(is_chance)?;
    passes &= check(ARRIVES, remarks)?;
    // The draws of a game of chance are the harness's own, and the key has made sure that the rest repeats.
    if !check(REPEATS, if is_chance { Vec::new() } else { verifier.repeat(&examples)? })? {
        return Ok(false);
    }
    passes &= check(PASSES, verifier.full_marks()?)?;
    passes &= check("each case can fail", verifier.cases_can_fail()?)?;
    if let Some(remarks) = key.map(|key| verifier.lazy_programs(&key)).transpose()?.flatten() {
        passes &= check("no lazy program gets full marks", remarks)?;
    }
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
