//! Decides verdicts. Nothing here does I/O: every run is asked of a [`Bench`].
//!
//! A case is played on a [`route`], the [`matcher`] marks the output, and [`assess`] says whose fault a miss
//! is. The [`examiner`] picks further routes, and adopts the variants that explain what it sees.

mod assess;
mod causes;
mod describe;
mod evidence;
mod examiner;
pub mod explore;
mod matcher;
mod route;
mod score;
mod script;
pub mod signs;
mod trail;
mod typist;
mod window;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::model::transcript::{Input, Transcript, Typist};
pub use crate::report::results::{DecidingRun as Run, Judgement};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::{Compare, Variant};
pub use describe::ending;
use examiner::Examiner;
pub use route::Atlas;
use route::{Oracle, Wish};

/// Where programs run.
pub trait Bench: Sync {
    /// Plays the program that is being graded.
    fn program(&self, case: &Case, typist: Typist) -> Result<Transcript>;

    /// Plays an outside reference under these variants. A built-in game is never asked for.
    fn reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript>;
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// In place of the suite's comparison.
    pub compare: Option<Compare>,
    /// The rules whose verdicts are wanted; all, if empty.
    pub rules: Vec<String>,
    /// How many runs may be asked for at once.
    pub jobs: usize,
    /// Shared by all programs that are judged with one suite.
    pub atlas: Arc<Atlas>,
}

/// A case's first route, as the reference plays it under its default readings.
#[derive(Debug)]
pub struct Example {
    pub inputs: Vec<Input>,
    pub transcript: Transcript,
}

pub fn judge(suite: &Suite, bench: &dyn Bench, options: &Options) -> Result<Judgement> {
    let mut examiner = Examiner::new(suite, bench, options);
    let verdicts = examiner.examine_all()?;
    score::judgement(&examiner, verdicts)
}

/// `None` if the reference never gets to the case's situation.
pub fn example(suite: &Suite, bench: &dyn Bench, case: &Case) -> Result<Option<Example>> {
    Ok(Oracle::new(suite, bench, &Atlas::default())
        .find(case, &Wish::plain(suite))?
        .map(|route| Example { inputs: route.script.inputs.clone(), transcript: route.script.transcript() }))
}

/// What a lock guards here is a cache, which a panic elsewhere leaves whole.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
