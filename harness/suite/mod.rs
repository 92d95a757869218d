//! Suites: their format, and how they are found, read and checked.

pub mod build;
pub mod limits;
pub mod source_check;

use std::collections::BTreeMap;
use std::path::PathBuf;

/// A suite, read whole and checked.
#[derive(Debug, Clone, Default)]
pub struct Suite {
    pub name: String,
    /// The rules, in the order in which they are graded.
    pub rules: Vec<Rule>,
    pub limits: limits::Limits,
    pub build: build::Build,
    /// Every file of the suite by its relative path, `suite.toml` among them.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The folders that it was read from, which no submission may read.
    pub folders: Vec<PathBuf>,
}

/// One thing that is graded.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    pub id: String,
    pub text: String,
    pub points: f64,
    pub source: Option<source_check::SourceCheck>,
}

impl Suite {
    /// Opens a built-in suite by its name, or another by its folder or file.
    pub fn open(_name_or_path: &str) -> anyhow::Result<Self> {
        anyhow::bail!("suites cannot be read yet")
    }

    /// Changes whenever anything that decides a mark does.
    pub fn fingerprint(&self) -> String {
        String::new()
    }

    /// The suite as a folder that stands alone, with `suite.toml` at its root.
    pub fn standalone(&self) -> BTreeMap<String, Vec<u8>> {
        self.files.clone()
    }
}
