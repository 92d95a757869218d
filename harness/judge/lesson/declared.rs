//! Takes the facts from a suite's events, in place of learning them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::texts::is_made_of;
use super::{Expected, Fact, Kind, Lesson, Refusal, Value};
use crate::model::ids::{EventId, FactId};
use crate::model::thresholds::MOST_VERDICTS;
use crate::read::places::{Place, places};
use crate::read::printout::Printout;
use crate::read::tokens::Number;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::selector::{Selector, Tagged};

/// One match of an event's pattern.
pub struct Found<'a> {
    pub id: EventId,
    pub step: usize,
    name: &'a str,
    start: usize,
    /// Each named group, with its text and its bytes.
    pub groups: Vec<(&'a str, &'a str, Range<usize>)>,
}

impl Tagged for Found<'_> {
    fn tag(&self) -> &str {
        self.name
    }

    fn number(&self, name: &str) -> Option<i64> {
        let (_, text, _) = self.groups.iter().find(|group| group.0 == name)?;
        Some(Number::parse(text)?.value.floor() as i64)
    }
}

/// The events of a run of the reference, in order.
pub fn events<'a>(suite: &'a Suite, run: &'a Printout) -> Vec<Found<'a>> {
    let mut all = Vec::new();
    for id in suite.event_ids() {
        let Some(regex) = suite[id].pattern.as_ref().map(|pattern| pattern.regex()) else { continue };
        for (step, text) in run.steps.iter().map(|step| &step.text).enumerate() {
            for captures in regex.captures_iter(text.as_bytes()) {
                let group = |name| {
                    let span = captures.name(name)?.range();
                    Some((name, text.get(span.clone())?.trim(), span))
                };
                let groups = regex.capture_names().flatten().filter_map(group).collect();
                all.push(Found {
                    id,
                    step,
                    name: &suite[id].name,
                    start: captures.get_match().start(),
                    groups,
                });
            }
        }
    }
    all.sort_by_key(|found| (found.step, found.start));
    all
}

/// The events that a case judges. `None` if the run never gets there.
fn window(suite: &Suite, case: &Case, events: &[Found]) -> Option<Range<usize>> {
    let find = |selector: &Selector, from: usize| {
        Some(from + events[from..].iter().position(|it| selector.matches(it))?)
    };
    let graded = events.iter().position(|it| suite[it.id].ungraded).unwrap_or(events.len());
    let Some(first) = case.from.as_ref().or(case.until.as_ref()) else { return Some(0..graded) };
    let first = find(first, 0)?;
    let last = case.until.as_ref().map_or(Some(first), |until| find(until, first))?;
    Some(first.min(graded)..graded.min(last + 1))
}

pub fn read(lesson: &mut Lesson, suite: &Suite, cases: &[&Case], runs: &[&Printout]) {
    let mut known: BTreeMap<(EventId, FactId, bool), usize> = BTreeMap::new();
    for (at, (case, run)) in cases.iter().zip(runs).enumerate() {
        let events = events(suite, run);
        let judged = window(suite, case, &events);
        let is_whole = case.from.is_none() && case.until.is_none();
        let step_of = |index: usize| events.get(index).map_or(run.last(), |it| it.step);
        lesson.runs[at].window = judged.clone().map(|it| match is_whole {
            true => (0, step_of(it.end)),
            false => (step_of(it.start), step_of(it.end.saturating_sub(1))),
        });
        let mut values: BTreeMap<(usize, usize), Expected> = BTreeMap::new();
        for (index, found) in events.iter().enumerate().take_while(|(_, it)| !suite[it.id].ungraded) {
            let (event, step) = (&suite[found.id], found.step);
            let is_judged = judged.as_ref().is_some_and(|it| it.contains(&index));
            let shows = |name: &str| {
                is_judged && case.shows.as_ref().is_none_or(|all| all.iter().any(|it| it == name))
            };
            let expectation = &mut lesson.runs[at];
            expectation.refusals.extend(event.refusal.then_some(Refusal {
                step,
                needs_reply: true,
                needs_message: false,
                is_judged,
            }));
            expectation.ends |= event.ends && shows("ends");
            expectation.last_answer = event.last_answer.clone().or(expectation.last_answer.take());
            for id in event.facts.iter().filter_map(|name| suite.fact_id(name)) {
                let (declared, group) =
                    (&suite[id], found.groups.iter().find(|group| group.0 == suite[id].name));
                let (text, start) = match (group, &declared.matches) {
                    (_, Some(_)) => ("", found.start),
                    (Some((_, text, span)), None) => (*text, span.start),
                    (None, None) => continue,
                };
                let number = Number::parse(text).filter(|_| declared.words.is_none());
                let fact = *known.entry((found.id, id, number.is_some())).or_insert_with(|| {
                    let kind = match (&declared.matches, &number) {
                        (Some(_), _) => Kind::Pattern,
                        (None, Some(_)) => Kind::Numbers,
                        (None, None) => Kind::Verdict,
                    };
                    let owner =
                        declared.rule.as_ref().or(event.rule.as_ref()).and_then(|rule| suite.rule_id(rule));
                    lesson.add(Fact { kind, declared: Some(id), owner, ..Fact::default() })
                });
                let value =
                    if number.is_some() { Value::Numbers(Vec::new()) } else { Value::Texts(Vec::new()) };
                let new = Expected { fact, step, start, value, is_late: event.late, is_judged: false };
                let expected = values.entry((step, fact)).or_insert(new);
                expected.is_judged |= shows(&declared.name);
                match &mut expected.value {
                    Value::Numbers(all) => all.extend(number.map(|number| (number, start))),
                    Value::Texts(all) => all.push(text.to_owned()),
                }
            }
        }
        lesson.runs[at].values = values.into_values().collect();
    }
    settle_words(lesson, suite, runs);
    settle_numbers(lesson, &places(runs, None));
}

