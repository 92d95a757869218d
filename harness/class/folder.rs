//! The output folder. A file appears in it whole or not at all, so neither a kill nor a full disk
//! can spoil what an earlier run wrote.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

/// What the harness keeps for itself between runs.
pub const STATE: &str = ".harness";

pub const GRADES: &str = "grades.csv";
pub const RESULTS: &str = "results.json";
pub const INDEX: &str = "index.html";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const UPLOAD: &str = "upload.csv";
pub const FEEDBACK: &str = "feedback";
pub const FEEDBACK_ZIP: &str = "feedback.zip";
pub const SOURCES: &str = "sources";
pub const PAGES: &str = "students";

#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    drafts: AtomicUsize,
    _lock: File,
}

/// A file that is being written, and takes its place when it is published.
#[derive(Debug)]
pub struct Draft {
    file: BufWriter<File>,
    temporary: PathBuf,
    target: PathBuf,
}

impl Folder {
    /// Makes the folder or takes it over from an earlier run, and keeps other runs out.
    pub fn open(root: &Path) -> Result<Self> {
        let (state, shown) = (root.join(STATE), root.display());
        let mut ours =
            [GRADES, RESULTS, INDEX, GRADEBOOK, UPLOAD, FEEDBACK, FEEDBACK_ZIP, PAGES, SOURCES].into_iter();
        if let Some(name) = ours.find(|name| !state.exists() && root.join(name).exists()) {
            bail!("{shown} already holds a {name} that the harness did not write. Choose another --out");
        }
        fs::create_dir_all(&state).map_err(|error| unwritten(root, error))?;
        let lock = File::create(state.join("lock")).map_err(|error| unwritten(root, error))?;
        // A run that was just killed may hold the lock a moment longer. Some network drives have no
        // locks, and grading there is still better than refusing.
        let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        let give_up = Instant::now() + Duration::from_secs(1);
        while is_held() {
            if Instant::now() > give_up {
                bail!(
                    "another `harness grade` or `harness review` is writing to {shown}. Try again when it is done"
                );
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let drafts = state.join("drafts");
        let _ = fs::remove_dir_all(&drafts);
        fs::create_dir_all(&drafts).map_err(|error| unwritten(root, error))?;
        Ok(Self { root: root.into(), drafts: AtomicUsize::new(0), _lock: lock })
    }

    /// Grading replaces what is in `sources`. Earlier versions wrote no such folder, so one that is there
    /// already may be the instructor's.
    pub fn claim_sources(&self) -> Result<()> {
        let claim = format!("{STATE}/{SOURCES}");
        if self.path(SOURCES).exists() && !self.path(&claim).exists() {
            bail!(
                "{} was not written by the harness, which needs that name. Move it",
                self.path(SOURCES).display()
            );
        }
        self.write(&claim, b"")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// A file of at most `limit` bytes, unless a link leads out of the folder on the way to it.
    pub fn read_inside(&self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let (path, root) = (self.path(name).canonicalize().ok()?, self.root.canonicalize().ok()?);
        let fits = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= limit);
        (fits && path.starts_with(root)).then(|| fs::read(path).ok())?
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => other.map(Some).with_context(|| format!("cannot read {}", self.path(name).display())),
        }
    }

    pub fn draft(&self, name: &str) -> Result<Draft> {
        let target = self.path(name);
        let temporary = self.path(&format!("{STATE}/drafts/{}", self.drafts.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&temporary).map_err(|error| unwritten(&target, error))?;
        Ok(Draft { file: BufWriter::new(file), temporary, target })
    }

    /// Leaves a file alone if it already holds these bytes.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if fs::read(self.path(name)).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let mut draft = self.draft(name)?;
        draft.add(bytes)?;
        draft.flush()?;
        draft.replace_target()
    }
}

impl Draft {
    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| unwritten(&self.target, error))
    }

    fn flush(&mut self) -> Result<()> {
        self.file.flush().map_err(|error| unwritten(&self.target, error))
    }

    /// Waits until the disk has it.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        // A network drive may say that it is full only now. Some can't sync at all, which is no fault.
        let full = self.file.get_ref().sync_data().err().filter(is_full);
        full.map_or(Ok(()), |error| Err(unwritten(&self.target, error)))
    }

    fn replace_target(&self) -> Result<()> {
        (self.target.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::rename(&self.temporary, &self.target))
            .map_err(|error| unwritten(&self.target, error))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

/// No draft takes its place until all are written, so that files which belong together agree.
pub fn publish(mut drafts: Vec<Draft>) -> Result<()> {
    drafts.iter_mut().try_for_each(Draft::sync)?;
    drafts.iter().try_for_each(Draft::replace_target)
}

pub fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

fn unwritten(path: &Path, error: io::Error) -> anyhow::Error {
    let advice = match () {
        () if is_full(&error) => {
            "The disk is full. Earlier results are whole: free some space, and run the same command again"
        }
        () => "Check that you may write there, or choose another --out",
    };
    anyhow!("cannot write {}: {error}. {advice}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_run_at_a_time() {
        let root = tempfile::tempdir().unwrap();
        let _first = Folder::open(root.path()).unwrap();
        assert!(Folder::open(root.path()).unwrap_err().to_string().contains("another `harness grade`"));
    }

    #[test]
    fn someone_elses_files_are_not_replaced() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join(GRADES), "mine").unwrap();
        assert!(Folder::open(root.path()).unwrap_err().to_string().contains("did not write"));
    }

    #[test]
    fn a_draft_that_is_dropped_changes_nothing() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::open(root.path()).unwrap();
        folder.write("a/b", b"old").unwrap();
        folder.draft("a/b").unwrap().add(&[0; 100_000]).unwrap();
        assert_eq!(folder.read("a/b").unwrap().unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path(STATE).join("drafts")).unwrap().count(), 0);
    }
}
