//! Finds draws that are not made: they only repeat the one before them, or always lead to the same event.

use std::collections::{BTreeMap, BTreeSet};

use super::Record;
use super::misses::{At, Miss, Problem, events};
use super::observed::{Draw, Mark, Shown};
use crate::model::ids::{EventId, RuleId};
use crate::model::thresholds::{DRAWS_ALIKE, FEW, NEARLY_ALL, SIGHTINGS};

/// A draw, beside the one before it.
struct Pair<'a> {
    run: usize,
    at: At,
    kind: Option<EventId>,
    mark: &'a Mark,
    /// That one is the other side's, in the same step.
    is_reply: bool,
    is_equal: bool,
}

/// If both sides mostly play the same draw, as after seeding from the clock before each, the rule about draws pays.
/// If not, each kind of event does that nearly always repeats one.
pub fn misses(record: &Record) -> Vec<Miss> {
    let (suite, pairs) = (record.referee.suite, pairs(record));
    let are_new = |pairs: &[&Pair]| 2 * pairs.iter().filter(|it| it.is_equal).count() < pairs.len();
    let nearly_all = |pairs: &[&Pair], is_it: fn(&Pair) -> bool| {
        pairs.iter().filter(|it| is_it(it)).count() as f64 >= NEARLY_ALL * pairs.len() as f64
    };
    let (replies, others): (Vec<_>, Vec<_>) = pairs.iter().partition(|it| it.is_reply);
    // A draw that is only printed again is not played again.
    if !are_new(&replies) && are_new(&others) && nearly_all(&replies, |it| it.mark.shown == Shown::Right) {
        return repeats(&replies, suite.random_cases().find_map(|it| it.rule));
    }
    let mut all = Vec::from_iter(&pairs);
    all.sort_by_key(|it| it.kind);
    let kinds = all.chunk_by(|a, b| a.kind == b.kind);
    let stale = kinds.filter(|own| nearly_all(own, |it| it.is_equal) && are_new(&all));
    stale.flat_map(|own| repeats(own, suite.event_rule(own[0].kind))).collect()
}

/// Where a turn should go on with another draw, but no new one is shown and it always ends alike, none was made. The event
/// that calls for it then takes the place of those misses.
pub fn suspect_unmade(record: &Record, misses: &mut [Miss]) {
    let (suite, mut endings) = (record.referee.suite, BTreeMap::<_, Vec<_>>::new());
    for step in record.readings.iter().flatten().filter(|step| !step.has_branched()) {
        for [first, next] in step.events.array_windows().filter(|[it, _]| suite.declared(it.kind).late) {
            endings.entry(first.kind).or_default().push(next.kind);
        }
    }
    for (kind, endings) in endings.into_iter().filter(|(_, it)| it.len() >= SIGHTINGS * DRAWS_ALIKE) {
        let is_unmade = |miss: &&mut Miss| {
            let before =
                miss.at.event.checked_sub(1).map(|event| record.event(miss.run, At { event, ..miss.at }));
            before.is_some_and(|it| it.kind == kind && it.marks.iter().all(|it| !it.is_miss()))
                && miss.marks().iter().any(|mark| mark.draw.is_some())
        };
        let unmade = Vec::from_iter(misses.iter_mut().filter(is_unmade));
        let Some(ending) = unmade.first().map(|miss| record.event(miss.run, miss.at).kind) else { continue };
        let alike = endings.iter().filter(|&&it| it == ending).count();
        if alike.min(unmade.len()) as f64 >= (1.0 - FEW) * endings.len() as f64 {
            for miss in unmade {
                miss.at.event -= 1;
                miss.problem = Problem::Branch { expected: kind, observed: None };
                miss.suspects = Vec::from_iter(suite.event_rule(kind).map(|rule| (miss.at, rule)));
            }
        }
    }
}

fn pairs<'a>(record: &Record<'a>) -> Vec<Pair<'a>> {
    let (side, mut pairs) = (|mark: &Mark| mark.draw.as_ref().map(|draw| draw.side), Vec::new());
    for (run, reading) in record.readings.iter().enumerate() {
        let marks = events(reading)
            .flat_map(|(at, event)| event.marks.iter().map(move |mark| (at, event.kind, mark)));
        let draws = Vec::from_iter(marks.filter(|(.., mark)| mark.draw.is_some() && mark.number.is_some()));
        pairs.extend(draws.array_windows().map(|&[(earlier, _, before), (at, kind, mark)]| Pair {
            run,
            at,
            kind,
            mark,
            is_reply: earlier.step == at.step && side(before) != side(mark),
            is_equal: mark.value() == before.value(),
        }));
    }
    pairs
}

/// A miss of a rule for each pair that is equal, unless they have so few values that it may be chance.
fn repeats(pairs: &[&Pair], rule: Option<RuleId>) -> Vec<Miss> {
    let equal = pairs.iter().filter(|it| it.is_equal);
    let values = BTreeSet::from_iter(equal.clone().map(|it| it.mark.value()));
    let miss = |&&Pair { run, at, mark, .. }: &&Pair| {
        let draw = mark.draw.clone().map(|draw| Draw { is_foretold: false, ..draw });
        let problem =
            Problem::Facts(vec![Mark { shown: Shown::Instead(mark.value()), draw, ..mark.clone() }]);
        Miss { run, at, problem, suspects: Vec::from_iter(rule.map(|rule| (at, rule))) }
    };
    equal.filter(|_| values.len() >= DRAWS_ALIKE).map(miss).collect()
}
