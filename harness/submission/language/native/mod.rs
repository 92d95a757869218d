//! Builds C and C++, and tells the student's errors from the machine's.

mod calls;
mod compiler;
pub mod includes;
pub mod sanitizer;
mod stamp;
mod supplied;
pub mod units;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use super::{Compiled, PRODUCTS, Site, diagnostics, succeeded, write};
use crate::model::language::Language;
use crate::sandbox::{Finished, Program};
use crate::source::examples::{self, Calls};
use crate::source::files::reach;
use crate::source::lex::Token;
use crate::source::outline::Outline;
use crate::source::{self, unset};
use crate::submission::sources::Sources;
pub use compiler::Compiler;
use compiler::Job;
use supplied::Supplied;
use units::Units;

/// The most that one file may grow to when its macros and headers are expanded.
const MAX_PREPROCESSED_BYTES: u64 = 4 << 20;
/// More notes about unset variables than this are not read.
const MOST_UNSET: usize = 3;

pub type Flags = Vec<&'static str>;

/// Clean copies of the sources in a folder, and what it takes to build them.
#[derive(Debug)]
pub struct Native {
    folder: PathBuf,
    compiler: Compiler,
    sources: Sources,
    units: Units,
    supplied: Supplied,
    /// The flags of the newer standard that the source turned out to need.
    dialect: Flags,
    /// What the C source is made of, once it has been read.
    pub outline: Option<Outline>,
    /// The calls of single functions that the program itself can make.
    built_in_calls: Vec<Calls>,
    /// Whether a build with the sanitizers worked, once it has been tried.
    has_sanitized: Mutex<Option<bool>>,
}

impl Native {
    pub fn new(sources: Sources, folder: &Path, site: Site) -> Result<Self> {
        let units = units::choose(&sources, &site.suite.build.prefer)?;
        let compiler = Compiler::find(sources.language)?;
        for (name, file) in &sources.files {
            write(&folder.join(name), &file.text)?;
        }
        let used = units.needed.iter().chain(&units.spare).flat_map(|unit| reach(&sources.files, unit));
        let supplied = Supplied::new(&sources.files, &used.collect(), &compiler, folder, site)?;
        let (dialect, outline, built_in_calls, has_sanitized) = Default::default();
        Ok(Self {
            folder: folder.into(),
            compiler,
            sources,
            units,
            supplied,
            dialect,
            outline,
            built_in_calls,
            has_sanitized,
        })
    }

    /// `newer` gives, for the errors of a failed build, the flags of a newer standard that may mend it.
    pub fn build(mut self, site: Site, newer: fn(&str) -> Flags) -> Result<Result<Compiled, String>> {
        if !self.link_with_examples(site)?
            && let Some(errors) = self.link_until_mended(site, newer)?
        {
            return Ok(Err(errors));
        }
        let notes = self.units.note.iter().chain(&self.supplied.note).cloned().collect();
        let program = self.program("program");
        Ok(Ok(Compiled { program, notes, file_names: Vec::new(), native: Some(Box::new(self)) }))
    }

    /// Builds the program with the calls of the suite's examples in it, which saves a second build. Says whether that
    /// worked. A suite's own flags rule it out, because they may make an error of a function that is never called.
    fn link_with_examples(&mut self, site: Site) -> Result<bool> {
        let checks = site.suite.all_rules.iter().filter_map(|rule| rule.source.as_ref());
        if checks.clone().all(|check| check.examples.is_empty()) || !site.suite.build.flags.is_empty() {
            return Ok(false);
        }
        let Some(outline) = self.parse(site)?.filter(|it| it.unreadable.is_none()) else { return Ok(false) };
        let calls: Vec<Calls> = checks.flat_map(|check| examples::wanted(check, &outline)).collect();
        let is_built = self.link_with_caller(&calls, "program", site)?;
        if is_built {
            (self.outline, self.built_in_calls) = (Some(outline), calls);
        }
        Ok(is_built)
    }

