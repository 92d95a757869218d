//! Works out the files of a new suite from the model solution that an author names.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::MAIN;
use super::test_files::Test;
use super::values::{interpreter, is_script};
use crate::model::language::Language;

const TEMPLATE: &str = include_str!("starter.toml");
const EXAMPLE: &str = include_str!("starter.c");

pub type Files = BTreeMap<String, Vec<u8>>;

/// A suite with one case to start from. With no `command`, it is for an example.
pub fn files(name: &str, command: &[String]) -> Result<Files> {
    let (mut files, keys) = reference(command)?;
    let text = TEMPLATE
        .replace("{stdin}", if command.is_empty() { "[\"212\"]" } else { "[]" })
        .replace("{reference}", &keys)
        .replace("{name}", &toml::Value::from(name).to_string());
    files.insert(MAIN.into(), text.into_bytes());
    Ok(files)
}

/// A suite with a case for each of an instructor's tests.
pub struct Plan {
    name: String,
    /// The solution's files, and the keys that name them.
    solution: Option<(Files, String)>,
    pub tests: Vec<Test>,
    /// For each test, whether it goes without the end of input.
    pub stop_early: Vec<bool>,
    pub is_drawing: bool,
}

impl Plan {
    pub fn new(name: &str, command: &[String], tests: Vec<Test>) -> Result<Self> {
        if let Some(test) = tests.iter().find(|test| command.is_empty() && test.output.is_none()) {
            bail!(
                "{} has no expected output. Add one, or name a solution with --reference",
                test.input.path.display()
            );
        }
        let solution = (!command.is_empty()).then(|| reference(command)).transpose()?;
        Ok(Self {
            name: name.into(),
            solution,
            stop_early: vec![false; tests.len()],
            tests,
            is_drawing: false,
        })
    }

    pub fn files(&self) -> Files {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let (mut files, keys) = self.solution.clone().unwrap_or_default();
        let compare = match self.is_drawing {
            true => {
                "# The shape of the drawing counts. Prompts, captions and spaces at line ends are free.\ncompare = \"layout\""
            }
            false => {
                "# The wording is free. `harness list --suite .` says what a program has to show.\ncompare = \"behaviour\""
            }
        };
        let mut text = format!("name = {}\n{keys}\n{compare}\n", quoted(&self.name));
        let mut stop_early = self.stop_early.iter();
        for tests in self.tests.chunk_by(|a, b| a.group == b.group) {
            let (group, rule) =
                (&tests[0].group, if tests[0].group.is_empty() { "tests" } else { &tests[0].group });
            let says = if group.is_empty() {
                "Gives the right answers.".into()
            } else {
                format!("Gives the right answers in the tests \"{group}\".")
            };
            text += &format!("\n[[rule]]\nid = {}\ntext = {}\npoints = 10\n", quoted(rule), quoted(&says));
            for test in tests {
                let name = Path::new(group).join(&test.name).display().to_string();
                text += &format!("\n[[case]]\nname = {}\nrule = {}\n", quoted(&name), quoted(rule));
                let output = test.output.as_ref().filter(|_| self.solution.is_none());
                for (key, ending, file) in
                    [("stdin-file", "in", Some(&test.input)), ("stdout-file", "out", output)]
                {
                    let (Some(file), path) = (file, format!("tests/{name}.{ending}")) else { continue };
                    text += &format!("{key} = {}\n", quoted(&path));
                    files.insert(path, file.text.clone().into_bytes());
                }
                text += if stop_early.next() == Some(&true) { "" } else { "eof = true\n" };
            }
        }
        files.insert(MAIN.into(), text.into_bytes());
        files
    }
}

/// The files of a solution, and the keys that name them. `command` is a file, or a program and its arguments.
fn reference(command: &[String]) -> Result<(Files, String)> {
    let mut files = Files::new();
    let is_c = |file: &str| matches!(Language::of(file), Some(Language::C | Language::Cpp));
    let reference: toml::Value = match command {
        [] => {
            files.insert("solution.c".into(), EXAMPLE.into());
            "solution.c".into()
        }
        [file] if Language::of(file).is_some() => take(Path::new(file), &mut files)?.into(),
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
    Ok((files, format!("reference = {reference}\n{others}")))
}

/// Whether a program lies in a folder of the `PATH`, and so stays where it is.
fn is_installed(program: &str) -> bool {
    let name = Path::new(program).file_name().unwrap_or_default();
    which::which_all_global(name)
        .is_ok_and(|mut all| all.any(|found| name == program || found == Path::new(program)))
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
        Some("cpp") => vec!["h", "cpp"],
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
