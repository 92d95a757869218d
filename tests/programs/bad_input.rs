//! What cannot be graded gets a message that says why, and what to do.

use super::student::{GREETER, Student};
use predicates::str::contains;

#[test]
fn a_missing_program() {
    let student = Student::new("");
    student.write("game.c", GREETER);
    student.assert_refused(&["gmae.c"], "gmae.c does not exist. Did you mean game.c?");
    student.assert_refused(&["no-such-command"], "does not exist, here or on the PATH");
    student.assert_refused(&["sh game.sh"], "as in: sh -- game.sh");
}

#[test]
fn a_file_that_is_no_program() {
    let student = Student::new("");
    for (name, bytes, says) in [
        ("report.pdf", "%PDF-1.7", "report.pdf is a PDF, not a program"),
        ("notes", "Dear marker,", "notes is not a program"),
        ("code.txt", GREETER, "Give it a name that ends in .c"),
        ("game.js", "console.log(1)", "harness run node -- game.js"),
        ("game.rs", "fn main() {}", "Compile it, and name the executable"),
        ("rich.c", "{\\rtf1\\ansi int main", "rich.c is a rich text document, not C source"),
        ("blank.c", "\n", "blank.c is empty"),
        ("large.c", &"\n".repeat((1 << 20) + 1), "large.c is over 1 MiB"),
    ] {
        student.write(name, bytes).assert_refused(&[name], says);
    }
    student.shell("mkfifo pipe.c pipe");
    student.assert_refused(&["pipe.c"], "is not an ordinary file");
    student.assert_refused(&["./pipe"], "is not an ordinary file");
}

#[test]
fn a_folder_without_source() {
    let student = Student::new("");
    student.assert_refused(&["."], "no source (a file ending in .c, .cpp, .java or .py): it is empty");
    student
        .write("essay.pdf", "%PDF")
        .write("a.exe", "MZ")
        .assert_refused(&["."], "it holds only a.exe, essay.pdf");
}

#[test]
fn a_script_that_cannot_start() {
    let student = Student::new("");
    student.write("my game", "#!/bin/sh\n").assert_refused(&["./my game"], "Run: chmod +x './my game'");
    for (text, says) in [
        ("#!/bin/sh\r\necho\r\n", "has Windows line endings"),
        ("\u{feff}#!/bin/sh\n", "byte-order mark"),
        ("#!/no/python\n", "needs /no/python, which is not installed"),
        ("#!/usr/bin/env pythn\n", "needs pythn, which is not installed"),
    ] {
        student.write_executable("script", text).assert_refused(&["./script"], says);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_that_cannot_start() {
    let student = Student::new("");
    student.write("a.c", GREETER).shell("cc a.c; cc -c a.c; cc a.c -Wl,--dynamic-linker=/no/ld.so -o alien");
    let whole = std::fs::read(student.path("a.out")).unwrap();
    let mut for_a_phone = whole.clone();
    for_a_phone[18] = 40;
    for (bytes, says) in [
        (&b"MZ\x90\0"[..], "is a program for Windows. Compile it on this machine"),
        (b"\xcf\xfa\xed\xfe", "is a program for macOS"),
        (&for_a_phone, "is a program for arm, and this machine is"),
        (&whole[..2000], "is cut short"),
    ] {
        student.write_executable("game", bytes).assert_refused(&["./game"], says);
    }
    student.assert_refused(&["a.o"], "Compile it without -c");
    student.assert_refused(&["./alien"], "it needs /no/ld.so");
}

#[test]
fn a_compile_error_is_the_students_and_is_short() {
    let student = Student::new("");
    let faults: String = (0..200).map(|n| format!("    missing{n} = 1;\n")).collect();
    student.write("my game.c", format!("int main(void) {{\n{faults}}}\n"));
    student.run().arg("my game.c").assert().code(1).stdout(contains("my game.c:2:5: error"));
    let errors = student.report(&["my game.c"])["build_error"].as_str().unwrap().to_owned();
    assert!(errors.lines().count() < 16 && !errors.contains('/'), "{errors}");
}

#[test]
fn a_compiler_that_is_missing_or_broken_is_no_mark() {
    let student = Student::new("");
    student.write("a.c", GREETER).shell("mkdir tools; ln -s /bin/sh tools/sh");
    student
        .run()
        .arg("a.c")
        .env_remove("CC")
        .env("PATH", student.path("tools"))
        .assert()
        .code(2)
        .stderr(contains("no C compiler was found"));
    student
        .run()
        .arg("a.c")
        .env("CC", "no-such-cc")
        .assert()
        .code(2)
        .stderr(contains("CC names the compiler no-such-cc"));
    student
        .run()
        .arg("a.c")
        .env("CC", "false")
        .assert()
        .code(2)
        .stderr(contains("cannot build even a correct program"));
    let student = Student::new("[build]\nflags = [\"--no-such-flag\"]");
    student.write("a.c", GREETER).assert_refused(&["a.c"], "Check the `flags` of the suite's [build] table");
}

#[test]
fn a_compiler_that_cannot_zero_variables_still_builds() {
    let student = Student::new("");
    let refusal = "cc: error: unrecognized command-line option '-ftrivial-auto-var-init=zero'";
    let compiler =
        format!("#!/bin/sh\ncase \"$*\" in *trivial*) echo \"{refusal}\"; exit 1;; esac\nexec cc \"$@\"\n");
    student
        .write("a.c", GREETER.replace("return 0", "int n; return n & 0"))
        .write_executable("old-cc", compiler);
    student.run().arg("a.c").env("CC", "./old-cc").assert().success().stdout(contains("cannot set it to 0"));
}

#[test]
fn a_closed_standard_error_changes_no_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut harness = std::process::Command::new(crate::common::HARNESS);
    assert_eq!(harness.args(["run", "missing.c"]).stderr(writer).status().unwrap().code(), Some(2));
}
