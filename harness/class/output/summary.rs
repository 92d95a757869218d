//! What `harness grade` prints when it is done: the outcome, and what to do next.

use std::fmt::Write;

use super::Class;
use crate::class::folder::{FEEDBACK, Folder, GRADEBOOK, GRADES, INDEX};
use crate::class::{count, decisions};
use crate::model::report::points;
use crate::model::visible::visible;

/// A longer list is cut here. The page has all of it.
const LINES: usize = 25;

pub fn render(class: &Class, out: &Folder) -> String {
    let path = |name| out.path(name).display().to_string();
    let review = class.to_review();
    let mut text =
        format!("{}: {}, {} to review", class.suite, count(class.rows.len(), "student"), review.len());
    if let Some(median) = class.median() {
        let _ = write!(text, ", median {} / {}", points(median), points(class.rows[0].max_score));
    }
    text.push('\n');
    let reasons = review.iter().map(|row| format!("{}: {}", row.student.label(), row.review.join(" ")));
    list(&mut text, "To review", &reasons.collect::<Vec<_>>());
    let late = class.rows.iter().filter(|row| row.late).map(|row| row.student.label());
    list(&mut text, "Late, with no penalty taken", &late.collect::<Vec<_>>());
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
    if class.gradebook.is_some() {
        let _ = writeln!(text, "To upload      {}", path(GRADEBOOK));
    }
    if !review.is_empty() {
        let _ = writeln!(
            text,
            "\nSettle the open points in {}, and run this command again.",
            path(decisions::FILE)
        );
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
