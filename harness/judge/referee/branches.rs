//! Says what is wrong where a program takes another branch than the rules call for, and whose fault it may be.

use super::misses::{At, Problem, Suspects, events, is_disputed, own};
use super::observed::{Observed, Running, Shown, Skipped, StepReading};
use super::run::Run;
use super::{Reading, Referee};
use crate::model::ids::EventId;
use crate::read::prompts::{Cue, has_yes_or_no};
use crate::suite::Suite;

/// The miss where a program takes another branch. `None` if an earlier miss may have made that branch the right one.
pub fn branch(
    referee: &Referee,
    run: &Run,
    reading: &Reading,
    at: At,
    skipped: Skipped,
) -> Option<(Problem, Suspects)> {
    let (suite, step) = (referee.suite, &reading[at.step]);
    let (event, own) = (&step.events[at.event], |it| own(referee, it));
    let branch = step.events[at.event..].iter().enumerate();
    let branch =
        branch.take_while(|(place, it)| it.skipped.is_some_and(|it| it.is_first == (*place == 0))).count();
    let is_known =
        |&event: &usize| step.events[event].skipped.is_some_and(|it| it.is_first || !it.is_guessed);
    let places = (at.event..at.event + branch).filter(is_known).chain(at.event.checked_sub(1));
    let suspects = places.filter_map(|event| Some((At { event, ..at }, skipped.rule?)));
    let (expected, observed) = step.events[at.event..].split_at(branch);
    // Where an event with facts is left out whole, the one before it may have cut the step short.
    let is_left_out =
        skipped.rule == suite.event_rule(event.kind) && suite.facts_of(event.kind).next().is_some();
    let before = at.event.checked_sub(1).filter(|_| is_left_out);
    let before = before.filter(|&event| step.events[event].has_running_value() && !step.is_instead(event));
    let before = before.and_then(|event| own((At { event, ..at }, &step.events[event])));
    let text = &run.steps[at.step].output.text;
    if let Some((problem, stop)) = unanswered(suite, text, step, [expected, observed]) {
        return Some((problem, Vec::from_iter(own((at, stop)))));
    }
    let problem = other_branch(referee, expected, observed);
    // Running values that were just set anew may have been set wrongly, if the program now takes no line
    // at all, or refuses one that it took before.
    let is_stuck = || reading[at.step..].iter().all(|step| step.marks().next().is_none());
    let was_taken = || {
        let mut steps = run.steps.iter().zip(&reading[..at.step]);
        steps.any(|(it, read)| it.typed() == run.steps[at.step].typed() && !read.is_refusal(suite))
    };
    let may_be_reset = problem == Problem::RefusedValidLine && (is_stuck() || was_taken());
    let earlier = events(&reading[..at.step]).rev().filter(|(_, it)| may_be_reset && it.skipped.is_none());
    let mut earlier = earlier.filter(|(_, it)| it.resets || it.has_running_value());
    let reset = earlier.next().filter(|(_, it)| it.resets && earlier.next().is_some()).and_then(own);
    // The same goes for a win that comes before each of them has been due.
    let is_win = is_disputed(suite, &reading[at.step..=at.step]);
    let untried = is_win.then(|| untried_reset(&reading[..=at.step])).flatten().and_then(own);
    // Which lines are valid may depend on a running value, and one that changed unseen can't be gone by.
    // Nor can one that is neither what was last shown nor what is due, or that its next showing belies.
    let is_belied = |running: &Running| {
        let mut later =
            events(&reading[at.step..]).flat_map(|(_, it)| it.marks.iter().map(move |mark| (it, mark)));
        let next = later.find(|(_, mark)| mark.fact == running.fact);
        ![running.shown, running.due].contains(&running.value)
            || next.is_some_and(|(event, mark)| {
                mark.has_jumped || mark.value() != mark.expected && !event.announces(mark)
            })
    };
    let is_in_doubt = matches!(problem, Problem::RefusedValidLine | Problem::TookBadLine)
        && reset.is_none()
        && reading[at.step - 1].after.running.iter().any(|it| {
            it.is_doubted && (it.value != it.shown || reading[at.step - 1].cue == Cue::Unknown)
                || problem == Problem::RefusedValidLine && step.after.has_drawn && is_belied(it)
        });
    // When a run ends may depend on the counts for each side. Each game that is in dispute can put it off by one.
    let ends = step.events[at.event..].iter().find(|it| suite.declared(it.kind).ends);
    let is_miscounted = ends.is_some_and(|end| {
        let is_own = suite.event_rule(end.kind) == skipped.rule;
        let games = reading[..at.step + usize::from(is_own)]
            .split_inclusive(|it| it.events.iter().any(|it| it.resets));
        let overdue =
            events(&reading[..at.step]).filter(|(_, it)| it.skipped.is_some() && it.kind == end.kind);
        (is_own || end.skipped.is_none())
            && games.filter(|game| is_disputed(suite, game)).count() > overdue.count()
    });
    // Those counts depend on the running values in turn, unless the one just shown calls for this event.
    let is_due = skipped.rule == suite.event_rule(event.kind)
        && step.events[..at.event]
            .last()
            .is_some_and(|it| it.marks.iter().all(|it| it.shown == Shown::Right));
    let is_unknown = !is_due
        && is_win
        && (step.marks().any(|it| it.before.is_some() && it.shown != Shown::Right)
            || reading[at.step - 1].after.running.iter().any(|it| it.is_doubted))
        && step.after.running.iter().any(|it| it.is_doubted);
    let suspects = reset.into_iter().chain(untried).chain(suspects).chain(before).collect();
    (!is_in_doubt && !is_miscounted && !is_unknown).then_some((problem, suspects))
}

