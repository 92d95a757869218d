//! Finds what each column of a Canvas export or a Moodle worksheet is for.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::sheet::{self, Line};
use crate::class::layout::Layout;

/// `Lab 1 (4567)`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)^(.*?)\s*\((\d+)\)$").unwrap());
/// `Participant 123`, in any language.
static PARTICIPANT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[^\d,]+?(\d+)\D{0,8}$").unwrap());

const CANVAS_LOGINS: [&str; 3] = ["SIS User ID", "SIS Login ID", "Integration ID"];

#[derive(Debug)]
pub struct Columns {
    /// The system whose download has the same ids.
    pub system: Layout,
    /// The index of the header among the lines.
    pub header: usize,
    pub id: usize,
    pub name: Option<usize>,
    pub logins: Vec<usize>,
    pub grade: usize,
    /// Moodle's. Canvas has a row instead.
    pub maximum: Option<usize>,
    pub status: Option<usize>,
    pub group: Option<usize>,
}

/// `wanted` is the value of `--column`.
pub fn find(lines: &[Line], wanted: Option<&str>, suite: &str) -> Result<Columns> {
    for (header, line) in lines.iter().enumerate().take(20) {
        if let (Some(name), Some(id)) = (titled(line, &["Student", "LastName"]), titled(line, &["ID"])) {
            return Ok(Columns {
                system: Layout::Canvas,
                header,
                id,
                name: Some(name),
                logins: CANVAS_LOGINS.iter().filter_map(|title| titled(line, &[title])).collect(),
                grade: wanted.map_or_else(|| only_assignment(line, suite), |wanted| named(line, wanted))?,
                maximum: None,
                status: None,
                group: None,
            });
        }
    }
    for (header, line) in lines.iter().enumerate().take(20) {
        let (id, below) = (titled(line, &["Identifier"]), &lines[header + 1..]);
        let first = id.or(line.cells().position(|cell| !cell.is_empty())).unwrap_or(0);
        let is_participant = |line: &Line| participant(line.cell(first)).is_some();
        let is_wide = line.cells().filter(|cell| !cell.is_empty()).count() >= 4;
        if id.is_some() || (is_wide && !is_participant(line) && below.first().is_some_and(is_participant)) {
            return moodle(line, below, header, first, wanted);
        }
    }
    bail!(
        "it is neither a Canvas export (with the columns Student and ID) nor a Moodle grading worksheet (with \
         Identifier and Grade). Use the file as you downloaded it"
    )
}

pub fn participant(cell: &str) -> Option<&str> {
    Some(PARTICIPANT.captures(cell)?.get(1)?.as_str())
}

/// Titles are in the user's language. In any, the maximum is the same number in every row, and the
/// grade stands just before it.
fn moodle(line: &Line, below: &[Line], header: usize, id: usize, wanted: Option<&str>) -> Result<Columns> {
    let rows: Vec<_> = below.iter().filter(|row| participant(row.cell(id)).is_some()).collect();
    let width = line.cells().count();
    let is_maximum = |&column: &usize| {
        let first = rows.first().map_or("", |row| row.cell(column));
        let grades = rows.iter().map(|row| row.cell(column - 1));
        sheet::number(first).is_some()
            && rows.iter().all(|row| row.cell(column) == first)
            && grades.into_iter().all(|grade| grade.is_empty() || sheet::number(grade).is_some())
    };
    if titled(line, &["Scale"]).is_some() {
        bail!(
            "the assignment is graded on a scale of words. Set it to points in Moodle, and download it again"
        );
    }
    let maximum = titled(line, &["Maximum Grade"]).or_else(|| (id + 2..width).rfind(is_maximum));
    let grade = match (wanted, titled(line, &["Grade"]).or(maximum.map(|column| column.saturating_sub(1)))) {
        (Some(wanted), _) => named(line, wanted)?,
        (None, Some(grade)) => grade,
        (None, None) => bail!("it is not clear which column takes the grade. Give its title with --column"),
    };
    let holds_addresses = |&column: &usize| rows.iter().any(|row| row.cell(column).contains('@'));
    let mut logins: Vec<_> = (id + 1..grade).filter(holds_addresses).collect();
    logins.extend(["ID number", "Username"].iter().filter_map(|title| titled(line, &[title])));
    Ok(Columns {
        system: Layout::Moodle,
        header,
        id,
        name: titled(line, &["Full name"]).or((id + 2 < grade).then_some(id + 1)),
        logins,
        grade,
        maximum,
        status: titled(line, &["Status", "Statut", "Estado", "Stato"]),
        group: titled(line, &["Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep"]),
    })
}

fn titled(header: &Line, titles: &[&str]) -> Option<usize> {
    header.cells().position(|cell| titles.iter().any(|title| same(cell, title)))
}

/// Whether two titles differ only in case, spacing and punctuation.
fn same(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

fn plain(title: &str) -> String {
    title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn named(header: &Line, wanted: &str) -> Result<usize> {
    let parts = |cell| ASSIGNMENT.captures(cell).map_or([cell, ""], |parts| parts.extract().1);
    let tests: [&dyn Fn(_) -> bool; 3] =
        [&|cell| cell == wanted, &|cell| parts(cell).contains(&wanted), &|cell| same(parts(cell)[0], wanted)];
    for test in tests {
        let found: Vec<_> = header.cells().enumerate().filter(|(_, cell)| test(cell)).collect();
        match found[..] {
            [] => {}
            [(column, _)] => return Ok(column),
            _ => bail!("--column \"{wanted}\" fits several columns: {}. Give the number", titles(&found)),
        }
    }
    let all: Vec<_> = header.cells().enumerate().collect();
    bail!("it has no column \"{wanted}\". Its columns are {}", titles(&all))
}

/// Canvas's one assignment, or the one with the suite's name. A guess would overwrite other grades.
fn only_assignment(header: &Line, suite: &str) -> Result<usize> {
    let all: Vec<_> = header.cells().enumerate().filter(|(_, title)| !title.is_empty()).collect();
    let numbered: Vec<_> = all.iter().copied().filter(|(_, title)| ASSIGNMENT.is_match(title)).collect();
    let is_own = |title: &str| {
        let standard = CANVAS_LOGINS
            .iter()
            .chain(&["Student", "LastName", "FirstName", "ID", "Section", "Root Account", "Notes"])
            .any(|known| same(known, title));
        !standard && ![" Score", " Points", " Grade"].iter().any(|total| title.ends_with(total))
    };
    let assignments = if numbered.is_empty() {
        all.into_iter().filter(|(_, title)| is_own(title)).collect()
    } else {
        numbered
    };
    let is_suites = |title: &str| same(&ASSIGNMENT.replace(title, "$1"), suite);
    let of_suite: Vec<_> = assignments.iter().filter(|(_, title)| is_suites(title)).collect();
    match (&assignments[..], &of_suite[..]) {
        ([(column, _)], _) | (_, [(column, _)]) => Ok(*column),
        ([], _) => {
            bail!("it has no column for an assignment. Create the assignment in Canvas, and export again")
        }
        _ => bail!("it has several assignments. Say which with --column: {}", titles(&assignments)),
    }
}

fn titles(columns: &[(usize, &str)]) -> String {
    columns.iter().map(|(_, title)| format!("\"{title}\"")).collect::<Vec<_>>().join(", ")
}
