//! `harness record`: lets the author play the reference, and keeps what was typed as a case.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use anyhow::{Result, bail};

use super::{Outcome, output};
use crate::model::transcript::{Ending, Input, Transcript};
use crate::model::visible::visible;
use crate::oracle::{self, Builds};
use crate::play::key::ends_in_an_exception;
use crate::read::screen;
use crate::report::endings;
use crate::sandbox::{Runner, SandboxArgs};
use crate::suite::case::Case;
use crate::suite::save::{self, NewCase};
use crate::suite::values::Lines;
use crate::suite::{MAIN, Suite, parse, stays_inside};

const LONGEST_NAME: usize = 40;

const EXAMPLES: &str = "\
Examples:
  harness record --suite lab3                              asks for the rule and the name afterwards
  harness record --rule mean --name \"three days\" < in.txt  takes the lines from a file
  harness record --rule usage -- -n data.txt               with arguments; data.txt lies in the suite's folder

The case ends when the reference does, or at Ctrl-D. Ctrl-C keeps nothing.";

/// Play the reference, and add what you type to the suite as a case
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The suite's folder or file [default: ./suite.toml]
    #[arg(long, value_name = "PATH")]
    suite: Option<String>,

    /// The rule that the case decides [default: the only one, or else it is asked for]
    #[arg(long, value_name = "ID")]
    rule: Option<String>,

    /// The name of the case [default: asked for, or made from its lines]
    #[arg(long)]
    name: Option<String>,

    /// Students see only whether the case passed
    #[arg(long)]
    hidden: bool,

    /// Make Ctrl-D part of the case even at a prompt
    #[arg(long)]
    eof: bool,

    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    if args.suite.is_none() && !Path::new(MAIN).is_file() {
        bail!("there is no {MAIN} here. Name the suite with --suite, or start one with `harness new`");
    }
    let named = args.suite.as_deref().unwrap_or(MAIN);
    let mut suite = Suite::open(named)?;
    if suite.folders.is_empty() {
        bail!(
            "{named} is built in. Write `extends = \"{named}\"` in a file of your own, and record into that"
        );
    }
    if suite.reference.is_none() {
        bail!("{named} has no `reference` to play. Add a case with a `stdin-file` and a `stdout-file`");
    }
    let path = PathBuf::from(&suite.origin().source.path);
    let rule = rule_in_advance(&suite, args)?;
    let mut case = Case { args: Lines(args.args.clone()), ..Case::default() };
    for name in args.args.iter().filter(|name| stays_inside(name)) {
        if let Ok(bytes) = fs::read(path.with_file_name(name)) {
            suite.files.insert(name.trim_start_matches("./").to_owned(), bytes);
            case.files.0.insert(name.clone(), None);
        }
    }
    if suite.game().is_some() && !args.args.is_empty() {
        bail!("a built-in game takes no arguments");
    }
    let mut new = NewCase { hidden: args.hidden, ..NewCase::like(&case) };
    finish(&play(&suite, &case, args)?, &mut new)?;
    new.rule = rule.map_or_else(|| ask_rule(&suite), Ok)?;
    new.name = args.name.clone().unwrap_or_else(|| {
        let usual = usual_name(&new);
        ask(&format!("Name of the case [{usual}]: ")).filter(|name| !name.is_empty()).unwrap_or(usual)
    });
    let table = save::add_case(&path, named, &suite, new)?;
    output::print(&visible(format!("\nAdded to {}:\n\n{table}", path.display()).as_bytes()))?;
    Ok(Outcome::Clean)
}

fn rules(suite: &Suite) -> Vec<&str> {
    suite.rules.iter().filter(|rule| rule.source.is_none()).map(|rule| rule.id.as_str()).collect()
}

fn checked_rule(suite: &Suite, id: &str) -> Result<String> {
    match suite.graded_rule(id)?.source {
        Some(_) => bail!("the rule `{id}` is about the source, so it has no cases"),
        None => Ok(id.to_owned()),
    }
}

/// The rule, unless it is to be asked for. What is wrong with it comes up before anything is typed.
fn rule_in_advance(suite: &Suite, args: &Args) -> Result<Option<String>> {
    match (args.rule.as_deref(), rules(suite).as_slice()) {
        (Some(id), _) | (None, &[id]) => checked_rule(suite, id).map(Some),
        (None, []) => {
            bail!("every rule of this suite is about the source. Add a [[rule]] for the case first")
        }
        (None, _) if io::stdin().is_terminal() => Ok(None),
        (None, ids) => bail!("name the case's rule with --rule: {}", ids.join(", ")),
    }
}