/// Words that never change, or that come from the input, are no verdict.
fn settle_words(lesson: &mut Lesson, suite: &Suite, runs: &[&Printout]) {
    for (index, fact) in lesson.facts.iter_mut().enumerate().filter(|(_, it)| it.kind == Kind::Verdict) {
        let Some(declared) = fact.declared.map(|id| &suite[id]) else { continue };
        let values = lesson.runs.iter().zip(runs).flat_map(|(expectation, &run)| {
            let own = expectation.values.iter().filter(|it| it.fact == index);
            own.flat_map(|it| it.texts()).map(move |text| (text, run))
        });
        let different = BTreeSet::from_iter(values.clone().map(|(text, _)| text)).len();
        let is_verdict = (2..=MOST_VERDICTS).contains(&different)
            && !values.clone().all(|(text, run)| is_made_of(text, run));
        if declared.absent || declared.words.is_none() && !is_verdict {
            fact.kind = Kind::Words;
        }
    }
}

/// Finds each number's place in the reference, for its label and for what else stands there.
fn settle_numbers(lesson: &mut Lesson, places: &[Place]) {
    let mut ends: BTreeMap<_, (&Place, usize)> = BTreeMap::new();
    for place in places {
        for (&at, all) in &place.shown {
            ends.extend(all.iter().enumerate().map(|(index, it)| ((at, it.span.end), (place, index))));
        }
    }
    for (run, expectation) in lesson.runs.iter().enumerate() {
        let place_of = |step, start: usize| {
            ends.range(((run, step), start + 1)..).next().filter(|(key, _)| key.0 == (run, step))
        };
        for step in expectation.values.chunk_by(|a, b| a.step == b.step) {
            let starts = step.iter().flat_map(|it| it.numbers().iter().map(|number| (it.step, number.1)));
            let taken: BTreeSet<usize> =
                starts.filter_map(|(step, start)| Some(place_of(step, start)?.0.1)).collect();
            for expected in step.iter().filter(|it| !it.numbers().is_empty()) {
                let fact = &mut lesson.facts[expected.fact];
                let own = place_of(expected.step, expected.start).map(|(_, &found)| found);
                let all = own.map_or(&[][..], |(place, _)| &place.shown[&(run, expected.step)]);
                if !all.iter().all(|it| taken.contains(&it.span.end)) {
                    fact.kind = Kind::Part;
                } else if expected.numbers().len() > 1 && fact.kind != Kind::Part {
                    fact.kind = Kind::Items;
                }
                if let Some((place, index)) = own {
                    fact.label = place.label.clone();
                    fact.column =
                        (all.len() > 1 && expected.numbers().len() == 1).then_some((index, all.len()));
                }
            }
        }
    }
}
