//! Pauses and extra questions cost nothing, and are told from questions of the game that do not check their answer.

use super::{OWN_THROWS, fails, fails_with_any_throws};
use crate::common::{changed, grade, rules_with};

#[test]
fn a_seed_that_may_be_empty_is_no_pause() {
    let changes = [
        ("    if (atoi(s) < 1)\n        return 0;\n", ""),
        ("int me = 75;", "int me = 100;"),
        ("int cpu = 75;", "int cpu = 100;"),
        ("printf(\"%s: %d\\n\", name, me);", "printf(\"%s: %d\\n\", name, h > net ? me - diff : me);"),
    ];
    let report = grade(&changed("gehntoo/b.c", &changes), "gehntoo");
    let failing = rules_with(&report, "fail");
    assert!(failing.contains(&"seed-range") && !failing.contains(&"seed-valid"), "{failing:?}");
}

#[test]
fn a_pause_in_unknown_words_is_found_though_it_first_took_only_a_letter_of_the_name() {
    let (welcome, end) = ("GEHNTOO!\\n\\n\");", "printf(\"CPU: %d\\n\", cpu);");
    let pause = "printf(\"Weiter?\\n\"); getchar();";
    fails("gehntoo/b.c", &[(welcome, &format!("{welcome} {pause}")), (end, &format!("{end} {pause}"))], &[]);
}

#[test]
fn a_pause_for_one_key_is_found_though_it_comes_only_before_the_name() {
    let welcome = "GEHNTOO!\\n\\n\");";
    let report = fails("gehntoo/b.c", &[(welcome, &format!("{welcome} puts(\"Bereit?\"); getchar();"))], &[]);
    assert_eq!(report["score"], 100.0);
}

#[test]
fn an_extra_question_is_answered_and_noted_wherever_it_stands() {
    let places = [
        "GEHNTOO!\\n\\n\");",
        "\\n\", net);",
        "            flush();\n        }\n\n",
        "\"CPU: %d\\n\", cpu);",
    ];
    let questions = [
        r#"printf("See the rules? (Y/N) "); scanf(" %c", &key); flush();"#,
        r#"do { printf("Type T to go on: "); scanf(" %c", &key); flush(); } while (key != 'T');"#,
    ];
    for (place, question) in places.iter().flat_map(|place| questions.map(|question| (place, question))) {
        let report = fails("gehntoo/b.c", &[(place, &format!("{place} {{ char key; {question} }}"))], &[]);
        assert_eq!(report["score"], 100.0, "{place} {question}");
        assert!(report["notes"].to_string().contains("does not have the question"), "{place} {question}");
    }
}

