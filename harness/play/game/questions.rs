//! Tells a question that the assignment does not have, such as "Ready? (Y/N)", from one of the game's own.

use anyhow::Result;

use super::pauses::{and_prompt, doubtful_prompts, prompt};
use super::progress::{out_of_step, unheard};
use super::table::{Plan, Table};
use crate::judge::referee::Reading;
use crate::judge::referee::observed::{Mark, Observed, StepReading};
use crate::judge::referee::run::Step;
use crate::read::pauses::{Pauses, answers, opening_answers};

impl Table<'_> {
    /// Where a game comes back to its first prompt and the program does not, that prompt is an extra question, as for
    /// a name.
    pub(super) fn find_opening_question(&mut self) -> Result<()> {
        let (run, reading) = (&self.runs[0], &self.readings[0]);
        let comes_back = |[before, step]: &[StepReading; 2]| {
            let is_first = |it: &Observed| Some(it.event.tag()) == reading[0].asks();
            before.asks() != reading[0].asks() && step.events.iter().any(is_first)
        };
        let comes_again = |step: &Step| step.output.tails.first() == run.steps[0].output.tails.first();
        let starts_badly =
            |reading: &Reading| reading.iter().take(1).flat_map(StepReading::marks).any(Mark::is_miss);
        if !starts_badly(reading)
            || !reading.array_windows().any(comes_back)
            || run.steps[1..].iter().any(comes_again)
            || run.is_slow()
        {
            return Ok(());
        }
        for answer in opening_answers(&prompt(run, 0)) {
            let pauses = and_prompt(&self.pauses, run, 0, &answer);
            let (run, reading) = self.run(self.usual(0), &pauses)?;
            if !starts_badly(&reading) && out_of_step(&run, &reading).is_none() {
                (self.pauses, self.runs[0], self.readings[0]) = (pauses, run, reading);
                break;
            }
        }
        Ok(())
    }

    pub(super) fn unheard_question(&self, last: usize) -> Vec<usize> {
        Vec::from_iter(unheard(self.suite, &self.runs[0], &self.readings[0]).filter(|&at| at <= last))
    }

    /// A question that takes any line puts each later line one prompt early. To skip one of those would mend the run
    /// too, so the earliest goes first.
    pub(super) fn possible_questions(&self, last: usize) -> Vec<usize> {
        let prompts = doubtful_prompts(&self.runs[0], &self.readings[0], last).into_iter().rev();
        prompts.filter(|&at| !self.readings[0][at].is_refusal(self.suite)).collect()
    }

    /// A key may as well answer a question of the game. Only numbers that follow from the lines show that it does not,
    /// so a game that has none gets no keys.
    pub(super) fn keys_for(&self, mut steps: Vec<usize>) -> impl Iterator<Item = (usize, String)> {
        steps.retain(|_| self.suite.fact_ids().any(|fact| self.suite[fact].is_plain_number()));
        steps
            .into_iter()
            .flat_map(|at| answers(&prompt(&self.runs[0], at)).into_iter().map(move |it| (at, it)))
    }

    /// If a key has answered a question of the game, that question's own line is refused at the next one, and the run is
    /// back in step. A line that is refused gets the same reply when it is typed again.
    pub(super) fn takes_next_line(&self, question: usize, pauses: &Pauses) -> Result<bool> {
        let steps = &self.runs[0].steps;
        let first = steps.iter().position(|it| it.output.ends_as(&steps[question].output));
        let plan =
            Plan::Usual { attempt: self.first_attempt, lines: first.unwrap_or(question) + 1, repeats: true };
        let (run, _) = self.run(plan, pauses)?;
        let replies = run.second_reply.zip(run.steps.last());
        Ok(replies.is_some_and(|(second, first)| second.text != first.output.text))
    }
}
