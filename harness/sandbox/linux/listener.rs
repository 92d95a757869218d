//! The kernel's interface for system calls that a filter holds until the harness answers them.
#![allow(unsafe_code)]

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

/// A held system call.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    id: u64,
    pub thread: libc::pid_t,
    pub number: libc::c_long,
    pub args: [u64; 6],
}

#[derive(Debug, Clone, Copy)]
pub enum Reply {
    /// Let the kernel carry it out.
    Proceed,
    Return(i64),
    Fail(i32),
}

#[derive(Debug)]
pub struct Listener(OwnedFd);

impl Listener {
    pub fn new(file: OwnedFd) -> Self {
        const SET_FLAGS: u32 = 0x4008_2104;
        const SAME_CPU: libc::c_ulong = 1;
        // The two sides take turns, which is quickest on one CPU. Kernels before 6.6 refuse this.
        // SAFETY: this request takes a number, not a pointer.
        unsafe { libc::ioctl(file.as_raw_fd(), SET_FLAGS as _, SAME_CPU) };
        Self(file)
    }

    /// `None` if the caller has been killed or interrupted since.
    pub fn receive(&self) -> Option<Call> {
        // SAFETY: the structure is plain data, zeroed as the kernel demands, and of the type that it fills.
        let held = unsafe {
            let mut held: libc::seccomp_notif = std::mem::zeroed();
            (libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut held) == 0).then_some(held)
        }?;
        Some(Call { id: held.id, thread: held.pid as _, number: held.data.nr.into(), args: held.data.args })
    }

    /// Says whether the caller was still there to be answered.
    pub fn reply(&self, call: &Call, reply: Reply) -> bool {
        let (val, error, flags) = match reply {
            Reply::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Return(value) => (value, 0, 0),
            Reply::Fail(errno) => (0, -errno, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the structure is of the type that this request reads.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) == 0 }
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
