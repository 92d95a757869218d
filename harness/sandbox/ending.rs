//! What a program's own end means, and when it is not the program's doing.

use anyhow::{Result, bail};

use super::Ready;
use super::workspace::Workspace;
use crate::model::transcript::{Ending, Transcript};

const FAULTS: [i32; 7] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT, libc::SIGXCPU, libc::SIGXFSZ];
/// With less room than this on the disk, a failure says nothing about the program.
const LEAST_ROOM: u64 = 256 * 1024;

/// Names a limit that the kernel enforced, and a crash that a wrapper passed on as a shell does.
pub fn interpret(ending: Ending, is_script: bool) -> Ending {
    match ending {
        Ending::Exited(status) if is_script && FAULTS.contains(&(status - 128)) => {
            interpret(Ending::Crashed(status - 128), false)
        }
        Ending::Crashed(libc::SIGXCPU) => Ending::OutOfTime,
        Ending::Crashed(libc::SIGXFSZ) => Ending::FileTooLarge,
        other => other,
    }
}

/// A compiler's driver only tells of the limit that one of its stages has met, and removes the file.
pub fn of_build(ending: Ending, output: &[u8]) -> Ending {
    let told = |line: &str| {
        line.contains("File size limit exceeded") && !line.contains(".c:") && !line.contains('|')
    };
    match ending {
        Ending::Exited(1..) if String::from_utf8_lossy(output).lines().any(told) => Ending::FileTooLarge,
        other => other,
    }
}

/// Turns a run that failed for want of disk, or that never got going, into the harness's own error.
pub fn blame_machine(transcript: &Transcript, ready: &Ready, workspace: &Workspace) -> Result<()> {
    let Ending::Exited(status @ 1..) = transcript.ending else { return Ok(()) };
    if rustix::fs::statvfs(&workspace.folder)
        .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_ROOM)
    {
        bail!("the disk that holds the scratch folders is full; make room, or set TMPDIR to another");
    }
    // Shells and the loader end with these when they cannot get at what they were to run.
    if let (126 | 127, [opening]) = (status, &transcript.exchanges[..]) {
        let output = String::from_utf8_lossy(&opening.output);
        let refused = |line: &&str| {
            line.contains("error while loading shared libraries")
                || ready.access.is_script
                    && (line.ends_with("Permission denied") || line.ends_with("not found"))
        };
        if let Some(line) = output.lines().rfind(refused) {
            bail!(
                "{} did not get going: {line}\nIt runs in an empty folder, and can read little else. Have a \
                 script find its files with $(dirname \"$0\"), and name any that lie elsewhere with --allow-read",
                ready.program.path.display()
            );
        }
    }
    Ok(())
}
