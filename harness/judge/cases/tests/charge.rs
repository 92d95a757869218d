//! Which rule pays for a miss that several cases have.

use super::*;
use crate::judge::cases::charge::verdicts;
use crate::model::verdict::Verdict;

const SUITE: &str = r#"
rule = [
  { id = "sum", text = "", points = 1 },
  { id = "mean", text = "", points = 1 },
  { id = "negative", text = "", points = 1 },
]
event = [
  { name = "sum", rule = "sum", pattern = 'Sum (?<sum>\S+)' },
  { name = "mean", rule = "mean", pattern = 'Mean (?<mean>\S+)' },
]
case = [
  { name = "sum", rule = "sum", stdin = ["4 8"], until = "sum" },
  { name = "mean", rule = "mean", stdin = ["10 20"], until = "mean" },
  { name = "negative", rule = "negative", stdin = ["-2 8"], until = "sum" },
]
"#;

const RIGHT: [&str; 3] = ["«4 8»Sum 12\nMean 6", "«10 20»Sum 30\nMean 15", "«-2 8»Sum 6\nMean 3"];

/// The verdict on each case of a suite.
fn charged(tables: &str, reference: &[&str], program: &[&str]) -> String {
    let suite = suite(tables);
    judge(&suite, &Vec::from_iter(&suite.cases), [reference, program], |suite, facts, trials| {
        let word = |verdict: Verdict<Miss>| match verdict {
            Verdict::Right => "-".to_owned(),
            Verdict::Wrong(miss) => format!("{:?}", miss.problem),
            Verdict::Blocked(rule) => format!("after-{}", suite[rule].id),
            Verdict::Missing(_) => "nothing".into(),
            _ => "?".into(),
        };
        Vec::from_iter(verdicts(suite, facts, trials, &misses(suite, facts, trials)).into_iter().map(word))
            .join(" ")
    })
}

#[test]
fn a_fact_that_is_always_wrong_costs_the_rule_that_owns_it_and_blocks_the_others() {
    assert_eq!(charged(SUITE, &RIGHT, &RIGHT), "- - -");
    let program = ["«4 8»Sum 13\nMean 6", "«10 20»Sum 31\nMean 15", "«-2 8»Sum 7\nMean 3"];
    assert_eq!(charged(SUITE, &RIGHT, &program), "Instead - after-sum");
}

#[test]
fn a_fact_that_is_wrong_only_in_another_rules_case_costs_that_rule() {
    assert_eq!(charged(SUITE, &RIGHT, &[RIGHT[0], RIGHT[1], "«-2 8»Sum 10\nMean 5"]), "- - Instead");
}

#[test]
fn a_crash_after_every_answer_costs_one_rule() {
    let program = RIGHT.map(|screen| format!("{screen}%"));
    assert_eq!(charged(SUITE, &RIGHT, &program.each_ref().map(String::as_str)), "Crash - -");
}

#[test]
fn a_crash_is_the_reason_for_what_is_missing_after_it() {
    assert_eq!(charged(SUITE, &RIGHT, &[RIGHT[0], RIGHT[1], "«-2 8»%"]), "- - Crash");
}

#[test]
fn a_program_that_shows_no_answer_leaves_nothing_to_settle() {
    assert_eq!(charged(SUITE, &RIGHT, &["«4 8»", "«10 20»", "«-2 8»"]), "Missing Missing nothing");
}

#[test]
fn a_run_that_goes_wrong_before_its_situation_by_another_rules_fault_is_blocked() {
    let tables = r#"
        rule = [{ id = "pay-in", text = "", points = 1 }, { id = "take-out", text = "", points = 1 }]
        event = [
          { name = "in", pattern = 'Paid in, now (?<balance>\d+)' },
          { name = "out", pattern = 'Taken out, now (?<left>\d+)' },
        ]
        case = [
          { name = "in", rule = "pay-in", stdin = ["+5"], until = "in" },
          { name = "out", rule = "take-out", stdin = ["+9", "-2"], until = "out" },
        ]"#;
    let reference = ["«+5»Paid in, now 105", "«+9»Paid in, now 109\n«-2»Taken out, now 107"];
    let program = ["«+5»Paid in, now 110", "«+9»Paid in, now 118\n«-2»Taken out, now 116"];
    assert_eq!(charged(tables, &reference, &program), "Instead after-pay-in");
}
