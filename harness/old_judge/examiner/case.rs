//! The verdict on one case: a further route is played only when the last one left a doubt.

use std::sync::Arc;

use anyhow::Result;

use super::{Attempt, Examiner, Fault, Verdict};
use crate::old_judge::assess::{Outcome, is_cosmetic, owner};
use crate::old_judge::matcher::{Check, State};
use crate::old_judge::route::{Route, Suspect, Wish};
use crate::old_judge::script::Event;
use crate::suite::case::Case;
use crate::suite::format::Compare;

const MOST_ROUTES: usize = 4;

/// Where in a run something happens: at a kind of event, or, with none declared, in a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Kind(usize),
    Step(usize),
}

/// What the routes of a case have shown so far.
#[derive(Default)]
struct Tally {
    right: Vec<Arc<Attempt>>,
    wrong: Vec<Fault>,
    /// The first route that could not decide.
    undecided: Option<Verdict>,
}

impl Examiner<'_> {
    /// `None` when something was learnt about the program, and the case has to be taken again.
    pub(super) fn examine(&mut self, at: usize) -> Result<Option<Verdict>> {
        let case = &self.suite.cases[at];
        if !self.is_wanted(case) {
            return Ok(Some(Verdict::Unwanted));
        }
        let verdict = self.play_routes(at)?;
        if let Some(Verdict::Wrong(fault)) = &verdict
            && fault.mistake.is_none()
            && fault.remark.is_none()
            && self.compare(case) == Compare::Behaviour
        {
            self.charge(case, fault);
        }
        Ok(verdict)
    }

    fn play_routes(&mut self, at: usize) -> Result<Option<Verdict>> {
        let case = &self.suite.cases[at];
        let is_random = case.random.is_some() && self.compare(case) == Compare::Behaviour;
        let (mut wish, mut tally) = (self.wish(case), Tally::default());
        while let Some(route) = self.oracle.find(case, &wish)? {
            if let Some(verdict) = self.foregone(case, &route) {
                tally.undecided.get_or_insert(verdict);
                break;
            }
            let attempt = Arc::new(self.attempt(case, route)?);
            self.learn(at, &attempt);
            let fault = match &attempt.outcome {
                Outcome::Right if tally.right.is_empty() => self.better_explained(at, &wish, &attempt)?,
                Outcome::Right | Outcome::Unclear(_) => None,
                Outcome::Wrong(mark) => Some(Fault::new(at, &attempt, *mark)),
                Outcome::Stopped(trouble) => {
                    Fault::of_trouble(at, &attempt, trouble).filter(|_| trouble.cause.is_none())
                }
            };
            if let Some(fault) = fault {
                if let Some(verdict) = self.after_silence(&fault) {
                    return Ok(Some(verdict));
                }
                if let Some(named) = self.own_mistake(&wish, &fault)? {
                    return Ok(Some(Verdict::Wrong(named)));
                }
                // What stops many cases is looked into once or twice, and not for each.
                let spot = (spot(&attempt.route.script.events[fault.mark.event]), fault.mark.check);
                let is_stopped = matches!(attempt.outcome, Outcome::Stopped(_));
                let is_new =
                    !is_stopped || self.looked_into.iter().filter(|&&other| other == spot).count() < 2;
                self.looked_into.extend(is_stopped.then_some(spot));
                if is_new && tally.wrong.is_empty() && self.adopt(&fault)? {
                    return Ok(None);
                }
                if let Some(verdict) = self.try_pause(&fault, is_new && wish.tried.is_empty())? {
                    return Ok(verdict);
                }
                if is_random
                    && !fault.follows_a_miss(self.suite)
                    && matches!((&attempt.outcome, fault.mark.check), (Outcome::Wrong(_), Check::Fact(_)))
                {
                    return self.judge_chance(&wish, fault).map(Some);
                }
            }
            let is_last = attempt.seen.is_slow() || attempt.route.passes_a_fault() && !wish.tried.is_empty();
            wish.tried.push(attempt.route.script.inputs.clone());
            self.count(at, &attempt, is_random, &mut wish, &mut tally);
            let needed = if is_random { 3 } else { 1 + usize::from(!tally.wrong.is_empty() && !case.any) };
            // By wording, there is no other rule's fault that a difference could come from.
            let is_sure = self.compare(case) != Compare::Behaviour || tally.wrong.len() >= 2;
            if tally.right.len() >= needed || is_sure || is_last || wish.tried.len() >= MOST_ROUTES {
                break;
            }
        }
        Ok(Some(self.conclude(case, tally)))
    }

    fn count(&self, at: usize, attempt: &Arc<Attempt>, is_random: bool, wish: &mut Wish, tally: &mut Tally) {
        let undecided = match &attempt.outcome {
            Outcome::Right => return tally.right.push(attempt.clone()),
            // A crash says nothing about the numbers, and the case for that path will meet it.
            Outcome::Wrong(mark) if is_random => {
                Verdict::Blocked { fault: Some(Fault::new(at, attempt, *mark)), cause: None }
            }
            Outcome::Wrong(mark) => return tally.wrong.push(Fault::new(at, attempt, *mark)),
            Outcome::Unclear(mark) => Verdict::Unclear(Fault::new(at, attempt, *mark)),
            Outcome::Stopped(trouble) => Verdict::Blocked {
                fault: Fault::of_trouble(at, attempt, trouble),
                cause: trouble.cause.clone(),
            },
        };
        if let Verdict::Blocked { fault: Some(fault), .. } = &undecided {
            let script = &attempt.route.script;
            let event = &script.events[fault.mark.event];
            let is_first = script.step(event.step).start == fault.mark.event;
            let line = Suspect::line(script, event.step).filter(|_| is_first);
            wish.suspects.extend(line.or(event.kind.map(Suspect::Kind)));
        }
        tally.undecided.get_or_insert(undecided);
    }

    fn conclude(&mut self, case: &Case, mut tally: Tally) -> Verdict {
        // After an earlier miss, a run can seem to be in step by chance, so one such run is not enough.
        if matches!(&tally.wrong[..], [only] if only.follows_a_miss(self.suite))
            && (tally.undecided.is_some() || !tally.right.is_empty())
        {
            tally.wrong.clear();
        }
        let is_outvoted = case.any || tally.right.len() > tally.wrong.len();
        match tally.right.first() {
            Some(right) if is_outvoted => {
                self.strays.extend(tally.wrong.into_iter().filter(|_| !case.any));
                Verdict::Right(right.route.script.inputs.clone())
            }
            _ if !tally.wrong.is_empty() => Verdict::Wrong(tally.wrong.swap_remove(0)),
            _ => tally.undecided.unwrap_or(Verdict::Blocked { fault: None, cause: None }),
        }
    }

    /// The verdict on a route that is not worth playing: it needs numbers that cannot be foretold, or it
    /// leads to where the program has only ever run into a limit.
    fn foregone(&self, case: &Case, route: &Route) -> Option<Verdict> {
        let script = &route.script;
        for random in &self.known.unforetold {
            let first = (0..=route.until).find(|&at| random.covers(script, at, self.suite));
            match (first, self.random.get(&case.rule)) {
                (Some(_), Some(verdict)) => return Some(verdict.clone()),
                (Some(first), None) if first <= route.from => {
                    return Some(Verdict::Blocked { fault: None, cause: Some(random.rule.clone()) });
                }
                _ => {}
            }
        }
        let hung = |event: &Event| {
            let spot = spot(event);
            // A flood is soon over, so each rule may try its own lines for itself.
            let is_own = route.forced.contains(&event.step) && event.step == script.step_of(route.from);
            let counts = |fault: &&Fault| {
                !is_own || fault.attempt.seen.is_slow() || self.suite.cases[fault.case].rule == case.rule
            };
            let there = self.runaways.iter().filter(|(other, _)| *other == spot);
            let mut faults = there.map(|(_, fault)| fault).filter(counts);
            let (is_new, enough) = match spot {
                Spot::Kind(kind) => (!self.survived.contains(&kind), 2),
                Spot::Step(step) => (!self.survived.contains(&(self.suite.events.len() + step)), 3),
            };
            faults.next().filter(|_| is_new && faults.count() + 1 >= enough)
        };
        let fault = script.events[..=route.until].iter().find_map(hung)?;
        Some(Verdict::Blocked { fault: Some(fault.clone()), cause: None })
    }

    /// Notes what a run has shown, whatever its verdict.
    fn learn(&mut self, at: usize, attempt: &Arc<Attempt>) {
        let (script, seen) = (&attempt.route.script, &attempt.seen);
        let fatal = attempt.marks.iter().position(|mark| mark.is_fatal());
        // Only up to the last evidence is it known that these events are what the program got past.
        let vouched = attempt.marks.iter().filter(|mark| mark.is_evidence()).map(|mark| mark.event).max();
        let key = |event: &Event| event.kind.unwrap_or(self.suite.events.len() + event.step);
        let passed = &script.events[..vouched.map_or(0, |at| at + 1)];
        self.survived
            .extend(passed.iter().filter(|event| fatal.is_none() || event.step < seen.last_step()).map(key));
        let judged = if attempt.outcome == Outcome::Right { attempt.route.from } else { usize::MAX };
        self.known.verify(script, &attempt.marks, judged, self.suite);
        if attempt.outcome == Outcome::Right && script.last_step() < 10 {
            self.prompts.extend(
                seen.windows.iter().take(passed.last().map_or(0, |event| event.step)).map(|w| w.prompt()),
            );
        }
        if let Some(mark) = fatal.filter(|_| seen.ran_away()) {
            self.runaways
                .push((spot(&script.events[attempt.marks[mark].event]), Fault::new(at, attempt, mark)));
        }
    }

    /// Notes a fault that no mistake explains, so that no other rule pays for it and other routes go round it.
    fn charge(&mut self, case: &Case, fault: &Fault) {
        let (suite, route, rule) = (self.suite, &fault.attempt.route, &case.rule);
        let script = &route.script;
        let kind = script.events[fault.mark.event].kind;
        for mark in fault.misses().filter(|_| kind.is_some()) {
            let is_own =
                owner(script, mark, self.suite) == Some(rule) || matches!(mark.state, State::Either(_));
            if is_own && mark.check != Check::Refuses || mark.is_fatal() || mark.check == Check::Replies {
                self.known.charge(script, mark, rule, suite);
            }
        }
        if is_cosmetic(&fault.mark, self.suite) {
            return;
        }
        let start = script.events[route.from].step;
        let forced =
            route.forced.iter().find(|&&step| step >= start).and_then(|&step| Suspect::line(script, step));
        let is_at_the_end =
            fault.mark.event == route.until && owner(script, &fault.mark, suite) == Some(rule);
        let (first, last) = (case.from.as_ref(), case.until.as_ref());
        let selected = if is_at_the_end { last.or(first) } else { first.or(last) };
        let selected = selected.cloned().map(Suspect::Selected);
        self.known.suspects.extend(forced.or(selected).map(|suspect| (suspect, rule.clone())));
    }
}

fn spot(event: &Event) -> Spot {
    event.kind.map_or(Spot::Step(event.step), Spot::Kind)
}
