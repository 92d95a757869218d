//! Suites that are made from a solution and its test files, and what is refused on the way.

use std::fs;

use crate::common::{folder, report_in, rules_with, run_in};
use tempfile::TempDir;

const LARGER: &str = "printf 'Two numbers: '; read -r a b; echo \"Larger: $((a > b ? a : b))\"";
const TESTS: [(&str, &str); 6] = [
    ("t/input1.txt", "3 8\r\n"),
    ("t/output1.txt", "Two numbers: Larger: 8\r\n"),
    ("t/input2.txt", "\u{feff}17 4"),
    ("t/output2.txt", "Two numbers: Larger: 17"),
    ("t/below zero/in/1", "-5 -2\n"),
    ("t/below zero/out/1", "Two numbers: Larger: -2\n"),
];

/// The exit status of `new`, and what it said, on one line.
fn new(place: &TempDir, flags: &[&str]) -> (i32, String) {
    let (status, stdout, stderr) = run_in(place.path(), &[&["new", "s", "--tests", "t"], flags].concat());
    (status, Vec::from_iter((stdout + &stderr).split_whitespace()).join(" "))
}

fn larger(more: &[(&str, &str)]) -> TempDir {
    folder(&[&TESTS[..], &[("a.sh", LARGER)], more].concat())
}

fn failing(place: &TempDir, script: &str) -> Vec<String> {
    fs::write(place.path().join("mine.sh"), script).unwrap();
    let report = report_in(place.path(), &["--suite", "s", "bash", "--", "mine.sh"]);
    assert_eq!(report["undecided"], 0.0, "{report:#}");
    rules_with(&report, "fail").into_iter().map(str::to_owned).collect()
}

#[test]
fn a_solution_or_its_outputs_alone_make_a_suite_that_frees_the_wording() {
    for flags in [&["--reference", "a.sh"][..], &[]] {
        let place = larger(&[]);
        let (status, said) = new(&place, flags);
        assert!(status == 0 && said.contains("the answer is the number after `larger`"), "{said}");
        assert!(run_in(place.path(), &["list", "--suite", "s"]).1.contains("the number after `larger`"));
        assert!(
            failing(&place, "set -- $(cat); echo \"Of $1 and $2, $(($1 > $2 ? $1 : $2)) wins\"").is_empty()
        );
        assert_eq!(
            failing(&place, "read a b; m=$((a > b ? a : b)); echo \"$a or $b? It is $((m > 0 ? m : 0))\""),
            ["below-zero"]
        );
        assert_eq!(failing(&place, "read a b; echo $a $b").len(), 2);
    }
}

#[test]
fn a_wrong_answer_is_quoted_as_it_was_printed() {
    let message = |reference: &str, program: &str| {
        let inputs = [("t/1.in", "3 8"), ("t/2.in", "17 4"), ("t/3.in", "6 20"), ("t/4.in", "30 9")];
        let place = folder(&[&inputs[..], &[("a.sh", reference), ("mine.sh", program)]].concat());
        assert_eq!(new(&place, &["--reference", "a.sh"]).0, 0);
        report_in(place.path(), &["--suite", "s", "bash", "--", "mine.sh"])["rules"][0]["message"].clone()
    };
    assert_eq!(
        message("read a b; echo $((a + b)) $((a * b))", "read a b; echo $((a + b + 1)) $((a * b))"),
        "On this input, your program should show the first of the 2 numbers: 11. It showed 12, 24."
    );
    let grades = |test: &str| format!("read a b; (({test})) && echo Grade B || echo Grade D");
    assert_eq!(
        message(&grades("a > b"), &grades("a < b")),
        "On this input, your program should say \"D\", in any words. It said \"Grade B\"."
    );
}

#[test]
fn an_expected_output_that_disagrees_is_named_and_nothing_is_written() {
    let place = larger(&[("t/output2.txt", "Two numbers: Larger: 4\n")]);
    let (status, said) = new(&place, &["--reference", "a.sh"]);
    assert!(status == 2 && said.contains("t/output2.txt is not what the solution prints"), "{said}");
    assert!(!place.path().join("s").exists());
    let (status, said) = new(&larger(&[("t/9.in", "1 2")]), &[]);
    assert!(status == 2 && said.contains("t/9.in has no expected output"), "{said}");
}

