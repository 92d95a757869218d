//! Decides which files to compile: one `main`, and the files that define what it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Sources, file_name, folder_of, includes, is_c_file, plain_name};
use crate::source::survey::{self, Survey};
use crate::submission::{Unusable, some_of};

/// The files to compile.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Units {
    /// The one with `main` comes first.
    pub needed: Vec<String>,
    /// Files without `main` that seem to be unused. They are added if the program does not link.
    pub spare: Vec<String>,
    /// How a choice among several programs was made.
    pub note: Option<String>,
}

type Surveys<'a> = BTreeMap<&'a str, Survey>;

pub fn choose(sources: &Sources, prefer: &[String]) -> Result<Units, Unusable> {
    let support = sources.files.iter().filter(|(name, file)| file.support && is_c_file(Path::new(name)));
    let support: Vec<&str> = support.map(|(name, _)| name.as_str()).collect();
    let mut own: Vec<&str> = sources.candidates.iter().map(String::as_str).collect();
    let included: BTreeSet<&str> =
        own.iter().chain(&support).flat_map(|name| reach(sources, name).into_iter().skip(1)).collect();
    if own.iter().any(|name| !included.contains(name)) || !support.is_empty() {
        own.retain(|name| !included.contains(name));
    }
    let support: Vec<&str> = support.into_iter().filter(|name| !included.contains(name)).collect();
    let surveys: Surveys =
        own.iter().chain(&support).map(|&name| (name, survey_unit(sources, name))).collect();

    let (mains, mut spare): (Vec<&str>, Vec<&str>) =
        own.iter().partition(|name| surveys[*name].defines.contains("main"));
    let mut note = None;
    let mut needed = match mains.as_slice() {
        [] => std::mem::take(&mut spare),
        [only] => vec![*only],
        _ => {
            let (main, why) = choose_main(sources, &mains, prefer)?;
            note = why.map(|why| format!("Several files have a main function. {main} was graded, {why}."));
            vec![main]
        }
    };
    needed.extend(support);
    while let Some(next) = next_needed(sources, &surveys, &needed, &spare)? {
        spare.retain(|name| *name != next);
        needed.push(next);
    }
    let clashes = |name: &str| needed.iter().any(|n| !surveys[n].defines.is_disjoint(&surveys[name].defines));
    spare.retain(|name| !clashes(name));
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    Ok(Units { needed: owned(needed), spare: owned(spare), note })
}

/// A file, then all that it includes.
pub fn reach<'a>(sources: &'a Sources, name: &'a str) -> Vec<&'a str> {
    let mut found = vec![name];
    let mut at = 0;
    while let Some(&next) = found.get(at) {
        for include in &sources.files[next].includes {
            if !found.contains(&include.as_str()) {
                found.push(include);
            }
        }
        at += 1;
    }
    found
}

fn survey_unit(sources: &Sources, name: &str) -> Survey {
    reach(sources, name).into_iter().fold(Survey::default(), |mut all, name| {
        let one = survey::survey(&sources.files[name].text);
        all.defines.extend(one.defines);
        all.mentions.extend(one.mentions);
        all
    })
}

fn choose_main<'a>(
    sources: &Sources,
    mains: &[&'a str],
    prefer: &[String],
) -> Result<(&'a str, Option<&'static str>), Unusable> {
    let mut left = mains.to_vec();
    let mut why = None;
    for pattern in prefer {
        if narrow(&mut left, |name| is_preferred(pattern, name)) {
            why = Some("as the assignment asks");
        }
    }
    if narrow(&mut left, |name| in_makefile(sources, name)) {
        why = Some("which the Makefile names");
    }
    if !are_copies(sources, &left) {
        return Err(Unusable(format!(
            "several files have a main function, and nothing says which to grade: {}. Name one, or remove the others",
            some_of(&left)
        )));
    }
    Ok((left.iter().min_by_key(|name| name.len()).unwrap_or(&mains[0]), why))
}

/// A spare file that defines a function which the files taken so far use and lack.
fn next_needed<'a>(
    sources: &Sources,
    surveys: &Surveys,
    needed: &[&'a str],
    spare: &[&'a str],
) -> Result<Option<&'a str>, Unusable> {
    let lacks = |function: &&String| {
        needed.iter().any(|name| surveys[name].mentions.contains(*function))
            && !needed.iter().any(|name| surveys[name].defines.contains(*function))
    };
    let Some(function) = spare.iter().flat_map(|name| &surveys[name].defines).find(lacks) else {
        return Ok(None);
    };
    let mut left: Vec<&str> =
        spare.iter().copied().filter(|name| surveys[name].defines.contains(function)).collect();
    let stem = |name: &str| plain_name(file_name(name)).rsplit_once('.').map(|(stem, _)| stem.to_owned());
    let headers: Vec<_> = needed.iter().flat_map(|name| reach(sources, name)).map(stem).collect();
    narrow(&mut left, |name| in_makefile(sources, name));
    narrow(&mut left, |name| folder_of(name) == folder_of(needed[0]));
    narrow(&mut left, |name| headers.contains(&stem(name)));
    if !are_copies(sources, &left) {
        return Err(Unusable(format!(
            "several files define {function}, and nothing says which to build: {}. Remove those that are not needed",
            some_of(&left)
        )));
    }
    Ok(left.first().copied())
}

