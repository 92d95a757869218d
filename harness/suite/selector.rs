//! Picks events by name and value: `ask-*|quit round=2.. total=..0,75`.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::values::schema;

/// What a selector can look at.
pub trait Tagged {
    fn tag(&self) -> &str;
    fn number(&self, name: &str) -> Option<i64>;
}

impl Tagged for reference::Event {
    fn tag(&self) -> &str {
        self.tag()
    }

    fn number(&self, name: &str) -> Option<i64> {
        self.value(name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector {
    text: String,
    conditions: Vec<(String, Vec<RangeInclusive<i64>>)>,
    names: Vec<String>,
}

schema!(Selector, {
    "description": "Event names joined by |, each of which may end in *, then conditions such as total=..0,75.",
    "type": "string"
});

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let names =
            words.next().ok_or("expected the name of an event")?.split('|').map(str::to_owned).collect();
        let conditions = words.map(|word| {
            condition(word)
                .ok_or_else(|| format!("`{word}` is no condition: write name=3, name=1..5 or name=..0,9"))
        });
        Ok(Self { conditions: conditions.collect::<Result<_, _>>()?, names, text })
    }
}

fn condition(word: &str) -> Option<(String, Vec<RangeInclusive<i64>>)> {
    let (name, ranges) = word.split_once('=')?;
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = |text: &str| match text.split_once("..") {
        Some((low, high)) => Some(end(low, i64::MIN)?..=end(high, i64::MAX)?),
        None => text.parse().ok().map(|n| n..=n),
    };
    Some((name.to_owned(), ranges.split(',').map(range).collect::<Option<_>>()?))
}

fn fits(name: &str, tag: &str) -> bool {
    name.strip_suffix('*').map_or(name == tag, |start| tag.starts_with(start))
}

impl Selector {
    pub fn matches(&self, event: &impl Tagged) -> bool {
        let holds = |(name, ranges): &(String, Vec<RangeInclusive<i64>>)| {
            event.number(name).is_some_and(|n| ranges.iter().any(|range| range.contains(&n)))
        };
        self.names(event.tag()) && self.conditions.iter().all(holds)
    }

    /// Whether its conditions let one number have this value.
    pub fn allows(&self, name: &str, value: i64) -> bool {
        let mut own = self.conditions.iter().filter(|(own, _)| own == name);
        own.all(|(_, ranges)| ranges.iter().any(|range| range.contains(&value)))
    }

    /// Whether events with this tag can match.
    pub fn names(&self, tag: &str) -> bool {
        self.names.iter().any(|name| fits(name, tag))
    }

    /// Whether the two differ only in their conditions.
    pub fn is_like(&self, other: &Self) -> bool {
        self.names == other.names
    }

    /// The names in its conditions.
    pub fn numbers(&self) -> impl Iterator<Item = &String> {
        self.conditions.iter().map(|(name, _)| name)
    }

    /// The first of its names that fits none of `tags`.
    pub fn unknown(&self, tags: &[&str]) -> Option<&str> {
        self.names.iter().map(String::as_str).find(|name| !tags.iter().any(|tag| fits(name, tag)))
    }
}

/// In a table of selectors, the one with the most conditions comes first.
impl Ord for Selector {
    fn cmp(&self, other: &Self) -> Ordering {
        other.conditions.len().cmp(&self.conditions.len()).then_with(|| self.text.cmp(&other.text))
    }
}

impl PartialOrd for Selector {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Tagged for (&str, i64) {
        fn tag(&self) -> &str {
            self.0
        }

        fn number(&self, name: &str) -> Option<i64> {
            (name == "n").then_some(self.1)
        }
    }

    #[test]
    fn names_and_conditions_all_have_to_fit() {
        let selector = Selector::try_from("ask-*|quit n=..-1,3,5..6".to_owned()).unwrap();
        let fitting: Vec<i64> = (-2..9).filter(|&n| selector.matches(&("ask-more", n))).collect();
        assert_eq!(fitting, [-2, -1, 3, 5, 6]);
        assert!(selector.matches(&("quit", 3)) && !selector.matches(&("quits", 3)));
        assert!(!Selector::try_from("quit other=3".to_owned()).unwrap().matches(&("quit", 3)));
        assert!(Selector::try_from("quit n>3".to_owned()).unwrap_err().contains("`n>3` is no condition"));
    }
}
