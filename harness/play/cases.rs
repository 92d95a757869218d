//! Plays the cases of a suite whose reference is an instructor's program or expected outputs, and finds the
//! readings and mistakes that a program follows.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::executor::Executor;
use super::key::{Answers, Key, Route};
use crate::judge::cases::{self, Check, Miss, Trial, charge};
use crate::judge::lesson::Fact;
use crate::model::ids::{CaseId, VariantId};
use crate::model::transcript::{Input, Transcript};
use crate::model::verdict::{CaseVerdict, Examination, Verdict};
use crate::oracle::{self, Reference};
use crate::parallel;
use crate::read::printout::Printout;
use crate::suite::Suite;
use crate::suite::format::Compare;

/// Judges programs by one suite.
#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub suite: &'a Suite,
    pub reference: &'a dyn Reference,
    /// In place of the suite's comparison.
    pub compare: Option<Compare>,
    /// How many runs may be asked for at once.
    pub jobs: usize,
}

/// The miss that decides a case, with all that a report says about it.
#[derive(Debug, Clone)]
pub struct Fault {
    pub miss: Miss,
    pub fact: Option<Fact>,
    pub compare: Compare,
    pub reference: Printout,
    pub program: Printout,
    /// What fixed the program's clock and entropy.
    pub entropy: Option<u64>,
    /// The named mistake under which the miss is none.
    pub mistake: Option<VariantId>,
}

/// A program's runs, held against the reference under some variants.
pub(super) struct Marked {
    pub answers: Arc<Answers>,
    pub programs: Vec<Printout>,
    pub misses: Vec<Vec<Miss>>,
}

