//! The answer key of a suite with an outside reference: its routes, and what the reference does on them. One key
//! serves a whole class.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::cases::{Examiner, Fault};
use super::chance::Chance;
use super::executor::Executor;
use super::template::{Draw, Filler};
use crate::judge::lesson::Lesson;
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::ROUTES;
use crate::model::transcript::{Ending, Input, Transcript, Typist};
use crate::model::verdict::Verdict;
use crate::oracle::{self, Reference};
use crate::parallel;
use crate::read::pauses::is_pause;
use crate::read::printout::{Printout, traceback};
use crate::read::screen;
use crate::suite::Suite;
use crate::suite::case::Case;

/// One choice of a case's variables.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub case: CaseId,
    pub lines: Vec<String>,
}

#[derive(Debug)]
pub struct Key {
    /// Those on which the reference gets to its case's situation.
    pub routes: Vec<Route>,
    /// The reference under its default readings.
    pub plain: Arc<Answers>,
    /// How the reference draws, if it is a game of chance.
    pub chance: Option<Chance>,
    varied: Mutex<HashMap<Vec<VariantId>, Arc<Answers>>>,
}

/// Runs of the reference, and what they ask of a program.
#[derive(Debug)]
pub struct Answers {
    pub runs: Vec<Printout>,
    pub lesson: Lesson,
}

/// Why a suite can grade nobody.
#[derive(Debug)]
pub enum Unfit {
    /// The reference crashes, or fails where the case does not expect it.
    Breaks(CaseId, Box<Printout>),
    Unrepeatable(CaseId, Box<[Printout; 2]>),
    FailsItself(CaseId, Box<Fault>),
}

impl Route {
    pub fn new(suite: &Suite, case: CaseId, draw: Draw) -> Self {
        let mut filler = Filler::new(suite, &suite[case], draw);
        let fill = |line: &String| {
            if suite[case].stdin_file.is_some() { line.clone() } else { filler.fill(line, &|_| None) }
        };
        Self { case, lines: suite[case].stdin.iter().map(fill).collect() }
    }

    /// The routes on which a suite is graded. They are the same on every run.
    pub fn all(suite: &Suite) -> Vec<Self> {
        suite.case_ids().flat_map(|case| Self::of(suite, case)).collect()
    }

    pub fn of(suite: &Suite, case: CaseId) -> Vec<Self> {
        let mut own: Vec<Self> = Vec::new();
        for route in
            (0..ROUTES).map(|turn| Self::new(suite, case, Draw { seed: turn as u64, turn: Some(turn) }))
        {
            own.extend((!own.contains(&route)).then_some(route));
        }
        own
    }

    /// Plays its lines as they stand.
    pub fn play<T>(&self, suite: &Suite, run: impl FnOnce(&Case, Typist) -> T) -> T {
        let case = &suite[self.case];
        let mut inputs = self.lines.iter().cloned().map(Input::Line).chain(case.eof.then_some(Input::End));
        run(case, &mut |_| inputs.next())
    }

    pub fn read(&self, suite: &Suite, run: Transcript) -> Printout {
        Printout::new(run, &suite[self.case].args, &self.lines, self.lines.len())
    }
}

impl Answers {
    /// The lesson is learnt from `runs` and from the further runs in `beside`.
    pub fn new<'a>(
        suite: &Suite,
        runs: Vec<(CaseId, Printout)>,
        beside: impl Iterator<Item = (CaseId, &'a Printout)>,
    ) -> Self {
        let beside = Vec::from_iter(beside);
        let (cases, all): (Vec<&Case>, Vec<&Printout>) = runs
            .iter()
            .map(|(case, run)| (*case, run))
            .chain(beside.iter().copied())
            .map(|(case, run)| (&suite[case], run))
            .unzip();
        let mut lesson = Lesson::of(suite, &cases, &all);
        lesson.runs.truncate(runs.len());
        Self { runs: runs.into_iter().map(|it| it.1).collect(), lesson }
    }
}

