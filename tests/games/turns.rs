//! Faults in a turn of Gehntoo that are easily taken for others.

use super::fails;
use crate::common::rule;

const OFFER: &str = "printf(\"Weak throw! Redo? (Y/N)\\n\");";
const PLAYER_TOTAL: &str = "printf(\"%s: %d\\n\", name, me);";

#[test]
fn a_bad_net_that_is_taken_is_not_also_a_wrong_height() {
    let changes = [("        if (net == 0)\n            printf(\"Nope.\\n\");", "if (net == 0) net = 30;")];
    fails("gehntoo/b.c", &changes, &["net-invalid"]);
}

#[test]
fn a_second_throw_that_is_taken_without_asking_costs_the_offer() {
    let ask = format!("{OFFER}\n            scanf(\" %c\", &yn);\n            flush();");
    let report = fails("gehntoo/b.c", &[(&ask, "yn = 'Y';")], &["player-half"]);
    assert_eq!(rule(&report, "player-decline")["cause"], "player-half");
}

#[test]
fn points_and_totals_that_are_also_shown_too_early_are_still_read() {
    let change =
        ("printf(\"%+d\\n\", diff);\n        printf(\"%s", "printf(\"You get %+d\\n\", diff); printf(\"%s");
    for total in ["", PLAYER_TOTAL] {
        let early = format!("me += 2; printf(\"You get +2\\n\"); {total} {OFFER}");
        let failing = ["player-rethrow-over", "player-rethrow-under", "player-decline"];
        fails("gehntoo/b.c", &[change, (OFFER, &early)], &failing);
    }
}

#[test]
fn totals_that_move_in_step_are_told_apart() {
    let changes = [
        ("rand() % (max + 1)", "rand() % net + 16"),
        ("diff = -9;", "diff = -bet;"),
        ("CPU threw", "Jim threw"),
        (PLAYER_TOTAL, "printf(\"Player 1: %d\\n\", me);"),
    ];
    fails("gehntoo/b.c", &changes, &["throw-range", "computer-over"]);
}

#[test]
fn a_wrong_start_is_kept_out_of_another_faults_evidence() {
    let changes =
        [("int me = 75;", "int me = 70;"), ("me += diff;", "me += h * 2 >= net && diff == 2 ? 0 : diff;")];
    let report = fails("gehntoo/b.c", &changes, &["player-under", "replay"]);
    let message = rule(&report, "player-under")["message"].as_str().unwrap();
    assert!(message.contains("adds nothing, not 2"), "{message}");
}

#[test]
fn two_equal_throws_with_wrong_points_are_still_two_throws() {
    let redo = "h = throw_ball(net);\n            printf(\"CPU redo";
    let changes = [
        ("rand() % (max + 1)", "rand() / 7 % (max + 1)"),
        (redo, "h = rand() % 4 ? throw_ball(net) : h;\n printf(\"CPU redo"),
        ("-7 : 6", "-7 : 4"),
    ];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-under"]);
}

#[test]
fn a_throw_that_is_also_given_in_feet_and_inches_is_one_throw() {
    let turn = "#define SHOW printf(\"Ball: %d (%d ft %d in), %s\\n\", h, h / 12, h % 12, h > net ? \"over\" : \"short\");";
    let changes = [
        ("int throw_ball(int net)\n{", "int toss(int net)\n{"),
        (
            "// 1 = you won",
            &format!("{turn}\nint throw_ball(int net) {{ int h = toss(net); SHOW return h; }} //"),
        ),
        ("rand() % (max + 1)", "rand() / 7 % (max + 1)"),
        ("printf(\"CPU threw %d\\\"\\n\", h);", ""),
        ("printf(\"CPU redo, threw %d\\\"\\n\", h);", ""),
    ];
    fails("gehntoo/b.c", &changes, &[]);
}

#[test]
fn a_tie_that_fixed_throws_bring_only_in_a_later_game_is_not_the_replays_fault() {
    let changes = [
        ("srand(atoi(seed)); //", "//"),
        (
            "if (h > net)\n        {\n            diff = -9;",
            "if (h >= net)\n        {\n            diff = -9;",
        ),
    ];
    fails("gehntoo/b.c", &changes, &["seed-valid", "computer-under"]);
}

#[test]
fn fair_throws_that_a_mistake_nearly_foretells_are_fair() {
    fails("gehntoo/b.c", &[("rand() % (max + 1)", "(rand() % (max + 1) + 1) % (max + 1)")], &[]);
}
