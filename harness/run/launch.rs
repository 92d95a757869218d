//! Starting and ending a program's processes: the part that is the same on every system.

use std::ffi::{CString, OsStr, c_char, c_int};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Ready;
use super::booth::Booth;
use super::janitor::{self, Place};
use super::observed::Usage;
use super::system::{self, Supervisor};
use crate::transcript::Ending;

const STACK_BYTES: u64 = 8 * 1024 * 1024;
const OPEN_FILES: u64 = 1024;

/// A step that failed in the new process, with its `errno`.
pub type Failure = (&'static str, c_int);
pub const EXEC: &str = "execve";

pub fn check(step: &'static str, result: impl Into<i64>) -> Result<(), Failure> {
    if result.into() < 0 {
        Err((step, io::Error::last_os_error().raw_os_error().unwrap_or(0)))
    } else {
        Ok(())
    }
}

/// All that the new process needs, made ahead because it must not allocate.
pub struct Plan {
    _words: Vec<CString>,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: CString,
    terminal: RawFd,
    place: Place,
    limits: [(c_int, u64); 5],
    signals: &'static [c_int],
}

impl Plan {
    fn new(ready: &Ready, booth: &Booth, args: &[String]) -> Result<Self> {
        let own = ready.program.args.iter().map(|word| word.as_os_str());
        let words =
            [ready.program.path.as_os_str()].into_iter().chain(own).chain(args.iter().map(OsStr::new));
        let words: Result<Vec<_>, _> = words.map(|word| CString::new(word.as_bytes())).collect();
        let words = words.context("an argument holds a NUL byte")?;
        let list =
            |words: &[CString]| words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self {
            argv: list(&words),
            envp: list(&booth.environment),
            _words: words,
            folder: CString::new(booth.folder.as_os_str().as_bytes())?,
            terminal: booth.terminal.slave().as_raw_fd(),
            place: booth.seat.place(),
            limits: [
                (libc::RLIMIT_CORE as _, 0),
                (libc::RLIMIT_CPU as _, ready.budget.cpu_backstop()),
                (libc::RLIMIT_FSIZE as _, ready.budget.files + 1),
                (libc::RLIMIT_STACK as _, STACK_BYTES),
                (libc::RLIMIT_NOFILE as _, OPEN_FILES),
            ],
            signals: signals_to_reset(),
        })
    }

    /// In the new process: starts a session on the terminal, in the folder.
    pub fn settle(&self) -> Result<(), Failure> {
        // SAFETY: these calls are async-signal-safe, and take only numbers and a C string of the plan's.
        unsafe {
            check("setsid", libc::setsid())?;
            check("listing the process", if self.place.sign_in() { 0 } else { -1 })?;
            check("taking the terminal", libc::ioctl(self.terminal, libc::TIOCSCTTY as _, 0))?;
            libc::umask(0o022);
            check("chdir", libc::chdir(self.folder.as_ptr()))
        }
    }

    /// In the new process, once it has a table of files of its own: becomes the program.
    pub fn exec(&self) -> Result<(), Failure> {
        // SAFETY: these calls are async-signal-safe; the structures are plain data; both lists end in
        // null and point at C strings that outlive the plan.
        unsafe {
            for stream in 0..3 {
                check("dup2", libc::dup2(self.terminal, stream))?;
            }
            for (resource, value) in self.limits {
                let mut limit = libc::rlimit { rlim_cur: value, rlim_max: value };
                if libc::setrlimit(resource as _, &limit) != 0 {
                    // The harness itself is held to less.
                    check("getrlimit", libc::getrlimit(resource as _, &mut limit))?;
                    limit.rlim_cur = limit.rlim_max.min(value);
                    check("setrlimit", libc::setrlimit(resource as _, &limit))?;
                }
            }
            for &signal in self.signals {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            check(EXEC, libc::execve(self.argv[0], self.argv.as_ptr(), self.envp.as_ptr()))
        }
    }
}

/// The signals that the harness ignores or cleans up on. On first use, this also keeps the files that
/// the harness inherited from being passed on.
fn signals_to_reset() -> &'static [c_int] {
    static SIGNALS: OnceLock<Vec<c_int>> = OnceLock::new();
    SIGNALS.get_or_init(|| {
        let names = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        for file in
            names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&file| file > 2)
        {
            // SAFETY: setting this flag harms no owner of the descriptor, and a closed one gives an error.
            unsafe { libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
        // SAFETY: `sigaction` is plain data, and is only read here.
        let ignored = |signal| unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        };
        (1..32).filter(|&signal| ignored(signal) || janitor::INTERRUPTS.contains(&signal)).collect()
    })
}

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
    booth: Option<&'a Booth>,
}

impl<'a> Running<'a> {
    pub fn start(ready: &Ready, booth: &'a Booth, args: &[String]) -> Result<Self> {
        let plan = Plan::new(ready, booth, args)?;
        let mut tries = 0;
        loop {
            let (step, code) = match ready.system.start(&plan, booth) {
                Ok(started) => return Ok(Self { started, booth: Some(booth) }),
                Err(failure) => failure,
            };
            booth.seat.clear();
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

    /// Whether the first process has ended. It is not reaped, so that its id still names the group.
    pub fn has_ended(&self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions as Options, waitid};
        let options = Options::EXITED | Options::NOHANG | Options::NOWAIT;
        Pid::from_raw(self.started.pid)
            .is_none_or(|pid| !matches!(waitid(WaitId::Pid(pid), options), Ok(None)))
    }

    /// Kills what is left. Says how the first process ended, and the peak memory and number of the rest.
    pub fn end(&mut self) -> (Ending, Usage) {
        let (mut ending, mut usage) = (Ending::Crashed(libc::SIGKILL), Usage::default());
        let Some(booth) = self.booth.take() else { return (ending, usage) };
        let leader = self.started.pid;
        // Without a supervisor there may be no filter, and a process may have left the group.
        let mut targets =
            if self.started.supervisor.is_none() { system::members(leader) } else { Vec::new() };
        targets.push(-leader);
        for &target in targets.iter().rev() {
            // SAFETY: a plain call. The leader is not reaped yet, so the group is still this run's.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
        booth.seat.clear();
        // On macOS a process cannot finish dying while its output is unread.
        while cfg!(target_os = "macos") && !self.has_ended() {
            let _ = booth.terminal.drain(&mut Vec::new(), 0);
            std::thread::sleep(Duration::from_micros(100));
        }
        for &target in targets.iter().rev() {
            while let Some((pid, status, peak)) = reap(target) {
                usage.memory = usage.memory.max(peak);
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

/// Waits for a child: its id, its status and its peak memory.
fn reap(target: libc::pid_t) -> Option<(libc::pid_t, c_int, u64)> {
    loop {
        // SAFETY: `rusage` is plain data, and both pointers are to locals.
        let (pid, status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            (libc::wait4(target, &mut status, 0, &mut usage), status, usage)
        };
        if pid > 0 {
            return Some((pid, status, usage.ru_maxrss as u64 * PEAK_UNIT));
        } else if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

fn own_peak() -> u64 {
    // SAFETY: `rusage` is plain data, and the pointer is to a local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * PEAK_UNIT
    }
}
