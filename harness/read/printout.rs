//! A run's output, sorted by the line after which it came.

use std::collections::BTreeSet;
use std::ops::Range;

use super::screen;
use crate::model::transcript::{Ending, Input, Transcript};

/// How the interpreters of Python, Java and Node start or end the report of an error that nothing catches.
const TRACEBACKS: [&str; 3] = ["Traceback (most recent call last)", "Exception in thread", "\nNode.js v"];
const OUT_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];

#[derive(Debug, Clone)]
pub struct Printout {
    /// The opening, and then one for each line of the case that was read.
    pub steps: Vec<Step>,
    /// The arguments, and then the case's lines.
    pub typed: Vec<String>,
    pub arguments: usize,
    /// The line that names an uncaught exception. Running into the end of input is none.
    pub exception: Option<String>,
    pub transcript: Transcript,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Step {
    /// The screen, without any traceback.
    pub text: String,
    /// The parts of it that ask for input.
    pub prompts: Vec<Range<usize>>,
    /// Its place in the transcript. What follows the end of input or a pause belongs to the step before.
    pub exchanges: Range<usize>,
}

impl Printout {
    /// What is read after the first `last` of the case's `lines` belongs to the last step.
    pub fn new(transcript: Transcript, args: &[String], lines: &[String], last: usize) -> Self {
        let mut steps: Vec<Step> = Vec::new();
        let mut exception = None;
        for (at, exchange) in transcript.exchanges.iter().enumerate() {
            let next =
                steps.len().checked_sub(1).filter(|&read| read < last).and_then(|read| lines.get(read));
            if at == 0 || matches!(&exchange.input, Some(Input::Line(line)) if Some(line) == next) {
                steps.push(Step { exchanges: at..at, ..Step::default() });
            }
            let mut text = screen::text(&exchange.output);
            let is_last = at + 1 == transcript.exchanges.len();
            if let Some(start) = traceback(&text, transcript.ending).filter(|_| is_last) {
                let report = text.split_off(start);
                let has_run_out = OUT_OF_INPUT.iter().any(|name| report.contains(name));
                let name = report.lines().rfind(|line| line.contains("Error") || line.contains("Exception"));
                exception = (!has_run_out).then(|| name.unwrap_or("an error").trim().to_owned());
            }
            let Some(step) = steps.last_mut() else { continue };
            if !step.text.is_empty() && !step.text.ends_with('\n') && !text.is_empty() {
                step.text.push('\n');
            }
            let start = step.text.len();
            let is_read = !is_last || transcript.ending == Ending::Waiting;
            step.prompts.extend(prompt(&text).filter(|_| is_read).map(|it| start + it.start..start + it.end));
            step.text += &text;
            step.exchanges.end = at + 1;
        }
        Self { steps, typed: [args, lines].concat(), arguments: args.len(), exception, transcript }
    }

    pub fn last(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }

    pub fn ending(&self) -> Ending {
        self.transcript.ending
    }

    /// Empty for a step that the run did not get to.
    pub fn text(&self, step: usize) -> &str {
        self.steps.get(step).map_or("", |step| &step.text)
    }

    pub fn reads_end(&self) -> bool {
        self.transcript.exchanges.iter().any(|exchange| exchange.input == Some(Input::End))
    }

    /// Whether nothing is read after this step.
    pub fn is_final(&self, step: usize) -> bool {
        step == self.last() && self.ending() != Ending::Waiting
    }

    /// The words of the input, in lower case.
    pub fn typed_words(&self) -> BTreeSet<String> {
        self.typed.iter().flat_map(|line| words_of(line)).collect()
    }

    /// The text without any typed sentence that it repeats.
    pub fn without_echo(&self, text: String) -> String {
        let is_sentence = |line: &&str| words_of(line).nth(1).is_some();
        let ends = self.typed.first().into_iter().chain(self.typed.last());
        ends.map(|line| line.trim()).filter(is_sentence).fold(text, |text, line| text.replacen(line, "", 1))
    }

    /// The words of the prompt that a step ends with.
    pub fn question(&self, step: usize) -> String {
        let prompt = self.steps.get(step).and_then(|step| Some(&step.text[step.prompts.first()?.clone()]));
        Vec::from_iter(words_of(prompt.unwrap_or_default())).join(" ")
    }
}

impl Step {
    pub fn is_prompt(&self, at: usize) -> bool {
        self.prompts.iter().any(|prompt| prompt.contains(&at))
    }

    /// The text with spaces in the place of its prompts.
    pub fn body(&self) -> String {
        self.prompts.iter().fold(self.text.clone(), |text, prompt| blanked(text, prompt.clone()))
    }
}

/// The text with spaces in the place of one part, so that all else stays where it is.
pub fn blanked(mut text: String, part: Range<usize>) -> String {
    text.replace_range(part.clone(), &" ".repeat(part.len()));
    text
}

/// The runs of letters in a text, in lower case.
pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Where the report of an uncaught exception starts in a run's last output.
pub fn traceback(output: impl AsRef<[u8]>, ending: Ending) -> Option<usize> {
    let start = |sign: &&str| output.as_ref().windows(sign.len()).position(|it| it == sign.as_bytes());
    TRACEBACKS.iter().filter(|_| matches!(ending, Ending::Exited(1..))).find_map(start)
}

/// The last clause of what is printed before a read, if it ends as a prompt does.
fn prompt(text: &str) -> Option<Range<usize>> {
    let asking = text.trim_end().strip_suffix([':', '?', '>'])?;
    let starts =
        ["\n", ". ", "! ", ", ", "; "].map(|stop| asking.rfind(stop).map_or(0, |at| at + stop.len()));
    Some(starts.into_iter().max()?..asking.len() + 1)
}

#[cfg(test)]
impl Printout {
    /// A run that ends well, from its screen. Each typed line stands in «these marks».
    pub fn of(screen: &str) -> Self {
        let parts: Vec<&str> = screen.split(['«', '»']).collect();
        let lines: Vec<String> = parts.iter().skip(1).step_by(2).map(|&line| line.to_owned()).collect();
        let inputs = [None].into_iter().chain(lines.iter().map(|line| Some(Input::Line(line.clone()))));
        let exchange = |(input, output): (_, &&str)| crate::model::transcript::Exchange {
            input,
            output: (*output).into(),
        };
        let exchanges = inputs.zip(parts.iter().step_by(2)).map(exchange).collect();
        Self::new(Transcript::new(exchanges, Ending::Exited(0)), &[], &lines, lines.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_the_last_clause_before_a_read() {
        let run = Printout::of("Day 1: «4»Total 4. Day 2? «0»Sum:");
        assert_eq!(run.steps[1].body().trim_end(), "Total 4.");
        assert_eq!((run.question(1).as_str(), run.steps[2].body().as_str()), ("day", "Sum:"));
    }

    #[test]
    fn a_traceback_is_no_output_and_running_out_of_input_is_no_exception() {
        let read = |error: &str| {
            let mut run =
                Printout::of(&format!("«fig»3\nTraceback (most recent call last):\n  line 2\n{error}\n"));
            run.transcript.ending = Ending::Exited(1);
            let run = Printout::new(run.transcript, &[], &run.typed, 1);
            (run.text(1).to_owned(), run.exception)
        };
        assert_eq!(read("NameError: x"), ("3\n".into(), Some("NameError: x".into())));
        assert_eq!(read("EOFError: EOF when reading a line"), ("3\n".into(), None));
    }
}
