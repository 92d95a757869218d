//! Errors in a suite, shown with the file, the line and a likely remedy.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::anyhow;
use toml::de::{DeTable, DeValue};

/// With no near name, an error lists the known ones if there are no more than this.
const MOST_LISTED: usize = 12;

/// The text of a TOML file, and its name as the user would write it.
#[derive(Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// Where a table was written: the `index`th `[[table]]`, or the top of the file.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    pub source: Arc<Source>,
    pub table: Option<(&'static str, usize)>,
}

impl Source {
    pub fn problem(&self, span: Option<Range<usize>>, message: &str) -> anyhow::Error {
        let Some(span) = span else { return anyhow!("{}: {message}", self.path) };
        let snippet =
            Snippet::source(&self.text).path(&self.path).annotation(AnnotationKind::Primary.span(span));
        let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
        anyhow!("{}", Renderer::plain().render(&report))
    }
}

impl Origin {
    /// An error at the value that `keys` lead to, or as near to it as they go.
    pub fn problem(&self, keys: &[&str], message: &str) -> anyhow::Error {
        self.source.problem(self.span(keys), message)
    }

    /// An error for a name that is none of `known`.
    pub fn unknown(&self, keys: &[&str], what: &str, name: &str, known: &[&str]) -> anyhow::Error {
        let hint = match did_you_mean(name, known) {
            near if near.is_empty() && (1..=MOST_LISTED).contains(&known.len()) => {
                format!("; the suite has {}", known.join(", "))
            }
            near => near,
        };
        self.problem(keys, &format!("there is no {what} `{name}`{hint}"))
    }

    /// The file and the line, as editors take them.
    pub fn place(&self) -> String {
        let before = &self.source.text[..self.span(&[]).map_or(0, |span| span.start)];
        format!("{}:{}", self.source.path, before.matches('\n').count() + 1)
    }

    pub fn span(&self, keys: &[&str]) -> Option<Range<usize>> {
        let root = DeValue::Table(DeTable::parse(&self.source.text).ok()?.into_inner());
        let mut found = self.table.and_then(|(name, index)| root.get(name)?.get_ref().get(index));
        for key in keys {
            match found.map_or(&root, |value| value.get_ref()).get(*key) {
                Some(value) => found = Some(value),
                None => break,
            }
        }
        found.map(|value| value.span())
    }
}

/// "; did you mean `x`?" for the nearest of `known`, or nothing if none is near.
pub fn did_you_mean(name: &str, known: &[&str]) -> String {
    let scored =
        known.iter().map(|known| (strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase()), known));
    match scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, near)) => format!("; did you mean `{near}`?"),
        None => String::new(),
    }
}
