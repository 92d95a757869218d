//! From the marks of one run to what they say about its case: one mistake is charged once.

use std::collections::HashSet;

use super::matcher::{Check, Mark, State};
use super::route::{Route, Suspect};
use super::script::{Script, Value};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::selector::Selector;

/// What one run says about its case. The numbers are places among the marks.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Right,
    Wrong(usize),
    Unclear(usize),
    /// It went wrong for another reason before it could say anything.
    Stopped(Trouble),
}

/// Where a run first went wrong, and the rule that is known to be the cause.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trouble {
    pub mark: Option<usize>,
    pub cause: Option<String>,
}

/// What the cases so far have shown of the program's faults.
#[derive(Debug, Default)]
pub struct Known {
    /// What a rule has lost points for, by the kind of event.
    pub charged: Vec<(Option<usize>, Check, String)>,
    /// The values that each kind of event has shown rightly, which a charge does not excuse.
    verified: HashSet<(Option<usize>, usize, u64)>,
    /// Where each failing rule failed.
    pub suspects: Vec<(Suspect, String)>,
    /// Random numbers that the reference cannot foretell.
    pub unforetold: Vec<Unforetold>,
}

#[derive(Debug, Clone)]
pub struct Unforetold {
    pub fact: usize,
    /// The events that it is about; all that have the fact, if `None`.
    pub events: Option<Selector>,
    pub rule: String,
}

impl Unforetold {
    pub fn covers(&self, script: &Script, at: usize, suite: &Suite) -> bool {
        let event = &script.events[at];
        self.events.as_ref().is_none_or(|events| events.matches(event))
            && event.facts(suite).any(|(fact, _)| fact == self.fact)
    }
}

fn value_key(script: &Script, mark: &Mark, suite: &Suite) -> Option<(Option<usize>, usize, u64)> {
    let (Check::Fact(fact), event) = (mark.check, &script.events[mark.event]) else { return None };
    let Value::Number(number) = event.value(&suite.facts[fact].name)? else { return None };
    Some((event.kind, fact, number.to_bits()))
}

/// The rule that a mark's fact or event belongs to.
pub fn owner<'a>(script: &Script, mark: &Mark, suite: &'a Suite) -> Option<&'a String> {
    let own = if let Check::Fact(fact) = mark.check { suite.facts[fact].rule.as_ref() } else { None };
    own.or(script.events[mark.event].declared(suite).rule.as_ref())
}

/// Whether a miss is only in what is printed, so that the program is still in step after it.
pub fn is_cosmetic(mark: &Mark, suite: &Suite) -> bool {
    match mark.check {
        Check::Fact(fact) => suite.facts[fact].matches.is_some() || suite.facts[fact].side.is_some(),
        check => matches!(check, Check::Replies | Check::Explains),
    }
}

impl Known {
    pub fn verify(&mut self, script: &Script, marks: &[Mark], suite: &Suite) {
        let shown = marks.iter().filter(|mark| mark.is_evidence());
        self.verified.extend(shown.filter_map(|mark| value_key(script, mark, suite)));
    }

    /// The other rule that has already paid for this miss.
    pub fn excuse(&self, script: &Script, mark: &Mark, rule: &str, suite: &Suite) -> Option<&String> {
        let kind = script.events[mark.event].kind;
        let ends = |kind| suite.event(kind).ends;
        // A crash on the way out is the same crash whichever way leads there.
        let is_same =
            |other: Option<usize>| other == kind || mark.check == Check::GoesOn && ends(other) && ends(kind);
        let charge = self
            .charged
            .iter()
            .find(|(other, check, by)| *check == mark.check && is_same(*other) && by != rule)?;
        value_key(script, mark, suite).is_none_or(|key| !self.verified.contains(&key)).then_some(&charge.2)
    }
}

/// Follows a run mark by mark, and knows whether an earlier miss could explain the next.
#[derive(Debug, Default)]
pub struct Trail {
    /// Since the last evidence.
    open: Option<Trouble>,
    /// By carried fact, until that fact is right again.
    carried: Vec<(usize, Trouble)>,
    /// The event of the last evidence.
    vouched: Option<usize>,
}

