//! Sakai: `Last, First(login)/Submission attachment(s)/<files>`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Handin, Item, Layout, Roster, Student, by_name};

const ATTACHMENTS: &str = "Submission attachment(s)/";

static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(.+?)\s*\(([^()]+)\)$").unwrap());

pub fn read(level: &[Item]) -> Option<Roster> {
    level.iter().flat_map(|item| &item.inside).find(|(_, path)| path.starts_with(ATTACHMENTS))?;
    let (found, mut strays) = by_name(level, |name| NAME.captures(name).map(|parts| parts.extract::<2>().1))?;
    strays.retain(|name| !name.starts_with("grades."));
    let handins = found.into_iter().map(|(item, [name, login])| {
        let attachment =
            |&(entry, path): &(usize, &str)| Some((entry, path.strip_prefix(ATTACHMENTS)?.into()));
        let files = item.inside.iter().filter_map(attachment).collect();
        Handin { files, ..Handin::of(Student::new(login, name)) }
    });
    Some(Roster { layout: Layout::Sakai, handins: handins.collect(), strays })
}
