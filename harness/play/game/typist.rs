//! Plays one run: the referee reads each step as it comes, so that each line goes to the prompt it is for.

use anyhow::Result;

use crate::judge::referee::misses::breaking_point;
use crate::judge::referee::observed::{Slip, StepReading};
use crate::judge::referee::run::{Line, Run, Step};
use crate::judge::referee::{Reading, Referee};
use crate::model::thresholds::{CLOSING_PAUSES, MOST_RUN_BYTES};
use crate::model::transcript::{Ending, Input};
use crate::play::executor::Executor;
use crate::read::output::{Output, echo};
use crate::read::pauses::{Pauses, Pausing};
use crate::read::printout::traceback;
use crate::read::prompts::Cue;
use crate::suite::case::Case;

/// What to do at a read.
pub enum Move {
    Type(Line),
    /// Type the last line once more, note the reply, and stop.
    Repeat,
    Stop,
}

pub struct Typist<'a> {
    pub referee: Referee<'a>,
    pub pauses: &'a Pauses,
    pub executor: &'a dyn Executor,
}

/// The steps of a run so far.
#[derive(Default)]
struct Progress {
    steps: Vec<Step>,
    reading: Reading,
    /// The present step's line, its output so far, and its pauses.
    line: Option<Line>,
    printed: Vec<u8>,
    pauses: usize,
    exchanges: usize,
    bytes: usize,
    lines: Vec<String>,
    /// Those that are words, which the program may repeat among its own.
    words: Vec<String>,
}

impl Progress {
    fn step(&self, ending: Option<Ending>) -> Step {
        let exchanges = self.steps.last().map_or(0, |last| last.exchanges.end)..self.exchanges;
        let printed =
            ending.and_then(|ending| traceback(&self.printed, ending)).unwrap_or(self.printed.len());
        Step {
            line: self.line.clone(),
            output: Output::new(&self.printed[..printed], &self.words),
            exchanges,
            ending,
        }
    }

    /// Ends the present step, and reads it if the steps before it could be.
    fn close(&mut self, referee: &Referee, ending: Option<Ending>) -> Option<&StepReading> {
        self.steps.push(self.step(ending));
        let start = self.reading.is_empty().then(|| referee.start());
        let state = start.as_ref().or(self.reading.last().map(|last| &last.after))?;
        self.reading.push(referee.step(state, &self.steps)?);
        self.reading.last()
    }

    fn open(&mut self, line: Line) -> Input {
        self.words.extend(echo(&line.text));
        self.lines.push(line.text.clone());
        let input = Input::Line(line.text.clone());
        (self.line, self.pauses) = (Some(line), 0);
        self.printed.clear();
        input
    }

    /// A program that ends in silence, after a line at a prompt that is not known, was only pausing before its end.
    /// That has to be where the game may end.
    fn take_back_last_pause(&mut self, referee: &Referee) {
        let ([earlier @ .., before, last], [.., start, asked, read]) = (&self.steps[..], &self.reading[..])
        else {
            return;
        };
        let is_off = read.slip.is_some() || read.has_branched();
        if is_off
            && asked.cue == Cue::Unknown
            && earlier.iter().all(|step| step.output.tails.first() != before.output.tails.first())
            && last.output.tails.is_empty()
            && matches!(last.ending, Some(Ending::Exited(_)))
        {
            let mut steps = self.steps[..self.steps.len() - 2].to_vec();
            let exchanges = before.exchanges.start..last.exchanges.end;
            steps.push(Step { exchanges, ending: last.ending, ..before.clone() });
            if let Some(step) = referee.step(&start.after, &steps).filter(|step| step.slip.is_none()) {
                self.reading.splice(steps.len() - 1.., [step]);
                self.steps = steps;
            }
        }
    }

    /// Whether the present line is for a prompt at which an earlier one has led to a draw.
    fn is_in_turn(&self) -> bool {
        let prompt = self.line.as_ref().map(|line| line.prompt);
        let mut steps = self.steps.iter().zip(&self.reading).filter(|(step, _)| step.prompt() == prompt);
        steps.any(|(_, read)| read.marks().any(|mark| mark.draw.is_some()))
    }

    fn pause(&mut self, answer: &str) -> Option<Input> {
        self.pauses += 1;
        self.printed.push(b'\n');
        Some(Input::Line(answer.into()))
    }
}

impl Typist<'_> {
    /// `choose` gets the steps so far whenever the program is at a prompt of the game.
    pub fn play(
        &self,
        case: &Case,
        entropy: u64,
        mut choose: impl FnMut(&[Step], &Reading) -> Move,
    ) -> Result<(Run, Reading)> {
        let (mut it, mut pausing, mut is_repeating) = (Progress::default(), Pausing::default(), false);
        let transcript = self.executor.play(case, Some(entropy), &mut |output| {
            (it.exchanges, it.bytes) = (it.exchanges + 1, it.bytes + output.len());
            it.printed.extend(output);
            if is_repeating {
                return None;
            }
            if let Some(answer) = pausing.answer(self.pauses, output, &it.lines, it.is_in_turn()) {
                return it.pause(answer);
            }
            if it.close(&self.referee, None)?.slip == Some(Slip::Waits) && it.pauses < CLOSING_PAUSES {
                it.steps.pop();
                it.reading.pop();
                return it.pause("");
            }
            let is_lost = breaking_point(&it.reading)
                .is_some_and(|at| it.reading[at.step + 1..].iter().any(StepReading::is_blank));
            let line = match choose(&it.steps, &it.reading) {
                Move::Type(line) if !is_lost && it.bytes < MOST_RUN_BYTES => line,
                Move::Repeat => it.line.clone().inspect(|_| is_repeating = true)?,
                _ => return None,
            };
            Some(it.open(line))
        })?;
        let rest = &transcript.exchanges[it.exchanges.min(transcript.exchanges.len())..];
        it.printed.extend(rest.iter().flat_map(|exchange| &exchange.output));
        it.exchanges = transcript.exchanges.len();
        let second_reply = is_repeating.then(|| it.step(None).output);
        if !is_repeating && (!rest.is_empty() || it.steps.is_empty()) {
            it.close(&self.referee, Some(transcript.ending).filter(|&ending| ending != Ending::Waiting));
        }
        it.take_back_last_pause(&self.referee);
        Ok((Run { case: None, entropy, transcript, steps: it.steps, second_reply }, it.reading))
    }
}
