//! Where one run at a time takes place: a folder, a terminal, and the file rules around the two.
//!
//! Setting these up costs as much as a short run, so a workspace serves the same program again for as
//! long as that leaves its folder empty.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::janitor::{self, GroupSlot};
use super::system::FileRules;
use super::terminal::Terminal;
use super::user::{self, User};
use super::{Ready, Scratch, environment};

#[derive(Debug)]
pub struct Workspace {
    pub folder: PathBuf,
    pub terminal: Terminal,
    pub file_rules: FileRules,
    pub environment: Vec<CString>,
    pub slot: GroupSlot,
    /// Who the run is, if not the harness's own user.
    pub user: Option<User>,
    _owned: Option<Scratch>,
}

impl Workspace {
    pub fn new(ready: &Ready) -> Result<Self> {
        let scratch = Scratch::new()?;
        let workspace = Self::around(scratch.path(), ready)?;
        Ok(Self { _owned: Some(scratch), ..workspace })
    }

    /// A workspace in a folder that stays the caller's.
    pub fn around(folder: &Path, ready: &Ready) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| format!("cannot use {}", folder.display()))?;
        let terminal = Terminal::open().context("cannot open a pseudo-terminal")?;
        let file_rules = ready.system.file_rules(&ready.access, &folder, terminal.path());
        let root = janitor::get()?.root();
        let user =
            ready.system.changes_user().then(|| User::of(&folder, &ready.program.path, &ready.access, root));
        let user = user.transpose().context("cannot hand a scratch folder to another user")?.flatten();
        if let Some(user) = &user {
            // Only a program that opens /dev/stdin needs this, and gVisor may refuse it.
            let _ = std::os::unix::fs::fchown(terminal.slave(), Some(user.id), None);
        }
        Ok(Self {
            user,
            file_rules: file_rules.context("cannot set up the sandbox; --no-sandbox runs without it")?,
            environment: environment::clean(&ready.program, &ready.access.search_path, &folder)?,
            slot: janitor::get()?.slot(),
            folder,
            terminal,
            _owned: None,
        })
    }

    /// Puts a case's files in the folder.
    pub fn put_files(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        for (name, bytes) in files {
            let inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            ensure!(Path::new(name).components().all(inside), "a case's file `{name}` is outside its folder");
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot write a case's file `{name}`"))?;
        }
        if self.user.is_some() && !files.is_empty() {
            user::hand_over(&self.folder).context("cannot hand a case's files to another user")?;
        }
        Ok(())
    }

    /// Reads those of `names` that the program left as ordinary files, each up to `most` bytes.
    pub fn collect(&self, names: &[String], most: u64) -> BTreeMap<String, Vec<u8>> {
        let read = |name: &String| {
            // The program has ended, so nothing can change between this check and the read.
            let path = self.folder.join(name);
            let is_plain = |real: PathBuf| real == path && real.starts_with(&self.folder) && real.is_file();
            path.canonicalize().is_ok_and(is_plain).then_some(())?;
            let mut bytes = Vec::new();
            fs::File::open(&path).ok()?.take(most).read_to_end(&mut bytes).ok()?;
            Some((name.clone(), bytes))
        };
        names.iter().filter_map(read).collect()
    }

    /// Says whether the workspace is now as good as new.
    pub fn make_fresh(&self) -> bool {
        // Other systems revoke a terminal when its session ends.
        cfg!(target_os = "linux") && self.is_bare() && self.terminal.reset().is_ok()
    }

    pub fn is_bare(&self) -> bool {
        fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none())
    }
}
