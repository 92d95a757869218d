//! The commands: each reads its flags, calls the stages and prints.

mod doctor;
mod explore;
mod grade;
mod list;
mod output;
mod program;
mod run;
mod show;

use anyhow::Result;

/// How a command that did its job came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing is failed or undecided.
    Clean,
    /// Something is.
    Findings,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Run(run::Args),
    List(list::Args),
    Show(show::Args),
    Explore(explore::Args),
    Grade(grade::Args),
    Doctor(doctor::Args),
}

impl Command {
    pub fn execute(self) -> Result<Outcome> {
        match self {
            Self::Run(args) => run::execute(&args),
            Self::List(args) => list::execute(&args),
            Self::Show(args) => show::execute(&args),
            Self::Explore(args) => explore::execute(&args),
            Self::Grade(args) => grade::execute(args),
            Self::Doctor(args) => doctor::execute(&args),
        }
    }
}
