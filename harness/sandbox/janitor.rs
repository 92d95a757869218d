//! Sees to it that no process or folder outlives the harness, however it ends.
//!
//! All scratch folders lie under one root, beside a file that lists the process groups now running.
//! One shell script kills those groups and removes the root. A shell that waits on a pipe runs it when
//! the harness is killed outright. On an interrupt the harness *becomes* that script, by `exec`, which
//! stops all its threads in one step.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int};
use std::fs::File;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};

/// `$1` is the root. `$2` is the signal to end by, if there is one.
const SCRIPT: &str = r#"exec >/dev/null 2>&1
trap '' INT TERM HUP QUIT
PATH=/usr/bin:/bin:/run/current-system/sw/bin
[ -n "$2" ] || read -r _
while read -r group; do [ -z "$group" ] || kill -s KILL -- "-$group"; done <"$1/groups"
rm -rf "$1" || { sleep 0.2; chmod -R u+rwx "$1"; rm -rf "$1"; }
[ -z "$2" ] || { trap - "$2"; kill "-$2" $$; exit $((128 + $2)); }"#;

pub const INTERRUPTS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
const LINE: usize = 12;

static JANITOR: OnceLock<Result<Janitor, String>> = OnceLock::new();

#[derive(Debug)]
pub struct Janitor {
    root: PathBuf,
    groups: File,
    /// Which lines of `groups` are taken.
    taken: Mutex<Vec<bool>>,
    shell: Child,
    /// The script and the root, made ahead because a signal handler cannot allocate.
    words: [CString; 2],
}

/// The one janitor of this process, started at first use.
pub fn get() -> Result<&'static Janitor> {
    let janitor = JANITOR.get_or_init(|| Janitor::start().map_err(|error| format!("{error:#}")));
    janitor.as_ref().map_err(|message| anyhow!("{message}"))
}

impl Janitor {
    fn start() -> Result<Self> {
        let base = std::env::temp_dir();
        let advice = || format!("cannot make a folder in {}; set TMPDIR to one with room", base.display());
        let folder = tempfile::Builder::new()
            .prefix("harness-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(base.canonicalize().with_context(advice)?)
            .with_context(advice)?;
        let groups = File::create(folder.path().join("groups")).with_context(advice)?;
        let words = [CString::new(SCRIPT)?, CString::new(folder.path().as_os_str().as_bytes())?];
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "sh"])
            .arg(folder.path())
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start /bin/sh, which cleans up after the programs")?;
        install_handlers();
        Ok(Self { root: folder.keep(), groups, taken: Mutex::default(), shell, words })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn slot(&'static self) -> GroupSlot {
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let index = taken.iter().position(|taken| !taken).unwrap_or_else(|| {
            taken.push(false);
            taken.len() - 1
        });
        taken[index] = true;
        let slot = GroupSlot { janitor: self, index };
        slot.clear();
        slot
    }

    fn dismiss_shell(&self) {
        // SAFETY: the shell is a child that is never waited for, so its id cannot have been reused.
        unsafe { libc::kill(self.shell.id() as libc::pid_t, libc::SIGKILL) };
    }
}

/// One line in the list of process groups.
#[derive(Debug)]
pub struct GroupSlot {
    janitor: &'static Janitor,
    index: usize,
}

impl GroupSlot {
    /// What a new process lists its group with.
    pub fn writer(&self) -> SlotWriter {
        SlotWriter { file: self.janitor.groups.as_raw_fd(), offset: (self.index * LINE) as libc::off_t }
    }

    pub fn clear(&self) {
        let _ = self.janitor.groups.write_at(&line(0), (self.index * LINE) as u64);
    }
}

impl Drop for GroupSlot {
    fn drop(&mut self) {
        self.janitor.taken.lock().unwrap_or_else(PoisonError::into_inner)[self.index] = false;
    }
}

#[derive(Debug, Clone, Copy)]
pub struct SlotWriter {
    file: RawFd,
    offset: libc::off_t,
}

impl SlotWriter {
    /// Lists the calling process's group. It is safe between `fork` and `exec`.
    pub fn write_own_group(self) -> bool {
        let line = line(std::process::id());
        // SAFETY: the buffer is `LINE` bytes long, and the file stays open as long as the process lives.
        unsafe { libc::pwrite(self.file, line.as_ptr().cast(), LINE, self.offset) == LINE as isize }
    }
}

/// A number set right in a line of blanks; all blank for 0.
fn line(mut number: u32) -> [u8; LINE] {
    let mut line = [b' '; LINE];
    line[LINE - 1] = b'\n';
    for digit in line[..LINE - 1].iter_mut().rev() {
        if number > 0 {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
    }
    line
}

fn install_handlers() {
    // SAFETY: `sigaction` is plain data, and both handlers are functions that live for ever.
    unsafe {
        libc::atexit(on_exit);
        // If the harness was started with this ignored, it would never learn how a program ended.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        for signal in INTERRUPTS {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = on_interrupt as *const () as usize;
                action.sa_flags = libc::SA_NODEFER;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }
}

extern "C" fn on_exit() {
    let Some(Ok(janitor)) = JANITOR.get() else { return };
    let listed = std::fs::read(janitor.root.join("groups")).unwrap_or_default();
    // With a run still going, the shell has work to do.
    if listed.trim_ascii().is_empty() && super::scratch::remove(&janitor.root) {
        janitor.dismiss_shell();
    }
}

extern "C" fn on_interrupt(signal: c_int) {
    if let Some(Ok(janitor)) = JANITOR.get() {
        let mut number = line(signal as u32);
        number[LINE - 1] = 0;
        let number: *const c_char = number.trim_ascii_start().as_ptr().cast();
        let [script, root] = janitor.words.each_ref().map(|word| word.as_ptr());
        let (sh, end) = (c"sh".as_ptr(), std::ptr::null());
        let words = [sh, c"-c".as_ptr(), script, sh, root, number, end];
        // The waiting shell wakes too, and does the job alone if a second interrupt ends this one.
        // SAFETY: `execve` is async-signal-safe, and both lists hold C strings and end in null.
        unsafe { libc::execve(c"/bin/sh".as_ptr(), words.as_ptr(), [end].as_ptr()) };
    }
    // SAFETY: `_exit` is async-signal-safe.
    unsafe { libc::_exit(128 + signal) }
}
