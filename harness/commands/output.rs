//! Standard output as the commands use it: its width, its colours, and a reader that may leave early.

use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

/// The width of output that goes to no terminal.
const PLAIN_WIDTH: usize = 100;

/// The terminal's columns. `COLUMNS` overrides them.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let terminal = || rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| size.ws_col.into());
    asked.or_else(terminal).filter(|&columns| columns > 0).unwrap_or(PLAIN_WIDTH)
}

/// Follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// A line of progress, on standard error.
pub fn tell(text: &str) {
    // Progress that cannot be written is no reason to stop.
    let _ = writeln!(io::stderr(), "{text}");
}
