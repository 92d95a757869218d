//! Holds a program's output against the reference's events, and marks each thing that it has to show.

mod course;
mod facts;
mod sides;
mod survey;
#[cfg(test)]
mod tests;
pub mod wording;
mod words;

use std::collections::HashSet;

use super::script::Script;
use super::typist::Seen;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;
pub use survey::Survey;

/// One thing that a program has to do, and whether it did.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// The place of the event that it belongs to.
    pub event: usize,
    pub check: Check,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Check {
    /// Shows the suite's fact at this place.
    Fact(usize),
    /// Ends by itself.
    Ends,
    /// Neither crashes, hangs nor ends too soon.
    GoesOn,
    /// Takes a valid line.
    Takes,
    /// Prints something after a bad line.
    Replies,
    /// Says more after a bad line than its prompt.
    Explains,
    /// Does not go on with a bad line.
    Refuses,
    /// Prints none of the case's `absent`.
    Omits,
    /// Ends with the case's status.
    Status,
    /// Is worded as the reference.
    Wording,
}

#[derive(Debug, Clone, PartialEq)]
pub enum State {
    Shown,
    /// The number is there only as part of a label.
    AsLabel,
    Missing,
    /// The program showed this in its place.
    Instead(String),
    /// As `Instead`, but the fact that this one follows from is not shown, so either may be at fault.
    Either(String),
    /// The output cannot be read with confidence, for this reason.
    Unreadable(String),
}

impl Mark {
    /// Whether it is met, and that shows the program to be in step.
    pub fn is_evidence(&self) -> bool {
        self.state == State::Shown && matches!(self.check, Check::Fact(_) | Check::Ends | Check::Wording)
    }

    pub fn is_miss(&self) -> bool {
        matches!(self.state, State::Missing | State::Instead(_) | State::Either(_))
    }

    /// Whether nothing after it can be judged.
    pub fn is_fatal(&self) -> bool {
        matches!(self.check, Check::GoesOn | Check::Takes)
    }
}

fn shown_if(holds: bool) -> State {
    if holds { State::Shown } else { State::Missing }
}

/// What one comparison goes by.
#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub suite: &'a Suite,
    pub case: &'a Case,
    pub compare: Compare,
    pub survey: &'a Survey,
    /// The kinds of event that the program has been seen to get past.
    pub survived: &'a HashSet<usize>,
    /// The first step whose facts are looked for.
    pub since: usize,
}

impl Matcher<'_> {
    /// The marks of the events up to `until`, in order. A fatal one is the last.
    pub fn marks(&self, script: &Script, until: usize, seen: &Seen) -> Vec<Mark> {
        // The whole of the last step is marked, since its later events may be where the run died.
        let end = script.step(script.step_of(until)).end;
        let mut marks = match self.compare {
            Compare::Behaviour => self.facts(script, end, seen),
            Compare::Text | Compare::Exact | Compare::Layout => self.wording(script, end, seen),
        };
        self.course(script, end, seen, &mut marks);
        marks.retain(|mark| mark.event <= until);
        self.case_checks(script, until, seen, &mut marks);
        marks
    }

    pub fn tolerance(&self) -> f64 {
        self.case.tolerance.unwrap_or(self.suite.tolerance)
    }
}
