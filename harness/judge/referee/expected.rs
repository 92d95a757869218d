//! What the reference prints in a step, from the program's own state and with the program's own draws.

use std::ops::RangeInclusive;

use reference::{Event, Game, Umpire};

use super::Record;
use super::misses::{At, Miss, Problem};
use super::observed::{State, StepReading};
use super::occurrences::Occurrence;
use crate::judge::compare::Comparison;
use crate::model::ids::CaseId;
use crate::read::tokens::tokens;
use crate::suite::format::Compare;

/// Follows the rules, with these draws for each side as long as they last.
struct ByTheRules {
    draws: Vec<(usize, i64)>,
    events: Vec<Event>,
}

impl Umpire for ByTheRules {
    fn hear(&mut self, event: Event) {
        self.events.push(event);
    }

    fn draw(&mut self, _: &'static str, side: usize, _: RangeInclusive<i64>, foretold: i64) -> i64 {
        self.draws.iter().position(|(own, _)| *own == side).map_or(foretold, |at| self.draws.remove(at).1)
    }
}

pub fn events(record: &Record, run: usize, step: usize) -> Vec<Event> {
    events_under(record.referee.game, record, run, step)
}

/// The same, if the game has other variants from this step on.
pub fn events_under(game: &Game, record: &Record, run: usize, step: usize) -> Vec<Event> {
    let reading = &record.readings[run];
    let Some(before) = step.checked_sub(1).map(|before| &reading[before].after) else {
        let mut events = Vec::new();
        game.start(&mut events);
        return events;
    };
    // The draws of a step that was held are read with the next.
    let is_held = reading[step].after.held.is_some();
    let marks = reading.get(step + usize::from(is_held)).into_iter().flat_map(|step| step.marks());
    let draws = marks.filter_map(|mark| Some((mark.draw.as_ref()?.side, mark.expected)));
    let mut umpire =
        ByTheRules { draws: draws.skip(usize::from(before.held.is_some())).collect(), events: Vec::new() };
    let mut session = before.session.clone();
    session.switch_to(game);
    session.feed_beside(record.runs[run].steps[step].typed(), &mut umpire);
    umpire.events
}

/// Whether a step would have the same events with this value in place of one of its draws that were not foretold.
pub fn fits_a_draw(before: &State, line: &str, step: &StepReading, value: i64) -> bool {
    let draws = Vec::from_iter(step.marks().filter_map(|mark| Some((mark.draw.as_ref()?, mark.expected))));
    let in_place_of = |place: usize| {
        let draws =
            draws.iter().enumerate().map(|(at, it)| (it.0.side, if at == place { value } else { it.1 }));
        let mut umpire = ByTheRules { draws: draws.collect(), events: Vec::new() };
        before.session.clone().feed_beside(line, &mut umpire);
        umpire.events.iter().map(Event::tag).eq(step.happened().map(|it| it.event.tag()))
    };
    draws
        .iter()
        .enumerate()
        .any(|(at, (draw, _))| !draw.is_foretold && draw.range.contains(&value) && in_place_of(at))
}

/// Whether a step is worded as the reference's is. An event whose wording is free stands for any text.
pub fn is_worded(record: &Record, comparison: &Comparison, run: usize, step: usize) -> bool {
    let (suite, own) = (record.referee.suite, &record.runs[run]);
    let events = events(record, run, step);
    let pieces = events.split(|event| suite.free_wording.iter().any(|free| free.matches(event)));
    let pieces: Vec<Vec<u8>> =
        pieces.map(|piece| piece.iter().flat_map(|event| event.to_string().into_bytes()).collect()).collect();
    let exchanges = &own.transcript.exchanges[own.steps[step].exchanges.clone()];
    comparison
        .fits(&pieces, &exchanges.iter().flat_map(|exchange| exchange.output.clone()).collect::<Vec<_>>())
}

/// What a case asks for beside the facts: the reference's wording, and that some things are `absent`.
pub fn other_miss(record: &Record, id: CaseId, occurrences: &[Occurrence]) -> Option<Miss> {
    let (suite, Occurrence { run, span, .. }) = (record.referee.suite, occurrences.first()?);
    let (case, run) = (&suite[id], *run);
    let miss = |step, problem| Miss { run, at: At { step, event: 0 }, problem, suspects: Vec::new() };
    let last =
        record.runs[run].steps.iter().rposition(|step| step.is_own()).unwrap_or(0).min(span.end().step);
    let text = &record.runs[run].steps[last].output.text;
    let is_printed =
        |it: &&String| tokens(text).into_iter().any(|token| text[token.span].eq_ignore_ascii_case(it));
    if let Some(printed) = case.absent.iter().find(is_printed) {
        return Some(miss(last, Problem::Printed(printed.clone())));
    }
    let comparison = Comparison::new(record.compare(id), suite, case);
    let mut steps = (0..=span.end().step).filter(|_| comparison.compare != Compare::Behaviour);
    steps.find(|&step| !is_worded(record, &comparison, run, step)).map(|step| miss(step, Problem::Wording))
}
