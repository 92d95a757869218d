//! Grades interactive console programs by their behaviour. `docs/architecture.md` is the map.

mod class;
mod commands;
mod grading;
mod judge;
mod model;
mod oracle;
mod parallel;
mod play;
mod read;
mod report;
mod sandbox;
mod snapshot;
mod source;
mod submission;
mod suite;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Outcome};

/// Reading a transcript makes many small values, and the C library's allocator is slow with those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Grades interactive console programs by their behaviour, rule by rule.
#[derive(Debug, Parser)]
#[command(name = "harness", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// The one place where results become exit statuses.
fn main() -> ExitCode {
    match Cli::parse().command.execute() {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            // Standard error may be closed, and the status must still say what happened.
            let _ = writeln!(
                std::io::stderr(),
                "error: {}",
                model::visible::visible(format!("{error:#}").as_bytes())
            );
            ExitCode::from(2)
        }
    }
}
