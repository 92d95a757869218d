//! What goes wrong only after a refused line costs the rule about that line, and not the one about valid lines.

use super::{fails, fails_with_any_throws, message};

#[test]
fn a_prompt_that_takes_no_line_after_a_bad_one() {
    let changes = [
        ("int net = 0;", "int net = 0, bad = 0;"),
        ("if (net == 0)", "if (net == 0 ? (bad = 1) : bad && !(net = 0))"),
    ];
    fails("gehntoo/b.c", &changes, &["net-invalid"]);
}

#[test]
fn a_choice_that_is_read_again_and_then_dropped() {
    let again = "Try again: \");\n        scanf(\"%ld\", &value);";
    let changes = [(again, "Try again: \"); GetUserChoice(low, high); break;")];
    fails("rps-1/a.c", &changes, &["choice-range"]);
}

#[test]
fn a_wrong_selection_is_not_charged_again_after_a_bad_choice() {
    fails("rps-1/a.c", &[("selected Paper", "selected Rock")], &["selection"]);
}

#[test]
fn a_bet_above_the_total_that_is_refused_and_then_played_is_found() {
    let ask = "if (bet > me) { long other; do { puts(\"Too much. Again?\"); scanf(\"%ld\", &other); flush(); } \
               while (other < 1 || other > me); }\n h = throw_ball(net);\n        printf(\"%s threw";
    let changes = [(" || bet > me", ""), ("h = throw_ball(net);\n        printf(\"%s threw", ask)];
    for report in fails_with_any_throws(&changes, &["bet-points"]) {
        assert!(
            message(&report, "bet-points").contains("\" and then \""),
            "{}",
            message(&report, "bet-points")
        );
    }
}

#[test]
fn a_height_that_is_refused_in_every_form_costs_only_the_rule_about_heights() {
    fails("gehntoo/b.c", &[("in > 99", "in > 11")], &["net-height"]);
}

#[test]
fn a_usual_name_that_is_refused_does_not_shift_the_prompts_after_it() {
    fails("gehntoo/d.c", &[("str[x] >= 'a'", "str[x] <= 'a'")], &["name-valid"]);
}
