//! Games of chance.

use anyhow::Result;

use super::cases::{Examiner, Marked};
use super::executor::Executor;
use super::key::{Key, Route};
use crate::model::ids::{CaseId, VariantId};
use crate::model::transcript::Transcript;
use crate::read::printout::Printout;

#[derive(Debug)]
pub enum Chance {}

impl Chance {
    pub fn find(_: &Examiner, _: &[Route]) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn first_runs(&self) -> Vec<Printout> {
        match *self {}
    }

    pub fn probes(&self) -> impl Iterator<Item = (CaseId, &Printout)> {
        std::iter::empty()
    }

    pub fn play(&self, _: &Examiner, _: &Key, _: &dyn Executor) -> Result<(Vec<usize>, Vec<Transcript>)> {
        match *self {}
    }

    pub(super) fn mark(
        &self,
        _: &Examiner,
        _: &Key,
        _: &[VariantId],
        _: &[usize],
        _: &[Transcript],
        _: bool,
    ) -> Result<Marked> {
        match *self {}
    }
}
