//! A run of the reference, as the events that a program's run is held against.

use std::fmt;
use std::ops::Range;

use super::window::plain;
use crate::model::transcript::{Ending, Exchange, Input, Transcript};
use crate::suite::Suite;
use crate::suite::fact;
use crate::suite::selector::Tagged;

/// Step 0 is the opening, and step `n` follows the `n`th input. Every step has an event.
#[derive(Debug, Clone)]
pub struct Script {
    pub inputs: Vec<Input>,
    pub events: Vec<Event>,
    pub ending: Ending,
}

#[derive(Debug, Clone)]
pub struct Event {
    pub step: usize,
    /// Its place among the suite's events, if it is declared.
    pub kind: Option<usize>,
    body: Body,
}

#[derive(Debug, Clone, PartialEq)]
enum Body {
    Played(reference::Event),
    /// Found by a pattern, with the text of each named group.
    Found {
        tag: String,
        groups: Vec<(String, String)>,
    },
    /// All that an outside reference printed in the step. It is the step's last event.
    Output(Vec<u8>),
}

/// What a fact is in one event.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
    /// The fact is only that something is said.
    Said,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Said => Ok(()),
        }
    }
}

impl Tagged for Event {
    fn tag(&self) -> &str {
        match &self.body {
            Body::Played(event) => event.tag(),
            Body::Found { tag, .. } => tag,
            Body::Output(_) => "",
        }
    }

    fn number(&self, name: &str) -> Option<i64> {
        match self.value(name)? {
            Value::Number(number) => Some(number.floor() as i64),
            _ => None,
        }
    }
}

impl Event {
    pub fn played(event: reference::Event, step: usize, suite: &Suite) -> Self {
        let kind = suite.events.iter().position(|declared| declared.name == event.tag());
        Self { step, kind, body: Body::Played(event) }
    }

    pub fn declared<'a>(&self, suite: &'a Suite) -> &'a fact::Event {
        suite.event(self.kind)
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        match &self.body {
            Body::Played(event) => event.value(name).map(|number| Value::Number(number as f64)),
            Body::Found { groups, .. } => {
                let text = groups.iter().find(|(group, _)| group == name)?.1.trim();
                // 1,287.50 is one number, and 1,2 is none.
                let whole = text.split('.').next().unwrap_or_default();
                let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
                let digits = if is_grouped { text.replace(',', "") } else { text.to_owned() };
                // A greedy group takes the full stop of the sentence with it.
                let digits = digits.trim_end_matches(['.', ',']);
                let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
                Some(number.map_or_else(|| Value::Text(text.to_lowercase()), Value::Number))
            }
            Body::Output(_) => None,
        }
    }

    /// Its facts, each by its place among the suite's.
    pub fn facts<'a>(&'a self, suite: &'a Suite) -> impl Iterator<Item = (usize, Value)> + 'a {
        self.declared(suite).facts.iter().filter_map(|name| {
            let at = suite.fact(name)?;
            Some((at, if suite.facts[at].matches.is_some() { Value::Said } else { self.value(name)? }))
        })
    }

    /// What the reference prints for it.
    pub fn text(&self) -> Vec<u8> {
        match &self.body {
            Body::Played(event) => event.to_string().into_bytes(),
            Body::Found { .. } => Vec::new(),
            Body::Output(bytes) => bytes.clone(),
        }
    }

    /// Whether it is this very event of a built-in game.
    pub fn is(&self, event: &reference::Event) -> bool {
        matches!(&self.body, Body::Played(own) if own == event)
    }

    /// Whether a program could show both in the same way: by their facts, or else by their wording.
    pub fn is_like(&self, other: &Self, by_wording: bool, suite: &Suite) -> bool {
        let alike = || match by_wording {
            true => self.text() == other.text(),
            false => self.facts(suite).eq(other.facts(suite)),
        };
        self.step == other.step && (self.body == other.body || self.tag() == other.tag() && alike())
    }
}

