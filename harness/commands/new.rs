//! `harness new`: starts a suite.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Outcome, output};
use crate::grading::{Judge, Options};
use crate::judge::compare::Comparison;
use crate::judge::lesson::Kind;
use crate::model::transcript::{Input, Transcript};
use crate::model::visible::visible;
use crate::parallel;
use crate::play::key::{Route, ends_in_an_exception};
use crate::read::screen;
use crate::report::layout::wrap;
use crate::report::{diff, lesson, screens};
use crate::sandbox::{Runner, SandboxArgs};
use crate::suite::starter::{self, Files, Plan};
use crate::suite::test_files::{self, TestFile};
use crate::suite::{MAIN, Suite, built_in_names};

const EXAMPLES: &str = "\
Examples:
  harness new lab3 --reference solution.c --tests tests/   learns what matters from both
  harness new lab3 --tests tests/                          the expected outputs are the reference
  harness new lab3 --reference solution.py                 add cases with `harness record`
  harness new lab3 --reference ruby -- -w solution.rb
  harness new lab3                                         a suite for a small example";

/// Start a suite from a model solution and its tests
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of the new suite
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The model solution: a source file, a script, an executable or a command. Its files are copied
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,

    /// A folder of inputs and expected outputs, such as 1.in and 1.out. Each subfolder becomes a rule
    #[arg(long, value_name = "FOLDER")]
    tests: Option<PathBuf>,

    /// The command's own arguments
    #[arg(last = true, value_name = "ARGS", requires = "reference")]
    args: Vec<String>,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let folder = &args.folder;
    let shown = folder.display().to_string();
    let mut command: Vec<String> = match &args.reference {
        Some(line) if !Path::new(line).exists() => shlex::split(line).unwrap_or_else(|| vec![line.clone()]),
        file => file.iter().cloned().collect(),
    };
    command.extend(args.args.iter().cloned());
    let whole = folder.canonicalize().unwrap_or(folder.clone());
    let name = whole.file_name().unwrap_or("suite".as_ref()).to_string_lossy();
    if folder.join(MAIN).exists() {
        bail!("{shown} already holds a suite, which was left as it is. Name another folder");
    }
    let (files, learnt) = match &args.tests {
        Some(tests) => from_tests(&name, &command, tests, &args.sandbox)?,
        None => (starter::files(&name, &command)?, String::new()),
    };
    let written = write(folder, &files)?;
    let (tests, others): (Vec<_>, Vec<_>) = written.iter().partition(|name| name.starts_with("tests/"));
    let mut text: String =
        others.iter().map(|name| format!("Wrote {}\n", folder.join(name).display())).collect();
    text.extend(
        (!tests.is_empty())
            .then(|| format!("Wrote {} files in {}\n", tests.len(), folder.join("tests").display())),
    );
    // A bare name would mean the built-in suite.
    let named = if built_in_names().contains(&shown.as_str()) { format!("./{shown}") } else { shown };
    let named = shlex::try_quote(&named)?;
    let record = format!(
        "  harness record --suite {named}        play the reference, and keep what you type as a case\n"
    );
    let grade = format!("  harness grade CLASS --suite {named}   grade a class\n");
    let (record, grade) = if args.tests.is_some() { ("", grade.as_str()) } else { (record.as_str(), "") };
    output::print(&visible(
        format!(
            "{text}{learnt}\nNext:\n{record}  harness verify --suite {named}        test the suite\n  \
             harness run PROGRAM --suite {named}   grade a program\n{grade}"
        )
        .as_bytes(),
    ))?;
    Ok(Outcome::Clean)
}

/// Writes the files that are not there yet, or none if one is in the way. Returns their names.
fn write(folder: &Path, files: &Files) -> Result<Vec<String>> {
    let mut missing = Vec::new();
    for (name, bytes) in files {
        match fs::read(folder.join(name)) {
            Ok(there) if there == *bytes => {}
            Ok(_) => bail!(
                "{} already holds another {name}. Move that away, or name another folder",
                folder.display()
            ),
            Err(_) => missing.push(name.clone()),
        }
    }
    for name in &missing {
        let (path, bytes) = (folder.join(name), &files[name]);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, bytes)?;
            let is_program = bytes.starts_with(b"#!") || bytes.contains(&0);
            if is_program { fs::set_permissions(&path, PermissionsExt::from_mode(0o755)) } else { Ok(()) }
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(missing)
}

