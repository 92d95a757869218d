//! Plays fresh runs as a variant of the reference would, to see whether the program really follows it.

use std::sync::Arc;

use anyhow::Result;

use super::Examiner;
use super::fit::{FURTHER, Fit, Fork};
use crate::model::transcript::Ending;
use crate::old_judge::assess::Outcome;
use crate::old_judge::matcher::{Check, Mark, State};
use crate::old_judge::route::{Route, Wish};
use crate::old_judge::script::Script;
use crate::old_judge::trail::Trail;
use crate::old_judge::typist::Plan;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// How many more routes than are needed may be played to confirm a candidate.
const SPARE_ROUTES: usize = 3;

/// How many of the confirming runs speak for a candidate, by what matters most.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Support {
    fitting: usize,
    /// Those with no miss anywhere.
    flawless: usize,
    /// Those that show what only the candidate would.
    showing: usize,
    /// All on which it makes a difference.
    differing: usize,
}

impl Support {
    /// Counts what one route says, and tells whether that allows the candidate.
    fn add(&mut self, said: Option<(Fit, bool)>) -> bool {
        let Some((fit, is_flawless)) = said else { return true };
        self.fitting += usize::from(fit != Fit::Unknown);
        self.flawless += usize::from(is_flawless);
        self.showing += usize::from(fit == Fit::Shown);
        self.differing += 1;
        fit != Fit::Refuted
    }
}

