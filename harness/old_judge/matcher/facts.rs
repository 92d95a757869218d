//! Looks for each event's facts in the output of its step. A number in the output meets only one fact.

use std::collections::HashSet;

use super::{Check, Mark, Matcher, State, shown_if, sides};
use crate::old_judge::script::{Script, Value};
use crate::old_judge::typist::Seen;
use crate::old_judge::window::{Number, Window};
use crate::suite::fact::Fact;

/// With this many numbers more than there are facts, any fact is likely to be among them by chance.
const SPRAY: usize = 40;

/// The numbers that have met a fact, by window and place.
type Used = Vec<(usize, usize)>;

impl Matcher<'_> {
    pub(super) fn facts(&self, script: &Script, end: usize, seen: &Seen) -> Vec<Mark> {
        let (mut marks, mut used) = (Vec::new(), Used::new());
        for (at, event) in script.events[..end].iter().enumerate().skip(script.step(self.since).start) {
            let step = if script.is_whole() { 0 } else { event.step };
            used.retain(|&(window, _)| window + 1 >= step);
            let Some(window) = seen.windows.get(step) else { break };
            let declared = event.declared(self.suite);
            let mut push = |check, state| marks.push(Mark { event: at, check, state });
            if declared.refusal && !script.is_whole() {
                push(Check::Replies, shown_if(!window.text().trim().is_empty()));
                if self.case.message && step > 0 && !script.refuses(step - 1, self.suite) {
                    push(Check::Explains, shown_if(explains(window, &seen.windows[step - 1])));
                }
            }
            let facts: Vec<_> = event.facts(self.suite).collect();
            for (place, value) in &facts {
                let fact = &self.suite.facts[*place];
                let state = if let Some(pattern) = &fact.matches {
                    Some(shown_if(pattern.is_match(window.text())))
                } else if fact.words.is_some() {
                    self.meaning(*place, event, window)
                } else if fact.side.is_some() {
                    let tail = |step: usize| self.tail(&seen.windows[step], step, &used);
                    Some(sides::state(self.suite, &facts, *place, tail(step), step.checked_sub(1).map(tail)))
                } else if fact.placed {
                    Some(self.survey.placed(*place, value, window, self.suite))
                } else {
                    let room = SPRAY + 4 * if script.is_whole() { end } else { script.step(step).len() };
                    let mut look = |step: usize| {
                        Some(self.find(fact, value, seen.windows.get(step)?, step, room, &mut used))
                    };
                    match look(step) {
                        Some(State::Missing) if declared.late && step < script.last_step() => {
                            look(step + 1).or(Some(State::Missing))
                        }
                        Some(State::Missing) if declared.late => None,
                        state => state,
                    }
                };
                let state = match state {
                    Some(State::Shown) if fact.absent => Some(State::Instead(value.to_string())),
                    Some(State::Missing | State::AsLabel | State::Instead(_)) if fact.absent => {
                        Some(State::Shown)
                    }
                    Some(State::Missing) if fact.optional => None,
                    state => state,
                };
                state.into_iter().for_each(|state| push(Check::Fact(*place), state));
            }
        }
        marks
    }

    /// What follows the last line with a number that has met a fact.
    fn tail<'w>(&self, window: &'w Window, step: usize, used: &Used) -> sides::Tail<'w> {
        let own = used.iter().filter(|(window, _)| *window == step);
        let end = own.map(|&(_, at)| window.numbers(self.suite)[at].span.end).max();
        (window, end.map_or(0, |end| window.text()[end..].find('\n').map_or(end, |line| end + line + 1)))
    }

    fn find(
        &self,
        fact: &Fact,
        value: &Value,
        window: &Window,
        step: usize,
        room: usize,
        used: &mut Used,
    ) -> State {
        let Value::Number(expected) = *value else {
            return shown_if(has_words(window.text(), &value.to_string()));
        };
        let numbers = window.numbers(self.suite);
        let fits = |at: &usize| !used.contains(&(step, *at)) && self.is_number(&numbers[*at], expected, fact);
        let Some(at) = (0..numbers.len()).filter(fits).min_by_key(|&at| numbers[at].is_label) else {
            return State::Missing;
        };
        if numbers.len() > room
            && numbers.iter().map(|n| n.size.to_bits()).collect::<HashSet<_>>().len() > room
        {
            return State::Unreadable(
                "it printed so many numbers that the right ones could be there by chance".into(),
            );
        }
        used.push((step, at));
        if numbers[at].is_label { State::AsLabel } else { State::Shown }
    }

    fn is_number(&self, number: &Number, expected: f64, fact: &Fact) -> bool {
        let (shown, wanted) = match (fact.unsigned, number.minus) {
            (true, _) => (number.size, expected.abs()),
            (false, minus) => (if minus { -number.size } else { number.size }, expected),
        };
        is_near(shown, wanted, self.tolerance()) || fact.zero_if_negative && expected < 0.0 && shown == 0.0
    }

    /// The first of the case's `absent` that a window holds.
    pub(super) fn forbidden(&self, window: &Window) -> Option<&String> {
        self.case.absent.iter().find(|text| match text.parse() {
            Ok(size) => window
                .numbers(self.suite)
                .iter()
                .any(|n| !n.is_label && self.is_number(n, size, &Fact::default())),
            Err(_) => has_words(window.text(), &text.to_lowercase()),
        })
    }
}

/// Allows for decimals not being exact in binary: 0.31 is within 0.01 of 0.3.
pub fn is_near(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * (1.0 + 1e-9)
}

fn words_of(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" "))
}

/// Whether `text` holds these words in a row, however they are spaced and punctuated.
fn has_words(text: &str, words: &str) -> bool {
    match words_of(words) {
        none if none.trim().is_empty() => text.contains(words),
        words => words_of(text).contains(&words),
    }
}

/// Whether a refusal says anything beyond what was printed before it.
fn explains(refusal: &Window, before: &Window) -> bool {
    // Some programs print their error after a valid line too, so that it is part of what came before.
    let is_new = |line: &str| line.contains(char::is_alphabetic) && !has_words(before.text(), line);
    refusal.complains() || refusal.text().lines().any(is_new)
}
