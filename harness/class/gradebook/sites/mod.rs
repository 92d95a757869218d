//! Reads each course site's gradebook into one form. A file that is not surely one of them is refused.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;

use anyhow::{Result, bail};

use super::sheet::{self, Line, same};
use crate::class::layout::{Late, Layout};

/// A spreadsheet may put a title or a `sep=` line above the header.
const LINES_ABOVE_HEADER: usize = 20;

/// What a gradebook says, and where the grades go.
#[derive(Debug, Default)]
pub struct Table {
    /// The site whose download has the same ids.
    pub site: Layout,
    /// The header's index among the sheet's lines.
    pub header: usize,
    pub grade: usize,
    pub maximum: Option<f64>,
    /// The decimal mark of the maximum.
    pub decimal_mark: Option<char>,
    /// The columns that an upload needs, beside the grade.
    pub upload: Vec<usize>,
    /// The column for a comment to the student.
    pub comments: Option<usize>,
    pub people: Vec<Person>,
}

/// What a row says about its student.
#[derive(Debug, Default)]
pub struct Person {
    /// The row's index among the sheet's lines.
    pub line: usize,
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
    /// The cells that may name their group.
    pub groups: Vec<String>,
    pub late: Late,
    /// The work was uploaded, and never submitted.
    pub is_draft: bool,
    /// The site would pass over a grade in this row.
    pub is_locked: bool,
}

/// What chooses the column of the grades.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The value of `--column`.
    pub column: Option<&'a str>,
    pub suite: &'a str,
}

/// A column that can take grades.
struct Assignment<'a> {
    column: usize,
    /// Its whole title, then the name and the number in that.
    names: [&'a str; 3],
}

/// Takes the lines and the index of a header. `None` if that is no header of this site.
type Reader = fn(&[Line], usize, Wanted) -> Option<Result<Table>>;

pub fn read(lines: &[Line], wanted: Wanted) -> Result<Table> {
    let headers = || 0..lines.len().min(LINES_ABOVE_HEADER);
    for reader in [brightspace::read as Reader, blackboard::read, canvas::read, moodle::read] {
        if let Some(table) = headers().find_map(|header| reader(lines, header, wanted)) {
            return table;
        }
    }
    if headers()
        .any(|header| lines[header].titled(&["Last downloaded from this course", "ID number"]).is_some())
    {
        bail!(
            "it looks like an export of Moodle's whole gradebook. Turn on the assignment's \"Offline grading \
             worksheet\", and download that"
        );
    }
    bail!(
        "it is neither a Canvas export (with the columns Student and ID), a Moodle grading worksheet (Identifier \
         and Grade), a Brightspace export (End-of-Line Indicator) nor a Blackboard one (Username, and titles that \
         end in |number). Use the file as you downloaded it"
    )
}

/// The one that `--column` names, or else the only one, or the one with the suite's name. A guess would
/// overwrite other grades.
fn choose<'a>(all: &'a [Assignment<'a>], wanted: Wanted) -> Result<&'a Assignment<'a>> {
    let titles = |some: &[&Assignment]| {
        some.iter().map(|it| format!("\"{}\"", it.names[0])).collect::<Vec<_>>().join(", ")
    };
    let every: Vec<_> = all.iter().collect();
    let with =
        |test: &dyn Fn(&[&str; 3]) -> bool| all.iter().filter(|it| test(&it.names)).collect::<Vec<_>>();
    if all.is_empty() {
        bail!("it has no column for an assignment with points. Create the assignment, and export again");
    }
    let Some(column) = wanted.column else {
        return match (all, &with(&|names| same(names[1], wanted.suite))[..]) {
            ([only], _) | (_, &[only]) => Ok(only),
            _ => bail!("it has several assignments. Say which with --column: {}", titles(&every)),
        };
    };
    let fitting = [
        with(&|names| names[0] == column),
        with(&|names| names.contains(&column)),
        with(&|names| same(names[1], column)),
    ];
    match fitting.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some([only]) => Ok(only),
        Some(several) => {
            bail!("--column \"{column}\" fits several columns: {}. Give the whole title", titles(several))
        }
        None => bail!("it has no assignment \"{column}\". Its assignments are {}", titles(&every)),
    }
}

impl Table {
    /// A maximum of 0, as for extra credit, is none: nothing can be scaled to it.
    fn with_maximum(self, text: &str) -> Result<Self> {
        let Some((maximum, decimal_mark)) = sheet::number(text) else {
            bail!(
                "the maximum is \"{text}\", and scores can't be scaled to that. Write it as a plain number, such as 100"
            );
        };
        Ok(Self { maximum: (maximum > 0.0).then_some(maximum), decimal_mark, ..self })
    }
}

/// The lines below the header, each with its index.
fn body(lines: &[Line], header: usize) -> impl Iterator<Item = (usize, &Line)> + Clone {
    lines.iter().enumerate().skip(header + 1)
}

/// The cells of these columns that are not empty.
fn cells(line: &Line, columns: &[usize]) -> Vec<String> {
    columns
        .iter()
        .map(|&column| line.cell(column))
        .filter(|cell| !cell.is_empty())
        .map(String::from)
        .collect()
}

/// The columns that have these titles, in the titles' order.
fn columns(header: &Line, titles: &[&str]) -> Vec<usize> {
    titles.iter().filter_map(|title| header.titled(&[title])).collect()
}
