//! The report as JUnit XML, for CI servers: a test case for each rule.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::plain;
use crate::model::report::{Report, RuleResult, Status, points};

/// A failed rule is a `failure`, and an undecided one an `error`. Times are 0, so that runs can be compared.
pub fn render(report: &Report) -> String {
    let mut suite = TestSuite::new(text(&report.suite));
    suite.set_time(Duration::ZERO);
    for (name, value) in
        [("score", report.score), ("max_score", report.max_score), ("undecided", report.undecided)]
    {
        suite.add_property((name, points(value).as_str()));
    }
    if let Some(errors) = &report.build_error {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type("build").set_message("The source does not compile.").set_description(text(errors));
        suite.add_test_case(case("build", status, report));
    }
    suite.add_test_cases(report.rules.iter().map(|rule| case(&rule.id, status(rule), report)));
    suite.set_system_out(text(&[vec![plain::headline(report)], plain::remarks(report)].concat().join("\n")));

    let mut document = quick_junit::Report::new(text(&report.suite));
    document.set_time(Duration::ZERO).add_test_suite(suite);
    let xml = document.to_string().expect("writing to memory cannot fail");
    // Jenkins' schema allows this attribute on `testsuite`, and not on the `testsuites` before it.
    xml.replacen(&format!(" skipped=\"{}\"", document.skipped), "", 1)
}

fn case(name: &str, status: TestCaseStatus, report: &Report) -> TestCase {
    let mut case = TestCase::new(text(name), status);
    case.set_classname(text(&report.suite)).set_time(Duration::ZERO);
    case
}

fn status(rule: &RuleResult) -> TestCaseStatus {
    let mut status = match rule.status {
        Status::Pass => return TestCaseStatus::success(),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Blocked | Status::Unclear => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(text(&format!("{} ({})", rule.message.replace('\n', " "), plain::marks(rule))));
    if rule.status != Status::Skipped {
        status
            .set_type(rule.status.name())
            .set_description(text(&plain::account(rule, rule.evidence.as_ref())));
    }
    status
}

/// The XML writer would drop tabs.
fn text(text: &str) -> String {
    plain::safe(text).replace('\t', "    ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_status_has_its_element() {
        insta::assert_snapshot!(super::render(&super::plain::awkward_report().without_hidden()));
    }
}
