//! From the marks of one run to what they say about its case: one mistake is charged once.

use std::collections::HashSet;

use super::matcher::{Check, Mark, State};
use super::route::{Route, Suspect};
use super::script::{Event, Script, Value};
use super::trail::Trail;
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
    charged: Vec<(Option<usize>, Check, String)>,
    /// The values that each kind of event has shown rightly, which a charge does not excuse.
    verified: HashSet<(Option<usize>, usize, u64)>,
    /// The values that were charged for. Where one of them shows, that is luck.
    missed: HashSet<(Option<usize>, usize, u64)>,
    /// The facts that each kind of event has ever shown rightly, and `None` if the program has got past it.
    worked: HashSet<(usize, Option<usize>)>,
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
    /// Notes what a run has shown. Values count only in the event `judged`, where they are not there by chance.
    pub fn verify(&mut self, script: &Script, marks: &[Mark], judged: usize, suite: &Suite) {
        let shown = || marks.iter().filter(|mark| mark.is_evidence());
        self.verified.extend(
            shown().filter(|mark| mark.event == judged).filter_map(|mark| value_key(script, mark, suite)),
        );
        let fact = |mark: &Mark| if let Check::Fact(fact) = mark.check { Some(fact) } else { None };
        self.worked.extend(shown().filter_map(|mark| Some((script.events[mark.event].kind?, fact(mark)))));
        let passed = &script.events[..shown().map(|mark| mark.event + 1).max().unwrap_or(0)];
        self.worked.extend(passed.iter().filter_map(|event| Some((event.kind?, None))));
    }

    /// Notes that a rule has lost points for a miss.
    pub fn charge(&mut self, script: &Script, mark: &Mark, rule: &str, suite: &Suite) {
        self.charged.push((script.events[mark.event].kind, mark.check, rule.to_owned()));
        self.missed.extend(value_key(script, mark, suite));
    }

    /// The other rule that has already paid for this miss.
    pub fn excuse(&self, script: &Script, mark: &Mark, rule: &str, suite: &Suite) -> Option<&String> {
        let kind = script.events[mark.event].kind;
        let ends = |kind| suite.event(kind).ends;
        // A crash on the way out is the same crash whichever way leads there.
        let is_same =
            |other: Option<usize>| other == kind || mark.check == Check::GoesOn && ends(other) && ends(kind);
        let excuses = |(other, check, by): &&(Option<usize>, Check, String)| {
            // A line whose fact another rule never got right cannot be expected to be taken.
            let is_alike =
                *check == mark.check || mark.check == Check::Takes && matches!(check, Check::Fact(_));
            let key = value_key(script, &Mark { check: *check, ..mark.clone() }, suite);
            is_alike
                && is_same(*other)
                && by != rule
                && key.is_none_or(|key| self.missed.contains(&key) || !self.verified.contains(&key))
        };
        self.charged.iter().find(excuses).map(|(.., by)| by)
    }

    /// Whether events of this kind show their first fact, whatever else is wrong with them.
    fn starts_right(&self, event: &Event, suite: &Suite) -> bool {
        let first = event.kind.zip(event.facts(suite).next());
        first.is_some_and(|(kind, (fact, _))| {
            let is_charged = |(other, check, _): &(Option<usize>, Check, String)| {
                *other == Some(kind) && (*check == Check::Fact(fact) || !matches!(check, Check::Fact(_)))
            };
            self.worked.contains(&(kind, Some(fact))) && !self.charged.iter().any(is_charged)
        })
    }

    /// Whether a miss is in another rule's part that has never been seen to work, and so is no witness.
    fn is_unproven(&self, script: &Script, mark: &Mark, rule: &str, suite: &Suite) -> bool {
        let Some(kind) = script.events[mark.event].kind else { return false };
        let has_worked = match mark.check {
            Check::Fact(fact) => self.worked.contains(&(kind, Some(fact))),
            Check::Takes | Check::GoesOn => self.worked.contains(&(kind, None)) || suite.events[kind].refusal,
            _ => true,
        };
        !has_worked && owner(script, mark, suite).is_some_and(|owner| owner != rule)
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
    // Whether anything showed in the case's range, and whether something did that the case is about.
    let (mut evidence, mut proof, mut passed) = (false, false, 0);
    for (at, mark) in marks.iter().enumerate() {
        let trouble = |cause: Option<&String>| Trouble { mark: Some(at), cause: cause.cloned() };
        for event in passed..=mark.event {
            let unforetold = known.unforetold.iter().find(|random| random.covers(script, event, suite));
            lost = lost.or(unforetold.map(|random| trouble(Some(&random.rule))));
            let suspect = known
                .suspects
                .iter()
                .find(|(suspect, rule)| *rule != case.rule && suspect.matches(script, event))
                .filter(|(suspect, _)| {
                    matches!(suspect, Suspect::Line(..)) || !known.starts_right(&script.events[event], suite)
                });
            suspect.into_iter().for_each(|(_, rule)| trail.suspect(trouble(Some(rule))));
        }
        passed = passed.max(mark.event + 1);
        if lost.is_some() {
            break;
        }
        let in_range = mark.event >= route.from;
        let excuse = known.excuse(script, mark, &case.rule, suite).filter(|_| mark.state != State::Shown);
        // A case that names no situation has none to arrive at, and judges all that it passes.
        let is_witness = mark.event != route.from && (case.from.is_some() || case.until.is_some());
        let is_unproven =
            is_witness && mark.state != State::Shown && known.is_unproven(script, mark, &case.rule, suite);
        // An ordinary answer that is refused on the way is the fault of that prompt's rule.
        let step = script.step_of(mark.event);
        let is_in_passing = is_witness
            && mark.check == Check::Takes
            && !(route.forced.contains(&step) || script.refuses(step.saturating_sub(1), suite))
            && owner(script, mark, suite).is_some_and(|owner| *owner != case.rule);
        let is_judged =
            in_range && excuse.is_none() && !is_unproven && !is_in_passing && counts(mark, case, suite);
        match mark.state {
            State::Shown if in_range && mark.is_evidence() => {
                evidence = true;
                proof |= counts(mark, case, suite) || case.shows.as_ref().is_some_and(Vec::is_empty);
            }
            State::Shown => {}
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
    match lost.or(forgiven).filter(|_| !proof).or(trail.open().cloned().filter(|_| !evidence)) {
        Some(trouble) => Outcome::Stopped(trouble),
        None => Outcome::Right,
    }
}
