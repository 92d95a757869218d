//! Suites with a reference of their own, tried key by key as an author would.

use std::fs;
use std::path::Path;

use crate::common::{changed, folder, grade, report_in, rule, rules_with, run_in};
use serde_json::Value;
use tempfile::TempDir;

const TILL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suites/till");

const TEMPERATURE: &str = r#"#include <stdio.h>
int main(void) { double f; printf("Fahrenheit: "); scanf("%lf", &f); printf("Celsius: %.2f\n", (f - 32) * 5 / 9); return 0; }
"#;

/// A suite of one rule, `r`, in the folder `suite`. `rest` goes on from the table of its one case.
fn suite(top: &str, rest: &str, files: &[(&str, &str)]) -> TempDir {
    let text = format!(
        "name = 'lab'\n{top}\n[[rule]]\nid = 'r'\ntext = 'Works.'\npoints = 6\n[[case]]\nname = 'one'\nrule = 'r'\n{rest}\n"
    );
    folder(&[&[("suite/suite.toml", text.as_str())], files].concat())
}

fn temperature(top: &str, rest: &str) -> TempDir {
    suite(&format!("reference = 'solution.c'\n{top}"), rest, &[("suite/solution.c", TEMPERATURE)])
}

fn report(place: &Path, source: &str, more: &[&str]) -> Value {
    fs::write(place.join("main.c"), source).unwrap();
    report_in(place, &[&["main.c", "--suite", "suite"], more].concat())
}

fn score(place: &TempDir, source: &str) -> f64 {
    report(place.path(), source, &[])["score"].as_f64().unwrap()
}

fn script_score(place: &TempDir, script: &str) -> f64 {
    fs::write(place.path().join("mine.sh"), script).unwrap();
    report_in(place.path(), &["--suite", "suite", "bash", "--", "mine.sh"])["score"].as_f64().unwrap()
}

/// The report on the bundled till with one change, which has to fail this rule and no other.
fn till_failing(id: &str, old: &str, new: &str) -> Value {
    let report = grade(&changed("till/a.c", &[(old, new)]), TILL);
    assert_eq!(rules_with(&report, "fail"), [id], "{new}: {report:#}");
    rule(&report, id).clone()
}

#[test]
fn with_no_facts_the_wording_counts_but_not_its_spacing() {
    let place = temperature("", "stdin = ['212']");
    let respaced = TEMPERATURE.replace("Celsius: ", "\\n  CELSIUS :");
    assert_eq!(score(&place, &respaced), 6.0);
    assert_eq!(score(&place, &TEMPERATURE.replace("Celsius", "C")), 0.0);
    assert_eq!(report(place.path(), TEMPERATURE, &["--compare", "exact"])["score"], 6.0);
    let exact = report(place.path(), &respaced, &["--compare", "exact"]);
    assert!(
        rule(&exact, "r")["evidence"]["diff"].as_str().unwrap().contains("-Celsius: 100.00"),
        "{exact:#}"
    );
    assert_eq!(score(&temperature("compare = 'exact'", "stdin = [212]"), &respaced), 0.0);
}

#[test]
fn a_tolerance_is_the_suites_or_the_cases() {
    let rounded = TEMPERATURE.replace("%.2f", "%.1f");
    let event = "[[event]]\nname = 'c'\npattern = 'Celsius: (?<c>\\S+)'";
    for facts in ["", event] {
        assert_eq!(score(&temperature("", &format!("stdin = [100]\n{facts}")), &rounded), 0.0);
        assert_eq!(
            score(&temperature("tolerance = 0.05", &format!("stdin = [-100]\n{facts}")), &rounded),
            6.0
        );
        let strict = format!("stdin = [100]\ntolerance = 0.001\n{facts}");
        assert_eq!(score(&temperature("tolerance = 0.05", &strict), &rounded), 0.0);
    }
}

#[test]
fn a_named_group_is_a_fact_in_any_wording() {
    let place =
        temperature("", "stdin = [-40.9]\n[[event]]\nname = 'c'\npattern = '(?<unit>Celsius): (?<c>\\S+)'");
    let reworded = TEMPERATURE.replace("Celsius: %.2f", "That makes %g degrees (celsius)");
    assert_eq!(score(&place, &reworded), 6.0);
    assert_eq!(score(&place, &reworded.replace("celsius", "kelvin")), 0.0);
    assert_eq!(score(&place, &reworded.replace("(f - 32)", "(32 - f)")), 0.0);
}

