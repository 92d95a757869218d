//! Finds the variant of the reference that a program follows. One is adopted only when fresh runs confirm it.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::fit::{Fit, Fork};
use super::{Attempt, Examiner, Fault};
use crate::model::transcript::Ending;
use crate::old_judge::matcher::{Check, Mark, Matcher, State};
use crate::old_judge::route::Wish;
use crate::old_judge::script::Script;
use crate::suite::format::{Compare, Variant};

impl Examiner<'_> {
    /// The fault with its name, if an adopted mistake of the case's own rule explains it.
    pub(super) fn own_mistake(&self, wish: &Wish, fault: &Fault) -> Result<Option<Fault>> {
        let (case, attempt) = (&self.suite.cases[fault.case], &fault.attempt);
        for &mistake in self.flags.iter().filter(|at| !wish.flags.contains(at)) {
            let fork =
                self.fork(case, &self.with(&wish.flags, &[mistake]), &attempt.route.script, fault.step())?;
            let fits = |fork: &Fork| {
                self.fit(case, &[mistake], &attempt.route.script, fork, &attempt.seen) != Fit::Refuted
            };
            if let Some(fork) = fork
                && fork.could_explain(fault)
                && (self.suite.variants[mistake].whole_run || fits(&fork))
            {
                // Taking the bad line is the fault, and what goes wrong later only follows from it.
                let taken = fork.takes_bad_line(&attempt.route.script, self.suite);
                let mark = match (taken, fault.mark.check) {
                    (Some(event), Check::Fact(_) | Check::Ends | Check::GoesOn)
                        if attempt.seen.ending().is_sound() =>
                    {
                        Mark { event, check: Check::Refuses, state: State::Missing }
                    }
                    _ => fault.mark.clone(),
                };
                return Ok(Some(Fault { mistake: Some(mistake), mark, ..fault.clone() }));
            }
        }
        Ok(None)
    }

    /// Extra output can be the fault: a right run is wrong if a mistake's further facts are there too.
    pub(super) fn better_explained(
        &self,
        at: usize,
        wish: &Wish,
        attempt: &Arc<Attempt>,
    ) -> Result<Option<Fault>> {
        let (case, route) = (&self.suite.cases[at], &attempt.route);
        let step = route.script.step_of(route.until);
        let shown = |marks: &[Mark]| marks.iter().filter(|mark| mark.is_evidence()).count();
        let is_rival = |variant: &Variant| {
            variant.breaks.contains(&case.rule) && variant.values.is_none() && !variant.whole_run
        };
        let rivals = (0..self.suite.variants.len()).filter(|&at| is_rival(&self.suite.variants[at]));
        for rival in
            rivals.filter(|_| self.compare(case) == Compare::Behaviour && self.suite.game().is_some())
        {
            let Some(fork) = self.fork(case, &self.with(&wish.flags, &[rival]), &route.script, step)? else {
                continue;
            };
            let matcher = Matcher { since: fork.script.step_of(fork.at), ..self.matcher(case) };
            let count =
                |script: &Script| shown(&matcher.marks(script, script.step(step).end - 1, &attempt.seen));
            let is_more =
                |fork: &Fork| fork.script.last_step() >= step && count(&fork.script) > count(&route.script);
            if self.fit(case, &[rival], &route.script, &fork, &attempt.seen) == Fit::Shown && is_more(&fork) {
                let mark =
                    Mark { event: fork.at.min(route.until), check: Check::Omits, state: State::Missing };
                return Ok(Some(Fault {
                    case: at,
                    attempt: attempt.clone(),
                    mark,
                    mistake: None,
                    remark: None,
                }));
            }
        }
        Ok(None)
    }

    /// Adopts the variant that explains a fault best, or a pair that does together. Says whether there was one.
    pub(super) fn adopt(&mut self, fault: &Fault) -> Result<bool> {
        let (case, variants) = (&self.suite.cases[fault.case], &self.suite.variants);
        if matches!(fault.mark.state, State::Either(_)) {
            return Ok(false);
        }
        // A built-in game's mistakes are found by behaviour alone.
        let takes_mistakes = self.compare(case) == Compare::Behaviour || self.suite.game().is_none();
        let is_open = |&at: &usize| {
            !self.adopted.contains_key(&at) && (takes_mistakes || variants[at].breaks.is_empty())
        };
        let open: Vec<usize> = (0..variants.len()).filter(is_open).collect();
        let singles = |of_readings: bool| {
            open.iter().filter(move |&&at| variants[at].breaks.is_empty() == of_readings).map(|&at| vec![at])
        };
        let mut best = self.best_of(singles(true), fault)?;
        if best.is_none() {
            best = self.best_of(singles(false), fault)?;
        }
        if let (None, Check::Fact(fact)) = (&best, fault.mark.check) {
            let is_about = |at: &usize| variants[*at].shown_by.as_ref() == Some(&self.suite.facts[fact].name);
            let about: Vec<usize> =
                open.into_iter().filter(is_about).filter(|_| case.random.is_some()).collect();
            let pairs = about.iter().flat_map(|&a| about.iter().map(move |&b| vec![a, b]));
            let is_pair =
                |pair: &Vec<usize>| pair[0] < pair[1] && self.with(&pair[..1], &pair[1..]).contains(&pair[0]);
            best = self.best_of(pairs.filter(is_pair), fault)?;
        }
        let Some(best) = best else { return Ok(false) };
        self.flags = self.with(&self.flags, &best);
        self.adopted.extend(best.into_iter().map(|at| (at, Some(fault.clone()))));
        Ok(true)
    }

    /// Of the candidates that are confirmed: a reading before a mistake, then the one that explains most.
    fn best_of(
        &self,
        candidates: impl Iterator<Item = Vec<usize>>,
        fault: &Fault,
    ) -> Result<Option<Vec<usize>>> {
        let (case, attempt) = (&self.suite.cases[fault.case], &fault.attempt);
        let plain = self.oracle.replay(&self.flags, case, &attempt.route.script.inputs)?;
        // Where the two scripts are alike, a variant that differs only after the miss cannot explain it.
        let by_wording = self.compare(case) != Compare::Behaviour;
        let is_alike = plain.first_difference(&attempt.route.script, by_wording, self.suite).is_none();
        let is_at_the_end = fault.mark.is_fatal() || fault.mark.check == Check::Status;
        let last = if is_alike && !is_at_the_end { fault.mark.event } else { usize::MAX };
        let mut confirmed = Vec::new();
        for candidate in candidates {
            let fork = self.fork(case, &self.with(&self.flags, &candidate), &plain, fault.step())?;
            let Some(fork) = fork.filter(|fork| fork.at <= last && fork.could_explain(fault)) else {
                continue;
            };
            // Whether a run ends where the candidate's does shows only when it is played with those closing lines.
            let ends_sooner =
                fork.script.ending != Ending::Waiting && attempt.seen.last_step() >= fork.script.last_step();
            let is_whole = ends_sooner && candidate.iter().any(|&at| self.suite.variants[at].whole_run);
            if (is_whole
                || matches!(
                    self.fit(case, &candidate, &plain, &fork, &attempt.seen),
                    Fit::Shown | Fit::Possible
                ))
                && self.mends(&candidate, fault)?
                && let Some(support) = self.confirm(case, &candidate, &attempt.route)?
            {
                let mistakes =
                    candidate.iter().filter(|&&at| !self.suite.variants[at].breaks.is_empty()).count();
                let script = self.oracle.replay(&self.with(&self.flags, &candidate), case, &plain.inputs)?;
                let (merit, _) = self.merit(case, &script, 0..=fault.step(), &attempt.seen);
                confirmed.push((mistakes, Reverse((merit, support)), candidate));
            }
        }
        Ok(confirmed.into_iter().min().map(|(.., candidate)| candidate))
    }

    /// Whether the miss is gone when the run is held against the candidate.
    fn mends(&self, candidate: &[usize], fault: &Fault) -> Result<bool> {
        let (case, attempt) = (&self.suite.cases[fault.case], &fault.attempt);
        let (plain, step) = (&attempt.route.script, fault.step());
        let script = self.oracle.replay(&self.with(&self.flags, candidate), case, &plain.inputs)?;
        let twin =
            script.step(step).find(|&at| script.events[at].kind == plain.events[fault.mark.event].kind);
        Ok(twin.is_none_or(|twin| {
            let marks = Matcher { since: step, ..self.matcher(case) }.marks(&script, twin, &attempt.seen);
            !marks.iter().any(|mark| {
                mark.event == twin
                    && mark.check == fault.mark.check
                    && mark.is_miss()
                    && mark.check != Check::Status
            })
        }))
    }
}
