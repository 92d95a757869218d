//! Makes the relative paths in a short shell command absolute, as in `sh -c ./a.out` or a wrapper script.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::arguments::{code_in, command_name, with_its_folder};
use super::tidy;

/// A script longer than this is a program in its own right, and is left as it is.
const MAX_WRAPPER_LINES: usize = 20;

pub fn is_shell(command: &str) -> bool {
    ["sh", "bash", "dash", "zsh", "ksh"].contains(&command)
}

/// The text of a wrapper with its paths anchored, if it names files of its own folder by relative paths.
/// Those are readable already, so nothing that a script says opens up more.
pub fn anchor_wrapper(script: &Path, here: &Path) -> Option<String> {
    let text =
        std::fs::read_to_string(script).ok().filter(|text| text.lines().count() <= MAX_WRAPPER_LINES)?;
    let folder = script.parent()?.canonicalize().ok()?;
    let is_own = |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(&folder));
    [here, &folder]
        .into_iter()
        .map(|base| anchor(&text, base, &mut Vec::new(), is_own))
        .find(|anchored| *anchored != text)
}

/// `command` with each plain word that names an `allowed` file in `here` made absolute.
/// What follows a `cd` is left alone.
pub fn anchor(
    command: &str,
    here: &Path,
    readable: &mut Vec<PathBuf>,
    allowed: impl Fn(&Path) -> bool,
) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"#[^\n]*|[;&|(\n]|>+|(?:[^\s;&|()<>'"]|'[^']*'|"[^"]*")+"#).expect("a valid pattern")
    });
    let (mut previous, mut verb, mut moved) = (String::new(), String::new(), false);
    let anchored = WORD.replace_all(command, |found: &Captures| {
        let word = &found[0];
        let before = std::mem::replace(&mut previous, word.to_owned());
        if word.starts_with(['#', ';', '&', '|', '(', '\n']) {
            verb.clear();
            return word.to_owned();
        }
        let plain = word.replace(['"', '\''], "");
        if verb.is_empty() || verb == "exec" {
            verb = command_name(Path::new(&plain));
        }
        let path = tidy(&here.join(&plain));
        let takes_folder = ["cd", "-cp", "-classpath"].contains(&before.as_str());
        let names_it = match path.is_file() {
            true => plain.contains(['/', '.']),
            false => takes_folder && path.is_dir(),
        };
        let is_text = before.starts_with('>') || ["echo", "printf"].contains(&verb.as_str());
        let stays = moved || is_text || !names_it || !allowed(&path);
        moved |= before == "cd";
        if stays {
            return word.to_owned();
        }
        readable.extend(if path.is_dir() { code_in(&path) } else { with_its_folder(&path) });
        if plain.starts_with('/') { word.to_owned() } else { quoted(&path.to_string_lossy()) }
    });
    anchored.into_owned()
}

/// A word as it is typed in a shell.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_name_files_to_read_change() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.out", "log.txt", "my game.py"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        for (command, expected) in [
            ("exec ./a.out \"$@\" 2>log.txt # a.out", "exec @/a.out \"$@\" 2>log.txt # a.out"),
            ("echo a.out; python3 \"my game.py\"", "echo a.out; python3 '@/my game.py'"),
            ("cd \"$(dirname \"$0\")\" && ./a.out", "cd \"$(dirname \"$0\")\" && ./a.out"),
            ("cd . && ./a.out", "cd @ && ./a.out"),
        ] {
            let anchored = anchor(command, folder.path(), &mut Vec::new(), |_| true);
            assert_eq!(anchored.replace(folder.path().to_str().unwrap(), "@"), expected);
        }
    }
}
