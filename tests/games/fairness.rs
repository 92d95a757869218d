//! One mistake is charged once, whether or not the suite knows it, and what cannot be told is said.

use std::path::Path;

use super::{fails, message, mistakes};
use crate::common::{REFERENCE, changed, grade, report_in, rule, rules_with};

#[test]
fn several_mistakes_are_named_and_carried_forward_at_once() {
    let flags = "--throw-top=15 --name-first-word --player-half-truncated --computer-over-points=-7 --computer-throws-after-win \
                 --chances-unlimited --reseed --musl";
    let args: Vec<&str> = [REFERENCE, "--", "gehntoo"].into_iter().chain(flags.split_whitespace()).collect();
    let report = report_in(Path::new("."), &args);
    let named = [
        "name-first-word",
        "throw-top=15",
        "computer-over-points=-7",
        "computer-throws-after-win",
        "chances-unlimited",
    ];
    // Among so many, the rounded half is charged but need not be named.
    let mut found = mistakes(&report);
    found.retain(|id| *id != "player-half-truncated");
    assert_eq!(found, named);
    let failing = [
        "name-length",
        "name-letters",
        "throw-range",
        "player-half",
        "computer-over",
        "player-wins",
        "chances",
    ];
    assert_eq!(rules_with(&report, "fail"), failing);
    assert_eq!(rule(&report, "name-letters")["cause"], "name-length");
    assert_eq!(report["undecided"], 0.0);
}

#[test]
fn a_question_in_new_words_is_found_behind_an_extra_turn() {
    let report = report_in(Path::new("."), &[REFERENCE, "--", "gehntoo", "--computer-throws-after-win"]);
    assert_eq!((rules_with(&report, "fail"), &report["undecided"]), (vec!["player-wins"], &0.0.into()));
}

#[test]
fn a_slip_that_no_list_foresaw_costs_its_own_rule_and_is_not_named() {
    let slips = [
        (
            "gehntoo/tables.c",
            "c.change = c.throws[0] > net ? -9 : 4;",
            "c.change = c.throws[0] > net ? -9 : c.throws[0] / 2;",
            "computer-under",
        ),
        (
            "gehntoo/terse.c",
            "if (y == 'N') p = add(p, b);",
            "if (y == 'N') p = add(p, 2 * b);",
            "player-decline",
        ),
        ("gehntoo/terse.c", "f * 12 + i : 0", "f * 12 + i % 12 : 0", "net-height"),
        ("gehntoo/terse.c", "else if (h + h >= net) p", "else if (h + h + 9 >= net) p", "player-half"),
        ("gehntoo/pauses.c", "return n >= 1 && n <= 7", "return n >= 2 && n <= 7", "name-valid"),
        ("gehntoo/pauses.c", "printf(\"That won't do. Seed: \")", "printf(\"Seed: \")", "seed-digits"),
        ("gehntoo/a.c", "            computer_wins++;\n", "            computer_wins += 2;\n", "statistics"),
    ];
    for (program, old, new, broken) in slips {
        let report = fails(program, &[(old, new)], &[broken]);
        assert!(rules_with(&report, "unclear").is_empty(), "{new}");
        assert!(mistakes(&report).is_empty() || broken == "statistics", "{new}: {:?}", mistakes(&report));
    }
}

#[test]
fn an_extra_turn_is_a_fault_though_all_that_should_be_there_is() {
    let report =
        fails("gehntoo/b.c", &[("        if (me <= 0)\n            break;\n", "")], &["player-wins"]);
    assert_eq!(mistakes(&report), ["computer-throws-after-win"]);
}

#[test]
fn an_example_in_a_prompt_is_no_evidence_for_a_mistake() {
    let report = fails("gehntoo/b.c", &[("in < 1 || in > 99", "in < 0 || in > 99")], &["net-invalid"]);
    assert_eq!(
        rule(&report, "net-invalid")["message"],
        "Your program takes 0 inches.\n\"5ft 0in\" should be refused, but your program took it and went on."
    );
}

#[test]
fn a_unit_with_a_wrong_second_letter_has_to_be_refused() {
    fails("gehntoo/b.c", &[(" || (b != 't' && b != 'T')", "")], &["net-invalid"]);
}

#[test]
fn a_wrong_constant_after_a_second_throw_is_found_under_an_unknown_generator() {
    let changes = [("rand() % (max + 1)", "rand() / 7 % (max + 1)"), ("-7 : 6", "-9 : 6")];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-over"]);
}

#[test]
fn a_turn_that_went_another_way_is_not_taken_for_a_refusal() {
    // It seeds each game anew, and the turn that ends the first game is silent.
    let line = r#"printf("You are down to %d after shedding %ld, because your ball soared to %d inches.\n", userScore, bet, t);"#;
    let report = fails("gehntoo/d.c", &[(line, "")], &["player-over"]);
    assert!(mistakes(&report).is_empty());
}

