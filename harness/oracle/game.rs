//! A built-in game, played in memory.

use anyhow::{Context, Result, anyhow};
use reference::Game;

use super::Reference;
use crate::model::ids::VariantId;
use crate::model::transcript::{Ending, Transcript, Typist};
use crate::suite::Suite;
use crate::suite::case::Case;

pub struct BuiltIn<'a>(pub &'a Suite);

impl Reference for BuiltIn<'_> {
    fn is_stepped(&self) -> bool {
        true
    }

    fn game(&self, variants: &[VariantId]) -> Result<Game> {
        let flags: Vec<&str> = variants.iter().map(|&id| self.0[id].flag.as_str()).collect();
        Game::new(self.0.game().context("the reference is no built-in game")?, &flags)
            .map_err(|message| anyhow!(message))
    }

    fn play(&self, variants: &[VariantId], _: &Case, typist: Typist) -> Result<Transcript> {
        let mut events = Vec::new();
        let mut session = self.game(variants)?.start(&mut events);
        Ok(Transcript::converse(typist, |line| {
            line.into_iter().for_each(|line| session.feed(line, &mut events));
            let printed = events.drain(..).flat_map(|event| event.to_string().into_bytes()).collect();
            (printed, session.is_over().then_some(Ending::Exited(0)))
        }))
    }
}
