//! The reference games, as state machines that turn typed lines into events.
//!
//! The interface is the same for every game, so that its user needs to know none of them.
//!
//! ```
//! let mut events = Vec::new();
//! let mut session = reference::Game::new("rps-1", &[])?.start(&mut events);
//! session.feed("2", &mut events);
//! let last = events.last().unwrap();
//! assert_eq!((last.tag(), last.value("choice")), ("selected", Some(2)));
//! assert_eq!(last.to_string(), "You have selected Paper\n");
//! assert!(session.is_over());
//! # Ok::<(), String>(())
//! ```

mod flags;
mod gehntoo;
mod number;
mod random;
mod rps;
mod umpire;

use std::fmt;

pub use flags::Flag;
/// For the harness alone: it may change in any release.
#[doc(hidden)]
pub use umpire::Umpire;

/// A game under one choice of readings and mistakes.
#[derive(Debug, Clone)]
pub struct Game(ByGame<gehntoo::Flags, (rps::Program, rps::Flags)>);

/// One run of a game.
#[derive(Debug, Clone)]
pub struct Session(ByGame<gehntoo::Session, rps::Session>);

/// Something that happens in a game. It displays as the words that the game prints for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event(ByGame<gehntoo::Event, rps::Event>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum ByGame<G, R> {
    Gehntoo(G),
    Rps(R),
}

impl Game {
    /// The names of the games.
    pub const NAMES: &[&str] = &["gehntoo", "rps", "rps-1", "rps-2"];

    /// The flags that the named game takes; none if there is no such game.
    pub fn flags(name: &str) -> &'static [Flag] {
        match name {
            "gehntoo" => gehntoo::FLAGS,
            _ if rps::Program::named(name).is_some() => rps::FLAGS,
            _ => &[],
        }
    }

    /// The named game under `flags`, each `name` or `name=number`. The error is a sentence.
    pub fn new(name: &str, flags: &[&str]) -> Result<Self, String> {
        if name == "gehntoo" {
            return Ok(Self(ByGame::Gehntoo(flags::Set::parse(gehntoo::FLAGS, flags)?)));
        }
        let program = rps::Program::named(name).ok_or_else(|| format!("there is no game named `{name}`"))?;
        Ok(Self(ByGame::Rps((program, rps::parse_flags(flags)?))))
    }

    /// Starts a run, and adds what happens before the first read to `events`.
    pub fn start(&self, events: &mut Vec<Event>) -> Session {
        Session(match &self.0 {
            ByGame::Gehntoo(flags) => ByGame::Gehntoo(gehntoo::Session::start(flags.clone(), events)),
            ByGame::Rps((program, flags)) => {
                ByGame::Rps(rps::Session::start(*program, flags.clone(), events))
            }
        })
    }
}

impl Session {
    /// Types a line, and adds what happens to `events`. Unless the run ends, the last event is a prompt.
    pub fn feed(&mut self, line: &str, events: &mut Vec<Event>) {
        self.feed_beside(line, events);
    }

    /// Types a line, and lets an umpire steer what follows.
    #[doc(hidden)]
    pub fn feed_beside(&mut self, line: &str, umpire: &mut dyn Umpire) {
        match &mut self.0 {
            ByGame::Gehntoo(session) => session.feed(line, umpire),
            ByGame::Rps(session) => session.feed(line, umpire),
        }
    }

    /// Goes on from here under the flags of `game`, which is the same game.
    #[doc(hidden)]
    pub fn switch_to(&mut self, game: &Game) {
        match (&mut self.0, &game.0) {
            (ByGame::Gehntoo(session), ByGame::Gehntoo(flags)) => session.flags = flags.clone(),
            (ByGame::Rps(session), ByGame::Rps((_, flags))) => session.flags = flags.clone(),
            _ => {}
        }
    }

    /// Whether the run has ended.
    pub fn is_over(&self) -> bool {
        match &self.0 {
            ByGame::Gehntoo(session) => session.is_over(),
            ByGame::Rps(session) => session.is_over(),
        }
    }
}

impl Event {
    /// The kind of event, such as `player-over`.
    pub fn tag(&self) -> &'static str {
        match &self.0 {
            ByGame::Gehntoo(event) => event.kind.tag(),
            ByGame::Rps(event) => event.tag(),
        }
    }

    /// One of the event's numbers, such as `height`.
    pub fn value(&self, name: &str) -> Option<i64> {
        match &self.0 {
            ByGame::Gehntoo(event) => event.value(name),
            ByGame::Rps(event) => event.value(name),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            ByGame::Gehntoo(event) => event.fmt(f),
            ByGame::Rps(event) => event.fmt(f),
        }
    }
}
