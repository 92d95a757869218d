//! Gehntoo programs that leave out a question, or play in another order.

use super::{OWN_THROWS, fails, fails_with_any_throws, mistakes};
use crate::common::{changed, rules_with};
use serde_json::Value;

const NAME: &str = "    for (;;)\n    {\n        printf(\"Name";
const SEED: &str = "    for (;;)\n    {\n        printf(\"Seed";
const NET: &str = "    while (net == 0)";
const GAMES: &str = "    while (again == ";
const ROUNDS: &str = "    while (me > 0 && cpu > 0)";
const BET: &str = "        printf(\"\\nPlace a bet";
const THROW: &str = "        h = throw_ball(net);\n        printf(\"%s threw";
const COMPUTER: &str = "        h = throw_ball(net);\n        printf(\"CPU threw";

/// The program's text from one mark up to the next.
fn part(from: &str, to: &str) -> String {
    let source = changed("gehntoo/b.c", &[]);
    let rest = &source[source.find(from).unwrap()..];
    rest[..rest.find(to).unwrap()].to_owned()
}

/// Grades it with the reference's throws and with its own. Both have to fail these rules and name this mistake.
fn both(changes: &[(&str, &str)], failing: &[&str], named: &[&str]) -> [Value; 2] {
    let reports = fails_with_any_throws(changes, failing);
    reports.iter().for_each(|report| assert_eq!(mistakes(report), named));
    reports
}

#[test]
fn the_seed_may_be_asked_for_first_or_last() {
    let seed = part(SEED, NET);
    for (place, reading) in [(NAME, "seed-first"), (GAMES, "seed-last")] {
        for report in both(&[(&seed, ""), (place, &format!("{seed}{place}"))], &[], &[]) {
            assert_eq!(report["score"], 100.0);
            assert!(report["readings"].to_string().contains(reading), "{}", report["readings"]);
        }
    }
}

#[test]
fn a_question_that_is_left_out_costs_its_own_rules() {
    let no_name = (&*part(NAME, SEED), "strcpy(name, \"You\"); is_valid_name(name);");
    for report in both(&[no_name], &["name-valid", "name-length", "name-letters"], &["name-not-asked"]) {
        assert_eq!(report["undecided"], 0.0);
    }
    let no_seed = (&*part(SEED, NET), "strcpy(seed, \"7\"); if (is_valid_seed(seed)) {}");
    both(&[no_seed], &["seed-valid", "seed-digits", "seed-range"], &["seed-not-asked"]);
}

#[test]
fn a_computer_that_throws_first_costs_only_the_start_of_a_game() {
    let turn = part(COMPUTER, "    }\n    return me <= 0");
    for (place, mistake) in [(BET, "computer-starts"), (THROW, "computer-after-bet")] {
        let moved = format!("{turn} if (cpu <= 0) break;\n{place}");
        for report in both(&[(&turn, ""), (place, &moved)], &["replay"], &[mistake]) {
            assert_eq!(report["undecided"], 0.0);
        }
    }
}

#[test]
fn rounds_that_pass_without_a_bet_cost_only_the_rules_about_bets() {
    let bet = part(BET, THROW);
    let once = both(&[(&bet, ""), (ROUNDS, &format!("{bet}{ROUNDS}"))], &["bet-range"], &["bet-once"]);
    let never = both(&[(&bet, "bet = 7;")], &["bet-range", "bet-points"], &["bet-not-asked"]);
    for report in once.iter().chain(&never) {
        assert!(
            rules_with(report, "unclear").is_empty() && rules_with(report, "pass").contains(&"player-over")
        );
    }
}

#[test]
fn a_throw_after_a_bad_net_that_is_taken_says_nothing_about_the_range() {
    let turn = part(COMPUTER, "    }\n    return me <= 0");
    let moved = format!("{turn} if (cpu <= 0) break;\n{BET}");
    let changes = [(&*turn, ""), (BET, &moved), ("ft < 1 || ft > 99", "ft < 1"), OWN_THROWS];
    fails("gehntoo/b.c", &changes, &["net-invalid", "replay"]);
}

#[test]
fn other_faults_are_still_found_beside_another_order() {
    let no_name = (&*part(NAME, SEED), "strcpy(name, \"You\"); is_valid_name(name);");
    let changes = [no_name, ("diff = -9;", "diff = -8;"), ("bet > 11", "bet > 12")];
    fails(
        "gehntoo/b.c",
        &changes,
        &["name-valid", "name-length", "name-letters", "bet-range", "computer-over"],
    );
}

#[test]
fn a_turn_that_takes_away_the_computers_costs_its_own_rule() {
    let skips = [(
        "me += diff;",
        r#"me += diff; if (h * 2 < net && yn == 'N') { printf("%+d\n%s: %d\n", diff, name, me); continue; }"#,
    )];
    fails_with_any_throws(&skips, &["player-decline"]);
}
