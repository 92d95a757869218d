//! What a program's runs have in common. One run cannot tell a banner from a result, or a code from a count.

use std::collections::{BTreeMap, BTreeSet};

use super::State;
use super::words::{clauses, meaning_of, wanted};
use crate::old_judge::script::{Event, Script, Value};
use crate::old_judge::typist::Seen;
use crate::old_judge::window::{Window, masked};
use crate::suite::Suite;

/// By the place of each fact among the suite's.
#[derive(Debug, Default)]
pub struct Survey {
    pub(super) habits: BTreeMap<usize, Habits>,
    places: BTreeMap<usize, Place>,
}

/// How a program words a fact of a class of words. Clauses are masked.
#[derive(Debug, Default)]
pub struct Habits {
    /// The clauses that are printed whatever the fact is.
    pub background: BTreeSet<String>,
    /// Their forms, and those of clauses that differ only in the values that they name.
    pub routine: BTreeSet<String>,
    /// The clauses that were somewhere the right thing to say.
    pub messages: BTreeSet<String>,
    /// The output has the same form whatever the fact is, so it does not tell the fact.
    pub never_varies: bool,
}

/// Where a number stands: in which line, or in all lines as one, and how far from its start or end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// Each digit counts as a number, for codes that are printed with nothing between them.
    by_digit: bool,
    line: Option<usize>,
    from_end: bool,
    nth: usize,
}

type Sample<'a> = (&'a Event, &'a Window);

impl Survey {
    /// Whether a script has facts that need a survey.
    pub fn concerns(script: &Script, suite: &Suite) -> bool {
        let needs = |(at, _): (usize, Value)| suite.facts[at].words.is_some() || suite.facts[at].placed;
        script.events.iter().flat_map(|event| event.facts(suite)).any(needs)
    }

    pub fn of(suite: &Suite, runs: &[(&Script, &Seen)]) -> Self {
        let (mut survey, mut taken) = (Self::default(), Vec::new());
        for (at, fact) in suite.facts.iter().enumerate() {
            let mut samples: Vec<Sample> = Vec::new();
            for (script, seen) in runs.iter().filter(|(script, _)| !script.is_whole()) {
                let is_sound = seen.ending().is_sound();
                // After a refusal the program may be out of step.
                let events = script.events.iter().take_while(|event| !event.declared(suite).refusal);
                let reached = events.filter(|event| event.step < seen.last_step() + usize::from(is_sound));
                let own = reached.filter(|event| event.facts(suite).any(|(place, _)| place == at));
                samples.extend(own.map(|event| (event, &seen.windows[event.step])));
            }
            if fact.words.is_some() {
                survey.habits.insert(at, habits(suite, at, &samples));
            } else if fact.placed {
                survey
                    .places
                    .extend(best_place(suite, &fact.name, &samples, &mut taken).map(|place| (at, place)));
            }
        }
        survey
    }

    pub(super) fn placed(&self, fact: usize, value: &Value, window: &Window, suite: &Suite) -> State {
        let there =
            places(suite, window).into_iter().find(|(place, _)| Some(place) == self.places.get(&fact));
        match there {
            Some((_, number)) if Value::Number(number) == *value => State::Shown,
            Some((_, number)) => State::Instead(number.to_string()),
            None => State::Missing,
        }
    }
}

fn habits(suite: &Suite, at: usize, samples: &[Sample]) -> Habits {
    let fact = &suite.facts[at];
    let Some(words) = fact.words.as_deref().and_then(|name| suite.words(name)) else {
        return Habits::default();
    };
    let (mut habits, mut values, mut forms) = (Habits::default(), BTreeSet::new(), BTreeSet::new());
    let (mut background, mut routine) = (None, None);
    let shared = |known: Option<BTreeSet<String>>, own| {
        Some(if let Some(known) = known { &known & &own } else { own })
    };
    for (event, window) in samples {
        let value = wanted(words, event.value(&fact.name));
        let clauses = clauses(suite, words, window.text(), &|name| event.value(name));
        let right =
            clauses.iter().filter(|clause| meaning_of(words, clause).map(|m| &m.value) == value.as_ref());
        habits.messages.extend(right.map(|clause| clause.key.clone()));
        background = shared(background, clauses.iter().map(|clause| clause.key.clone()).collect());
        routine = shared(routine, clauses.into_iter().map(|clause| clause.form).collect());
        let hands = words
            .naming
            .iter()
            .filter_map(|naming| suite.words(&naming.words))
            .flat_map(|named| &named.meaning);
        forms
            .insert(hands.fold(window.text().to_owned(), |text, meaning| meaning.pattern.replace(&text, "")));
        values.insert(value);
    }
    if values.len() > 1 {
        (habits.background, habits.routine) = (background.unwrap_or_default(), routine.unwrap_or_default());
        // A running score differs, and so may tell the fact; a round's number would differ in any case.
        let masks: BTreeSet<String> = forms.iter().map(|form| masked(form)).collect();
        let says_it = habits.background.iter().any(|clause| habits.messages.contains(clause));
        habits.never_varies = forms.len() == 1 || masks.len() == 1 && says_it;
    }
    habits
}

/// The place that has the right number most often. Of equals, the first whose number varies and is no other fact's.
fn best_place(suite: &Suite, name: &str, samples: &[Sample], taken: &mut Vec<Vec<f64>>) -> Option<Place> {
    let mut tally: BTreeMap<Place, (usize, Vec<f64>)> = BTreeMap::new();
    for (event, window) in samples {
        for (place, number) in places(suite, window) {
            let (right, numbers) = tally.entry(place).or_default();
            *right += usize::from(event.value(name) == Some(Value::Number(number)));
            numbers.push(number);
        }
    }
    let varies = |numbers: &[f64]| numbers.windows(2).any(|pair| pair[0] != pair[1]);
    let merit = |(_, (right, numbers)): &(Place, (usize, Vec<f64>))| {
        (*right, varies(numbers), !taken.contains(numbers))
    };
    let (place, (_, numbers)) = tally.into_iter().rev().max_by_key(merit)?;
    taken.push(numbers);
    Some(place)
}

fn places(suite: &Suite, window: &Window) -> Vec<(Place, f64)> {
    let mut by_line: BTreeMap<(bool, Option<usize>), Vec<f64>> = BTreeMap::new();
    // An answer is short, and the search for its place is not.
    for number in window.numbers(suite).iter().filter(|number| number.in_digits).take(200) {
        let line = window.text()[..number.span.start].matches('\n').count();
        for key in [None, Some(line)] {
            by_line.entry((false, key)).or_default().push(if number.minus {
                -number.size
            } else {
                number.size
            });
        }
        let digits = window.text()[number.span.clone()].chars().filter_map(|c| c.to_digit(10)).take(20);
        by_line.entry((true, None)).or_default().extend(digits.map(f64::from));
    }
    let both_ways = |((by_digit, line), numbers): ((bool, Option<usize>), Vec<f64>)| {
        let count = numbers.len();
        numbers.into_iter().enumerate().flat_map(move |(at, number)| {
            [(false, at), (true, count - 1 - at)]
                .map(|(from_end, nth)| (Place { by_digit, line, from_end, nth }, number))
        })
    };
    by_line.into_iter().flat_map(both_ways).collect()
}
