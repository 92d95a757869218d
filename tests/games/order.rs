//! Faults in the order of play: a question, a turn or an end that comes at the wrong time.

use super::{OWN_THROWS, fails, message};

const ANSWER: &str = "scanf(\" %c\", &again);\n        flush();";
const NO_LIMIT: (&str, &str) = ("myWins == 3 || cpuWins == 3", "0");

#[test]
fn a_question_about_another_game_that_is_not_waited_for_costs_only_the_replay() {
    for taken in ["again = 'N';", "again = 'Y';"] {
        let report = fails("gehntoo/b.c", &[(ANSWER, taken)], &["replay"]);
        assert!(message(&report, "replay").contains("does not wait for the answer"));
    }
}

#[test]
fn a_new_game_with_no_question_costs_the_wins_and_no_turn() {
    let changes = [(ANSWER, ""), ("printf(\"Rematch? (Y/N)\\n\");", "")];
    fails("gehntoo/b.c", &changes, &["player-wins", "computer-wins"]);
}

#[test]
fn a_game_that_goes_on_below_0_is_no_new_game() {
    fails("gehntoo/b.c", &[("cpu > 0)", "cpu != 0)")], &["computer-wins"]);
}

#[test]
fn a_game_that_ends_a_point_early_is_caught_for_either_side() {
    fails("gehntoo/b.c", &[("if (me <= 0)\n            break;", "if (me <= 1) return 1;")], &["player-wins"]);
    fails("gehntoo/b.c", &[("cpu > 0)", "cpu > 1)")], &["computer-wins"]);
}

#[test]
fn a_question_after_the_last_chance_is_not_taken_for_a_pause() {
    let any_line = "char line[9]; again = *fgets(line, 9, stdin) == 'N' ? 'N' : 'Y';";
    let changes = [("diff = -9;", "diff = -8;"), NO_LIMIT, (ANSWER, any_line)];
    fails("gehntoo/b.c", &changes, &["computer-over", "chances"]);
}

#[test]
fn asking_whether_the_computer_throws_again_costs_that_rule() {
    let ask = "puts(\"Redo? (Y/N)\"); scanf(\" %c\", &yn); flush(); printf(\"CPU redo";
    let report = fails("gehntoo/b.c", &[("printf(\"CPU redo", ask)], &["computer-half"]);
    assert_eq!(report["undecided"], 0.0);
}

#[test]
fn a_bad_bet_that_loses_the_turn_is_not_refused() {
    let changes = [
        OWN_THROWS,
        ("printf(\"Nope. Place a bet [1-11]:\\n\");", "puts(\"Nope.\"); goto computer;"),
        ("            break;\n\n        h =", "break; computer: h ="),
    ];
    let report = fails("gehntoo/b.c", &changes, &["bet-range", "bet-points"]);
    assert!(message(&report, "bet-points").contains("went on with"));
}
