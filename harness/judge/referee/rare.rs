//! Keeps a program with only a rare fault from full marks: one that an extra case shows, or a few stray misses.

use std::collections::BTreeSet;

use super::misses::{Miss, Problem};
use super::verdicts::{Sheet, Standing};
use crate::model::ids::{CaseId, RuleId};
use crate::model::thresholds::{REPEATS, SIGHTINGS};

impl Sheet<'_> {
    /// Whether no case is wrong or in doubt.
    pub fn is_clean(&self) -> bool {
        !self.standings.iter().any(|it| matches!(it, Standing::Wrong(_) | Standing::Doubtful(_)))
    }

    /// Extra cases mix many things, so several may show one mistake. One at most counts, and only if no other case fails.
    pub(super) fn keep_one_extra(&mut self) {
        let suite = self.record.referee.suite;
        let wrong = suite.case_ids().filter_map(|id| match &self.standings[id.0] {
            Standing::Wrong(misses) => {
                Some((id, misses.iter().all(|it| it.rule() != suite.rule_id(&suite[id].rule))))
            }
            _ => None,
        });
        let mut wrong = Vec::from_iter(wrong);
        wrong.sort_by_key(|&(id, is_unsuspected)| (suite[id].extra, is_unsuspected, &suite[id].name));
        for (id, _) in wrong.into_iter().skip(1).filter(|(id, _)| suite[*id].extra) {
            self.standings[id.0] = Standing::NotReached;
        }
    }

    /// The misses of a program that fails no rule, each with its rule and with how many that rule has.
    fn strays(&self) -> impl Iterator<Item = (&Miss, RuleId, usize)> {
        let has_failed = self.fails_any();
        let all = self.charged().filter(move |(miss, _)| !has_failed && miss.problem != Problem::OtherDraws);
        let mut counts = vec![0; self.record.referee.suite.rule_ids().count()];
        all.clone().for_each(|(_, rule)| counts[rule.0] += 1);
        all.map(move |(miss, rule)| (miss, rule, counts[rule.0]))
    }

    /// The cases whose runs had a miss that has not come often enough to tell a rare fault from a misreading.
    pub fn cases_with_stray_misses(&self) -> BTreeSet<CaseId> {
        let rare = self.strays().filter(|&(.., count)| count < SIGHTINGS);
        rare.filter_map(|(miss, ..)| self.record.runs[miss.run].case).collect()
    }

    /// A miss that is too rare to be charged, with its rule. Where draws have to be guessed, a single one is likelier
    /// to be a misreading.
    pub(super) fn stray_miss(&self) -> Option<(RuleId, Miss)> {
        let needed = if self.record.referee.wording.is_foretold { 1 } else { REPEATS };
        let (miss, rule, _) = self.strays().find(|&(.., count)| count >= needed)?;
        Some((rule, miss.clone()))
    }
}
