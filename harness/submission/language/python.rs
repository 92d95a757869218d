//! Python: finds the script that starts the program and the modules that it imports, and checks them once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::{
    Compiled, Diagnosis, Listing, Site, Toolchain, diagnostics, installed, pattern, succeeded, write,
};
use crate::model::language::{Language, plain_name};
use crate::model::transcript::Ending;
use crate::model::visible::visible;
use crate::sandbox::{Program, Runner, Scratch, is_open_to_all};
use crate::source::files::{Files, file_name, folder_of, normal, reach, stem};
use crate::submission::error::Unusable;
use crate::submission::sources::{Hint, Sources, is_named_main, is_test, without_copy_mark};

/// The folder that holds the copies, so that the submission's top can be a package too.
const TOP: &str = "submission";

/// The statuses of `python/check.py`.
const SYNTAX_ERROR: i32 = 3;
const MISSING_MODULE: i32 = 4;

const MEANINGS: [(&str, &str); 9] = [
    ("ZeroDivisionError", "divides by zero"),
    ("IndexError", "uses an index that is out of range"),
    ("KeyError", "looks up a key that is not there"),
    ("NameError", "uses a name that is not defined"),
    ("UnboundLocalError", "reads a variable before it is set"),
    ("TypeError", "uses a value of the wrong type"),
    ("ValueError", "gives a function a value that it cannot take"),
    ("EOFError", "reads more input than there is"),
    ("RecursionError", "has a function that calls itself too many times"),
];

pub struct Python;

impl Toolchain for Python {
    fn reads(&self, name: &str) -> bool {
        Language::of(name) == Some(Language::Python)
    }

