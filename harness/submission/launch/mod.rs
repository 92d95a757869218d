//! Turns a command as it was typed in a shell into a program that starts the same from any folder.

mod arguments;
pub mod elf;
mod format;
mod shell;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::sandbox::Program;
use arguments::add_arguments;

/// The absolute path that `typed` means: a file or folder here, or else a command on the `PATH`.
/// Links stay as they are, since a virtual environment's `python` is known by its link.
pub fn locate(typed: &Path, has_arguments: bool, here: &Path) -> Result<PathBuf> {
    if typed.as_os_str().is_empty() {
        bail!("the program's name is empty. Name an executable, a source file or a folder");
    }
    let local = tidy(&here.join(typed));
    let bare = !typed.as_os_str().as_encoded_bytes().contains(&b'/');
    let command = bare.then(|| on_path(typed.as_os_str()).next()).flatten();
    let shown = typed.display();
    match (local.metadata(), command) {
        (Ok(found), Some(command)) if has_arguments && (found.is_dir() || !can_run(&local)) => Ok(command),
        (Ok(_), _) => Ok(local),
        (Err(_), Some(command)) => Ok(command),
        (Err(error), None) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            bail!("{shown} cannot be reached: permission denied. Check the permissions of its folder")
        }
        (Err(_), None) if local.is_symlink() => bail!("{shown} is a link to a file that does not exist"),
        (Err(_), None) => {
            let nor = if bare && typed.extension().is_none() { ", here or on the PATH" } else { "" };
            bail!("{shown} does not exist{nor}. {}", advice(typed, &local))
        }
    }
}

fn advice(typed: &Path, local: &Path) -> String {
    let text = typed.to_string_lossy();
    if let Some((command, rest)) = text.split_once(' ')
        && on_path(command.as_ref()).next().is_some()
    {
        return format!("A program's arguments go after `--`, as in: {command} -- {rest}");
    }
    let wanted = local.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let beside = local.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let near = beside.take(5000).filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let lower = name.to_lowercase();
        let distance = strsim::damerau_levenshtein(&lower, &wanted);
        (distance * 4 <= wanted.len().min(8) || lower.starts_with(&format!("{wanted}.")))
            .then_some((distance, name))
    });
    match near.min() {
        Some((_, name)) => format!("Did you mean {}?", typed.with_file_name(name).display()),
        None => "Name an executable, a source file or a folder".into(),
    }
}

/// The program for an executable file, or the reason why it would not start. It says too whether that is Python.
pub fn executable(path: &Path, typed: &Path, args: &[OsString], here: &Path) -> Result<(Program, bool)> {
    let interpreter = format::check(path, &typed.display().to_string())?;
    let mut program = Program { path: path.into(), ..Program::default() };
    let is_python = arguments::command_name(interpreter.as_deref().unwrap_or(path)) == "python";
    if interpreter.is_some() {
        program.readable = arguments::with_its_folder(path);
    }
    if let Some(shell) = interpreter.filter(|path| shell::is_shell(&arguments::command_name(path)))
        && shell::anchor_wrapper(path, here).is_some()
    {
        program.path = shell;
        add_arguments(&mut program, &[&[path.into()], args].concat(), here);
        return Ok((program, is_python));
    }
    add_arguments(&mut program, args, here);
    Ok((program, is_python))
}

/// Whether the system can start this file.
pub fn starts(path: &Path) -> bool {
    format::check(path, "").is_ok()
}

/// Adds the arguments of a program that was built, after those of its interpreter.
pub fn add_own_arguments(program: &mut Program, args: &[OsString], here: &Path) {
    let mut own = Program::default();
    add_arguments(&mut own, args, here);
    program.args.append(&mut own.args);
    program.readable.append(&mut own.readable);
}

/// Every command of this name on the `PATH`, in order.
pub fn on_path(name: &OsStr) -> impl Iterator<Item = PathBuf> {
    which::which_all(name).into_iter().flatten().filter_map(|path| std::path::absolute(path).ok())
}

fn can_run(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// Without `.` components.
fn tidy(path: &Path) -> PathBuf {
    path.components().collect()
}
