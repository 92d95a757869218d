//! Looks for texts in a program's output: whole lines with their case and punctuation, words, and patterns.

use std::collections::{BTreeMap, BTreeSet};

use super::{Marking, Miss, Problem, Trial};
use crate::judge::lesson::Expected;
use crate::model::thresholds::MOST_CLAUSES;
use crate::read::phrases::is_negation;
use crate::read::printout::{Printout, words_of};
use crate::read::words::{masked, meaning_of_value};

/// What stands before and after a text on its line, with numbers and any echo of the input masked.
type Frame = (String, String);

/// The lines in which a program may give an expected text.
fn lines(trial: &Trial, expected: &Expected) -> Vec<String> {
    let steps = trial.program.steps.iter().enumerate();
    let is_due = |step: usize| {
        trial.case.eof || step == expected.step || expected.is_late && step == expected.step + 1
    };
    let text: String = steps.filter(|it| is_due(it.0)).map(|(_, step)| step.body() + "\n").collect();
    text.lines().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

fn is_glued(a: &str, b: &str) -> bool {
    a.ends_with(char::is_alphanumeric) && b.starts_with(char::is_alphanumeric)
}

/// What stands before and after each place where a line holds a text as whole words.
fn around<'a>(line: &'a str, text: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let parts = line.match_indices(text).map(move |(at, _)| (&line[..at], &line[at + text.len()..]));
    parts.filter(move |(before, after)| !is_glued(before, text) && !is_glued(text, after))
}

/// A text with its numbers masked: as it is, and with an echo of the input masked too.
fn masks(text: &str, run: &Printout) -> [String; 2] {
    let typed = run.typed.first().into_iter().chain(run.typed.last()).map(|line| line.trim());
    let mask = |text: String, line: &str| {
        let masked = around(&text, line).next().map(|(before, after)| format!("{before}…{after}"));
        masked.unwrap_or(text)
    };
    [masked(text), masked(&typed.filter(|it| it.contains(char::is_alphabetic)).fold(text.to_owned(), mask))]
}

fn likeness(line: &str, text: &str) -> f64 {
    strsim::sorensen_dice(&line.to_lowercase(), &text.to_lowercase())
}

/// The frames in which a line holds a text.
fn frames(line: &str, text: &str, run: &Printout) -> Vec<Frame> {
    around(line, text)
        .flat_map(|(before, after)| masks(before, run).into_iter().zip(masks(after, run)))
        .collect()
}

/// A text is judged in the frame in which the program most often has it right.
pub fn mark_lines(marking: &mut Marking, fact: usize) {
    let mut due: Vec<(usize, &Expected, Vec<&String>)> = Vec::new();
    for (run, expected) in marking.values(fact) {
        match due.last_mut().filter(|last| last.0 == run && marking.trials[run].case.eof) {
            Some(last) => last.2.extend(expected.texts()),
            None => due.push((run, expected, expected.texts().iter().collect())),
        }
    }
    let printed: Vec<Vec<String>> = due.iter().map(|it| lines(&marking.trials[it.0], it.1)).collect();
    let mut counts: BTreeMap<Frame, usize> = BTreeMap::new();
    for ((run, _, texts), lines) in due.iter().zip(&printed) {
        let program = marking.trials[*run].program;
        let (typed, mut found) = (program.typed_words(), BTreeSet::new());
        for text in texts.first().into_iter().chain(texts.last()) {
            found.extend(lines.iter().flat_map(|line| frames(line, text, program)));
        }
        // A frame that is made of the input's words is the rest of a longer text.
        for frame in found {
            let words = Vec::from_iter(words_of(&frame.0).chain(words_of(&frame.1)));
            if words.is_empty() || !words.iter().all(|word| typed.contains(word)) {
                *counts.entry(frame).or_default() += 1;
            }
        }
    }
    let best = counts
        .iter()
        .max_by_key(|(frame, count)| (**count, usize::MAX - frame.0.len() - frame.1.len()))
        .map(|it| it.0);
    let forms = printed.iter().map(|lines| BTreeSet::from_iter(lines.iter().map(|it| masked(it))));
    let routine = forms.reduce(|a, b| &a & &b).filter(|_| due.len() > 1).unwrap_or_default();
    for ((run, expected, texts), lines) in due.iter().zip(&printed) {
        let program = marking.trials[*run].program;
        let (typed, is_bare) =
            (program.typed_words(), best.is_none_or(|it| it.0.is_empty() && it.1.is_empty()));
        let is_framed = |line: &&String| {
            best.is_none_or(|(a, b)| {
                masks(line, program).iter().any(|it| it.starts_with(a.as_str()) && it.ends_with(b.as_str()))
            })
        };
        let framed: Vec<&String> = lines.iter().filter(is_framed).collect();
        let holds = |line: &str, text: &str| {
            let is_own = |frame: &Frame| {
                Some(frame) == best || framed.is_empty() && counts.get(frame).is_some_and(|&count| count > 1)
            };
            frames(line, text, program).iter().any(is_own)
        };
        let (mut left, mut spare) = (texts.iter().peekable(), Vec::new());
        for line in lines {
            if left.next_if(|text| holds(line, text)).is_none() && is_framed(&line) {
                spare.push(line.as_str());
            }
        }
        let could_be_answer = |line: &str| {
            !is_bare
                || texts.len() > 1
                || words_of(line).all(|word| typed.contains(&word)) && line.contains(char::is_alphabetic)
        };
        let is_echo = |line: &str| is_bare && program.typed.iter().any(|it| it.trim() == line);
        spare.retain(|line| !routine.contains(&masked(line)));
        let extra = spare.iter().find(|line| {
            could_be_answer(line) && !(texts.len() == 1 && is_echo(line)) && !line.ends_with(':')
        });
        let joined =
            [" ", ", "].map(|between| Vec::from_iter(texts.iter().map(|it| it.as_str())).join(between));
        let is_on_one_line = |line: &String| {
            joined.iter().any(|all| {
                line.strip_suffix(all).is_some_and(|it| words_of(it).all(|word| !typed.contains(&word)))
            })
        };
        let miss = match (left.next(), extra) {
            _ if texts.len() > 1 && lines.iter().any(is_on_one_line) => continue,
            (Some(text), _) => {
                let nearest = spare
                    .iter()
                    .take(MOST_CLAUSES)
                    .max_by(|a, b| likeness(a, text).total_cmp(&likeness(b, text)));
                let problem = if nearest.is_some() { Problem::Instead } else { Problem::Missing };
                // Words that owe nothing to the input may be right in another language.
                let is_doubt = counts.is_empty()
                    && typed.is_empty()
                    && nearest.is_some_and(|it| it.contains(char::is_alphabetic));
                Miss::of(expected, if is_doubt { Problem::OtherWords } else { problem })
                    .with(*text, nearest.copied().unwrap_or_default())
                    .doubted(is_doubt)
            }
            (None, Some(line)) => Miss::of(expected, Problem::Extra).with(&joined[1], *line),
            (None, None) => continue,
        };
        marking.misses[*run].push(miss);
    }
}

