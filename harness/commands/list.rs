//! `harness list`: the suites, their rules and their cases.

use anyhow::Result;

use super::{Outcome, output};
use crate::grading::{Judge, Options};
use crate::model::report::points;
use crate::model::visible::visible;
use crate::report::layout::wrap;
use crate::report::lesson;
use crate::sandbox::{Runner, SandboxArgs};
use crate::suite::{Suite, built_in_names};

const EXAMPLES: &str = "\
Examples:
  harness list               every built-in suite, with its rules
  harness list --suite rps   one suite, with its cases and accepted readings too";

/// List the suites, their rules and their cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List this suite alone, with its cases
    #[arg(long, value_name = "NAME|PATH")]
    suite: Option<String>,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let names = args.suite.as_deref().map(|name| vec![name]).unwrap_or_else(|| built_in_names());
    let suites = names.into_iter().map(|name| {
        let suite = Suite::open(name)?;
        Ok(listing(&suite, args.suite.is_some()) + &learnt(&suite, &args.sandbox)?)
    });
    let mut text = suites.collect::<Result<Vec<_>>>()?.join("\n");
    if args.suite.is_none() {
        text += "\n`harness list --suite NAME` adds the cases, and `harness show RULE` plays them.\n";
    }
    output::print(&visible(text.as_bytes()))?;
    Ok(Outcome::Clean)
}

/// What the harness learns from the reference, where the suite declares no events.
fn learnt(suite: &Suite, sandbox: &SandboxArgs) -> Result<String> {
    if !lesson::is_learnt(suite) {
        return Ok(String::new());
    }
    let (runner, options) = (Runner::quiet(sandbox, &suite.folders)?, Options::default());
    let key = Judge::new(suite, &runner, &options).key()?;
    Ok(key.map(|key| lesson::section(suite, &key, output::width()).join("\n") + "\n").unwrap_or_default())
}

fn listing(suite: &Suite, in_full: bool) -> String {
    let width = output::width().max(60);
    let total = points(suite.rules.iter().map(|rule| rule.points).sum());
    let mut lines = vec![format!("{} ({total} points)", suite.name)];
    lines.extend(wrap(&suite.about, width));
    let column = suite.rules.iter().map(|rule| rule.id.chars().count()).max().unwrap_or(0);
    for rule in &suite.rules {
        for (at, line) in wrap(&rule.text, width.saturating_sub(column + 9).max(20)).iter().enumerate() {
            let (id, worth) =
                if at == 0 { (rule.id.as_str(), points(rule.points)) } else { Default::default() };
            lines.push(format!("  {id:column$} {worth:>4}  {line}"));
        }
        let cases = suite.cases.iter().filter(|case| in_full && case.rule == rule.id);
        lines.extend(cases.map(|case| {
            let name = if case.hidden { "a hidden case" } else { &case.name };
            format!("  {:column$}       - {name}{}", "", if case.extra { " (extra)" } else { "" })
        }));
    }
    let readings: Vec<_> =
        suite.variants.iter().filter(|variant| in_full && variant.breaks.is_empty()).collect();
    if !readings.is_empty() {
        lines.push("\nAccepted readings".into());
        lines.extend(
            readings.iter().map(|reading| format!("  {:column$}       {}", reading.flag, reading.says)),
        );
    }
    lines.join("\n") + "\n"
}
