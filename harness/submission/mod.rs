//! From what was handed in to a program: find it, build it, read its source.

mod error;
mod gather;
mod language;
mod launch;
mod player;
mod sources;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::model::language::Language;
use crate::model::transcript::Ending;
use crate::sandbox::{Program, Runner};
use crate::source::examples::{Calls, Returned};
use crate::source::outline::Outline;
use crate::suite::Suite;
pub use error::{Unusable, some_of};
pub use language::Diagnosis;
use language::{BuildFolder, Compiled, Native, Site};
pub use launch::elf::Elf;
pub use player::Player;
use sources::Sources;

/// What the user pointed at.
#[derive(Debug, Clone, Default)]
pub struct Target {
    /// An executable, a command on the `PATH`, a source file or a folder.
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// The source that goes with an executable.
    pub sources: Vec<PathBuf>,
    /// In a folder with several programs, the file that starts the one to grade: its name, or the end of its path.
    pub main: Option<String>,
}

/// A program that can be run, and its source where there is one. Dropping it removes what was built.
#[derive(Debug)]
pub struct Submission {
    pub program: Program,
    /// Remarks for the report, such as which of several programs was taken.
    pub notes: Vec<String>,
    /// What it was built from. `None` if it came as an executable or a command.
    pub language: Option<Language>,
    /// The name of each source file in a stack trace, with the student's name for it.
    file_names: Vec<(String, String)>,
    native: Option<Box<Native>>,
    _folder: Option<BuildFolder>,
}

/// What came of building.
#[derive(Debug)]
pub enum Built {
    Ready(Submission),
    /// The compiler's first errors, safe to show.
    Failed(String),
}

impl Submission {
    /// What the C source is made of, if there is any.
    pub fn outline(&self) -> Option<&Outline> {
        self.native.as_ref()?.outline.as_ref()
    }

    /// The same program built with the sanitizers. It is built once.
    /// `None` unless it was built from C or C++, by a compiler that has them.
    pub fn sanitized(&self, suite: &Suite, runner: &Runner) -> Result<Option<Program>> {
        let Some(native) = self.native.as_ref().filter(|_| self.language.is_some()) else { return Ok(None) };
        Ok(native.sanitized(Site { suite, runner })?.map(|mut program| {
            program.args.clone_from(&self.program.args);
            program.readable.extend_from_slice(&self.program.readable);
            program
        }))
    }

    /// Calls functions of the C source. There is a result for each call, up to the first that does not return.
    pub fn call(&self, calls: &[Calls], suite: &Suite, runner: &Runner) -> Result<Vec<Vec<Returned>>> {
        match self.native.as_ref().filter(|_| !calls.is_empty()) {
            Some(native) => native.call(calls, Site { suite, runner }),
            None => Ok(Vec::new()),
        }
    }

    /// The uncaught exception or the sanitizer's report at the end of `output`, in plain words.
    pub fn diagnose(&self, output: &[u8], ending: Ending) -> Option<Diagnosis> {
        // An interpreter may have been named as a command, so each language looks for its own report.
        let languages = self.language.map_or(Language::ALL.into(), |language| vec![language]);
        let output = crate::model::visible::visible(output).replace("\\r\n", "\n");
        let read = |language| language::toolchain(language).diagnose(&output, &self.file_names);
        languages.into_iter().filter(|_| ending != Ending::Exited(0)).find_map(read)
    }
}

/// Whether a build may read a file of this name: a source file or a header, in any language.
pub fn is_source(name: &str) -> bool {
    Language::ALL.into_iter().any(|language| language::toolchain(language).reads(name))
}

/// The tool that builds a language on this machine, in words, or why there is none.
pub fn describe_toolchain(language: Language, runner: &Runner) -> Result<String> {
    language::toolchain(language).describe(runner)
}

/// Finds the program, and builds it if it is source.
pub fn prepare(target: &Target, suite: &Suite, runner: &Runner) -> Result<Built> {
    let site = Site { suite, runner };
    let here = std::env::current_dir().unwrap_or_else(|_| "/".into());
    let path = launch::locate(&target.path, !target.args.is_empty(), &here)?;
    if !path.is_dir() && (Language::of(&path).is_none() || starts_by_itself(&path, suite)) {
        return executable(&path, target, &here, site).map(Built::Ready);
    }
    if !target.sources.is_empty() {
        bail!(
            "--source goes with an executable, and {} is source itself. To build several files, name their folder",
            target.path.display()
        );
    }
    let (sources, note) = gather::submission(&target.path, target.main.as_deref(), suite)?;
    let mut built = build(sources, site)?;
    if let Built::Ready(submission) = &mut built {
        launch::add_own_arguments(&mut submission.program, &target.args, &here);
        submission.notes.extend(note);
        if let Some(native) = &mut submission.native {
            native.read_outline(site)?;
            submission.notes.extend(native.unset_variables());
            submission.notes.extend(native.flushed_input());
        }
    }
    Ok(built)
}

/// Builds the source file `main` out of `files`, such as a suite's own, with those that it uses.
pub fn prepare_files(
    main: &str,
    files: &BTreeMap<String, Vec<u8>>,
    suite: &Suite,
    runner: &Runner,
) -> Result<Built> {
    build(gather::from_memory(main, files, suite)?, Site { suite, runner })
}

fn build(sources: Sources, site: Site) -> Result<Built> {
    let (language, folder) = (sources.language, BuildFolder::new(site.runner)?);
    Ok(match language::toolchain(language).build(sources, folder.path(), site)? {
        Ok(Compiled { program, notes, file_names, native }) => Built::Ready(Submission {
            program,
            notes,
            language: Some(language),
            file_names,
            native,
            _folder: Some(folder),
        }),
        Err(errors) => Built::Failed(errors),
    })
}

/// A script with a `#!` line and a run bit has chosen its own interpreter, and runs where it lies.
fn starts_by_itself(path: &Path, suite: &Suite) -> bool {
    Language::of(path) == Some(Language::Python)
        && suite.build.takes(Language::Python)
        && launch::starts(path)
}

fn executable(path: &Path, target: &Target, here: &Path, site: Site) -> Result<Submission> {
    let (mut program, is_python) = launch::executable(path, &target.path, &target.args, here)?;
    for path in &target.sources {
        if !path.exists() {
            bail!("--source {} does not exist. Name the program's C file, or its folder", path.display());
        }
        if !path.is_dir() && !language::toolchain(Language::C).reads(&path.to_string_lossy()) {
            bail!(
                "--source {} is not a C file. The source rules read only C, so leave it out",
                path.display()
            );
        }
    }
    let (mut native, mut folder) = (None, None);
    if is_python {
        language::add_python_hooks(&mut program, site.runner)?;
    }
    if !target.sources.is_empty() {
        let sources = gather::in_language(&target.sources, Language::C, site.suite)?;
        let mut read = Native::new(sources, folder.insert(BuildFolder::new(site.runner)?).path(), site)?;
        read.read_outline(site)?;
        native = Some(Box::new(read));
    }
    let (notes, file_names) = Default::default();
    Ok(Submission { program, notes, language: None, file_names, native, _folder: folder })
}
