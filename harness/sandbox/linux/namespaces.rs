//! A second wall, where the kernel offers it: no network devices, and every disk read-only.
//!
//! Making namespaces takes longer than a run does, so one set is made for the whole command, and each
//! program joins it. Landlock keeps the programs in it apart.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{Mode, OFlags};

use super::spawn;
use crate::sandbox::launch::{Failure, check};

/// In the order in which they are joined: the first gives the right to join the others.
const KINDS: [&CStr; 4] =
    [c"/proc/self/ns/user", c"/proc/self/ns/mnt", c"/proc/self/ns/net", c"/proc/self/ns/ipc"];

#[derive(Debug)]
pub struct Namespaces([Option<OwnedFd>; 4]);

impl Namespaces {
    /// `scratch` stays writable.
    pub fn create(scratch: &Path) -> Option<Self> {
        let scratch = CString::new(scratch.as_os_str().as_bytes()).ok()?;
        let (user, group) = (rustix::process::geteuid(), rustix::process::getegid().as_raw());
        let maps = [
            (c"/proc/self/setgroups", "deny".to_owned()),
            (c"/proc/self/uid_map", format!("{0} {0} 1", user.as_raw())),
            (c"/proc/self/gid_map", format!("{group} {group} 1")),
        ];
        // Root needs no user namespace, and in one could not reach other users' files.
        let own_user = if user.is_root() { 0 } else { libc::CLONE_NEWUSER };
        let mut files = [const { None }; 4];
        let steps = &mut || {
            let failed = |error: rustix::io::Errno| ("namespaces", error.raw_os_error());
            let open =
                |path, flags| rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::empty()).map_err(failed);
            for (path, text) in maps.iter().filter(|_| own_user != 0) {
                rustix::io::write(open(*path, OFlags::WRONLY)?, text.as_bytes()).map_err(failed)?;
            }
            freeze_all_but(&scratch)?;
            for (file, kind) in files.iter_mut().zip(KINDS).skip(usize::from(own_user == 0)) {
                *file = Some(open(kind, OFlags::RDONLY)?);
            }
            Ok(())
        };
        let flags = own_user | libc::CLONE_NEWNS | libc::CLONE_NEWNET | libc::CLONE_NEWIPC;
        // SAFETY: the steps only make system calls, with paths and texts that were made ahead.
        let made = unsafe { spawn::succeeds_in_child(flags, steps) };
        // SAFETY: the step only makes system calls.
        Some(Self(files)).filter(|own| made && unsafe { spawn::succeeds_in_child(0, &mut || own.enter()) })
    }

    /// In the new process: joins them.
    pub fn enter(&self) -> Result<(), Failure> {
        // SAFETY: the call takes an open descriptor and no pointer.
        let join =
            |file: &OwnedFd| check("joining the namespaces", unsafe { libc::setns(file.as_raw_fd(), 0) });
        self.0.iter().flatten().try_for_each(join)
    }
}

/// Makes every mount of the caller's new namespace read-only, but for one folder.
fn freeze_all_but(folder: &CStr) -> Result<(), Failure> {
    const READ_ONLY: u64 = 1;
    let change = |path: &CStr, flags: libc::c_int, set: u64, clear: u64, propagation: libc::c_ulong| {
        let change: [u64; 4] = [set, clear, propagation as _, 0];
        // SAFETY: the path is a C string, and the array has the layout and size of `struct mount_attr`.
        check("mount_setattr", unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                libc::AT_FDCWD,
                path.as_ptr(),
                flags,
                &raw const change,
                32usize,
            )
        })
    };
    // First, so that nothing done here reaches the machine's own mounts.
    change(c"/", libc::AT_RECURSIVE, READ_ONLY, 0, libc::MS_SLAVE)?;
    let (path, none) = (folder.as_ptr(), std::ptr::null());
    // SAFETY: the paths are C strings, and a bind mount takes no type or data.
    check("mount", unsafe { libc::mount(path, path, none, libc::MS_BIND, none.cast()) })?;
    change(folder, 0, 0, READ_ONLY, 0)
}
