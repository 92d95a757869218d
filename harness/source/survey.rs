//! A quick look at a file before it is compiled, to decide which files make up the program.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lex::{self, Kind, Token};

/// Later includes of a file are left to the compiler, as they are written.
const MAX_INCLUDES: usize = 100;

/// An `#include` line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Include {
    pub name: String,
    /// Written with `<` and `>`.
    pub angled: bool,
    /// Where the name stands in the text, with its quotes or brackets.
    pub span: Range<usize>,
}

/// The functions that a file defines, and every word that it uses.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub defines: BTreeSet<String>,
    pub mentions: BTreeSet<String>,
}

pub fn includes(text: &str) -> Vec<Include> {
    let mut tokens = lex::live_tokens(text);
    tokens.retain(|token| token.kind != Kind::Comment && token.directive.is_some());
    let include = |line: &[Token]| {
        let [_, word, first, rest @ ..] = line else { return None };
        let angled = first.text == "<";
        let last = if angled { rest.iter().find(|token| token.text == ">")? } else { first };
        let span = first.start..last.end();
        let name = text[span.clone()].strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?;
        (word.text == "include").then(|| Include { name: name.into(), angled, span })
    };
    tokens.chunk_by(|a, b| a.directive == b.directive).filter_map(include).take(MAX_INCLUDES).collect()
}

pub fn survey(text: &str) -> Survey {
    let mut tokens = lex::live_tokens(text);
    let words = tokens.iter().filter(|token| token.kind == Kind::Word);
    let mentions = words.map(|token| token.text.to_owned()).collect();
    tokens.retain(|token| token.kind != Kind::Comment && token.directive.is_none());

    let mut defines = BTreeSet::new();
    let (mut braces, mut parens, mut name) = (0usize, 0usize, None);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            "(" => {
                if parens == 0 {
                    name = at.checked_sub(1).map(|before| tokens[before]).filter(|t| t.kind == Kind::Word);
                }
                parens += 1;
            }
            ")" => {
                parens = parens.saturating_sub(1);
                // A word here starts the parameters of an old-style definition.
                let body_follows = tokens.get(at + 1).is_some_and(|next| {
                    next.text == "{"
                        || (braces == 0 && next.kind == Kind::Word && !next.text.starts_with("__"))
                });
                // A slip in the braces above `main` must not hide it.
                if let Some(name) = name.filter(|name| braces == 0 || name.text == "main")
                    && parens == 0
                    && body_follows
                {
                    defines.insert(name.text.to_owned());
                }
            }
            _ => {}
        }
    }
    Survey { defines, mentions }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_prototypes_calls_and_comments() {
        let text = "int p(void);\n// int c() {}\n#if 0\nint main() {}\n#endif\n\
                    int old(a) int a; { if (a) { p(); } }\nchar *new(int (*f)(int))\n{ return \"main() {\"; }";
        assert_eq!(Vec::from_iter(survey(text).defines), ["new", "old"]);
    }

    #[test]
    fn includes_are_found_with_their_places() {
        let text = "# include <sys/a.h> // x\n/* #include \"no.h\" */\n#include\"b c.h\"\n#include \"";
        let found: Vec<_> = includes(text).into_iter().map(|i| (i.name, i.angled, &text[i.span])).collect();
        assert_eq!(found, [("sys/a.h".into(), true, "<sys/a.h>"), ("b c.h".into(), false, "\"b c.h\"")]);
    }
}
