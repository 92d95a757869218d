//! Finds a kind of turn whose own line has an old running value, or another one, where other kinds have the new one.
//!
//! A scoreboard then gives the right value. The line may mean just what it shows, as in "You had 75", so this fails no
//! rule. It leaves one case to a person.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Record;
use super::labels::question;
use super::misses::{At, Miss, events};
use super::observed::{Mark, Shown};
use crate::model::thresholds::is_usual;
use crate::read::output::{Printed, Slot};

struct Turn<'a> {
    run: usize,
    at: At,
    mark: &'a Mark,
    /// Wherever its step has the new value.
    slots: Vec<Slot>,
    /// What stands on the lines that have its other facts: the new value, or else another running value.
    has_new: bool,
    other: Option<Printed>,
}

pub fn without_new_value(record: &Record) -> Option<Miss> {
    let mut kinds = BTreeMap::<_, Vec<Turn>>::new();
    for (run, reading) in record.readings.iter().enumerate() {
        for (at, event) in events(reading) {
            if let Some(turn) = turn(record, run, at) {
                kinds.entry((turn.mark.fact, event.kind)).or_default().push(turn);
            }
        }
    }
    // A scoreboard gives the new value even after a turn that has it. Any other line is the turn's own.
    let whole = kinds.values().filter(|all| nearly_all(all, |it| it.has_new));
    let boards = FxHashSet::from_iter(
        whole.flatten().flat_map(|it| it.slots.iter().map(|&slot| (it.mark.fact, slot))),
    );
    let is_odd =
        |it: &Turn| it.other.is_some() && it.slots.iter().all(|&slot| boards.contains(&(it.mark.fact, slot)));
    let is_exception = |fact| {
        let own = kinds.iter().filter(|((own, _), _)| *own == fact);
        2 * own.clone().filter(|(_, all)| nearly_all(all, |it| it.has_new)).count() > own.count()
    };
    let odd = kinds.iter().filter(|((fact, _), all)| nearly_all(all, is_odd) && is_exception(*fact));
    let &Turn { run, at, mark, other, .. } =
        odd.flat_map(|(_, all)| all).filter(|it| is_odd(it)).min_by_key(|it| it.at)?;
    Some(question(record, run, at, mark, other?))
}

fn nearly_all(all: &[Turn], is_it: impl Fn(&Turn) -> bool) -> bool {
    is_usual(all.iter().filter(|it| is_it(it)).count(), all.len())
}

/// `None` unless the event has a running value, and all of its facts are right.
fn turn<'a>(record: &Record<'a>, run: usize, at: At) -> Option<Turn<'a>> {
    let (step, numbers) = (&record.readings[run][at.step], &record.runs[run].steps[at.step].output.numbers);
    let marks =
        Some(&step.events[at.event].marks).filter(|all| all.iter().all(|it| it.shown == Shown::Right))?;
    let mark = marks.iter().find(|mark| mark.before.is_some())?;
    let facts = marks.iter().filter(|it| it.before.is_none()).filter_map(|it| it.number);
    let is_beside = |it: &&Printed| {
        facts.clone().any(|fact| fact.slot.is_beside(it.slot)) && facts.clone().all(|fact| fact != **it)
    };
    let is_new = |it: &&Printed| record.referee.suite[mark.fact].is_shown_as(mark.expected, it.value);
    let running = step.after.running.iter().map(|it| it.value).chain(step.marks().filter_map(|it| it.before));
    let mut beside = numbers.iter().filter(is_beside);
    let has_new = beside.clone().any(|it| is_new(&it));
    let other = beside.find(|it| !has_new && running.clone().any(|value| value == it.value)).copied();
    Some(Turn {
        run,
        at,
        mark,
        slots: numbers.iter().filter(is_new).map(|it| it.slot).collect(),
        has_new,
        other,
    })
}
