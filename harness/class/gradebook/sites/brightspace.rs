//! Brightspace: `OrgDefinedId,Username,Lab 4 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator`.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::{Assignment, Layout, Line, Person, Table, Wanted, body, cells, choose, columns};

static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?is)^(.*?) Points Grade(?: <Numeric MaxPoints:([\d.,]+).*>)?$").unwrap());

pub fn read(lines: &[Line], header: usize, wanted: Wanted) -> Option<Result<Table>> {
    let end = lines[header].titled(&["End-of-Line Indicator"])?;
    Some(table(lines, header, end, wanted))
}

fn table(lines: &[Line], header: usize, end: usize, wanted: Wanted) -> Result<Table> {
    let titles = &lines[header];
    let ids = columns(titles, &["OrgDefinedId", "Username"]);
    ensure!(!ids.is_empty(), "it has neither OrgDefinedId nor Username. Export it again with one of them");
    let items = titles.cells().enumerate().filter_map(|(column, title)| {
        let name = ITEM.captures(title)?.get(1)?.as_str();
        Some(Assignment { column, names: [title, name, name] })
    });
    let grade = choose(&items.collect::<Vec<_>>(), wanted)?.column;
    let names = columns(titles, &["Last Name", "First Name"]);
    let logins = [ids.clone(), columns(titles, &["Email"])].concat();
    let people = body(lines, header).filter_map(|(line, row)| {
        let logins: Vec<String> =
            cells(row, &logins).iter().map(|it| it.trim_start_matches('#').into()).collect();
        let id = logins.iter().find(|login| !login.is_empty())?.clone();
        Some(Person { line, id, name: cells(row, &names).join(", "), logins, ..Person::default() })
    });
    let (upload, people) = ([ids, vec![end]].concat(), people.collect());
    let table = Table { site: Layout::Brightspace, header, grade, upload, people, ..Table::default() };
    match ITEM.captures(titles.cell(grade)).and_then(|parts| parts.get(2)) {
        Some(maximum) => table.with_maximum(maximum.as_str()),
        None => Ok(table),
    }
}
