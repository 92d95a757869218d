//! Learns which slots carry which facts, from how a program's numbers were explained.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::output::{Printed, Slot};
use crate::model::ids::FactId;
use crate::model::thresholds::{FEW, NEARLY_ALL, REPEATS, SIGHTINGS};

/// What one number says about its slot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Vote {
    /// It is this fact, and if that is a draw, this side's.
    For(FactId, Option<usize>),
    /// It equals this fact, which was read from another number. Where the fact is hardly ever read from this slot,
    /// that counts only if it mostly holds and never fails: the inches in "5 inches (0 ft 5 in)" equal most low throws.
    Again(FactId),
    /// It is an old value, such as a score that has not changed.
    Neither,
    /// It is no draw. But its turn is not finished, so it may be another fact that is shown too early.
    Early,
    Against,
    /// It stands in a step that may have been explained wrongly. A slot that mostly is stays unknown, because
    /// the few times that it was a fact may be chance.
    Unread,
    /// It is one of a series. A slot that mostly is carries nothing.
    InSeries,
}

/// What is known of a slot.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Role {
    /// None, for a banner, an echo or a counter.
    pub facts: Vec<FactId>,
    pub varies: bool,
    /// The side whose draws it shows, if it is for one side only.
    pub side: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Slots(FxHashMap<Slot, Role>);

#[derive(Default)]
struct Tally {
    seen: usize,
    against: usize,
    early: usize,
    unread: usize,
    in_series: usize,
    /// How often it was each fact, and how often it repeated it.
    facts: BTreeMap<FactId, (usize, usize)>,
    sides: BTreeMap<usize, usize>,
    first: Option<i64>,
    varies: bool,
}

impl Slots {
    pub fn learn(votes: impl Iterator<Item = (Printed, Vote)>) -> Self {
        let mut tallies: FxHashMap<Slot, Tally> = FxHashMap::default();
        for (number, vote) in votes {
            let tally = tallies.entry(number.slot).or_default();
            tally.seen += usize::from(!matches!(vote, Vote::Unread | Vote::InSeries));
            tally.varies |= *tally.first.get_or_insert(number.value) != number.value;
            match vote {
                Vote::For(fact, side) => {
                    tally.facts.entry(fact).or_default().0 += 1;
                    side.into_iter().for_each(|side| *tally.sides.entry(side).or_default() += 1);
                }
                Vote::Again(fact) => tally.facts.entry(fact).or_default().1 += 1,
                Vote::Neither => {}
                Vote::Early => tally.early += 1,
                Vote::Against => tally.against += 1,
                Vote::Unread => tally.unread += 1,
                Vote::InSeries => tally.in_series += 1,
            }
        }
        let draws: usize = tallies.values().flat_map(|tally| tally.sides.values()).sum();
        let role = |tally: Tally| {
            let share = |part: usize, whole: usize| part as f64 / whole as f64;
            let is_own = |own: usize| share(own, tally.seen) >= FEW;
            let own: usize = tally.facts.values().map(|(own, _)| own).sum();
            let hits = own + tally.facts.values().filter(|it| is_own(it.0)).map(|it| it.1).sum::<usize>();
            let is_for_draws = 2 * tally.sides.values().sum::<usize>() > own;
            let against = tally.against + if is_for_draws { tally.early } else { 0 };
            if tally.in_series >= SIGHTINGS && tally.in_series > tally.seen + tally.unread {
                return Some(Role::default());
            }
            let carries = against == 0 || share(hits, hits + against) >= NEARLY_ALL;
            let facts = tally.facts.iter();
            let facts = facts
                .filter(|&(_, &(own, again))| carries && (is_own(own) || 2 * (own + again) >= tally.seen));
            let side = tally.sides.iter().find(|&(_, &count)| share(tally.seen - count, tally.seen) < FEW);
            let role = Role {
                facts: facts.map(|(&fact, _)| fact).collect(),
                // A draw of 0 may have words of its own, which then come seldom.
                varies: tally.varies
                    || is_for_draws
                        && tally.first == Some(0)
                        && share(tally.seen + tally.unread, draws) < FEW,
                side: side.map(|(&side, _)| side),
            };
            let is_borne_out = tally.seen >= tally.unread
                && tally.facts.values().map(|(own, again)| own + again).sum::<usize>() >= REPEATS;
            (tally.seen >= SIGHTINGS && (role.facts.is_empty() || is_borne_out)).then_some(role)
        };
        Self(tallies.into_iter().filter_map(|(slot, tally)| Some((slot, role(tally)?))).collect())
    }

