//! The numbers of a text in rows, each with the words that label it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::tokens::{Kind, Number, Token, tokens, tokens_with_commas_apart};

/// The words around a row on its line, in lower case. A bare row under a heading has the heading's.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    pub before: String,
    pub after: String,
}

/// Numbers on one line, with no words between them but "and" and "or".
#[derive(Debug, Clone)]
pub struct Row {
    pub label: Label,
    /// Each with its bytes in the text.
    pub numbers: Vec<(Number, Range<usize>)>,
    /// Where the words before it start.
    pub start: usize,
    /// Its line holds nothing else.
    pub is_alone: bool,
}

impl Label {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.before.split(' ').chain(self.after.split(' ')).filter(|word| word.contains(char::is_alphabetic))
    }
}

/// Whether a text has a comma that cannot be one of thousands, between two numbers or as in `jim,2,101`.
pub fn has_comma_list(text: &str) -> bool {
    // Most commas have a space after them, and those texts need not be split up.
    let may_have = text.split(',').skip(1).any(|rest| !rest.starts_with(char::is_whitespace));
    let found = if may_have { tokens(text) } else { Vec::new() };
    found.windows(3).any(|it| {
        let is_row = it[0].number().is_some() || text[it[2].span.clone()].contains(',');
        is_row && it[2].number().is_some() && &text[it[0].span.end..it[2].span.start] == ","
    })
}

/// Labels leave out the words in `typed`, which change from run to run.
pub fn rows(text: &str, commas_apart: bool, typed: &BTreeSet<String>) -> Vec<Row> {
    let all = if commas_apart { tokens_with_commas_apart(text) } else { tokens(text) };
    let reader = Reader { text, typed };
    let (mut rows, mut heading) = (Vec::new(), String::new());
    for line in all.split(|token| token.kind == Kind::LineEnd) {
        let mut own = reader.line(line);
        if line.iter().any(|token| token.kind == Kind::Word) {
            let is_heading = own.is_empty() && line.last().is_some_and(|last| reader.written(last) == ":");
            heading = if is_heading { reader.words(line) } else { String::new() };
        } else if let Some(first) = own.first_mut() {
            first.label.before.clone_from(&heading);
        }
        rows.append(&mut own);
    }
    rows
}

struct Reader<'a> {
    text: &'a str,
    typed: &'a BTreeSet<String>,
}

impl Reader<'_> {
    fn written(&self, token: &Token) -> &str {
        &self.text[token.span.clone()]
    }

    fn words(&self, tokens: &[Token]) -> String {
        let words =
            tokens.iter().filter(|it| it.kind == Kind::Word).map(|it| self.written(it).to_lowercase());
        Vec::from_iter(words.filter(|word| word != "and" && !self.typed.contains(word))).join(" ")
    }

    /// The places where one clause ends and words of another follow.
    fn stops<'t>(&'t self, gap: &'t [Token]) -> impl DoubleEndedIterator<Item = usize> + 't {
        let last_word = gap.iter().rposition(|token| token.kind == Kind::Word).unwrap_or(0);
        let stops = [",", ".", ";", ":", "!", "?", "|", ">", "-", "and"];
        (0..last_word).filter(move |&at| stops.contains(&self.written(&gap[at])))
    }

    /// Whether what stands between two numbers leaves them in one row.
    fn joins(&self, gap: &[Token], between: &str) -> bool {
        let joins = |token: &Token| match self.written(token) {
            "and" | "or" => true,
            "=" | ":" | ">" | "/" | "→" => false,
            _ => token.kind == Kind::Mark,
        };
        between == ":" || gap.iter().all(joins)
    }

    fn line(&self, line: &[Token]) -> Vec<Row> {
        // "INF" on a line of its own is a message.
        let is_message = matches!(line, [only] if only.number().is_some_and(|it| !it.value.is_finite()));
        let mut rows: Vec<Row> = Vec::new();
        let (mut from, mut labels_follow) = (0, false);
        for (at, token) in line.iter().enumerate().filter(|_| !is_message) {
            let Some(number) = token.number() else { continue };
            let (gap, number) = (&line[from..at], (number.clone(), token.span.clone()));
            let between =
                &self.text[line[from.saturating_sub(1)].span.end.min(token.span.start)..token.span.start];
            from = at + 1;
            let mut label = Label::default();
            let mut own = &gap[self.stops(gap).next_back().map_or(0, |stop| stop + 1)..];
            let points = gap.last().is_some_and(|last| matches!(self.written(last), "=" | ":"));
            match rows.last_mut() {
                None => {
                    let last = line.iter().rfind(|token| token.kind != Kind::Mark);
                    labels_follow =
                        self.words(gap).is_empty() && last.is_some_and(|it| it.kind == Kind::Word);
                }
                Some(row) if self.joins(gap, between) => {
                    row.numbers.push(number);
                    continue;
                }
                Some(row) if self.words(gap).is_empty() => {
                    label.before =
                        format!("{} {}", row.label.before, between.trim_matches([' ', '$', '(', '[']));
                }
                Some(row) => {
                    let ends_clause =
                        gap.last().is_some_and(|last| matches!(self.written(last), "," | "and"));
                    let is_trailing = ends_clause || labels_follow && !points;
                    match self.stops(gap).next() {
                        Some(stop) => row.label.after = self.words(&gap[..stop]),
                        None if is_trailing => (row.label.after, own) = (self.words(gap), &[]),
                        None => {}
                    }
                }
            }
            label.before += &self.words(own);
            let start = own.first().unwrap_or(token).span.start;
            rows.push(Row { label, numbers: vec![number], start, is_alone: false });
        }
        let is_alone = rows.len() == 1 && line.iter().all(|token| token.kind != Kind::Word);
        if let Some(row) = rows.last_mut() {
            let gap = &line[from..];
            row.label.after = self.words(&gap[..self.stops(gap).next().unwrap_or(gap.len())]);
            row.is_alone = is_alone;
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let shown = |row: Row| {
            let values = Vec::from_iter(row.numbers.iter().map(|(number, _)| number.value));
            format!("{}{values:?}{}", row.label.before, row.label.after)
        };
        rows(text, has_comma_list(text), &["al".to_owned()].into()).into_iter().map(shown).collect()
    }

    #[test]
    fn each_word_labels_the_number_of_its_clause() {
        assert_eq!(read("Low 3 High 9"), ["low[3.0]", "high[9.0]"]);
        assert_eq!(read("3 evens 9 odds"), ["[3.0]evens", "[9.0]odds"]);
        assert_eq!(read("12 half of 12 is 6."), ["[12.0]", "half of[12.0]", "is[6.0]"]);
        assert_eq!(read("Choice: Al has 3 evens and 9 odds. Bye"), ["has[3.0]evens", "[9.0]odds"]);
        assert_eq!(read("Totals:\n1\n2\nDone\n3"), ["totals[1.0]", "totals[2.0]", "[3.0]"]);
    }

    #[test]
    fn a_row_ends_at_a_word_or_a_result() {
        assert_eq!(read("has 28, 30 or 31 days"), ["has[28.0, 30.0, 31.0]days"]);
        assert_eq!(read("Sum of 3, 4 = 7"), ["sum of[3.0, 4.0]", "sum of =[7.0]"]);
        assert_eq!(read("01:06:40\n5,10,200"), ["[1.0, 6.0, 40.0]", "[5.0, 10.0, 200.0]"]);
    }
}
