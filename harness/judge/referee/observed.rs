//! What the referee makes of a step: the reference's events, each with what the program showed of it.

use std::ops::RangeInclusive;

use reference::{Event, Session};

use crate::model::ids::{EventId, FactId, RuleId};
use crate::model::thresholds::REPEATS;
use crate::model::transcript::Ending;
use crate::read::output::{Printed, Slot};
use crate::read::prompts::Cue;
use crate::suite::Suite;

/// All that a step is judged from, beside its line and its output.
#[derive(Debug, Clone)]
pub struct State {
    /// The reference, with the program's own draws and running values.
    pub session: Session,
    /// The event that asks for the next line; `None` once the game is over.
    pub prompt: Option<Event>,
    /// The reference before the last line, if that step's facts may yet be shown and are read with the next.
    pub held: Option<Box<Session>>,
    pub running: Vec<Running>,
    /// The last draw that was shown was the foretold one.
    pub is_foretold: bool,
    /// There has been a draw.
    pub has_drawn: bool,
    /// The facts of a turn that the last step left unfinished, which a program may show again.
    pub late: Vec<(FactId, i64)>,
    /// The facts that were set and stay as they are, such as a height to throw over. Any step may repeat them.
    pub fixed: Vec<(FactId, i64)>,
    /// What the last branch that went the other way was about.
    pub habit: Option<&'static str>,
    /// Where the last step's last fact ends in its text.
    pub read_to: usize,
}

/// A value that is carried from step to step, such as a total.
#[derive(Debug, Clone, Copy)]
pub struct Running {
    pub fact: FactId,
    pub value: i64,
    /// What the rules have made of it since it was last right, and what it was last shown as. A wrong value may
    /// be a misprint or the program's own, so the next is right if it follows from either.
    pub due: i64,
    pub shown: i64,
    /// Where it was last shown with no minus, while it was not below 0.
    pub slot: Option<Slot>,
    /// A miss may have changed it, so it is read and not judged until it has been shown again.
    pub is_doubted: bool,
}

#[derive(Debug, Clone)]
pub struct StepReading {
    pub events: Vec<Observed>,
    pub cue: Cue,
    pub slip: Option<Slip>,
    /// How much its explanation has to assume.
    pub cost: u32,
    pub after: State,
}

/// A step that does not end where its events do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slip {
    Ended(Ending),
    /// It reads on where the game is over.
    Waits,
    /// It asks the question with this tag.
    Asks(&'static str),
}

