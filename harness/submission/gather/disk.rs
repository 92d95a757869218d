//! Reads source files from the disk, within bounds, and never through a link that leads elsewhere.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::{Saved, safe_name, text};
use crate::model::decode::decode;
use crate::model::language::{Language, plain_name};
use crate::source::files::{file_name, normal};
use crate::submission::error::Unusable;
use crate::submission::language::toolchain;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_TOTAL_BYTES: usize = 16 << 20;
const MAX_SOURCES: usize = 300;
const MAX_ENTRIES: usize = 20_000;

/// Folders that tools make. Some hold C files with a `main` of their own.
const CLUTTER: [&str; 5] = ["__MACOSX", "CMakeFiles", "node_modules", "__pycache__", "site-packages"];

/// Adds those files of a folder that belong to the language.
pub fn read_listed(listing: &[(String, PathBuf)], saved: &mut Saved) -> Result<()> {
    for (name, path) in listing {
        if toolchain(saved.language).reads(name) {
            add(saved, name, read(path, name)?)?;
            saved.candidates.extend((Language::of(name) == Some(saved.language)).then(|| name.clone()));
        } else if ["makefile", "gnumakefile", "cmakelists"].contains(&plain_name(file_name(name)).as_str()) {
            saved.makefiles += &decode(&read(path, name).unwrap_or_default()).0;
        }
    }
    Ok(())
}

/// Adds one file, and those in or under its folder that it needs. Of `secret`, only headers are among them.
pub fn read_file(path: &Path, secret: &[PathBuf], saved: &mut Saved) -> Result<()> {
    let language = saved.language;
    let name = safe_name(&path.file_name().unwrap_or_default().to_string_lossy());
    add(saved, &name, read(path, &path.display().to_string())?)?;
    if !plain_name(&name).ends_with(".h") && !saved.candidates.contains(&name) {
        saved.candidates.push(name.clone());
    }
    let Ok(root) = path.canonicalize().map(|real| real.with_file_name("")) else { return Ok(()) };
    let secret: Vec<PathBuf> = secret.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let allowed = |path: &Path| {
        path.canonicalize().is_ok_and(|real| {
            let hidden = |folder: &PathBuf| {
                real.starts_with(folder) && (Language::of(&real).is_some() || !root.starts_with(folder))
            };
            real.is_file() && real.starts_with(&root) && !secret.iter().any(hidden)
        })
    };
    let mut pending = vec![name];
    while let Some(from) = pending.pop() {
        let text = text::read(&saved.files[&from], language).unwrap_or_default();
        for found in toolchain(language).needs(&from, &text, &|folder| listing(&root, folder, language)) {
            if !saved.files.contains_key(&found) && allowed(&root.join(&found)) {
                add(saved, &found, read(&root.join(&found), &found)?)?;
                pending.push(found);
            }
        }
    }
    let beside = listing(&root, "", language).into_iter().filter(|name| Language::of(name) == Some(language));
    saved.neighbours = beside.filter(|name| !saved.files.contains_key(name)).collect();
    Ok(())
}

/// The files of one folder that a build could read, by their paths from `root`.
fn listing(root: &Path, folder: &str, language: Language) -> Vec<String> {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| toolchain(language).reads(name) && !name.starts_with('.'));
    let mut paths: Vec<String> = names.filter_map(|name| normal(&format!("{folder}/{name}"))).collect();
    paths.retain(|path| *path == safe_name(path));
    paths.sort();
    paths
}

/// The regular files under `root`, each with its name from there.
pub fn walk(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let root = root.canonicalize().map_err(|error| unreadable(&root.display().to_string(), &error))?;
    let name = |path: &Path| safe_name(&path.strip_prefix(&root).unwrap_or(path).to_string_lossy());
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_virtual_environment = entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists();
        entry.depth() == 0 || !(name.starts_with('.') || CLUTTER.contains(&&*name) || is_virtual_environment)
    };
    let mut files = Vec::new();
    for (seen, entry) in WalkDir::new(&root).into_iter().filter_entry(is_own).enumerate() {
        if seen > MAX_ENTRIES {
            let advice = "Name the program's own folder, or its source file";
            return Err(Unusable(format!("the folder holds over {MAX_ENTRIES} files. {advice}")).into());
        }
        let path = entry.map(DirEntry::into_path).map_err(|error| {
            let folder = format!("the folder {}", error.path().map(name).unwrap_or_default());
            unreadable(&folder, &error.into())
        })?;
        if path.canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(&root)) {
            files.push((name(&path), path));
        }
    }
    files.sort();
    Ok(files)
}

fn read(path: &Path, name: &str) -> Result<Vec<u8>, Unusable> {
    if path.exists() && !path.is_file() {
        return Err(Unusable(format!("{name} is not an ordinary file")));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES && text::disguised(&bytes).is_none() {
        return Err(Unusable(format!(
            "{name} is over {} MiB, the limit for a source file",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(bytes)
}

fn add(saved: &mut Saved, name: &str, bytes: Vec<u8>) -> Result<(), Unusable> {
    saved.files.insert(name.to_owned(), bytes);
    if saved.files.len() > MAX_SOURCES || saved.files.values().map(Vec::len).sum::<usize>() > MAX_TOTAL_BYTES
    {
        let limit = MAX_TOTAL_BYTES >> 20;
        return Err(Unusable(format!(
            "there are over {MAX_SOURCES} source files, or over {limit} MiB of them. Name the program's own folder"
        )));
    }
    Ok(())
}

fn unreadable(name: &str, error: &std::io::Error) -> Unusable {
    Unusable(format!("{} cannot be read: {}", name.trim_end(), error.kind()))
}
