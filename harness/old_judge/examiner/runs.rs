//! Asks the bench for runs, on several cores where it helps, and never for the same run twice.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::old_judge::typist::{Plan, Seen};
use crate::old_judge::{Bench, locked};
use crate::suite::case::Case;

/// How much output is remembered. Past it, a run that is needed again is played again.
const MEMORY: usize = 6 << 20;

pub struct Runs<'a> {
    bench: &'a dyn Bench,
    jobs: usize,
    seen: Mutex<HashMap<(String, Plan), Arc<Seen>>>,
    /// Runs that hit a limit. Any run that starts with the same lines would.
    runaways: Mutex<Vec<(String, Plan, Arc<Seen>)>>,
    bytes: AtomicUsize,
}

impl<'a> Runs<'a> {
    pub fn new(bench: &'a dyn Bench, jobs: usize) -> Self {
        Self { bench, jobs, seen: Mutex::default(), runaways: Mutex::default(), bytes: AtomicUsize::new(0) }
    }

    pub fn play(&self, case: &Case, plan: &Plan) -> Result<Arc<Seen>> {
        let key = (case.setup_key(), plan.clone());
        let leads_there = |(setup, known, seen): &&(String, Plan, Arc<Seen>)| {
            let is_plain =
                seen.closings == 0 && known.blank_after == plan.blank_after && known.pauses == plan.pauses;
            *setup == key.0 && is_plain && plan.inputs.starts_with(&known.inputs[..seen.last_step()])
        };
        let runaway = locked(&self.runaways).iter().find(leads_there).map(|(.., seen)| seen.clone());
        if let Some(seen) = runaway.or_else(|| locked(&self.seen).get(&key).cloned()) {
            return Ok(seen);
        }
        let seen = Arc::new(self.afresh(case, plan)?);
        if seen.ran_away() {
            locked(&self.runaways).push((key.0.clone(), plan.clone(), seen.clone()));
        }
        let size: usize = seen.windows.iter().map(|window| window.raw.len()).sum();
        if self.bytes.fetch_add(size, Ordering::Relaxed) < MEMORY {
            locked(&self.seen).insert(key, seen.clone());
        }
        Ok(seen)
    }

    /// A run that is neither remembered nor taken from memory.
    pub fn afresh(&self, case: &Case, plan: &Plan) -> Result<Seen> {
        plan.play(|typist| self.bench.program(case, typist))
    }

    /// Works on the items in parallel, starting them in order, until one gives `false` or an error.
    /// Returns the first error.
    pub fn each<T: Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<bool> + Sync,
    ) -> Option<anyhow::Error> {
        let (next, error) = (AtomicUsize::new(0), Mutex::new(None));
        let worker = || {
            while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                let outcome = work(item);
                if !matches!(outcome, Ok(true)) {
                    next.store(items.len(), Ordering::Relaxed);
                    let mut first = locked(&error);
                    *first = first.take().or(outcome.err());
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.jobs.min(items.len()) {
                scope.spawn(worker);
            }
            worker();
        });
        locked(&error).take()
    }
}
