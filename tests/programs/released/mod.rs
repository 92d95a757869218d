//! What version 0.1.0 (commit ed7bb3e) offered and stored keeps working. That commit wrote or read all of `files`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{HARNESS, REFERENCE, report_in, rule, rules_with, run_in, submission};

/// A copy of the files, to work in.
fn files() -> TempDir {
    let (from, to) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/released/files"),
        TempDir::new().unwrap(),
    );
    for entry in walkdir::WalkDir::new(&from)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let copy = to.path().join(entry.path().strip_prefix(&from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(entry.path(), copy).unwrap();
    }
    to
}

fn text(files: &TempDir, name: &str) -> String {
    fs::read_to_string(files.path().join(name)).unwrap()
}

fn json(files: &TempDir, name: &str) -> Value {
    serde_json::from_str(&text(files, name)).unwrap()
}

/// The path and the type of every field that has a value.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| fields(item, path)).collect(),
        Value::Object(map) => {
            map.iter().flat_map(|(key, item)| fields(item, &format!("{path}.{key}"))).collect()
        }
        Value::Null => BTreeSet::new(),
        _ => [format!("{path}: {:?}", std::mem::discriminant(value))].into(),
    }
}

#[track_caller]
fn assert_keeps_fields(old: &Value, new: &Value) {
    assert_eq!(&fields(old, "") - &fields(new, ""), BTreeSet::new(), "{new:#}");
}

#[test]
fn every_command_and_flag_is_known() {
    for line in include_str!("files/flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let words: Vec<&str> = command.split(' ').collect();
        let program = if words[0] == "harness" { HARNESS } else { REFERENCE };
        let help = assert_cmd::Command::new(program).args(&words[1..]).arg("--help").assert().success();
        let help = String::from_utf8_lossy(&help.get_output().stdout).into_owned();
        for flag in flags.split_whitespace() {
            assert!(help.split([' ', ',', '=', '[', '\n']).any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_exit_statuses_and_the_reports_fields_stay() {
    let files = files();
    let status = |program| run_in(files.path(), &["run", program, "--suite", "rps-1"]).0;
    assert_eq!(["class/ana.c", "class/cy.c", "missing.c"].map(status), [0, 1, 2]);
    let (old, new) =
        (json(&files, "report.json"), report_in(files.path(), &["class/bo.c", "--suite", "rps-1"]));
    assert_keeps_fields(&old, &new);
    for old in old["rules"].as_array().unwrap() {
        let new = rule(&new, old["id"].as_str().unwrap());
        for field in ["status", "max_points", "mistake"] {
            assert_eq!(new[field], old[field], "{new:#}");
        }
    }
}

#[test]
fn suites_still_grade() {
    let files = files();
    let rainfall = submission("rainfall/a.c");
    for args in [
        &["--suite", "suites/gehntoo", REFERENCE, "--", "gehntoo"][..],
        &["--suite", "suites/rps", REFERENCE, "--", "rps"],
        &["--suite", "suites/rainfall", rainfall.to_str().unwrap()],
    ] {
        let report = report_in(files.path(), args);
        assert!(report["score"] == report["max_score"] && report["score"] != 0.0, "{args:?}: {report:#}");
    }
    let report = report_in(files.path(), &["--suite", "suites/ours.toml", "class/bo.c"]);
    assert_eq!((&report["max_score"], rules_with(&report, "fail")), (&110.0.into(), vec!["choice-range"]));
}

#[test]
fn a_snapshot_still_holds_and_still_sees_a_change() {
    let files = files();
    let status =
        || run_in(files.path(), &["run", "class/ana.c", "--suite", "rps-1", "--snapshot", "ana.snap"]).0;
    assert_eq!(status(), 0);
    fs::write(files.path().join("class/ana.c"), text(&files, "class/ana.c").replace("You chose", "You took"))
        .unwrap();
    assert_eq!(status(), 1);
}

#[test]
fn a_class_folder_keeps_its_decisions_its_columns_and_its_fields() {
    let files = files();
    let (old, decisions, grades) = (
        json(&files, "out/results.json"),
        text(&files, "out/decisions.toml"),
        text(&files, "out/grades.csv"),
    );
    let (status, _, said) = run_in(files.path(), &["grade", "class", "--suite", "rps-1", "--out", "out"]);
    assert_eq!(status, 0, "{said}");
    let new = json(&files, "out/results.json");
    assert_keeps_fields(&old, &new);
    let scores =
        Vec::from_iter(new["students"].as_array().unwrap().iter().map(|student| student["score"].as_f64()));
    assert_eq!(scores, [100.0, 97.0, 80.0].map(Some));
    assert_eq!(text(&files, "out/decisions.toml"), decisions);
    assert!(text(&files, "out/grades.csv").starts_with(grades.lines().next().unwrap()));
}

#[test]
fn the_reference_library_keeps_its_interface() {
    use reference::{Event, Flag, Game, Session};
    assert_eq!(Game::NAMES, ["gehntoo", "rps", "rps-1", "rps-2"]);
    let reseed: &Flag = Game::flags("gehntoo").iter().find(|flag| flag.name == "reseed").unwrap();
    assert!(reseed.is_reading && !reseed.takes_number && !reseed.help.is_empty());
    let unknown: Result<Game, String> = Game::new("chess", &[]);
    assert!(unknown.is_err());

    let mut events: Vec<Event> = Vec::new();
    let mut session: Session =
        Game::new("gehntoo", &["player-under-points=3"]).unwrap().clone().start(&mut events);
    for line in ["Jim", "12563", "3ft 3in"] {
        session.feed(line, &mut events);
    }
    assert!(!session.clone().is_over() && events.iter().any(|event| event.value("net") == Some(39)));
    let mut session = Game::new("rps-1", &[]).unwrap().start(&mut events);
    session.feed("2", &mut events);
    let last = events.last().unwrap();
    assert_eq!((last.tag(), last.value("choice"), session.is_over()), ("selected", Some(2), true));
    assert_eq!((last.to_string().as_str(), last), ("You have selected Paper\n", &last.clone()));
}
