//! Finds an extra question that the first run does not come to, such as "Are you sure? (Y/N)" at the end of a game.

use anyhow::Result;

use super::pauses::{and_prompt, out_of_step, prompt};
use super::table::{Plan, Table};
use crate::judge::referee::Reading;
use crate::judge::referee::observed::{Observed, StepReading};
use crate::judge::referee::run::{Run, Step};
use crate::read::pauses::letter_keys;

impl Table<'_> {
    /// `plans` are those of the last runs. Where one goes wrong at two new prompts in a row, either may be extra. Each is
    /// tried with Enter and with the keys that it names, and the answer that mends the most runs and spoils none is kept.
    pub(super) fn find_late_question(&mut self, plans: &[Plan]) -> Result<()> {
        let first = self.runs.len() - plans.len();
        let played = (first..self.runs.len()).filter(|&run| !self.runs[run].is_slow());
        let Some((run, step)) = played.clone().find_map(|run| Some((run, self.second_new_prompt(run)?)))
        else {
            return Ok(());
        };
        let steps = Vec::from_iter((step - 1..=step).filter(|&at| self.is_new(&self.runs[run].steps[at])));
        let comes_there =
            |own: &Step| steps.iter().any(|&at| own.output.ends_as(&self.runs[run].steps[at].output));
        let affected = Vec::from_iter(played.filter(|&run| self.runs[run].steps.iter().any(comes_there)));
        let was_astray = |&run: &usize| self.goes_astray(&self.runs[run], &self.readings[run]);
        let (mut fewest, mut best) = (affected.iter().filter(|run| was_astray(run)).count(), None);
        for &at in &steps {
            for answer in [String::new()].into_iter().chain(letter_keys(&prompt(&self.runs[run], at))) {
                let pauses = and_prompt(&self.pauses, &self.runs[run], at, &answer);
                let again = affected.iter().map(|&run| self.run(plans[run - first], &pauses));
                let again = again.collect::<Result<Vec<_>>>()?;
                let astray =
                    affected.iter().zip(&again).filter(|(_, (run, reading))| self.goes_astray(run, reading));
                let astray = Vec::from_iter(astray.map(|(run, _)| run));
                if astray.len() < fewest && astray.iter().all(|run| was_astray(run)) {
                    (fewest, best) = (astray.len(), Some((pauses, again)));
                }
            }
        }
        if let Some((pauses, again)) = best {
            self.pauses = pauses;
            for (run, played) in affected.into_iter().zip(again) {
                (self.runs[run], self.readings[run]) = played;
            }
        }
        Ok(())
    }

    /// Whether a step ends with a prompt that the first run does not have.
    fn is_new(&self, step: &Step) -> bool {
        step.ending.is_none() && !self.runs[0].steps.iter().any(|it| step.output.ends_as(&it.output))
    }

    fn second_new_prompt(&self, run: usize) -> Option<usize> {
        let (steps, reading) = (&self.runs[run].steps, &self.readings[run]);
        let is_off = |step: &StepReading| step.slip.is_some() || step.has_branched() || step.is_blank();
        (1..reading.len()).find(|&at| {
            reading[at - 1].after.has_drawn
                && !reading[at - 1].is_refusal(self.suite)
                && self.is_new(&steps[at - 1])
                && (self.is_new(&steps[at])
                    || reading[at].asks().is_some_and(|it| self.suite.takes_yes_or_no(Some(it))))
                && !steps[at].output.ends_as(&steps[at - 1].output)
                && reading[at..].iter().take(2).any(is_off)
        })
    }

    /// Whether a run loses its way, or goes another than the rules call for where a game ends or begins.
    fn goes_astray(&self, run: &Run, reading: &Reading) -> bool {
        let is_turning = |event: &Observed| event.resets || self.suite.declared(event.kind).ends;
        out_of_step(run, reading).is_some()
            || reading
                .iter()
                .any(|step| step.slip.is_some() || step.has_branched() && step.events.iter().any(is_turning))
    }
}
