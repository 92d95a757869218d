//! Keeps a copy of each submission's files in `sources/<student>/`, for the pages and for tools that
//! look for copying.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{Folder, SOURCES};
use super::layout::Handin;
use super::unpack::PACKED;

/// A group's files are there once, under its first member.
pub fn folder_of(handin: &Handin) -> String {
    format!("{SOURCES}/{}", handin.students[0].slug)
}

/// Replaces the copy with these files of the folder `from`, and gives their paths in it.
pub fn keep(out: &Folder, handin: &Handin, from: &Path, files: &[String]) -> Result<Vec<String>> {
    let folder = folder_of(handin);
    match fs::remove_dir_all(out.path(&folder)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(error).with_context(|| format!("cannot replace {}", out.path(&folder).display()));
        }
        _ => {}
    }
    let mut kept = Vec::new();
    for file in files {
        // A broken archive gets its own name back, so that it can be opened with another program.
        let is_free = |name: &&str| !files.iter().any(|other| Path::new(other).starts_with(name));
        let name =
            file.strip_suffix(PACKED).filter(|name| !name.ends_with('/')).filter(is_free).unwrap_or(file);
        out.write(&format!("{folder}/{name}"), &fs::read(from.join(file))?)?;
        kept.push(name.to_string());
    }
    Ok(kept)
}
