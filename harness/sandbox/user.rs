//! Where root has no Landlock, each run is made another user, who can reach only its own folders.
//!
//! Every scratch folder has an id. A run's user is its folder's, and its groups are those of the other
//! scratch folders that it may read. So two runs cannot read or signal each other.

use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};
use std::{fs, io};

use walkdir::WalkDir;

use super::access::Access;

/// Ids that distributions give to no account, and that a container with 65,536 ids still has.
pub const IDS: std::ops::Range<u32> = 60_600..65_500;

#[derive(Debug, Clone)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux changes the user"))]
pub struct User {
    pub id: u32,
    pub groups: Vec<u32>,
}

impl User {
    /// Hands `folder` to a user of its own. `None` if that user could not start the program.
    pub fn of(folder: &Path, program: &Path, access: &Access, root: &Path) -> io::Result<Option<Self>> {
        let mut needed = access.own.iter().map(AsRef::as_ref).chain([program, root]);
        let is_closed = |path: &&Path| (*path == root || !path.starts_with(root)) && !is_open_to_all(path);
        if let Some(closed) = needed.find(is_closed) {
            static WARNED: Once = Once::new();
            let warning =
                format!("warning: only root can reach {}, so what needs it runs as root.", closed.display());
            WARNED.call_once(|| drop(writeln!(io::stderr(), "{warning}")));
            return Ok(None);
        }
        let scratch = |path: &Path| Some(root.join(path.strip_prefix(root).ok()?.iter().next()?));
        let groups = access.own.iter().filter_map(|path| scratch(path)).map(|folder| hand_over(&folder));
        Ok(Some(Self { groups: groups.collect::<Result<_, _>>()?, id: hand_over(folder)? }))
    }
}

/// Gives a scratch folder and all in it to the folder's id, which is chosen the first time.
pub fn hand_over(folder: &Path) -> io::Result<u32> {
    static GIVEN: Mutex<u32> = Mutex::new(0);
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    let fresh = || {
        *given += 1;
        // Two harnesses start at different ids.
        let number = std::process::id().wrapping_mul(997).wrapping_add(*given);
        IDS.start + number % IDS.len() as u32
    };
    let id = Some(folder.metadata()?.uid()).filter(|id| IDS.contains(id)).unwrap_or_else(fresh);
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let metadata = entry.metadata()?;
        // Only what root wrote: a run's own files are its user's already.
        if metadata.uid() == 0 && (metadata.is_dir() || metadata.is_file() && metadata.nlink() == 1) {
            let mode = if metadata.mode() & 0o100 != 0 { 0o750 } else { 0o640 };
            fs::set_permissions(entry.path(), PermissionsExt::from_mode(mode))?;
            lchown(entry.path(), Some(id), Some(id))?;
        }
    }
    Ok(id)
}

/// Whether a user who is neither an owner nor in a group can get to a file or into a folder.
pub fn is_open_to_all(path: &Path) -> bool {
    let allows = |path: &Path| {
        path.metadata().is_ok_and(|found| found.mode() & if found.is_dir() { 0o001 } else { 0o004 } != 0)
    };
    path.canonicalize().is_ok_and(|real| real.ancestors().chain(path.ancestors()).all(allows))
}
