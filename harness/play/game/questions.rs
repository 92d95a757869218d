//! Tells a question that the assignment does not have, such as "Ready? (Y/N)", from one of the game's own.

use anyhow::Result;

use super::pauses::{doubtful_prompts, prompt};
use super::progress::{out_of_step, unheard};
use super::table::{Plan, Table};
use crate::judge::referee::Reading;
use crate::judge::referee::observed::{Mark, Observed, StepReading};
use crate::read::pauses::{Pauses, answers, opening_answers};
use crate::read::screen;

impl Table<'_> {
    /// Where a game comes back to its first question, a program that opens without that question's facts may have an
    /// extra one, as for a name or "Do you want to play?".
    pub(super) fn find_opening_question(&mut self) -> Result<()> {
        let (run, reading) = (&self.runs[0], &self.readings[0]);
        let comes_back = |[before, step]: &[StepReading; 2]| {
            let is_first = |it: &Observed| Some(it.event.tag()) == reading[0].asks();
            before.asks() != reading[0].asks() && step.events.iter().any(is_first)
        };
        let starts_badly =
            |reading: &Reading| reading.iter().take(1).flat_map(StepReading::marks).any(Mark::is_miss);
        if !starts_badly(reading) || !reading.array_windows().any(comes_back) || run.is_slow() {
            return Ok(());
        }
        for answer in opening_answers(&prompt(run, 0)) {
            let pauses = self.pauses.and_opening(&prompt(run, 0), &answer);
            let (run, reading) = self.run(self.usual(0), &pauses)?;
            if !starts_badly(&reading) && out_of_step(&run, &reading).is_none() {
                (self.pauses, self.runs[0], self.readings[0]) = (pauses, run, reading);
                break;
            }
        }
        Ok(())
    }

    /// A program may ask "Play? (Y/N)" before its first game in the words that it has for the next ones.
    pub(super) fn keep_questions_early(&mut self) {
        let run = &self.runs[0];
        let drawn = self.readings[0].iter().position(|step| step.after.has_drawn);
        let later = &run.transcript.exchanges[drawn.map_or(0, |at| run.steps[at].exchanges.end)..];
        let later = Vec::from_iter(later.iter().map(|exchange| screen::text(&exchange.output)));
        self.pauses.keep_early(&later, &Vec::from_iter(run.steps.iter().map(|step| step.typed().to_owned())));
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
        steps.retain(|_| self.suite.has_numbers());
        steps
            .into_iter()
            .flat_map(|at| answers(&prompt(&self.runs[0], at)).into_iter().map(move |it| (at, it)))
    }

    /// If a key has answered a question of the game, that question's own line is refused at the next one, and the run is
    /// back in step. A line that is refused gets the same reply when it is typed again.
    pub(super) fn takes_next_line(&self, question: usize, pauses: &Pauses) -> Result<bool> {
        // Before its first draw, the game has no question of yes or no.
        let state = &self.readings[0][question].after;
        if unheard(self.suite, &self.runs[0], &self.readings[0]) == Some(question)
            && !state.has_drawn
            && state.held.is_none()
        {
            return Ok(true);
        }
        let steps = &self.runs[0].steps;
        let first = steps.iter().position(|it| it.output.ends_as(&steps[question].output));
        let plan =
            Plan::Usual { attempt: self.first_attempt, lines: first.unwrap_or(question) + 1, repeats: true };
        let (run, _) = self.run(plan, pauses)?;
        let replies = run.second_reply.zip(run.steps.last());
        Ok(replies.is_some_and(|(second, first)| second.text != first.output.text))
    }
}
