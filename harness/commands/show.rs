//! `harness show`: a rule's text, and the reference's transcripts of its cases.

use anyhow::{Result, bail};

use super::{Outcome, output};
use crate::grading::{Judge, Options};
use crate::model::report::points;
use crate::model::transcript::Input;
use crate::model::visible::visible;
use crate::report::layout::wrap;
use crate::report::{lesson, screens};
use crate::sandbox::{Runner, SandboxArgs};
use crate::suite::problem::did_you_mean;
use crate::suite::{Rule, Suite, built_in_names};

/// Of a longer transcript, only the end is shown unless all is asked for.
const MOST_LINES: usize = 24;

const EXAMPLES: &str = "\
Examples:
  harness show player-half
  harness show menu --suite rps-1";

/// Show a rule, and how the reference plays its cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The id of a rule, as `harness list` gives it
    rule: String,

    /// The rule's suite [default: the first built-in suite that has the rule]
    #[arg(long, value_name = "NAME|PATH")]
    suite: Option<String>,

    /// Show long transcripts whole
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let suite = args.suite.as_deref().map_or_else(|| suite_with(&args.rule), Suite::open)?;
    let text = shown(&suite, suite.graded_rule(&args.rule)?, args)?;
    output::print(&visible(text.as_bytes()))?;
    Ok(Outcome::Clean)
}

fn suite_with(id: &str) -> Result<Suite> {
    let suites = built_in_names().into_iter().map(Suite::open).collect::<Result<Vec<_>>>()?;
    let having: Vec<&Suite> = suites.iter().filter(|suite| suite.graded_rule(id).is_ok()).collect();
    let Some((&first, others)) = having.split_first() else {
        let ids: Vec<&str> =
            suites.iter().flat_map(|suite| &suite.rules).map(|rule| rule.id.as_str()).collect();
        let near = did_you_mean(id, &ids);
        bail!(
            "no built-in suite has a rule `{id}`{} `harness list` shows the rules",
            if near.is_empty() { "." } else { &near }
        );
    };
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().map(|suite| suite.name.as_str()).collect();
        output::tell(&format!(
            "This is the rule of {}. For that of {}, add --suite.",
            first.name,
            names.join(" or ")
        ));
    }
    Ok(first.clone())
}

fn shown(suite: &Suite, rule: &Rule, args: &Args) -> Result<String> {
    let mut lines = vec![format!("{} ({} points in {})", rule.id, points(rule.points), suite.name)];
    lines.extend(wrap(&rule.text, output::width()));
    let (runner, options) = (Runner::quiet(&args.sandbox, &suite.folders)?, Options::default());
    let judge = Judge::new(suite, &runner, &options);
    if lesson::is_learnt(suite)
        && let Some(key) = judge.key()?
    {
        lines.extend(lesson::section(suite, &key, output::width()));
    }
    for (id, case) in suite.case_ids().map(|id| (id, &suite[id])).filter(|(_, case)| case.rule == rule.id) {
        lines.push(format!("\nCase: {}", if case.hidden { "a hidden case" } else { &case.name }));
        let Some(example) = (!case.hidden).then(|| judge.example(id)).transpose()?.flatten() else {
            continue;
        };
        lines.extend(
            (!case.args.is_empty()).then(|| format!("    [with the arguments {}]", case.args.join(" "))),
        );
        let screen = screens::screen(&example.transcript.exchanges, false);
        let skipped = if args.full { 0 } else { screen.len().saturating_sub(MOST_LINES) };
        lines.extend((skipped > 0).then(|| format!("    [{skipped} earlier lines; --full shows them]")));
        lines.extend(screen[skipped..].iter().map(|line| format!("    {line}").trim_end().to_owned()));
        lines.extend(
            example.inputs.contains(&Input::End).then(|| "    [the input ends with Ctrl-D]".to_owned()),
        );
    }
    Ok(lines.join("\n") + "\n")
}
