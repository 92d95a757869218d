//! `harness run`: grades one program.

use std::path::PathBuf;

use anyhow::Result;

use super::program::{Opened, ProgramArgs};
use super::{Outcome, output};
use crate::grading::{self, Options};
use crate::report::model::Report;
use crate::report::{gradescope, html, junit, markdown, text};
use crate::suite::format::Compare;

const EXAMPLES: &str = "\
Examples:
  harness run ./a.out                     grade an executable
  harness run game.c                      build a source, and check the source too
  harness run python3 -- game.py          grade a script
  harness run game.c --rule player-half   look at one rule
  harness run game.c --format json        write the result for another program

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

    /// The source of an executable, for the rules about it (repeatable)
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,

    /// Also play every case with the sanitizers, and report overflows as advice
    #[arg(long)]
    memory: bool,

    /// Show the runs of hidden cases that fail
    #[arg(long)]
    show_hidden: bool,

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
    for rule in args.rule.iter().filter(|_| !suite.rules.is_empty()) {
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
    output::print(&render(&report, args.format)?)?;
    Ok(if report.is_clean() { Outcome::Clean } else { Outcome::Findings })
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
