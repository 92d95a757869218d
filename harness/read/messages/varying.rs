//! Splits a program's replies into the words that vary, and the banners, scores and prompts that say nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Messages, Phrase, Reply, history};
use crate::model::thresholds::MOST_NUMBERS;
use crate::read::words::{Clause, clauses, meaning_of, respelled};
use crate::suite::Suite;
use crate::suite::fact::{Meaning, Words};

impl<'a> Messages<'a> {
    pub fn new(suite: &Suite, words: &'a Words, replies: &[Reply]) -> Self {
        let named = words.naming.as_ref().and_then(|naming| suite.words(&naming.words));
        let unnamed = |text: &str| {
            let meanings = named.iter().flat_map(|class| &class.meaning);
            meanings.fold(text.to_owned(), |text, meaning| meaning.pattern.replace(&text, "_"))
        };
        let (prompt, known) = (common_end(replies), known_words(words));
        let mut meanings: HashMap<String, Option<&Meaning>> = HashMap::new();
        let mut phrases = |reply: &Reply, text: &str| -> Vec<Phrase> {
            let value =
                |name: &str| reply.named.iter().find(|(own, _)| *own == name).map(|(_, value)| value.clone());
            let phrase = |clause: Clause| {
                let meaning =
                    *meanings.entry(clause.text.clone()).or_insert_with(|| meaning_of(words, &clause));
                Phrase { form: unnamed(&clause.key), meaning, clause, is_respelled: false, is_old: false }
            };
            clauses(suite, words, text, &value).into_iter().map(phrase).collect()
        };
        let mut varying: Vec<Vec<Phrase>> = replies.iter().map(|reply| phrases(reply, reply.text)).collect();
        let is_everywhere =
            |clause: &Clause| varying.iter().all(|all| all.iter().any(|it| it.clause.key == clause.key));
        let first = varying.first().into_iter().flatten().filter(|phrase| is_everywhere(&phrase.clause));
        let (mut constant, mut routine) = (Vec::new(), BTreeMap::new());
        for phrase in first {
            // A number that is masked may still be the thing said. A score is not: it takes values that say nothing,
            // and several in one situation.
            let alike = || {
                let all = varying
                    .iter()
                    .zip(replies)
                    .flat_map(|(all, reply)| all.iter().map(move |it| (reply, it)));
                all.filter(|(_, other)| other.clause.key == phrase.clause.key)
            };
            let is_constant = alike().all(|(_, other)| other.value() == phrase.value());
            let is_score = || {
                let texts = BTreeSet::from_iter(alike().map(|(reply, it)| (&reply.named, &it.clause.text)));
                let situations = BTreeSet::from_iter(texts.iter().map(|it| it.0));
                texts.len() > situations.len() && alike().any(|(_, other)| other.meaning.is_none())
            };
            if is_constant || !phrase.clause.key.contains('#') || is_score() {
                constant.extend((is_constant && phrase.is_plain()).then(|| phrase.clone()));
                let count = |all: &Vec<Phrase>| {
                    all.iter().filter(|other| other.clause.key == phrase.clause.key).count()
                };
                routine.insert(phrase.clause.key.clone(), varying.iter().map(count).min().unwrap_or(0));
            }
        }
        let is_routine = |phrase: &Phrase| routine.contains_key(&phrase.clause.key);
        // A result may hold a typo or run into the next prompt.
        let mend = |(all, reply): (&Vec<Phrase<'a>>, &Reply)| {
            let (own, next) = reply.text.split_at(reply.text.len() - prompt);
            let runs_on = own.ends_with(char::is_alphabetic) && next.starts_with(char::is_alphabetic);
            let is_read = !runs_on && all.iter().any(|it| it.is_plain() && !is_routine(it));
            let text = if is_read { reply.text } else { own };
            let mut mended = if is_read { all.clone() } else { phrases(reply, text) };
            let respelt = phrases(reply, &respelled(text, &known));
            mended.extend(respelt.into_iter().map(|phrase| Phrase { is_respelled: true, ..phrase }));
            mended.retain(|phrase| phrase.meaning.is_some() && !is_routine(phrase));
            mended
        };
        let mended: Vec<Vec<Phrase>> = varying.iter().zip(replies).map(mend).collect();
        varying.iter_mut().for_each(|all| drop_routine(all, routine.clone()));
        add_new(&mut varying, &mended);
        if history::is_kept(replies) {
            for (all, reply) in varying.iter_mut().zip(replies) {
                let mut earlier = phrases(reply, reply.previous);
                drop_routine(&mut earlier, routine.clone());
                set_aside(all, &earlier);
            }
        }
        drop_banners(&mut varying);
        let texts = replies.iter().zip(without_echoes(replies));
        let texts = texts.map(|(reply, text)| [reply.previous, &unnamed(&text)].concat());
        let whole = replies.iter().map(|reply| format!("{:?}", reply.named)).zip(texts).collect();
        let constant =
            constant.first().filter(|first| constant.iter().all(|it| it.value() == first.value())).cloned();
        Self { words, varying, constant, whole }
    }
}

