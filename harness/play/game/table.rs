//! All runs of one program, and what has been learnt from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use reference::{Event, Game};

use super::order::is_refuted;
use super::route::{self, Route};
use super::search::{Found, Search, Searches};
use super::stop::{is_adrift, is_astray, is_settled};
use super::typist::{Move, Typist};
use crate::judge::referee::blocked::Way;
use crate::judge::referee::learn::Wording;
use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{Slip, StepReading};
use crate::judge::referee::run::{Run, Step};
use crate::judge::referee::{Reading, Record, Referee, trust, variants};
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{COVERING_LINES, REPEATS, SIGHTINGS, WARM_UP_LINES};
use crate::oracle::{Reference, with_defaults};
use crate::parallel;
use crate::play::cases::Examiner;
use crate::play::executor::Executor;
use crate::play::template::Draw;
use crate::read::output::Form;
use crate::read::pauses::Pauses;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// Some kinds of event.
type Tags = BTreeSet<&'static str>;

pub struct Table<'a> {
    pub suite: &'a Suite,
    pub(super) reference: &'a dyn Reference,
    pub executor: &'a dyn Executor,
    searches: &'a Searches,
    pub jobs: usize,
    compare: Option<Compare>,
    pub variants: Vec<VariantId>,
    pub game: Game,
    /// The game with no variants, which the cases' lines are written for.
    plain: Game,
    /// The variants with the program's named mistakes, which may lead a route elsewhere. They only serve to choose seeds.
    pub(super) mistaken: Option<Vec<VariantId>>,
    /// It has failed a rule, and so may need other ways to a situation than the cases give.
    pub(super) has_failed: bool,
    /// Which of the usual lines the first run has.
    pub(super) first_attempt: usize,
    pub(super) wording: Wording,
    pub pauses: Pauses,
    /// The pairs of prompts that were searched for an extra one in vain.
    pub(super) tried: Vec<[Option<Form>; 2]>,
    pub runs: Vec<Run>,
    pub readings: Vec<Reading>,
}

/// A run to play.
#[derive(Clone, Copy)]
pub enum Plan {
    /// The usual answers, for this many lines. With `repeats`, the last line is then typed again.
    Usual {
        attempt: usize,
        lines: usize,
        repeats: bool,
    },
    /// The first run again, in another order of play, until that is refuted.
    Trial,
    Case {
        id: CaseId,
        attempt: usize,
    },
}

impl<'a> Table<'a> {
    pub fn new(examiner: Examiner<'a>, executor: &'a dyn Executor, searches: &'a Searches) -> Result<Self> {
        let Examiner { suite, reference, compare, jobs } = examiner;
        let variants = with_defaults(suite, Vec::new());
        let game = reference.game(&variants)?;
        let wording =
            Wording { sample: searches.sample(suite, &game), is_foretold: true, ..Wording::default() };
        let (mistaken, pauses, runs, readings) = Default::default();
        Ok(Self {
            suite,
            reference,
            executor,
            searches,
            jobs,
            compare,
            variants,
            game,
            plain: reference.game(&[])?,
            mistaken,
            has_failed: false,
            first_attempt: 0,
            wording,
            pauses,
            tried: Vec::new(),
            runs,
            readings,
        })
    }

