//! Linux: finds out which of Landlock, seccomp and namespaces this kernel offers, and puts them together.

mod bpf;
mod file_rules;
mod filter;
mod guards;
mod listener;
mod memory;
mod namespaces;
mod pauses;
mod spawn;
mod supervisor;
mod tree;
mod waits;

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::access::Access;
use super::layers::{CALLS_RISK, FILES_AND_WRITES_RISK, Fallback, Layer, SIGNALS_RISK};
use super::observed::Activity;
use super::terminal::Terminal;
pub use file_rules::FileRules;
use filter::{Filter, Policy};
use namespaces::Namespaces;
pub use supervisor::Supervisor;
pub use tree::{members, usage};

/// The first version of Landlock that keeps signals in.
const SCOPED_SIGNALS: i32 = 6;
/// Under gVisor on a busy host, the start of a Java program alone can pass the usual limit.
const GVISOR_SLOWDOWN: u32 = 5;

#[derive(Debug)]
pub struct System {
    confine: bool,
    /// The version of Landlock in use.
    landlock: Option<i32>,
    filter: Option<Filter>,
    namespaces: Option<Namespaces>,
    /// Whether `/proc` may be asked which system call a thread is in.
    sees_calls: bool,
    /// Root has no Landlock here, so programs run as other users.
    changes_user: bool,
}

impl System {
    /// `scratch` is the root of all scratch folders.
    pub fn probe(confine: bool, fallback: Fallback, scratch: &Path) -> Self {
        // Orphans then become the harness's children, to be counted and reaped.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let native = fallback < Fallback::Portable;
        let landlock = file_rules::version().filter(|_| confine && native);
        let sees_calls = native && waits::visible();
        let policy = |supervised| Policy {
            confine,
            supervised,
            guard_signals: confine && landlock < Some(SCOPED_SIGNALS),
            guard_truncate: confine && landlock.is_some_and(|version| version < 3),
        };
        let choices = [(fallback == Fallback::None && sees_calls).then_some(true), native.then_some(false)];
        let filter = choices.into_iter().flatten().find_map(|supervised| Filter::working(policy(supervised)));
        let namespaces = (confine && native).then(|| Namespaces::create(scratch)).flatten();
        let changes_user = confine && native && landlock.is_none() && spawn::can_change_user(scratch);
        Self { confine, landlock, filter, namespaces, sees_calls, changes_user }
    }

    /// How many times as much CPU time a program is charged here as on a plain kernel. gVisor counts its own
    /// work, and time spent waiting for the host. It is known by the fixed date of its version.
    pub fn slowdown(&self) -> u32 {
        static IS_GVISOR: LazyLock<bool> = LazyLock::new(|| {
            tree::read("/proc/version").is_ok_and(|text| text.contains("Jan 10 15:06:54 PST 2016"))
        });
        if *IS_GVISOR { GVISOR_SLOWDOWN } else { 1 }
    }

    pub fn changes_user(&self) -> bool {
        self.changes_user
    }

    /// Whether system calls are held for the harness, which then skips sleeps itself.
    pub fn supervised(&self) -> bool {
        self.filter.as_ref().is_some_and(Filter::is_supervised)
    }

    pub fn layers(&self) -> Vec<Layer> {
        let layer = |name, risk, does: Option<String>, lack: &str| Layer {
            name,
            risk,
            in_force: self.confine && does.is_some(),
            detail: if self.confine {
                does.unwrap_or(lack.into())
            } else {
                "turned off by --no-sandbox".into()
            },
        };
        let files = self.landlock.map(|v| format!("Landlock {v}: programs write only in their own folder"));
        let calls =
            self.filter.as_ref().map(|_| "seccomp: no network, no tracing, no leaving the run".into());
        let signals = match (self.landlock >= Some(SCOPED_SIGNALS), self.supervised()) {
            (true, _) => Some("Landlock: programs signal only their own processes".into()),
            (_, true) => Some("seccomp: programs signal only their own processes".into()),
            _ if self.changes_user => Some("each run is a user of its own, and signals only itself".into()),
            _ => None,
        };
        let spaces = self.namespaces.as_ref().map(|_| "no network devices, and disks are read-only".into());
        let mut no_files = String::from("needs Linux 5.13 or later with Landlock turned on");
        let mut files_risk =
            if self.namespaces.is_some() { "read your files" } else { FILES_AND_WRITES_RISK };
        if self.changes_user {
            no_files += "; each run is a user of its own instead";
            files_risk = "use the files that are open to every user";
        }
        vec![
            layer("files", Some(files_risk), files, no_files.as_str()),
            layer("system calls", Some(CALLS_RISK), calls, "needs seccomp, on x86-64 or 64-bit Arm"),
            layer("signals", Some(SIGNALS_RISK), signals, "needs Linux 6.12, or seccomp notification"),
            layer("namespaces", None, spaces, "not offered to this user; they only double the other layers"),
        ]
    }

    pub fn read_detection(&self) -> &'static str {
        match (self.supervised(), self.sees_calls) {
            (true, _) => "by event (seccomp notification); sleeps are skipped",
            (_, true) => "by the state of the program's threads; only C, C++ and Python source skips sleeps",
            _ => super::guess::DESCRIPTION,
        }
    }

    /// Refuses a program that the filter would kill at its first system call.
    pub fn admit(&self, program: &Path) -> Result<()> {
        let mut head = [0; 5];
        let _ = std::fs::File::open(program).and_then(|mut file| file.read_exact(&mut head));
        ensure!(
            !(self.confine && self.filter.is_some() && head == *b"\x7fELF\x01"),
            "{} is a 32-bit program, which the sandbox cannot hold; rebuild it, or use --no-sandbox",
            program.display()
        );
        Ok(())
    }

    pub fn file_rules(&self, access: &Access, folder: &Path, terminal: &Path) -> Result<FileRules> {
        if self.landlock.is_some() {
            FileRules::around(access, folder, terminal)
        } else {
            Ok(FileRules::default())
        }
    }

    /// A sleep of more than `patience` counts as one that never ends.
    pub fn activity(&self, leader: libc::pid_t, terminal: &Terminal, patience: Duration) -> Activity {
        waits::activity(leader, self.sees_calls.then(|| waits::Sight::new(terminal, patience)))
    }
}

#[cfg(test)]
mod tests;
