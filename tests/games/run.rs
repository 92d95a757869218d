//! `harness run`, `list` and `show`: flags, exit statuses and the JSON report.

use std::path::Path;

use crate::common::{REFERENCE, changed, folder, harness, report_in, rule, rules_with, run_in, submission};
use predicates::str::contains;

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_correct_program_is_recognised_and_gets_full_marks() {
    let mut graded = 0;
    for suite in reference::Game::NAMES {
        for entry in std::fs::read_dir(submission(suite)).unwrap() {
            let path = entry.unwrap().path();
            let (status, stdout, stderr) = run_in(here(), &["run", path.to_str().unwrap()]);
            assert!(stdout.starts_with(&format!("{suite}: 100 / 100 ")), "{path:?}\n{stdout}{stderr}");
            assert!(stderr.contains(&format!("This looks like {suite}.")), "{path:?}\n{stderr}");
            assert_eq!(status, 0);
            graded += 1;
        }
    }
    assert!(graded >= 18);
}

#[test]
fn an_executable_is_graded_without_the_rules_about_its_source() {
    let report = report_in(
        here(),
        &[REFERENCE, "--", "gehntoo", "--macos", "--scaled", "--three-games", "--ask-last"],
    );
    assert_eq!((&report["version"], &report["suite"]), (&1.into(), &"gehntoo".into()));
    assert_eq!([&report["score"], &report["max_score"], &report["undecided"]], [88.0, 88.0, 0.0]);
    assert_eq!(
        rules_with(&report, "skipped"),
        ["source-headers", "source-globals", "source-functions", "source-seed-check"]
    );
    let readings: Vec<_> =
        report["readings"].as_array().unwrap().iter().map(|reading| &reading["id"]).collect();
    assert_eq!(readings, ["scaled", "macos", "three-games"]);
    let cases = report["cases"].as_array().unwrap();
    let case = cases.iter().find(|case| case["name"] == "the name 'Jonathan' is too long").unwrap();
    assert_eq!([&case["rule"], &case["stdin"][0], &case["status"]], ["name-length", "Jonathan", "pass"]);
}

#[test]
fn the_reference_passes_all_three_comparisons() {
    for game in reference::Game::NAMES {
        for compare in ["text", "exact"] {
            harness()
                .args(["run", REFERENCE, "--suite", game, "--compare", compare, "--", game])
                .assert()
                .success();
        }
    }
}

#[test]
fn the_samples_wording_passes_whatever_its_indentation_and_its_other_messages() {
    // This program indents its turns, and words its own refusals of a name and of a net.
    let path = submission("gehntoo/a.c");
    harness().arg("run").arg(&path).args(["--compare", "exact"]).assert().success();
    let shouting = changed("gehntoo/a.c", &[("Height of the net: %d", "HEIGHT of  the net :%d")]);
    let folder = folder(&[("main.c", &shouting)]);
    let status =
        |compare| run_in(folder.path(), &["run", "main.c", "--compare", compare, "--rule", "net-height"]).0;
    assert_eq!([status("behaviour"), status("text"), status("exact")], [0, 0, 1]);
}

#[test]
fn one_rule_can_be_asked_for() {
    let args = [REFERENCE, "--suite", "rps", "--rule", "winner", "--", "rps", "--computer-copies"];
    let report = report_in(here(), &args);
    assert_eq!(
        (report["rules"].as_array().unwrap().len(), &rule(&report, "winner")["points"]),
        (1, &25.0.into())
    );
    assert!(report["cases"].as_array().unwrap().iter().all(|case| case["rule"] == "winner"));
    harness().arg("run").args(args).assert().success();
    let misspelt =
        harness().args(["run", REFERENCE, "--suite", "rps", "--rule", "hanna", "--", "rps"]).assert();
    misspelt.code(2).stderr(contains("did you mean `hannah`?"));
}

#[test]
fn the_number_of_jobs_does_not_change_the_report() {
    let run = |jobs| {
        run_in(
            here(),
            &["run", REFERENCE, "--format", "json", "--jobs", jobs, "--", "gehntoo", "--player-tie-over"],
        )
    };
    let one = run("1");
    assert_eq!((one.0, &one), (1, &run("4")));
    harness().args(["run", REFERENCE, "--jobs", "0"]).assert().code(2);
}

#[test]
fn a_program_for_no_known_assignment_needs_a_suite() {
    let asks = "#include <stdio.h>\nint main(void) { char s[99]; printf(\"Name? \"); fgets(s, 99, stdin); printf(\"Hi %s\", s); }";
    let folder = folder(&[("hello.c", asks), ("dies.c", "int main(void) { return *(volatile int *)0; }")]);
    let (status, stdout, stderr) = run_in(folder.path(), &["run", "hello.c"]);
    assert!(status == 2 && stdout.is_empty() && stderr.contains("Name it with --suite"), "{stderr}");
    assert!(run_in(folder.path(), &["run", "dies.c"]).2.contains("crashed with a segmentation fault"));
    assert!(
        run_in(folder.path(), &["run", "hello.c", "--suite", "gentoo"]).2.contains("did you mean `gehntoo`?")
    );
}

#[test]
fn list_shows_the_suites_rules_and_cases() {
    let all = run_in(here(), &["list"]).1;
    assert!(reference::Game::NAMES.iter().all(|name| all.contains(&format!("{name} (100 points)"))));
    insta::assert_snapshot!(run_in(here(), &["list", "--suite", "rps-1"]).1);
}

#[test]
fn show_gives_a_rule_and_the_references_transcripts() {
    insta::assert_snapshot!(run_in(here(), &["show", "player-decline"]).1);
    harness().args(["show", "player-halve"]).assert().code(2).stderr(contains("did you mean `player-half`?"));
}