#[test]
fn a_correct_dialogue_passes_in_its_own_words_and_under_a_reading() {
    assert_eq!(grade(&changed("till/a.c", &[]), TILL)["score"], 12.0);
    let report = grade(&changed("till/a.c", &[("n >= 100", "n >= 99")]), TILL);
    assert_eq!((&report["score"], &report["readings"][0]["id"]), (&12.0.into(), &"rounds-up".into()));
}

#[test]
fn each_kind_of_fact_fails_its_own_rule() {
    till_failing("kinds", "high, low);", "low, high);");
    till_failing("delivery", "sum > 200", "sum < 200");
    till_failing("delivery", "You pay for shipping", "You pay for shipping. Have a voucher");
    till_failing("delivery", "You pay for shipping", "You pay for shipping. Have a coupon");
    till_failing("delivery", "return 0;", "for (;;) getchar();");
    till_failing("refuses", "puts(\"Sorry, try again\");", "");
    till_failing("discount", "n - 50", "n - 7");
    till_failing("total", "so far\\n\", sum", "so far\\n\", sum + 1");
}

#[test]
fn a_mistake_that_is_a_flag_is_named() {
    assert_eq!(till_failing("refuses", "n < 0", "0")["mistake"], "takes-negatives");
    let failed = till_failing("discount", "n - 50", "n - 30");
    assert!(failed["message"].as_str().unwrap().starts_with("Your program takes off 30."), "{failed:#}");
}

#[test]
fn variants_can_be_other_programs_under_either_comparison() {
    let (whole, kelvin) =
        (TEMPERATURE.replace("* 5 / 9", "* (5 / 9)"), TEMPERATURE.replace("/ 9", "/ 9 + 273"));
    let variants = "stdin = [212]\n[[case]]\nname = 'two'\nrule = 'r'\nstdin = [50]
        [[variant]]\nflag = 'kelvin'\nreference = 'other/kelvin.c'\nsays = 'In Kelvin.'
        [[variant]]\nflag = 'whole'\nreference = 'whole.c'\nbreaks = ['r']\nsays = '5 / 9 is 0.'";
    for facts in ["", "[[event]]\nname = 'c'\npattern = 'Celsius: (?<c>\\S+)'"] {
        let files =
            [("suite/solution.c", TEMPERATURE), ("suite/whole.c", &whole), ("suite/other/kelvin.c", &kelvin)];
        let place = suite("reference = 'solution.c'", &format!("{variants}\n{facts}"), &files);
        assert_eq!(score(&place, &kelvin), 6.0);
        assert_eq!(rule(&report(place.path(), &whole, &[]), "r")["mistake"], "whole");
        // A program keeps to one reading.
        assert_eq!(score(&place, &TEMPERATURE.replace("/ 9", "/ 9 + (f < 99) * 273")), 3.0);
        let (status, stdout, _) = run_in(place.path(), &["verify", "--suite", "suite"]);
        assert_eq!(status, 0, "{stdout}");
    }
}

#[test]
fn a_filter_may_print_whenever_it_likes() {
    let place =
        suite("reference = ['tr', 'a-z', 'n-za-m']", "stdin = \"\"\"\nab\n\ncd\n\"\"\"\neof = true", &[]);
    assert_eq!(script_score(&place, "all=$(cat); echo \"$all\" | tr a-z n-za-m"), 6.0);
    assert_eq!(script_score(&place, "read -r line; echo \"$line\" | tr a-z n-za-m"), 0.0);
    assert_eq!(script_score(&place, "tr a-z n-za-m; while :; do echo more; done"), 0.0);
}

#[test]
fn cases_have_arguments_files_and_a_status() {
    let count = "[ -f \"$2\" ] || { echo \"usage: $0 -l FILE\"; exit 3; }\nwc \"$1\" < \"$2\"\n";
    let cases = "args = ['-l', 'data/in.txt']\nfiles = ['data/in.txt']
        [[case]]\nname = 'inline'\nrule = 'r'\nargs = ['-w', 'a b.txt']\nfiles = { 'a b.txt' = 'x y z w' }
        [[case]]\nname = 'none'\nrule = 'r'\nstatus = 3";
    let place =
        suite("reference = 'count.sh'", cases, &[("suite/count.sh", count), ("suite/data/in.txt", "a\nb\n")]);
    assert_eq!(script_score(&place, count), 6.0);
    assert_eq!(script_score(&place, &count.replace("exit 3", "exit 1")), 4.0);
    assert_eq!(script_score(&place, &count.replace("wc \"$1\"", "wc -l")), 4.0);
}

