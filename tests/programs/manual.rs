//! Shell completions and manual pages.

use super::student::Student;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn each_shell_completes_commands_and_flags() {
    let student = Student::new("");
    for shell in ["bash", "zsh", "fish"] {
        student
            .harness()
            .args(["completions", shell])
            .assert()
            .success()
            .stdout(contains("gradescope").and(contains("suite")));
    }
    student.harness().args(["completions", "cmd"]).assert().code(2).stderr(contains("bash"));
}

#[test]
fn each_command_has_a_page() {
    let student = Student::new("");
    student
        .harness()
        .arg("man")
        .assert()
        .success()
        .stdout(contains(".TH harness 1").and(contains("harness\\-run(1)")));
    student.harness().args(["man", "--out", "man/man1"]).assert().success();
    assert!(std::fs::read_to_string(student.path("man/man1/harness-run.1")).unwrap().contains("\\-\\-suite"));
}
