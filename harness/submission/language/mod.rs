//! What differs between languages, behind one trait. A new language is a file here and a `Language`.

mod c;
mod cpp;
mod diagnostics;
mod java;
mod native;
mod python;

use std::fmt;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::sources::Sources;
use crate::model::language::Language;
use crate::model::transcript::Ending;
use crate::sandbox::{Finished, Program, Runner, Scratch};
use crate::source::files::Files;
use crate::suite::Suite;
pub use native::Native;
pub use python::add_hooks as add_python_hooks;

/// Where a build's products go. No source's name starts with a dot.
const PRODUCTS: &str = ".built";

/// Lists the files of the language in one folder, by their paths from the submission's top.
pub type Listing<'a> = &'a dyn Fn(&str) -> Vec<String>;

pub trait Toolchain: Sync {
    /// Whether a build may read a file of this name.
    fn reads(&self, name: &str) -> bool;

    /// Mends what an editor or a paste has done to a file's text, and keeps its line numbers.
    fn tidy(&self, text: String) -> String;

    /// The files on the disk that the file `from` needs, when it is named alone.
    fn needs(&self, from: &str, text: &str, listing: Listing) -> Vec<String>;

    /// Fills in which other files each file uses.
    fn link(&self, files: &mut Files);

    /// The files that could start a program.
    fn mains<'a>(&self, sources: &'a Sources) -> Vec<&'a str>;

    /// Builds in the empty `folder`. The inner error is the student's: the first errors, safe to show.
    fn build(&self, sources: Sources, folder: &Path, site: Site) -> Result<Result<Compiled, String>>;

    /// Reads the report that a failed run ends with. `file_names` are those of [`Compiled`].
    fn diagnose(&self, output: &str, file_names: &[(String, String)]) -> Option<Diagnosis>;

    /// The tool that is used on this machine, or why there is none.
    fn describe(&self, runner: &Runner) -> Result<String>;
}

pub fn toolchain(language: Language) -> &'static dyn Toolchain {
    match language {
        Language::C => &c::C,
        Language::Cpp => &cpp::Cpp,
        Language::Java => &java::Java,
        Language::Python => &python::Python,
    }
}

#[derive(Debug, Default)]
pub struct Compiled {
    pub program: Program,
    pub notes: Vec<String>,
    /// The name of each source file in a stack trace, with the student's name for it.
    pub file_names: Vec<(String, String)>,
    /// What a C or C++ program can be built again from.
    pub native: Option<Box<Native>>,
}

/// The suite and the machine that a build is for.
#[derive(Debug, Clone, Copy)]
pub struct Site<'a> {
    pub suite: &'a Suite,
    pub runner: &'a Runner,
}

impl Site<'_> {
    /// Runs a build tool in the sandbox.
    fn run(self, tool: &Program, folder: &Path) -> Result<Finished> {
        let finished = self.runner.build(tool, folder, &self.suite.limits)?;
        let said = String::from_utf8_lossy(&finished.output);
        let is_full = said.contains("No space left on device") || said.contains("Disk quota exceeded");
        if is_full && !succeeded(&finished) {
            bail!("the disk is full, so nothing can be compiled. Free some space, or point TMPDIR elsewhere");
        }
        Ok(finished)
    }
}

/// A scratch folder for copies of the sources and what is built from them. It goes when it is dropped.
#[derive(Debug)]
pub struct BuildFolder(Scratch);

impl BuildFolder {
    pub fn new(runner: &Runner) -> Result<Self> {
        let scratch = runner.scratch()?;
        fs::create_dir(scratch.path().join(PRODUCTS)).context("cannot write to the scratch folder")?;
        Ok(Self(scratch))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Why a run failed. It is shown as one sentence.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnosis {
    /// The student's file and line, as `game.c:12`.
    pub place: Option<String>,
    /// What the program did, starting with a verb.
    cause: String,
    /// The same without any value of the run, if it has one.
    general: Option<String>,
}

impl Diagnosis {
    /// `meaning` is what the exception means to a beginner, and `message` is its own text.
    fn of_exception(place: Option<String>, name: &str, meaning: Option<&str>, message: &str) -> Self {
        const MOST_CHARACTERS: usize = 120;
        let general = |message: &str| match meaning {
            Some(meaning) => format!("{meaning} ({name}{message})"),
            None => format!("stops with an error that nothing catches ({name}{message})"),
        };
        let message: String = message.trim().chars().take(MOST_CHARACTERS).collect();
        let cause = general(&if message.is_empty() { message } else { format!(": {message}") });
        Self { place, cause, general: Some(general("")) }
    }

    /// The form that gives away nothing of a hidden case.
    pub fn without_values(self) -> Self {
        Self { place: self.place, cause: self.general.unwrap_or(self.cause), general: None }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "At {place}, the program {}.", self.cause),
            None => write!(f, "The program {}.", self.cause),
        }
    }
}

fn succeeded(finished: &Finished) -> bool {
    finished.ending == Ending::Exited(0)
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .and_then(|()| fs::set_permissions(path, PermissionsExt::from_mode(0o644)))
        .context("cannot copy the source to the scratch folder")
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Every command of this name on the `PATH`, in order.
fn installed(name: &str) -> impl Iterator<Item = PathBuf> {
    super::launch::on_path(name.as_ref())
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
