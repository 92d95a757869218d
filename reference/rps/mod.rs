//! The order of play in the three Rock-Paper-Scissors programs.

mod event;
mod flags;
mod rules;
mod wording;

pub use event::Event;
use flags::F;
pub use flags::{FLAGS, Flags, parse_flags};
use rules::{PAPER, ROCK, SCISSORS};

use crate::{Umpire, number};

type Emit<'a> = &'a mut dyn Umpire;

/// The handout's three steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Menu,
    Codes,
    Game,
}

impl Program {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "rps-1" => Some(Self::Menu),
            "rps-2" => Some(Self::Codes),
            "rps" => Some(Self::Game),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Session {
    program: Program,
    pub flags: Flags,
    round: i64,
    /// The user's choice and the computer's pick in the round before.
    last: Option<(i64, i64)>,
    /// The prompt that waits for a line; `None` once the run is over.
    prompt: Option<Event>,
    just_refused: bool,
    /// The present question has had one answer, and comes once more.
    has_asked: bool,
}

impl Session {
    pub fn start(program: Program, flags: Flags, out: Emit) -> Self {
        let mut session = Self {
            program,
            flags,
            round: 0,
            last: None,
            prompt: None,
            just_refused: false,
            has_asked: false,
        };
        session.next_round(out);
        session
    }

    pub fn is_over(&self) -> bool {
        self.prompt.is_none()
    }

    pub fn feed(&mut self, line: &str, out: Emit) {
        let Some(prompt) = self.prompt.take() else { return };
        let letters = match self.flags.first(&[F::AgainByLetters, F::AgainByCapitals]) {
            Some(F::AgainByLetters) => Some(["n", "y"]),
            other => other.map(|_| ["N", "Y"]),
        };
        let number = match letters.filter(|_| matches!(prompt, Event::AskAgain { .. })) {
            Some(letters) if letters.contains(&line) => Some(i64::from(line == letters[1])),
            Some(_) => number::whole(line).map(|number| if number == 0 || number == 1 { -1 } else { number }),
            None => number::whole(line),
        };
        let refusal = match (prompt, number) {
            (_, None) => Some(Event::Unreadable),
            (Event::AskChoice { .. }, Some(choice)) => self.choose(choice, out),
            (_, Some(answer)) => self.answer(answer, out),
        };
        self.just_refused = refusal.is_some();
        if let Some(refusal) = refusal {
            tell(out, refusal);
            self.ask(prompt, out);
        }
    }

    fn ask(&mut self, prompt: Event, out: Emit) {
        tell(out, prompt);
        self.prompt = Some(prompt);
    }

    fn next_round(&mut self, out: Emit) {
        self.round += 1;
        if !(self.flags.on(F::NoMenu) || self.round > 1 && self.flags.on(F::MenuOnce)) {
            tell(out, Event::Menu { round: self.round });
        }
        self.ask(Event::AskChoice { round: self.round }, out);
    }

    /// Plays a choice, or returns its refusal.
    fn choose(&mut self, choice: i64, out: Emit) -> Option<Event> {
        let flags = &self.flags;
        let lowest = ROCK - i64::from(flags.on(F::ChoiceZeroAllowed));
        let highest = SCISSORS + i64::from(flags.on(F::ChoiceFourAllowed));
        let unchecked = flags.on(F::ChoiceUnchecked) || self.just_refused && flags.on(F::ChoiceCheckedOnce);
        let is_taken = unchecked || (lowest..=highest).contains(&choice);
        if !out.decide(Some("ask-choice"), is_taken) {
            return Some(Event::BadChoice);
        }
        self.has_asked = flags.on(F::ChoiceReadTwice) && !self.has_asked;
        if self.has_asked {
            self.ask(Event::AskChoice { round: self.round }, out);
            return None;
        }
        let results = [ROCK, PAPER, SCISSORS].map(|pick| rules::winner(choice, pick, flags));
        match self.program {
            Program::Menu => tell(out, Event::Selected(choice + i64::from(flags.on(F::SelectionShifted)))),
            Program::Codes => {
                tell(out, Event::Codes { choice, results, order: flags.number(F::Order).unwrap_or(123) })
            }
            Program::Game => {
                let (round, pick) = (self.round, rules::pick(choice, self.last, flags));
                let last = self.last.replace((choice, pick)).map(|(users, _)| users);
                tell(
                    out,
                    Event::Round {
                        round,
                        choice,
                        last,
                        pick,
                        result: rules::winner(choice, pick, flags),
                        results,
                    },
                );
                // Another program may play on, as after a tie, or end, without waiting for an answer. After a
                // bad choice it has only given up.
                if out.decide(Some("quit"), false) {
                    self.next_round(out);
                } else if !is_taken || out.decide(Some("ask-again"), true) {
                    self.ask(Event::AskAgain { round }, out);
                }
            }
        }
        None
    }

    /// Acts on the answer to "play again", or returns its refusal.
    fn answer(&mut self, answer: i64, out: Emit) -> Option<Event> {
        let again = match answer {
            0 => Some(self.flags.on(F::NeverStops)),
            1 => Some(true),
            2 if self.flags.on(F::TwoIsYes) => Some(true),
            _ if self.flags.on(F::OtherIsYes) => Some(true),
            _ => self.flags.on(F::OtherIsNo).then_some(false),
        };
        if !out.decide(None, again.is_some()) {
            return Some(Event::BadAgain);
        }
        // A program that asks again after yes may do so after no too.
        self.has_asked = self.flags.on(F::AsksTwice)
            && !self.has_asked
            && (answer != 0 || out.decide(Some("quit"), false));
        if self.has_asked {
            self.ask(Event::AskAgain { round: self.round }, out);
            return None;
        }
        let may_go_on = self.flags.number(F::RoundsLimit).is_none_or(|limit| self.round < limit);
        let goes_on = match again {
            Some(again) => out.decide(None, again && may_go_on),
            None => out.allow(true),
        };
        if goes_on {
            tell(out, Event::Again { round: self.round });
            self.next_round(out);
        } else {
            tell(out, Event::Quit);
        }
        None
    }
}

fn tell(out: Emit, event: Event) {
    out.hear(event.into());
}
