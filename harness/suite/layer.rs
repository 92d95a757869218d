//! Finds a suite's files, and those of the suites that it extends.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use super::parse::{Parsed, parse};
use super::problem::{Origin, did_you_mean};
use super::values::Reference;
use crate::model::language::Language;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub const MAIN: &str = "suite.toml";

/// The files of other tools, which often lie beside a model solution.
const FOREIGN: &[&str] =
    &["Cargo.toml", "pixi.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "taplo.toml", "uv.toml"];

/// The files of one suite, without those of the suite that it extends.
#[derive(Debug, Clone, Default)]
pub struct Layer {
    /// Its TOML files, the main one as `suite.toml`, and the files that they name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Where it lies on disk; empty for a built-in suite.
    pub paths: Vec<PathBuf>,
    /// The top of its main file.
    pub origin: Origin,
}

enum Place {
    BuiltIn(&'static Dir<'static>),
    Disk(PathBuf),
}

pub fn built_in_names() -> Vec<&'static str> {
    BUILT_IN.dirs().filter_map(|dir| dir.path().to_str()).collect()
}

/// The layers of a suite, the one that extends nothing first, each with its parsed files.
pub fn read(name_or_path: &str) -> Result<Vec<(Layer, Vec<Parsed>)>> {
    let mut layers = Vec::new();
    let mut next = Some(locate(name_or_path, Path::new(""))?);
    let mut seen = BTreeSet::from_iter(next.iter().map(|(place, file)| place.identity(file.as_deref())));
    while let Some((place, lone_file)) = next.take() {
        let (layer, parsed) = place.read_layer(lone_file)?;
        if let Some(base) = &parsed[0].file.extends {
            let problem = |message: &str| layer.origin.problem(&["extends"], message);
            let from = if let Place::Disk(folder) = &place { folder } else { Path::new("") };
            let (base, file) = locate(base, from).map_err(|error| problem(&error.to_string()))?;
            if !seen.insert(base.identity(file.as_deref())) {
                return Err(problem("these suites extend each other in a circle"));
            }
            next = Some((base, file));
        }
        layers.push((layer, parsed));
    }
    layers.reverse();
    Ok(layers)
}

/// The folder of a suite, and its file if it is one that stands by itself.
fn locate(name: &str, from: &Path) -> Result<(Place, Option<String>)> {
    if let Some(dir) = BUILT_IN.dirs().find(|dir| dir.path().as_os_str() == name) {
        return Ok((Place::BuiltIn(dir), None));
    }
    let path = from.join(name);
    if path.is_dir() {
        if !path.join(MAIN).is_file() {
            bail!("{} holds no {MAIN}. `harness new` starts a suite", path.display());
        }
        return Ok((Place::Disk(path), None));
    }
    let (true, Some(folder), Some(file)) = (path.is_file(), path.parent(), path.file_name()) else {
        let names = built_in_names();
        let near = did_you_mean(name, &names);
        let stop = if near.is_empty() { "." } else { &near };
        bail!(
            "there is no suite `{name}`{stop} Name a suite's folder or file, or one of {}",
            names.join(", ")
        );
    };
    Ok((Place::Disk(folder.to_owned()), (file != MAIN).then(|| file.to_string_lossy().into_owned())))
}

/// Whether `name` is a relative path that does not climb out of its folder.
pub fn stays_inside(name: &str) -> bool {
    let inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !name.is_empty() && Path::new(name).components().all(inside)
}

impl Place {
    fn shown(&self, name: &str) -> String {
        match self {
            Self::BuiltIn(dir) => dir.path().join(name).display().to_string(),
            Self::Disk(folder) => folder.join(name).display().to_string(),
        }
    }

