//! Which system calls are refused, ignored or held for the harness, each with its reason.
#![allow(unsafe_code)]

use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::*;

use super::bpf::{self, ALLOW, Fate, NOTIFY, PRETEND, fail};
use crate::sandbox::launch::{Failure, check};

/// Calls from this number on are newer than the table. Libraries do without them when told that they
/// do not exist. The range takes in x32's calls too.
const FIRST_UNKNOWN: u32 = 452;

/// The calls that only x86-64 has, beside their newer forms.
macro_rules! older {
    ($($call:ident),*) => {{
        #[cfg(target_arch = "x86_64")]
        let calls: &[c_long] = &[$($call),*];
        #[cfg(not(target_arch = "x86_64"))]
        let calls: &[c_long] = &[];
        calls
    }};
}

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub confine: bool,
    /// Whether calls can be held for the harness.
    pub supervised: bool,
    /// What this kernel's Landlock leaves open.
    pub guard_signals: bool,
    pub guard_truncate: bool,
}

fn by(index: u32, mask: u32, cases: &[(u32, u32)], otherwise: u32) -> Fate {
    Fate::ByArgument { index, mask, cases: cases.to_vec(), otherwise }
}

fn table(policy: Policy) -> Vec<(c_long, Fate)> {
    let mut table = Vec::new();
    let mut add = |calls: &[c_long], fate: Fate| table.extend(calls.iter().map(|&call| (call, fate.clone())));
    let (denied, absent, pretend) = (fail(EPERM), fail(ENOSYS), Fate::Always(PRETEND));

    // All of a run stays in one process group, so that one signal ends it.
    add(&[SYS_setsid, SYS_setpgid], pretend.clone());
    if policy.supervised {
        add(&[SYS_read, SYS_readv], by(0, !0, &[(0, NOTIFY)], ALLOW));
        // Pauses are skipped, whether a program sleeps or watches `clock()`.
        add(&[SYS_nanosleep, SYS_clock_nanosleep], Fate::Always(NOTIFY));
        add(&[SYS_clock_gettime], by(0, !0, &[(CLOCK_PROCESS_CPUTIME_ID as u32, NOTIFY)], ALLOW));
    }
    if !policy.confine {
        return table;
    }

    // No network, and no local service either. A connected pair is no more than a pipe.
    add(&[SYS_socket], Fate::Always(fail(EACCES)));
    let connected = [(SOCK_STREAM as u32, ALLOW), (SOCK_SEQPACKET as u32, ALLOW)];
    add(&[SYS_socketpair], by(1, 0xf, &connected, fail(EACCES)));
    // These do their work out of the filter's sight.
    add(&[SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register, SYS_clone3], Fate::Always(absent));
    // No looking into other processes, or changing their limits and priorities.
    add(&[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd], Fate::Always(denied));
    add(&[SYS_prlimit64], by(0, !0, &[(0, ALLOW)], denied));
    add(&[SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity], pretend.clone());
    add(&[SYS_sched_setparam, SYS_sched_setscheduler, SYS_sched_setattr], pretend.clone());
    // A new namespace brings new powers, and a process with another parent escapes the count.
    let spaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
    add(&[SYS_clone], by(0, spaces as u32, &[(0, ALLOW)], denied));
    add(&[SYS_unshare], by(0, !0, &[(CLONE_FILES as u32, ALLOW)], denied));
    // Parts of the kernel that no exercise needs, and the user's keys.
    add(&[SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog], Fate::Always(denied));
    add(&[SYS_add_key, SYS_request_key, SYS_keyctl], Fate::Always(denied));
    // Memory and messages that outlive the run, or that the limits would not see.
    add(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_memfd_create, SYS_memfd_secret], Fate::Always(absent));
    add(
        &[SYS_semget, SYS_semop, SYS_semctl, SYS_semtimedop, SYS_mq_open, SYS_mq_unlink],
        Fate::Always(absent),
    );
    add(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], Fate::Always(absent));
    add(&[SYS_fallocate], Fate::Always(fail(EOPNOTSUPP)));
    // Landlock does not guard a file's owner, times, attributes or mode.
    add(&[SYS_fchown, SYS_fchownat, SYS_utimensat], pretend.clone());
    add(older![SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat], pretend.clone());
    add(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], Fate::Always(fail(EOPNOTSUPP)));
    add(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], Fate::Always(fail(EOPNOTSUPP)));
    let chmod = if policy.supervised { Fate::Always(NOTIFY) } else { pretend };
    add(&[SYS_fchmod, SYS_fchmodat], chmod.clone());
    add(older![SYS_chmod], chmod);
    // Only a terminal's ordinary controls: others can change a file that is open for reading.
    let controls = [
        TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCSBRK, TCXONC, TCFLSH,
        TIOCGPGRP, TIOCSPGRP, TIOCGWINSZ, TIOCSWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    add(&[SYS_ioctl], by(1, !0, &controls.map(|control| (control as u32, ALLOW)), fail(ENOTTY)));
    if policy.guard_truncate {
        add(&[SYS_truncate], Fate::Always(fail(EACCES)));
        // Opening to read can truncate too.
        let truncating = |index| by(index, (O_TRUNC | O_ACCMODE & 3) as u32, &TRUNCATING, ALLOW);
        add(&[SYS_openat], truncating(2));
        add(older![SYS_open], truncating(1));
        add(&[SYS_openat2], Fate::Always(absent));
    }
    if policy.guard_signals && policy.supervised {
        add(
            &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo],
            Fate::Always(NOTIFY),
        );
        add(&[SYS_pidfd_send_signal], Fate::Always(absent));
        // A file's owner is sent signals.
        const F_SETOWN_EX: u32 = 15;
        add(&[SYS_fcntl], by(1, !0, &[(F_SETOWN as u32, denied), (F_SETOWN_EX, denied)], ALLOW));
    }
    table
}

