//! The text of a program's files, by relative path.

use std::collections::{BTreeMap, BTreeSet};

/// By the path that messages use.
pub type Files = BTreeMap<String, SourceFile>;

#[derive(Debug, Clone, Default)]
pub struct SourceFile {
    pub text: String,
    /// The other files here that it includes, imports or names.
    pub uses: BTreeSet<String>,
    /// It is the suite's, not the student's.
    pub support: bool,
}

/// A file, then all that it uses, directly or not.
pub fn reach<'a>(files: &'a Files, name: &'a str) -> Vec<&'a str> {
    let mut found = vec![name];
    let mut at = 0;
    while let Some(&next) = found.get(at) {
        for used in &files[next].uses {
            if !found.contains(&used.as_str()) {
                found.push(used);
            }
        }
        at += 1;
    }
    found
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name up to its first dot.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A relative path without `.` and `..`, unless it climbs out.
pub fn normal(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
