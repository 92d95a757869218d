//! Reads which of a few things a program says, in whatever words. What cannot be read is called unreadable.

use std::collections::BTreeSet;

use super::survey::Habits;
use super::{Matcher, State};
use crate::old_judge::script::{Event, Value};
use crate::old_judge::window::{Window, masked};
use crate::suite::Suite;
use crate::suite::fact::{Meaning, Words};

type Values<'a> = &'a dyn Fn(&str) -> Option<Value>;

pub struct Clause {
    text: String,
    /// What it is known by from run to run.
    pub key: String,
    /// The same, without the words that name values.
    pub form: String,
}

/// What a window says: each clause that has a meaning, with that meaning.
struct Reading<'a> {
    said: Vec<(&'a Meaning, Clause)>,
    /// The values of the meanings in clauses that are printed whatever happens.
    background: BTreeSet<&'a str>,
    /// Nothing is printed that is not printed every time.
    is_blank: bool,
}

/// The value of the meaning that the reference's own word or number has.
pub fn wanted(words: &Words, value: Option<Value>) -> Option<String> {
    let text = value?.to_string();
    let meaning = words.meaning.iter().find(|meaning| meaning.value.eq_ignore_ascii_case(&text));
    let meaning = meaning.or_else(|| words.meaning.iter().find(|meaning| meaning.pattern.is_match(&text)));
    meaning.map(|meaning| meaning.value.clone())
}

pub fn clauses(suite: &Suite, words: &Words, text: &str, values: Values) -> Vec<Clause> {
    let text =
        words.rewrite.iter().fold(text.to_owned(), |text, (pattern, with)| pattern.replace(&text, with));
    let named = words.naming.as_ref().and_then(|naming| Some((naming, suite.words(&naming.words)?)));
    let clause = |part: &str| {
        let mut text = part.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = masked(&text);
        for (name, class) in
            named.iter().flat_map(|(naming, class)| naming.values.iter().rev().map(move |n| (n, class)))
        {
            let value = wanted(class, values(name));
            for meaning in class.meaning.iter().filter(|meaning| Some(&meaning.value) == value.as_ref()) {
                text = meaning.pattern.replace(&text, &format!("${{0}}@{name}"));
            }
        }
        let meanings = named.iter().flat_map(|(_, class)| &class.meaning);
        let form = meanings.fold(key.clone(), |form, meaning| meaning.pattern.replace(&form, ""));
        Clause { text, key, form }
    };
    let text = text.replace(" - ", "\n").replace(" -- ", "\n").replace("vs.", "vs");
    let parts = text.split(['\n', '.', '!', '?', ';', ',', '(', ')', '|']);
    parts.filter(|part| part.contains(char::is_alphanumeric)).take(400).map(clause).collect()
}

pub fn meaning_of<'a>(words: &'a Words, clause: &Clause) -> Option<&'a Meaning> {
    let is_ignored = words.ignore.as_ref().is_some_and(|ignore| ignore.is_match(&clause.text));
    words.meaning.iter().filter(|_| !is_ignored).find(|meaning| meaning.pattern.is_match(&clause.text))
}

impl<'a> Reading<'a> {
    fn of(suite: &Suite, words: &'a Words, habits: &Habits, window: &Window, values: Values) -> Self {
        let clauses = clauses(suite, words, window.text(), values);
        let is_blank = clauses.iter().all(|clause| habits.routine.contains(&clause.form));
        let meant = clauses.into_iter().filter_map(|clause| Some((meaning_of(words, &clause)?, clause)));
        let (background, mut said): (Vec<_>, Vec<_>) =
            meant.partition(|(_, clause)| habits.background.contains(&clause.key));
        if said.iter().any(|(meaning, _)| !meaning.guess) {
            said.retain(|(meaning, _)| !meaning.guess);
        }
        Self {
            said,
            is_blank,
            background: background
                .into_iter()
                .filter(|(meaning, _)| !meaning.guess)
                .map(|(meaning, _)| meaning.value.as_str())
                .collect(),
        }
    }

