//! Lists a download that lies unpacked on disk, without following links.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Kind, paths};
use crate::model::decode::decode;

/// Each entry's path from `root`, its kind, and its path on disk.
pub fn list(root: &Path, except: &[PathBuf]) -> io::Result<Vec<(String, Kind, PathBuf)>> {
    let name = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| decode(part.as_bytes()).0);
        parts.collect::<Vec<_>>().join("/")
    };
    let is_wanted = |path: &Path| !paths::is_clutter(&name(path)) && !except.iter().any(|it| it == path);
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    let mut entries = Vec::new();
    for found in walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry.path())) {
        let (kind, path) = match found {
            Ok(entry) if entry.file_type().is_dir() => (Kind::Folder, entry.into_path()),
            Ok(entry) if entry.file_type().is_file() => (Kind::File, entry.into_path()),
            Ok(entry) => (Kind::Link, entry.into_path()),
            // A folder that can't be listed fails again when it is read as a file. That puts the
            // reason on its student's row, and lets the others go on.
            Err(error) => match error.path() {
                Some(path) if path != root => (Kind::File, path.to_owned()),
                _ => return Err(error.into()),
            },
        };
        entries.push((name(&path), kind, path));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}
