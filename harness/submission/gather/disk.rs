//! Reads source files from the disk, within bounds, and never through a link that leads elsewhere.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Saved, decode, file_name, folder_of, includes, is_c_file, is_includable, plain_name, safe_name};
use crate::source::survey;
use crate::submission::{Unusable, some_of};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_TOTAL_BYTES: usize = 16 << 20;
const MAX_SOURCES: usize = 300;
const MAX_ENTRIES: usize = 20_000;

/// Folders that tools make. Some hold C files with a `main` of their own.
const CLUTTER: [&str; 5] = ["__MACOSX", "CMakeFiles", "node_modules", "__pycache__", "site-packages"];

/// Adds every source file in or under `root`.
pub fn read_folder(root: &Path, saved: &mut Saved) -> Result<()> {
    let all = walk(root)?;
    for (name, path) in &all {
        if is_c_file(path) {
            add(saved, name, read(path, name)?)?;
            saved.candidates.push(name.clone());
        } else if is_includable(name) {
            add(saved, name, read(path, name)?)?;
        } else if ["makefile", "gnumakefile", "cmakelists"].contains(&plain_name(file_name(name)).as_str()) {
            saved.makefiles +=
                &read(path, name).ok().and_then(|b| decode::decode(&b).ok()).unwrap_or_default();
        }
    }
    if saved.candidates.is_empty() {
        let names: Vec<&str> = all.iter().map(|(name, _)| name.as_str()).collect();
        let holds = match names.as_slice() {
            [] => "it is empty".to_owned(),
            names => format!("it holds only {}", some_of(names)),
        };
        return Err(Unusable(format!("the folder has no C source (a file ending in .c): {holds}")).into());
    }
    Ok(())
}

/// Adds one file, and those in or under its folder that it includes. No C file of `secret` is among them.
pub fn read_file(path: &Path, secret: &[PathBuf], saved: &mut Saved) -> Result<()> {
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
                real.starts_with(folder) && (is_c_file(&real) || !root.starts_with(folder))
            };
            real.is_file() && real.starts_with(&root) && !secret.iter().any(hidden)
        })
    };
    let mut pending = vec![name];
    while let Some(from) = pending.pop() {
        let text = decode::decode(&saved.files[&from]).unwrap_or_default();
        for include in survey::includes(&text) {
            let named =
                includes::normal(&format!("{}/{}", folder_of(&from), include.name)).unwrap_or_default();
            let mut near = listing(&root, folder_of(&named));
            near.extend(listing(&root, ""));
            let Some(found) = includes::resolve(&include, &from, &near) else { continue };
            if !saved.files.contains_key(found) && allowed(&root.join(found)) {
                add(saved, found, read(&root.join(found), found)?)?;
                pending.push(found.to_owned());
            }
        }
    }
    let beside = listing(&root, "").into_iter().filter(|name| is_c_file(Path::new(name)));
    saved.neighbours = beside.filter(|name| !saved.files.contains_key(name)).collect();
    Ok(())
}

/// The files of one folder that could be included, by their paths from `root`.
fn listing(root: &Path, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().take(MAX_ENTRIES);
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| is_includable(name) && !name.starts_with('.'));
    let mut paths: Vec<String> =
        names.filter_map(|name| includes::normal(&format!("{folder}/{name}"))).collect();
    paths.retain(|path| *path == safe_name(path));
    paths.sort();
    paths
}

/// The regular files under `root`, each with its name from there.
fn walk(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let real_root = root.canonicalize().map_err(|error| unreadable(&root.display().to_string(), &error))?;
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![(String::new(), real_root.clone())], 0);
    while let Some((prefix, folder)) = pending.pop() {
        let entries =
            fs::read_dir(&folder).map_err(|error| unreadable(&format!("the folder {prefix}"), &error))?;
        for entry in entries {
            let entry = entry?;
            seen += 1;
            if seen > MAX_ENTRIES {
                let advice = "Name the program's own folder, or its C file";
                return Err(Unusable(format!("the folder holds over {MAX_ENTRIES} files. {advice}")).into());
            }
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || CLUTTER.contains(&name.as_str()) {
                continue;
            }
            let (name, path) = (safe_name(&format!("{prefix}{name}")), entry.path());
            if entry.file_type()?.is_dir() {
                pending.push((name + "/", path));
            } else if path.canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(&real_root)) {
                files.push((name, path));
            }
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
    if bytes.len() as u64 > MAX_FILE_BYTES && decode::disguised(&bytes).is_none() {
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
