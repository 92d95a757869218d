//! Where the program that is being graded runs.

use anyhow::Result;

#[cfg(test)]
use crate::model::transcript::Ending;
use crate::model::transcript::{Transcript, Typist};
use crate::suite::case::Case;

pub trait Executor: Sync {
    /// One run, with the case's arguments and files. `entropy` fixes the clock and whatever else could seed a
    /// generator, where that can be done.
    fn play(&self, case: &Case, entropy: Option<u64>, typist: Typist) -> Result<Transcript>;

    /// Whether `entropy` has its effect on this program.
    fn fixes_entropy(&self) -> bool {
        false
    }
}

/// A program for tests, with no compiler and no process: a function from all lines typed so far to what is
/// printed after the last of them, and how the program ends there, if it does.
#[cfg(test)]
pub struct Scripted<F>(pub F);

#[cfg(test)]
impl<F: Fn(&[String]) -> (String, Option<Ending>) + Sync> Executor for Scripted<F> {
    fn play(&self, _: &Case, _: Option<u64>, typist: Typist) -> Result<Transcript> {
        let mut lines = Vec::new();
        Ok(Transcript::converse(typist, |line| {
            lines.extend(line.map(str::to_owned));
            let (printed, ending) = self.0(&lines);
            (printed.into_bytes(), ending)
        }))
    }
}
