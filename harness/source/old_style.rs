//! Rewrites old C, such as `main() {` and `f(a) int a; {`, into what the parser can follow.

use super::lex::{self, Kind, Token};

const MODIFIERS: [&str; 7] = ["static", "extern", "const", "volatile", "register", "inline", "auto"];
const NOT_NAMES: [&str; 17] = [
    "void",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "signed",
    "unsigned",
    "_Bool",
    "bool",
    "typeof",
    "asm",
    "_Static_assert",
    "static_assert",
    "_Alignas",
    "_Atomic",
];

/// The same program on the same lines.
pub fn modernised(code: &str) -> String {
    spell_out_int(&without_parameter_declarations(code))
}

/// `f(a, b) char *a; {` becomes `f(int a, int b) {`. So such a function is called only with numbers.
fn without_parameter_declarations(code: &str) -> String {
    let tokens = lex::tokens(code);
    let (mut modern, mut copied, mut depth) = (String::with_capacity(code.len()), 0, 0usize);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Mark) {
        depth = (depth + usize::from(token.text == "{")).saturating_sub(usize::from(token.text == "}"));
        if depth == 0
            && token.start >= copied
            && let Some((names, body)) = old_parameters(&tokens[at..])
        {
            let newlines = "\n".repeat(body.line - token.line);
            modern += &format!("{}(int {}){newlines}", &code[copied..token.start], names.join(", int "));
            copied = body.start;
        }
    }
    modern + &code[copied..]
}

/// The names in a list such as `(a, b)`, and the brace after their declarations.
fn old_parameters<'a>(tokens: &[Token<'a>]) -> Option<(Vec<&'a str>, Token<'a>)> {
    let length = tokens[1..].iter().position(|token| token.kind != Kind::Word && token.text != ",")?;
    let ([open, list @ .., close], rest) = tokens.split_at(length + 2) else { return None };
    let is_list = open.text == "(" && close.text == ")" && list.len() % 2 == 1;
    if !is_list || rest.first().is_none_or(|next| next.kind != Kind::Word || next.text.starts_with("__")) {
        return None;
    }
    let names: Vec<&str> = list.iter().step_by(2).map(|name| name.text).collect();
    let body = rest.iter().take(500).position(|token| token.text == "{")?;
    let declares_one =
        rest.iter().take_while(|token| token.text != ";").any(|token| names.contains(&token.text));
    (declares_one && rest[body - 1].text == ";").then(|| (names, rest[body]))
}

/// Writes each implied `int`, and drops each stray `;`.
fn spell_out_int(code: &str) -> String {
    let tokens = lex::tokens(code);
    let (mut spelled, mut copied) = (String::with_capacity(code.len()), 0);
    let (mut depth, mut in_function, mut starts_item) = (0usize, false, true);
    for (at, token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map_or("", |before| tokens[before].text);
        let after_modifier = MODIFIERS.contains(&previous);
        // Inside a function only `const a = 1` and the like are certain.
        let opens_local = after_modifier && at >= 2 && [";", "{", "}"].contains(&tokens[at - 2].text);
        if (starts_item || opens_local) && lacks_type(&tokens[at..]) {
            spelled.extend([&code[copied..token.start], " int "]);
            copied = token.start;
        } else if starts_item && token.text == ";" {
            spelled.push_str(&code[copied..token.start]);
            copied = token.end();
        }
        match token.text {
            "{" if depth == 0 => (depth, in_function) = (1, previous == ")" || previous == ";"),
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let ends_item = token.text == ";" || (token.text == "}" && in_function);
        starts_item = depth == 0 && (ends_item || (starts_item && MODIFIERS.contains(&token.text)));
    }
    spelled + &code[copied..]
}

/// Whether a declaration that goes on with these tokens starts with the name that it declares.
fn lacks_type(tokens: &[Token]) -> bool {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_name = tokens[0].kind == Kind::Word
        && !text(0).starts_with("__")
        && !NOT_NAMES.contains(&text(0))
        && !MODIFIERS.contains(&text(0));
    match text(1) {
        _ if text(0) == "*" => true,
        "(" => is_name && text(2) != "*",
        "=" | ";" | "," | "[" => is_name,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(code: &str) -> String {
        modernised(code).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_missing_int_is_written() {
        assert_eq!(
            spelled("n = 1; static f(a) int a; { const b = 2; g(); }; main() {}"),
            "int n = 1; static int f(int a){ const int b = 2; g(); } int main() {}"
        );
    }

    #[test]
    fn an_old_style_definition_keeps_its_lines() {
        assert_eq!(modernised("char *f(a, g)\nchar *a;\nint (*g)();\n{}"), "char *f(int a, int g)\n\n\n{}");
    }

    #[test]
    fn a_declaration_with_a_type_stays() {
        let code = "struct s { int a; } x; T (*p)(void); T y; int (z); enum { A } e[2]; int f() { int const c = 1; }";
        assert_eq!(spelled(code), code);
    }
}