#[test]
fn a_rule_with_no_way_round_a_fault_is_blocked_by_it() {
    let report = fails("gehntoo/a.c", &[("line[strcspn(line, \"\\n\")] = '\\0';", "")], &["name-valid"]);
    assert_eq!(
        rule(&report, "name-valid")["message"],
        "\"Jim\" is valid, but your program did not go on from it."
    );
    let blocked = rule(&report, "player-over");
    assert_eq!(
        (&blocked["status"], &blocked["cause"], &blocked["undecided"]),
        (&"blocked".into(), &"name-valid".into(), &4.0.into())
    );
    assert_eq!(rule(&report, "throw-range")["cause"], "name-valid");
}

#[test]
fn throws_from_the_clock_fail_the_seed_alone() {
    let report = fails("gehntoo/a.c", &[("srand(seed);", "srand(time(0));")], &["seed-valid"]);
    assert_eq!([&report["score"], &report["undecided"]], [97.0, 0.0]);
}

#[test]
fn any_fair_formula_passes_and_a_short_range_costs_its_own_rule() {
    let throw = "rand() % (net_height + 17)";
    assert_eq!(fails("gehntoo/a.c", &[(throw, "rand() / 7 % (net_height + 17)")], &[])["score"], 100.0);
    let report = fails("gehntoo/a.c", &[(throw, "rand() / 7 % (net_height + 16)")], &["throw-range"]);
    assert!(
        rule(&report, "throw-range")["message"].as_str().unwrap().contains("never had its highest value")
    );
    assert_eq!(report["score"], 96.0);
}

#[test]
fn a_wrong_constant_is_told_with_no_variant_for_it() {
    let report = fails("gehntoo/terse.c", &[("p = add(p, 2)", "p = add(p, 13)")], &["player-under"]);
    assert!(
        rule(&report, "player-under")["message"].as_str().unwrap().contains("adds 13, not 2"),
        "{report:#}"
    );
}

#[test]
fn a_total_that_is_printed_before_it_is_changed_costs_one_rule() {
    let stale = r#"if (h > net) printf("%d%+d=%d\n", p, -b, p), p -= b; else if (0) p"#;
    fails("gehntoo/terse.c", &[("if (h > net) p = add(p, -b);", &format!("{stale} = 0;"))], &["player-over"]);
}

#[test]
fn a_silent_extra_read_gets_a_note() {
    let report = fails(
        "gehntoo/a.c",
        &[("    bet = get_bet(points);\n", "    bet = get_bet(points);\n    getchar();\n")],
        &[],
    );
    assert!(report["notes"].to_string().contains("waits for an extra Enter"), "{report:#}");
}

