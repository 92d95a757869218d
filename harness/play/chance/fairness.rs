//! Judges the draws themselves: that they differ from run to run, that every face comes, and that two dice
//! are not one.

use std::collections::{BTreeMap, BTreeSet};

use super::Chance;
use super::follow::Followed;
use crate::judge::cases::{Check, Miss, Problem};
use crate::judge::dice::Range;
use crate::model::thresholds::FALSE_ALARM;
use crate::oracle::draws::Draw;
use crate::play::cases::Marked;

/// `is_fixed` says that the harness sets the program's entropy, so that its runs are independent.
pub fn mark(chance: &Chance, marked: &mut Marked, followed: &[Followed], is_fixed: bool) {
    let count = followed.iter().map(|it| it.played.route + 1).max().unwrap_or(0);
    let programs = &marked.programs;
    let is_alike = (count..programs.len()).all(|at| programs[at].steps == programs[at - count].steps);
    if is_alike && followed.iter().skip(count).map(|it| it.likelihood).product::<f64>() <= FALSE_ALARM {
        for (misses, it) in marked.misses.iter_mut().zip(followed).filter(|(_, it)| it.likelihood < 1.0) {
            misses.push(Miss::new(Check::Dice, it.played.run.last(), Problem::NotRandom).doubted(!is_fixed));
        }
        return;
    }
    if followed.iter().any(|it| !it.is_sure || it.has_secret || it.out_of_range.is_some()) {
        return;
    }
    if let Some(count) = always_twins(chance, followed).filter(|_| is_fixed) {
        for (misses, it) in marked
            .misses
            .iter_mut()
            .zip(followed)
            .filter(|(_, it)| it.played.draws.iter().any(|all| all.len() > 1))
        {
            let miss = Miss::new(Check::Dice, it.played.run.last(), Problem::NeverDrawn);
            misses.push(miss.with("two different values in one turn", (2 * count).to_string()));
        }
    }
    // For each die, its faces in each run.
    let mut dice: BTreeMap<(i64, Range), BTreeMap<usize, Vec<u32>>> = BTreeMap::new();
    for (run, it) in followed.iter().enumerate() {
        for draw in it.played.draws.iter().take(programs[run].steps.len()).flatten() {
            if let Some(&range) = chance.ranges.get(&(it.played.route, draw.site)) {
                dice.entry((draw.site, range))
                    .or_default()
                    .entry(run)
                    .or_default()
                    .push(range.face(draw.raw));
            }
        }
    }
    for ((_, range), runs) in dice {
        // Runs that start in the same second of a real clock have the same draws, which count once.
        let different = BTreeSet::from_iter(runs.values());
        let longest =
            different.iter().filter(|&own| !different.iter().any(|it| it != own && it.starts_with(own)));
        let draws: usize =
            if is_fixed { runs.values().map(Vec::len).sum() } else { longest.map(|it| it.len()).sum() };
        let seen = BTreeSet::from_iter(runs.values().flatten().copied());
        let Some(face) =
            (0..range.size).find(|face| !seen.contains(face)).filter(|_| draws >= range.draws_to_tell())
        else {
            continue;
        };
        let die = chance.dice.iter().flat_map(|it| it.dice.values()).find(|die| die.range == range);
        let name = die
            .map_or(format!("one of the {} possible values", range.size), |die| die.value(face).to_string());
        for &run in runs.keys() {
            marked.misses[run].push(
                Miss::new(Check::Dice, followed[run].played.run.last(), Problem::NeverDrawn)
                    .with(&name, draws.to_string()),
            );
        }
    }
}

/// How many turns have two dice, if both are the same in too many to be chance.
fn always_twins(chance: &Chance, followed: &[Followed]) -> Option<usize> {
    let (mut count, mut likelihood) = (0, 1.0);
    for it in followed {
        let face = |draw: &Draw| {
            chance.ranges.get(&(it.played.route, draw.site)).map(|range| (range.size, range.face(draw.raw)))
        };
        for pair in it.played.draws.iter().filter_map(|all| all.get(..2)) {
            let (size, _) = face(&pair[0]).filter(|&first| Some(first) == face(&pair[1]))?;
            (count, likelihood) = (count + 1, likelihood / f64::from(size));
        }
    }
    (likelihood <= FALSE_ALARM).then_some(count)
}