impl Key {
    /// Plays the reference on some routes, and makes sure that it repeats and passes them.
    pub fn new(examiner: &Examiner, routes: Vec<Route>) -> Result<Result<Self, Unfit>> {
        let &Examiner { suite, reference, jobs, .. } = examiner;
        let variants = oracle::with_defaults(suite, Vec::new());
        let chance = Chance::find(examiner, &routes)?;
        let runs = match &chance {
            Some(chance) => chance.probes().take(routes.len()).map(|it| it.1.clone()).collect(),
            None => play_all(suite, &routes, jobs, |case, typist| reference.play(&variants, case, typist))?,
        };
        if let Some((route, run)) =
            routes.iter().zip(&runs).find(|(route, run)| is_broken(&suite[route.case], run))
        {
            return Ok(Err(Unfit::Breaks(route.case, Box::new(run.clone()))));
        }
        let beside = || chance.iter().flat_map(Chance::probes);
        let mut plain = Answers::new(suite, routes.iter().map(|it| it.case).zip(runs).collect(), beside());
        let kept = Vec::from_iter(plain.lesson.runs.iter().map(|it| it.window.is_some()));
        fn keep<T>(all: Vec<T>, kept: &[bool]) -> Vec<T> {
            all.into_iter().zip(kept).filter(|it| *it.1).map(|it| it.0).collect()
        }
        // In a game of chance, other draws may get there.
        let kept = if chance.is_some() { vec![true; kept.len()] } else { kept };
        (plain.runs, plain.lesson.runs) = (keep(plain.runs, &kept), keep(plain.lesson.runs, &kept));
        let mut key =
            Self { routes: keep(routes, &kept), plain: Arc::new(plain), chance, varied: Mutex::default() };
        if key.chance.is_some() {
            key.chance.iter_mut().for_each(|chance| chance.is_rehearsal = true);
            let is_untraceable = key.rehearse(examiner, None)?.is_some();
            key.chance
                .iter_mut()
                .for_each(|it| (it.is_rehearsal, it.is_untraceable) = (false, is_untraceable));
            return Ok(Ok(key));
        }
        // Another clock shows at once whether the reference goes by it. Only then is a real second waited for.
        let mut unfit = key.rehearse(examiner, Some(0))?;
        if matches!(unfit, Some(Unfit::Unrepeatable(..))) {
            let_the_clock_tick();
            unfit = key.rehearse(examiner, None)?;
        }
        Ok(unfit.map_or(Ok(key), Err))
    }

    /// Grades a second run of the reference as a program.
    fn rehearse(&self, examiner: &Examiner, entropy: Option<u64>) -> Result<Option<Unfit>> {
        let (suite, reference) = (examiner.suite, examiner.reference);
        let understudy =
            Understudy { reference, variants: oracle::with_defaults(suite, Vec::new()), entropy };
        let failed = examiner.examine(self, &understudy)?.cases.into_iter().find_map(|it| match it.verdict {
            Verdict::Wrong(fault) | Verdict::Unclear(fault) | Verdict::Missing(fault) => {
                Some((it.case, fault))
            }
            _ => None,
        });
        Ok(failed.map(|(case, fault)| match fault.reference.transcript == fault.program.transcript {
            true => Unfit::FailsItself(case, Box::new(fault)),
            false => Unfit::Unrepeatable(case, Box::new([fault.reference, fault.program])),
        }))
    }

    pub(super) fn answers(&self, examiner: &Examiner, variants: &[VariantId]) -> Result<Arc<Answers>> {
        let &Examiner { suite, reference, jobs, .. } = examiner;
        let varied = || self.varied.lock().unwrap_or_else(PoisonError::into_inner);
        if variants == oracle::with_defaults(suite, Vec::new()) {
            return Ok(self.plain.clone());
        }
        if let Some(answers) = varied().get(variants) {
            return Ok(answers.clone());
        }
        let runs =
            play_all(suite, &self.routes, jobs, |case, typist| reference.play(variants, case, typist))?;
        let cases = || self.routes.iter().map(|it| it.case);
        let mut answers = Answers::new(suite, cases().zip(runs).collect(), cases().zip(&self.plain.runs));
        // A case whose situation does not come under a variant is judged as a whole.
        for (expected, run) in
            answers.lesson.runs.iter_mut().zip(&answers.runs).filter(|it| it.0.window.is_none())
        {
            expected.window = Some((0, run.last()));
            expected.values.iter_mut().for_each(|it| it.is_judged = true);
        }
        Ok(varied().entry(variants.to_vec()).or_insert(Arc::new(answers)).clone())
    }