/// The last event that set the running values anew, if one of them has not been due since.
fn untried_reset(reading: &[StepReading]) -> Option<(At, &Observed)> {
    let mut untried = Vec::from_iter(reading.last()?.after.running.iter().map(|it| it.fact));
    events(reading)
        .rev()
        .find_map(|(at, event)| {
            untried.retain(|&fact| event.marks.iter().all(|it| it.fact != fact));
            (event.resets || untried.is_empty()).then_some((at, event))
        })
        .filter(|_| !untried.is_empty())
}

/// A question of yes or no that is printed after the last draw shows that a branch which seems to be left out
/// was followed, up to its own question or its end. The miss is then that event's.
fn unanswered<'a>(
    suite: &Suite,
    text: &str,
    step: &StepReading,
    [expected, observed]: [&'a [Observed]; 2],
) -> Option<(Problem, &'a Observed)> {
    let is_question = |event: &Observed| suite.takes_yes_or_no(Some(event.event.tag()));
    let mut silent = expected.iter().take_while(|event| suite.facts_of(event.kind).next().is_none());
    let stop = silent.find(|event| is_question(event) || suite.declared(event.kind).ends)?;
    let last_draw = step.marks().filter(|mark| mark.draw.is_some()).last()?.number?;
    let problem = match is_question(stop) {
        true => Problem::DoesNotWait(stop.kind),
        false => Problem::Branch { expected: stop.kind, observed: None },
    };
    let is_last = !observed.iter().any(|event| event.has_running_value() || is_question(event));
    (is_last && has_yes_or_no(text.get(last_draw.end..)?)).then_some((problem, stop))
}

fn other_branch(referee: &Referee, expected: &[Observed], observed: &[Observed]) -> Problem {
    let suite = referee.suite;
    let named = |events: &[Observed], is_skipped: bool| -> Vec<EventId> {
        let kinds = events
            .iter()
            .filter(|event| event.skipped.is_some() == is_skipped)
            .filter_map(|event| event.kind);
        kinds.filter(|&kind| suite[kind].what.is_some()).collect()
    };
    let (called_for, taken) = (named(expected, true), named(observed, false));
    let same = called_for.iter().zip(&taken).take_while(|(a, b)| a == b).count();
    match [expected, observed].map(|events| events.first().is_some_and(|first| suite.is_refusal(first.kind)))
    {
        [true, _] => Problem::TookBadLine,
        [_, true] => Problem::RefusedValidLine,
        _ => Problem::Branch { expected: called_for.get(same).copied(), observed: taken.get(same).copied() },
    }
}
