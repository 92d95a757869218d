//! `harness run --snapshot`, and reports that are the same every time.

use std::fs;
use std::path::Path;

use crate::common::{changed, folder, harness, run_in};
use tempfile::TempDir;

const SUITE: &str = "name = 'double'\nreference = 'model.sh'
[[rule]]\nid = 'doubles'\ntext = 'Doubles.'\npoints = 2
[[event]]\nname = 'result'\npattern = 'Twice: (?<twice>\\d+)'
[[case]]\nname = 'small'\nrule = 'doubles'\nstdin = [21]
[[case]]\nname = 'with a file'\nrule = 'doubles'\nstdin = [17]\neof = true\nargs = ['-v']\nfiles = { 'in.txt' = 'x' }
[[case]]\nname = 'secret'\nrule = 'doubles'\nstdin = [4242]\nhidden = true\n";

const PROGRAM: &str = "printf 'Number: '; read -r n; echo \"Twice: $((n * 2))\"\n";

/// A snapshot as the first version of the format has it. It has to keep working.
const SAVED: &str = r#"harness snapshot 1
suite "double"

case "small"
| Number: \
> "21"
| Twice: 42
ending exited 0

case "with a file"
args "-v"
file "in.txt" "x"
| Number: \
> "17"
| Twice: 34
unread end of input
ending exited 0
"#;

fn place(program: &str, saved: Option<&str>) -> TempDir {
    let files = [("lab/suite.toml", SUITE), ("lab/model.sh", PROGRAM), ("mine.sh", program)];
    folder(&[&files[..], saved.map(|text| ("a.snap", text)).as_slice()].concat())
}

fn arguments<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["run", "--suite", "lab", "--snapshot", "a.snap"], more, &["bash", "--", "mine.sh"]].concat()
}

fn run(place: &TempDir, more: &[&str]) -> (i32, String) {
    let (status, stdout, stderr) = run_in(place.path(), &arguments(more));
    (status, stdout + &stderr)
}

fn saved(place: &TempDir) -> Option<String> {
    fs::read_to_string(place.path().join("a.snap")).ok()
}

#[test]
fn a_missing_snapshot_is_written_but_fails_in_ci() {
    let place = place(PROGRAM, None);
    let in_ci = |more| harness().current_dir(place.path()).env("CI", "true").args(arguments(more)).assert();
    in_ci(&[]).code(1).stdout(predicates::str::contains("--update"));
    assert_eq!(saved(&place), None);
    assert_eq!((run(&place, &[]).0, saved(&place).as_deref()), (0, Some(SAVED)));
    in_ci(&[]).success();
}

#[test]
fn a_change_that_the_rules_allow_is_a_diff_until_it_is_updated() {
    let place = place(&PROGRAM.replace("Twice", "Double"), Some(SAVED));
    let (status, said) = run(&place, &[]);
    assert!(
        status == 1 && said.contains("2 / 2") && said.contains("-| Twice: 42\n+| Double: 42\n"),
        "{said}"
    );
    let (_, json, stderr) = run_in(place.path(), &arguments(&["--format", "json"]));
    assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok() && stderr.contains("differs in 2 of 2"));
    assert_eq!(saved(&place).as_deref(), Some(SAVED));
    assert_eq!((run(&place, &["--update"]).0, saved(&place)), (0, Some(SAVED.replace("Twice", "Double"))));
}

#[test]
fn the_stored_inputs_are_played_whatever_the_suite_has_now() {
    let other =
        SAVED.replace("\"21\"", "\"50\"").replace("42", "100").replace("small", "a case that is gone");
    let (status, said) = run(&place(PROGRAM, Some(&format!("\u{feff}{}", other.replace('\n', "\r\n")))), &[]);
    assert!(status == 0 && said.contains("matches (2 runs)"), "{said}");
}

#[test]
fn a_program_that_is_not_repeatable_is_called_so() {
    for before in [None, Some(SAVED)] {
        let place = place(&format!("{PROGRAM}date +%s"), before);
        let (status, said) = run(&place, &[]);
        assert!(status == 1 && said.contains("not repeatable"), "{said}");
        assert_eq!(saved(&place).as_deref(), before);
    }
}

#[test]
fn a_flood_makes_a_small_snapshot_that_holds() {
    let place = place("while :; do echo more and more; done", None);
    assert!(run(&place, &[]).1.contains("Wrote") && run(&place, &[]).1.contains("matches"));
    assert!(
        saved(&place).is_some_and(|text| text.len() < 4000 && text.ends_with("ending too-much-output\n"))
    );
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_kept() {
    for (text, more, cause) in [
        ("int main;", &["--update"][..], "a.snap is not a snapshot"),
        (&SAVED.replace("snapshot 1", "snapshot 2"), &[], "a.snap:1: this harness reads version 1"),
        (&SAVED.replace("> \"21\"", "<<<<<<< HEAD"), &[], "a.snap:6: `<<<<<<< HEAD` is no line"),
        (&SAVED.replace("in.txt", "../in.txt"), &[], "a.snap:12:"),
        (&SAVED[..SAVED.find("| Twice").unwrap()], &[], "cut short"),
        (&SAVED.replace("double", "triple"), &[], "of the suite triple"),
    ] {
        let place = place(PROGRAM, Some(text));
        let (status, said) = run(&place, more);
        assert!(status == 2 && said.contains(cause), "{said}");
        assert_eq!(saved(&place).as_deref(), Some(text));
    }
}

#[test]
fn reports_are_the_same_in_any_folder_and_with_any_number_of_jobs() {
    let crash = ("return 1;", "return *(volatile int *)(long)good;");
    let programs = [
        ("rainfall", changed("rainfall/b.c", &[crash]), &["text", "json"][..]),
        ("rps-1", changed("rps-2/a.c", &[]), &["json", "junit", "markdown", "html", "gradescope"]),
    ];
    for (suite, source, formats) in programs {
        let place = folder(&[("main.c", &source), ("deep down/main.c", &source)]);
        let far = place.path().join("deep down/main.c");
        for format in formats {
            let report = |program: &Path, jobs| {
                let program = program.to_str().unwrap();
                run_in(place.path(), &["run", program, "--suite", suite, "--format", format, "--jobs", jobs])
                    .1
            };
            let first = report(Path::new("main.c"), "1");
            assert!(first.len() > 300, "{first}");
            assert_eq!(first, report(&far, "2"));
        }
    }
}
