//! macOS: no sandbox and no held system calls, only resource limits and what `libproc` tells of a process.
#![allow(unsafe_code)]

#[cfg(not(target_os = "macos"))]
compile_error!("the harness runs on Linux and macOS; on Windows, use WSL");

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use libc::{c_int, c_void, pid_t};

use super::access::Access;
use super::launch::{EXEC, Failure, Plan, check};
use super::layers::{CALLS_RISK, FILES_AND_WRITES_RISK, Fallback, Layer, SIGNALS_RISK};
use super::observed::{Activity, Served, Usage};
use super::running::Started;
use super::talk::Talk;
use super::terminal::Terminal;
use super::workspace::Workspace;

const MOST_PROCESSES: usize = 4096;

#[derive(Debug)]
pub struct System;

#[derive(Debug)]
pub struct FileRules;

/// There is never one.
#[derive(Debug)]
pub enum Supervisor {}

impl Supervisor {
    pub fn serve(&mut self, _talk: &mut Talk, _folder: &Path) -> io::Result<Served> {
        match *self {}
    }
}

impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }
}

impl System {
    pub fn probe(_confine: bool, _fallback: Fallback, _scratch: &Path) -> Self {
        Self
    }

    pub fn layers(&self) -> Vec<Layer> {
        let missing =
            |(name, risk)| Layer { name, in_force: false, detail: "needs Linux".into(), risk: Some(risk) };
        [("files", FILES_AND_WRITES_RISK), ("system calls", CALLS_RISK), ("signals", SIGNALS_RISK)]
            .map(missing)
            .into()
    }

    pub fn read_detection(&self) -> &'static str {
        super::guess::DESCRIPTION
    }

    pub fn supervised(&self) -> bool {
        false
    }

    pub fn slowdown(&self) -> u32 {
        1
    }

    pub fn changes_user(&self) -> bool {
        false
    }

    pub fn admit(&self, _program: &Path) -> Result<()> {
        Ok(())
    }

    pub fn file_rules(&self, _access: &Access, _folder: &Path, _terminal: &Path) -> Result<FileRules> {
        Ok(FileRules)
    }

    pub fn start(&self, plan: &Plan, workspace: &Workspace) -> Result<Started, Failure> {
        let FileRules = workspace.file_rules;
        // The child reports a failure down this pipe, which a successful `exec` closes.
        let (mut reader, mut writer) =
            io::pipe().map_err(|error| ("pipe", error.raw_os_error().unwrap_or(0)))?;
        // SAFETY: the child makes only async-signal-safe calls, and ends in `exec` or `_exit`.
        let pid = unsafe { libc::fork() };
        check("making a process", pid)?;
        if pid == 0 {
            if let Err((step, code)) = plan.settle().and_then(|()| plan.exec()) {
                let _ = writer.write(&[u8::from(step == EXEC), code as u8]);
            }
            // SAFETY: `_exit` is async-signal-safe.
            unsafe { libc::_exit(127) }
        }
        drop(writer);
        let mut report = [0; 2];
        if reader.read_exact(&mut report).is_err() {
            return Ok(Started { pid, exit: None, supervisor: None });
        }
        // SAFETY: a plain call, on a child that is ending.
        unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
        Err((if report[0] == 1 { EXEC } else { "setting up the process" }, report[1].into()))
    }

    pub fn activity(&self, leader: pid_t, _terminal: &Terminal, _patience: Duration) -> Activity {
        let survey = || -> Vec<_> {
            let tasks = members(leader).into_iter().filter_map(task);
            tasks.map(|task| (task.pti_numrunning, task.pti_csw, task.pti_faults)).collect()
        };
        let first = survey();
        let asleep = first.iter().all(|&(running, ..)| running == 0) && first == survey();
        if asleep { Activity::Asleep } else { Activity::Busy }
    }
}

/// The leader's process group, and any of their descendants that have left it.
pub fn members(leader: pid_t) -> Vec<pid_t> {
    let list = |call: unsafe extern "C" fn(pid_t, *mut c_void, c_int) -> c_int, key| {
        let mut found = vec![0; MOST_PROCESSES];
        // SAFETY: the size given is the buffer's.
        unsafe { call(key, found.as_mut_ptr().cast(), size_of_val(&found[..]) as c_int) };
        found.into_iter().take_while(|&pid: &pid_t| pid > 0)
    };
    let mut members = vec![leader];
    members.extend(list(libc::proc_listpgrppids, leader).filter(|&pid| pid != leader));
    let mut next = 0;
    while let Some(&parent) = members.get(next).filter(|_| members.len() < MOST_PROCESSES) {
        let new: Vec<_> =
            list(libc::proc_listchildpids, parent).filter(|pid| !members.contains(pid)).collect();
        members.extend(new);
        next += 1;
    }
    members
}

pub fn usage(leader: pid_t) -> Usage {
    let mut usage = Usage::default();
    for process in members(leader) {
        let Some(task) = task(process) else { continue };
        usage.cpu += duration(task.pti_total_user + task.pti_total_system + children_ticks(process));
        usage.memory += task.pti_resident_size;
        usage.tasks += task.pti_threadnum as u64;
        usage.processes += 1;
    }
    usage
}

fn task(process: pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: the structure is plain data, and is the one that this request fills.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        (libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some(task)
    }
}

fn children_ticks(process: pid_t) -> u64 {
    // SAFETY: the structure is plain data, and is the one that this request fills.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        usage.ri_child_user_time + usage.ri_child_system_time
    }
}

/// The kernel counts time in ticks whose length depends on the processor.
fn duration(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
    }
    static RATIO: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut ratio = [1, 1];
        // SAFETY: the call fills two 32-bit numbers.
        unsafe { mach_timebase_info(&mut ratio) };
        ratio
    });
    Duration::from_nanos(ticks * u64::from(RATIO[0]) / u64::from(RATIO[1]))
}
