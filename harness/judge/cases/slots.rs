//! Finds the place where a program shows each of the reference's numbers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Marking;
use crate::judge::compare::has_value;
use crate::judge::lesson::{Expected, Kind};
use crate::read::phrases::{are_alike, is_filler};
use crate::read::places::{At, Nature, Place, Shown};
use crate::read::tokens::Number;

/// A place, or one of its columns.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub place: &'a Place,
    pub whole: &'a Place,
    pub column: Option<usize>,
}

/// A fact that is a number, with its values by run, and the slots that carry it. No two of those show together.
pub struct Wanted<'a> {
    pub fact: usize,
    pub values: BTreeMap<usize, Vec<&'a Expected>>,
    /// The words that tell its label from those of the facts beside it.
    words: Vec<&'a str>,
    pub slots: Vec<Slot<'a>>,
    /// The steps in which one of the slots answers for it.
    covered: BTreeSet<At>,
}

impl<'a> Wanted<'a> {
    pub fn at(&self, at: At) -> Option<(Slot<'a>, &'a [Shown])> {
        self.slots.iter().find_map(|slot| Some((*slot, &slot.place.shown.get(&at)?[..])))
    }

    /// The first slot that shows in a run.
    pub fn slot_in(&self, run: usize) -> Option<Slot<'a>> {
        self.slots.iter().copied().find(|slot| slot.place.in_run(run).next().is_some())
    }

    pub fn in_run(&self, run: usize) -> Vec<(usize, &'a Shown)> {
        let steps = self.slots.iter().flat_map(|slot| slot.place.in_run(run));
        let mut all: Vec<_> = steps.flat_map(|(step, all)| all.iter().map(move |it| (step, it))).collect();
        all.sort_by_key(|(step, it)| (*step, it.span.start));
        all
    }
}

