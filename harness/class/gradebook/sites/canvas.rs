//! Canvas: `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (4567)`, and a row of the points possible.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Assignment, Layout, Line, Person, Table, Wanted, body, cells, choose, columns, sheet};

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)^(.*?)\s*\((\d+)\)$").unwrap());

const LOGINS: [&str; 3] = ["SIS User ID", "SIS Login ID", "Integration ID"];
const OTHERS: [&str; 6] = ["Student", "LastName", "FirstName", "ID", "Section", "Root Account"];

pub fn read(lines: &[Line], header: usize, wanted: Wanted) -> Option<Result<Table>> {
    let titles = &lines[header];
    titles.cells().find(|title| title.eq_ignore_ascii_case("Student") || *title == "LastName")?;
    let id = titles.titled(&["ID"])?;
    Some(table(lines, header, id, wanted))
}

fn table(lines: &[Line], header: usize, id: usize, wanted: Wanted) -> Result<Table> {
    let titles = &lines[header];
    let (names, logins) = (columns(titles, &OTHERS[..3]), columns(titles, &LOGINS));
    let upload = [columns(titles, &OTHERS), logins.clone()].concat();
    let grade = choose(&assignments(titles, &upload, wanted), wanted)?.column;
    let is_points_possible = |line: &Line| line.titled(&["Points Possible"]).is_some();
    let people: Vec<_> = body(lines, header)
        .filter(|(_, row)| !is_points_possible(row))
        .map(|(line, row)| Person {
            line,
            id: row.cell(id).into(),
            name: cells(row, &names).join(", "),
            logins: cells(row, &logins),
            ..Person::default()
        })
        .filter(|person| !person.id.is_empty() || !person.logins.is_empty())
        .collect();
    // The maximum's row is known by its label, or else by standing above the students with a number.
    let above = &lines[header + 1..people.first().map_or(lines.len(), |first| first.line)];
    let maximum = (lines.iter().find(|line| is_points_possible(line)))
        .or_else(|| above.iter().find(|line| sheet::number(line.cell(grade)).is_some()));
    let table = Table { site: Layout::Canvas, header, grade, upload, people, ..Table::default() };
    match maximum {
        Some(line) => table.with_maximum(line.cell(grade)),
        None => Ok(table),
    }
}

/// A title with no number counts if `--column` is given, or if none has a number.
fn assignments<'a>(titles: &'a Line, identity: &[usize], wanted: Wanted) -> Vec<Assignment<'a>> {
    let takes_plain = wanted.column.is_some() || !titles.cells().any(|title| NUMBERED.is_match(title));
    let is_canvas_own = |title: &str| {
        ["", "Notes"].contains(&title) || [" Score", " Points", " Grade"].iter().any(|it| title.ends_with(it))
    };
    let others = titles.cells().enumerate().filter(|(column, _)| !identity.contains(column));
    let assignment = |(column, title)| match NUMBERED.captures(title).map(|parts| parts.extract()) {
        Some((_, [name, number])) => Some(Assignment { column, names: [title, name, number] }),
        None => (takes_plain && !is_canvas_own(title)).then_some(Assignment { column, names: [title; 3] }),
    };
    others.filter_map(assignment).collect()
}
