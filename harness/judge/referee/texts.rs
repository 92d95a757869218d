//! Marks the facts that are words, or numbers with a label. None of them steers the game.

use std::collections::BTreeSet;

use reference::Event;

use super::Referee;
use super::observed::{Mark, Observed, Shown};
use super::run::Step;
use super::sayings::{Saying, if_given};
use crate::model::ids::FactId;
use crate::read::sides::{Claim, claim};
use crate::read::tokens::{Kind, tokens};
use crate::read::words::respelled;
use crate::suite::Suite;
use crate::suite::pattern::Pattern;

/// `read_to` is where the numbers that are known to be about other things end, in the step before and in this.
pub fn mark(referee: &Referee, events: &mut [Observed], steps: &[Step], read_to: [usize; 2]) {
    let (suite, text) = (referee.suite, steps[steps.len() - 1].output.text.as_str());
    let others = events.iter().flat_map(|event| &event.marks).filter(|mark| mark.before.is_none());
    let open_from = others.filter_map(|mark| Some(mark.number?.end)).filter(|&end| end <= read_to[1]).max();
    let read_to = [read_to[0], read_to[1], open_from.filter(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    for observed in events.iter_mut().filter(|event| event.skipped.is_none()) {
        for id in suite.facts_of(observed.kind).filter(|&fact| !suite[fact].is_plain_number()) {
            let (fact, event) = (&suite[id], &observed.event);
            let mut expected = event.value(&fact.name).unwrap_or(0);
            let shown = match (&fact.matches, &fact.side) {
                (Some(pattern), _) => Some(matched(pattern, text, event)),
                (_, Some(side)) => Some(labelled(suite, observed, (side, expected), steps, read_to)),
                _ => referee.wording.sayings.get(id, steps).map(|saying| match *saying {
                    Saying::Other(ref shown) => shown.clone(),
                    Saying::Value(value, given) => {
                        expected = given.and_then(|it| if_given(event, &fact.name, it)).unwrap_or(expected);
                        if value == expected { Shown::Right } else { Shown::Instead(value) }
                    }
                }),
            };
            let shown = match shown {
                Some(Shown::Right) if fact.absent => Some(Shown::Instead(expected)),
                Some(_) if fact.absent => Some(Shown::Right),
                shown => shown,
            };
            observed.marks.extend(shown.map(|shown| Mark::new(id, expected, shown)));
        }
    }
}

/// A text that has the reference's numbers, each with a word that is not the reference's, may be a translation.
fn matched(pattern: &Pattern, text: &str, event: &Event) -> Shown {
    if pattern.is_match(text) {
        return Shown::Right;
    }
    let own = event.to_string().to_lowercase();
    let (words, numbers): (Vec<_>, Vec<_>) = tokens(&own)
        .into_iter()
        .filter(|it| it.kind == Kind::Word || it.number().is_some())
        .partition(|it| it.kind == Kind::Word);
    let words: Vec<String> = words.into_iter().map(|word| own[word.span].to_owned()).collect();
    let respelled = respelled(text, &words);
    let parts: Vec<_> = tokens(text).into_iter().filter(|it| it.kind != Kind::Mark).collect();
    let labels = |offset: usize| -> Option<BTreeSet<&str>> {
        let label = |number: &Kind| {
            let pair = parts
                .windows(2)
                .find(|pair| pair[offset].kind == *number && pair[1 - offset].kind == Kind::Word)?;
            Some(&text[pair[1 - offset].span.clone()])
        };
        numbers.iter().map(|number| label(&number.kind)).collect()
    };
    let labels =
        labels(0).or_else(|| labels(1)).filter(|labels| !labels.is_empty() && labels.len() == numbers.len());
    let is_translated = words.iter().filter(|word| respelled.contains(word.as_str())).count() < words.len();
    match labels {
        _ if pattern.is_match(&respelled) => Shown::Right,
        Some(labels) if is_translated => Shown::Unread(Vec::from_iter(labels).join(", ")),
        _ => Shown::Missing,
    }
}

/// The numbers of all sides may also stand before the last question. The third of `read_to` leaves out running values.
fn labelled(
    suite: &Suite,
    observed: &Observed,
    wanted: (&str, i64),
    steps: &[Step],
    read_to: [usize; 3],
) -> Shown {
    let sided = |fact: FactId| suite[fact].side.as_deref().zip(observed.event.value(&suite[fact].name));
    let all: Vec<_> = suite.facts_of(observed.kind).filter_map(sided).collect();
    let whole = steps[steps.len() - 1].output.text.as_str();
    let before = steps.len().checked_sub(2).map_or("", |at| &steps[at].output.text[read_to[0]..]);
    let are_all = |text, wanted: Claim| all.iter().all(|&side| claim(suite, text, side, &all) == wanted);
    match claim(suite, &whole[read_to[1]..], wanted, &all) {
        Claim::Right => Shown::Right,
        Claim::Instead(value) => Shown::Instead(value),
        _ if are_all(before, Claim::Right) => Shown::Right,
        // It may have been taken for a total of the same size.
        Claim::Missing if claim(suite, &whole[read_to[2]..], wanted, &all) == Claim::Right => Shown::Right,
        Claim::Missing if !are_all(before, Claim::Unlabelled) => Shown::Missing,
        _ => Shown::Unread(String::new()),
    }
}
