//! What can go wrong in a run, and where.

use super::observed::{Mark, Observed, Shown, Slip, StepReading};
use super::{Reading, Referee};
use crate::model::ids::{EventId, FactId, RuleId, VariantId};
use crate::model::transcript::Ending;
use crate::suite::Suite;

/// An event of a run: its step, and its place there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub step: usize,
    pub event: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    /// The marks of one event that are not right.
    Facts(Vec<Mark>),
    TookBadLine,
    RefusedValidLine,
    /// A bad line got no reply at all.
    NoReply,
    /// A bad line got only the same prompt again.
    NoMessage,
    /// The first events that differ between the branch that the rules call for and the program's.
    Branch {
        expected: Option<EventId>,
        observed: Option<EventId>,
    },
    /// It prints the question of this kind of event, and goes on without an answer.
    DoesNotWait(Option<EventId>),
    Ended(Ending),
    Waits,
    /// It showed nothing of what should follow, and never came back into step.
    Lost,
    /// The draws are not those of the seed, though in the program's other runs they are.
    OtherDraws,
    /// The step breaks a rule that is kept until an event of this kind restarts the game.
    Changed(Option<EventId>),
    /// It prints this, which the case forbids.
    Printed(String),
    Wording,
    /// A draw, and the range that it is outside.
    OutOfRange(FactId, i64, [i64; 2]),
    /// How far the draws stay from the low end and the high end of their range, and how many there were.
    ShortOfRange(FactId, [i64; 2], usize),
    DrawsDoNotVary(FactId),
    /// The same lines gave other draws.
    DrawsDoNotRepeat(FactId),
    /// The same draws as with this other seed.
    SeedIgnored(FactId, i64),
    /// It follows this variant, and nothing else shows that.
    Follows(VariantId),
    /// No run got to the situation.
    NotReached,
}

#[derive(Debug, Clone)]
pub struct Miss {
    pub run: usize,
    pub at: At,
    pub problem: Problem,
    pub suspects: Suspects,
}

/// The events that may be at fault, each with the rule that would pay. The likeliest comes first.
pub type Suspects = Vec<(At, RuleId)>;

/// An event with its own rule.
pub fn own(referee: &Referee, (at, event): (At, &Observed)) -> Option<(At, RuleId)> {
    Some((at, referee.suite.event_rule(event.kind)?))
}

impl Miss {
    pub fn rule(&self) -> Option<RuleId> {
        self.suspects.first().map(|(_, rule)| *rule)
    }

    pub fn marks(&self) -> &[Mark] {
        if let Problem::Facts(marks) = &self.problem { marks } else { &[] }
    }

    /// Whether it could as well be another rule's, which nothing in its step shows.
    pub fn is_either(&self) -> bool {
        self.marks().iter().any(|mark| matches!(mark.shown, Shown::InsteadOrGiven(_)))
    }

    pub fn is_guess(&self) -> bool {
        self.marks().iter().any(Mark::is_guessed)
    }
}

/// The events of some steps, in order.
pub fn events(reading: &[StepReading]) -> impl DoubleEndedIterator<Item = (At, &Observed)> + Clone {
    let steps = reading.iter().enumerate();
    steps.flat_map(|(step, it)| {
        it.events.iter().enumerate().map(move |(event, observed)| (At { step, event }, observed))
    })
}

/// How many steps there are up to the last that is known to be in step.
pub fn steps_in_step(reading: &[StepReading]) -> usize {
    reading.iter().rposition(|step| step.is_in_step()).map_or(0, |at| at + 1)
}

/// Where nothing more can be judged: at the first event with facts that the program showed nothing of, if it
/// broke off there or was never seen to be in step again.
pub fn breaking_point(reading: &Reading) -> Option<At> {
    let is_cut_short = |step: usize| matches!(reading[step].slip, Some(Slip::Ended(_)));
    // The opening follows no line, so it cannot be out of step.
    let is_lost = |step: usize| reading[step].is_blank() && step > 0 && step + 1 < reading.len();
    let step = (steps_in_step(reading)..reading.len()).find(|&step| is_lost(step) || is_cut_short(step))?;
    let events = &reading[step].events;
    let is_missing = |event: &Observed| {
        event.marks.iter().any(|mark| mark.shown == Shown::Missing && mark.number.is_none())
    };
    let is_last = reading[step].after.session.is_over() || step == 0;
    let last = events.len().saturating_sub(if is_last { 1 } else { 2 });
    Some(At { step, event: events.iter().position(is_missing).unwrap_or(last) })
}

/// Whether a branch that the rules called for would have left other counts for the sides than the program's did.
pub fn is_disputed(suite: &Suite, steps: &[StepReading]) -> bool {
    let counts = |it: &Observed| -> Vec<_> {
        suite.facts.iter().filter(|fact| fact.side.is_some()).map(|fact| it.event.value(&fact.name)).collect()
    };
    steps.iter().filter(|step| step.has_branched()).any(|step| {
        let branches =
            step.events.chunk_by(|a, b| a.skipped.is_some() && b.skipped.is_some_and(|it| !it.is_first));
        let mut ends = branches.filter_map(<[_]>::last).filter(|last| last.skipped.is_some());
        ends.any(|last| Some(counts(last)) != step.happened().next_back().map(counts))
    })
}
