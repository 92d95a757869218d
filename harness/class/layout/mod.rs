//! Works out which system a download comes from, and from that whose each file is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod plain;
mod roster;
mod sakai;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::roster::{Handin, Late, Roster, Student};
use super::archive::Kind;
use super::archive::download::Download;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Sakai,
    Gradescope,
    #[default]
    Plain,
}

impl Layout {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Canvas => "a Canvas download",
            Self::Moodle => "a Moodle download",
            Self::Blackboard => "a Blackboard download",
            Self::Brightspace => "a Brightspace download",
            Self::Sakai => "a Sakai download",
            Self::Gradescope => "a Gradescope export",
            Self::Plain => "a file or a folder for each student",
        }
    }
}

/// A file or folder at the level of the download where students are told apart.
#[derive(Debug, Clone)]
struct Item<'a> {
    name: &'a str,
    /// The entry itself, unless it is a folder.
    file: Option<usize>,
    /// The entries in a folder, with their paths from it.
    inside: Vec<(usize, &'a str)>,
}

impl Item<'_> {
    /// What to unpack: a folder's contents, or a file under the name `own`.
    fn files(&self, own: &str) -> Vec<(usize, String)> {
        let inside = self.inside.iter().map(|&(entry, path)| (entry, path.to_string()));
        self.file.map(|entry| (entry, own.to_string())).into_iter().chain(inside).collect()
    }
}

/// Sorts a download into students. Whatever belongs to nobody is listed in the roster's `strays`.
pub fn recognise(download: &Download) -> Roster {
    let all = download.entries.iter().enumerate().map(|(index, entry)| (index, entry.path.as_str()));
    let (outside, within): (Vec<_>, Vec<_>) =
        all.partition(|(_, path)| path.starts_with('/') || path.split('/').next() == Some(".."));
    let top = items(download, &within);
    let mut roster = known_system(download, &top).unwrap_or_else(|| plain::read(download, top));
    roster.strays.extend(outside.iter().map(|(_, path)| path.to_string()));
    roster.tidied()
}

/// Looks through any folders that were put around the download.
fn known_system(download: &Download, level: &[Item]) -> Option<Roster> {
    let found = gradescope::read(download, level)
        .or_else(|| moodle::read(level))
        .or_else(|| blackboard::read(download, level))
        .or_else(|| brightspace::read(level))
        .or_else(|| sakai::read(level))
        .or_else(|| canvas::read(level));
    found.or_else(|| match level {
        [only] if only.file.is_none() => known_system(download, &items(download, &only.inside)),
        _ => None,
    })
}

/// Groups paths by their first part.
fn items<'a>(download: &Download, paths: &[(usize, &'a str)]) -> Vec<Item<'a>> {
    let mut items = std::collections::BTreeMap::new();
    for &(entry, path) in paths {
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        // Someone with only one name often has `.` for the other in Moodle.
        if name.starts_with('.') && name != ".." && !moodle::is_named(name) {
            continue;
        }
        let item = items.entry(name).or_insert_with(|| Item { name, file: None, inside: Vec::new() });
        if !rest.is_empty() {
            item.inside.push((entry, rest));
        } else if download.entries[entry].kind != Kind::Folder {
            item.file = Some(entry);
        }
    }
    items.into_values().collect()
}

/// The items whose names fit a system's form, with what the names say, and the names of the others.
type Sorted<'a, T> = (Vec<(&'a Item<'a>, T)>, Vec<String>);

/// `None` unless at least half of the names fit.
fn by_name<'a, T>(level: &'a [Item], parse: impl Fn(&'a str) -> Option<T>) -> Option<Sorted<'a, T>> {
    let (mut fitting, mut strays) = (Vec::new(), Vec::new());
    for item in level {
        match parse(item.name) {
            Some(parts) => fitting.push((item, parts)),
            None => strays.push(item.name.to_string()),
        }
    }
    (!fitting.is_empty() && fitting.len() >= strays.len()).then_some((fitting, strays))
}
