//! Plays one route, with the further runs that a refusal needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::Examiner;
use crate::model::transcript::{Ending, Input};
use crate::old_judge::assess::{self, Outcome};
use crate::old_judge::matcher::{Check, Mark, Matcher, State};
use crate::old_judge::route::Route;
use crate::old_judge::script::Script;
use crate::old_judge::typist::{Plan, Seen};
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// One route as the program played it.
#[derive(Debug)]
pub struct Attempt {
    pub route: Arc<Route>,
    pub seen: Arc<Seen>,
    pub marks: Vec<Mark>,
    pub outcome: Outcome,
    /// The run that showed a bad line to be taken, if one did.
    pub probe: Option<Arc<Seen>>,
}

impl Examiner<'_> {
    pub fn matcher<'a>(&'a self, case: &'a Case) -> Matcher<'a> {
        Matcher {
            suite: self.suite,
            case,
            compare: self.compare(case),
            survey: &self.survey,
            survived: &self.survived,
            since: 0,
        }
    }

    pub fn plan(&self, case: &Case, script: &Script) -> Plan {
        let last = &script.events[script.step(script.last_step())];
        let answer = last.iter().find_map(|event| event.declared(self.suite).last_answer.clone());
        // The empty line is for a program that waits for a key so that its window stays open.
        let closing =
            answer.into_iter().chain([String::new()]).filter(|_| script.ending != Ending::Waiting).collect();
        // By wording, a pause is a difference, and one that the reference makes too is among the lines.
        let has_own_pauses = script.inputs.iter().any(|input| *input == Input::Line(String::new()));
        let may_pause = self.compare(case) == Compare::Behaviour && !has_own_pauses && !script.is_whole();
        Plan {
            inputs: script.inputs.clone(),
            closing,
            pauses: may_pause.then(|| self.pauses.clone()),
            blank_after: None,
        }
    }

    pub fn attempt(&self, case: &Case, route: Arc<Route>) -> Result<Attempt> {
        let seen = self.runs.play(case, &self.plan(case, &route.script))?;
        let mut attempt = self.assess(case, route, seen);
        self.look_for_late_replies(case, &mut attempt)?;
        if self.compare(case) == Compare::Behaviour {
            self.probe(case, &mut attempt)?;
        }
        Ok(attempt)
    }

    pub fn assess(&self, case: &Case, route: Arc<Route>, seen: Arc<Seen>) -> Attempt {
        let until = if self.compare(case) == Compare::Behaviour {
            route.until
        } else {
            route.script.events.len() - 1
        };
        let marks = self.matcher(case).marks(&route.script, until, &seen);
        Attempt { outcome: self.outcome(case, &route, &marks), route, seen, marks, probe: None }
    }

    pub fn outcome(&self, case: &Case, route: &Route, marks: &[Mark]) -> Outcome {
        match self.compare(case) {
            Compare::Behaviour => assess::by_behaviour(route, marks, case, &self.known, self.suite),
            Compare::Text | Compare::Exact | Compare::Layout => assess::by_wording(marks),
        }
    }

    fn without_bad_lines(&self, case: &Case, script: &Script) -> Result<Arc<Seen>> {
        let mut plan = self.plan(case, script);
        let mut steps = 1..;
        plan.inputs.retain(|_| steps.next().is_some_and(|step| !script.refuses(step, self.suite)));
        self.runs.play(case, &plan)
    }

    /// Whether the line of the step `valid` moves the program on to another prompt, just as it does with no bad
    /// line before it. Many cases share that run.
    fn moves_on(&self, case: &Case, attempt: &Attempt, valid: usize) -> Result<bool> {
        let script = &attempt.route.script;
        let Some([before, after]) = attempt.seen.windows.get(valid - 1..=valid) else { return Ok(false) };
        let bad = (1..valid).filter(|&step| script.refuses(step, self.suite)).count();
        let is_alike =
            |control: Arc<Seen>| control.windows.get(valid - bad).is_some_and(|own| own.raw == after.raw);
        Ok(before.prompt() != after.prompt() && is_alike(self.without_bad_lines(case, script)?))
    }

    /// Some C libraries hold a message back until the next newline. It is then what the whole run prints
    /// beyond a run without the bad lines.
    pub fn look_for_late_replies(&self, case: &Case, attempt: &mut Attempt) -> Result<()> {
        let is_silent =
            |mark: &Mark| matches!(mark.check, Check::Replies | Check::Explains) && mark.is_miss();
        if !attempt.marks.iter().any(is_silent) || !attempt.seen.ending().is_sound() {
            return Ok(());
        }
        let control = self.without_bad_lines(case, &attempt.route.script)?;
        let words = |seen: &Seen| -> Vec<String> {
            let text: String = seen.windows.iter().map(|window| window.text()).collect();
            text.split(|c: char| !c.is_alphabetic())
                .filter(|word| word.len() > 1)
                .map(str::to_owned)
                .collect()
        };
        let (with, without) = (words(&attempt.seen), words(&control));
        let known: BTreeSet<&String> = without.iter().collect();
        // Only if it went on as the other run did are the extra words about the bad line.
        let last = |seen: &Seen| seen.windows.last().map(|window| window.prompt());
        let is_late = last(&attempt.seen) == last(&control) && without.iter().all(|word| with.contains(word));
        for mark in attempt.marks.iter_mut().filter(|_| is_late) {
            let is_said = match mark.check {
                Check::Replies => with.len() > without.len(),
                Check::Explains => with.iter().any(|word| !known.contains(word)),
                _ => false,
            };
            if is_said {
                mark.state = State::Shown;
            }
        }
        attempt.outcome = self.outcome(case, &attempt.route, &attempt.marks);
        Ok(())
    }

    /// A program that takes a bad line can fall back into step, if its next prompt refuses the valid one, or go
    /// wrong in any way. So where nothing shows at which prompt the valid line was taken, it is left out, and the
    /// program must not go on.
    fn probe(&self, case: &Case, attempt: &mut Attempt) -> Result<()> {
        let (route, suite) = (&attempt.route, self.suite);
        let script = &route.script;
        let Some(refusal) = (route.from..=route.until).find(|&at| script.events[at].declared(suite).refusal)
        else {
            return Ok(());
        };
        let valid =
            (script.events[refusal].step..).find(|&step| !script.refuses(step, suite)).unwrap_or_default();
        let later = |marks: &[Mark]| -> Vec<Mark> {
            let is_later = |mark: &&Mark| mark.is_evidence() && script.step_of(mark.event) >= valid;
            marks.iter().filter(is_later).cloned().collect()
        };
        let (shown, is_right) = (later(&attempt.marks), attempt.outcome == Outcome::Right);
        let shows_where = if is_right {
            shown.first().is_none_or(|mark| script.step_of(mark.event) == valid)
        } else {
            script.has_facts(valid, suite)
        };
        let died_before = attempt.seen.last_step() < valid;
        if script.is_whole() || shows_where || died_before || valid > script.inputs.len() {
            return Ok(());
        }
        if is_right && self.moves_on(case, attempt, valid)? {
            return Ok(());
        }
        let mut taken = script.clone();
        taken.inputs.remove(valid - 1);
        taken.events.iter_mut().filter(|event| event.step >= valid).for_each(|event| event.step -= 1);
        let mut plan = self.plan(case, &taken);
        plan.closing.truncate(attempt.seen.closings);
        let seen = self.runs.play(case, &plan)?;
        let without = later(&self.matcher(case).marks(&taken, route.until, &seen));
        let goes_on =
            shown.iter().all(|mark| without.contains(mark)) && (is_right || without.len() > shown.len());
        if goes_on && seen.ending().is_sound() {
            let event = script.step(valid - 1).start;
            attempt.outcome = Outcome::Wrong(attempt.marks.len());
            attempt.marks.push(Mark { event, check: Check::Refuses, state: State::Missing });
            attempt.probe = Some(seen);
        }
        Ok(())
    }
}
