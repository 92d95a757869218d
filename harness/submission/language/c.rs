//! C. All that it shares with C++ is in `native`.

use std::path::Path;

use anyhow::Result;

use super::native::{self, Compiler, Native, includes, sanitizer, units};
use super::{Compiled, Diagnosis, Listing, Site, Toolchain};
use crate::model::language::{Language, plain_name};
use crate::sandbox::Runner;
use crate::source::files::Files;
use crate::source::lex::{self, Kind};
use crate::submission::sources::Sources;

pub struct C;

impl Toolchain for C {
    fn reads(&self, name: &str) -> bool {
        [".c", ".h", ".inc", ".def"].iter().any(|ending| plain_name(name).ends_with(ending))
    }

    fn tidy(&self, text: String) -> String {
        without_line_directives(lex::plain_spaces(&text))
    }

    fn needs(&self, from: &str, text: &str, listing: Listing) -> Vec<String> {
        includes::needs(from, text, listing)
    }

    fn link(&self, files: &mut Files) {
        includes::link(files);
    }

    fn mains<'a>(&self, sources: &'a Sources) -> Vec<&'a str> {
        units::mains(sources)
    }

    fn build(&self, sources: Sources, folder: &Path, site: Site) -> Result<Result<Compiled, String>> {
        Native::new(sources, folder, site)?.build(site, c23_flags)
    }

    fn diagnose(&self, output: &str, _: &[(String, String)]) -> Option<Diagnosis> {
        sanitizer::explain(output)
    }

    fn describe(&self, _: &Runner) -> Result<String> {
        Compiler::find(Language::C).map(|compiler| compiler.describe())
    }
}

/// Definitions for the keywords of C23 that the compiler has just called unknown. They are not given at
/// first, because an older program may define these names itself.
fn c23_flags(errors: &str) -> native::Flags {
    const KEYWORDS: [(&str, &str); 4] = [
        ("bool", "-Dbool=_Bool"),
        ("true", "-Dtrue=1"),
        ("false", "-Dfalse=0"),
        ("nullptr", "-Dnullptr=((void *)0)"),
    ];
    let is_unknown = |word: &str| {
        let forms =
            [format!("'{word}' undeclared"), format!("type name '{word}'"), format!("identifier '{word}'")];
        forms.iter().any(|form| errors.contains(form))
    };
    KEYWORDS.into_iter().filter(|(word, _)| is_unknown(word)).map(|(_, flag)| flag).collect()
}

/// `#line` would make the compiler report other names and lines than the student's editor shows.
fn without_line_directives(mut text: String) -> String {
    let mut tokens = lex::tokens(&text);
    tokens.retain(|token| token.directive.is_some() && token.kind != Kind::Comment);
    let renumbers = |word: &str| word == "line" || word.starts_with(|c: char| c.is_ascii_digit());
    let lines = tokens.chunk_by(|a, b| a.directive == b.directive);
    let lines = lines.filter(|line| line.get(1).is_some_and(|word| renumbers(word.text)));
    let spans: Vec<_> = lines.flatten().map(|token| token.start..token.end()).collect();
    for span in spans {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
    }
    text
}
