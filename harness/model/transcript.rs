//! What one run of a program leaves behind: the value that `run` hands to `judge`.

use std::collections::BTreeMap;

/// What is done at a read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Input {
    /// A line, without its newline.
    Line(String),
    /// End of input. Every later read gets it too.
    End,
}

/// An input, and all that the program printed until its next read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    /// `None` for what is printed before the first read.
    pub input: Option<Input>,
    /// Standard output and error as written: no echo, and no newline translation.
    pub output: Vec<u8>,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It was reading, and the case had nothing more to type.
    Waiting,
    Exited(i32),
    /// Killed by this signal.
    Crashed(i32),
    /// It used up its CPU time.
    OutOfTime,
    /// It neither read, ended nor used the CPU until the wall time was up.
    Stalled,
    TooMuchOutput,
    OutOfMemory,
    TooManyProcesses,
    FileTooLarge,
    /// The CPU time for all runs of the submission was used up, before this run or in it. It proves nothing.
    OverBudget,
}

/// One run: the opening exchange, then one for each input that was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transcript {
    pub exchanges: Vec<Exchange>,
    pub ending: Ending,
    /// The files that the case asks for, as the program left them. One that it did not write is not here.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// Called at each read with what was printed since the last. `None` stops the program.
pub type Typist<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Input>;

impl Input {
    /// The lines among `inputs`.
    pub fn lines(inputs: &[Self]) -> Vec<String> {
        inputs
            .iter()
            .filter_map(|input| if let Self::Line(line) = input { Some(line.clone()) } else { None })
            .collect()
    }
}

impl Transcript {
    /// Of a run that left no files.
    pub fn new(exchanges: Vec<Exchange>, ending: Ending) -> Self {
        Self { exchanges, ending, files: BTreeMap::new() }
    }

    /// A run in memory. `reply` gives what is printed at the start or after a line, and the ending if that is
    /// the end. End of input ends it too.
    pub fn converse(
        typist: Typist,
        mut reply: impl FnMut(Option<&str>) -> (Vec<u8>, Option<Ending>),
    ) -> Self {
        let (mut exchanges, mut input) = (Vec::new(), None);
        loop {
            let (output, ending) = match &input {
                None => reply(None),
                Some(Input::Line(line)) => reply(Some(line)),
                Some(Input::End) => (Vec::new(), Some(Ending::Exited(0))),
            };
            let next = if ending.is_some() { None } else { typist(&output) };
            exchanges.push(Exchange { input, output });
            if next.is_none() {
                return Self::new(exchanges, ending.unwrap_or(Ending::Waiting));
            }
            input = next;
        }
    }
}

impl Ending {
    /// Whether the program neither crashed nor ran into a limit.
    pub fn is_sound(self) -> bool {
        matches!(self, Self::Waiting | Self::Exited(_))
    }
}
