//! Holds the suite's readings and mistakes against steps that have been read. A reading changes what is
//! expected. A mistake is only a label, but one about the draws also helps to foretell them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use reference::Game;

use super::draws::{Draws, Fairness};
use super::misses::{Miss, is_disputed};
use super::observed::{Shown, StepReading};
use super::{Record, Referee, expected};
use crate::model::ids::{RuleId, VariantId};
use crate::model::thresholds::cost::MINOR;
use crate::model::thresholds::{DRAWS_ALIKE, MOST_NUMBERS, SIGHTINGS};

/// `variants`, with one more in place of any of its group.
pub fn with(record: &Record, variants: &[VariantId], new: VariantId) -> Vec<VariantId> {
    let suite = record.referee.suite;
    let others = variants
        .iter()
        .copied()
        .filter(|&old| suite[old].group.is_none() || suite[old].group != suite[new].group);
    others.chain([new]).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Reads some steps of a run again, under other variants, for as long as they are asked for.
fn again<'a>(
    record: &'a Record,
    game: &'a Game,
    run: usize,
    steps: RangeInclusive<usize>,
) -> impl Iterator<Item = StepReading> + 'a {
    let referee = Referee { game, ..record.referee };
    let mut state = steps
        .start()
        .checked_sub(1)
        .map_or_else(|| referee.start(), |at| record.readings[run][at].after.clone());
    state.session.switch_to(game);
    state.held.iter_mut().for_each(|held| held.switch_to(game));
    steps.map_while(move |at| {
        let step = referee.step(&state, record.runs[run].steps.get(..=at)?)?;
        state = step.after.clone();
        Some(step)
    })
}

/// How many things in some steps are not as the reference has them.
fn differences<'a>(steps: impl IntoIterator<Item = &'a StepReading>) -> usize {
    let count = |step: &StepReading| {
        let branches =
            step.events.iter().filter(|event| event.skipped.is_some_and(|skipped| skipped.is_first));
        branches.count()
            + step.marks().filter(|mark| mark.is_miss()).count()
            + usize::from(step.slip.is_some())
    };
    steps.into_iter().map(count).sum()
}

/// The steps whose lines were typed at one of these prompts, and those that end a run.
fn steps_at<'a>(
    record: &'a Record,
    prompts: &'a BTreeSet<Option<&str>>,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let all = record
        .readings
        .iter()
        .enumerate()
        .flat_map(|(run, reading)| (0..reading.len()).map(move |at| (run, at)));
    let ends = |run: usize, at: usize| record.readings[run][at].after.session.is_over();
    all.filter(move |&(run, at)| prompts.contains(&record.runs[run].steps[at].prompt()) || ends(run, at))
}

