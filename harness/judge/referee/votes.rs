//! What each number of an explained step says about its slot.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Reading;
use super::expected::fits_a_draw;
use super::observed::{Mark, Observed, Shown, StepReading};
use super::run::Run;
use crate::model::ids::EventId;
use crate::read::output::Printed;
use crate::read::slots::{Slots, Vote};
use crate::suite::Suite;

/// The kinds of event whose draw is mostly shown, and is not just the fixed value that it is held against.
pub fn showing_draws<'a>(steps: impl Iterator<Item = &'a StepReading>) -> BTreeSet<Option<EventId>> {
    let mut leads = BTreeMap::<_, i64>::new();
    for (step, event) in steps.flat_map(|step| step.events.iter().map(move |event| (step, event))) {
        for mark in event.marks.iter().filter(|mark| mark.draw.is_some()) {
            let is_shown = mark.shown == Shown::Right && !step.after.is_fixed(mark.expected);
            *leads.entry(event.kind).or_default() += if is_shown { 1 } else { -1 };
        }
    }
    leads.into_iter().filter(|&(_, lead)| lead > 0).map(|(kind, _)| kind).collect()
}

pub fn votes(
    suite: &Suite,
    known: &Slots,
    showing: &BTreeSet<Option<EventId>>,
    run: &Run,
    reading: &Reading,
) -> Vec<(Printed, Vote)> {
    let (mut votes, mut last) = (Vec::new(), FxHashMap::default());
    // A step that may have been explained wrongly teaches nothing.
    for (at, step) in reading.iter().enumerate().filter(|(_, step)| step.after.held.is_none()) {
        if !(step.is_proof() || step.is_in_step() && !step.has_branched()) {
            continue;
        }
        let before = at.checked_sub(1).map(|at| &reading[at].after);
        let first = at - usize::from(before.is_some_and(|before| before.held.is_some()));
        let totals = before.into_iter().flat_map(|it| &it.running).map(|it| it.value);
        let totals = totals.chain(step.marks().filter_map(Mark::implied_before));
        let late = before.map_or(&[][..], |it| &it.late);
        let next = |mark: &Mark| {
            let later = reading[at + 1..].iter().flat_map(|step| &step.events).take_while(|it| !it.resets);
            later.flat_map(|event| &event.marks).find(|it| it.fact == mark.fact)
        };
        // A wrong running value is the program's own if it follows from the change shown, or the next one from it.
        // Where the change is not kept, the next one follows from the same value as it does.
        let is_borne_out = |mark: &Mark| {
            let is_announced = step.events.iter().any(|it| it.marks.contains(mark) && it.announces(mark));
            let is_lost = |later: &Mark| {
                later.number.is_some()
                    && later.value() != mark.value()
                    && later.implied_before() == mark.implied_before()
            };
            next(mark).map(|later| later.shown == Shown::Right || is_announced || is_lost(later))
        };
        // Where the explanation had to stretch, a number that it left out may be a fact all the same.
        let is_stretched = |mark: &Mark| {
            mark.shown != Shown::Right
                && (mark.number.is_some() || mark.draw.is_some() || mark.before.is_some())
        };
        let numbers = run.steps[first..=at].iter().flat_map(|step| &step.output.numbers);
        // The turn's first draw may be shown again, before the new one.
        let is_recap = |mark: &Mark| {
            let is_new = |it: &Printed| {
                mark.number.is_some_and(|own| it.slot.follows(own.slot))
                    && step.marks().all(|own| own.number != Some(*it))
            };
            mark.draw.is_some() && late.contains(&(mark.fact, mark.value())) && numbers.clone().any(is_new)
        };
        // A draw that was not foretold, or a running value, may have been read from the showing of another.
        let is_doubtful = |mark: &Mark| {
            let is_free = mark.draw.is_some() && !mark.is_exact();
            let is_running =
                step.after.running.iter().any(|it| it.fact != mark.fact && it.value == mark.value());
            let is_shown =
                || step.events.iter().any(|it| showing.contains(&it.kind) && it.marks.contains(mark));
            is_free && step.after.is_fixed(mark.expected) && !is_shown()
                || (is_free || mark.before.is_some()) && is_running
                || is_recap(mark)
        };
        let is_straight = !step.has_branched();
        let mut branched = step.events.iter().skip_while(|event| event.skipped.is_none());
        let has_branch_among_draws = branched.any(|event| event.marks.iter().any(|it| it.draw.is_some()));
        // The game goes on from another of the step's numbers, as after a turn that is scored twice.
        let is_overtaken = |mark: &Mark| {
            let from =
                mark.before.and_then(|_| next(mark)?.implied_before()).filter(|&it| it != mark.value());
            from.is_some_and(|from| numbers.clone().any(|it| it.value == from))
        };
        let is_plain =
            is_straight && !step.marks().any(|it| is_stretched(it) || is_doubtful(it) || is_overtaken(it));
        // In "68 + 4 = 72", reading 68 as the running value would confirm itself whenever a change repeats.
        let renewal = |mark: &Mark| {
            // After a value of 0, the change itself would seem to be the new one.
            let (old, change) = (mark.number.filter(|it| it.value != 0)?, mark.expected - mark.before?);
            let new =
                numbers.clone().find(|it| it.slot.follows(old.slot) && it.value == old.value + change)?;
            let mut others = step.after.running.iter().filter(|it| it.fact != mark.fact);
            let is_own = others.all(|it| ![old.value, new.value].contains(&it.value));
            is_own.then_some([(old, Vote::Against), (*new, Vote::For(mark.fact, None))])
        };
        // Of several numbers that lead to the same events, the explanation takes any for a draw that was not foretold.
        let could_be_drawn = |number: Printed| {
            let line = run.steps[at].typed();
            let is_open = known.role(number.slot).is_none_or(|role| !role.facts.is_empty());
            let before = before.filter(|_| is_open && first == at && line.parse() != Ok(number.value));
            before.is_some_and(|before| fits_a_draw(before, line, step, number.value))
        };
        // The last event that has begun before a number.
        let event_of = |number: Printed| {
            let has_begun = |event: &&Observed| {
                event.marks.iter().filter_map(|it| it.number).any(|it| it.end < number.end)
            };
            let mut events = step.events.iter().filter(|event| !event.marks.is_empty());
            events.clone().rfind(has_begun).or(events.next())
        };
        // A number in an event that lacks a fact may be that fact, printed wrongly.
        let may_be_missing = |number: Printed| {
            event_of(number).is_some_and(|event| event.marks.iter().any(|it| it.shown == Shown::Missing))
                && run.steps[first..=at].iter().all(|step| step.typed().parse() != Ok(number.value))
        };
        let renewals: Vec<_> = step.marks().filter_map(renewal).flatten().collect();
        votes.extend(&renewals);
        let mut unread = BTreeSet::new();
        for &number in numbers.clone().filter(|&it| renewals.iter().all(|(other, _)| other != it)) {
            let own = step.marks().find(|mark| mark.number == Some(number));
            let repeated = step.marks().filter(|_| is_straight).find(|mark| {
                let fact = &suite[mark.fact];
                !mark.is_guessed() && fact.is_plain_number() && fact.is_shown_as(mark.value(), number.value)
            });
            let is_old = totals.clone().any(|value| value == number.value);
            // A counter is a series over the steps.
            let counts = last.insert(number.slot, number.value) == Some(number.value - 1);
            let vote = match own {
                _ if number.is_in_series || counts => Vote::InSeries,
                Some(mark) if mark.before.is_some() && is_doubtful(mark) => continue,
                Some(mark) if mark.before.is_some() && mark.value() != mark.expected => {
                    match is_borne_out(mark) {
                        Some(true) => Vote::For(mark.fact, None),
                        Some(false) => Vote::Neither,
                        None => continue,
                    }
                }
                Some(mark) if mark.draw.is_some() && has_branch_among_draws => Vote::Unread,
                Some(mark) if is_doubtful(mark) || is_old && mark.draw.is_some() => Vote::Neither,
                Some(mark) => Vote::For(mark.fact, mark.draw.as_ref().map(|draw| draw.side)),
                // Of two columns, such as a gain and a loss, one is 0. So is a count, beside a value below 0.
                None if number.value == 0 => Vote::Neither,
                None if let Some(mark) = repeated => match is_old || is_doubtful(mark) {
                    true => Vote::Neither,
                    false
                        if mark.before.is_some()
                            && event_of(number).is_some_and(|it| it.marks.contains(mark)) =>
                    {
                        Vote::For(mark.fact, None)
                    }
                    false => Vote::Again(mark.fact),
                },
                None if !is_plain || may_be_missing(number) => Vote::Unread,
                // It may be a running value as it was set, rightly or not.
                None if step.events.iter().any(|event| event.resets) => Vote::Neither,
                None if is_old || late.iter().any(|(_, value)| *value == number.value) => Vote::Neither,
                None if could_be_drawn(number) => Vote::Neither,
                None if !step.after.late.is_empty() && run.steps[at].typed().parse() != Ok(number.value) => {
                    Vote::Early
                }
                None => Vote::Against,
            };
            // A step that is flooded with a slot's numbers says no more about it than any other.
            if !matches!(vote, Vote::Unread | Vote::InSeries) || unread.insert(number.slot) {
                votes.push((number, vote));
            }
        }
    }
    votes
}
