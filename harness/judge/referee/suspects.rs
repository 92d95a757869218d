//! Finds the misses in a run, and the events that each may be the fault of.

use super::branches::branch;
use super::misses::{At, Miss, Problem, Suspects, breaking_point, events, is_disputed, own, steps_in_step};
use super::observed::{Mark, Observed, Shown, Slip};
use super::run::Run;
use super::{Reading, Referee};
use crate::model::thresholds::WARM_UP_LINES;
use crate::read::prompts::Cue;

pub fn misses(referee: &Referee, id: usize, run: &Run, reading: &Reading) -> Vec<Miss> {
    let (suite, end) = (referee.suite, breaking_point(reading));
    let mut misses = Vec::new();
    // What follows a miss may be that miss's doing, until the program is seen to be in step.
    let mut add = |at: At, problem, suspects| {
        let sure = if reading[at.step].is_proof() { at.step } else { steps_in_step(&reading[..at.step]) };
        // The opening follows no line, so a miss in it leaves the program in step.
        let is_astray = misses
            .iter()
            .rev()
            .take_while(|it: &&Miss| it.at.step >= sure)
            .any(|it| (1..at.step).contains(&it.at.step));
        if !is_astray || matches!(problem, Problem::Ended(_) | Problem::Lost) {
            misses.push(Miss { run: id, at, problem, suspects });
        }
    };
    // A fact that may be shown late is asked of the event that completes it.
    let mut owed: Vec<Mark> = Vec::new();
    for (at, event) in events(reading).take_while(|(at, _)| end.is_none_or(|end| *at < end)) {
        let skipped = event.skipped.filter(|skipped| skipped.is_first);
        if let Some((problem, suspects)) = skipped.and_then(|it| branch(referee, run, reading, at, it)) {
            add(at, problem, suspects);
        }
        let mut wrong: Vec<Mark> = event.marks.iter().filter(|mark| mark.is_miss()).cloned().collect();
        wrong.retain(|mark| !follows_from_branch(referee, reading, at, mark));
        if suite.declared(event.kind).late {
            owed.append(&mut wrong);
        } else if !event.marks.is_empty() {
            wrong.splice(0..0, owed.drain(..));
        }
        let rule = |mark: &Mark| suite.fact_rule(mark.fact).or(suite.event_rule(event.kind));
        // A running value that does not follow from the change beside it may have a cause of its own.
        let is_apart = |mark: &Mark| mark.moves_wrongly() && !event.announces(mark);
        for marks in wrong.chunk_by(|a, b| rule(a) == rule(b) && is_apart(a) == is_apart(b)) {
            let mut suspects = Vec::from_iter(rule(&marks[0]).map(|rule| (at, rule)));
            match marks {
                // A running value that has not moved is this event's fault alone.
                [mark @ Mark { shown: Shown::Instead(value), before: Some(before), .. }]
                    if value != before =>
                {
                    suspects.extend(since_last_shown(referee, run, reading, at, mark));
                }
                [Mark { fact, shown: Shown::InsteadOrGiven(_), .. }] => {
                    let given =
                        suite[*fact].given.as_ref().and_then(|name| suite.fact_rule(suite.fact_id(name)?));
                    suspects.extend(given.map(|rule| (at, rule)));
                }
                _ => {}
            }
            add(at, Problem::Facts(marks.to_vec()), suspects);
        }
        if at.event == 0
            && event.skipped.is_none()
            && suite.is_refusal(event.kind)
            && run.steps[at.step].is_own()
        {
            reply_problem(referee, run, reading, at.step)
                .into_iter()
                .for_each(|it| add(at, it, Vec::from_iter(own(referee, (at, event)))));
        }
    }
    if let Some((at, problem, suspects)) = at_the_end(referee, reading, end) {
        add(at, problem, suspects);
    }
    misses
}

/// A running value may have gone wrong at any recent event between its last showing and this one.
fn since_last_shown(referee: &Referee, run: &Run, reading: &Reading, at: At, mark: &Mark) -> Suspects {
    let (step, own, mut suspects) = (&reading[at.step], |it| own(referee, it), Vec::new());
    let is_printed_before =
        |other: &Mark| other.number.zip(mark.number).is_some_and(|(other, own)| other.end < own.end);
    let later = step
        .events
        .iter()
        .enumerate()
        .skip(at.event + 1)
        .filter(|(_, it)| it.has_running_value() && it.marks.iter().any(is_printed_before));
    suspects.extend(later.filter_map(|(event, it)| own((At { event, ..at }, it))));
    let recent =
        events(&reading[..=at.step]).rev().take_while(|(other, _)| at.step - other.step < WARM_UP_LINES);
    let earlier = recent.filter(|(other, it)| *other < at && it.skipped.is_none());
    let may_be_misprint = referee.wording.misprinted.contains(&mark.fact);
    let shows_it = |it: &Mark| {
        it.fact == mark.fact && it.number.is_some() && (it.shown == Shown::Right || !may_be_misprint)
    };
    for (other, event) in earlier.clone().take_while(|(_, it)| !it.marks.iter().any(shows_it)) {
        suspects.extend(own((other, event)).filter(|_| event.resets || event.has_running_value()));
        if event.resets {
            break;
        }
    }
    // So may that showing, if the value goes on from another there: the one before it, or one printed after it.
    let is_passed_over = |(at, event): &(At, &Observed)| {
        event.marks.iter().filter(|it| it.fact == mark.fact).any(|shown| {
            let numbers = run.steps[at.step].output.numbers.iter();
            let later = numbers.filter(|it| shown.number.is_some_and(|own| own.end < it.end));
            later.map(|it| it.value).chain(shown.before).any(|it| Some(it) == mark.implied_before())
        })
    };
    let shown = earlier.clone().find(|(_, it)| it.marks.iter().any(shows_it));
    suspects.extend(shown.filter(is_passed_over).and_then(own));
    suspects
}

