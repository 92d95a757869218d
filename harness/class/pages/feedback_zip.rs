//! `feedback.zip`: each student's feedback, under the name by which Canvas or Moodle finds the student.

use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::feedback_file;
use crate::class::folder::Folder;
use crate::class::layout::{Layout, Student};
use crate::class::marked::Class;

/// The names in the zip of one student's feedback. A Moodle group's goes to each member.
fn names(class: &Class, index: usize) -> Vec<String> {
    let student = &class.students[index].1;
    let in_moodle =
        |it: &Student| format!("{}_{}_assignsubmission_file_/feedback.txt", it.name.replace('_', " "), it.id);
    match (class.gradebook.as_ref().and_then(|filled| filled.participants.as_ref()), class.saved.layout) {
        (Some(participants), _) => participants[index].iter().map(in_moodle).collect(),
        (None, Layout::Moodle) => vec![in_moodle(student)],
        _ => {
            let in_canvas = |attachment| format!("{}_{}_{attachment}_feedback.txt", student.name, student.id);
            class.submission(index).0.attachment.map(in_canvas).into_iter().collect()
        }
    }
}

pub fn is_written(class: &Class) -> bool {
    (0..class.students.len()).any(|index| !names(class, index).is_empty())
}

/// `None` for a site that takes no feedback in bulk.
pub fn render(out: &Folder, class: &Class) -> Result<Option<Vec<u8>>> {
    if !is_written(class) {
        return Ok(None);
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // It is written again after every decision, so speed matters more than size.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (index, (_, student)) in class.students.iter().enumerate() {
        let file = feedback_file(student);
        let text = out.read(&file)?.with_context(|| format!("{file} is gone. Start this command again"))?;
        for name in names(class, index) {
            zip.start_file(name, options)?;
            zip.write_all(&text)?;
        }
    }
    Ok(Some(zip.finish()?.into_inner()))
}
