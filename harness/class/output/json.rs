//! `results.json`, in pieces, so that it is written as the students go by: one on each line.

use serde_json::{Value, json};

use super::{Class, feedback_file, page_file};
use crate::class::batch::Done;
use crate::class::layout::{Handin, Layout};
use crate::class::mark::Mark;
use crate::model::report::RuleResult;

const VERSION: u32 = 1;

pub fn start(suite: &str, layout: Layout) -> String {
    format!("{{\"version\":{VERSION},\"suite\":{},\"layout\":{},\"students\":[", json!(suite), json!(layout))
}

pub fn student(mark: &Mark, handin: &Handin, done: &Done, first: bool) -> String {
    let (row, report) = (&mark.row, &mark.report);
    let rule = |rule: &RuleResult| {
        json!({
            "id": rule.id,
            "status": rule.status,
            "points": rule.points,
            "max_points": rule.max_points,
            "undecided": rule.undecided,
            "message": rule.message,
        })
    };
    let partners = handin.students.iter().map(|student| &student.id).filter(|id| **id != row.student.id);
    let student = json!({
        "student": row.student.id,
        "name": row.student.name,
        "score": row.score,
        "max_score": row.max_score,
        "undecided": row.undecided,
        "late": row.late,
        "review": row.review,
        "notes": done.remarks.notes.iter().chain(&report.notes).collect::<Vec<_>>(),
        "partners": partners.collect::<Vec<_>>(),
        "submission": done.fingerprint,
        "feedback": feedback_file(&row.student),
        "page": page_file(&row.student),
        "decisions": mark.decisions,
        "mistakes": report.mistakes,
        "rules": report.rules.iter().map(rule).collect::<Value>(),
    });
    format!("{}\n{student}", if first { "" } else { "," })
}

pub fn end(class: &Class) -> String {
    format!("\n],\"warnings\":{},\"gradebook\":{}}}\n", json!(class.warnings), json!(class.gradebook))
}
