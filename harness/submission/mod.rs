//! From what was handed in to a program: find it, build it, read its source.

mod build;
mod compiler;
mod diagnostics;
pub mod gather;
mod launch;
pub mod sanitizer;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::sandbox::{Program, Runner};
use crate::source::outline::Outline;
use crate::suite::Suite;
use build::Workshop;
use gather::Sources;
pub use launch::elf::Elf;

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
    outline: Option<Box<Outline>>,
    /// Where it was built, unless it came as an executable.
    workshop: Option<Box<Workshop>>,
}

impl Submission {
    /// What the source is made of, if there is any.
    pub fn outline(&self) -> Option<&Outline> {
        self.outline.as_deref()
    }

    /// The same program built with the sanitizers, for [`sanitizer::explain`]. It is built once.
    /// `None` for a ready executable, and where the compiler has no sanitizers.
    pub fn sanitized(&self, suite: &Suite, runner: &Runner) -> Result<Option<Program>> {
        let Some(workshop) = &self.workshop else { return Ok(None) };
        Ok(workshop.sanitized(suite, runner)?.map(|mut program| {
            program.args.clone_from(&self.program.args);
            program.readable.extend_from_slice(&self.program.readable);
            program
        }))
    }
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
        let outline = outline_of(&target.sources, suite, runner)?;
        return Ok(Built::Ready(Submission { program, notes: Vec::new(), outline, workshop: None }));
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
        if let Some(workshop) = &submission.workshop {
            submission.outline = Some(Box::new(workshop.outline(suite, runner)?));
        }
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
            Built::Ready(Submission { program, notes, outline: None, workshop: Some(Box::new(workshop)) })
        }
        Err(errors) => Built::Failed(errors),
    })
}

/// The outline of the source that goes with an executable.
fn outline_of(paths: &[PathBuf], suite: &Suite, runner: &Runner) -> Result<Option<Box<Outline>>> {
    if paths.is_empty() {
        return Ok(None);
    }
    for path in paths {
        if !path.exists() {
            bail!("--source {} does not exist. Name the program's C file, or its folder", path.display());
        }
        if !path.is_dir() && !gather::is_includable(&path.to_string_lossy()) {
            bail!(
                "--source {} is not a C file. The source rules read only C, so leave it out",
                path.display()
            );
        }
    }
    let workshop = Workshop::new(Sources::read(paths, suite)?, suite, runner)?;
    Ok(Some(Box::new(workshop.outline(suite, runner)?)))
}

/// The first few of `names`, for a message.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
