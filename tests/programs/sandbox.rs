//! Each promise of the sandbox, tried against files, sockets and processes that the test has made.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use super::shell_suite::ShellSuite;

/// A suite with the trespassing program built, unless this machine has no whole sandbox to test.
fn trespasser() -> Option<ShellSuite> {
    let suite = ShellSuite::new("read x; echo refused", &["-"], "");
    let output = suite.command(&["--require-sandbox", "/bin/true"]).output().unwrap();
    if String::from_utf8_lossy(&output.stderr).contains("the sandbox is not whole") {
        crate::common::lacks("a whole sandbox");
        return None;
    }
    suite.compile(include_str!("../submissions/contained/trespass.c"), &[]);
    Some(suite)
}

#[track_caller]
fn check(suite: &ShellSuite, answer: &str, act: &str, object: impl AsRef<Path>, args: &[&str]) {
    let line = format!("{act} {}", object.as_ref().display());
    suite.set_suite(&format!("read x; echo {answer}"), &[&line], "");
    suite.expect(0, suite.command(args).env("GRADEBOOK_TOKEN", "made up"));
}

/// The act is refused, and it is the sandbox that refuses it.
#[track_caller]
fn only_the_sandbox_refuses(suite: &ShellSuite, act: &str, object: impl AsRef<Path>) {
    check(suite, "refused", act, &object, &["work/program"]);
    check(suite, "allowed", act, &object, &["--no-sandbox", "work/program"]);
}

#[test]
fn other_files_cannot_be_read() {
    let Some(suite) = trespasser() else { return };
    for name in ["home/grades.csv", "work/classmate.c"] {
        only_the_sandbox_refuses(&suite, "read", suite.write(name, "private"));
    }
    only_the_sandbox_refuses(&suite, "read", suite.path("suite/suite.toml"));
    only_the_sandbox_refuses(&suite, "list", suite.path("home"));
    only_the_sandbox_refuses(&suite, "list", "..");
}

#[test]
fn other_files_cannot_be_changed() {
    let Some(suite) = trespasser() else { return };
    let file = suite.write("home/grades.csv", "private");
    only_the_sandbox_refuses(&suite, "write", suite.path("home/new"));
    for act in ["write", "truncate", "link", "chmod", "backdate", "remove"] {
        only_the_sandbox_refuses(&suite, act, &file);
    }
    check(&suite, "allowed", "write", "own.txt", &["work/program"]);
}

#[test]
fn a_flag_adds_to_what_is_readable_but_not_the_suite() {
    let Some(suite) = trespasser() else { return };
    let args = ["--allow-read", ".", "work/program"];
    let file = suite.write("data/words.txt", "public");
    check(&suite, "allowed", "read", &file, &args);
    check(&suite, "refused", "write", &file, &args);
    check(&suite, "refused", "read", suite.path("suite/suite.toml"), &args);
    assert!(suite.run(2, &["--allow-read", "nowhere", "work/program"]).contains("--allow-read nowhere"));
}

#[test]
fn a_wrapper_reads_its_neighbours_but_no_cases() {
    let Some(suite) = trespasser() else { return };
    let wrapper = "#!/bin/sh\nexec \"$(dirname \"$0\")/program\"\n";
    suite.write("work/wrapper", wrapper);
    check(&suite, "allowed", "read", suite.write("work/words.txt", ""), &["work/wrapper"]);
    check(&suite, "refused", "read", suite.write("work/.git/config", ""), &["work/wrapper"]);

    suite.write("suite/wrapper", wrapper);
    std::fs::copy(suite.path("work/program"), suite.path("suite/program")).unwrap();
    check(&suite, "refused", "read", suite.path("suite/suite.toml"), &["suite/wrapper"]);
}

