//! The instructor's page for one student: the evidence beside the source.

use askama::Template;

use super::forms::{self, Form};
use super::listing::Listing;
use super::navigation::Navigation;
use super::{Mode, feedback, stubs};
use crate::class::folder::Folder;
use crate::class::mark::{Mark, Row};
use crate::class::marked::{Class, Task};
use crate::model::report::points;
use crate::report::html::{Findings, filters};

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    class: &'a Class,
    mark: &'a Mark,
    row: &'a Row,
    is_live: bool,
    navigation: Navigation,
    notes: Vec<String>,
    forms: Vec<Form>,
    stub: String,
    findings: Option<Findings<'a>>,
    listing: Listing,
}

/// `is_task` says that the page was reached through the review list.
pub fn render(out: &Folder, class: &Class, index: usize, mark: &Mark, mode: Mode, is_task: bool) -> String {
    let (row, submission @ (handin, done)) = (&mark.row, class.submission(index));
    let partners: Vec<_> =
        handin.students.iter().filter(|it| **it != row.student).map(|it| it.label()).collect();
    let partners = (!partners.is_empty()).then(|| format!("Handed in with {}.", partners.join(", ")));
    let lower = (row.max_score < class.max_score())
        .then(|| format!("Rules were skipped, so the maximum is not {}.", points(class.max_score())));
    let notes = [partners, lower, feedback::lateness(row)].into_iter().flatten();
    let among_tasks = is_task.then(|| Navigation::among_tasks(class, Task::Student(index))).flatten();
    let page = Page {
        class,
        mark,
        row,
        is_live: mode == Mode::Live,
        navigation: among_tasks.unwrap_or_else(|| Navigation::among_students(class, index)),
        notes: notes.chain(done.remarks.notes.iter().cloned()).collect(),
        forms: if mode == Mode::Live { forms::for_student(class, index, row) } else { Vec::new() },
        stub: stubs::for_submission(submission, row.max_score),
        findings: mark.reason.is_none().then(|| findings(mark)),
        listing: Listing::of(out, class, index, mode),
    };
    format!("{page}\n")
}

pub fn findings(mark: &Mark) -> Findings<'_> {
    let findings = Findings::new(&mark.automatic, "student's program");
    Findings { given: mark.given.clone(), has_whole_score: mark.whole_score.is_some(), ..findings }
}
