//! From the misses to a verdict on each case, and to the name of a mistake.

use super::*;
use crate::judge::compare::Comparison;
use crate::judge::referee::expected;
use crate::suite::format::Compare;

fn under(change: i64) -> Run {
    run(&round(4, [30, change, 75 + change], [45, -9, 66]))
}

#[test]
fn right_runs_leave_nothing_to_report() {
    assert!(judged(&[under(2), under(2)]).is_empty());
}

#[test]
fn one_miss_is_a_doubt_and_two_are_a_fault() {
    assert_eq!(judged(&[under(3)]), ["player-under? Facts"]);
    assert_eq!(judged(&[under(3), under(3)]), ["player-under: Facts = player-under-points=3"]);
}

#[test]
fn a_mistake_is_not_named_unless_it_explains_every_miss() {
    assert_eq!(judged(&[under(3), under(3), under(5)]), ["player-under: Facts"]);
}

#[test]
fn a_mistake_is_not_named_if_it_would_spoil_a_right_step() {
    assert_eq!(judged(&[under(3), under(3), under(3), under(2)]), ["player-under: Facts"]);
}

#[test]
fn a_miss_at_a_boundary_fails_though_the_other_cases_of_its_rule_are_right() {
    let level = twice(&round(4, [39, -4, 71], [45, -9, 66]));
    assert_eq!(judged(&[vec![under(2); 9], level].concat()), ["player-under: Facts = player-tie-over"]);
}

#[test]
fn misses_that_are_too_rare_for_a_fault_are_left_to_a_person() {
    let mostly_right = |wrong| judged(&[vec![under(2); 40], vec![under(3); wrong]].concat());
    assert!(mostly_right(1).is_empty());
    assert_eq!(mostly_right(2), ["player-under? Facts"]);
    assert_eq!(mostly_right(6), ["player-under: Facts"]);
}

#[test]
fn a_run_with_a_stray_miss_is_asked_for_again() {
    let stray = twice_for("your throw is over the net", &round(4, [30, 3, 78], [45, -9, 66])).remove(0);
    let case = stray.case.unwrap();
    read(&[vec![under(2); 9], vec![stray]].concat(), |record| {
        let sheet = Sheet::new(record, &[]);
        assert!(sheet.is_clean());
        assert_eq!(sheet.cases_with_stray_misses(), [case].into());
    });
}

#[test]
fn a_number_that_is_never_shown_is_one_cause_for_all_rules_that_ask_for_it() {
    let silent = |height, change: i64| {
        twice(&format!("<4>you bet 4\nyou threw {height}, {change:+}\ncpu threw 45, -9, now 66\nbet?"))
    };
    let runs = [silent(30, 2), silent(50, -4)].concat();
    assert_eq!(judged(&runs), ["player-over: Facts", "player-under: Facts < player-over"]);
}

#[test]
fn an_extra_case_counts_only_if_no_other_fails() {
    let taken = twice_for(
        "other seeds out of range are refused",
        &format!("^{}", SET_UP.replace("<1>", "<*123456>")),
    );
    assert!(matches!(&judged(&taken)[..], [only] if only.starts_with("seed-range: TookBadLine")));
    let with_another_fault = [taken, vec![under(3); 2]].concat();
    assert_eq!(judged(&with_another_fault), ["player-under: Facts = player-under-points=3"]);
}

#[test]
fn a_program_that_only_ever_prints_one_line_leaves_nothing_to_settle() {
    let report = judged(&twice("^Hello, world!\n$"));
    assert!(report.contains(&"computer-wins is missing".to_owned()), "{report:?}");
    assert!(!report.iter().any(|it| it.contains('?') || it.starts_with("welcome")), "{report:?}");
}

#[test]
fn a_rule_about_wording_holds_each_step_against_the_references_own() {
    let is_worded = |screen: &str| {
        read(&[run(screen)], |record| {
            let comparison = Comparison::new(Compare::Text, &GEHNTOO, &Case::default());
            expected::is_worded(record, &comparison, 0, 0)
        })
    };
    assert!(is_worded("^welcome to the  GEHNTOO game\nEnter your name "));
    assert!(!is_worded("^Welcome to Gehntoo\nEnter your name "));
}
