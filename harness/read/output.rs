//! What a program printed after one line, split up once for all who read it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::rows::has_comma_list;
use super::screen;
use super::series::{Part, parts, series};
use super::tokens::{Kind, Token, tokens, tokens_with_commas_apart};
use crate::model::thresholds::{MOST_BYTES, PROMPT_LINES};

/// Stands for some lines by their words, whatever their numbers, marks and spacing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(u64);

/// Where a number stands: the form of its line, and how many numbers come before it there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(Form, usize);

/// A whole number on the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Printed {
    pub value: i64,
    pub slot: Slot,
    /// Where it ends in the text.
    pub end: usize,
    /// It has a minus, or a dash that may be one. After a colon, that is left out of its value.
    pub has_dash: bool,
    /// It is one of many in a list, a table or the axis of a chart.
    pub is_in_series: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Output {
    /// The screen, in lower case.
    pub text: String,
    pub numbers: Vec<Printed>,
    /// The forms of its last line, its last two lines, and so on. Lines of marks alone, such as `>`, don't count.
    pub tails: Vec<Form>,
    /// The forms that its last line would have with one word, two words and so on taken from its start.
    pub line_ends: Vec<Form>,
}

impl Output {
    /// `typed` are lines that the program may repeat, such as a name. A slot only tells whether its line has one.
    pub fn new(bytes: &[u8], typed: &[String]) -> Self {
        let text = screen::text(&bytes[..bytes.len().min(MOST_BYTES)]).to_lowercase();
        let echoes = typed.iter().flat_map(|line| text.match_indices(line.as_str()));
        let echoes: Vec<_> = echoes.map(|(at, line)| at..at + line.len()).collect();
        let (mut rows, mut forms, mut last_words) = (Vec::new(), Vec::<Form>::new(), Vec::new());
        let all = if has_comma_list(&text) { tokens_with_commas_apart(&text) } else { tokens(&text) };
        for line in all.split(|token| token.kind == Kind::LineEnd) {
            let is_own = |token: &&Token| !echoes.iter().any(|echo| echo.contains(&token.span.start));
            let own = parts(&text, line.iter().filter(is_own));
            if own.is_empty() {
                continue;
            }
            last_words.clear();
            last_words.extend(own.iter().rev().map(|part| part.word));
            let form = Form::of(&last_words);
            // A line of bare numbers is known by the line above it, and by the mark after them.
            let bare = own.iter().all(|part| part.number.is_some()).then(|| {
                let mark = line.iter().find(|token| token.span.start >= own[own.len() - 1].end);
                (forms.last(), mark.filter(is_own).map(|it| &text[it.span.clone()]))
            });
            let has_name = !line.iter().all(|token| is_own(&token));
            let place = form.and((bare, has_name));
            let row = Vec::from_iter(own.into_iter().filter(|part| part.number.is_some()));
            rows.extend((!row.is_empty()).then_some((place, row)));
            forms.push(form);
        }
        let padded = forms.iter().rev().copied().chain(std::iter::repeat(Form::default()));
        let tails = padded.take(if forms.is_empty() { 0 } else { PROMPT_LINES }).scan(
            Form::default(),
            |tail, line| {
                *tail = tail.and(line);
                Some(*tail)
            },
        );
        let mut hasher = DefaultHasher::new();
        let line_ends = last_words[..last_words.len().saturating_sub(1)].iter().map(|word| {
            word.hash(&mut hasher);
            Form::default().and(Form(hasher.finish()))
        });
        Self { tails: tails.collect(), line_ends: line_ends.collect(), numbers: printed(&rows), text }
    }

    /// Whether its last line ends with all of the other's.
    pub fn ends_as(&self, other: &Self) -> bool {
        self.tails.first() == other.tails.first()
            || other.tails.first().is_some_and(|it| self.line_ends.contains(it))
    }

    /// One of its numbers as `#`, with the text around it as far as the next numbers on its line.
    pub fn label(&self, number: Printed) -> String {
        let (before, after) = self.text.split_at(number.end);
        let is_limit = |c: char| c.is_ascii_digit() || c == '\n';
        let before = before.trim_end_matches(|c: char| c.is_ascii_digit()).rsplit(is_limit).next();
        format!("{}#{}", before.unwrap_or_default(), after.split(is_limit).next().unwrap_or_default())
    }

