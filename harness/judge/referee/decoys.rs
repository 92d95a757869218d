//! Finds the slots that only pass for a draw's. Where draws are not foretold, any number that fits may be taken for one:
//! a counter, a margin or the minutes of a clock.

use std::collections::{BTreeMap, BTreeSet};

use super::learn::Wording;
use super::observed::{Mark, StepReading};
use super::trust::{faults, is_for_draws, is_left_over};
use super::{Record, Referee};
use crate::model::ids::EventId;
use crate::model::thresholds::{FEW, REPEATS, STEPS_TRIED};
use crate::read::output::Slot;

/// The steps that have a slot of draws, each as its run and its place there.
#[derive(Default)]
struct Uses {
    /// Its number is left over, or the step has a miss.
    doubtful: Vec<(usize, usize)>,
    others: Vec<(usize, usize)>,
    values: BTreeSet<i64>,
    left_over: usize,
}

/// Gives up each doubtful slot that no step needs, and each that a neighbour on its line does better than.
pub fn drop_decoys(record: &Record, mut wording: Wording) -> Wording {
    let Some(&fact) = wording.draws.first().filter(|_| !wording.is_foretold) else { return wording };
    let all = uses(record, &wording);
    let is_sampled = |slot: Slot| wording.sample.slots.role(slot).is_some();
    let mut doubted =
        Vec::from_iter(all.iter().filter(|it| it.1.doubtful.len() >= REPEATS && !is_sampled(*it.0)));
    // Of two slots that both fit, the one with fewer values is the decoy.
    doubted.sort_by_key(|(_, uses)| uses.values.len());
    for (&slot, uses) in doubted {
        let steps = [&uses.doubtful, &uses.others].map(|steps| steps.iter().take(STEPS_TRIED));
        let steps = Vec::from_iter(steps.into_iter().flatten().copied());
        let is_free =
            |it: &Slot| wording.slots.role(*it).is_none_or(|role| role.varies && role.facts.is_empty());
        let neighbours =
            all.keys().copied().filter(|&it| it.follows(slot) || slot.follows(it)).filter(is_free);
        // A slot whose numbers are nearly all draws may be the only one to show some of them.
        let is_spare = uses.left_over as f64 >= FEW * (uses.doubtful.len() + uses.others.len()) as f64;
        let better = is_spare.then_some(None).into_iter().chain(neighbours.map(Some)).find_map(|heir| {
            let mut other = wording.clone();
            other.slots.give(slot, None);
            heir.into_iter().for_each(|heir| other.slots.give(heir, Some(fact)));
            let (mended, lost) = compare(record, &steps, [&wording, &other])?;
            // A kind of event that is never seen without the slot happens all the same, with wrong points.
            let is_needed = lost.into_iter().any(|kind| !happens_without(record, kind, slot));
            (!is_needed && (heir.is_none() || mended >= REPEATS)).then_some(other)
        });
        wording = better.unwrap_or(wording);
    }
    wording
}

/// Every slot has an entry, which is empty unless it is for draws.
fn uses(record: &Record, wording: &Wording) -> BTreeMap<Slot, Uses> {
    let mut all = BTreeMap::<Slot, Uses>::new();
    for (run, reading) in record.readings.iter().enumerate() {
        for (at, step) in reading.iter().enumerate().skip(1).filter(|(_, step)| step.slip.is_none()) {
            let has_miss = step.has_miss();
            for &number in &record.runs[run].steps[at].output.numbers {
                let uses = all.entry(number.slot).or_default();
                if is_for_draws(wording, number.slot) {
                    let is_doubtful = has_miss || is_left_over(step, number);
                    let steps = if is_doubtful { &mut uses.doubtful } else { &mut uses.others };
                    steps.extend((steps.last() != Some(&(run, at))).then_some((run, at)));
                    uses.values.insert(number.value);
                    uses.left_over += usize::from(is_left_over(step, number));
                }
            }
        }
    }
    all
}

/// How many of some steps have fewer faults with the second wording, and the kinds of event that they no longer have.
/// `None` if more than a few are worse.
fn compare(
    record: &Record,
    steps: &[(usize, usize)],
    wordings: [&Wording; 2],
) -> Option<(usize, Vec<EventId>)> {
    let (mut better, mut worse, mut kinds) = (0, 0, [BTreeSet::new(), BTreeSet::new()]);
    for &(run, at) in steps {
        let mut read = |which: usize| {
            let referee = Referee { wording: wordings[which], ..record.referee };
            let step = referee.step(&record.readings[run][at - 1].after, &record.runs[run].steps[..=at])?;
            kinds[which].extend(step.happened().filter_map(|event| event.kind));
            let count = BTreeSet::from_iter(faults([&step])).len() + usize::from(step.slip.is_some());
            Some((count, step.after.held.is_some() || step.marks().any(Mark::is_guessed)))
        };
        let ((before, was_hidden), (after, is_hidden)) = (read(0)?, read(1)?);
        // A hidden draw can explain nearly any wrong points.
        let is_worse = after > before || is_hidden && !was_hidden;
        (better, worse) = (better + usize::from(after < before && !is_worse), worse + usize::from(is_worse));
        if worse as f64 > FEW * steps.len() as f64 {
            return None;
        }
    }
    (worse == 0 || better > worse).then(|| (better, kinds[0].difference(&kinds[1]).copied().collect()))
}

fn happens_without(record: &Record, kind: EventId, slot: Slot) -> bool {
    let mut steps =
        record.runs.iter().zip(record.readings).flat_map(|(run, reading)| run.steps.iter().zip(reading));
    let has_it = |step: &StepReading| step.happened().any(|event| event.kind == Some(kind));
    steps.any(|(own, step)| has_it(step) && own.output.numbers.iter().all(|number| number.slot != slot))
}
