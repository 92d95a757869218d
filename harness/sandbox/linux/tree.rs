//! Finds a run's processes in `/proc`, and what they have used.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::LazyLock;
use std::time::Duration;

use libc::pid_t;

use crate::sandbox::observed::Usage;

/// Far more processes than any limit; counting further would only delay killing them.
const ENOUGH: usize = 20_000;

static OWN_CHILDREN: LazyLock<Option<String>> = LazyLock::new(|| {
    Some(format!("/proc/{0}/task/{0}/children", std::process::id())).filter(|path| File::open(path).is_ok())
});

/// A small file of `/proc`, in as few calls as can be.
pub fn read(path: &str) -> std::io::Result<String> {
    use std::io::Read;
    let mut bytes = Vec::with_capacity(1024);
    File::open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered(folder: &str) -> Vec<pid_t> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn listed(path: &str) -> Vec<pid_t> {
    read(path).unwrap_or_default().split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

pub fn threads(process: pid_t) -> Vec<pid_t> {
    numbered(&format!("/proc/{process}/task"))
}

/// The processes of the run that `leader` began, each parent before its children.
pub fn members(leader: pid_t) -> Vec<pid_t> {
    // SAFETY: a plain call.
    let in_session = |&pid: &pid_t| pid != leader && unsafe { libc::getsid(pid) } == leader;
    let mut members = vec![leader];
    let Some(orphans) = &*OWN_CHILDREN else {
        members.extend(numbered("/proc").into_iter().filter(in_session));
        return members;
    };
    members.extend(listed(orphans).into_iter().filter(in_session));
    let mut next = 0;
    while let Some(&process) = members.get(next).filter(|_| members.len() < ENOUGH) {
        for thread in threads(process) {
            members.extend(listed(&format!("/proc/{process}/task/{thread}/children")));
        }
        next += 1;
    }
    members
}

pub fn usage(leader: pid_t) -> Usage {
    let mut usage = Usage::default();
    for process in members(leader).into_iter().filter_map(Stat::of) {
        usage.cpu += process.cpu + process.children_cpu;
        usage.memory += process.memory;
        usage.tasks += process.threads.max(1);
        usage.processes += u64::from(process.state != b'Z');
    }
    usage
}

/// The fields of a `stat` file that matter here.
#[derive(Debug, Clone, Copy)]
pub struct Stat {
    pub state: u8,
    pub cpu: Duration,
    /// That of the children that it has waited for.
    children_cpu: Duration,
    pub threads: u64,
    memory: u64,
    pub catches_alarm: bool,
}

impl Stat {
    pub fn of(process: pid_t) -> Option<Self> {
        Self::parse(&read(&format!("/proc/{process}/stat")).ok()?)
    }

    pub fn parse(text: &str) -> Option<Self> {
        // The second field is the program's name, which may hold anything.
        let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let number =
            |field: usize| fields.get(field - 3).and_then(|text| text.parse::<u64>().ok()).unwrap_or(0);
        let time = |field| Duration::from_millis((number(field) + number(field + 1)) * 10);
        // SAFETY: a plain call.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        Some(Self {
            state: fields.first()?.bytes().next()?,
            cpu: time(14),
            children_cpu: time(16),
            threads: number(20),
            memory: number(24) * page,
            catches_alarm: number(34) & 1 << (libc::SIGALRM - 1) != 0,
        })
    }
}

/// What is asked of the first process at each read, with its files in `/proc` kept open for speed.
#[derive(Debug)]
pub struct Glance {
    process: pid_t,
    descriptors: Option<File>,
    threads: Option<File>,
    children: Option<File>,
}

impl Glance {
    pub fn at(process: pid_t) -> Self {
        let open = |name: &str| File::open(format!("/proc/{process}/{name}")).ok();
        let children = open(&format!("task/{process}/children"));
        Self { process, descriptors: open("fd"), threads: open("task"), children }
    }

    /// The device that its standard input is.
    pub fn input_device(&self) -> Option<u64> {
        Some(rustix::fs::statat(self.descriptors.as_ref()?, c"0", rustix::fs::AtFlags::empty()).ok()?.st_rdev)
    }

    /// Whether it has one thread and no children, as nearly all have.
    pub fn is_alone(&self) -> bool {
        let (Some(threads), Some(children)) = (&self.threads, &self.children) else {
            return usage(self.process).tasks == 1;
        };
        // A folder has two links, and one more for each folder in it.
        threads.metadata().is_ok_and(|folder| folder.nlink() == 3)
            && matches!(children.read_at(&mut [0], 0), Ok(0))
    }
}
