//! Settles what the steps leave open about a program's numbers, by reading some runs both ways.

use std::collections::{BTreeMap, BTreeSet};

use super::decoys::drop_decoys;
use super::habits::Habits;
use super::learn::Wording;
use super::observed::{Mark, Observed, Shown, StepReading};
use super::run::{Run, Step};
use super::{Reading, Record, Referee};
use crate::model::ids::{EventId, FactId};
use crate::model::thresholds::{FEW, SIGHTINGS, WARM_UP_LINES, is_usual};
use crate::read::output::{Printed, Slot};
use crate::read::tokens::tokens;

/// The record's wording, with the settings, slots and misprints that leave the fewest misses.
pub fn decide(record: &Record) -> Wording {
    let mut wording = with_setting(record).unwrap_or_else(|| record.referee.wording.clone());
    wording = with_slot(record, &wording).unwrap_or(wording);
    wording = drop_decoys(record, wording);
    let suite = record.referee.suite;
    let draws = wording.draws.clone().into_iter().filter(|_| !record.referee.wording.is_foretold);
    for fact in suite.fact_ids().filter(|&fact| suite[fact].carried).chain(draws) {
        wording = with_other_trust(record, &wording, fact).unwrap_or(wording);
    }
    wording
}

/// Takes a fact for one that is misprinted, or no longer does, if that leaves fewer misses.
fn with_other_trust(record: &Record, known: &Wording, fact: FactId) -> Option<Wording> {
    // Hidden draws can explain nearly any wrong points, so some have to be hidden for sure.
    let hides = known.draws.contains(&fact) && !known.misprinted.contains(&fact);
    if hides && !hides_a_draw(record.readings) {
        return None;
    }
    // A wrong value that follows from the change shown beside it is the program's own.
    let is_wrong_alone = |event: &Observed| {
        event.marks.iter().filter(|mark| mark.shown != Shown::Right).map(|mark| mark.fact).eq([fact])
    };
    let runs = record.runs.iter().zip(record.readings);
    let runs = runs.filter(|(_, reading)| reading.iter().flat_map(|step| &step.events).any(is_wrong_alone));
    let runs = Some(sample(runs.map(|(run, _)| run).collect())).filter(|runs| !runs.is_empty())?;
    // The habits were learnt with the present trust, and would favour it.
    let known = &Wording { habits: Habits::default(), ..known.clone() };
    let other = Wording { misprinted: &known.misprinted ^ &BTreeSet::from([fact]), ..known.clone() };
    let [before, after] = [known, &other].map(|wording| Trial::new(record, wording, &runs));
    (after.misses() < before.misses() && (!hides || after.is_within(&before))).then_some(other)
}

/// Slots that may show the program's own value of a fact that is set once, each with its values.
type Settings = BTreeMap<(FactId, Slot), BTreeSet<i64>>;

/// Where such a fact is not shown as it should be, another number of that step may be it. Also gives those runs.
pub fn possible_settings<'a>(record: &Record<'a>) -> (Settings, Vec<&'a Run>) {
    let (suite, mut values, mut runs) = (record.referee.suite, Settings::new(), Vec::new());
    let (mut steps, mut sightings) = (0, BTreeMap::<Slot, usize>::new());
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
            steps += 1;
            let typed: Vec<f64> =
                tokens(own.typed()).iter().filter_map(|it| Some(it.number()?.value)).collect();
            // An echo repeats all of the typed numbers. A wrong value may be just one of them.
            let is_typed = |number: &&Printed| typed.contains(&(number.value as f64));
            let is_echoed = own.output.numbers.iter().filter(is_typed).count() >= typed.len();
            for number in own.output.numbers.iter().filter(|number| !(is_echoed && is_typed(number))) {
                values.entry((mark.fact, number.slot)).or_default().insert(number.value);
                *sightings.entry(number.slot).or_default() += 1;
                runs.push(run);
            }
        }
    }
    // A slot that only a few of those steps have is about something else.
    values.retain(|(_, slot), _| sightings[slot] as f64 >= FEW * steps as f64);
    (values, sample(runs))
}

