//! Each limit can be set in a suite, and has a verdict of its own.

use super::shell_suite::ShellSuite;

const GREEDY: &str = include_str!("../submissions/contained/greedy.c");

/// Has the program overdo `what`, and checks that the report says `verdict`.
#[track_caller]
fn check(what: &str, limits: &str, verdict: &str) -> ShellSuite {
    let suite = ShellSuite::new("read x; echo done", &[what], &format!("[limits]\n{limits}"));
    suite.compile(GREEDY, &[]);
    let report = suite.run(1, &["work/program"]);
    assert!(report.contains(verdict), "no `{verdict}` in:\n{report}");
    assert!(report.len() < 20_000, "the report has {} bytes", report.len());
    suite
}

#[track_caller]
fn passes_with(suite: &ShellSuite, what: &str, limits: &str) {
    suite.set_suite("read x; echo done", &[what], &format!("[limits]\n{limits}"));
    suite.run(0, &["work/program"]);
}

#[test]
fn cpu_time_counts_over_all_processes() {
    check("cpu", "cpu-seconds = 0.2", "CPU time");
    check("orphan-cpu", "cpu-seconds = 0.2", "CPU time");
}

#[test]
fn a_program_that_waits_for_nothing_has_stalled() {
    check("pause", "wall-seconds = 1", "hung");
    check("sleeps", "wall-seconds = 1", "hung");
}

#[test]
fn output() {
    check("output", "", "flooded the screen");
}

#[test]
fn memory() {
    passes_with(&check("memory", "memory-mb = 150", "memory"), "memory", "cpu-seconds = 20");
}

#[test]
fn processes() {
    passes_with(&check("processes", "", "processes"), "processes", "processes = 120");
}

#[test]
fn one_large_file_or_many() {
    for what in ["file", "files"] {
        passes_with(&check(what, "", "file"), what, "files-mb = 32");
    }
}

#[test]
fn the_compiler_has_limits_of_its_own() {
    let suite = ShellSuite::new("echo done", &[], "[limits]\nbuild-files-mb = 1");
    suite.write(
        "work/big.c",
        "#include <stdio.h>\nchar big[4 << 20] = {1};\nint main(void) { puts(\"done\"); }",
    );
    let report = suite.run(1, &["work/big.c"]);
    assert!(report.contains("limit on a file"), "{report}");
    suite.set_suite("echo done", &[], "");
    suite.run(0, &["work/big.c"]);
}

#[test]
fn a_senseless_limit_is_the_suites_error() {
    let report = ShellSuite::new("echo done", &[], "[limits]\ncpu-seconds = 0").run(2, &["/bin/sh"]);
    assert!(report.contains("`cpu-seconds` must be above 0"), "{report}");
}

#[test]
fn the_stack_can_be_made_larger() {
    let suite = ShellSuite::new("echo done", &[], "");
    let deep = "#include <stdio.h>\nint f(int n) { volatile char room[1000]; return n ? f(n - 1) : 0; }\nint main() { f(20000); puts(\"done\"); }";
    suite.compile(deep, &[]);
    suite.run(1, &["work/program"]);
    suite.set_suite("echo done", &[], "[limits]\nstack-mb = 64");
    suite.run(0, &["work/program"]);
}

#[test]
fn what_is_left_when_the_submissions_time_is_spent_is_undecided() {
    let more = "[[rule]]\nid = 'later'\ntext = 'x'\npoints = 1\n[[case]]\nname = 'next'\nrule = 'later'\nstdin = ['2']\n\
                [limits]\nsubmission-seconds = 0.000001";
    let suite = ShellSuite::new("read x; echo done", &["1"], more);
    let report = suite.run(1, &["--jobs", "1", "--format", "json", "sh", "--", "-c", "read x; echo done"]);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["score"].as_f64().unwrap() + report["undecided"].as_f64().unwrap(), 2.0, "{report:#}");
    assert!(crate::common::rule(&report, "later")["message"].to_string().contains("CPU time"), "{report:#}");
}
