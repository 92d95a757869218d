//! Fills in the instructor's own gradebook, and makes the file to upload from it.

mod fill;
mod matching;
mod sheet;
mod sites;
#[cfg(test)]
mod tests;
mod upload;

use anyhow::{Result, ensure};

pub use self::fill::Filled;
use self::sheet::{Line, Sheet};
use self::sites::{Table, Wanted};
use super::layout::Roster;

#[derive(Debug)]
pub struct Gradebook {
    sheet: Sheet,
    table: Table,
    decimal_mark: char,
}

impl Gradebook {
    /// `column` is the value of `--column`, and `suite` the suite's name.
    pub fn read(bytes: &[u8], column: Option<&str>, suite: &str) -> Result<Self> {
        let sheet = Sheet::read(bytes)?;
        let table = sites::read(&sheet.lines, Wanted { column, suite })?;
        ensure!(!table.people.is_empty(), "it lists no students");
        let mut grades = table.people.iter().map(|person| sheet.lines[person.line].cell(table.grade));
        let mark = table.decimal_mark.or_else(|| grades.find_map(|grade| sheet::number(grade)?.1));
        let decimal_mark = mark.unwrap_or(if sheet.delimiter == ';' { ',' } else { '.' });
        Ok(Self { sheet, table, decimal_mark })
    }

    /// Moodle's download does not say what is late or only a draft, but its worksheet does.
    pub fn add_statuses(&self, roster: &mut Roster) {
        let students: Vec<_> = roster.students().collect();
        let mut matches = matching::pair(&students, roster.layout, &self.table).into_iter();
        for handin in &mut roster.handins {
            let found = matches.by_ref().take(handin.students.len()).flatten().flat_map(|found| found.rows);
            let people: Vec<_> = found.map(|row| &self.table.people[row]).collect();
            handin.late = people.iter().map(|person| person.late).fold(handin.late, Ord::max);
            if people.iter().any(|person| person.is_draft) {
                handin.doubts.push("Moodle has this as a draft, which was never submitted.".into());
            }
        }
    }

    pub fn has_comments(&self) -> bool {
        self.table.comments.is_some()
    }

    fn line(&self, person: usize) -> &Line {
        &self.sheet.lines[self.table.people[person].line]
    }
}
