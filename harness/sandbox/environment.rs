//! The clean environment: the same on every machine, with none of the user's secrets.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Program;

const FIXED: [(&str, &str); 5] = [
    // Libraries then leave out colour and cursor movement, and `clear` prints nothing.
    ("TERM", "dumb"),
    ("LANG", if cfg!(target_os = "linux") { "C.UTF-8" } else { "en_US.UTF-8" }),
    ("TZ", "UTC0"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
];

/// These choose among installed toolchains.
const PASSED_ON: [&str; 5] = ["JAVA_HOME", "PYENV_VERSION", "RBENV_VERSION", "DEVELOPER_DIR", "SDKROOT"];

pub fn clean(program: &Program, search_path: &[PathBuf], folder: &Path) -> Result<Vec<CString>> {
    let mut all: BTreeMap<&str, OsString> = FIXED.iter().map(|(name, value)| (*name, value.into())).collect();
    all.extend(PASSED_ON.iter().filter_map(|name| Some((*name, std::env::var_os(name)?))));
    all.insert("PATH", std::env::join_paths(search_path)?);
    all.insert("HOME", folder.into());
    all.insert("TMPDIR", folder.into());
    all.extend(program.env.iter().map(|(name, value)| (name.as_str(), value.into())));
    // The leak checker traces its own process, which the sandbox forbids. An executable may have been
    // built with it unknown to the harness.
    all.entry("ASAN_OPTIONS").and_modify(|options| options.push(":")).or_default().push("detect_leaks=0");
    all.into_iter()
        .map(|(name, value)| {
            CString::new([name.as_bytes(), b"=", &value.into_vec()].concat())
                .with_context(|| format!("the variable {name} holds a NUL byte"))
        })
        .collect()
}
