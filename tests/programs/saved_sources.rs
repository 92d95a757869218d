//! Sources as students save them and hand them in build and grade like clean ones.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::student::{GREETER, Student, rule};

const NO_GLOBALS: &str =
    "[[rule]]\nid = \"globals\"\ntext = \"No globals.\"\npoints = 1\nsource.no-globals = true";
const GREET: &str = "#include <stdio.h>\nvoid greet(const char *name) { printf(\"Hello %s\\n\", name); }\n";
const MAIN: &str =
    "#include <stdio.h>\n#include \"greet.h\"\nint main(void) { char s[SIZE]; scanf(\"%9s\", s); greet(s); }";
const HEADER: &str = "#define SIZE 10\nvoid greet(const char *name);\n";

#[test]
fn encodings_and_line_endings_change_neither_marks_nor_line_numbers() {
    let student = Student::new(NO_GLOBALS);
    let clean = format!("// José\n#define A \\\n  1\nint wins;\n{GREETER}");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for saved in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.chars().map(|c| c as u8).collect(),
        clean.replace('\n', "\r").into_bytes(),
    ] {
        let report = student.write("a.c", saved).report(&["a.c"]);
        assert_eq!(rule(&report, "greets")["status"], "pass", "{report:#}");
        assert_eq!(rule(&report, "globals")["message"], "`wins` (a.c:4) is a variable outside any function.");
    }
}

#[test]
fn any_name_will_do() {
    let student = Student::new(NO_GLOBALS);
    for name in ["GAME.C", "game.c.txt", "mon dossier é/jeu (1).c", "./-o.c", "@a \"b\" $c.c"] {
        let report = student.write(name, format!("int wins;\n{GREETER}")).report(&[name]);
        assert_eq!(
            (&report["score"], &rule(&report, "globals")["status"]),
            (&4.0.into(), &"fail".into()),
            "{name}"
        );
    }
    if cfg!(target_os = "linux") {
        student.write(OsStr::from_bytes(b"latin/jos\xe9.c"), GREETER).assert_full_marks(&["latin"]);
    }
}

#[test]
fn old_and_careless_c_builds() {
    let source = "#include <stdio.h>\nmain() {\n char s[20]; int unset; double x = 4;\n gets(s);\n \
                  if (unset == 0 && strlen(s) == 3) printf(\"Hello %s\\n\", s);\n return;\n}\n\
                  #include <math.h>\ndouble root(double x) { return sqrt(x); }\n";
    Student::new("").write("a.c", source).assert_full_marks(&["a.c"]);
}

#[test]
fn a_messy_folder_builds() {
    let student = Student::new("");
    student
        .write("in/hw/v2/src/main.c", MAIN)
        .write("in/hw/v2/src/greet.c", GREET)
        .write("in/hw/v2/include/Greet-1.h", HEADER)
        .write("in/hw/v2/Makefile", "all:\n\ttouch ran")
        .write("in/hw/v2/a.out", b"\x7fELF")
        .write("in/hw/notes.c", "to do: everything")
        .write("in/__MACOSX/hw/._main.c", b"\0\x05\x16\x07")
        .write("in/build/CMakeFiles/id.c", "int main(void) { return 1; }")
        .assert_full_marks(&["in"]);
}

#[test]
fn a_file_named_alone_gets_what_it_includes() {
    let student = Student::new("");
    student.write("main.c", MAIN).write("greet.h", HEADER).write("greet.c", GREET);
    let errors = student.report(&["main.c"])["build_error"].to_string();
    assert!(
        errors.contains("main.c:3: error: `greet` is never defined") && errors.contains("name their folder"),
        "{errors}"
    );
    student.write("main.c", format!("#include \"greet.c\"\n{MAIN}"));
    student.assert_full_marks(&["main.c"]);
    student.assert_full_marks(&["."]);
}

#[test]
fn a_file_of_variables_is_linked_when_it_is_missed() {
    let student = Student::new("");
    student
        .write(
            "a.c",
            "extern char word[];\nmain() { char s[9]; scanf(\"%8s\", s); printf(\"%s %s\\n\", word, s); }",
        )
        .write("words.c", "char word[] = \"Hello\";")
        .assert_full_marks(&["."]);
}

#[test]
fn the_suite_says_which_main_it_prefers() {
    let student = Student::new("[build]\nprefer = [\"program3*\"]");
    student.write("program1.c", "main() {}").write("program2.c", "main() { return 2; }");
    student.assert_refused(&["."], "nothing says which to grade: program1.c, program2.c");
    let report = student.write("Program3.c", GREETER).report(&["."]);
    assert_eq!(report["score"], 4.0);
    assert!(report["notes"].to_string().contains("Program3.c was graded"), "{report:#}");
}

#[test]
fn support_files_replace_the_students_and_are_not_checked() {
    let student = Student::new(&format!("{NO_GLOBALS}\n[build]\nsupport = [\"driver.c\", \"greet.h\"]"));
    student.write("../suite/driver.c", format!("int calls;\n{MAIN}")).write("../suite/greet.h", HEADER);
    student.write("greet.c", GREET).write("greet.h", "#error the student's copy").assert_full_marks(&["."]);
}

#[test]
fn the_suites_flags_hold() {
    let student = Student::new("[build]\nflags = [\"-Wall\", \"-Werror\"]");
    student.write("a.c", GREETER).assert_full_marks(&["a.c"]);
    let report = student.write("a.c", "int main(void) { return getchar(); }").report(&["a.c"]);
    assert!(report["build_error"].to_string().contains("getchar"), "{report:#}");
}

#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    let student = Student::new("");
    student
        .write("other/a.c", GREETER)
        .shell("mkdir mine; ln -s ../other/a.c mine/a.c; ln -s ../other mine/all");
    student.assert_refused(&["mine"], "has no source");
}