    /// The copy is UTF-8, whatever the original declared.
    fn tidy(&self, text: String) -> String {
        static CODING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\A((?:.*\n)?[ \t]*#.*coding[:=][ \t]*)[-\w.]+"));
        CODING.replace(&text, "${1}utf-8").into_owned()
    }

    fn needs(&self, from: &str, text: &str, listing: Listing) -> Vec<String> {
        let found = |path: String| {
            let near = listing(folder_of(&path));
            let exact = near.iter().find(|name| **name == path);
            exact.or_else(|| near.iter().rfind(|name| without_copy_mark(&module_file(name)) == path)).cloned()
        };
        imports(from, text).into_iter().filter_map(found).filter(|name| name != from).collect()
    }

    fn link(&self, files: &mut Files) {
        let names: Vec<String> = files.keys().cloned().collect();
        let listing = |folder: &str| names.iter().filter(|name| folder_of(name) == folder).cloned().collect();
        for (from, file) in files {
            file.uses = self.needs(from, &file.text, &listing).into_iter().collect();
        }
    }

    /// The files that do something when they are run, and that no other such file imports.
    fn mains<'a>(&self, sources: &'a Sources) -> Vec<&'a str> {
        static ACTS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?m)^((if|for|while|try|with|match)\b.*:|[\w.]+\(|[\w, ]+=.*\binput\()")
        });
        let files = &sources.files;
        let usable = files.iter().filter(|(name, file)| file.support || sources.candidates.contains(name));
        let mut scripts: Vec<&str> =
            usable.filter(|(_, file)| ACTS.is_match(&file.text)).map(|(name, _)| name.as_str()).collect();
        scripts.retain(|name| !["setup", "__init__"].contains(&stem(name)));
        let uses = |one: &str, other: &str| reach(files, one).contains(&other);
        let is_imported = |name: &str| {
            let importers = scripts.iter().filter(|other| !is_test(other) || files[**other].support);
            importers.into_iter().any(|other| uses(other, name) && !uses(name, other))
        };
        scripts.iter().copied().filter(|name| !is_imported(name)).collect()
    }

    fn build(&self, sources: Sources, folder: &Path, site: Site) -> Result<Result<Compiled, String>> {
        let python = find(site.runner.changes_user())?;
        let (entry, note) = entry(&sources, &site.suite.build.prefer)?;
        let top = folder.join(TOP);
        let copy = |name: &str| top.join(module_file(name));
        for (name, file) in &sources.files {
            write(&copy(name), &file.text)?;
            // An upload may have renamed a module that is imported by its first name.
            let original = without_copy_mark(&module_file(name));
            if !sources.files.contains_key(&original) {
                write(&top.join(original), &file.text)?;
            }
        }
        // A student may have started it from any folder above it.
        let script = copy(&entry);
        let search: Vec<&Path> =
            script.ancestors().skip(1).take_while(|path| path.starts_with(folder)).collect();
        let used = reach(&sources.files, &entry);
        let mut program = Program {
            path: python,
            env: vec![("PYTHONPATH".into(), std::env::join_paths(search)?.to_string_lossy().into_owned())],
            readable: vec![folder.into()],
            source_folder: Some(top.clone()),
            ..Program::default()
        };

        // The check takes the search path as an argument, so that no file of the student's is imported by it.
        let mut check = Program { env: Vec::new(), ..program.clone() };
        check.args = ["-I", "-Wignore", "-c", include_str!("python/check.py"), &program.env[0].1]
            .map(Into::into)
            .into();
        check.args.extend(used.iter().flat_map(|name| [copy(name).into(), name.into()]));
        let finished = site.run(&check, folder)?;
        let said = visible(finished.output.trim_ascii());
        match finished.ending {
            _ if succeeded(&finished) => {}
            Ending::Exited(MISSING_MODULE) => return Err(Unusable(said).into()),
            Ending::Exited(status) if status != SYNTAX_ERROR => {
                bail!("{} does not work. It said:\n{said}", check.path.display())
            }
            _ => return Ok(Err(diagnostics::of_build(&finished, folder, |_| None))),
        }

        static RELATIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*from\s+\."));
        let module = format!("{TOP}/{}", module_file(&entry).trim_end_matches(".py"));
        program.args = match RELATIVE.is_match(&sources.files[&entry].text) && !module.contains('.') {
            true => vec!["-m".into(), module.replace('/', ".").into()],
            false => vec![script.into()],
        };
        add_hooks(&mut program, site.runner)?;
        let shown = |name: &String| (copy(name).display().to_string(), name.clone());
        let file_names = sources.files.keys().map(shown).collect();
        Ok(Ok(Compiled { program, notes: note.into_iter().collect(), file_names, native: None }))
    }

    fn diagnose(&self, output: &str, file_names: &[(String, String)]) -> Option<Diagnosis> {
        static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\n  File "([^"<]+)", line (\d+)"#));
        static ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n(?:\w+\.)*(\w+)(?:: (.*)|\n|$)"));
        let trace = &output[output.rfind("Traceback (most recent call last):")?..];
        let error = ERROR.captures(trace)?;
        let own = |path: &str| match file_names.iter().find(|(shown, _)| shown == path) {
            Some((_, own)) => Some(own.clone()),
            None => (!path.contains("/lib/python")).then(|| file_name(path).to_owned()),
        };
        let places =
            FRAME.captures_iter(trace).filter_map(|frame| Some(format!("{}:{}", own(&frame[1])?, &frame[2])));
        let meaning = MEANINGS.iter().find(|(name, _)| *name == &error[1]).map(|(_, meaning)| *meaning);
        Some(Diagnosis::of_exception(
            places.last(),
            &error[1],
            meaning,
            error.get(2).map_or("", |text| text.as_str()),
        ))
    }

    fn describe(&self, runner: &Runner) -> Result<String> {
        Ok(find(runner.changes_user())?.display().to_string())
    }
}

/// Has a Python program print at once, and take its clock and its entropy from the run when that fixes them.
pub fn add_hooks(program: &mut Program, runner: &Runner) -> Result<()> {
    static FOLDER: Mutex<Option<Scratch>> = Mutex::new(None);
    let mut known = FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = match &mut *known {
        Some(folder) => folder,
        none => {
            let folder = runner.scratch()?;
            write(&folder.path().join("sitecustomize.py"), include_str!("python/sitecustomize.py"))?;
            none.insert(folder)
        }
    };
    let own =
        program.env.iter().position(|(name, _)| name == "PYTHONPATH").map(|at| program.env.remove(at).1);
    let search: Vec<String> = [folder.path().display().to_string()].into_iter().chain(own).collect();
    program.env.extend([("PYTHONPATH".into(), search.join(":")), ("PYTHONUNBUFFERED".into(), "1".into())]);
    program.readable.push(folder.path().into());
    program.fixes_entropy = true;
    Ok(())
}