    /// Builds again for as long as a stand-in, a spare file or a newer standard may help. Gives the errors if none does.
    fn link_until_mended(&mut self, site: Site, newer: fn(&str) -> Flags) -> Result<Option<String>> {
        let has_standard = self.compiler.own_flags(site.suite).any(|flag| flag.starts_with("-std="));
        let mut last = self.link(&self.units.needed, "program", &[], site)?;
        let (mut shown, own_units) = (last.clone(), self.units.needed.len());
        while !succeeded(&last) {
            let lacking = diagnostics::lacks_a_definition(&last.output);
            let errors = String::from_utf8_lossy(&last.output);
            let mut more = newer(&errors);
            more.retain(|flag| !has_standard && !lacking && !self.dialect.contains(flag));
            let stood_in = self.supplied.stand_in(&errors, &self.compiler, &self.folder, site)?;
            let adds_spare = !stood_in && lacking && !self.units.spare.is_empty();
            if adds_spare {
                self.units.needed.append(&mut self.units.spare);
            } else if !stood_in && (more.is_empty() || !diagnostics::ended_by_itself(&last)) {
                return self.failure(&shown, site).map(Some);
            } else if !stood_in {
                self.dialect.append(&mut more);
            }
            last = self.link(&self.units.needed, "program", &[], site)?;
            // The errors of a spare file are not shown: it may be no part of the program.
            if self.units.needed.len() == own_units {
                shown = last.clone();
            }
        }
        Ok(None)
    }

    fn failure(&self, failed: &Finished, site: Site) -> Result<String> {
        self.check_the_machine(site)?;
        let mut errors = self.errors(failed);
        let has_own_header =
            self.sources.files.iter().any(|(name, file)| Language::of(name).is_none() && !file.support);
        if diagnostics::lacks_a_definition(&failed.output)
            && has_own_header
            && !self.sources.neighbours.is_empty()
        {
            let language = self.sources.language;
            errors += &format!(
                "\nOnly one {language} file was built. If the program has several, name their folder instead."
            );
        }
        Ok(errors)
    }

    /// Fills in the outline, unless the build has.
    pub fn read_outline(&mut self, site: Site) -> Result<()> {
        if self.outline.is_none() {
            self.outline = self.parse(site)?;
        }
        Ok(())
    }

