//! Gathers the text of a submission's C files. The compiler sees only these copies, never the originals.

mod decode;
mod disk;
mod includes;
pub mod units;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Unusable;
use crate::suite::Suite;
pub use decode::disguised;
pub use includes::normal;

/// A file's text, and the other files here that it includes.
#[derive(Debug, Clone, Default)]
pub struct SourceFile {
    pub text: String,
    pub includes: BTreeSet<String>,
    /// It is the suite's, not the student's.
    pub support: bool,
}

/// All that a build may use.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// By relative path, which is also the name that messages use.
    pub files: BTreeMap<String, SourceFile>,
    /// The files that may be compiled. The others are only there to be included.
    pub candidates: Vec<String>,
    /// The text of any Makefile. It is never run, but it says which files matter.
    pub makefiles: String,
    /// Other C files beside one that was named alone.
    pub neighbours: Vec<String>,
}

/// Files as they were saved, by relative path.
#[derive(Debug, Default)]
struct Saved {
    files: BTreeMap<String, Vec<u8>>,
    candidates: Vec<String>,
    makefiles: String,
    neighbours: Vec<String>,
}

impl Sources {
    /// Reads C files or folders, and the headers that go with them.
    pub fn read(paths: &[PathBuf], suite: &Suite) -> Result<Self> {
        let mut saved = Saved::default();
        for path in paths {
            if path.is_dir() {
                disk::read_folder(path, &mut saved)?;
            } else {
                disk::read_file(path, &suite.folders, &mut saved)?;
            }
        }
        Self::clean(saved, suite)
    }

    pub fn from_memory(main: &str, files: &BTreeMap<String, Vec<u8>>, suite: &Suite) -> Result<Self> {
        let main = includes::normal(main).filter(|main| files.contains_key(main)).with_context(|| {
            format!("the suite has no file {main}. Put it in the suite's folder, beside suite.toml")
        })?;
        let wanted = files.iter().filter(|(name, _)| **name == main || is_includable(name));
        let files = wanted.map(|(name, bytes)| (safe_name(name), bytes.clone())).collect();
        Self::clean(Saved { files, candidates: vec![safe_name(&main)], ..Saved::default() }, suite)
    }

    /// Whether a file of this name is here, and is the student's.
    pub fn is_own(&self, name: &str) -> bool {
        self.files.get(name).is_some_and(|file| !file.support)
    }

    fn clean(saved: Saved, suite: &Suite) -> Result<Self> {
        let Saved { files: raw, mut candidates, makefiles, neighbours } = saved;
        let mut files = BTreeMap::new();
        let mut refusal = None;
        for (name, bytes) in raw {
            let problem = match decode::decode(&bytes) {
                Ok(text) if text.trim().is_empty() && candidates.contains(&name) => "is empty".to_owned(),
                Ok(text) => {
                    files.insert(name, SourceFile { text, ..SourceFile::default() });
                    continue;
                }
                Err(kind) => format!("is {kind}, not C source. Save the code as plain text"),
            };
            if candidates.contains(&name) {
                refusal.get_or_insert(format!("{name} {problem}"));
            }
        }
        candidates.retain(|name| files.contains_key(name));
        if let Some(refusal) = refusal.filter(|_| candidates.is_empty()) {
            return Err(Unusable(refusal).into());
        }
        let mut sources = Self { files, candidates, makefiles, neighbours };
        sources.add_support(suite)?;
        includes::link(&mut sources.files);
        Ok(sources)
    }

    /// The suite's copy of a support file stands in for the student's, wherever that lies.
    fn add_support(&mut self, suite: &Suite) -> Result<()> {
        let mut support = BTreeMap::new();
        for name in &suite.build.support {
            let bytes = includes::normal(name).and_then(|name| suite.files.get_key_value(&name));
            let (name, bytes) = bytes.with_context(|| format!("the suite has no support file {name}"))?;
            let text = decode::decode(bytes)
                .map_err(|kind| anyhow::anyhow!("the support file {name} is {kind}, not C source"))?;
            self.files.retain(|own, _| file_name(own) != file_name(name));
            support.insert(safe_name(name), SourceFile { text, support: true, ..SourceFile::default() });
        }
        self.candidates.retain(|name| self.files.contains_key(name));
        if self.candidates.is_empty() {
            return Err(
                Unusable("there is no C source but the files that the assignment supplies".into()).into()
            );
        }
        self.files.append(&mut support);
        Ok(())
    }
}

/// `.c` in either case, and `.c.txt`, which Notepad makes of it.
pub fn is_c_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| plain_name(&name.to_string_lossy()).ends_with(".c"))
}

pub fn is_includable(name: &str) -> bool {
    [".c", ".h", ".inc", ".def"].iter().any(|ending| plain_name(name).ends_with(ending))
}

/// A name in lower case, without the `.txt` that an editor added.
fn plain_name(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).to_owned()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A name that can stand in an `#include` line, and that no compiler takes for a flag.
fn safe_name(name: &str) -> String {
    let is_risky = |at, c: char| c.is_control() || "\"\\".contains(c) || (at == 0 && "-@".contains(c));
    name.char_indices().map(|(at, c)| if is_risky(at, c) { '_' } else { c }).collect()
}
