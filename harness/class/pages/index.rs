//! `index.html`: the class at a glance, the review list, and a table of the students.

use askama::Template;

use super::chart::{self, Bar};
use super::forms::{self, Form};
use super::tally::{self, Missed};
use super::{Mode, feedback_zip, navigation, page_file};
use crate::class::count;
use crate::class::layout::Late;
use crate::class::mark::Row;
use crate::class::marked::{Class, Task};
use crate::model::report::points;
use crate::report::html::filters;
use crate::submission::some_of;

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    class: &'a Class,
    is_live: bool,
    tasks: Vec<Task>,
    late: usize,
    forms: Vec<Form>,
    has_feedback_zip: bool,
    bars: Vec<Bar>,
    rules: Vec<Missed>,
    mistakes: Vec<Missed>,
}

pub fn render(class: &Class, mode: Mode) -> String {
    let scores: Vec<_> =
        class.rows.iter().filter_map(|row| Some((class.comparable(row)?, row.undecided > 0.0))).collect();
    let late = class.rows.iter().filter(|row| row.late != Late::No).count();
    let has_late_form = mode == Mode::Live && (late > 0 || class.decisions.late.is_some());
    let page = Page {
        class,
        is_live: mode == Mode::Live,
        tasks: class.tasks(),
        late,
        forms: has_late_form.then(|| forms::late(class)).into_iter().collect(),
        has_feedback_zip: feedback_zip::is_written(class),
        bars: chart::bars(&scores, class.max_score()),
        rules: tally::rules(&class.rows, &class.saved.blank),
        mistakes: tally::mistakes(&class.rows),
    };
    format!("{page}\n")
}

impl Page<'_> {
    /// A part of a bar, as a share of the tallest bar.
    fn height(&self, students: &usize) -> f64 {
        let tallest = self.bars.iter().map(|bar| bar.settled + bar.open).max().unwrap_or(0).max(1);
        (*students * 1000 / tallest) as f64 / 1000.0
    }

    fn percent_of_class(&self, students: &usize) -> usize {
        (students * 100).div_ceil(self.class.rows.len().max(1))
    }

    fn unscored(&self) -> usize {
        self.class.rows.iter().filter(|row| row.score.is_none()).count()
    }

    fn with_lower_maximum(&self) -> usize {
        self.class.rows.iter().filter(|row| row.max_score < self.class.max_score()).count()
    }

    /// Offline, a group has no page, and its example's stands in.
    fn link(&self, task: &Task) -> String {
        match *task {
            task if self.is_live => navigation::address(self.class, task),
            Task::Group(index) => page_file(&self.class.rows[self.class.groups[index].members[0]].student),
            Task::Student(index) => page_file(&self.class.rows[index].student),
        }
    }

    fn is_decided(&self, task: &Task) -> bool {
        !self.class.is_open(*task)
            && match *task {
                Task::Student(_) => true,
                Task::Group(index) => {
                    let bug = &self.class.groups[index].bug;
                    bug.undecided > 0.0 || !self.class.decisions.of_group(&bug.id).is_empty()
                }
            }
    }

    /// The first task that is not decided, or else the first.
    fn start(&self) -> Option<String> {
        self.tasks
            .iter()
            .find(|task| !self.is_decided(task))
            .or(self.tasks.first())
            .map(|task| self.link(task))
    }
}

/// All that the table's filter can choose a student by.
fn marks(row: &Row) -> String {
    let mistakes = row.mistakes.iter().map(|mistake| format!("mistake:{}", tally::without_number(mistake)));
    let groups = row.bugs.iter().map(|bug| format!("group:{}", bug.id));
    let flags =
        [(row.late != Late::No, ":late"), (!row.review.is_empty(), ":review"), (row.is_decided, ":decided")];
    let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.into());
    row.fails.iter().cloned().chain(mistakes).chain(groups).chain(flags).collect::<Vec<_>>().join("|")
}

/// Each bug that still costs points, by its first rule.
fn faults(row: &Row) -> String {
    some_of(
        &row.bugs
            .iter()
            .filter_map(|bug| bug.rules.iter().find(|rule| row.fails.contains(rule)))
            .collect::<Vec<_>>(),
    )
}