impl Script {
    /// Reads the run of an outside reference with the suite's patterns.
    pub fn read(transcript: Transcript, inputs: &[Input], suite: &Suite) -> Self {
        let mut events = Vec::new();
        let steps = transcript.exchanges.len();
        for (step, exchange) in transcript.exchanges.into_iter().enumerate() {
            let text = plain(&exchange.output);
            let mut found = Vec::new();
            for (kind, declared) in suite.events.iter().enumerate() {
                let Some(regex) = declared.pattern.as_ref().map(|pattern| pattern.regex()) else { continue };
                for captures in regex.captures_iter(text.as_bytes()) {
                    let group = |name: &str| {
                        Some((
                            name.to_owned(),
                            String::from_utf8_lossy(captures.name(name)?.as_bytes()).into_owned(),
                        ))
                    };
                    let groups = regex.capture_names().flatten().filter_map(group).collect();
                    let body = Body::Found { tag: declared.name.clone(), groups };
                    found.push((captures.get_match().start(), Event { step, kind: Some(kind), body }));
                }
            }
            found.sort_by_key(|(start, _)| *start);
            events.extend(found.into_iter().map(|(_, event)| event));
            events.push(Event { step, kind: None, body: Body::Output(exchange.output) });
        }
        // A program may read on to the end of its input where the reference stops early.
        let kept = if inputs.contains(&Input::End) { inputs.len() } else { steps.saturating_sub(1) };
        Self { inputs: inputs[..kept.min(inputs.len())].to_vec(), events, ending: transcript.ending }
    }

    /// Whether the output is compared as a whole, as a filter's is.
    pub fn is_whole(&self) -> bool {
        self.inputs.last() == Some(&Input::End)
    }

    pub fn last_step(&self) -> usize {
        self.events.last().map_or(0, |event| event.step)
    }

    /// The places of one step's events.
    pub fn step(&self, step: usize) -> Range<usize> {
        self.events.partition_point(|event| event.step < step)
            ..self.events.partition_point(|event| event.step <= step)
    }

    /// The line that was typed before a step.
    pub fn line(&self, step: usize) -> Option<&str> {
        match self.inputs.get(step.checked_sub(1)?)? {
            Input::Line(line) => Some(line),
            Input::End => None,
        }
    }

    pub fn refuses(&self, step: usize, suite: &Suite) -> bool {
        self.events[self.step(step)].iter().any(|event| event.declared(suite).refusal)
    }

    /// Whether a program has anything to show in a step.
    pub fn has_facts(&self, step: usize, suite: &Suite) -> bool {
        self.events[self.step(step)].iter().any(|event| event.facts(suite).next().is_some())
    }

    /// Whether a step has an event whose facts may be shown in the next.
    pub fn has_late(&self, step: usize, suite: &Suite) -> bool {
        self.events[self.step(step)].iter().any(|event| event.declared(suite).late)
    }

    /// Drops all that follows a step.
    pub fn cut_after(&mut self, step: usize) {
        if step < self.last_step() {
            self.events.truncate(self.step(step).end);
            self.inputs.truncate(step);
            self.ending = Ending::Waiting;
        }
    }

    /// Drops the first step that is not graded, and all that follows.
    pub fn graded(mut self, suite: &Suite) -> Self {
        if let Some(event) = self.events.iter().find(|event| event.declared(suite).ungraded) {
            self.cut_after(event.step.saturating_sub(1));
        }
        self
    }

    /// The place of the first event that `other` does not have alike.
    pub fn first_difference(&self, other: &Self, by_wording: bool, suite: &Suite) -> Option<usize> {
        let unlike =
            self.events.iter().zip(&other.events).position(|(a, b)| !a.is_like(b, by_wording, suite));
        let shared = self.events.len().min(other.events.len());
        let ends_apart = self.events.len() != other.events.len() || self.ending != other.ending;
        unlike.or(ends_apart.then_some(shared))
    }

    /// The step in which the event at `at` happens, or would.
    pub fn step_of(&self, at: usize) -> usize {
        self.events.get(at).map_or(self.last_step(), |event| event.step)
    }

    pub fn transcript(&self) -> Transcript {
        let exchange = |step: usize| Exchange {
            input: step.checked_sub(1).and_then(|at| self.inputs.get(at).cloned()),
            output: self.events[self.step(step)].iter().flat_map(Event::text).collect(),
        };
        Transcript::new((0..=self.last_step()).map(exchange).collect(), self.ending)
    }
}
