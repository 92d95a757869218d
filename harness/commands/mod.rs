//! The commands: each reads its flags, calls the stages and prints.

mod completions;
mod doctor;
mod explore;
mod export;
mod grade;
mod list;
mod man;
mod new;
mod output;
mod program;
mod record;
mod review;
mod run;
mod schema;
mod show;
mod verify;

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
    Review(review::Args),
    Export(export::Args),
    New(new::Args),
    Record(record::Args),
    Verify(verify::Args),
    Schema(schema::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn execute(self) -> Result<Outcome> {
        match self {
            Self::Run(args) => run::execute(&args),
            Self::List(args) => list::execute(&args),
            Self::Show(args) => show::execute(&args),
            Self::Explore(args) => explore::execute(&args),
            Self::Grade(args) => grade::execute(args),
            Self::Review(args) => review::execute(&args),
            Self::Export(args) => export::execute(args),
            Self::New(args) => new::execute(&args),
            Self::Record(args) => record::execute(&args),
            Self::Schema(args) => schema::execute(&args),
            Self::Verify(args) => verify::execute(&args),
            Self::Doctor(args) => doctor::execute(&args),
            Self::Completions(args) => completions::execute(args),
            Self::Man(args) => man::execute(args),
        }
    }
}
