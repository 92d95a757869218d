//! Decides what a program may read: the system, its own files and its runtime, less every secret.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Program, runtimes};

/// The parts of `/`, `/usr` and `/usr/local` that hold programs and libraries, not anybody's work.
const SYSTEM_PARTS: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
const SYSTEM_OTHER: [&str; 9] = [
    "/nix/store",
    "/gnu/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm/transparent_hugepage",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/etc/pki/tls/openssl.cnf",
];
/// What is read in `/etc`, by name, or by the start of it. The rest may hold passwords and keys.
const SETTINGS: [&str; 15] = [
    "ld.so.*",
    "ld-musl*",
    "passwd",
    "group",
    "nsswitch.conf",
    "localtime",
    "timezone",
    "locale.alias",
    "terminfo",
    "os-release",
    "java*",
    "python*",
    "perl",
    "mono",
    "clang",
];
/// What is left out of any folder of the program's.
const PRIVATE: [&str; 4] = [".git", ".env", ".ssh", ".netrc"];
/// The project's own programs, which know the answers.
const ORACLES: [&str; 2] = ["reference", "harness"];

#[derive(Debug, Default)]
pub struct Access {
    /// Files, and folders with all that is in them.
    pub whole: BTreeSet<PathBuf>,
    /// Folders that hold a secret, in which only the names can be read.
    pub listed: BTreeSet<PathBuf>,
    /// The program itself, and what it needs beside the system and its runtime.
    pub own: BTreeSet<PathBuf>,
    /// The program's `PATH`.
    pub search_path: Vec<PathBuf>,
    pub is_script: bool,
}

impl Access {
    /// `scratch` is the root of all scratch folders.
    pub fn of(program: &Program, allowed: &[PathBuf], secret: &[PathBuf], scratch: &Path) -> Self {
        let needs = runtimes::needs(program);
        let (named, own) = (real(&needs.named), real(&needs.own));
        let mut hidden = real(secret);
        // A program that lives right in a secret folder needs that folder, but never a suite's cases.
        for folder in hidden.intersection(&own).filter(|path| path.is_dir()).cloned().collect::<Vec<_>>() {
            hidden.remove(&folder);
            let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            hidden.extend(real(files.filter(|path| path.extension().is_some_and(|end| end == "toml"))));
        }
        hidden.extend(real(oracles()));
        hidden.insert(scratch.to_owned());
        hidden.extend(real(own.iter().flat_map(|folder| PRIVATE.map(|name| folder.join(name)))));
        // What is being graded is no secret from itself.
        hidden.retain(|path| !named.contains(path));

        let mut access =
            Self { search_path: needs.search_path, is_script: needs.is_script, ..Self::default() };
        for path in real(system().iter().chain(&needs.runtime)) {
            if !hidden.iter().any(|secret| path.starts_with(secret)) {
                access.grant(&path, &hidden);
            }
        }
        // A program's own folder may lie within a secret one, as one student's does in a class.
        for path in own.iter().chain(allowed) {
            access.grant(path, &hidden);
        }
        Self { own, ..access }
    }

    /// Rights cannot be taken away further down, so a folder with a secret is granted entry by entry.
    fn grant(&mut self, path: &Path, hidden: &BTreeSet<PathBuf>) {
        if hidden.contains(path) {
            return;
        }
        if !hidden.iter().any(|secret| secret.starts_with(path)) {
            self.whole.insert(path.to_owned());
            return;
        }
        self.listed.insert(path.to_owned());
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_file()) {
                self.grant(&entry.path(), hidden);
            }
        }
    }
}

/// The paths that exist, with their links followed.
fn real<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> BTreeSet<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

fn system() -> &'static [PathBuf] {
    static PATHS: std::sync::OnceLock<Vec<PathBuf>> = std::sync::OnceLock::new();
    PATHS.get_or_init(|| {
        let roots = ["/", "/usr", "/usr/local"].map(Path::new);
        let parts = roots.into_iter().flat_map(|root| SYSTEM_PARTS.map(|part| root.join(part)));
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            SETTINGS
                .iter()
                .any(|known| known.strip_suffix('*').map_or(name == *known, |s| name.starts_with(s)))
        });
        parts.chain(SYSTEM_OTHER.map(PathBuf::from)).chain(settings.map(|entry| entry.path())).collect()
    })
}

/// The harness, and any `reference` or `harness` beside it or on the search path.
fn oracles() -> Vec<PathBuf> {
    let this = std::env::current_exe().ok();
    let beside = this.as_deref().and_then(Path::parent).map(Path::to_owned);
    let folders =
        runtimes::user_path().into_iter().chain(runtimes::SYSTEM_PATH.map(PathBuf::from)).chain(beside);
    let files = folders.flat_map(|folder| ORACLES.map(|name| folder.join(name)));
    files.filter(|path| path.is_file()).chain(this).collect()
}
