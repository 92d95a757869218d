//! The report as a web page that needs no other file, no script and no network.

use askama::Template;

use crate::model::report::{Report, RuleResult, Status, points};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    suite: &'a str,
    score: String,
    max_score: String,
    undecided: Option<String>,
    findings: String,
}

#[derive(Template)]
#[template(path = "findings.html")]
struct Findings<'a> {
    report: &'a Report,
    faults: Vec<&'a RuleResult>,
    whose: &'a str,
}

/// A whole page. It shows all the evidence that the report holds.
pub fn render(report: &Report) -> String {
    let page = Page {
        suite: &report.suite,
        score: points(report.score),
        max_score: points(report.max_score),
        undecided: (report.undecided > 0.0).then(|| points(report.undecided)),
        findings: findings(report, "your program"),
    };
    format!("{page}\n")
}

/// The part of a page below the score. `whose` heads the submission's side of each transcript.
pub fn findings(report: &Report, whose: &str) -> String {
    // A compile error explains every undecided rule at once.
    let explained = |rule: &RuleResult| report.build_error.is_some() && rule.status != Status::Fail;
    let faults = report.rules.iter().filter(|rule| !matches!(rule.status, Status::Pass | Status::Skipped));
    let mut faults: Vec<_> = faults.filter(|rule| !explained(rule)).collect();
    faults.sort_by_key(|rule| rule.status != Status::Fail);
    Findings { report, faults, whose }.to_string()
}

/// The style of a line of a unified diff.
fn change(line: &str) -> &'static str {
    match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        _ => "same",
    }
}

/// Askama escapes markup, but passes control characters on.
pub mod filters {
    #[askama::filter_fn]
    pub fn shown(text: impl std::fmt::Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(crate::model::visible::visible(text.to_string().as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::{Evidence, Finding};

    fn failing(text: &str) -> Report {
        let evidence = Evidence {
            case: text.into(),
            hidden: true,
            end_of_input: true,
            stdin: vec![text.into()],
            args: vec![text.into()],
            reference: vec![text.into()],
            program: vec![text.into()],
            diff: Some(text.into()),
        };
        let rule = RuleResult {
            id: text.into(),
            status: Status::Fail,
            max_points: 3.0,
            message: text.into(),
            text: text.into(),
            evidence: Some(evidence),
            ..Default::default()
        };
        Report {
            rules: vec![rule],
            notes: vec![text.into()],
            readings: vec![Finding { id: text.into(), says: text.into() }],
            build_error: Some(text.into()),
            ..Default::default()
        }
    }

    #[test]
    fn a_programs_text_is_never_markup_or_control_bytes() {
        let page = render(&failing("</pre><script>\x1b\0"));
        assert!(page.contains("<kbd>Ctrl-D</kbd>"));
        assert!(!page.contains("<script") && !page.contains(['\x1b', '\0']));
        assert_eq!(page.matches("&#60;/pre&#62;&#60;script&#62;\\e\\0").count(), 14);
    }

    #[test]
    fn a_compile_error_is_said_once() {
        let mut report = failing("x");
        report.rules[0].status = Status::Blocked;
        let page = render(&report);
        assert!(page.contains("does not compile") && !page.contains("What went wrong"));
    }
}
