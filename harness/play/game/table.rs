//! All runs of one program, and what has been learnt from them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use reference::Game;

use super::route::{self, Route};
use super::typist::{Move, Typist};
use crate::judge::referee::learn::Wording;
use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{Mark, Slip, StepReading};
use crate::judge::referee::run::{Run, Step};
use crate::judge::referee::{Reading, Record, Referee, trust, variants};
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{MOST, REPEATS, SIGHTINGS};
use crate::oracle::{game, with_defaults};
use crate::parallel;
use crate::play::executor::Executor;
use crate::play::template::Draw;
use crate::read::prompts::{Cue, Pauses};
use crate::read::screen;
use crate::read::words::masked;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// The lines of a run that only shows the wording: enough for each kind of turn to come up.
const WARM_UP_LINES: usize = 18;
/// The lines of a run that has to wait for its situation to come by chance, if its case allows no more.
const COVERING_LINES: usize = 120;

pub struct Table<'a> {
    pub suite: &'a Suite,
    pub executor: &'a dyn Executor,
    pub jobs: usize,
    compare: Option<Compare>,
    pub variants: Vec<VariantId>,
    pub game: Game,
    wording: Wording,
    pub pauses: Pauses,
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
    Case {
        id: CaseId,
        attempt: usize,
    },
}