#[derive(Debug, Clone)]
pub struct Observed {
    pub event: Event,
    pub kind: Option<EventId>,
    pub marks: Vec<Mark>,
    /// The rules call for it, but the program took another branch.
    pub skipped: Option<Skipped>,
    /// It sets a running value that it does not show, as a new game does.
    pub resets: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Skipped {
    /// The rule that decides the branch.
    pub rule: Option<RuleId>,
    /// It is the first event of that branch.
    pub is_first: bool,
    /// It follows from a draw that was neither shown nor foretold, so other events were as likely.
    pub is_guessed: bool,
}

/// One fact of an event.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub fact: FactId,
    pub expected: i64,
    pub shown: Shown,
    /// The number that it was read from.
    pub number: Option<Printed>,
    pub draw: Option<Draw>,
    /// A running value's size before the event.
    pub before: Option<i64>,
    /// A running value follows from another than the one that the game had gone on from.
    pub has_jumped: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shown {
    Right,
    /// Another number, or the value of another meaning.
    Instead(i64),
    /// Another running value, which an earlier miss may account for.
    Excused(i64),
    /// The right value or meaning, and this one too.
    Also(i64),
    /// This other meaning, which may as well follow from a fact that is not shown.
    InsteadOrGiven(i64),
    Missing,
    /// These words, which only a person can read. With none, nothing says which number is whose.
    Unread(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Draw {
    pub side: usize,
    pub range: RangeInclusive<i64>,
    pub is_foretold: bool,
}

impl State {
    pub fn is_fixed(&self, value: i64) -> bool {
        self.fixed.iter().any(|&(_, fixed)| fixed == value)
    }
}

impl Observed {
    pub fn has_running_value(&self) -> bool {
        self.marks.iter().any(|mark| mark.before.is_some())
    }

    /// Whether it shows the change that one of its running values has made. One below 0 may be shown as 0.
    pub fn announces(&self, running: &Mark) -> bool {
        let moved = (running.value() - running.before.unwrap_or(0)).abs();
        let mut others = self.marks.iter().filter(|it| it.draw.is_none() && it.before.is_none());
        let fits = |change: i64| change == moved || running.value() == 0 && change > moved;
        others.any(|other| other.number.is_some() && fits(other.value().abs()))
    }
}

impl Mark {
    pub fn new(fact: FactId, expected: i64, shown: Shown) -> Self {
        Self { fact, expected, shown, number: None, draw: None, before: None, has_jumped: false }
    }

    pub fn is_miss(&self) -> bool {
        !matches!(self.shown, Shown::Right | Shown::Excused(_) | Shown::Unread(_))
    }

    /// Whether it is right, where another number would not have done as well.
    pub fn is_exact(&self) -> bool {
        self.shown == Shown::Right && self.draw.as_ref().is_none_or(|it| it.is_foretold)
    }

    /// The number that the program shows, or else the one that it should.
    pub fn value(&self) -> i64 {
        if let Shown::Instead(value) | Shown::Excused(value) = self.shown { value } else { self.expected }
    }

    /// Whether it is a running value, and is shown as another than it should be.
    pub fn moves_wrongly(&self) -> bool {
        self.before.is_some() && matches!(self.shown, Shown::Instead(_))
    }

    /// The running value that the program's own follows from, if it made the right change.
    pub fn implied_before(&self) -> Option<i64> {
        Some(self.value() - (self.expected - self.before?))
    }

    /// Whether it is a draw that was neither shown nor foretold, so that any value was as good.
    pub fn is_guessed(&self) -> bool {
        self.shown != Shown::Right && self.draw.as_ref().is_some_and(|draw| !draw.is_foretold)
    }
}

pub fn mean_cost(steps: &[StepReading]) -> usize {
    steps.iter().map(|step| step.cost as usize).sum::<usize>() / steps.len().max(1)
}

pub fn all_proofs(steps: &[StepReading]) -> usize {
    steps.iter().filter(|step| step.is_proof()).count()
}

impl StepReading {
    /// The events that happened in the program.
    pub fn happened(&self) -> impl DoubleEndedIterator<Item = &Observed> + Clone {
        self.events.iter().filter(|event| event.skipped.is_none())
    }

    /// The tag of the question that it ends with.
    pub fn asks(&self) -> Option<&'static str> {
        self.after.prompt.as_ref().map(Event::tag)
    }

    /// Whether the program refused the step's line, rightly or not.
    pub fn is_refusal(&self, suite: &Suite) -> bool {
        self.happened().next().is_some_and(|first| suite.is_refusal(first.kind))
    }

    /// Whether the program took another branch than the rules call for.
    pub fn has_branched(&self) -> bool {
        self.events.iter().any(|event| event.skipped.is_some())
    }

    /// Whether it did so in how it took the line, as by refusing a valid one.
    pub fn has_branched_at_once(&self) -> bool {
        self.events.first().is_some_and(|first| first.skipped.is_some())
    }

    /// Whether it took another branch, or has a fact that is wrong or missing.
    pub fn has_miss(&self) -> bool {
        self.has_branched() || self.marks().any(Mark::is_miss)
    }

    /// Whether an event stands in place of another branch, and so says nothing about its own situation.
    pub fn is_instead(&self, event: usize) -> bool {
        self.events[..event].last().is_some_and(|before| before.skipped.is_some())
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> + Clone {
        self.events.iter().flat_map(|event| &event.marks)
    }

    /// Whether it has facts, and the program shows none of them.
    pub fn is_blank(&self) -> bool {
        self.marks().next().is_some() && self.marks().all(|mark| mark.shown == Shown::Missing)
    }

    /// Whether its facts or its ending prove that the program got the lines before at the prompts they were for.
    pub fn proves_its_line(&self) -> bool {
        // Words that say a wrong thing are still the reply to that line.
        let is_said = |mark: &Mark| {
            mark.number.is_none() && matches!(mark.shown, Shown::Instead(_) | Shown::InsteadOrGiven(_))
        };
        let exact = self.marks().filter(|mark| mark.is_exact() || is_said(mark));
        // A single number can be a draw by chance.
        let needed = if self.marks().count() == 1 && self.marks().all(|mark| mark.draw.is_none()) {
            1
        } else {
            REPEATS
        };
        // An ending that takes other draws to explain may as well follow a line at another prompt.
        let has_ended =
            self.after.prompt.is_none() && self.marks().all(|it| it.draw.is_none() || it.is_exact());
        has_ended && self.slip.is_none() || exact.count() >= needed
    }

    /// Whether it also ends where its events do.
    pub fn is_proof(&self) -> bool {
        self.slip.is_none() && self.proves_its_line()
    }

    /// Whether the program is known to be in step at its end.
    pub fn is_in_step(&self) -> bool {
        self.is_proof() || self.slip.is_none() && self.cue != Cue::Unknown
    }
}
