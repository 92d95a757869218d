//! Regular expressions, compiled when first used: most runs need few of a suite's patterns.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::values::{schema, texts};

/// One or more regular expressions, any of which may match. Case is ignored, and `^` and `$` match at lines.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Pattern {
    source: String,
    compiled: Arc<OnceLock<Result<Regex, regex::Error>>>,
}

schema!(Pattern, {
    "description": "A regular expression, or a list of which any may match. Letter case is ignored.",
    "type": ["string", "array"],
    "items": {"type": "string"}
});

impl TryFrom<toml::Value> for Pattern {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match texts(value)?.as_slice() {
            [] => Err("expected at least one pattern".into()),
            [one] => Ok(Self::new(one)),
            several => Ok(Self::new(&format!("(?:{})", several.join(")|(?:")))),
        }
    }
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: Arc::default() }
    }

    pub fn expand(&mut self, terms: &Terms) {
        *self = Self::new(&terms.put_into(&self.source));
    }

    /// The compiled form, or why there is none.
    pub fn compile(&self) -> Result<&Regex, &regex::Error> {
        let build = || {
            let mut builder = RegexBuilder::new(&self.source);
            builder.case_insensitive(true).multi_line(true).unicode(!self.source.is_ascii()).build()
        };
        self.compiled.get_or_init(build).as_ref()
    }

    /// The compiled form of a pattern that was checked when its suite was opened.
    pub fn regex(&self) -> &Regex {
        self.compile().expect("a suite's patterns are checked before they are used")
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn replace(&self, text: &str, with: &str) -> String {
        String::from_utf8_lossy(&self.regex().replace_all(text.as_bytes(), with.as_bytes())).into_owned()
    }
}

/// Pieces of patterns by name, none of which names another.
#[derive(Debug, Default)]
pub struct Terms(BTreeMap<String, String>);

impl Terms {
    /// Spells out the terms within terms. The error is the name of one that is part of a circle.
    pub fn resolve(mut open: BTreeMap<String, String>) -> Result<Self, String> {
        let mut done = Self::default();
        while let Some(first) = open.keys().next().cloned() {
            let is_ready =
                |term: &str| open.keys().all(|name| !without_groups(term).contains(&format!("<{name}>")));
            let name = open.iter().find(|(_, term)| is_ready(term)).ok_or(first)?.0.clone();
            let term = done.put_into(&open.remove(&name).unwrap_or_default());
            done.0.insert(name, term);
        }
        Ok(done)
    }

    /// Puts each term in the place of its `<name>`. A group's `(?<name>` is left alone.
    fn put_into(&self, source: &str) -> String {
        let put = |source: String, (name, term): (&String, &String)| match format!("<{name}>") {
            name if source.contains(&name) => source.replace(&name, &format!("(?:{})", without_groups(term))),
            _ => source,
        };
        self.0.iter().fold(without_groups(source), put).replace("(?\0", "(?<")
    }
}

/// The pattern with the `<` of each named group hidden.
fn without_groups(source: &str) -> String {
    source.replace("(?<", "(?\0").replace("(?P<", "(?\0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_expanded_but_group_names_are_not() {
        let terms =
            [("n", r"\d+"), ("pair", "<n>,<n>")].map(|(name, term)| (name.to_owned(), term.to_owned()));
        let mut pattern = Pattern::new("^(?<n><pair>)$");
        pattern.expand(&Terms::resolve(terms.into()).unwrap());
        assert_eq!(&pattern.regex().captures(b"12,3").unwrap()["n"], b"12,3");
    }

    #[test]
    fn terms_in_a_circle_are_refused() {
        let terms = [("a", "<b><b>"), ("b", "x<a>")].map(|(name, term)| (name.to_owned(), term.to_owned()));
        assert_eq!(Terms::resolve(terms.into()).unwrap_err(), "a");
    }
}
