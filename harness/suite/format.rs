//! A suite file as it is written. The doc comments here are the descriptions of the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::build::Build;
use super::case::Case;
use super::fact::{Event, Fact, Words};
use super::pattern::Pattern;
use super::problem::Origin;
use super::selector::Selector;
use super::source_check::SourceCheck;
use super::values::{Choices, Lines, Reference};
use crate::model::limits::Limits;

/// The version of the suite format.
pub const VERSION: u32 = 1;

/// One TOML file of a suite.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "Suite")]
pub struct SuiteFile {
    /// The version of the format that the file is written in: 1.
    pub version: Option<u32>,
    /// The name that reports show.
    pub name: Option<String>,
    /// The assignment, in a line.
    pub about: Option<String>,
    /// A built-in suite, or the path of another, that this one changes.
    pub extends: Option<String>,
    /// The model solution. Without one, each case needs a `stdout-file`.
    pub reference: Option<Reference>,
    /// Further files of the suite that the reference needs.
    pub files: Vec<String>,
    /// The comparison. The default is `behaviour` if any event is declared, and `text` if none is.
    pub compare: Option<Compare>,
    /// How far a decimal may be from the reference's.
    pub tolerance: Option<f64>,
    /// Whether `exact` leaves indentation free.
    pub free_indentation: Option<bool>,
    /// Events whose wording `text` and `exact` leave free.
    pub free_wording: Option<Vec<Selector>>,
    /// Numbers that are labels and no facts. Group 1, or else the whole match, holds the number.
    pub labels: Option<Pattern>,
    /// What one run may use.
    pub limits: Option<Limits>,
    /// How sources are built.
    pub build: Option<Build>,
    /// Readings by flag: `false` turns one off.
    pub readings: BTreeMap<String, bool>,
    /// Variables for every case.
    pub vars: BTreeMap<String, Choices>,
    /// Built-in games: what to type at each prompt. The first line that the reference takes is used.
    pub answers: BTreeMap<Selector, Lines>,
    /// Built-in games: how routes are chosen.
    pub routes: Option<Routes>,
    /// Built-in games: the lines that `harness explore` picks from at each prompt.
    pub explore: BTreeMap<Selector, Lines>,
    /// Pieces of regular expressions, used in any pattern as `<name>`.
    pub terms: BTreeMap<String, String>,
    /// The labels of each side that a fact can belong to.
    pub sides: BTreeMap<String, Pattern>,
    /// What is graded.
    pub rule: Vec<RuleEntry>,
    /// The cases, in the order in which they are judged.
    pub case: Vec<Case>,
    /// What happens in the reference.
    pub event: Vec<Event>,
    /// How facts are looked for.
    pub fact: Vec<Fact>,
    /// Classes of words.
    pub words: Vec<Words>,
    /// Readings and mistakes.
    pub variant: Vec<Variant>,
    /// Built-in suites: how a program is recognised when no suite is named.
    pub sign: Vec<Sign>,
}

/// How output is compared with the reference's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// The facts, in any wording
    #[serde(alias = "behavior")]
    #[value(alias = "behavior")]
    Behaviour,
    /// The wording, ignoring spacing, blank lines and letter case
    #[default]
    Text,
    /// The shape of a drawing; prompts, captions and spaces at line ends are free
    Layout,
    /// Every byte
    Exact,
}

/// A rule, or a change to one of the suite that is extended.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Rule")]
pub struct RuleEntry {
    /// The name that reports and gradebooks use.
    pub id: String,
    /// The rule, in a sentence.
    pub text: Option<String>,
    /// Shared equally among its cases. 0 drops the rule.
    pub points: Option<f64>,
    /// The comparison for this rule's cases, whatever the suite's is.
    pub compare: Option<Compare>,
    /// What is asked of the C source. Such a rule has no cases.
    pub source: Option<SourceCheck>,
}

/// What makes one route better than another.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Routes {
    /// Events on a boundary, which a short route goes round unless it is about them.
    pub avoid: Vec<Selector>,
    /// Numbers that programs print anyway, and so prove nothing as a `distinct` fact.
    pub common: Vec<i64>,
}

/// A variant of the reference: a reading if it breaks no rule, and else a mistake.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variant {
    /// Its name. The reference gets it as `--flag`, unless the variant is a program of its own.
    pub flag: String,
    /// What it does, in a sentence for the student. `{n}` and `{+n}` stand for one of `values`.
    #[serde(default)]
    pub says: String,
    /// The rules that it breaks.
    #[serde(default)]
    pub breaks: Vec<String>,
    /// Another program to play in the reference's place.
    pub reference: Option<Reference>,
    /// Makes one variant, `flag=N`, for each of these numbers.
    pub values: Option<Choices>,
    /// A program follows at most one variant of a group.
    pub group: Option<String>,
    /// This reading is what the reference does with no flag.
    #[serde(default)]
    pub default: bool,
    /// The rule that this reading breaks when it is turned off.
    pub rule: Option<String>,
    /// The one fact that is enough to show it.
    pub shown_by: Option<String>,
    /// It changes the order of play, so it is tried before a program's wording is learnt.
    #[serde(default)]
    pub reorders: bool,
    /// Built-in games: for the question of an event, the lines that it wants in place of the assignment's.
    #[serde(default)]
    pub keys: BTreeMap<String, BTreeMap<String, String>>,
    /// Older suites have it. It is no longer needed.
    #[serde(default)]
    #[allow(dead_code)]
    pub whole_run: bool,
    #[serde(skip)]
    pub origin: Origin,
}

/// Something that programs for this assignment do. Signs worth 10 together are enough.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sign {
    /// The lines to type.
    #[serde(default)]
    pub stdin: Lines,
    /// What is printed after the first of them, or at the start if there is none.
    pub prints: Option<Pattern>,
    /// Whether the program has ended by then.
    pub ends: Option<bool>,
    /// What the sign is worth.
    pub weight: u32,
}
