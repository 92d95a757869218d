//! `harness new`: starts a suite.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Outcome, output};
use crate::suite::{MAIN, built_in_names, starter};

const EXAMPLES: &str = "\
Examples:
  harness new lab3 --reference solution.c
  harness new lab3 --reference solution.py
  harness new lab3 --reference ruby -- -w solution.rb
  harness new lab3                                      a suite for a small example";

/// Start a suite from a model solution
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of the new suite
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The model solution: a C file, a script, an executable or a command. Its files are copied
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,

    /// The command's own arguments
    #[arg(last = true, value_name = "ARGS", requires = "reference")]
    args: Vec<String>,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let folder = &args.folder;
    let shown = folder.display().to_string();
    let mut command: Vec<String> = match &args.reference {
        Some(line) if !Path::new(line).exists() => line.split_whitespace().map(str::to_owned).collect(),
        file => file.iter().cloned().collect(),
    };
    command.extend(args.args.iter().cloned());
    let whole = folder.canonicalize().unwrap_or(folder.clone());
    let files = starter::files(&whole.file_name().unwrap_or("suite".as_ref()).to_string_lossy(), &command)?;
    if folder.join(MAIN).exists() {
        bail!("{shown} already holds a suite, which was left as it is. Name another folder");
    }
    let mut missing = Vec::new();
    for (name, bytes) in &files {
        match fs::read(folder.join(name)) {
            Ok(there) if there == *bytes => {}
            Ok(_) => bail!("{shown} already holds another {name}. Move that away, or name another folder"),
            Err(_) => missing.push((folder.join(name), bytes)),
        }
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {shown}"))?;
    for (path, bytes) in missing {
        let is_program = bytes.starts_with(b"#!") || bytes.contains(&0);
        fs::write(&path, bytes)
            .and_then(|()| {
                if is_program { fs::set_permissions(&path, PermissionsExt::from_mode(0o755)) } else { Ok(()) }
            })
            .with_context(|| format!("cannot write {}", path.display()))?;
        output::print(&format!("Wrote {}\n", path.display()))?;
    }
    // A bare name would mean the built-in suite.
    let named = if built_in_names().contains(&shown.as_str()) { format!("./{shown}") } else { shown };
    let named = if named.contains(char::is_whitespace) { format!("'{named}'") } else { named };
    output::print(&format!(
        "\nNext:\n  harness record --suite {named}        play the reference, and keep what you type as a case\n  \
         harness verify --suite {named}        test the suite\n  \
         harness run PROGRAM --suite {named}   grade a program\n"
    ))?;
    Ok(Outcome::Clean)
}
