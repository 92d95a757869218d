//! Says which row of a gradebook is a student's. A grade on the wrong row is worse than a blank,
//! so anything that fits two rows, or a row that fits two students, is left unmatched.

use std::collections::{BTreeSet, HashMap};

use deunicode::deunicode;

use super::sites::{Person, Table};
use crate::class::layout::{Layout, Student};

#[derive(Debug, Clone, Default)]
pub struct Match {
    /// Indexes of people: several for a group.
    pub rows: Vec<usize>,
    pub by_name: bool,
}

/// Why a student has no row.
#[derive(Debug, Clone)]
pub enum Unmatched {
    NoRow,
    Ambiguous,
    /// The row with their id is this other person's.
    OtherName(usize),
}

#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn of<K: IntoIterator<Item = String>>(people: &[Person], keys: impl Fn(&Person) -> K) -> Self {
        let mut index = Self::default();
        for (row, person) in people.iter().enumerate() {
            for key in keys(person).into_iter().filter(|key| !key.is_empty()) {
                index.0.entry(key).or_default().insert(row);
            }
        }
        index
    }

    fn rows(&self, keys: impl IntoIterator<Item = String>) -> BTreeSet<usize> {
        keys.into_iter().filter_map(|key| self.0.get(&key)).flatten().copied().collect()
    }
}

/// A match for each student. `layout` is the download's.
pub fn pair(students: &[&Student], layout: Layout, table: &Table) -> Vec<Result<Match, Unmatched>> {
    let people = &table.people[..];
    let ids = Index::of(people, |person| [key(&person.id)]);
    let groups =
        Index::of(people, |person| person.groups.iter().map(|it| folder_name(it)).collect::<Vec<_>>());
    let names = Index::of(people, |person| spellings(&person.name));
    let logins = Index::of(people, |person| {
        let local_parts = person.logins.iter().filter_map(|login| Some(login.split_once('@')?.0));
        person.logins.iter().map(String::as_str).chain(local_parts).map(key).collect::<Vec<_>>()
    });
    let one = |rows: BTreeSet<usize>, by_name| match rows.len() {
        0 => Err(Unmatched::NoRow),
        1 => Ok(Match { rows: rows.into_iter().collect(), by_name }),
        _ => Err(Unmatched::Ambiguous),
    };
    // Moodle names a group's folder with the group's id, which may be some participant's too.
    let in_moodle = |student: &Student| {
        let name = folder_name(&student.name);
        let members = groups.rows([name.clone()]);
        let cells = members.iter().flat_map(|&row| &people[row].groups);
        match cells.filter(|cell| folder_name(cell) == name).collect::<BTreeSet<_>>().len() {
            0 => {}
            1 => return Ok(Match { rows: members.into_iter().collect(), by_name: false }),
            _ => return Err(Unmatched::Ambiguous),
        }
        let found = one(ids.rows([key(&student.id)]), false)?;
        let row = found.rows[0];
        if agrees(&student.name, &people[row].name) { Ok(found) } else { Err(Unmatched::OtherName(row)) }
    };
    let find = |student: &&Student| match layout {
        Layout::Moodle if table.site == layout => in_moodle(student),
        Layout::Canvas | Layout::Blackboard if table.site == layout => {
            one(ids.rows([key(&student.id)]), false)
        }
        _ => {
            // The numbers in these downloads mean nothing anywhere else.
            let is_portable = !matches!(layout, Layout::Canvas | Layout::Moodle | Layout::Brightspace);
            let own = || student.aliases.iter().chain(is_portable.then_some(&student.id)).map(|it| key(it));
            let mut rows = logins.rows(own());
            if layout == Layout::Plain {
                rows.extend(ids.rows(own()));
            }
            if rows.is_empty() { one(names.rows(spellings(&student.name)), true) } else { one(rows, false) }
        }
    };
    let matches: Vec<_> = students.iter().map(find).collect();
    // A claim by id stands against one by name.
    let mut claims = vec![[0; 2]; people.len()];
    for found in matches.iter().flatten() {
        found.rows.iter().for_each(|&row| claims[row][usize::from(found.by_name)] += 1);
    }
    let uncontested = |found: Match| {
        let rivals = |row: usize| claims[row][0] + if found.by_name { claims[row][1] } else { 0 };
        if found.rows.iter().any(|&row| rivals(row) > 1) { Err(Unmatched::Ambiguous) } else { Ok(found) }
    };
    matches.into_iter().map(|found| found.and_then(uncontested)).collect()
}

/// Excel drops the zeros before a number, and other tools add `.0` after it.
fn key(text: &str) -> String {
    let text = text.trim().trim_start_matches('\'');
    text.strip_suffix(".0")
        .unwrap_or(text)
        .parse::<u64>()
        .map_or_else(|_| text.to_lowercase(), |number| number.to_string())
}

/// A name as Moodle writes it in a folder's name.
pub fn in_folder(name: &str) -> String {
    name.replace('_', " ").replace(|c| "&<>\"`|':\\/".contains(c), "")
}

fn folder_name(name: &str) -> String {
    deunicode(&in_folder(name)).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Without accents, which a zip may decompose, and without case or punctuation.
fn letters(text: &str) -> String {
    deunicode(text).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether a folder's name holds every word of a person's, in any order. With blind marking there is none.
fn agrees(folder: &str, person: &str) -> bool {
    let words = |name: &str| -> BTreeSet<String> {
        in_folder(name).split([' ', ',', '-']).map(letters).filter(|word| !word.is_empty()).collect()
    };
    letters(folder) == letters(person) || words(person).is_subset(&words(folder))
}

/// `Doe, Jane`, `Jane Doe`, `jane_doe` and Canvas's `doejane` have a spelling in common.
fn spellings(name: &str) -> Vec<String> {
    let turned = name.split_once(',').or(name.rsplit_once(' ')).map(|(a, b)| letters(b) + &letters(a));
    turned.into_iter().chain([letters(name)]).collect()
}