    /// The value, if exactly one is said.
    fn only(&self) -> Option<&'a str> {
        let first = &self.said.first()?.0.value;
        self.said.iter().all(|(meaning, _)| meaning.value == *first).then_some(first)
    }

    fn state(&self, words: &Words, habits: &Habits, wanted: &str) -> State {
        let (right, wrong): (Vec<_>, Vec<_>) =
            self.said.iter().partition(|(meaning, _)| meaning.value == wanted);
        // Beside the right thing, another is wrong only if it is the program's own way to say that thing.
        let is_sure = |(meaning, clause): &&&(&Meaning, Clause)| {
            !meaning.guess && (right.is_empty() || habits.messages.contains(&clause.key))
        };
        let is_constant = habits.never_varies || words.closed;
        match wrong.iter().find(is_sure) {
            Some((meaning, _)) if right.is_empty() => State::Instead(words.what(&meaning.value)),
            Some((meaning, _)) => State::Instead(format!("{} as well", words.what(&meaning.value))),
            None if !wrong.is_empty() => {
                State::Unreadable("its words can be read in more than one way".into())
            }
            None if !right.is_empty() => State::Shown,
            None if is_constant && self.background.iter().eq([&wanted]) => State::Shown,
            None if is_constant => {
                self.background.first().map_or(State::Missing, |other| State::Instead(words.what(other)))
            }
            // It has its words for the other things, and says nothing here.
            None if self.is_blank && !habits.messages.is_subset(&habits.background) => State::Missing,
            None => State::Unreadable("none of its words are known ways to say it".into()),
        }
    }
}

impl Matcher<'_> {
    /// The state of a fact that is a class of words; `None` for an optional one that is not shown.
    pub(super) fn meaning(&self, place: usize, event: &Event, window: &Window) -> Option<State> {
        let suite = self.suite;
        let fact = &suite.facts[place];
        let own: Values = &|name| event.value(name);
        if !fact.optional {
            return self.required(place, event, window);
        }
        let (words, reading) = self.reading(place, window, own)?;
        let wanted = wanted(words, own(&fact.name))?;
        let is_constant = reading.said.is_empty() && reading.background.iter().eq([&wanted]);
        if is_constant || reading.said.iter().any(|(meaning, _)| meaning.value == wanted) {
            return Some(State::Shown);
        }
        self.other_shown(place, event, window).map(|other| State::Instead(words.what(&other)))
    }

    fn reading(&self, place: usize, window: &Window, values: Values) -> Option<(&Words, Reading<'_>)> {
        let words = self.suite.words(self.suite.facts[place].words.as_deref()?)?;
        Some((words, Reading::of(self.suite, words, self.survey.habits.get(&place)?, window, values)))
    }

    fn plain_state(&self, place: usize, name: &str, window: &Window, values: Values) -> Option<State> {
        let (words, reading) = self.reading(place, window, values)?;
        Some(reading.state(words, self.survey.habits.get(&place)?, &wanted(words, values(name))?))
    }

    /// The value that an optional fact is shown with, if that is not the reference's.
    fn other_shown(&self, place: usize, event: &Event, window: &Window) -> Option<String> {
        let (fact, own): (_, Values) = (&self.suite.facts[place], &|name| event.value(name));
        let (words, reading) = self.reading(place, window, own)?;
        let wanted = wanted(words, own(&fact.name))?;
        // The same in every round is background, but here it can only be the fact.
        let constant = reading.background.first().copied().filter(|_| reading.background.len() == 1);
        let shown = if reading.said.is_empty() { constant } else { reading.only() }
            .filter(|shown| *shown != wanted)?;
        // If what follows from it is as the reference has it, a misreading is likelier than two faults that cancel.
        let mut followers =
            self.suite.facts.iter().enumerate().filter(|(_, other)| other.given.as_ref() == Some(&fact.name));
        let agrees =
            followers.any(|(at, other)| self.plain_state(at, &other.name, window, own) == Some(State::Shown));
        (!agrees).then(|| shown.to_owned())
    }

    fn required(&self, place: usize, event: &Event, window: &Window) -> Option<State> {
        let (fact, own): (_, Values) = (&self.suite.facts[place], &|name| event.value(name));
        let given = fact.given.as_ref().and_then(|name| self.suite.fact(name));
        let Some(given) = given else { return self.plain_state(place, &fact.name, window, own) };
        if let Some(shown) = self.other_shown(given, event, window) {
            let values: Values = &|name| match name == self.suite.facts[given].name {
                true => Some(Value::Text(shown.clone())),
                false => event.value(name),
            };
            return self.plain_state(place, &format!("{}-if-{shown}", fact.name), window, values);
        }
        let is_hidden = || {
            self.reading(given, window, own).is_none_or(|(_, r)| r.said.is_empty() && r.background.len() != 1)
        };
        Some(match self.plain_state(place, &fact.name, window, own)? {
            State::Instead(other) if !other.ends_with("as well") && is_hidden() => State::Either(other),
            state => state,
        })
    }
}
