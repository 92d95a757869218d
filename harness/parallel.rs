//! Spreads independent pieces of work over the cores, so that the results never depend on how many there are.

use std::collections::BTreeMap;
use std::num::NonZero;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How many pieces to work on at once: as many as were asked for, or else one for each core.
pub fn jobs(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// The results, in the order of the items. That is also the order in which they are begun.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = jobs.min(items.len());
    match (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => {
            let numbered = items.iter().enumerate().par_bridge().map(|(at, item)| (at, work(item)));
            pool.install(|| numbered.collect::<BTreeMap<_, _>>()).into_values().collect()
        }
        _ => items.iter().map(work).collect(),
    }
}
