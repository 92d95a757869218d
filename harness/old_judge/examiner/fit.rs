//! What one run says about one variant of the reference.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::{Examiner, Fault};
use crate::model::transcript::{Ending, Input};
use crate::old_judge::matcher::{Check, Mark, Matcher, State};
use crate::old_judge::route::walk::Walk;
use crate::old_judge::script::{Event, Script};
use crate::old_judge::trail::Trail;
use crate::old_judge::typist::Seen;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// How many lines past a difference are played to see what comes of it.
pub const FURTHER: usize = 4;

/// What a run says about a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// It shows what only the variant would.
    Shown,
    /// The variant only leaves something out, and the rest is there.
    Possible,
    Refuted,
    /// The run went wrong before the variant made a difference.
    Unknown,
}

/// A variant's script, and the place of its first event that the plain script does not have.
pub struct Fork {
    pub script: Script,
    pub at: usize,
}

impl Fork {
    /// The plain script's refusal, if the variant parts from it by going on with that line.
    pub fn takes_bad_line(&self, plain: &Script, suite: &Suite) -> Option<usize> {
        let step = self.script.step_of(self.at);
        let goes_on = self.script.last_step() > step || self.script.ending == Ending::Waiting;
        let is_taken = goes_on && plain.refuses(step, suite) && !self.script.refuses(step, suite);
        is_taken.then(|| plain.step(step).start)
    }

    /// To explain a crash or a hang, a variant has to have it too, or lead to a line that the program was not ready for.
    pub fn could_explain(&self, fault: &Fault) -> bool {
        let died = fault.mark.check == Check::GoesOn && !fault.attempt.seen.ending().is_sound();
        !died
            || self.script.ending == fault.attempt.seen.ending()
            || self.script.step_of(self.at) < fault.step()
    }
}

