//! Suites: their format, and how they are found, read and checked.

pub mod build;
pub mod case;
mod check;
pub mod fact;
pub mod format;
mod index;
mod layer;
mod merge;
pub mod parse;
pub mod pattern;
pub mod problem;
pub mod save;
pub mod selector;
pub mod source_check;
pub mod starter;
pub mod test_files;
pub mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sha2::{Digest, Sha256};

use case::Case;
use fact::{Event, Fact, Words};
use format::{Compare, Routes, Sign, Variant};
use layer::Layer;
pub use layer::{MAIN, built_in_names, stays_inside};
use pattern::Pattern;
use problem::Origin;
use selector::Selector;
use values::{Choices, Lines, Reference};

/// A suite, read whole and checked. `format` describes the fields that mirror a key.
#[derive(Debug, Clone, Default)]
pub struct Suite {
    pub name: String,
    pub about: String,
    pub reference: Option<Reference>,
    /// The rules that are worth points, in the order of the report.
    pub rules: Vec<Rule>,
    /// The dropped rules too: a fault in one is still carried forward.
    pub all_rules: Vec<Rule>,
    /// With `each` spelled out, in the order in which they are judged.
    pub cases: Vec<Case>,
    /// With `values` spelled out.
    pub variants: Vec<Variant>,
    pub events: Vec<Event>,
    pub facts: Vec<Fact>,
    pub words: Vec<Words>,
    pub sides: BTreeMap<String, Pattern>,
    pub labels: Option<Pattern>,
    pub compare: Compare,
    pub tolerance: f64,
    pub free_indentation: bool,
    pub free_wording: Vec<Selector>,
    pub vars: BTreeMap<String, Choices>,
    pub answers: BTreeMap<Selector, Lines>,
    pub explore: BTreeMap<Selector, Lines>,
    pub routes: Routes,
    pub signs: Vec<Sign>,
    pub limits: crate::model::limits::Limits,
    pub build: build::Build,
    /// Its TOML files and the files that they name, by relative path.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The folders and files that it was read from, which no submission may read.
    pub folders: Vec<PathBuf>,
    /// The names under the key `files`.
    pub needs: Vec<String>,
    layers: Vec<Layer>,
}

/// One thing that is graded.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    pub id: String,
    pub text: String,
    pub points: f64,
    pub compare: Option<Compare>,
    pub source: Option<source_check::SourceCheck>,
    pub origin: Origin,
}

impl Suite {
    /// Opens a built-in suite by its name, or another by its folder or file.
    pub fn open(name_or_path: &str) -> Result<Self> {
        let mut suite = merge::merge(layer::read(name_or_path)?)?;
        if !suite.folders.is_empty() {
            check::patterns(&mut suite)?;
        }
        check::whole(&suite)?;
        Ok(suite)
    }

    /// Changes whenever anything that decides a mark does.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for (name, bytes) in self.layers.iter().flat_map(|layer| &layer.files) {
            hash.update(format!("{name}\0{}\0", bytes.len()));
            hash.update(bytes);
        }
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The suite as a folder that stands alone, with `suite.toml` at its root.
    /// A suite on disk that it extends goes into the folder `base`.
    pub fn standalone(&self) -> BTreeMap<String, Vec<u8>> {
        let own = self.layers.iter().skip_while(|layer| layer.paths.is_empty() && !self.folders.is_empty());
        own.fold(BTreeMap::new(), |base, layer| {
            let mut files = layer.files.clone();
            if let Some(span) = layer.origin.span(&["extends"]).filter(|_| !base.is_empty()) {
                let mut text = layer.origin.source.text.clone();
                text.replace_range(span, "\"./base\"");
                files.insert(MAIN.to_owned(), text.into_bytes());
            }
            files.extend(base.into_iter().map(|(name, bytes)| (format!("base/{name}"), bytes)));
            files
        })
    }

    /// The top of the main file.
    pub fn origin(&self) -> Origin {
        self.layers.last().map(|layer| layer.origin.clone()).unwrap_or_default()
    }

    /// The built-in game that is the reference, if one is.
    pub fn game(&self) -> Option<&str> {
        match &self.reference {
            Some(Reference::Game(game)) => Some(game),
            _ => None,
        }
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name.trim_start_matches("./")).map(Vec::as_slice)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.all_rules.iter().find(|rule| rule.id == id)
    }

    /// The rule that a user names, if it is worth points.
    pub fn graded_rule(&self, id: &str) -> Result<&Rule> {
        self.rules.iter().find(|rule| rule.id == id).ok_or_else(|| {
            let ids: Vec<&str> = self.rules.iter().map(|rule| rule.id.as_str()).collect();
            let near = problem::did_you_mean(id, &ids);
            let stop = if near.is_empty() { "." } else { &near };
            anyhow::anyhow!("the suite {} has no rule `{id}`{stop} `harness list` shows the rules", self.name)
        })
    }

    pub fn words(&self, name: &str) -> Option<&Words> {
        self.words.iter().find(|words| words.name == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patterns_of_the_built_in_suites_compile() {
        for name in built_in_names() {
            check::patterns(&mut Suite::open(name).unwrap()).unwrap();
        }
    }
}
