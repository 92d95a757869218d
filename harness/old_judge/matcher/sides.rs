//! Numbers that belong to a side, such as each player's score: which label does each stand with?

use std::collections::BTreeMap;

use super::State;
use crate::old_judge::script::Value;
use crate::old_judge::window::{Number, Window};
use crate::suite::Suite;
use crate::suite::pattern::Pattern;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Label(&'a str),
    Number(f64),
}

/// The numbers that may be each side's.
type Claims<'a> = BTreeMap<&'a str, Vec<f64>>;

/// The labels of each side.
type Labels<'a> = Vec<(&'a str, &'a Pattern)>;

/// A window, and where the text begins that is not known to be about other events.
pub type Tail<'a> = (&'a Window, usize);

/// A side, and its number.
type Wanted<'a> = (&'a str, f64);

/// The state of the fact at `place`, one of an event's `facts`. They may also all stand in the window before.
pub fn state(
    suite: &Suite,
    facts: &[(usize, Value)],
    place: usize,
    now: Tail,
    before: Option<Tail>,
) -> State {
    let sided = |(at, value): &(usize, Value)| match (suite.facts[*at].side.as_deref(), value) {
        (Some(side), Value::Number(number)) => Some((side, *number)),
        _ => None,
    };
    let all: Vec<Wanted> = facts.iter().filter_map(sided).collect();
    let Some(wanted) = facts.iter().find(|(at, _)| *at == place).and_then(sided) else {
        return State::Missing;
    };
    let named: Labels = suite.sides.iter().map(|(side, pattern)| (side.as_str(), pattern)).collect();
    let implied: Labels =
        suite.facts.iter().filter_map(|fact| fact.side.as_deref().zip(fact.implied.as_ref())).collect();
    let are_all_in = |window: &Window, labels: &Labels| {
        let claims = claims(suite, labels, window);
        all.iter().all(|&wanted| has(&claims, wanted))
    };
    let read = |window: &Window| match read(suite, window, &claims(suite, &named, window), wanted, &all) {
        State::Unreadable(_) if are_all_in(window, &implied) => State::Shown,
        state => state,
    };
    let rest = |(window, from): Tail| Window::new(window.text()[from..].into());

    let whole = read(now.0);
    if whole == State::Shown || before.is_some_and(|(window, _)| are_all_in(window, &named)) {
        return State::Shown;
    }
    let has_all = |window: &Window| all.iter().all(|&(_, number)| is_printed(suite, window, number));
    let mut states =
        [Some(rest(now)), before.map(rest).filter(has_all)].into_iter().flatten().map(|w| read(&w));
    states.find(|state| *state != State::Missing).unwrap_or(whole)
}

fn is_printed(suite: &Suite, window: &Window, number: f64) -> bool {
    window.numbers(suite).iter().any(|printed| printed.size == number && !printed.is_label)
}

fn has(claims: &Claims, (side, number): Wanted) -> bool {
    claims.get(side).is_some_and(|own| own.contains(&number))
}

fn read(suite: &Suite, window: &Window, claims: &Claims, wanted: Wanted, all: &[Wanted]) -> State {
    let (side, number) = wanted;
    let is_printed = is_printed(suite, window, number);
    let others_are_right = all.iter().all(|&other| other == wanted || has(claims, other));
    let others_are_wrong = all.iter().any(|&other| claims.contains_key(other.0) && !has(claims, other));
    match claims.get(side).and_then(|own| own.first()) {
        _ if has(claims, wanted) => State::Shown,
        // "Al won 2, lost 1" gives the other side no label, and "no wins" no number.
        None if number == 0.0 && says_none(window.text()) => State::Shown,
        None if is_printed && others_are_right && !claims.is_empty() => State::Shown,
        None if is_printed && claims.len() < all.len() && !others_are_wrong => {
            State::Unreadable("it does not say which number is whose".into())
        }
        Some(other) if is_printed => State::Instead(other.to_string()),
        _ => State::Missing,
    }
}