#[test]
fn a_programs_own_path_reads_the_same_for_all() {
    let usage =
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"usage: %s N\\n\", v[0]); return 0; }";
    let place = suite("reference = 'solution.c'", "", &[("suite/solution.c", usage)]);
    assert_eq!(score(&place, usage), 6.0);
    assert_eq!(script_score(&place, "echo \"usage: $0 N\""), 6.0);
}

#[test]
fn the_reference_gets_its_files_and_programs_get_the_support_files() {
    let main =
        "#include <stdio.h>\n#include \"rate.h\"\nint main(void) { printf(\"%d\\n\", rate() * SCALE); }";
    let solution = format!("#include \"own.h\"\n{}", main.replace("SCALE", "own() * SCALE"));
    let files = [
        ("suite/solution.c", solution.as_str()),
        ("suite/rate.h", "int rate(void);"),
        ("suite/rate.c", "int rate(void) { return 7; }"),
        ("suite/own.h", "int own(void);"),
        (
            "suite/own.c",
            "#include <stdio.h>\nint own(void) { return fgetc(fopen(\"table.txt\", \"r\")) - '0'; }",
        ),
        ("suite/table.txt", "1"),
    ];
    let top = "reference = 'solution.c'\nfiles = ['own.c', 'table.txt']\nbuild = { support = ['rate.h', 'rate.c'], flags = ['-DSCALE=3'] }";
    let place = suite(top, "", &files);
    assert_eq!(score(&place, main), 6.0);
    assert_eq!(score(&place, &main.replace("rate() *", "(fopen(\"table.txt\", \"r\") ? 7 : 0) *")), 0.0);
}

#[test]
fn an_executable_of_the_suite_can_be_the_reference() {
    let files =
        [("suite/model", "#!/bin/sh\nread x; echo \"<$x>\"\n"), ("suite/pyproject.toml", "[project]\n")];
    let place = suite("reference = ['./model']", "stdin = ['{a}']", &files);
    assert_eq!(script_score(&place, "read x; echo '<{a}>'"), 6.0);
}

