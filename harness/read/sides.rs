//! Numbers that belong to a side, such as each player's wins: which label does each stand with?

use std::collections::BTreeMap;

use super::tokens::{number_word, tokens};
use crate::suite::Suite;
use crate::suite::pattern::Pattern;

/// What a text gives as one side's number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Claim {
    Right,
    Instead(i64),
    /// The number is there, but nothing says whose it is.
    Unlabelled,
    Missing,
}

/// A side, and its number.
pub type Wanted<'a> = (&'a str, i64);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Part<'a> {
    Label(&'a str),
    Number(i64),
}

/// The numbers that may be each side's.
type Claims<'a> = BTreeMap<&'a str, Vec<i64>>;

type Labels<'a> = [(&'a str, &'a Pattern)];

/// Reads `wanted`, which is one of `all`, from a text in lower case.
pub fn claim(suite: &Suite, text: &str, wanted: Wanted, all: &[Wanted]) -> Claim {
    let named: Vec<_> = suite.sides.iter().map(|(side, pattern)| (side.as_str(), pattern)).collect();
    let text = &text.replace('_', " ");
    let implying: Vec<_> =
        suite.facts.iter().filter_map(|fact| fact.side.as_deref().zip(fact.implied.as_ref())).collect();
    let ([mut lines, unnamed], (side, number)) = ([&named, &implying].map(|it| lines(it, text)), wanted);
    let is_printed = lines.iter().flatten().any(|part| *part == Part::Number(number));
    for (line, unnamed) in lines.iter_mut().zip(&unnamed) {
        drop_other_sides(line, unnamed, implying.first().map(|it| it.0));
    }
    let claims = claims(&lines);
    let others_are_right = all.iter().all(|&other| other == wanted || has(&claims, other));
    let others_are_wrong = all.iter().any(|&other| claims.contains_key(other.0) && !has(&claims, other));
    let says_none = ["no wins", "no games", "none", "never", "any game", "not win", "n't win"];
    match claims.get(side).and_then(|own| own.last()) {
        _ if has(&claims, wanted) => Claim::Right,
        // "Al won 2, lost 1" gives the other side no label, and "no wins" no number.
        None if number == 0 && says_none.iter().any(|words| text.contains(words)) => Claim::Right,
        None if is_printed && others_are_right && !claims.is_empty() => Claim::Right,
        None if is_printed && !others_are_wrong => implied(&unnamed, wanted, all),
        Some(&other) => Claim::Instead(other),
        None => Claim::Missing,
    }
}

/// Reads a text that names no side by words such as "won" and "lost".
fn implied(lines: &[Vec<Part>], wanted: Wanted, all: &[Wanted]) -> Claim {
    let claims = claims(lines);
    let is_right = has(&claims, wanted) && all.iter().all(|&other| has(&claims, other));
    if is_right { Claim::Right } else { Claim::Unlabelled }
}

/// In "Bo: 3 won, 1 lost", only the 3 is Bo's. `unnamed` is the same line, with such words as its labels, and `own`
/// is the label that stands for the one who is spoken of.
fn drop_other_sides(line: &mut Vec<Part>, unnamed: &[Part], own: Option<&str>) {
    use Part::{Label, Number};
    let ([Label(a), Number(_), Label(b), Number(_)] | [Number(_), Label(a), Number(_), Label(b)]) = *unnamed
    else {
        return;
    };
    let numbers = Vec::from_iter((0..line.len()).filter(|&at| matches!(line[at], Number(_))));
    if a != b
        && line.len() == 3
        && let [first, second] = numbers[..]
    {
        line.remove(if Some(a) == own { second } else { first });
    }
}

fn has(claims: &Claims, (side, number): Wanted) -> bool {
    claims.get(side).is_some_and(|own| own.contains(&number))
}