/// The miss of a run that breaks off at `end`, or does not stop where its events do.
fn at_the_end(referee: &Referee, reading: &Reading, end: Option<At>) -> Option<(At, Problem, Suspects)> {
    let suite = referee.suite;
    let last = events(reading).next_back().map(|(at, _)| at);
    let (at, problem) = match (end, reading.last().and_then(|last| last.slip)) {
        (Some(end), Some(Slip::Ended(ending))) if end.step + 1 == reading.len() => {
            (end, Problem::Ended(ending))
        }
        (Some(end), _) => (end, Problem::Lost),
        (None, Some(Slip::Waits)) => {
            let ends = events(reading).rfind(|(_, it)| it.skipped.is_none() && suite.declared(it.kind).ends);
            (ends.map(|(at, _)| at).or(last).unwrap_or_default(), Problem::Waits)
        }
        (None, Some(Slip::Asks(tag))) => {
            let (last, observed) = (last.unwrap_or_default(), suite.event_id(tag));
            let expected = reading[last.step].events[last.event].kind;
            (At { event: last.event.saturating_sub(1), ..last }, Problem::Branch { expected, observed })
        }
        (None, _) => return None,
    };
    // The fault may lie in any event since the program was last seen to be in step.
    let since = reading[..at.step]
        .iter()
        .rposition(|step| step.is_in_step() && step.cue != Cue::Refuses)
        .map_or(0, |step| step + 1);
    let before = events(reading)
        .rev()
        .filter(|(other, it)| *other <= at && other.step >= since && it.skipped.is_none());
    let is_known = |(_, event): &(At, &Observed)| !event.marks.iter().any(Mark::is_guessed);
    let suspects: Suspects = before.filter(is_known).filter_map(|it| own(referee, it)).collect();
    let event =
        suspects.first().map_or(at.event, |(first, _)| if first.step == at.step { first.event } else { 0 });
    Some((At { event, ..at }, problem, suspects))
}

/// Whether a wrong mark may be no more than the result of a branch that went the other way.
fn follows_from_branch(referee: &Referee, reading: &Reading, at: At, mark: &Mark) -> bool {
    let (fact, step) = (&referee.suite[mark.fact], &reading[at.step]);
    // The rules do not say what follows from a line that they refuse.
    if step.has_branched_at_once() && referee.suite.is_refusal(step.events[0].kind) {
        return true;
    }
    if fact.side.is_none() {
        // That the program played this event instead is only a guess, if its facts do not fit either. Nor does it owe
        // facts for the answer to a question that it asks instead.
        let asked_instead =
            events(&reading[..at.step]).nth_back(1).is_some_and(|(_, it)| it.skipped.is_some());
        let is_blank = step.events[at.event].marks.iter().all(|mark| mark.shown == Shown::Missing);
        return step.is_instead(at.event) || at.event == 0 && asked_instead && is_blank;
    }
    // A count for each side is due at the end.
    mark.shown == Shown::Missing && step.slip == Some(Slip::Waits)
        || step.events[at.event].marks.iter().any(|it| it.shown != Shown::Missing)
            && is_disputed(referee.suite, &reading[..=at.step])
}

/// What is wrong with the reply to a bad line, if anything.
fn reply_problem(referee: &Referee, run: &Run, reading: &Reading, step: usize) -> Option<Problem> {
    let (reply, prompt) = (&run.steps[step].output, &run.steps[step - 1].output);
    if run.steps[step].ending.is_some() {
        return None;
    }
    if reply.text.trim().is_empty() {
        // A program that does not flush its prompts is silent after valid lines too, and shows its reply later.
        let is_late = run.steps[1..].iter().zip(&reading[1..]).any(|(own, step)| {
            own.output.text.is_empty()
                && own.ending.is_none()
                && step.happened().next().is_some_and(|it| !referee.suite.is_refusal(it.kind))
        });
        return (!is_late).then_some(Problem::NoReply);
    }
    let wants_message = run.case.is_some_and(|case| referee.suite[case].message);
    (wants_message && prompt.words().ends_with(&reply.words())).then_some(Problem::NoMessage)
}
