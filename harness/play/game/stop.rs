//! When a case's run has nothing more to show.

use super::route::Route;
use crate::judge::referee::Reading;
use crate::judge::referee::misses::is_disputed;
use crate::judge::referee::observed::{Mark, StepReading};
use crate::judge::referee::run::Step;
use crate::model::thresholds::{COVERING_LINES, MOST, SIGHTINGS, WARM_UP_LINES};
use crate::suite::Suite;
use crate::suite::case::Case;

/// Whether most of a run's last steps were in a game that should be over, or took their lines wrongly.
pub fn is_astray(suite: &Suite, reading: &Reading) -> bool {
    let last = reading.chunks(1).rev().take(WARM_UP_LINES);
    last.filter(|step| step[0].has_branched_at_once() || is_disputed(suite, step)).count() as f64
        >= MOST * WARM_UP_LINES as f64
}

/// Whether one game has gone on for long, with running values that move wrongly or not at all. It may never end.
pub fn is_adrift(reading: &Reading) -> bool {
    let Some(first) = reading.len().checked_sub(COVERING_LINES) else { return false };
    let mut events = reading[first..].iter().rev().flat_map(|step| &step.events);
    !events.clone().any(|event| event.resets)
        && events.any(|event| event.skipped.is_some() || event.marks.iter().any(Mark::moves_wrongly))
}

/// Whether a run has shown all that it can about its case.
pub fn is_settled(suite: &Suite, case: &Case, route: &Route, step: &Step, last: &StepReading) -> bool {
    let skipped = || last.events.iter().filter(|event| event.skipped.is_some());
    let took_bad_line = step.is_own() && skipped().take(1).any(|event| suite.is_refusal(event.kind));
    let is_refusal = last.is_refusal(suite);
    // A game that does not end where it should is played on, to see where it does.
    let plays_on = skipped().any(|event| suite.declared(event.kind).ends) && route.arrivals < SIGHTINGS
        || suite.plays_to_the_end(case) && !case.gives_lines() && route.arrivals < SIGHTINGS;
    let needs_turn = last.after.held.is_some()
        || !case.gives_lines()
            && !last.after.running.is_empty()
            && last.marks().all(|mark| mark.before.is_none());
    took_bad_line
        || route.has_arrived()
            && last.is_in_step()
            && !plays_on
            && !needs_turn
            && (!is_refusal || !case.absent.is_empty())
}
