//! A program's processes from their start to their end: the part that is the same on every system.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::launch::{EXEC, Plan};
use super::observed::Usage;
use super::system::{self, Supervisor};
use super::workspace::Workspace;
use super::{Ready, Setup};
use crate::model::transcript::Ending;

/// A flush takes microseconds. The rest is for a busy machine.
const TIME_TO_FLUSH: Duration = Duration::from_millis(500);

/// What a system hands back for a process that it has started.
pub struct Started {
    pub pid: libc::pid_t,
    /// Becomes readable when the process ends.
    pub exit: Option<OwnedFd>,
    pub supervisor: Option<Supervisor>,
}

/// A running program. Dropping it kills all its processes.
pub struct Running<'a> {
    pub started: Started,
    /// Until it has been ended.
    workspace: Option<&'a Workspace>,
}

impl<'a> Running<'a> {
    pub fn start(ready: &Ready, workspace: &'a Workspace, setup: &Setup) -> Result<Self> {
        let plan = Plan::new(ready, workspace, setup)?;
        let mut tries = 0;
        loop {
            let (step, code) = match ready.system.start(&plan, workspace) {
                Ok(started) => return Ok(Self { started, workspace: Some(workspace) }),
                Err(failure) => failure,
            };
            workspace.slot.clear();
            tries += 1;
            // A process that another thread is starting holds, for a moment, any file just written.
            if matches!(code, libc::ETXTBSY | libc::EAGAIN) && tries < 100 {
                std::thread::sleep(Duration::from_millis(10));
                continue;
            }
            let advice = match (step, code) {
                (EXEC, libc::ENOENT) => "it, or the interpreter or loader that it names, is missing".into(),
                (EXEC, libc::ENOEXEC) => "it is no program for this system; a script needs a #! line".into(),
                (EXEC, libc::EACCES) => "it needs its run bit, a disk not mounted noexec (see TMPDIR), and \
                                         an interpreter that the sandbox can read (see --allow-read)"
                    .into(),
                _ => format!("{step} failed"),
            };
            let path = ready.program.path.display();
            return Err(io::Error::from_raw_os_error(code)).context(format!("cannot start {path}: {advice}"));
        }
    }

    /// Waits for at most `pause`. Says whether a system call is being held, and whether the program has
    /// ended. Output is no reason to wake: the terminal keeps it until the next read or look.
    pub fn wait(&self, pause: Duration) -> (bool, bool) {
        let Started { supervisor, exit, .. } = &self.started;
        let files = [supervisor.as_ref().map(AsFd::as_fd), exit.as_ref().map(AsFd::as_fd)];
        let mut files: Vec<_> = files.iter().flatten().map(|file| PollFd::new(file, PollFlags::IN)).collect();
        let timeout = Timespec { tv_sec: 0, tv_nsec: pause.subsec_nanos().into() };
        if files.is_empty() {
            std::thread::sleep(pause);
        } else if poll(&mut files, Some(&timeout)).is_ok() && files[0].revents() == PollFlags::HUP {
            // The last process is on its way out, so only its end is left to wait for.
            let _ = poll(&mut files[1..], Some(&timeout));
        }
        let ready = |file: Option<&PollFd>| file.is_some_and(|file| file.revents().contains(PollFlags::IN));
        (
            supervisor.is_some() && ready(files.first()),
            if exit.is_some() { ready(files.last()) } else { self.has_ended() },
        )
    }

    /// Whether the first process has ended. It is not reaped, so that its id still names the group.
    fn has_ended(&self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions as Options, waitid};
        let options = Options::EXITED | Options::NOHANG | Options::NOWAIT;
        Pid::from_raw(self.started.pid)
            .is_none_or(|pid| !matches!(waitid(WaitId::Pid(pid), options), Ok(None)))
    }

    /// Has the program's hooks write what is in its buffer, and gives them a moment to do so.
    pub fn ask_to_flush(&self) {
        // SAFETY: a plain call. The leader is not reaped yet, so the id is still its own.
        unsafe { libc::kill(self.started.pid, libc::SIGXCPU) };
        let start = Instant::now();
        while !self.has_ended() && start.elapsed() < TIME_TO_FLUSH {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Kills what is left. Says how the first process ended, and the CPU time, peak memory and number of all.
    pub fn end(&mut self) -> (Ending, Usage) {
        let (mut ending, mut usage) = (Ending::Crashed(libc::SIGKILL), Usage::default());
        let Some(workspace) = self.workspace.take() else { return (ending, usage) };
        let leader = self.started.pid;
        // Without a supervisor there may be no filter, and a process may have left the group.
        let mut targets =
            if self.started.supervisor.is_none() { system::members(leader) } else { Vec::new() };
        targets.push(-leader);
        for &target in targets.iter().rev() {
            // SAFETY: a plain call. The leader is not reaped yet, so the group is still this run's.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
        workspace.slot.clear();
        // On macOS a process cannot finish dying while its output is unread.
        while cfg!(target_os = "macos") && !self.has_ended() {
            let _ = workspace.terminal.drain(&mut Vec::new(), 0);
            std::thread::sleep(Duration::from_micros(100));
        }
        for &target in targets.iter().rev() {
            while let Some((pid, status, used)) = reap(target) {
                usage.memory = usage.memory.max(used.memory);
                usage.cpu += used.cpu;
                usage.processes += u64::from(libc::WIFSIGNALED(status));
                if pid == leader && libc::WIFEXITED(status) {
                    ending = Ending::Exited(libc::WEXITSTATUS(status));
                } else if pid == leader {
                    ending = Ending::Crashed(libc::WTERMSIG(status));
                }
            }
        }
        // A new process starts with the harness's own peak on its record.
        if usage.memory <= own_peak() {
            usage.memory = 0;
        }
        (ending, usage)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

const PEAK_UNIT: u64 = if cfg!(target_os = "linux") { 1024 } else { 1 };

/// Waits for a child: its id, its status and its CPU time and peak memory.
fn reap(target: libc::pid_t) -> Option<(libc::pid_t, c_int, Usage)> {
    loop {
        // SAFETY: `rusage` is plain data, and both pointers are to locals.
        let (pid, status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            (libc::wait4(target, &mut status, 0, &mut usage), status, usage)
        };
        if pid > 0 {
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            let (cpu, memory) =
                (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * PEAK_UNIT);
            return Some((pid, status, Usage { cpu, memory, ..Usage::default() }));
        } else if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

/// The CPU time of the calling thread so far.
pub fn thread_cpu() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn own_peak() -> u64 {
    // SAFETY: `rusage` is plain data, and the pointer is to a local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * PEAK_UNIT
    }
}
