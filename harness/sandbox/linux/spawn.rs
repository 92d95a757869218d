//! Starts a confined process without copying the harness: the child borrows its memory until `exec`.
//!
//! Whatever runs in the child must not allocate, lock or panic, and may write only to what is lent to it.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::{Supervisor, System};
use crate::sandbox::launch::{Failure, Plan, check};
use crate::sandbox::running::Started;
use crate::sandbox::user::{self, User};
use crate::sandbox::workspace::Workspace;

const STACK_BYTES: usize = 64 * 1024;

type Steps<'a> = &'a mut dyn FnMut() -> Result<(), Failure>;

impl System {
    pub fn start(&self, plan: &Plan, workspace: &Workspace) -> Result<Started, Failure> {
        let mut listener = None;
        // The child makes the listener in the harness's own table of files, and then parts from it.
        let shared = if self.supervised() { libc::CLONE_FILES } else { 0 };
        let steps = &mut || {
            if let Some(namespaces) = &self.namespaces {
                namespaces.enter()?;
            }
            plan.settle()?;
            // SAFETY: a plain call. Fixed addresses make a stray read give the same each time; it may fail.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
            if self.confine || self.filter.is_some() {
                gain_no_privileges()?;
            }
            if let Some(user) = &workspace.user {
                become_user(user)?;
            } else if self.confine {
                self.drop_capabilities()?;
            }
            // SAFETY: a plain call. It follows the changes of rights, which would undo it.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
            workspace.file_rules.enter()?;
            if let Some(filter) = &self.filter {
                listener = filter.install()?;
            }
            if shared != 0 {
                own_files()?;
            }
            plan.exec()
        };
        // SAFETY: each step only makes system calls, with what the plan has made ahead.
        let started = unsafe { borrow_memory(shared, steps) };
        // SAFETY: the child made this descriptor in the harness's table, and nothing else owns it.
        let listener = listener.map(|listener| unsafe { OwnedFd::from_raw_fd(listener) });
        let pid = started?;
        let exit = rustix::process::Pid::from_raw(pid)
            .and_then(|pid| rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok());
        let supervisor = listener.map(|listener| Supervisor::new(listener, pid, &workspace.terminal));
        Ok(Started { pid, exit, supervisor })
    }

    /// Root keeps only its way past file modes, and only inside Landlock, so that it can still run a
    /// program that belongs to another user.
    fn drop_capabilities(&self) -> Result<(), Failure> {
        let failed = |error: rustix::io::Errno| ("dropping root's powers", error.raw_os_error());
        let mut kept = CapabilitySet::empty();
        if self.landlock.is_some() && rustix::process::geteuid().is_root() {
            kept =
                rustix::thread::capabilities(None).map_err(failed)?.permitted & CapabilitySet::DAC_OVERRIDE;
        }
        // An `exec` that gives root powers also turns address randomisation back on. With this bit it gives
        // none, and the one that is kept is handed on as an ambient one.
        let is_plain = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT).is_ok();
        let inheritable = if is_plain { kept } else { CapabilitySet::empty() };
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable };
        rustix::thread::set_capabilities(None, sets).map_err(failed)?;
        if !inheritable.is_empty() {
            rustix::thread::configure_capability_in_ambient_set(kept, true).map_err(failed)?;
        }
        Ok(())
    }
}

/// Says whether root can become another user here, and if so lets other users pass through `scratch`.
pub fn can_change_user(scratch: &Path) -> bool {
    let last = User { id: user::IDS.end - 1, groups: Vec::new() };
    rustix::process::geteuid().is_root()
        // SAFETY: the step only makes system calls.
        && unsafe { succeeds_in_child(0, &mut || become_user(&last)) }
        && std::fs::set_permissions(scratch, PermissionsExt::from_mode(0o711)).is_ok()
}

/// The C library's own functions would change every thread of the harness, whose memory the child shares.
fn become_user(user: &User) -> Result<(), Failure> {
    // SAFETY: plain calls, of which the first reads a list of the length given.
    unsafe {
        check("setgroups", libc::syscall(libc::SYS_setgroups, user.groups.len(), user.groups.as_ptr()))?;
        check("setresgid", libc::syscall(libc::SYS_setresgid, user.id, user.id, user.id))?;
        check("setresuid", libc::syscall(libc::SYS_setresuid, user.id, user.id, user.id))
    }
}

pub fn gain_no_privileges() -> Result<(), Failure> {
    rustix::thread::set_no_new_privs(true).map_err(|error| ("no_new_privs", error.raw_os_error()))
}

/// Gives the child a table of files of its own. Containers tend to forbid the older way.
pub fn own_files() -> Result<(), Failure> {
    // SAFETY: plain calls, which close nothing: no descriptor has the highest number.
    unsafe {
        let parted = libc::syscall(libc::SYS_close_range, u32::MAX, u32::MAX, libc::CLOSE_RANGE_UNSHARE) == 0;
        if parted { Ok(()) } else { check("unshare", libc::unshare(libc::CLONE_FILES)) }
    }
}

/// Says whether `steps` succeed in a child that shares the harness's files and then ends.
///
/// # Safety
///
/// As for [`borrow_memory`].
pub unsafe fn succeeds_in_child(flags: c_int, steps: Steps) -> bool {
    // SAFETY: the caller vouches for the steps.
    unsafe { borrow_memory(flags | libc::CLONE_FILES, steps) }.is_ok_and(|pid| wait_for(pid) == 0)
}

fn wait_for(pid: libc::pid_t) -> c_int {
    let mut status = -1;
    // SAFETY: the pointer is to a local.
    unsafe { libc::waitpid(pid, &mut status, 0) };
    status
}

/// Runs `steps` in a new process, and comes back when that has called `exec` or has ended.
///
/// # Safety
///
/// The steps run in the harness's memory while its other threads go on, so they must not allocate, lock or panic.
unsafe fn borrow_memory(flags: c_int, steps: Steps) -> Result<libc::pid_t, Failure> {
    struct Lent<'a> {
        steps: Steps<'a>,
        outcome: Result<(), Failure>,
    }
    extern "C" fn child(lent: *mut c_void) -> c_int {
        // SAFETY: this is the `Lent` below, whose thread is suspended until this process lets go of it.
        let lent = unsafe { &mut *lent.cast::<Lent>() };
        lent.outcome = (lent.steps)();
        0
    }
    let mut lent = Lent { steps, outcome: Ok(()) };
    let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / 16];
    let flags = flags | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on `stack`, and this thread is suspended for as long as it does. Signals are
    // blocked meanwhile, so that no handler of the harness runs in the child.
    let pid = unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let pid = libc::clone(child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut lent).cast());
        let made = check("making a process", pid);
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        made.map(|()| pid)?
    };
    lent.outcome.map(|()| pid).inspect_err(|_| _ = wait_for(pid))
}
