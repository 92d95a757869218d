//! Spreads independent pieces of work over the cores, so that the results never depend on how many there are.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::rc::Rc;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many pieces to work on at once: as many as were asked for, or else one for each core.
pub fn jobs(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// `None` for one job, and if the machine has no threads to give.
fn pool(jobs: usize) -> Option<Rc<ThreadPool>> {
    thread_local! {
        /// They are kept, as starting one takes longer than many a piece of work. Each thread has its own, so that a
        /// piece which is spread out in turn never waits behind other pieces.
        static POOLS: RefCell<BTreeMap<usize, Option<Rc<ThreadPool>>>> = RefCell::default();
    }
    let start =
        || (jobs > 1).then(|| ThreadPoolBuilder::new().num_threads(jobs).build().ok().map(Rc::new))?;
    POOLS.with_borrow_mut(|pools| pools.entry(jobs).or_insert_with(start).clone())
}

/// The results, in the order of the items. That is also the order in which they are begun.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let Some(pool) = pool(if items.len() > 1 { jobs } else { 1 }) else {
        return items.iter().map(work).collect();
    };
    let numbered = items.iter().enumerate().par_bridge().map(|(at, item)| (at, work(item)));
    pool.install(|| numbered.collect::<BTreeMap<_, _>>()).into_values().collect()
}

/// The results of two pieces of work. The first is done by the calling thread, and may be spread out in turn.
pub fn both<A, B: Send>(jobs: usize, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    let Some(pool) = pool(jobs) else { return (first(), second()) };
    let mut other = None;
    let own = pool.in_place_scope(|scope| {
        scope.spawn(|_| other = Some(second()));
        first()
    });
    (own, other.expect("a scope waits for its work"))
}
