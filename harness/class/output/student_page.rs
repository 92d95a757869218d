//! The instructor's page for one student. Transcripts live here, which keeps `index.html` small.

use askama::Template;

use crate::class::batch::Done;
use crate::class::decisions::stubs;
use crate::class::layout::Handin;
use crate::class::mark::{Mark, Row};
use crate::model::report::points;
use crate::report::html::{self, filters};

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    mark: &'a Mark,
    row: &'a Row,
    partners: Vec<String>,
    notes: &'a [String],
    feedback: String,
    stubs: String,
    findings: String,
}

/// `open_points` holds the tables that would settle what is undecided.
pub fn render(mark: &Mark, handin: &Handin, done: &Done, open_points: &str) -> String {
    let row = &mark.row;
    let partners = handin.students.iter().filter(|student| **student != row.student);
    let stubs = match open_points {
        "" => stubs::table(
            &handin.students,
            &done.fingerprint,
            None,
            "the whole score, unless you add a `rule`",
        ),
        stubs => stubs.to_string(),
    };
    let page = Page {
        mark,
        row,
        partners: partners.map(|student| student.label()).collect(),
        notes: &done.remarks.notes,
        feedback: super::feedback_file(&row.student),
        stubs: stubs.trim().to_string(),
        findings: if mark.reason.is_none() {
            html::findings(&mark.report, "student's program")
        } else {
            String::new()
        },
    };
    format!("{page}\n")
}
