//! The limits in the units that are measured, and the verdict when one is passed.

use std::time::Duration;

use super::observed::Usage;
use crate::model::limits::Limits;
use crate::model::transcript::Ending;

const MB: u64 = 1024 * 1024;
/// The sanitizers take this many times the CPU time and memory.
const SANITIZER_FACTOR: u32 = 4;
const THREADS_PER_PROCESS: u64 = 16;
/// A program that has this many threads before it reads is a virtual machine, such as Java's.
const VIRTUAL_MACHINE_THREADS: u64 = 12;
/// Its start, with a compiler running inside it, may take this many times the CPU time.
const VIRTUAL_MACHINE_FACTOR: u32 = 3;
/// A run whose CPU time is renewed is given up when it has had this many times the limit.
const MOST_RENEWALS: u32 = 20;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub processes: u64,
    pub files: u64,
    pub output: usize,
}

impl Budget {
    pub fn for_run(limits: &Limits, sanitized: bool) -> Self {
        let factor = if sanitized { SANITIZER_FACTOR } else { 1 };
        Self {
            cpu: Duration::from_secs_f64(limits.cpu_seconds) * factor,
            wall: Duration::from_secs_f64(limits.wall_seconds),
            memory: limits.memory_mb * MB * u64::from(factor),
            stack: limits.stack_mb * MB,
            processes: limits.processes,
            files: limits.files_mb * MB,
            output: limits.output_kb as usize * 1024,
        }
    }

    pub fn for_build(limits: &Limits) -> Self {
        Self {
            cpu: Duration::from_secs_f64(limits.build_cpu_seconds),
            wall: Duration::from_secs_f64(limits.build_wall_seconds),
            memory: limits.build_memory_mb * MB,
            stack: Limits::default().stack_mb * MB,
            // A compiler is several processes, however few the program is allowed.
            processes: limits.processes.max(Limits::default().processes),
            files: limits.build_files_mb * MB,
            output: limits.build_output_kb as usize * 1024,
        }
    }

    /// More CPU seconds than any run is allowed, for the kernel to enforce should the harness be stopped.
    pub fn cpu_backstop(&self, renews: bool) -> u64 {
        (self.cpu * (1 + if renews { MOST_RENEWALS } else { VIRTUAL_MACHINE_FACTOR })).as_secs() + 2
    }
}

/// Holds one run against its budget.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    /// The CPU time last seen before the first read, or at the last renewal.
    start: Duration,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, start: Duration::ZERO }
    }

    /// Starts the limit on CPU time anew, from the time that has been used.
    pub fn renew(&mut self, used: Duration) -> Option<Ending> {
        self.start = used;
        (used > self.budget.cpu * MOST_RENEWALS).then_some(Ending::OverBudget)
    }

    pub fn check(&mut self, usage: Usage, has_read: bool) -> Option<Ending> {
        let budget = &self.budget;
        let allowed = if has_read {
            self.start + budget.cpu
        } else {
            self.start = usage.cpu;
            let virtual_machine = usage.tasks >= usage.processes + VIRTUAL_MACHINE_THREADS;
            budget.cpu * if virtual_machine { VIRTUAL_MACHINE_FACTOR } else { 1 }
        };
        if usage.processes > budget.processes || usage.tasks > budget.processes.max(16) * THREADS_PER_PROCESS
        {
            Some(Ending::TooManyProcesses)
        } else if usage.memory > budget.memory {
            Some(Ending::OutOfMemory)
        } else {
            (usage.cpu > allowed).then_some(Ending::OutOfTime)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(seconds: f64, tasks: u64) -> Usage {
        Usage { cpu: Duration::from_secs_f64(seconds), memory: MB, processes: 1, tasks }
    }

    fn meter() -> Meter {
        Meter::new(Budget::for_run(&Limits { cpu_seconds: 1.0, ..Limits::default() }, false))
    }

    #[test]
    fn a_slow_start_is_not_charged_to_the_dialogue() {
        let mut meter = meter();
        assert_eq!(meter.check(after(0.9, 1), false), None);
        assert_eq!(meter.check(after(1.8, 1), true), None);
        assert_eq!(meter.check(after(2.0, 1), true), Some(Ending::OutOfTime));
    }

    #[test]
    fn a_renewed_limit_holds_for_each_input_until_the_run_is_given_up() {
        let mut meter = meter();
        assert_eq!(meter.renew(Duration::from_secs(5)), None);
        assert_eq!(meter.check(after(5.9, 1), true), None);
        assert_eq!(meter.check(after(6.1, 1), true), Some(Ending::OutOfTime));
        assert_eq!(meter.renew(Duration::from_secs(21)), Some(Ending::OverBudget));
    }

    #[test]
    fn only_a_virtual_machine_may_start_more_slowly() {
        assert_eq!(meter().check(after(2.5, 1), false), Some(Ending::OutOfTime));
        assert_eq!(meter().check(after(2.5, 18), false), None);
        assert_eq!(meter().check(after(3.1, 18), false), Some(Ending::OutOfTime));
    }
}
