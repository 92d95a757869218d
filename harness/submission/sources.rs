//! A submission's files in one language, and the choice of the one that starts the program.

use std::sync::LazyLock;

use globset::Glob;
use regex::Regex;

use super::error::{Unusable, some_of};
use crate::model::language::{Language, plain_name};
use crate::source::files::{Files, file_name, reach, stem};

/// All that a build may use.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    pub language: Language,
    pub files: Files,
    /// The student's files that may be compiled. The others are only there to be used by those.
    pub candidates: Vec<String>,
    /// The file that starts the program, where a person has named it.
    pub main: Option<String>,
    /// The text of any Makefile. It is never run, but it says which files matter.
    pub makefiles: String,
    /// Other source files beside one that was named alone.
    pub neighbours: Vec<String>,
}

/// A sign of the file that starts a program, with the words for it in a note.
pub type Hint<'a> = (&'a dyn Fn(&str) -> bool, &'static str);

/// The file that starts the program.
#[derive(Debug, Clone)]
pub struct Entry {
    pub file: String,
    /// How it was chosen among several.
    pub note: Option<String>,
}

impl Sources {
    /// Picks one of `mains`, which is not empty: by the suite's `prefer`, by a Makefile, and then by `hints`.
    pub fn choose(&self, mains: &[&str], prefer: &[String], hints: &[Hint]) -> Result<Entry, Unusable> {
        let driver = mains.iter().copied().find(|name| self.files[*name].support);
        if let Some(file) = driver.or(self.main.as_deref()) {
            return Ok(Entry { file: file.into(), note: None });
        }
        let mut left = mains.to_vec();
        let mut why = None;
        for pattern in prefer {
            if narrow(&mut left, |name| is_preferred(pattern, name)) {
                why = Some("as the assignment asks");
            }
        }
        let makefile: Hint = (&|name| self.in_makefile(name), "which the Makefile names");
        for (test, reason) in [makefile].iter().chain(hints) {
            if narrow(&mut left, test) {
                why = Some(reason);
            }
        }
        let several = match self.language {
            Language::Python => "files could start the program",
            _ => "files have a main function",
        };
        if !self.are_copies(&left) {
            return Err(Unusable(format!(
                "several {several}, and nothing says which to grade: {}. Name one, or remove the others",
                some_of(&left)
            )));
        }
        let file = left.iter().min_by_key(|name| name.len()).unwrap_or(&mains[0]).to_string();
        Ok(Entry { note: why.map(|why| format!("Several {several}. {file} was graded, {why}.")), file })
    }

    pub fn are_copies(&self, names: &[&str]) -> bool {
        let texts =
            |name| Vec::from_iter(reach(&self.files, name).iter().map(|name| &self.files[*name].text));
        names.windows(2).all(|pair| texts(pair[0]) == texts(pair[1]))
    }

    pub fn in_makefile(&self, name: &str) -> bool {
        let name = file_name(name);
        let object = name.rsplit_once('.').map(|(stem, _)| format!("{stem}.o"));
        let lines = self.makefiles.lines().map(|line| line.split('#').next().unwrap_or(line));
        let mut words =
            lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || ":=()/\"".contains(c)));
        words.any(|word| word == name || Some(word) == object.as_deref())
    }
}

/// Keeps the names that pass a test, unless none does. Says whether that left any out.
pub fn narrow(names: &mut Vec<&str>, test: impl Fn(&str) -> bool) -> bool {
    let before = names.len();
    if names.iter().any(|name| test(name)) {
        names.retain(|name| test(name));
    }
    names.len() < before
}

/// Whether a file is named as tests are: `test_game.py`, `GameTest.java`, `tests/game.cpp`.
pub fn is_test(name: &str) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"((^|[/_-])(conft|[Tt])|[a-z0-9]T)est(s|er|ing)?([/_.0-9A-Z-])").expect("a valid pattern")
    });
    TEST.is_match(name)
}

pub fn is_named_main(name: &str) -> bool {
    stem(&without_copy_mark(name)).trim_matches('_').eq_ignore_ascii_case("main")
}

/// `game-1.h`, `game (2).h` and `game-<UUID>.h` are copies of `game.h`.
pub fn without_copy_mark(name: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(-[0-9]{1,2}| ?\([0-9]+\)|-[0-9a-f]{8}-[0-9a-f-]{27})(\.[a-z]+)$")
            .expect("a valid pattern")
    });
    MARK.replace(name, "$2").into_owned()
}

/// A pattern with a `/` is for the end of the path, any other for the file's name.
fn is_preferred(pattern: &str, name: &str) -> bool {
    let pattern = pattern.to_lowercase();
    let (pattern, name) = match pattern.contains('/') {
        true => (format!("*/{pattern}"), format!("/{}", plain_name(name))),
        false => (pattern, plain_name(file_name(name))),
    };
    // The mark of a copy is left out first, so that `program1-3.c` is not taken for the third program.
    let original = without_copy_mark(&name);
    let has_number = file_name(&original).contains(|c: char| c.is_ascii_digit());
    // Only `*` and `?` are wildcards.
    let escaped = globset::escape(&pattern).replace("[*]", "*").replace("[?]", "?");
    Glob::new(&escaped).map(|glob| glob.compile_matcher()).is_ok_and(|glob| {
        glob.is_match(&original) || (glob.is_match(&name) && (!has_number || !pattern.contains('*')))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_told_by_their_names() {
        for name in ["test_game.py", "game_test.py", "GameTester.java", "TestGame.java", "a/tests/b.cpp"] {
            assert!(is_test(name), "{name}");
        }
        for name in ["contest.py", "Greatest.java", "testament.cpp"] {
            assert!(!is_test(name), "{name}");
        }
    }
}
