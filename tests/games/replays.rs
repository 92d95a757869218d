//! Faults in how a game ends, and in how the next one starts.

use std::path::Path;

use super::{fails, fails_with_any_throws, message};
use crate::common::{REFERENCE, changed, grade, report_in, rule, rules_with};

#[test]
fn a_net_that_changes_unseen_between_games_costs_the_replay_and_no_turn() {
    let ask = r#"printf("Rematch? (Y/N)\n");"#;
    let report = fails("gehntoo/b.c", &[(ask, &format!("net += 12; {ask}"))], &["replay"]);
    assert!(message(&report, "replay").contains("should stay the same"));
}

#[test]
fn a_game_that_both_sides_finish_and_the_computer_gets_costs_one_rule() {
    let changes =
        [("        if (me <= 0)\n            break;\n", ""), ("return me <= 0;", "return cpu > 0;")];
    fails("gehntoo/b.c", &changes, &["player-wins"]);
}

#[test]
fn a_computer_that_only_gains_points_never_wins_and_that_is_the_cause() {
    let report = report_in(Path::new("."), &[REFERENCE, "--", "gehntoo", "--computer-over-points=9"]);
    assert_eq!(rules_with(&report, "fail"), ["computer-over"]);
    let wins = rule(&report, "computer-wins");
    assert_eq!((&wins["status"], &wins["cause"]), (&"blocked".into(), &"computer-over".into()));
}

#[test]
fn a_program_that_ends_after_round_2_without_asking_costs_the_next_round_only() {
    let ask = "        again = GetYesOrNo();";
    let change = format!("static int rounds; if (++rounds == 2) break;\n{ask}");
    fails("rps/a.c", &[(ask, &change)], &["again-yes"]);
}

#[test]
fn a_seed_that_is_asked_for_again_costs_the_replay_only() {
    let seed = "srand(atoi(seed));";
    let ask = r#"if (myWins + cpuWins) { printf("Seed? [1-99999]\n"); scanf("%99[^\n]", seed); flush(); }"#;
    fails("gehntoo/b.c", &[(seed, &format!("{ask} {seed}"))], &["replay"]);
}

#[test]
fn a_net_that_is_asked_for_before_every_game_costs_the_replay_only() {
    let seed = "srand(atoi(seed));";
    let ask = r#"printf("Net? (like 5ft 2in)\n"); scanf("%99[^\n]", height); flush(); net = calculate_net_height(height);"#;
    fails("gehntoo/b.c", &[(seed, &format!("{ask} {seed}"))], &["replay"]);
}

#[test]
fn a_case_that_cannot_happen_leaves_its_rule_to_the_other_cases() {
    let report = report_in(Path::new("."), &[REFERENCE, "--", "gehntoo", "--chances-unlimited"]);
    assert_eq!((rules_with(&report, "fail"), &report["undecided"]), (vec!["chances"], &0.0.into()));
    let cases = report["cases"].as_array().unwrap().iter();
    let skipped = Vec::from_iter(cases.filter(|case| case["status"] == "skipped").map(|case| &case["rule"]));
    assert_eq!(skipped, ["statistics", "statistics"]);
}

#[test]
fn a_rule_whose_event_never_happens_stays_blocked() {
    let report = report_in(Path::new("."), &[REFERENCE, "--", "gehntoo", "--never-asks"]);
    assert!(rules_with(&report, "blocked").contains(&"chances"), "{:#}", report["rules"]);
}

#[test]
fn a_bad_number_that_is_refused_and_then_used_costs_both_ranges() {
    let again = r#"while (scanf("%d", &n) == 1 && (n < low || n > high)) printf("Out of range. ? ");"#;
    let lost = r#"if (scanf("%d", &n) == 1 && (n < low || n > high)) puts("Out of range."), GetUserChoice(low, high);"#;
    let changes = [
        (again, lost),
        ("name[u], name", "name[u & 3], name"),
        ("while (GetYesOrNo())", "while (GetYesOrNo() == 1)"),
    ];
    fails("rps/worded.c", &changes, &["choice-range", "again-range"]);
}

#[test]
fn too_many_games_never_pass_though_the_wins_are_in_dispute() {
    let flags = [REFERENCE, "--", "gehntoo", "--computer-needs-zero", "--chances-games=6"];
    assert_ne!(rule(&report_in(Path::new("."), &flags), "chances")["status"], "pass");
}

