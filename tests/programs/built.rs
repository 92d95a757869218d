//! Python, Java and C++ are built from a file or a folder, as C is.

use super::student::{GREETER, Student, rule};
use crate::common::has;

const JAVA: &str = "import java.util.*;\npublic class Greeter {\n  public static void main(String[] a) {\n    \
                    System.out.println(\"Hello \" + new Scanner(System.in).next());\n  }\n}\n";

fn message(student: &Student, program: &str) -> String {
    rule(&student.report(&[program]), "greets")["message"].as_str().unwrap().to_owned()
}

fn errors(student: &Student, program: &str) -> String {
    student.report(&[program])["build_error"].as_str().unwrap().to_owned()
}

#[test]
fn python_in_modules_and_in_a_package() {
    let student = Student::new("");
    student
        .write(
            "a/play.py",
            b"# coding: cp1252\r\nfrom words import hello\r\nprint(hello('\xe9'), input())\r\n",
        )
        .write(
            "a/words-1.py",
            "def hello(e):\n    return {'é': 'Hello'}[e]\nif __name__ == '__main__':\n    print(1)\n",
        )
        .write("a/test_play.py", "import play\nprint(2)")
        .write("a/scrap.py", "def (")
        .write("b/src/game/__init__.py", "")
        .write(
            "b/src/game/__main__.py",
            "from .ask import name\nfrom game.ask import HELLO\nprint(HELLO, name())",
        )
        .write("b/src/game/ask.py", "HELLO = 'Hello'\nname = lambda: input()");
    for program in ["a", "a/play.py", "b"] {
        student.assert_full_marks(&[program]);
    }
}

#[test]
fn pythons_errors_have_their_lines() {
    let student = Student::new("");
    student.write("p/a.py", "import b\nb.f(input())").write("p/b.py", "def f(name)\n    pass");
    assert!(errors(&student, "p").starts_with("b.py:1: error: "), "{}", errors(&student, "p"));
    student.write("p/b.py", "def f(name):\n    return int(name)");
    let said =
        "At b.py:2, the program gives a function a value that it cannot take (ValueError: invalid literal";
    assert!(message(&student, "p").contains(said), "{}", message(&student, "p"));
    student.write("p/b.py", "import os\nimport no_such_module");
    student.assert_refused(&["p"], "b.py:2 imports no_such_module, which is neither handed in nor installed");
}

#[test]
fn java_in_packages_under_any_file_name() {
    if !has("javac") {
        return;
    }
    let student = Student::new("");
    let main = JAVA
        .replace("import", "package app;\nimport text.Words;\nimport")
        .replace("\"Hello \"", "Words.hello()");
    student
        .write("p/src/app/hw1 (2).java", main)
        .write(
            "p/src/text/Words.java",
            "package text;\npublic class Words { public static String hello() { return \"Hello \"; } }",
        )
        .write("p/test/GreeterTest.java", "import org.junit.Test;\nclass GreeterTest { app.Greeter g; }")
        .assert_full_marks(&["p"]);
    // Where reads cannot be seen, the program is started through a class that announces them.
    student.run().args(["p", "--compare", "exact"]).env("HARNESS_FALLBACK", "portable").assert().success();
}

#[test]
fn javas_errors_have_their_lines() {
    if !has("javac") {
        return;
    }
    let student = Student::new("");
    student.write("hw.java", JAVA.replace("next()", "nxt()"));
    assert!(errors(&student, "hw.java").starts_with("hw.java:4: error: cannot find symbol"));
    student.write("hw.java", JAVA.replace("next()", "nextInt()"));
    let said = "At hw.java:4, the program reads a value of another type than the one that was typed (InputMismatchException).";
    assert!(message(&student, "hw.java").ends_with(said), "{}", message(&student, "hw.java"));
}

#[test]
fn cpp_with_classes_and_an_uncaught_exception() {
    if !has("c++") {
        return;
    }
    let student = Student::new("");
    let class = |name: &str, word: &str| {
        student.write(format!("p/{name}.hpp"), format!("struct {name} {{ const char *word(); }};"));
        student.write(
            format!("p/{name}.cpp"),
            format!("#include \"{name}.hpp\"\nconst char *{name}::word() {{\n {word}; }}"),
        );
    };
    class("Hi", "return \"Hello\"");
    class("Gap", "return \" \"");
    let main = "#include <cstdio>\n#include \"Hi.hpp\"\n#include \"Gap.hpp\"\n\
                int main() { char s[9]; scanf(\"%8s\", s); printf(\"%s%s%s\\n\", Hi().word(), Gap().word(), s); }";
    student.write("p/main.cpp", main).write("p/old.cpp", "does not compile").assert_full_marks(&["p"]);
    class("Gap", "throw 1");
    let said = "At Gap.cpp:3, the program stops with an error that nothing catches (int).";
    assert!(message(&student, "p").ends_with(said), "{}", message(&student, "p"));
}

#[test]
fn an_exception_gives_away_no_hidden_input() {
    let student = Student::new("[[case]]\nname = 'h'\nrule = 'greets'\nstdin = ['Secret']\nhidden = true");
    let report = student
        .write("a.py", "name = input()\nprint('Hello', {'Jim': 'Jim'}[name])")
        .report(&["a.py"])
        .to_string();
    assert!(
        report.contains("At a.py:2, the program looks up a key") && !report.contains("Secret"),
        "{report}"
    );
}

#[test]
fn source_rules_are_skipped_in_other_languages() {
    let student =
        Student::new("[[rule]]\nid = 'globals'\ntext = 'None.'\npoints = 1\nsource.no-globals = true");
    let report = student.write("a.py", "print('Hello', input())").report(&["a.py"]);
    assert_eq!((&report["score"], &report["max_score"]), (&4.0.into(), &4.0.into()));
    assert_eq!(
        rule(&report, "globals")["message"],
        "This rule is for C source, and the program is in Python."
    );
}

#[test]
fn a_suite_says_which_languages_it_takes() {
    let write = |student: &Student| _ = student.write("a.c", GREETER).write("b.py", "print(input())");
    let any = Student::new("");
    write(&any);
    assert_eq!(any.report(&["."])["notes"][0], "The C program was graded, and not b.py.");
    let some = Student::new("[build]\nlanguages = ['java', 'python']");
    write(&some);
    some.assert_refused(&["a.c"], "a.c is C, and this assignment takes Java or Python");
    assert_eq!(rule(&some.report(&["."]), "greets")["status"], "fail");
}
