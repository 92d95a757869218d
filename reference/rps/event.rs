//! What happens in Rock-Paper-Scissors, with the tags and numbers that suites refer to.

use super::rules::Winner;

/// `results` holds who wins against Rock, Paper and Scissors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Menu { round: i64 },
    AskChoice { round: i64 },
    BadChoice,
    Unreadable,
    Selected(i64),
    Codes { choice: i64, results: [Winner; 3], order: i64 },
    Round { round: i64, choice: i64, last: Option<i64>, pick: i64, result: Winner, results: [Winner; 3] },
    AskAgain { round: i64 },
    BadAgain,
    Again { round: i64 },
    Quit,
}

impl From<Event> for crate::Event {
    fn from(event: Event) -> Self {
        Self(crate::ByGame::Rps(event))
    }
}

impl Event {
    pub fn tag(&self) -> &'static str {
        match self {
            Self::Menu { round: 1 } => "menu",
            Self::Menu { .. } => "menu-again",
            Self::AskChoice { .. } => "ask-choice",
            Self::BadChoice => "bad-choice",
            Self::Unreadable => "unreadable",
            Self::Selected(_) => "selected",
            Self::Codes { .. } => "codes",
            Self::Round { round: 1, .. } => "first-round",
            Self::Round { .. } => "round",
            Self::AskAgain { .. } => "ask-again",
            Self::BadAgain => "bad-again",
            Self::Again { .. } => "again",
            Self::Quit => "quit",
        }
    }

    pub fn value(&self, name: &str) -> Option<i64> {
        use Event::*;
        match (name, *self) {
            ("round", Menu { round } | AskChoice { round } | Round { round, .. }) => Some(round),
            ("round", AskAgain { round } | Again { round }) => Some(round),
            ("choice", Selected(choice) | Codes { choice, .. } | Round { choice, .. }) => Some(choice),
            ("last", Round { last, .. }) => last,
            ("pick", Round { pick, .. }) => Some(pick),
            ("result", Round { result, .. }) => Some(result as i64),
            (_, Codes { results, .. } | Round { results, .. }) => {
                let pick: usize = name.strip_prefix("result-if-")?.parse().ok()?;
                results.get(pick.checked_sub(1)?).map(|&result| result as i64)
            }
            _ => None,
        }
    }
}