impl Examiner<'_> {
    /// Where the reference under `flags` parts from `plain` on the same lines, if it does by `step`.
    pub(super) fn fork(
        &self,
        case: &Case,
        flags: &[usize],
        plain: &Script,
        step: usize,
    ) -> Result<Option<Fork>> {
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

    pub(super) fn fit(
        &self,
        case: &Case,
        candidate: &[usize],
        plain: &Script,
        fork: &Fork,
        seen: &Seen,
    ) -> Fit {
        let script = &fork.script;
        // A crash, or a status that the case asks for, is as telling as a fact.
        if script.ending != plain.ending && (!script.ending.is_sound() || case.status.is_some()) {
            let marks = self.matcher(case).marks(script, script.events.len() - 1, seen);
            let is_alike = seen.ending() == script.ending
                && (script.is_whole() || seen.last_step() == script.last_step())
                && marks.iter().all(|mark| !mark.is_miss() || mark.check == Check::Status);
            return if is_alike { Fit::Shown } else { Fit::Refuted };
        }
        match self.compare(case) {
            Compare::Behaviour => self.fit_by_facts(case, candidate, plain, fork, seen),
            Compare::Text | Compare::Exact | Compare::Layout => self.fit_by_wording(case, fork, seen),
        }
    }

    /// Only the step of the fork counts, so that a second mistake elsewhere does not hide this one.
    fn fit_by_wording(&self, case: &Case, Fork { script, at }: &Fork, seen: &Seen) -> Fit {
        let step = if script.is_whole() { script.last_step() } else { script.step_of(*at) };
        let marks = self.matcher(case).marks(script, script.step(step).end - 1, seen);
        let own: Vec<&Mark> = marks.iter().filter(|mark| script.step_of(mark.event) == step).collect();
        match own.iter().any(|mark| mark.is_miss()) {
            true => Fit::Refuted,
            false if own.is_empty() => Fit::Unknown,
            false => Fit::Shown,
        }
    }

    /// The first event from the fork on that has something to show, and what: all of it, or only what the
    /// plain script does not have in the same step.
    fn telling(
        &self,
        fork: &Fork,
        plain: Option<&Script>,
        only: Option<usize>,
    ) -> Option<(usize, Vec<Check>)> {
        let suite = self.suite;
        let checks = |event: &Event| -> Vec<Check> {
            let others = plain.map_or(&[][..], |plain| &plain.events[plain.step(event.step)]);
            let is_new = |fact: &_| others.iter().all(|other| other.facts(suite).all(|known| known != *fact));
            let facts =
                event.facts(suite).filter(|fact| only.is_none_or(|only| only == fact.0) && is_new(fact));
            let ends = event.declared(suite).ends && !others.iter().any(|other| other.declared(suite).ends);
            facts.map(|(fact, _)| Check::Fact(fact)).chain(ends.then_some(Check::Ends)).collect()
        };
        let events = fork.script.events.iter().enumerate().skip(fork.at);
        events.map(|(at, event)| (at, checks(event))).find(|(_, checks)| !checks.is_empty())
    }

    /// Whether the program shows these facts as the plain script has them too. A variant's numbers are then
    /// there for another reason, as the old total is in "75 -> 67".
    fn shows_plain_too(
        &self,
        case: &Case,
        plain: &Script,
        script: &Script,
        at: usize,
        checks: &[Check],
        seen: &Seen,
    ) -> bool {
        let (suite, event) = (self.suite, &script.events[at]);
        let Some(twin) = plain.step(event.step).find(|&twin| plain.events[twin].kind == event.kind) else {
            return false;
        };
        let own: Vec<_> =
            script.events[script.step(event.step)].iter().flat_map(|event| event.facts(suite)).collect();
        let marks = Matcher { since: event.step, ..self.matcher(case) }.marks(plain, twin, seen);
        let is_shown =
            |check| marks.iter().any(|mark| mark.event == twin && mark.check == check && mark.is_evidence());
        // A number that the variant only moves to another event is there either way.
        let only_plain: Vec<_> = plain.events[twin].facts(suite).filter(|fact| !own.contains(fact)).collect();
        let is_alien = |check: Check| only_plain.iter().any(|(fact, _)| check == Check::Fact(*fact));
        checks.iter().all(|&check| is_alien(check) && is_shown(check))
    }

    /// How much of a script a run shows in some steps, less what it misses, and whether it misses nothing.
    pub(super) fn merit(
        &self,
        case: &Case,
        script: &Script,
        steps: RangeInclusive<usize>,
        seen: &Seen,
    ) -> (i64, bool) {
        let end = script.step(script.last_step().min(*steps.end())).end;
        let marks = Matcher { since: *steps.start(), ..self.matcher(case) }.marks(script, end - 1, seen);
        let is_there = |mark: &Mark| mark.is_evidence() || mark.state == State::AsLabel;
        let merit = marks.iter().map(|mark| i64::from(is_there(mark)) - i64::from(mark.is_miss())).sum();
        (merit, !marks.iter().any(Mark::is_miss))
    }

    fn fit_by_facts(
        &self,
        case: &Case,
        candidate: &[usize],
        plain: &Script,
        fork: &Fork,
        seen: &Seen,
    ) -> Fit {
        let (suite, script) = (self.suite, &fork.script);
        let only = candidate.iter().find_map(|&at| suite.fact(suite.variants[at].shown_by.as_deref()?));
        let new = self.telling(fork, Some(plain), only);
        let best = if new.is_some() { Fit::Shown } else { Fit::Possible };
        let (at, checks) =
            new.or_else(|| self.telling(fork, None, only)).unwrap_or((script.events.len() - 1, Vec::new()));
        let marks = self.matcher(case).marks(script, at, seen);
        // Unless one fact is enough to show the variant, its whole event has to be there.
        let counts = |mark: &&Mark| {
            mark.event == at && (only.is_none() && !checks.is_empty() || checks.contains(&mark.check))
        };
        let own: Vec<&Mark> = marks.iter().filter(counts).collect();
        let fatal = marks.last().filter(|mark| mark.is_fatal());
        let trail = Trail::before(fork.at, script, &marks, suite);

        // A fact that follows from another is judged by what the program shows for that one, whatever the variant.
        let given = |check: &Check| {
            if let Check::Fact(fact) = check {
                suite.fact(suite.facts[*fact].given.as_deref()?)
            } else {
                None
            }
        };
        let is_given_wrong = checks.iter().filter_map(given).map(Check::Fact).any(|given| {
            !checks.contains(&given)
                && marks.iter().any(|mark| mark.event == at && mark.check == given && mark.is_miss())
        });
        let died_before = fatal.is_some_and(|mark| script.step_of(mark.event) < script.step_of(fork.at));
        let is_adrift = trail.open().is_some() || only.is_none() && trail.has_wrong_running_value();
        if died_before || is_adrift || is_given_wrong {
            return Fit::Unknown;
        }
        let mut is_no_better = false;
        if best == Fit::Shown {
            let steps = script.step_of(fork.at)..=script.step_of(at);
            let (merit, _) = self.merit(case, script, steps.clone(), seen);
            let (plain_merit, is_plain_flawless) = self.merit(case, plain, steps, seen);
            if is_plain_flawless && merit < plain_merit {
                return Fit::Refuted;
            }
            if self.shows_plain_too(case, plain, script, at, &checks, seen) {
                // One number can be there by chance.
                return if only.is_some() { Fit::Unknown } else { Fit::Refuted };
            }
            is_no_better = merit <= plain_merit;
        }
        // A program that takes an empty line for "no" ends on a closing line, but not by itself.
        let was_closed = checks == [Check::Ends]
            && seen.closings > 0
            && script.events[at].declared(suite).last_answer.is_none();
        let is_wrong =
            |mark: &&Mark| mark.is_miss() && self.known.excuse(script, mark, &case.rule, suite).is_none();
        let is_there = |mark: &&&Mark| matches!(mark.state, State::Shown | State::AsLabel);
        let is_excused = |mark: &&Mark| mark.is_miss() && !is_wrong(mark);
        let telling: Vec<_> =
            own.iter().filter(|mark| checks.contains(&mark.check) && !is_excused(mark)).collect();
        let is_all_there = telling.iter().all(is_there) && telling.is_empty() == checks.is_empty();
        let plain_goes_on = plain.ending == Ending::Waiting || plain.last_step() > script.last_step();
        let ends_alike = script.ending != Ending::Waiting
            && seen.ending() != Ending::Waiting
            && seen.last_step() == script.last_step();
        match own.iter().copied().find(is_wrong).or(fatal) {
            Some(miss) if trail.explains(miss).is_some() => Fit::Unknown,
            Some(_) => Fit::Refuted,
            None if was_closed => Fit::Unknown,
            // The numbers of one event can all be there by chance, or belong to its neighbour.
            None if is_no_better => Fit::Unknown,
            None if is_all_there => best,
            None if own.is_empty() && ends_alike && plain_goes_on => Fit::Possible,
            None => Fit::Unknown,
        }
    }
}
