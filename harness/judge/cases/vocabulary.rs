//! The known words for each verdict of a fact, and which verdicts a phrase names.

use std::collections::BTreeSet;

use crate::read::phrases::{Phrase, are_alike, is_filler, is_negation, phrases, unglued};
use crate::read::words::{self, Clause, Values};
use crate::suite::Suite;
use crate::suite::fact::Words;

/// What every negation reads as.
const NOT: &str = "not";

fn plain(word: &str) -> String {
    if is_negation(word) { NOT.into() } else { word.into() }
}

pub struct Vocabulary<'a> {
    suite: &'a Suite,
    /// A suite's own patterns, in place of the reference's words.
    words: Option<&'a Words>,
    classes: Vec<Class>,
    /// The program's words that only repeat its input.
    echoes: BTreeSet<String>,
}

/// One verdict.
struct Class {
    text: String,
    words: Vec<String>,
    /// Those that no other verdict has.
    own: Vec<String>,
    is_complaint: bool,
}

/// A phrase of the program's, as it reads.
#[derive(Debug, Default)]
pub struct Item {
    pub phrase: Phrase,
    pub names: Vec<usize>,
    pub denies: Vec<usize>,
    /// It names by a verdict's very words, and not by a near spelling.
    pub is_exact: bool,
    /// It names the verdict that has no word of its own, by having none of another's.
    pub is_by_default: bool,
    /// It counts only for the program, never against it.
    pub is_guess: bool,
    /// Its words that are the reference's, as the reference spells them, and those that are not.
    known: Vec<String>,
    pub unknown: Vec<String>,
}

