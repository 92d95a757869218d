//! Finds the variant of the reference that a program follows. One is adopted only when fresh runs confirm it.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::{Attempt, Examiner, Fault};
use crate::judge::assess::{Outcome, Trail};
use crate::judge::matcher::{Check, Mark, State};
use crate::judge::route::walk::Walk;
use crate::judge::route::{Route, Wish};
use crate::judge::script::{Event, Script};
use crate::judge::typist::Seen;
use crate::suite::case::Case;
use crate::suite::format::{Compare, Variant};
use crate::transcript::Input;

/// How many lines past a difference are played to see what comes of it.
const FURTHER: usize = 4;

/// What a run says about a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    /// It shows what only the variant would.
    Shown,
    /// The variant only leaves something out, and the rest is there.
    Possible,
    Refuted,
    /// The run went wrong before the variant made a difference.
    Unknown,
}

/// A variant's script, and the place of its first event that the plain script does not have.
struct Fork {
    script: Script,
    at: usize,
}

impl Examiner<'_> {
    /// The adopted mistake of the case's own rule that explains a fault.
    pub(super) fn own_mistake(&self, wish: &Wish, fault: &Fault) -> Result<Option<usize>> {
        let (case, attempt) = (&self.suite.cases[fault.case], &fault.attempt);
        for &mistake in self.flags.iter().filter(|at| !wish.flags.contains(at)) {
            let fork =
                self.fork(case, &self.with(&wish.flags, &[mistake]), &attempt.route.script, fault.step())?;
            if fork.is_some() {
                return Ok(Some(mistake));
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
            let count = |script: &Script| {
                shown(&self.matcher(case).marks(script, script.step(step).end - 1, &attempt.seen))
            };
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
        if matches!(fault.mark.state, State::Either(_)) || fault.attempt.seen.is_slow() {
            return Ok(false);
        }
        // A built-in game's mistakes are found by behaviour alone.
        let takes_mistakes = self.compare(case) == Compare::Behaviour || self.suite.game().is_none();
        let is_open = |&at: &usize| {
            !self.adopted.contains_key(&at) && (takes_mistakes || variants[at].breaks.is_empty())
        };
        let open: Vec<usize> = (0..variants.len()).filter(is_open).collect();
        let mut best = self.best_of(open.iter().map(|&at| vec![at]), fault)?;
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
        let last = if is_alike && !fault.mark.is_fatal() { fault.mark.event } else { usize::MAX };
        let mut confirmed = Vec::new();
        for candidate in candidates {
            let fork = self.fork(case, &self.with(&self.flags, &candidate), &plain, fault.step())?;
            let fit = fork
                .filter(|fork| fork.at <= last)
                .map(|fork| self.fit(case, &candidate, &plain, &fork, &attempt.seen));
            if matches!(fit, Some(Fit::Shown | Fit::Possible))
                && let Some(support) = self.confirm(case, &candidate, &attempt.route)?
            {
                let mistakes =
                    candidate.iter().filter(|&&at| !self.suite.variants[at].breaks.is_empty()).count();
                confirmed.push((mistakes, Reverse(support), candidate));
            }
        }
        Ok(confirmed.into_iter().min().map(|(.., candidate)| candidate))
    }

    /// Plays further routes of the case, and one of each case of the rules that the candidate breaks, as the
    /// candidate would play them. Counts the runs that show it, and those that allow it; `None` if one refutes it.
    fn confirm(
        &self,
        case: &Case,
        candidate: &[usize],
        first: &Arc<Route>,
    ) -> Result<Option<(usize, usize)>> {
        let variants = || candidate.iter().map(|&at| &self.suite.variants[at]);
        // One number can fit by chance, twice even.
        let needed = if variants().any(|variant| variant.shown_by.is_some()) { 3 } else { 2 };
        let wish = Wish { flags: self.flags.clone(), ..self.wish(case) };
        let mut own = vec![first.clone()];
        while own.len() < needed {
            let tried = own.iter().map(|route| route.script.inputs.clone()).collect();
            let Some(route) = self.oracle.find(case, &Wish { tried, ..wish.clone() })? else { break };
            own.push(route);
        }
        let is_sibling = |other: &&Case| {
            other.name != case.name
                && self.compare(other) == self.compare(case)
                && variants().any(|v| v.breaks.contains(&other.rule))
        };
        let siblings = self.suite.cases.iter().filter(is_sibling).map(|other| (other, None));
        let (mut shown, mut possible, mut differing) = (0, 0, 0);
        for (case, route) in own.into_iter().map(|route| (case, Some(route))).chain(siblings) {
            let Some(route) = route.map_or_else(|| self.oracle.find(case, &wish), |route| Ok(Some(route)))?
            else {
                continue;
            };
            let fit = self.test(case, candidate, route)?;
            differing += usize::from(fit.is_some());
            match fit {
                Some(Fit::Refuted) => return Ok(None),
                Some(Fit::Shown) => shown += 1,
                Some(Fit::Possible) => possible += 1,
                _ => {}
            }
        }
        // Fixed routes may offer no second chance to see it.
        let needed = if self.suite.game().is_some() { needed } else { needed.min(differing).max(1) };
        Ok((shown + possible >= needed).then_some((shown + possible, shown)))
    }

    /// What one route says about a candidate; `None` if the candidate makes no difference on it.
    fn test(&self, case: &Case, candidate: &[usize], route: Arc<Route>) -> Result<Option<Fit>> {
        let flags = self.with(&self.flags, candidate);
        let plain = self.oracle.replay(&self.flags, case, &route.script.inputs)?;
        let Some(fork) = self.fork(case, &flags, &plain, route.script.step_of(route.until))? else {
            return Ok(None);
        };
        let is_whole = candidate.iter().any(|&at| self.suite.variants[at].whole_run);
        let further = fork.script.step_of(fork.at) + FURTHER;
        let lines = if is_whole { further.max(case.within.unwrap_or(0)) } else { further };
        let Some(live) = self.oracle.walk_on(&flags, case, route.draw, lines)? else { return Ok(None) };
        let plain = self.oracle.replay(&self.flags, case, &live.script.inputs)?;
        let by_wording = self.compare(case) != Compare::Behaviour;
        let Some(at) = live.script.first_difference(&plain, by_wording, self.suite) else { return Ok(None) };
        let seen = self.runs.play(case, &self.plan(case, &live.script))?;
        let live = Fork { script: live.script, at };
        let fit = self.fit(case, candidate, &plain, &live, &seen);
        if is_whole && fit != Fit::Unknown && self.ends_elsewhere(case, &live.script, &seen) {
            return Ok(Some(Fit::Refuted));
        }
        // That nothing speaks against an omission means little, unless the plain route goes wrong.
        if fit == Fit::Possible && self.attempt(case, route.clone())?.outcome == Outcome::Right {
            let is_judged = fork.script.step_of(fork.at) >= route.script.step_of(route.from);
            return Ok(Some(if is_judged { Fit::Refuted } else { Fit::Unknown }));
        }
        Ok(Some(fit))
    }

    fn ends_elsewhere(&self, case: &Case, script: &Script, seen: &Seen) -> bool {
        let marks = self.matcher(case).marks(script, script.events.len() - 1, seen);
        let miss = marks.iter().find(|mark| mark.is_miss() && (mark.is_fatal() || mark.check == Check::Ends));
        miss.is_some_and(|miss| {
            Trail::before(miss.event, script, &marks, self.suite).explains(miss).is_none()
        })
    }

    /// Where the reference under `flags` parts from `plain` on the same lines, if it does by `step`.
    fn fork(&self, case: &Case, flags: &[usize], plain: &Script, step: usize) -> Result<Option<Fork>> {
        let by_wording = self.compare(case) != Compare::Behaviour;
        let mut inputs = plain.inputs.as_slice();
        // Most variants make no difference, or make it early, and a long route need not be played out for that.
        if let Some(game) = self.oracle.game(flags)? {
            let mut walk = Walk::start(&game);
            let is_alike = |walk: &Walk| {
                let own = &plain.events[plain.step(walk.steps())];
                let like = |(a, b): (&reference::Event, &Event)| {
                    b.is(a)
                        || b.is_like(&Event::played(a.clone(), b.step, self.suite), by_wording, self.suite)
                };
                own.len() == walk.latest().len() && walk.latest().iter().zip(own).all(like)
            };
            while is_alike(&walk) {
                let Some(Input::Line(line)) = inputs.get(walk.steps()).filter(|_| walk.steps() < step) else {
                    return Ok(None);
                };
                walk.feed(line.clone());
            }
            inputs = &inputs[..inputs.len().min(walk.steps() + FURTHER)];
        }
        let script = self.oracle.replay(flags, case, inputs)?;
        let at = script.first_difference(plain, by_wording, self.suite);
        Ok(at.filter(|&at| script.is_whole() || script.step_of(at) <= step).map(|at| Fork { script, at }))
    }

    /// Looks at the first event after the fork with facts that the plain script does not have in that step.
    fn fit(&self, case: &Case, candidate: &[usize], plain: &Script, fork: &Fork, seen: &Seen) -> Fit {
        let (suite, script) = (self.suite, &fork.script);
        let only = candidate
            .iter()
            .find_map(|&at| suite.variants[at].shown_by.as_deref().and_then(|name| suite.fact(name)));
        let checks = |event: &Event, must_be_new: bool| -> Vec<Check> {
            let others = &plain.events[plain.step(event.step)];
            if self.compare(case) != Compare::Behaviour {
                return Vec::from_iter(
                    (!event.text().is_empty() || event.kind.is_none()).then_some(Check::Wording),
                );
            }
            let is_new = |fact: &_| {
                !must_be_new || others.iter().all(|other| other.facts(suite).all(|known| known != *fact))
            };
            let facts =
                event.facts(suite).filter(|fact| only.is_none_or(|only| only == fact.0) && is_new(fact));
            let ends = event.declared(suite).ends
                && !(must_be_new && others.iter().any(|other| other.declared(suite).ends));
            facts.map(|(fact, _)| Check::Fact(fact)).chain(ends.then_some(Check::Ends)).collect()
        };
        let first = |must_be_new: bool| {
            (fork.at..script.events.len())
                .map(|at| (at, checks(&script.events[at], must_be_new)))
                .find(|(_, checks)| !checks.is_empty())
        };
        let (at, checks, best) = match (first(true), first(false)) {
            (Some((at, checks)), _) => (at, checks, Fit::Shown),
            (None, Some((at, checks))) => (at, checks, Fit::Possible),
            (None, None) => (script.events.len() - 1, Vec::new(), Fit::Possible),
        };
        let is_wording = checks == [Check::Wording];
        let at = if is_wording && script.is_whole() {
            script.events.len() - 1
        } else if is_wording {
            script.step(script.step_of(at)).end - 1
        } else {
            at
        };
        let marks = self.matcher(case).marks(script, at, seen);
        let probe = Mark {
            event: fork.at,
            check: checks.first().copied().unwrap_or(Check::GoesOn),
            state: State::Missing,
        };
        let died_before = marks
            .last()
            .is_some_and(|mark| mark.is_fatal() && script.step_of(mark.event) < script.step_of(fork.at));
        let trail = Trail::before(fork.at, script, &marks, suite);
        let own: Vec<&Mark> =
            marks.iter().filter(|mark| mark.event == at && checks.contains(&mark.check)).collect();
        let is_excused = |mark: &Mark| self.known.excuse(script, mark, &case.rule, suite).is_some();
        let is_refuted = marks.last().is_some_and(Mark::is_fatal)
            || own.iter().any(|mark| mark.is_miss() && !is_excused(mark));
        let is_shown = !is_refuted
            && (checks.is_empty()
                || own.iter().any(|mark| matches!(mark.state, State::Shown | State::AsLabel)));
        match () {
            () if died_before || trail.is_open() && !is_wording => Fit::Unknown,
            () if is_refuted && trail.explains(&probe).is_some() && !is_wording => Fit::Unknown,
            () if is_refuted => Fit::Refuted,
            () if is_shown => best,
            () => Fit::Unknown,
        }
    }
}
