//! `harness new`, `record` and `verify`.

use std::fs;
use std::path::Path;

use crate::common::{folder, harness, report_in, run_in};
use tempfile::TempDir;

const ADDER: &str = "[ \"$1\" = --loud ] && echo HELLO\n[ \"$1\" = --wild ] && echo $SRANDOM$RANDOM\nprintf 'A: '; read -r a; printf 'B: '; read -r b
[ \"$1\" = --minus ] && b=$((-b))\necho \"Sum: $((a + b))\"\n";

const SUITE: &str = "name = 'adder'\nreference = 'adder.sh'
[[rule]]\nid = 'adds'\ntext = 'Adds.'\npoints = 2
[[rule]]\nid = 'asks'\ntext = 'Asks.'\npoints = 1
[[case]]\nname = 'start'\nrule = 'asks'
[[case]]\nname = 'two'\nrule = 'adds'\nstdin = [20, 3]\n";

fn adder(script: &str, more: &str) -> TempDir {
    folder(&[("suite.toml", &format!("{SUITE}{more}")), ("adder.sh", script)])
}

/// The exit status, and what `record` added to the suite in this folder.
fn record(place: &Path, typed: &str, args: &[&str]) -> (i32, String) {
    let suite = || fs::read_to_string(place.join("suite.toml")).unwrap();
    let before = suite();
    let done = harness().current_dir(place).arg("record").args(args).write_stdin(typed).output().unwrap();
    (done.status.code().unwrap(), suite().strip_prefix(&before).unwrap().trim().to_owned())
}

/// What `verify` says, on one line.
fn verified(place: &TempDir, status: i32) -> String {
    let (found, stdout, stderr) = run_in(place.path(), &["verify"]);
    assert_eq!(found, status, "{stdout}{stderr}");
    (stdout + &stderr).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(said: &str, part: &str) {
    assert!(said.contains(part), "{said}");
}

#[test]
fn a_new_suite_works_at_once_for_any_kind_of_reference() {
    let main = "#include <stdio.h>\n#include \"ask.h\"\nint main(void) { ask(); return getchar() < 0; }";
    let place = folder(&[
        ("src/main.c", main),
        ("src/ask.h", "void ask(void);"),
        ("src/ask.c", "#include <stdio.h>\nvoid ask(void) { puts(\"Well?\"); }"),
        ("my adder.sh", ADDER),
        ("adder", &format!("#!/bin/sh\n{ADDER}")),
    ]);
    let references: [&[&str]; 6] = [
        &[],
        &["--reference", "src/main.c"],
        &["--reference", "my adder.sh"],
        &["--reference", "adder"],
        &["--reference", "sh adder"],
        &["--reference", "sh", "--", "-u", "my adder.sh", "x"],
    ];
    std::thread::scope(|scope| {
        for (at, reference) in references.into_iter().enumerate() {
            let (place, name) = (place.path(), format!("labs/{at}"));
            scope.spawn(move || {
                assert_eq!(run_in(place, &[&["new", &name], reference].concat()).0, 0, "{reference:?}");
                let (status, stdout, stderr) = run_in(place, &["verify", "--suite", &name]);
                assert!(status == 0 && !stdout.contains("warning"), "{reference:?}: {stdout}{stderr}");
            });
        }
    });
    assert_eq!(report_in(place.path(), &["src", "--suite", "labs/1"])["score"], 10.0);
    assert_eq!(report_in(place.path(), &["src", "--suite", "labs/2"])["score"], 0.0);
}

#[test]
fn new_overwrites_nothing_and_leaves_nothing_behind() {
    let place = folder(&[("a.sh", "new"), ("lab/a.sh", "old"), ("done/suite.toml", "mine"), ("a.rs", "")]);
    for (name, reference, cause) in [
        ("lab", "a.sh", "already holds another a.sh"),
        ("done", "a.sh", "already holds a suite"),
        ("fresh", "b.c", "cannot read b.c"),
        ("fresh", "a.rs", "cannot tell how to run a.rs"),
    ] {
        let (status, _, stderr) = run_in(place.path(), &["new", name, "--reference", reference]);
        assert!(status == 2 && stderr.contains(cause), "{stderr}");
    }
    assert_eq!(fs::read_to_string(place.path().join("lab/a.sh")).unwrap(), "old");
    assert!(!place.path().join("fresh").exists() && !place.path().join("lab/suite.toml").exists());
    assert_eq!(run_in(&place.path().join("lab"), &["new", ".", "--reference", "a.sh"]).0, 0);
}

#[test]
fn record_keeps_the_lines_that_the_reference_read() {
    let place = adder(ADDER, "# the end");
    let case = |name: &str, rest: &str| (0, format!("[[case]]\nname = \"{name}\"\nrule = \"adds\"\n{rest}"));
    let rule = ["--rule", "adds"];
    assert_eq!(record(place.path(), "1\r\n2\r\n3\r\n", &rule), case("1, 2", "stdin = [\"1\", \"2\"]"));
    assert_eq!(record(place.path(), "1\n2", &rule), case("1, 2 (2)", "stdin = [\"1\", \"2\"]"));
    assert_eq!(record(place.path(), "7\n", &rule), case("7", "stdin = [\"7\"]"));
    let more = ["--rule", "adds", "--eof", "--hidden", "--name", "cut"];
    assert_eq!(record(place.path(), "7\n", &more), case("cut", "stdin = [\"7\"]\neof = true\nhidden = true"));
    assert_says(&verified(&place, 0), "2 rules, 6 cases");
    assert_eq!(record(place.path(), "1\n", &[]), (2, String::new()));
    assert_eq!(record(place.path(), "1\n", &["--rule", "ads"]), (2, String::new()));
}

#[test]
fn record_writes_in_the_encoding_that_the_suite_was_saved_in() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let western = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let add = |saved: &[u8], name: &str| {
        let place = adder(ADDER, "");
        fs::write(place.path().join("suite.toml"), saved).unwrap();
        let args = ["record", "--rule", "adds", "--name", name];
        let done = harness().current_dir(&place).args(args).write_stdin("7\n").output().unwrap();
        (done.status.code().unwrap(), fs::read(place.path().join("suite.toml")).unwrap())
    };
    let before = format!("# José's\n{SUITE}");
    let after = format!("{before}\n[[case]]\nname = \"Zoë\"\nrule = \"adds\"\nstdin = [\"7\"]\n");
    assert_eq!(add(&utf16(&format!("\u{feff}{before}")), "Zoë"), (0, utf16(&format!("\u{feff}{after}"))));
    assert_eq!(add(&western(&before), "Zoë"), (0, western(&after)));
    assert_eq!(add(&western(&before), "七"), (2, western(&before)));
}

#[test]
fn record_notes_end_of_input_arguments_files_and_the_status() {
    let place = adder("cat \"$1\" -; exit 4", "");
    fs::write(place.path().join("in.txt"), "x\n").unwrap();
    let (_, added) = record(place.path(), "a\n", &["--rule", "adds", "--", "in.txt"]);
    assert_says(&added, "stdin = [\"a\"]\nargs = [\"in.txt\"]\neof = true\nstatus = 4\nfiles = [\"in.txt\"]");
    let place = adder("while :; do read -r a; echo again; done", "");
    assert!(record(place.path(), "a\n", &["--rule", "adds"]).1.ends_with("stdin = [\"a\"]"));
}

#[test]
fn an_exception_never_becomes_the_expected_output() {
    let script = "while read -r a && [ $a != bad ]; do echo ok; done; echo 'Traceback (most recent call last):'; exit 1";
    let place = adder(script, "[[case]]\nname = 'bad'\nrule = 'adds'\nstdin = ['bad']");
    assert_eq!(record(place.path(), "bad\n", &["--rule", "adds"]), (2, String::new()));
    assert!(record(place.path(), "good\n", &["--rule", "adds"]).1.ends_with("stdin = [\"good\"]"));
    assert_says(&verified(&place, 1), "in the case \"bad\", the suite's reference fails with status 1");
}

#[test]
fn record_plays_a_built_in_game_for_a_suite_that_extends_it() {
    let place = folder(&[("suite.toml", "extends = 'rps-1'\n")]);
    assert_says(&record(place.path(), "9\n2\n", &["--rule", "selection"]).1, "stdin = [\"9\", \"2\"]");
    assert_eq!(record(place.path(), "2\n", &["--suite", "rps-1", "--rule", "selection"]), (2, String::new()));
}

#[test]
fn the_suites_with_a_c_reference_verify() {
    for suite in ["rainfall", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suites/till")] {
        let (status, stdout, _) = run_in(Path::new("."), &["verify", "--suite", suite]);
        assert!(status == 0 && !stdout.contains("warning"), "{stdout}");
    }
}

#[test]
fn verify_finds_a_reference_that_is_unfit() {
    assert_says(&verified(&adder(&format!("{ADDER}date +%s"), ""), 1), "FAIL the reference is deterministic");
    assert_says(&verified(&adder(&format!("{ADDER}kill -SEGV $$"), ""), 1), "reference crashed");
    let source = "name = 'c'\nreference = 'a.c'\n[[rule]]\nid = 'tidy'\ntext = 'Tidy.'\npoints = 1\nsource.no-globals = true";
    let place = folder(&[("suite.toml", source), ("a.c", "int n; int main(void) { return n; }")]);
    assert_says(&verified(&place, 1), "suite.toml:3: the reference fails `tidy`");
    assert_says(&verified(&folder(&[("suite.toml", source), ("a.c", "int main(")]), 2), "does not compile");
}

#[test]
fn verify_finds_rules_cases_and_patterns_that_do_nothing() {
    let more = "[[rule]]\nid = 'idle'\ntext = 'Idle.'\npoints = 1
        [[event]]\nname = 'sum'\npattern = 'Sum: (?<sum>\\d+)(?<unit> kg)?'
        [[event]]\nname = 'typo'\npattern = 'Summ: (?<n>\\d+)'
        [[case]]\nname = 'lost'\nrule = 'adds'\nstdin = [1]\nuntil = 'sum'
        [[case]]\nname = 'long'\nrule = 'adds'\nstdin = [1, 2, 3]";
    let said = verified(&adder(ADDER, more), 1);
    assert_says(&said, "suite.toml:18: the rule `idle` has no case");
    assert_says(&said, "in \"lost\", the reference never gets to");
    assert_says(&said, "warning: in \"long\", only 2 of the 3 lines are used");
    assert_says(&said, "warning: \"start\" passes a program that prints nothing");
    assert_says(&said, "the group `unit` of the event `sum` matches nothing");
    assert_says(&said, "the pattern of the event `typo` matches nothing");
    assert!(!said.contains("the group `n`"), "{said}");
}

#[test]
fn verify_holds_each_mistake_to_its_own_rules() {
    let with = |flag: &str, breaks: &str, status| {
        let variant = format!("[[variant]]\nflag = '{flag}'\nbreaks = {breaks}\nsays = 'Wrong.'");
        verified(&adder(ADDER, &variant), status)
    };
    assert_says(&with("minus", "['adds']", 0), "ok each mistake");
    assert_says(&with("loud", "[]", 0), "ok each reading");
    assert_says(&with("minus", "['asks']", 1), "`minus` fails no case of `asks`");
    assert_says(&with("wild", "['adds']", 1), "`wild` also fails `asks`");
    assert_says(&with("harmless", "['adds']", 1), "`harmless` fails no case of `adds`");
}

#[test]
fn a_run_in_a_suites_folder_points_to_that_suite() {
    let place = adder(ADDER, "");
    let (status, _, stderr) = run_in(place.path(), &["run", "sh", "--", "adder.sh"]);
    assert_eq!(status, 2);
    assert_says(&stderr, "add `--suite .`");
    assert_eq!(report_in(place.path(), &["--suite", ".", "sh", "--", "adder.sh"])["score"], 3.0);
}