/// The facts that a suite gives as words in a row, or as a pattern.
pub fn mark_words(marking: &mut Marking, fact: usize) {
    let Some(declared) = marking.declared(fact) else { return };
    let class = declared.words.as_ref().and_then(|name| marking.suite.words(name));
    for (run, expected) in marking.values(fact) {
        let trial = &marking.trials[run];
        let mut text = lines(trial, expected).join("\n");
        if declared.matches.is_some() && !trial.case.eof {
            text = trial.program.text(expected.step).to_owned() + "\n" + &text;
        }
        // An echo of a whole line is no answer, unless the answer is that line.
        let (all, own) = (WordIndex::new(&text), WordIndex::new(&trial.program.without_echo(text.clone())));
        let is_shown = |value: &String| {
            let meaning = class.and_then(|it| meaning_of_value(it, value));
            match declared.matches.as_ref().or(meaning.map(|it| &it.pattern)) {
                Some(pattern) => pattern.is_match(&text),
                None => {
                    own.has(value)
                        || all.has(value)
                            && trial.program.typed.iter().any(|it| it.trim().eq_ignore_ascii_case(value))
                }
            }
        };
        let wrong = expected.texts().iter().find(|value| is_shown(value) == declared.absent);
        if let Some(value) = wrong.filter(|_| declared.absent || !declared.optional) {
            marking.misses[run].push(
                Miss::of(expected, if declared.absent { Problem::Unwanted } else { Problem::Missing })
                    .with(value, ""),
            );
        }
    }
}

/// A text in which words can be looked up.
pub struct WordIndex {
    text: String,
    words: Vec<String>,
    positions: BTreeMap<String, Vec<usize>>,
}

impl WordIndex {
    pub fn new(text: &str) -> Self {
        let (words, mut positions) = (Self::split(text), BTreeMap::<_, Vec<_>>::new());
        words.iter().enumerate().for_each(|(at, word)| positions.entry(word.clone()).or_default().push(at));
        Self { text: text.into(), words, positions }
    }

    fn split(text: &str) -> Vec<String> {
        let parts = text.split(|c: char| !c.is_alphanumeric() && c != '\'');
        parts.map(|it| it.trim_matches('\'').to_lowercase()).filter(|it| !it.is_empty()).collect()
    }

    /// Whether it holds these words in a row, however they are spaced and punctuated, and does not deny them.
    pub fn has(&self, words: &str) -> bool {
        let wanted = Self::split(words);
        let Some(first) = wanted.first() else { return self.text.contains(words) };
        let is_there = |&at: &usize| {
            self.words[at..].starts_with(&wanted)
                && !self.words[..at].last().is_some_and(|it| is_negation(it))
        };
        self.positions.get(first).is_some_and(|all| all.iter().any(is_there))
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::cases::tests::problems;

    const TITLE: [&str; 3] =
        ["«a cat.»Title: A Cat!", "«Fine Day»Title: Fine Day", "«LOUD, rain»Title: Loud, Rain"];

    #[test]
    fn the_label_of_a_text_is_free_and_its_case_and_punctuation_are_not() {
        assert_eq!(
            problems(
                &TITLE,
                &[
                    "«a cat.»It is \"A Cat!\"",
                    "«Fine Day»It is \"Fine Day\"",
                    "«LOUD, rain»It is \"Loud, Rain\""
                ]
            ),
            "- - -"
        );
        assert_eq!(
            problems(&TITLE, &["«a cat.»A Cat.", "«Fine Day»Fine Day", "«LOUD, rain»LOUD, Rain"]),
            "Instead - Instead"
        );
    }

    #[test]
    fn an_echo_that_happens_to_be_the_text_is_no_answer() {
        let program = [
            "«a cat.»Old: a cat.\nNew: A Cat!",
            "«Fine Day»Old: Fine Day\nNew: fine",
            "«LOUD, rain»Old: LOUD, rain\nNew: Loud, Rain",
        ];
        assert_eq!(problems(&TITLE, &program), "- Instead -");
    }
}
