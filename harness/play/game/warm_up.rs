//! The first runs of a program, which find its pauses, its prompts and its slots.

use std::cmp::Reverse;
use std::iter::once;
use std::slice::from_ref;

use anyhow::Result;

use super::progress::out_of_step;
use super::table::{Plan, Table};
use crate::judge::referee::learn::Wording;
use crate::judge::referee::observed::{Mark, StepReading, all_proofs, mean_cost};
use crate::judge::referee::run::Run;
use crate::judge::referee::{Reading, Record, trust};
use crate::model::thresholds::{REPEATS, SIGHTINGS, WARM_UP_LINES};
use crate::model::transcript::Ending;
use crate::parallel;
use crate::read::pauses::Pauses;
use crate::read::prompts::{Cue, Prompts};

impl Table<'_> {
    /// Learns the wording from a few plain runs, before any case is played.
    pub fn warm_up(&mut self) -> Result<()> {
        self.play(&[self.usual(0)])?;
        self.find_opening_pause()?;
        self.find_opening_question()?;
        self.find_way_in()?;
        self.replay_with_own_setting()?;
        self.replay_if_ambiguous()?;
        self.replay_if_misread()?;
        self.find_pauses(Self::unheard_question, true)?;
        let order = self.variants.clone();
        self.find_order()?;
        // Any other question that seems extra may be one of the game's that has moved, so the order comes first.
        self.find_pauses(Self::possible_questions, self.variants != order)?;
        self.prefer(order, self.pauses.clone())?;
        if self.readings[0].iter().any(|step| step.after.has_drawn) {
            self.prefer(self.variants.clone(), self.pauses.without_keys())?;
            self.keep_questions_early();
        }
        self.learn(1)?;
        // Where no facts prove which prompt is which, typing each line twice does.
        for lines in 1..WARM_UP_LINES / SIGHTINGS {
            let is_open = |step: &StepReading| {
                (step.cue == Cue::Unknown || !self.suite.has_numbers() && !step.is_proof())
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

    pub(super) fn usual(&self, later: usize) -> Plan {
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

    /// Slots that the first run taught wrongly go on to confirm themselves. So where several things go wrong, the slots
    /// are learnt anew, from all runs and then from each of the last alone, until two ways agree. The fewest misses win.
    fn learn_afresh(&mut self) {
        let all = self.runs.len();
        let mut fewest = trust::count(&self.runs, &self.readings);
        for teachers in once(0..all).chain((1..all).rev().take(REPEATS).map(|run| run..run + 1)) {
            if fewest.0 <= 1 {
                break;
            }
            let kept = (self.wording.clone(), std::mem::take(&mut self.readings));
            (self.wording.slots, self.wording.habits, self.wording.misprinted) = Default::default();
            let runs = &self.runs[teachers];
            let readings = &parallel::map(runs, self.jobs, |run| self.referee().read(run));
            self.wording.slots = Wording::learn(&Record { runs, readings, ..self.record() }).slots;
            self.readings = parallel::map(&self.runs, self.jobs, |run| self.referee().read(run));
            (0..REPEATS).for_each(|_| _ = self.learn_wording());
            let misses = trust::count(&self.runs, &self.readings);
            if misses.1 < fewest.1 {
                fewest = misses;
                continue;
            }
            (self.wording, self.readings) = kept;
            if misses == fewest {
                break;
            }
        }
    }

    /// A value that is set wrongly, such as the height of a net, has to be known before any slot or prompt is learnt.
    fn replay_with_own_setting(&mut self) -> Result<()> {
        let merit = |run: &Run, reading: &Reading| {
            (all_proofs(reading), Reverse(trust::count(from_ref(run), from_ref(reading))))
        };
        let settings = trust::possible_settings(&self.record()).0.into_keys();
        for setting in settings.take(if self.runs[0].is_slow() { 0 } else { SIGHTINGS }) {
            let kept = std::mem::replace(&mut self.wording.settings, [setting].into());
            let (run, reading) = self.run(self.usual(0), &self.pauses)?;
            if merit(&run, &reading) > merit(&self.runs[0], &self.readings[0]) {
                (self.runs[0], self.readings[0]) = (run, reading);
            } else {
                self.wording.settings = kept;
            }
        }
        Ok(())
    }

    /// Where the first run takes one last line for two questions, it is played again with each line held to its first
    /// meaning. The new run is kept if it gets as far, and assumes less in a step. A game with no numbers may also seem
    /// to ask a question that it leaves out, but then it does not end when it is told to.
    fn replay_if_ambiguous(&mut self) -> Result<()> {
        let (mut prompts, mut is_ambiguous) = (Prompts::default(), false);
        for (step, read) in self.runs[0].steps.iter().zip(&self.readings[0]) {
            let Some(question) = read.asks() else { break };
            match prompts.cue(&step.output) {
                Cue::Asks(first) => is_ambiguous |= first != question,
                _ if is_ambiguous || read.is_refusal(self.suite) => {}
                _ => prompts.add_last_line(&step.output, question),
            }
        }
        if is_ambiguous && !self.runs[0].is_slow() {
            let (run, reading) =
                self.replay_with(Wording { prompts, ..self.wording.clone() }, &self.pauses.clone())?;
            let old = &self.readings[0];
            let is_likelier = match !self.suite.has_numbers() && reading.iter().any(StepReading::has_branched)
            {
                true => {
                    !reading.iter().flat_map(StepReading::marks).any(Mark::is_miss)
                        && !self.ends_when_told()?
                }
                false => mean_cost(&reading) < mean_cost(old),
            };
            if is_likelier && reading.len() >= old.len() && all_proofs(&reading) >= all_proofs(old) {
                (self.runs[0], self.readings[0]) = (run, reading);
            }
        }
        Ok(())
    }

    /// Whether the run ends in a case that plays up to the end.
    fn ends_when_told(&self) -> Result<bool> {
        let suite = self.suite;
        let cases =
            suite.case_ids().filter(|&id| !suite[id].gives_lines() && suite.plays_to_the_end(&suite[id]));
        let Some(id) = cases.min_by_key(|&id| &suite[id].name) else { return Ok(true) };
        let (run, _) = self.run(Plan::Case { id, attempt: 0 }, &self.pauses)?;
        Ok(run.transcript.ending != Ending::Waiting)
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
            let (runs, readings) = (from_ref(teacher.0), from_ref(teacher.1));
            let prompts = Wording::learn(&Record { runs, readings, ..self.record() }).prompts;
            let (run, reading) =
                self.replay_with(Wording { prompts, ..self.wording.clone() }, &self.pauses.clone())?;
            if out_of_step(&run, &reading).is_none() {
                (self.runs[0], self.readings[0]) = (run, reading);
            }
        }
        Ok(())
    }

    /// Plays the first run again, with a wording that holds for that run alone.
    pub(super) fn replay_with(&mut self, wording: Wording, pauses: &Pauses) -> Result<(Run, Reading)> {
        let kept = std::mem::replace(&mut self.wording, wording);
        let played = self.run(self.usual(0), pauses);
        self.wording = kept;
        played
    }
}
