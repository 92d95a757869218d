//! The times that a case's situation came up, and whether each went right.

use std::ops::RangeInclusive;

use super::Reading;
use super::misses::{At, Miss, breaking_point, events};
use super::observed::{Observed, Shown, Skipped};
use super::run::Run;
use crate::suite::Suite;
use crate::suite::case::Case;

/// One time that a situation came up.
#[derive(Debug, Clone)]
pub struct Occurrence {
    pub run: usize,
    pub span: RangeInclusive<At>,
    /// It was seen through, and all that the situation is about was right.
    pub is_right: bool,
    /// The first event in it that only a person can read.
    pub unread: Option<At>,
    /// The misses that it may be at fault for.
    pub misses: Vec<usize>,
}

pub fn is_shown_by(suite: &Suite, case: &Case, miss: &Miss) -> bool {
    miss.marks().is_empty() || miss.marks().iter().any(|mark| case.is_about(&suite[mark.fact].name))
}

pub fn occurrence(
    suite: &Suite,
    case: &Case,
    run: usize,
    reading: &Reading,
    span: RangeInclusive<At>,
) -> Occurrence {
    let (first, last) = (span.start().step, span.end().step);
    let later = events(&reading[first..]).map(|(at, event)| (At { step: at.step + first, ..at }, event));
    let later = later.skip_while(|(at, _)| at < span.start());
    let inside = later.clone().take_while(|(at, _)| at <= span.end());
    let marks = inside.clone().flat_map(|(at, event)| event.marks.iter().map(move |mark| (at, mark)));
    let wanted = marks.clone().filter(|(_, mark)| case.is_about(&suite[mark.fact].name));
    // A new start is judged by what each running value is when it is next due.
    let was_due = |fact| later.clone().flat_map(|(_, it)| &it.marks).any(|mark| mark.fact == fact);
    let is_seen_through = (last == 0 || reading[last..].iter().any(|step| step.is_in_step()))
        && breaking_point(reading).is_none_or(|end| *span.end() < end)
        && (!reading[last].events[span.end().event].resets
            || reading[last].after.running.iter().all(|it| was_due(it.fact)));
    let is_unmarked = |(_, event): (At, &Observed)| {
        suite.facts_of(event.kind).any(|fact| {
            suite[fact].optional
                && case.is_about(&suite[fact].name)
                && event.marks.iter().all(|it| it.fact != fact)
        })
    };
    let (step, end) = (&reading[last].events, span.end().event);
    let is_instead = span.start() == span.end() && reading[last].is_instead(end);
    let is_own_branch =
        |skipped: Skipped| skipped.is_first || skipped.rule == suite.event_rule(step[end].kind);
    // A branch of the case's own rule may be too doubtful to be a miss, but is not right.
    let is_by_rule = |skipped: Skipped| skipped.rule.is_some_and(|rule| suite[rule].id == case.rule);
    let is_skipped = step[end].skipped.is_some()
        || step.get(end + 1).and_then(|next| next.skipped).is_some_and(is_by_rule)
        || step.iter().any(|it| it.kind == step[end].kind && it.skipped.is_some_and(is_own_branch));
    // The draws on the way from the first event to the last do not make the situation.
    let is_guessed =
        marks.clone().any(|(at, mark)| [span.start(), span.end()].contains(&&at) && mark.is_guessed());
    let is_unjudged =
        is_instead || is_skipped || is_guessed || first == last && inside.clone().any(is_unmarked);
    let is_right =
        is_seen_through && !is_unjudged && wanted.clone().all(|(_, mark)| mark.shown == Shown::Right);
    let unread = wanted.clone().find(|(_, mark)| matches!(mark.shown, Shown::Unread(_))).map(|(at, _)| at);
    Occurrence { run, span, is_right, unread, misses: Vec::new() }
}

/// A case in a run that was played for it: from its `from` event to its `until` event, or as far as the run got.
pub fn in_own_run(
    suite: &Suite,
    case: &Case,
    (id, run, reading): (usize, &Run, &Reading),
    misses: &[Miss],
) -> Option<Occurrence> {
    let (first, last) =
        (case.from.as_ref().or(case.until.as_ref()), case.until.as_ref().or(case.from.as_ref()));
    let end = breaking_point(reading);
    let all = events(reading).take_while(|(at, _)| end.is_none_or(|end| *at <= end));
    let starts = all.clone().filter(|(_, event)| first.is_none_or(|first| first.matches(&event.event)));
    // The branch that the program took may lead to the same event as the one that it left out.
    let earliest = starts.clone().next()?;
    let mut in_its_step = starts.take_while(|(at, _)| first.is_some() && at.step == earliest.0.step);
    let (from, start) = in_its_step.find(|(_, event)| event.skipped.is_none()).unwrap_or(earliest);
    let is_last =
        |event: &Observed| event.skipped.is_none() && last.is_some_and(|last| last.matches(&event.event));
    let until = all.clone().find(|(at, event)| *at >= from && is_last(event)).map(|(at, _)| at);
    let span = from..=until.or(all.clone().last().map(|(at, _)| at))?;
    let is_inside =
        |miss: &Miss| span.contains(&miss.at) || miss.suspects.iter().any(|(at, _)| span.contains(at));
    let own = misses
        .iter()
        .enumerate()
        .filter(|(_, miss)| miss.run == id && is_inside(miss) && is_shown_by(suite, case, miss));
    let mut occurrence = Occurrence {
        misses: own.map(|(id, _)| id).collect(),
        ..occurrence(suite, case, id, reading, span.clone())
    };
    if case.gives_lines() {
        // The lines have done their part once the program has taken one more, whatever goes wrong later.
        let own = run.steps.iter().rposition(|step| step.is_own()).unwrap_or(0).max(from.step);

        let goes_on = reading
            .iter()
            .skip(own)
            .any(|step| step.is_in_step() && (!step.is_refusal(suite) || last.is_none()));
        // A line that went another way is not right, even where it is too doubtful to be a miss.
        let is_mistaken = reading
            .iter()
            .zip(&run.steps)
            .skip(from.step)
            .any(|(step, typed)| (first.is_none() || typed.is_own()) && step.has_branched_at_once());
        occurrence.is_right = goes_on && start.skipped.is_none() && !is_mistaken;
        occurrence.unread = occurrence.unread.filter(|at| {
            suite.event_rule(reading[at.step].events[at.event].kind) == suite.rule_id(&case.rule)
        });
    } else {
        // The same goes for a branch of the case's own rule.
        let is_own_branch = |(at, event): (At, &Observed)| {
            span.contains(&at) && event.skipped.is_some_and(|it| it.rule == suite.rule_id(&case.rule))
        };
        occurrence.is_right &= (until.is_some() || last.is_none()) && !all.clone().any(is_own_branch);
    }
    Some(occurrence)
}
