//! Moodle: `<Full name>_<participant id>_assignsubmission_<kind>`, as a folder or before each file's name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Handin, Item, Layout, Roster, Student, by_name};

/// The folder of the students who are in no group has no id.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^(.*?)_(\d+_|)assignsubmission_([a-z]+)_?(.*)$").unwrap());

pub fn is_named(name: &str) -> bool {
    NAME.is_match(name)
}

pub fn read(level: &[Item]) -> Option<Roster> {
    let (found, strays) = by_name(level, |name| NAME.captures(name).map(|parts| parts.extract::<4>().1))?;
    let mut handins = BTreeMap::new();
    for (item, [name, id, kind, file]) in found {
        let id = id.strip_suffix('_').unwrap_or(name);
        let handin = handins.entry((id, name)).or_insert_with(|| Handin::of(Student::new(id, name)));
        handin.files.extend(item.files(if file.is_empty() { kind } else { file }));
    }
    Some(Roster { layout: Layout::Moodle, handins: handins.into_values().collect(), strays })
}