#[test]
fn a_total_that_is_not_set_anew_is_said_to_start_from_75() {
    let report = fails("gehntoo/b.c", &[("int cpu = 75;", "static int cpu = 75;")], &["replay"]);
    assert!(message(&report, "replay").contains("In a new game, it has to start from 75."));
}

#[test]
fn a_game_that_goes_on_after_a_win_with_few_totals_shown_is_no_wrong_new_game() {
    let changes = [
        ("while (me > 0 && cpu > 0)", "while (me > 0 || cpu > 0)"),
        (
            r#"printf("%s: %d\n", name, me);"#,
            r#"if (diff != -bet || h <= net) printf("%s: %d\n", name, me);"#,
        ),
        (r#"printf("CPU: %d\n", cpu);"#, r#"if (diff != -9) printf("CPU: %d\n", cpu);"#),
    ];
    fails("gehntoo/b.c", &changes, &["player-over", "player-rethrow-over", "computer-over", "computer-wins"]);
}

#[test]
fn a_wrong_start_is_found_beside_wrong_points_in_every_turn() {
    let changes = [
        ("int cpu = 75;", "static int cpu; if (cpu <= 0) cpu = 75;"),
        ("diff = -9;", "diff = -8;"),
        ("diff = 4;", "diff = 3;"),
        ("-7 : 6", "-6 : 5"),
    ];
    let turns = ["computer-over", "computer-under", "computer-rethrow-over", "computer-rethrow-under"];
    fails("gehntoo/b.c", &changes, &[&turns[..], &["replay"]].concat());
}

#[test]
fn a_total_that_is_never_shown_does_not_make_a_wrong_win_the_new_games_fault() {
    let changes = [(r#"printf("%s: %d\n", name, me);"#, ""), ("me > 0 && cpu > 0", "me > 0 && cpu >= 0")];
    let turns =
        ["player-over", "player-under", "player-rethrow-over", "player-rethrow-under", "player-decline"];
    let report = fails("gehntoo/b.c", &changes, &[&turns[..], &["computer-wins"]].concat());
    assert_eq!(report["undecided"], 0.0);
}

#[test]
fn a_win_of_the_computer_that_is_noticed_a_turn_late_costs_only_that_win() {
    let changes =
        [("while (me > 0 && cpu > 0)", "while (me > 0)"), ("if (me <= 0)\n", "if (me <= 0 || cpu <= 0)\n")];
    fails_with_any_throws(&changes, &["computer-wins"]);
}

#[test]
fn a_total_just_below_0_is_not_taken_for_the_one_just_above() {
    let changes = [
        ("while (me > 0 && cpu > 0)", "while (me > 0)"),
        ("if (me <= 0)\n", "if (me <= 0 || cpu <= 0)\n"),
        ("cpu += diff;", "cpu += diff; if (diff == -9) diff = -7;"),
        ("CPU redo, threw", "CPU threw"),
    ];
    fails_with_any_throws(&changes, &["computer-over", "computer-wins"]);
}

#[test]
fn a_wrong_start_is_not_charged_to_a_turn_beside_one_that_hides_its_points() {
    let changes = [
        ("int me = 75;", "int me = 50;"),
        ("int cpu = 75;", "int cpu = 50;"),
        ("rand() % (max + 1)", "rand() % (max - 16) + 16"),
        ("diff = -bet;", "diff = -bet; yn = 0;"),
        ("me += diff;\n", "me += diff; if (yn == 0) yn = 'N'; else\n"),
    ];
    let report = fails("gehntoo/b.c", &changes, &["throw-range", "player-over", "replay"]);
    assert!(!message(&report, "player-over").contains("from 75"));
}

#[test]
fn a_run_of_three_games_is_told_from_other_readings_beside_faults_in_its_last_step() {
    let changes = [
        ("if (me <= 0)\n            break;", ""),
        ("2 * h < net", "0"),
        ("diff = 4;", "diff = 2;"),
        ("myWins == 3 || cpuWins == 3", "myWins + cpuWins == 3"),
    ];
    fails_with_any_throws(&changes, &["computer-under", "computer-half", "player-wins"]);
}

#[test]
fn a_fault_that_the_first_game_has_too_is_not_the_new_games() {
    let total_for_height = ("name, h);\n                diff", "name, me); diff");
    let report = grade(&changed("gehntoo/b.c", &[total_for_height]), "gehntoo");
    let status = |id| rule(&report, id)["status"].as_str().unwrap();
    assert_eq!(
        ["player-rethrow-over", "player-rethrow-under", "replay"].map(status),
        ["fail", "fail", "pass"]
    );
}
