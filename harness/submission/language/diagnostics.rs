//! Cuts a compiler's output down to its first errors, in the student's own file names.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use crate::model::transcript::Ending;
use crate::model::visible::visible;
use crate::sandbox::Finished;

const MAX_ERRORS: usize = 3;
const MAX_LINES_EACH: usize = 5;
const MAX_COLUMNS: usize = 200;

/// Why a build in `folder` failed: its first errors, or the limit that it met.
pub fn of_build(finished: &Finished, folder: &Path, locate: impl Fn(&str) -> Option<String>) -> String {
    let errors = first_errors(&finished.output, &folder.to_string_lossy(), locate);
    let stopped = match finished.ending {
        _ if ended_by_itself(finished) && !errors.is_empty() => return errors,
        Ending::OutOfTime | Ending::Stalled | Ending::Waiting => "ran out of time",
        Ending::OutOfMemory => "ran out of memory",
        Ending::FileTooLarge => "went over the limit on a file's size",
        _ => "stopped",
    };
    format!("error: the compiler {stopped} on this source\n{errors}").trim_end().to_owned()
}

/// Whether a build ended with its errors, and not at a limit.
pub fn ended_by_itself(finished: &Finished) -> bool {
    matches!(finished.ending, Ending::Exited(_) | Ending::TooMuchOutput)
}

/// The first errors of `output`. `folder` is where the compiler ran, which is never shown.
/// `locate` gives the file and line of a name, which the linker does not know.
fn first_errors(output: &[u8], folder: &str, locate: impl Fn(&str) -> Option<String>) -> String {
    let output = visible(output).replace(&format!("{folder}/"), "").replace(folder, ".");
    let mut errors = link_errors(&output, locate);
    if errors.is_empty() {
        errors = compile_errors(&output);
    }
    if errors.is_empty() {
        errors = output.lines().take(MAX_ERRORS).map(shortened).collect();
    }
    let more = errors.len().saturating_sub(MAX_ERRORS);
    errors.truncate(MAX_ERRORS);
    if more > 0 {
        errors
            .push("More errors follow. Mend the first one first: it may be the cause of the others.".into());
    }
    errors.join("\n")
}

/// Whether a build failed for want of a function or a variable.
pub fn lacks_a_definition(output: &[u8]) -> bool {
    String::from_utf8_lossy(output).lines().any(|line| undefined(line).is_some())
}

/// Each error with the lines that quote the source, and without warnings and notes.
fn compile_errors(output: &str) -> Vec<String> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\S.*?: (fatal error|[eE]rror|warning|note): "));
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(In file included| +from .*[:,]$|\S.*: (In [a-z ]*(function|constructor|destructor|instantiation)|At top level|At global scope)|compilation terminated|cc1(plus)?: |Note: |\d+ (warning|error))",
        )
    });
    let mut errors: Vec<Vec<String>> = Vec::new();
    let mut inside = false;
    for line in output.lines() {
        if let Some(start) = START.captures(line) {
            inside = start[1].ends_with("rror");
            errors.extend(inside.then(Vec::new));
        } else if OTHER.is_match(line) {
            inside = false;
        }
        if let Some(lines) = errors.last_mut().filter(|lines| inside && lines.len() < MAX_LINES_EACH) {
            lines.push(shortened(line));
        }
    }
    errors.iter().map(|lines| lines.join("\n")).collect()
}

/// The linker's complaints are about object files that the student never saw, so they are put in other words.
fn link_errors(output: &str, locate: impl Fn(&str) -> Option<String>) -> Vec<String> {
    static TWICE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:multiple definition of [`']|duplicate symbol(?:: | '_))([\w$:~]+)"));
    let mut errors = Vec::new();
    for line in output.lines().filter(|line| !line.contains(" | ")) {
        let error = match (undefined(line), TWICE.captures(line)) {
            (Some("main"), _) => "error: the program has no main function".to_owned(),
            (Some(name), _) => {
                let place =
                    locate(name).map(|place| format!("{}: ", visible(place.as_bytes()))).unwrap_or_default();
                format!(
                    "{place}error: `{name}` is never defined. Check its spelling, here and where it is meant to be defined"
                )
            }
            (None, Some(twice)) => format!("error: `{}` is defined in more than one file", &twice[1]),
            (None, None) => continue,
        };
        if !errors.contains(&error) {
            errors.push(error);
        }
        if errors.len() > MAX_ERRORS {
            break;
        }
    }
    errors
}

/// The name in GNU ld's, LLD's or Apple's line about a missing symbol.
fn undefined(line: &str) -> Option<&str> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"undefined reference to [`'](?:vtable for )?([\w$:~]+)|undefined symbol: ([\w$]+)|^ +"_([\w$]+)", referenced from"#,
        )
    });
    MISSING.captures(line)?.iter().skip(1).flatten().next().map(|name| name.as_str())
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_COLUMNS) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_and_later_errors_are_left_out() {
        let error =
            |n| format!("/scratch/a.c:{n}:1: error: bad \x1b\n    {n} | x\n      | ^\na.c:1:1: note: see\n");
        let output = format!(
            "a.c: In function 'f':\na.c:1:1: warning: hm\n 1 | w\n{}",
            (2..9).map(error).collect::<String>()
        );
        let shown = first_errors(output.as_bytes(), "/scratch", |_| None);
        assert!(
            shown.starts_with("a.c:2:1: error: bad \\e\n    2 | x\n      | ^\na.c:3:1: error"),
            "{shown}"
        );
        assert_eq!(shown.lines().count(), 10);
        assert!(shown.ends_with("the cause of the others."));
    }

    #[test]
    fn each_linker_gets_the_same_words() {
        for output in [
            "/usr/bin/ld: /tmp/cc1.o: in function `main':\na.c:(.text+0x9): undefined reference to `prinft'\n\
             a.c:(.text+0x19): undefined reference to `prinft'\ncollect2: error: ld returned 1 exit status\n",
            "ld.lld: error: undefined symbol: prinft\n>>> referenced by a.c\n",
            "Undefined symbols for architecture arm64:\n  \"_prinft\", referenced from:\n      _main in a-1.o\n",
        ] {
            assert!(lacks_a_definition(output.as_bytes()));
            let shown = first_errors(output.as_bytes(), "/scratch", |_| Some("a.c:4".into()));
            assert!(
                shown.starts_with("a.c:4: error: `prinft` is never defined.") && !shown.contains('\n'),
                "{shown}"
            );
        }
    }
}
