//! No process and no scratch folder outlives the harness, however it ends.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use super::shell_suite::ShellSuite;
use rustix::process::{Pid, Signal, kill_process};

fn greedy(what: &str) -> ShellSuite {
    let suite = ShellSuite::new("read x; echo done", &[what], "[limits]\nwall-seconds = 60");
    suite.compile(include_str!("../submissions/contained/greedy.c"), &[]);
    suite
}

fn processes(suite: &ShellSuite) -> usize {
    let program = suite.path("work/program").canonicalize().unwrap();
    let all = fs::read_dir("/proc").unwrap().flatten();
    all.filter(|entry| fs::read_link(entry.path().join("exe")).is_ok_and(|path| path == program)).count()
}

fn folders(suite: &ShellSuite) -> usize {
    fs::read_dir(suite.path("tmp")).unwrap().count()
}

/// Waits well short of the minute after which the program ends by itself.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..2000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    }));
}

#[test]
fn a_daemon_ends_with_its_run() {
    let suite = greedy("daemon");
    for args in [&["work/program"][..], &["--no-sandbox", "work/program"]] {
        suite.run(0, args);
        assert_eq!(processes(&suite), 0);
    }
}

#[test]
fn a_locked_folder_is_removed() {
    greedy("locked").run(0, &["work/program"]);
}

#[test]
fn an_interrupt_leaves_nothing_and_gives_no_verdict() {
    let suite = greedy("linger");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let harness = suite.command(&["work/program"]).stdout(Stdio::piped()).spawn().unwrap();
        eventually(|| processes(&suite) >= 2);
        // A shell has its background jobs ignore Ctrl-C, and `nohup` a hang-up; the harness keeps to that.
        let signal = if is_ignored(signal) { Signal::TERM } else { signal };
        kill_process(Pid::from_child(&harness), signal).unwrap();
        let output = harness.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), &output.stdout[..]), (Some(signal.as_raw()), &b""[..]));
        if signal != Signal::KILL {
            assert_eq!(folders(&suite), 0);
        }
        eventually(|| processes(&suite) + folders(&suite) == 0);
    }
}

fn is_ignored(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() >> (signal.as_raw() - 1) & 1 == 1
}
