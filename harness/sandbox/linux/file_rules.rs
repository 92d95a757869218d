//! The Landlock rules of one workspace: what can be read, what can be written, and nothing else.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use crate::sandbox::access::Access;
use crate::sandbox::launch::{Failure, check};

/// The newest rights that are asked for. The library leaves out those that a kernel lacks.
const RIGHTS: ABI = ABI::V6;
const WINDOWS_DRIVES: &str = "/mnt";
const DEVICES: [&str; 6] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

/// The version of Landlock that the kernel has.
pub fn version() -> Option<i32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no pointer and makes nothing.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    (version > 0).then_some(version as i32)
}

#[derive(Debug, Default)]
pub struct FileRules {
    ruleset: Option<OwnedFd>,
    /// On a Windows drive in WSL 2, a rule matches only while its path is open.
    _open: Vec<PathFd>,
}

impl FileRules {
    pub fn around(access: &Access, folder: &Path, terminal: &Path) -> Result<Self> {
        let all = AccessFs::from_all(RIGHTS);
        let mut rules = Ruleset::default()
            .handle_access(all)?
            .handle_access(AccessNet::from_all(RIGHTS))?
            .scope(Scope::from_all(RIGHTS))?
            .create()?;
        let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
        let own = [(folder, all & !(AccessFs::MakeChar | AccessFs::MakeBlock)), (terminal, device)];
        let mut open = Vec::new();
        for (path, rights) in own {
            let file = PathFd::new(path)?;
            rules = rules.add_rule(PathBeneath::new(&file, rights))?;
            open.extend(path.starts_with(WINDOWS_DRIVES).then_some(file));
        }
        let others = (DEVICES.iter().map(|path| (Path::new(path), device)))
            .chain(access.whole.iter().map(|path| (path.as_path(), AccessFs::from_read(RIGHTS))))
            .chain(access.listed.iter().map(|path| (path.as_path(), BitFlags::from(AccessFs::ReadDir))));
        for (path, rights) in others {
            if let Ok(file) = PathFd::new(path) {
                rules = rules.add_rule(PathBeneath::new(&file, rights))?;
                open.extend(path.starts_with(WINDOWS_DRIVES).then_some(file));
            }
        }
        let ruleset = Option::<OwnedFd>::from(rules).context("the kernel made no Landlock rules")?;
        Ok(Self { ruleset: Some(ruleset), _open: open })
    }

    /// In the new process: steps inside, for good.
    pub fn enter(&self) -> Result<(), Failure> {
        let Some(rules) = &self.ruleset else { return Ok(()) };
        // SAFETY: the call takes an open descriptor and no pointer.
        check("Landlock", unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })
    }
}
