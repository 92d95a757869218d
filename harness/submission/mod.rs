//! From what was handed in to a program: find it, build it, read its source.

mod build;
mod compiler;
mod diagnostics;
mod gather;
mod launch;
mod source;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::run::{Program, Runner};
use crate::suite::Suite;
use build::Workshop;
use gather::Sources;

/// What the user pointed at.
#[derive(Debug, Clone, Default)]
pub struct Target {
    /// An executable, a command on the `PATH`, a C file or a folder.
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// The source that goes with an executable.
    pub sources: Vec<PathBuf>,
}

/// A program that can be run, and its source where there is one. Dropping it removes what was built.
#[derive(Debug)]
pub struct Submission {
    pub program: Program,
    /// Remarks for the report, such as which of several programs was taken.
    pub notes: Vec<String>,
    workshop: Option<Box<Workshop>>,
}

/// What came of building.
#[derive(Debug)]
pub enum Built {
    Ready(Submission),
    /// The compiler's first errors, safe to show.
    Failed(String),
}

/// What was handed in cannot be graded, and a person has to look at it. Any other error is the machine's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unusable(pub String);

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unusable {}

/// Finds the program, and builds it if it is source.
pub fn prepare(target: &Target, suite: &Suite, runner: &Runner) -> Result<Built> {
    let here = std::env::current_dir().unwrap_or_else(|_| "/".into());
    let path = launch::locate(&target.path, !target.args.is_empty(), &here)?;
    if !path.is_dir() && !gather::is_c_file(&path) {
        let program = launch::executable(&path, &target.path, &target.args, &here)?;
        return Ok(Built::Ready(Submission { program, notes: Vec::new(), workshop: None }));
    }
    if !target.sources.is_empty() {
        bail!(
            "--source goes with an executable, and {} is source itself. To build several files, name their folder",
            target.path.display()
        );
    }
    let mut built = build(Sources::read(std::slice::from_ref(&target.path), suite)?, suite, runner)?;
    if let Built::Ready(submission) = &mut built {
        launch::add_arguments(&mut submission.program, &target.args, &here);
    }
    Ok(built)
}

/// Builds the C file `main` out of `files`, such as a suite's own, with the headers that it includes.
pub fn prepare_files(
    main: &str,
    files: &BTreeMap<String, Vec<u8>>,
    suite: &Suite,
    runner: &Runner,
) -> Result<Built> {
    build(Sources::from_memory(main, files, suite)?, suite, runner)
}

fn build(sources: Sources, suite: &Suite, runner: &Runner) -> Result<Built> {
    let mut workshop = Workshop::new(sources, suite, runner)?;
    Ok(match workshop.build(suite, runner)? {
        Ok(program) => {
            let notes = workshop.notes();
            Built::Ready(Submission { program, notes, workshop: Some(Box::new(workshop)) })
        }
        Err(errors) => Built::Failed(errors),
    })
}

/// The first few of `names`, for a message.
fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
