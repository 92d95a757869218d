//! What a student is sent: their own result, with nothing of hidden cases or of anyone else.

use crate::class::count;
use crate::class::layout::Late;
use crate::class::mark::{Mark, Row};
use crate::model::report::{Report, Status, points};
use crate::model::visible::visible;
use crate::report::html::by_cause;
use crate::report::text;

const WIDTH: usize = 100;

/// `full` is the suite's points.
pub fn render(mark: &Mark, full: f64) -> String {
    let mut head = format!("{}\n{}", mark.row.student.label(), head(mark, full));
    if mark.reason.is_some() {
        return head;
    }
    if mark.whole_score.is_some() {
        head += "\nYour instructor's score replaces that of the automatic check, which follows.\n";
    }
    format!("{head}\n{}", text::render(&students_report(mark), WIDTH, false))
}

/// Without the transcripts.
pub fn in_short(mark: &Mark, full: f64) -> String {
    let report = students_report(mark);
    let failed =
        by_cause(&report).into_iter().map(|rules| rules[0]).filter(|rule| rule.status == Status::Fail);
    let lines: String = failed.map(|rule| format!("\n{}: {}", rule.id, rule.message)).collect();
    visible((head(mark, full) + &lines).trim().as_bytes())
}

/// How late the work is, and what was taken for it.
pub fn lateness(row: &Row) -> Option<String> {
    let how = match row.late {
        Late::No => return None,
        Late::Unmeasured => "late".into(),
        Late::Days(days) => format!("{} late", count(days as usize, "day")),
    };
    Some(match (row.penalty, row.score) {
        (None, _) => format!("Handed in {how}. The penalty is still to be set."),
        (Some(0.0), _) | (_, None) => format!("Handed in {how}. The score has no penalty for that in it."),
        (_, Some(score)) => {
            format!(
                "Handed in {how}, which takes {} from the {} earned.",
                points(row.earned - score),
                points(row.earned)
            )
        }
    })
}

fn head(mark: &Mark, full: f64) -> String {
    let row = &mark.row;
    let mut lines = vec![match row.score {
        Some(score) => format!("Score: {} / {}", points(score), points(row.max_score)),
        None => "Score: none yet".into(),
    }];
    if row.max_score < full {
        lines.push(format!(
            "That is not out of {}, because some rules do not apply to this program.",
            points(full)
        ));
    }
    if row.undecided > 0.0 {
        lines.push(format!("Still for your instructor to decide: {} of the points.", points(row.undecided)));
    }
    lines.extend(lateness(row));
    lines.extend(mark.said().next().map(|_| "\nFrom your instructor:".into()));
    lines.extend(mark.said().map(|(said, _)| format!("  {}", said.replace('\n', "\n  "))));
    if let Some(reason) = &mark.reason {
        // The machine's own error can name the instructor's files.
        let reason = if row.harness_failed { "That is no fault of yours." } else { reason };
        lines.push(format!("\nThis could not be graded automatically. {reason}"));
    }
    visible((lines.join("\n") + "\n").as_bytes())
}

/// Once the instructor has given the whole score, nothing in it is undecided.
fn students_report(mark: &Mark) -> Report {
    let mut report = mark.report.clone().without_hidden();
    report.cases.retain(|case| !case.hidden);
    if mark.whole_score.is_some() {
        report.rules.retain(|rule| !matches!(rule.status, Status::Blocked | Status::Unclear));
        report.rules.iter_mut().for_each(|rule| rule.undecided = 0.0);
        report.undecided = 0.0;
    }
    report
}
