//! Says how a run ended.

use crate::model::transcript::Ending;

/// How a run ended, to follow a subject: "crashed with a segmentation fault".
pub fn ending(ending: Ending) -> String {
    match ending {
        Ending::Waiting => "was waiting for more input".into(),
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::Crashed(signal) => format!("crashed with {}", signal_name(signal)),
        Ending::OutOfTime => "hung: it used up its CPU time, as an endless loop does".into(),
        Ending::Stalled => "hung: it was neither working nor waiting for input".into(),
        Ending::TooMuchOutput => "flooded the screen: it printed on and on without stopping to read".into(),
        Ending::OutOfMemory => "ran out of memory".into(),
        Ending::TooManyProcesses => "started too many processes".into(),
        Ending::FileTooLarge => "wrote a file larger than the limit".into(),
        Ending::OverBudget => "used up the CPU time for all of its runs".into(),
    }
}

fn signal_name(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "a segmentation fault (it used memory that is not its own)".into(),
        libc::SIGBUS => "a bus error (it used memory that is not its own)".into(),
        libc::SIGFPE => "an arithmetic error (most often a division by zero)".into(),
        libc::SIGABRT => "an abort (a failed assertion, or damaged memory)".into(),
        libc::SIGILL | libc::SIGTRAP => "an illegal instruction".into(),
        _ => format!("signal {signal}"),
    }
}
