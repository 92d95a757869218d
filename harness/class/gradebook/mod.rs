//! Fills in the instructor's own Canvas export or Moodle worksheet, and changes nothing else in it.

mod columns;
mod fill;
mod matching;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use self::columns::Columns;
pub use self::fill::{Filled, Undecided};
use self::matching::Person;
use self::sheet::{Line, Sheet};
use super::layout::{Layout, Roster};

/// How Moodle's status says that work was late, in English, German, French, Spanish, Portuguese and Italian.
static LATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(late|zu spät|retard|tarde|después|atrasado|ritardo)\b").unwrap());

#[derive(Debug)]
pub struct Gradebook {
    sheet: Sheet,
    columns: Columns,
    people: Vec<Person>,
    /// For each person, the index of their line.
    lines: Vec<usize>,
    maximum: Option<f64>,
    decimal_mark: char,
    undecided: Option<Undecided>,
}

impl Gradebook {
    /// Reads and checks the file, so that a wrong one is refused before any grading.
    pub fn open(
        path: &Path,
        column: Option<&str>,
        undecided: Option<Undecided>,
        suite: &str,
    ) -> Result<Self> {
        let read = || Self::read(&std::fs::read(path)?, column, undecided, suite);
        read().with_context(|| format!("cannot use the gradebook {}", path.display()))
    }

    fn read(bytes: &[u8], column: Option<&str>, undecided: Option<Undecided>, suite: &str) -> Result<Self> {
        let sheet = Sheet::read(bytes)?;
        let columns = columns::find(&sheet.lines, column, suite)?;
        if columns.grade == columns.id
            || columns.name == Some(columns.grade)
            || columns.logins.contains(&columns.grade)
        {
            bail!("--column names a column that says who a student is. Name the one for the grades");
        }
        let body = || sheet.lines.iter().enumerate().skip(columns.header + 1);
        let (lines, people): (Vec<_>, Vec<_>) =
            body().filter_map(|(index, line)| Some((index, person(line, &columns)?))).unzip();
        if people.is_empty() {
            bail!("it lists no students");
        }
        let stated = match columns.maximum {
            Some(column) => {
                let mut rows = lines.iter().map(|&index| (&sheet.lines[index], column));
                rows.find(|(line, _)| !line.cell(column).is_empty())
            }
            // Canvas's is a row with no student: by its label, or else by having a number.
            None => {
                let above = || sheet.lines[columns.header + 1..lines[0]].iter();
                let labelled = body().map(|(_, line)| line).find(|line| is_points_possible(line));
                let numbered = || above().find(|line| sheet::number(line.cell(columns.grade)).is_some());
                labelled.or_else(numbered).map(|line| (line, columns.grade))
            }
        };
        let maximum = stated.map(|(line, column)| maximum(line, column)).transpose()?;
        let grades = lines.iter().map(|&index| &sheet.lines[index]).map(|line| (line, columns.grade));
        let mark =
            stated.into_iter().chain(grades).find_map(|(line, column)| sheet::number(line.cell(column))?.1);
        let decimal_mark = mark.unwrap_or(if sheet.delimiter == ';' { ',' } else { '.' });
        Ok(Self { sheet, columns, people, lines, maximum, decimal_mark, undecided })
    }

    /// Moodle's download does not say what was late, but its worksheet does.
    pub fn mark_late(&self, roster: &mut Roster) {
        let Some(status) = self.columns.status else { return };
        let students: Vec<_> = roster.students().collect();
        let mut matches =
            matching::pair(&students, roster.layout, &self.people, self.columns.system).into_iter();
        for handin in &mut roster.handins {
            for row in matches.by_ref().take(handin.students.len()).flat_map(|found| found.rows) {
                handin.late |= LATE.is_match(self.line(row).cell(status));
            }
        }
    }

    fn line(&self, person: usize) -> &Line {
        &self.sheet.lines[self.lines[person]]
    }
}

fn person(line: &Line, columns: &Columns) -> Option<Person> {
    let cell = |column: Option<usize>| column.map_or("", |column| line.cell(column)).to_string();
    let logins: Vec<_> = columns.logins.iter().map(|&column| cell(Some(column))).collect();
    let id = match line.cell(columns.id) {
        id if columns.system == Layout::Moodle => columns::participant(id)?,
        "" if logins.iter().all(String::is_empty) => return None,
        _ if is_points_possible(line) => return None,
        id => id,
    };
    Some(Person { id: id.into(), name: cell(columns.name), logins, group: cell(columns.group) })
}

fn is_points_possible(line: &Line) -> bool {
    line.cells().any(|cell| cell.eq_ignore_ascii_case("Points Possible"))
}

fn maximum(line: &Line, column: usize) -> Result<f64> {
    match (line.cell(column), sheet::number(line.cell(column))) {
        (_, Some((maximum, _))) if maximum > 0.0 => Ok(maximum),
        (cell, _) => bail!(
            "the maximum in row {} is \"{cell}\", and scores can't be scaled to that. It has to be a plain \
             number above 0, such as 100",
            line.number
        ),
    }
}
