//! Answers the system calls that the filter holds. Reads of standard input are the reason for it.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use libc::pid_t;

use super::guards;
use super::listener::{Call, Listener, Reply};
use super::pauses::Pauses;
use super::waits::Device;
use super::{memory, tree};
use crate::sandbox::observed::Served;
use crate::sandbox::talk::Talk;
use crate::sandbox::terminal::Terminal;

/// A read that would not wait is a program emptying its input, until it has tried this often in a row.
const TRIES_THAT_MEAN_WAITING: u32 = 20;

#[derive(Debug)]
pub struct Supervisor {
    listener: Listener,
    leader: pid_t,
    terminal: Device,
    glance: Option<tree::Glance>,
    pauses: Pauses,
    empty_tries: u32,
}

impl Supervisor {
    pub fn new(listener: OwnedFd, leader: pid_t, terminal: &Terminal) -> Self {
        let (listener, terminal) = (Listener::new(listener), Device::of(terminal));
        Self { listener, leader, terminal, glance: None, pauses: Pauses::default(), empty_tries: 0 }
    }

    /// Answers one call. `folder` is the run's own.
    pub fn serve(&mut self, talk: &mut Talk, folder: &Path) -> io::Result<Served> {
        let Some(call) = self.listener.receive() else { return Ok(Served::Done) };
        let (reply, served) = match call.number {
            libc::SYS_read | libc::SYS_readv => return self.read(&call, talk),
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => {
                let alone = self.is_alone(call.thread);
                self.pauses.sleep(&call, self.leader, alone, talk.inputs())
            }
            libc::SYS_clock_gettime => (self.pauses.clock(&call), Served::Done),
            _ => (guards::answer(&call, self.leader, folder), Served::Done),
        };
        self.listener.reply(&call, reply);
        Ok(served)
    }

    fn read(&mut self, call: &Call, talk: &mut Talk) -> io::Result<Served> {
        let [_, buffer, room, ..] = call.args;
        let proceed = |listener: &Listener, served| {
            listener.reply(call, Reply::Proceed);
            Ok(served)
        };
        if room == 0 || !self.reads_terminal(call.thread) || talk.has_unread() {
            return proceed(&self.listener, Served::Done);
        }
        let modes = talk.terminal.modes();
        if modes.impatient {
            self.empty_tries += 1;
            if self.empty_tries < TRIES_THAT_MEAN_WAITING {
                return proceed(&self.listener, Served::Done);
            }
        } else if !talk.mid_input() && !self.is_alone(call.thread) {
            return proceed(&self.listener, Served::LookSoon);
        }
        self.empty_tries = 0;
        talk.listen()?;
        if talk.flooded() {
            return Ok(Served::Done);
        }
        let Some(text) = talk.due(modes) else { return Ok(Served::Stop) };
        // A whole line goes straight into the reader's buffer, which spares two trips through the kernel's
        // workers. Less than that goes by the terminal, where other ways of reading find the rest.
        let count = text.iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| end + 1);
        let fits = call.number == libc::SYS_read && count as u64 <= room;
        if text.is_empty() || fits && memory::write(call.thread, buffer, &text[..count]) {
            if self.listener.reply(call, Reply::Return(count as i64)) {
                talk.handed_over(count);
            }
            return Ok(Served::Done);
        }
        talk.type_due(modes)?;
        proceed(&self.listener, Served::Done)
    }

    fn reads_terminal(&mut self, thread: pid_t) -> bool {
        let known = (thread == self.leader).then(|| self.glance().input_device()).flatten();
        known.is_some_and(|device| self.terminal.is(device)) || self.terminal.is_open_as(thread, 0)
    }

    fn is_alone(&mut self, thread: pid_t) -> bool {
        thread == self.leader && self.glance().is_alone()
    }

    fn glance(&mut self) -> &tree::Glance {
        self.glance.get_or_insert_with(|| tree::Glance::at(self.leader))
    }
}

impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
