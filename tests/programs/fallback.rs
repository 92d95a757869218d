//! Poorer machines give the same verdicts, and say what they lack.

use std::process::Command;

use super::shell_suite::ShellSuite;

const WAYS: [&str; 3] = ["", "state", "portable"];

/// The report for `args` with each way of noticing reads.
fn reports(suite: &ShellSuite, status: i32, args: &[&str]) -> [String; 3] {
    WAYS.map(|way| {
        let report = suite.expect(status, suite.command(args).env("HARNESS_FALLBACK", way));
        report.lines().filter(|line| !line.starts_with("warning:")).collect()
    })
}

#[test]
fn each_ending_is_reported_alike() {
    let limits = "[limits]\ncpu-seconds = 0.3\nwall-seconds = 0.5";
    let suite = ShellSuite::new("echo a; read x; echo b; read x; echo c", &["1", "2"], limits);
    for (status, after_first_read) in [
        (0, r#"usleep(50000); puts("b"); scanf("%d", &n); puts("c")"#),
        (1, r#"puts("b")"#),
        (1, r#"puts("b"); scanf("%d", &n); scanf("%d", &n)"#),
        (1, "*(volatile int *)0 = 1"),
        (1, "for (;;) {}"),
        (1, "pause()"),
        (1, r#"for (n = 0; n < 9000000; n++) puts("b")"#),
    ] {
        let headers = "#include <stdio.h>\n#include <unistd.h>\n";
        let start = r#"int n; alarm(60); puts("a"); scanf("%d", &n)"#;
        suite.compile(&format!("{headers}int main(void) {{ {start}; {after_first_read}; }}"), &[]);
        let [usual, others @ ..] = reports(&suite, status, &["--format", "json", "work/program"]);
        assert_eq!(others, [usual.clone(), usual], "{after_first_read}");
    }
}

#[test]
fn a_built_in_suite_gives_the_same_report() {
    let [usual, others @ ..] = WAYS.map(|way| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_harness"));
        command.args([
            "run",
            "--suite",
            "rps",
            "--format",
            "json",
            env!("CARGO_BIN_EXE_reference"),
            "--",
            "rps",
        ]);
        let output = command.env("HARNESS_FALLBACK", way).output().unwrap();
        assert!(output.status.success(), "{way}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
    assert_eq!(others, [usual.clone(), usual]);
}

#[test]
fn a_missing_layer_is_told_once_or_refused() {
    let suite = ShellSuite::new("echo a", &[], "");
    let run = |status, flags: &[&str]| {
        let mut command = suite.command(&[flags, &["/bin/echo", "--", "a"]].concat());
        suite.expect(status, command.env("HARNESS_FALLBACK", "portable"))
    };
    suite.run(2, &["--no-sandbox", "--require-sandbox", "/bin/echo"]);
    assert_eq!(run(0, &[]).matches("the sandbox is not whole").count(), 1);
    assert!(!run(0, &["--no-sandbox"]).contains("sandbox"));
    assert!(run(2, &["--require-sandbox"]).contains("--require-sandbox was given"));
}

#[test]
fn doctor_says_what_is_missing() {
    let mut doctor = Command::new(env!("CARGO_BIN_EXE_harness"));
    let output = doctor.arg("doctor").env("HARNESS_FALLBACK", "portable").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    for start in ["ok       reads", "ok       compiler", "MISSING  files", "MISSING  system calls"] {
        assert!(report.lines().any(|line| line.starts_with(start)), "no `{start}` in:\n{report}");
    }
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(doctor.env("HARNESS_FALLBACK", "nonsense").output().unwrap().status.code(), Some(2));
}