#[test]
fn a_reference_that_cannot_start_is_never_the_programs_fault() {
    let broken =
        [("bash", "echo 'no such module'; exit 1", "no such module"), ("no-such-shell", "", "no-such-shell")];
    for (command, script, cause) in broken {
        let top = format!("reference = ['{command}', 'model.sh']");
        let place = suite(&top, "stdin = [1]", &[("suite/model.sh", script), ("main.c", TEMPERATURE)]);
        let (status, stdout, stderr) = run_in(place.path(), &["run", "main.c", "--suite", "suite"]);
        assert!((status, stdout.as_str()) == (2, "") && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_hidden_case_shows_in_nothing_that_a_student_sees() {
    let hidden = "stdin = [32]\n[[case]]\nname = 'secret name'\nrule = 'r'\nstdin = [4892]\nargs = ['secret-arg']\nhidden = true";
    let wrong = TEMPERATURE.replace("/ 9", "/ 9 + (f > 99) * 11");
    let crashing = TEMPERATURE.replace("return 0;", "return f > 99 ? ((int *)0)[(int)f] : 0;");
    for facts in ["", "[[event]]\nname = 'c'\npattern = 'Celsius: (?<c>\\S+)'\nends = true"] {
        let place = temperature("", &format!("{hidden}\n{facts}"));
        let output = |args: &[&str]| {
            let (_, stdout, stderr) = run_in(place.path(), &[args, &["--suite", "suite"]].concat());
            stdout + &stderr
        };
        let mut seen = output(&["list"]) + &output(&["show", "r"]);
        for source in [&crashing, &wrong] {
            assert_eq!(score(&place, source), 3.0);
            seen += &output(&["run", "main.c", "--memory"]);
        }
        for format in ["json", "junit", "markdown", "html"] {
            seen += &output(&["run", "main.c", "--format", format]);
        }
        let gradescope = report_in_gradescope(
            &run_in(place.path(), &["run", "main.c", "--suite", "suite", "--format", "gradescope"]).1,
        );
        for secret in ["secret", "4892", "2700", "2711"] {
            assert!(!seen.contains(secret) && !gradescope.contains(secret), "{secret} in {seen}{gradescope}");
        }
        assert!(output(&["run", "main.c", "--show-hidden"]).contains("4892"));
    }
}

/// The parts of Gradescope's results that it shows to students.
fn report_in_gradescope(results: &str) -> String {
    let mut results: Value = serde_json::from_str(results).unwrap();
    results["tests"].as_array_mut().unwrap().retain(|test| test["visibility"] != "hidden");
    results.to_string()
}

#[test]
fn explore_varies_the_variables_and_saves_what_it_finds() {
    let place = temperature("", "stdin = ['{f}']\nvars = { f = [212, '0..99'] }");
    assert_eq!(score(&place, &TEMPERATURE.replace("/ 9", "/ 9 + (f < 32)")), 6.0);
    let explore = ["explore", "main.c", "--suite", "suite", "--seed", "1", "--runs", "60", "--save"];
    for (file, named) in [("found.toml", "found.toml"), ("suite/more.toml", "suite")] {
        let (status, stdout, stderr) = run_in(place.path(), &[&explore[..], &[file]].concat());
        assert_eq!(status, 1, "{stdout}{stderr}");
        assert_eq!(report_in(place.path(), &["main.c", "--suite", named])["score"], 3.0);
    }
}

#[test]
fn the_built_in_filter_grades_programs_in_their_own_words() {
    assert_eq!(grade(&changed("rainfall/a.c", &[]), "rainfall")["score"], 100.0);
    let negated =
        changed("rainfall/a.c", &[("A dry spell", "It was not wet"), ("Rainy times", "It was wet")]);
    assert_eq!(grade(&negated, "rainfall")["score"], 100.0);
    let faults = [
        ("mean", "= %.3f, sum = %.2f\\n\", sum / count", "= %.0f, sum = %.2f\\n\", sum / count"),
        ("total", "sum / count, sum);", "sum / count, sum + 1);"),
        ("wettest", "best_line = line;", "best_line = line - 1;"),
        ("wet-or-dry", "< 5", "<= 5"),
        ("failed-gauge", "continue;", "break;"),
        ("failed-gauge", "continue;", "mm = 0;"),
        ("no-data", "return 1;", "return 0;"),
    ];
    for (id, old, new) in faults {
        let report = grade(&changed("rainfall/a.c", &[(old, new)]), "rainfall");
        assert_eq!(rules_with(&report, "fail"), [id], "{new}: {report:#}");
    }
}

#[test]
fn a_crash_before_any_answer_earns_nothing_and_leaves_nothing_to_settle() {
    for suite in ["rainfall", TILL] {
        let report = grade("int main(void) { return *(volatile int *)0; }", suite);
        assert_eq!((&report["score"], &report["undecided"]), (&0.0.into(), &0.0.into()), "{report:#}");
    }
}

#[test]
fn a_number_is_the_same_however_it_is_written() {
    let event = "stdin = [1]\n[[event]]\nname = 'e'\npattern = 'Sum \\$(?<sum>\\S+) Rate (?<rate>\\S+)'";
    let says = |text: &str| format!("read -r n; echo '{text}'");
    let place = suite("reference = 'a.sh'", event, &[("suite/a.sh", &says("Sum $1,234,567.50 Rate 0.25."))]);
    for right in ["1234567.5 at .25", "1,234,567.50 at 2.5e-01", "1.2345675e+06, 0.250"] {
        assert_eq!(script_score(&place, &says(right)), 6.0, "{right}");
    }
    assert_eq!(script_score(&place, &says("1,234 at 0.25")), 0.0);
}

#[test]
fn a_mistake_may_be_a_crash_or_a_status() {
    let model = "read -r n; [ $n = 0 ] || { echo \"Part: $((60 / n))\"; exit; }
        [ \"$1\" = --crashes ] && kill -FPE $$; echo No; [ \"$1\" = --succeeds ]";
    let rest =
        "stdin = ['{n}']\nvars = { n = [4, 5] }\n[[case]]\nname = 'zero'\nrule = 'r'\nstdin = [0]\nstatus = 1
        [[variant]]\nflag = 'crashes'\nbreaks = ['r']\nsays = 'Divides by 0.'
        [[variant]]\nflag = 'succeeds'\nbreaks = ['r']\nsays = 'Exits with 0.'";
    for facts in ["", "[[event]]\nname = 'part'\npattern = 'Part: (?<part>.*)'"] {
        let place = suite("reference = 'a.sh'", &format!("{rest}\n{facts}"), &[("suite/a.sh", model)]);
        let (status, stdout, _) = run_in(place.path(), &["verify", "--suite", "suite"]);
        assert_eq!(status, 0, "{stdout}");
    }
}