impl<'a> Table<'a> {
    pub fn new(
        suite: &'a Suite,
        executor: &'a dyn Executor,
        compare: Option<Compare>,
        jobs: usize,
    ) -> Result<Self> {
        let variants = with_defaults(suite, Vec::new());
        let (game, wording) =
            (game::under(suite, &variants)?, Wording { is_foretold: true, ..Wording::default() });
        let (pauses, runs, readings) = Default::default();
        Ok(Self { suite, executor, jobs, compare, variants, game, wording, pauses, runs, readings })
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
            self.wording = self.wording.learn(self.suite, self.runs.iter().zip(&self.readings));
            let again: Vec<Reading> = self.runs[first..].iter().map(|run| self.referee().read(run)).collect();
            self.readings.splice(first.., again);
        }
    }

    pub fn record(&self) -> Record<'_> {
        Record { referee: self.referee(), runs: &self.runs, readings: &self.readings, compare: self.compare }
    }

    /// Learns the wording from a few plain runs, before any case is played.
    pub fn warm_up(&mut self) -> Result<()> {
        let usual = |attempt| Plan::Usual { attempt, lines: WARM_UP_LINES, repeats: false };
        self.play(&[usual(0)])?;
        self.find_pauses(usual(0))?;
        self.learn(1)?;
        // Where no facts prove which prompt is which, typing each line twice does.
        for lines in 1..WARM_UP_LINES / SIGHTINGS {
            let is_open = |step: &StepReading| {
                step.cue == Cue::Unknown
                    && step.after.prompt.is_some()
                    && step.marks().all(|mark| mark.draw.is_none())
            };
            let reached = self.readings.iter().rev().find_map(|reading| reading.get(lines));
            if reached.is_some_and(is_open) && !self.runs.iter().any(Run::is_slow) {
                self.play(&[Plan::Usual { attempt: 0, lines, repeats: true }])?;
                self.learn(1)?;
            }
        }
        if !self.runs[0].is_slow() || self.runs[0].steps.len() > 1 {
            self.play(&(1..SIGHTINGS).map(usual).collect::<Vec<_>>())?;
        }
        self.learn(REPEATS)?;
        self.learn_afresh();
        Ok(())
    }

    /// Slots that the first run taught wrongly go on to confirm themselves. So where several things go wrong, the
    /// slots are learnt once more from all runs, and the wording with fewer misses is kept.
    fn learn_afresh(&mut self) {
        let before = trust::count(&self.readings);
        if before.0 > 1 {
            let kept = (self.wording.clone(), self.readings.clone());
            self.wording.slots = Default::default();
            self.readings = parallel::map(&self.runs, self.jobs, |run| self.referee().read(run));
            (0..REPEATS).for_each(|_| _ = self.learn_wording());
            if trust::count(&self.readings).1 >= before.1 {
                (self.wording, self.readings) = kept;
            }
        }
    }

    /// A prompt is a pause if the run gets further when it is answered with Enter.
    fn find_pauses(&mut self, plan: Plan) -> Result<()> {
        // A pause puts the lines out of step, so that one seems to be refused or to show nothing.
        let out_of_step = |run: &Run, reading: &Reading| {
            let is_off = |(step, own): (&StepReading, &Step)| {
                step.events.first().is_some_and(|first| first.skipped.is_some())
                    || step.after.held.is_some() && own.output.text.is_empty()
            };
            reading
                .iter()
                .zip(&run.steps)
                .position(is_off)
                .into_iter()
                .chain(breaking_point(reading).map(|at| at.step))
                .min()
        };
        let reach = |run: &Run, reading: &Reading| {
            let branch = reading.iter().position(StepReading::has_branched);
            let first = branch.into_iter().chain(out_of_step(run, reading)).min();
            (first, reading.iter().take(first.unwrap_or(usize::MAX)).filter(|step| step.is_proof()).count())
        };
        // A line may only have gone to a prompt that was not known yet.
        if out_of_step(&self.runs[0], &self.readings[0]).is_some() && !self.runs[0].is_slow() {
            self.wording.prompts =
                self.wording.learn(self.suite, self.runs.iter().zip(&self.readings)).prompts;
            let (run, reading) = self.run(plan, &self.pauses)?;
            self.wording.prompts = Default::default();
            if out_of_step(&run, &reading).is_none() {
                (self.runs[0], self.readings[0]) = (run, reading);
            }
        }
        while let (Some(step), proofs) = reach(&self.runs[0], &self.readings[0])
            && out_of_step(&self.runs[0], &self.readings[0]).is_some()
        {
            let (run, reading) = (&self.runs[0], &self.readings[0]);
            // A prompt whose answer has once had just its due effect is a question.
            let is_question = |asked: &Step| {
                let is_right = |step: &StepReading| {
                    step.is_proof() && !step.has_branched() && !step.marks().any(Mark::is_miss)
                };
                let mut answered = run.steps.iter().zip(reading.iter().skip(1));
                answered.any(|(own, next)| {
                    own.output.tails.first() == asked.output.tails.first() && is_right(next)
                })
            };
            let prompts = (0..=step).rev().filter(|&at| run.steps[at].ending.is_none() && !run.is_slow());
            let mut better = None;
            for at in prompts.take(WARM_UP_LINES / SIGHTINGS).filter(|&at| !is_question(&run.steps[at])) {
                let pauses = self.pauses.and(&run.steps[at].output.text);
                let played = self.run(plan, &pauses)?;
                let (first, more) = reach(&played.0, &played.1);
                if first.is_none_or(|first| first > step) && more > proofs && ignores_line(run, at, &played.0)
                {
                    better = Some((pauses, played));
                    break;
                }
            }
            let Some((pauses, (run, reading))) = better else { break };
            (self.pauses, self.runs[0], self.readings[0]) = (pauses, run, reading);
        }
        Ok(())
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
        while let Some(better) = variants::better_forecast(&self.record(), &self.variants) {
            let (old, surprises) = (self.variants.clone(), self.unforetold_draws());
            self.switch_to(better)?;
            // A variant can fit a few draws by chance, so it has to foretell most of those that were left.
            if 2 * self.unforetold_draws() >= surprises {
                self.switch_to(old)?;
                break;
            }
        }
        variants::better_reading(&self.record(), &self.variants)
            .map_or(Ok(()), |better| self.switch_to(better))
    }

    /// Says whether any run had to be read again.
    fn learn_wording(&mut self) -> bool {
        let learnt = self.wording.learn(self.suite, self.runs.iter().zip(&self.readings));
        let record = self.record();
        let wording =
            trust::decide(&Record { referee: Referee { wording: &learnt, ..record.referee }, ..record });
        let stale: Vec<usize> =
            (0..self.runs.len()).filter(|&run| !wording.agrees_on(&self.wording, &self.runs[run])).collect();
        self.wording = wording;
        let readings = parallel::map(&stale, self.jobs, |&run| self.referee().read(&self.runs[run]));
        stale.iter().zip(readings).for_each(|(&run, reading)| self.readings[run] = reading);
        !stale.is_empty()
    }

    fn switch_to(&mut self, variants: Vec<VariantId>) -> Result<()> {
        (self.game, self.variants, self.wording.is_foretold) =
            (game::under(self.suite, &variants)?, variants, true);
        self.readings = parallel::map(&self.runs, self.jobs, |run| self.referee().read(run));
        self.learn_wording();
        Ok(())
    }

    fn unforetold_draws(&self) -> usize {
        let marks = self.readings.iter().flatten().flat_map(StepReading::marks);
        marks.filter(|mark| mark.draw.as_ref().is_some_and(|draw| !draw.is_foretold)).count()
    }

    /// The tags of the events at which the program has broken off.
    fn fatal_events(&self) -> BTreeSet<&'static str> {
        let ended = self
            .readings
            .iter()
            .filter(|reading| matches!(reading.last().and_then(|last| last.slip), Some(Slip::Ended(_))));
        let events =
            ended.filter_map(|reading| breaking_point(reading).map(|at| &reading[at.step].events[at.event]));
        events.filter(|event| !event.marks.is_empty()).map(|event| event.event.tag()).collect()
    }

    /// The prompts at which every answer so far has made the program hang, so that no more are typed there.
    fn hanging_prompts(&self) -> BTreeSet<&'static str> {
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for run in self.runs.iter().filter(|_| self.runs.iter().any(Run::is_slow)) {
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

    fn draw(&self, case: &Case, attempt: usize) -> Draw {
        // The first two runs of a case about the draws have the same lines, and the third differs in its seed.
        if case.random.is_some() && attempt < SIGHTINGS {
            return Draw { turn: Some(0), ..route::draw(case, attempt / 2, 0) };
        }
        let search =
            |avoid| route::search(self.suite, &self.game, case, attempt, avoid).map(|(draw, _)| draw);
        let (fatal, none) = (self.fatal_events(), BTreeSet::new());
        let found = self
            .wording
            .is_foretold
            .then(|| search(&fatal).or_else(|| search(&none).filter(|_| !fatal.is_empty())));
        found.flatten().unwrap_or_else(|| route::draw(case, attempt, 0))
    }

    fn run(&self, plan: Plan, pauses: &Pauses) -> Result<(Run, Reading)> {
        let (suite, usual) = (self.suite, Case::default());
        let (id, case, attempt) = match plan {
            Plan::Usual { attempt, .. } => (None, &usual, attempt),
            Plan::Case { id, attempt } => (Some(id), &suite[id], attempt),
        };
        let draw = if id.is_some() { self.draw(case, attempt) } else { route::draw(case, attempt, 0) };
        let (mut route, hanging) = (Route::new(suite, &self.game, case, draw), self.hanging_prompts());
        let choose = |steps: &[Step], reading: &Reading| {
            let (step, last, typed) = (&steps[steps.len() - 1], &reading[reading.len() - 1], steps.len() - 1);
            route.follow(last.events.iter().map(|event| &event.event), last.after.prompt.as_ref());
            let is_refusal = last.is_refusal(suite);
            let is_done = match plan {
                Plan::Usual { lines, repeats: true, .. } if typed == lines => return Move::Repeat,
                Plan::Usual { lines, .. } => typed >= lines,
                _ if case.random.is_some() => {
                    typed >= if attempt < SIGHTINGS { WARM_UP_LINES } else { COVERING_LINES }
                }
                _ => {
                    typed >= case.within.unwrap_or(0).max(COVERING_LINES)
                        || is_settled(suite, case, &route, step, last)
                        || is_astray(reading)
                }
            };
            let prompt =
                last.after.prompt.as_ref().filter(|prompt| !is_done && !hanging.contains(prompt.tag()));
            let line = prompt
                .and_then(|prompt| route.next(&last.after.session, prompt, is_refusal.then(|| step.typed())));
            line.map_or(Move::Stop, Move::Type)
        };
        let typist = Typist { pauses, ..self.typist() };
        let (run, reading) = typist.play(case, route::draw(case, attempt, usize::MAX).seed, choose)?;
        Ok((Run { case: id, ..run }, reading))
    }
}

