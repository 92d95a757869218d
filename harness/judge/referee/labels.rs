//! Finds right numbers that stand under each other's labels, as in "You lose 67 and now have 8".
//!
//! Words are not graded, so this fails no rule. It leaves one case to a person.

use std::collections::BTreeMap;

use super::Record;
use super::misses::{At, Miss, Problem, events, own};
use super::observed::{Mark, Shown};
use crate::model::ids::FactId;
use crate::model::thresholds::is_usual;
use crate::read::output::Printed;

/// A fact, and another number on its line.
struct Pair<'a> {
    run: usize,
    at: At,
    mark: &'a Mark,
    numbers: [Printed; 2],
}

/// The first showing of a fact whose label stands with another fact or the typed line, and not with the fact itself.
pub fn swapped(record: &Record) -> Option<Miss> {
    let mut slots = BTreeMap::<_, (usize, Vec<Pair>)>::new();
    for (run, reading) in record.readings.iter().enumerate() {
        for (at, event) in events(reading) {
            let step = &record.runs[run].steps[at.step];
            let right = event.marks.iter().filter(|mark| mark.shown == Shown::Right);
            let shown = right.filter_map(|mark| Some((mark, mark.number?)));
            for (mark, own) in shown.clone().filter(|(_, own)| step.output.numbers.contains(own)) {
                let beside = step.output.numbers.iter().filter(|it| it.slot.is_beside(own.slot));
                for &other in beside.filter(|it| it.value != own.value) {
                    let (all, pairs) = slots.entry((mark.fact, own.slot, other.slot)).or_default();
                    *all += 1;
                    if shown.clone().any(|it| it.1 == other) || step.typed().parse() == Ok(other.value) {
                        pairs.push(Pair { run, at, mark, numbers: [own, other] });
                    }
                }
            }
        }
    }
    let usual = slots.values().filter(|(all, it)| is_usual(it.len(), *all));
    let earliest = usual.filter_map(|(_, pairs)| pairs.iter().min_by_key(|pair| pair.at));
    earliest.filter_map(|pair| miss(record, pair)).min_by_key(|miss| miss.at)
}

fn miss(record: &Record, &Pair { run, at, mark, numbers }: &Pair) -> Option<Miss> {
    let (event, output) = (record.event(run, at), &record.runs[run].steps[at.step].output);
    let named = |number: Printed| -> Vec<FactId> {
        let is_named = |fact: &FactId| {
            record.referee.suite[*fact].implied.as_ref().is_some_and(|it| it.is_match(&output.label(number)))
        };
        event.marks.iter().map(|mark| mark.fact).filter(is_named).collect()
    };
    (named(numbers[1]) == [mark.fact] && !named(numbers[0]).contains(&mark.fact))
        .then(|| question(record, run, at, mark, numbers[0]))
}

/// Asks whether the line that has a number gives a mark's fact.
pub fn question(record: &Record, run: usize, at: At, mark: &Mark, number: Printed) -> Miss {
    let shown = Shown::Unread(record.runs[run].steps[at.step].output.line(number).into());
    let suspects = Vec::from_iter(own(&record.referee, (at, record.event(run, at))));
    Miss { run, at, problem: Problem::Facts(vec![Mark { shown, ..mark.clone() }]), suspects }
}
