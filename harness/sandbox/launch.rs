//! What a new process does between its birth and `exec`: the part that is the same on every system.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, c_char, c_int};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::janitor::{self, SlotWriter};
use super::workspace::Workspace;
use super::{Ready, Setup};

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
    _words: [Vec<CString>; 2],
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: CString,
    terminal: RawFd,
    slot: SlotWriter,
    limits: [(c_int, u64); 5],
    signals: &'static [c_int],
}

impl Plan {
    pub fn new(ready: &Ready, workspace: &Workspace, setup: &Setup) -> Result<Self> {
        let own = ready.program.args.iter().map(|word| word.as_os_str());
        let words =
            [ready.program.path.as_os_str()].into_iter().chain(own).chain(setup.args.iter().map(OsStr::new));
        let words: Result<Vec<_>, _> = words.map(|word| CString::new(word.as_bytes())).collect();
        let words = words.context("an argument holds a NUL byte")?;
        let mut environment = workspace.environment.clone();
        if let Some(entropy) = setup.entropy.filter(|_| ready.program.fixes_entropy) {
            // It has one length, so that the stack's addresses are the same for every value.
            environment.push(CString::new(format!("HARNESS_ENTROPY={entropy:016x}"))?);
        }
        if ready.program.fixes_entropy && !ready.system.supervised() {
            environment.push(c"HARNESS_SKIP_SLEEPS=1".into());
        }
        let list =
            |words: &[CString]| words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self {
            argv: list(&words),
            envp: list(&environment),
            _words: [words, environment],
            folder: CString::new(workspace.folder.as_os_str().as_bytes())?,
            terminal: workspace.terminal.slave().as_raw_fd(),
            slot: workspace.slot.writer(),
            limits: [
                (libc::RLIMIT_CORE as _, 0),
                (libc::RLIMIT_CPU as _, ready.budget.cpu_backstop(setup.renews_limits)),
                (libc::RLIMIT_FSIZE as _, ready.budget.files + 1),
                (libc::RLIMIT_STACK as _, ready.budget.stack),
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
            check("listing the process", if self.slot.write_own_group() { 0 } else { -1 })?;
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
                // macOS refuses to change the stack's limit in a process that another thread than the first made.
                let may_fail = cfg!(target_os = "macos") && resource == libc::RLIMIT_STACK as c_int;
                if libc::setrlimit(resource as _, &limit) != 0 && !may_fail {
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
