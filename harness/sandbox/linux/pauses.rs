//! Skips the pauses that a program makes for effect, where nothing in the run could tell.

use std::time::Duration;

use libc::pid_t;

use super::listener::{Call, Reply};
use super::{memory, tree, waits};
use crate::sandbox::observed::Served;

/// After this many sleeps with no read, the program is waiting for the time of day or for
/// nothing at all, and its sleeps take their time again.
const SLEEPS_PER_TURN: u32 = 8000;
/// After this many calls of `clock()`, the program is using it to wait.
const CLOCK_CALLS: u32 = 200;
/// From then on, each call finds the clock this much further on.
const CLOCK_STEP: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
pub struct Pauses {
    turn: usize,
    sleeps: u32,
    clock_calls: u32,
}

impl Pauses {
    /// `alone` spares a search for other processes. `turn` counts the inputs so far.
    pub fn sleep(&mut self, call: &Call, leader: pid_t, alone: bool, turn: usize) -> (Reply, Served) {
        if std::mem::replace(&mut self.turn, turn) != turn {
            self.sleeps = 0;
        }
        let simple = tree::Stat::of(call.thread).is_some_and(|stat| stat.threads == 1 && !stat.catches_alarm);
        if !simple || !alone && !waits::others_wait(call.thread, leader) {
            return (Reply::Proceed, Served::Done);
        }
        self.sleeps = self.sleeps.saturating_add(1);
        if self.sleeps > SLEEPS_PER_TURN {
            (Reply::Proceed, Served::Dozing)
        } else {
            (Reply::Return(0), Served::Done)
        }
    }

    pub fn clock(&mut self, call: &Call) -> Reply {
        self.clock_calls = self.clock_calls.saturating_add(1);
        let Some(steps) = self.clock_calls.checked_sub(CLOCK_CALLS) else { return Reply::Proceed };
        // Threads of a runtime ask in order to measure, not to wait.
        let Some(process) = tree::Stat::of(call.thread).filter(|process| process.threads == 1) else {
            return Reply::Proceed;
        };
        // The process's own figure is rounded down, by less than two ticks.
        let time = process.cpu + Duration::from_millis(20) + CLOCK_STEP * steps;
        if memory::write_time(call.thread, call.args[1], time) { Reply::Return(0) } else { Reply::Proceed }
    }
}