/// A clause is dropped only as often as all replies have it, since a table's heading may come again in a cell.
fn drop_routine(all: &mut Vec<Phrase>, mut counts: BTreeMap<String, usize>) {
    all.retain(|it| {
        counts.get_mut(&it.clause.key).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
}

/// In a program that keeps a history, what the reply before said too may be old. It is left out beside what is new.
fn set_aside(all: &mut Vec<Phrase>, earlier: &[Phrase]) {
    for phrase in all.iter_mut().filter(|it| it.is_plain()) {
        phrase.is_old = earlier.iter().any(|it| it.is_plain() && it.value() == phrase.value());
    }
    if all.iter().any(|it| it.is_plain() && !it.is_old) {
        all.retain(|it| !it.is_old);
    }
}

fn is_in_all(phrase: &Phrase, replies: &[Vec<Phrase>]) -> bool {
    replies.iter().all(|all| all.iter().any(|it| it.is_like(phrase)))
}

/// Gives each reply those of its `mended` phrases that say something new. Words that say the same in every reply do
/// not, however they are spelled.
fn add_new<'a>(varying: &mut [Vec<Phrase<'a>>], mended: &[Vec<Phrase<'a>>]) {
    for (all, own) in varying.iter_mut().zip(mended) {
        for phrase in own {
            let says_it = |it: &Phrase| it.value() == phrase.value() && (it.is_plain() || !phrase.is_plain());
            if !all.iter().any(says_it) && !is_in_all(phrase, mended) {
                all.push(phrase.clone());
            }
        }
    }
}

/// Words that say the same in every reply, whatever values they name, say nothing beside plain words that vary.
fn drop_banners(varying: &mut [Vec<Phrase>]) {
    let mut banners = varying.first().cloned().unwrap_or_default();
    banners.retain(|it| it.meaning.is_some() && is_in_all(it, varying));
    let is_banner = |phrase: &Phrase| banners.iter().any(|it| it.is_like(phrase));
    if varying.iter().flatten().any(|it| it.is_plain() && !is_banner(it)) {
        varying.iter_mut().for_each(|all| all.retain(|it| !is_banner(it)));
    }
}

/// The replies' texts, less each digit whose place among the digits always holds the same one of the named values.
fn without_echoes(replies: &[Reply]) -> Vec<String> {
    fn digits<'a>(reply: &Reply<'a>) -> impl Iterator<Item = (usize, &'a str)> {
        reply.text.match_indices(|c: char| c.is_ascii_digit())
    }
    let holds = |reply: &Reply, place: usize, name: usize| {
        digits(reply).nth(place).zip(reply.named.get(name)).is_some_and(|(digit, named)| digit.1 == named.1)
    };
    // The last of the named values is the thing to say, which a digit may well do.
    let names = replies.first().map_or(0, |first| first.named.len().saturating_sub(1));
    let places = 0..replies.first().map_or(0, |first| digits(first).take(MOST_NUMBERS).count());
    let echoes = Vec::from_iter(
        places.filter(|&place| (0..names).any(|name| replies.iter().all(|it| holds(it, place, name)))),
    );
    let rest = |reply: &Reply| {
        let left_out = Vec::from_iter(echoes.iter().filter_map(|&place| Some(digits(reply).nth(place)?.0)));
        reply.text.char_indices().filter(|(at, _)| !left_out.contains(at)).map(|(_, c)| c).collect()
    };
    replies.iter().map(rest).collect()
}

/// How many bytes all replies end with.
fn common_end(replies: &[Reply]) -> usize {
    let shared = |a: &str, b: &str| -> usize {
        a.chars().rev().zip(b.chars().rev()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    replies.iter().map(|reply| shared(reply.text, replies[0].text)).min().unwrap_or(0)
}

/// The words that the class's patterns spell out.
fn known_words(words: &Words) -> Vec<String> {
    let meanings = words.meaning.iter();
    let texts = meanings
        .flat_map(|it| [it.pattern.source(), &it.value, it.what.as_deref().unwrap_or_default()])
        .chain(words.rewrite.iter().map(|(pattern, _)| pattern.source()));
    let parts =
        texts.flat_map(|text| text.split(r"\b")).flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
    parts.map(str::to_lowercase).collect::<BTreeSet<_>>().into_iter().collect()
}