fn claims<'a>(lines: &[Vec<Part<'a>>]) -> Claims<'a> {
    let mut claims = Claims::new();
    // Labels on a line without numbers are a heading for the lines below.
    let mut heading: Vec<&str> = Vec::new();
    for line in lines {
        let (mut labels, mut numbers) = (Vec::new(), Vec::new());
        for part in line {
            match *part {
                Part::Label(side) => labels.push(side),
                Part::Number(number) => numbers.push(number),
            }
        }
        labels.dedup();
        let mut claim = |side: &'a str, number: i64| claims.entry(side).or_default().push(number);
        let sides = if labels.is_empty() { &heading } else { &labels };
        match line.as_slice() {
            _ if sides.len() > 1 && sides.len() == numbers.len() => {
                sides.iter().zip(&numbers).for_each(|(side, &number)| claim(side, number));
            }
            // One side, or no telling: "Al beat Bo 2 times" and "Al, Bo won 2 times" look the same.
            _ if sides.len() < 2 || numbers.len() < 2 || labels.is_empty() => {
                sides.iter().for_each(|side| numbers.iter().for_each(|&number| claim(side, number)));
            }
            [Part::Number(_), .., Part::Label(_)] => follow(line.iter().rev().copied(), claim),
            _ => follow(line.iter().copied(), claim),
        }
        if !labels.is_empty() {
            heading = if numbers.is_empty() { labels } else { labels.split_off(labels.len() - 1) };
        }
    }
    claims
}

/// Gives each number to the label that came last before it.
fn follow<'a>(parts: impl Iterator<Item = Part<'a>>, mut claim: impl FnMut(&'a str, i64)) {
    let mut side = None;
    for part in parts {
        match part {
            Part::Label(label) => side = Some(label),
            Part::Number(number) => side.into_iter().for_each(|side| claim(side, number)),
        }
    }
}

/// The labels and numbers of each line, in order.
fn lines<'a>(labels: &Labels<'a>, text: &str) -> Vec<Vec<Part<'a>>> {
    let line = |line: &str| {
        let found = labels.iter().flat_map(|&(side, pattern)| {
            pattern.regex().find_iter(line.as_bytes()).map(move |label| (label.range(), side))
        });
        // Of two labels that overlap, such as "player" and "player 2", the longer holds.
        let mut labels: Vec<_> = found.collect();
        labels.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
        labels.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let numbers = tokens(line).into_iter().filter_map(|token| {
            let digits = token.number().map(|number| number.value.abs() as i64);
            Some((token.span.clone(), digits.or_else(|| number_word(&line[token.span]))?))
        });
        let (named, free): (Vec<_>, Vec<_>) =
            numbers.partition(|(span, _)| labels.iter().any(|(label, _)| label.contains(&span.start)));
        // In a table, a line that ends with "player 1" is a label and its number.
        let last = named.last().filter(|(span, _)| free.is_empty() && line[span.end..].trim().is_empty());
        let mut parts: Vec<_> =
            free.iter().chain(last).map(|(span, n)| (span.start, Part::Number(*n))).collect();
        parts.extend(labels.iter().map(|(span, side)| (span.start, Part::Label(side))));
        parts.sort_by_key(|(at, _)| *at);
        parts.into_iter().map(|(_, part)| part).collect()
    };
    text.lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_is_read_with_its_label_or_called_unlabelled() {
        let (suite, all) = (Suite::open("gehntoo").unwrap(), [("player", 2), ("computer", 1)]);
        let read = |text| all.map(|wanted| claim(&suite, text, wanted, &all));
        for right in [
            "games played: 3\ngames won: 2\ngames lost: 1",
            "your wins: 2. my wins: 1.",
            "computer vs jim\n1 - 2",
            "jim lost 1 and won 2",
            "after 3 games: you 2, computer 1",
            "3 games, 2 for you and 1 for me",
            "jim: 2 won, 1 lost\ncomputer: 1 won, 2 lost",
            "player 1 won twice, player 2 won 1",
            "victorias de jim: 2\nvictorias del ordenador: 1",
        ] {
            assert_eq!(read(right), [Claim::Right; 2], "{right}");
        }
        assert_eq!(read("your wins: 1. my wins: 2."), [Claim::Instead(1), Claim::Instead(2)]);
        assert_eq!(read("jim: 2 won, 1 lost\ncomputer: 2 won, 1 lost"), [Claim::Right, Claim::Instead(2)]);
        assert_eq!(read("record: 2-1"), [Claim::Unlabelled; 2]);
        assert_eq!(read("thanks for playing"), [Claim::Missing; 2]);
    }
}
