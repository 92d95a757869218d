//! Starts a confined process without copying the harness: the child borrows its memory until `exec`.
//!
//! Whatever runs in the child must not allocate, lock or panic, and may write only to what is lent to it.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd};

use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{Supervisor, System};
use crate::sandbox::booth::Booth;
use crate::sandbox::launch::{Failure, Plan, check};
use crate::sandbox::running::Started;

const STACK_BYTES: usize = 64 * 1024;

type Steps<'a> = &'a mut dyn FnMut() -> Result<(), Failure>;

impl System {
    pub fn start(&self, plan: &Plan, booth: &Booth) -> Result<Started, Failure> {
        let mut listener = None;
        // The child makes the listener in the harness's own table of files, and then parts from it.
        let shared = if self.supervised() { libc::CLONE_FILES } else { 0 };
        let outcome = borrow_memory(shared, &mut || {
            if let Some(namespaces) = &self.namespaces {
                namespaces.enter()?;
            }
            plan.settle()?;
            // SAFETY: a plain call. Fixed addresses make a stray read give the same each time; it may fail.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
            if self.confine || self.filter.is_some() {
                gain_no_privileges()?;
            }
            if self.confine {
                self.drop_capabilities()?;
            }
            // SAFETY: a plain call. It follows the changes of rights, which would undo it.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
            booth.fence.enter()?;
            if let Some(filter) = &self.filter {
                listener = filter.install()?;
            }
            if shared != 0 {
                own_files()?;
            }
            plan.exec()
        });
        // SAFETY: the child made this descriptor in the harness's table, and nothing else owns it.
        let listener = listener.map(|listener| unsafe { OwnedFd::from_raw_fd(listener) });
        let pid = outcome?;
        let exit = rustix::process::Pid::from_raw(pid)
            .and_then(|pid| rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok());
        let supervisor = listener.map(|listener| Supervisor::new(listener, pid, &booth.terminal));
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
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
        rustix::thread::set_capabilities(None, sets).map_err(failed)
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
pub fn trial(flags: c_int, steps: Steps) -> bool {
    borrow_memory(flags | libc::CLONE_FILES, steps).is_ok_and(|pid| wait_for(pid) == 0)
}

fn wait_for(pid: libc::pid_t) -> c_int {
    let mut status = -1;
    // SAFETY: the pointer is to a local.
    unsafe { libc::waitpid(pid, &mut status, 0) };
    status
}

/// Runs `steps` in a new process, and comes back when that has called `exec` or has ended.
fn borrow_memory(flags: c_int, steps: Steps) -> Result<libc::pid_t, Failure> {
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
