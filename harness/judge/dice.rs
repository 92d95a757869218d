//! The arithmetic of dice: which printed numbers are draws, what their range is, and when a die is not fair.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::thresholds::{FALSE_ALARM, FEWEST_SAMPLES};
use crate::oracle::draws::SPAN;

/// How a raw draw picks one of `size` faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub size: u32,
    /// By its share of the span, and not by its remainder.
    pub is_scaled: bool,
}

/// A printed number that is a draw: `first + step * face`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Die {
    pub range: Range,
    first: i64,
    step: i64,
}

impl Range {
    pub fn face(self, raw: u32) -> u32 {
        if self.is_scaled {
            (u64::from(raw) * u64::from(self.size) / u64::from(SPAN)) as u32
        } else {
            raw % self.size
        }
    }

    /// A draw that gives this face.
    pub fn raw(self, face: u32) -> u32 {
        if self.is_scaled {
            ((2 * u64::from(face) + 1) * u64::from(SPAN / 2) / u64::from(self.size)) as u32
        } else {
            face
        }
    }

    /// After this many draws, a fair die has shown every face, but for a chance of [`FALSE_ALARM`]: one of `n`
    /// faces stays away for `k` draws with a chance of at most `n * (1 - 1/n)^k`.
    pub fn draws_to_tell(self) -> usize {
        let size = f64::from(self.size);
        ((FALSE_ALARM / size).ln() / (1.0 - 1.0 / size).ln()).ceil() as usize
    }

    /// The least size by whose remainders the draws decide their outcomes. An outcome that most draws have
    /// proves little, so the others have to meet often enough.
    pub fn of_outcomes<T: Ord>(samples: &[(u32, T)]) -> Option<Self> {
        let mut counts: BTreeMap<&T, usize> = BTreeMap::new();
        samples.iter().for_each(|(_, outcome)| *counts.entry(outcome).or_default() += 1);
        let usual = counts.into_iter().max_by_key(|it| it.1)?.0;
        let decides = |&size: &u32| {
            let mut faces: BTreeMap<u32, Vec<&T>> = BTreeMap::new();
            samples.iter().for_each(|(raw, outcome)| faces.entry(raw % size).or_default().push(outcome));
            let met: usize = faces.values().filter(|all| all[0] != usual).map(|all| all.len() - 1).sum();
            met >= FEWEST_SAMPLES && faces.values().all(|all| all.iter().all(|it| *it == all[0]))
        };
        (2..=4 * samples.len() as u32).find(decides).map(|size| Self { size, is_scaled: false })
    }
}

impl Die {
    /// The die that turns each of these draws into its number, if one does.
    pub fn fit(samples: &[(u32, i64)]) -> Option<Self> {
        let values = BTreeSet::from_iter(samples.iter().map(|it| it.1));
        if samples.len() < FEWEST_SAMPLES || values.len() < 2 {
            return None;
        }
        let (least, most) = (samples.iter().min()?, samples.iter().max()?);
        let slope = (most.1 - least.1).abs() as f64 * f64::from(SPAN) / f64::from(most.0 - least.0);
        let mut ranges = Vec::new();
        for step in [1, -1] {
            let shift = |&(raw, value): &(u32, i64)| i64::from(raw) - step * value;
            let size = samples.iter().fold(0, |size, it| gcd(size, shift(it).abs_diff(shift(least))));
            ranges.push((u32::try_from(size).unwrap_or(0), false, step));
            ranges.extend([0.0, 1.0, -1.0, 2.0, -2.0].map(|off| ((slope.round() + off) as u32, true, step)));
        }
        ranges.into_iter().filter(|it| it.0 > 1).find_map(|(size, is_scaled, step)| {
            let range = Range { size, is_scaled };
            let die = Self { range, step, first: least.1 - step * i64::from(range.face(least.0)) };
            samples.iter().all(|&(raw, value)| die.value(range.face(raw)) == value).then_some(die)
        })
    }

    pub fn value(self, face: u32) -> i64 {
        self.first + self.step * i64::from(face)
    }

    /// `None` for a number that the die cannot show.
    pub fn face_of(self, value: f64) -> Option<u32> {
        let face = (value - self.first as f64) * self.step as f64;
        (face.fract() == 0.0 && (0.0..f64::from(self.range.size)).contains(&face)).then_some(face as u32)
    }

    /// Its least and its greatest number.
    pub fn bounds(self) -> (i64, i64) {
        let last = self.value(self.range.size - 1);
        (self.first.min(last), self.first.max(last))
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    fn samples<T>(count: usize, of: impl Fn(i64) -> T) -> Vec<(u32, T)> {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        (0..count).map(|_| generator.next_u32() % SPAN).map(|raw| (raw, of(raw.into()))).collect()
    }

    #[test]
    fn a_die_is_found_by_any_usual_formula() {
        let bounds = |of: fn(i64) -> i64| Die::fit(&samples(40, of)).map(Die::bounds);
        assert_eq!(bounds(|raw| raw % 6 + 1), Some((1, 6)));
        assert_eq!(bounds(|raw| 1000 - raw % 1000), Some((1, 1000)));
        assert_eq!(bounds(|raw| 2 + raw * 13 / i64::from(SPAN)), Some((2, 14)));
        assert_eq!(bounds(|raw| raw % 6 + raw / 6 % 6), None);
    }

    #[test]
    fn the_range_of_a_hidden_draw_shows_in_its_outcomes() {
        let hints = samples(128, |raw| [20, 50, 70].map(|guess| guess < raw % 100));
        assert_eq!(Range::of_outcomes(&hints).map(|range| range.size), Some(100));
        assert_eq!(Range::of_outcomes(&samples(128, |raw| raw < 1 << 30)), None);
    }

    #[test]
    fn a_fair_die_shows_every_face_in_99_throws() {
        assert_eq!(Range { size: 6, is_scaled: false }.draws_to_tell(), 99);
    }
}