#[test]
fn any_key_is_given_to_a_read_that_skips_every_enter() {
    let end = "\"CPU: %d\\n\", cpu);";
    let pause = format!(r#"{end} printf("Press any key"); scanf(" %c", &yn); flush();"#);
    assert_eq!(fails("gehntoo/b.c", &[(end, &pause)], &[])["score"], 100.0);
}

#[test]
fn a_question_before_the_menu_is_answered() {
    for question in [
        r#"char who[99]; printf("What is your name? "); scanf("%98s", who);"#,
        r#"printf("Enter 1 to start "); GetUserChoice(1, 1);"#,
    ] {
        let report = fails("rps/worded.c", &[("    do {\n", &format!("{question} do {{"))], &[]);
        assert_eq!(report["score"], 100.0, "{question}");
        let changes =
            [("    do {\n", &*format!("{question} do {{")), ("printf(\"? ", "printf(\"Your choice: ")];
        assert_eq!(fails("rps/worded.c", &changes, &[])["score"], 100.0, "{question}");
    }
}

#[test]
fn a_question_of_the_game_is_no_extra_one() {
    let welcome = r#"printf("Hello and thanks for trying GEHNTOO!\n\n");"#;
    let seed = r#"printf("Seed? "#;
    fails("gehntoo/b.c", &[(welcome, ""), (seed, &format!("{welcome} {seed}"))], &["welcome"]);
    let throw = "h = throw_ball(net);\n            printf(\"CPU redo";
    let asks = format!(r#"puts("Should I redo? (Y/N)"); scanf(" %c", &yn); flush(); if (yn == 'Y') {throw}"#);
    fails("gehntoo/b.c", &[(throw, &asks)], &["computer-half"]);
    let report = grade(&changed("gehntoo/b.c", &[("s[i] >= 97", "s[i] <= 97")]), "gehntoo");
    assert!(
        rules_with(&report, "fail").iter().all(|rule| rule.starts_with("name-")),
        "{:#}",
        report["rules"]
    );
}

#[test]
fn a_bet_that_may_be_empty_is_no_pause() {
    let changes = [
        ("bet < 1 || bet > 11", "bet > 11"),
        (
            "bet = 0;\n        scanf(\"%ld\", &bet);\n        flush();",
            "char line[99];\n bet = atoi(fgets(line, 99, stdin));",
        ),
        ("diff = 2;", "diff = 3;"),
    ];
    fails("gehntoo/b.c", &changes, &["bet-range", "player-under"]);
}

#[test]
fn a_wrong_net_does_not_make_a_question_that_takes_an_empty_line_a_pause() {
    let changes = [
        ("12 * ft + in", "12 * (ft + in)"),
        ("rand() % (max + 1)", "rand() / (RAND_MAX + 1.0) * (max + 1)"),
        (
            "        scanf(\"%ld\", &bet);\n        flush();\n        while (bet < 1 || bet > 11 ||",
            "char line[40]; bet = atoi(fgets(line, 40, stdin)); while (",
        ),
    ];
    super::fails("gehntoo/b.c", &changes, &["net-height", "bet-range"]);
}

#[test]
fn a_key_that_is_refused_is_no_answer_to_an_extra_question() {
    let changes = [
        ("ft * 12", "ft * 10"),
        ("mine = 75, its = 75", "mine = 100, its = 100"),
        ("srand(atoi(s));", "srand(time(0));"),
    ];
    fails("gehntoo/pauses.c", &changes, &["seed-valid", "net-height", "replay"]);
}

#[test]
fn a_first_run_that_is_misread_for_a_wrong_net_and_start_shows_no_pause_and_no_other_order() {
    let changes = [
        OWN_THROWS,
        ("int me = 75;", "int me = 100;"),
        ("int cpu = 75;", "int cpu = 100;"),
        ("12 * ft", "10 * ft"),
        (r#"printf("CPU: %d\n", cpu);"#, r#"printf("CPU: %d\nGap %d, net %d\n", cpu, abs(me - cpu), net);"#),
    ];
    fails("gehntoo/b.c", &changes, &["net-height", "replay"]);
}

#[test]
fn the_refusal_of_a_bet_above_a_wrong_total_is_no_extra_question() {
    fails("gehntoo/a.c", &[("points = points + 4;", "points =+ 4;")], &["player-rethrow-under"]);
}

#[test]
fn an_extra_question_at_the_end_of_a_game_is_answered_and_noted() {
    let question = r#"{ char key; puts("Are you sure? (Y/N)"); scanf(" %c", &key); flush(); }"#;
    for (place, when) in
        [("// 3 chances each", "1"), ("printf(\"\\nSTATS", "1"), ("srand(atoi", "myWins + cpuWins")]
    {
        let change = (place, &*format!("if ({when}) {question}\n{place}"));
        let report = fails("gehntoo/b.c", &[change], &[]);
        assert_eq!(report["score"], 100.0, "{place}");
        assert!(report["notes"].to_string().contains("Are you sure?"), "{place}");
        fails("gehntoo/b.c", &[change, ("diff = 2;", "diff = 3;")], &["player-under"]);
    }
}

#[test]
fn a_setting_that_is_asked_for_again_in_other_words_is_no_extra_question() {
    for again in [
        r#"printf("Who plays now? "); scanf("%99s", name); flush();"#,
        r#"printf("Another seed, 1 to 99999: "); scanf("%99s", seed); flush();"#,
    ] {
        let change = ("srand(atoi", &*format!("if (myWins + cpuWins) {{ {again} }} srand(atoi"));
        let report = fails("gehntoo/b.c", &[change], &["replay"]);
        assert!(!report["notes"].to_string().contains("does not have the question"), "{again}");
    }
}

#[test]
fn an_extra_question_does_not_hide_a_no_that_is_ignored() {
    let ignored =
        r#"scanf(" %c", &again); flush(); puts("Are you sure? (Y/N)"); scanf(" %c", &again); again = 'Y';"#;
    fails("gehntoo/b.c", &[(r#"scanf(" %c", &again);"#, ignored)], &["replay"]);
}

#[test]
fn an_extra_prompt_after_the_bet_is_no_offer_of_a_second_throw() {
    let throw = "h = throw_ball(net);\n        printf(\"%s threw";
    for prompt in
        [r#"printf("Ready, %s? ", name);"#, r#"printf("Really bet %ld? (Y/N) ", bet); scanf(" %c", &yn);"#]
    {
        for report in fails_with_any_throws(&[(throw, &format!("{prompt} flush(); {throw}"))], &[]) {
            assert_eq!(report["score"], 100.0, "{prompt}");
        }
    }
}

#[test]
fn a_question_that_repeats_the_name_is_known_with_a_name_of_one_letter() {
    let seed = "for (;;)\n    {\n        printf(\"Seed";
    let question = format!(r#"printf("Is %s right? (Y/N) ", name); scanf(" %c", &again); flush(); {seed}"#);
    assert_eq!(fails("gehntoo/b.c", &[(seed, &question)], &[])["score"], 100.0);
}

#[test]
fn a_question_of_yes_or_no_before_the_first_bet_is_no_offer_of_a_second_throw() {
    let place = "\\n\", net);";
    let rules = r#"printf("See the rules? (Y/N) ");
        while (scanf(" %c", &again) == 1 && again != 'Y' && again != 'N') { flush(); printf("Please answer Y or N: "); }
        flush();
        if (again == 'Y') puts("Both begin with 75 points, and the first at 0 wins. A miss adds 2.");
        again = 'Y';"#;
    let change = (place, &*format!("{place} {rules}"));
    for report in fails_with_any_throws(&[change], &[]) {
        assert_eq!(report["score"], 100.0);
    }
    fails("gehntoo/b.c", &[change, ("12 * ft", "10 * ft")], &["net-height"]);
}

#[test]
fn a_question_at_the_end_of_a_game_may_want_a_number_or_a_word() {
    for question in [
        r#"puts("Rate this game (1-5)"); scanf("%d", &n); flush();"#,
        r#"do { printf("1. Go on\n2. Help\nChoice: "); scanf("%d", &n); flush(); } while (n != 1);"#,
        r#"do { printf("Type 'go': "); scanf("%9s", word); flush(); } while (strcmp(word, "go"));"#,
    ] {
        let change = ("// 3 chances each", &*format!("{{ int n = 0; char word[10]; {question} }} //"));
        assert_eq!(fails("gehntoo/b.c", &[change], &[])["score"], 100.0, "{question}");
    }
}

#[test]
fn a_question_may_repeat_the_net_as_it_was_typed() {
    let place = "printf(\"Net = ";
    let question = format!(r#"printf("So %s, OK? (Y/N) ", height); scanf(" %c", &again); flush(); {place}"#);
    assert_eq!(fails("gehntoo/b.c", &[(place, &question)], &[])["score"], 100.0);
}

#[test]
fn a_second_throw_that_is_always_offered_is_no_extra_question() {
    let changes = [("h * 2 >= net", "h >= net"), ("-bet : 4", "-bet : bet"), ("diff = -9", "diff = -bet")];
    for report in fails_with_any_throws(&changes, &["player-half", "player-rethrow-under", "computer-over"]) {
        assert!(!report["notes"].to_string().contains("does not have the question"));
    }
}

#[test]
fn the_question_about_another_game_may_also_come_before_the_first() {
    let question = r#"printf("Rematch? (Y/N)\n"); scanf(" %c", &again); flush();"#;
    for place in ["printf(\"Name?", "while (again =="] {
        let report = fails("gehntoo/b.c", &[(place, &format!("{question} {place}"))], &[]);
        assert_eq!(report["score"], 100.0, "{place}");
    }
    let first = ("int computer = ROCK;", "int computer = ROCK; if (!GetYesOrNo()) return 0;");
    assert_eq!(fails("rps/a.c", &[first], &[])["score"], 100.0);
}

#[test]
fn a_menu_before_each_game_is_answered_each_time() {
    let menu = r#"{ int n; do { printf("1. Play\n2. Rules\nChoice: "); scanf("%d", &n); flush(); } while (n != 1); }"#;
    assert_eq!(fails("gehntoo/b.c", &[("srand(atoi", &format!("{menu} srand(atoi"))], &[])["score"], 100.0);
}

#[test]
fn of_a_pause_and_a_name_that_may_be_empty_the_name_gets_the_line() {
    let (place, pause) = ("GEHNTOO!\\n\\n\");", r#"puts("Ready when you are."); flush();"#);
    let changes =
        [(place, &*format!("{place} {pause}")), ("strlen(s) < 1 || strlen(s) > 7", "strlen(s) > 7")];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}