/// The files of a suite for these tests, and what is learnt from them. The suite is tried in a scratch folder.
fn from_tests(
    name: &str,
    command: &[String],
    folder: &Path,
    sandbox: &SandboxArgs,
) -> Result<(Files, String)> {
    let (tests, others) = test_files::find(folder)?;
    let mut plan = Plan::new(name, command, tests)?;
    let open = |plan: &Plan| {
        let draft = tempfile::tempdir()?;
        write(draft.path(), &plan.files())?;
        Suite::open(&draft.path().to_string_lossy())
    };
    let (runner, options) =
        (Runner::new(sandbox, &[])?, Options { jobs: parallel::jobs(None), ..Options::default() });
    let draft = open(&plan)?;
    let judge = Judge::new(&draft, &runner, &options);
    let play = |route: &Route| route.play(&draft, |case, typist| judge.reference.play(&[], case, typist));
    let runs =
        parallel::map(&Route::all(&draft), options.jobs, play).into_iter().collect::<Result<Vec<_>>>()?;
    // A solution that cannot take the end of its input is stopped at that read.
    let fails_at_end = |run: &Transcript| {
        run.exchanges.iter().any(|it| it.input == Some(Input::End))
            && (!run.ending.is_sound() || ends_in_an_exception(run))
    };
    plan.stop_early = runs.iter().map(fails_at_end).collect();

    let suite = open(&plan)?;
    let key = Judge::new(&suite, &runner, &options).key()?.context("there is no test")?;
    for (test, run) in plan.tests.iter().zip(&key.plain.runs).filter(|_| !command.is_empty()) {
        match &test.output {
            Some(expected) if key.chance.is_none() => check_output(expected, &run.transcript)?,
            _ => {}
        }
    }
    plan.is_drawing = key.plain.lesson.facts.iter().any(|fact| fact.kind == Kind::Drawing);
    let mut warnings = Vec::new();
    if key.chance.is_some() && plan.tests.iter().any(|test| test.output.is_some()) {
        warnings.push("The solution draws random numbers, so the expected outputs are not used.".into());
    }
    if let Some(first) = others.first() {
        let more = if others.len() > 1 { format!(" and {} more", others.len() - 1) } else { String::new() };
        warnings.push(format!("Left out {}{more}: not named as an input or an output.", first.display()));
    }
    let width = output::width().max(40) - 4;
    let mut lines = lesson::section(&suite, &key, output::width());
    lines.extend(warnings.iter().map(|it| wrap(&format!("Warning: {it}"), width).join("\n  ")));
    Ok((plan.files(), lines.join("\n") + "\n"))
}

/// An expected output may differ in its spacing, and may hold the input as a terminal shows it.
fn check_output(expected: &TestFile, run: &Transcript) -> Result<()> {
    let printed: Vec<u8> = run.exchanges.iter().flat_map(|it| it.output.iter().copied()).collect();
    let letters = |bytes: &[u8]| String::from_iter(screen::text(bytes).chars().filter(|c| c.is_alphabetic()));
    let (text, comparison) = (expected.text.as_bytes(), Comparison::default());
    if [&printed, &screens::joined(&run.exchanges)]
        .iter()
        .any(|it| comparison.is_same(it, text) && letters(it) == letters(text))
    {
        return Ok(());
    }
    let lines = diff::labelled(
        &String::from_utf8_lossy(&printed),
        &expected.text,
        ["the solution", &expected.path.to_string_lossy()],
    );
    bail!(
        "{} is not what the solution prints. Mend one of the two, or remove that file:\n{}",
        expected.path.display(),
        visible(lines.as_bytes())
    )
}
