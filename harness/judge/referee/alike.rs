//! Tells which misses are one and the same fault, so that it is charged once.

use super::Record;
use super::misses::{At, Miss, Problem};
use super::observed::{Mark, Shown};
use crate::model::ids::{EventId, FactId};

/// What misses have in common that are one fault, though the reference puts them down to different rules.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// None of these facts is shown after this prompt. With its draw only guessed, the event is of any kind.
    Silent(&'static str, Vec<FactId>),
    /// The run ends after an event of this kind, where it should go on.
    EndsAfter(Option<EventId>),
}

pub fn kinship(record: &Record, miss: &Miss) -> Option<Kinship> {
    if let Problem::Branch { observed: Some(observed), .. } = miss.problem
        && record.referee.suite[observed].ends
    {
        let before = At { event: miss.at.event.checked_sub(1)?, ..miss.at };
        return Some(Kinship::EndsAfter(record.event(miss.run, before).kind));
    }
    let marks = &record.event(miss.run, miss.at).marks;
    let line = record.runs[miss.run].steps[miss.at.step].line.as_ref()?;
    (miss.is_guess() && marks.iter().all(|mark| mark.number.is_none()))
        .then(|| Kinship::Silent(line.prompt, marks.iter().map(|mark| mark.fact).collect()))
}

/// Whether two runs break off in the same way: after the same words, or in silence at the same prompt.
pub fn end_alike(record: &Record, a: &Miss, b: &Miss) -> bool {
    let place = |miss: &Miss| {
        let step = &record.runs[miss.run].steps[miss.at.step];
        step.output.tails.first().copied().ok_or(step.prompt())
    };
    a.problem == b.problem && place(a) == place(b)
}

/// Whether a miss is in the reply to a line that was typed in place of a case's refused one.
pub fn is_in_retry(record: &Record, miss: &Miss) -> bool {
    let earlier = record.runs[miss.run].steps.iter().zip(&record.readings[miss.run][..miss.at.step]).rev();
    let mut refused = earlier.take_while(|(_, read)| read.is_refusal(record.referee.suite));
    miss.at.event == 0 && refused.any(|(step, _)| step.is_own())
}

/// Whether a miss is in how a case's own line, or a valid line after it, was taken.
pub fn is_about_own_line(record: &Record, miss: &Miss) -> bool {
    let steps = &record.runs[miss.run].steps;
    match miss.problem {
        Problem::Facts(_) => miss.at.event == 0 && steps[miss.at.step].is_own() && !miss.is_either(),
        Problem::Lost => miss.suspects.iter().any(|(at, _)| steps[at.step].is_own()),
        _ => miss.at.event == 0 && steps[miss.at.step].is_own() || is_in_retry(record, miss),
    }
}

/// The prompt at which a case's bad line was last refused, before a miss.
pub fn refused_before(record: &Record, miss: &Miss) -> Option<&'static str> {
    let mut steps = record.runs[miss.run].steps.iter().zip(&record.readings[miss.run][..miss.at.step]);
    let (step, _) = steps.rfind(|(step, read)| {
        step.is_own() && read.is_refusal(record.referee.suite) && !read.has_branched()
    })?;
    Some(step.line.as_ref()?.prompt)
}

/// Whether two misses are the same thing gone wrong in the same way.
pub fn are_alike(record: &Record, a: &Miss, b: &Miss) -> bool {
    let line = |miss: &Miss| record.runs[miss.run].steps[miss.at.step].typed();
    let is_usual = |miss: &Miss| !record.runs[miss.run].steps[miss.at.step].is_own();
    let is_by_own_line = |miss: &Miss| {
        !is_usual(miss) && record.readings[miss.run][miss.at.step].marks().all(|mark| mark.draw.is_none())
    };
    let is_same = |(a, b): (&Mark, &Mark)| {
        a.fact == b.fact && a.shown == b.shown && (a.expected == b.expected || a.shown == Shown::Missing)
    };
    record.event(a.run, a.at).kind == record.event(b.run, b.at).kind
        && match (&a.problem, &b.problem) {
            (Problem::Facts(a), Problem::Facts(b)) => a.len() == b.len() && a.iter().zip(b).all(is_same),
            // A program that refuses some usual lines by itself may refuse any.
            (Problem::RefusedValidLine, Problem::RefusedValidLine)
                if is_usual(a) && !is_about_own_line(record, b) =>
            {
                true
            }
            (Problem::RefusedValidLine, Problem::RefusedValidLine) if mean_the_same(record, a, b) => true,
            (Problem::TookBadLine | Problem::RefusedValidLine | Problem::NoReply, _) => {
                a.problem == b.problem && line(a) == line(b)
            }
            (Problem::Ended(_), _) if a.at.event == 0 || [a, b].into_iter().all(is_by_own_line) => {
                a.problem == b.problem && line(a) == line(b)
            }
            _ => a.problem == b.problem,
        }
}

/// Whether the lines of two misses are two ways to write one value.
fn mean_the_same(record: &Record, a: &Miss, b: &Miss) -> bool {
    let (suite, [a, b]) = (record.referee.suite, [a, b].map(|miss| record.event(miss.run, miss.at)));
    let mut facts = suite.facts_of(a.kind).map(|fact| &suite[fact]).peekable();
    facts.peek().is_some()
        && facts.all(|fact| a.event.value(&fact.name).is_some_and(|it| Some(it) == b.event.value(&fact.name)))
}

/// Whether two misses are in the same facts of the same kind of event, whatever their values.
pub fn are_about_the_same(record: &Record, a: &Miss, b: &Miss) -> bool {
    let [own, other] = [a, b].map(|miss| miss.marks().iter().map(|mark| mark.fact));
    !a.marks().is_empty() && own.eq(other) && record.event(a.run, a.at).kind == record.event(b.run, b.at).kind
}
