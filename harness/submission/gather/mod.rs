//! Gathers the text of a submission's source files. A build sees only these copies, never the originals.

mod disk;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::error::{Unusable, some_of};
use super::language::toolchain;
use super::sources::Sources;
use crate::model::language::Language;
use crate::source::files::{Files, SourceFile, file_name, normal};
use crate::suite::Suite;
pub use text::disguised;

/// Files of one language as they were saved, by relative path.
#[derive(Debug, Default)]
struct Saved {
    language: Language,
    files: BTreeMap<String, Vec<u8>>,
    candidates: Vec<String>,
    makefiles: String,
    neighbours: Vec<String>,
}

/// Reads a source file or a folder. The note says which other languages a folder holds programs in.
pub fn submission(path: &Path, main: Option<&str>, suite: &Suite) -> Result<(Sources, Option<String>)> {
    let taken = |language: &Language| suite.build.takes(*language);
    let refusal = |name: &str, language: Language| {
        let takes = either(suite.build.languages.iter().map(Language::to_string));
        Unusable(format!("{name} is {language}, and this assignment takes {takes}"))
    };
    if let Some(language) = Language::of(path).filter(|_| !path.is_dir()) {
        if !taken(&language) {
            return Err(refusal(&path.display().to_string(), language).into());
        }
        let mut sources = in_language(&[path.into()], language, suite)?;
        sources.main = sources.candidates.first().cloned();
        return Ok((sources, None));
    }
    let listing = disk::walk(path)?;
    let names: Vec<&str> = listing.iter().map(|(name, _)| name.as_str()).collect();
    let main = main.map(|main| named(main, &names)).transpose()?;
    let deciding = main.map_or(names.clone(), |main| vec![main]);
    let first_in = |language| deciding.iter().copied().find(|name| Language::of(name) == Some(language));
    let present = Language::ALL.into_iter().filter(|&language| first_in(language).is_some());
    let read = |language| {
        let mut saved = Saved { language, ..Saved::default() };
        disk::read_listed(&listing, &mut saved)?;
        clean(saved, suite)
    };
    let mut all: Vec<Result<Sources>> = present.clone().filter(taken).map(read).collect();
    if all.is_empty() {
        let other = present.clone().next().and_then(|language| Some(refusal(first_in(language)?, language)));
        let wanted: Vec<Language> = Language::ALL.into_iter().filter(taken).collect();
        return Err(other.unwrap_or_else(|| no_source(&wanted, &names)).into());
    }
    let starts = |read: &Result<Sources>| {
        read.as_ref().is_ok_and(|sources| !toolchain(sources.language).mains(sources).is_empty())
    };
    if all.iter().any(starts) {
        all.retain(starts);
    }
    let mut sources = all.remove(0)?;
    sources.main = main.filter(|main| sources.files.contains_key(*main)).map(Into::into);
    let others: Vec<&str> = all.iter().flatten().filter_map(|other| first_in(other.language)).collect();
    let note = format!("The {} program was graded, and not {}.", sources.language, some_of(&others));
    Ok((sources, (!others.is_empty()).then_some(note)))
}

/// Reads files or folders in one language, with the files that go with them.
pub fn in_language(paths: &[PathBuf], language: Language, suite: &Suite) -> Result<Sources> {
    let mut saved = Saved { language, ..Saved::default() };
    for path in paths {
        if !path.is_dir() {
            disk::read_file(path, &suite.folders, &mut saved)?;
            continue;
        }
        let listing = disk::walk(path)?;
        disk::read_listed(&listing, &mut saved)?;
        if saved.candidates.is_empty() {
            let names: Vec<&str> = listing.iter().map(|(name, _)| name.as_str()).collect();
            return Err(no_source(&[language], &names).into());
        }
    }
    clean(saved, suite)
}

pub fn from_memory(main: &str, files: &BTreeMap<String, Vec<u8>>, suite: &Suite) -> Result<Sources> {
    let main = normal(main).filter(|main| files.contains_key(main)).with_context(|| {
        format!("the suite has no file {main}. Put it in the suite's folder, beside suite.toml")
    })?;
    let language = Language::of(&main).unwrap_or_default();
    let wanted = files.iter().filter(|(name, _)| **name == main || toolchain(language).reads(name));
    let files = wanted.map(|(name, bytes)| (safe_name(name), bytes.clone())).collect();
    let sources =
        clean(Saved { language, files, candidates: vec![safe_name(&main)], ..Saved::default() }, suite)?;
    Ok(Sources { main: sources.candidates.first().cloned(), ..sources })
}

