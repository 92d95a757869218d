//! Programs run in a fresh folder, so arguments that name files are made absolute, and those files readable.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{can_run, on_path, shell, tidy};
use crate::sandbox::Program;

/// Commands that run another program which their arguments name.
const INTERPRETERS: &str =
    "python pypy node nodejs deno bun ruby perl php lua tclsh java dotnet mono Rscript julia";
const WRAPPERS: &str = "env nice stdbuf timeout valgrind exec";

/// Adds `args` to a program so that they mean what they would in the folder `here`.
pub fn add_arguments(program: &mut Program, args: &[OsString], here: &Path) {
    let mut command = command_name(&program.path);
    // Until the script is named, even a bare word is a path.
    let mut awaits_script = is_launcher(&command);
    let mut previous = "";
    for arg in args {
        let text = arg.to_str().unwrap_or_default();
        let mut anchored = None;
        if command == "java"
            && ["-cp", "-classpath", "--class-path", "-p", "--module-path"].contains(&previous)
        {
            anchored = Some(search_path(program, text, here));
        } else if awaits_script
            && shell::is_shell(&command)
            && previous.starts_with('-')
            && previous.ends_with('c')
        {
            anchored = Some(shell::anchor(text, here, &mut program.readable, |_| true).into());
            awaits_script = false;
        } else if awaits_script && command.starts_with("py") && ["-m", "-c"].contains(&previous) {
            look_here(program, "PYTHONPATH", here);
            awaits_script = false;
        } else if let Some((flag, value)) = text.split_once('=').filter(|_| text.starts_with('-')) {
            anchored = named_path(value.as_ref(), false, here).map(|path| {
                program.readable.push(path.clone());
                format!("{flag}={}", path.display()).into()
            });
        } else if awaits_script && !text.starts_with('-') {
            let wraps = is_one_of(WRAPPERS, &command);
            let is_class = command == "java" && !here.join(arg).is_file();
            let path = named_path(arg, !wraps, here).filter(|_| !is_class);
            if let Some(next) = path.clone().or_else(|| on_path(arg).next()).filter(|_| wraps) {
                command = command_name(&next);
                program.readable.push(next);
            }
            if is_class
                && !args.iter().any(|arg| arg == "-cp" || arg == "-classpath" || arg == "--class-path")
            {
                look_here(program, "CLASSPATH", here);
            }
            if let Some(path) = path {
                program.readable.extend(with_its_folder(&path));
                if !wraps && shell::is_shell(&command) {
                    // The script's path then follows as `$0`.
                    program.args.extend(
                        shell::anchor_wrapper(&path, here)
                            .into_iter()
                            .flat_map(|text| ["-c".into(), text.into()]),
                    );
                }
                awaits_script = wraps && is_launcher(&command);
                anchored = Some(path.into());
            }
            awaits_script &= !is_class;
        } else if let Some(path) = named_path(arg, false, here) {
            program.readable.push(path.clone());
            anchored = Some(path.into());
        }
        program.args.push(anchored.unwrap_or_else(|| arg.clone()));
        previous = text;
    }
}

/// The file or folder that an argument names. A bare word such as `test` is more likely a subcommand than
/// the folder or executable of that name, unless a path is `expected`.
fn named_path(arg: &OsStr, expected: bool, here: &Path) -> Option<PathBuf> {
    let bytes = arg.as_encoded_bytes();
    // Alone, `/` is more likely the operator.
    if bytes.iter().all(|&byte| byte == b'/') {
        return None;
    }
    let path = tidy(&here.join(arg));
    let spelled_as_path = bytes.contains(&b'/') || bytes.contains(&b'.');
    (path.exists() && (expected || spelled_as_path || (path.is_file() && !can_run(&path)))).then_some(path)
}

/// A file, and its folder if it is a script, which may need its neighbours. The sandbox narrows that further.
pub fn with_its_folder(file: &Path) -> Vec<PathBuf> {
    let mut head = [0; 4];
    let is_read =
        file.is_file() && std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    let is_script = is_read && head != *b"\x7fELF";
    let folder = file.parent().filter(|folder| is_script && !is_shared(folder));
    [file].into_iter().chain(folder).map(Into::into).collect()
}

