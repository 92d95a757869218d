//! The little of a Linux binary's header that says where it can run.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    Object,
    /// A library or a core dump.
    Other,
}

#[derive(Debug, Clone, Copy)]
pub struct Elf<'a> {
    pub kind: Kind,
    /// As in `std::env::consts::ARCH`, or [`UNKNOWN_PROCESSOR`].
    pub processor: &'static str,
    /// The file is no shorter than this if it is whole.
    pub least_size: usize,
    /// The dynamic loader that a 64-bit program asks for.
    pub loader: Option<&'a str>,
}

pub const UNKNOWN_PROCESSOR: &str = "another processor";

impl<'a> Elf<'a> {
    /// Reads a file's first few thousand bytes. `None` if they are not a whole ELF header.
    pub fn read(head: &'a [u8]) -> Option<Self> {
        if !head.starts_with(b"\x7fELF") || head.len() < 64 {
            return None;
        }
        let number = |at: usize, size: usize| {
            let bytes = head.get(at..at.checked_add(size)?)?;
            Some(bytes.iter().rev().fold(0usize, |value, &byte| value << 8 | usize::from(byte)))
        };
        let has_entry_point = number(24, 8)? != 0;
        let kind = match number(16, 2)? {
            1 => Kind::Object,
            2 | 3 if has_entry_point => Kind::Program,
            _ => Kind::Other,
        };
        let processor = match number(18, 2)? {
            3 => "x86",
            40 => "arm",
            62 => "x86_64",
            183 => "aarch64",
            243 => "riscv64",
            _ => UNKNOWN_PROCESSOR,
        };
        // The program header of type 3 says where the loader's name is.
        let loader = || {
            let (table, size, count) =
                (number(32, 8).filter(|_| head[4] == 2)?, number(54, 2)?, number(56, 2)?);
            let header =
                (0..count).map(|n| table.saturating_add(n * size)).find(|&at| number(at, 4) == Some(3))?;
            let name = head.get(number(header + 8, 8)?..)?;
            std::ffi::CStr::from_bytes_until_nul(name).ok()?.to_str().ok()
        };
        let least_size = if head[4] == 2 { number(40, 8)? } else { 0 };
        Some(Self { kind, processor, least_size, loader: loader() })
    }
}
