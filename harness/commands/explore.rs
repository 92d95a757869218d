//! `harness explore`: random runs, for what the fixed cases miss.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::program::{Opened, ProgramArgs};
use super::{Outcome, output};
use crate::grading::{Judge, Options, Sandboxed};
use crate::model::report::Report;
use crate::report::text;
use crate::submission::Built;
use crate::suite::save::{self, NewCase};

const EXAMPLES: &str = "\
Examples:
  harness explore game.c                          500 random runs
  harness explore game.c --seed 7 --runs 2000     the same runs every time
  harness explore game.c --save found.toml        then: harness run game.c --suite found.toml

Exit status: 0 if no difference is found, 1 if one is, 2 if the harness could not do its job.";

/// Play random runs, and shrink the first difference to a short case
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Decides the runs [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How many runs to play
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,

    /// Add the short case to this TOML file. A new file extends the suite
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    program: ProgramArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let Opened { built, suite, runner } = &args.program.open(&[])?;
    let submission = match built {
        Built::Ready(submission) => submission,
        Built::Failed(errors) => {
            let report = Report { build_error: Some(errors.clone()), ..Report::default() };
            output::print(&text::render(&report, output::width(), output::has_colour()))?;
            return Ok(Outcome::Findings);
        }
    };
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    output::print(&format!("Exploring {} with --seed {seed}\n", suite.name))?;
    let options = Options { jobs: args.program.jobs(), ..Options::default() };
    let (judge, program) =
        (Judge::new(suite, runner, &options), Sandboxed::new(suite, runner, &submission.program)?);
    let found = judge.explore(&program, seed, args.runs)?;
    let Some((run, rule)) = found.difference else {
        let unclear = if found.unclear > 0 {
            format!(", but {} of them could not be judged to the end. `harness run` says why", found.unclear)
        } else {
            String::new()
        };
        output::print(&format!("No difference in {} runs{unclear}.\n", args.runs))?;
        return Ok(if found.unclear > 0 { Outcome::Findings } else { Outcome::Clean });
    };
    let Some(evidence) = &rule.evidence else { bail!("a difference was found, but no run shows it") };
    let body = text::render_rule(&rule, output::width(), output::has_colour());
    output::print(&format!(
        "Within {run} runs, one differs from the reference. In {} lines, it breaks {}:\n\n{body}",
        evidence.stdin.len(),
        rule.id
    ))?;
    if let Some(path) = &args.save {
        let name = format!("found by exploring with the seed {seed}");
        let like = found.case.map(|at| &suite[at]);
        let case = NewCase {
            name,
            rule: rule.id.clone(),
            stdin: evidence.stdin.clone(),
            ..like.map(NewCase::like).unwrap_or_default()
        };
        save::add_case(path, args.program.suite().unwrap_or(&suite.name), suite, case)?;
        output::print(&format!("\nSaved the case in {}.\n", path.display()))?;
    }
    Ok(Outcome::Findings)
}
