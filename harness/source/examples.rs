//! Turns a rule's examples into calls of the student's functions.

use super::outline::{Function, Outline, Parameter};
use crate::suite::source_check::{Example, SourceCheck, Value};

/// Room after a text argument, since a function may write in its buffer.
const SPARE_BYTES: usize = 256;

/// Calls of one function, which are made in one run.
#[derive(Debug, Clone, PartialEq)]
pub struct Calls {
    /// The file that defines the function.
    pub file: String,
    pub returns_text: bool,
    /// Each is a C expression.
    pub expressions: Vec<String>,
}

/// What came of one call.
#[derive(Debug, Clone, PartialEq)]
pub enum Returned {
    /// A number or a text, as it is printed.
    Value(String),
    /// What it did in place of returning, starting with a verb.
    Fails(&'static str),
    /// It asked for input.
    Reads,
    /// The harness could not make the call.
    NotCalled,
}

/// The examples of each function, in the order in which the functions first appear.
pub fn by_function(check: &SourceCheck) -> Vec<Vec<&Example>> {
    let mut groups: Vec<Vec<&Example>> = Vec::new();
    for example in &check.examples {
        match groups.iter_mut().find(|group| group[0].function == example.function) {
            Some(group) => group.push(example),
            None => groups.push(vec![example]),
        }
    }
    groups
}

/// The ways to call `function` with its examples: as written, and then with newlines if the rule allows that.
/// There is none if its parameters or its result are of other kinds than the examples'.
pub fn forms(function: &Function, examples: &[&Example], check: &SourceCheck) -> Vec<Calls> {
    let returns_text = matches!(examples[0].returns, Value::Text(_)) && is_text(&function.returns);
    let returns_number = !function.returns.iter().any(|name| name == "void" || !is_number(name));
    let fits = |example: &&Example| match &example.returns {
        Value::Text(text) => returns_text || returns_number && text.len() == 1,
        _ => returns_number,
    };
    let form = |ending: &str| {
        let call = |example: &&Example| {
            let args = example
                .arguments
                .iter()
                .zip(&function.parameters)
                .map(|(value, to)| argument(value, to, ending));
            let args = args.collect::<Option<Vec<String>>>()?;
            let is_whole = fits(example) && example.arguments.len() == function.parameters.len();
            is_whole.then(|| format!("({})({})", function.name, args.join(", ")))
        };
        let expressions = examples.iter().map(call).collect::<Option<_>>()?;
        Some(Calls { file: function.place.file.clone(), returns_text, expressions })
    };
    let mut forms: Vec<Calls> =
        form("").into_iter().chain(form("\n").filter(|_| check.allow_newline)).collect();
    forms.dedup();
    forms
}

fn is_text(meanings: &[String]) -> bool {
    meanings.iter().any(|name| name == "string" || name.ends_with("char *"))
}

fn is_number(name: &str) -> bool {
    !name.contains('*') && name != "string" && !name.starts_with("struct") && !name.starts_with("union")
}

fn argument(value: &Value, Parameter(meanings): &Parameter, ending: &str) -> Option<String> {
    let is_plain = meanings.iter().all(|name| is_number(name));
    match value {
        Value::Text(text) if is_text(meanings) => {
            let bytes: String = [text, ending].concat().bytes().map(|byte| format!("\\{byte:03o}")).collect();
            Some(format!("(char[{}]){{\"{bytes}\"}}", text.len() + SPARE_BYTES))
        }
        Value::Text(text) => (is_plain && text.len() == 1).then(|| text.as_bytes()[0].to_string()),
        Value::List(items) => {
            let item = Parameter(
                meanings.iter().filter_map(|name| Some(name.strip_suffix('*')?.trim_end().into())).collect(),
            );
            let kind = item.0.first()?;
            let items = items.iter().map(|value| argument(value, &item, "")).collect::<Option<Vec<_>>>()?;
            Some(format!("({kind}[{}]){{{}}}", items.len() + 1, items.join(", ")))
        }
        Value::Truth(truth) => is_plain.then(|| u8::from(*truth).to_string()),
        Value::Whole(_) | Value::Real(_) => is_plain.then(|| value.to_string()),
    }
}

/// The function that a rule means by `name`. A slip in the name is charged where the function is required.
pub fn meant<'a>(name: &str, check: &SourceCheck, outline: &'a Outline) -> Option<&'a Function> {
    let taken: Vec<&str> = check.examples.iter().map(|example| example.function.as_str()).collect();
    super::names::meant(name, &taken, outline)
}

/// All the calls that a rule asks for.
pub fn wanted(check: &SourceCheck, outline: &Outline) -> Vec<Calls> {
    let calls = |group: Vec<&Example>| Some(forms(meant(&group[0].function, check, outline)?, &group, check));
    by_function(check).into_iter().filter_map(calls).flatten().collect()
}
