//! Canvas: a flat list of `<name>[_LATE]_<user id>_<attachment id>_<file>`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{Handin, Item, Late, Layout, Roster, Student, by_name};

/// An upload to a quiz: `<last_first><user id>_question_<question>_<attachment id>_<file>`.
static QUIZ: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^(.*?\D)(\d+)_question_\d+_(\d+)_(.+)$").unwrap());

struct Parts {
    name: String,
    late: bool,
    user: String,
    attachment: u64,
    file: String,
}

pub fn read(level: &[Item]) -> Option<Roster> {
    let (mut found, strays) = by_name(level, parse)?;
    // `ada_2024_03_game.c` has the same form, but there everyone has one "user id".
    let users: BTreeSet<_> = found.iter().map(|(_, parts)| &parts.user).collect();
    let names: BTreeSet<_> = found.iter().map(|(_, parts)| &parts.name).collect();
    if names.len() >= users.len() * 2 {
        return None;
    }
    found.sort_by_key(|(_, parts)| (parts.attachment, parts.late));
    let mut handins = BTreeMap::new();
    for (item, parts) in &found {
        let handin = handins
            .entry((&parts.user, &parts.name))
            .or_insert_with(|| Handin::of(Student::new(&parts.user, &parts.name)));
        let files = item.files(&parts.file);
        let before = handin.files.len();
        handin.files.retain(|(_, old)| files.iter().all(|(_, new)| new != old));
        if handin.files.len() < before {
            handin.notes.push(format!("{} was handed in more than once; the latest counts.", parts.file));
        }
        handin.files.extend(files);
        handin.late = if parts.late { Late::Unmeasured } else { Late::No };
        // Text entries have no attachment, and a quiz takes no feedback in bulk.
        if parts.attachment > 0 && !QUIZ.is_match(item.name) {
            handin.attachment = Some(parts.attachment);
        }
    }
    Some(Roster { layout: Layout::Canvas, handins: handins.into_values().collect(), strays })
}

fn parse(name: &str) -> Option<Parts> {
    if let Some((_, [name, user, attachment, file])) = QUIZ.captures(name).map(|parts| parts.extract()) {
        let (name, attachment) = (name.trim_end_matches('_').into(), attachment.parse().ok()?);
        return Some(Parts { name, late: false, user: user.into(), attachment, file: file.into() });
    }
    let words: Vec<&str> = name.split('_').collect();
    let number = |at: usize| words.get(at).is_some_and(|word| word.parse::<u64>().is_ok());
    let has_file = |at: usize| number(at + 1) && at + 2 < words.len();
    let is_entry = |at: usize| matches!(words.get(at + 1..), Some(["text.html" | "link.html"]));
    let user = match words[..] {
        ["anon", ..] if has_file(1) || is_entry(1) => 1,
        ["LATE", "anon", ..] if has_file(2) || is_entry(2) => 2,
        _ => {
            let first = (1..words.len()).find(|&at| number(at) && (has_file(at) || is_entry(at)))?;
            // In `team_7_1234_5678_main.c` the short number is a part of the name.
            first + usize::from(words[first].len() < 3 && has_file(first + 1) && words[first + 2].len() > 2)
        }
    };
    let late = words[..user].contains(&"LATE");
    let name: Vec<_> = words[..user].iter().copied().filter(|word| *word != "LATE").collect();
    let file = if has_file(user) { user + 2 } else { user + 1 };
    Some(Parts {
        name: name.join("_"),
        late,
        user: words[user].to_string(),
        attachment: words[user + 1].parse().unwrap_or(0),
        file: words[file..].join("_"),
    })
}
