//! Follows a run mark by mark, and knows whether an earlier miss could explain the next.

use super::assess::{Trouble, is_cosmetic};
use super::matcher::{Check, Mark};
use super::script::Script;
use crate::suite::Suite;
use crate::suite::selector::Tagged;

#[derive(Debug, Default)]
pub struct Trail {
    /// The first miss since the program was last seen to be in step.
    open: Option<Trouble>,
    /// A known fault that the run has passed, until any fact is shown after it.
    suspected: Option<Trouble>,
    /// By carried fact, until that fact is right again.
    carried: Vec<(usize, Trouble)>,
    /// The present event, whether its first fact was shown, and how many were.
    event: Option<usize>,
    starts_right: bool,
    shown: usize,
    /// How many more events have to be right before `open` is forgotten.
    to_prove: usize,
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

    pub fn suspect(&mut self, trouble: Trouble) {
        self.suspected.get_or_insert(trouble);
    }

    pub fn pass(&mut self, mark: &Mark, trouble: Trouble, script: &Script, suite: &Suite) {
        if is_cosmetic(mark, suite) && !mark.is_evidence() {
            return;
        }
        // A wrong running value may have led the program elsewhere in a step that shows nothing.
        let is_after_a_gap =
            self.event.is_some_and(|last| script.step_of(mark.event) > script.step_of(last) + 1);
        if let Some((_, trouble)) = self.carried.first().filter(|_| is_after_a_gap && self.open.is_none()) {
            (self.open, self.to_prove) = (Some(trouble.clone()), 2);
        }
        if self.event.replace(mark.event) != Some(mark.event) {
            (self.starts_right, self.shown) = (mark.is_evidence(), 0);
        }
        let fact = if let Check::Fact(at) = mark.check { Some((at, &suite.facts[at])) } else { None };
        let carried = fact.filter(|(_, fact)| fact.carried).map(|(at, _)| at);
        if mark.is_evidence() {
            self.shown += 1;
            self.suspected = None;
            // One number can be right by chance. A second, in an event that started right, is not.
            let is_in_step =
                self.starts_right && self.shown >= 2 || fact.is_some_and(|(_, fact)| fact.words.is_some());
            let number = || script.events[mark.event].number(&fact?.1.name);
            if is_in_step {
                self.to_prove = self.to_prove.saturating_sub(usize::from(self.shown <= 2));
                self.open.take_if(|_| self.to_prove == 0);
                // Nor does a number that programs print anyway show that a running value is right again.
                let is_common =
                    || number().is_some_and(|number| suite.routes.common.contains(&number.max(0)));
                self.carried.retain(|(fact, _)| Some(*fact) != carried || is_common());
            }
        } else if mark.is_miss() {
            if let Some(fact) = carried.filter(|fact| self.carried.iter().all(|(known, _)| known != fact)) {
                self.carried.push((fact, self.open().cloned().unwrap_or(trouble.clone())));
            }
            // A running value that is wrong by itself matters only to what depends on it.
            if carried.is_none() {
                // Over hundreds of routes even a whole event is right by chance, so a lost run needs two.
                self.to_prove = if self.starts_right && self.open.is_none() { 1 } else { 2 };
                self.open = self.open().cloned().or(Some(trouble));
            }
        }
    }

    /// Why the program may not be in step.
    pub fn open(&self) -> Option<&Trouble> {
        self.open.as_ref().or(self.suspected.as_ref())
    }

    pub fn has_wrong_running_value(&self) -> bool {
        !self.carried.is_empty()
    }

    /// The earlier trouble that could be the reason for a miss.
    pub fn explains(&self, mark: &Mark) -> Option<&Trouble> {
        let is_vouched = self.event == Some(mark.event) && self.starts_right;
        let reaches = |(fact, _): &&(usize, Trouble)| mark.check == Check::Fact(*fact) || !is_vouched;
        self.carried.iter().find(reaches).map(|(_, trouble)| trouble).or(self.open())
    }
}
