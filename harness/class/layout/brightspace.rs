//! Brightspace: `<id>-<id> - <name> - <time>` for each attempt, as a folder or before each file's name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Handin, Item, Layout, Roster, Student, by_name};
use crate::class::time::Moment;

/// A student number may follow the ids. The time has no colon: `Sep 24, 2024 926 PM`.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let who = r"^(?<id>\d+-\d+)[ -]+(?:(?<number>\p{L}{0,2}\d{3,})[ -]+)?(?<name>.+?)";
    let time =
        r"(?<date>(?:\d{4}-\d\d-\d\d|[^-]*\d{4})),? (?<hour>\d\d?)[:_]?(?<minute>\d\d)(?<half> ?[AP]M)?";
    Regex::new(&format!(r"(?s){who} - {time}(?: - (?<file>.+))?$")).unwrap()
});

const DATES: [&str; 5] = ["%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d"];

/// The files of each attempt, by its time and by how that was written.
type Attempts = BTreeMap<(Option<jiff::civil::DateTime>, String), (Option<Moment>, Vec<(usize, String)>)>;

pub fn read(level: &[Item]) -> Option<Roster> {
    let (found, mut strays) = by_name(level, |name| NAME.captures(name))?;
    strays.retain(|name| name != "index.html");
    let mut students: BTreeMap<&str, (Student, Attempts)> = BTreeMap::new();
    for (item, parts) in found {
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let aliases = parts.name("number").map(|number| number.as_str().into()).into_iter().collect();
        let student = Student { aliases, ..Student::new(part("id"), part("name")) };
        let date = part("date").replace([',', '.'], "");
        let written = format!("{date} {}:{} {}", part("hour"), part("minute"), part("half").trim());
        let clock = if part("half").is_empty() { "%H:%M" } else { "%I:%M %p" };
        let time =
            DATES.iter().find_map(|date| Moment::in_format(&format!("{date} {clock}"), written.trim()));
        let attempts = &mut students.entry(part("id")).or_insert((student, Attempts::new())).1;
        let attempt = attempts.entry((time.map(Moment::instant), written)).or_insert((time, Vec::new()));
        attempt.1.extend(item.files(part("file")));
    }
    let handins = students.into_values().filter_map(|(student, mut attempts)| {
        let mut handin = Handin::of(student);
        let has_order = attempts.len() == 1 || attempts.values().all(|(time, _)| time.is_some());
        let count = attempts.len();
        let ((_, written), (time, files)) = attempts.pop_last()?;
        if has_order {
            handin.note_attempts(count);
        } else {
            handin.doubts.push(format!(
                "The times of the {count} attempts can't be read. Check that {} is the latest.",
                written.trim()
            ));
        }
        Some(Handin { files, time, ..handin })
    });
    Some(Roster { layout: Layout::Brightspace, handins: handins.collect(), strays })
}
