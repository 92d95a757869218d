//! The report as Gradescope's `results.json`.

use serde_json::{Value, json};

use super::plain;
use crate::model::report::{Report, RuleResult, Status, points, rounded};

/// A test for each rule. Undecided points are left out of a test's maximum, so that they do not show as lost.
/// No test is hidden, since Gradescope would then hide the student's total.
pub fn render(report: &Report) -> String {
    let tests: Vec<Value> = report.rules.iter().map(test).collect();
    let results = json!({
        "score": rounded(report.score),
        "output": summary(report),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": { "max_score": rounded(report.max_score), "undecided": rounded(report.undecided) },
        "tests": tests,
    });
    format!("{results:#}\n")
}

/// The runs of the hidden cases that fail. They are for the autograder's own output, which only the staff see.
pub fn for_staff(report: &Report) -> Vec<String> {
    let account = |rule: &RuleResult| {
        let evidence = rule.evidence.as_ref().filter(|evidence| evidence.hidden)?;
        let title = plain::safe(&format!("{}: hidden case \"{}\"", rule.id, evidence.case));
        Some(format!("{title}\n{}", plain::account(rule, Some(evidence))))
    };
    report.rules.iter().filter_map(account).collect()
}

fn summary(report: &Report) -> String {
    let mut parts = vec![plain::headline(report)];
    if report.undecided > 0.0 {
        let undecided = points(report.undecided);
        parts.push(format!("Undecided points ({undecided}) await your instructor. They are not lost, and not yet in the score."));
    }
    parts.extend(report.build_error.iter().map(|errors| format!("The source does not compile:\n{errors}")));
    parts.extend(plain::remarks(report));
    plain::safe(&parts.join("\n\n"))
}

fn test(rule: &RuleResult) -> Value {
    let name = match rule.status {
        Status::Skipped => format!("{} (not counted)", rule.id),
        _ if rule.undecided > 0.0 => {
            format!("{} ({} awaiting your instructor)", rule.id, points(rule.undecided))
        }
        _ => rule.id.clone(),
    };
    let mut test = json!({ "name": plain::safe(&name) });
    let decided = rounded(rule.max_points - rule.undecided);
    if matches!(rule.status, Status::Pass | Status::Fail) {
        test["status"] = if rule.status == Status::Pass { "passed" } else { "failed" }.into();
    }
    if rule.status != Status::Skipped && (decided > 0.0 || rule.undecided == 0.0) {
        test["score"] = rounded(rule.points).into();
        test["max_score"] = decided.into();
    }
    test["output"] = plain::account(rule, rule.evidence.as_ref().filter(|evidence| !evidence.hidden)).into();
    test["tags"] = json!([rule.status.name()]);
    test
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undecided_points_are_not_shown_as_lost() {
        insta::assert_snapshot!(render(&plain::awkward_report()));
    }

    #[test]
    fn only_the_staff_see_a_hidden_case() {
        let report = plain::awkward_report();
        assert!(!render(&report).contains("SECRET") && for_staff(&report).concat().contains("SECRET"));
    }
}