impl Examiner<'_> {
    pub fn examine(&self, key: &Key, program: &dyn Executor) -> Result<Examination<Fault>> {
        let (routes, runs) = match &key.chance {
            Some(chance) => chance.play(self, key, program)?,
            None => {
                let all: Vec<usize> = (0..key.routes.len()).collect();
                let runs = parallel::map(&all, self.jobs, |&at| key.play(self.suite, at, None, program));
                (all, runs.into_iter().collect::<Result<_>>()?)
            }
        };
        let mark = |variants: &[VariantId]| {
            let variants = oracle::with_defaults(self.suite, variants.to_vec());
            match &key.chance {
                Some(chance) => chance.mark(self, key, &variants, &routes, &runs, program.fixes_entropy()),
                None => Ok(self.mark(key, key.answers(self, &variants)?, &routes, &runs)),
            }
        };
        let (variants, marked) = self.adopt(key, &routes, &mark)?;
        self.conclude(key, &routes, variants, &marked, &mark)
    }

    /// `routes` gives the route of each run.
    pub(super) fn mark(
        &self,
        key: &Key,
        answers: Arc<Answers>,
        routes: &[usize],
        runs: &[Transcript],
    ) -> Marked {
        let read = |((&route, run), reference): ((&usize, &Transcript), &Printout)| {
            let Route { case, lines } = &key.routes[route];
            Printout::new(run.clone(), &self.suite[*case].args, lines, reference.last())
        };
        let programs = routes.iter().zip(runs).zip(&answers.runs).map(read).collect();
        let mut marked = Marked { answers, programs, misses: Vec::new() };
        marked.misses =
            cases::misses(self.suite, &marked.answers.lesson.facts, &self.trials(key, routes, &marked));
        marked
    }

    fn trials<'t>(&'t self, key: &Key, routes: &[usize], marked: &'t Marked) -> Vec<Trial<'t>> {
        let trial = |(at, &route): (usize, &usize)| {
            let case = &self.suite[key.routes[route].case];
            let own = self.suite.rule(&case.rule).and_then(|rule| rule.compare);
            // Where nothing can be learnt, only the wording is left to go by.
            let has_no_facts = marked.answers.lesson.facts.is_empty()
                && self.suite.events.is_empty()
                && case.outputs.is_empty();
            let compare = own.or(self.compare).unwrap_or(self.suite.compare);
            Trial {
                case,
                compare: if compare == Compare::Behaviour && has_no_facts { Compare::Text } else { compare },
                reference: &marked.answers.runs[at],
                program: &marked.programs[at],
                expected: &marked.answers.lesson.runs[at],
            }
        };
        routes.iter().enumerate().map(trial).collect()
    }

    /// Takes up, one by one, the variant that explains the most misses. A mistake may not bring any new one, and
    /// has to show in a rule that it breaks.
    fn adopt(
        &self,
        key: &Key,
        routes: &[usize],
        mark: &dyn Fn(&[VariantId]) -> Result<Marked>,
    ) -> Result<(Vec<VariantId>, Marked)> {
        let suite = self.suite;
        let count = |misses: &Vec<Miss>| misses.iter().filter(|it| it.is_judged).count();
        let total = |marked: &Marked| marked.misses.iter().map(count).sum::<usize>();
        let (mut adopted, mut marked) = (Vec::new(), mark(&[])?);
        while total(&marked) > 0 {
            let mut best: Option<(VariantId, Marked)> = None;
            let mut candidates =
                Vec::from_iter(suite.variant_ids().filter(|&id| self.may_join(&adopted, id)));
            candidates.sort_by_key(|&id| !suite[id].breaks.is_empty());
            for id in candidates {
                let tried = mark(&[&adopted[..], &[id]].concat())?;
                let changes = || {
                    marked
                        .misses
                        .iter()
                        .zip(&tried.misses)
                        .zip(routes)
                        .map(|((old, new), &route)| (count(old), count(new), route))
                };
                let is_own = |route: usize| suite[id].breaks.contains(&suite[key.routes[route].case].rule);
                let holds = suite[id].breaks.is_empty()
                    || changes().all(|(old, new, _)| new <= old)
                        && changes().any(|(old, new, route)| new < old && is_own(route));
                if holds && total(&tried) < total(best.as_ref().map_or(&marked, |it| &it.1)) {
                    best = Some((id, tried));
                }
            }
            let Some((id, tried)) = best else { break };
            adopted.push(id);
            marked = tried;
        }
        Ok((adopted, marked))
    }

    fn may_join(&self, adopted: &[VariantId], id: VariantId) -> bool {
        let new = &self.suite[id];
        let clashes = |&other: &VariantId| {
            let old = &self.suite[other];
            other == id
                || old.group.is_some() && old.group == new.group
                || old.reference.is_some() && new.reference.is_some()
        };
        !adopted.iter().any(clashes) && !oracle::with_defaults(self.suite, Vec::new()).contains(&id)
    }

    /// Judges each rule with every mistake carried forward but its own.
    fn conclude(
        &self,
        key: &Key,
        routes: &[usize],
        variants: Vec<VariantId>,
        marked: &Marked,
        mark: &dyn Fn(&[VariantId]) -> Result<Marked>,
    ) -> Result<Examination<Fault>> {
        let suite = self.suite;
        let own_mistakes = |case: CaseId| {
            Vec::from_iter(
                variants.iter().copied().filter(|&id| suite[id].breaks.contains(&suite[case].rule)),
            )
        };
        let played = BTreeSet::from_iter(routes.iter().map(|&route| key.routes[route].case));
        let mut cases = Vec::new();
        for own in BTreeSet::from_iter(played.iter().map(|&case| own_mistakes(case))) {
            let without = |left_out: &[VariantId]| {
                mark(&Vec::from_iter(variants.iter().copied().filter(|id| !left_out.contains(id))))
            };
            let plain = if own.is_empty() { None } else { Some(without(&own)?) };
            let singly =
                own.iter().skip(1).map(|&id| Ok((id, without(&[id])?))).collect::<Result<Vec<_>>>()?;
            let judged = plain.as_ref().unwrap_or(marked);
            let (trials, facts) = (self.trials(key, routes, judged), &judged.answers.lesson.facts);
            // What is missed only under a rule's own mistake is that rule's alone.
            let is_own = |at: usize| own_mistakes(key.routes[routes[at]].case) == own;
            let misses = Vec::from_iter((0..trials.len()).map(|at| {
                match is_own(at) || plain.is_none() {
                    true => judged.misses[at].clone(),
                    false => Vec::from_iter(
                        judged.misses[at]
                            .iter()
                            .filter(|it| {
                                marked.misses[at]
                                    .iter()
                                    .any(|kept| kept.step == it.step && kept.problem == it.problem)
                            })
                            .cloned(),
                    ),
                }
            }));
            let verdicts = charge::verdicts(suite, facts, &trials, &misses);
            for &case in played.iter().filter(|&&case| own_mistakes(case) == own) {
                let runs = (0..routes.len()).filter(|&at| key.routes[routes[at]].case == case);
                let Some(at) = runs.min_by_key(|&at| weight(&verdicts[at], suite[case].any)) else {
                    continue;
                };
                let judged_in = |marked: &Marked| marked.misses[at].iter().filter(|it| it.is_judged).count();
                let cause =
                    singly.iter().find(|(_, other)| judged_in(other) > judged_in(marked)).map(|it| it.0);
                let fault = |miss: &Miss| Fault {
                    miss: miss.clone(),
                    fact: if let Check::Fact(fact) = miss.check { Some(facts[fact].clone()) } else { None },
                    compare: trials[at].compare,
                    reference: trials[at].reference.clone(),
                    program: trials[at].program.clone(),
                    entropy: key.entropy(suite, at),
                    mistake: cause.or(own.first().copied()).filter(|_| judged_in(marked) < judged_in(judged)),
                };
                let verdict = match &verdicts[at] {
                    Verdict::Right => Verdict::Right,
                    Verdict::Unclear(miss) if fault(miss).mistake.is_none() => Verdict::Unclear(fault(miss)),
                    Verdict::Wrong(miss) | Verdict::Unclear(miss) => Verdict::Wrong(fault(miss)),
                    Verdict::Missing(miss) => Verdict::Missing(fault(miss)),
                    Verdict::Blocked(rule) => Verdict::Blocked(*rule),
                    Verdict::Moot => Verdict::Moot,
                    Verdict::OverBudget => Verdict::OverBudget,
                };
                cases.push(CaseVerdict {
                    case,
                    inputs: inputs(&key.routes[routes[at]], trials[at]),
                    verdict,
                });
            }
        }
        cases.sort_by_key(|it| it.case);
        Ok(Examination { cases, variants, notes: Vec::new() })
    }
}

/// The route with the least weight decides its case.
fn weight(verdict: &Verdict<Miss>, is_one_enough: bool) -> u8 {
    match verdict {
        Verdict::Right if is_one_enough => 0,
        Verdict::Wrong(_) | Verdict::Missing(_) => 1,
        Verdict::Unclear(_) => 2,
        Verdict::Right => 3,
        Verdict::Blocked(_) | Verdict::Moot | Verdict::OverBudget => 4,
    }
}

/// What was typed, and the lines of the case that the program ended before reading.
fn inputs(route: &Route, trial: Trial) -> Vec<Input> {
    let mut inputs =
        Vec::from_iter(trial.program.transcript.exchanges.iter().filter_map(|it| it.input.clone()));
    if !inputs.contains(&Input::End) {
        let unread = route.lines.iter().take(trial.reference.last()).skip(trial.program.last());
        inputs.extend(unread.cloned().map(Input::Line).chain(trial.case.eof.then_some(Input::End)));
    }
    inputs
}
