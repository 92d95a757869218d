//! Settles what the steps leave open about a program's numbers, by reading some runs both ways.

use std::collections::{BTreeMap, BTreeSet};

use super::learn::Wording;
use super::observed::{Mark, Shown, StepReading};
use super::run::Run;
use super::{Reading, Record, Referee};
use crate::model::ids::{EventId, FactId};
use crate::model::thresholds::{SIGHTINGS, WARM_UP_LINES};
use crate::read::output::Slot;
use crate::read::tokens::tokens;

/// The record's wording, with the settings, slots and misprints that leave the fewest misses.
pub fn decide(record: &Record) -> Wording {
    let mut wording = with_setting(record).unwrap_or_else(|| record.referee.wording.clone());
    wording = with_draw_slot(record, &wording).unwrap_or(wording);
    for fact in record.referee.suite.fact_ids().filter(|&fact| record.referee.suite[fact].carried) {
        // A wrong value that follows from the change shown beside it is the program's own.
        let is_unannounced = |step: &StepReading| {
            let wrong = |marks: &[Mark]| {
                marks.iter().filter(|mark| mark.shown != Shown::Right).map(|mark| mark.fact).eq([fact])
            };
            step.events.iter().any(|event| wrong(&event.marks))
        };
        let runs = sample(
            record
                .runs
                .iter()
                .zip(record.readings)
                .filter(|(_, it)| it.iter().any(is_unannounced))
                .map(|(run, _)| run),
        );
        if !runs.is_empty() {
            let other =
                Wording { misprinted: &wording.misprinted ^ &BTreeSet::from([fact]), ..wording.clone() };
            if misses(record, &other, &runs) < misses(record, &wording, &runs) {
                wording = other;
            }
        }
    }
    wording
}

/// Where a fact that is set once is not shown as it should be, another number of that step may be the program's own.
fn with_setting(record: &Record) -> Option<Wording> {
    let (suite, known) = (record.referee.suite, record.referee.wording);
    let (mut values, mut runs) = (BTreeMap::<(FactId, Slot), BTreeSet<i64>>::new(), Vec::new());
    for (run, reading) in record.runs.iter().zip(record.readings) {
        for (step, own) in reading
            .iter()
            .zip(&run.steps)
            .filter(|(step, _)| step.slip.is_none() && step.marks().count() == 1)
        {
            let is_off = |mark: &&Mark| {
                suite[mark.fact].is_plain_number() && mark.shown != Shown::Right && mark.draw.is_none()
            };
            let Some(mark) = step.marks().find(is_off) else { continue };
            let typed: Vec<f64> =
                tokens(own.typed()).iter().filter_map(|it| Some(it.number()?.value)).collect();
            for number in own.output.numbers.iter().filter(|number| !typed.contains(&(number.value as f64))) {
                values.entry((mark.fact, number.slot)).or_default().insert(number.value);
                runs.push(run);
            }
        }
    }
    runs.dedup_by_key(|run| std::ptr::from_ref(*run));
    let runs = sample(runs.into_iter());
    // On a tie, a number that varies with the input is taken for the program's own, and a constant is not.
    let tried = values.into_iter().map(|(setting, values)| {
        let wording = Wording { settings: BTreeSet::from([setting]), ..known.clone() };
        ((misses(record, &wording, &runs), values.len() == 1), wording)
    });
    let (fewest, wording) = tried.min_by_key(|(misses, _)| *misses)?;
    let without = Wording { settings: BTreeSet::new(), ..known.clone() };
    Some(if fewest <= (misses(record, &without, &runs), false) { wording } else { without })
}

/// A draw that seems hidden may stand in a slot that was given up, because a fault let most steps be explained
/// without it. The slot is taken back unless more kinds of event then go wrong.
fn with_draw_slot(record: &Record, known: &Wording) -> Option<Wording> {
    let mut fitting = BTreeMap::<(Slot, FactId), Vec<&Run>>::new();
    for (run, reading) in record.runs.iter().zip(record.readings) {
        let unread = reading.iter().flat_map(StepReading::marks).filter(|it| it.shown == Shown::Missing);
        for (number, fact) in unread.filter_map(|mark| Some((mark.number?, mark.fact))) {
            fitting.entry((number.slot, fact)).or_default().push(run);
        }
    }
    let ((slot, fact), mut runs) = fitting.into_iter().max_by_key(|(_, runs)| runs.len())?;
    runs.dedup_by_key(|run| std::ptr::from_ref(*run));
    let (runs, mut other) = (sample(runs.into_iter()), known.clone());
    other.slots.give(slot, fact);
    let kinds = |wording: &Wording| {
        let readings = read(record, wording, &runs);
        BTreeSet::from_iter(faults(&readings).into_iter().map(|(kind, fact)| (kind, fact.is_some()))).len()
    };
    (runs.len() == SIGHTINGS && kinds(&other) <= kinds(known)).then_some(other)
}

fn sample<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<&'a Run> {
    let mut runs: Vec<&Run> = runs.collect();
    runs.sort_by_key(|run| run.steps.len().abs_diff(WARM_UP_LINES));
    runs.truncate(SIGHTINGS);
    runs
}

fn read(record: &Record, wording: &Wording, runs: &[&Run]) -> Vec<Reading> {
    runs.iter().map(|run| Referee { wording, ..record.referee }.read(run)).collect()
}

fn misses(record: &Record, wording: &Wording, runs: &[&Run]) -> (usize, usize) {
    count(&read(record, wording, runs))
}

/// How many different things go wrong, and how often.
pub fn count(readings: &[Reading]) -> (usize, usize) {
    let all = faults(readings);
    (BTreeSet::from_iter(&all).len(), all.len())
}

/// The kind of each event that goes wrong, with the fact, or with none for another branch.
fn faults(readings: &[Reading]) -> Vec<(Option<EventId>, Option<FactId>)> {
    let is_off = |mark: &&Mark| {
        mark.shown != Shown::Right
            || mark.has_jumped
            || mark.draw.as_ref().is_some_and(|it| !it.range.contains(&mark.expected))
    };
    let mut all = Vec::new();
    for event in readings.iter().flatten().flat_map(|step| &step.events) {
        all.extend(event.marks.iter().filter(is_off).map(|mark| (event.kind, Some(mark.fact))));
        all.extend(event.skipped.filter(|skipped| skipped.is_first).map(|_| (event.kind, None)));
    }
    all
}
