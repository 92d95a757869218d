//! `harness review`: works through a graded class in the browser.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::{Outcome, output};
use crate::class::review::Server;

const AFTER_HELP: &str = "\
Example:
  harness review lab1

What you enter is saved at once in lab1/decisions.toml, and the scores, the feedback and lab1/upload.csv follow.
The page is served to this machine only, at an address with a secret in it. Ctrl-C stops the server.";

/// Settles a graded class in the browser, one bug at a time
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The --out folder of `harness grade`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let server = Server::bind(&args.folder, args.port.unwrap_or(0))?;
    let address = server.address()?;
    output::print(&format!("{address}\n"))?;
    output::tell(
        "Review the class at that address. Each decision is saved at once. Ctrl-C stops the server.",
    );
    if !args.no_open {
        std::thread::spawn(move || open_browser(&address));
    }
    server.serve()?;
    Ok(Outcome::Clean)
}

fn open_browser(address: &str) {
    let mut opener = Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
    let status =
        opener.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    if !status.is_ok_and(|status| status.success()) {
        output::tell("No browser could be opened. Copy the address into one.");
    }
}