/// The interpreter itself. What is on the `PATH` may be a wrapper that takes longer to start than a case does.
fn find(for_another_user: bool) -> Result<PathBuf> {
    static FOUND: [OnceLock<Option<PathBuf>>; 2] = [const { OnceLock::new() }; 2];
    let real = |command: PathBuf| {
        let ask = ["-I", "-S", "-c", "import sys; print(sys.executable)"];
        let answer = Command::new(command).args(ask).stdin(Stdio::null()).output().ok()?;
        Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end()))
            .filter(|path| path.is_absolute())
    };
    let all = || installed("python3").chain(installed("python")).filter_map(real);
    let open = || all().find(|path| is_open_to_all(path));
    let search = || for_another_user.then(open).flatten().or_else(|| all().next());
    let found = FOUND[usize::from(for_another_user)].get_or_init(search);
    found.clone().context("no Python 3 was found. Install it (Debian and Ubuntu: sudo apt install python3)")
}

/// The file to start from, and a note on how it was chosen.
fn entry(sources: &Sources, prefer: &[String]) -> Result<(String, Option<String>)> {
    let mut mains = Python.mains(sources);
    if mains.is_empty() {
        mains.extend(sources.candidates.iter().map(String::as_str));
    }
    let reads = |name: &str| {
        let mut texts = reach(&sources.files, name).into_iter().map(|name| &sources.files[name].text);
        texts.any(|text| text.contains("input(") || text.contains("stdin"))
    };
    let hints: [Hint; 3] = [
        (&|name| !is_test(name), "as the others are tests"),
        (&reads, "which reads input"),
        (&is_named_main, "by its name"),
    ];
    let entry = sources.choose(&mains, prefer, &hints)?;
    Ok((entry.file, entry.note))
}

/// The name that Python imports a file by: `game.py` for `game.PY` and `game.py.txt`.
fn module_file(name: &str) -> String {
    let length = if name.to_lowercase() == plain_name(name) { ".py".len() } else { ".py.txt".len() };
    name.get(..name.len().saturating_sub(length)).map_or(name.into(), |stem| format!("{stem}.py"))
}

/// The paths of the files that the imports of the file `from` could mean.
fn imports(from: &str, text: &str) -> BTreeSet<String> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*|[ \t*][^#;\n]*)")
    });
    let mut paths = BTreeSet::new();
    for import in IMPORT.captures_iter(text) {
        let part = |at| import.get(at).map_or("", |part| part.as_str());
        let bases: Vec<String> = match part(1).len() {
            0 => Path::new(from).ancestors().skip(1).map(|path| path.display().to_string()).collect(),
            dots => vec![format!("{}/{}", folder_of(from), "../".repeat(dots - 1))],
        };
        for name in
            part(3).trim_start_matches('(').split(',').filter_map(|name| name.split_whitespace().next())
        {
            let mut module = String::new();
            for step in part(2).split('.').chain(name.split('.')).filter(|step| !step.is_empty()) {
                module += &format!("/{step}");
                let forms = |base| [format!("{base}{module}.py"), format!("{base}{module}/__init__.py")];
                paths.extend(bases.iter().flat_map(forms).filter_map(|path| normal(&path)));
            }
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::gather::sample;

    fn started(files: &[(&str, &str)]) -> Result<String> {
        Ok(entry(&sample(Language::Python, files), &[])?.0)
    }

    #[test]
    fn the_program_is_the_script_that_no_other_imports() {
        let files = [
            ("die.py", "def roll(): pass\nif __name__ == '__main__':\n    print(roll())"),
            ("play.py", "import os, die as d\nfrom lib.ask import (\n  ask)\nask()"),
            ("lib/ask.py", "from . import words\ndef ask(): input()"),
            ("lib/words.py", "A = 1"),
            ("test_play.py", "import play\nprint(1)"),
            ("plot.py", "print(2)"),
        ];
        assert_eq!(started(&files).unwrap(), "play.py");
        let sources = sample(Language::Python, &files);
        assert_eq!(reach(&sources.files, "play.py"), ["play.py", "die.py", "lib/ask.py", "lib/words.py"]);
    }

    #[test]
    fn two_programs_are_not_guessed_between() {
        let error = started(&[("a.py", "input()"), ("b.py", "n = int(input())")]).unwrap_err();
        assert!(error.to_string().contains("nothing says which to grade: a.py, b.py"), "{error}");
    }
}
