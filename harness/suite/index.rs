//! A suite's parts, by their typed ids.

use std::ops::Index;
use std::sync::LazyLock;

use super::case::Case;
use super::fact::{Event, Fact};
use super::format::Variant;
use super::{Rule, Suite};
use crate::model::ids::{CaseId, EventId, FactId, RuleId, VariantId};

/// For each list: indexing, a method for all of its ids, and one that finds an id by its name.
macro_rules! indexed {
    ($($list:ident: $id:ident => $item:ty, $all:ident, $find:ident by $name:ident;)*) => {$(
        impl Index<$id> for Suite {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl Suite {
            pub fn $all(&self) -> impl Iterator<Item = $id> + Clone + use<> {
                (0..self.$list.len()).map($id)
            }

            #[allow(dead_code)]
            pub fn $find(&self, name: &str) -> Option<$id> {
                self.$all().find(|&id| self[id].$name == name)
            }
        }
    )*};
}

indexed! {
    all_rules: RuleId => Rule, rule_ids, rule_id by id;
    cases: CaseId => Case, case_ids, case_id by name;
    events: EventId => Event, event_ids, event_id by name;
    facts: FactId => Fact, fact_ids, fact_id by name;
    variants: VariantId => Variant, variant_ids, variant_id by flag;
}

/// A case about the draws themselves.
#[derive(Clone, Copy)]
pub struct RandomCase {
    pub case: CaseId,
    pub fact: FactId,
    pub rule: Option<RuleId>,
    /// The rule that fails if the draws ignore the seed.
    pub unseeded: Option<RuleId>,
}

impl Suite {
    /// Looks up each event's facts and rule once, as the referee asks for them at every step.
    pub(super) fn link_events(&mut self) {
        for at in 0..self.events.len() {
            let Event { facts, rule, .. } = &self.events[at];
            let facts = facts.iter().filter_map(|name| self.fact_id(name)).collect();
            let rule = rule.as_ref().and_then(|id| self.rule_id(id));
            (self.events[at].fact_ids, self.events[at].rule_id) = (facts, rule);
        }
    }

    pub fn random_cases(&self) -> impl Iterator<Item = RandomCase> {
        self.case_ids().filter_map(|case| {
            let random = self[case].random.as_ref()?;
            let unseeded = random.unseeded.as_ref().and_then(|rule| self.rule_id(rule));
            Some(RandomCase {
                case,
                fact: self.fact_id(&random.fact)?,
                rule: self.rule_id(&self[case].rule),
                unseeded,
            })
        })
    }

    /// The cases that share a rule's points.
    pub fn usual_cases(&self, rule: RuleId) -> impl Iterator<Item = CaseId> {
        self.case_ids().filter(move |&id| self[id].rule == self[rule].id && !self[id].extra)
    }

    /// What is declared about events of this kind: nothing, for those of no kind.
    pub fn declared(&self, event: Option<EventId>) -> &Event {
        static PLAIN: LazyLock<Event> = LazyLock::new(Event::default);
        event.map_or(&PLAIN, |event| &self[event])
    }

    pub fn facts_of(&self, event: Option<EventId>) -> impl Iterator<Item = FactId> {
        event.map_or(&[][..], |event| &self[event].fact_ids).iter().copied()
    }

    /// The rule that pays for a fault in an event.
    pub fn event_rule(&self, event: Option<EventId>) -> Option<RuleId> {
        self[event?].rule_id
    }

    /// The rule that pays for a fact, if that is not its event's.
    pub fn fact_rule(&self, fact: FactId) -> Option<RuleId> {
        self.rule_id(self[fact].rule.as_ref()?)
    }

    /// Whether the event with this tag is a question with the answers Y and N. With `None`, whether any is.
    pub fn takes_yes_or_no(&self, prompt: Option<&str>) -> bool {
        let answers = self.answers.iter().filter(|(selector, _)| prompt.is_none_or(|it| selector.names(it)));
        answers.flat_map(|(_, lines)| lines.iter()).any(|line| ["y", "n"].contains(&&*line.to_lowercase()))
    }

    /// Whether the game shows numbers that follow from the lines, and so prove which question got each.
    pub fn has_numbers(&self) -> bool {
        self.facts.iter().any(Fact::is_plain_number)
    }

    /// Whether a case is played up to an event at which the program has to end.
    pub fn plays_to_the_end(&self, case: &Case) -> bool {
        case.until.as_ref().is_some_and(|until| self.events.iter().any(|it| it.ends && until.names(&it.name)))
    }

    /// Whether the line before the event was not taken.
    pub fn is_refusal(&self, event: Option<EventId>) -> bool {
        event.is_some_and(|event| self[event].refusal || self[event].ungraded)
    }
}
