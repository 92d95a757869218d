//! The commands: each reads its flags, calls the stages and prints.

mod doctor;
mod grade;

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
    Grade(grade::Args),
    Doctor(doctor::Args),
}

impl Command {
    pub fn execute(self) -> Result<Outcome> {
        match self {
            Self::Grade(args) => grade::execute(args),
            Self::Doctor(args) => doctor::execute(&args),
        }
    }
}
