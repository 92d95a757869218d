//! From what was handed in to a program: find it, build it, read its source.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::run::{Program, Runner};
use crate::suite::Suite;

/// What the user pointed at.
#[derive(Debug, Clone, Default)]
pub struct Target {
    /// An executable, a command on the `PATH`, a C file or a folder.
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// The source that goes with an executable.
    pub sources: Vec<PathBuf>,
}

/// A program that can be run, and its source where there is one.
#[derive(Debug)]
pub struct Submission {
    pub program: Program,
}

/// What came of building.
#[derive(Debug)]
pub enum Built {
    Ready(Submission),
    /// The compiler's first errors, safe to show.
    Failed(String),
}

/// Finds the program, and builds it if it is source.
pub fn prepare(_target: &Target, _suite: &Suite, _runner: &Runner) -> Result<Built> {
    bail!("submissions cannot be built yet")
}
