//! Grades a whole class. Data flows one way:
//! `download` → `layout` (whose is what) → `unpack` → `batch` (grade, and keep each result) →
//! `mark` (with the instructor's `decisions`) → `output` and `gradebook`.

pub mod batch;
pub mod decisions;
mod decode;
mod digest;
pub mod download;
pub mod folder;
pub mod gradebook;
pub mod layout;
pub mod mark;
pub mod output;
pub mod results;
pub mod time;
pub mod unpack;

use crate::model::visible::visible;

/// A stranger's text, safe to put in a line of a list or a cell of a table.
fn one_line(text: &str) -> String {
    visible(text.as_bytes()).replace('\n', "\\n").replace('\t', " ").trim().to_string()
}

/// `1 student`, `2 students`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
