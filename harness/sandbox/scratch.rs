//! Private folders, and dealing with whatever a program has left in one.

use std::fs::{self, File, Metadata, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::janitor;

/// What each file or folder counts for at least, so that a heap of empty ones meets the limit too.
const ENTRY_BYTES: u64 = 4096;

/// A folder that is removed when dropped.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> Result<Self> {
        let root = janitor::get()?.root();
        let folder =
            tempfile::Builder::new().prefix("").permissions(Permissions::from_mode(0o700)).tempdir_in(root);
        Ok(Self(folder.context("cannot make a scratch folder; set TMPDIR to a folder with room")?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for Scratch {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes a folder, even one with parts that are locked or nested without end.
pub fn remove(folder: &Path) -> bool {
    let mut shallow = true;
    walk(folder, &mut |path, _| {
        shallow &= path.as_os_str().len() < 1000;
        shallow
    });
    if shallow && fs::remove_dir_all(folder).is_ok() {
        return true;
    }
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"chmod -R u+rwx "$1"; rm -rf "$1""#, "sh"]).arg(folder).stderr(Stdio::null());
    shell.status().is_ok_and(|status| status.success())
}

/// The bytes in a folder. Counting stops once it is past `enough`.
pub fn size(folder: &Path, enough: u64) -> u64 {
    let mut total = 0u64;
    walk(folder, &mut |_, metadata| {
        total = total.saturating_add(metadata.len().max(ENTRY_BYTES));
        total <= enough
    });
    total
}

/// Sets the run bit of what a linker made, since not every sandbox can let it do so itself.
pub fn mark_programs(folder: &Path) {
    walk(folder, &mut |path, metadata| {
        let mode = metadata.permissions().mode();
        let mut head = [0; 18];
        let plain = metadata.is_file() && mode & 0o100 == 0;
        if plain && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() {
            let linked = head.starts_with(b"\x7fELF") && matches!(head[16], 2 | 3);
            if linked {
                let _ = fs::set_permissions(path, Permissions::from_mode(mode | 0o110));
            }
        }
        true
    });
}

/// Visits all under `folder`, without following links, for as long as `visit` says to go on.
fn walk(folder: &Path, visit: &mut dyn FnMut(&Path, &Metadata) -> bool) {
    for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        if entry.metadata().is_ok_and(|metadata| !visit(entry.path(), &metadata)) {
            return;
        }
    }
}
