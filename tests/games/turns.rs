//! Faults in a turn of Gehntoo that are easily taken for others.

use super::{OWN_THROWS, fails, message, mistakes};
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
    let message = message(&report, "player-under");
    assert!(message.contains("but it is still"), "{message}");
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

const REDO: &str = "h = throw_ball(net);\n            printf(\"CPU redo";

#[test]
fn the_feet_of_a_throw_are_no_throw_where_the_computer_draws_ahead() {
    let show = "#define SHOW(h) printf(\"Ball: %d inches (%dft %din)\\n\", h, h / 12, h % 12)\n";
    let changes = [
        ("// 1 = you won", &*format!("{show} //")),
        (
            "        h = throw_ball(net);\n        printf(\"%s threw %d\\\"\\n\", name, h);",
            "int a = throw_ball(net), b = throw_ball(net); h = throw_ball(net); SHOW(h);",
        ),
        ("printf(\"%s threw %d\\\"\\n\", name, h);", "SHOW(h);"),
        ("h = throw_ball(net);\n        printf(\"CPU threw %d\\\"\\n\", h);", "h = a; SHOW(h);"),
        (&format!("{REDO}, threw %d\\\"\\n\", h);"), "h = b; SHOW(h);"),
    ];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_second_throw_that_is_dropped_costs_its_rule() {
    let dropped = ("                h = throw_ball(net);", "throw_ball(net);");
    let report = fails("gehntoo/b.c", &[OWN_THROWS, dropped], &["player-rethrow-under"]);
    assert!(message(&report, "player-rethrow-under").contains("again"));
}

#[test]
fn a_hidden_first_throw_is_no_wrong_constant() {
    let hidden =
        ("printf(\"CPU threw %d\\\"\\n\", h);", "if (2 * h >= net) printf(\"CPU threw %d\\\"\\n\", h);");
    let changes = [OWN_THROWS, hidden, ("CPU redo, threw", "CPU threw")];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-over", "computer-rethrow-under"]);
}

#[test]
fn a_total_that_is_shown_only_before_its_turn_costs_only_that_sides_turns() {
    let total = "printf(\"CPU: %d\\n\", cpu);";
    let changes = [(total, ""), ("printf(\"CPU threw", &*format!("{total} printf(\"CPU threw"))];
    let failing = ["computer-over", "computer-under", "computer-rethrow-over", "computer-rethrow-under"];
    fails("gehntoo/b.c", &changes, &failing);
}

#[test]
fn a_total_that_is_not_kept_is_not_called_missing() {
    let changes = [("cpu += diff;", ""), ("%d\\n\", cpu);", "%d\\n\", cpu + diff);")];
    let failing = ["computer-over", "computer-under", "computer-rethrow-over", "computer-rethrow-under"];
    let report = fails("gehntoo/b.c", &changes, &failing);
    assert!(message(&report, "computer-over").contains("but it is"));
}

#[test]
fn the_samples_words_show_a_second_throw_that_scores_as_a_first() {
    let changes = [
        ("rand() % (net_height + 17)", "rand() % net_height + 16"),
        ("6 points\\n\");\n            points += 6", "4 points\\n\");\n points += 4"),
        ("7 points\\n\");\n            points -= 7", "9 points\\n\");\n points -= 9"),
    ];
    fails("gehntoo/a.c", &changes, &["throw-range", "computer-rethrow-over", "computer-rethrow-under"]);
}

#[test]
fn a_bet_that_is_held_against_the_computers_total_is_caught() {
    fails("gehntoo/b.c", &[("bet > me)", "bet > me || bet > cpu)")], &["bet-points"]);
}

#[test]
fn a_wrong_net_does_not_make_a_silent_retry_pass_for_a_refused_name() {
    let changes = [
        ("12 * ft + in", "12 * (ft + in)"),
        ("        printf(\"Nope.\\n\");\n    }\n\n    while (net", "} while (net"),
    ];
    fails("gehntoo/b.c", &changes, &["seed-digits", "net-height"]);
}

#[test]
fn a_wrong_constant_that_a_second_throw_would_give_is_no_hidden_throw() {
    let changes = [OWN_THROWS, ("diff = 4;", "diff = 6;"), ("bet > 11", "bet > 10")];
    fails("gehntoo/b.c", &changes, &["bet-range", "computer-under"]);
}

#[test]
fn points_that_are_printed_and_not_kept_cost_their_own_turn() {
    let lost = format!("{PLAYER_TOTAL} if (diff == 2 && h * 2 >= net) me -= 2;");
    fails("gehntoo/b.c", &[(PLAYER_TOTAL, &lost)], &["player-under"]);
}

#[test]
fn points_that_are_misprinted_in_one_turn_are_still_read_in_the_same_words_in_others() {
    let say = "printf(diff < 0 ? \"lost %d\\n\" : \"won %d\\n\", diff == -9 ? 8 : abs(diff));";
    let changes = [
        (
            "printf(\"%+d\\n\", diff);\n        printf(\"%s",
            &*format!("{say} printf(\"%s").replace("diff == -9 ? 8 : ", ""),
        ),
        ("printf(\"%+d\\n\", diff);", say),
    ];
    fails("gehntoo/b.c", &changes, &["computer-over"]);
}

#[test]
fn a_refused_bet_that_is_used_all_the_same_is_found_whatever_the_throws() {
    // Only a throw over the net shows the bet, and here the first of a run never is.
    let throw = "static int n; return n++ ? rand() / 7 % (max + 1) : net;";
    let changes = [
        ("return rand() % (max + 1);", throw),
        ("        while (bet < 1 ||", "long first = bet < 1 || bet > 11 ? 1 : 0; while (bet < 1 ||"),
        (
            "        if (h > net)\n        {\n            diff = -bet;",
            "if (h > net) { diff = first ? -1 : -bet;",
        ),
    ];
    fails("gehntoo/b.c", &changes, &["bet-range"]);
}

#[test]
fn a_throw_below_0_is_not_read_as_the_foretold_one_after_a_dash() {
    fails("gehntoo/b.c", &[("rand() % (max + 1)", "rand() % (max + 17) - 16")], &["throw-range"]);
}

#[test]
fn a_refused_seed_that_is_used_all_the_same_is_found_beside_a_wrong_net() {
    let changes = [
        ("12 * ft + in", "10 * ft + in"),
        ("    int net = 0;", "int net = 0, first = -1;"),
        (
            "        if (is_valid_seed(seed) == 1)",
            "if (first < 0) first = atoi(seed); if (is_valid_seed(seed) == 1)",
        ),
        ("srand(atoi(seed));", "srand(first);"),
    ];
    fails("gehntoo/b.c", &changes, &["seed-digits", "seed-range", "net-height"]);
}

#[test]
fn wrong_points_on_both_sides_are_not_taken_for_other_branches() {
    let changes = [
        ("h > net ? -bet : 4;", "h > net ? -bet : bet;"),
        ("diff = 4;", "diff = 6;"),
        ("-7 : 6", "-7 : 4"),
        ("CPU threw", "Jim threw"),
        ("CPU redo, threw", "Jim threw"),
    ];
    fails("gehntoo/b.c", &changes, &["player-rethrow-under", "computer-under", "computer-rethrow-under"]);
}

#[test]
fn a_total_that_is_the_other_sides_is_called_that() {
    let changes = [("printf(\"CPU: %d\\n\", cpu);", "printf(\"CPU: %d\\n\", h > net ? me : cpu);")];
    let failing = ["computer-over", "computer-rethrow-over"];
    let report = fails("gehntoo/b.c", &changes, &failing);
    assert!(message(&report, "computer-over").ends_with("the same as your new total."));
}

#[test]
fn a_second_change_in_one_turn_costs_that_turn() {
    let total = "printf(\"CPU: %d\\n\", cpu);";
    let both = format!("{total} if (diff == -7 && cpu > 0) printf(\"+6\\nCPU is up to %d\\n\", cpu += 6);");
    fails("gehntoo/b.c", &[(total, &both)], &["computer-rethrow-over"]);
}

#[test]
fn a_total_that_is_held_at_0_in_a_game_that_goes_on_costs_only_the_win() {
    let changes = [
        ("while (me > 0 && cpu > 0)", "while (me > 0)"),
        ("cpu += diff;", "cpu += diff; if (cpu < 0) cpu = 0;"),
    ];
    fails("gehntoo/b.c", &changes, &["computer-wins"]);
}

#[test]
fn a_wrong_total_is_not_made_good_by_a_scoreboard() {
    let total = "printf(\"CPU: %d\\n\", cpu);";
    let board = "printf(\"CPU: %d\\nScore: you %d, me %d\\n\", diff == 4 ? me : cpu, me, cpu);";
    fails("gehntoo/b.c", &[(total, board)], &["computer-under"]);
}

#[test]
fn a_loss_that_is_printed_as_if_taken_twice_costs_only_the_losing_turns() {
    let changes = [("%d\\n\", cpu);", "%d\\n\", diff < 0 ? cpu + diff : cpu);")];
    fails("gehntoo/b.c", &changes, &["computer-over", "computer-rethrow-over"]);
}

#[test]
fn a_first_throw_in_a_table_is_read_though_the_second_scores_as_a_first() {
    let row = |who: &str, total: &str| {
        format!(
            r#"if (first < 0) printf("{who} | %d | - | %+d | %d\n", h, diff, {total});
               else printf("{who} | %d | %d | %+d | %d\n", first, h, diff, {total});
               first = -1;"#
        )
    };
    let changes = [
        OWN_THROWS,
        ("int h, diff;", "int h, diff, first = -1;"),
        ("printf(\"%s threw %d\\\"\\n\", name, h);\n        if", "if"),
        (OFFER, &*format!("printf(\"%d. \", first = h); {OFFER}")),
        ("printf(\"%s threw %d\\\"\\n\", name, h);", ""),
        ("diff = bet;", "diff = bet; first = -1;"),
        (&format!("printf(\"%+d\\n\", diff);\n        {PLAYER_TOTAL}"), &row("You", "me")),
        ("printf(\"CPU threw %d\\\"\\n\", h);", ""),
        (&format!("{REDO}, threw %d\\\"\\n\", h);"), "first = h; h = throw_ball(net);"),
        ("printf(\"%+d\\n\", diff);\n        printf(\"CPU: %d\\n\", cpu);", &row("CPU", "cpu")),
        ("-7 : 6", "-9 : 6"),
    ];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-over"]);
}

#[test]
fn a_third_throw_is_not_taken_for_the_points_where_those_are_wrong_too() {
    let again = r#"do { h = throw_ball(net); printf("Again, %d\n", h); } while (2 * h < net);"#;
    let changes = [(&*format!("{REDO}, threw %d\\\"\\n\", h);"), again), ("-7 : 6", "-9 : 4")];
    fails("gehntoo/b.c", &changes, &["computer-half", "computer-rethrow-over", "computer-rethrow-under"]);
}

#[test]
fn two_throws_on_one_line_are_read_though_some_are_foretold_by_chance() {
    let changes = [
        ("rand() % (max + 1)", "rand() % max + 1"),
        (r#"CPU threw %d\"\n"#, "CPU threw %d "),
        (r#"CPU redo, threw %d\"\n"#, "CPU threw %d "),
        ("-7 : 6", "-7 : 4"),
    ];
    fails("gehntoo/b.c", &changes, &["throw-range", "computer-rethrow-under"]);
}

#[test]
fn a_turn_that_falls_through_into_the_next_branch_costs_only_its_own_rule() {
    let again = format!(
        "me += bet; printf(\"%+d\\n\", bet); {PLAYER_TOTAL} h = throw_ball(net);
         printf(\"%s threw %d\\\"\\n\", name, h); diff = h > net ? -bet : 4;"
    );
    fails("gehntoo/b.c", &[("diff = bet;", &again)], &["player-decline"]);
}

#[test]
fn a_game_that_ends_too_early_is_known_by_its_question() {
    fails("gehntoo/b.c", &[("cpu += diff;", "cpu = diff == -9 ? diff : cpu + diff;")], &["computer-over"]);
}

#[test]
fn a_second_throw_that_the_computer_only_announces_costs_the_rule_that_calls_for_it() {
    let redo = "h = throw_ball(net);\n            printf(\"CPU redo, threw %d\\\"\\n\", h);";
    for instead in ["printf(\"CPU redo\\n\");", "printf(\"CPU redo, threw %d\\n\", h);"] {
        let report = fails("gehntoo/b.c", &[(redo, instead)], &["computer-half"]);
        assert!(message(&report, "computer-half").contains("call for another throw by the computer"));
        assert_eq!(rule(&report, "computer-rethrow-over")["cause"], "computer-half");
    }
}

#[test]
fn a_total_that_a_new_game_leaves_below_0_is_not_the_fault_of_the_turn_that_shows_it() {
    let changes = [
        ("int cpu = 75;", "static int cpu = 75;"),
        ("while (me > 0 && cpu > 0)", "for (int first = 1; first || me > 0 && cpu > 0; first = 0)"),
        ("rand() % (max + 1)", "rand() % net + 16"),
    ];
    fails("gehntoo/b.c", &changes, &["throw-range", "replay"]);
}

#[test]
fn a_turn_that_always_goes_wrong_is_not_blamed_for_the_other_sides_start() {
    let silent = ("printf(\"%+d\\n\", diff);\n        printf(\"%s", "printf(\"%s");
    let report = crate::common::grade(
        &crate::common::changed("gehntoo/b.c", &[silent, ("int cpu = 75;", "int cpu = 57;")]),
        "gehntoo",
    );
    assert!(message(&report, "replay").contains("it has to start from 75"), "{:#}", report["rules"]);
}

#[test]
fn a_win_that_a_total_left_over_brings_is_the_new_games_fault() {
    let changes = [
        ("int cpu = 75;", "static int cpu = 75;"),
        ("while (me > 0 && cpu > 0)", "for (int first = 1; first || me > 0 && cpu > 0; first = 0)"),
        ("if (me <= 0)\n            break;", "if (me <= 0 || cpu <= 0) break;"),
    ];
    fails("gehntoo/b.c", &changes, &["replay"]);
}

#[test]
fn a_total_that_has_not_moved_is_neither_missing_nor_the_other_sides() {
    let changes =
        [("points = points - bet;", ""), ("        points += 4;", ""), ("points += bet;", "points += 2;")];
    let report = fails("gehntoo/a.c", &changes, &["player-rethrow-over", "player-decline", "computer-under"]);
    assert!(message(&report, "player-rethrow-over").contains("but it is still"), "{:#}", report["rules"]);
}

#[test]
fn a_turn_that_always_hides_its_points_is_not_blamed_for_the_branch_after_it() {
    let changes =
        [("me += diff;\n        printf(\"%+d\\n\", diff);", "me += diff;"), ("2 * h < net", "h < net / 2")];
    let turns =
        ["player-over", "player-under", "player-rethrow-over", "player-rethrow-under", "player-decline"];
    fails("gehntoo/b.c", &changes, &[&turns[..], &["computer-half"]].concat());
}

#[test]
fn a_wrong_range_is_named_in_a_program_that_never_uses_its_seed() {
    let changes = [("srand(atoi(seed));", ""), ("net + 16", "net + 15")];
    let report = fails("gehntoo/b.c", &changes, &["seed-valid", "throw-range"]);
    assert_eq!(super::mistakes(&report), ["seed-unused", "throw-top=15"]);
}

#[test]
fn a_turn_that_is_scored_twice_does_not_spoil_the_line_that_gives_each_total() {
    let award = r#"
        #define AWARD(n) (printf("CPU %s %d: %d -> %d\n", n < 0 ? "loses" : "gains", abs(n), cpu, cpu + n), cpu += n)
        AWARD(diff); if (diff == -7) AWARD(6);"#;
    let turn = "cpu += diff;\n        printf(\"%+d\\n\", diff);\n        printf(\"CPU: %d\\n\", cpu);";
    fails("gehntoo/b.c", &[(turn, award)], &["computer-rethrow-over"]);
}

#[test]
fn a_height_and_points_in_each_others_place_cost_only_their_own_turn() {
    let changes = [
        (
            "printf(\"%s threw %d\\\"\\n\", name, h);\n                diff",
            "printf(\"%s threw %d\\\"\\n\", name, h > net ? (int)bet : h); swapped = h > net; diff",
        ),
        ("h = throw_ball(net);\n        printf(\"%s", "int swapped = 0; h = throw_ball(net); printf(\"%s"),
        ("me += diff;", "me += diff; if (swapped) diff = -h;"),
    ];
    fails("gehntoo/b.c", &changes, &["player-rethrow-over"]);
}

#[test]
fn a_total_before_its_throw_is_read_at_a_games_end_though_the_next_prompt_mostly_gives_it() {
    let changes = [
        (r#"printf("\nPlace a bet [1-11]:\n");"#, r#"printf("You %d / CPU %d. Your bet? ", me, cpu);"#),
        (r#"printf("CPU threw %d\"\n", h);"#, r#"if (h <= net) printf("CPU threw %d\"\n", h);"#),
        ("diff = -9;", r#"cpu -= 9; printf("CPU %dpts, %din, cleared, -9pts\n", cpu, h); continue;"#),
    ];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn an_old_total_in_a_line_with_words_of_its_own_is_a_question_though_a_scoreboard_has_the_new_one() {
    let graded = |line: &str| {
        let own =
            format!(r#"if (diff == 2) printf({line}); else printf("%+d, so you have %d\n", diff, me);"#);
        let turn = format!("printf(\"%+d\\n\", diff);\n        {PLAYER_TOTAL}");
        let board = r#"printf("Score: you %d, CPU %d\n", me, cpu);"#;
        fails("gehntoo/b.c", &[(&turn, &own), (r#"printf("CPU: %d\n", cpu);"#, board)], &[])
    };
    for total in ["me - 2", "cpu"] {
        let report = graded(&format!(r#""Too low, add 2 to make %d\n", {total}"#));
        assert_eq!(crate::common::rules_with(&report, "unclear"), ["player-under"], "{total}");
    }
    for rest in [" to make %d", ".\\nThat makes %d"] {
        assert_eq!(
            graded(&format!(r#""Too low, add 2 to %d{rest}\n", me - 2, me"#))["score"],
            100.0,
            "{rest}"
        );
    }
}

#[test]
fn a_second_throw_that_is_the_computers_last_one_is_no_new_throw() {
    let changes = [
        ("int h, diff;", "int h, diff, second = 0;"),
        ("h = throw_ball(net);\n                printf(\"%s threw", "h = second; printf(\"%s threw"),
        (
            "h = throw_ball(net);\n            printf(\"CPU redo",
            "h = second = throw_ball(net); printf(\"CPU redo",
        ),
    ];
    let report = fails("gehntoo/b.c", &changes, &["player-rethrow-over", "player-rethrow-under"]);
    assert!(message(&report, "player-rethrow-over").contains("where a new one is due"));
}

const COMPUTERS_POINTS: &str = "printf(\"%+d\\n\", diff);\n        printf(\"CPU: %d\\n\", cpu);";

#[test]
fn a_missing_else_beside_a_scoreboard_costs_the_turn_that_falls_through() {
    let turn = r#"if (diff != 4) printf("With %d the CPU gets %+d, so %d\n", h, diff, cpu);
                  if (diff == -9) cpu += 4;
                  if (diff == -9 || diff == 4) printf("CPU is short at %d: +4 makes %d\n", h, cpu);
                  printf("Score: %d to %d\n", me, cpu);"#;
    let report = fails("gehntoo/b.c", &[(COMPUTERS_POINTS, turn)], &["computer-over"]);
    assert!(message(&report, "computer-over").contains("gives the computer's new total twice"));
}

#[test]
fn a_turn_of_two_throws_that_shows_only_its_total_is_still_a_turn() {
    let turn = r#"if (diff == 6) printf("CPU threw %d, then %d: +6\n", first, h);
                  else if (diff != -7) printf("CPU threw %d: %+d\n", h, diff);
                  printf("CPU: %d\n", cpu);"#;
    let changes = [
        (r#"printf("CPU threw %d\"\n", h);"#, "int first = h;"),
        (r#"printf("CPU redo, threw %d\"\n", h);"#, ""),
        (COMPUTERS_POINTS, turn),
    ];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-over"]);
}

#[test]
fn high_throws_that_are_not_shown_do_not_make_the_range_short() {
    let changes = [
        OWN_THROWS,
        ("\n        printf(\"%s threw", "\n if (h <= net) printf(\"%s threw"),
        ("\n                printf(\"%s threw", "\n if (h <= net) printf(\"%s threw"),
    ];
    fails("gehntoo/b.c", &changes, &["player-over", "player-rethrow-over"]);
}

#[test]
fn a_turn_that_shows_only_its_throw_is_still_a_turn() {
    let changes = [
        (
            r#"printf("CPU threw %d\"\n", h);"#,
            r#"printf(h > net || 2 * h < net ? "CPU threw %d\"\n" : "CPU hit the net at %d\n", h);"#,
        ),
        (COMPUTERS_POINTS, r#"if (diff != 4) printf("%+d\nCPU: %d\n", diff, cpu);"#),
    ];
    fails("gehntoo/b.c", &changes, &["computer-under"]);
}

#[test]
fn a_second_throw_that_is_held_against_a_lower_net_is_not_called_wrong_only_at_the_net() {
    let report = fails(
        "gehntoo/b.c",
        &[("h > net ? -7 : 6", "5 * h > 4 * net ? -7 : 6")],
        &["computer-rethrow-under"],
    );
    assert!(!message(&report, "computer-rethrow-under").contains("exactly"), "{:#}", report["mistakes"]);
}

#[test]
fn points_that_the_two_sides_have_swapped_are_not_read_from_each_others_turn() {
    let changes =
        [("diff = 2;", "diff = 4;"), ("{\n            diff = 4;\n        }\n        cpu", "diff = 2;\n cpu")];
    let report = fails("gehntoo/b.c", &changes, &["player-under", "computer-under"]);
    assert_eq!(mistakes(&report), ["player-under-points=4", "computer-under-points=2"]);
}

#[test]
fn wrong_points_before_a_scoreboard_are_not_taken_for_the_other_sides() {
    let board = r#"printf("%s(%d) CPU(%d)\n", name, me, cpu);"#;
    let changes = [
        (PLAYER_TOTAL, &*format!("if (me <= 0) {board}")),
        (r#"printf("CPU: %d\n", cpu);"#, board),
        ("diff = h > net ? -bet : 4;", "diff = -bet;"),
    ];
    fails("gehntoo/b.c", &changes, &["player-rethrow-under"]);
}
