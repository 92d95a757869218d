//! From the bytes of one TOML file, however it was saved, to its tables.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::format::{SuiteFile, VERSION};
use super::problem::{Origin, Source, did_you_mean};

/// Keys under which a bare number means the digits as they were written: 1.50 is not 1.5.
const TYPED: &[&str] =
    &["stdin", "args", "then", "absent", "vars", "each", "answers", "explore", "values", "value"];

/// What the deserializer says, and what an author would call it.
const PLAIN_WORDS: &[(&str, &str)] = &[
    ("missing field", "missing key"),
    ("invalid type: ", "found the "),
    ("invalid value: ", "found the "),
    ("the sequence", "a list"),
    ("the map", "a table"),
    ("a sequence", "a list in [brackets]"),
    ("expected f64", "expected a number"),
    ("expected u64", "expected a whole number of 0 or more"),
    ("expected u32", "expected a whole number of 0 or more"),
    ("expected usize", "expected a whole number of 0 or more"),
    ("expected i32", "expected a whole number"),
    ("expected i64", "expected a whole number"),
    ("expected a boolean", "expected true or false"),
    ("string values must be quoted, expected literal string", "a text needs quotes"),
];

/// One file of a suite.
#[derive(Debug)]
pub struct Parsed {
    pub file: SuiteFile,
    pub origin: Origin,
    /// `[limits]` and `[build]` with only the keys that were written, to lay over another file's.
    pub settings: toml::Table,
}

/// The text of a file, with plain line ends.
pub fn decode(bytes: &[u8]) -> String {
    crate::model::decode::decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn parse(path: String, bytes: &[u8]) -> Result<Parsed> {
    crate::model::decode::text(bytes).map_err(|error| anyhow::anyhow!("{path} {error}"))?;
    let source = Arc::new(Source { path, text: decode(bytes) });
    let origin = Origin { source: source.clone(), table: None };
    let problem = |error: toml::de::Error| source.problem(error.span(), &explain(&error, &source.text));
    let mut root = DeTable::parse(&source.text).map_err(problem)?;
    let version = root.get_ref().get("version").and_then(|value| value.get_ref().as_integer());
    if let Some(version) = version.filter(|version| version.as_str() != VERSION.to_string()) {
        let message = format!("this harness reads version {VERSION} of the suite format, not {version}");
        return Err(origin.problem(&["version"], &message));
    }
    let mut settings = toml::Table::new();
    for (key, value) in root.get_mut().iter_mut() {
        quote_numbers(value, TYPED.contains(&key.get_ref().as_ref()), &source.text);
        if matches!(key.get_ref().as_ref(), "limits" | "build") {
            let table = toml::Value::deserialize(value.clone().into_deserializer()).map_err(problem)?;
            settings.insert(key.get_ref().to_string(), table);
        }
    }
    let file = SuiteFile::deserialize(root.into_deserializer()).map_err(problem)?;
    Ok(Parsed { file, origin, settings })
}

fn quote_numbers<'a>(value: &mut Spanned<DeValue<'a>>, typed: bool, text: &'a str) {
    let span = value.span();
    match value.get_mut() {
        DeValue::Array(items) => items.iter_mut().for_each(|item| quote_numbers(item, typed, text)),
        DeValue::Table(table) => table.iter_mut().for_each(|(key, item)| {
            // A fact's `absent` is a switch, and a case's is a list.
            let is_switch = key.get_ref() == "absent" && item.get_ref().is_bool();
            quote_numbers(item, typed || !is_switch && TYPED.contains(&key.get_ref().as_ref()), text);
        }),
        DeValue::String(_) => {}
        bare if typed => *bare = DeValue::String(text[span].into()),
        _ => {}
    }
}

fn is_top_level(key: &str) -> bool {
    schemars::schema_for!(SuiteFile).pointer(&format!("/properties/{key}")).is_some()
}

/// The parser's message, with the likely remedy where there is one.
fn explain(error: &toml::de::Error, text: &str) -> String {
    let message = error.message().trim_end();
    let line = error
        .span()
        .and_then(|span| text[text.get(..span.start)?.rfind('\n').map_or(0, |at| at + 1)..].lines().next());
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if line.is_some_and(|line| line.contains(['“', '”', '‘', '’'])) && !message.starts_with("unknown")
    {
        format!("{message}; TOML needs straight quotes, and this line has curly ones")
    } else if error.span().is_some_and(|span| text.get(span).is_some_and(|part| part.contains('\u{a0}'))) {
        "this is a no-break space, as text from a web page has; type a plain space in its place".to_owned()
    } else if line.is_some_and(|line| line.starts_with("```")) {
        "this line is Markdown, not TOML; take it out".to_owned()
    } else if message.contains("leading zero") {
        format!("{message}; put the number in quotes")
    } else if message.contains("escape") {
        format!("{message}; a text in 'single quotes' keeps its backslashes")
    } else if message.contains("invalid type: map, expected a sequence") {
        "this table can stand many times, so its header needs double brackets, as in [[case]]".to_owned()
    } else if let ([name, known @ ..], true) = (quoted.as_slice(), message.starts_with("unknown")) {
        let what = if message.starts_with("unknown field") { "key" } else { "value" };
        match did_you_mean(name, known) {
            _ if known.contains(&"stdin") && matches!(*name, "stdout" | "output" | "expected" | "expect") => {
                format!("unknown key `{name}`; a case holds only input, and the reference gives the output")
            }
            _ if known.contains(&"stdin") && *name == "input" => {
                "unknown key `input`; did you mean `stdin`?".into()
            }
            _ if what == "key" && is_top_level(name) => {
                format!(
                    "`{name}` is no key of this table; move it to the top of the file, before any [table]"
                )
            }
            near if near.is_empty() => {
                format!("unknown {what} `{name}`; here it can be {}", known.join(", "))
            }
            near => format!("unknown {what} `{name}`{near}"),
        }
    } else {
        PLAIN_WORDS.iter().fold(message.to_owned(), |message, (jargon, plain)| message.replace(jargon, plain))
    }
}
