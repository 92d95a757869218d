//! The links from one page to the next. All are relative to the output folder.

use super::page_file;
use crate::class::marked::{Class, Task};

#[derive(Debug, Default)]
pub struct Navigation {
    pub previous: Option<String>,
    pub next: Option<String>,
    /// `3 of 12`, on a page of the review list.
    pub position: Option<String>,
}

/// The address of a task's page in `harness review`.
pub fn address(class: &Class, task: Task) -> String {
    match task {
        Task::Group(index) => format!("groups/{}", class.groups[index].bug.id),
        Task::Student(index) => format!("{}?list", page_file(&class.students[index].1)),
    }
}

impl Navigation {
    /// By name. A page's script follows the table's order instead, where it knows that.
    pub fn among_students(class: &Class, index: usize) -> Self {
        let link = |index: Option<usize>| Some(page_file(&class.students.get(index?)?.1));
        Self { previous: link(index.checked_sub(1)), next: link(Some(index + 1)), position: None }
    }

    /// After the last task comes the class's page, with the files to upload.
    pub fn among_tasks(class: &Class, task: Task) -> Option<Self> {
        let tasks = class.tasks();
        let at = tasks.iter().position(|&other| other == task)?;
        let link = |index: Option<usize>| Some(address(class, *tasks.get(index?)?));
        let next = link(Some(at + 1)).or(Some("index.html".into()));
        Some(Self {
            previous: link(at.checked_sub(1)),
            next,
            position: Some(format!("{} of {}", at + 1, tasks.len())),
        })
    }
}
