//! Finds a program's pauses, by playing its first run again with an answer for each.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::slice::from_ref;

use anyhow::Result;

use super::progress::{false_offer, out_of_step, reach, stumbles};
use super::table::{Plan, Table};
use crate::judge::referee::observed::{StepReading, all_proofs, mean_cost};
use crate::judge::referee::run::{Run, Step};
use crate::judge::referee::{Reading, trust};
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
        let (Some(step), proofs) = reach(self.suite, run, reading) else { return Ok(None) };
        let may_pause = is_new && out_of_step(run, reading).is_some();
        let (prompts, questions) = if false_offer(run, reading) == Some(step) {
            // The line may as well have gone to an extra prompt, and the game's own have come next.
            (vec![step, step - 1], vec![step, step - 1])
        } else if may_pause {
            (doubtful_prompts(run, reading, step), questions(self, step))
        } else {
            (Vec::new(), questions(self, step))
        };
        let with_enter = prompts.into_iter().map(|at| (at, String::new()));
        let mut found = Vec::new();
        for (at, answer) in with_enter.chain(self.keys_for(questions)) {
            let pauses = and_prompt(&self.pauses, run, at, &answer);
            let played = self.run(self.usual(0), &pauses)?;
            let (first, more) = reach(self.suite, &played.0, &played.1);
            let gets_further = first.is_none_or(|first| first > step) && more > proofs;
            if gets_further && self.stays_in_step(at, &answer, &pauses, &played)? {
                found.push((at, pauses, played));
            } else if played.0.is_slow() && !answer.is_empty() {
                // Each run that hangs costs seconds.
                break;
            }
        }
        // An answer may end the program, as N does to "Ready?".
        let most = found.iter().map(|(_, _, (run, _))| run.steps.len()).max();
        found.retain(|(_, _, (run, _))| Some(run.steps.len()) == most);
        // A question is the game's own if the rest of the run depends on its answer.
        let matters = |(at, _, (run, _)): &(usize, Pauses, (Run, Reading))| {
            found.iter().any(|(other, _, played)| other == at && !end_alike(run, &played.0))
        };
        let own = Vec::from_iter(found.iter().filter(|it| matters(it)).map(|it| it.0));
        found.retain(|(at, ..)| !own.contains(at));
        // Of two prompts in a row either can be skipped, if the game's takes Enter. But only one way gives it its line,
        // which shows in the facts or in an echo.
        let found = found.into_iter().map(|(_, pauses, played)| (pauses, played));
        Ok(found.min_by_key(|(_, (run, reading))| {
            (trust::count(from_ref(run), from_ref(reading)).0, Reverse(echoes(run)), mean_cost(reading))
        }))
    }

    /// A question of the game that takes the answer may get a run further too, but then that run goes astray.
    fn stays_in_step(
        &self,
        at: usize,
        answer: &str,
        pauses: &Pauses,
        (run, reading): &(Run, Reading),
    ) -> Result<bool> {
        let (first, read) = (&self.runs[0], &self.readings[0]);
        Ok(match answer.is_empty() {
            true => stumbles(run, reading) <= stumbles(first, read) && ignores_line(first, at, run),
            false => {
                all_proofs(reading) >= all_proofs(read)
                    && !asks_again(first, at, run)
                    && self.takes_next_line(at, pauses)?
            }
        })
    }
}

/// Some pauses, and the prompt at the end of a step.
pub fn and_prompt(pauses: &Pauses, run: &Run, step: usize, answer: &str) -> Pauses {
    let typed = Vec::from_iter(run.steps[..=step].iter().map(|step| step.typed().to_owned()));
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

/// How many steps repeat a typed word, such as a name.
fn echoes(run: &Run) -> usize {
    let words = Vec::from_iter(run.steps.iter().filter_map(|step| echo(step.typed())));
    run.steps.iter().filter(|step| words.iter().any(|word| step.output.text.contains(word))).count()
}

/// Whether two runs end with the same numbers, but for those that one of them adds.
fn end_alike(a: &Run, b: &Run) -> bool {
    let [a, b] = [a, b].map(|run| {
        BTreeSet::from_iter(run.steps.last().iter().flat_map(|last| &last.output.numbers).map(|it| it.value))
    });
    a.is_subset(&b) || b.is_subset(&a)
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