impl<'a> Marking<'a> {
    pub fn wanted(&self, fact: usize) -> Wanted<'a> {
        let mut values: BTreeMap<usize, Vec<&Expected>> = BTreeMap::new();
        self.values(fact).into_iter().for_each(|(run, it)| values.entry(run).or_default().push(it));
        let others =
            self.facts.iter().enumerate().filter(|&(at, other)| at != fact && other.kind.is_number());
        let taken: BTreeSet<&str> = others.flat_map(|(_, other)| other.label.words()).collect();
        let words = self.facts[fact]
            .label
            .words()
            .filter(|word| (!is_filler(word) || *word == "you") && !taken.contains(word))
            .collect();
        Wanted { fact, values, words, slots: Vec::new(), covered: BTreeSet::new() }
    }

    /// How many words of a slot's label speak for a fact.
    pub fn affinity(&self, wanted: &Wanted, slot: Slot) -> usize {
        let label = &slot.place.label;
        let declared = self.declared(wanted.fact);
        match declared.and_then(|it| self.suite.sides.get(it.side.as_ref()?)) {
            Some(side) => {
                let mut patterns = [side].into_iter().chain(declared.and_then(|it| it.implied.as_ref()));
                usize::from(patterns.any(|it| it.is_match(&format!("{} {}", label.before, label.after))))
            }
            None => label.words().filter(|word| wanted.words.iter().any(|own| are_alike(word, own))).count(),
        }
    }

    pub fn is_right(&self, fact: usize, run: usize, expected: &Number, shown: &Number) -> bool {
        let declared = self.declared(fact);
        let tolerance = declared.and_then(|it| it.tolerance).or(self.trials[run].case.tolerance);
        let fits = |shown: &Number| has_value(shown, expected, tolerance.unwrap_or(self.suite.tolerance));
        let negated = || {
            let mut negated = shown.clone();
            negated.value = -shown.value;
            negated
        };
        fits(shown)
            || declared.is_some_and(|it| {
                it.unsigned && fits(&negated())
                    || it.zero_if_negative && expected.value < 0.0 && shown.value == 0.0
            })
    }

    /// Whether the shown numbers are the expected ones, as this kind of fact compares them.
    pub fn are_right<'n>(
        &self,
        fact: usize,
        run: usize,
        expected: &[&Expected],
        shown: impl Iterator<Item = &'n Shown>,
    ) -> bool {
        let mut expected: Vec<&Number> =
            expected.iter().flat_map(|it| it.numbers()).map(|it| &it.0).collect();
        let kind = self.facts[fact].kind;
        let most = if kind == Kind::Part { usize::MAX } else { expected.len() + 1 };
        let mut shown: Vec<&Number> = shown.take(most).map(|it| &it.number).collect();
        if kind != Kind::Part && shown.len() != expected.len() {
            return false;
        }
        if matches!(kind, Kind::Items | Kind::Part) {
            [&mut expected, &mut shown]
                .into_iter()
                .for_each(|all| all.sort_by(|a, b| a.value.total_cmp(&b.value)));
        }
        let mut shown = shown.into_iter();
        expected.iter().all(|expected| shown.any(|it| self.is_right(fact, run, expected, it)))
    }

    /// The steps in which a place answers for a fact, and in how many of them it is right.
    fn hits(&self, wanted: &Wanted, place: &Place) -> (Vec<At>, usize) {
        let (mut steps, mut hits) = (Vec::new(), 0);
        // A place that never shows in step with the fact can answer only for a run as a whole.
        let is_in_step = wanted
            .values
            .iter()
            .any(|(&run, all)| all.iter().any(|it| place.shown.contains_key(&(run, it.step))));
        for (&run, values) in &wanted.values {
            let is_free = self.trials[run].case.eof && place.in_run(run).next().is_some();
            let is_whole =
                is_free && self.are_right(wanted.fact, run, values, place.in_run(run).flat_map(|it| it.1));
            for &expected in values {
                let late = || place.shown.get(&(run, expected.step + 1)).filter(|_| expected.is_late);
                let shown = place.shown.get(&(run, expected.step)).or_else(late);
                hits += usize::from(
                    is_whole
                        || shown.is_some_and(|it| self.are_right(wanted.fact, run, &[expected], it.iter())),
                );
                if is_whole
                    || shown.is_some()
                    || is_free && (values.len() == 1 || !is_in_step) && place.in_run(run).any(|it| it.0 > 0)
                {
                    steps.push((run, expected.step));
                }
            }
        }
        (steps, hits)
    }

    /// Gives each fact the slots that carry it best. A banner, an echo or a counter counts only if it is always
    /// right, or if nothing else is shown.
    pub fn choose_slots<'p>(&self, all: &mut [Wanted<'p>], places: &'p [Place]) {
        let mut pairs = Vec::new();
        for whole in places {
            let columns =
                whole.columns.iter().zip(0..).map(|(place, at)| Slot { place, whole, column: Some(at) });
            for slot in [Slot { place: whole, whole, column: None }].into_iter().chain(columns) {
                for (at, wanted) in all.iter().enumerate() {
                    let (steps, hits) = self.hits(wanted, slot.place);
                    let has_its_shape =
                        self.facts[wanted.fact].column == slot.column.map(|at| (at, whole.columns.len()));
                    // A column in the fact's own position is the answer, whatever it does by itself.
                    let nature = if whole.nature == Nature::Prompt || has_its_shape {
                        whole.nature
                    } else {
                        slot.place.nature
                    };
                    let affinity = self.affinity(wanted, slot);
                    let label = &self.facts[wanted.fact].label;
                    let has_its_label =
                        has_its_shape && whole.label == *label && label.words().next().is_some();
                    let rank = match nature {
                        _ if steps.is_empty() => continue,
                        _ if hits == steps.len() || !nature.is_idle() && hits * 2 >= steps.len() => 3,
                        Nature::Varies | Nature::Once => 2,
                        Nature::Constant | Nature::Echo(_) if has_its_label => 2,
                        Nature::Constant | Nature::Echo(_)
                            if hits > 0 || affinity > 0 || places.len() == 1 =>
                        {
                            1
                        }
                        _ => continue,
                    };
                    let merit = (
                        rank,
                        if rank == 3 { hits } else { 0 },
                        has_its_label && rank == 2,
                        affinity,
                        has_its_shape,
                        hits,
                        !nature.is_idle(),
                    );
                    pairs.push((Reverse(merit), at, slot, steps));
                }
            }
        }
        pairs.sort_by_key(|&(merit, at, ..)| (merit, at));
        for (_, at, slot, steps) in pairs {
            let overlaps = |other: &Slot| {
                std::ptr::eq(other.whole, slot.whole)
                    && other.column.zip(slot.column).is_none_or(|(a, b)| a == b)
            };
            let is_shared = |other: &Wanted| {
                [other.fact, all[at].fact].iter().all(|&fact| self.facts[fact].kind == Kind::Part)
            };
            let is_taken = |other: &Wanted| {
                let is_rival =
                    other.fact == all[at].fact || other.slots.iter().any(overlaps) && !is_shared(other);
                is_rival && steps.iter().any(|step| other.covered.contains(step))
            };
            if !all.iter().any(is_taken) {
                all[at].slots.push(slot);
                all[at].covered.extend(steps);
            }
        }
    }
}
