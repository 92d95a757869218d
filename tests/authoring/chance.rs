//! Games of chance with no seed prompt, in an instructor's own suite.

use std::fs;

use crate::common::{folder, report_in, run_in};
use tempfile::TempDir;

const TWO_DICE: &str = include_str!("../suites/two-dice/right.c");
const CARD_DRAW: &str = include_str!("../suites/card-draw/right.c");
const GUESS: &str = include_str!("../../docs/examples/guess/solution.c");

/// A folder with a new suite, and what `new` said, on one line.
fn learn(solution: (&str, &str), tests: [&str; 2]) -> (TempDir, String) {
    let [first, second] = tests.map(|test| test.replace(' ', "\n"));
    let place = folder(&[solution, ("t/1.in", &first), ("t/2.in", &second)]);
    let (status, stdout, stderr) =
        run_in(place.path(), &["new", "s", "--reference", solution.0, "--tests", "t"]);
    assert_eq!(status, 0, "{stderr}");
    (place, Vec::from_iter(stdout.split_whitespace()).join(" "))
}

/// The status of the one rule and its symptom, for a program with one change.
fn outcome(place: &TempDir, source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old}");
    fs::write(place.path().join("main.c"), source.replace(old, new)).unwrap();
    let rule = &report_in(place.path(), &["main.c", "--suite", "s"])["rules"][0];
    format!("{} {}", rule["status"].as_str().unwrap(), rule["symptom"].as_str().unwrap_or_default())
}

#[test]
fn two_dice_are_followed_and_judged_apart() {
    let solution = ("two.c", include_str!("../suites/two-dice/solution.c"));
    let (place, said) = learn(solution, [&format!("{}0", "7 6 8 ".repeat(8)), "2 12 7 0"]);
    assert!(said.contains("a number after `the dice show` is a die from 1 to 6"), "{said}");
    let with = |old, new| outcome(&place, TWO_DICE, old, new);
    assert_eq!(with("", ""), "pass ");
    assert!(with("? 10", "? 9").starts_with("fail gets"));
    assert_eq!(with("% 6 + 1", "% 6"), "fail draws a value outside the range");
    assert_eq!(with("rand() % 36", "rand() % 5 * 6 + rand() % 5"), "fail never draws one of the values");
    assert_eq!(with("both % 6 + 1", "red"), "fail never draws one of the values");
    assert_eq!(with("time(NULL) * 7", "7"), "fail draws the same in every run");
}

#[test]
fn a_python_reference_judges_a_card_draw_in_c() {
    let solution = ("cards.py", include_str!("../suites/card-draw/solution.py"));
    let (place, said) =
        learn(solution, [&format!("{}stop", "high low ".repeat(20)), &format!("{}stop", "low ".repeat(30))]);
    assert!(said.contains("is a die from 1 to 13"), "{said}");
    assert_eq!(outcome(&place, CARD_DRAW, "", ""), "pass ");
    assert_eq!(outcome(&place, CARD_DRAW, "card > 7", "card >= 7"), "fail gets the verdict wrong");
}

#[test]
fn a_secret_has_to_explain_every_hint_and_differ_between_runs() {
    let (place, said) = learn(("guess.c", GUESS), ["50 25 75 10 90", "80 60 40 20"]);
    assert!(said.contains("draws one of 100 values unseen"), "{said}");
    let with = |old, new| outcome(&place, GUESS, old, new);
    assert_eq!(with("rand() % 100 + 1", "100 - (rand() >> 4) % 100"), "pass ");
    assert_eq!(with("guess < secret", "guess > secret"), "fail gives answers that no draw explains");
    assert_eq!(with("rand() % 100 + 1", "42"), "fail draws the same in every run");
    assert_eq!(
        with("\"Too low.\" : \"Too high.\"", "\"Mayor\" : \"Menor\""),
        "unclear uses words of its own"
    );
}

#[test]
fn a_report_and_a_snapshot_repeat() {
    let (place, _) =
        learn(("two.c", include_str!("../suites/two-dice/solution.c")), ["7 7 7 7 7 7 0", "6 0"]);
    fs::write(place.path().join("main.c"), TWO_DICE.replace("-1;", "-2;")).unwrap();
    let run = || run_in(place.path(), &["run", "main.c", "--suite", "s", "--snapshot", "a.snap"]).1;
    let (first, second) = (run(), run());
    assert!(first.contains("FAIL") && second.contains("a.snap matches"), "{first}{second}");
    assert_eq!(first.split("Wrote the snapshot").next(), second.split("The snapshot").next());
}
