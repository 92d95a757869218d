//! The instructor's download, zipped or not, as one list of entries that are read on demand.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use super::extract::{self, Format};
use super::tree::{Limits, Tree};
use super::{Kind, disk, paths};
use crate::sandbox::Scratch;

/// For a download that is a tar. A zip is never unpacked as a whole.
const TAR: Limits = Limits { megabytes: 4096, files: 500_000 };

/// One file or folder of a download.
#[derive(Debug, Clone)]
pub struct Entry {
    /// With `/` between its parts, and not yet known to be safe.
    pub path: String,
    pub kind: Kind,
    origin: Origin,
}

#[derive(Debug, Clone)]
enum Origin {
    Zip(usize),
    Disk(PathBuf),
}

/// An open download, shared by the threads that grade it.
pub struct Download {
    /// Without the clutter that systems and editors leave.
    pub entries: Vec<Entry>,
    /// It came as an archive, where one folder around everything is usual.
    pub packed: bool,
    zip: Option<Mutex<ZipArchive<BufReader<File>>>>,
    /// A tar can't be read out of order, so it is unpacked here first.
    _unpacked: Option<Scratch>,
}

impl Download {
    /// Opens a folder, a zip or a tar. `except` holds resolved paths that are nobody's submission.
    pub fn open(path: &Path, except: &[PathBuf], scratch: impl FnOnce() -> Result<Scratch>) -> Result<Self> {
        let shown = path.display();
        let resolved = path.canonicalize().with_context(|| format!("cannot open {shown}"))?;
        if resolved.is_dir() {
            let entries = list(&resolved, except).with_context(|| format!("cannot read {shown}"))?;
            return Ok(Self { entries, packed: false, zip: None, _unpacked: None });
        }
        match extract::format_of(&resolved).with_context(|| format!("cannot read {shown}"))? {
            Some(Format::Zip) => Self::from_zip(&resolved)
                .with_context(|| format!("{shown} is damaged or incomplete; download it again")),
            Some(Format::Gz) => {
                bail!("cannot unpack {shown}: it is one compressed file, and not a tar of submissions")
            }
            Some(format) => {
                let folder = scratch()?;
                extract::extract(&resolved, format, "", "", &mut Tree::new(folder.path(), TAR))
                    .with_context(|| format!("cannot unpack {shown}"))?;
                let entries = list(folder.path(), &[])?;
                Ok(Self { entries, packed: true, zip: None, _unpacked: Some(folder) })
            }
            None => bail!(
                "{shown} is not a folder, a zip or a tar.gz. Give the class's download, or the folder that \
                 you unpacked it to. To grade one program, use `harness run`"
            ),
        }
    }

    fn from_zip(path: &Path) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let (path, kind) = extract::describe(&zip, index)?;
            // A student whose folder holds nothing but clutter still gets a row.
            let kept = paths::before_clutter(&path);
            let kind = if kept == path { kind } else { Kind::Folder };
            if !kept.is_empty() && entries.last().is_none_or(|last: &Entry| last.path != kept) {
                entries.push(Entry { path: kept, kind, origin: Origin::Zip(index) });
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { entries, packed: true, zip: Some(Mutex::new(zip)), _unpacked: None })
    }

    /// Hands the bytes of an entry to `use_it`.
    pub fn read<T>(&self, entry: usize, use_it: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match (&self.entries[entry].origin, &self.zip) {
            (Origin::Disk(path), _) => Ok(use_it(&mut File::open(path)?)),
            (Origin::Zip(index), Some(zip)) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                Ok(use_it(&mut zip.by_index(*index)?))
            }
            (Origin::Zip(_), None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn list(root: &Path, except: &[PathBuf]) -> io::Result<Vec<Entry>> {
    let entry = |(path, kind, on_disk)| Entry { path, kind, origin: Origin::Disk(on_disk) };
    Ok(disk::list(root, except)?.into_iter().map(entry).collect())
}

#[cfg(test)]
impl Download {
    /// A zipped download of these files. A name that ends in `/` is a folder.
    pub fn of(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, super::zip(files)).unwrap();
        Self::from_zip(file.path()).unwrap()
    }
}
