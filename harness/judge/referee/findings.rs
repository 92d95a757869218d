//! What is known of each failing rule's fault: its name, and whether an earlier rule has the same one.

use super::alike::{are_about_the_same, are_alike};
use super::misses::{Miss, Problem};
use super::observed::{Mark, Shown};
use super::variants;
use super::verdicts::Sheet;
use crate::model::ids::{RuleId, VariantId};

/// A miss, with what is known of its cause.
#[derive(Debug, Clone)]
pub struct Finding {
    pub miss: Miss,
    pub mistake: Option<VariantId>,
    /// An earlier rule that fails for the same reason.
    pub cause: Option<RuleId>,
    /// Every miss of its rule is off by the same amount.
    pub is_constant: bool,
}

impl Finding {
    pub fn plain(miss: Miss) -> Self {
        Self { miss, mistake: None, cause: None, is_constant: false }
    }
}

impl Sheet<'_> {
    /// One for each failing rule. Naming a mistake takes time, so they are worked out only when they are asked for.
    pub(super) fn findings(&self) -> &[(RuleId, Finding)] {
        self.findings.get_or_init(|| {
            let mut earlier = Vec::new();
            for rule in self.record.referee.suite.rule_ids().filter(|&rule| self.fails(rule)) {
                let finding = self.finding(rule, &earlier);
                earlier.push((rule, finding));
            }
            earlier
        })
    }

    /// The accepted readings, with the named mistakes of the rules that pass `is_taken`.
    pub fn with_mistakes(&self, is_taken: impl Fn(RuleId) -> bool) -> Vec<VariantId> {
        let suite = self.record.referee.suite;
        let readings = self.variants.iter().copied().filter(|&id| suite[id].breaks.is_empty()).collect();
        let named =
            self.findings().iter().filter(|(rule, _)| is_taken(*rule)).filter_map(|(_, it)| it.mistake);
        named.fold(readings, |all, id| variants::with(self.record, &all, id))
    }

    /// The miss with the least of this shows a rule's fault best: no other failing rule has a part in it, nothing
    /// else is wrong on its screen, and it comes early.
    pub(super) fn obscurity(&self, miss: &Miss, rule: RuleId) -> (bool, bool, usize) {
        let events = self.record.readings[miss.run][miss.at.step].events.iter().enumerate();
        let mut others = events.filter(|&(at, _)| at != miss.at.event).flat_map(|(_, event)| &event.marks);
        let is_shared = miss.suspects.iter().any(|&(_, other)| other != rule && self.fails(other));
        (is_shared, others.any(Mark::is_miss), miss.at.step)
    }

    fn finding(&self, rule: RuleId, earlier: &[(RuleId, Finding)]) -> Finding {
        let (record, suite, variants) = (self.record, self.record.referee.suite, self.variants);
        let mut misses: Vec<&Miss> = self.wrong(rule).collect();
        misses.sort_by_cached_key(|miss| (self.obscurity(miss, rule), miss.run, miss.at.event));
        misses.dedup_by_key(|miss| (miss.run, miss.at));
        let adopted = variants.iter().copied().find(|&id| suite[id].breaks.contains(&suite[rule].id));
        let named: Vec<VariantId> = earlier.iter().filter_map(|(_, finding)| finding.mistake).collect();
        let is_cut_short = misses.iter().any(|miss| matches!(miss.problem, Problem::Ended(_)));
        // A name also has to fit the like misses in cases that mostly go right.
        let is_new = |miss: &Miss| {
            !misses.iter().any(|it| (it.run, it.at, &it.problem) == (miss.run, miss.at, &miss.problem))
        };
        let is_like = |miss: &Miss| {
            are_alike(record, misses[0], miss)
                || are_about_the_same(record, misses[0], miss) && !miss.is_either()
        };
        let like = self.charged().filter(|&(miss, own)| own == rule && is_like(miss) && is_new(miss));
        let all = Vec::from_iter(misses.iter().copied().chain(like.map(|(miss, _)| miss)));
        let mistake = adopted
            .or_else(|| (!is_cut_short).then(|| variants::name(record, variants, rule, &all, &named))?);
        let omitted = |miss: &Miss| {
            let facts = miss.marks().iter().map(|mark| (mark.shown == Shown::Missing).then_some(mark.fact));
            facts.collect::<Option<Vec<_>>>().filter(|facts| !facts.is_empty())
        };
        let has_same_cause = |other: &Finding| match (mistake, other.mistake) {
            (None, None) => {
                are_alike(record, misses[0], &other.miss)
                    || omitted(misses[0]).is_some_and(|it| Some(it) == omitted(&other.miss))
            }
            (own, other) => own == other,
        };
        let off = |miss: &Miss| -> Vec<_> {
            miss.marks().iter().map(|mark| (mark.fact, mark.value() - mark.expected)).collect()
        };
        Finding {
            miss: misses[0].clone(),
            mistake,
            cause: earlier.iter().find(|(_, other)| has_same_cause(other)).map(|(rule, _)| *rule),
            is_constant: misses.iter().all(|miss| off(miss).iter().any(|it| off(misses[0]).contains(it))),
        }
    }
}
