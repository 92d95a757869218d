//! Works out what a program needs beside the system's files: its neighbours, and its interpreter's home.
//!
//! A script is a stranger's text, so nothing that it says opens up more than a runtime's own folders
//! or the script's neighbours.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Program;

pub const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// A folder on the user's `PATH` is passed on if it holds one of these.
const RUNTIMES: [&str; 12] =
    ["python3", "python", "pypy3", "node", "java", "ruby", "perl", "php", "lua", "bash", "gcc", "clang"];
/// The parts of an installation, or of a version manager such as pyenv, that running it takes.
const INSTALLED: [&str; 15] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jre",
    "release",
    "pyvenv.cfg",
    "shims",
    "versions",
    "version",
    "plugins",
    "pyenv.d",
    "rbenv.d",
];
const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
/// Folders of a home that hold all sorts of things.
const CATCH_ALLS: [&str; 3] = ["Desktop", "Documents", "Downloads"];

#[derive(Debug, Clone, Default)]
pub struct Needs {
    /// The program itself, and the files that its arguments name.
    pub named: Vec<PathBuf>,
    /// Its neighbours.
    pub own: Vec<PathBuf>,
    /// Interpreters and their libraries.
    pub runtime: Vec<PathBuf>,
    pub search_path: Vec<PathBuf>,
    pub is_script: bool,
}

/// What every program gets: the runtimes on the user's `PATH`.
static ON_THE_PATH: LazyLock<Needs> = LazyLock::new(|| {
    let mut needs = Needs::default();
    for folder in user_path() {
        if let Some(runtime) = RUNTIMES.iter().map(|name| folder.join(name)).find(|path| path.is_file()) {
            needs.add_installation(&runtime, 0);
            needs.search_path.push(folder);
        }
    }
    for folder in SYSTEM_PATH.map(PathBuf::from) {
        if !needs.search_path.contains(&folder) {
            needs.search_path.push(folder);
        }
    }
    needs
});

pub fn needs(program: &Program) -> Needs {
    let mut needs = ON_THE_PATH.clone();
    let first_line = head(&program.path, 256).lines().next().unwrap_or_default().to_owned();
    let interpreter = first_line.strip_prefix("#!").and_then(|line| line.split_whitespace().next());
    needs.is_script = interpreter.is_some() || SHELLS.contains(&name(&program.path).as_str());

    if let Some(interpreter) = interpreter.map(Path::new).filter(|path| is_runtime(path)) {
        needs.add_installation(interpreter, 0);
    }
    needs.add_own(program);
    needs
}

impl Needs {
    fn add_own(&mut self, program: &Program) {
        let in_arguments = |path: &&PathBuf| {
            program.args.iter().any(|arg| arg.to_string_lossy().contains(&*path.to_string_lossy()))
        };
        let (folders, mut files): (Vec<_>, Vec<_>) = program.readable.iter().partition(|path| path.is_dir());
        self.named = files.iter().copied().filter(in_arguments).chain([&program.path]).cloned().collect();
        for file in self.named.clone() {
            self.add_neighbours(&file);
        }
        files.push(&program.path);
        for file in &files {
            self.add_installation(file, 0);
        }
        // Of an installation only the parts are needed, and of a catch-all only the neighbours.
        let holds = |folder: &Path, file: &Path| file.parent() == Some(folder);
        let needed = |folder: &&PathBuf| match self.named.iter().any(|file| holds(folder, file)) {
            true => !is_catch_all(folder),
            false => !files.iter().any(|file| holds(&folder.join("bin"), file)),
        };
        self.own.extend(folders.into_iter().filter(needed).chain(files.iter().copied()).cloned());
    }

