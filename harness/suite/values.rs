//! Values that TOML lets an author write in more than one way.

use std::collections::BTreeMap;
use std::ops::{Deref, RangeInclusive};
use std::path::Path;

use serde::Deserialize;
use toml::Value;

use crate::model::language::Language;

/// Gives a type that is read through `TryFrom` its JSON Schema.
macro_rules! schema {
    ($type:ty, $($schema:tt)+) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($($schema)+)
            }
        }
    };
}
pub(super) use schema;

/// A text, or a list of texts.
pub fn texts(value: Value) -> Result<Vec<String>, String> {
    let text = |value| match value {
        Value::String(text) => Ok(text),
        other => Err(format!("expected a text in quotes, found a value of type {}", other.type_str())),
    };
    match value {
        Value::Array(items) => items.into_iter().map(text).collect(),
        other => Ok(vec![text(other)?]),
    }
}

/// Lines: a list, or one text of several lines.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Lines(pub Vec<String>);

schema!(Lines, {"type": ["array", "string", "number"], "items": {"type": ["string", "number"]}});

impl TryFrom<Value> for Lines {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let texts = texts(value)?;
        let lines = texts.iter().flat_map(|text| text.lines().chain(text.is_empty().then_some("")));
        Ok(Self(lines.map(str::to_owned).collect()))
    }
}

impl Deref for Lines {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// Reads a program's arguments. No shell splits them, so a bare text of several words is refused.
pub fn arguments<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Lines, D::Error> {
    let words = match Value::deserialize(deserializer)? {
        Value::String(line) if line.contains(char::is_whitespace) => Err(format!(
            "write the arguments as a list: {}",
            Value::from(Vec::from_iter(line.split_whitespace()))
        )),
        value => texts(value),
    };
    words.map(Lines).map_err(serde::de::Error::custom)
}

/// The values of a variable, best first. `1..9` is any whole number of that range.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Choices(pub Vec<String>);

schema!(Choices, {"type": ["array", "string", "number"], "items": {"type": ["string", "number"]}, "minItems": 1});

/// `each` and `values` spell their ranges out.
const LONGEST_LIST: usize = 1000;

impl TryFrom<Value> for Choices {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let values = texts(value)?;
        if values.is_empty() {
            return Err("expected at least one value".into());
        }
        match values.iter().find(|text| range(text).is_some_and(|range| range.is_empty())) {
            Some(empty) => Err(format!("the range {empty} is empty: write the lower number first")),
            None => Ok(Self(values)),
        }
    }
}

impl Choices {
    pub fn just(value: &str) -> Self {
        Self(vec![value.to_owned()])
    }

    /// Every value, with ranges spelled out.
    pub fn all(&self) -> Vec<String> {
        let spelled = |text: &String| match range(text) {
            Some(range) => range.take(LONGEST_LIST + 1).map(|n| n.to_string()).collect(),
            None => vec![text.clone()],
        };
        self.0.iter().flat_map(spelled).collect()
    }

    /// Refuses a list that is too long to spell out.
    pub fn check_length(&self) -> Result<(), String> {
        match self.all().len() > LONGEST_LIST {
            true => Err(format!(
                "this makes more than {LONGEST_LIST} values; `vars` picks from a range of any size"
            )),
            false => Ok(()),
        }
    }
}

/// Reads `3..9`, both ends included.
pub fn range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    Some(low.parse().ok()?..=high.parse().ok()?)
}

/// Input files by name. One without contents is the suite's file of that name.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Files(pub BTreeMap<String, Option<String>>);

schema!(Files, {"type": ["array", "object", "string"], "items": {"type": "string"}, "additionalProperties": {"type": "string"}});

impl TryFrom<Value> for Files {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let Value::Table(table) = value else {
            return Ok(Self(texts(value)?.into_iter().map(|name| (name, None)).collect()));
        };
        let file = |(name, contents)| match contents {
            Value::String(contents) => Ok((name, Some(contents))),
            _ => Err(format!("expected the contents of `{name}` as a text; a name with a dot needs quotes")),
        };
        table.into_iter().map(file).collect::<Result<_, _>>().map(Self)
    }
}

/// The usual command for a script, by its extension.
const INTERPRETERS: &[(&str, &str)] = &[
    ("py", "python3"),
    ("js", "node"),
    ("mjs", "node"),
    ("java", "java"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("php", "php"),
    ("lua", "lua"),
    ("sh", "bash"),
];

/// Whether a word of a command is the name of a script.
pub fn is_script(word: &str) -> bool {
    interpreter(word).is_some() && !word.starts_with('-') && !word.contains(['\n', '(', ';'])
}

pub fn interpreter(file: &str) -> Option<&'static str> {
    let extension = Path::new(file).extension()?;
    INTERPRETERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, command)| *command)
}

/// What plays the part of the right answer.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Reference {
    /// A file of the suite in a language that the harness builds.
    Source(String),
    /// A program and its arguments, which may name files of the suite.
    Command(Vec<String>),
    /// A built-in game, played in memory.
    Game(String),
}

schema!(Reference, {
    "description": "A source file, a script, a command as a list, or { game = NAME }.",
    "type": ["string", "array", "object"],
    "items": {"type": "string"},
    "minItems": 1,
    "properties": {"game": {"type": "string"}},
    "required": ["game"],
    "additionalProperties": false
});

impl TryFrom<Value> for Reference {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        const FORMS: &str =
            r#"a reference is a C file, "solution.c", or a command, ["python3", "solution.py"]"#;
        match value {
            Value::String(file)
                if Language::of(&file).is_some()
                    && (!file.contains(' ') || file.to_lowercase().ends_with(".c")) =>
            {
                Ok(Self::Source(file))
            }
            Value::String(file)
                if !file.contains(' ')
                    && let Some(command) = interpreter(&file) =>
            {
                Ok(Self::Command(vec![command.into(), file]))
            }
            Value::Array(words) if !words.is_empty() => texts(Value::Array(words)).map(Self::Command),
            Value::Table(table) if table.len() == 1 => table
                .get("game")
                .and_then(Value::as_str)
                .map(|game| Self::Game(game.into()))
                .ok_or(FORMS.into()),
            _ => Err(FORMS.into()),
        }
    }
}
