//! Going on after a change, a kill or a full disk.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use super::course::{Course, capped, program, right};

#[test]
fn only_what_changed_is_graded_again() {
    let course = Course::new();
    for name in ["ada", "bo", "cy"] {
        course.write(&format!("in/{name}.c"), capped());
    }
    course.grade(&[]).code(0).stderr(contains("3 graded, 0 unchanged"));
    let before = course.read("out/results.json");
    course.grade(&[]).code(0).stderr(contains("0 graded, 3 unchanged"));
    assert_eq!(course.read("out/results.json"), before);

    course.write("in/bo.c", right());
    course.write("out/feedback/mine.txt", "");
    fs::remove_file(course.path("in/cy.c")).unwrap();
    course.grade(&[]).code(0).stderr(contains("1 graded, 1 unchanged"));
    assert_eq!(course.grades(), ["ada,ada,6,10,0,6,0", "bo,bo,10,10,0,6,4"]);
    assert!(!course.path("out/feedback/cy.txt").exists() && course.path("out/feedback/mine.txt").exists());
}

#[test]
fn an_interrupt_or_a_kill_loses_nothing_that_was_done() {
    for signal in [Signal::INT, Signal::KILL] {
        let course = Course::new();
        (0..6).for_each(|number| course.write(&format!("in/s{number}.c"), right()));
        let saved = || fs::read_dir(course.path("out/.harness/reports")).map_or(0, Iterator::count);
        course.write("tmp/.keep", "");
        let mut command = course.command();
        command.args(["--jobs", "1"]).env("TMPDIR", course.path("tmp"));
        let mut first = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while saved() < 2 {
            assert!(first.try_wait().unwrap().is_none() || saved() >= 2, "it ended with nothing saved");
            std::thread::sleep(Duration::from_millis(2));
        }
        kill_process(Pid::from_child(&first), signal).unwrap();
        first.wait().unwrap();

        let counts = format!("{} graded, {} unchanged", 6 - saved(), saved());
        course.grade(&[]).code(0).stderr(contains(counts));
        assert_eq!(course.grades().iter().filter(|row| row.ends_with(",10,10,0,6,4")).count(), 6);
    }
}

#[test]
fn a_full_disk_leaves_earlier_results_whole() {
    let course = Course::new();
    course.write("in/ada.pdf", "%PDF-1.7");
    course.grade(&[]).code(1);
    let files = || {
        ["grades.csv", "results.json", "index.html", "students/ada.html"]
            .map(|name| course.read(&format!("out/{name}")))
    };
    let before = files();
    course.write("out/decisions.toml", "[[decision]]\nstudent = 'ada'\npoints = 3\n");

    // A limit on the size of a file fails a write halfway, as a full disk does, and needs no privileges.
    let grade = course.command();
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh"]).arg(grade.get_program());
    limited
        .args(grade.get_args())
        .current_dir(course.path(""))
        .assert()
        .code(2)
        .stderr(contains("The disk is full"));
    assert_eq!(files(), before);

    course.grade(&[]).code(0);
    assert_eq!(course.grades(), ["ada,ada,3,10,0,,"]);
}

#[test]
fn a_missing_compiler_is_nobodys_mark() {
    let course = Course::new();
    course.write("in/ada.c", right());
    course.command().env("CC", "/no/such/compiler").assert().code(2).stderr(contains("compiler"));
    assert!(!course.path("out/grades.csv").exists());
    course.grade(&[]).code(0);
}

#[test]
fn a_broken_suite_is_nobodys_mark() {
    let course = Course::new();
    course.write("in/ada.c", right());
    course.write("suite/solution.c", program("*(volatile int *)0"));
    course.grade(&[]).code(2).stderr(contains("reference"));
    assert!(!course.path("out/grades.csv").exists());
}
