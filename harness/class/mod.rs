//! Grades a whole class. Each step uses only those before it:
//!
//! 1. `archive` reads the download, and `layout` says whose each file is.
//! 2. `batch` has each submission `unpack`ed and graded. It keeps the `results` and the `sources`, and
//!    `saved` keeps the rest, so that the later steps need neither the download nor the suite.
//! 3. `groups` finds the students who share a bug, and `mark` applies the instructor's `decisions`.
//! 4. `gradebook` fills in the course site's file, and `marked` holds the class as a whole.
//! 5. `pages` writes the output `folder`, and `review` serves it with forms.

pub mod archive;
pub mod batch;
pub mod decisions;
mod digest;
pub mod folder;
pub mod gradebook;
mod groups;
pub mod layout;
mod mark;
mod marked;
pub mod pages;
pub mod results;
pub mod review;
pub mod saved;
mod sources;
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

/// Makes a sentence of a phrase. One that starts with a file's name keeps its case.
fn sentence(text: &str) -> String {
    let mut text = text.trim().to_string();
    let first = text.split(' ').next().unwrap_or_default();
    if !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(['.', '?']) { text } else { text + "." }
}