/// Whether a run that gave Enter at the end of a step went on as one did that typed a line there.
fn ignores_line(typed: &Run, step: usize, paused: &Run) -> bool {
    let reply = |run: &Run| {
        let exchange = run.transcript.exchanges.get(typed.steps[step].exchanges.end);
        screen::text(exchange.map_or(&[], |it| &it.output))
    };
    let [typed, paused] = [typed, paused].map(reply);
    masked(&typed).starts_with(&masked(paused.trim().lines().next().unwrap_or_default()))
}

/// Whether a program has taken another branch in most of its last steps, as in a game that should be over.
fn is_astray(reading: &Reading) -> bool {
    reading.iter().rev().take(WARM_UP_LINES).filter(|step| step.has_branched()).count() as f64
        >= MOST * WARM_UP_LINES as f64
}

/// Whether a run has shown all that it can about its case.
fn is_settled(suite: &Suite, case: &Case, route: &Route, step: &Step, last: &StepReading) -> bool {
    let skipped = || last.events.iter().filter(|event| event.skipped.is_some());
    let took_bad_line = step.is_own() && skipped().take(1).any(|event| suite.is_refusal(event.kind));
    let is_refusal = last.is_refusal(suite);
    // A game that does not end where it should is played on, to see where it does.
    let plays_on = skipped().any(|event| suite.declared(event.kind).ends) && route.arrivals < SIGHTINGS
        || case
            .until
            .as_ref()
            .is_some_and(|until| suite.events.iter().any(|it| it.ends && until.names(&it.name)))
            && !case.gives_lines()
            && route.arrivals < SIGHTINGS;
    let needs_turn = last.after.held.is_some()
        || !case.gives_lines()
            && !last.after.running.is_empty()
            && last.marks().all(|mark| mark.before.is_none());
    took_bad_line
        || route.has_arrived()
            && last.is_in_step()
            && !plays_on
            && !needs_turn
            && (!is_refusal || !case.absent.is_empty())
}
