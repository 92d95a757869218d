//! Works out the files of a new suite from the model solution that an author names.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::MAIN;
use super::values::{interpreter, is_script};

const TEMPLATE: &str = include_str!("starter.toml");
const EXAMPLE: &str = include_str!("starter.c");

type Files = BTreeMap<String, Vec<u8>>;

/// `command` is a file, or a program and its arguments. With none, the suite is for an example.
pub fn files(name: &str, command: &[String]) -> Result<Files> {
    let mut files = Files::new();
    let is_c = |file: &str| file.to_lowercase().ends_with(".c");
    let reference: toml::Value = match command {
        [] => {
            files.insert("solution.c".into(), EXAMPLE.into());
            "solution.c".into()
        }
        [file] if is_c(file) => take(Path::new(file), &mut files)?.into(),
        [file, ..] if is_c(file) => {
            bail!("a C file takes no arguments here. Give them to the cases, as `args`")
        }
        [file, rest @ ..]
            if interpreter(file).is_some() || Path::new(file).is_file() && !is_installed(file) =>
        {
            let own = take(Path::new(file), &mut files)?;
            let start = match interpreter(file) {
                Some(command) => vec![command.to_owned(), own],
                None if can_start(Path::new(file), &files[&own]) => vec![format!("./{own}")],
                None => bail!(
                    "cannot tell how to run {file}. Name an executable that is built from it, or a command, as in: --reference COMMAND -- {file}"
                ),
            };
            [start, arguments(rest, &mut files)?].concat().into()
        }
        [file] if !is_installed(file) => bail!("{file} does not exist. Name the model solution's file"),
        [program, rest @ ..] => [vec![program.clone()], arguments(rest, &mut files)?].concat().into(),
    };
    let others: Vec<&str> = files
        .keys()
        .map(String::as_str)
        .filter(|file| is_c(file) && reference.as_str() != Some(file))
        .collect();
    let others =
        if others.is_empty() { String::new() } else { format!("files = {}\n", toml::Value::from(others)) };
    let text = TEMPLATE
        .replace("{stdin}", if command.is_empty() { "[\"212\"]" } else { "[]" })
        .replace("{files}", &others)
        .replace("{reference}", &reference.to_string())
        .replace("{name}", &toml::Value::from(name).to_string());
    files.insert(MAIN.into(), text.into_bytes());
    Ok(files)
}

/// Whether a program lies in a folder of the `PATH`, and so stays where it is.
fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let name = Path::new(program).file_name().unwrap_or_default();
    let is_it = |found: &Path| found.is_file() && (name == program || found == Path::new(program));
    std::env::split_paths(&path).any(|folder| folder.is_absolute() && is_it(&folder.join(name)))
}

fn can_start(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!")
        || path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0) && bytes.contains(&0)
}

/// The arguments, with each file among them taken into the suite.
fn arguments(words: &[String], files: &mut Files) -> Result<Vec<String>> {
    let is_file = |word: &str| Path::new(word).is_file() || is_script(word);
    words
        .iter()
        .map(|word| if is_file(word) { take(Path::new(word), files) } else { Ok(word.clone()) })
        .collect()
}

/// Takes a file, and the headers and modules beside it that it brings in. Returns its name in the suite.
fn take(path: &Path, files: &mut Files) -> Result<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if files.contains_key(&name) {
        return Ok(name);
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    files.insert(name.clone(), bytes);
    let extensions = match path.extension().and_then(|extension| extension.to_str()) {
        Some("c" | "h") => vec!["h", "c"],
        other => Vec::from_iter(other),
    };
    let brings_in = |line: &&str| ["include", "import", "require"].iter().any(|word| line.contains(word));
    let words = text
        .lines()
        .filter(brings_in)
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-'));
    for stem in words.filter(|word| !word.is_empty()) {
        let beside = extensions.iter().map(|extension| path.with_file_name(format!("{stem}.{extension}")));
        // A C file comes along only with its header.
        for other in beside.take_while(|other| other.is_file()) {
            take(&other, files)?;
        }
    }
    Ok(name)
}