impl Examiner<'_> {
    /// Plays further routes of the case, and one of each case of the rules that the candidate breaks, as the
    /// candidate would play them. `None` if one refutes it, or too few speak for it.
    pub(super) fn confirm(
        &self,
        case: &Case,
        candidate: &[usize],
        first: &Arc<Route>,
    ) -> Result<Option<Support>> {
        let variants = || candidate.iter().map(|&at| &self.suite.variants[at]);
        // One number can fit by chance, twice even.
        let needed = if variants().any(|variant| variant.shown_by.is_some()) { 3 } else { 2 };
        let wish = Wish { flags: self.flags.clone(), ..self.wish(case) };
        let mut support = Support::default();
        // A route that another fault stops says nothing, so another takes its place.
        let (mut next, mut tried) = (Some(first.clone()), Vec::new());
        while let Some(route) = next.take() {
            tried.push(route.script.inputs.clone());
            if !support.add(self.test(case, candidate, route)?) {
                return Ok(None);
            }
            if support.fitting < needed && tried.len() < needed + SPARE_ROUTES {
                next = self.oracle.find(case, &Wish { tried: tried.clone(), ..wish.clone() })?;
            }
        }
        let has_few_routes = tried.len() < needed || self.suite.game().is_none();
        let is_sibling = |other: &&Case| {
            let is_broken = variants().any(|variant| variant.breaks.contains(&other.rule));
            other.name != case.name && self.compare(other) == self.compare(case) && is_broken
        };
        for sibling in self.suite.cases.iter().filter(is_sibling) {
            if let Some(route) = self.oracle.find(sibling, &wish)?
                && !support.add(self.test(sibling, candidate, route)?)
            {
                return Ok(None);
            }
        }
        let needed = if has_few_routes { needed.min(support.differing).max(1) } else { needed };
        Ok((support.fitting >= needed).then_some(support))
    }

    /// What one route says about a candidate, and whether its run has no miss at all.
    /// `None` if the candidate makes no difference on it.
    fn test(&self, case: &Case, candidate: &[usize], route: Arc<Route>) -> Result<Option<(Fit, bool)>> {
        let flags = self.with(&self.flags, candidate);
        let plain = self.oracle.replay(&self.flags, case, &route.script.inputs)?;
        let Some(fork) = self.fork(case, &flags, &plain, route.script.step_of(route.until))? else {
            return Ok(None);
        };
        let is_whole = candidate.iter().any(|&at| self.suite.variants[at].whole_run);
        let further = (fork.script.step_of(fork.at) + FURTHER).max(route.script.inputs.len());
        let lines = if is_whole { further.max(case.within.unwrap_or(0)) } else { further };
        let Some(live) = self.oracle.walk_on(&flags, case, route.draw, lines)? else { return Ok(None) };
        let plain = self.oracle.replay(&self.flags, case, &live.script.inputs)?;
        let by_wording = self.compare(case) != Compare::Behaviour;
        let Some(at) = live.script.first_difference(&plain, by_wording, self.suite) else { return Ok(None) };
        let seen = self.runs.play(case, &self.plan(case, &live.script))?;
        let live = Fork { script: live.script, at };
        let fit = self.fit(case, candidate, &plain, &live, &seen);
        let marks = self.matcher(case).marks(&live.script, live.script.events.len() - 1, &seen);
        let is_flawless = !marks.iter().any(Mark::is_miss);
        // What a taken line would print can be in the prompt that asks again, as 5 is in "such as 5ft".
        if !is_flawless && fork.takes_bad_line(&route.script, self.suite).is_some() {
            let attempt = self.attempt(case, route.clone())?;
            if attempt.outcome == Outcome::Right && !attempt.marks.iter().any(Mark::is_miss) {
                return Ok(Some((Fit::Refuted, false)));
            }
        }
        // Wherever the event that the candidate is about comes again, it has to be as the candidate has it.
        let is_local = !by_wording && candidate.iter().all(|&at| self.suite.variants[at].shown_by.is_none());
        let kind = live.script.events.get(at).and_then(|event| event.kind).filter(|_| is_local);
        let is_telling = |mark: &&Mark| match mark.check {
            Check::Fact(_) => {
                kind.is_some() && live.script.events[mark.event].kind == kind && mark.event > at
            }
            check => is_whole && (mark.is_fatal() || check == Check::Ends),
        };
        let is_unexplained = |miss: &Mark| {
            let trail = Trail::before(miss.event, &live.script, &marks, self.suite);
            let starts_right =
                marks.iter().find(|mark| mark.event == miss.event).is_some_and(Mark::is_evidence);
            let is_excused = self.known.excuse(&live.script, miss, &case.rule, self.suite).is_some();
            !is_excused
                && trail.explains(miss).is_none()
                && (starts_right || !matches!(miss.check, Check::Fact(_)))
        };
        let is_contradicted =
            marks.iter().filter(|mark| mark.is_miss()).filter(is_telling).any(is_unexplained);
        if fit != Fit::Unknown && (is_contradicted || is_local && self.runs_on_otherwise(&marks, at)) {
            return Ok(Some((Fit::Refuted, false)));
        }
        let ends_sooner =
            live.script.ending != Ending::Waiting && live.script.last_step() == live.script.step_of(at);
        if fit == Fit::Unknown
            && ends_sooner
            && !is_whole
            && plain.ending == Ending::Waiting
            && self.attempt(case, route.clone())?.outcome == Outcome::Right
        {
            return Ok(Some((Fit::Refuted, false)));
        }
        // That nothing speaks against an omission means little, unless the plain route goes wrong there.
        if fit == Fit::Possible && !self.goes_wrong_from(case, &route, fork.script.step_of(fork.at))? {
            let is_judged = fork.at >= route.from;
            return Ok(Some((if is_judged { Fit::Refuted } else { Fit::Unknown }, false)));
        }
        let step = live.script.step_of(at);
        let refuses_more = live.script.refuses(step, self.suite) && !plain.refuses(step, self.suite);
        if fit == Fit::Possible && refuses_more && !self.keeps_refusing(case, &live.script, step)? {
            return Ok(Some((Fit::Refuted, false)));
        }
        Ok(Some((fit, is_flawless)))
    }

    /// Whether the line of a step, typed twice more, gets the same reply both times. A refusal shows no facts, so
    /// nothing else tells it from a turn that went another way.
    fn keeps_refusing(&self, case: &Case, script: &Script, step: usize) -> Result<bool> {
        let Some(line) = script.inputs[..step].last().filter(|_| !script.is_whole()) else { return Ok(true) };
        let inputs = script.inputs[..step].iter().chain([line, line]).cloned().collect();
        let seen = self.runs.play(case, &Plan { inputs, ..self.plan(case, script) })?;
        Ok(matches!(seen.windows.get(step + 1..), Some([second, third]) if second.raw == third.raw))
    }

    /// Whether a running value that an event shows is not what the next event goes on from. The program then printed
    /// it for another reason, as it does the old total in "75 + 8 = 83".
    fn runs_on_otherwise(&self, marks: &[Mark], event: usize) -> bool {
        let is_carried =
            |mark: &&Mark| matches!(mark.check, Check::Fact(fact) if self.suite.facts[fact].carried);
        let is_lone_miss = |miss: &Mark| {
            let others: Vec<_> =
                marks.iter().filter(|mark| mark.event == miss.event && *mark != miss).collect();
            miss.is_miss() && others.len() >= 2 && others.iter().all(|mark| mark.is_evidence())
        };
        let mut shown =
            marks.iter().filter(|mark| mark.event == event && mark.is_evidence()).filter(is_carried);
        shown.any(|own| {
            marks.iter().find(|mark| mark.event > event && mark.check == own.check).is_some_and(is_lone_miss)
        })
    }

    /// Whether the program goes wrong on a route from a step on, before any later step shows a fact.
    fn goes_wrong_from(&self, case: &Case, route: &Arc<Route>, step: usize) -> Result<bool> {
        let attempt = self.attempt(case, route.clone())?;
        let step_of = |mark: &Mark| route.script.step_of(mark.event);
        let is_wrong = |mark: &Mark| mark.is_miss() || mark.state == State::AsLabel;
        let shown =
            attempt.marks.iter().filter(|mark| mark.is_evidence()).map(step_of).find(|&at| at >= step);
        let mut misses = attempt.marks.iter().filter(|mark| is_wrong(mark)).map(step_of);
        // The step of the fork may show other facts before the one that it lacks.
        let last = shown.map_or(usize::MAX, |shown| if shown == step { step + 1 } else { shown });
        Ok(attempt.outcome != Outcome::Right && misses.any(|at| (step..=last).contains(&at)))
    }
}