    /// Adds the installation that `executable` is a part of, if it is a part of one.
    fn add_installation(&mut self, executable: &Path, depth: usize) {
        if depth > 8 {
            return;
        }
        let Some(folder) = executable.parent() else { return };
        if let Ok(target) = fs::read_link(executable) {
            self.add_installation(&folder.join(target), depth + 1);
        }
        if is_runtime(executable) && executable.is_file() && !executable.is_symlink() {
            self.runtime.push(executable.to_owned());
        }
        let Some(prefix) = folder.parent().and_then(|prefix| prefix.canonicalize().ok()) else { return };
        let installed = folder.ends_with("shims") || folder.ends_with("bin") && prefix.join("lib").is_dir();
        if !installed || is_catch_all(&prefix) || self.runtime.contains(&prefix.join("bin")) {
            return;
        }
        // A part that is a link could lead anywhere.
        let parts = INSTALLED.iter().map(|part| prefix.join(part));
        self.runtime
            .extend(parts.filter(|part| part.symlink_metadata().is_ok_and(|kind| !kind.is_symlink())));
        // Compilers from conda keep their headers and libraries under the name of their target.
        let targets = entries(&prefix).filter(|path| name(path).contains("-linux-") && !path.is_symlink());
        self.runtime.extend(targets);
        for line in head(&prefix.join("pyvenv.cfg"), 4096).lines() {
            if let Some(("home", home)) = line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
            {
                self.add_installation(&Path::new(home).join("python3"), depth + 1);
            }
        }
    }

    fn add_neighbours(&mut self, file: &Path) {
        let Some(folder) = file.parent().filter(|_| file.is_file()) else { return };
        if folder.ends_with("shims") || SYSTEM_PATH.iter().any(|system| folder == Path::new(system)) {
            return;
        }
        if head(file, 4).starts_with("\x7fELF") {
            let is_library = |path: &PathBuf| name(path).ends_with(".so") || name(path).contains(".so.");
            self.own.extend(entries(folder).filter(|path| is_library(path) && !path.is_symlink()));
        } else if is_catch_all(folder) {
            self.own.extend(named_neighbours(file));
        } else {
            for venv in [".venv", "venv"] {
                self.add_installation(&folder.join(venv).join("bin/python"), 0);
            }
        }
    }
}

/// The files beside a script that it names, and those that they name in turn. A module's name counts.
fn named_neighbours(script: &Path) -> Vec<PathBuf> {
    let visible = |path: &PathBuf| !name(path).starts_with('.') && path.is_file() && !path.is_symlink();
    let mut others: Vec<_> = script.parent().into_iter().flat_map(entries).filter(visible).collect();
    let mut found = vec![script.to_owned()];
    let mut next = 0;
    while let Some(text) = found.get(next).map(|file| head(file, 256 * 1024)) {
        next += 1;
        if text.contains('\0') {
            continue;
        }
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).collect();
        found.extend(others.extract_if(.., |path| {
            let name = name(path);
            let module = [".py", ".js", ".rb", ".class"].iter().find_map(|ending| name.strip_suffix(ending));
            let module = module.and_then(|module| module.split('$').next());
            words.iter().any(|word| *word == name || Some(*word) == module)
        }));
    }
    found
}

/// The absolute folders of the user's `PATH`.
pub fn user_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

/// Whether this is named as an interpreter or compiler is, with or without a version.
fn is_runtime(path: &Path) -> bool {
    let bare =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c)).to_owned();
    RUNTIMES.iter().any(|runtime| bare(runtime) == bare(&name(path)))
}

/// Whether a folder is too general to be one program's: a home, the temporary folder, or above those.
fn is_catch_all(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let general = [std::env::home_dir(), Some(std::env::temp_dir()), Some("/var/tmp".into())];
    let mut general = general.into_iter().flatten().filter_map(|path| path.canonicalize().ok());
    general.any(|path| path.starts_with(&folder))
        || ["/", "/tmp", "/home", "/root", "/etc", "/opt", "/usr", "/usr/local"]
            .map(Path::new)
            .contains(&&*folder)
        || folder.parent() == Some(Path::new("/home"))
        || CATCH_ALLS.contains(&name(&folder).as_str())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The start of a file as text, or nothing.
fn head(path: &Path, most: u64) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