/// The first mistake against a rule that explains every one of its misses, and spoils no step that was right.
/// Those that are `named` for other rules come first.
pub fn name(
    record: &Record,
    variants: &[VariantId],
    rule: RuleId,
    misses: &[&Miss],
    named: &[VariantId],
) -> Option<VariantId> {
    let suite = record.referee.suite;
    let prompts = misses.iter().map(|miss| record.runs[miss.run].steps[miss.at.step].prompt()).collect();
    let others: Vec<_> = steps_at(record, &prompts).collect();
    let rights = |steps: &[StepReading]| {
        steps.iter().flat_map(StepReading::marks).filter(|mark| mark.shown == Shown::Right).count()
    };
    // It has to mend `mended` differences, and to account for each number that was read. A step in which it
    // accounts for more numbers may show another fault that was passed over.
    let is_as_good =
        |game: &Game, run: usize, steps: RangeInclusive<usize>, mended: usize, more_right: usize| {
            // In a game with no draws a mistake may hide in the state, and the runs are short enough to read whole.
            let steps = if record.referee.wording.draws.is_empty() { 0..=*steps.end() } else { steps };
            let (old, new) =
                (&record.readings[run][steps.clone()], Vec::from_iter(again(record, game, run, steps)));
            let (before, after) = (differences(old), differences(&new));
            new.len() == old.len()
                && (after + mended <= before || mended == 0 && rights(&new) > rights(old))
                && rights(&new) >= rights(old) + more_right
        };
    let explains = |game: &Game, miss: &&Miss| {
        let first = miss.suspects.iter().filter(|(_, suspect)| *suspect == rule).map(|(at, _)| at.step).min();
        let wrong_numbers = miss.marks().iter().filter(|mark| mark.shown != Shown::Missing).count();
        is_as_good(
            game,
            miss.run,
            first.unwrap_or(miss.at.step).min(miss.at.step)..=miss.at.step,
            miss.marks().len().max(1),
            wrong_numbers,
        )
    };
    // Reading a step again is slow, and most go by the rules in the same way with the mistake as without it.
    let is_untouched = |game: &Game, run: usize, at: usize| {
        let reading = &record.readings[run][at.saturating_sub(1)..=at];
        !record.referee.wording.draws.is_empty()
            && reading.iter().all(|step| step.after.held.is_none())
            && !record.readings[run][at].has_branched()
            && expected::events_under(game, record, run, at) == expected::events(record, run, at)
    };
    let is_unspoiled =
        |game: &Game, (run, at)| is_untouched(game, run, at) || is_as_good(game, run, at..=at, 0, 0);
    let is_candidate =
        |&id: &VariantId| suite[id].breaks.contains(&suite[rule].id) && is_about_steps(record, id);
    named.iter().copied().chain(suite.variant_ids()).filter(is_candidate).find(|&id| {
        record.reference.game(&with(record, variants, id)).is_ok_and(|game| {
            misses.iter().all(|miss| explains(&game, miss))
                && others.iter().all(|&step| is_unspoiled(&game, step))
        })
    })
}

/// Whether single steps can show a variant. One about the draws or the order of play takes a whole run.
fn is_about_steps(record: &Record, variant: VariantId) -> bool {
    !record.referee.suite[variant].reorders && !is_about_draws(record, variant)
}

fn is_about_draws(record: &Record, variant: VariantId) -> bool {
    let suite = record.referee.suite;
    let fact = suite[variant].shown_by.as_ref().and_then(|name| suite.fact_id(name));
    fact.is_some_and(|fact| record.referee.wording.draws.contains(&fact))
}

/// Whether a mistake has draws that do not cover their range, and the program's do. It may foretell most of them
/// all the same.
pub fn is_disproved(record: &Record, variant: VariantId) -> bool {
    let (suite, variant) = (record.referee.suite, &record.referee.suite[variant]);
    let mut broken = suite.random_cases().filter(|it| variant.breaks.contains(&suite[it.case].rule));
    variant.rule.is_none()
        && broken.any(|it| matches!(Draws::new(record, it.fact).fairness(true), Fairness::Fair))
}

/// Another reading, if the steps of its rule need fewer assumptions under one. Mere doubts do not count.
pub fn better_reading(record: &Record, variants: &[VariantId]) -> Option<Vec<VariantId>> {
    let suite = record.referee.suite;
    let branches = record
        .readings
        .iter()
        .flatten()
        .flat_map(|step| &step.events)
        .filter_map(|event| event.skipped?.rule);
    let doubtful: BTreeSet<RuleId> = branches.collect();
    let gain = |id: VariantId| {
        let rule = suite.rule_id(suite[id].rule.as_ref()?).filter(|rule| doubtful.contains(rule))?;
        let variants = with(record, variants, id);
        let game = record.reference.game(&variants).ok()?;
        // The steps that it can change are those where the run ends or should, and others at their prompts with no facts.
        let is_about = |step: &StepReading| {
            step.events
                .iter()
                .any(|it| it.skipped.is_some_and(|it| it.rule == Some(rule)) || suite.declared(it.kind).ends)
        };
        // Once the counts are in dispute, an ending may fit any reading.
        let all = record.readings.iter().enumerate().flat_map(|(run, reading)| {
            let undisputed = reading.chunks(1).take_while(|step| !is_disputed(suite, step)).flatten();
            undisputed.enumerate().map(move |(at, step)| (run, at, step))
        });
        let kinds: BTreeSet<_> = all
            .clone()
            .filter(|(.., step)| is_about(step))
            .filter_map(|(run, at, _)| record.runs[run].steps[at].prompt())
            .collect();
        let steps = all.filter(|&(run, at, step)| {
            is_about(step)
                || step.marks().next().is_none()
                    && record.runs[run].steps[at].prompt().is_some_and(|it| kinds.contains(it))
        });
        let gains = steps.filter_map(|(run, at, old)| {
            let new = again(record, &game, run, at..=at).next()?;
            Some((i64::from(old.cost) - i64::from(new.cost)) / i64::from(MINOR))
        });
        Some((gains.sum::<i64>(), variants))
    };
    let readings = suite
        .variant_ids()
        .filter(|&id| suite[id].breaks.is_empty() && !variants.contains(&id) && is_about_steps(record, id));
    let gains: Vec<_> = readings.filter_map(gain).filter(|(gain, _)| *gain > 0).collect();
    gains.into_iter().min_by_key(|(gain, _)| -gain).map(|(_, variants)| variants)
}

