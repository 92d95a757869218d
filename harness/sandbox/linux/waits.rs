//! Tells from `/proc` what each thread of a run is waiting for, and so what the run as a whole is doing.

use std::time::Duration;

use libc::{c_long, pid_t};

use super::memory;
use super::tree::{self, Stat};
use crate::sandbox::observed::Activity;
use crate::sandbox::terminal::Terminal;

/// The device `/dev/tty`, which for a program is its own terminal.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);
/// Nobody waits for a terminal among more descriptors than this.
const MOST_FILES: usize = 1024;

/// How many more times several threads must be seen asleep, where nothing shows that one ran in between.
const LOOKS_WITHOUT_MARKS: usize = 4;

/// Whether this system shows the call that a thread is in, and lets a parent look at its child.
pub fn visible() -> bool {
    let restricted = tree::read("/proc/sys/kernel/yama/ptrace_scope").is_ok_and(|scope| match scope.trim() {
        "2" => !rustix::process::geteuid().is_root(),
        scope => scope == "3",
    });
    !restricted && tree::read("/proc/self/syscall").is_ok()
}

/// A terminal's identity.
#[derive(Debug, Clone, Copy)]
pub struct Device(u64);

impl Device {
    pub fn of(terminal: &Terminal) -> Self {
        Self(rustix::fs::fstat(terminal.slave()).map_or(OWN_TERMINAL, |stat| stat.st_rdev))
    }

    pub fn is(self, device: u64) -> bool {
        device == self.0 || device == OWN_TERMINAL
    }

    pub fn is_open_as(self, thread: pid_t, file: i32) -> bool {
        match rustix::fs::stat(format!("/proc/{thread}/fd/{file}")) {
            Ok(stat) => self.is(stat.st_rdev),
            Err(error) => file == 0 && error == rustix::io::Errno::ACCESS,
        }
    }
}

/// What it takes to tell one wait from another.
#[derive(Debug, Clone, Copy)]
pub struct Sight {
    terminal: Device,
    patience: Duration,
}

pub fn activity(leader: pid_t, sight: Option<Sight>) -> Activity {
    let (activity, marks) = survey(leader, sight);
    // Threads are looked at in turn, so one may wake another unseen. Then some thread's mark has moved.
    let settled = matches!(activity, Activity::Busy | Activity::BusyAndReading) || marks.len() == 1;
    // gVisor has no marks, and shows a thread that was just woken as asleep. There only time can tell.
    let has_marks = marks.iter().any(|(_, mark)| !mark.is_empty());
    let (looks, pause) =
        if has_marks { (1, Duration::ZERO) } else { (LOOKS_WITHOUT_MARKS, Duration::from_millis(1)) };
    let seen = (activity, marks);
    let is_same = |_| {
        std::thread::sleep(pause);
        survey(leader, sight) == seen
    };
    if settled || (0..looks).all(is_same) { activity } else { Activity::Busy }
}

/// The run's activity, and for each thread a mark that changes whenever it runs.
fn survey(leader: pid_t, sight: Option<Sight>) -> (Activity, Vec<(pid_t, String)>) {
    let (mut seen, mut marks) = (Vec::new(), Vec::new());
    let members = tree::members(leader);
    for &process in &members {
        for thread in tree::threads(process) {
            let read = |name| tree::read(&format!("/proc/{process}/task/{thread}/{name}"));
            let stat = read("stat").ok().as_deref().and_then(Stat::parse);
            seen.push(match (stat.map(|stat| stat.state), sight) {
                (Some(b'Z' | b'T' | b't'), _) => Activity::Stuck,
                (Some(b'S'), None) => Activity::Asleep,
                (Some(b'S'), Some(sight)) => {
                    match read("syscall").map(|text| sight.classify(thread, &text)) {
                        Ok(Activity::Stuck) if stat.is_some_and(|stat| stat.catches_alarm) => {
                            Activity::Resting
                        }
                        Ok(activity) => activity,
                        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                            Activity::Asleep
                        }
                        Err(_) => Activity::Busy,
                    }
                }
                _ => Activity::Busy,
            });
            marks.push((thread, read("schedstat").unwrap_or_default()));
        }
    }
    // A lone process may have started another, and begun to wait for it, since it was listed.
    if marks.len() == 1 && seen != [Activity::Busy] && tree::members(leader) != members {
        seen.push(Activity::Busy);
    }
    let timer = seen.iter().find(|activity| matches!(activity, Activity::ReadingOrTimer(_))).copied();
    let first = |wanted: &[Activity]| wanted.iter().find(|activity| seen.contains(activity)).copied();
    let activity = match (first(&[Activity::Busy]), first(&[Activity::Reading])) {
        (Some(_), Some(_)) => Activity::BusyAndReading,
        (busy, reading) => (busy.or(reading).or(timer))
            .or(first(&[Activity::Asleep, Activity::Resting, Activity::Stuck]))
            .unwrap_or(Activity::Busy),
    };
    (activity, marks)
}

