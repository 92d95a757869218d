//! `harness explore`: it finds what the cases miss, and nothing in a correct program.

use std::path::Path;

use crate::common::{changed, folder, report_in, rules_with, run_in, submission};

#[test]
fn a_fault_outside_the_cases_is_found_shrunk_and_saved() {
    let planted = "        points -= bet == 3 && points < 20 ? 2 : bet;\n    } else if";
    let source = changed("gehntoo/a.c", &[("        points -= bet;\n    } else if", planted)]);
    let folder = folder(&[("main.c", &source)]);
    let explore = || run_in(folder.path(), &["explore", "main.c", "--seed", "1", "--save", "found.toml"]);
    let (status, stdout, _) = explore();
    assert!(
        status == 1
            && stdout.starts_with("Exploring gehntoo with --seed 1\n")
            && stdout.contains("it breaks player-over"),
        "{stdout}"
    );

    let saved: toml::Table =
        std::fs::read_to_string(folder.path().join("found.toml")).unwrap().parse().unwrap();
    let lines = saved["case"][0]["stdin"].as_array().unwrap();
    // No run gets under 20 points with fewer than 6 bets.
    assert!((10..=18).contains(&lines.len()) && lines.last().unwrap().as_str() == Some("3"), "{lines:?}");
    assert_eq!(
        rules_with(&report_in(folder.path(), &["main.c", "--suite", "found.toml"]), "fail"),
        ["player-over"]
    );
    // The saved lines were chosen under other readings than this program's.
    let correct = submission("gehntoo/pauses.c");
    assert_eq!(
        report_in(folder.path(), &[correct.to_str().unwrap(), "--suite", "found.toml"])["score"],
        100.0
    );
    assert_eq!(explore().1, stdout);
}

#[test]
fn a_correct_program_shows_no_difference_under_its_own_readings() {
    for program in ["gehntoo/d.c", "gehntoo/pauses.c", "rps/e.c", "rps-2/b.c"] {
        let path = submission(program);
        let (status, stdout, _) =
            run_in(Path::new("."), &["explore", path.to_str().unwrap(), "--seed", "2", "--runs", "60"]);
        assert!(status == 0 && stdout.ends_with("No difference in 60 runs.\n"), "{program}\n{stdout}");
    }
}

#[test]
fn a_seed_is_chosen_and_printed_when_none_is_given() {
    let path = submission("rps-1/a.c");
    let stdout = run_in(Path::new("."), &["explore", path.to_str().unwrap(), "--runs", "5"]).1;
    let seed = stdout.lines().next().unwrap().strip_prefix("Exploring rps-1 with --seed ").unwrap();
    assert!(seed.parse::<u64>().is_ok(), "{stdout}");
}
