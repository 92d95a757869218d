//! What each system reports about a running program, in terms that are the same on all of them.

use std::time::Duration;

/// What a program and all that it started have used.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub processes: u64,
    /// Threads, and dead processes that nobody has waited for.
    pub tasks: u64,
}

/// What a program and all that it started are doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux shows what a sleeper waits for"))]
pub enum Activity {
    Busy,
    /// One thread waits for the terminal while another works.
    BusyAndReading,
    /// All are asleep, and one waits for the terminal.
    Reading,
    /// An event loop waits for the terminal, and also for a timer that is this long.
    ReadingOrTimer(Duration),
    /// All are asleep, and one will wake by itself.
    Resting,
    /// All are asleep, and nothing will wake them.
    Stuck,
    /// All are asleep, and the system does not say why.
    Asleep,
}

/// What came of a system call that the kernel held for the harness.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux holds system calls"))]
pub enum Served {
    Done,
    /// It reads, but has other threads or processes that may not have had their say.
    LookSoon,
    /// It reads, and the typist has no more.
    Stop,
    /// It sleeps again and again, and never reads.
    Dozing,
}