/// Whether all processes of the run but `sleeper` only wait for a child.
pub fn others_wait(sleeper: pid_t, leader: pid_t) -> bool {
    let waits_for_child = |process| {
        // A parent that has just started the sleeper may not have begun to wait yet.
        let mut calls = (0..20).map(|attempt| {
            std::thread::sleep(Duration::from_micros(100) * attempt);
            parse_call(&tree::read(&format!("/proc/{process}/syscall")).unwrap_or_default())
        });
        matches!(calls.find_map(|call| call), Some((libc::SYS_wait4 | libc::SYS_waitid, _)))
    };
    let simple = |process| Stat::of(process).filter(|stat| stat.threads == 1);

    let mut others = tree::members(leader).into_iter().filter(|&process| process != sleeper);
    others.all(|process| simple(process).is_some_and(|stat| stat.state == b'Z' || waits_for_child(process)))
}

/// The number and arguments of the call that a thread is asleep in.
fn parse_call(text: &str) -> Option<(c_long, [u64; 6])> {
    let mut words = text.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let mut args = [0; 6];
    for arg in &mut args {
        *arg = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
    }
    Some((number, args))
}

impl Sight {
    pub fn new(terminal: &Terminal, patience: Duration) -> Self {
        Self { terminal: Device::of(terminal), patience }
    }

    fn classify(self, thread: pid_t, text: &str) -> Activity {
        let Some((number, args)) = parse_call(text) else { return Activity::Busy };
        let reading_if = |yes, otherwise| if yes { Activity::Reading } else { otherwise };
        let is_terminal = |file: u64| self.terminal.is_open_as(thread, file as i32);
        let sleep = |address| match memory::read_time(thread, address) {
            Some(time) if time > self.patience => Activity::Stuck,
            _ => Activity::Resting,
        };
        let milliseconds = u64::try_from(args[3] as i32).ok().map(Duration::from_millis);
        match number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => {
                reading_if(is_terminal(args[0]), Activity::Stuck)
            }
            libc::SYS_sendfile => reading_if(is_terminal(args[1]), Activity::Resting),
            libc::SYS_ppoll if args[1] == 0 && args[2] == 0 => Activity::Stuck,
            libc::SYS_ppoll => reading_if(self.polls(thread, args), Activity::Resting),
            libc::SYS_pselect6 => reading_if(self.selects(thread, args), Activity::Resting),
            libc::SYS_epoll_pwait => self.event_loop(thread, args[0], milliseconds),
            libc::SYS_epoll_pwait2 => self.event_loop(thread, args[0], memory::read_time(thread, args[3])),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => reading_if(self.polls(thread, args), Activity::Resting),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => reading_if(self.selects(thread, args), Activity::Resting),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => self.event_loop(thread, args[0], milliseconds),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_pause => Activity::Stuck,
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => Activity::Stuck,
            libc::SYS_futex if args[3] == 0 => Activity::Stuck,
            libc::SYS_nanosleep => sleep(args[0]),
            libc::SYS_clock_nanosleep if args[1] == 0 => sleep(args[2]),
            // It is held up by a full terminal.
            libc::SYS_write | libc::SYS_writev if is_terminal(args[0]) => Activity::Busy,

            _ => Activity::Resting,
        }
    }

    fn polls(self, thread: pid_t, [list, count, ..]: [u64; 6]) -> bool {
        let mut bytes = vec![0; (count as usize).min(MOST_FILES) * 8];
        let count = memory::read(thread, list, &mut bytes);
        bytes[..count].as_chunks().0.iter().any(|&[a, b, c, d, low, high, _, _]| {
            i16::from_ne_bytes([low, high]) & libc::POLLIN != 0
                && self.terminal.is_open_as(thread, i32::from_ne_bytes([a, b, c, d]))
        })
    }

    fn selects(self, thread: pid_t, [count, set, ..]: [u64; 6]) -> bool {
        let count = (count as usize).min(MOST_FILES);
        let mut bits = vec![0; count.div_ceil(8)];
        memory::read(thread, set, &mut bits);
        (0..count).any(|file| {
            bits[file / 8] >> (file % 8) & 1 == 1 && self.terminal.is_open_as(thread, file as i32)
        })
    }

    fn event_loop(self, thread: pid_t, file: u64, timer: Option<Duration>) -> Activity {
        let watched = tree::read(&format!("/proc/{thread}/fdinfo/{}", file as i32)).unwrap_or_default();
        let reads = watched.lines().any(|line| {
            let words: Vec<_> = line.split_whitespace().collect();
            let ["tfd:", file, "events:", events, ..] = words[..] else { return false };
            i32::from_str_radix(events, 16).is_ok_and(|events| events & libc::EPOLLIN != 0)
                && file.parse().is_ok_and(|file| self.terminal.is_open_as(thread, file))
        });
        if reads { timer.map_or(Activity::Reading, Activity::ReadingOrTimer) } else { Activity::Resting }
    }
}
