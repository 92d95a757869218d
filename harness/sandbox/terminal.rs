//! The pseudo-terminal, set so that bytes pass through it unchanged in both directions.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{
    self, InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, SpecialCodeIndex, Termios,
    Winsize,
};

const END_OF_INPUT: u8 = 0x04;
const TAKE_LITERALLY: u8 = 0x16;
/// The most that is typed at once. A terminal drops what its line has no room for.
const PIECE: usize = if cfg!(target_os = "linux") { 4000 } else { 500 };

const ECHOES_AND_SIGNALS: LocalModes = LocalModes::ECHO.union(LocalModes::ECHONL).union(LocalModes::ISIG);
const INPUT_CHANGES: InputModes =
    InputModes::ICRNL.union(InputModes::INLCR).union(InputModes::IXON).union(InputModes::ISTRIP);

#[derive(Debug)]
pub struct Terminal {
    master: OwnedFd,
    /// The program's end. It shares its flags with the program's standard input.
    slave: OwnedFd,
    path: PathBuf,
    initial: Termios,
}

/// How the program has set the terminal.
#[derive(Debug, Clone, Copy)]
pub struct Modes {
    /// Input comes a line at a time, not a key at a time.
    pub by_line: bool,
    /// Each newline printed has had a carriage return put before it.
    pub added_returns: bool,
    /// A read comes back at once when there is nothing to read.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Linux sees a read that does not wait")
    )]
    pub impatient: bool,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let master = open_device(Path::new("/dev/ptmx"), OFlags::NONBLOCK)?;
        rustix::pty::grantpt(&master)?;
        rustix::pty::unlockpt(&master)?;
        let path = PathBuf::from(OsString::from_vec(rustix::pty::ptsname(&master, Vec::new())?.into_bytes()));
        let slave = open_device(&path, OFlags::empty())?;
        let mut initial = termios::tcgetattr(&slave)?;
        make_transparent(&mut initial);
        initial.local_modes |= LocalModes::ICANON | LocalModes::IEXTEN;
        initial.special_codes[SpecialCodeIndex::VEOF] = END_OF_INPUT;
        initial.special_codes[SpecialCodeIndex::VLNEXT] = TAKE_LITERALLY;
        let terminal = Self { master, slave, path, initial };
        terminal.set_up()?;
        Ok(terminal)
    }

    fn set_up(&self) -> io::Result<()> {
        termios::tcsetattr(&self.slave, OptionalActions::Now, &self.initial)?;
        self.show_count(0)
    }

    /// Sets the size, with a number for the program to read as the width in pixels.
    pub fn show_count(&self, count: u16) -> io::Result<()> {
        Ok(termios::tcsetwinsize(
            &self.slave,
            Winsize { ws_row: 24, ws_col: 80, ws_xpixel: count, ws_ypixel: 0 },
        )?)
    }

    /// Undoes whatever a program has done to the terminal. gVisor cannot, so there each run gets a new one.
    pub fn reset(&self) -> io::Result<()> {
        self.set_up()?;
        self.hold_output(false);
        termios::tcflush(&self.slave, QueueSelector::IFlush)?;
        termios::tcflush(&self.master, QueueSelector::IFlush)?;
        termios::ioctl_tiocnxcl(&self.slave)?;
        Ok(rustix::fs::fcntl_setfl(&self.slave, OFlags::empty())?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn slave(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    /// Appends what has been printed, and stops early once that is over `room` bytes. Linux hands output
    /// over in the background, but finishes doing so before it says that there is none.
    pub fn drain(&self, output: &mut Vec<u8>, room: usize) -> io::Result<usize> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
        let mut count = 0;
        while count <= room {
            match rustix::io::read(&self.master, &mut buffer) {
                Ok(([], _)) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok((bytes, _)) => {
                    output.extend_from_slice(bytes);
                    count += bytes.len();
                }
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(count)
    }

    /// Reads the modes, and turns off again any echo or translation that the program has turned on.
    pub fn modes(&self) -> Modes {
        let Ok(mut now) = termios::tcgetattr(&self.slave) else {
            return Modes { by_line: true, added_returns: false, impatient: false };
        };
        let by_line = now.local_modes.contains(LocalModes::ICANON);
        let no_minimum = !by_line && now.special_codes[SpecialCodeIndex::VMIN] == 0;
        let flags = rustix::fs::fcntl_getfl(&self.slave).unwrap_or(OFlags::empty());
        let added_returns = now.output_modes.contains(OutputModes::OPOST | OutputModes::ONLCR);
        if make_transparent(&mut now) {
            let _ = termios::tcsetattr(&self.slave, OptionalActions::Now, &now);
        }
        Modes { by_line, added_returns, impatient: no_minimum || flags.contains(OFlags::NONBLOCK) }
    }

    /// Stops or restarts output, as Ctrl-S and Ctrl-Q do.
    pub fn hold_output(&self, hold: bool) {
        let _ = termios::tcflow(&self.slave, if hold { termios::Action::OOff } else { termios::Action::OOn });
    }

    /// Whether something has been printed and not yet drained.
    pub fn has_output(&self) -> bool {
        rustix::io::ioctl_fionread(&self.master).is_ok_and(|count| count > 0)
    }

    /// Whether something typed is still unread.
    pub fn has_unread(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        // On Linux only `poll` waits for input that is still on its way; on macOS it fails on terminals.
        let mut slave = [PollFd::new(&self.slave, PollFlags::IN)];
        if cfg!(target_os = "linux") && poll(&mut slave, Some(&Timespec::default())).is_ok() {
            return slave[0].revents().contains(PollFlags::IN);
        }
        rustix::io::ioctl_fionread(&self.slave).is_ok_and(|count| count > 0)
    }

    /// Types as much of `text` as one read can take, and says how much that was.
    pub fn type_piece(&self, text: &[u8], modes: Modes) -> io::Result<usize> {
        let line = text.iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| end + 1);
        let piece = &text[..line.min(PIECE)];
        let mut keys = Vec::with_capacity(piece.len() + 1);
        for &byte in piece {
            if modes.by_line && byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t') {
                keys.push(TAKE_LITERALLY);
            }
            keys.push(byte);
        }
        if modes.by_line && !piece.ends_with(b"\n") {
            // After some text, this key hands the text over and means nothing more.
            keys.push(END_OF_INPUT);
        }
        self.press(&keys)?;
        Ok(piece.len())
    }

    /// Types end of input for the next `reads` reads.
    pub fn type_end(&self, reads: usize) -> io::Result<()> {
        self.press(&vec![END_OF_INPUT; reads])
    }

    /// Takes back a piece that was typed, and says how much of it was unread. `None` if it is gone.
    pub fn take_back(&self) -> Option<usize> {
        let own = open_device(&self.path, OFlags::NONBLOCK).ok()?;
        rustix::io::read(own, &mut [0; PIECE + 1]).ok()
    }

    fn press(&self, mut keys: &[u8]) -> io::Result<()> {
        while !keys.is_empty() {
            match rustix::io::write(&self.master, keys) {
                Ok(count) => keys = &keys[count..],
                Err(Errno::INTR) => {}
                // The program has just ended, or has jammed its own input.
                Err(Errno::IO | Errno::AGAIN) => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

fn open_device(path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, flags | OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
}

/// Says whether anything had to change.
fn make_transparent(modes: &mut Termios) -> bool {
    let changed = modes.local_modes.intersects(ECHOES_AND_SIGNALS)
        || modes.input_modes.intersects(INPUT_CHANGES)
        || modes.output_modes.contains(OutputModes::OPOST);
    modes.local_modes -= ECHOES_AND_SIGNALS;
    modes.input_modes -= INPUT_CHANGES;
    modes.output_modes -= OutputModes::OPOST;
    changed
}
