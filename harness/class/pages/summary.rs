//! What `harness grade` prints when it is done: the outcome, and what to do next.

use std::fmt::Write;

use super::feedback_zip;
use crate::class::count;
use crate::class::folder::{FEEDBACK, FEEDBACK_ZIP, Folder, GRADES, INDEX, UPLOAD};
use crate::class::layout::Late;
use crate::class::marked::{Class, Task};
use crate::model::report::points;
use crate::model::visible::visible;

/// A longer list is cut here. The page has all of it.
const LINES: usize = 25;

pub fn render(class: &Class, out: &Folder) -> String {
    let path = |name| out.path(name).display().to_string();
    let students = count(class.rows.len(), "student");
    let mut text = format!("{}: {students}, {} to review", class.suite(), class.to_review());
    if let Some((median, _)) = class.averages() {
        let _ = write!(text, ", median {} / {}", points(median), points(class.max_score()));
    }
    text.push('\n');
    let line = |task| match task {
        Task::Group(index) => {
            let group = &class.groups[index];
            format!("{}: {} ({})", count(group.members.len(), "student"), group.bug.says, group.bug.id)
        }
        Task::Student(index) => {
            format!("{}: {}", class.rows[index].student.label(), class.rows[index].review.join(" "))
        }
    };
    let (open, others): (Vec<_>, Vec<_>) = class.tasks().into_iter().partition(|&task| class.is_open(task));
    let is_shared =
        |task: &Task| matches!(*task, Task::Group(index) if class.groups[index].members.len() > 1);
    let shared: Vec<_> = others.into_iter().filter(is_shared).map(line).collect();
    let open: Vec<_> = open.into_iter().map(line).collect();
    list(&mut text, "To review", &open);
    list(&mut text, "Shared bugs, already marked", &shared);
    let late: Vec<_> =
        class.rows.iter().filter(|row| row.late != Late::No).map(|row| row.student.label()).collect();
    list(
        &mut text,
        if class.decisions.late.is_some() { "Late" } else { "Late, with no penalty taken" },
        &late,
    );
    list(&mut text, "Warnings", &class.warnings);
    if let Some(filled) = &class.gradebook {
        let _ = writeln!(text, "\nGradebook: {}", filled.headline());
        for (title, lines) in filled.lists() {
            list(&mut text, title, lines);
        }
    }
    let _ = writeln!(text, "\nThe class      {}", path(INDEX));
    let _ = writeln!(text, "Grades         {}", path(GRADES));
    let _ = writeln!(text, "Feedback       {}/", path(FEEDBACK));
    let uploads = [(class.gradebook.is_some(), UPLOAD), (feedback_zip::is_written(class), FEEDBACK_ZIP)];
    for (_, name) in uploads.into_iter().filter(|(is_written, _)| *is_written) {
        let _ = writeln!(text, "To upload      {}", path(name));
    }
    if !(open.is_empty() && shared.is_empty()) {
        let folder = path("");
        let folder = shlex::try_quote(folder.trim_end_matches('/')).unwrap_or_default();
        let _ = writeln!(text, "\nTo give points and comments, run: harness review {folder}");
    }
    visible(text.as_bytes())
}

fn list(text: &mut String, title: &str, lines: &[String]) {
    if !lines.is_empty() {
        let _ = writeln!(text, "\n{title}:");
    }
    for line in lines.iter().take(LINES) {
        let _ = writeln!(text, "  {line}");
    }
    if lines.len() > LINES {
        let _ = writeln!(text, "  and {} more, in {INDEX}", lines.len() - LINES);
    }
}
