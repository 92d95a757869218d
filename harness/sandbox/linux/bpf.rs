//! Turns a table of system calls into a seccomp program. The libraries for this have no notification.
//!
//! The kernel compiles the program anew for each run, in a time that grows with its length, so calls with
//! neighbouring numbers and the same fate share a test, and are found by halving.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

pub const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
pub const NOTIFY: u32 = libc::SECCOMP_RET_USER_NOTIF;
/// Reports success, and does nothing.
pub const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;

pub const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Always(u32),
    /// Goes by the low half of one argument, masked: the first value that matches decides.
    ByArgument {
        index: u32,
        mask: u32,
        cases: Vec<(u32, u32)>,
        otherwise: u32,
    },
}

/// Calls that are not in the table are allowed below `first_unknown`. `foreign` is for those of
/// another architecture, whose numbers mean other things.
pub fn assemble(table: &[(c_long, Fate)], first_unknown: (u32, u32), foreign: u32) -> Vec<sock_filter> {
    let mut fates = vec![Fate::Always(ALLOW); first_unknown.0 as usize];
    fates.push(Fate::Always(first_unknown.1));
    for (number, fate) in table {
        fates[*number as usize] = fate.clone();
    }
    let mut ranges: Vec<(u32, Fate)> = (0..).zip(fates).collect();
    ranges.dedup_by(|next, first| next.1 == first.1);

    let mut program = Backwards::default();
    let search = program.search(&ranges);
    program.push(BPF_LD | BPF_W | BPF_ABS, 0, search, search);
    let (native, foreign) = (program.code.len(), program.verdict(foreign));
    program.push(BPF_JMP | BPF_JEQ, ARCHITECTURE, native, foreign);
    program.push(BPF_LD | BPF_W | BPF_ABS, 4, 0, 0);
    program.code.reverse();
    program.code
}

/// A program written from its end, since jumps only go forward. A place is a distance from the end.
#[derive(Default)]
struct Backwards {
    code: Vec<sock_filter>,
    written: Vec<(Fate, usize)>,
}

impl Backwards {
    fn push(&mut self, code: u32, k: u32, yes: usize, no: usize) -> usize {
        let jumps = code & 0x07 == BPF_JMP;
        let [jt, jf] = [yes, no].map(|place| if jumps { self.code.len() - place } else { 0 });
        let short = |distance| u8::try_from(distance).expect("the table is small enough for short jumps");
        self.code.push(sock_filter { code: code as u16, jt: short(jt), jf: short(jf), k });
        self.code.len()
    }

    fn verdict(&mut self, action: u32) -> usize {
        self.fate(&Fate::Always(action))
    }

    fn fate(&mut self, fate: &Fate) -> usize {
        if let Some((_, place)) = self.written.iter().find(|(known, _)| known == fate) {
            return *place;
        }
        let place = match fate {
            Fate::Always(action) => self.push(BPF_RET, *action, 0, 0),
            Fate::ByArgument { index, mask, cases, otherwise } => {
                let mut next = self.verdict(*otherwise);
                for &(value, action) in cases.iter().rev() {
                    let verdict = self.verdict(action);
                    next = self.push(BPF_JMP | BPF_JEQ, value, verdict, next);
                }
                if *mask != u32::MAX {
                    self.push(BPF_ALU | BPF_AND, *mask, 0, 0);
                }
                self.push(BPF_LD | BPF_W | BPF_ABS, 16 + 8 * index, 0, 0)
            }
        };
        self.written.push((fate.clone(), place));
        place
    }

    fn search(&mut self, ranges: &[(u32, Fate)]) -> usize {
        if let [(_, fate)] = ranges {
            return self.fate(fate);
        }
        let (low, high) = ranges.split_at(ranges.len() / 2);
        let (yes, no) = (self.search(high), self.search(low));
        self.push(BPF_JMP | BPF_JGE, high[0].0, yes, no)
    }
}
