//! How far a run gets before it shows signs of a prompt that the game does not have.

use crate::judge::referee::Reading;
use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{StepReading, all_proofs};
use crate::judge::referee::run::{Run, Step};
use crate::model::thresholds::{SIGHTINGS, WARM_UP_LINES};
use crate::read::prompts::ends_with_yes_or_no;
use crate::suite::Suite;

/// A pause puts the lines out of step, so that one seems to be refused or to show nothing.
pub fn out_of_step(run: &Run, reading: &Reading) -> Option<usize> {
    let first = reading.iter().zip(&run.steps).position(|(step, own)| is_off(step, own));
    first.into_iter().chain(breaking_point(reading).map(|at| at.step)).min()
}

/// How many steps of a first run are like that, or are not reached. Unlike a count of right steps, it does not depend on the draws.
pub fn stumbles(run: &Run, reading: &Reading) -> usize {
    let steps = reading.iter().zip(&run.steps).skip(1);
    WARM_UP_LINES - steps.filter(|&(step, own)| !is_off(step, own) && !step.is_blank()).count()
}

fn is_off(step: &StepReading, own: &Step) -> bool {
    step.has_branched_at_once() || step.after.held.is_some() && own.output.text.is_empty()
}

/// The first question of yes or no, where the game has none or has not shown what it would be about.
pub fn unheard(suite: &Suite, run: &Run, reading: &Reading) -> Option<usize> {
    let is_unheard = |(own, step): (&Step, &StepReading)| {
        ends_with_yes_or_no(&own.output.text)
            && (step.after.held.is_some() || !suite.takes_yes_or_no(step.asks()))
    };
    run.steps.iter().zip(reading).position(is_unheard).filter(|_| suite.takes_yes_or_no(None))
}

/// An extra prompt in the middle of a turn may pass for a question that follows some draws. But it comes in every turn,
/// and with no draw before it, or with just the typed number.
pub fn false_offer(run: &Run, reading: &Reading) -> Option<usize> {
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
pub fn reach(suite: &Suite, run: &Run, reading: &Reading) -> (Option<usize>, usize) {
    let branch = reading.iter().position(|step| step.has_branched() || step.slip.is_some());
    // A program may show a draw only after the question about it.
    let question = unheard(suite, run, reading).filter(|&at| reading[at].after.held.is_none());
    let signs = [branch, out_of_step(run, reading), false_offer(run, reading), question];
    let first = signs.into_iter().flatten().min();
    (first, all_proofs(&reading[..first.unwrap_or(reading.len())]))
}