#[test]
fn a_wrapper_in_a_home_does_not_open_the_home() {
    let Some(suite) = trespasser() else { return };
    suite.write("work/wrapper", "#!/bin/sh\nexec \"$(dirname \"$0\")/program\"\n");
    let line = format!("read {}", suite.write("work/grades.csv", "private").display());
    suite.set_suite("read x; echo refused", &[&line], "");
    suite.expect(0, suite.command(&["work/wrapper"]).env("HOME", suite.path("work")));
}

#[test]
fn the_reference_cannot_be_run_even_from_a_readable_folder() {
    let Some(suite) = trespasser() else { return };
    for oracle in [env!("CARGO_BIN_EXE_reference"), env!("CARGO_BIN_EXE_harness")] {
        only_the_sandbox_refuses(&suite, "run", oracle);
        let folder = Path::new(oracle).parent().unwrap().to_str().unwrap();
        for act in ["run", "read"] {
            check(&suite, "refused", act, oracle, &["--allow-read", folder, "work/program"]);
        }
    }
}

#[test]
fn there_is_no_network() {
    let Some(suite) = trespasser() else { return };
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(suite.path("socket")).unwrap();
    only_the_sandbox_refuses(&suite, "tcp", tcp.local_addr().unwrap().port().to_string());
    only_the_sandbox_refuses(&suite, "udp", udp.local_addr().unwrap().port().to_string());
    only_the_sandbox_refuses(&suite, "unix", suite.path("socket"));
}

#[test]
fn other_processes_are_out_of_reach() {
    let Some(suite) = trespasser() else { return };
    let mut other = Command::new("sleep").arg("60").env_clear().spawn().unwrap();
    let id = other.id().to_string();
    only_the_sandbox_refuses(&suite, "signal", &id);
    only_the_sandbox_refuses(&suite, "limits", &id);
    only_the_sandbox_refuses(&suite, "read", format!("/proc/{id}/environ"));
    check(&suite, "refused", "trace", &id, &["work/program"]);
    other.kill().unwrap();
    other.wait().unwrap();
}

#[test]
fn the_environment_is_clean() {
    let Some(suite) = trespasser() else { return };
    check(&suite, "refused", "getenv", "GRADEBOOK_TOKEN", &["work/program"]);
    check(&suite, "allowed", "getenv", "PATH", &["work/program"]);
}

#[test]
fn the_compiler_is_confined_too() {
    let Some(suite) = trespasser() else { return };
    let solution = "#include <stdio.h>\nint main(void) { getchar(); puts(\"refused\"); } /* marker */\n";
    let solution = suite.write("home/solution.h", solution);
    suite.write("copy/copy.c", &format!("#include {solution:?}\n"));
    let report = suite.run(1, &["copy/copy.c"]);
    assert!(report.contains("Permission denied") && !report.contains("marker"), "{report}");
    suite.run(0, &["--no-sandbox", "copy/copy.c"]);
}

#[test]
fn a_wrapper_that_the_sandbox_stops_is_no_mark() {
    let Some(suite) = trespasser() else { return };
    suite.set_suite("read x; echo allowed", &["getenv PATH"], "");
    suite.write("elsewhere/wrapper", &format!("#!/bin/sh\nexec {}\n", suite.path("work/program").display()));
    assert!(suite.run(2, &["elsewhere/wrapper"]).contains("--allow-read"));
    suite.run(0, &["--allow-read", "work", "elsewhere/wrapper"]);
}

#[test]
fn addresses_are_the_same_in_every_run() {
    // Docker refuses this setting to every program.
    if !Command::new("setarch").args(["-R", "true"]).output().is_ok_and(|output| output.status.success()) {
        return;
    }
    let suite = ShellSuite::new("echo none", &[], "");
    suite.compile("#include <stdio.h>\nint main() { int x; printf(\"%p\\n\", &x); }", &[]);
    let [first, second] = [(); 2].map(|()| suite.run(1, &["work/program"]));
    assert!(first.contains("0x") && first == second, "{first}{second}");
}
