//! Reads C text into an outline. The compiler's own preprocessor comes first, so macros, `#if` and the
//! submission's headers mean what they meant in the build.

mod comments;
mod constants;
mod declarator;
pub mod examples;
mod expanded;
pub mod files;
pub mod lex;
mod names;
mod old_style;
pub mod outline;
mod parse;
pub mod rules;
pub mod survey;
pub mod unset;
mod uses;

use anyhow::Result;

use expanded::Expanded;
use files::Files;
use outline::Outline;

/// With more functions and prototypes than this, a program is no coursework, and judging it would be slow.
const MAX_FUNCTIONS: usize = 1000;

/// The outline of a program, from the output of `cc -E -dD -dI` for each of its compiled files.
pub fn outline(files: &Files, preprocessed: &[String]) -> Result<Outline> {
    let mut outline = Outline::default();
    for text in preprocessed {
        let mut unit = Expanded::read(text, files);
        unit.code = old_style::modernised(&unit.code);
        let definitions = parse::read(&unit, &mut outline)?;
        outline.constants.extend(constants::evaluate(&[unit.macros, definitions].concat()));
        outline.system_headers.extend(unit.system_headers);
        outline.files.extend(unit.files);
    }
    // A header is seen once for each file that includes it.
    drop_repeats(&mut outline.files, Clone::clone);
    drop_repeats(&mut outline.unset, |unset| (unset.name.clone(), unset.place.clone()));
    drop_repeats(&mut outline.system_headers, |header| header.name.clone());
    drop_repeats(&mut outline.globals, |global| (global.name.clone(), global.place.clone()));
    drop_repeats(&mut outline.functions, |function| (function.name.clone(), function.place.clone()));
    drop_repeats(&mut outline.prototypes, |prototype| (prototype.name.clone(), prototype.place.clone()));
    if outline.functions.len() + outline.prototypes.len() > MAX_FUNCTIONS {
        outline.unreadable = Some(format!("it has over {MAX_FUNCTIONS} functions and prototypes"));
    }
    for name in &outline.files {
        outline.comments.extend(comments::read(name, &files[name].text));
    }
    for file in files.values().filter(|file| file.support) {
        let supplied = survey::survey(&file.text);
        if supplied.defines.contains("main") {
            outline.entry_points.extend(supplied.mentions);
        }
    }
    Ok(outline)
}

fn drop_repeats<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = std::collections::BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use files::SourceFile;

    const PIECES: &str = "int|main|f|é|(|)|{|}|;|,|=|*|1|const|enum|typedef|\"|'|\\|/*|*/|//|\n|\n#|if 0|endif|define |include |<|>";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_has_an_outline_that_points_into_it(
            pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..60)
        ) {
            let text = pieces.join(" ").replace("# 1", "#");
            for include in survey::includes(&text) {
                prop_assert!(text[include.span].contains(&include.name));
            }
            let file = SourceFile { text: text.clone(), ..SourceFile::default() };
            let files = [("a.c".into(), file)].into();
            let outline = outline(&files, &[format!("# 1 \"a.c\"\n{text}")]).unwrap();
            for global in outline.globals {
                prop_assert!(text.lines().nth(global.place.line - 1).unwrap().contains(&global.name));
            }
        }
    }
}
