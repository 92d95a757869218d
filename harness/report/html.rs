//! The report as a web page that needs no other file, no script and no network.

use std::collections::BTreeMap;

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

/// The part of a page below the score.
#[derive(Template)]
#[template(path = "findings.html")]
pub struct Findings<'a> {
    pub report: &'a Report,
    /// See [`by_cause`].
    pub faults: Vec<Vec<&'a RuleResult>>,
    /// Heads the submission's side of each transcript.
    pub whose: &'a str,
    /// With the remarks and the table of all rules.
    pub is_whole: bool,
    /// The points that an instructor gave, by rule.
    pub given: BTreeMap<String, f64>,
    /// An instructor gave the whole score, so nothing is undecided.
    pub has_whole_score: bool,
}

/// A whole page. It shows all the evidence that the report holds.
pub fn render(report: &Report) -> String {
    let page = Page {
        suite: &report.suite,
        score: points(report.score),
        max_score: points(report.max_score),
        undecided: (report.undecided > 0.0).then(|| points(report.undecided)),
        findings: Findings::new(report, "your program").to_string(),
    };
    format!("{page}\n")
}

/// The rules that are failed or undecided, in a list for each cause, which the rule with the evidence heads.
/// Failures come first.
pub fn by_cause(report: &Report) -> Vec<Vec<&RuleResult>> {
    let faults = || report.rules.iter().filter(|rule| !matches!(rule.status, Status::Pass | Status::Skipped));
    let cause = |rule: &&RuleResult| faults().find(|other| Some(&other.id) == rule.cause.as_ref());
    let screen = |rule: &RuleResult| rule.evidence.as_ref().map(|it| (it.program.clone(), it.diff.clone()));
    let mut lists: Vec<Vec<&RuleResult>> = Vec::new();
    for rule in faults() {
        let root = std::iter::successors(Some(rule), cause).take(report.rules.len()).last().unwrap_or(rule);
        let is_alike = |head: &RuleResult| {
            (head.status, &head.message) == (root.status, &root.message) && screen(head) == screen(root)
        };
        let at = lists.iter().position(|list| is_alike(list[0])).unwrap_or(lists.len());
        if at == lists.len() {
            lists.push(vec![root]);
        }
        if lists[at].iter().all(|listed| listed.id != rule.id) {
            lists[at].push(rule);
        }
    }
    lists.sort_by_key(|list| list[0].status != Status::Fail);
    lists
}

impl<'a> Findings<'a> {
    pub fn new(report: &'a Report, whose: &'a str) -> Self {
        let mut faults = by_cause(report);
        // A compile error explains every undecided rule at once.
        faults.retain(|rules| report.build_error.is_none() || rules[0].status == Status::Fail);
        Self { report, faults, whose, is_whole: true, given: BTreeMap::new(), has_whole_score: false }
    }

    fn status(&self, rule: &RuleResult) -> &'static str {
        match rule.status {
            _ if self.given.contains_key(&rule.id) => "decided",
            Status::Blocked | Status::Unclear if self.has_whole_score => "replaced",
            status => status.name(),
        }
    }

    fn marks(&self, rule: &RuleResult) -> String {
        let out_of = |earned| format!("{}\u{a0}/\u{a0}{}", points(earned), points(rule.max_points));
        match self.given.get(&rule.id) {
            _ if rule.status == Status::Skipped => "not counted".into(),
            Some(&given) => format!("{} (automatic:\u{a0}{})", out_of(given), points(rule.points)),
            None if rule.undecided > 0.0 && !self.has_whole_score => {
                format!("{}, {}\u{a0}undecided", out_of(rule.points), points(rule.undecided))
            }
            None => out_of(rule.points),
        }
    }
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
            entropy: None,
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
        let count = |page: &str| page.matches("&#60;/pre&#62;&#60;script&#62;\\e\\0").count();
        // A program that builds has no compiler's errors, and has the table of all rules.
        let built = render(&Report { build_error: None, ..failing("</pre><script>\x1b\0") });
        assert_eq!((count(&page), count(&built)), (12, 13));
    }

    #[test]
    fn a_crash_at_the_start_is_one_entry() {
        let mut report = Report { build_error: None, ..failing("It crashed.") };
        let crash = report.rules[0].clone();
        report.rules.push(RuleResult { id: "again".into(), ..crash.clone() });
        report
            .rules
            .push(RuleResult { cause: Some(crash.id), ..RuleResult::new("later", "", 1.0, Status::Blocked) });
        let page = render(&report);
        assert!(page.matches("class=\"card\"").count() == 1 && page.contains("2 more rules"));
    }

    #[test]
    fn a_compile_error_is_said_once() {
        let mut report = failing("x");
        report.rules[0].status = Status::Blocked;
        let page = render(&report);
        assert!(page.contains("does not compile") && !page.contains("What went wrong"));
    }
}
