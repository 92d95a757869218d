//! What stands in for a student's program while a suite is tested.

use anyhow::Result;

use super::Verifier;
use crate::grading::converse;
use crate::model::transcript::{Transcript, Typist};
use crate::old_judge::{self, Bench, Judgement};
use crate::suite::case::Case;
use crate::suite::format::Variant;

pub enum Player<'a> {
    /// The reference under these variants.
    Reference(Vec<&'a Variant>),
    /// A program that reads all that is typed, and prints nothing.
    Mute,
}

struct Rehearsal<'a> {
    verifier: &'a Verifier<'a>,
    player: &'a Player<'a>,
}

impl<'a> Verifier<'a> {
    /// The reference under one variant, or as a correct program plays.
    pub(super) fn player(&self, variant: Option<usize>) -> Player<'a> {
        let flags = old_judge::with_defaults(self.suite, Vec::from_iter(variant));
        Player::Reference(flags.into_iter().map(|at| &self.suite.variants[at]).collect())
    }

    pub(super) fn judge(&self, player: &Player, jobs: usize) -> Result<Judgement> {
        let options = old_judge::Options { jobs, atlas: self.atlas.clone(), ..old_judge::Options::default() };
        old_judge::judge(self.suite, &Rehearsal { verifier: self, player }, &options)
    }

    pub(super) fn play(&self, player: &Player, case: &Case, typist: Typist) -> Result<Transcript> {
        let transcript = match player {
            Player::Mute => converse(typist, |_| (Vec::new(), false)),
            Player::Reference(variants) => self.stage.play_reference(variants, case, typist)?,
        };
        self.watch.read(&transcript);
        Ok(transcript)
    }
}

impl Bench for Rehearsal<'_> {
    fn program(&self, case: &Case, typist: Typist) -> Result<Transcript> {
        self.verifier.play(self.player, case, typist)
    }

    fn reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript> {
        self.verifier.stage.reference(variants, case, typist)
    }
}
