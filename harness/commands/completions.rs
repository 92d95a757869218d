//! `harness completions`: the script that lets a shell complete commands and flags.

use anyhow::Result;
use clap::CommandFactory;

use super::{Outcome, output};

/// Print the script that lets a shell complete commands and flags
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  harness completions bash > ~/.local/share/bash-completion/completions/harness
  harness completions zsh > ~/.zfunc/_harness
  harness completions fish > ~/.config/fish/completions/harness.fish")]
pub struct Args {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

pub fn execute(args: Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "harness", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Outcome::Clean)
}
