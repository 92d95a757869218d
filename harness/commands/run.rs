//! `harness run`: grades one program.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::program::{Opened, ProgramArgs};
use super::{Outcome, output};
use crate::grading::{self, Judge, Options, Sandboxed};
use crate::model::report::Report;
use crate::model::transcript::Input;
use crate::play::executor::Executor;
use crate::report::screens::screen;
use crate::report::{gradescope, html, junit, markdown, text};
use crate::snapshot;
use crate::submission::Built;
use crate::suite::Suite;
use crate::suite::format::Compare;

const EXAMPLES: &str = "\
Examples:
  harness run ./a.out                     grade an executable
  harness run game.c                      build a source, and check the source too
  harness run game.py                     grade Python, Java or C++ source
  harness run game.c --rule player-half   look at one rule
  harness run game.c --replay chances     watch the whole run that shows a rule's fault
  harness run game.c --format json        write the result for another program
  harness run game.c --snapshot game.snap also fail if the program's output has changed

Exit status: 0 if no rule is failed or undecided, 1 if one is, 2 if the harness could not do its job.";

/// Grade one program
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// How to compare the output with the reference's [default: the suite's]
    #[arg(long, value_enum)]
    compare: Option<Compare>,

    /// Report only this rule (repeatable)
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,

    /// Play the run that shows this rule's fault, and print its whole screen in place of the report
    #[arg(long, value_name = "ID", conflicts_with_all = ["format", "rule", "snapshot"])]
    replay: Option<String>,

    /// The source of an executable, for the rules about it (repeatable)
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,

    /// Also play every case with the sanitizers, and report overflows as advice
    #[arg(long)]
    memory: bool,

    /// Show the runs of hidden cases that fail
    #[arg(long)]
    show_hidden: bool,

    /// Also compare the program's transcripts with those saved in this file
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,

    /// Write the snapshot anew
    #[arg(long, requires = "snapshot")]
    update: bool,

    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Markdown,
    Html,
    Gradescope,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let Opened { built, suite, runner } = &args.program.open(&args.source)?;
    for rule in args.rule.iter().chain(&args.replay).filter(|_| !suite.rules.is_empty()) {
        suite.graded_rule(rule)?;
    }
    let options = Options {
        jobs: args.program.jobs(),
        compare: args.compare,
        rules: args.rule.clone(),
        memory: args.memory,
        ..Options::default()
    };
    let report = grading::grade_built(suite, built, runner, &options)?;
    // Gradescope has its own way to keep a hidden case from students.
    let keeps_hidden = args.show_hidden || matches!(args.format, Format::Gradescope);
    let report = if keeps_hidden { report } else { report.without_hidden() };
    if let (Some(id), Built::Ready(submission)) = (&args.replay, built) {
        return replay(suite, &Sandboxed::new(suite, runner, &submission.program)?, &report, id);
    }
    output::print(&render(&report, args.format)?)?;
    if matches!(args.format, Format::Gradescope) {
        gradescope::for_staff(&report).iter().for_each(|run| output::tell(run));
    }
    let mut is_clean = report.is_clean();
    if let (Some(path), Built::Ready(submission)) = (&args.snapshot, built) {
        let whole = Options { rules: Vec::new(), compare: None, ..options.clone() };
        let program = Sandboxed::new(suite, runner, &submission.program)?;
        let request =
            snapshot::Request { path, update: args.update, may_create: !is_in_ci(), jobs: options.jobs };
        let checked = snapshot::check(&Judge::new(suite, runner, &whole), &program, &request)?;
        // Any other format is read by a program, which gets nothing but the report.
        match args.format {
            Format::Text => output::print(&format!("\n{}\n", checked.text))?,
            _ => output::tell(&checked.text),
        }
        is_clean &= checked.holds;
    }
    Ok(if is_clean { Outcome::Clean } else { Outcome::Findings })
}

fn replay(suite: &Suite, program: &dyn Executor, report: &Report, id: &str) -> Result<Outcome> {
    let rule = report.rules.iter().find(|rule| rule.id == id);
    let Some((rule, evidence)) = rule.and_then(|rule| Some((rule, rule.evidence.as_ref()?))) else {
        bail!("no run shows a fault in `{id}`, so there is nothing to replay");
    };
    let case = suite.case_id(&evidence.case).map(|case| suite[case].clone()).unwrap_or_default();
    let mut inputs =
        evidence.stdin.iter().cloned().map(Input::Line).chain(evidence.end_of_input.then_some(Input::End));
    let run = program.play(&case, evidence.entropy, &mut |_| inputs.next())?;
    output::print(&format!("{}\n\n{}\n", screen(&run.exchanges, false).join("\n"), rule.message))?;
    Ok(Outcome::Findings)
}

fn is_in_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !matches!(value.to_lowercase().as_str(), "" | "0" | "false"))
}

fn render(report: &Report, format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => text::render(report, output::width(), output::has_colour()),
        Format::Json => serde_json::to_string_pretty(report)? + "\n",
        Format::Junit => junit::render(report),
        Format::Markdown => markdown::render(report),
        Format::Html => html::render(report),
        Format::Gradescope => gradescope::render(report),
    })
}
