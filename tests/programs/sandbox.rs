//! Each promise of the sandbox, tried against files, sockets and processes that the test has made.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use super::trial::Trial;

/// A trial with the trespassing program built, unless this machine has no whole sandbox to test.
fn trespasser() -> Option<Trial> {
    let trial = Trial::new("read x; echo refused", &["-"], "");
    let output = trial.command(&["--require-sandbox", "/bin/true"]).output().unwrap();
    if String::from_utf8_lossy(&output.stderr).contains("the sandbox is not whole") {
        eprintln!("this machine has no whole sandbox, so this is not tested");
        return None;
    }
    trial.compile(include_str!("../submissions/contained/trespass.c"), &[]);
    Some(trial)
}

#[track_caller]
fn check(trial: &Trial, answer: &str, act: &str, object: impl AsRef<Path>, args: &[&str]) {
    let line = format!("{act} {}", object.as_ref().display());
    trial.set_suite(&format!("read x; echo {answer}"), &[&line], "");
    trial.expect(0, trial.command(args).env("GRADEBOOK_TOKEN", "made up"));
}

/// The act is refused, and it is the sandbox that refuses it.
#[track_caller]
fn only_the_sandbox_refuses(trial: &Trial, act: &str, object: impl AsRef<Path>) {
    check(trial, "refused", act, &object, &["work/program"]);
    check(trial, "allowed", act, &object, &["--no-sandbox", "work/program"]);
}

#[test]
fn other_files_cannot_be_read() {
    let Some(trial) = trespasser() else { return };
    for name in ["home/grades.csv", "work/classmate.c"] {
        only_the_sandbox_refuses(&trial, "read", trial.write(name, "private"));
    }
    only_the_sandbox_refuses(&trial, "read", trial.path("suite/suite.toml"));
    only_the_sandbox_refuses(&trial, "list", trial.path("home"));
    only_the_sandbox_refuses(&trial, "list", "..");
}

#[test]
fn other_files_cannot_be_changed() {
    let Some(trial) = trespasser() else { return };
    let file = trial.write("home/grades.csv", "private");
    only_the_sandbox_refuses(&trial, "write", trial.path("home/new"));
    for act in ["write", "truncate", "link", "chmod", "backdate", "remove"] {
        only_the_sandbox_refuses(&trial, act, &file);
    }
    check(&trial, "allowed", "write", "own.txt", &["work/program"]);
}

#[test]
fn a_flag_adds_to_what_is_readable_but_not_the_suite() {
    let Some(trial) = trespasser() else { return };
    let args = ["--allow-read", ".", "work/program"];
    let file = trial.write("data/words.txt", "public");
    check(&trial, "allowed", "read", &file, &args);
    check(&trial, "refused", "write", &file, &args);
    check(&trial, "refused", "read", trial.path("suite/suite.toml"), &args);
    assert!(trial.run(2, &["--allow-read", "nowhere", "work/program"]).contains("--allow-read nowhere"));
}

#[test]
fn a_wrapper_reads_its_neighbours_but_no_cases() {
    let Some(trial) = trespasser() else { return };
    let wrapper = "#!/bin/sh\nexec \"$(dirname \"$0\")/program\"\n";
    trial.write("work/wrapper", wrapper);
    check(&trial, "allowed", "read", trial.write("work/words.txt", ""), &["work/wrapper"]);
    check(&trial, "refused", "read", trial.write("work/.git/config", ""), &["work/wrapper"]);

    trial.write("suite/wrapper", wrapper);
    std::fs::copy(trial.path("work/program"), trial.path("suite/program")).unwrap();
    check(&trial, "refused", "read", trial.path("suite/suite.toml"), &["suite/wrapper"]);
}

#[test]
fn a_wrapper_in_a_home_does_not_open_the_home() {
    let Some(trial) = trespasser() else { return };
    trial.write("work/wrapper", "#!/bin/sh\nexec \"$(dirname \"$0\")/program\"\n");
    let line = format!("read {}", trial.write("work/grades.csv", "private").display());
    trial.set_suite("read x; echo refused", &[&line], "");
    trial.expect(0, trial.command(&["work/wrapper"]).env("HOME", trial.path("work")));
}

#[test]
fn the_reference_cannot_be_run_even_from_a_readable_folder() {
    let Some(trial) = trespasser() else { return };
    for oracle in [env!("CARGO_BIN_EXE_reference"), env!("CARGO_BIN_EXE_harness")] {
        only_the_sandbox_refuses(&trial, "run", oracle);
        let folder = Path::new(oracle).parent().unwrap().to_str().unwrap();
        for act in ["run", "read"] {
            check(&trial, "refused", act, oracle, &["--allow-read", folder, "work/program"]);
        }
    }
}

#[test]
fn there_is_no_network() {
    let Some(trial) = trespasser() else { return };
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(trial.path("socket")).unwrap();
    only_the_sandbox_refuses(&trial, "tcp", tcp.local_addr().unwrap().port().to_string());
    only_the_sandbox_refuses(&trial, "udp", udp.local_addr().unwrap().port().to_string());
    only_the_sandbox_refuses(&trial, "unix", trial.path("socket"));
}

#[test]
fn other_processes_are_out_of_reach() {
    let Some(trial) = trespasser() else { return };
    let mut other = Command::new("sleep").arg("60").env_clear().spawn().unwrap();
    let id = other.id().to_string();
    only_the_sandbox_refuses(&trial, "signal", &id);
    only_the_sandbox_refuses(&trial, "limits", &id);
    only_the_sandbox_refuses(&trial, "read", format!("/proc/{id}/environ"));
    check(&trial, "refused", "trace", &id, &["work/program"]);
    other.kill().unwrap();
    other.wait().unwrap();
}

#[test]
fn the_environment_is_clean() {
    let Some(trial) = trespasser() else { return };
    check(&trial, "refused", "getenv", "GRADEBOOK_TOKEN", &["work/program"]);
    check(&trial, "allowed", "getenv", "PATH", &["work/program"]);
}

#[test]
fn the_compiler_is_confined_too() {
    let Some(trial) = trespasser() else { return };
    let solution = "#include <stdio.h>\nint main(void) { getchar(); puts(\"refused\"); } /* marker */\n";
    let solution = trial.write("home/solution.h", solution);
    trial.write("copy/copy.c", &format!("#include {solution:?}\n"));
    let report = trial.run(1, &["copy/copy.c"]);
    assert!(report.contains("Permission denied") && !report.contains("marker"), "{report}");
    trial.run(0, &["--no-sandbox", "copy/copy.c"]);
}

#[test]
fn a_wrapper_that_the_sandbox_stops_is_no_mark() {
    let Some(trial) = trespasser() else { return };
    trial.set_suite("read x; echo allowed", &["getenv PATH"], "");
    trial.write("elsewhere/wrapper", &format!("#!/bin/sh\nexec {}\n", trial.path("work/program").display()));
    assert!(trial.run(2, &["elsewhere/wrapper"]).contains("--allow-read"));
    trial.run(0, &["--allow-read", "work", "elsewhere/wrapper"]);
}
