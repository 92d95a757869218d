//! Builds a submission in a scratch folder, and tells the student's errors from the machine's.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use super::compiler::{Compiler, Job};
use super::gather::Sources;
use super::gather::units::{self, Units};
use super::{diagnostics, sanitizer};
use crate::model::transcript::Ending;
use crate::sandbox::{Finished, Program, Runner};
use crate::source::{self, outline::Outline};
use crate::suite::Suite;

/// Where the compiler's products go. No source's name starts with a dot.
const PRODUCTS: &str = ".built";

/// The most that one file may grow to when its macros and headers are expanded.
const MAX_PREPROCESSED_BYTES: u64 = 4 << 20;

/// A scratch folder that holds clean copies of the sources, and what is built from them.
#[derive(Debug)]
pub struct Workshop {
    /// Removes the folder when it is dropped.
    _scratch: crate::sandbox::Scratch,
    folder: PathBuf,
    compiler: Compiler,
    sources: Sources,
    units: Units,
    /// Whether a build with the sanitizers worked, once it has been tried.
    has_sanitized: Mutex<Option<bool>>,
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
        Ok(Self { _scratch: scratch, folder, compiler, sources, units, has_sanitized: Mutex::new(None) })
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

    /// Preprocesses and parses the student's files.
    pub fn outline(&self, suite: &Suite, runner: &Runner) -> Result<Outline> {
        let unreadable = |why: String| Ok(Outline { unreadable: Some(why), ..Outline::default() });
        let output = format!("{PRODUCTS}/preprocessed");
        let mut texts = Vec::new();
        for unit in &self.units.needed {
            let job = Job {
                inputs: std::slice::from_ref(unit),
                flags: &["-E", "-dD", "-dI", "-o", &output],
                links: false,
            };
            let finished = self.compiler.run(&job, &self.folder, suite, runner)?;
            if !succeeded(&finished) {
                self.check_the_machine(&finished, suite, runner)?;
                return unreadable(self.errors(&finished).lines().next().unwrap_or_default().into());
            }
            let path = self.folder.join(&output);
            if path.metadata()?.len() > MAX_PREPROCESSED_BYTES {
                return unreadable(format!("{unit} is too large once its macros are expanded"));
            }
            texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
        source::outline(&self.sources, &texts)
    }

    pub fn sanitized(&self, suite: &Suite, runner: &Runner) -> Result<Option<Program>> {
        let mut worked = self.has_sanitized.lock().unwrap_or_else(PoisonError::into_inner);
        if worked.is_none() {
            let root = self.folder.join(sanitizer::ROOT);
            if !root.is_symlink() {
                std::os::unix::fs::symlink("..", root).context("cannot write to the scratch folder")?;
            }
            let inputs: Vec<String> =
                self.units.needed.iter().map(|name| format!("{}/{name}", sanitizer::ROOT)).collect();
            // Older runtimes collide at random with a program that is loaded at a random address.
            let fixed: &[&str] = if cfg!(target_os = "linux") { &["-no-pie"] } else { &[] };
            let links = |common: &str| {
                let flags = [sanitizer::FLAGS, fixed, &[common]].concat();
                self.link(&inputs, "sanitized", &flags, suite, runner).map(|finished| succeeded(&finished))
            };
            // Global arrays are watched only without -fcommon, which few programs need.
            *worked = Some(links("-fno-common")? || links("-fcommon")?);
        }
        let env = sanitizer::ENVIRONMENT.map(|(name, value)| (name.into(), value.into())).into();
        Ok((*worked == Some(true)).then(|| Program { env, sanitized: true, ..self.program("sanitized") }))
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
        let folder = self.folder.to_string_lossy();
        let errors = diagnostics::first_errors(&finished.output, &folder, |name| self.first_mention(name));
        let stopped = match finished.ending {
            Ending::Exited(_) | Ending::TooMuchOutput if !errors.is_empty() => return errors,
            Ending::OutOfTime | Ending::Stalled | Ending::Waiting => "ran out of time",
            Ending::OutOfMemory => "ran out of memory",
            Ending::FileTooLarge => "went over the limit on a file's size",
            _ => "stopped",
        };
        format!("error: the compiler {stopped} on this source\n{errors}").trim_end().to_owned()
    }

    /// The file and line where a name first stands in the program.
    fn first_mention(&self, name: &str) -> Option<String> {
        let mut files = self.units.needed.iter().flat_map(|unit| units::reach(&self.sources, unit));
        files.find_map(|file| {
            let tokens = source::lex::live_tokens(&self.sources.files[file].text);
            Some(format!("{file}:{}", tokens.iter().find(|token| token.text == name)?.line))
        })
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
