//! A file, an archive or a folder for each student, as in a folder of cloned repositories.

use std::collections::BTreeMap;

use super::{Handin, Item, Layout, Roster, Student, items};
use crate::class::archive::download::Download;
use crate::class::archive::paths::extension;

pub fn read<'a>(download: &Download, mut level: Vec<Item<'a>>) -> Roster {
    while let [only] = &level[..] {
        let inner = items(download, &only.inside);
        if !is_a_class(download, &inner) {
            break;
        }
        level = inner;
    }
    let (strays, level): (Vec<_>, Vec<_>) = level.into_iter().partition(is_the_instructors);
    let mut owners: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in &level {
        owners.entry(if item.file.is_some() { stem(item.name) } else { item.name }).or_default().push(item);
    }
    let prefix = if owners.len() > 1 { shared_prefix(owners.keys().copied(), '-') } else { "" };
    let handins = owners.into_iter().map(|(id, items)| {
        let mut student = Student::new(id, id);
        let username = &id[prefix.len()..];
        if username != id && username.contains(char::is_alphabetic) {
            student.name = username.to_string();
            student.aliases.push(username.to_string());
        }
        Handin { files: items.iter().flat_map(|item| item.files(item.name)).collect(), ..Handin::of(student) }
    });
    let strays = strays.iter().map(|item| item.name.to_string()).collect();
    Roster { layout: Layout::Plain, handins: handins.collect(), strays }
}

/// Whether the contents of the one folder in a download are students, and not one student's project.
fn is_a_class(download: &Download, inner: &[Item]) -> bool {
    let of_a_project = |item: &Item| {
        let name = item.name.to_lowercase();
        ["h", "hpp"].contains(&extension(&name).as_str())
            || ["main", "makefile", "cmakelists", "src"].contains(&stem(&name))
    };
    let bundles = inner.iter().filter(|item| item.file.is_none() || extension(item.name) == "zip").count();
    let several = if download.packed { inner.len() > 1 || bundles == 1 } else { bundles > 1 };
    several && !inner.iter().any(of_a_project)
}

/// A class list or a read-me that lies beside the submissions.
fn is_the_instructors(item: &Item) -> bool {
    let by_kind =
        ["csv", "tsv", "xlsx", "xls", "toml", "yml", "yaml"].contains(&extension(item.name).as_str());
    item.file.is_some() && (by_kind || stem(item.name).eq_ignore_ascii_case("readme"))
}

/// A file's name without its extension, or both of a pair such as `.tar.gz`.
fn stem(name: &str) -> &str {
    let Some((stem, last)) = name.rsplit_once('.') else { return name };
    match stem.rsplit_once('.') {
        Some((shorter, "tar" | "c")) if last != "c" => shorter,
        _ => stem,
    }
}

/// The longest start that all the names share, up to and with a separator.
pub fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str> + Clone, separator: char) -> &'a str {
    let all = names.clone();
    let first = names.next().unwrap_or_default();
    let mut prefixes = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    let shared =
        |prefix: &&str| all.clone().all(|name| name.len() > prefix.len() && name.starts_with(prefix));
    prefixes.find(shared).unwrap_or_default()
}
