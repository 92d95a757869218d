//! Decides which files to compile: one `main`, and the files that define what it uses.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::language::{Language, plain_name};
use crate::source::files::{file_name, folder_of, reach};
use crate::source::survey::{self, Survey};
use crate::submission::error::{Unusable, some_of};
use crate::submission::sources::{Hint, Sources, is_named_main, is_test, narrow};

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

/// The student's and the suite's files that can be compiled, less those that another includes.
fn compilable(sources: &Sources) -> (Vec<&str>, Vec<&str>) {
    let support = sources.files.iter().filter(|(name, file)| file.support && Language::of(name).is_some());
    let support: Vec<&str> = support.map(|(name, _)| name.as_str()).collect();
    let mut own: Vec<&str> = sources.candidates.iter().map(String::as_str).collect();
    let included: BTreeSet<&str> =
        own.iter().chain(&support).flat_map(|name| reach(&sources.files, name).into_iter().skip(1)).collect();
    if own.iter().any(|name| !included.contains(name)) || !support.is_empty() {
        own.retain(|name| !included.contains(name));
    }
    (own, support.into_iter().filter(|name| !included.contains(name)).collect())
}

pub fn mains(sources: &Sources) -> Vec<&str> {
    let (own, support) = compilable(sources);
    own.into_iter()
        .chain(support)
        .filter(|name| survey_unit(sources, name).defines.contains("main"))
        .collect()
}

pub fn choose(sources: &Sources, prefer: &[String]) -> Result<Units, Unusable> {
    let (own, support) = compilable(sources);
    let surveys: Surveys =
        own.iter().chain(&support).map(|&name| (name, survey_unit(sources, name))).collect();

    let (mains, mut spare): (Vec<&str>, Vec<&str>) =
        own.iter().partition(|name| surveys[*name].defines.contains("main"));
    let is_cpp = sources.language == Language::Cpp;
    let hints: [Hint; 2] =
        [(&|name| !is_test(name), "as the others are tests"), (&is_named_main, "by its name")];
    let entry =
        (!mains.is_empty()).then(|| sources.choose(&mains, prefer, if is_cpp { &hints } else { &[] }));
    let (main, note) = entry.transpose()?.map(|entry| (entry.file, entry.note)).unzip();
    let mut needed = match mains.iter().find(|name| Some(**name) == main.as_deref()) {
        Some(main) => vec![*main],
        None => std::mem::take(&mut spare),
    };
    needed.extend(support);
    if is_cpp {
        // Methods of several classes may share a name, so C++ goes by headers: `Die.h` brings in `Die.cpp`.
        let c_files = sources
            .files
            .iter()
            .filter(|(name, file)| !file.support && Language::of(name) == Some(Language::C));
        spare.extend(
            c_files
                .map(|(name, _)| name.as_str())
                .filter(|name| !survey_unit(sources, name).defines.contains("main")),
        );
        while let Some(next) = next_by_header(sources, &needed, &spare) {
            spare.retain(|name| stem(name) != stem(next));
            needed.push(next);
        }
    } else {
        while let Some(next) = next_needed(sources, &surveys, &needed, &spare)? {
            spare.retain(|name| *name != next);
            needed.push(next);
        }
        let clashes =
            |name: &str| needed.iter().any(|n| !surveys[n].defines.is_disjoint(&surveys[name].defines));
        spare.retain(|name| !clashes(name));
    }
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    Ok(Units { needed: owned(needed), spare: owned(spare), note: note.flatten() })
}

fn survey_unit(sources: &Sources, name: &str) -> Survey {
    reach(&sources.files, name).into_iter().fold(Survey::default(), |mut all, name| {
        let one = survey::survey(&sources.files[name].text);
        all.defines.extend(one.defines);
        all.mentions.extend(one.mentions);
        all
    })
}

fn stem(name: &str) -> Option<String> {
    plain_name(file_name(name)).rsplit_once('.').map(|(stem, _)| stem.to_owned())
}

/// A spare file that is named as a header which the files taken so far include.
fn next_by_header<'a>(sources: &Sources, needed: &[&str], spare: &[&'a str]) -> Option<&'a str> {
    let included: Vec<&str> =
        needed.iter().flat_map(|name| reach(&sources.files, name).into_iter().skip(1)).collect();
    let mut left = spare.to_vec();
    left.retain(|name| !included.contains(name) && included.iter().any(|header| stem(header) == stem(name)));
    narrow(&mut left, |name| folder_of(name) == folder_of(needed[0]));
    left.first().copied()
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
    let headers: Vec<_> = needed.iter().flat_map(|name| reach(&sources.files, name)).map(stem).collect();
    narrow(&mut left, |name| sources.in_makefile(name));
    narrow(&mut left, |name| folder_of(name) == folder_of(needed[0]));
    narrow(&mut left, |name| headers.contains(&stem(name)));
    if !sources.are_copies(&left) {
        return Err(Unusable(format!(
            "several files define {function}, and nothing says which to build: {}. Remove those that are not needed",
            some_of(&left)
        )));
    }
    Ok(left.first().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::gather::sample;

    const MAIN: &str = "int main(void) { return play(); }";

    fn units(files: &[(&str, &str)], makefiles: &str, prefer: &[&str]) -> Result<Vec<String>, Unusable> {
        let sources = Sources { makefiles: makefiles.into(), ..sample(Language::C, files) };
        let prefer: Vec<String> = prefer.iter().map(|&pattern| pattern.into()).collect();
        choose(&sources, &prefer).map(|units| units.needed)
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
