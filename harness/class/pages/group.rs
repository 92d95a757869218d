//! The page of `harness review` for one group: an example beside its source, a form, and the members.

use anyhow::Result;
use askama::Template;

use super::forms::{self, Form};
use super::listing::Listing;
use super::navigation::Navigation;
use super::{Mode, page_file, student};
use crate::class::count;
use crate::class::folder::Folder;
use crate::class::groups::Group;
use crate::class::mark::Row;
use crate::class::marked::{Class, Task};
use crate::model::report::points;
use crate::report::html::{Findings, filters};

#[derive(Template)]
#[template(path = "group.html")]
struct Page<'a> {
    class: &'a Class,
    group: &'a Group,
    is_open: bool,
    is_live: bool,
    navigation: Navigation,
    forms: Vec<Form>,
    example: &'a Row,
    /// The number among the members of the next example.
    another: usize,
    findings: Findings<'a>,
    listing: Listing,
}

/// `example` counts among the group's members.
pub fn render(out: &Folder, class: &Class, index: usize, example: usize) -> Result<String> {
    let group = &class.groups[index];
    let example = example % group.members.len();
    let mark = class.mark(out, group.members[example])?;
    let own = mark.row.bugs.iter().find(|bug| bug.id == group.bug.id).unwrap_or(&group.bug);
    let mut findings = Findings { is_whole: false, ..student::findings(&mark) };
    findings.faults.retain(|rules| own.rules.contains(&rules[0].id));
    let page = Page {
        class,
        group,
        is_open: class.is_open(Task::Group(index)),
        is_live: true,
        navigation: Navigation::among_tasks(class, Task::Group(index)).unwrap_or_default(),
        forms: forms::for_group(class, &group.bug),
        example: &mark.row,
        another: example + 1,
        findings,
        listing: Listing::of(out, class, group.members[example], Mode::Live),
    };
    Ok(format!("{page}\n"))
}
