//! A command means to the harness what it means to the shell, though it runs in another folder.

use super::student::{GREETER, Student};

#[test]
fn an_executable_is_found_by_any_path() {
    let student = Student::new("");
    student.write("a.c", GREETER).shell("mkdir 'my bin'; cc a.c; cp a.out 'my bin/hi'");
    for args in [
        &["a.out"][..],
        &["./my bin/../a.out"],
        &["env", "--", "A=1", "./a.out"],
        &["sh", "--", "-c", "'my bin/hi'"],
    ] {
        student.assert_full_marks(args);
    }
}

#[test]
fn a_wrapper_finds_the_file_beside_it() {
    let student = Student::new("");
    student.write("a.c", GREETER).shell("cc a.c");
    student.write_executable("plain", "#!/bin/sh\nexec ./a.out \"$@\"\n").assert_full_marks(&["./plain"]);
    student.assert_full_marks(&["sh", "--", "plain"]);
    student
        .write_executable("moves", "#!/bin/sh\ncd \"$(dirname \"$0\")\" && ./a.out\n")
        .assert_full_marks(&["./moves"]);
}

#[test]
fn python_finds_a_script_its_modules_and_its_data() {
    let student = Student::new("");
    student
        .write("game.py", "import sys, words\nprint(words.read(sys.argv[1]), input())\n")
        .write("words.py", "def read(path):\n    return open(path).read().strip()\n")
        .write("../word.txt", "Hello\n");
    student.assert_full_marks(&["python3", "--", "game.py", "../word.txt"]);
    student.assert_full_marks(&["python3", "--", "-m", "game", "../word.txt"]);
}

#[test]
fn a_c_file_takes_arguments_too() {
    let source = "#include <stdio.h>\nint main(int n, char **v) { char a[9], b[9];\n\
                  fscanf(fopen(v[1], \"r\"), \"%8s\", a); scanf(\"%8s\", b); printf(\"%s %s\\n\", a, b); }";
    Student::new("").write("a.c", source).write("word", "Hello").assert_full_marks(&["a.c", "--", "word"]);
}
