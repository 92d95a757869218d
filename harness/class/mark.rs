//! A student's mark: the report with the instructor's decisions applied, and what is still open.

use super::batch::{Done, State};
use super::decisions::{self, Decision};
use super::layout::Student;
use super::one_line;
use crate::model::report::{self, Report, RuleResult, Status, points, rounded};
use crate::submission::some_of;
use crate::suite::Suite;

/// What is kept of a student for the class as a whole.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub student: Student,
    pub late: bool,
    /// `None` when nothing is decided, which is not the same as 0.
    pub score: Option<f64>,
    pub max_score: f64,
    pub undecided: f64,
    /// The program was built and played.
    pub ran: bool,
    /// It was not graded through a fault of the harness or the machine.
    pub harness_failed: bool,
    /// Why the instructor has to look. Empty if they don't.
    pub review: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Mark {
    pub row: Row,
    /// With the decisions on its rules applied. If nothing could be graded, every rule is undecided.
    pub report: Report,
    /// Why nothing could be graded.
    pub reason: Option<String>,
    pub decisions: Vec<Decision>,
}

impl Mark {
    pub fn new(student: &Student, done: &Done, report: Report, decisions: Vec<Decision>) -> Self {
        let reason = match &done.state {
            State::Graded | State::Unchanged => None,
            State::Unusable(reason) => Some(sentence(reason)),
            State::Failed(error) => {
                Some(sentence(&format!("the harness failed, through no fault of the student: {error}")))
            }
        };
        let ran = reason.is_none() && report.build_error.is_none();
        let harness_failed = matches!(done.state, State::Failed(_));
        let row = Row { student: student.clone(), ran, harness_failed, ..Row::default() };
        let mut mark = Self { row, report, reason, decisions };
        mark.apply_decisions();
        mark.row.review = mark.open_points(done);
        mark
    }

    /// The score that the instructor gave in place of the rules' sum.
    pub fn whole_score(&self) -> Option<f64> {
        self.decisions.iter().filter(|decision| decision.rule.is_none()).find_map(|decision| decision.points)
    }

    /// `replay (2 / 4): the comment`.
    pub fn describe(&self, decision: &Decision) -> String {
        let rule = self.report.rules.iter().find(|rule| Some(&rule.id) == decision.rule.as_ref());
        let (what, most) = rule.map_or(("Overall", self.row.max_score), |rule| (&rule.id, rule.max_points));
        let given = decision.points.map(|given| format!(" ({} / {})", points(given), points(most)));
        let colon = if decision.comment.is_empty() { "" } else { ": " };
        format!("{what}{}{colon}{}", given.unwrap_or_default(), decision.comment)
    }

    fn apply_decisions(&mut self) {
        let report = &mut self.report;
        for decision in &self.decisions {
            let rule = report.rules.iter_mut().find(|rule| Some(&rule.id) == decision.rule.as_ref());
            let (Some(rule), Some(given)) = (rule, decision.points) else { continue };
            report.score = rounded(report.score + given - rule.points);
            report.undecided -= rule.undecided;
            settle(rule, given);
        }
        // The rules' figures are rounded one by one, so their sums can be a hundredth off.
        let open = report.rules.iter().any(|rule| rule.undecided > 0.0);
        report.undecided = if open { rounded(report.undecided) } else { 0.0 };
        report.score =
            if report.is_clean() { report.max_score } else { report.score.clamp(0.0, report.max_score) };
        report.mistakes.retain(|mistake| {
            let named = report.rules.iter().filter(|rule| rule.mistake.as_ref() == Some(&mistake.id));
            named.map(|rule| rule.status != Status::Pass).max().unwrap_or(true)
        });

        let Report { score, max_score, undecided, .. } = self.report;
        self.row.max_score = max_score;
        (self.row.score, self.row.undecided) = match self.whole_score() {
            Some(whole) => (Some(whole), 0.0),
            None => ((undecided == 0.0 || undecided < max_score).then_some(score), undecided),
        };
    }

    fn open_points(&self, done: &Done) -> Vec<String> {
        let mut review = Vec::new();
        if self.row.undecided > 0.0 {
            let open = self.report.rules.iter().filter(|rule| rule.undecided > 0.0);
            let open: Vec<_> = open.map(|rule| &rule.id).collect();
            review.push(match (&self.reason, &self.report.build_error) {
                (Some(reason), _) => format!("Not graded. {reason}"),
                (_, Some(errors)) => {
                    let first = errors.lines().find(|line| line.contains("error")).or(errors.lines().next());
                    format!("It does not compile: {}", first.unwrap_or_default())
                }
                _ => {
                    format!("Undecided: {} of the points, in {}.", points(self.row.undecided), some_of(&open))
                }
            });
        }
        // A decision on the submission as a whole, if only a comment, shows that someone has looked.
        if !self.decisions.iter().any(|decision| decision.rule.is_none() && !decision.stale) {
            review.extend(done.remarks.doubts.iter().cloned());
        }
        review.extend(self.decisions.iter().filter(|decision| decision.stale).map(|decision| {
            format!(
                "The submission has changed since the decision at line {} of {}, which still counts. To keep \
                 it, give it submission = \"{}\"",
                decision.line,
                decisions::FILE,
                done.fingerprint
            )
        }));
        review.iter().map(|reason| one_line(reason)).collect()
    }
}

fn settle(rule: &mut RuleResult, given: f64) {
    let failed = rule.status == Status::Fail;
    (rule.points, rule.undecided) = (given, 0.0);
    rule.status = if given >= rounded(rule.max_points) { Status::Pass } else { Status::Fail };
    if rule.status == Status::Pass {
        (rule.message, rule.evidence, rule.cause) = (String::new(), None, None);
    } else if !failed {
        (rule.message, rule.cause) = ("Your instructor set these points.".into(), None);
    }
}

/// The report for a submission that could not be graded.
pub fn all_undecided(suite: &Suite) -> Report {
    let rules = suite.rules.iter().map(|rule| RuleResult {
        undecided: rule.points,
        message: "The submission could not be graded.".into(),
        ..RuleResult::new(&rule.id, &rule.text, rule.points, Status::Blocked)
    });
    let max_score = rounded(suite.rules.iter().map(|rule| rule.points).sum());
    let (version, suite) = (report::VERSION, suite.name.clone());
    Report { version, suite, max_score, undecided: max_score, rules: rules.collect(), ..Report::default() }
}

/// Makes a sentence of an error's text. One that starts with a file's name keeps its case.
fn sentence(text: &str) -> String {
    let mut text = text.trim().to_string();
    let first = text.split(' ').next().unwrap_or_default();
    if !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(['.', '?']) { text } else { text + "." }
}
