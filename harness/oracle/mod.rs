//! What says what is right: a built-in game, an instructor's program, or expected outputs.

pub mod draws;
mod game;
mod process;
mod recorded;

use anyhow::{Result, bail};
use reference::Game;

use crate::model::ids::VariantId;
use crate::model::transcript::{Transcript, Typist};
use crate::sandbox::Runner;
use crate::suite::Suite;
use crate::suite::case::Case;
use draws::{Drawn, Draws};
#[cfg(test)]
pub use game::BuiltIn;
pub use process::{Builds, setup, unpack};

pub trait Reference: Sync {
    /// One run under these variants. However it ends, that is no error.
    fn play(&self, variants: &[VariantId], case: &Case, typist: Typist) -> Result<Transcript>;

    /// The same, with the clock and the entropy fixed where that can be done.
    fn play_with_entropy(
        &self,
        variants: &[VariantId],
        case: &Case,
        _entropy: Option<u64>,
        typist: Typist,
    ) -> Result<Transcript> {
        self.play(variants, case, typist)
    }

    /// The same, with its random numbers supplied. `None` if it cannot take them.
    fn play_with_draws(&self, _: &[VariantId], _: &Case, _: &Draws, _: Typist) -> Result<Option<Drawn>> {
        Ok(None)
    }

    /// Whether it can be fed one line at a time, with its draws supplied and its running values set.
    fn is_stepped(&self) -> bool {
        false
    }

    /// Its state machine under these variants, if it is stepped.
    fn game(&self, _: &[VariantId]) -> Result<Game> {
        bail!("the reference cannot be played step by step")
    }

    /// Builds now what would be built when it is first played.
    fn build(&self) -> Result<()> {
        Ok(())
    }
}

/// A suite's reference. `builds` keeps what is built for it, and may serve a whole class.
pub fn open<'a>(suite: &'a Suite, runner: &'a Runner, builds: &'a Builds) -> Box<dyn Reference + 'a> {
    match suite.game() {
        Some(_) => Box::new(game::BuiltIn(suite)),
        None if suite.reference.is_none() => Box::new(recorded::Recorded::new(suite)),
        None => Box::new(process::Process { suite, runner, builds }),
    }
}

/// Adds an accepted reading for each group that has a default and no member.
pub fn with_defaults(suite: &Suite, mut variants: Vec<VariantId>) -> Vec<VariantId> {
    for default in suite.variants.iter().filter(|variant| variant.default) {
        if variants.iter().all(|&id| suite[id].group != default.group) {
            let is_accepted =
                |&id: &VariantId| suite[id].breaks.is_empty() && suite[id].group == default.group;
            variants.extend(suite.variant_ids().filter(is_accepted).min_by_key(|&id| !suite[id].default));
        }
    }
    variants.sort_unstable();
    variants
}
