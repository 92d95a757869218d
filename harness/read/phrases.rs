//! What a program says in words, phrase by phrase.

use std::collections::BTreeSet;

use super::printout::{Printout, words_of};
use super::tokens::{Kind, tokens};
use super::words::is_near;
use crate::model::thresholds::SHORTEST_TYPO;

const NEGATIONS: &[&str] =
    &["not", "no", "non", "never", "cannot", "isnt", "neither", "nor", "nao", "não", "nicht", "kein", "pas"];
/// Words that tell no verdict or label from another.
const FILLERS: &[&str] = &[
    "a", "an", "the", "is", "are", "was", "were", "be", "it", "it's", "its", "this", "that", "that's", "has",
    "have", "you", "your", "of", "to", "and", "or", "for", "there", "do", "does",
];
const COMPLAINTS: &[&str] = &[
    "invalid",
    "error",
    "illegal",
    "unknown",
    "must",
    "range",
    "insufficient",
    "enough",
    "sorry",
    "allowed",
    "unrecognised",
    "unrecognized",
];
const ENDINGS: &[&str] = &["s", "es", "d", "ed", "ing", "ure"];

/// The words between two punctuation marks, in lower case. Only an "A" that is no article stays a capital.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Phrase {
    pub words: Vec<String>,
}

/// A phrase, and where it stands.
#[derive(Debug, Clone)]
pub struct Said {
    pub phrase: Phrase,
    /// The mark that ends it, or a line end.
    pub stop: char,
    /// Its line complains of the input.
    pub is_complaint: bool,
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

pub fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word) || word.ends_with("n't")
}

/// Whether a line finds fault with the input.
pub fn complains(line: &str) -> bool {
    words_of(line).any(|word| COMPLAINTS.contains(&word.as_str()))
}

/// Whether two words are one, but for a typo or an ending.
pub fn are_alike(a: &str, b: &str) -> bool {
    let stems = |word: &str| {
        let stems = ENDINGS.iter().chain(&[""]).filter_map(|ending| word.strip_suffix(ending));
        Vec::from_iter(stems.filter(|stem| stem.len() >= SHORTEST_TYPO).map(str::to_owned))
    };
    a == b
        || a.chars().next() == b.chars().next()
            && (is_near(a, b) || stems(a).iter().any(|stem| stems(b).contains(stem)))
}

/// The phrases of a text, without the words in `echoes`.
pub fn phrases(text: &str, echoes: &BTreeSet<String>) -> Vec<Said> {
    let mut all = Vec::new();
    for line in text.lines() {
        let is_complaint = complains(line);
        let mut words: Vec<String> = Vec::new();
        let mut end = |words: &mut Vec<String>, stop| {
            if words.len() > 1 && words[0] == "A" {
                words[0].make_ascii_lowercase();
            }
            let phrase = Phrase { words: std::mem::take(words) };
            all.extend((!phrase.words.is_empty()).then_some(Said { phrase, stop, is_complaint }));
        };
        for token in tokens(line) {
            let written = &line[token.span];
            match token.kind {
                Kind::Mark if ",.;:!?()|=>".contains(written) => {
                    end(&mut words, written.chars().next().unwrap_or('\n'))
                }
                Kind::Mark | Kind::LineEnd => {}
                Kind::Number(number) if number.value.is_finite() => {}
                Kind::Number(_) | Kind::Word => {
                    for (at, part) in unglued(written).enumerate() {
                        if at > 0 {
                            end(&mut words, '\n');
                        }
                        match part.to_lowercase() {
                            word if echoes.contains(&word) => {}
                            word => words.push(if part == "A" { part.into() } else { word }),
                        }
                    }
                }
            }
        }
        end(&mut words, '\n');
    }
    all
}

/// Two messages with no space between them, as in "dayCold", are two.
pub fn unglued(word: &str) -> impl Iterator<Item = &str> {
    let pairs = word.chars().zip(word.char_indices().skip(1));
    let cuts =
        pairs.filter(|(before, (_, c))| before.is_lowercase() && c.is_uppercase()).map(|(_, (at, _))| at);
    cuts.chain([word.len()]).scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]))
}

/// The words that a program prints whenever they are typed, and at no other time.
pub fn echoes(runs: &[&Printout]) -> BTreeSet<String> {
    let (mut both, mut either) = (BTreeSet::new(), BTreeSet::new());
    for run in runs {
        let typed = run.typed_words();
        let printed: BTreeSet<String> = run.steps.iter().flat_map(|step| words_of(&step.text)).collect();
        both.extend(typed.intersection(&printed).cloned());
        either.extend(typed.symmetric_difference(&printed).cloned());
    }
    &both - &either
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_end_at_marks_and_glued_capitals() {
        let found = phrases("A 5 day isn't warmCold: grade A, Al", &["al".to_owned()].into());
        let found = Vec::from_iter(found.iter().map(|it| it.phrase.words.join(" ")));
        assert_eq!(found, ["a day isn't warm", "cold", "grade A"]);
    }

    #[test]
    fn endings_and_typos_leave_a_word_the_same() {
        assert!(
            are_alike("pass", "passed") && are_alike("failing", "failed") && are_alike("liqiud", "liquid")
        );
        assert!(!are_alike("lower", "low") && !are_alike("higher", "high") && !are_alike("invalid", "valid"));
    }
}
