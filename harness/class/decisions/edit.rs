//! Changes one decision in the text of the file, and leaves its comments and all else as they are.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use super::{Decision, Decisions, Undecided, Who};
use crate::model::report::points;

/// What a form shows, by the file's keys. An empty value is one that is not set.
pub type Fields = BTreeMap<String, String>;

/// The keys that decide something. The others say for whom.
const DECIDING: [&str; 6] = ["points", "undecided", "comment", "days-late", "main", "checked"];
const LATE: [&str; 2] = ["per-day", "cap"];

/// What a form is about.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Subject {
    /// `None` for the late rule.
    pub who: Option<Who>,
    /// Sorted.
    pub rules: Vec<String>,
    pub submission: Option<String>,
}

/// What the file holds for a subject now.
pub fn fields(decisions: &Decisions, subject: &Subject) -> Fields {
    let named = |keys: &[&str], values: &[Option<String>]| {
        keys.iter()
            .zip(values)
            .map(|(key, value)| (key.to_string(), value.clone().unwrap_or_default()))
            .collect()
    };
    let Some(who) = &subject.who else {
        let late = decisions.late;
        return named(
            &LATE,
            &[late.map(|it| it.per_day), late.and_then(|it| it.cap)].map(|it| it.map(points)),
        );
    };
    let own = || decisions.of(who).iter().filter(|decision| decision.rules == subject.rules);
    let first = |value: fn(&Decision) -> Option<String>| own().find_map(value);
    let comments: Vec<_> = own().map(|it| it.comment.as_str()).filter(|it| !it.is_empty()).collect();
    let values = [
        first(|it| it.points.map(points)),
        first(|it| it.undecided.map(|it| if it == Undecided::Full { "full" } else { "zero" }.into())),
        Some(comments.join("\n")),
        first(|it| it.days_late.map(|days| days.to_string())),
        first(|it| it.main.clone()),
        first(|it| it.checked.then(|| "true".into())),
    ];
    named(&DECIDING, &values)
}

/// The text with `wanted` as all that it holds for the subject.
pub fn apply(text: &str, subject: &Subject, wanted: &Fields) -> Result<String> {
    let mut file: DocumentMut = text.replace("\r\n", "\n").replace('\r', "\n").parse()?;
    // Tables that are added go below the comments at the end, and not between a stub and its own.
    let end = file.trailing().as_str().unwrap_or_default().to_string();
    let mut fresh = Table::new();
    fresh.decor_mut().set_prefix(format!("{end}\n"));
    let is_wanted = wanted.values().any(|value| !value.trim().is_empty());
    let is_added = match &subject.who {
        Some(who) => {
            let item = file.remove("decision").unwrap_or_default();
            let mut tables = item.into_array_of_tables().unwrap_or_default();
            let is_added = decide(&mut tables, is_wanted.then_some(fresh), who, subject, wanted)?;
            file.insert("decision", Item::ArrayOfTables(tables));
            is_added
        }
        None => {
            let old = file.remove("late").and_then(|item| item.into_table().ok());
            let is_added = old.is_none() && is_wanted;
            let mut table = old.unwrap_or(if is_added { fresh } else { Table::new() });
            set_all(&mut table, &LATE, wanted)?;
            if is_wanted || has_comments(&table) {
                file.insert("late", Item::Table(table));
            }
            is_added
        }
    };
    if is_added {
        file.set_trailing("");
    }
    Ok(if text.contains("\r\n") { file.to_string().replace('\n', "\r\n") } else { file.to_string() })
}

/// Says whether `fresh` was added. It is, if no table is about this subject alone.
fn decide(
    tables: &mut ArrayOfTables,
    fresh: Option<Table>,
    who: &Who,
    subject: &Subject,
    wanted: &Fields,
) -> Result<bool> {
    let (key, id) = match who {
        Who::Student(id) => ("student", id),
        Who::Group(id) => ("group", id),
    };
    let (mut is_written, mut emptied) = (false, Vec::new());
    for (index, table) in tables.iter_mut().enumerate() {
        let (ids, mut rules) = (names(table, key), names(table, "rule"));
        rules.sort();
        rules.dedup();
        if !ids.contains(id) || rules != subject.rules {
            continue;
        }
        if ids.iter().any(|other| other != id) {
            // The others in the list keep what they had.
            table[key].as_array_mut().into_iter().for_each(|ids| ids.retain(|it| name(it) != *id));
        } else if is_written || fresh.is_none() {
            set_all(table, &DECIDING, &Fields::new())?;
            emptied.extend((!has_comments(table)).then_some(index));
        } else {
            fill(table, subject, wanted)?;
            is_written = true;
        }
    }
    emptied.into_iter().rev().for_each(|index| drop(tables.remove(index)));
    let Some(mut table) = fresh.filter(|_| !is_written) else { return Ok(false) };
    table[key] = toml_edit::value(id);
    match &subject.rules[..] {
        [] => {}
        [rule] => table["rule"] = toml_edit::value(rule),
        rules => table["rule"] = toml_edit::value(Array::from_iter(rules)),
    }
    fill(&mut table, subject, wanted)?;
    tables.push(table);
    Ok(true)
}

