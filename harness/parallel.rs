//! Spreads independent pieces of work over the cores, so that the results never depend on how many there are.

use std::num::NonZero;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How many pieces to work on at once: as many as were asked for, or else one for each core.
pub fn jobs(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// The results, in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = jobs.min(items.len());
    match (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()) {
        // Pieces differ in length, so each is handed out alone.
        Some(Ok(pool)) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        _ => items.iter().map(work).collect(),
    }
}