#[test]
fn tests_that_are_too_alike_get_a_warning_and_let_a_lazy_program_through() {
    let place = folder(&[("a.sh", LARGER), ("t/1.in", "1 5"), ("t/2.in", "2 5"), ("t/3.in", "4 5")]);
    let (_, said) = new(&place, &["--reference", "a.sh"]);
    assert!(said.contains("Warning: In every test"), "{said}");
    let (status, stdout, _) = run_in(place.path(), &["verify", "--suite", "s"]);
    let said = Vec::from_iter(stdout.split_whitespace()).join(" ");
    assert!(
        status == 1 && said.contains("always says the same gets full marks. A case with `stdin = ["),
        "{said}"
    );
}

#[test]
fn a_crash_after_the_answer_costs_points_and_running_out_of_input_does_not() {
    let place = larger(&[]);
    new(&place, &["--reference", "a.sh"]);
    let traceback =
        |error| format!("{LARGER}; read x; printf 'Traceback (most recent call last):\\n{error}\\n'; exit 1");
    assert!(failing(&place, &traceback("EOFError")).is_empty());
    assert_eq!(failing(&place, &traceback("NameError")), ["tests"]);
    assert_eq!(failing(&place, &format!("{LARGER}; kill -SEGV $$")), ["tests"]);
}

#[test]
fn a_drawing_is_compared_by_its_layout() {
    let stairs = "read n; for ((i = 1; i <= n; i++)); do printf '%*s\\n' $n ${row:=#}; row+=#; done";
    let place = folder(&[("a.sh", stairs), ("t/1.in", "2"), ("t/2.in", "3"), ("t/3.in", "5")]);
    assert!(new(&place, &["--reference", "a.sh"]).1.contains("a drawing"));
    assert!(
        failing(&place, &format!("printf 'Steps? '; {}; echo All done.", stairs.replace("%*s", "%*s  ")))
            .is_empty()
    );
    assert_eq!(failing(&place, &stairs.replace("%*s", "%-*s")), ["tests"]);
}

/// A suite of two rules, whose reference is this script.
fn by_hand(script: &str, rest: &str) -> TempDir {
    let rule = |id| {
        format!(
            "[[rule]]\nid = '{id}'\ntext = 'Works.'\npoints = 1\n[[case]]\nname = '{id}'\nrule = '{id}'\n"
        )
    };
    let text = format!(
        "name = 's'\nreference = 'a.sh'\n{}stdin = [7]\n{}stdin = [-1, 7]\n{rest}",
        rule("plain"),
        rule("again")
    );
    folder(&[("s/suite.toml", &text), ("s/a.sh", script), ("class/al.c", "int main(void) { return 0; }")])
}

#[test]
fn one_bug_is_charged_once_though_no_event_names_a_rule() {
    let square = "while read n; ((n < 0)); do echo No; done; echo \"Square: $((n * n))\"";
    let events = "[[event]]\nname = 'e'\npattern = 'Square: (?<n>\\d+)'\n[[event]]\nname = 'no'\npattern = 'No'\nrefusal = true";
    assert_eq!(failing(&by_hand(square, events), &square.replace("n * n", "n * 2")), ["plain"]);
}

#[test]
fn a_file_that_the_reference_writes_is_compared() {
    let script = "read n; read n; echo $((n * n)) > out.txt";
    let place = by_hand(script, "outputs = ['out.txt']");
    assert!(failing(&place, script).is_empty());
    assert_eq!(failing(&place, &script.replace("n * n", "n + n")), ["again"]);
}

#[test]
fn a_reference_that_fails_itself_or_does_not_repeat_grades_nobody() {
    for (script, rest, cause) in [
        ("read n; read n", "status = 3", "but the case says `status = 3`"),
        ("read n; echo $SRANDOM$RANDOM", "", "does not repeat"),
    ] {
        let place = by_hand(script, rest);
        for command in [&["run", "class/al.c"][..], &["grade", "class", "--out", "out"]] {
            let (status, _, stderr) = run_in(place.path(), &[command, &["--suite", "s"]].concat());
            assert!(
                status == 2 && Vec::from_iter(stderr.split_whitespace()).join(" ").contains(cause),
                "{stderr}"
            );
        }
    }
}
