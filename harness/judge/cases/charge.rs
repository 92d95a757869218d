//! From the misses of all trials to a verdict on each case, so that one bug is charged once.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Miss, Problem, Trial};
use crate::judge::lesson::{Fact, Kind};
use crate::model::ids::RuleId;
use crate::model::transcript::Ending;
use crate::model::verdict::Verdict;
use crate::suite::Suite;

struct Charging<'a> {
    suite: &'a Suite,
    facts: &'a [Fact],
    trials: &'a [Trial<'a>],
    misses: &'a [Vec<Miss>],
    /// For each check, the trials that fail it.
    failing: BTreeMap<Check, BTreeSet<usize>>,
    checks: Vec<BTreeSet<Check>>,
}

/// The verdict on each trial, with the miss that decides it.
pub fn verdicts(suite: &Suite, facts: &[Fact], trials: &[Trial], misses: &[Vec<Miss>]) -> Vec<Verdict<Miss>> {
    let mut failing: BTreeMap<Check, BTreeSet<usize>> = BTreeMap::new();
    for (run, all) in misses.iter().enumerate() {
        all.iter()
            .filter(|it| it.is_judged && !it.is_doubt)
            .for_each(|it| _ = failing.entry(it.check).or_default().insert(run));
    }
    let checks = trials.iter().map(|trial| checks(facts, trial)).collect();
    let charging = Charging { suite, facts, trials, misses, failing, checks };
    let mut verdicts: Vec<Verdict<Miss>> = (0..trials.len()).map(|run| charging.verdict(run)).collect();
    // A program that shows no answer at all leaves nothing to settle.
    let shows_nothing = |all: &Vec<Miss>| all.iter().all(|it| it.shown.is_empty());
    if verdicts.iter().all(|it| matches!(it, Verdict::Wrong(_) | Verdict::Blocked(_)))
        && misses.iter().all(shows_nothing)
    {
        for (verdict, all) in verdicts.iter_mut().zip(misses) {
            if let (Verdict::Blocked(_), Some(miss)) =
                (&verdict, all.iter().find(|it| it.is_judged).or(all.first()))
            {
                *verdict = Verdict::Missing(miss.clone());
            }
        }
    }
    verdicts
}

/// What a trial can show to be right.
fn checks(facts: &[Fact], Trial { case, expected, .. }: &Trial) -> BTreeSet<Check> {
    let values = expected.values.iter().filter(|it| it.is_judged && facts[it.fact].kind != Kind::Echo);
    let due = values.filter(|it| it.numbers().len() + it.texts().len() > 0).map(|it| Check::Fact(it.fact));
    let others = [
        (Check::Refusal, expected.refusals.iter().any(|it| it.is_judged)),
        (Check::Ending, expected.ends || case.status.is_some()),
        (Check::File, !case.outputs.is_empty()),
        (Check::Absent, !case.absent.is_empty()),
    ];
    due.chain(others.into_iter().filter(|it| it.1).map(|it| it.0)).collect()
}

