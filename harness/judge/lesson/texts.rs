//! Learns the lines of the reference in which the text itself is the answer, with its case and punctuation.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Fact, Kind, Lesson, Unread, Value};
use crate::model::thresholds::{MOST_FACTS, MOST_VERDICTS};
use crate::read::places::At;
use crate::read::printout::{Printout, words_of};
use crate::read::rows::Label;
use crate::read::tokens::Number;
use crate::read::words::masked;

/// A line, or the part of it that is left when its label is taken off.
struct Line<'a> {
    at: At,
    run: &'a Printout,
    text: &'a str,
    /// The bytes of each word in the step's text.
    words: Vec<Range<usize>>,
}

/// With `is_last_resort`, any line that is not the same in all runs counts.
pub fn learn(lesson: &mut Lesson, unread: &mut Unread, is_last_resort: bool) {
    let texts = unread.texts.clone();
    for (head, mut lines) in groups(unread.runs, &texts) {
        let label = strip(&mut lines);
        lines.retain(|line| !line.words.is_empty());
        if lines.is_empty() || !is_last_resort && !is_text(&lines) {
            continue;
        }
        let label = Label { before: if head.is_empty() { label } else { head }, after: String::new() };
        let fact = lesson.add(Fact { kind: Kind::Text, label, ..Fact::default() });
        let is_quoted =
            lines.iter().all(|line| line.text().len() > 1 && line.text().starts_with(['"', '\'']));
        for step in lines.chunk_by(|a, b| a.at == b.at) {
            let bare = |line: &Line| match line.text() {
                text if is_quoted => {
                    text[1..].rsplit_once(&text[..1]).map_or(text, |(inside, _)| inside).to_owned()
                }
                text => text.to_owned(),
            };
            lesson.expect(
                step[0].at,
                fact,
                step[0].span().start,
                Value::Texts(step.iter().map(bare).collect()),
            );
            step.iter().for_each(|line| unread.blank(line.at, line.span()));
        }
    }
}

impl Line<'_> {
    fn span(&self) -> Range<usize> {
        self.words.first().map_or(0, |it| it.start)..self.words.last().map_or(0, |it| it.end)
    }

    fn text(&self) -> &str {
        &self.text[self.span()]
    }

    fn is_typed(&self, text: &str) -> bool {
        self.run.typed.iter().any(|line| line.trim() == text)
    }
}

/// The lines that are not in every run, by what stands before their colon if several runs share that.
fn groups<'a>(runs: &[&'a Printout], texts: &'a [Vec<String>]) -> BTreeMap<String, Vec<Line<'a>>> {
    let mut lines = Vec::new();
    for (at, steps) in texts.iter().enumerate() {
        for (step, text) in steps.iter().enumerate() {
            let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
            let span = |word: &str| start(word)..start(word) + word.len();
            let words = text.lines().map(|line| Vec::from_iter(line.split_whitespace().map(span)));
            let words = words.filter(|words| !words.is_empty());
            lines.extend(words.map(|words| Line { at: (at, step), run: runs[at], text, words }));
        }
    }
    let head = |line: &Line| line.text().split_once(':').map(|(head, _)| masked(head)).unwrap_or_default();
    let (mut wholes, mut heads): (BTreeMap<_, BTreeSet<_>>, BTreeMap<_, BTreeSet<_>>) = Default::default();
    for line in &lines {
        wholes.entry(masked(line.text())).or_default().insert(line.at.0);
        heads.entry(head(line)).or_default().insert(line.at.0);
    }
    let mut groups: BTreeMap<String, Vec<Line>> = BTreeMap::new();
    for line in lines.into_iter().filter(|line| wholes[&masked(line.text())].len() < runs.len()) {
        let head = Some(head(&line)).filter(|head| heads[head].len() > 1).unwrap_or_default();
        groups.entry(head.to_lowercase()).or_default().push(line);
    }
    groups
}

/// Takes off the words that all lines start or end with, an echo among them. Returns those at the start.
fn strip(lines: &mut [Line]) -> String {
    let mut label = Vec::new();
    for is_start in [true, false] {
        loop {
            let word = |line: &Line| {
                let span = if is_start { line.words.first() } else { line.words.last() };
                span.map(|span| line.text[span.clone()].to_owned())
            };
            let Some(words) = lines.iter().map(word).collect::<Option<Vec<String>>>() else { break };
            let is_shared = lines.len() > 1 && words.iter().all(|word| masked(word) == masked(&words[0]));
            let is_echo =
                lines.iter().zip(&words).all(|(line, word)| line.words.len() > 1 && line.is_typed(word));
            if !is_shared && !is_echo {
                break;
            }
            label.extend(words_of(&words[0]).filter(|_| is_start && is_shared));
            lines
                .iter_mut()
                .for_each(|line| _ = line.words.remove(if is_start { 0 } else { line.words.len() - 1 }));
        }
    }
    label.join(" ")
}

/// Whether the lines are made from the input's letters, or are too many different ones to be verdicts.
fn is_text(lines: &[Line]) -> bool {
    // Each line is held against the whole input, so a long output is judged by its start.
    let lines = &lines[..lines.len().min(MOST_FACTS)];
    let most =
        |holds: &dyn Fn(&Line) -> bool| lines.iter().filter(|line| holds(line)).count() * 2 > lines.len();
    let has_own_number = |line: &Line| {
        let is_typed = |word: &str| line.run.typed.iter().any(|typed| typed.contains(word));
        line.text().split_whitespace().any(|word| Number::parse(word).is_some() && !is_typed(word))
    };
    let own_words = |line: &Line| {
        let typed = line.run.typed_words();
        Vec::from_iter(words_of(line.text()).filter(|word| !typed.contains(word)))
    };
    let different = BTreeSet::from_iter(lines.iter().map(|line| masked(line.text()))).len();
    let is_varied = different * 2 > lines.len().min(2 * MOST_VERDICTS)
        && most(&|line| line.text().contains(char::is_alphabetic));
    is_varied
        && !most(&has_own_number)
        && !lines.iter().all(|line| line.is_typed(line.text()) && line.run.typed.len() == 1)
        && (most(&|line| is_made_of(line.text(), line.run))
            || BTreeSet::from_iter(lines.iter().map(own_words)).len() > MOST_VERDICTS)
}

/// Whether a text has only the input's letters, or is as long as one of its lines of words.
pub fn is_made_of(text: &str, run: &Printout) -> bool {
    let typed: BTreeSet<char> =
        run.typed.iter().flat_map(|line| line.chars()).flat_map(char::to_lowercase).collect();
    let is_as_long = |line: &String| {
        line.contains(char::is_alphabetic) && line.trim().chars().count() == text.chars().count()
    };
    text.to_lowercase().chars().filter(|c| c.is_alphabetic()).all(|c| typed.contains(&c))
        || run.typed.iter().any(is_as_long)
}