    /// These, but a slot that carries facts among the others carries just those.
    pub fn and(mut self, others: &Self) -> Self {
        for (&slot, other) in others.0.iter().filter(|(_, role)| !role.facts.is_empty()) {
            self.0.entry(slot).or_insert_with(|| other.clone()).facts.clone_from(&other.facts);
        }
        self
    }

    /// Has a slot carry just this fact or none, whatever the votes were.
    pub fn give(&mut self, slot: Slot, fact: Option<FactId>) {
        self.0.entry(slot).or_insert(Role { varies: true, ..Role::default() }).facts = Vec::from_iter(fact);
    }

    /// `None` for a slot that has not been seen often enough.
    pub fn role(&self, slot: Slot) -> Option<&Role> {
        self.0.get(&slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::output::Output;

    #[test]
    fn an_echo_that_is_often_the_fact_does_not_carry_it() {
        let (change, mut votes) = (Vote::For(FactId(0), None), Vec::new());
        for (bet, points) in [(8, 8), (5, 5), (9, 2), (7, 7), (3, 2)] {
            let numbers = Output::new(format!("bet {bet}\npoints {points}").as_bytes(), &[]).numbers;
            votes.extend([
                (numbers[0], if bet == points { change } else { Vote::Against }),
                (numbers[1], change),
            ]);
        }
        let slots = Slots::learn(votes.iter().copied());
        assert!(slots.role(votes[0].0.slot).unwrap().facts.is_empty());
        assert_eq!(slots.role(votes[1].0.slot).unwrap().facts, [FactId(0)]);
        assert_eq!(Slots::learn(votes[..4].iter().copied()).role(votes[1].0.slot), None);
    }

    #[test]
    fn a_slot_that_repeats_a_fact_carries_it_unless_that_is_chance() {
        let number = Output::new(b"0 ft 5 in", &[]).numbers[1];
        let facts = |repeats: usize, rest: Vote| {
            let votes = (0..10).map(|at| (number, if at < repeats { Vote::Again(FactId(0)) } else { rest }));
            Slots::learn(votes).role(number.slot).unwrap().facts.len()
        };
        assert_eq!([facts(9, Vote::Neither), facts(9, Vote::Against), facts(2, Vote::Neither)], [1, 0, 0]);
    }

    #[test]
    fn an_early_number_counts_against_a_draw_and_not_against_another_fact() {
        let number = Output::new(b"you get 2", &[]).numbers[0];
        let facts = |hit: Vote| {
            let votes = [hit, hit, Vote::Early, Vote::Early].map(|vote| (number, vote));
            Slots::learn(votes.into_iter()).role(number.slot).unwrap().facts.len()
        };
        assert_eq!([facts(Vote::For(FactId(0), None)), facts(Vote::For(FactId(0), Some(0)))], [1, 0]);
    }

    #[test]
    fn a_slot_that_is_mostly_left_unread_stays_unknown() {
        let number = Output::new(b"cpu: 7", &[]).numbers[0];
        let votes = [[Vote::For(FactId(0), None); 3], [Vote::Unread; 3], [Vote::Unread; 3]].concat();
        assert_eq!(Slots::learn(votes.into_iter().map(|vote| (number, vote))).role(number.slot), None);
    }

    #[test]
    fn one_hit_does_not_make_a_slot_known_and_a_series_carries_nothing() {
        let (number, hit) = (Output::new(b"20 | o", &[]).numbers[0], Vote::For(FactId(0), None));
        let facts = |votes: [Vote; 5]| {
            Slots::learn(votes.map(|vote| (number, vote)).into_iter())
                .role(number.slot)
                .map(|it| it.facts.len())
        };
        assert_eq!(facts([hit, Vote::Neither, Vote::Neither, Vote::Neither, Vote::Neither]), None);
        assert_eq!(facts([hit, hit, Vote::InSeries, Vote::InSeries, Vote::InSeries]), Some(0));
    }

    #[test]
    fn a_slot_of_the_sample_keeps_its_meaning() {
        let number = Output::new(b"ball height: 7", &[]).numbers[0];
        let [own, sample] =
            [1, 0].map(|fact| Slots::learn([(number, Vote::For(FactId(fact), None)); 3].into_iter()));
        assert_eq!(own.and(&sample).role(number.slot).unwrap().facts, [FactId(0)]);
    }

    #[test]
    fn a_slot_is_one_sides_only_if_the_other_does_not_use_it() {
        let number = Output::new(b"you threw 7", &[]).numbers[0];
        let side = |sides: [usize; 3]| {
            let votes = sides.map(|side| (number, Vote::For(FactId(0), Some(side))));
            Slots::learn(votes.into_iter()).role(number.slot).unwrap().side
        };
        assert_eq!([side([1, 1, 1]), side([1, 0, 1])], [Some(1), None]);
    }
}
