//! Says which row of a gradebook is a student's. A grade on the wrong row is worse than a blank,
//! so anything that fits two rows, or a row that fits two students, is left unmatched.

use std::collections::{BTreeSet, HashMap};

use crate::class::layout::{Layout, Student};

/// What a row of the gradebook says about its student.
#[derive(Debug, Default)]
pub struct Person {
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
    pub group: String,
}

#[derive(Debug, Clone, Default)]
pub struct Match {
    /// Indexes of people: several for a group.
    pub rows: Vec<usize>,
    pub by_name: bool,
    pub ambiguous: bool,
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

/// A match for each student. `system` is where the gradebook is from, and `layout` the download.
pub fn pair(students: &[&Student], layout: Layout, people: &[Person], system: Layout) -> Vec<Match> {
    let ids = Index::of(people, |person| [key(&person.id)]);
    let groups = Index::of(people, |person| [key(&person.group)]);
    let names = Index::of(people, |person| spellings(&person.name));
    let logins = Index::of(people, |person| {
        let local_parts = person.logins.iter().filter_map(|login| Some(login.split_once('@')?.0));
        person.logins.iter().map(String::as_str).chain(local_parts).map(key).collect::<Vec<_>>()
    });
    let find = |student: &&Student| {
        let mut by_name = false;
        let mut rows;
        if layout == system {
            // Moodle names a group's folder with the group's id, which may be some participant's too.
            let members = groups.rows([key(&student.name)]);
            if !members.is_empty() {
                return Match { rows: members.into_iter().collect(), ..Match::default() };
            }
            rows = ids.rows([key(&student.id)]);
        } else {
            // The numbers in a Canvas or Moodle download mean nothing anywhere else.
            let is_portable = !matches!(layout, Layout::Canvas | Layout::Moodle);
            let own =
                || student.aliases.iter().chain(is_portable.then_some(&student.id)).map(|text| key(text));
            rows = logins.rows(own());
            if layout == Layout::Plain {
                rows.extend(ids.rows(own()));
            }
            if rows.is_empty() {
                (rows, by_name) = (names.rows(spellings(&student.name)), true);
            }
        }
        let ambiguous = rows.len() > 1;
        Match { rows: rows.into_iter().filter(|_| !ambiguous).collect(), by_name, ambiguous }
    };
    let mut matches: Vec<Match> = students.iter().map(find).collect();
    // A claim by id stands against one by name.
    let mut claims = vec![[0; 2]; people.len()];
    for found in &matches {
        found.rows.iter().for_each(|&row| claims[row][usize::from(found.by_name)] += 1);
    }
    for found in &mut matches {
        if found.rows.iter().any(|&row| claims[row][0] + if found.by_name { claims[row][1] } else { 0 } > 1) {
            *found = Match { ambiguous: true, ..Match::default() };
        }
    }
    matches
}

/// Excel drops the zeros before a number, and other tools add `.0` after it.
fn key(text: &str) -> String {
    let text = text.trim().trim_start_matches('\'');
    text.strip_suffix(".0")
        .unwrap_or(text)
        .parse::<u64>()
        .map_or_else(|_| text.to_lowercase(), |number| number.to_string())
}

/// `Doe, Jane`, `Jane Doe`, `jane_doe` and Canvas's `doejane` have a spelling in common.
fn spellings(name: &str) -> Vec<String> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let turned = name.split_once(',').or(name.rsplit_once(' ')).map(|(a, b)| letters(b) + &letters(a));
    turned.into_iter().chain([letters(name)]).collect()
}
