//! A fault that only a rare line, a later game or a long game shows does not get full marks.

use super::{OWN_THROWS, fails, message};
use crate::common::{changed, folder, grade, report_in, rule, rules_with};

const GAME: &str = "gehntoo/b.c";

#[test]
fn a_line_that_only_an_extra_case_types_costs_its_rule() {
    let report = fails(GAME, &[("if (s[i] == 32)", "if (s[i] == 32 || s[i] == '-')")], &["name-letters"]);
    assert_eq!(rule(&report, "name-letters")["points"], 1.8);
    fails(GAME, &[("s[i] <= 90)", "s[i] <= 90 && s[i] != 'Q')")], &["name-valid"]);
    fails(
        "rps/worded.c",
        &[("GetUserChoice(ROCK, SCISSORS)", "GetUserChoice(!score[0] && !score[1] && !score[2], 3)")],
        &["choice-range"],
    );
}

#[test]
fn a_mistake_that_two_extra_cases_show_is_charged_once() {
    let retry =
        ("            flush();\n        }\n\n        h =", "            flush();\n bet = labs(bet); }\n h =");
    fails(GAME, &[retry], &["bet-range"]);
}

#[test]
fn a_refused_bet_must_not_count() {
    let first = ("        while (bet < 1 ||", "long first = bet;\n while (bet < 1 ||");
    fails(GAME, &[first, ("diff = bet;", "diff = first;")], &["bet-range"]);
}

#[test]
fn a_game_has_no_last_round() {
    let limit = ("while (me > 0 && cpu > 0)", "for (int round = 0; round < 100 && cpu > 0; round++)");
    let report = fails(GAME, &[OWN_THROWS, limit], &["computer-wins"]);
    assert!(message(&report, "computer-wins").contains("the end of the game"));
}

#[test]
fn a_win_at_exactly_0_is_counted_for_its_side() {
    fails(GAME, &[("return me <= 0;", "return cpu >= 0;")], &["statistics"]);
}

#[test]
fn a_total_below_0_needs_its_minus_or_other_words() {
    let total = r#"printf("CPU: %d\n", cpu);"#;
    fails(GAME, &[(total, r#"printf("CPU: %d\n", abs(cpu));"#)], &["computer-over"]);
    let words = r#"printf(cpu < 0 ? "CPU: %d under\n" : "CPU:%d\n", abs(cpu));"#;
    assert_eq!(grade(&changed(GAME, &[(total, words)]), "gehntoo")["score"], 100.0);
}

#[test]
fn the_seed_decides_later_games_too() {
    fails(GAME, &[("srand(atoi(seed));", "srand(myWins + cpuWins ? 7 : atoi(seed));")], &["seed-valid"]);
}

#[test]
fn a_second_throw_has_the_whole_range() {
    let second = "h = throw_ball(net);\n            printf(\"CPU redo";
    fails(GAME, &[(second, "h = throw_ball(net / 2);\n printf(\"CPU redo")], &["throw-range"]);
}

#[test]
fn a_miss_that_is_too_rare_to_charge_is_left_to_a_person() {
    let source = changed(GAME, &[("        cpu += diff;", "cpu += diff + (cpu > 400 && cpu <= 406);")]);
    let report = grade(&source, "gehntoo");
    assert_eq!((rules_with(&report, "fail").len(), rules_with(&report, "unclear").len()), (0, 1));
}

#[test]
fn the_limits_hold_for_each_line_and_not_for_a_whole_game() {
    let source = changed(GAME, &[("int max = net + 16;", r#"int max = net + 16; printf("%100s\n", "");"#)]);
    let suite = "extends = \"gehntoo\"\n[limits]\noutput-kb = 2";
    let files = folder(&[("main.c", &source), ("tight.toml", suite)]);
    assert_eq!(report_in(files.path(), &["main.c", "--suite", "tight.toml"])["score"], 100.0);
}

#[test]
fn a_hidden_pick_that_goes_wrong_after_a_repeated_choice_is_no_wrong_result() {
    let hidden = (r#"printf("%s vs %s\n%s\n", name[u], name[c], "#, r#"printf("%s\n", "#);
    fails(
        "rps/worded.c",
        &[hidden, ("c = u % 3 + 1;", "c = c == u % 3 + 1 ? ROCK : u % 3 + 1;")],
        &["hannah"],
    );
}

#[test]
fn numbers_under_each_others_labels_are_left_to_a_person_once() {
    let swapped = (r#"printf("CPU: %d\n", cpu);"#, r#"printf("CPU adds %d, total %d\n", cpu, diff);"#);
    let report = grade(
        &changed(
            GAME,
            &[swapped, ("printf(\"%+d\\n\", diff);\n        printf(\"CPU adds", "printf(\"CPU adds")],
        ),
        "gehntoo",
    );
    let unclear = rules_with(&report, "unclear");
    assert_eq!((rules_with(&report, "fail").len(), unclear.len()), (0, 1));
    assert!(message(&report, unclear[0]).contains("cannot tell that from \"cpu adds"));
}