fn says_none(text: &str) -> bool {
    ["no wins", "no games", "none", "never", "any game", "not win", "n't win"]
        .iter()
        .any(|words| text.contains(words))
}

fn claims<'a>(suite: &Suite, labels: &Labels<'a>, window: &Window) -> Claims<'a> {
    let mut claims = Claims::new();
    // Labels on a line without numbers are a heading for the lines below.
    let mut heading: Vec<&str> = Vec::new();
    for line in lines(suite, labels, window) {
        let mut labels: Vec<&str> =
            line.iter().filter_map(|t| if let Token::Label(side) = t { Some(*side) } else { None }).collect();
        labels.dedup();
        let numbers: Vec<f64> =
            line.iter().filter_map(|t| if let Token::Number(n) = t { Some(*n) } else { None }).collect();
        let mut claim = |side: &'a str, number: f64| claims.entry(side).or_default().push(number);
        let sides = if labels.is_empty() { &heading } else { &labels };
        match line.as_slice() {
            _ if numbers.is_empty() => {}
            _ if sides.len() > 1 && sides.len() == numbers.len() => {
                sides.iter().zip(&numbers).for_each(|(s, &n)| claim(s, n))
            }
            // One side, or no telling: "Al beat Bo 2 times" and "Al, Bo won 2 times" look the same.
            _ if sides.len() < 2 || numbers.len() == 1 || labels.is_empty() => {
                sides.iter().for_each(|side| numbers.iter().for_each(|&number| claim(side, number)));
            }
            [Token::Number(_), .., Token::Label(_)] => follow(line.iter().rev(), claim),
            _ => follow(line.iter(), claim),
        }
        if !labels.is_empty() {
            heading = if numbers.is_empty() { labels } else { labels.split_off(labels.len() - 1) };
        }
    }
    claims
}

/// Gives each number to the label that came last before it.
fn follow<'a: 'b, 'b>(tokens: impl Iterator<Item = &'b Token<'a>>, mut claim: impl FnMut(&'a str, f64)) {
    let mut side = None;
    for token in tokens {
        match *token {
            Token::Label(label) => side = Some(label),
            Token::Number(number) => side.into_iter().for_each(|side| claim(side, number)),
        }
    }
}

/// The labels and numbers of each line, in order.
fn lines<'a>(suite: &Suite, labels: &Labels<'a>, window: &Window) -> Vec<Vec<Token<'a>>> {
    let text = window.text();
    let found = labels.iter().flat_map(|&(side, pattern)| {
        pattern.regex().find_iter(text.as_bytes()).map(move |label| (label.range(), side))
    });
    // Of two labels that overlap, such as "player" and "player 2", the longer holds.
    let mut labels: Vec<_> = found.collect();
    labels.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
    labels.dedup_by(|later, earlier| later.0.start < earlier.0.end);

    let mut start = 0;
    let line = |line: &str| {
        let span = start..start + line.len();
        start = span.end;
        let numbers: Vec<_> = window.numbers(suite).iter().filter(|n| span.contains(&n.span.start)).collect();
        // In a table, "player 1" is a label and its number.
        let only_labels = numbers.iter().all(|number| number.is_label);
        let counts =
            |n: &&&Number| !n.is_label || only_labels && text[n.span.end..span.end].trim().is_empty();
        let mut tokens: Vec<_> =
            numbers.iter().filter(counts).map(|n| (n.span.start, Token::Number(n.size))).collect();
        tokens.extend(
            labels
                .iter()
                .filter(|(at, _)| span.contains(&at.start))
                .map(|(at, side)| (at.start, Token::Label(side))),
        );
        tokens.sort_by_key(|(at, _)| *at);
        tokens.into_iter().map(|(_, token)| token).collect()
    };
    text.split_inclusive('\n').map(line).collect()
}