    /// Preprocesses and parses the student's files, if they are C.
    fn parse(&self, site: Site) -> Result<Option<Outline>> {
        if self.sources.language != Language::C {
            return Ok(None);
        }
        let unreadable = |why: String| Ok(Some(Outline { unreadable: Some(why), ..Outline::default() }));
        let output = format!("{PRODUCTS}/preprocessed");
        let flags = [&self.flags(), &["-E", "-dD", "-dI", "-o", &output][..]].concat();
        let mut texts = Vec::new();
        for unit in &self.units.needed {
            let job = Job { inputs: std::slice::from_ref(unit), flags: &flags, objects: None };
            let finished = self.compiler.run(&job, &self.folder, site)?;
            if !succeeded(&finished) {
                self.check_the_machine(site)?;
                return unreadable(self.errors(&finished).lines().next().unwrap_or_default().into());
            }
            let path = self.folder.join(&output);
            if path.metadata()?.len() > MAX_PREPROCESSED_BYTES {
                return unreadable(format!("{unit} is too large once its macros are expanded"));
            }
            texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
        source::outline(&self.sources.files, &texts).map(Some)
    }

    /// A note for each variable that is read before it is set. C++ has no outline, so its text is read.
    pub fn unset_variables(&self) -> Vec<String> {
        let own = self.units.needed.iter().filter(|name| !self.sources.files[*name].support);
        let in_cpp = || own.flat_map(|name| unset::in_cpp(name, &self.sources.files[name].text)).collect();
        let here = match self.compiler.zeroes() {
            true => "It was 0 here, but on another machine it can be anything.",
            false => {
                "This compiler cannot set it to 0, so the marks may differ on a machine with GCC 12 or later."
            }
        };
        let note = |found: unset::Unset| {
            let is = if found.is_certain { "is" } else { "can be" };
            format!("At {}, `{}` {is} read before it is given a value. {here}", found.place, found.name)
        };
        let all: Vec<_> = self.outline.as_ref().map_or_else(in_cpp, |outline| outline.unset.clone());
        all.into_iter().take(MOST_UNSET).map(note).collect()
    }

    /// A note on the first `fflush(stdin)`, which empties the input only on Windows.
    pub fn flushed_input(&self) -> Option<String> {
        let files = &self.sources.files;
        let mut own =
            self.units.needed.iter().flat_map(|unit| reach(files, unit)).filter(|name| !files[*name].support);
        own.find_map(|name| {
            let tokens = source::lex::live_tokens(&files[name].text);
            let is_call = |three: &&[Token]| three.iter().map(|token| token.text).eq(["fflush", "(", "stdin"]);
            let line = tokens.windows(3).find(is_call)?[0].line;
            Some(format!(
                "At {name}:{line}, `fflush(stdin)` throws no input away on Linux, so the rest of a line is read at the next prompt. \
                 To skip the rest, write `for (int c = 0; c != '\\n' && c != EOF;) c = getchar();`."
            ))
        })
    }

    pub fn sanitized(&self, site: Site) -> Result<Option<Program>> {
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
                self.link(&inputs, "sanitized", &flags, site).map(|finished| succeeded(&finished))
            };
            // Global arrays are watched only without -fcommon, which few programs need.
            *worked = Some(links("-fno-common")? || links("-fcommon")?);
        }
        let env = sanitizer::ENVIRONMENT.map(|(name, value)| (name.into(), value.into())).into();
        Ok((*worked == Some(true)).then(|| Program { env, sanitized: true, ..self.program("sanitized") }))
    }

    fn flags(&self) -> Vec<&str> {
        self.supplied.flags.iter().map(String::as_str).chain(self.dialect.iter().copied()).collect()
    }

    fn link(&self, inputs: &[String], name: &str, flags: &[&str], site: Site) -> Result<Finished> {
        let output = format!("{PRODUCTS}/{name}");
        let flags = [&self.flags(), flags, &["-o", &output]].concat();
        self.compiler.run(
            &Job { inputs, flags: &flags, objects: Some(&self.supplied.objects) },
            &self.folder,
            site,
        )
    }

    fn program(&self, name: &str) -> Program {
        let path = self.folder.join(PRODUCTS).join(name);
        let has_hooks = self.supplied.has_hooks;
        let fixes_entropy = has_hooks && cfg!(target_os = "linux");
        Program { readable: vec![path.clone()], path, has_hooks, fixes_entropy, ..Program::default() }
    }

    fn errors(&self, finished: &Finished) -> String {
        diagnostics::of_build(finished, &self.folder, |name| self.first_mention(name))
    }

    /// The file and line where a name first stands in the program.
    fn first_mention(&self, name: &str) -> Option<String> {
        let name = name.rsplit("::").next()?;
        let mut files = self.units.needed.iter().flat_map(|unit| reach(&self.sources.files, unit));
        files.find_map(|file| {
            let tokens = source::lex::live_tokens(&self.sources.files[file].text);
            Some(format!("{file}:{}", tokens.iter().find(|token| token.text == name)?.line))
        })
    }

    /// A failed build counts against the source only if a sound program does build here.
    fn check_the_machine(&self, site: Site) -> Result<()> {
        let name = format!("{PRODUCTS}/sound.c");
        write(&self.folder.join(&name), "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n")?;
        let finished = self.link(&[name], "sound", &[], site)?;
        if !succeeded(&finished) {
            let advice = match site.suite.build.flags.is_empty() {
                true => "Check that it and the C library's headers are installed",
                false => "Check the `flags` of the suite's [build] table",
            };
            let (name, errors) = (self.compiler.name(), self.errors(&finished));
            bail!("the compiler {name} cannot build even a correct program. {advice}. It said:\n{errors}");
        }
        Ok(())
    }
}