fn ask_rule(suite: &Suite) -> Result<String> {
    while let Some(id) = ask(&format!("Which rule does it decide ({})? ", rules(suite).join(", "))) {
        match checked_rule(suite, &id) {
            Ok(id) => return Ok(id),
            Err(error) => output::tell(&visible(error.to_string().as_bytes())),
        }
    }
    bail!("no rule was named, so the case was not added")
}

fn play(suite: &Suite, case: &Case, args: &Args) -> Result<Transcript> {
    let (runner, builds) = (Runner::new(&args.sandbox, &suite.folders)?, Builds::default());
    let reference = oracle::open(suite, &runner, &builds);
    reference.build()?;
    let is_terminal = io::stdin().is_terminal();
    if is_terminal {
        output::tell("Play the reference. Ctrl-D ends the case, and Ctrl-C keeps nothing.\n");
    }
    reference.play(&oracle::with_defaults(suite, Vec::new()), case, &mut |printed| {
        show(printed);
        if let Some(line) = read_line() {
            show(if is_terminal { String::new() } else { format!("{line}\n") }.as_bytes());
            return Some(Input::Line(line));
        }
        // At a prompt, Ctrl-D is most often only the author's way to stop.
        let is_prompt = printed.last().is_some_and(|&byte| byte != b'\n');
        show(if is_prompt { b"\n" } else { b"" });
        let is_meant =
            || ask("Is end of input part of the case? [y/N] ").is_some_and(|yes| yes.starts_with(['y', 'Y']));
        (suite.game().is_none() && (args.eof || !is_prompt || is_meant())).then_some(Input::End)
    })
}

/// Shows the end of the run, and fills in what was typed and how it ended.
fn finish(transcript: &Transcript, new: &mut NewCase) -> Result<()> {
    let Transcript { exchanges, ending, .. } = transcript;
    let inputs: Vec<Input> = exchanges.iter().filter_map(|exchange| exchange.input.clone()).collect();
    (new.stdin, new.eof) = (Input::lines(&inputs), inputs.contains(&Input::End));
    let failure = match ends_in_an_exception(transcript) {
        true => Some("failed with an exception".into()),
        false => (!ending.is_sound()).then(|| endings::ending(*ending)),
    };
    if let (Some(failure), true) = (&failure, new.eof) {
        output::tell(&format!("At end of input the reference {failure}. So the case stops before that."));
        new.eof = false;
        return Ok(());
    }
    if let (Ending::Exited(status), Some(last)) = (*ending, exchanges.last()) {
        show(&last.output);
        show(if last.output.ends_with(b"\n") { b"" } else { b"\n" });
        new.status = Some(status).filter(|&status| status != 0);
    }
    match failure {
        Some(failure) => {
            bail!("the reference {failure}. So the case was not added. Its lines were {:?}", new.stdin)
        }
        None => Ok(()),
    }
}

fn usual_name(case: &NewCase) -> String {
    let typed = [case.args.join(" "), case.stdin.join(", ")].join(" ");
    match typed.trim() {
        "" => "no input".into(),
        // A hidden case's name is never shown to students, so it may hold the lines too.
        typed if typed.chars().count() > LONGEST_NAME => {
            typed.chars().take(LONGEST_NAME).chain(['…']).collect()
        }
        typed => typed.into(),
    }
}

fn show(printed: &[u8]) {
    // The case is worth keeping even if nobody is watching.
    let _ = output::print(&visible(screen::text(printed).as_bytes()));
}

/// A terminal is read line by line. Anything else is read whole, as a file is.
fn read_line() -> Option<String> {
    static PIPED: LazyLock<Mutex<VecDeque<String>>> = LazyLock::new(|| {
        let mut bytes = Vec::new();
        // What could be read is typed, and the case ends there.
        let _ = io::stdin().read_to_end(&mut bytes);
        Mutex::new(parse::decode(&bytes).lines().map(str::to_owned).collect())
    });
    if !io::stdin().is_terminal() {
        return PIPED.lock().ok()?.pop_front();
    }
    let mut line = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
    parse::decode(&line).lines().next().map(str::to_owned)
}

/// `None` when there is no terminal to ask on, or no answer.
fn ask(question: &str) -> Option<String> {
    io::stdin().is_terminal().then_some(())?;
    write!(io::stderr(), "{}", visible(question.as_bytes())).ok()?;
    read_line().map(|answer| answer.trim().to_owned())
}
