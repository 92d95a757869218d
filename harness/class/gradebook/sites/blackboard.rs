//! Blackboard: `Last Name,First Name,Username,Student ID,…,Exam 1 [Total Pts: 150 Score] |2730988`.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::{Assignment, Layout, Line, Person, Table, Wanted, body, cells, choose};

/// An item's name, its maximum, how it is shown, and its id. A total has `up to` before its maximum, and
/// does not match.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^(.*?)\s*\[[^:\[]*:\s*([\d.,]+)\s*([^\]]*)\]\s*\|(\d+)$").unwrap());

/// The first columns are the same in every language.
const LAST_NAME: usize = 0;
const FIRST_NAME: usize = 1;
const USERNAME: usize = 2;
const STUDENT_ID: usize = 3;

pub fn read(lines: &[Line], header: usize, wanted: Wanted) -> Option<Result<Table>> {
    let first_item = lines[header].cells().position(|title| ITEM.is_match(title))?;
    let username = lines[header].titled(&["Username"]).or((first_item > STUDENT_ID).then_some(USERNAME))?;
    Some(table(lines, header, username, wanted))
}

fn table(lines: &[Line], header: usize, username: usize, wanted: Wanted) -> Result<Table> {
    let titles = &lines[header];
    let parts = |column| ITEM.captures(titles.cell(column)).map(|parts| parts.extract::<4>());
    let items = (0..titles.cells().count()).filter_map(|column| {
        parts(column).map(|(title, [name, _, _, id])| Assignment { column, names: [title, name, id] })
    });
    let grade = choose(&items.collect::<Vec<_>>(), wanted)?.column;
    let (_, [name, maximum, shown_as, _]) = parts(grade).unwrap_or_default();
    if ["Percentage", "Letter", "Text", "Complete/Incomplete"].contains(&shown_as) {
        bail!("{name} is shown as {shown_as}. Set its primary display to Score, and download it again");
    }
    let find =
        |title, usual| titles.titled(&[title]).or((username == USERNAME && usual < grade).then_some(usual));
    let names: Vec<_> =
        [find("Last Name", LAST_NAME), find("First Name", FIRST_NAME)].into_iter().flatten().collect();
    let logins: Vec<_> = [username].into_iter().chain(find("Student ID", STUDENT_ID)).collect();
    let people =
        body(lines, header).filter(|(_, row)| !row.cell(username).is_empty()).map(|(line, row)| Person {
            line,
            id: row.cell(username).into(),
            name: cells(row, &names).join(", "),
            logins: cells(row, &logins),
            ..Person::default()
        });
    let (people, upload) = (people.collect(), [&names[..], &[username]].concat());
    Table { site: Layout::Blackboard, header, grade, upload, people, ..Table::default() }
        .with_maximum(maximum)
}