fn with_setting(record: &Record) -> Option<Wording> {
    let (known, (mut values, runs)) = (record.referee.wording, possible_settings(record));
    // A constant is taken for the program's own only if no number varies with the input, and then not on a tie.
    if values.values().any(|own| own.len() > 1) {
        values.retain(|_, own| own.len() > 1);
        // Reading runs without a setting that has won before is slow, as nearly every step then goes wrong.
        if values.keys().eq(&known.settings) {
            return None;
        }
    }
    let tried = values.into_iter().map(|(setting, values)| {
        let wording = Wording { settings: BTreeSet::from([setting]), ..known.clone() };
        ((Trial::new(record, &wording, &runs).misses(), values.len() == 1), wording)
    });
    let (fewest, wording) = tried.min_by_key(|(misses, _)| *misses)?;
    let without = Wording { settings: BTreeSet::new(), ..known.clone() };
    Some(if fewest <= (Trial::new(record, &without, &runs).misses(), false) { wording } else { without })
}

/// A fault may let most steps be explained without a slot that does carry a draw. The slot that is left over most
/// often beside a miss is tried. Numbers that nothing explains count as one fault.
fn with_slot(record: &Record, known: &Wording) -> Option<Wording> {
    let &fact = known.draws.first()?;
    let is_given_up = |slot| known.slots.role(slot).is_some_and(|role| role.varies && role.facts.is_empty());
    let (slot, runs) = commonest_slot(record, |step, own, number| {
        let is_old = || {
            step.after.is_fixed(number.value)
                || own.typed().parse() == Ok(number.value)
                || step.marks().any(|it| it.before == Some(number.value))
        };
        step.marks().any(|it| it.fact == fact && it.number == Some(number) && it.shown == Shown::Missing)
            || is_given_up(number.slot) && !is_old() && is_left_over(step, number)
    })
    .filter(|(_, runs)| runs.len() == SIGHTINGS)?;
    let mut other = known.clone();
    other.slots.give(slot, Some(fact));
    let before = Trial::new(record, known, &runs);
    // One of its own steps may be misread.
    let most = before.left_over + 1;
    let after = Trial::up_to(most, record, &other, &runs);
    let kinds =
        |it: &Trial| BTreeSet::from_iter(it.faults.iter().map(|(kind, fact)| (kind, fact.is_some()))).len();
    (after.left_over <= most && kinds(&after) <= kinds(&before) + 1).then_some(other)
}

pub(super) fn is_for_draws(wording: &Wording, slot: Slot) -> bool {
    wording.slots.role(slot).is_some_and(|role| role.facts.iter().any(|fact| wording.draws.contains(fact)))
}

pub(super) fn is_left_over(step: &StepReading, number: Printed) -> bool {
    step.after.held.is_none() && step.marks().all(|mark| mark.value() != number.value)
}

/// The slot with the most numbers that pass `is_counted` in steps with a miss, and some of the runs that have them.
fn commonest_slot<'a>(
    record: &Record<'a>,
    is_counted: impl Fn(&StepReading, &Step, Printed) -> bool,
) -> Option<(Slot, Vec<&'a Run>)> {
    let mut slots = BTreeMap::<Slot, Vec<&Run>>::new();
    for (run, reading) in record.runs.iter().zip(record.readings) {
        for (step, own) in reading.iter().zip(&run.steps).filter(|(step, _)| step.has_miss()) {
            for number in own.output.numbers.iter().filter(|&&number| is_counted(step, own, number)) {
                slots.entry(number.slot).or_default().push(run);
            }
        }
    }
    let (slot, runs) = slots.into_iter().max_by_key(|(_, runs)| runs.len())?;
    (runs.len() >= SIGHTINGS).then(|| (slot, sample(runs)))
}

fn sample(mut runs: Vec<&Run>) -> Vec<&Run> {
    runs.dedup_by_key(|run| std::ptr::from_ref(*run));
    runs.sort_by_key(|run| run.steps.len().abs_diff(WARM_UP_LINES));
    runs.truncate(SIGHTINGS);
    runs
}

