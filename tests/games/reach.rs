//! A fault in the way of a situation does not leave it undecided, if some other way leads there.

use serde_json::Value;

use super::{OWN_THROWS, fails};
use crate::common::{rule, rules_with};

fn is_decided(report: &Value) -> bool {
    report["undecided"] == 0.0
}

#[test]
fn throws_that_are_never_low_on_a_small_net_are_judged_on_a_taller_one() {
    assert!(is_decided(&fails(
        "gehntoo/b.c",
        &[("rand() % (max + 1)", "rand() % net + 17")],
        &["throw-range"]
    )));
}

#[test]
fn every_kind_of_seed_is_tried_until_one_is_taken() {
    assert!(is_decided(&fails("gehntoo/b.c", &[("strlen(s) > 5", "strlen(s) != 5")], &["seed-valid"])));
}

#[test]
fn a_pause_is_found_though_the_first_seed_is_refused() {
    let changes = [
        ("atoi(s) < 1", "atoi(s) < 1 || strchr(s, '8')"),
        ("printf(\"CPU: %d\\n\", cpu);", "printf(\"CPU: %d\\nWeiter?\\n\", cpu); getchar();"),
    ];
    assert!(is_decided(&fails("gehntoo/b.c", &changes, &["seed-valid"])));
}

#[test]
fn a_win_that_one_wrong_turn_never_brings_is_judged_on_the_other_turns() {
    let changes = [("h > net ? -bet : 4;", "h > net ? 1 - bet : 4;")];
    assert!(is_decided(&fails("gehntoo/b.c", &changes, &["player-rethrow-over"])));
}

#[test]
fn a_case_is_reached_by_the_branch_that_the_program_took() {
    let changes = [("if (me <= 0)\n            break;", "continue;")];
    let report = fails("gehntoo/b.c", &changes, &["computer-over", "computer-under", "computer-half"]);
    assert_eq!(rule(&report, "bet-points")["status"], "pass");
    assert_eq!(rules_with(&report, "unclear"), [""; 0]);
}

#[test]
fn a_hidden_throw_on_the_way_does_not_keep_the_chances_from_being_judged() {
    let changes = [OWN_THROWS, ("printf(\"CPU redo, threw %d\\\"\\n\", h);", "")];
    let report = fails("gehntoo/b.c", &changes, &["computer-rethrow-over", "computer-rethrow-under"]);
    assert_eq!(rule(&report, "chances")["status"], "pass");
}

#[test]
fn a_second_throw_that_comes_only_level_with_the_net_costs_the_rule_about_second_throws() {
    let changes = [("else if (h * 2 >= net)", "else if (h * 2 >= net && h < net)")];
    assert!(is_decided(&fails("gehntoo/b.c", &changes, &["player-half"])));
}

#[test]
fn a_situation_that_another_fault_always_leaves_out_is_no_question() {
    let changes = [OWN_THROWS, ("else if (2 * h < net)", "else if (h < net)")];
    assert_eq!(rule(&fails("gehntoo/b.c", &changes, &["computer-half"]), "computer-under")["status"], "pass");
}

/// With this, each game of a run has other throws.
const SEEDED_ONCE: (&str, &str) = ("srand(atoi(seed)); //", "if (!myWins && !cpuWins) srand(atoi(seed)); //");

#[test]
fn the_chances_are_judged_where_the_player_cannot_win_every_game() {
    let four_wins = ("myWins == 3 || cpuWins == 3", "myWins == 4 || cpuWins == 4");
    let changes = [OWN_THROWS, SEEDED_ONCE, four_wins, ("diff = -9;", "diff = -14;")];
    assert!(is_decided(&fails("gehntoo/b.c", &changes, &["computer-over"])));
}

#[test]
fn a_run_that_goes_on_for_longer_than_its_disputed_games_account_for_has_no_limit() {
    let changes = [
        OWN_THROWS,
        SEEDED_ONCE,
        ("diff = -9;", "diff = -11;"),
        ("me > 0 && cpu > 0", "me > 0 && cpu != 0"),
        ("myWins == 3 || cpuWins == 3", "0"),
    ];
    fails("gehntoo/b.c", &changes, &["computer-over", "computer-wins", "chances"]);
}

#[test]
fn one_crash_costs_one_rule_whichever_turns_and_cases_run_into_it() {
    let crash = |text| format!("*(volatile int *) 0 = 0; {text}");
    let (throw, net) = (r#"printf("CPU threw"#, r#"printf("Net = "#);
    fails("gehntoo/b.c", &[(throw, &crash(throw))], &["computer-under"]);
    fails("gehntoo/b.c", &[(net, &crash(net))], &["net-height"]);
}

#[test]
fn a_hang_at_every_name_blocks_the_rules_after_it() {
    let report = fails("gehntoo/b.c", &[("if (s[i] == 32) continue;", "i = 0; continue;")], &["name-valid"]);
    assert_eq!(rule(&report, "player-over")["cause"], "name-valid");
    assert_eq!(rules_with(&report, "unclear"), [""; 0]);
}
