//! Any executable can be graded, with the sandbox on. A language that is not installed is passed over.

use super::trial::Trial;

const C: &str = r#"#include <stdio.h>
int main(void) { int n; while (printf("Number? "), fflush(stdout), scanf("%d", &n) == 1) printf("%d\n", 2 * n); }"#;
const PYTHON: &str = "from double import double\nwhile True:\n    print(double(int(input('Number? '))))\n";

fn doubling() -> Trial {
    Trial::new("while printf 'Number? '; read n; do echo $((2 * n)); done", &["1", "21", "300"], "")
}

/// The program prints just what the reference does, turn by turn, with events and without.
#[track_caller]
fn passes(trial: &Trial, args: &[&str]) {
    let args = [&["--compare", "exact"], args].concat();
    trial.run(0, &args);
    trial.expect(0, trial.command(&args).env("HARNESS_FALLBACK", "state"));
}

#[test]
fn c_linked_in_each_way() {
    let trial = doubling();
    let fixed: &[&str] = if cfg!(target_os = "linux") { &["-static"] } else { &[] };
    for flags in [&[], fixed, &["-fsanitize=address,undefined"]] {
        trial.compile(C, flags);
        passes(&trial, &["work/program"]);
    }
    if trial.tool(&["musl-gcc", "-static", "work/program.c", "-o", "work/program"]) {
        passes(&trial, &["work/program"]);
    }
}

#[test]
fn c_that_clears_the_screen_sleeps_and_keeps_a_file() {
    let trial = doubling();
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
    trial.compile(source, &[]);
    passes(&trial, &["work/program"]);
}

#[test]
fn cpp_with_a_thread() {
    let trial = doubling();
    trial.write(
        "work/game.cpp",
        r#"#include <iostream>
        #include <thread>
        int main() { for (int n; std::cout << "Number? ", std::cin >> n;) std::thread([n] { std::cout << 2 * n << "\n"; }).join(); }"#,
    );
    if trial.tool(&["c++", "-pthread", "work/game.cpp", "-o", "work/game"]) {
        passes(&trial, &["work/game"]);
    }
}

#[test]
fn rust() {
    let trial = doubling();
    trial.write(
        "work/game.rs",
        r#"fn main() { loop {
            eprint!("Number? ");
            println!("{}", 2 * std::io::stdin().lines().next().unwrap().unwrap().parse::<i32>().unwrap());
        } }"#,
    );
    if trial.tool(&["rustc", "work/game.rs", "-o", "work/game"]) {
        passes(&trial, &["work/game"]);
    }
}

#[test]
fn python_by_name_and_by_its_first_line() {
    let trial = doubling();
    trial.write("work/double.py", "def double(n):\n    return 2 * n\n");
    trial.write("work/game.py", &format!("#!/usr/bin/env python3\n{PYTHON}"));
    if trial.tool(&["python3", "--version"]) {
        passes(&trial, &["python3", "--", "work/game.py"]);
        passes(&trial, &["work/game.py"]);
    }
}

#[test]
fn python_from_a_virtual_environment() {
    let trial = doubling();
    trial.write("work/game.py", PYTHON);
    if trial.tool(&["python3", "-m", "venv", "--without-pip", "env"]) {
        let version = trial.path("env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
        std::fs::write(version.join("site-packages/double.py"), "double = lambda n: 2 * n\n").unwrap();
        passes(&trial, &["env/bin/python", "--", "work/game.py"]);
    }
}

#[test]
fn java() {
    let trial = doubling();
    trial.write(
        "work/Game.java",
        r#"public class Game { public static void main(String[] args) throws Exception {
            java.util.Scanner in = new java.util.Scanner(System.in);
            while (true) { System.out.print("Number? "); int n = in.nextInt(); Thread.sleep(50); System.out.println(2 * n); }
        } }"#,
    );
    if trial.tool(&["javac", "work/Game.java"]) {
        passes(&trial, &["java", "--", "-cp", "work", "Game"]);
    }
}

#[test]
fn node_with_a_pause_between_turns() {
    let trial = doubling();
    trial.write(
        "work/game.js",
        "const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
        const turn = () => lines.question('Number? ', n => setTimeout(() => { console.log(`${2 * n}`); turn(); }, 50));
        turn();",
    );
    if trial.tool(&["node", "--version"]) {
        passes(&trial, &["node", "--", "work/game.js"]);
    }
}

#[test]
fn wrappers() {
    let trial = doubling();
    trial.compile(C, &[]);
    for body in
        ["exec \"$here/program\"", "\"$here/program\" | tee log; exit", "cc \"$here/program.c\" && ./a.out"]
    {
        trial.write("work/wrapper", &format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{body}\n"));
        trial.run(0, &["--compare", "exact", "work/wrapper"]);
    }
}
