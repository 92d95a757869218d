//! Works out the whole numbers that macros, enumerators and `const` variables stand for.

use std::collections::BTreeMap;

use super::lex::{self, Kind};
use super::outline::{Constant, Place};

/// How many tokens one constant may expand to.
const MAX_TOKENS: usize = 500;

#[derive(Debug, Clone)]
pub struct Definition {
    pub name: String,
    pub place: Place,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// An expression.
    Text(String),
    /// One more than the definition before it.
    Next,
}

/// Those of `definitions` that are, or may be, whole numbers.
pub fn evaluate(definitions: &[Definition]) -> Vec<Constant> {
    let mut known = BTreeMap::new();
    let mut values = vec![None; definitions.len()];
    // A macro may use a name that is defined after it, so a few passes are made.
    for _ in 0..4 {
        for (at, definition) in definitions.iter().enumerate() {
            values[at] = match &definition.value {
                Value::Text(text) => expression(text, &known),
                Value::Next => at.checked_sub(1).and_then(|before| values[before]?.checked_add(1)),
            };
            known.extend(values[at].map(|value: i64| (definition.name.as_str(), value)));
        }
    }
    let numeric =
        definitions.iter().zip(values).filter(|(d, value)| value.is_some() || may_be_whole(&d.value));
    numeric.map(|(d, value)| Constant { name: d.name.clone(), place: d.place.clone(), value }).collect()
}

fn may_be_whole(value: &Value) -> bool {
    let Value::Text(text) = value else { return true };
    let has_digit = lex::tokens(text).iter().any(|token| match token.kind {
        Kind::Literal => token.text.len() == 3 && token.text.as_bytes()[1].is_ascii_digit(),
        _ => token.text == "sizeof" || token.text.starts_with(|c: char| c.is_ascii_digit()),
    });
    has_digit && !text.contains(['"', '.', '{', ';'])
}

fn expression(text: &str, known: &BTreeMap<&str, i64>) -> Option<i64> {
    let tokens: Vec<&str> = lex::tokens(text).iter().map(|token| token.text).collect();
    let mut rest = Some(tokens.as_slice()).filter(|tokens| tokens.len() <= MAX_TOKENS)?;
    binary(&mut rest, known, 0).filter(|_| rest.is_empty())
}

type Operator = fn(i64, i64) -> Option<i64>;

fn binary(rest: &mut &[&str], known: &BTreeMap<&str, i64>, weakest: u8) -> Option<i64> {
    let mut left = operand(rest, known)?;
    loop {
        let (strength, length, apply): (u8, usize, Operator) = match **rest {
            ["*", ..] => (4, 1, i64::checked_mul),
            ["/", ..] => (4, 1, i64::checked_div),
            ["%", ..] => (4, 1, i64::checked_rem),
            ["+", ..] => (3, 1, i64::checked_add),
            ["-", ..] => (3, 1, i64::checked_sub),
            ["<", "<", ..] => (2, 2, |a, b| a.checked_shl(b.try_into().ok()?)),
            ["|", ..] => (1, 1, |a, b| Some(a | b)),
            _ => return Some(left),
        };
        if strength <= weakest {
            return Some(left);
        }
        *rest = &rest[length..];
        left = apply(left, binary(rest, known, strength)?)?;
    }
}

fn operand(rest: &mut &[&str], known: &BTreeMap<&str, i64>) -> Option<i64> {
    if let ["(", "int" | "long" | "short" | "char" | "unsigned", ")", after @ ..] = *rest {
        *rest = after;
    }
    match *rest.split_off_first()? {
        "(" => binary(rest, known, 0).filter(|_| rest.split_off_first() == Some(&")")),
        "-" => operand(rest, known)?.checked_neg(),
        "+" => operand(rest, known),
        word => known.get(word).copied().or_else(|| number(word)),
    }
}

fn number(word: &str) -> Option<i64> {
    let word = word.to_ascii_lowercase();
    let digits = word.trim_end_matches(['u', 'l']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    i64::from_str_radix(digits, radix).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_worked_out_and_other_things_left() {
        let texts =
            ["(B - 1)", "0x2u", "", "1 << 1 | (int) 1", "2 + 3 * 010", "\"1\"", "1.5", "'1'", "1 / 0", "int"];
        let definition = |(text, name): (&&str, char)| Definition {
            name: name.into(),
            place: Place::default(),
            value: if text.is_empty() { Value::Next } else { Value::Text(text.to_string()) },
        };
        let found = evaluate(&texts.iter().zip('A'..).map(definition).collect::<Vec<_>>());
        let found: Vec<_> = found.iter().map(|constant| (constant.name.as_str(), constant.value)).collect();
        let whole = [("A", Some(1)), ("B", Some(2)), ("C", Some(3)), ("D", Some(3)), ("E", Some(26))];
        assert_eq!(found, [&whole[..], &[("H", None), ("I", None)]].concat());
    }
}
