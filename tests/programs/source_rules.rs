//! The source rules: what passes, what fails, and the file and line that each message gives.

use super::student::{GREETER, Student, rule, submission};

fn student_with(check: &str) -> Student {
    Student::new(&format!(
        "[[rule]]\nid = \"source\"\ntext = \"The source.\"\npoints = 12\nsource = {{ {check} }}"
    ))
}

/// Grades each source as `a.c`, and compares the rule's status, points and message with what is expected.
#[track_caller]
fn assert_verdicts(check: &str, cases: &[(&str, &str)]) {
    let student = student_with(check);
    for (source, expected) in cases {
        let report = student.write("a.c", source).report(&["a.c"]);
        let rule = rule(&report, "source");
        let text = |field: &str| rule[field].as_str().unwrap();
        let verdict = format!("{} {} {}", text("status"), rule["points"].as_f64().unwrap(), text("message"));
        assert_eq!(verdict.trim_end(), *expected, "for:\n{source}\n{}", report["build_error"]);
    }
}

#[test]
fn unusual_but_correct_sources_keep_every_point() {
    let structure = r#"only-headers = ["stdio.h", "stdlib.h", "string.h"], no-globals = true, uses-result = ["is_valid_seed"]"#;
    let functions = ["is_valid_seed", "is_valid_name", "game_logic", "throw_ball", "calculate_net_height"]
        .map(|name| format!(r#"{{ name = "{name}", returns = "int" }}"#));
    let source = |name: &str| std::fs::read_to_string(submission("source").join(name)).unwrap();
    assert_verdicts(
        &format!("{structure}, functions = [{}]", functions.join(", ")),
        &[(&source("old_style.c"), "pass 12"), (&source("decoys.c"), "pass 12")],
    );
    assert_verdicts(
        r#"comments = ["top", "functions"], constants = [1, 2, 3], functions = [{ name = "GetYesOrNo", calls = ["GetUserChoice"] }]"#,
        &[(&source("comment_styles.c"), "pass 12")],
    );
}

#[test]
fn headers() {
    assert_verdicts(
        r#"only-headers = ["stdio.h", "stdlib.h"]"#,
        &[
            (
                "#include <stdlib.h>\n#include <sys/types.h>\nmain() {}",
                "fail 0 The source also includes sys/types.h (a.c:2).",
            ),
            (
                "#define H <ctype.h>\n#include H\nmain() {}",
                "fail 0 The source also includes ctype.h (a.c:2).",
            ),
            ("main() {\n\n#include \"limits.h\"\n}", "fail 0 The source also includes limits.h (a.c:3)."),
            ("#ifndef __STDC__\n#include <ctype.h>\n#endif\nmain() {}", "pass 12"),
        ],
    );
}

#[test]
fn globals() {
    assert_verdicts(
        "no-globals = true",
        &[
            (
                "#define VAR(n) int n\n\nVAR(wins);\nmain() {}",
                "fail 0 `wins` (a.c:3) is a variable outside any function.",
            ),
            (
                "int f(void), (*p)(void);\nstruct { int a; } s[2];\nmain() {}\ncount;",
                "fail 0 `p` (a.c:1), `s` (a.c:2) and `count` (a.c:4) are variables outside any function.",
            ),
            (
                "static const int MAX = 7;\nmain() {}",
                "fail 0 `MAX` (a.c:1) is a variable outside any function. A `const` variable counts too; #define and enum do not.",
            ),
            ("f(a, b) int a; char *b; { static int n; }\ntypedef enum { NO } answer;\nmain() {}", "pass 12"),
            (
                "char *f(s) char *s; { return s; }\nvoid (*pick(int n))(void) { return 0; }\nmain() {}",
                "pass 12",
            ),
            (
                "int a<:2:>;\nmain() {}",
                "unclear 0 The code at a.c:1 could not be followed, so a person has to check this.",
            ),
        ],
    );
}

#[test]
fn functions() {
    assert_verdicts(
        r#"functions = [{ name = "is_valid_name", returns = "int" }, { name = "play", calls = ["is_valid_name"] }]"#,
        &[
            (
                "int is_name_valid() {}\nplay() { is_name_valid(); }\nmain() { play(); }",
                "fail 6 There is no function `is_valid_name`. `is_name_valid` (a.c:1) is close, but the name must match.",
            ),
            (
                "int is_valid_name();\nplay() {}\nmain() { play(); }",
                "fail 6 There is no function `is_valid_name`.",
            ),
            (
                "#include <stdbool.h>\nbool is_valid_name() {}\nplay() { is_valid_name(); }\nmain() { play(); }",
                "fail 6 `is_valid_name` (a.c:2) returns bool, not int.",
            ),
            (
                "is_valid_name() {}\nvoid play() { is_valid_name(); play(); }\nmain() { void play(); play; /* play(); */ }",
                "fail 6 `play` (a.c:2) is defined but never called.",
            ),
            (
                "is_valid_name() {}\nplay() { is_valid_name(); }\nold() { play(); }\nmain() { int play = 1; return play; }",
                "fail 6 `play` (a.c:2) is called only by `old`, which is never called.",
            ),
            (
                "is_valid_name() {}\nplay() {}\nmain() { is_valid_name(); play(); }",
                "fail 6 `play` (a.c:2) does not call `is_valid_name`.",
            ),
            (
                "is_valid_name() {}\nplay() { is_valid_name(); }\nmain() { if (play == 0 || !(play)) while (play); }",
                "fail 6 `play` (a.c:2) is defined but never called.",
            ),
            ("is_valid_name() {}\nplay(int f()) { f(); }\nmain() { play(is_valid_name); }", "pass 12"),
            (
                "typedef enum { NO } answer;\nanswer is_valid_name() {}\nplay() { is_valid_name(); }\nmain() { play(); }",
                "unclear 6 `is_valid_name` (a.c:2) returns answer, not int.",
            ),
        ],
    );
}

#[test]
fn results() {
    let cases = [
        ("(void) is_ok();", "fail 0 `is_ok` is called at a.c:2, but what it returns is thrown away."),
        (
            "for (is_ok(); 0; is_ok()) is_ok(), 1;",
            "fail 0 `is_ok` is called at a.c:2, but what it returns is thrown away.",
        ),
        (
            "int (*p)() = is_ok; p();",
            "fail 0 `is_ok` is called at a.c:2, but what it returns is thrown away.",
        ),
        (
            "int v = is_ok();",
            "fail 0 What `is_ok` returns is put in `v` (a.c:2), but is never read from there.",
        ),
        (
            "int v; v = is_ok(); v = 1; return v;",
            "fail 0 What `is_ok` returns is put in `v` (a.c:2), but is never read from there.",
        ),
        ("", "fail 0 The program never calls `is_ok`."),
        ("int v = 0; while (!v) v = is_ok();", "pass 12"),
        ("int v; is_ok(); if ((v = is_ok())) return 1;", "pass 12"),
        ("int v = is_ok(); v = !v; return v;", "pass 12"),
        ("int v[1], *p = v; *p = is_ok(); return v[0];", "pass 12"),
        ("do {} while (is_ok());", "pass 12"),
    ];
    let sources = cases.map(|(body, _)| format!("int is_ok() {{ return 0; }}\nint main() {{ {body} }}"));
    let cases: Vec<_> =
        sources.iter().zip(cases).map(|(source, (_, verdict))| (source.as_str(), verdict)).collect();
    assert_verdicts(r#"uses-result = ["is_ok"]"#, &cases);
}

#[test]
fn constants() {
    assert_verdicts(
        "constants = [1, 2, 3]",
        &[
            (
                "enum { R, P, S };\nint t = 3;\nmain() {}",
                "fail 0 No #define, enum or const names the value 3.",
            ),
            (
                "#include <stdio.h>\n// #define R 1\nmain() {}",
                "fail 0 No #define, enum or const names the values 1, 2 and 3.",
            ),
            ("enum { NONE, R, P, S };\nmain() {}", "pass 12"),
            ("const R = 1;\n#define P /* paper */ (2)\nmain() { const unsigned S = R + P; }", "pass 12"),
            (
                "enum { R = 1, P, S = sizeof \"ab\" };\n#define T sizeof(char[3])\nmain() {}",
                "unclear 0 No constant is plainly 3, and the value of `T` (a.c:2) could not be worked out.",
            ),
        ],
    );
}

#[test]
fn comments() {
    assert_verdicts(
        r#"comments = ["top", "functions"]"#,
        &[
            (
                "#include <stdio.h> // for puts\n\n// Says hello.\nf() {}\nmain() {}",
                "fail 6 There is no comment at the top of a.c.",
            ),
            (
                "// A game.\n#define A\n// function prototypes\nint f();\nf() {}\nmain() {}",
                "fail 6 `f` (a.c:5) has no comment.",
            ),
            (
                "// A game.\n#define A\nint f(); // Does f.\nint g();\nf() {}\ng() {}\nmain() {}",
                "fail 9 `g` (a.c:6) has no comment.",
            ),
            (
                "// A game.\nint f();\nint g();\n// Does h.\nint h();\nf() {}\ng() {}\nh() {}\nmain() {}",
                "fail 10 `g` (a.c:7) has no comment.",
            ),
            (
                "// A game.\nmain() {\n} // end of main\nf() {\n  puts(\"/* no */\");\n  // Late.\n}",
                "fail 6 `f` (a.c:4) has no comment.",
            ),
            ("#include <stdio.h>\n// Plays a game.\nmain() {}", "pass 12"),
        ],
    );
}

#[test]
fn every_file_of_the_program_is_read_and_no_other() {
    let student = student_with(r#"only-headers = ["stdio.h"], no-globals = true"#);
    student
        .write("p/main.c", "#include \"inc/game.h\"\nint main(void) { return play(); }")
        .write("p/inc/game.h", "#include <ctype.h>\nint play(void);")
        .write("p/play.c", "#include \"inc/game.h\"\n\nstatic int wins;\nint play(void) { return wins; }")
        .write("p/scrap.c", "#include <math.h>\nint unused;");
    assert_eq!(
        rule(&student.report(&["p"]), "source")["message"],
        "The source also includes ctype.h (inc/game.h:1). `wins` (play.c:3) is a variable outside any function."
    );
}

#[test]
fn an_executable_has_source_rules_only_with_its_source() {
    let student = student_with("no-globals = true");
    student
        .write("a.c", format!("int wins;\n{GREETER}"))
        .write("w.c", "#include <windows.h>")
        .shell("cc a.c");
    assert_eq!(rule(&student.report(&["./a.out"]), "source")["status"], "skipped");
    assert_eq!(rule(&student.report(&["./a.out", "--source", "a.c"]), "source")["status"], "fail");
    assert_eq!(rule(&student.report(&["./a.out", "--source", "w.c"]), "source")["status"], "unclear");
    student.assert_refused(&["./a.out", "--source", "b.c"], "--source b.c does not exist");
    student.assert_refused(&["./a.out", "--source", "a.out"], "is not a C file");
    student.assert_refused(&["a.c", "--source", "a.c"], "--source goes with an executable");
}

#[test]
fn examples() {
    let check = r#"examples = [
        { function = "mean", arguments = [[1, 2], 2], returns = 1.5 },
        { function = "grade", arguments = [91.5], returns = "A" },
        { function = "is_word", arguments = ["a\"b"], returns = false },
        { function = "is_word", arguments = ["ab"], returns = true },
    ]"#;
    let right = "static float mean(const int a[], int n) { return (a[0] + a[1]) / 2.0; }\n\
                 char grade(double mark) { puts(\"noise\"); return mark > 90 ? 'A' : 'B'; }\n\
                 int is_word(char *s) { return strchr(s, 34) ? 0 : 7; }\nint main() {}";
    let changed = |old, new| format!("#include <string.h>\n{}", right.replace(old, new));
    assert_verdicts(
        check,
        &[
            (&changed("mean", "mean"), "pass 12"),
            (&changed("2.0", "2"), "fail 8 `mean({1, 2}, 2)` (a.c:2) returns 1, not 1.5."),
            (
                &changed("? 0 : 7", "? 0 : *(char *)0"),
                "fail 8 `is_word(\"ab\")` (a.c:4) crashes. It should return true.",
            ),
            (
                &changed("double mark", "int n, int mark"),
                "fail 8 `grade` (a.c:3) cannot be called as `grade(91.5)` to give \"A\".",
            ),
        ],
    );
}

#[test]
fn examples_that_are_worth_nothing_give_a_note() {
    let student = Student::new(
        "[[rule]]\nid = 'returns'\ntext = 'x'\npoints = 0\nsource.allow-newline = true\nsource.free-parameters = true\n\
         source.examples = [{ function = 'length', arguments = ['abc'], returns = 3 }]",
    );
    let notes = |function: &str| {
        let report =
            student.write("a.c", format!("#include <string.h>\n{function}\n{GREETER}")).report(&["a.c"]);
        assert_eq!(report["rules"].as_array().unwrap().len(), 1);
        report["notes"].to_string()
    };
    for right in
        ["int length(char s[]) { return strlen(s) - 1; }", "int length(char *s, int n) { return n; }", ""]
    {
        assert_eq!(notes(right), "[]", "{right}");
    }
    assert_eq!(
        notes("int length(char *s) { return 9; }"),
        r#"["returns (no points lost): `length(\"abc\")` (a.c:2) returns 9, not 3."]"#
    );
}
