//! C as courses write it: newer, for Windows, or with a course's library. And what helps to debug it.

use super::student::{GREETER, Student, rule};

fn program(headers: &str, body: &str) -> String {
    format!("#include <stdio.h>\n{headers}\nint main(void) {{\n{body}\n}}\n")
}

/// The notes of a program that has to get full marks.
#[track_caller]
fn notes(headers: &str, body: &str) -> String {
    let report = Student::new("").write("a.c", program(headers, body)).report(&["a.c"]);
    assert_eq!(report["score"], 4.0, "{report:#}");
    Vec::from_iter(report["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap())).join("\n")
}

const GREETS: &str = r#"char s[9]; scanf("%8s", s); printf("Hello %s\n", s);"#;

#[test]
fn bool_needs_no_header_and_may_be_the_programs_own() {
    let body = format!("bool ok = is(true); if (ok) {{ {GREETS} }}");
    assert_eq!(notes("bool is(bool b) { return b != false; }", &body), "");
    assert_eq!(notes("typedef enum { false, true } bool;\nbool is(bool b) { return b; }", &body), "");
}

#[test]
fn windows_functions_build_with_a_note() {
    let body =
        r#"char a[9], b[9]; Sleep(9000); scanf_s("%1[A-Z]%s", a, 9, b, 9); printf("Hello %s%s\n", a, b);"#;
    assert!(notes("#include <Windows.h>", body).starts_with("Not portable: Windows.h, scanf_s, Sleep."));
    let keys =
        r#"char s[9] = ""; for (int n = 0, c; (c = getch()) != '\r';) s[n++] = c; printf("Hello %s\n", s);"#;
    assert!(notes("#include <conio.h>", keys).starts_with("Not portable: conio.h, getch."));
    assert_eq!(notes("#ifdef _WIN32\n#include <windows.h>\nvoid rest() { Sleep(1); }\n#endif", GREETS), "");
    assert_eq!(notes("char getch() { return getchar(); }", &keys.replace("\\r", "\\n")), "");
}

#[test]
fn the_roberts_library_is_at_hand() {
    let body = r#"string name = GetLine(); bool ok = TRUE;
        if (ok && StringToInteger(" 7") == 7) puts(Concat(SubString("Hello world", 0, 5), name));"#;
    assert_eq!(notes("#include \"genlib.h\"\n#include \"simpio.h\"\n#include <strlib.h>", body), "");
}

#[test]
fn a_program_may_define_the_names_that_the_hooks_have() {
    assert_eq!(
        notes(
            "int time, raise; int sleep(void) { return ++time; }",
            &format!("if (sleep() == 1) {{ {GREETS} }}")
        ),
        ""
    );
}

#[test]
fn a_variable_that_is_never_set_gets_a_note() {
    assert_eq!(
        notes("", &format!("int sum;\nfor (int i = 0; i < 3; i++) sum += i;\nif (sum == 3) {{ {GREETS} }}")),
        "At a.c:5, `sum` is read before it is given a value. It was 0 here, but on another machine it can be anything."
    );
}

#[test]
fn output_with_no_newline_shows_before_a_crash_or_a_hang() {
    let student = Student::new("[limits]\ncpu-seconds = 0.1");
    for end in ["*(volatile int *)0 = 1;", "main();", "for (;;) {}"] {
        let body = format!("static int n; if (!n++) getchar(), printf(\"got here\"); {end}");
        let report = student.write("a.c", program("", &body)).report(&["a.c"]);
        assert!(
            rule(&report, "greets")["evidence"]["program"].to_string().contains("got here"),
            "{report:#}"
        );
    }
}

#[test]
fn the_memory_check_plays_hidden_cases_and_keeps_them_hidden() {
    let student =
        Student::new("[[case]]\nname = 'long'\nrule = 'greets'\nstdin = ['Bartholomew']\nhidden = true");
    let source =
        GREETER.replace("char name[20];", "char *malloc(), *name = malloc(8);").replace("%19s", "%s");
    assert_eq!(
        student.write("a.c", source).report(&["a.c", "--memory"])["notes"][0],
        "Memory (no points lost): At a.c:4, the program goes outside an array or a block of memory. \
         It happens in a run that is not shown."
    );
}

#[test]
fn flushing_the_input_gets_a_note() {
    let notes = notes("// fflush(stdin)", &format!("{GREETS}\nfflush( stdin );"));
    assert!(notes.starts_with("At a.c:5, `fflush(stdin)` throws no input away on Linux"), "{notes}");
}
