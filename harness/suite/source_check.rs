//! The `source` table of a rule: what is asked of the C source.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a rule asks of the source. Its points are shared among the things that it asks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SourceCheck {
    /// The only system headers that may be included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_headers: Option<Vec<String>>,
    /// No variable may stand at file scope.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_globals: bool,
    /// Functions that must be defined and called.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<RequiredFunction>,
    /// Calls of functions, with what each must return.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
    /// A function may expect the texts of its examples to end in a newline, as `fgets` leaves them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_newline: bool,
    /// A function that has other parameters than its examples, or that reads input, passes untried.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub free_parameters: bool,
    /// Functions whose returned value must be used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses_result: Vec<String>,
    /// Whole numbers that must have a name, by `#define`, `enum` or `const`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<i64>,
    /// Where there must be comments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<CommentPlace>,
}

/// A function that must be defined and called.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RequiredFunction {
    pub name: String,
    /// The type that it must return, such as `int` or `char *`. Any will do if this is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returns: Option<String>,
    /// Functions that it must call, itself or through others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
}

/// A call of a function, and what it must return.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Example {
    pub function: String,
    #[serde(default)]
    pub arguments: Vec<Value>,
    pub returns: Value,
}

/// An argument or a result. A text of one letter also serves as a `char`, and a list is an array.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a text, true, false or a list")]
pub enum Value {
    Truth(bool),
    Whole(i64),
    Real(f64),
    Text(String),
    List(Vec<Value>),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Real(real) => write!(f, "{real:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                write!(f, "{{{}}}", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}

/// A place where a comment is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CommentPlace {
    /// The top of the file that holds `main`.
    Top,
    /// Each function other than `main`.
    Functions,
}

impl SourceCheck {
    /// Says what makes no sense in the table.
    pub fn validate(&self) -> Result<(), String> {
        if (Self { allow_newline: false, free_parameters: false, ..self.clone() }) == Self::default() {
            return Err("`source` asks for nothing: give it `only-headers`, `no-globals`, `functions`, \
                        `examples`, `uses-result`, `constants` or `comments`"
                .into());
        }
        let in_a_path = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
        for header in self.only_headers.iter().flatten() {
            if !header.ends_with(".h") || !header.chars().all(in_a_path) {
                return Err(format!("`{header}` is not the name of a header: write it like \"stdio.h\""));
            }
        }
        let required = self.functions.iter().flat_map(|f| std::iter::once(&f.name).chain(&f.calls));
        if let Some(name) = required
            .chain(&self.uses_result)
            .chain(self.examples.iter().map(|example| &example.function))
            .find(|name| !is_identifier(name))
        {
            return Err(format!("`{name}` is not the name of a C function: write the name alone"));
        }
        if let Some(example) = self.examples.iter().find(|example| matches!(example.returns, Value::List(_)))
        {
            return Err(format!(
                "an example of `{}` returns a list: give one number or text",
                example.function
            ));
        }
        for (index, function) in self.functions.iter().enumerate() {
            if self.functions[..index].iter().any(|earlier| earlier.name == function.name) {
                return Err(format!("`functions` lists `{}` twice", function.name));
            }
            if let Some(returns) = function.returns.as_deref().filter(|returns| !is_type(returns)) {
                return Err(format!("`{returns}` is not a C type: write it like \"int\" or \"char *\""));
            }
        }
        Ok(())
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn is_type(text: &str) -> bool {
    let mut words = text.split([' ', '*']).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(is_identifier)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn validate(table: &str) -> Result<(), String> {
        toml::from_str::<SourceCheck>(table).unwrap().validate()
    }

    #[test]
    fn sensible_tables_are_accepted() {
        assert_eq!(validate("only-headers = []"), Ok(()));
        assert_eq!(validate(r#"functions = [{ name = "f", returns = "char *", calls = ["g"] }]"#), Ok(()));
    }

    #[test]
    fn a_slip_is_named() {
        for (table, says) in [
            ("no-globals = false", "asks for nothing"),
            (r#"only-headers = ["<stdio.h>"]"#, "`<stdio.h>` is not the name of a header"),
            (r#"uses-result = ["f()"]"#, "`f()` is not the name of a C function"),
            (r#"functions = [{ name = "f" }, { name = "f" }]"#, "lists `f` twice"),
            (r#"functions = [{ name = "f", returns = "" }]"#, "is not a C type"),
        ] {
            assert!(validate(table).unwrap_err().contains(says), "{table}");
        }
    }
}