const TRUNCATING: [(u32, u32); 2] = [(O_TRUNC as u32, fail(EACCES)), (O_TRUNC as u32 | 3, fail(EACCES))];

/// A seccomp program that this kernel has been seen to take.
pub struct Filter {
    code: Vec<sock_filter>,
    flags: c_ulong,
}

impl std::fmt::Debug for Filter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Filter({} steps, flags {:#x})", self.code.len(), self.flags)
    }
}

impl Filter {
    pub fn working(policy: Policy) -> Option<Self> {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
            return None;
        }
        let (unknown, foreign) =
            if policy.confine { (fail(ENOSYS), SECCOMP_RET_KILL_PROCESS) } else { (ALLOW, ALLOW) };
        let code = bpf::assemble(&table(policy), (FIRST_UNKNOWN, unknown), foreign);
        let listen = SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // Letting a held call go on came in Linux 5.5; this flag, of 5.7, stands in as the test for it.
        let recent = SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
        let choices: &[c_ulong] = if policy.supervised {
            &[listen | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, listen | recent]
        } else {
            &[0]
        };
        choices.iter().map(|&flags| Self { code: code.clone(), flags }).find(Self::is_taken)
    }

    pub fn is_supervised(&self) -> bool {
        self.flags & SECCOMP_FILTER_FLAG_NEW_LISTENER != 0
    }

    /// In the new process: installs the filter, and gives the descriptor that held calls arrive on.
    pub fn install(&self) -> Result<Option<RawFd>, Failure> {
        let program = sock_fprog { len: self.code.len() as u16, filter: self.code.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads the program, which outlives the call.
        let result = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, self.flags, &raw const program) };
        check("seccomp", result)?;
        Ok(self.is_supervised().then_some(result as RawFd))
    }

    fn is_taken(&self) -> bool {
        let mut listener = None;
        let steps = &mut || {
            super::spawn::gain_no_privileges()?;
            listener = self.install()?;
            if self.is_supervised() { super::spawn::own_files() } else { Ok(()) }
        };
        // SAFETY: the steps only make system calls.
        let taken = unsafe { super::spawn::succeeds_in_child(0, steps) };
        // SAFETY: the child made this descriptor in the table that it shared, and nothing else owns it.
        drop(listener.map(|listener| unsafe { OwnedFd::from_raw_fd(listener) }));
        taken
    }
}
