//! A slip in the questions of Rock-Paper-Scissors costs its own rule, and the rounds are judged all the same.

use super::{fails, mistakes};
use crate::common::rule;

const ASK: &str = "again = GetYesOrNo();";

#[test]
fn a_valid_choice_that_is_refused_in_the_first_round_costs_the_range_alone() {
    fails(
        "rps/a.c",
        &[("user = GetUserChoice(ROCK, SCISSORS);", "user = GetUserChoice(ROCK, PAPER);")],
        &["choice-range"],
    );
}

#[test]
fn a_game_that_plays_on_without_asking_keeps_its_points_for_the_rounds() {
    for again in ["again = 1 || GetYesOrNo();", "again = winner == USER_WINS || GetYesOrNo();"] {
        let report = fails("rps/a.c", &[(ASK, again)], &["again-no"]);
        assert_eq!(
            [&rule(&report, "winner")["status"], &rule(&report, "hannah")["status"]],
            ["pass"; 2],
            "{again}"
        );
    }
}

#[test]
fn a_game_that_asks_twice_is_answered_twice() {
    let report =
        fails("rps/a.c", &[(ASK, "GetYesOrNo(); again = GetYesOrNo();")], &["again-yes", "again-no"]);
    assert_eq!(mistakes(&report), ["asks-twice"]);
    assert_eq!(rule(&report, "hannah")["status"], "pass");
}

#[test]
fn a_choice_that_is_read_twice_costs_one_rule() {
    let read = "user = GetUserChoice(ROCK, SCISSORS);";
    let report = fails("rps/a.c", &[(read, &format!("{read} {read}"))], &["choice-range"]);
    assert_eq!(mistakes(&report), ["choice-read-twice"]);
}

#[test]
fn a_game_that_does_not_end_on_0_does_not_pay_again_after_a_bad_answer() {
    let sure = r#"again = GetYesOrNo() || (puts("Really quit?"), !GetUserChoice(0, 1));"#;
    fails("rps/a.c", &[(ASK, sure)], &["again-no"]);
}

#[test]
fn a_game_that_wants_y_or_n_is_played_with_those() {
    let ask = r#"char key = 0;
        while (key != 'y' && key != 'n') { printf("Again? (y/n) "); if (scanf(" %c", &key) != 1) return GetYesOrNo(); }
        again = key == 'y';"#;
    let report = fails("rps/a.c", &[(ASK, ask)], &["again-yes"]);
    assert_eq!((mistakes(&report), &report["undecided"]), (vec!["again-by-letters"], &0.0.into()));
    fails(
        "rps/a.c",
        &[(ASK, ask), ("computer = WhatBeats(user);", "computer = WhatBeats(computer);")],
        &["hannah", "again-yes"],
    );
}
