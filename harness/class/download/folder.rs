//! Lists a download that lies unpacked on disk, without following links.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Entry, Kind, Origin};
use crate::class::decode;
use crate::class::unpack::paths;

pub fn list(root: &Path, except: &[PathBuf]) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    walk(root, "", except, &mut entries)?;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

fn walk(folder: &Path, prefix: &str, except: &[PathBuf], entries: &mut Vec<Entry>) -> io::Result<()> {
    for item in std::fs::read_dir(folder)? {
        let item = item?;
        let (place, found) = (item.path(), item.file_type()?);
        let path = format!("{prefix}{}", decode::text(item.file_name().as_bytes()));
        if paths::is_clutter(&path) || except.contains(&place) {
            continue;
        }
        let kind = if found.is_dir() {
            // A folder that can't be listed fails again when it is read as a file. That puts the
            // reason on its student's row, and lets the others go on.
            match walk(&place, &format!("{path}/"), except, entries) {
                Ok(()) => Kind::Folder,
                Err(_) => Kind::File,
            }
        } else if found.is_file() {
            Kind::File
        } else {
            Kind::Link
        };
        entries.push(Entry { path, kind, origin: Origin::Disk(place) });
    }
    Ok(())
}
