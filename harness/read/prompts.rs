//! Learns how a program asks each of its questions, so that its output says where it is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::output::{Form, Output};
use super::words::masked;
use crate::model::thresholds::FEW;
use crate::suite::pattern::Pattern;

/// What the end of some output says about the next read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// It is the question of the reference's event with this tag.
    Asks(&'static str),
    /// It is one of the program's ways to refuse a line.
    Refuses,
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prompts {
    /// How often each tail came before each question.
    tails: FxHashMap<Form, BTreeMap<&'static str, usize>>,
    /// For each tail, the next longer one, or `None` once there have been several.
    longer: FxHashMap<Form, Option<Form>>,
    last_lines: FxHashSet<Form>,
    pub questions: BTreeSet<&'static str>,
    refusals: FxHashSet<Form>,
}

impl Prompts {
    /// Notes output after which the program was seen to take an answer to this question.
    pub fn add(&mut self, output: &Output, question: &'static str) {
        let tails = output.line_ends.iter().chain(&output.tails).copied();
        self.last_lines.extend(output.tails.first());
        for tail in tails.clone() {
            *self.tails.entry(tail).or_default().entry(question).or_default() += 1;
        }
        for (tail, next) in tails.clone().zip(tails.skip(1)) {
            let longer = self.longer.entry(tail).or_insert(Some(next));
            *longer = longer.filter(|&it| it == next);
        }
        self.questions.insert(question);
    }

    /// The same, but whatever the lines above are.
    pub fn add_last_line(&mut self, output: &Output, question: &'static str) {
        self.add(
            &Output { tails: Vec::from_iter(output.tails.first().copied()), ..Output::default() },
            question,
        );
    }

    /// Notes what the program printed after a line that it did not go on from.
    pub fn add_refusal(&mut self, output: &Output) {
        self.refusals.extend(output.tails.last());
    }

    pub fn has_refused_with(&self, output: &Output) -> bool {
        output.tails.last().is_some_and(|tail| self.refusals.contains(tail))
    }

    /// Whether output that ends in just these lines has come before a question.
    fn has_seen(&self, output: &Output) -> bool {
        output.tails.last().is_some_and(|tail| self.tails.contains_key(tail))
    }

    /// Whether the last line of some output has never come before a question.
    pub fn is_new(&self, output: &Output) -> bool {
        output.tails.first().is_some_and(|tail| !self.tails.contains_key(tail))
    }

    /// Whether output ends as a known prompt does, but without words that have always been part of it. It may then
    /// be a question that is not known yet.
    pub fn is_partial(&self, output: &Output) -> bool {
        let seen = output.tails.iter().rfind(|tail| self.tails.contains_key(tail));
        let is_whole = |tail: &Form| self.longer.get(tail) == Some(&None) && self.usual(tail).is_some();
        seen.is_some_and(|tail| self.longer.get(tail).is_some_and(Option::is_some))
            && !output.tails.iter().any(is_whole)
    }

    /// The question that a tail nearly always comes before.
    fn usual(&self, tail: &Form) -> Option<&'static str> {
        let counts = self.tails.get(tail)?;
        let all: usize = counts.values().sum();
        counts.iter().find(|&(_, &count)| ((all - count) as f64) < FEW * all as f64).map(|it| *it.0)
    }

    /// The longest tail that nearly always comes before one question decides. One word that has only been the end of
    /// a longer line does not, as it may be a refusal such as "no".
    pub fn cue(&self, output: &Output) -> Cue {
        let is_sure =
            !output.line_ends.is_empty() || output.tails.iter().any(|it| self.last_lines.contains(it));
        let usual = output.tails.iter().rev().filter(|_| is_sure).find_map(|tail| self.usual(tail));
        match usual {
            Some(question) => Cue::Asks(question),
            None if !self.has_seen(output) && self.has_refused_with(output) => Cue::Refuses,
            None => Cue::Unknown,
        }
    }
}

/// Whether some text asks a question with the answers yes and no.
pub fn has_yes_or_no(text: &str) -> bool {
    static CHOICE: LazyLock<Pattern> =
        LazyLock::new(|| Pattern::new(r"\by(es)?\b[^\n]{1,16}\bno?\b|\b(again|another)\b[^\n.!]*\?"));
    CHOICE.is_match(text)
}

/// Whether its last words name both answers.
pub fn ends_with_yes_or_no(text: &str) -> bool {
    let line = last_line(text);
    let end =
        line.rsplit([':', '?', '.', '!']).find(|part| part.contains(char::is_alphabetic)).unwrap_or_default();
    let has =
        |answers: [&str; 2]| end.split(|c: char| !c.is_alphabetic()).any(|word| answers.contains(&word));
    has(["y", "yes"]) && has(["n", "no"])
}

/// With its numbers masked.
pub fn last_line(text: &str) -> String {
    masked(&text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default().to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Output {
        Output::new(text.as_bytes(), &[])
    }

    #[test]
    fn questions_with_the_same_last_line_are_told_apart_by_the_lines_above() {
        let mut prompts = Prompts::default();
        prompts.add(&read("1 Tea\n2 Milk\nOption: "), "drink");
        prompts.add(&read("That is 30 cents\nMore?\nOption: "), "more");
        prompts.add_refusal(&read("No such thing\nOption: "));
        assert_eq!(prompts.cue(&read("Here you are\nMore?\nOption: ")), Cue::Asks("more"));
        assert_eq!(prompts.cue(&read("No such thing\nOption: ")), Cue::Refuses);
        assert_eq!(prompts.cue(&read("Option: ")), Cue::Unknown);
    }

    #[test]
    fn a_prompt_is_all_the_lines_that_always_come_last() {
        let mut prompts = Prompts::default();
        prompts.add(&read("Here is tea\nSugar?\nY or N: "), "sugar");
        prompts.add(&read("Here is milk\nSugar?\nY or N: "), "sugar");
        assert!(!prompts.is_partial(&read("Here is coffee\nSugar?\nY or N: ")));
        assert!(prompts.is_partial(&read("Another cup?\nY or N: ")));
        prompts.add(&read("Milk? Type 1 or 0: "), "milk");
        assert!(prompts.is_partial(&read("Another cup\n? Type 1 or 0: ")));
    }

    #[test]
    fn a_question_of_yes_or_no_is_told_from_a_farewell() {
        for question in ["Rematch? (y/n)", "type Y or N: ", "Yes / No", "Do you want another game?"] {
            assert!(has_yes_or_no(question), "{question}");
        }
        for other in ["Play again soon! What fun, eh?", "Your bet? ", "You have no chances left"] {
            assert!(!has_yes_or_no(other), "{other}");
        }
    }
}
