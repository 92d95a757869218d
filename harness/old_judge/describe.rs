//! Says in plain words what went wrong.

use super::examiner::{Examiner, Fault};
use super::matcher::{Check, Mark, State};
use super::script::{Event, Value};
use super::window::{Number, Window, masked};
use crate::model::transcript::Ending;
use crate::model::visible::visible;
use crate::suite::Suite;

/// More numbers than this are no help in a sentence.
const MOST_STRAYS: usize = 4;

pub use crate::report::endings::ending;

pub fn blocked(cause: &str, is_failing: bool, in_part: bool) -> String {
    let what = if in_part { "Part of this rule" } else { "This rule" };
    match is_failing {
        true => format!("{what} cannot be checked until {cause} is right."),
        false => format!("{what} cannot be checked while {cause} is unclear."),
    }
}

/// The named mistake, if there is one, and then the difference.
pub fn message(examiner: &Examiner, fault: &Fault) -> String {
    let suite = examiner.suite;
    let says = fault.mistake.map(|at| suite.variants[at].says.clone());
    let difference = match (suite.cases[fault.case].hidden, &fault.remark) {
        (true, _) if fault.mark.check == Check::GoesOn => {
            let how = if let Ending::Exited(_) = fault.attempt.seen.ending() {
                "exited early".into()
            } else {
                ending(fault.attempt.seen.ending())
            };
            Some(format!("In a hidden case, your program {how}."))
        }
        (true, _) => Some("Your program does not pass a hidden case.".into()),
        (false, Some(remark)) => Some(remark.clone()),
        (false, None) => difference(suite, fault),
    };
    visible(says.into_iter().chain(difference).collect::<Vec<_>>().join("\n").as_bytes())
}

/// What was expected and what was seen. A hidden case's is for the instructor alone.
pub fn difference(suite: &Suite, fault: &Fault) -> Option<String> {
    let (attempt, mark) = (&fault.attempt, &fault.mark);
    let (script, seen, case) = (&attempt.route.script, &attempt.seen, &suite.cases[fault.case]);
    let line = script.line(fault.step()).filter(|_| !script.is_whole()).map(quoted);
    let when = match &line {
        Some(line) => format!("After {line}"),
        None if fault.step() == 0 && !script.is_whole() => "At the start".into(),
        None => "On this input".into(),
    };
    let line = line.unwrap_or_default();
    let is_refusal = script.refuses(fault.step(), suite);
    let died = attempt
        .marks
        .last()
        .is_some_and(|last| last.check == Check::GoesOn && script.step_of(last.event) == fault.step());
    Some(match (mark.check, &mark.state) {
        (_, State::Unreadable(why)) => {
            format!("{when}, the harness cannot read {} in your output: {why}.", what(suite, fault, mark))
        }
        (Check::GoesOn | Check::Wording, _) if died => match seen.ending() {
            Ending::Exited(_) if is_refusal => {
                format!("{when}, your program exited early, where it should ask again.")
            }
            Ending::Exited(_) => {
                format!("{when}, your program exited early, where it should go on and read another line.")
            }
            other => format!("{when}, your program {}.", ending(other)),
        },
        (Check::GoesOn, _) => format!("{when}, your program {}.", ending(seen.ending())),
        (Check::Takes, _) => format!("{line} is valid, but your program did not take it, and kept asking."),
        (Check::Refuses, _) => format!("{line} should be refused, but your program took it and went on."),
        (Check::Replies, _) => {
            format!("{when}, your program printed nothing, where it should say that the line is refused.")
        }
        (Check::Explains, _) => format!("{when}, your program only asked again, with no error message."),
        (Check::Ends, _) => {
            format!("{when}, the run should be over, but your program waits for input that never comes.")
        }
        (Check::Omits, State::Instead(text)) => {
            format!("{when}, your program should not print {text}, but it did.")
        }
        (Check::Omits, _) if fault.mistake.is_some() => return None,
        (Check::Omits, _) => format!("{when}, your program shows more than happens."),
        (Check::Status, _) => {
            format!(
                "Your program should exit with status {}, but it {}.",
                case.status.unwrap_or_default(),
                ending(seen.ending())
            )
        }
        (Check::Wording, _)
            if seen.ending() == Ending::Waiting
                && script.ending != Ending::Waiting
                && fault.step() == script.last_step() =>
        {
            format!(
                "{when}, the output differs from the reference's, and your program waits for input that never comes."
            )
        }
        (Check::Wording, _) => format!("{when}, the output differs from the reference's."),
        (Check::Fact(_), _) => facts(suite, fault, &when),
    })
}

