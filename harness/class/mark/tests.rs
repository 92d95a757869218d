use super::*;
use crate::class::decisions::Who;

/// `sum` earns 2 of 6 and blocks `mean`, which has 4. `style` was skipped.
fn report() -> Report {
    let rules = vec![
        RuleResult { points: 2.0, ..RuleResult::new("sum", "", 6.0, Status::Fail) },
        RuleResult {
            undecided: 4.0,
            cause: Some("sum".into()),
            ..RuleResult::new("mean", "", 4.0, Status::Blocked)
        },
        RuleResult::new("style", "", 0.0, Status::Skipped),
    ];
    Report { score: 2.0, max_score: 10.0, undecided: 4.0, rules, ..Report::default() }
}

fn points_for(rules: &[&str], points: f64) -> Decision {
    Decision {
        rules: rules.iter().map(|&rule| rule.into()).collect(),
        points: Some(points),
        ..Decision::default()
    }
}

fn mark(own: &[Decision], group: &[Decision], late: Late, rule: Option<LateRule>) -> Mark {
    let made = [
        (Who::Student("ada".into()), own.into()),
        (Who::Group(groups::bugs(&report()).remove(0).id), group.into()),
    ];
    let decisions = Decisions { made: made.into(), late: rule, ..Decisions::default() };
    Mark::new(&Student::new("ada", "Ada"), late, &Done::default(), report(), &decisions)
}

fn scores(own: &[Decision], group: &[Decision]) -> (Option<f64>, f64) {
    let row = mark(own, group, Late::No, None).row;
    (row.score, row.undecided)
}

#[test]
fn a_groups_points_are_spread_over_its_rules() {
    let mark = mark(&[], &[points_for(&["mean", "sum"], 7.01)], Late::No, None);
    assert_eq!((mark.row.score, mark.row.automatic, mark.row.review.len()), (Some(7.01), Some(2.0), 0));
    assert_eq!(mark.given.values().sum::<f64>(), 7.01);
    assert_eq!(scores(&[], &[points_for(&["mean", "sum"], 1.0)]), (Some(1.0), 0.0));
    assert_eq!(scores(&[], &[points_for(&["mean", "sum"], 10.0)]), (Some(10.0), 0.0));
}

#[test]
fn a_groups_decision_gives_way_to_a_students_own() {
    let group = [points_for(&["mean", "sum"], 10.0)];
    assert_eq!(scores(&[points_for(&["sum"], 1.0)], &group), (Some(5.0), 0.0));
    assert_eq!(mark(&[points_for(&[], 3.0)], &group, Late::No, None).applied.len(), 1);
    assert_eq!(scores(&[points_for(&["mean"], 1.0)], &[points_for(&[], 9.0)]), (Some(3.0), 0.0));
    assert_eq!(
        scores(&[Decision { comment: "Hm.".into(), ..Decision::default() }], &group),
        (Some(10.0), 0.0)
    );
}

#[test]
fn an_answer_settles_only_what_is_undecided() {
    let answer = |undecided| [Decision { undecided: Some(undecided), ..Decision::default() }];
    assert_eq!(scores(&[], &answer(Undecided::Full)), (Some(6.0), 0.0));
    assert_eq!(scores(&answer(Undecided::Zero), &answer(Undecided::Full)), (Some(2.0), 0.0));
}

#[test]
fn points_above_a_students_own_maximum_are_not_used() {
    for decision in [points_for(&["style"], 1.0), points_for(&[], 11.0)] {
        let row = mark(&[decision], &[], Late::No, None).row;
        assert!(row.score == Some(2.0) && row.review[1].contains("rules were skipped"), "{row:?}");
    }
}

#[test]
fn a_late_penalty_has_a_cap_and_never_guesses_the_days() {
    let late = |late, days_late, per_day| {
        let own = [Decision { days_late, ..points_for(&[], 8.0) }];
        let row = mark(&own, &[], late, Some(LateRule { per_day, cap: Some(25.0) })).row;
        (row.score.unwrap(), row.review.len())
    };
    assert_eq!(late(Late::Days(2), None, 10.0), (6.0, 0));
    assert_eq!(late(Late::Days(9), None, 10.0), (5.5, 0));
    assert_eq!(late(Late::Days(9), Some(0), 10.0), (8.0, 0));
    assert_eq!(late(Late::Unmeasured, None, 10.0), (8.0, 1));
    assert_eq!(late(Late::Unmeasured, Some(1), 10.0), (7.0, 0));
    assert_eq!(late(Late::Unmeasured, None, 25.0), (5.5, 0));
}
