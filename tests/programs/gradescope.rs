//! `harness export gradescope`: the zip is unpacked and its scripts are run, as Gradescope does.

use std::fs;

use super::student::{GREETER, Student};
use predicates::str::contains;
use serde_json::Value;

const HIDDEN: &str = r#"
[[rule]]
id = "long-names"
text = "Greets a long name in full."
points = 6

[[case]]
name = "a long name"
rule = "long-names"
stdin = ["Bartholomew"]
hidden = true
"#;

fn export(student: &Student) -> assert_cmd::Command {
    let mut command = student.harness();
    command.args(["export", "gradescope", "--suite", "../suite"]);
    command
}

/// The header of a static program for x86-64 or another processor. Whether the harness under test would run
/// on Gradescope depends on the machine that built it.
fn static_binary(machine: u8) -> Vec<u8> {
    let mut bytes = vec![0; 64];
    bytes[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    (bytes[16], bytes[18], bytes[24]) = (2, machine, 1);
    bytes
}

fn results(student: &Student, file: &str, text: &str) -> Value {
    student
        .shell("rm -rf submission results")
        .write(format!("submission/{file}"), text)
        .shell("./run_autograder >../staff.txt");
    assert_eq!(fs::read_dir(student.path("results")).unwrap().count(), 1);
    serde_json::from_slice(&fs::read(student.path("results/results.json")).unwrap()).unwrap()
}

#[test]
fn the_unpacked_zip_grades_submissions() {
    let student = Student::new(HIDDEN);
    student.write("static", static_binary(62));
    export(&student)
        .args(["--binary", "static"])
        .assert()
        .success()
        .stdout(contains("autograder points to 10"));
    let zip = fs::File::open(student.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(student.path("source")).unwrap();
    assert_eq!(fs::read(student.path("source/harness")).unwrap(), static_binary(62));
    student.shell(&format!(
        "rm -r ../suite; cp '{}' source/harness; cp source/run_autograder .",
        super::student::HARNESS
    ));

    student
        .write_executable("apt-get", "#!/bin/sh\necho \"$@\" >>asked\n")
        .shell("PATH=\"$PWD\" source/setup.sh");
    assert!(fs::read_to_string(student.path("asked")).unwrap().contains("gcc-12 libc6-dev g++-12 openjdk"));

    assert_eq!(results(&student, "hello.c", GREETER)["score"], 10.0);

    let cut_short = results(&student, "hello.c", &GREETER.replace("%19s", "%5s"));
    assert_eq!(cut_short["score"], 4.0);
    // A hidden test would hide the total, so the hidden run is in the output that only the staff see.
    assert!(
        !cut_short.to_string().contains("Barth") && !cut_short["tests"].to_string().contains("visibility")
    );
    assert!(fs::read_to_string(student.path("../staff.txt")).unwrap().contains("Bartholomew"));

    let ungraded = results(&student, "my `essay`\u{1b}.pdf", "%PDF");
    assert!(ungraded["output"].as_str().unwrap().contains("it holds only my `essay`_.pdf"), "{ungraded:#}");
    assert_eq!(ungraded["extra_data"]["graded"], false);
}

#[test]
fn a_binary_that_would_not_run_there_is_refused() {
    let student = Student::new("");
    student.write("arm", static_binary(183));
    export(&student)
        .args(["--binary", "arm"])
        .assert()
        .code(2)
        .stderr(contains("would not run on Gradescope: it is built for aarch64"));
    assert!(!student.path("autograder.zip").exists());
}

#[test]
fn a_file_that_is_no_zip_is_not_overwritten() {
    let student = Student::new("");
    student.write("grades.csv", "Ada,10");
    export(&student).args(["--out", "grades.csv"]).assert().code(2).stderr(contains("is not a zip"));
    assert_eq!(fs::read_to_string(student.path("grades.csv")).unwrap(), "Ada,10");
}
