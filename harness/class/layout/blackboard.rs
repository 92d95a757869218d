//! Blackboard: a flat list of `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use regex::Regex;

use super::{Handin, Item, Layout, Roster, Student, by_name, plain};
use crate::class::archive::download::Download;
use crate::class::time::Moment;
use crate::model::decode::decode;

/// The word `attempt` is in the site's language.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^(.+?)_\p{L}[\p{L}\p{M} ]*_(\d{4}(?:-\d\d){5})(\.txt|_.+)$").unwrap());

/// The first line of a receipt. Its label is in the site's language.
static RECEIPT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^:]+:\s*(.*?)\s*\(([^()]+)\)\s*$").unwrap());

#[derive(Default)]
struct Attempts {
    files: BTreeMap<String, Vec<(usize, String)>>,
    student: Option<Student>,
}

pub fn read(download: &Download, level: &[Item]) -> Option<Roster> {
    let (found, strays) = by_name(level, |name| NAME.captures(name).map(|parts| parts.extract::<3>().1))?;
    // `ada_lab_2024-01-02-03-04-05_a.c` has the same form. Blackboard's word is the same in every name.
    let word = |(item, [stem, time, _]): &(&Item, [&str; 3])| {
        item.name[stem.len()..].split(time).next().map(String::from)
    };
    if found.iter().any(|other| word(other) != word(&found[0])) {
        return None;
    }
    let mut stems: BTreeMap<&str, Attempts> = BTreeMap::new();
    for (item, [stem, time, rest]) in found {
        let attempts = stems.entry(stem).or_default();
        let files = attempts.files.entry(time.to_string()).or_default();
        match rest.strip_prefix('_') {
            Some(file) => files.extend(item.files(file)),
            None => {
                let student = item.file.and_then(|entry| receipt(download, entry));
                attempts.student = student.or(attempts.student.take());
            }
        }
    }
    // Both the assignment and a username may hold `_`. A receipt shows where one ends, and
    // failing that, so does what all the stems have in common.
    let assignment = stems
        .iter()
        .find_map(|(stem, attempts)| stem.strip_suffix(&attempts.student.as_ref()?.id))
        .unwrap_or_else(|| plain::shared_prefix(stems.keys().copied(), '_'));
    let handins = stems.into_iter().filter_map(|(stem, mut attempts)| {
        let username = stem.strip_prefix(assignment).unwrap_or(stem);
        let mut handin = Handin::of(attempts.student.unwrap_or_else(|| Student::new(username, username)));
        handin.note_attempts(attempts.files.len());
        let (time, files) = attempts.files.pop_last()?;
        Some(Handin { files, time: Moment::parse(&time).ok(), ..handin })
    });
    Some(Roster { layout: Layout::Blackboard, handins: handins.collect(), strays })
}

fn receipt(download: &Download, entry: usize) -> Option<Student> {
    let mut bytes = Vec::new();
    download.read(entry, |file| file.take(1 << 20).read_to_end(&mut bytes)).ok()?.ok()?;
    let text = decode(&bytes).0;
    let [name, username] = RECEIPT.captures(text.trim_start().lines().next()?)?.extract().1;
    Some(Student::new(username, name))
}
