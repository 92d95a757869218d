//! Any executable can be graded, with the sandbox on. A language that is not installed is passed over.

use super::shell_suite::ShellSuite;

const C: &str = r#"#include <stdio.h>
int main(void) { int n; while (printf("Number? "), fflush(stdout), scanf("%d", &n) == 1) printf("%d\n", 2 * n); }"#;
const PYTHON: &str = "from double import double\nwhile True:\n    print(double(int(input('Number? '))))\n";

fn doubling() -> ShellSuite {
    ShellSuite::new("while printf 'Number? '; read n; do echo $((2 * n)); done", &["1", "21", "300"], "")
}

/// The program prints just what the reference does, turn by turn, with events and without.
#[track_caller]
fn passes(suite: &ShellSuite, args: &[&str]) {
    let args = [&["--compare", "exact"], args].concat();
    suite.run(0, &args);
    suite.expect(0, suite.command(&args).env("HARNESS_FALLBACK", "state"));
}

#[test]
fn c_linked_in_each_way() {
    let suite = doubling();
    let fixed: &[&str] = if cfg!(target_os = "linux") { &["-static"] } else { &[] };
    for flags in [&[], fixed, &["-fsanitize=address,undefined"]] {
        suite.compile(C, flags);
        passes(&suite, &["work/program"]);
    }
    if suite.tool(&["musl-gcc", "-static", "work/program.c", "-o", "work/program"]) {
        passes(&suite, &["work/program"]);
    }
}

#[test]
fn c_that_clears_the_screen_sleeps_and_keeps_a_file() {
    let suite = doubling();
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            for (int n;;) {
                system("clear"); printf("Number? "); scanf("%d", &n); usleep(100000);
                FILE *file = fopen("kept", "w+"); fprintf(file, "%d", 2 * n); rewind(file); fscanf(file, "%d", &n);
                printf("%d\n", n);
            }
        }"#;
    suite.compile(source, &[]);
    passes(&suite, &["work/program"]);
}

#[test]
fn cpp_with_a_thread() {
    let suite = doubling();
    suite.write(
        "work/game.cpp",
        r#"#include <iostream>
        #include <thread>
        int main() { for (int n; std::cout << "Number? ", std::cin >> n;) std::thread([n] { std::cout << 2 * n << "\n"; }).join(); }"#,
    );
    if suite.tool(&["c++", "-pthread", "work/game.cpp", "-o", "work/game"]) {
        passes(&suite, &["work/game"]);
    }
}

#[test]
fn rust() {
    let suite = doubling();
    suite.write(
        "work/game.rs",
        r#"fn main() { loop {
            eprint!("Number? ");
            println!("{}", 2 * std::io::stdin().lines().next().unwrap().unwrap().parse::<i32>().unwrap());
        } }"#,
    );
    if suite.tool(&["rustc", "work/game.rs", "-o", "work/game"]) {
        passes(&suite, &["work/game"]);
    }
}

#[test]
fn python_by_name_and_by_its_first_line() {
    let suite = doubling();
    suite.write("work/double.py", "def double(n):\n    return 2 * n\n");
    suite.write("work/game.py", &format!("#!/usr/bin/env python3\n{PYTHON}"));
    if suite.tool(&["python3", "--version"]) {
        passes(&suite, &["python3", "--", "work/game.py"]);
        passes(&suite, &["work/game.py"]);
    }
}

#[test]
fn python_from_a_virtual_environment() {
    let suite = doubling();
    suite.write("work/game.py", PYTHON);
    if suite.tool(&["python3", "-m", "venv", "--without-pip", "env"]) {
        let version = suite.path("env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
        std::fs::write(version.join("site-packages/double.py"), "double = lambda n: 2 * n\n").unwrap();
        passes(&suite, &["env/bin/python", "--", "work/game.py"]);
    }
}

#[test]
fn java() {
    let suite = doubling();
    suite.write(
        "work/Game.java",
        r#"public class Game { public static void main(String[] args) throws Exception {
            java.util.Scanner in = new java.util.Scanner(System.in);
            while (true) { System.out.print("Number? "); int n = in.nextInt(); Thread.sleep(50); System.out.println(2 * n); }
        } }"#,
    );
    if suite.tool(&["javac", "work/Game.java"]) {
        passes(&suite, &["java", "--", "-cp", "work", "Game"]);
    }
}

#[test]
fn node_with_a_pause_between_turns() {
    let suite = doubling();
    suite.write(
        "work/game.js",
        "const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
        const turn = () => lines.question('Number? ', n => setTimeout(() => { console.log(`${2 * n}`); turn(); }, 50));
        turn();",
    );
    if suite.tool(&["node", "--version"]) {
        passes(&suite, &["node", "--", "work/game.js"]);
    }
}

#[test]
fn wrappers() {
    let suite = doubling();
    suite.compile(C, &[]);
    for body in
        ["exec \"$here/program\"", "\"$here/program\" | tee log; exit", "cc \"$here/program.c\" && ./a.out"]
    {
        suite.write("work/wrapper", &format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{body}\n"));
        suite.run(0, &["--compare", "exact", "work/wrapper"]);
    }
}
