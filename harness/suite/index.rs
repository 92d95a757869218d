//! A suite's parts, by their typed ids.

use std::ops::Index;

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
