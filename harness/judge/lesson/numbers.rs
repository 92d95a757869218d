//! Learns which of the reference's numbers are answers.

use std::collections::BTreeMap;

use super::{Fact, Kind, Lesson, Unread, Value};
use crate::model::thresholds::MOST_FACTS;
use crate::read::phrases::complains;
use crate::read::places::{Nature, Place, Shown, places, repeats};
use crate::read::printout::Printout;
use crate::suite::Suite;

/// Takes each place whose numbers vary for a fact. Returns the other places.
pub fn learn(lesson: &mut Lesson, suite: &Suite, unread: &mut Unread) -> Vec<Place> {
    let mut left: Vec<Printout> = unread.runs.iter().map(|&run| run.clone()).collect();
    for (run, texts) in left.iter_mut().zip(&unread.texts) {
        run.steps.iter_mut().zip(texts).for_each(|(step, text)| step.text.clone_from(text));
    }
    let all = places(&Vec::from_iter(&left), suite.labels.as_ref());
    let (mut answers, idle): (Vec<Place>, _) =
        all.into_iter().partition(|place| is_answer(place, unread.runs));
    if answers.len() > MOST_FACTS {
        answers = vec![as_one(answers)];
    }
    for place in &answers {
        // A table may number its rows, or start them with the input.
        let is_table = place.shown.values().any(|all| all.len() > place.columns.len());
        take(lesson, place, Kind::Numbers, |it| {
            !is_table || !matches!(it.nature, Nature::Echo(_) | Nature::Counter)
        });
        for (&at, all) in &place.shown {
            for row in all.chunk_by(|a, b| a.row == b.row) {
                unread.blank(at, row[0].row..row[row.len() - 1].span.end);
            }
        }
    }
    idle
}

fn is_answer(place: &Place, runs: &[&Printout]) -> bool {
    let is_typed = |run: usize, it: &Shown| {
        let mut typed = runs[run].typed.iter().flat_map(|line| line.split_whitespace());
        typed.any(|word| word.parse().is_ok_and(|typed| repeats(&it.number, typed)))
    };
    match place.nature {
        Nature::Varies => {
            !place.is_regular() || place.columns.iter().any(|it| !it.nature.is_idle()) || is_reversed(place)
        }
        Nature::Once => place.shown.iter().any(|(&(run, step), all)| {
            let line = runs[run].text(step)[all[0].row..].lines().next().unwrap_or_default();
            let before = runs[run].text(step)[..all[0].row].rsplit('\n').next().unwrap_or_default();
            runs[run].is_final(step)
                && !complains(before)
                && !complains(line)
                && !all.iter().all(|it| is_typed(run, it))
        }),
        _ => false,
    }
}

/// Whether a row holds the input, but backwards.
fn is_reversed(place: &Place) -> bool {
    let is_back = |pair: &[Place]| matches!((pair[0].nature, pair[1].nature), (Nature::Echo(a), Nature::Echo(b)) if a > b);
    place.is_regular() && place.columns.windows(2).all(is_back)
}

fn as_one(places: Vec<Place>) -> Place {
    let mut shown: BTreeMap<_, Vec<Shown>> = BTreeMap::new();
    for (at, all) in places.into_iter().flat_map(|place| place.shown) {
        shown.entry(at).or_default().extend(all);
    }
    shown.values_mut().for_each(|all| all.sort_by_key(|it| it.span.start));
    Place { label: Default::default(), shown, nature: Nature::Varies, columns: Vec::new() }
}

/// One fact for the place, or one for each of its columns that is `wanted`.
fn take(lesson: &mut Lesson, place: &Place, kind: Kind, wanted: impl Fn(&Place) -> bool) {
    let width = place.columns.len();
    let parts: Vec<_> = match place.is_regular() && place.nature != Nature::Once && kind != Kind::Echo {
        true => place
            .columns
            .iter()
            .zip(0..)
            .filter(|(it, _)| wanted(it))
            .map(|(it, at)| (it, Some((at, width))))
            .collect(),
        false => vec![(place, None)],
    };
    for (part, column) in parts {
        let is_doubtful = place.nature == Nature::Once;
        let fact =
            lesson.add(Fact { kind, label: place.label.clone(), column, is_doubtful, ..Fact::default() });
        for (&at, all) in &part.shown {
            let numbers = all.iter().map(|it| (it.number.clone(), it.span.start)).collect();
            lesson.expect(at, fact, all[0].span.start, Value::Numbers(numbers));
        }
    }
}

/// Takes the numbers that follow the input for facts, or else those that end a run.
pub fn learn_idle(lesson: &mut Lesson, idle: &[Place], runs: &[&Printout]) {
    let is_last = |place: &Place| place.shown.keys().any(|&(run, step)| runs[run].is_final(step));
    let follows = |place: &&Place| !matches!(place.nature, Nature::Constant | Nature::Prompt | Nature::Once);
    let mut chosen: Vec<&Place> = idle.iter().filter(follows).collect();
    if chosen.is_empty() {
        chosen.extend(idle.iter().filter(|place| is_last(place)));
    }
    // An echo comes before the answer that happens to look like one.
    let ends = |place: &Place| place.shown.first_key_value().map(|(at, all)| (*at, all[0].span.start));
    let is_repeated =
        |place: &Place| chosen.iter().any(|other| other.nature == place.nature && ends(other) > ends(place));
    for place in chosen.iter().filter(|place| !matches!(place.nature, Nature::Echo(_)) || !is_repeated(place))
    {
        take(lesson, place, Kind::Selection, |_| true);
    }
}

pub fn learn_echoes(lesson: &mut Lesson, idle: &[Place]) {
    let is_echo = |place: &&Place| matches!(place.nature, Nature::Echo(_) | Nature::Varies);
    for place in idle.iter().filter(is_echo).filter(|place| place.label.words().next().is_some()) {
        take(lesson, place, Kind::Echo, |_| true);
    }
}
