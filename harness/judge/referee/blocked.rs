//! Finds the failing rule that keeps a program from getting to a case's situation.

use std::collections::{BTreeMap, BTreeSet};

use reference::Event;

use super::draws::Draws;
use super::findings::Finding;
use super::misses::{Miss, Problem, events};
use super::observed::{Mark, Observed, Shown, StepReading};
use super::verdicts::Sheet;
use crate::model::ids::{CaseId, RuleId, VariantId};
use crate::model::thresholds::FEW;
use crate::model::verdict::Verdict;
use crate::suite::Suite;

/// The tags of the events on the reference's way to a case's situation.
#[derive(Debug, Clone)]
pub struct Way {
    pub all: BTreeSet<&'static str>,
    /// The last ones in order, for each of several ways. A fault has to bar them all, as any one may have an event
    /// that is not needed.
    pub endings: Vec<Vec<&'static str>>,
}

/// The way to a case under some variants. `None` if the reference never gets there.
pub type Ways<'a> = &'a dyn Fn(CaseId, &[VariantId]) -> Option<Way>;

impl Sheet<'_> {
    /// The failing rule at which the runs of a case end, or that leaves out its situation or an event on the way.
    pub fn barrier(&self, case: CaseId, ways: Ways) -> Option<RuleId> {
        let record = self.record;
        let own: BTreeSet<usize> =
            (0..record.runs.len()).filter(|&run| record.runs[run].case == Some(case)).collect();
        let faults = self.faults();
        let is_last = |miss: &Miss| match miss.problem {
            Problem::Ended(_) | Problem::Lost => true,
            Problem::Facts(_) | Problem::OtherDraws => false,
            // A run that is stuck at a prompt may have tried other lines there since. One that could go on was
            // only stopped.
            _ => {
                let rest = &record.readings[miss.run][miss.at.step..];
                let is_refusal = |step: &StepReading| step.is_refusal(record.referee.suite);
                rest[1..].iter().all(is_refusal)
                    && rest.last().is_some_and(|last| is_refusal(last) || last.after.prompt.is_none())
            }
        };
        // A case about the draws has no situation, and so no way of its own.
        let way = ways(case, self.variants).filter(|_| record.referee.suite[case].random.is_none());
        // A run that ends elsewhere has only missed its way.
        let is_on_the_way = |miss: &Miss| {
            let mut places = miss.suspects.iter().map(|(at, _)| *at).chain([miss.at]);
            way.as_ref()
                .is_none_or(|way| places.any(|at| way.all.contains(record.event(miss.run, at).event.tag())))
        };
        let ends: BTreeMap<usize, RuleId> = faults
            .clone()
            .filter(|(miss, _)| {
                (own.is_empty() || own.contains(&miss.run)) && is_last(miss) && is_on_the_way(miss)
            })
            .map(|(miss, rule)| (miss.run, rule))
            .collect();
        let ended = commonest(ends.values().copied()).filter(|_| 2 * ends.len() > own.len());
        // Nothing more is typed at a prompt where the program has only ever hung.
        let hangs = faults
            .clone()
            .filter(|(miss, _)| matches!(miss.problem, Problem::Ended(_)) && record.runs[miss.run].is_slow());
        let stops_all = |(miss, _): &(&Miss, RuleId)| {
            let prompt = record.runs[miss.run].steps[miss.at.step].prompt();
            own.iter().all(|&run| record.readings[run].last().is_some_and(|last| last.asks() == prompt))
        };
        let ended = ended
            .or_else(|| commonest(hangs.filter(stops_all).map(|(_, rule)| rule)).filter(|_| !own.is_empty()));
        // An event that is nearly always left out may still seem to happen, where a step is misread.
        let left_out_by = |is_it: &dyn Fn(&Event) -> bool| {
            let happened = record.readings.iter().flatten().flat_map(|step| step.happened());
            let sightings = || happened.filter(|it| is_it(&it.event)).count();
            // A line that is refused only puts its events off.
            let skips = |miss: &Miss| {
                miss.problem != Problem::RefusedValidLine
                    && miss.suspects.iter().any(|&(at, _)| is_it(&record.event(miss.run, at).event))
            };
            let rules: Vec<_> =
                faults.clone().filter(|(miss, _)| skips(miss)).map(|(_, rule)| rule).collect();
            commonest(rules.iter().copied()).filter(|_| sightings() as f64 <= FEW * rules.len() as f64)
        };
        let on_each_way = || {
            let cause = |tags: &Vec<_>| tags.iter().rev().find_map(|&tag| left_out_by(&|it| it.tag() == tag));
            commonest(way.as_ref()?.endings.iter().map(cause).collect::<Option<Vec<_>>>()?.into_iter())
        };
        let situation = record.referee.suite[case].until.as_ref().filter(|_| record.is_pooled(case));
        ended
            .or_else(on_each_way)
            .or_else(|| situation.and_then(|it| left_out_by(&|event| it.matches(event))))
    }

    /// The rule whose named mistake keeps the reference itself from getting to a case.
    pub fn mistake_in_the_way(&self, case: CaseId, ways: Ways) -> Option<RuleId> {
        let arrives = |is_taken: &dyn Fn(RuleId) -> bool| ways(case, &self.with_mistakes(is_taken)).is_some();
        if arrives(&|_| true) || !arrives(&|_| false) {
            return None;
        }
        let named = || self.findings().iter().filter(|(_, it)| it.mistake.is_some()).map(|(rule, _)| *rule);
        let alone = named().find(|&rule| !arrives(&|other| other == rule));
        // Several mistakes may only do so together. The first that completes them is named.
        alone.or_else(|| named().find(|&rule| !arrives(&|other| other <= rule)))
    }

    /// Where one event on the way to a case has never led to the next, the failing rule that accounts for it: the
    /// event is left unfinished or moves a running value wrongly, or the one that comes instead shows a wrong draw.
    pub(super) fn dead_end(&self, case: CaseId, ways: Ways) -> Option<RuleId> {
        let record = self.record;
        let pairs = record.readings.iter().flat_map(|reading| {
            let known = events(reading).filter(|(_, it)| it.skipped.is_none_or(|it| !it.is_guessed));
            let tags = known.map(|(_, it)| it.event.tag());
            tags.clone().zip(tags.skip(1))
        });
        let (pairs, way) = (BTreeSet::from_iter(pairs), ways(case, self.variants)?);
        let gaps =
            way.endings.iter().map(|tags| tags.array_windows().find(|&&[a, b]| !pairs.contains(&(a, b))));
        let gaps: Vec<_> = gaps.collect::<Option<_>>()?;
        let is_gap = |event: &Observed| gaps.iter().any(|[tag, _]| *tag == event.event.tag());
        let accounts_for_it = |miss: &Miss| {
            let before = events(&record.readings[miss.run][..=miss.at.step]).rfind(|(at, _)| *at < miss.at);
            let is_unfinished = matches!(miss.problem, Problem::Branch { observed: None, .. });
            let has_wrong_draw =
                miss.marks().iter().any(|it| it.draw.is_some() && matches!(it.shown, Shown::Instead(_)));
            (is_unfinished || miss.marks().iter().any(Mark::moves_wrongly))
                && is_gap(record.event(miss.run, miss.at))
                || has_wrong_draw && before.is_some_and(|(_, event)| is_gap(event))
        };
        let charged = self.faults().filter(|(miss, _)| accounts_for_it(miss));
        commonest(charged.map(|(_, rule)| rule))
    }

    /// The failing rule that keeps the runs of a case from getting there, though nothing bars the way: rounds that
    /// pass without a line, draws that leave out much of their range, or else the only fault in those runs.
    pub(super) fn hindrance(&self, case: CaseId) -> Option<RuleId> {
        let (record, suite) = (self.record, self.record.referee.suite);
        let narrow = suite.random_cases().find_map(|it| {
            it.rule.filter(|&rule| self.fails(rule) && Draws::new(record, it.fact).is_narrow())
        });
        let is_hurried = |it: &Finding| {
            record.referee.wording.has_long_steps && it.mistake.is_some_and(|it| suite[it].reorders)
        };
        let hurried = self.findings().iter().find(|(_, it)| is_hurried(it)).map(|(rule, _)| *rule);
        // What the opening leaves out is in nobody's way.
        let own =
            self.faults().filter(|(miss, _)| record.runs[miss.run].case == Some(case) && miss.at.step > 0);
        let mut faults: BTreeSet<RuleId> = own.map(|(_, rule)| rule).collect();
        if faults.is_empty() || suite[case].random.is_some() {
            faults = rules_of_draws(suite).filter(|&rule| self.fails(rule)).collect();
        }
        hurried.or(narrow).or(faults.pop_first().filter(|_| faults.is_empty()))
    }
}