    pub fn referee(&self) -> Referee<'_> {
        Referee { suite: self.suite, game: &self.game, wording: &self.wording }
    }

    pub fn typist(&self) -> Typist<'_> {
        Typist { referee: self.referee(), pauses: &self.pauses, executor: self.executor }
    }

    /// Keeps the first runs, and adds some that teach nothing new about the wording but have replies to be read.
    pub fn keep(&mut self, first: usize, played: Vec<(Run, Reading)>) {
        self.runs.truncate(first);
        self.readings.truncate(first);
        for (run, reading) in played {
            self.runs.push(run);
            self.readings.push(reading);
        }
        if self.wording.sayings != Default::default() {
            self.wording = Wording::learn(&self.record());
            let again: Vec<Reading> = self.runs[first..].iter().map(|run| self.referee().read(run)).collect();
            self.readings.splice(first.., again);
        }
    }

    pub fn record(&self) -> Record<'_> {
        let Self { reference, compare, jobs, .. } = *self;
        Record {
            referee: self.referee(),
            reference,
            runs: &self.runs,
            readings: &self.readings,
            compare,
            jobs,
        }
    }

    pub fn play(&mut self, plans: &[Plan]) -> Result<()> {
        for played in parallel::map(plans, self.jobs, |&plan| self.run(plan, &self.pauses)) {
            let (run, reading) = played?;
            self.runs.push(run);
            self.readings.push(reading);
        }
        Ok(())
    }

    /// Learns from all runs and reads them again, up to `rounds` times or until nothing changes.
    pub fn learn(&mut self, rounds: usize) -> Result<()> {
        for _ in 0..rounds {
            if !self.learn_wording() {
                break;
            }
        }
        if self.runs.iter().filter(|run| run.second_reply.is_none()).count() < SIGHTINGS {
            return Ok(());
        }
        let mut standing = self.variants.clone();
        standing.retain(|&id| !variants::is_disproved(&self.record(), id));
        if standing != self.variants {
            self.switch_to(with_defaults(self.suite, standing))?;
        }
        while let Some(better) = variants::better_forecast(&self.record(), &self.variants) {
            let [_, foretold] = self.draws();
            let readings = std::mem::take(&mut self.readings);
            let kept = (self.game.clone(), self.variants.clone(), self.wording.clone(), readings);
            self.switch_to(better)?;
            // A variant can fit a few draws by chance, so it has to foretell most of those that were left.
            let [left, now_foretold] = self.draws();
            if now_foretold.saturating_sub(foretold) <= left {
                (self.game, self.variants, self.wording, self.readings) = kept;
                break;
            }
        }
        variants::better_reading(&self.record(), &self.variants)
            .map_or(Ok(()), |better| self.switch_to(better))
    }

    /// Says whether any run had to be read again.
    pub(super) fn learn_wording(&mut self) -> bool {
        let learnt = Wording::learn(&self.record());
        let record = self.record();
        let wording =
            trust::decide(&Record { referee: Referee { wording: &learnt, ..record.referee }, ..record });
        let old = std::mem::replace(&mut self.wording, wording);
        let again = |(run, reading): &(&Run, &Reading)| {
            let kept = &reading[..self.wording.first_difference(&old, run)?.min(reading.len())];
            Some(self.referee().read_on(run, kept.to_vec(), |_, _| true))
        };
        let again = parallel::map(&Vec::from_iter(self.runs.iter().zip(&self.readings)), self.jobs, again);
        let mut was_stale = false;
        for (new, reading) in again.into_iter().zip(&mut self.readings) {
            if let Some(new) = new {
                (*reading, was_stale) = (new, true);
            }
        }
        was_stale
    }

    fn switch_to(&mut self, variants: Vec<VariantId>) -> Result<()> {
        (self.game, self.variants, self.wording.is_foretold) =
            (self.reference.game(&variants)?, variants, true);
        self.readings = parallel::map(&self.runs, self.jobs, |run| self.referee().read(run));
        self.learn_wording();
        Ok(())
    }

    /// How many draws were not foretold, and how many were.
    fn draws(&self) -> [usize; 2] {
        let marks = self.readings.iter().flatten().flat_map(StepReading::marks);
        let draws = marks.filter_map(|mark| mark.draw.as_ref());
        [false, true].map(|is_foretold| draws.clone().filter(|draw| draw.is_foretold == is_foretold).count())
    }

    /// The tags of the events at which the program has broken off, and that other draws may get round.
    fn fatal_events(&self) -> Tags {
        let ended = self
            .readings
            .iter()
            .filter(|reading| matches!(reading.last().and_then(|last| last.slip), Some(Slip::Ended(_))));
        let events =
            ended.filter_map(|reading| breaking_point(reading).map(|at| &reading[at.step].events[at.event]));
        let events = events.filter(|event| event.marks.iter().any(|mark| mark.draw.is_some()));
        events.map(|event| event.event.tag()).collect()
    }

    /// The prompts at which every answer so far has made the program hang, so that no more are typed there.
    fn hanging_prompts(&self) -> Tags {
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        let has_hung = self.runs.iter().any(Run::is_slow);
        for run in self.runs.iter().filter(|_| has_hung) {
            for (line, ending) in run.steps.iter().filter_map(|step| Some((step.line.as_ref()?, step.ending)))
            {
                let (hangs, all) = counts.entry(line.prompt).or_default();
                (*hangs, *all) = (*hangs + usize::from(ending.is_some() && run.is_slow()), *all + 1);
            }
        }
        counts
            .into_iter()
            .filter(|&(_, (hangs, all))| hangs == all && all >= SIGHTINGS)
            .map(|(tag, _)| tag)
            .collect()
    }

    fn find(&self, case: CaseId, attempt: usize, variants: &[VariantId], avoid: Tags) -> Option<Found> {
        self.searches.find(
            self.suite,
            self.reference,
            Search { case, attempt, variants: variants.into(), avoid },
        )
    }

    pub(super) fn way(&self, case: CaseId, variants: &[VariantId]) -> Option<Way> {
        Some(self.find(case, 0, variants, Tags::new())?.way)
    }

    /// The events of a case's next route, if the draws are the foretold ones.
    pub(super) fn forecast(&self, case: CaseId, attempt: usize) -> Option<Arc<[Event]>> {
        Some(self.find(case, attempt, &self.variants, Tags::new())?.passed)
    }

    /// Whether a fault may have closed the way to a situation: its own runs have not even had its kind of event.
    fn needs_another_way(&self, id: CaseId) -> bool {
        let own = self.runs.iter().zip(&self.readings).filter(|(run, _)| run.case == Some(id));
        let mut events = own.flat_map(|(_, reading)| reading).flat_map(StepReading::happened);
        let until = self.suite[id].until.as_ref().filter(|_| self.has_failed && self.record().is_pooled(id));
        until.is_some_and(|until| !events.any(|it| until.names(it.event.tag())))
    }

    fn draw(&self, id: CaseId, attempt: usize) -> Draw {
        let case = &self.suite[id];
        // The first two runs of a case about the draws have the same lines, and the third differs in its seed.
        if case.random.is_some() && attempt < SIGHTINGS {
            return Draw { turn: Some(0), ..route::draw(case, attempt / 2, 0) };
        }
        if attempt >= REPEATS && attempt.is_multiple_of(2) && self.needs_another_way(id) {
            return Draw { turn: None, ..route::draw(case, attempt, 0) };
        }
        let search = |avoid: Tags| {
            self.mistaken.iter().chain([&self.variants]).find_map(|variants| {
                // Under a mistake, other answers may lead to the same event and miss the point, as Y does if it is
                // taken for N. So they get only every other run.
                let is_fit =
                    |draw: Draw| draw.turn.is_some() || *variants == self.variants || attempt % 2 == 1;
                self.find(id, attempt, variants, avoid.clone()).filter(|found| is_fit(found.draw))
            })
        };
        let found =
            self.wording.is_foretold.then(|| search(self.fatal_events()).or_else(|| search(Tags::new())));
        found.flatten().map_or_else(|| route::draw(case, attempt, 0), |found| found.draw)
    }

    pub(super) fn run(&self, plan: Plan, pauses: &Pauses) -> Result<(Run, Reading)> {
        let (suite, usual) = (self.suite, Case::default());
        let (id, case, attempt) = match plan {
            Plan::Usual { attempt, .. } => (None, &usual, attempt),
            Plan::Trial => (None, &usual, self.first_attempt),
            Plan::Case { id, attempt } => (Some(id), &suite[id], attempt),
        };
        let draw = id.map_or_else(|| route::draw(case, attempt, 0), |id| self.draw(id, attempt));
        let (mut route, hanging) = (Route::new(suite, &self.plain, case, draw), self.hanging_prompts());
        let choose = |steps: &[Step], reading: &Reading| {
            let (step, last, typed) = (&steps[steps.len() - 1], &reading[reading.len() - 1], steps.len() - 1);
            route.follow(last.events.iter().map(|event| &event.event), last.after.prompt.as_ref());
            let is_refusal = last.is_refusal(suite);
            let is_done = match plan {
                Plan::Usual { lines, repeats: true, .. } if typed == lines => return Move::Repeat,
                Plan::Usual { lines, .. } => typed >= lines,
                Plan::Trial => typed >= WARM_UP_LINES || is_refuted(suite, steps, reading),
                _ if case.random.is_some() => {
                    typed >= if attempt < SIGHTINGS { WARM_UP_LINES } else { COVERING_LINES }
                }
                _ => {
                    // Another fault may spoil the first arrival in each run, as a wrong start does.
                    let wants_another = attempt >= REPEATS && route.arrivals == 1 && !case.gives_lines();
                    typed >= case.within.unwrap_or(0).max(COVERING_LINES)
                        || is_settled(suite, case, &route, step, last) && !wants_another
                        || is_astray(suite, reading)
                        || is_adrift(reading)
                }
            };
            let prompt =
                last.after.prompt.as_ref().filter(|prompt| !is_done && !hanging.contains(prompt.tag()));
            let line = prompt
                .and_then(|prompt| route.next(&last.after.session, prompt, is_refusal.then(|| step.typed())));
            line.map_or(Move::Stop, Move::Type)
        };
        let typist = Typist { pauses, ..self.typist() };
        // In a game with no draws, runs share their clock. A program that uses chance all the same then does alike after
        // the same lines.
        let (owner, attempt) =
            if suite.random_cases().next().is_some() { (case, attempt) } else { (&usual, 0) };
        let (run, reading) = typist.play(case, route::draw(owner, attempt, usize::MAX).seed, choose)?;
        Ok((Run { case: id, ..run }, reading))
    }
}
