//! Finds a program's pauses, by playing its first run again with an answer for each.

use anyhow::Result;

use super::table::{Plan, Table};
use crate::judge::referee::Reading;
use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{StepReading, all_proofs};
use crate::judge::referee::run::{Run, Step};
use crate::model::thresholds::{SIGHTINGS, WARM_UP_LINES};
use crate::read::output::{Output, echo};
use crate::read::pauses::Pauses;
use crate::read::screen;
use crate::read::words::masked;

impl Table<'_> {
    /// A pause that takes one key leaves the rest of the line to the question after it, and the first question may
    /// take that. The reply to Enter alone is then just the start of the reply to the line.
    pub(super) fn find_opening_pause(&mut self) -> Result<()> {
        let run = &self.runs[0];
        if run.steps.len() < 2 || run.is_slow() {
            return Ok(());
        }
        let pauses = and_prompt(&self.pauses, run, 0, "");
        let (probe, _) =
            self.run(Plan::Usual { attempt: self.first_attempt, lines: 0, repeats: false }, &pauses)?;
        let [typed, paused] = replies(run, 0, &probe).map(|text| masked(&text));
        if paused.contains(char::is_alphabetic) && typed != paused && typed.starts_with(&paused) {
            (self.runs[0], self.readings[0]) = self.run(self.usual(0), &pauses)?;
            self.pauses = pauses;
        }
        Ok(())
    }

    /// A prompt is no part of the game if the run gets further when it is answered with Enter, or with a key.
    /// `questions` gives the steps to try keys at, up to the first that goes wrong. Enter is tried only on a first
    /// run that `is_new`, and has not been searched yet.
    pub(super) fn find_pauses(
        &mut self,
        questions: fn(&Self, usize) -> Vec<usize>,
        mut is_new: bool,
    ) -> Result<()> {
        while let Some((pauses, (run, reading))) = self.with_another_pause(questions, is_new)? {
            (self.pauses, self.runs[0], self.readings[0]) = (pauses, run, reading);
            is_new = true;
        }
        Ok(())
    }

    fn with_another_pause(
        &self,
        questions: fn(&Self, usize) -> Vec<usize>,
        is_new: bool,
    ) -> Result<Option<(Pauses, (Run, Reading))>> {
        let (run, reading) = (&self.runs[0], &self.readings[0]);
        let (Some(step), proofs) = reach(run, reading) else { return Ok(None) };
        let may_pause = is_new && out_of_step(run, reading).is_some();
        let (prompts, questions) = if false_offer(run, reading) == Some(step) {
            (vec![step], vec![step])
        } else if may_pause {
            (doubtful_prompts(run, reading, step), questions(self, step))
        } else {
            (Vec::new(), questions(self, step))
        };
        let with_enter = prompts.into_iter().map(|at| (at, String::new()));
        for (at, answer) in with_enter.chain(self.keys_for(questions)) {
            let pauses = and_prompt(&self.pauses, run, at, &answer);
            let played = self.run(self.usual(0), &pauses)?;
            let (first, more) = reach(&played.0, &played.1);
            // A question of the game that takes the answer may get past this step too, but then the run goes astray.
            if first.is_none_or(|first| first > step)
                && more > proofs
                && all_proofs(&played.1) >= all_proofs(reading)
                && match answer.is_empty() {
                    true => ignores_line(run, at, &played.0),
                    false => !asks_again(run, at, &played.0) && self.takes_next_line(at, &pauses)?,
                }
            {
                return Ok(Some((pauses, played)));
            }
            // Each run that hangs costs seconds.
            if played.0.is_slow() && !answer.is_empty() {
                break;
            }
        }
        Ok(None)
    }
}

/// Some pauses, and the prompt at the end of a step.
pub fn and_prompt(pauses: &Pauses, run: &Run, step: usize, answer: &str) -> Pauses {
    let typed = Vec::from_iter(run.steps[..=step].iter().filter_map(|step| echo(step.typed())));
    pauses.and(&prompt(run, step), &typed, answer)
}

