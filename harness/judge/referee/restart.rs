//! Suspects a restart, such as a new game, of changing something that is not shown again, such as a limit.

use std::collections::{BTreeMap, BTreeSet};

use super::misses::{At, Miss, Problem, events};
use super::{Reading, Record};
use crate::model::ids::RuleId;
use crate::model::thresholds::{FEW, UNLIKELY};

/// The events that set the running values anew, after those have been played with.
pub fn restarts(reading: &Reading) -> impl Iterator<Item = At> {
    let later = events(reading).skip_while(|(_, event)| !event.has_running_value());
    later.filter(|(_, event)| event.resets).map(|(at, _)| at)
}

/// Where rules about draws go wrong after restarts and hardly ever before, their misses become the restart's.
/// Says whether any did.
pub fn suspect(record: &Record, misses: &mut [Miss]) -> bool {
    let suite = record.referee.suite;
    let restarts: Vec<Vec<At>> = record.readings.iter().map(|it| restarts(it).collect()).collect();
    let restart = |run: usize, at: At| restarts[run].iter().copied().rfind(|&restart| restart < at);
    let has_draws = |rule: RuleId| {
        let mut kinds = suite.event_ids().map(Some).filter(|&kind| suite.event_rule(kind) == Some(rule));
        kinds.any(|kind| suite.facts_of(kind).any(|fact| record.referee.wording.draws.contains(&fact)))
    };
    // For each rule, its misses after a restart. Misses at the same draw repeat each other.
    let distinct = misses.iter().filter(|miss| restart(miss.run, miss.at).is_some()).filter_map(|miss| {
        let mut marks =
            record.readings[miss.run][miss.at.step].events[miss.at.event..].iter().flat_map(|it| &it.marks);
        let draw = marks.find_map(|mark| Some((mark.expected, *mark.draw.as_ref()?.range.end())));
        Some((miss.rule()?, draw))
    });
    let mut missed = BTreeMap::<RuleId, f64>::new();
    for (rule, _) in BTreeSet::from_iter(distinct) {
        *missed.entry(rule).or_default() += 1.0;
    }
    let rate = |rule: RuleId, is_after: bool| {
        let is_then = |run: usize, at: At| restart(run, at).is_some() == is_after;
        let own = record.readings.iter().enumerate().flat_map(|(run, reading)| {
            events(reading)
                .filter(move |&(at, it)| suite.event_rule(it.kind) == Some(rule) && is_then(run, at))
        });
        let wrong = misses.iter().filter(|miss| miss.rule() == Some(rule) && is_then(miss.run, miss.at));
        wrong.count() as f64 / own.count().max(1) as f64
    };
    missed.retain(|&rule, _| has_draws(rule) && rate(rule, false) < FEW * rate(rule, true));
    if missed.is_empty() {
        return false;
    }
    // The share of the steps that follow a restart. Runs with the same draws repeat each other's.
    let steps = record.readings.iter().enumerate().flat_map(|(run, reading)| {
        reading.iter().enumerate().map(move |(step, it)| {
            let draws = Vec::from_iter(it.marks().filter(|it| it.draw.is_some()).map(|it| it.expected));
            (restart(run, At { step, event: 0 }).is_some(), draws)
        })
    });
    let steps = BTreeSet::from_iter(steps);
    let share = steps.iter().filter(|(is_after, _)| *is_after).count() as f64 / steps.len() as f64;
    // So many misses have to be unlikely to come that late by chance.
    if share.powf(missed.values().sum()) > UNLIKELY {
        return false;
    }
    let mut is_suspected = false;
    for miss in misses.iter_mut().filter(|miss| miss.rule().is_some_and(|rule| missed.contains_key(&rule))) {
        // A running value that was set wrongly has the restart among its suspects as it is.
        let is_open = miss.suspects.iter().all(|&(at, _)| !record.event(miss.run, at).resets);
        let Some(at) = restart(miss.run, miss.at).filter(|_| is_open) else { continue };
        let kind = record.event(miss.run, at).kind;
        (miss.problem, miss.suspects) =
            (Problem::Changed(kind), Vec::from_iter(suite.event_rule(kind).map(|rule| (at, rule))));
        is_suspected = true;
    }
    is_suspected
}
