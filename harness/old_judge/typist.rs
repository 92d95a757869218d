//! Types a route's lines into a program, and an empty line where the program only pauses.

use std::sync::LazyLock;

use anyhow::Result;

use super::window::Window;
use crate::model::transcript::{Ending, Input, Transcript, Typist};
use crate::suite::pattern::Pattern;

/// More pauses in a row than this are a loop.
const MOST_PAUSES: usize = 12;

/// What to type in one run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    pub inputs: Vec<Input>,
    /// For a program that still reads after the reference has ended.
    pub closing: Vec<String>,
    /// Prompts that were found to be pauses. `None` when nothing is to be taken for one.
    pub pauses: Option<Vec<String>>,
    /// A step after which an empty line is tried.
    pub blank_after: Option<usize>,
}

/// A program's run, with its output sorted into the steps of the plan.
#[derive(Debug)]
pub struct Seen {
    pub transcript: Transcript,
    /// The step of each exchange. Pauses and closing lines belong to the step before them.
    pub steps: Vec<usize>,
    pub windows: Vec<Window>,
    /// How many closing lines it read.
    pub closings: usize,
}

impl Plan {
    pub fn play(&self, run: impl FnOnce(Typist) -> Result<Transcript>) -> Result<Seen> {
        let (mut steps, mut closings) = (vec![0], 0);
        let mut blank = self.blank_after;
        let mut paused_at: Vec<Vec<u8>> = Vec::new();
        let transcript = run(&mut |output| {
            let step = steps.last().copied().unwrap_or(0);
            // A prompt that comes back unchanged wanted more than Enter.
            let may_pause =
                paused_at.len() < MOST_PAUSES && paused_at.last().is_none_or(|last| last != output);
            let (input, next) =
                if blank.take_if(|after| *after == step).is_some() || may_pause && self.is_pause(output) {
                    paused_at.push(output.to_vec());
                    (Input::Line(String::new()), step)
                } else if let Some(input) = self.inputs.get(step) {
                    paused_at.clear();
                    (input.clone(), step + 1)
                } else {
                    let line = self.closing.get(closings)?;
                    closings += 1;
                    (Input::Line(line.clone()), step)
                };
            steps.push(next);
            Some(input)
        })?;
        steps.truncate(transcript.exchanges.len());
        Ok(Seen::new(transcript, steps, closings, self.inputs.last() == Some(&Input::End)))
    }

    fn is_pause(&self, output: &[u8]) -> bool {
        static PAUSE: LazyLock<Pattern> = LazyLock::new(|| {
            Pattern::new(concat!(
                r"\b(press|hit|tap|push)\W+(the |on )?\W?(enter|return|any ?(key|button)|a key)\b",
                r"|\b(enter|return|any key)[^\w#]* to (continue|start|begin|proceed|go on)\W*$",
            ))
        });
        static INSTRUCTION: LazyLock<Pattern> = LazyLock::new(|| {
            Pattern::new(
                r"\b(and|then|or|by)\W+(press|hit|tap|push)|confirm|submit|\bdone\b|finish|default|\bafter\b",
            )
        });
        let Some(known) = &self.pauses else { return false };
        let prompt = Window::new(prompt_part(output).to_vec()).prompt();
        // This spares most programs the time that the patterns take to compile.
        let may_match = ["press", "hit", "tap", "push", "continue", "start", "begin", "proceed", "go on"]
            .iter()
            .any(|verb| prompt.contains(verb));
        known.contains(&prompt) || may_match && PAUSE.is_match(&prompt) && !INSTRUCTION.is_match(&prompt)
    }
}

/// The end of some output, which holds its last line that is not blank. It is read before every input.
fn prompt_part(output: &[u8]) -> &[u8] {
    let end = &output[output.len().saturating_sub(400)..];
    let is_text = |line: &[u8]| line.iter().any(u8::is_ascii_graphic) && !line.contains(&0x1b);
    let mut start = end.len();
    for line in end.split_inclusive(|&byte| byte == b'\n').rev() {
        start -= line.len();
        if is_text(line) {
            break;
        }
    }
    &end[start..]
}

impl Seen {
    /// With `whole`, all output goes into one window.
    fn new(transcript: Transcript, steps: Vec<usize>, closings: usize, whole: bool) -> Self {
        let mut outputs = vec![Vec::new(); if whole { 1 } else { steps.last().map_or(1, |last| last + 1) }];
        for (at, (exchange, &step)) in transcript.exchanges.iter().zip(&steps).enumerate() {
            let output: &mut Vec<u8> = &mut outputs[if whole { 0 } else { step }];
            // On a terminal, the echo of Enter parts the two.
            if at > 0 && steps[at - 1] == step && !exchange.output.is_empty() {
                output.push(b'\n');
            }
            output.extend(&exchange.output);
        }
        Self { transcript, steps, closings, windows: outputs.into_iter().map(Window::new).collect() }
    }

    pub fn ending(&self) -> Ending {
        self.transcript.ending
    }

    /// The last step that the program got to.
    pub fn last_step(&self) -> usize {
        self.steps.last().copied().unwrap_or(0)
    }

    /// Whether it took a limit to end this run.
    pub fn ran_away(&self) -> bool {
        !self.ending().is_sound() && !matches!(self.ending(), Ending::Crashed(_))
    }

    /// Whether it took until a limit on time to end this run.
    pub fn is_slow(&self) -> bool {
        matches!(self.ending(), Ending::OutOfTime | Ending::Stalled | Ending::OutOfMemory)
    }

    /// What was typed up to the end of a step, pauses included.
    pub fn typed(&self, through: usize) -> Vec<Input> {
        let exchanges = self.transcript.exchanges.iter().zip(&self.steps);
        exchanges
            .filter(|&(_, &step)| step <= through)
            .filter_map(|(exchange, _)| exchange.input.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_told_from_an_instruction() {
        let plan = Plan { pauses: Some(vec!["ready for round #?".into()]), ..Plan::default() };
        for pause in [
            "Done.\nPress ENTER to continue...",
            "(hit <Return>)\n",
            "Press any key",
            "[Enter] to start: ",
            "Done.\nPress any key\n\x1b[0m\n",
            "Ready for round 12? ",
        ] {
            assert!(plan.is_pause(pause.as_bytes()), "{pause}");
        }
        for prompt in [
            "Type a name and press Enter: ",
            "Press 1 for tea",
            "Enter 1 to continue",
            "Press Enter to go on\nName? ",
            "Amount (hit enter to confirm)",
        ] {
            assert!(!plan.is_pause(prompt.as_bytes()), "{prompt}");
        }
    }
}