    /// The line of one of its numbers.
    pub fn line(&self, number: Printed) -> &str {
        let start = self.text[..number.end].rfind('\n').map_or(0, |at| at + 1);
        self.text[start..].lines().next().unwrap_or_default().trim()
    }

    pub fn words(&self) -> Vec<&str> {
        let words = tokens(&self.text).into_iter().filter(|token| token.kind == Kind::Word);
        words.map(|token| &self.text[token.span]).collect()
    }
}

impl Slot {
    /// Whether it stands in the same line as the other.
    pub fn is_beside(self, other: Self) -> bool {
        self.0 == other.0
    }

    /// Whether it stands further on there.
    pub fn follows(self, other: Self) -> bool {
        self.is_beside(other) && self.1 > other.1
    }
}

impl Form {
    fn of(words: &[&str]) -> Self {
        let mut hasher = DefaultHasher::new();
        words.iter().for_each(|word| word.hash(&mut hasher));
        Self(hasher.finish())
    }

    fn and(self, other: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, other).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The whole numbers of some lines, each of which comes with its form.
fn printed(rows: &[(Form, Vec<Part>)]) -> Vec<Printed> {
    let is_in_series = series(rows);
    let mut numbers = Vec::with_capacity(rows.iter().map(|(_, row)| row.len()).sum());
    for (line, (form, row)) in rows.iter().enumerate() {
        numbers.extend(row.iter().enumerate().filter_map(|(at, part)| {
            let value = part.number.filter(|(_, value)| value.fract() == 0.0)?.1 as i64;
            Some(Printed {
                value,
                slot: Slot(*form, at),
                end: part.end,
                has_dash: part.has_dash,
                is_in_series: is_in_series(line, at),
            })
        }));
    }
    numbers
}

/// A typed line as a program may repeat it among its own words, if it is a name or the like.
pub fn echo(line: &str) -> Option<String> {
    (line.len() > 2 && line.starts_with(char::is_alphabetic)).then(|| line.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Output {
        Output::new(text.as_bytes(), &["abigail".into(), "jim".into()])
    }

    #[test]
    fn a_slot_is_the_words_around_a_number_whatever_was_typed() {
        let (one, other) = (read("Jim has 5 of 9\n"), read("** Abigail has  70 of 2"));
        assert_eq!(one.numbers[0].slot, other.numbers[0].slot);
        assert_ne!(one.numbers[0].slot, one.numbers[1].slot);
        assert_ne!(one.numbers[0].slot, read("CPU has 5 of 9").numbers[0].slot);
    }

    #[test]
    fn a_number_beside_a_name_or_a_mark_is_not_in_the_slot_of_a_bare_one() {
        let numbers = read("5\n7\n+2\nJim: 77\n30 |").numbers;
        assert_eq!([2, 3, 4].map(|at| numbers[at].slot == numbers[1].slot), [true, false, false]);
        assert_ne!(read("+8 pts").numbers[0].slot, read("Jim: 83 pts").numbers[0].slot);
    }

    #[test]
    fn a_comma_is_one_of_thousands_unless_the_text_has_a_list() {
        let values = |text| Vec::from_iter(read(text).numbers.iter().map(|number| number.value));
        assert_eq!([values("1,287 inches"), values("4,129,-7,74")], [vec![1287], vec![4, 129, -7, 74]]);
        assert_eq!(values("jim,2,101"), [2, 101]);
    }

    #[test]
    fn a_bare_number_is_known_by_the_line_above_and_a_bare_prompt_too() {
        let output = read("Total\n7\nBest\n7.0\nnine off, once more, 2.5 left\nBet?\n> ");
        assert_eq!(output.numbers.iter().map(|number| number.value).collect::<Vec<_>>(), [7, 7, 9]);
        assert_ne!(output.numbers[0].slot, output.numbers[1].slot);
        assert_eq!(output.tails[0], read("Bet?").tails[0]);
        assert!(read("> ").tails.is_empty());
    }
}