/// The one source file among `names` that a person means by `main`.
fn named<'a>(main: &str, names: &[&'a str]) -> Result<&'a str, Unusable> {
    let sources: Vec<&str> = names.iter().copied().filter(|name| Language::of(name).is_some()).collect();
    let mut meant = sources.clone();
    meant.retain(|name| format!("/{name}").ends_with(&format!("/{main}")));
    match (meant.iter().find(|name| **name == main), meant.as_slice()) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => Err(Unusable(format!("there is no source file {main}, only {}", some_of(&sources)))),
        (None, _) => Err(Unusable(format!("{main} could be any of {}. Give its path", some_of(&meant)))),
    }
}

fn no_source(wanted: &[Language], names: &[&str]) -> Unusable {
    let endings = either(wanted.iter().map(|language| language.endings()[0].to_owned()));
    let holds = match names {
        [] => "it is empty".to_owned(),
        names => format!("it holds only {}", some_of(names)),
    };
    Unusable(format!("the folder has no source (a file ending in {endings}): {holds}"))
}

/// `a, b or c`.
fn either(words: impl Iterator<Item = String>) -> String {
    let mut words: Vec<String> = words.collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

fn clean(saved: Saved, suite: &Suite) -> Result<Sources> {
    let Saved { language, files: raw, mut candidates, makefiles, neighbours } = saved;
    let mut files = Files::new();
    let mut refusal = None;
    for (name, bytes) in raw {
        let problem = match text::read(&bytes, language) {
            Ok(text) => {
                let is_empty = text.trim().is_empty();
                files.insert(name.clone(), SourceFile { text, ..SourceFile::default() });
                is_empty.then(|| "is empty".to_owned())
            }
            Err(problem) => Some(problem),
        };
        if let Some(problem) = problem.filter(|_| candidates.contains(&name)) {
            refusal.get_or_insert(format!("{name} {problem}"));
            candidates.retain(|candidate| *candidate != name);
        }
    }
    if let Some(refusal) = refusal.filter(|_| candidates.is_empty()) {
        return Err(Unusable(refusal).into());
    }
    add_support(&mut files, language, suite)?;
    candidates.retain(|name| files.get(name).is_some_and(|file| !file.support));
    if candidates.is_empty() {
        let why = format!("there is no {language} source but the files that the assignment supplies");
        return Err(Unusable(why).into());
    }
    toolchain(language).link(&mut files);
    Ok(Sources { language, files, candidates, main: None, makefiles, neighbours })
}

/// The suite's copy of a support file stands in for the student's, wherever that lies.
fn add_support(files: &mut Files, language: Language, suite: &Suite) -> Result<()> {
    let is_foreign = |name: &str| super::is_source(name) && !toolchain(language).reads(name);
    let mut support = Files::new();
    for name in suite.build.support.iter().filter(|name| !is_foreign(name)) {
        let bytes = normal(name).and_then(|name| suite.files.get_key_value(&name));
        let (name, bytes) = bytes.with_context(|| format!("the suite has no support file {name}"))?;
        let text = text::read(bytes, language)
            .map_err(|problem| anyhow::anyhow!("the support file {name} {problem}"))?;
        files.retain(|own, _| file_name(own) != file_name(name));
        support.insert(safe_name(name), SourceFile { text, support: true, ..SourceFile::default() });
    }
    files.append(&mut support);
    Ok(())
}

/// A name that can stand in an `#include` line, and that no compiler takes for a flag.
fn safe_name(name: &str) -> String {
    let is_risky = |at, c: char| c.is_control() || "\"\\".contains(c) || (at == 0 && "-@".contains(c));
    name.char_indices().map(|(at, c)| if is_risky(at, c) { '_' } else { c }).collect()
}

/// Sources as if they were read from a folder.
#[cfg(test)]
pub fn sample(language: Language, files: &[(&str, &str)]) -> Sources {
    let names = files.iter().map(|(name, _)| name.to_string());
    let candidates = names.filter(|name| Language::of(name) == Some(language)).collect();
    let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    clean(Saved { language, files, candidates, ..Saved::default() }, &Suite::default()).unwrap()
}