/// Variants that foretell the draws where the present ones stop doing so, if there are any.
pub fn better_forecast(record: &Record, variants: &[VariantId]) -> Option<Vec<VariantId>> {
    let suite = record.referee.suite;
    fn draws(step: &StepReading) -> impl Iterator<Item = bool> {
        step.marks()
            .filter(|mark| mark.number.is_some())
            .filter_map(|mark| Some(mark.draw.as_ref()?.is_foretold))
    }
    // Each sample starts early enough to take in what seeded its first unforetold draw.
    let sample = |(run, reading): (usize, &super::Reading)| {
        let first = reading.iter().position(|step| draws(step).any(|is_foretold| !is_foretold))?;
        let last = (first..reading.len()).scan(0, |count, at| {
            *count += draws(&reading[at]).count();
            Some((at, *count))
        });
        let mut last = last.skip_while(|(_, count)| *count < DRAWS_ALIKE);
        // Among sprayed numbers any forecast is found, and looking for each is slow.
        let is_sprayed = record.runs[run].steps[first].output.numbers.len() > MOST_NUMBERS;
        (!is_sprayed).then_some((run, first.saturating_sub(SIGHTINGS + 1)..=last.next()?.0))
    };
    let samples: Vec<_> = record.readings.iter().enumerate().filter_map(sample).take(SIGHTINGS).collect();
    let foretells = |variants: &Vec<VariantId>| {
        record.reference.game(variants).is_ok_and(|game| {
            let fits = |(run, steps): &(usize, RangeInclusive<usize>)| {
                let old = &record.readings[*run][steps.clone()];
                let mut new = again(record, &game, *run, steps.clone());
                old.iter().all(|old| {
                    new.next().is_some_and(|new| {
                        draws(&new).all(|it| it)
                            && differences([&new]) <= differences([old])
                            && draws(&new).count() >= draws(old).count()
                    })
                })
            };
            // More than half have to fit.
            let spare = samples.len().checked_sub(1).map(|others| others / 2);
            spare.is_some_and(|spare| samples.iter().filter(|sample| !fits(sample)).nth(spare).is_none())
        })
    };
    let others = suite.variant_ids().filter(|&id| !variants.contains(&id) && is_about_draws(record, id));
    let singles = others.clone().map(|id| with(record, variants, id));
    // A wrong seed may come with a wrong range, as any reading may.
    let is_unseeded = |id: VariantId| {
        suite
            .random_cases()
            .filter_map(|it| it.unseeded)
            .any(|rule| suite[id].breaks.contains(&suite[rule].id))
    };
    let firsts =
        others.clone().filter(|&id| (suite[id].rule.is_some() || is_unseeded(id)) && !samples.is_empty());
    let pairs = firsts
        .flat_map(|first| others.clone().map(move |id| with(record, &with(record, variants, first), id)));
    singles.chain(pairs).filter(foretells).find(|all| !all.iter().any(|&id| is_disproved(record, id)))
}
