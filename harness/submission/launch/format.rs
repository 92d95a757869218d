//! Looks at a file's first bytes, to say why it would not start before any case is blamed for it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::elf::{Elf, Kind, UNKNOWN_PROCESSOR};
use super::{can_run, on_path};
use crate::submission::error::Unusable;
use crate::submission::gather::disguised;

const REBUILD: &str = "Compile it on this machine, or name its source instead";

/// Checks that the system can start the file. Gives its interpreter if it is a script.
pub fn check(path: &Path, name: &str) -> Result<Option<PathBuf>> {
    let refuse = |why: String| Err(Unusable(format!("{name} {why}")).into());
    if !path.is_file() {
        return refuse("is not an ordinary file. Name an executable, a source file or a folder".into());
    }
    let mut head = Vec::new();
    if let Err(error) = std::fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head)) {
        return refuse(format!("cannot be read: {}. Check its permissions", error.kind()));
    }
    let interpreter = match head.as_slice() {
        [] => Err("is empty".to_owned()),
        [b'#', b'!', ..] => interpreter(&head).map(Some),
        [0xef, 0xbb, 0xbf, b'#', b'!', ..] => {
            Err("has a byte-order mark before its #! line. Save it without one".into())
        }
        [0x7f, b'E', b'L', b'F', ..] => elf(&head, path.metadata()?.len()).map(|()| None),
        [0xca, 0xfe, 0xba, 0xbe, ..] if name.ends_with(".class") => Err(no_program(path, name, &head)),
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            cfg!(target_os = "macos").then_some(None).ok_or(format!("is a program for macOS. {REBUILD}"))
        }
        [b'M', b'Z', ..] => Err(format!("is a program for Windows. {REBUILD}")),
        _ => Err(no_program(path, name, &head)),
    };
    match interpreter {
        Err(why) => refuse(why),
        Ok(_) if !can_run(path) => {
            refuse(format!("is not marked as executable. Run: chmod +x {}", super::shell::quoted(name)))
        }
        Ok(interpreter) => Ok(interpreter),
    }
}

fn no_program(path: &Path, name: &str, head: &[u8]) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let through = |command: &str| {
        let name = super::shell::quoted(name);
        format!("cannot start by itself. Name the command that runs it, as in: harness run {command} {name}")
    };
    match extension.as_str() {
        "js" | "mjs" => through("node --"),
        "sh" => through("sh --"),
        "rb" => through("ruby --"),
        "pl" => through("perl --"),
        "jar" => through("java -- -jar"),
        "class" => {
            "cannot start by itself. Name the command that runs it, as in: harness run java -- Main".into()
        }
        "rs" | "go" => {
            "is source in a language that the harness does not build. Compile it, and name the executable"
                .into()
        }
        "h" | "hpp" => "is a header. Name the file that includes it, or their folder".into(),
        _ => match disguised(head) {
            Some(kind) => format!("is {kind}, not a program. Name an executable, a source file or a folder"),
            None if head.windows(8).any(|word| word == b"#include") => {
                "looks like C source. Give it a name that ends in .c".into()
            }
            None => "is not a program. Name an executable, a source file or a folder. \
                     A script needs a first line such as #!/bin/sh"
                .into(),
        },
    }
}

fn interpreter(head: &[u8]) -> Result<PathBuf, String> {
    let line = String::from_utf8_lossy(head[2..].split(|&byte| byte == b'\n').next().unwrap_or_default());
    if line.ends_with('\r') {
        return Err("has Windows line endings, which break its #! line. Save it with LF line endings".into());
    }
    let mut words = line.split_whitespace();
    let first =
        words.next().ok_or("has a #! line that names no interpreter. Write one, such as #!/bin/sh")?;
    let missing =
        |name: &str| format!("needs {name}, which is not installed. Install it, or correct the #! line");
    let path = Path::new(first);
    if !(path.is_absolute() && path.is_file() && can_run(path)) {
        return Err(missing(first));
    }
    match words.find(|word| !word.starts_with('-') && !word.contains('=')).filter(|_| path.ends_with("env")) {
        Some(command) => on_path(command.as_ref()).next().ok_or_else(|| missing(command)),
        None => Ok(path.into()),
    }
}

fn elf(head: &[u8], size: u64) -> Result<(), String> {
    if !cfg!(target_os = "linux") {
        return Err(format!("is a program for Linux. {REBUILD}"));
    }
    let elf = Elf::read(head)
        .filter(|elf| elf.least_size <= size)
        .ok_or_else(|| format!("is cut short. {REBUILD}"))?;
    let (processor, native) = (elf.processor, std::env::consts::ARCH);
    if processor != native && (processor != UNKNOWN_PROCESSOR || ["x86_64", "aarch64"].contains(&native)) {
        return Err(format!("is a program for {processor}, and this machine is {native}. {REBUILD}"));
    }
    match (elf.kind, elf.loader.filter(|loader| !Path::new(loader).exists())) {
        (Kind::Object, _) => Err("is an object file, not a program. Compile it without -c".into()),
        (Kind::Other, _) => Err("is a library or a core dump, not a program. Name an executable".into()),
        (_, Some(loader)) => Err(format!("was built for another Linux system: it needs {loader}. {REBUILD}")),
        (Kind::Program, None) => Ok(()),
    }
}
