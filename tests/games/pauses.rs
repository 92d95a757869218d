//! A pause takes an empty line, and so may a question that does not check its answer.

use super::fails;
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