/// A rule is decided without the cases that are `barred`, if each is only a narrower form of one that was reached.
/// A win with a second throw is such a case, in a program that never offers one. Each comes with its cause.
pub fn waive<F>(suite: &Suite, barred: &[(CaseId, RuleId)], verdicts: &mut [Verdict<F>]) {
    // Faulty draws only keep the case's own routes from getting there.
    let is_barred =
        |id| barred.iter().any(|it| it.0 == id && !rules_of_draws(suite).any(|rule| rule == it.1));
    let event = |id: CaseId| suite[id].until.as_ref().or(suite[id].from.as_ref());
    for rule in suite.rule_ids() {
        let (reached, open): (Vec<_>, Vec<_>) = suite
            .usual_cases(rule)
            .partition(|id| matches!(verdicts[id.0], Verdict::Right | Verdict::Wrong(_)));
        let has_twin = |id: CaseId| {
            reached.iter().any(|&other| event(id).zip(event(other)).is_some_and(|(a, b)| a.is_like(b)))
        };
        if open.iter().all(|&id| is_barred(id) && !suite[id].gives_lines() && has_twin(id)) {
            open.iter().for_each(|id| verdicts[id.0] = Verdict::Moot);
        }
    }
}

/// A rule that is blocked has no unclear case just because no run got there.
pub fn share_causes(suite: &Suite, verdicts: &mut [Verdict<Finding>]) {
    for id in suite.case_ids() {
        let mut others = suite.case_ids().filter(|&other| suite[other].rule == suite[id].rule);
        if matches!(&verdicts[id.0], Verdict::Unclear(it) if it.miss.problem == Problem::NotReached)
            && let Some(other) = others.find(|other| matches!(verdicts[other.0], Verdict::Blocked(_)))
        {
            verdicts[id.0] = verdicts[other.0].clone();
        }
    }
}

fn rules_of_draws(suite: &Suite) -> impl Iterator<Item = RuleId> {
    suite.random_cases().flat_map(|it| [it.unseeded, it.rule]).flatten()
}

pub(super) fn commonest(rules: impl Iterator<Item = RuleId>) -> Option<RuleId> {
    let mut counts: BTreeMap<RuleId, usize> = BTreeMap::new();
    rules.for_each(|rule| *counts.entry(rule).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| std::cmp::Reverse(count)).map(|(rule, _)| rule)
}
