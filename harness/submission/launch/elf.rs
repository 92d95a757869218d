//! The little of a Linux binary's header that says where it can run.

use object::Endianness;
use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader};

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
    pub least_size: u64,
    /// The dynamic loader that a program asks for.
    pub loader: Option<&'a str>,
}

pub const UNKNOWN_PROCESSOR: &str = "another processor";

impl<'a> Elf<'a> {
    /// Reads a file's first few thousand bytes. `None` if they are not a whole ELF header.
    pub fn read(head: &'a [u8]) -> Option<Self> {
        Self::read_as::<FileHeader64<Endianness>>(head)
            .or_else(|| Self::read_as::<FileHeader32<Endianness>>(head))
    }

    fn read_as<Header: FileHeader>(head: &'a [u8]) -> Option<Self> {
        let header = Header::parse(head).ok()?;
        let endian = header.endian().ok()?;
        let kind = match header.e_type(endian) {
            elf::ET_REL => Kind::Object,
            elf::ET_EXEC | elf::ET_DYN if header.e_entry(endian).into() != 0u64 => Kind::Program,
            _ => Kind::Other,
        };
        let processor = match header.e_machine(endian) {
            elf::EM_386 => "x86",
            elf::EM_ARM => "arm",
            elf::EM_X86_64 => "x86_64",
            elf::EM_AARCH64 => "aarch64",
            elf::EM_RISCV => "riscv64",
            _ => UNKNOWN_PROCESSOR,
        };
        let segments = header.program_headers(endian, head).unwrap_or_default();
        let loader =
            segments.iter().find_map(|segment| str::from_utf8(segment.interpreter(endian, head).ok()??).ok());
        Some(Self { kind, processor, least_size: header.e_shoff(endian).into(), loader })
    }
}