/// The kind of an event that goes wrong, with the fact, or with none for another branch.
type Fault = (Option<EventId>, Option<FactId>);

/// How some runs read with one wording. The first run is always among them, as one that goes the usual way.
struct Trial {
    /// A step that can't be read is one too.
    faults: Vec<Fault>,
    /// How many numbers in the slots of draws are none.
    left_over: usize,
}

impl Trial {
    fn new(record: &Record, wording: &Wording, runs: &[&Run]) -> Self {
        Self::up_to(usize::MAX, record, wording, runs)
    }

    /// Stops once more than `most` numbers are left over, because such steps are slow to explain.
    fn up_to(most: usize, record: &Record, wording: &Wording, runs: &[&Run]) -> Self {
        let others = runs.iter().copied().filter(|&run| !std::ptr::eq(run, &record.runs[0]));
        let mut it = Self { faults: Vec::new(), left_over: 0 };
        for run in record.runs.first().into_iter().chain(others) {
            // A turn that took two steps may show its first draw again.
            let mut late = Vec::new();
            let reading = Referee { wording, ..record.referee }.read_on(run, Reading::new(), |own, step| {
                let drawn = own.output.numbers.iter().filter(|number| is_for_draws(wording, number.slot));
                let new = drawn.filter(|number| late.iter().all(|&(_, value)| value != number.value));
                it.left_over += new.filter(|&&number| is_left_over(step, number)).count();
                late.clone_from(&step.after.late);
                it.left_over <= most
            });
            it.faults.extend(faults(&reading));
            it.faults.extend(run.steps[reading.len()..].iter().map(|_| (None, None)));
        }
        it
    }

    fn misses(&self) -> (usize, usize) {
        (BTreeSet::from_iter(&self.faults).len(), self.faults.len())
    }

    /// Whether it has no kind of fault that the other lacks.
    fn is_within(&self, other: &Self) -> bool {
        self.faults.iter().all(|fault| other.faults.contains(fault))
    }
}

/// Whether some kind of event hardly ever shows its draw.
fn hides_a_draw(readings: &[Reading]) -> bool {
    let mut kinds = BTreeMap::<_, (usize, usize)>::new();
    for event in readings.iter().flatten().flat_map(StepReading::happened) {
        for mark in event.marks.iter().filter(|mark| mark.draw.is_some()) {
            let (hidden, all) = kinds.entry(event.kind).or_default();
            (*hidden, *all) = (*hidden + usize::from(mark.number.is_none()), *all + 1);
        }
    }
    kinds.into_values().any(|(hidden, all)| is_usual(hidden, all))
}

/// How many different things go wrong, and how often. A step that can't be read counts as a miss in each of a turn's facts.
pub fn count(runs: &[Run], readings: &[Reading]) -> (usize, usize) {
    let all = faults(readings.iter().flatten());
    let unread: usize = runs.iter().zip(readings).map(|(run, reading)| run.steps.len() - reading.len()).sum();
    (BTreeSet::from_iter(&all).len(), all.len() + 2 * SIGHTINGS * unread)
}

pub(super) fn faults<'a>(steps: impl IntoIterator<Item = &'a StepReading>) -> Vec<Fault> {
    let is_off = |mark: &&Mark| {
        mark.shown != Shown::Right
            || mark.has_jumped
            || mark.draw.as_ref().is_some_and(|it| !it.range.contains(&mark.expected))
    };
    let mut all = Vec::new();
    for event in steps.into_iter().flat_map(|step| &step.events) {
        for mark in event.marks.iter().filter(is_off) {
            // A value that is only out of date is less of a miss than one that nothing explains.
            let weight = if mark.before == Some(mark.value()) { 1 } else { 2 };
            all.extend(std::iter::repeat_n((event.kind, Some(mark.fact)), weight));
        }
        all.extend(event.skipped.filter(|skipped| skipped.is_first).map(|_| (event.kind, None)));
    }
    all
}
