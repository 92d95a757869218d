//! What happens in Gehntoo, with the tags and numbers that suites refer to.

use std::sync::Arc;

use super::input::{BadBet, HIGHEST_BET};
use super::rules::{Outcome, Side};

/// An event, with the state of the game after it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub kind: Kind,
    pub table: Table,
}

/// What anyone watching the game knows. Arrays are indexed by side.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    pub name: Arc<str>,
    pub net: i64,
    pub game: i64,
    pub round: i64,
    pub bet: i64,
    pub totals: [i64; 2],
    pub wins: [i64; 2],
    /// How many throws the last turn had.
    pub throws: [i64; 2],
}

/// In a prompt, `again` says that the line before was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Welcome,
    AskName { again: bool },
    BadName,
    Name,
    AskSeed { again: bool },
    BadSeed,
    Seed(i64),
    AskNet { again: bool },
    BadNet,
    Net { shown: bool },
    NewGame { start: i64, winner: Option<Side> },
    AskBet { again: bool },
    BadBet(BadBet),
    Bet,
    LowThrow { side: Side, height: i64, shown: bool, first: bool },
    AskThrow,
    BadAnswer,
    Turn { side: Side, outcome: Outcome, height: Option<i64>, shown: bool, change: i64 },
    Won(Side),
    AskReplay { winner: Side, again: bool },
    Quit(Side),
    OutOfChances(Side),
    Stopped,
    Statistics { wins: [i64; 2], by_choice: bool },
}

impl From<Event> for crate::Event {
    fn from(event: Event) -> Self {
        Self(crate::ByGame::Gehntoo(event))
    }
}

impl Kind {
    pub fn tag(self) -> &'static str {
        use {Outcome::*, Side::*};
        match self {
            Kind::Welcome => "welcome",
            Kind::AskName { .. } => "ask-name",
            Kind::BadName => "bad-name",
            Kind::Name => "name",
            Kind::AskSeed { .. } => "ask-seed",
            Kind::BadSeed => "bad-seed",
            Kind::Seed(_) => "seed",
            Kind::AskNet { .. } => "ask-net",
            Kind::BadNet => "bad-net",
            Kind::Net { .. } => "net",
            Kind::NewGame { .. } => "new-game",
            Kind::AskBet { .. } => "ask-bet",
            Kind::BadBet(BadBet::NoNumber) | Kind::BadAnswer => "unreadable",
            Kind::BadBet(BadBet::OutOfRange) => "bad-bet",
            Kind::BadBet(BadBet::AboveTotal) => "bet-above-total",
            Kind::Bet => "bet",
            Kind::LowThrow { side: Player, .. } => "player-low",
            Kind::LowThrow { side: Computer, .. } => "computer-low",
            Kind::AskThrow => "ask-throw",
            Kind::Turn { side, outcome, .. } => match (side, outcome) {
                (Player, Over) => "player-over",
                (Player, Under) => "player-under",
                (Player, RethrowOver) => "player-rethrow-over",
                (Player, RethrowUnder) => "player-rethrow-under",
                (_, Declined) => "player-declines",
                (Computer, Over) => "computer-over",
                (Computer, Under) => "computer-under",
                (Computer, RethrowOver) => "computer-rethrow-over",
                (Computer, RethrowUnder) => "computer-rethrow-under",
            },
            Kind::Won(Player) => "won-by-player",
            Kind::Won(Computer) => "won-by-computer",
            Kind::AskReplay { .. } => "ask-replay",
            Kind::Quit(_) => "quit",
            Kind::OutOfChances(_) => "out-of-chances",
            Kind::Stopped => "stopped",
            Kind::Statistics { .. } => "statistics",
        }
    }
}

impl Event {
    pub fn value(&self, name: &str) -> Option<i64> {
        let table = &self.table;
        let height = match self.kind {
            Kind::LowThrow { height, .. } => Some(height),
            Kind::Turn { height, .. } => height,
            _ => None,
        };
        match (name, self.kind) {
            ("height", Kind::Turn { shown: false, .. } | Kind::LowThrow { shown: false, .. }) => None,
            ("height", _) => height,
            ("margin", _) => Some(height? - table.net),
            ("half", _) => Some(2 * height? - table.net),
            ("change", Kind::Turn { change, .. }) => (change != 0).then_some(change),
            ("inches", Kind::Net { shown: true }) => Some(table.net),
            ("seed", Kind::Seed(seed)) => Some(seed),
            ("throws", Kind::Won(side)) => Some(table.throws[side as usize]),
            ("again", Kind::AskName { again } | Kind::AskNet { again }) => Some(again.into()),
            ("most", _) => Some(table.totals[0].min(HIGHEST_BET)),
            ("by-choice", Kind::Statistics { by_choice, .. }) => Some(by_choice.into()),
            ("winner", Kind::NewGame { winner, .. }) => Some(winner? as i64),
            ("bet", _) => Some(table.bet),
            ("net", _) => Some(table.net),
            ("game", _) => Some(table.game),
            ("round", _) => Some(table.round),
            ("player-total", _) => Some(table.totals[0]),
            ("computer-total", _) => Some(table.totals[1]),
            ("player-wins", Kind::Statistics { wins, .. }) => Some(wins[0]),
            ("computer-wins", Kind::Statistics { wins, .. }) => Some(wins[1]),
            ("player-wins", _) => Some(table.wins[0]),
            ("computer-wins", _) => Some(table.wins[1]),
            (
                "winner",
                Kind::Quit(side) | Kind::OutOfChances(side) | Kind::AskReplay { winner: side, .. },
            ) => Some(side as i64),
            _ => None,
        }
    }
}