/// What was printed right before the read at the end of a step.
pub fn prompt(run: &Run, step: usize) -> String {
    let exchanges = &run.transcript.exchanges[run.steps[step].exchanges.clone()];
    let mut texts = exchanges.iter().rev().map(|exchange| screen::text(&exchange.output));
    texts.find(|text| !text.trim().is_empty()).unwrap_or_default()
}

/// The steps up to one that goes wrong whose prompts may be no questions of the game, the latest first.
pub fn doubtful_prompts(run: &Run, reading: &Reading, step: usize) -> Vec<usize> {
    // Up to here the lines went to their questions, any of which may also take an empty line.
    let proven = reading[..=step].iter().rposition(StepReading::is_proof).unwrap_or(0);
    // A prompt is a question if it has once had just its due effect. Of a longer line than one key, a pause
    // may have left enough for the question after it.
    let is_question = |asked: &Step| {
        let is_answer = |at: usize| {
            let step = &reading[at];
            step.is_proof() && !step.has_miss() || at <= proven && run.steps[at].typed().len() == 1
        };
        let is_alike = |own: &Step| {
            own.output.tails.first().is_some_and(|tail| asked.output.tails.first() == Some(tail))
        };
        (1..reading.len()).any(|at| is_alike(&run.steps[at - 1]) && is_answer(at))
    };
    let prompts = (proven..=step).rev().filter(|&at| run.steps[at].ending.is_none() && !run.is_slow());
    prompts.take(WARM_UP_LINES / SIGHTINGS).filter(|&at| !is_question(&run.steps[at])).collect()
}

/// A pause puts the lines out of step, so that one seems to be refused or to show nothing.
pub fn out_of_step(run: &Run, reading: &Reading) -> Option<usize> {
    let is_off = |(step, own): (&StepReading, &Step)| {
        step.has_branched_at_once() || step.after.held.is_some() && own.output.text.is_empty()
    };
    let first = reading.iter().zip(&run.steps).position(is_off);
    first.into_iter().chain(breaking_point(reading).map(|at| at.step)).min()
}

/// An extra prompt in the middle of a turn may pass for a question that follows some draws. But it comes in every turn,
/// and with no draw before it, or with just the typed number.
fn false_offer(run: &Run, reading: &Reading) -> Option<usize> {
    let is_offer = |(own, step): (&Step, &StepReading)| {
        step.after.held.is_some()
            || step.after.late.iter().any(|&(_, value)| own.typed().parse() == Ok(value))
    };
    let steps = run.steps.iter().zip(reading);
    let first = steps.clone().position(is_offer)?;
    let mut alike = steps.filter(|(own, _)| own.prompt() == run.steps[first].prompt());
    (alike.clone().count() >= SIGHTINGS && alike.all(is_offer)).then_some(first)
}

/// The first step that does not go by the rules, and how many before it prove that they were in step.
fn reach(run: &Run, reading: &Reading) -> (Option<usize>, usize) {
    let branch = reading.iter().position(StepReading::has_branched);
    let first = [branch, out_of_step(run, reading), false_offer(run, reading)].into_iter().flatten().min();
    (first, all_proofs(&reading[..first.unwrap_or(reading.len())]))
}

/// Whether a run that gave Enter at the end of a step went on as one did that typed a line there.
fn ignores_line(typed: &Run, step: usize, paused: &Run) -> bool {
    let [typed, paused] = replies(typed, step, paused);
    masked(&typed).starts_with(&masked(paused.trim().lines().next().unwrap_or_default()))
}

/// Whether a run that gave a key at the end of a step got the same prompt again.
fn asks_again(typed: &Run, step: usize, paused: &Run) -> bool {
    let [_, reply] = replies(typed, step, paused);
    Output::new(reply.as_bytes(), &[]).ends_as(&typed.steps[step].output)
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
