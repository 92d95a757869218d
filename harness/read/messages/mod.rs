//! Reads which of a few things a program says, from the words that vary between its replies.

pub mod history;
mod said;
mod varying;

use std::collections::{BTreeMap, BTreeSet};

use super::words::Clause;
use crate::model::thresholds::MOST;
use crate::suite::Suite;
use crate::suite::fact::{Meaning, Words};

/// One reply in which a program has to say a thing.
#[derive(Default)]
pub struct Reply<'a> {
    pub text: &'a str,
    /// The values that its words can name, by the names of the class's `naming`, and then the thing to say.
    pub named: Vec<(&'a str, String)>,
    /// How many came before it in its run, and the last of those.
    pub round: usize,
    pub previous: &'a str,
}

/// What a reply says.
#[derive(Debug, Clone, PartialEq)]
pub enum Said {
    Just(String),
    /// This other thing, beside the right one.
    Also(String),
    Nothing,
    /// These words, which only a person can read.
    Unknown(String),
}

#[derive(Clone)]
struct Phrase<'a> {
    clause: Clause,
    /// The clause with a blank for each word that names a value.
    form: String,
    meaning: Option<&'a Meaning>,
    /// What was taken for a typo may be another word, as "time" is beside "tie".
    is_respelled: bool,
    /// It may be about an earlier round.
    is_old: bool,
}

impl<'a> Phrase<'a> {
    fn value(&self) -> Option<&'a str> {
        self.meaning.map(|meaning| &*meaning.value)
    }

    /// Whether it says the same in the same words, whatever stands around them, such as the bar of a chart.
    fn is_like(&self, other: &Phrase) -> bool {
        let is_mark = |c: char| !c.is_alphabetic() && c != '_';
        self.value() == other.value() && self.form.trim_matches(is_mark) == other.form.trim_matches(is_mark)
    }

    fn names_a_value(&self) -> bool {
        self.form != self.clause.key
    }

    /// Whether it has a meaning that is more than a guess.
    fn is_plain(&self) -> bool {
        self.meaning.is_some_and(|meaning| !meaning.guess)
    }
}

/// For each form and each thing to say, the situations in which the form is printed.
type Uses<'a> = BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<&'a str>>>;

/// The thing to say in most of the situations that have a phrase.
fn goes_with<'a>(uses: &Uses<'a>, phrase: &Phrase) -> Option<&'a str> {
    let uses = &uses[phrase.form.as_str()];
    let all: usize = uses.values().map(BTreeSet::len).sum();
    uses.iter().find(|(_, own)| own.len() as f64 > MOST * all as f64).map(|(value, _)| *value)
}

/// All of a program's replies of one kind.
pub struct Messages<'a> {
    words: &'a Words,
    /// For each reply, the clauses that are not in every reply.
    varying: Vec<Vec<Phrase<'a>>>,
    /// The one thing that those which are say plainly.
    constant: Option<Phrase<'a>>,
    /// For each reply, what it is about, and its whole text but for the words that name values. The text of the reply
    /// before it comes first, since a score can be the same after other rounds.
    whole: Vec<(String, String)>,
}

impl<'a> Messages<'a> {
    /// Words that all replies have, as `text` does, are no banner if another reply to the same question says another
    /// thing in their place.
    pub fn heed(&mut self, suite: &Suite, text: &str, others: BTreeSet<&str>) {
        if self.vary() {
            return;
        }
        let pair = |other| [text, other].map(|text| Reply { text, ..Reply::default() });
        let differs = |it: &Self| it.known(0).zip(it.known(1)).is_some_and(|(own, other)| own.0 != other.0);
        let mut pairs = others.into_iter().map(|other| Self::new(suite, self.words, &pair(other)));
        if let Some(pair) = pairs.find(differs) {
            self.varying.fill(pair.varying[0].clone());
        }
    }

    /// The one thing that a reply says in known words, and whether that is only a guess.
    pub fn known(&self, at: usize) -> Option<(&'a str, bool)> {
        let mut meanings = self.meanings(at);
        if let Some(constant) = self
            .constant
            .as_ref()
            .and_then(|it| it.meaning)
            .filter(|_| meanings.iter().all(|meaning| meaning.guess))
        {
            meanings = vec![constant];
        }
        let first = meanings.first()?;
        meanings.iter().all(|other| other.value == first.value).then_some((&first.value, first.guess))
    }

    /// For each reply, whether it says what it should: in known words, or in others that go with that thing.
    pub fn agreement(&self, expected: &[String]) -> Vec<bool> {
        let uses = self.uses(expected);
        let agrees = |(at, value): (usize, &String)| match self.known(at) {
            Some((said, _)) => said == value && self.vary(),
            None => {
                self.varying[at].iter().any(|it| !it.names_a_value() && goes_with(&uses, it) == Some(value))
            }
        };
        expected.iter().enumerate().map(agrees).collect()
    }

    fn uses<'e>(&'e self, expected: &'e [String]) -> Uses<'e> {
        let mut uses = Uses::new();
        for ((phrases, value), (about, _)) in self.varying.iter().zip(expected).zip(&self.whole) {
            for phrase in phrases {
                uses.entry(&phrase.form).or_default().entry(value).or_default().insert(about);
            }
        }
        uses
    }

    /// For each reply, plain words that say another thing than it should. Beside a form of words that is always
    /// right, they are only a remark.
    pub fn contradictions(&self, expected: &[String]) -> Vec<Option<&str>> {
        let plain = |at: usize, is_right: bool| {
            let says = move |it: &Meaning| !it.guess && (it.value == expected[at]) == is_right;
            self.varying[at]
                .iter()
                .chain(&self.constant)
                .filter(move |phrase| !phrase.is_old && phrase.meaning.is_some_and(says))
        };
        let replies = 0..expected.len();
        let erring = BTreeSet::from_iter(replies.clone().flat_map(|at| plain(at, false)).map(|it| &it.form));
        let wrong =
            |at| plain(at, false).next().filter(|_| plain(at, true).all(|it| erring.contains(&it.form)));
        replies.map(|at| Some(&*wrong(at)?.clause.key)).collect()
    }

    /// The last words of a reply that vary, and do more than name a value.
    pub fn remark(&self, at: usize) -> Option<String> {
        self.varying[at].iter().rfind(|it| !it.names_a_value()).map(|it| it.clause.key.clone())
    }

    /// Whether any words differ between the replies.
    pub fn vary(&self) -> bool {
        self.varying.iter().any(|phrases| !phrases.is_empty())
    }

    /// A guess counts only where nothing surer is said.
    fn meanings(&self, at: usize) -> Vec<&'a Meaning> {
        let mut meanings: Vec<&Meaning> =
            self.varying[at].iter().filter_map(|phrase| phrase.meaning).collect();
        if meanings.iter().any(|meaning| !meaning.guess) {
            meanings.retain(|meaning| !meaning.guess);
        }
        meanings
    }
}
