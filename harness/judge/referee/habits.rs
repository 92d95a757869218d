//! The misses that a program makes nearly every time that it can.
//!
//! Two faults in one step may look like a third. Once each of the two is a known habit, it is the likelier reading.

use std::collections::{BTreeMap, BTreeSet};

use super::observed::{Shown, StepReading};
use crate::model::ids::{EventId, FactId};
use crate::model::thresholds::is_usual;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lapse {
    Wrong,
    Missing,
}

impl Lapse {
    pub fn of(shown: &Shown) -> Option<Self> {
        match shown {
            Shown::Instead(_) | Shown::Excused(_) => Some(Self::Wrong),
            Shown::Missing => Some(Self::Missing),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Habits(BTreeSet<(FactId, Lapse, Option<EventId>)>);

impl Habits {
    pub fn learn<'a>(steps: impl Iterator<Item = &'a StepReading>) -> Self {
        let (mut all, mut lapses) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
        for event in steps.filter(|step| step.is_in_step()).flat_map(StepReading::happened) {
            for mark in event.marks.iter().filter(|it| it.number.is_some() || it.shown == Shown::Missing) {
                *all.entry((mark.fact, event.kind)).or_default() += 1;
                if let Some(lapse) = Lapse::of(&mark.shown) {
                    *lapses.entry((mark.fact, lapse, event.kind)).or_default() += 1;
                }
            }
        }
        lapses.retain(|&(fact, _, kind), &mut count| is_usual(count, all[&(fact, kind)]));
        Self(lapses.into_keys().collect())
    }

    pub fn has(&self, fact: FactId, lapse: Lapse, kind: Option<EventId>) -> bool {
        self.0.contains(&(fact, lapse, kind))
    }

    /// The same, in any kind of event.
    pub fn has_somewhere(&self, fact: FactId, lapse: Lapse) -> bool {
        self.0.range((fact, lapse, None)..).next().is_some_and(|it| (it.0, it.1) == (fact, lapse))
    }
}