fn fill(table: &mut Table, subject: &Subject, wanted: &Fields) -> Result<()> {
    if let Some(submission) = &subject.submission {
        set(table, "submission", Some(submission.into()));
    }
    set_all(table, &DECIDING, wanted)
}

fn set_all(table: &mut Table, keys: &[&str], wanted: &Fields) -> Result<()> {
    if let Some(other) = wanted.keys().find(|key| !keys.contains(&key.as_str())) {
        bail!("`{other}` can't be set here");
    }
    for &key in keys {
        let text = wanted.get(key).map(|text| text.trim()).filter(|text| !text.is_empty());
        set(table, key, text.map(|text| value(key, text)).transpose()?);
    }
    Ok(())
}

fn value(key: &str, text: &str) -> Result<Value> {
    let wrong = |kind| format!("{key} has to be {kind}, and \"{text}\" is not");
    Ok(match key {
        "days-late" => i64::from(text.parse::<u32>().ok().with_context(|| wrong("a whole number"))?).into(),
        "points" | "per-day" | "cap" => match text.parse::<i64>() {
            Ok(whole) => whole.into(),
            Err(_) => text.replace(',', ".").parse::<f64>().ok().with_context(|| wrong("a number"))?.into(),
        },
        "checked" => true.into(),
        _ => text.into(),
    })
}

/// A comment beside a value stays there. Those of a key that goes move above the table.
fn set(table: &mut Table, key: &str, new: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), new) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => table[key] = Item::Value(new),
        (Some(old), None) if old.as_str() != Some("") => {
            let raw = |text: Option<&toml_edit::RawString>| text.and_then(|it| it.as_str()).map(String::from);
            let beside = raw(old.decor().suffix());
            let above = table.remove_entry(key).and_then(|(key, _)| raw(key.leaf_decor().prefix()));
            let mut prefix = raw(table.decor().prefix()).unwrap_or_default();
            for comment in [above, beside].into_iter().flatten().filter(|text| text.contains('#')) {
                prefix += &format!("{}\n", comment.trim());
            }
            table.decor_mut().set_prefix(prefix);
        }
        _ => {}
    }
}

fn has_comments(table: &Table) -> bool {
    let around = [table.decor().prefix(), table.decor().suffix()];
    table.to_string().contains('#')
        || around.iter().flatten().any(|it| it.as_str().is_some_and(|it| it.contains('#')))
}

/// A key's one value, or those of its list.
fn names(table: &Table, key: &str) -> Vec<String> {
    match table.get(key).and_then(Item::as_value) {
        Some(Value::Array(list)) => list.iter().map(name).collect(),
        one => one.map(name).into_iter().collect(),
    }
}

fn name(value: &Value) -> String {
    value.as_integer().map_or_else(|| value.as_str().unwrap_or_default().trim().into(), |id| id.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(text: &str, student: Option<&str>, wanted: &[(&str, &str)]) -> String {
        let subject = Subject { who: student.map(|id| Who::Student(id.into())), ..Subject::default() };
        apply(text, &subject, &wanted.iter().map(|&(key, value)| (key.into(), value.into())).collect())
            .unwrap()
    }

    #[test]
    fn only_the_value_changes() {
        let text = "# mine\r\nversion = 1\r\n\r\n[[decision]] # Ada\r\nstudent = 7\r\n# why\r\npoints  = 3 # kind\r\n# end\r\n";
        assert_eq!(edit(text, Some("7"), &[("points", "2,5")]), text.replace("= 3", "= 2.5"));
        let cleared = edit(text, Some("7"), &[]);
        assert!(
            ["# mine", "# Ada", "# why", "# kind", "# end"].iter().all(|it| cleared.contains(it)),
            "{cleared}"
        );
        assert!(!cleared.contains("points"));
    }

    #[test]
    fn what_is_added_and_taken_back_leaves_no_trace() {
        let text = "version = 1\n\n[[decision]]\nstudent = 'bo'\npoints = 1\n";
        let added = edit(text, Some("ada"), &[("points", "4"), ("comment", "Good.")]);
        assert_eq!(
            added,
            format!("{text}\n[[decision]]\nstudent = \"ada\"\npoints = 4\ncomment = \"Good.\"\n")
        );
        assert_eq!(edit(&added, Some("ada"), &[("points", "")]), text);
        let late = edit(text, None, &[("per-day", "10")]);
        assert!(late.contains("[late]\nper-day = 10\n"));
        assert_eq!(edit(&late, None, &[]), text);
    }

    #[test]
    fn one_student_leaves_a_list() {
        let edited =
            edit("[[decision]]\nstudent = ['bo', 'ada']\npoints = 1\n", Some("ada"), &[("points", "2")]);
        assert_eq!(
            edited,
            "[[decision]]\nstudent = ['bo']\npoints = 1\n\n[[decision]]\nstudent = \"ada\"\npoints = 2\n"
        );
    }
}
