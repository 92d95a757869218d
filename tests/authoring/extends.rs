//! A suite that extends another changes only what it names.

use std::fs::File;

use crate::common::{changed, folder, report_in, rule, rules_with, run_in};
use serde_json::Value;

const TILL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suites/till");

fn graded(base: &str, changes: &str, source: &str, more: &[&str]) -> Value {
    let place = folder(&[("mine.toml", &format!("extends = '{base}'\n{changes}")), ("main.c", source)]);
    report_in(place.path(), &[&["main.c", "--suite", "mine.toml"], more].concat())
}

fn till(replacements: &[(&str, &str)]) -> String {
    changed("till/a.c", replacements)
}

#[test]
fn points_change_and_zero_drops_a_rule() {
    let changes = "[[rule]]\nid = 'total'\npoints = 0.5\n[[rule]]\nid = 'discount'\npoints = 0";
    let report = graded(TILL, changes, &till(&[("n - 50", "n - 30")]), &[]);
    assert_eq!(rules_with(&report, "pass"), ["total", "refuses", "kinds", "delivery"]);
    assert_eq!((report["score"].as_f64(), report["max_score"].as_f64()), (Some(6.5), Some(6.5)));
    assert_eq!(rule(&report, "total")["text"], "Shows the running total.");
}

#[test]
fn a_reading_that_is_turned_off_fails_its_rule() {
    let report = graded(TILL, "readings.rounds-up = false", &till(&[("n >= 100", "n >= 99")]), &[]);
    assert_eq!(rules_with(&report, "fail"), ["kinds"]);
    let report = graded("gehntoo", "readings.reseed = false", &changed("gehntoo/b.c", &[]), &[]);
    assert_eq!(rules_with(&report, "fail"), ["replay"]);
    assert_eq!(rule(&report, "replay")["mistake"], "reseed");
}

#[test]
fn limits_and_flags_are_laid_over_the_others() {
    let noisy = till(&[("return 0;", "for (n = 0; n < 300; n++) puts(\"goodbye!\"); // at last\nreturn 0;")]);
    assert_eq!(graded(TILL, "", &noisy, &[])["score"], 12.0);
    assert_eq!(rules_with(&graded(TILL, "limits.output-kb = 1", &noisy, &[]), "fail"), ["delivery"]);
    let strict = "build.flags = ['-std=c89']";
    assert!(graded(TILL, strict, &noisy, &[])["build_error"].is_string());
    assert_eq!(graded(TILL, strict, &till(&[]), &[])["score"], 12.0);
}

#[test]
fn an_extra_case_shares_its_rules_points() {
    let case = "[[case]]\nname = 'exactly 500'\nrule = 'discount'\nstdin = [500]";
    let report = graded(TILL, case, &till(&[("n >= 500", "n > 500")]), &[]);
    assert_eq!(
        (rule(&report, "discount")["points"].as_f64(), report["score"].as_f64()),
        (Some(1.0), Some(11.0))
    );
}

#[test]
fn a_built_in_game_takes_plain_cases_searched_ones_and_new_rules() {
    let changes = r#"
        [[rule]]
        id = "mine"
        text = "Plays my games."
        points = 5

        [[case]]
        name = "a plain case"
        rule = "mine"
        stdin = ["Al", 231, "3ft 3in", 8, "N"]

        [[case]]
        name = "a searched case"
        rule = "mine"
        stdin = ["Jim", "{seed}", "{net}"]
        vars = { seed = "1..99999", net = ["3ft 3in", "4ft 4in"], bet = 8, again = "N" }
        until = "player-declines"

        [[case]]
        name = "a long name does not start the game"
        rule = "mine"
        stdin = ["Jonathan", "231", "3ft 3in"]
        absent = [39]
    "#;
    let report = graded("gehntoo", changes, &changed("gehntoo/b.c", &[]), &["--rule", "mine"]);
    assert_eq!((report["score"].as_f64(), report["cases"].as_array().unwrap().len()), (Some(5.0), 3));
}

#[test]
fn the_samples_wording_can_be_worth_points() {
    let changes = "[[rule]]\nid = 'wording'\npoints = 10";
    let report = graded("gehntoo", changes, &changed("gehntoo/c.c", &[]), &[]);
    assert_eq!((rules_with(&report, "fail"), report["max_score"].as_f64()), (vec!["wording"], Some(110.0)));
    let place = folder(&[("mine.toml", &format!("extends = 'gehntoo'\n{changes}"))]);
    let args =
        ["--suite", "mine.toml", "--rule", "wording", crate::common::REFERENCE, "--", "gehntoo", "--reseed"];
    assert_eq!(report_in(place.path(), &args)["score"], 10.0);
}

#[test]
fn a_chain_of_suites_is_exported_whole() {
    let place = folder(&[
        (
            "course/suite.toml",
            &format!("extends = '{TILL}'\nname = 'course'\n[[rule]]\nid = 'total'\npoints = 14"),
        ),
        ("terms/spring.toml", "extends = '../course'\n[[rule]]\nid = 'kinds'\npoints = 0"),
        ("main.c", &till(&[])),
    ]);
    let report = report_in(place.path(), &["main.c", "--suite", "terms/spring.toml"]);
    assert_eq!((report["suite"].as_str(), report["score"].as_f64()), (Some("course"), Some(20.0)));

    let export = ["export", "gradescope", "--suite", "terms/spring.toml"];
    let (status, _, stderr) = run_in(place.path(), &export);
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(status, 0, "{stderr}");
        let mut zip = zip::ZipArchive::new(File::open(place.path().join("autograder.zip")).unwrap()).unwrap();
        let elsewhere = folder(&[("main.c", &till(&[]))]);
        zip.extract(elsewhere.path()).unwrap();
        drop(place);
        assert_eq!(report_in(elsewhere.path(), &["main.c", "--suite", "suite"]), report);
    }
}
