//! Finds the tests in an instructor's folder of inputs and expected outputs, however its files are named.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::parse::decode;

const INPUTS: &[&str] = &["in", "inp", "input", "inputs", "stdin"];
const OUTPUTS: &[&str] = &["out", "output", "outputs", "ans", "answer", "answers", "expected", "stdout"];
/// What an input or an output may end in, if not in a word of those lists.
const PLAIN_ENDINGS: &[&str] = &["txt", "dat", "text"];

#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    /// The folder that it lies in, apart from `in/` and `out/`. Empty at the top.
    pub group: String,
    pub name: String,
    pub input: TestFile,
    pub output: Option<TestFile>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TestFile {
    pub path: PathBuf,
    /// With plain line ends.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Input,
    Output,
}

/// The tests in a folder and its subfolders, with 2 before 10, and the files that are none.
pub fn find(folder: &Path) -> Result<(Vec<Test>, Vec<PathBuf>)> {
    if !folder.is_dir() {
        bail!(
            "{} is no folder. --tests takes the folder that holds the inputs and outputs",
            folder.display()
        );
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || entry.file_name() != "__MACOSX" && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut pairs: BTreeMap<(String, String), [Option<TestFile>; 2]> = BTreeMap::new();
    let mut others = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let path = entry?.into_path();
        let Some((role, key)) = role_of(path.strip_prefix(folder)?).filter(|_| path.is_file()) else {
            others.extend(path.is_file().then_some(path));
            continue;
        };
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        crate::model::decode::text(&bytes).map_err(|error| anyhow::anyhow!("{} {error}", path.display()))?;
        let file = TestFile { path: path.clone(), text: decode(&bytes) };
        if let Some(twin) = pairs.entry(key).or_default()[role as usize].replace(file) {
            bail!(
                "{} and {} have the same part in one test. Remove or rename one",
                twin.path.display(),
                path.display()
            );
        }
    }
    let test = |((group, name), [input, output]): (_, [Option<TestFile>; 2])| match input {
        Some(input) => Ok(Test { group, name, input, output }),
        None => bail!(
            "{} is an expected output with no input of the same name. Add the input, even if it is empty",
            output.map(|it| it.path).unwrap_or_default().display()
        ),
    };
    let mut tests = pairs.into_iter().map(test).collect::<Result<Vec<_>>>()?;
    if tests.is_empty() {
        bail!(
            "{} holds no tests. Name them as 1.in and 1.out, as input1.txt and output1.txt, or as in/1 and out/1",
            folder.display()
        );
    }
    tests.sort_by_cached_key(|test| {
        (test.group.clone(), parts(&test.name).map(|part| format!("{part:0>20}")).collect::<Vec<_>>())
    });
    Ok((tests, others))
}

/// The runs of letters and of digits in a name.
fn parts(name: &str) -> impl Iterator<Item = String> {
    let chars: Vec<char> = name.to_lowercase().chars().collect();
    let runs =
        chars.chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric());
    Vec::from_iter(runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter)).into_iter()
}

fn role(word: &str) -> Option<Role> {
    INPUTS.contains(&word).then_some(Role::Input).or(OUTPUTS.contains(&word).then_some(Role::Output))
}

/// A file's part in its test, and the test's folder and name: what is left of the path without that part.
fn role_of(path: &Path) -> Option<(Role, (String, String))> {
    let ending = path.extension().map(|it| it.to_string_lossy().to_lowercase()).unwrap_or_default();
    let is_plain = PLAIN_ENDINGS.contains(&ending.as_str());
    if !is_plain && role(&ending).is_none() && !ending.chars().all(char::is_numeric) {
        return None;
    }
    let file = if is_plain { path.file_stem() } else { path.file_name() }?.to_string_lossy();
    let folders: Vec<Vec<String>> =
        path.parent()?.iter().map(|it| parts(&it.to_string_lossy()).collect()).collect();
    let (named, mut groups): (Vec<_>, Vec<_>) =
        folders.into_iter().partition(|it| it.iter().all(|word| role(word).is_some() || word == "test"));
    let mut words: Vec<String> = parts(&file).collect();
    let by_folder = || named.iter().flatten().rev().find_map(|word| role(word));
    let own = words
        .last()
        .and_then(|word| role(word))
        .or_else(by_folder)
        .or_else(|| words.iter().find_map(|word| role(word)))?;
    words.retain(|word| role(word).is_none());
    // In `3/input.txt`, the folder is the test.
    let name = if words.is_empty() { groups.pop().unwrap_or(vec!["test".into()]) } else { words };
    Some((own, (groups.concat().join("-"), name.join("-"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_namings_pair_up() {
        for (input, output, group, name) in [
            ("1.in", "1.ans", "", "1"),
            ("Input1.TXT", "expected_output1.txt", "", "1"),
            ("edge cases/in/a.txt", "edge cases/out/a.txt", "edge-cases", "a"),
            ("in.28.3.txt", "out.28.3.txt", "", "28-3"),
            ("easy/3/input.txt", "easy/3/output.txt", "easy", "3"),
        ] {
            let key = (group.to_owned(), name.to_owned());
            assert_eq!(role_of(Path::new(input)), Some((Role::Input, key.clone())));
            assert_eq!(role_of(Path::new(output)), Some((Role::Output, key)));
        }
        assert_eq!(role_of(Path::new("input.c")), None);
    }
}
