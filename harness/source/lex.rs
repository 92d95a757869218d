//! Splits C text into tokens, for the questions that come before the preprocessor or that it erases:
//! what a file includes, whether it holds `main`, and where its comments are.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An identifier, a keyword or a number.
    Word,
    /// A string or character literal.
    Literal,
    Comment,
    /// Any other character.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its byte offset.
    pub start: usize,
    /// Counted from 1.
    pub line: usize,
    /// The offset of the `#` of the directive that it is part of.
    pub directive: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut start, mut line, mut line_is_fresh, mut directive) = (0, 1, true, None);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = match first {
            '\n' => {
                (line_is_fresh, directive) = (true, None);
                (None, 1)
            }
            '\\' if rest.starts_with("\\\n") => (None, 2),
            _ if first.is_ascii_whitespace() => (None, 1),
            '/' if rest.starts_with("/*") => {
                (Some(Kind::Comment), rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            '/' if rest.starts_with("//") => (Some(Kind::Comment), line_length(rest)),
            '"' | '\'' => (Some(Kind::Literal), literal_length(rest, first)),
            _ if in_word(first) => (Some(Kind::Word), rest.find(|c| !in_word(c)).unwrap_or(rest.len())),
            _ => (Some(Kind::Mark), first.len_utf8()),
        };
        if let Some(kind) = kind {
            if first == '#' && line_is_fresh {
                directive = Some(start);
            }
            line_is_fresh &= kind == Kind::Comment;
            tokens.push(Token { kind, text: &rest[..length], start, line, directive });
        }
        line += rest[..length].matches('\n').count();
        start += length;
    }
    tokens
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Up to the first newline that no backslash joins to the next line.
fn line_length(text: &str) -> usize {
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len())
}

/// A literal that is never closed ends with its line, as an apostrophe inside `#if 0` does.
fn literal_length(text: &str, quote: char) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The tokens that no `#if 0` turns off. Other conditions are the compiler's to decide.
pub fn live_tokens(text: &str) -> Vec<Token<'_>> {
    let all = tokens(text);
    let mut dead_depth = 0;
    let mut live = Vec::with_capacity(all.len());
    for group in all.chunk_by(|a, b| a.directive == b.directive) {
        let words: Vec<&str> = match group[0].directive {
            Some(_) => group.iter().filter(|t| t.kind != Kind::Comment).map(|t| t.text).collect(),
            None => Vec::new(),
        };
        match (dead_depth, words.as_slice()) {
            (0, ["#", "if", "0"]) | (1.., ["#", "if" | "ifdef" | "ifndef", ..]) => dead_depth += 1,
            (1, ["#", "else" | "elif", ..]) | (1.., ["#", "endif", ..]) => dead_depth -= 1,
            (0, _) => live.extend_from_slice(group),
            _ => {}
        }
    }
    live
}

/// Code pasted from a web page holds no-break spaces, which Clang takes as spaces and GCC refuses.
pub fn plain_spaces(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    if !text.is_ascii() {
        for token in tokens(text).iter().filter(|token| token.kind == Kind::Mark) {
            if token.text.starts_with(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')) {
                plain.extend([&text[copied..token.start], " "]);
                copied = token.end();
            }
        }
    }
    plain + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(tokens: Vec<Token<'_>>) -> Vec<&str> {
        tokens.iter().map(|token| token.text).collect()
    }

    #[test]
    fn comments_and_literals_hide_each_other() {
        let text = "a \"/* \\\" */\" /* \" */ '\"' // b \\\n c\nd";
        assert_eq!(texts(tokens(text)), ["a", "\"/* \\\" */\"", "/* \" */", "'\"'", "// b \\\n c", "d"]);
        assert_eq!(tokens(text).last().unwrap().line, 3);
    }

    #[test]
    fn a_directive_runs_over_joined_lines() {
        let found: Vec<_> = tokens("/**/ #x \\\n y\nz # w").iter().map(|t| t.directive.is_some()).collect();
        assert_eq!(found, [false, true, true, true, false, false, false]);
    }

    #[test]
    fn if_zero_is_left_out() {
        let text = "a\n#if 0 // off\nisn't\n#ifdef X\nb\n#else\nc\n#endif\n#else\nd\n";
        assert_eq!(texts(live_tokens(text)), ["a", "d"]);
    }
}