fn facts(suite: &Suite, fault: &Fault, when: &str) -> String {
    let (route, seen) = (&fault.attempt.route, &fault.attempt.seen);
    let script = &route.script;
    let expected = list(&fault.misses().map(|mark| what(suite, fault, mark)).collect::<Vec<_>>());
    let Check::Fact(place) = fault.mark.check else { return expected };
    let fact = &suite.facts[place];
    let window = seen.windows.get(if script.is_whole() { 0 } else { fault.step() });
    let numbers = window.map(|window| strays(suite, fault, window)).unwrap_or_default();
    let is_number = fact.matches.is_none()
        && fact.words.is_none()
        && matches!(script.events[fault.mark.event].value(&fact.name), Some(Value::Number(_)));
    let found = match &fault.mark.state {
        State::Instead(_) if fact.absent => {
            return format!("{when}, your program should not show {expected}, but it did.");
        }
        State::Instead(other) if fault.misses().count() > 1 => {
            format!("For {}, it showed {other}.", fact.what())
        }
        State::Instead(other) => format!("It showed {other}."),
        State::Either(other) => {
            let given =
                fact.given.as_deref().and_then(|name| suite.fact(name)).map(|at| suite.facts[at].what());
            let given = given.unwrap_or_default();
            format!(
                "It showed {other}. Your program does not show {given}, so either that or {} may be what is wrong, and the two rules lose half each.",
                fact.what()
            )
        }
        _ if window.is_none_or(|window| window.text().trim().is_empty()) => {
            "It printed nothing, and waited for more input.".into()
        }
        _ if !is_number => "It did not.".into(),
        _ if numbers.is_empty() || numbers.len() > MOST_STRAYS => "It did not.".into(),
        _ => format!("It showed {} instead.", list(&numbers)),
    };
    let refused = (script.step_of(route.from)..fault.step())
        .rfind(|&step| script.refuses(step, suite))
        .and_then(|step| script.line(step));
    let lead = refused
        .map(|line| format!("{} should be refused, and the next line taken in its place. ", quoted(line)));
    format!("{}{when}, your program should show {expected}. {found}", lead.unwrap_or_default())
}

/// Whether a fault is only that some facts are left out, with nothing in their place.
pub fn is_omission(suite: &Suite, fault: &Fault) -> bool {
    let window = fault.attempt.seen.windows.get(fault.step());
    fault.misses().all(|mark| matches!((mark.check, &mark.state), (Check::Fact(_), State::Missing)))
        && window.is_some_and(|window| strays(suite, fault, window).is_empty())
}

/// The numbers of a window that neither the reference prints in that step nor the program in its prompts.
fn strays(suite: &Suite, fault: &Fault, window: &Window) -> Vec<String> {
    let (script, seen) = (&fault.attempt.route.script, &fault.attempt.seen);
    let events = if script.is_whole() { 0..script.events.len() } else { script.step(fault.step()) };
    let reference = Window::new(script.events[events].iter().flat_map(Event::text).collect());
    let prompts =
        seen.windows.iter().take(fault.step()).filter_map(|earlier| earlier.text().trim_end().lines().last());
    let prompts = Window::new(
        prompts.filter(|line| masked(line) == window.prompt()).collect::<Vec<_>>().join("\n").into_bytes(),
    );
    let mut known: Vec<f64> =
        [&reference, &prompts].iter().flat_map(|w| w.numbers(suite)).map(|n| n.size).collect();
    let is_new = |number: &&Number| {
        let is_new = number.in_digits && !number.is_label && !known.contains(&number.size);
        known.push(number.size);
        is_new
    };
    let spelled = |number: &Number| {
        format!("{}{}", if number.minus { "-" } else { "" }, &window.text()[number.span.clone()])
    };
    window.numbers(suite).iter().filter(is_new).map(spelled).take(MOST_STRAYS + 1).collect()
}

/// A fact with its value: "the new total (83)".
fn what(suite: &Suite, fault: &Fault, mark: &Mark) -> String {
    let Check::Fact(place) = mark.check else { return "it".into() };
    let fact = &suite.facts[place];
    let words = fact.words.as_deref().and_then(|name| suite.words(name));
    // A fact that follows from another was judged by what the program showed for that one.
    let follows = fact.given.is_some() && fault.misses().count() > 1;
    match (fault.attempt.route.script.events[mark.event].value(&fact.name), words) {
        (None, _) => fact.what(),
        _ if follows || matches!(mark.state, State::Unreadable(_)) => fact.what(),
        (Some(value), Some(words)) => format!("{} ({})", fact.what(), words.what(&value.to_string())),
        (Some(Value::Number(number)), None) if fact.unsigned && !fact.carried => {
            format!("{} ({})", fact.what(), number.abs())
        }
        (Some(value), None) => format!("{} ({value})", fact.what()),
    }
}

fn quoted(line: &str) -> String {
    if line.is_empty() { "an empty line".into() } else { format!("\"{line}\"") }
}

fn list(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
