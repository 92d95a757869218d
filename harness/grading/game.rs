//! Plays a built-in game in memory as if it were a program, for the commands that show or test the reference.

use anyhow::{Result, anyhow};
use reference::Game;

use crate::model::transcript::{Ending, Exchange, Input, Transcript, Typist};
use crate::suite::format::Variant;

pub fn play(game: &str, variants: &[&Variant], typist: Typist) -> Result<Transcript> {
    let flags: Vec<&str> = variants.iter().map(|variant| variant.flag.as_str()).collect();
    let mut events = Vec::new();
    let mut session = Game::new(game, &flags).map_err(|message| anyhow!(message))?.start(&mut events);
    Ok(converse(typist, |line| {
        line.into_iter().for_each(|line| session.feed(line, &mut events));
        (events.drain(..).flat_map(|event| event.to_string().into_bytes()).collect(), session.is_over())
    }))
}

/// A run in memory. `reply` gives what is printed at the start or after a line, and whether that is the end.
pub fn converse(typist: Typist, mut reply: impl FnMut(Option<&str>) -> (Vec<u8>, bool)) -> Transcript {
    let (mut exchanges, mut input) = (Vec::new(), None);
    loop {
        let (output, is_over) = match &input {
            None => reply(None),
            Some(Input::Line(line)) => reply(Some(line)),
            Some(Input::End) => (Vec::new(), true),
        };
        let next = if is_over { None } else { typist(&output) };
        exchanges.push(Exchange { input, output });
        if next.is_none() {
            return Transcript::new(exchanges, if is_over { Ending::Exited(0) } else { Ending::Waiting });
        }
        input = next;
    }
}
