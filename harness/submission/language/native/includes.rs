//! Points each `#include` at the submission's own file that it means. The name may have worked only on the
//! student's machine: through a Makefile's `-I`, in another letter case, or before an upload renamed the file.

use crate::model::language::plain_name;
use crate::source::files::{Files, file_name, folder_of, normal};
use crate::source::survey::{self, Include};
use crate::submission::language::Listing;
use crate::submission::sources::without_copy_mark;

/// In `<` and `>`, these names always mean the system's headers.
const STANDARD: &str = "assert complex ctype errno fcntl fenv float inttypes iso646 limits locale math memory \
                        pthread setjmp signal stdarg stdbool stddef stdint stdio stdlib string strings termios \
                        time unistd wchar wctype";

/// Rewrites the includes of every file, each within its line, and records where they lead.
pub fn link(files: &mut Files) {
    let names: Vec<String> = files.keys().cloned().collect();
    for (from, file) in files {
        for include in survey::includes(&file.text).into_iter().rev() {
            if let Some(found) = resolve(&include, from, &names) {
                file.text.replace_range(include.span, &format!("\"{}\"", relative(from, found)));
                file.uses.insert(found.to_owned());
            } else if is_standard(&include.name) {
                file.text[include.span].make_ascii_lowercase();
            }
        }
    }
}

/// The files on the disk that the file `from` includes.
pub fn needs(from: &str, text: &str, listing: Listing) -> Vec<String> {
    let found = |include: Include| {
        let named = normal(&format!("{}/{}", folder_of(from), include.name)).unwrap_or_default();
        resolve(&include, from, &[listing(folder_of(&named)), listing("")].concat()).map(String::from)
    };
    survey::includes(text).into_iter().filter_map(found).collect()
}

/// Which of `names` an include in the file `from` means.
fn resolve<'a>(include: &Include, from: &str, names: &'a [String]) -> Option<&'a str> {
    let written = include.name.replace('\\', "/");
    if include.angled && (is_standard(&written) || written.starts_with("sys/")) {
        return None;
    }
    let exact = normal(&format!("{}/{written}", folder_of(from)));
    let wanted = plain_name(file_name(&written));
    let likeness = |name: &str| match plain_name(file_name(name)) {
        _ if name == from => None,
        _ if exact.as_deref() == Some(name) => Some(0),
        _ if format!("/{name}").ends_with(&format!("/{written}")) => Some(1),
        plain if plain == wanted => Some(2),
        plain if !is_standard(&written) && without_copy_mark(&plain) == wanted => Some(3),
        _ => None,
    };
    let ranked = names.iter().filter_map(|name| {
        let distance = relative(from, name).matches('/').count();
        // Of `game-1.h` and `game-2.h`, the later upload counts.
        Some((likeness(name)?, distance, std::cmp::Reverse(name.as_str())))
    });
    ranked.min().map(|(_, _, name)| name.0)
}

fn is_standard(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".h").is_some_and(|stem| STANDARD.split(' ').any(|standard| standard == stem))
}

/// The path of `to` as seen from the file `from`.
fn relative(from: &str, to: &str) -> String {
    let from: Vec<&str> = folder_of(from).split_terminator('/').collect();
    let to: Vec<&str> = to.split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::files::SourceFile;

    fn linked(line: &str, others: &[&str]) -> String {
        let mut files: Files = others.iter().map(|&name| (name.into(), SourceFile::default())).collect();
        files.insert(
            "src/main.c".into(),
            SourceFile { text: format!("#include {line}"), ..Default::default() },
        );
        link(&mut files);
        files["src/main.c"].text.replace("#include ", "")
    }

    #[test]
    fn a_header_is_found_where_the_student_meant_it() {
        assert_eq!(linked("\"game.h\"", &["src/game.h", "old/game.h"]), "\"game.h\"");
        assert_eq!(linked("<game.h>", &["include/game.h"]), "\"../include/game.h\"");
        assert_eq!(linked("\"..\\Inc\\Game.h\"", &["inc/game.h.txt"]), "\"../inc/game.h.txt\"");
        assert_eq!(linked("\"game.h\"", &["src/game-1.h", "src/game-2.h"]), "\"game-2.h\"");
    }

    #[test]
    fn a_system_header_stays_the_systems() {
        assert_eq!(linked("<String.h>", &["src/string.h"]), "<string.h>");
        assert_eq!(linked("\"other.h\"", &["src/game.h"]), "\"other.h\"");
    }
}
