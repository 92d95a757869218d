//! The `text` and `exact` comparisons.

use std::ops::Range;

use super::facts::is_near;
use super::{Check, Mark, Matcher, shown_if};
use crate::old_judge::script::Script;
use crate::old_judge::typist::Seen;
use crate::old_judge::window::{Window, plain};
use crate::suite::format::Compare;

/// The unit that is compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Token {
    Byte(u8),
    Char(char),
    /// Kept whole, so that "1 2" is not "12".
    Number(String),
}

impl Matcher<'_> {
    pub(super) fn wording(&self, script: &Script, end: usize, seen: &Seen) -> Vec<Mark> {
        let steps: Vec<Range<usize>> = match script.is_whole() {
            true => std::iter::once(0..script.events.len()).collect(),
            false => (0..=script.step_of(end - 1)).map(|step| script.step(step)).collect(),
        };
        let mark = |(events, window): (Range<usize>, &Window)| Mark {
            event: events.end - 1,
            check: Check::Wording,
            state: shown_if(self.is_worded(script, events, &window.raw)),
        };
        steps.into_iter().zip(&seen.windows).map(mark).collect()
    }

    /// Whether `output` is the text of these events, with anything in the place of those that are free.
    pub fn is_worded(&self, script: &Script, events: Range<usize>, output: &[u8]) -> bool {
        let mut pieces = vec![Vec::new()];
        for event in &script.events[events] {
            if self.suite.free_wording.iter().any(|free| free.matches(event)) {
                pieces.push(Vec::new());
            } else if let Some(piece) = pieces.last_mut() {
                piece.extend(event.text());
            }
        }
        let (output, count) = (self.tokens(output), pieces.len());
        let mut rest = output.as_slice();
        for (at, piece) in pieces.iter().map(|piece| self.tokens(piece)).enumerate() {
            let Some(slack) = rest.len().checked_sub(piece.len()) else { return false };
            let mut starts = (if at + 1 == count { slack } else { 0 })..=(if at == 0 { 0 } else { slack });
            let fits = |&start: &usize| self.are_same(&piece, &rest[start..start + piece.len()]);
            let Some(start) = starts.find(fits) else { return false };
            rest = &rest[start + piece.len()..];
        }
        true
    }

    pub fn are_same(&self, a: &[Token], b: &[Token]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.is_same(a, b))
    }

    fn is_same(&self, a: &Token, b: &Token) -> bool {
        match (a, b) {
            (Token::Number(a), Token::Number(b))
                if self.tolerance() > 0.0 && (a.contains('.') || b.contains('.')) =>
            {
                a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b)| is_near(a, b, self.tolerance()))
            }
            _ => a == b,
        }
    }

    pub fn tokens(&self, bytes: &[u8]) -> Vec<Token> {
        if self.compare == Compare::Exact {
            let is_free = |byte: &&u8| self.suite.free_indentation && matches!(byte, b' ' | b'\t');
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            return lines
                .flat_map(|line| line.iter().skip_while(is_free))
                .map(|&byte| Token::Byte(byte))
                .collect();
        }
        let chars: Vec<char> = plain(bytes).to_lowercase().chars().collect();
        let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(&c) = chars.get(at) {
            let start = at;
            at += 1;
            // Only a tolerance needs the sign to be part of its number.
            let is_sign =
                c == '-' && self.tolerance() > 0.0 && is_digit(at) && !(start > 0 && is_digit(start - 1));
            if c.is_ascii_digit() || is_sign {
                while is_digit(at)
                    || chars.get(at) == Some(&'.') && is_digit(at + 1) && !chars[start..at].contains(&'.')
                {
                    at += 1;
                }
                tokens.push(Token::Number(chars[start..at].iter().collect()));
            } else if !c.is_whitespace() {
                tokens.push(Token::Char(c));
            }
        }
        tokens
    }
}
