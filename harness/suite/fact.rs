//! What matters in the reference's output: events, their facts, and classes of words.

use schemars::JsonSchema;
use serde::Deserialize;

use super::pattern::Pattern;
use super::problem::Origin;
use crate::model::ids::{FactId, RuleId};

/// Something that happens in the reference.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Event {
    /// The name that cases refer to.
    pub name: String,
    /// Built-in games: what reports call it, such as "the offer of a second throw".
    pub what: Option<String>,
    /// Finds it in the reference's output. Each named group is a fact. Built-in games need none.
    pub pattern: Option<Pattern>,
    /// The facts that a program has to show for it, beside the pattern's groups.
    #[serde(default)]
    pub facts: Vec<String>,
    /// The rule that it belongs to: a fault in it is charged there and nowhere else.
    pub rule: Option<String>,
    /// The line just typed was refused.
    #[serde(default)]
    pub refusal: bool,
    /// The program has to end here.
    #[serde(default)]
    pub ends: bool,
    /// A program may ask one more question before it ends, and gets this answer.
    pub last_answer: Option<String>,
    /// Its facts may be shown one exchange later.
    #[serde(default)]
    pub late: bool,
    /// The assignment does not say what happens here, so nothing from here on is judged.
    #[serde(default)]
    pub ungraded: bool,
    #[serde(skip)]
    pub(super) fact_ids: Vec<FactId>,
    #[serde(skip)]
    pub(super) rule_id: Option<RuleId>,
    #[serde(skip)]
    pub origin: Origin,
}

/// How a fact is looked for. Without this table, a fact is a number or a text anywhere in its exchange.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Fact {
    /// The name of a pattern's group, or of a number of a built-in game.
    pub name: String,
    /// What reports call it, such as "the new total".
    pub what: Option<String>,
    /// The rule that it belongs to, if not its event's.
    pub rule: Option<String>,
    /// How far its number may be from the reference's, in place of the case's and the suite's tolerance.
    pub tolerance: Option<f64>,
    /// It has no value: the output has to match this.
    pub matches: Option<Pattern>,
    /// It is one meaning of this class of words, and the program shows no other.
    pub words: Option<String>,
    /// It has to stand with this side's label.
    pub side: Option<String>,
    /// Words that stand for that side's label where the output names no side, or that label a number of a built-in game.
    pub implied: Option<Pattern>,
    /// It stands in the same place among the numbers in every case.
    #[serde(default)]
    pub placed: bool,
    /// The program must not show it.
    #[serde(default)]
    pub absent: bool,
    /// The program need not show it, but must not show another meaning.
    #[serde(default)]
    pub optional: bool,
    /// It follows from this optional fact. If that is shown as X, the value is that of `NAME-if-X`.
    pub given: Option<String>,
    /// The sign of the number is free.
    #[serde(default)]
    pub unsigned: bool,
    /// A number below 0 may be shown as 0.
    #[serde(default)]
    pub zero_if_negative: bool,
    /// It is a running value: once it is wrong, what follows proves nothing until it is right again.
    #[serde(default)]
    pub carried: bool,
    /// Older suites have it. It is no longer needed.
    #[serde(default)]
    #[allow(dead_code)]
    pub distinct: bool,
    #[serde(skip)]
    pub origin: Origin,
}

/// A class of words: the ways to say each of a few things.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Words {
    /// The name that facts refer to.
    pub name: String,
    /// Patterns and what replaces them, in order, before a line is read.
    #[serde(default)]
    pub rewrite: Vec<(Pattern, String)>,
    /// A clause that matches this says nothing.
    pub ignore: Option<Pattern>,
    /// There are no other ways to say these things, so saying none of them is wrong and not unclear.
    #[serde(default)]
    pub closed: bool,
    /// The first meaning that a clause matches is the clause's.
    pub meaning: Vec<Meaning>,
    /// A class whose words, where they stand for a value of the event, get `@NAME` after them.
    pub naming: Option<Naming>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Lets patterns speak of the event's own values.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Naming {
    /// The class that the values belong to.
    pub words: String,
    /// The names of the values.
    pub values: Vec<String>,
}

/// One thing that can be said. A value may have several entries.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Meaning {
    /// The fact's value: the reference's own word or number for it.
    #[schemars(extend("type" = ["string", "number"]))]
    pub value: String,
    /// What reports call it.
    pub what: Option<String>,
    /// The ways to say it.
    pub pattern: Pattern,
    /// It counts only when nothing surer is said, and never fails a program.
    #[serde(default)]
    pub guess: bool,
}

impl Fact {
    /// Whether it is a number that may stand anywhere.
    pub fn is_plain_number(&self) -> bool {
        self.matches.is_none() && self.words.is_none() && self.side.is_none() && !self.placed
    }

    /// Whether a whole number on the screen shows this value of it.
    pub fn is_shown_as(&self, value: i64, printed: i64) -> bool {
        printed == value
            || self.unsigned && printed == -value
            || self.zero_if_negative && value < 0 && printed == 0
    }

    pub fn what(&self) -> String {
        self.what.clone().unwrap_or_else(|| format!("the {}", self.name.replace(['-', '_'], " ")))
    }
}

impl Words {
    /// What reports call the meaning with this value.
    pub fn what(&self, value: &str) -> String {
        let named = self.meaning.iter().filter(|meaning| meaning.value == value).find_map(|m| m.what.clone());
        named.unwrap_or_else(|| format!("\"{value}\""))
    }
}
