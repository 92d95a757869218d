//! The account of one submission: the CPU time of all its runs, and the runs that are worth playing again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::model::transcript::{Ending, Input, Transcript};

/// The CPU time that a submission gets unless its suite says otherwise.
const LEAST: Duration = Duration::from_secs(60);
/// It gets this many times what the reference takes, if that is more.
const TIMES_THE_REFERENCE: f64 = 10.0;
/// The end of a failed run's output that is kept. A stack trace fits in it.
const KEPT_BYTES: usize = 16 * 1024;

/// What one case adds to a run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setup {
    pub args: Vec<String>,
    /// Files to put in the fresh folder, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
    /// Files to read back from that folder when the run is over.
    pub outputs: Vec<String>,
    /// Fixes the clock and the entropy that the program can seed a generator from, if it
    /// [`fixes_entropy`](super::Program::fixes_entropy).
    pub entropy: Option<u64>,
    /// The limits on CPU time and output start anew with each input, as the harness decides how long the run is.
    pub renews_limits: bool,
}

/// The CPU time and the number of some runs.
#[derive(Debug, Default)]
pub struct Tally(Mutex<(Duration, usize)>);

impl Tally {
    pub fn add(&self, cpu: Duration) {
        let mut sums = lock(&self.0);
        *sums = (sums.0 + cpu, sums.1 + 1);
    }
}

/// A run, with all that it takes to play it again.
#[derive(Debug, Clone)]
pub struct Record {
    pub setup: Setup,
    pub inputs: Vec<Input>,
    pub ending: Ending,
    /// What it printed last, if it failed.
    pub last_output: Vec<u8>,
}

#[derive(Debug)]
pub struct Ledger {
    /// The suite's own bound.
    limit: Option<Duration>,
    /// The runs that have no ledger, which are the references'.
    references: Arc<Tally>,
    cases: usize,
    spent: Tally,
    /// It records every run, and not only those that fail.
    keeps_all: bool,
    /// The shortest first, in an order that does not depend on which thread played what.
    records: Mutex<BTreeMap<(usize, String), Record>>,
}

impl Ledger {
    pub(super) fn new(
        limit: Option<Duration>,
        references: Arc<Tally>,
        cases: usize,
        keeps_all: bool,
    ) -> Self {
        Self { limit, references, cases, keeps_all, spent: Tally::default(), records: Mutex::default() }
    }

    pub fn is_spent(&self) -> bool {
        let ((spent, runs), (theirs, their_runs)) = (*lock(&self.spent.0), *lock(&self.references.0));
        // The reference is played once for a whole class, so its time is scaled to as many runs as these.
        let scale = runs.max(self.cases) as f64 / their_runs.max(1) as f64;
        spent >= self.limit.unwrap_or_else(|| LEAST.max(theirs.mul_f64(scale * TIMES_THE_REFERENCE)))
    }

    pub(super) fn enter(&self, setup: &Setup, transcript: &Transcript, cpu: Duration) {
        self.spent.add(cpu);
        let has_failed = matches!(transcript.ending, Ending::Crashed(_) | Ending::Exited(1..));
        if has_failed || self.keeps_all {
            let inputs: Vec<Input> =
                transcript.exchanges.iter().filter_map(|exchange| exchange.input.clone()).collect();
            let last =
                transcript.exchanges.last().filter(|_| has_failed).map_or(&[][..], |last| &last.output);
            let last_output = last[last.len().saturating_sub(KEPT_BYTES)..].to_vec();
            let key = (inputs.len(), format!("{inputs:?} {setup:?}"));
            lock(&self.records)
                .insert(key, Record { setup: setup.clone(), inputs, ending: transcript.ending, last_output });
        }
    }

    /// The recorded runs so far, the shortest first.
    pub fn records(&self) -> Vec<Record> {
        lock(&self.records).values().cloned().collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many runs of 10 seconds a submission gets in a suite of 4 cases.
    fn runs_allowed(limit: Option<u64>, reference_seconds: f64) -> usize {
        let references = Arc::new(Tally::default());
        references.add(Duration::from_secs_f64(reference_seconds));
        let ledger = Ledger::new(limit.map(Duration::from_secs), references, 4, false);
        let run = Transcript::new(Vec::new(), Ending::Waiting);
        let allowed = (0..100).take_while(|_| !ledger.is_spent());
        allowed.inspect(|_| ledger.enter(&Setup::default(), &run, Duration::from_secs(10))).count()
    }

    #[test]
    fn the_bound_is_a_minute_or_ten_times_the_reference_or_the_suites() {
        assert_eq!(runs_allowed(None, 0.01), 6);
        assert_eq!(runs_allowed(None, 2.0), 100);
        assert_eq!(runs_allowed(Some(25), 2.0), 3);
    }
}