#[test]
fn a_program_that_does_not_play_earns_what_it_shows_and_leaves_nothing_to_settle() {
    let fixed = r#"char l[99]; do puts("1 Rock 2 Paper 3 Scissors. You win. You lose. Tie."); while (fgets(l, 99, stdin));"#;
    for (suite, body, passing) in [
        ("gehntoo", "", vec![]),
        ("gehntoo", r#"puts("Welcome!");"#, vec!["welcome"]),
        ("rps", fixed, vec![]),
    ] {
        let report = grade(&format!("#include <stdio.h>\nint main(void) {{ {body} }}"), suite);
        let mut passed = rules_with(&report, "pass");
        passed.retain(|id| !id.starts_with("source-"));
        assert_eq!((passed, &report["undecided"]), (passing, &0.0.into()), "{report:#}");
    }
}

#[test]
fn spraying_numbers_earns_nothing() {
    let spray = "for (int i = 0; i < 200; i++) printf(\"%d \", i); return points - 9;\n    int ball =";
    let report = grade(&changed("gehntoo/a.c", &[("    int ball =", spray)]), "gehntoo");
    for id in ["computer-over", "computer-under", "computer-rethrow-over"] {
        assert_eq!(rule(&report, id)["points"], 0.0, "{id}");
    }
}

#[test]
fn a_computer_that_plays_at_random_loses_only_the_hannah_rule() {
    fails("rps/a.c", &[("computer = WhatBeats(user);", "computer = rand() % 3 + 1;")], &["hannah"]);
}

#[test]
fn a_program_built_against_musl_gets_full_marks() {
    if !crate::common::has("musl-gcc") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut compile = std::process::Command::new("musl-gcc");
    compile
        .arg("-static")
        .arg(crate::common::submission("gehntoo/a.c"))
        .arg("-o")
        .arg(folder.path().join("game"));
    assert!(compile.status().unwrap().success());
    // Its prompts have no newline, so musl shows each only after the line that answers it.
    let report = report_in(folder.path(), &["./game"]);
    assert_eq!(
        (&report["score"], &report["readings"][0]["id"]),
        (&88.0.into(), &"musl".into()),
        "{:#}",
        report["rules"]
    );
}

#[test]
fn a_valid_choice_that_is_refused_is_charged_to_the_range() {
    fails(
        "rps/a.c",
        &[("user = GetUserChoice(ROCK, SCISSORS);", "user = GetUserChoice(PAPER, SCISSORS);")],
        &["choice-range"],
    );
}

#[test]
fn a_net_beside_each_throw_and_a_table_of_wins_like_that_of_totals_do_no_harm() {
    let changes = [
        (r#""CPU redo, threw %d\"\n", h"#, r#""CPU redo, threw %d\" (net %d\")\n", h, net"#),
        (r#"printf("%s: %d\n", name, me);"#, r#"printf("You: %d\nCPU: %d\n", me, cpu);"#),
        (r#"printf("CPU: %d\n", cpu);"#, r#"printf("You: %d\nCPU: %d\n", me, cpu);"#),
        (r#"printf("Net = %d\"\n", net);"#, r#"printf("Net = %d\"\nYou: 75\nCPU: 75\n", net);"#),
        ("// 3 chances each", r#"printf("Games won\nYou: %d\nCPU: %d\n", myWins, cpuWins);"#),
    ];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_wrong_start_is_one_fault_where_the_old_total_stands_beside_the_new() {
    let changes = [
        ("int me = 75;\n    int cpu = 75;", "int me = 70;\n    int cpu = 70;"),
        (r#""%s: %d\n", name, me"#, r#""Score: %d -> %d\n", me - diff, me"#),
        (r#""CPU: %d\n", cpu"#, r#""Score: %d -> %d\n", cpu - diff, cpu"#),
    ];
    let report = fails("gehntoo/b.c", &changes, &["replay"]);
    assert_eq!(report["undecided"], 0.0);
    assert!(message(&report, "replay").starts_with("Your program starts each side with 70 points"));
    assert!(!message(&report, "replay").contains("from 75,"));
}

#[test]
fn a_question_that_takes_an_empty_answer_is_no_pause() {
    let changes = [
        (r#"printf("Hello and thanks for trying GEHNTOO!\n\n");"#, ""),
        ("strlen(s) < 1 || strlen(s) > 7", "strlen(s) > 7"),
        (r#"printf("Net = %d\"\n", net);"#, r#"printf("Net = %d\"\n", --net);"#),
    ];
    fails("gehntoo/b.c", &changes, &["welcome", "net-height"]);
}

#[test]
fn points_that_go_to_the_wrong_side_cost_the_rule_that_gives_them() {
    let changes = [
        ("diff = h > net ? -7 : 6;", "diff = h > net ? -7 : 6;\nif (diff > 0) { me += 6; cpu -= 6; }"),
        (r#"printf("%s: %d\n", name, me);"#, r#"if (me <= 0) printf("You: %d\n", me);"#),
        (r#"printf("CPU: %d\n", cpu);"#, r#"printf("You: %d\nCPU: %d\n", me, cpu);"#),
    ];
    fails("gehntoo/b.c", &changes, &["computer-rethrow-under"]);
}

#[test]
fn a_bad_bet_that_is_refused_and_then_played_fails_the_rules_that_refuse_it() {
    let changes = [
        ("long bet;", "long bet, first;"),
        ("        while (bet < 1 ||", "        first = bet;\n        while (bet < 1 ||"),
        ("            diff = -bet;", "            diff = -first;"),
    ];
    let report = grade(&changed("gehntoo/b.c", &changes), "gehntoo");
    let failing = rules_with(&report, "fail");
    assert!(failing.contains(&"bet-range") && failing.iter().all(|it| it.starts_with("bet-")), "{failing:?}");
}

#[test]
fn seeding_from_the_clock_before_each_throw_costs_no_turn() {
    let changes = [("int max = net + 16;", "long time(); srand(time(0)); int max = net + 16;")];
    let report = fails("gehntoo/b.c", &changes, &["seed-valid", "throw-range"]);
    assert!(message(&report, "throw-range").contains("again, where a new one is due"));
}

#[test]
fn a_computer_that_prints_the_players_throw_has_fair_throws_all_the_same() {
    let changes = [
        super::OWN_THROWS,
        ("        if (me <= 0)\n", "        int mine = h;\n        if (me <= 0)\n"),
        (r#""CPU threw %d\"\n", h"#, r#""CPU threw %d\"\n", mine"#),
    ];
    let report = grade(&changed("gehntoo/b.c", &changes), "gehntoo");
    let failing = rules_with(&report, "fail");
    assert!(
        failing.contains(&"computer-over") && failing.iter().all(|it| it.starts_with("computer-")),
        "{failing:?}"
    );
}

#[test]
fn a_net_that_is_just_one_of_the_typed_numbers_is_the_programs_own() {
    fails("gehntoo/b.c", &[("return 12 * ft + in;", "return in;")], &["net-height"]);
}
