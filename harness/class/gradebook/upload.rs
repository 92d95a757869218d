//! `upload.csv`: only this assignment, and only the rows that got a grade. A site takes every cell of an
//! upload as the new truth, so a whole export would undo what was graded since.

use anyhow::Result;
use askama::filters::{Html, escape};

use super::Gradebook;
use crate::class::layout::Layout;

/// How a comment that the harness wrote starts.
const OWN_COMMENT: &str = "Score: ";

/// A grade for a person's row.
pub struct Grade<'a> {
    pub person: usize,
    pub text: String,
    pub comment: &'a str,
}

impl Gradebook {
    /// Always UTF-8. Only Canvas tells a semicolon from a comma by itself.
    pub(super) fn upload(&self, grades: &[Grade]) -> Result<Vec<u8>> {
        let table = &self.table;
        let mut columns = [&table.upload[..], &[table.grade]].concat();
        columns.sort_unstable();
        columns.dedup();
        let delimiter = if table.site == Layout::Canvas && self.sheet.delimiter == ';' { b';' } else { b',' };
        let start = if self.sheet.byte_order_mark { "\u{feff}" } else { "" };
        let mut format = csv::WriterBuilder::new();
        let mut file =
            format.delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::from(start));
        file.write_record(columns.iter().map(|&column| self.sheet.lines[table.header].cell(column)))?;
        for grade in grades {
            let line = self.line(grade.person);
            for &column in &columns {
                let old = line.cell(column);
                if column == table.grade {
                    file.write_field(&grade.text)?;
                } else if Some(column) == table.comments && (old.is_empty() || old.starts_with(OWN_COMMENT)) {
                    // Moodle takes a comment as HTML.
                    file.write_field(escape(grade.comment, Html)?.to_string().replace('\n', "<br>"))?;
                } else {
                    file.write_field(old)?;
                }
            }
            file.write_record(None::<&[u8]>)?;
        }
        Ok(file.into_inner()?)
    }
}