/// What may be read of a folder of modules: all of it, or only its code if it is a home or the like.
pub fn code_in(folder: &Path) -> Vec<PathBuf> {
    const CODE: &str = "py js mjs cjs class jar sh rb pl lua";
    if !is_shared(folder) {
        return vec![folder.into()];
    }
    let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_code = |path: &Path| path.extension().is_some_and(|end| is_one_of(CODE, &end.to_string_lossy()));
    files
        .filter(|path| path.is_file() && !path.is_symlink() && (is_code(path) || can_run(path)))
        .take(200)
        .collect()
}

/// A folder that holds far more than one program: the root, a home or the temporary folder.
fn is_shared(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return true };
    let wide = [std::env::home_dir(), Some(std::env::temp_dir()), Some("/tmp".into())];
    wide.into_iter()
        .flatten()
        .filter_map(|path| path.canonicalize().ok())
        .any(|path| path.starts_with(&folder))
}

/// A list such as `.:lib/*`.
fn search_path(program: &mut Program, list: &str, here: &Path) -> OsString {
    let entries: Vec<PathBuf> = list.split(':').map(|entry| tidy(&here.join(entry))).collect();
    for entry in &entries {
        let entry = if entry.ends_with("*") { entry.parent().unwrap_or(entry) } else { entry };
        if entry.is_dir() {
            program.readable.extend(code_in(entry));
        } else if entry.exists() {
            program.readable.push(entry.into());
        }
    }
    entries.iter().map(|entry| entry.as_os_str()).collect::<Vec<_>>().join(":".as_ref())
}

/// Has an interpreter look for modules in the folder that the command was typed in.
fn look_here(program: &mut Program, variable: &str, here: &Path) {
    program.env.push((variable.into(), here.display().to_string()));
    program.readable.extend(code_in(here));
}

/// A command's name without its version: `python` for `/usr/bin/python3.11`.
pub fn command_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned()
}

fn is_launcher(command: &str) -> bool {
    is_one_of(INTERPRETERS, command) || is_one_of(WRAPPERS, command) || shell::is_shell(command)
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|one| one == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The arguments and the environment that a command gets, with `@` for the folder that it was typed in.
    fn anchored(command: &str, args: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for name in ["game.py", "data", "a.out", "Game.class"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("rps")).unwrap();
        let mut program = Program { path: Path::new("/bin").join(command), ..Program::default() };
        add_arguments(&mut program, &args.iter().map(Into::into).collect::<Vec<_>>(), folder.path());
        let env = program.env.iter().map(|(name, value)| format!("{name}={value}"));
        let words: Vec<String> =
            env.chain(program.args.iter().map(|arg| arg.display().to_string())).collect();
        words.join(" ").replace(folder.path().to_str().unwrap(), "@")
    }

    #[test]
    fn files_are_made_absolute() {
        assert_eq!(anchored("python3.11", &["-u", "game.py", "data", "rps"]), "-u @/game.py @/data rps");
        assert_eq!(anchored("python3", &["rps"]), "@/rps");
        assert_eq!(anchored("game", &["--in=data", "./rps", "missing.txt"]), "--in=@/data @/rps missing.txt");
        assert_eq!(anchored("env", &["A=1", "./a.out", "rps"]), "A=1 @/a.out rps");
        assert_eq!(anchored("sh", &["-c", "./a.out rps"]), "-c @/a.out rps");
    }

    #[test]
    fn other_words_stay() {
        assert_eq!(anchored("reference", &["rps", "", "/", "1.5"]), "rps  / 1.5");
    }

    #[test]
    fn modules_and_classes_are_looked_for_here() {
        assert_eq!(anchored("python3", &["-m", "rps"]), "PYTHONPATH=@ -m rps");
        assert_eq!(anchored("java", &["Game"]), "CLASSPATH=@ Game");
        assert_eq!(anchored("java", &["-cp", ".:rps/*", "Game"]), "-cp @:@/rps/* Game");
    }
}
