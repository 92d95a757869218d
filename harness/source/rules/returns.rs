//! Whether functions return what their examples say.

use super::{Answer, no_unless_in_doubt};
use crate::source::examples::{self, Calls, Returned};
use crate::source::outline::Outline;
use crate::suite::source_check::{Example, SourceCheck, Value};

/// A `float` holds about seven digits, so a real number is right if six of them are.
const TOLERANCE: f64 = 1e-6;

/// What came of each series of calls.
pub type Results<'a> = &'a [(Calls, Vec<Returned>)];

/// `examples` are those of one function.
pub fn as_the_examples(
    examples: &[&Example],
    check: &SourceCheck,
    outline: &Outline,
    results: Results,
) -> Answer {
    let wanted = examples[0].function.as_str();
    let Some(function) = examples::meant(wanted, check, outline) else {
        return no_unless_in_doubt(outline, &[wanted], format!("There is no function `{wanted}`."));
    };
    let (name, place) = (&function.name, &function.place);
    let call = |example: &Example| {
        format!("{name}({})", example.arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
    };
    let other_shape = |how: String| if check.free_parameters { Answer::Yes } else { Answer::No(how) };
    let judge = |calls: &Calls| {
        let returned =
            results.iter().find(|(made, _)| made == calls).map(|(_, returned)| returned.as_slice());
        let mut pairs = examples.iter().zip(returned.unwrap_or(&[Returned::NotCalled])).enumerate();
        let wrong = pairs.find_map(|(at, (example, returned))| {
            let (call, right) = (call(example), &example.returns);
            let answer = match returned {
                Returned::Value(got) if is_right(got, right, calls.returns_text) => return None,
                Returned::Value(got) => Answer::No(format!(
                    "`{call}` ({place}) returns {}, not {right}.",
                    shown(got, right, calls.returns_text)
                )),
                Returned::Fails(how) => {
                    Answer::No(format!("`{call}` ({place}) {how}. It should return {right}."))
                }
                Returned::Reads => {
                    other_shape(format!("`{call}` ({place}) waits for input. It should return {right}."))
                }
                Returned::NotCalled => Answer::Unsure(format!(
                    "`{name}` ({place}) could not be called, so a person has to check it."
                )),
            };
            Some((at, answer))
        });
        wrong.filter(|(_, answer)| *answer != Answer::Yes).unwrap_or((examples.len(), Answer::Yes))
    };
    // The form that gets furthest is the one that the function expects. The first wins a tie.
    let best = examples::forms(function, examples, check).iter().map(judge).rev().max_by_key(|(at, _)| *at);
    best.map_or_else(
        || {
            other_shape(format!(
                "`{name}` ({place}) cannot be called as `{}` to give {}.",
                call(examples[0]),
                examples[0].returns
            ))
        },
        |(_, answer)| answer,
    )
}

fn is_right(got: &str, right: &Value, is_text: bool) -> bool {
    let number = got.parse::<f64>().unwrap_or(f64::NAN);
    match right {
        Value::Text(text) if is_text => got == text,
        Value::Text(letter) => letter.bytes().map(f64::from).eq([number]),
        Value::Truth(truth) => (number != 0.0) == *truth,
        Value::Whole(whole) => got.parse() == Ok(*whole),
        Value::Real(real) => (number - real).abs() <= TOLERANCE * real.abs().max(1.0),
        Value::List(_) => false,
    }
}

fn shown(got: &str, right: &Value, is_text: bool) -> String {
    const MOST_CHARACTERS: usize = 60;
    match (got.parse::<f64>(), right) {
        (_, Value::Text(_)) if is_text => {
            format!("{:?}", got.chars().take(MOST_CHARACTERS).collect::<String>())
        }
        (Ok(code @ 32.0..127.0), Value::Text(_)) => format!("\"{}\"", char::from(code as u8)),
        (Ok(number), _) if got.contains('.') => {
            ((number / TOLERANCE).round() / TOLERANCE.recip()).to_string()
        }
        _ => got.to_owned(),
    }
}