/// Keeps the names that pass a test, unless none does. Says whether that left any out.
fn narrow(names: &mut Vec<&str>, test: impl Fn(&str) -> bool) -> bool {
    let before = names.len();
    if names.iter().any(|name| test(name)) {
        names.retain(|name| test(name));
    }
    names.len() < before
}

fn are_copies(sources: &Sources, names: &[&str]) -> bool {
    let texts =
        |name| reach(sources, name).into_iter().map(|name| &sources.files[name].text).collect::<Vec<_>>();
    names.windows(2).all(|pair| texts(pair[0]) == texts(pair[1]))
}

fn in_makefile(sources: &Sources, name: &str) -> bool {
    let name = file_name(name);
    let object = name.rsplit_once('.').map(|(stem, _)| format!("{stem}.o"));
    let lines = sources.makefiles.lines().map(|line| line.split('#').next().unwrap_or(line));
    let mut words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || ":=()/\"".contains(c)));
    words.any(|word| word == name || Some(word) == object.as_deref())
}

/// A pattern with a `/` is for the end of the path, any other for the file's name.
fn is_preferred(pattern: &str, name: &str) -> bool {
    let pattern = pattern.to_lowercase();
    let (pattern, name) = match pattern.contains('/') {
        true => (format!("*/{pattern}"), format!("/{}", plain_name(name))),
        false => (pattern, plain_name(file_name(name))),
    };
    let expression = regex::escape(&pattern).replace(r"\*", ".*").replace(r"\?", ".");
    // The mark of a copy is left out first, so that `program1-3.c` is not taken for the third program.
    let original = includes::without_copy_mark(&name);
    let has_number = file_name(&original).contains(|c: char| c.is_ascii_digit());
    regex::Regex::new(&format!("^{expression}$")).is_ok_and(|glob| {
        glob.is_match(&original) || (glob.is_match(&name) && (!has_number || !pattern.contains('*')))
    })
}

#[cfg(test)]
mod tests {
    use super::super::Saved;
    use super::*;
    use crate::suite::Suite;

    const MAIN: &str = "int main(void) { return play(); }";

    fn units(files: &[(&str, &str)], makefiles: &str, prefer: &[&str]) -> Result<Vec<String>, Unusable> {
        let saved = Saved {
            files: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            candidates: files
                .iter()
                .map(|(name, _)| name.to_string())
                .filter(|n| n.ends_with(".c"))
                .collect(),
            makefiles: makefiles.into(),
            ..Saved::default()
        };
        let prefer: Vec<String> = prefer.iter().map(|&pattern| pattern.into()).collect();
        choose(&Sources::clean(saved, &Suite::default()).unwrap(), &prefer).map(|units| units.needed)
    }

    #[test]
    fn only_what_main_needs_is_built() {
        let files = [
            ("main.c", MAIN),
            ("play.c", "#include \"more.c\"\nint play() { return more() + deep(); }"),
            ("more.c", "int more() { return 0; }"),
            ("lib/deep.c", "int deep() { return 0; }"),
            ("old/play.c", "int play() { return 1; }"),
            ("notes.c", "int scrap() { this does not compile }"),
        ];
        assert_eq!(units(&files, "", &[]).unwrap(), ["main.c", "play.c", "lib/deep.c"]);
    }

    #[test]
    fn of_several_mains_the_suite_or_the_makefile_picks_one() {
        let files = [("Program1-3.c", "main() {}"), ("Program3-1.c", MAIN), ("test.c", "main() { t(); }")];
        assert_eq!(units(&files, "", &["nothing.c", "prog*3*"]).unwrap(), ["Program3-1.c"]);
        assert_eq!(units(&files, "# Program1-3.c\nall: test.o", &[]).unwrap(), ["test.c"]);
        assert!(units(&files, "", &[]).unwrap_err().0.contains("Program1-3.c, Program3-1.c, test.c"));
    }

    #[test]
    fn copies_are_no_choice() {
        assert_eq!(units(&[("backup/a.c", MAIN), ("z.c", MAIN)], "", &[]).unwrap(), ["z.c"]);
    }
}
