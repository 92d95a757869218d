//! Finds out which of a program's wrong numbers it really goes on from, by reading some runs both ways.

use std::collections::{BTreeMap, BTreeSet};

use super::learn::Wording;
use super::observed::{Mark, Shown, StepReading};
use super::run::Run;
use super::{Reading, Record, Referee};
use crate::model::ids::FactId;
use crate::model::thresholds::{SAMPLE_STEPS, SIGHTINGS};
use crate::read::output::Slot;
use crate::read::tokens::tokens;

/// The record's wording, with the settings and misprints that leave the fewest misses.
pub fn decide(record: &Record) -> Wording {
    let mut wording = with_setting(record).unwrap_or_else(|| record.referee.wording.clone());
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

fn sample<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<&'a Run> {
    let mut runs: Vec<&Run> = runs.collect();
    runs.sort_by_key(|run| run.steps.len().abs_diff(SAMPLE_STEPS));
    runs.truncate(SIGHTINGS);
    runs
}

fn misses(record: &Record, wording: &Wording, runs: &[&Run]) -> (usize, usize) {
    count(&Vec::from_iter(runs.iter().map(|run| Referee { wording, ..record.referee }.read(run))))
}

/// How many different things go wrong, and how often.
pub fn count(readings: &[Reading]) -> (usize, usize) {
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
    (BTreeSet::from_iter(&all).len(), all.len())
}