impl Charging<'_> {
    fn rule(&self, run: usize) -> Option<RuleId> {
        self.suite.rule_id(&self.trials[run].case.rule)
    }

    /// Another rule that fails this check in its own cases.
    fn failing_elsewhere(&self, run: usize, check: Check) -> impl Iterator<Item = (usize, RuleId)> {
        let others = self
            .failing
            .get(&check)
            .into_iter()
            .flatten()
            .filter_map(|&other| Some((other, self.rule(other)?)));
        others.filter(move |it| Some(it.1) != self.rule(run))
    }

    /// The other rule that pays for a miss: the one that owns the fact, one with a simpler case that has the same
    /// miss, or an earlier one whose every case has it.
    fn payer(&self, run: usize, miss: &Miss) -> Option<RuleId> {
        let fact = if let Check::Fact(at) = miss.check { Some(&self.facts[at]) } else { None };
        let always_fails = |rule: RuleId| {
            let mut own = (0..self.trials.len()).filter(|&it| self.rule(it) == Some(rule));
            own.all(|it| self.failing[&miss.check].contains(&it))
        };
        // A crash belongs first of all to a rule about the ending.
        let rank =
            |run: usize| (fact.is_none() && !self.checks[run].contains(&Check::Ending), self.rule(run));
        let comes_first = |other: usize, rule| rank(other) < rank(run) && always_fails(rule);
        let pays = |&(other, rule): &(usize, RuleId)| match fact {
            Some(Fact { owner: Some(owner), .. }) => rule == *owner,
            // Folders of tests that ask for the same things are parts of one mark, and each fails by itself.
            Some(fact) if miss.problem != Problem::Missing => {
                let (theirs, own) = (&self.checks[other], &self.checks[run]);
                theirs.is_subset(own) && theirs != own || fact.declared.is_some() && comes_first(other, rule)
            }
            _ if miss.check == Check::Dice => rank(other) < rank(run),
            _ => miss.check == Check::Crash && comes_first(other, rule),
        };
        self.failing_elsewhere(run, miss.check).filter(pays).map(|it| it.1).min()
    }

    /// The misses of a run before its case's situation.
    fn before(&self, run: usize) -> impl Iterator<Item = &Miss> {
        let first = self.trials[run].expected.window.map_or(0, |it| it.0);
        self.misses[run].iter().filter(move |it| !it.is_doubt && it.step < first)
    }

    fn verdict(&self, run: usize) -> Verdict<Miss> {
        let (trial, all) = (&self.trials[run], &self.misses[run]);
        if trial.program.ending() == Ending::OverBudget {
            return Verdict::OverBudget;
        }
        // A crash before the answer is no fault of the rule that owns the answer.
        let crash = all.iter().find(|it| it.check == Check::Crash);
        let is_lost = |it: &Miss| it.is_judged && it.problem == Problem::Missing;
        if let Some(crash) = crash.filter(|_| trial.case.eof && all.iter().any(is_lost)) {
            return Verdict::Wrong(crash.clone());
        }
        let (mut excused, mut own): (BTreeMap<Check, RuleId>, Vec<&Miss>) = Default::default();
        for miss in all.iter().filter(|it| it.is_judged) {
            match excused.get(&miss.check).copied().or_else(|| self.payer(run, miss)) {
                Some(payer) => _ = excused.insert(miss.check, payer),
                None => own.push(miss),
            }
        }
        let Some(&first) = own.iter().find(|it| !it.is_doubt).or(own.first()) else {
            let has_lost_a_fact = excused.keys().any(|it| matches!(it, Check::Fact(_)));
            let is_all_excused =
                has_lost_a_fact && self.checks[run].iter().all(|check| excused.contains_key(check));
            let is_cut_short = trial.expected.window.is_some_and(|it| trial.program.last() < it.1);
            return match excused.iter().find(|it| *it.0 != Check::Dice) {
                Some((_, &payer)) if is_all_excused || is_cut_short => Verdict::Blocked(payer),
                _ => Verdict::Right,
            };
        };
        // A run that has gone wrong before the case's situation, by another rule's fault, proves nothing.
        let mut causes = self.before(run).flat_map(|it| self.failing_elsewhere(run, it.check));
        if let Some((_, rule)) = causes.find(|it| self.before(it.0).next().is_none()) {
            return Verdict::Blocked(rule);
        }
        // A crash or an early end is the reason for what is missing from then on.
        let is_reason = |it: &&Miss| match it.problem {
            Problem::Crash => it.step <= first.step || trial.case.eof,
            Problem::EndsEarly => {
                it.step < first.step || it.step == first.step && first.problem == Problem::Differs
            }
            _ => false,
        };
        match all.iter().find(is_reason) {
            Some(reason) => Verdict::Wrong(reason.clone()),
            None if first.is_doubt => Verdict::Unclear(first.clone()),
            None => Verdict::Wrong(first.clone()),
        }
    }
}
