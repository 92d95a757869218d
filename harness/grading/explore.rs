//! Plays random runs, to find what the cases miss.

use anyhow::{Result, bail};

use super::Judge;
use crate::judge::referee::findings::Finding;
use crate::model::ids::CaseId;
use crate::model::report::{RuleResult, Status};
use crate::model::verdict::{Explanation, Verdict};
use crate::play::cases::Examiner;
use crate::play::executor::Executor;
use crate::play::game;
use crate::play::key::{Key, Route};
use crate::play::template::Draw;
use crate::report;

/// The routes of an outside reference are played and learnt from in batches of this many.
const BATCH: u64 = 25;

#[derive(Debug, Default)]
pub struct Exploration {
    /// The first difference, and how many runs it took at most.
    pub difference: Option<(u64, RuleResult)>,
    /// The case of an outside reference that the difference is a route of.
    pub case: Option<CaseId>,
    /// How many runs could not be read with confidence.
    pub unclear: u64,
}

impl Judge<'_> {
    pub fn explore(&self, program: &dyn Executor, seed: u64, runs: u64) -> Result<Exploration> {
        let suite = self.suite;
        let is_varied =
            |&id: &CaseId| !suite[id].hidden && suite[id].stdin.iter().any(|line| line.contains('{'));
        let varied: Vec<CaseId> = suite.case_ids().filter(is_varied).collect();
        match self.reference.is_stepped() {
            true if !suite.explore.is_empty() => self.explore_game(program, seed, runs),
            false if !varied.is_empty() => self.explore_cases(program, &varied, seed, runs),
            _ => bail!(
                "the suite {} does not say what to vary: give a case `vars`, and use them in its `stdin`",
                suite.name
            ),
        }
    }

    fn explore_game(&self, program: &dyn Executor, seed: u64, runs: u64) -> Result<Exploration> {
        let suite = self.suite;
        let (mut table, _) = game::examine(
            Examiner { compare: None, ..self.examiner() },
            program,
            &self.options.references.searches,
        )?;
        let game::explore::Exploration { miss, unclear } = game::explore::explore(&mut table, seed, runs)?;
        let difference = miss.and_then(|(number, miss)| {
            let rule = &suite[miss.rule()?].id;
            let case =
                suite.case_ids().filter(|&id| !suite[id].hidden).min_by_key(|&id| suite[id].rule != *rule)?;
            Some((
                number,
                self.difference(rule, report::game::explain(&table.record(), case, &Finding::plain(miss)))?,
            ))
        });
        Ok(Exploration { difference, case: None, unclear })
    }

    fn explore_cases(
        &self,
        program: &dyn Executor,
        cases: &[CaseId],
        seed: u64,
        runs: u64,
    ) -> Result<Exploration> {
        let (suite, examiner, mut unclear) = (self.suite, self.examiner(), 0);
        for first in (0..runs).step_by(BATCH as usize) {
            let numbers = first..runs.min(first + BATCH);
            let draw = |number: u64| Draw { seed: seed.rotate_left(32) ^ number, turn: None };
            let random = numbers
                .clone()
                .map(|number| Route::new(suite, cases[number as usize % cases.len()], draw(number)));
            let key = match Key::new(&examiner, Route::all(suite).into_iter().chain(random).collect())? {
                Ok(key) => key,
                Err(why) => bail!(report::cases::unfit(suite, &why, true).1),
            };
            for it in examiner.examine(&key, program)?.cases.into_iter().filter(|it| !suite[it.case].hidden) {
                match it.verdict {
                    Verdict::Wrong(fault) | Verdict::Missing(fault) => {
                        let found = self
                            .difference(&suite[it.case].rule, report::cases::explain(suite, it.case, &fault));
                        return Ok(Exploration {
                            difference: found.map(|found| (numbers.end, found)),
                            case: Some(it.case),
                            unclear,
                        });
                    }
                    Verdict::Right => {}
                    _ => unclear += 1,
                }
            }
        }
        Ok(Exploration { unclear: unclear.min(runs), ..Exploration::default() })
    }

    fn difference(&self, rule: &str, why: Explanation) -> Option<RuleResult> {
        let rule = self.suite.rule(rule)?;
        let result = RuleResult::new(&rule.id, &rule.text, rule.points, Status::Fail);
        Some(RuleResult { message: why.message, evidence: why.evidence, ..result })
    }
}
