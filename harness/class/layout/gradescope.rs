//! Gradescope: a folder `submission_<id>` for each, and `submission_metadata.yml`, which says whose it is.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;

use super::{Handin, Item, Layout, Roster, Student};
use crate::class::archive::download::Download;
use crate::class::time::Moment;
use crate::model::decode::decode;

const METADATA: &str = "submission_metadata.yml";

#[derive(Debug, Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

/// The two parts of a submission's metadata that matter here.
#[derive(Debug, Default)]
struct Record {
    /// As YAML.
    submitters: String,
    time: Option<Moment>,
}

pub fn read(download: &Download, level: &[Item]) -> Option<Roster> {
    let metadata = level.iter().find(|item| item.name == METADATA)?.file?;
    let (folders, others): (Vec<_>, Vec<_>) = level.iter().partition(|item| number(item.name).is_some());
    let mut records = download.read(metadata, records).unwrap_or_default();
    let mut files = HashMap::new();
    for item in folders {
        records.entry(item.name.to_string()).or_default();
        files.insert(item.name, item.files(item.name));
    }
    let mut records: Vec<_> = records.into_iter().collect();
    records.sort_by_key(|(key, record)| std::cmp::Reverse((record.time.map(Moment::instant), number(key))));

    let mut attempts: HashMap<String, usize> = HashMap::new();
    let mut handins = Vec::new();
    for (key, record) in records {
        let mut handin = Handin { time: record.time, ..Handin::default() };
        handin.files = files.remove(key.as_str()).unwrap_or_default();
        handin.students = students(&record.submitters);
        if handin.students.is_empty() {
            handin.students.push(Student::new(&key, &key));
            handin.doubts.push(format!("{METADATA} does not say whose this is."));
        }
        handin.students.retain(|student| {
            *attempts.entry(student.label()).and_modify(|count| *count += 1).or_insert(1) == 1
        });
        handins.extend((!handin.students.is_empty()).then_some(handin));
    }
    for handin in &mut handins {
        handin.note_attempts(attempts[&handin.students[0].label()]);
    }
    let strays = others.iter().map(|item| item.name.to_string()).filter(|name| name != METADATA).collect();
    Some(Roster { layout: Layout::Gradescope, handins, strays })
}

fn number(name: &str) -> Option<u64> {
    name.strip_prefix("submission_")?.split('.').next()?.parse().ok()
}

fn students(yaml: &str) -> Vec<Student> {
    let submitters: Vec<Submitter> = serde_saphyr::from_str(yaml).unwrap_or_default();
    let student = |Submitter { name, sid, email }| {
        let aliases: Vec<String> = [sid, email].into_iter().flatten().filter(|key| !key.is_empty()).collect();
        let id = aliases.first().or(name.as_ref())?.clone();
        Some(Student { aliases, ..Student::new(&id, name.as_ref().unwrap_or(&id)) })
    };
    submitters.into_iter().filter_map(student).collect()
}

/// The file holds every attempt's whole output, and stray `...` lines that end a YAML document. So
/// it is cut up by indentation as it streams past, and only the submitters reach the parser.
fn records(file: &mut dyn Read) -> BTreeMap<String, Record> {
    let mut records: Vec<(String, Record)> = Vec::new();
    let (mut key_indent, mut in_submitters) = (None, false);
    for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
        let line = decode(&line).0;
        let line = line.trim_end();
        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        if indent == 0 {
            if let Some(key) = text.strip_suffix(':').filter(|key| number(key).is_some()) {
                records.push((key.to_string(), Record::default()));
                (key_indent, in_submitters) = (None, false);
            }
            continue;
        }
        let Some((_, record)) = records.last_mut() else { continue };
        if indent == *key_indent.get_or_insert(indent) && !text.starts_with('-') {
            in_submitters = text.starts_with(":submitters:");
            if let Some(time) = text.strip_prefix(":created_at:").map(str::trim) {
                let anchor = time.split_once(' ').filter(|_| time.starts_with('&'));
                record.time =
                    Moment::parse(anchor.map_or(time, |(_, time)| time).trim_matches(['\'', '"'])).ok();
            }
        } else if in_submitters {
            record.submitters.extend([line, "\n"]);
        }
    }
    records.into_iter().collect()
}
