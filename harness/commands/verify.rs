//! `harness verify`: tests a suite itself.

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;

use super::{Outcome, output};
use crate::model::visible::visible;
use crate::parallel;
use crate::report::layout::wrap;
use crate::sandbox::{Runner, SandboxArgs};
use crate::suite::{MAIN, Suite, built_in_names};
use crate::verify::{Check, verify};

const EXAMPLES: &str = "\
Examples:
  harness verify                   the suite in this folder, or else every built-in suite
  harness verify --suite lab3      the suite in the folder lab3

Exit status: 0 if the suite passes, 1 if it does not, 2 if it cannot be read or its reference cannot be built.";

/// Test a suite: its reference, cases, readings, mistakes and patterns
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The suite [default: ./suite.toml if there is one, and else every built-in suite]
    #[arg(long, value_name = "NAME|PATH")]
    suite: Option<String>,

    /// The same as --suite
    #[arg(value_name = "SUITE", conflicts_with = "suite")]
    named: Option<String>,

    /// How many variants to try at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let named = args.suite.as_deref().or(args.named.as_deref()).or(Path::new(MAIN).is_file().then_some(MAIN));
    let mut outcome = Outcome::Clean;
    for (at, name) in named.map(|name| vec![name]).unwrap_or_else(|| built_in_names()).into_iter().enumerate()
    {
        let suite = Suite::open(name)?;
        output::print(&visible(
            format!("{}{}\n", if at > 0 { "\n" } else { "" }, heading(&suite)).as_bytes(),
        ))?;
        let runner = Runner::new(&args.sandbox, &suite.folders)?;
        let show = |check: &Check| output::print(&visible(shown(check).as_bytes()));
        if !verify(&suite, &runner, parallel::jobs(args.jobs), show)? {
            outcome = Outcome::Findings;
        }
    }
    Ok(outcome)
}

fn heading(suite: &Suite) -> String {
    let mistakes = suite.variants.iter().filter(|variant| !variant.breaks.is_empty()).count();
    let readings =
        suite.variants.iter().filter(|variant| variant.breaks.is_empty() && !variant.default).count();
    let counts = [
        (suite.rules.len(), "rule"),
        (suite.cases.len(), "case"),
        (readings, "reading"),
        (mistakes, "mistake"),
    ];
    let counts = counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }));
    format!("{}: {}", suite.name, counts.join(", "))
}

fn shown(check: &Check) -> String {
    let mut text = format!("{:6}{}\n", if check.passes() { "ok" } else { "FAIL" }, check.title);
    for remark in &check.remarks {
        let kind = if remark.is_warning { "warning: " } else { "" };
        let lines = wrap(&format!("{}: {kind}{}", remark.place, remark.text), output::width().max(40) - 10);
        text += &format!("        {}\n", lines.join("\n          "));
    }
    text
}
