//! Holds a program's runs against those of an outside reference. Where the program says things is learnt from
//! all of its runs together, and each run is then judged there.

pub mod charge;
mod course;
mod numbers;
mod slots;
#[cfg(test)]
pub mod tests;
mod texts;
mod verdicts;
mod vocabulary;

use super::drawing::{self, Difference};
use super::lesson::{Expectation, Expected, Fact, Kind};
use crate::read::printout::Printout;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// One route of a case, as the reference and the program played it.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    pub case: &'a Case,
    pub compare: Compare,
    pub reference: &'a Printout,
    pub program: &'a Printout,
    pub expected: &'a Expectation,
}

/// One way in which a run is not as it should be.
#[derive(Debug, Clone, PartialEq)]
pub struct Miss {
    pub check: Check,
    pub step: usize,
    pub problem: Problem,
    pub expected: String,
    pub shown: String,
    /// It lies in the part of the run that the case is about.
    pub is_judged: bool,
    /// A person has to say whether it is a fault.
    pub is_doubt: bool,
}

/// What is checked. Two misses of one check may be one bug.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// By its place among the lesson's facts.
    Fact(usize),
    Refusal,
    Wording,
    Absent,
    File,
    /// Where the run ends, and its status.
    Ending,
    Crash,
    Dice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    Missing,
    /// The value is printed, but not where the program gives this answer.
    Elsewhere,
    /// The value comes after the next line.
    Late,
    Instead,
    /// The right thing, and more.
    Extra,
    /// Something where nothing is due.
    Unwanted,
    Order,
    /// It stands under the label of another fact.
    Swapped,
    /// The words that the program has for something else.
    SameWords,
    /// Words whose meaning is not known.
    OtherWords,
    /// This row of a drawing, from 1.
    Row(usize),
    Differs,
    Taken,
    NoMessage,
    EndsEarly,
    GoesOn,
    Status,
    Crash,
    /// A draw that the reference cannot make.
    OutOfRange,
    /// A draw that never comes.
    NeverDrawn,
    /// The draws are the same in every run.
    NotRandom,
    /// No hidden draw explains the run.
    Contradiction,
    /// The draws cannot be followed.
    Untraceable,
}

/// All trials of one program, and the misses found in each so far.
struct Marking<'a> {
    suite: &'a Suite,
    facts: &'a [Fact],
    trials: &'a [Trial<'a>],
    misses: Vec<Vec<Miss>>,
}

/// The misses of each trial, earliest first.
pub fn misses(suite: &Suite, facts: &[Fact], trials: &[Trial]) -> Vec<Vec<Miss>> {
    let mut marking = Marking { suite, facts, trials, misses: vec![Vec::new(); trials.len()] };
    if trials.iter().any(|trial| trial.compare == Compare::Behaviour) {
        numbers::mark(&mut marking);
        for (fact, kind) in facts.iter().map(|fact| fact.kind).enumerate() {
            match kind {
                Kind::Verdict => verdicts::mark(&mut marking, fact),
                Kind::Text => texts::mark_lines(&mut marking, fact),
                Kind::Words | Kind::Pattern => texts::mark_words(&mut marking, fact),
                _ => {}
            }
        }
        course::mark_refusals(&mut marking);
    }
    for (trial, misses) in trials.iter().zip(&mut marking.misses) {
        // What the reference prints shows the reference's facts, however it is read.
        let is_read = |miss: &Miss| matches!(miss.check, Check::Fact(at) if facts[at].kind != Kind::Pattern && miss.problem != Problem::Unwanted);
        let is_alike = trial.is_alike();
        misses.retain(|miss| trial.compare == Compare::Behaviour && !(is_alike && is_read(miss)));
        let drawn =
            facts.iter().map(|fact| fact.kind).find(|kind| matches!(kind, Kind::Drawing | Kind::Grid));
        match (trial.compare, drawn) {
            (Compare::Layout, _) => misses.extend(trial.layout(false)),
            (Compare::Behaviour, Some(kind)) => misses.extend(trial.layout(kind == Kind::Grid)),
            (Compare::Behaviour, None) => {}
            (Compare::Text | Compare::Exact, _) => misses.extend(course::wording(suite, trial)),
        }
        misses.extend(course::others(suite, trial));
        misses.sort_by_key(|miss| (miss.step, miss.check));
    }
    marking.misses
}

impl Miss {
    pub fn new(check: Check, step: usize, problem: Problem) -> Self {
        Self {
            check,
            step,
            problem,
            expected: String::new(),
            shown: String::new(),
            is_judged: true,
            is_doubt: false,
        }
    }

    pub fn with(self, expected: impl Into<String>, shown: impl Into<String>) -> Self {
        Self { expected: expected.into(), shown: shown.into(), ..self }
    }

    fn of(expected: &Expected, problem: Problem) -> Self {
        Self {
            is_judged: expected.is_judged,
            ..Self::new(Check::Fact(expected.fact), expected.step, problem)
        }
    }

    pub fn doubted(self, is_doubt: bool) -> Self {
        Self { is_doubt, ..self }
    }
}

impl<'a> Marking<'a> {
    /// The values of one fact in all trials, each with its trial's place.
    fn values(&self, fact: usize) -> Vec<(usize, &'a Expected)> {
        let own = |(run, trial): (usize, &Trial<'a>)| trial.expected.values.iter().map(move |it| (run, it));
        self.trials.iter().enumerate().flat_map(own).filter(|(_, it)| it.fact == fact).collect()
    }

    fn declared(&self, fact: usize) -> Option<&'a crate::suite::fact::Fact> {
        self.facts[fact].declared.map(|id| &self.suite[id])
    }

    fn programs(&self) -> Vec<&'a Printout> {
        self.trials.iter().map(|trial| trial.program).collect()
    }
}

impl Trial<'_> {
    fn is_alike(&self) -> bool {
        let printed = |run: &Printout| {
            Vec::from_iter(run.transcript.exchanges.iter().flat_map(|it| it.output.iter().copied()))
        };
        match self.case.eof {
            true => printed(self.reference).trim_ascii_end() == printed(self.program).trim_ascii_end(),
            false => self.reference.steps == self.program.steps,
        }
    }

    fn layout(&self, is_grid: bool) -> Option<Miss> {
        let problem = match drawing::difference(self.reference, self.program, is_grid)? {
            Difference::Row(row) => Problem::Row(row),
            Difference::ExtraRows => Problem::Extra,
        };
        Some(Miss::new(Check::Wording, self.reference.last(), problem))
    }
}
