//! Finds draws that are not made: they only repeat an earlier one, or always lead to the same event.

use std::collections::{BTreeMap, BTreeSet};

use super::Record;
use super::misses::{At, Miss, Problem, events};
use super::observed::{Draw, Mark, Shown};
use crate::model::ids::{EventId, RuleId};
use crate::model::thresholds::{DRAWS_ALIKE, FEW, NEARLY_ALL, SIGHTINGS};

/// A draw, beside an earlier one.
struct Pair<'a> {
    run: usize,
    at: At,
    kind: Option<EventId>,
    mark: &'a Mark,
    source: Source,
    /// That one is the other side's, in the same step.
    is_reply: bool,
    /// Both begin a turn of the same side.
    is_next_turn: bool,
    is_equal: bool,
}

/// Which earlier draw that is: the one right before, or else the last first or second draw of a side, as when a variable
/// is not set again.
type Source = Option<(usize, bool)>;

/// If both sides mostly play the same draw, as after seeding from the clock before each, the rule about draws pays.
/// If not, each kind of event does that nearly always repeats one.
pub fn misses(record: &Record) -> Vec<Miss> {
    let (suite, pairs) = (record.referee.suite, pairs(record));
    let are_new = |pairs: &[&Pair]| 2 * pairs.iter().filter(|it| it.is_equal).count() < pairs.len();
    let nearly_all = |pairs: &[&Pair], is_it: fn(&Pair) -> bool| {
        pairs.iter().filter(|it| is_it(it)).count() as f64 >= NEARLY_ALL * pairs.len() as f64
    };
    let (replies, others): (Vec<_>, Vec<_>) =
        pairs.iter().filter(|it| it.source.is_none()).partition(|it| it.is_reply);
    // A draw that is only printed again is not played again.
    if !are_new(&replies) && are_new(&others) && nearly_all(&replies, |it| it.mark.shown == Shown::Right) {
        return repeats(&replies, suite.random_cases().find_map(|it| it.rule));
    }
    if !are_new(&[replies, others].concat()) {
        return Vec::new();
    }
    // If whole rounds repeat, the generator is at fault, and no event is for giving the last round's draw.
    let rounds_vary = are_new(&Vec::from_iter(pairs.iter().filter(|it| it.is_next_turn)));
    let mut all = Vec::from_iter(pairs.iter().filter(|it| rounds_vary || it.source.is_none()));
    all.sort_by_key(|it| (it.kind, it.source));
    let stale = |own: &[&Pair]| {
        let mut sources = own.chunk_by(|a, b| a.source == b.source);
        let copies = sources.find(|own| nearly_all(own, |it| it.is_equal));
        repeats(copies.unwrap_or_default(), suite.event_rule(own[0].kind))
    };
    let (begun, finished): (Vec<_>, Vec<_>) = all
        .chunk_by(|a, b| a.kind == b.kind)
        .flat_map(stale)
        .partition(|miss| suite.declared(record.event(miss.run, miss.at).kind).late);
    // The draw that only begins a turn is made by the same line of the program as those that finish one.
    if finished.is_empty() { begun } else { finished }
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
    let mut pairs = Vec::new();
    for (run, reading) in record.readings.iter().enumerate() {
        // The step, the side and the value of each.
        let mut sources = BTreeMap::<Source, (usize, usize, i64)>::new();
        for (at, event) in events(reading) {
            let shown = event.marks.iter().filter(|mark| mark.number.is_some());
            for (mark, side) in shown.filter_map(|mark| Some((mark, mark.draw.as_ref()?.side))) {
                let is_second = sources.get(&None).is_some_and(|last| last.1 == side);
                pairs.extend(sources.iter().map(|(&source, &(step, other, value))| Pair {
                    run,
                    at,
                    kind: event.kind,
                    mark,
                    source,
                    is_reply: step == at.step && other != side,
                    is_next_turn: !is_second && source == Some((side, false)),
                    is_equal: mark.value() == value,
                }));
                sources.extend([None, Some((side, is_second))].map(|it| (it, (at.step, side, mark.value()))));
            }
        }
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
