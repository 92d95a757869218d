//! The old judge's view of a reference and a program.

use anyhow::{Context, Result};

use crate::model::transcript::{Transcript, Typist};
use crate::old_judge::Bench;
use crate::oracle::Reference;
use crate::play::executor::Executor;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Variant;

pub struct Stage<'a> {
    suite: &'a Suite,
    reference: &'a dyn Reference,
    program: Option<&'a dyn Executor>,
}

impl<'a> Stage<'a> {
    pub fn of(suite: &'a Suite, reference: &'a dyn Reference, program: Option<&'a dyn Executor>) -> Self {
        Self { suite, reference, program }
    }
}

impl Bench for Stage<'_> {
    fn program(&self, case: &Case, typist: Typist) -> Result<Transcript> {
        self.program.context("there is no program to play")?.play(case, None, typist)
    }

    fn reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript> {
        let ids: Vec<_> =
            variants.iter().filter_map(|variant| self.suite.variant_id(&variant.flag)).collect();
        self.reference.play(&ids, case, typist)
    }
}
