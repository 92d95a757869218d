//! The two sides of a dialogue: what is typed, and what is printed in answer.

use std::io;

use super::Typist;
use super::terminal::{Modes, Terminal};
use crate::model::transcript::{Ending, Exchange, Input, Transcript};

/// How much of a flood is kept: enough to show what repeats.
const FLOOD_KEPT: usize = 8 * 1024;
/// So many ends of input are queued at once, so that a loop that ignores them reaches its limit soon.
const ENDS_AT_ONCE: usize = 200;

const ANNOUNCEMENT: u8 = 0x05;

pub struct Talk<'a> {
    pub terminal: &'a Terminal,
    typist: Typist<'a>,
    done: Vec<Exchange>,
    current: Exchange,
    /// The typist's answer, from when it is asked until the program takes it.
    answer: Option<Option<Input>>,
    /// The rest of the current line.
    untyped: Vec<u8>,
    /// A single key has been typed without its Enter, which the program may not want.
    holds_enter: bool,
    /// The program takes single keys, and so may echo them itself.
    may_echo: bool,
    /// Something has been typed on the terminal that may not have been read.
    queued: bool,
    printed: usize,
    limit: usize,
    /// The limit holds for the output after each input, and not for all of it.
    pub renews_limit: bool,
    /// The program's hooks move a fixed clock on with each line, so they are told how many there have been.
    counts_lines: bool,
    /// Whether a read has been announced and not yet served. `None` if the program announces none.
    pub announced: Option<bool>,
}

/// What is typed for a line at first. A program that takes single keys gets a line of one key with no Enter.
pub fn keys(line: &str, modes: Modes) -> Vec<u8> {
    line.bytes().chain((modes.by_line || line.len() != 1).then_some(b'\n')).collect()
}

impl<'a> Talk<'a> {
    pub fn new(terminal: &'a Terminal, typist: Typist<'a>, limit: usize, counts_lines: bool) -> Self {
        let current = Exchange { input: None, output: Vec::new() };
        let (done, untyped) = (Vec::new(), Vec::new());
        Self {
            terminal,
            typist,
            done,
            current,
            answer: None,
            untyped,
            holds_enter: false,
            may_echo: false,
            queued: false,
            printed: 0,
            limit,
            renews_limit: false,
            counts_lines,
            announced: None,
        }
    }

    /// Takes in what has been printed, and says whether there was any.
    pub fn listen(&mut self) -> io::Result<bool> {
        let room = self.limit.saturating_sub(self.charged());
        let count = self.terminal.drain(&mut self.current.output, room)?;
        self.printed += count;
        let output = &mut self.current.output;
        if self.announced.is_some() && output[output.len() - count..].contains(&ANNOUNCEMENT) {
            output.retain(|&byte| byte != ANNOUNCEMENT);
            self.announced = Some(true);
        }
        Ok(count > 0)
    }

    pub fn has_unread(&mut self) -> bool {
        self.queued = self.queued && self.terminal.has_unread();
        self.queued
    }

    /// The terminal, in order to type on it.
    pub fn keyboard(&mut self) -> &'a Terminal {
        self.queued = true;
        self.announced = self.announced.and(Some(false));
        self.terminal
    }

    pub fn printed(&self) -> usize {
        self.printed
    }

    fn charged(&self) -> usize {
        if self.renews_limit { self.current.output.len() } else { self.printed }
    }

    pub fn flooded(&self) -> bool {
        self.charged() > self.limit
    }

    /// Whether the present turn alone has printed a good part of what a whole run may.
    pub fn is_gushing(&self) -> bool {
        self.current.output.len() > self.limit / 8
    }

    /// How many inputs the program has taken.
    pub fn inputs(&self) -> usize {
        self.done.len()
    }

    /// Whether the next read is served without asking the typist.
    pub fn mid_input(&self) -> bool {
        !self.untyped.is_empty() || self.wants_enter() || self.current.input == Some(Input::End)
    }

    /// A program that reads on after a single key wants the rest of that line, unless it has begun a new one.
    fn wants_enter(&self) -> bool {
        self.holds_enter && !self.current.output.contains(&b'\n')
    }

    /// The typist's next input. Asking again gives the same until it is [`Talk::accept`]ed.
    pub fn ask(&mut self, modes: Modes) -> Option<&Input> {
        if self.answer.is_none() {
            self.tidy(modes);
            if self.counts_lines {
                let _ = self.terminal.show_count((self.done.len() + 1) as u16);
            }
        }
        self.answer.get_or_insert_with(|| (self.typist)(&self.current.output)).as_ref()
    }

    /// Begins the exchange of the input that was asked for. False if there is none.
    pub fn accept(&mut self, modes: Modes) -> bool {
        let Some(input) = self.answer.take().flatten() else { return false };
        if let Input::Line(line) = &input {
            self.untyped = keys(line, modes);
        }
        self.holds_enter = self.untyped.last().is_some_and(|&key| key != b'\n');
        self.may_echo = !modes.by_line;
        self.current.output.shrink_to_fit();
        let next = Exchange { input: Some(input), output: Vec::new() };
        self.done.push(std::mem::replace(&mut self.current, next));
        true
    }

    /// What a waiting program is to read now, which is empty at the end of input. `None` stops it.
    pub fn due(&mut self, modes: Modes) -> Option<&[u8]> {
        if !self.mid_input() {
            self.ask(modes);
            if !self.accept(modes) {
                return None;
            }
        } else if self.untyped.is_empty() && std::mem::take(&mut self.holds_enter) {
            self.untyped.push(b'\n');
        }
        Some(&self.untyped)
    }

    /// Notes that so many bytes of what was due have been handed over.
    pub fn handed_over(&mut self, count: usize) {
        self.untyped.drain(..count);
    }

    /// Types what is due to a waiting program. False if it is to be stopped.
    pub fn type_due(&mut self, modes: Modes) -> io::Result<bool> {
        let terminal = self.keyboard();
        match self.due(modes) {
            None => return Ok(false),
            Some([]) => terminal.type_end(if modes.by_line { ENDS_AT_ONCE } else { 1 })?,
            Some(text) => {
                let count = terminal.type_piece(text, modes)?;
                self.handed_over(count);
            }
        }
        Ok(true)
    }

    pub fn finish(mut self, ending: Ending) -> Transcript {
        if self.answer.is_none() {
            self.tidy(self.terminal.modes());
        }
        if matches!(ending, Ending::TooMuchOutput) {
            self.current.output.truncate(FLOOD_KEPT);
        }
        self.current.output.shrink_to_fit();
        self.done.push(self.current);
        Transcript::new(self.done, ending)
    }

    /// Takes out what only the program's terminal settings have put in.
    fn tidy(&mut self, modes: Modes) {
        let output = &mut self.current.output;
        if modes.added_returns {
            let before_newline = |at: usize| output[at..].starts_with(b"\r\n");
            *output = (0..output.len()).filter(|&at| !before_newline(at)).map(|at| output[at]).collect();
        }
        if std::mem::take(&mut self.may_echo)
            && let Some(Input::Line(line)) = &self.current.input
            && let Some(rest) = output.strip_prefix(line.as_bytes())
            && let Some(rest) = rest.strip_prefix(b"\r\n").or(rest.strip_prefix(b"\n"))
        {
            *output = rest.to_vec();
        }
    }
}
