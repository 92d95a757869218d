//! The last resort, for a system that says that a program is asleep but not what it waits for.
//!
//! A line is offered. If the program takes it, it was reading. If it sleeps on, the line is taken back and
//! offered again later, so that what the program prints after its pause still counts as before the read.

use std::io;
use std::time::{Duration, Instant};

use super::talk::{Talk, keys};
use crate::model::transcript::Input;

pub const DESCRIPTION: &str =
    "by offering a line when the program is asleep; only C, C++ and Python source skips sleeps";

/// How long a program is asleep and silent before the first offer.
const SETTLE: Duration = Duration::from_millis(2);
/// How long an offer stands while nothing stirs.
const STANDS: Duration = Duration::from_micros(500);
/// How long it stands in any case, so that the limits are checked again.
const STANDS_AT_MOST: Duration = Duration::from_secs(1);

pub enum Offer {
    Taken,
    Refused,
    /// It reads, and the typist has no more.
    Stop,
}

/// Offers grow rarer the longer a program has slept.
pub fn is_due(silent: Duration, idle: Duration, offered_at: Duration) -> bool {
    silent >= SETTLE && idle >= offered_at + offered_at.min(Duration::from_millis(300))
}

pub fn offer(talk: &mut Talk, busy: &dyn Fn() -> bool) -> io::Result<Offer> {
    // A sleeper that wakes just now, prints and reads would seem to have printed after the read. With
    // its output held up, it does not get as far as the read.
    talk.terminal.hold_output(true);
    let outcome = if talk.listen()? { Ok(Offer::Refused) } else { offer_in_silence(talk, busy) };
    talk.terminal.hold_output(false);
    outcome
}

fn offer_in_silence(talk: &mut Talk, busy: &dyn Fn() -> bool) -> io::Result<Offer> {
    let terminal = talk.keyboard();
    let modes = terminal.modes();
    if talk.mid_input() {
        talk.type_due(modes)?;
        return Ok(Offer::Taken);
    }
    let typed = match talk.ask(modes) {
        Some(Input::Line(line)) => terminal.type_piece(&keys(line, modes), modes)?,
        Some(Input::End) => terminal.type_end(1).map(|()| 0)?,
        // Nothing is left to type, but whether it is reading has still to be found out.
        None => terminal.type_piece(b"\n", modes)?,
    };
    let start = Instant::now();
    let mut unread = 0;
    // gVisor cannot hold output up. There, output that comes while the line is unread ends the offer.
    while let (has_spoken, true) = (terminal.has_output(), terminal.has_unread()) {
        if has_spoken || start.elapsed() > STANDS_AT_MOST || start.elapsed() > STANDS && !busy() {
            match terminal.take_back() {
                Some(count) if count >= typed => return Ok(Offer::Refused),
                count => unread = count.unwrap_or(0),
            }
            break;
        }
        std::thread::sleep(STANDS / 8);
    }
    if !talk.accept(modes) {
        return Ok(Offer::Stop);
    }
    talk.handed_over(typed - unread);
    Ok(Offer::Taken)
}
