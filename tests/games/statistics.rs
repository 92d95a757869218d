//! The ways that programs word each side's wins: each is read rightly or called unclear, wherever it stands.

use super::fails;
use crate::common::{changed, grade, rule, rules_with};
use serde_json::Value;

const AT_THE_END: &str = "  printf(\"You won %d and lost %d.\\n\", won, lost);\n";
const AFTER_A_GAME: &str = "    if (won == 4";

/// The reports with these arguments to `printf` at the end of the run, and after each game instead. The totals of
/// the last turn stand just before, with the same labels.
fn graded(arguments: &str) -> [Value; 2] {
    let line = format!("printf({arguments});\n");
    let labels = ("%d%+d=%d\\n\", total", "you or the computer: %d%+d=%d\\n\", total");
    let earlier = format!("{line}{AFTER_A_GAME}");
    [vec![labels, (AT_THE_END, &line)], vec![labels, (AT_THE_END, ""), (AFTER_A_GAME, &earlier)]]
        .map(|changes| grade(&changed("gehntoo/terse.c", &changes), "gehntoo"))
}

#[test]
fn wins_with_names_or_without_get_full_marks() {
    for arguments in [
        r#""Games played: %d\nGames won: %d\nGames lost: %d\n", won + lost, won, lost"#,
        r#""Your wins: %d. My wins: %d.\n", won, lost"#,
        r#""I beat you %d times and you beat me %d times.\n", lost, won"#,
        r#""Computer vs Jim\n%d - %d\n", lost, won"#,
    ] {
        for report in graded(arguments) {
            assert_eq!(report["score"], 100.0, "{arguments}: {:#}", report["rules"]);
        }
    }
}

#[test]
fn wins_that_nothing_labels_never_fail() {
    let [at_the_end, earlier] = graded(r#""Record: %d-%d\n", won, lost"#);
    assert_eq!(rules_with(&at_the_end, "unclear"), ["statistics"]);
    assert!(rules_with(&at_the_end, "fail").is_empty() && rules_with(&earlier, "fail").is_empty());
}

#[test]
fn wins_that_are_swapped_or_left_out_fail() {
    for arguments in [r#""Your wins: %d. My wins: %d.\n", lost, won"#, r#""Thanks for playing\n""#] {
        for report in graded(arguments) {
            assert_eq!(rules_with(&report, "fail"), ["statistics"], "{arguments}");
        }
    }
}

#[test]
fn one_sides_wins_alone_are_not_called_missing() {
    let report =
        fails("gehntoo/b.c", &[("    printf(\"CPU wins: %d\\n\", cpuWins);\n", "")], &["statistics"]);
    let message = rule(&report, "statistics")["message"].as_str().unwrap();
    assert!(message.contains("the computer's wins") && !message.contains("your wins"), "{message}");
}

#[test]
fn a_run_that_ends_at_the_computers_win_costs_one_rule_and_its_wins_are_read() {
    let changes = [
        ("cpuWins++;", "cpuWins++; break;"),
        ("CPU wins: %d\\n\", cpuWins", "Your wins: %d\\n\", myWins"),
        ("%s wins: %d\\n\", name, myWins", "CPU wins: %d\\n\", cpuWins"),
    ];
    fails("gehntoo/b.c", &changes, &["computer-wins"]);
}
