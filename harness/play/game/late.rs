//! Finds an extra question that the first run does not come to, such as "Are you sure? (Y/N)" at the end of a game.

use anyhow::Result;

use super::pauses::{and_prompt, prompt};
use super::table::{Plan, Table};
use super::typist::{Move, Typist};
use crate::judge::referee::Reading;
use crate::judge::referee::observed::StepReading;
use crate::judge::referee::run::{Line, Step};
use crate::read::output::Form;
use crate::read::pauses::{Pauses, answers, letter_keys};
use crate::suite::case::Case;

impl Table<'_> {
    /// `plans` are those of the last runs. Where one goes wrong after a question of yes or no, that prompt or the next
    /// may be extra. Each is tried with Enter and with the keys that it names.
    pub(super) fn find_late_question(&mut self, plans: &[Plan]) -> Result<()> {
        let first = self.runs.len() - plans.len();
        let played = (first..self.runs.len()).filter(|&run| !self.runs[run].is_slow());
        let doubtful = played.clone().filter_map(|run| Some((self.doubtful_question(run)?, run)));
        let Some((step, id)) = doubtful.min() else { return Ok(()) };
        let run = &self.runs[id];
        let mut prompts = Vec::from_iter((step..=step + 1).filter(|&at| self.is_new(&run.steps[at])));
        prompts.dedup_by_key(|&mut at| run.steps[at].output.tails.first());
        let (mut most, mut best) = (self.right_steps(id, step, &self.pauses)?, None);
        for at in prompts {
            // A new game may ask for a setting again, which would take any other key too.
            let has_restarted = self.readings[id][at].events.iter().any(|event| event.resets);
            let keys = if has_restarted { letter_keys } else { answers }(&prompt(run, at));
            for answer in [String::new()].into_iter().chain(keys) {
                let pauses = and_prompt(&self.pauses, run, at, &answer);
                let right = self.right_steps(id, step, &pauses)?;
                if right != most && right.iter().zip(most).all(|(&new, old)| new >= old) {
                    (most, best) = (right, Some((pauses, run.steps[at].output.clone())));
                }
            }
        }
        let Some((pauses, prompt)) = best else {
            self.tried.push(ends(&run.steps[step..]));
            return Ok(());
        };
        self.pauses = pauses;
        for run in played.collect::<Vec<_>>() {
            if self.runs[run].steps.iter().any(|step| step.output.ends_as(&prompt)) {
                (self.runs[run], self.readings[run]) = self.run(plans[run - first], &self.pauses)?;
            }
        }
        Ok(())
    }

    /// Whether a step ends with a prompt that the first run does not have.
    fn is_new(&self, step: &Step) -> bool {
        step.ending.is_none() && !self.runs[0].steps.iter().any(|it| step.output.ends_as(&it.output))
    }

    /// A question of yes or no that the first run does not come to, if an unexpected prompt and trouble follow it.
    fn doubtful_question(&self, run: usize) -> Option<usize> {
        let (steps, reading) = (&self.runs[run].steps, &self.readings[run]);
        let is_asked = |at: usize| reading[at].asks().is_some_and(|it| self.suite.takes_yes_or_no(Some(it)));
        (0..reading.len().saturating_sub(1)).find(|&at| {
            let goes_wrong = |at: usize| reading.get(at).is_some_and(|step| !is_right(step));
            (goes_wrong(at + 1) || goes_wrong(at + 2) && !is_asked(at + 1))
                && is_asked(at)
                && reading[at].after.has_drawn
                && self.readings[0].iter().all(|step| step.asks() != reading[at].asks())
                && (self.is_new(&steps[at + 1]) || self.is_new(&steps[at]) && is_asked(at + 1))
                && !self.tried.contains(&ends(&steps[at..]))
        })
    }

    /// Plays a run again up to a question of yes or no, and says for each answer how many of the next two steps go right.
    /// With one answer alone, the game's own question could pass for an extra one.
    fn right_steps(&self, run: usize, question: usize, pauses: &Pauses) -> Result<[usize; 2]> {
        let (run, usual) = (&self.runs[run], Case::default());
        let lines = Vec::from_iter(run.steps.iter().filter_map(|step| step.line.as_ref()));
        let count = |answer: &str| -> Result<usize> {
            let choose = |steps: &[Step], reading: &Reading| {
                let (typed, asked) = (steps.len() - 1, reading[reading.len() - 1].asks());
                let line = match typed.checked_sub(question) {
                    None => Some(lines[typed].clone()),
                    Some(0) => Some(Line { text: answer.into(), ..lines[typed].clone() }),
                    Some(1) => lines.iter().find(|line| Some(line.prompt) == asked).copied().cloned(),
                    Some(_) => None,
                };
                line.filter(|line| Some(line.prompt) == asked).map_or(Move::Stop, Move::Type)
            };
            let case = run.case.map_or(&usual, |id| &self.suite[id]);
            let (_, reading) = Typist { pauses, ..self.typist() }.play(case, run.entropy, choose)?;
            let right = reading.iter().skip(question + 1).take_while(|step| is_right(step));
            Ok(right.map(|step| if step.after.prompt.is_none() { 2 } else { 1 }).sum())
        };
        Ok([count("Y")?, count("N")?])
    }
}

/// The last lines of two steps.
fn ends(steps: &[Step]) -> [Option<Form>; 2] {
    [0, 1].map(|at| steps[at].output.tails.first().copied())
}

fn is_right(step: &StepReading) -> bool {
    step.slip.is_none() && !step.has_branched() && !step.is_blank() && step.after.held.is_none()
}