    /// The same for a suite however its path is written.
    fn identity(&self, lone_file: Option<&str>) -> PathBuf {
        match self {
            Self::BuiltIn(dir) => dir.path().to_owned(),
            Self::Disk(folder) => folder.join(lone_file.unwrap_or(MAIN)).canonicalize().unwrap_or_default(),
        }
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::BuiltIn(dir) => dir
                .get_file(dir.path().join(name))
                .map(|file| file.contents().to_vec())
                .context("not built in"),
            Self::Disk(folder) => fs::read(folder.join(name)).map_err(Into::into),
        };
        bytes.with_context(|| format!("cannot read {}", self.shown(name)))
    }

    /// The names of the files at the top that have this extension, in order.
    fn list(&self, extension: &str) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::BuiltIn(dir) => dir.files().map(|file| file.path().to_owned()).collect(),
            Self::Disk(folder) => {
                let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
                entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
            }
        };
        let wanted = paths.iter().filter(|path| path.extension().is_some_and(|found| found == extension));
        let mut names: Vec<String> =
            wanted.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    fn read_layer(&self, lone_file: Option<String>) -> Result<(Layer, Vec<Parsed>)> {
        let main = lone_file.as_deref().unwrap_or(MAIN);
        let bytes = self.read(main)?;
        let mut parsed = vec![parse(self.shown(main), &bytes)?];
        let mut files = BTreeMap::from([(MAIN.to_owned(), bytes)]);
        let beside = if lone_file.is_some() { Vec::new() } else { self.list("toml") };
        let inputs = self.named_in(&parsed[0]);
        let is_part =
            |name: &String| name != MAIN && !FOREIGN.contains(&name.as_str()) && !inputs.contains(name);
        for name in beside.into_iter().filter(is_part) {
            let bytes = self.read(&name)?;
            let part = parse(self.shown(&name), &bytes)?;
            // A file that extends a suite is a suite of its own.
            if part.file.extends.is_none() {
                parsed.push(part);
                files.insert(name, bytes);
            }
        }
        // A name that is not found here may be the extended suite's; the checks report the rest.
        for name in parsed.iter().flat_map(|parsed| self.named_in(parsed)).filter(|name| stays_inside(name)) {
            if let Ok(bytes) = self.read(&name) {
                files.entry(name.trim_start_matches("./").to_owned()).or_insert(bytes);
            }
        }
        let paths = match (self, &lone_file) {
            (Self::BuiltIn(_), _) => Vec::new(),
            (Self::Disk(folder), None) => vec![folder.join(".")],
            (Self::Disk(folder), Some(main)) => {
                files.keys().map(|name| folder.join(if name == MAIN { main } else { name })).collect()
            }
        };
        let paths = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Ok((Layer { files, paths, origin: parsed[0].origin.clone() }, parsed))
    }

    /// The files that a TOML file names, with the headers and modules that its references may use.
    fn named_in(&self, Parsed { file, .. }: &Parsed) -> Vec<String> {
        let mut names = file.files.clone();
        names.extend(file.build.iter().flat_map(|build| build.support.clone()));
        for case in &file.case {
            names.extend(case.stdin_file.iter().chain(&case.stdout_file).cloned());
            names.extend(
                case.files.0.iter().filter(|(_, contents)| contents.is_none()).map(|(name, _)| name.clone()),
            );
        }
        for reference in file.reference.iter().chain(file.variant.iter().filter_map(|v| v.reference.as_ref()))
        {
            match reference {
                Reference::Source(name) => {
                    let beside: &[&str] = match Language::of(name) {
                        Some(Language::Python) => &["py"],
                        Some(Language::Java) => &["java"],
                        _ => &["h", "hpp"],
                    };
                    names.extend(
                        beside.iter().flat_map(|extension| self.list(extension)).chain([name.clone()]),
                    );
                }
                Reference::Command(words) => {
                    let extensions = words.iter().filter_map(|word| Path::new(word).extension()?.to_str());
                    names.extend(extensions.flat_map(|extension| self.list(extension)).chain(words.clone()));
                }
                Reference::Game(_) => {}
            }
        }
        names
    }
}
