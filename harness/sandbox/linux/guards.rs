//! Decides the calls that are harmless within a run and harmful outside it, where Landlock cannot.

use std::ffi::{CStr, OsStr};
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::pid_t;
use rustix::fs::{Mode, OFlags};

use super::listener::{Call, Reply};
use super::memory;

pub fn answer(call: &Call, leader: pid_t, folder: &Path) -> Reply {
    let [first, second, third, ..] = call.args;
    let changed = match call.number {
        libc::SYS_fchmod => change_mode(call.thread, first as i32, None, second, folder),
        libc::SYS_fchmodat => change_mode(call.thread, first as i32, Some(second), third, folder),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => change_mode(call.thread, libc::AT_FDCWD, Some(first), second, folder),
        _ => return signal(first as pid_t, leader),
    };
    changed
        .map_or_else(|error| Reply::Fail(error.raw_os_error().unwrap_or(libc::EPERM)), |()| Reply::Return(0))
}

/// Every call that sends a signal has its target first.
fn signal(target: pid_t, leader: pid_t) -> Reply {
    let group =
        || rustix::process::getpgid(rustix::process::Pid::from_raw(target)).map(|group| group.as_raw_pid());
    let own = target == 0 || target == -leader || target > 0 && group() == Ok(leader);
    if own { Reply::Proceed } else { Reply::Fail(libc::EPERM) }
}

/// Changes the mode on the program's behalf. The file is held open from the check to the change, so that
/// the program cannot swap it for another.
fn change_mode(thread: pid_t, base: i32, name: Option<u64>, mode: u64, folder: &Path) -> io::Result<()> {
    let base = if base == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{base}") };
    let mut path = PathBuf::from(format!("/proc/{thread}/{base}"));
    if let Some(address) = name {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = memory::read(thread, address, &mut bytes);
        let name = CStr::from_bytes_until_nul(&bytes[..count]).map_err(|_| rustix::io::Errno::FAULT)?;
        path.push(OsStr::from_bytes(name.to_bytes()));
        // The C library names a file that it has open in this way.
        if let Ok(rest) = path.strip_prefix("/proc/self") {
            path = Path::new(&format!("/proc/{thread}")).join(rest);
        }
    }
    let file = rustix::fs::open(&path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let held = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !fs::read_link(&held)?.parent().is_some_and(|parent| parent.starts_with(folder)) {
        return Err(rustix::io::Errno::PERM.into());
    }
    fs::set_permissions(&held, Permissions::from_mode(mode as u32 & 0o777))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signals_go_only_to_the_runs_own_group() {
        let (own, group) = (std::process::id() as pid_t, rustix::process::getpgrp().as_raw_pid());
        for target in [0, own, -group] {
            assert!(matches!(signal(target, group), Reply::Proceed), "{target}");
        }
        for target in [-1, own, -group] {
            assert!(matches!(signal(target, group + 1), Reply::Fail(libc::EPERM)), "{target}");
        }
    }
}
