//! What a student is sent: their own result, with nothing of hidden cases or of anyone else.

use std::fmt::Write;

use crate::class::mark::Mark;
use crate::model::report::points;
use crate::model::visible::visible;
use crate::report::text;

const WIDTH: usize = 100;

pub fn render(mark: &Mark) -> String {
    let row = &mark.row;
    let mut head = format!("{}\n", row.student.label());
    let _ = match row.score {
        Some(score) => writeln!(head, "Score: {} / {}", points(score), points(row.max_score)),
        None => writeln!(head, "Score: none yet"),
    };
    if row.undecided > 0.0 {
        let _ =
            writeln!(head, "Still for your instructor to decide: {} of the points.", points(row.undecided));
    }
    if row.late {
        head += "Handed in late. The score has no penalty for that in it.\n";
    }
    if !mark.decisions.is_empty() {
        head += "\nFrom your instructor:\n";
    }
    for decision in &mark.decisions {
        let _ = writeln!(head, "  {}", mark.describe(decision).replace('\n', "\n  "));
    }
    if let Some(reason) = &mark.reason {
        // The machine's own error can name the instructor's files.
        let reason = if row.harness_failed { "That is no fault of yours." } else { reason };
        let _ = writeln!(head, "\nThis could not be graded automatically. {reason}");
        return visible(head.as_bytes());
    }
    if mark.whole_score().is_some() {
        head += "\nYour instructor's score replaces that of the automatic check, which follows.\n";
    }
    let mut report = mark.report.clone().without_hidden();
    report.cases.retain(|case| !case.hidden);
    format!("{}\n{}", visible(head.as_bytes()), text::render(&report, WIDTH, false))
}