impl<'a> Vocabulary<'a> {
    pub fn new<'t>(
        suite: &'a Suite,
        words: Option<&'a Words>,
        texts: impl Iterator<Item = &'t String>,
        echoes: BTreeSet<String>,
    ) -> Self {
        let texts: BTreeSet<String> = match words {
            Some(words) => words.meaning.iter().map(|it| it.value.clone()).collect(),
            None => texts.cloned().collect(),
        };
        let class = |text: String| {
            let said = phrases(&text, &BTreeSet::new());
            let mut words: Vec<String> =
                said.iter().flat_map(|it| &it.phrase.words).map(|it| plain(it)).collect();
            if !words.iter().all(|word| is_filler(word)) {
                words.retain(|word| !is_filler(word));
            }
            Class { text, words, own: Vec::new(), is_complaint: said.iter().any(|it| it.is_complaint) }
        };
        let mut classes: Vec<Class> = texts.into_iter().map(class).collect();
        let all: Vec<BTreeSet<String>> =
            classes.iter().map(|it| it.words.iter().cloned().collect()).collect();
        for class in &mut classes {
            class.own = class
                .words
                .iter()
                .filter(|&word| all.iter().filter(|it| it.contains(word)).count() == 1)
                .cloned()
                .collect();
        }
        Self { suite, words, classes, echoes }
    }

    pub fn class_of(&self, text: &str) -> Option<usize> {
        let text = self.words.map_or(Some(text), |it| Some(&words::meaning_of_value(it, text)?.value))?;
        self.classes.iter().position(|class| class.text == text)
    }

    /// What a report calls a verdict.
    pub fn name(&self, class: usize) -> String {
        let Class { text, own, words, .. } = &self.classes[class];
        match self.words {
            Some(words) => words.what(text).trim_matches('"').to_owned(),
            None if own.len() == 1 && !words.iter().any(|it| it == NOT) => own[0].clone(),
            None => text.clone(),
        }
    }

    pub fn is_complaint(&self, class: usize) -> bool {
        self.words.is_none() && self.classes[class].is_complaint
    }

    /// Whether a phrase has words of other verdicts, and none of this one's but those that all have.
    pub fn is_about_others(&self, item: &Item, class: usize) -> bool {
        let mut telling =
            item.known.iter().filter(|word| !self.classes.iter().all(|it| it.words.contains(word)));
        self.words.is_none()
            && item.denies.is_empty()
            && telling.clone().next().is_some()
            && telling.all(|word| !self.classes[class].words.contains(word))
    }

    pub fn is_closed(&self) -> bool {
        self.words.is_some_and(|it| it.closed)
    }

    /// Whether the reference's messages are made of several verdicts each.
    pub fn is_compound(&self) -> bool {
        let repeats = |class: &Class| {
            let parts: Vec<&str> =
                class.text.split([',', ' ']).filter(|it| !it.is_empty() && !is_filler(it)).collect();
            BTreeSet::from_iter(&parts).len() < parts.len() && class.own.is_empty()
        };
        self.words.is_none()
            && (self.classes.iter().any(repeats)
                || self.classes.iter().filter(|it| it.own.is_empty()).count() > 1)
    }

    /// The known words or meanings in some phrases, in order.
    pub fn signs(&self, items: &[Item]) -> Vec<String> {
        items.iter().flat_map(|item| item.known.clone()).collect()
    }

    /// The same for one of the reference's own messages.
    pub fn signs_of(&self, text: &str) -> Vec<String> {
        let class = self.class_of(text).map(|at| &self.classes[at]);
        class
            .map(|it| if self.words.is_some() { vec![it.text.clone()] } else { it.words.clone() })
            .unwrap_or_default()
    }

    pub fn read(&self, text: &str, values: Values) -> Vec<Item> {
        let Some(words) = self.words else {
            return phrases(text, &self.echoes).into_iter().map(|it| self.by_words(it.phrase)).collect();
        };
        let clauses = words::clauses(self.suite, words, &Vec::from_iter(unglued(text)).join("\n"), values);
        let mut items: Vec<Item> =
            clauses.into_iter().map(|clause| self.by_patterns(words, clause)).collect();
        if items.iter().any(|item| !item.is_guess && !item.names.is_empty()) {
            items.iter_mut().filter(|item| item.is_guess).for_each(|item| item.names.clear());
        }
        items
    }

    fn by_words(&self, phrase: Phrase) -> Item {
        let mut item = Item { is_exact: true, ..Item::default() };
        let all = || self.classes.iter().flat_map(|class| &class.words);
        let mut is_negated = false;
        for word in &Vec::from_iter(phrase.words.iter().map(|it| plain(it))) {
            let near = || all().find(|known| !is_filler(word) && are_alike(word, known));
            is_negated |= word == NOT;
            let Some(known) = all().find(|known| *known == word).or_else(near) else {
                item.unknown.extend((!is_filler(word)).then(|| word.clone()));
                continue;
            };
            item.known.push(known.clone());
            if let Some(at) = self.classes.iter().position(|class| class.own.contains(known)) {
                let is_denial = is_negated && !self.classes[at].words.iter().any(|it| it == NOT);
                (if is_denial { &mut item.denies } else { &mut item.names }).push(at);
                item.is_exact &= known == word;
            }
        }
        let mut negative =
            (0..self.classes.len()).filter(|&at| self.classes[at].own.iter().any(|it| it == NOT));
        if let (Some(at), false) = (negative.next(), item.denies.is_empty()) {
            item.names.retain(|&class| class != at);
        }
        // "Leap year" is told from "not leap year" only by what it lacks.
        let plain = self
            .classes
            .iter()
            .position(|it| it.own.is_empty() && it.words.iter().any(|word| item.known.contains(word)));
        if let (Some(at), true) = (plain, item.names.is_empty() && item.denies.is_empty()) {
            (if is_negated { &mut item.denies } else { &mut item.names }).push(at);
            item.is_by_default = true;
        }
        Item { phrase, ..item }
    }

    fn by_patterns(&self, words: &Words, mut clause: Clause) -> Item {
        let phrase = Phrase { words: clause.key.split(' ').map(str::to_owned).collect() };
        let mut item = Item { phrase, is_exact: true, ..Item::default() };
        let Some(meaning) = words::meaning_of(words, &clause) else { return item };
        let found = meaning.pattern.regex().find(clause.text.as_bytes()).map_or(0..0, |it| it.range());
        let before = clause.text.get(..found.start).unwrap_or_default().split_whitespace();
        let is_denial = before.rev().find(|word| !is_filler(word)).is_some_and(is_negation);
        (if is_denial { &mut item.denies } else { &mut item.names }).extend(self.class_of(&meaning.value));
        item.known.extend((!is_denial).then(|| meaning.value.clone()));
        (item.is_guess, item.is_exact) = (meaning.guess, !meaning.guess);
        // A second verdict right beside the first is said too.
        clause.text = meaning.pattern.replace(&clause.text, "");
        let alone = |it: &&crate::suite::fact::Meaning| {
            !it.guess && it.pattern.replace(&clause.text, "").trim().is_empty()
        };
        item.names
            .extend(words::meaning_of(words, &clause).filter(alone).and_then(|it| self.class_of(&it.value)));
        item
    }
}
