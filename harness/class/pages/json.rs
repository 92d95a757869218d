//! `results.json`, in pieces, so that it is written as the students go by: one on each line.

use serde_json::{Value, json};

use super::{feedback_file, page_file};
use crate::class::batch::Done;
use crate::class::layout::{Handin, Late};
use crate::class::mark::{Applied, Mark};
use crate::class::marked::{Class, Task};
use crate::class::sources;
use crate::model::report::{RuleResult, rounded};

const VERSION: u32 = 1;

pub fn start(class: &Class) -> String {
    let (suite, layout) = (class.suite(), class.saved.layout);
    format!("{{\"version\":{VERSION},\"suite\":{},\"layout\":{},\"students\":[", json!(suite), json!(layout))
}

pub fn student(mark: &Mark, (handin, done): &(Handin, Done)) -> String {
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
    let decision = |Applied { decision, group }: &Applied| {
        json!({
            "rule": decision.rules.first(),
            "rules": decision.rules,
            "points": decision.points,
            "comment": decision.comment,
            "stale": decision.stale,
            "group": group,
        })
    };
    let partners = handin.students.iter().map(|student| &student.id).filter(|id| **id != row.student.id);
    let student = json!({
        "student": row.student.id,
        "name": row.student.name,
        "score": row.score,
        "max_score": row.max_score,
        "undecided": row.undecided,
        "automatic": row.automatic,
        "late": row.late != Late::No,
        "days_late": match row.late { Late::No => Some(0), Late::Unmeasured => None, Late::Days(days) => Some(days) },
        "penalty": row.penalty.map(|penalty| rounded(penalty.min(row.earned))),
        "review": row.review,
        "notes": done.remarks.notes.iter().chain(&report.notes).collect::<Vec<_>>(),
        "partners": partners.collect::<Vec<_>>(),
        "submission": done.fingerprint,
        "feedback": feedback_file(&row.student),
        "page": page_file(&row.student),
        "source": sources::folder_of(handin),
    "groups": row.bugs.iter().map(|bug| &bug.id).collect::<Vec<_>>(),
    "decisions": mark.applied.iter().map(decision).collect::<Value>(),
        "mistakes": report.mistakes,
        "rules": report.rules.iter().map(rule).collect::<Value>(),
    });
    student.to_string()
}

pub fn end(class: &Class) -> String {
    let groups = class.groups.iter().enumerate().map(|(index, group)| {
        let students: Vec<_> = group.members.iter().map(|&member| &class.rows[member].student.id).collect();
        json!({
            "id": group.bug.id,
            "says": group.bug.says,
            "students": students,
            "example": students[0],
            "rules": group.bug.rules,
            "question": group.bug.is_question,
            "open": class.is_open(Task::Group(index)),
        })
    });
    let (groups, warnings, gradebook) =
        (groups.collect::<Value>(), json!(class.warnings), json!(class.gradebook));
    format!("\n],\"groups\":{groups},\"warnings\":{warnings},\"gradebook\":{gradebook}}}\n")
}