impl Trail {
    /// The trail of all marks before an event.
    pub fn before(event: usize, script: &Script, marks: &[Mark], suite: &Suite) -> Self {
        let mut trail = Self::default();
        for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| mark.event < event) {
            trail.pass(mark, Trouble { mark: Some(at), cause: None }, script, suite);
        }
        trail
    }

    fn pass(&mut self, mark: &Mark, trouble: Trouble, script: &Script, suite: &Suite) {
        let carried =
            if let Check::Fact(fact) = mark.check { suite.facts[fact].carried.then_some(fact) } else { None };
        if mark.is_evidence() {
            (self.open, self.vouched) = (None, Some(mark.event));
            // A number that programs print anyway does not show that a running value is right again.
            let is_common =
                |key: (_, _, u64)| suite.routes.common.contains(&(f64::from_bits(key.2).max(0.0) as i64));
            if carried.is_some()
                && !self.carried.is_empty()
                && !value_key(script, mark, suite).is_some_and(is_common)
            {
                self.carried.retain(|(fact, _)| Some(*fact) != carried);
            }
        } else if mark.is_miss() && !is_cosmetic(mark, suite) {
            if let Some(fact) = carried.filter(|fact| self.carried.iter().all(|(known, _)| known != fact)) {
                self.carried.push((fact, self.open.clone().unwrap_or(trouble.clone())));
            }
            self.open.get_or_insert(trouble);
        }
    }

    /// Whether the last thing seen was a miss.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// The earlier trouble that could be the reason for a miss.
    pub fn explains(&self, mark: &Mark) -> Option<&Trouble> {
        let reaches = |(fact, _): &&(usize, Trouble)| {
            mark.check == Check::Fact(*fact) || self.vouched != Some(mark.event)
        };
        self.carried.iter().find(reaches).map(|(_, trouble)| trouble).or(self.open.as_ref())
    }
}

/// Whether a miss of this kind can fail the case.
fn counts(mark: &Mark, case: &Case, suite: &Suite) -> bool {
    let shows = |name: &str| case.shows.as_ref().is_none_or(|shows| shows.iter().any(|shown| shown == name));
    match (mark.check, &mark.state) {
        (Check::Fact(fact), State::Either(_)) if suite.facts[fact].given.as_deref().is_some_and(shows) => {
            true
        }
        (Check::Fact(fact), _) => shows(&suite.facts[fact].name),
        (Check::Ends, _) => shows("ends"),
        _ => true,
    }
}

/// For `text` and `exact`, where any difference fails.
pub fn by_wording(marks: &[Mark]) -> Outcome {
    let fatal = marks.iter().position(Mark::is_fatal);
    marks.iter().position(Mark::is_miss).or(fatal).map_or(Outcome::Right, Outcome::Wrong)
}

/// A case is right if its situation shows, and wrong only if all was in step until it did not.
pub fn by_behaviour(route: &Route, marks: &[Mark], case: &Case, known: &Known, suite: &Suite) -> Outcome {
    let script = &route.script;
    let (mut trail, mut lost, mut forgiven) = (Trail::default(), None, None);
    let (mut evidence, mut passed) = (false, 0);
    for (at, mark) in marks.iter().enumerate() {
        let trouble = |cause: Option<&String>| Trouble { mark: Some(at), cause: cause.cloned() };
        for event in passed..=mark.event {
            let unforetold = known.unforetold.iter().find(|random| random.covers(script, event, suite));
            lost = lost.or(unforetold.map(|random| trouble(Some(&random.rule))));
            let suspect = known
                .suspects
                .iter()
                .find(|(suspect, rule)| *rule != case.rule && suspect.matches(script, event));
            trail.open = trail.open.or(suspect.map(|(_, rule)| trouble(Some(rule))));
        }
        passed = passed.max(mark.event + 1);
        if lost.is_some() {
            break;
        }
        let in_range = mark.event >= route.from;
        let excuse = known.excuse(script, mark, &case.rule, suite).filter(|_| mark.state != State::Shown);
        let is_judged = in_range && excuse.is_none() && counts(mark, case, suite);
        match mark.state {
            State::Shown => evidence |= in_range && mark.is_evidence(),
            _ if is_judged => {
                return match (trail.explains(mark), &mark.state) {
                    (Some(earlier), _) => Outcome::Stopped(earlier.clone()),
                    (None, State::Unreadable(_)) => Outcome::Unclear(at),
                    (None, _) => Outcome::Wrong(at),
                };
            }
            _ if in_range || mark.is_fatal() => {
                forgiven.get_or_insert(trail.explains(mark).cloned().unwrap_or(trouble(excuse)));
            }
            _ => {}
        }
        trail.pass(mark, trouble(excuse), script, suite);
    }
    match lost.or(forgiven).or(trail.open).filter(|_| !evidence) {
        Some(trouble) => Outcome::Stopped(trouble),
        None => Outcome::Right,
    }
}