    /// The entropy of a program's run in a game of chance, by the run's place among all rounds of all routes.
    pub(super) fn entropy(&self, suite: &Suite, run: usize) -> Option<u64> {
        let (round, at) = (run / self.routes.len(), run % self.routes.len());
        let case = self.routes[at].case;
        let turn = self.routes[..at].iter().filter(|it| it.case == case).count();
        self.chance.as_ref().map(|_| entropy(&format!("{turn} {}", suite[case].name), round))
    }

    /// Plays a program on a route. Where the reference has ended, a program that still reads gets the end of input.
    pub(super) fn play(
        &self,
        suite: &Suite,
        at: usize,
        entropy: Option<u64>,
        program: &dyn Executor,
    ) -> Result<Transcript> {
        let (route, reference, expected) =
            (&self.routes[at], &self.plain.runs[at], &self.plain.lesson.runs[at]);
        let case = &suite[route.case];
        let may_differ = case.eof || self.chance.is_some() || !suite.variants.is_empty();
        let lines = &route.lines[..if may_differ { route.lines.len() } else { reference.last() }];
        let is_over = reference.ending() != Ending::Waiting && self.chance.is_none();
        let closing = expected.last_answer.iter().filter(|_| !case.eof);
        let end = (case.eof || is_over && !expected.ends).then_some(Input::End);
        let mut inputs = lines.iter().chain(closing).cloned().map(Input::Line).chain(end);
        let may_pause = !case.eof && !reference.steps.iter().any(|step| is_pause(&step.text));
        let mut paused_at = Vec::new();
        let mut run = program.play(case, entropy, &mut |output| {
            // A prompt that comes back unchanged wanted more than Enter.
            if may_pause && paused_at != output && is_pause(&screen::text(output)) {
                paused_at = output.to_vec();
                return Some(Input::Line(String::new()));
            }
            paused_at.clear();
            inputs.next()
        })?;
        // A program need not cope with an end of input that the reference does not meet.
        let is_excused = match run.ending {
            Ending::Exited(0) | Ending::OverBudget => false,
            Ending::Exited(_) => !case.eof && case.status.is_none(),
            Ending::Crashed(_) => !case.eof,
            _ => true,
        };
        if is_excused
            && !reference.reads_end()
            && run.exchanges.pop_if(|last| last.input == Some(Input::End)).is_some()
        {
            run.ending = Ending::Waiting;
        }
        Ok(run)
    }
}

/// The entropy of one round of a case in a game of chance. It differs from case to case, and never changes.
pub fn entropy(case: &str, round: usize) -> u64 {
    let hash = Sha256::digest(format!("{round} {case}"));
    hash.iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The reference in the place of a program.
pub struct Understudy<'a> {
    pub reference: &'a dyn Reference,
    pub variants: Vec<VariantId>,
    /// For the runs that are given none.
    pub entropy: Option<u64>,
}

impl Executor for Understudy<'_> {
    fn play(&self, case: &Case, entropy: Option<u64>, typist: Typist) -> Result<Transcript> {
        self.reference.play_with_entropy(&self.variants, case, entropy.or(self.entropy), typist)
    }

    fn fixes_entropy(&self) -> bool {
        true
    }
}

fn play_all(
    suite: &Suite,
    routes: &[Route],
    jobs: usize,
    run: impl Fn(&Case, Typist) -> Result<Transcript> + Sync,
) -> Result<Vec<Printout>> {
    parallel::map(routes, jobs, |route| Ok(route.read(suite, route.play(suite, &run)?))).into_iter().collect()
}

/// An interpreter's complaint about the reference must never become the expected output.
fn is_broken(case: &Case, run: &Printout) -> bool {
    match (run.ending(), case.status) {
        (Ending::Exited(status), Some(expected)) => status != expected,
        (Ending::Exited(1..), None) => {
            run.last() == 0 && !case.stdin.is_empty() && !run.reads_end()
                || ends_in_an_exception(&run.transcript)
        }
        (Ending::Waiting, status) => status.is_some(),
        (ending, _) => !ending.is_sound(),
    }
}

pub fn ends_in_an_exception(run: &Transcript) -> bool {
    run.exchanges.last().is_some_and(|last| traceback(screen::text(&last.output), run.ending).is_some())
}

/// Waits for the next second, so that a program which goes by the clock shows it when it is played again.
pub fn let_the_clock_tick() {
    // The clock that `time()` reads may lag by a scheduler's tick.
    const SECOND: Duration = Duration::from_millis(1020);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    std::thread::sleep(SECOND - Duration::from_nanos(now.subsec_nanos().into()));
}
