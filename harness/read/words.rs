//! Reads a text by a suite's classes of words, and tells a typo from another word.

use super::tokens::{Kind, tokens};
use crate::model::thresholds::{MOST_CLAUSES, SHORTEST_TYPO};
use crate::suite::Suite;
use crate::suite::fact::{Meaning, Words};

/// Gives the reference's own word or number for a fact, by the fact's name.
pub type Values<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A part of a sentence, in lower case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clause {
    /// With `@NAME` after each word that stands for one of the event's values.
    pub text: String,
    /// What it is known by from run to run: its numbers are masked.
    pub key: String,
}

/// The meaning that the reference's own word or number has.
pub fn meaning_of_value<'a>(words: &'a Words, value: &str) -> Option<&'a Meaning> {
    let named = words.meaning.iter().find(|meaning| meaning.value.eq_ignore_ascii_case(value));
    named.or_else(|| words.meaning.iter().find(|meaning| meaning.pattern.is_match(value)))
}

/// The clauses of a screen's text, after the class's rewriting and naming.
pub fn clauses(suite: &Suite, words: &Words, text: &str, values: Values) -> Vec<Clause> {
    let text =
        words.rewrite.iter().fold(text.to_lowercase(), |text, (pattern, with)| pattern.replace(&text, with));
    let named = words.naming.as_ref().and_then(|naming| Some((&naming.values, suite.words(&naming.words)?)));
    let clause = |part: &str| {
        let mut text = part.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = masked(&text);
        for (name, class) in
            named.iter().flat_map(|(names, class)| names.iter().rev().map(move |n| (n, class)))
        {
            let own = values(name).and_then(|value| meaning_of_value(class, &value));
            for meaning in
                class.meaning.iter().filter(|other| own.is_some_and(|own| own.value == other.value))
            {
                text = meaning.pattern.replace(&text, &format!("${{0}}@{name}"));
            }
        }
        Clause { text, key }
    };
    let text = text.replace(" - ", "\n").replace(" -- ", "\n").replace("vs.", "vs");
    let parts = text.split(['\n', '.', '!', '?', ';', ',', '(', ')', '|']);
    parts.filter(|part| part.contains(char::is_alphanumeric)).take(MOST_CLAUSES).map(clause).collect()
}

/// The first meaning that a clause matches.
pub fn meaning_of<'a>(words: &'a Words, clause: &Clause) -> Option<&'a Meaning> {
    let is_ignored = words.ignore.as_ref().is_some_and(|ignore| ignore.is_match(&clause.text));
    words.meaning.iter().filter(|_| !is_ignored).find(|meaning| meaning.pattern.is_match(&clause.text))
}

/// The text with each run of digits as `#`, and single spaces between its words.
pub fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for c in text.trim().chars() {
        let c = match c {
            '0'..='9' => '#',
            _ if c.is_whitespace() => ' ',
            _ => c,
        };
        if !(matches!(c, '#' | ' ') && masked.ends_with(c)) {
            masked.push(c);
        }
    }
    masked
}

/// Whether `word` is `known` with a typo: one slip of the fingers, or the same letters in another order.
/// Both are in lower case, and have to start alike, so that "odd" is not "add".
pub fn is_near(word: &str, known: &str) -> bool {
    let letters = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        letters.sort_unstable();
        letters.dedup();
        letters
    };
    let slips = strsim::damerau_levenshtein(word, known);
    let is_long = word.chars().count().max(known.chars().count()) >= SHORTEST_TYPO;
    let is_typo = slips == 1 || slips == 2 && letters(word) == letters(known);
    word == known || is_long && is_typo && word.chars().next() == known.chars().next()
}

/// The text in lower case, with each typo of one of the `known` words put right.
pub fn respelled(text: &str, known: &[String]) -> String {
    let mut text = text.to_lowercase();
    for token in tokens(&text).into_iter().rev().filter(|token| token.kind == Kind::Word) {
        let word = &text[token.span.clone()];
        if !known.iter().any(|known| known == word)
            && let Some(right) = known.iter().find(|known| is_near(word, known))
        {
            text.replace_range(token.span, right);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_is_put_right_and_another_word_is_not() {
        let known = ["paper", "scissors", "odd"].map(str::to_owned);
        assert_eq!(respelled("Pepar, Sissors, taper, old", &known), "paper, scissors, taper, old");
    }
}
