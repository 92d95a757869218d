//! A run of a program, in the steps of the game.

use std::ops::Range;

use crate::model::ids::CaseId;
use crate::model::transcript::{Ending, Input, Transcript};
use crate::read::output::Output;

#[derive(Debug, Clone)]
pub struct Run {
    /// `None` for a run that only shows how the program words things.
    pub case: Option<CaseId>,
    pub entropy: u64,
    pub transcript: Transcript,
    /// The opening, then one for each line. A pause belongs to the step before it.
    pub steps: Vec<Step>,
    /// What the program printed when the last line was typed a second time.
    pub second_reply: Option<Output>,
}

#[derive(Debug, Clone, Default)]
pub struct Step {
    pub line: Option<Line>,
    pub output: Output,
    /// Its place in the transcript.
    pub exchanges: Range<usize>,
    /// How the run ended, if it did here.
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub text: String,
    /// The tag of the prompt that it was meant for.
    pub prompt: &'static str,
    /// The case gives it. Any other is a usual answer.
    pub is_own: bool,
}

impl Run {
    /// What was typed up to the end of a step, pauses included.
    pub fn inputs(&self, step: usize) -> Vec<Input> {
        let end = self.steps.get(step).map_or(usize::MAX, |step| step.exchanges.end);
        self.transcript.exchanges.iter().take(end).filter_map(|exchange| exchange.input.clone()).collect()
    }

    /// Whether it took until a limit on time or memory to end this run.
    pub fn is_slow(&self) -> bool {
        matches!(self.transcript.ending, Ending::OutOfTime | Ending::Stalled | Ending::OutOfMemory)
    }
}

impl Step {
    pub fn typed(&self) -> &str {
        self.line.as_ref().map_or("", |line| &line.text)
    }

    /// The tag of the prompt that its line was typed at.
    pub fn prompt(&self) -> Option<&'static str> {
        self.line.as_ref().map(|line| line.prompt)
    }

    pub fn is_own(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.is_own)
    }
}
