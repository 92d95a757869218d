//! Builds a submission in a scratch folder, and tells the student's errors from the machine's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::compiler::{Compiler, Job};
use super::diagnostics;
use super::gather::Sources;
use super::gather::units::{self, Units};
use crate::run::{Finished, Program, Runner};
use crate::suite::Suite;
use crate::transcript::Ending;

/// Where the compiler's products go. No source's name starts with a dot.
const PRODUCTS: &str = ".built";

/// A scratch folder that holds clean copies of the sources, and what is built from them.
#[derive(Debug)]
pub struct Workshop {
    /// Removes the folder when it is dropped.
    _scratch: tempfile::TempDir,
    folder: PathBuf,
    compiler: Compiler,
    sources: Sources,
    units: Units,
}

impl Workshop {
    pub fn new(sources: Sources, suite: &Suite, runner: &Runner) -> Result<Self> {
        let units = units::choose(&sources, &suite.build.prefer)?;
        let compiler = Compiler::find()?;
        let scratch = runner.scratch()?;
        let folder = scratch.path().canonicalize()?;
        fs::create_dir(folder.join(PRODUCTS)).context("cannot write to the scratch folder")?;
        for (name, file) in &sources.files {
            write(&folder.join(name), &file.text)?;
        }
        Ok(Self { _scratch: scratch, folder, compiler, sources, units })
    }

    pub fn notes(&self) -> Vec<String> {
        self.units.note.iter().cloned().collect()
    }

    /// The program, or the compiler's first errors.
    pub fn build(&mut self, suite: &Suite, runner: &Runner) -> Result<Result<Program, String>> {
        let first = self.link(&self.units.needed, "program", &[], suite, runner)?;
        if succeeded(&first) {
            return Ok(Ok(self.program("program")));
        }
        let lacking = diagnostics::lacks_a_definition(&first.output);
        if lacking && !self.units.spare.is_empty() {
            let all = [self.units.needed.as_slice(), &self.units.spare].concat();
            if succeeded(&self.link(&all, "program", &[], suite, runner)?) {
                self.units.needed = all;
                return Ok(Ok(self.program("program")));
            }
        }
        self.check_the_machine(&first, suite, runner)?;
        let mut errors = self.errors(&first);
        let has_own_header =
            self.sources.files.iter().any(|(name, file)| name.ends_with(".h") && !file.support);
        if lacking && has_own_header && !self.sources.neighbours.is_empty() {
            errors += "\nOnly one C file was built. If the program has several, name their folder instead.";
        }
        Ok(Err(errors))
    }

    fn link(
        &self,
        inputs: &[String],
        name: &str,
        flags: &[&str],
        suite: &Suite,
        runner: &Runner,
    ) -> Result<Finished> {
        let output = format!("{PRODUCTS}/{name}");
        let flags = [flags, &["-o", &output]].concat();
        self.compiler.run(&Job { inputs, flags: &flags, links: true }, &self.folder, suite, runner)
    }

    fn program(&self, name: &str) -> Program {
        let path = self.folder.join(PRODUCTS).join(name);
        Program { readable: vec![path.clone()], path, ..Program::default() }
    }

    fn errors(&self, finished: &Finished) -> String {
        let errors = diagnostics::first_errors(&finished.output, &self.folder.to_string_lossy());
        let stopped = match finished.ending {
            Ending::Exited(_) | Ending::TooMuchOutput if !errors.is_empty() => return errors,
            Ending::OutOfTime | Ending::Stalled | Ending::Waiting => "ran out of time",
            Ending::OutOfMemory => "ran out of memory",
            Ending::FileTooLarge => "went over the limit on a file's size",
            _ => "stopped",
        };
        format!("error: the compiler {stopped} on this source\n{errors}").trim_end().to_owned()
    }

    /// A failed build counts against the source only if a sound program does build here.
    fn check_the_machine(&self, failed: &Finished, suite: &Suite, runner: &Runner) -> Result<()> {
        let said = String::from_utf8_lossy(&failed.output);
        if said.contains("No space left on device") || said.contains("Disk quota exceeded") {
            bail!("the disk is full, so nothing can be compiled. Free some space, or point TMPDIR elsewhere");
        }
        let name = format!("{PRODUCTS}/sound.c");
        write(&self.folder.join(&name), "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n")?;
        let finished = self.link(&[name], "sound", &[], suite, runner)?;
        if !succeeded(&finished) {
            let advice = match suite.build.flags.is_empty() {
                true => "Check that it and the C library's headers are installed",
                false => "Check the `flags` of the suite's [build] table",
            };
            let (name, errors) = (self.compiler.name(), self.errors(&finished));
            bail!("the compiler {name} cannot build even a correct program. {advice}. It said:\n{errors}");
        }
        Ok(())
    }
}

fn succeeded(finished: &Finished) -> bool {
    finished.ending == Ending::Exited(0)
}

fn write(path: &Path, text: &str) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text))
        .context("cannot copy the source to the scratch folder")
}
