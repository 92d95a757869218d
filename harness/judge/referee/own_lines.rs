//! Finds a kind of turn whose own line has an old running value, or another one, where other kinds have the new one.
//!
//! A scoreboard then gives the right value. The line may mean just what it shows, as in "You had 75", so this fails no
//! rule. It leaves one case to a person.

use std::collections::BTreeMap;

use super::Record;
use super::misses::{At, Miss, Problem, events, own};
use super::observed::{Mark, Shown};
use crate::model::thresholds::{NEARLY_ALL, SIGHTINGS};
use crate::read::output::Printed;

/// What stands on the lines that have a turn's other facts.
struct Turn<'a> {
    run: usize,
    at: At,
    mark: &'a Mark,
    has_new: bool,
    other: Option<Printed>,
}

pub fn without_new_value(record: &Record) -> Option<Miss> {
    let mut kinds = BTreeMap::<_, Vec<Turn>>::new();
    for (run, reading) in record.readings.iter().enumerate() {
        for (at, event) in
            events(reading).filter(|(_, event)| event.marks.iter().all(|it| it.shown == Shown::Right))
        {
            let Some(mark) = event.marks.iter().find(|mark| mark.before.is_some()) else { continue };
            let (step, output) = (&reading[at.step], &record.runs[run].steps[at.step].output);
            let facts = event.marks.iter().filter(|it| it.before.is_none()).filter_map(|it| it.number);
            let is_beside = |it: &Printed| facts.clone().any(|fact| fact.slot.is_beside(it.slot));
            let mut rest = output
                .numbers
                .iter()
                .copied()
                .filter(|it| is_beside(it) && facts.clone().all(|fact| fact != *it));
            let running =
                step.after.running.iter().map(|it| it.value).chain(step.marks().filter_map(|it| it.before));
            let has_new =
                rest.clone().any(|it| record.referee.suite[mark.fact].is_shown_as(mark.expected, it.value));
            let other = rest.find(|it| !has_new && running.clone().any(|value| value == it.value));
            kinds.entry((mark.fact, event.kind)).or_default().push(Turn { run, at, mark, has_new, other });
        }
    }
    let nearly_all = |all: &[Turn], is_it: fn(&Turn) -> bool| {
        all.len() >= SIGHTINGS
            && all.iter().filter(|it| is_it(it)).count() as f64 >= NEARLY_ALL * all.len() as f64
    };
    let is_exception = |fact| {
        let all = kinds
            .iter()
            .filter(|((own, _), _)| *own == fact)
            .map(|(_, all)| nearly_all(all, |it| it.has_new));
        2 * all.clone().filter(|&has_new| has_new).count() > all.count()
    };
    let odd = kinds
        .iter()
        .filter(|((fact, _), all)| nearly_all(all, |it| it.other.is_some()) && is_exception(*fact));
    let turns = odd.flat_map(|(_, all)| all).filter(|it| it.other.is_some());
    let &Turn { run, at, mark, other, .. } = turns.min_by_key(|it| it.at)?;
    let shown = Shown::Unread(record.runs[run].steps[at.step].output.line(other?).into());
    let suspects = Vec::from_iter(own(&record.referee, (at, record.event(run, at))));
    Some(Miss { run, at, problem: Problem::Facts(vec![Mark { shown, ..mark.clone() }]), suspects })
}
