//! `harness export gradescope`: the zip is unpacked and its scripts are run, as Gradescope does.

use std::fs;

use super::desk::{Desk, GREETER};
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

fn export(desk: &Desk) -> assert_cmd::Command {
    let mut command = desk.harness();
    command.args(["export", "gradescope", "--suite", "../suite"]);
    command
}

/// The header of a static program for x86-64 or another processor. Whether the harness under test would run
/// on Gradescope depends on the machine that built it.
fn static_binary(machine: u8) -> Vec<u8> {
    let mut bytes = vec![0; 64];
    bytes[..5].copy_from_slice(b"\x7fELF\x02");
    (bytes[16], bytes[18], bytes[24]) = (2, machine, 1);
    bytes
}

fn results(desk: &Desk, file: &str, text: &str) -> Value {
    desk.shell("rm -rf submission results")
        .write(format!("submission/{file}"), text)
        .shell("./run_autograder");
    assert_eq!(fs::read_dir(desk.path("results")).unwrap().count(), 1);
    serde_json::from_slice(&fs::read(desk.path("results/results.json")).unwrap()).unwrap()
}

#[test]
fn the_unpacked_zip_grades_submissions() {
    let desk = Desk::new(HIDDEN);
    desk.write("static", static_binary(62));
    export(&desk).args(["--binary", "static"]).assert().success().stdout(contains("autograder points to 10"));
    let zip = fs::File::open(desk.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(desk.path("source")).unwrap();
    assert_eq!(fs::read(desk.path("source/harness")).unwrap(), static_binary(62));
    desk.shell(&format!(
        "rm -r ../suite; cp '{}' source/harness; cp source/run_autograder .",
        super::desk::HARNESS
    ));

    // On a machine without gcc, the setup asks for it.
    desk.write_executable("apt-get", "#!/bin/sh\necho \"$@\" >>asked\n")
        .shell("PATH=\"$PWD\" source/setup.sh");
    assert!(fs::read_to_string(desk.path("asked")).unwrap().ends_with("gcc libc6-dev\n"));

    assert_eq!(results(&desk, "hello.c", GREETER)["score"], 10.0);

    let cut_short = results(&desk, "hello.c", &GREETER.replace("%19s", "%5s"));
    assert_eq!(cut_short["score"], 4.0);
    let showing =
        cut_short["tests"].as_array().unwrap().iter().filter(|test| test.to_string().contains("Barth"));
    assert_eq!(showing.map(|test| &test["visibility"]).collect::<Vec<_>>(), ["hidden"]);

    let ungraded = results(&desk, "my `essay`\u{1b}.pdf", "%PDF");
    assert!(ungraded["output"].as_str().unwrap().contains("it holds only my `essay`_.pdf"), "{ungraded:#}");
    assert_eq!(ungraded["extra_data"]["graded"], false);
}

#[test]
fn a_binary_that_would_not_run_there_is_refused() {
    let desk = Desk::new("");
    desk.write("arm", static_binary(183));
    export(&desk)
        .args(["--binary", "arm"])
        .assert()
        .code(2)
        .stderr(contains("would not run on Gradescope: it is built for aarch64"));
    assert!(!desk.path("autograder.zip").exists());
}

#[test]
fn a_file_that_is_no_zip_is_not_overwritten() {
    let desk = Desk::new("");
    desk.write("grades.csv", "Ada,10");
    export(&desk).args(["--out", "grades.csv"]).assert().code(2).stderr(contains("is not a zip"));
    assert_eq!(fs::read_to_string(desk.path("grades.csv")).unwrap(), "Ada,10");
}
