//! The first runs of a program, which find its pauses, its prompts and its slots.

use std::cmp::Reverse;
use std::slice::from_ref;

use anyhow::Result;

use super::table::{Plan, Table};
use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{Mark, StepReading};
use crate::judge::referee::run::{Run, Step};
use crate::judge::referee::{Reading, trust};
use crate::model::thresholds::{REPEATS, SIGHTINGS, WARM_UP_LINES};
use crate::parallel;
use crate::read::prompts::{Cue, Prompts};
use crate::read::screen;
use crate::read::words::masked;

impl Table<'_> {
    /// Learns the wording from a few plain runs, before any case is played.
    pub fn warm_up(&mut self) -> Result<()> {
        self.play(&[self.usual(0)])?;
        self.find_opening_pause()?;
        self.find_way_in()?;
        self.replay_with_own_setting()?;
        self.replay_if_ambiguous()?;
        self.replay_if_misread()?;
        self.find_pauses()?;
        self.find_order()?;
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
                self.play(&[Plan::Usual { attempt: self.first_attempt, lines, repeats: true }])?;
                self.learn(1)?;
            }
        }
        if !self.runs[0].is_slow() || self.runs[0].steps.len() > 1 {
            self.play(&(1..SIGHTINGS).map(|later| self.usual(later)).collect::<Vec<_>>())?;
        }
        self.learn(REPEATS)?;
        self.learn_afresh();
        Ok(())
    }

    fn usual(&self, later: usize) -> Plan {
        Plan::Usual { attempt: self.first_attempt + later, lines: WARM_UP_LINES, repeats: false }
    }

    /// A first run teaches little if one of its opening lines is refused, so other usual lines are tried.
    fn find_way_in(&mut self) -> Result<()> {
        let plays = |reading: &Reading| reading.iter().any(|step| step.is_proof() && step.after.has_drawn);
        let is_refused = self.readings[0].iter().any(StepReading::has_branched_at_once);
        if is_refused && !plays(&self.readings[0]) && !self.runs[0].is_slow() {
            for later in 1..SIGHTINGS {
                let (run, reading) = self.run(self.usual(later), &self.pauses)?;
                if plays(&reading) {
                    (self.first_attempt, self.runs[0], self.readings[0]) = (later, run, reading);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Slots that the first run taught wrongly go on to confirm themselves. So where several things go wrong, the
    /// slots are learnt once more from all runs, and the wording with fewer misses is kept.
    fn learn_afresh(&mut self) {
        let before = trust::count(&self.readings);
        if before.0 > 1 {
            let kept = (self.wording.clone(), self.readings.clone());
            (self.wording.slots, self.wording.habits) = Default::default();
            self.readings = parallel::map(&self.runs, self.jobs, |run| self.referee().read(run));
            (0..REPEATS).for_each(|_| _ = self.learn_wording());
            if trust::count(&self.readings).1 >= before.1 {
                (self.wording, self.readings) = kept;
            }
        }
    }

    /// A pause that takes one key leaves the rest of the line to the question after it, and the first question may
    /// take that. The reply to Enter alone is then just the start of the reply to the line.
    fn find_opening_pause(&mut self) -> Result<()> {
        let run = &self.runs[0];
        if run.steps.len() < 2 || run.is_slow() {
            return Ok(());
        }
        let pauses = self.pauses.and(&run.steps[0].output.text);
        let (probe, _) =
            self.run(Plan::Usual { attempt: self.first_attempt, lines: 0, repeats: false }, &pauses)?;
        let [typed, paused] = replies(run, 0, &probe).map(|text| masked(&text));
        if paused.contains(char::is_alphabetic) && typed != paused && typed.starts_with(&paused) {
            (self.runs[0], self.readings[0]) = self.run(self.usual(0), &pauses)?;
            self.pauses = pauses;
        }
        Ok(())
    }

    /// A value that is set wrongly, such as the height of a net, has to be known before any slot or prompt is learnt.
    fn replay_with_own_setting(&mut self) -> Result<()> {
        let merit = |reading: &Reading| (all_proofs(reading), Reverse(trust::count(from_ref(reading))));
        let settings = trust::possible_settings(&self.record()).0.into_keys();
        for setting in settings.take(if self.runs[0].is_slow() { 0 } else { SIGHTINGS }) {
            let kept = std::mem::replace(&mut self.wording.settings, [setting].into());
            let (run, reading) = self.run(self.usual(0), &self.pauses)?;
            if merit(&reading) > merit(&self.readings[0]) {
                (self.runs[0], self.readings[0]) = (run, reading);
            } else {
                self.wording.settings = kept;
            }
        }
        Ok(())
    }

    /// Where the first run takes one last line for two questions, it is played again with each line held to its first
    /// meaning. The new run is kept if it gets as far, and assumes less in a step.
    fn replay_if_ambiguous(&mut self) -> Result<()> {
        let (mut prompts, mut is_ambiguous) = (Prompts::default(), false);
        for (step, read) in self.runs[0].steps.iter().zip(&self.readings[0]) {
            let Some(question) = read.after.prompt.as_ref().map(|prompt| prompt.tag()) else { break };
            match prompts.cue(&step.output) {
                Cue::Asks(first) => is_ambiguous |= first != question,
                _ if is_ambiguous || read.is_refusal(self.suite) => {}
                _ => prompts.add_last_line(&step.output, question),
            }
        }
        if is_ambiguous && !self.runs[0].is_slow() {
            let (run, reading) = self.replay_with(prompts)?;
            let cost = |reading: &Reading| {
                reading.iter().map(|step| step.cost as usize).sum::<usize>() / reading.len().max(1)
            };
            if reading.len() >= self.readings[0].len() && cost(&reading) < cost(&self.readings[0]) {
                (self.runs[0], self.readings[0]) = (run, reading);
            }
        }
        Ok(())
    }

    /// The first run may be out of step only because its prompts were not known yet. It is played again with those
    /// that it teaches, and else with those of another run.
    fn replay_if_misread(&mut self) -> Result<()> {
        for attempt in 0..REPEATS {
            if out_of_step(&self.runs[0], &self.readings[0]).is_none() || self.runs[0].is_slow() {
                break;
            }
            let other = (attempt > 0).then(|| self.run(self.usual(attempt), &self.pauses)).transpose()?;
            let teacher = other.as_ref().map_or((&self.runs[0], &self.readings[0]), |it| (&it.0, &it.1));
            let prompts = self.wording.learn(self.suite, [teacher].into_iter()).prompts;
            let (run, reading) = self.replay_with(prompts)?;
            if out_of_step(&run, &reading).is_none() {
                (self.runs[0], self.readings[0]) = (run, reading);
            }
        }
        Ok(())
    }

    /// Plays the first run again, with prompts that hold for that run alone.
    fn replay_with(&mut self, prompts: Prompts) -> Result<(Run, Reading)> {
        self.wording.prompts = prompts;
        let played = self.run(self.usual(0), &self.pauses);
        self.wording.prompts = Prompts::default();
        played
    }

    /// A prompt is a pause if the run gets further when it is answered with Enter.
    fn find_pauses(&mut self) -> Result<()> {
        while let (Some(step), proofs) = reach(&self.runs[0], &self.readings[0])
            && out_of_step(&self.runs[0], &self.readings[0]).is_some()
        {
            let (run, reading) = (&self.runs[0], &self.readings[0]);
            // Up to here the lines went to their questions, any of which may also take an empty line.
            let proven = reading[..=step].iter().rposition(StepReading::is_proof).unwrap_or(0);
            // A prompt is a question if it has once had just its due effect. Of a longer line than one key, a pause
            // may have left enough for the question after it.
            let is_question = |asked: &Step| {
                let is_answer = |at: usize| {
                    let step = &reading[at];
                    step.is_proof() && !step.has_branched() && !step.marks().any(Mark::is_miss)
                        || at <= proven && run.steps[at].typed().len() == 1
                };
                let is_alike = |own: &Step| {
                    own.output.tails.first().is_some_and(|tail| asked.output.tails.first() == Some(tail))
                };
                (1..reading.len()).any(|at| is_alike(&run.steps[at - 1]) && is_answer(at))
            };
            let prompts =
                (proven..=step).rev().filter(|&at| run.steps[at].ending.is_none() && !run.is_slow());
            let mut better = None;
            for at in prompts.take(WARM_UP_LINES / SIGHTINGS).filter(|&at| !is_question(&run.steps[at])) {
                let pauses = self.pauses.and(&run.steps[at].output.text);
                let played = self.run(self.usual(0), &pauses)?;
                let (first, more) = reach(&played.0, &played.1);
                // A question that takes an empty line may get past this step too, but then the run goes astray.
                let is_further = first.is_none_or(|first| first > step) && more > proofs;
                if is_further
                    && all_proofs(&played.1) >= all_proofs(reading)
                    && ignores_line(run, at, &played.0)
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
}

/// A pause puts the lines out of step, so that one seems to be refused or to show nothing.
fn out_of_step(run: &Run, reading: &Reading) -> Option<usize> {
    let is_off = |(step, own): (&StepReading, &Step)| {
        step.has_branched_at_once() || step.after.held.is_some() && own.output.text.is_empty()
    };
    let first = reading.iter().zip(&run.steps).position(is_off);
    first.into_iter().chain(breaking_point(reading).map(|at| at.step)).min()
}

/// The first step that does not go by the rules, and how many before it prove that they were in step.
fn reach(run: &Run, reading: &Reading) -> (Option<usize>, usize) {
    let branch = reading.iter().position(StepReading::has_branched);
    let first = branch.into_iter().chain(out_of_step(run, reading)).min();
    (first, all_proofs(&reading[..first.unwrap_or(reading.len())]))
}

fn all_proofs(steps: &[StepReading]) -> usize {
    steps.iter().filter(|step| step.is_proof()).count()
}

/// Whether a run that gave Enter at the end of a step went on as one did that typed a line there.
fn ignores_line(typed: &Run, step: usize, paused: &Run) -> bool {
    let [typed, paused] = replies(typed, step, paused);
    masked(&typed).starts_with(&masked(paused.trim().lines().next().unwrap_or_default()))
}

/// What was printed next in each of two such runs.
fn replies(typed: &Run, step: usize, paused: &Run) -> [String; 2] {
    let reply = |run: &Run| {
        let at = run.steps.get(step).map(|own| own.exchanges.start + typed.steps[step].exchanges.len());
        let exchange = at.and_then(|at| run.transcript.exchanges.get(at));
        screen::text(exchange.map_or(&[], |it| &it.output))
    };
    [typed, paused].map(reply)
}
