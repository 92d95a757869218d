//! What stands in for a student's program while a suite is tested.

use anyhow::Result;

use super::Verifier;
use crate::model::ids::VariantId;
use crate::model::transcript::{Transcript, Typist};
use crate::oracle;
use crate::play::executor::Executor;
use crate::suite::case::Case;

/// The reference under some variants. What it prints is watched for the suite's patterns.
pub struct Watched<'a> {
    verifier: &'a Verifier<'a>,
    variants: Vec<VariantId>,
}

/// A program that reads all that is typed, and prints nothing.
pub struct Mute;

impl Verifier<'_> {
    /// The reference under one variant, or as a correct program plays.
    pub(super) fn player(&self, variant: Option<VariantId>) -> Watched<'_> {
        Watched { verifier: self, variants: oracle::with_defaults(self.suite, Vec::from_iter(variant)) }
    }
}

impl Executor for Watched<'_> {
    fn play(&self, case: &Case, entropy: Option<u64>, typist: Typist) -> Result<Transcript> {
        let transcript =
            self.verifier.judge.reference.play_with_entropy(&self.variants, case, entropy, typist)?;
        self.verifier.watch.read(&transcript);
        Ok(transcript)
    }

    fn fixes_entropy(&self) -> bool {
        true
    }
}

impl Executor for Mute {
    fn play(&self, _: &Case, _: Option<u64>, typist: Typist) -> Result<Transcript> {
        Ok(Transcript::converse(typist, |_| (Vec::new(), None)))
    }
}
