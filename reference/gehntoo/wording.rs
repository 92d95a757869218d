//! The words for each event: those of the handout's sample, wherever it shows the event.

use std::fmt;

use super::event::{Event, Kind};
use super::rules::{Outcome, Side};

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let table = &self.table;
        let name = |side| if side == Side::Player { &*table.name } else { "Computer" };
        match self.kind {
            Kind::Name | Kind::Net { shown: false } | Kind::Stopped => Ok(()),
            Kind::Welcome => writeln!(f, "Welcome to the Gehntoo game"),
            Kind::AskName { again: false } => write!(f, "Enter your name "),
            Kind::BadName => write!(f, "Invalid name, "),
            Kind::AskName { again: true } => write!(f, "please enter up to 7 letters or spaces "),
            Kind::AskSeed { again: false } => {
                write!(f, "Enter a seed value to use in the range of [1-99999] ")
            }
            Kind::BadSeed => write!(f, "Invalid seed, "),
            Kind::AskSeed { again: true } => {
                write!(f, "please enter a new seed value in the range [1-99999] ")
            }
            Kind::Seed(seed) => writeln!(f, "Seed value to use is {seed}"),
            Kind::AskNet { again: false } => {
                write!(
                    f,
                    "Enter the height of the net in feet and inches [xxft xxin] where xx must be [1-99] "
                )
            }
            Kind::BadNet => write!(f, "Invalid height, "),
            Kind::AskNet { again: true } => write!(f, "please enter [xxft xxin] where xx must be [1-99] "),
            Kind::Net { shown: true } => writeln!(f, "Height of the net: {} inches", table.net),
            Kind::NewGame { start, .. } => writeln!(f, "Each player is starting with {start} points"),
            Kind::AskBet { again: false } => {
                write!(f, "{}'s turn. How much would you like to bet towards your throw? ", table.name)
            }
            Kind::BadBet(_) => write!(
                f,
                "your bet was not within the valid range of [1, 11] or you attempted to bet more points than you \
                 currently have. "
            ),
            Kind::AskBet { again: true } => write!(f, "Please enter a valid bet: "),
            Kind::Bet => writeln!(f, "bet {} points", table.bet),
            Kind::LowThrow { side, height, shown, first } => {
                if side == Side::Computer && first {
                    writeln!(f, "Computer's turn")?;
                }
                if shown {
                    write!(f, "Ball height: {height} inches, ")?;
                }
                match side {
                    Side::Player => Ok(()),
                    Side::Computer => writeln!(f, "ball is below the net, throwing once more"),
                }
            }
            Kind::AskThrow => write!(f, "Throw again? Type Y or N: "),
            Kind::BadAnswer => write!(f, "That is neither. "),
            Kind::Turn { side, outcome, height, shown, change } => {
                if side == Side::Computer && matches!(outcome, Outcome::Over | Outcome::Under) {
                    writeln!(f, "Computer's turn")?;
                }
                if let Some(height) = height.filter(|_| shown) {
                    let over = matches!(outcome, Outcome::Over | Outcome::RethrowOver);
                    let place = if over { "over" } else { "below" };
                    writeln!(f, "Ball height: {height} inches, the ball is {place} the net")?;
                }
                if change != 0 {
                    writeln!(
                        f,
                        "{} {} points",
                        if change < 0 { "Deducting" } else { "Adding" },
                        change.abs()
                    )?;
                }
                writeln!(f, "{} now has {} points", name(side), table.totals[side as usize])
            }
            Kind::Won(side) => writeln!(f, "{} has won the current game, congratulations!", name(side)),
            Kind::AskReplay { winner, again: false } => {
                write!(f, "Would you like to play again {}? Type Y or N: ", name(winner))
            }
            Kind::AskReplay { again: true, .. } => write!(f, "Type Y or N: "),
            Kind::Quit(side) => writeln!(f, "{} chose not to play again. Thanks for playing!", name(side)),
            Kind::OutOfChances(side) => {
                writeln!(f, "{} has no more chances. Thanks for playing!", name(side))
            }
            Kind::Statistics { wins: [player, computer], .. } => {
                writeln!(f, "Printing out game statistics now:")?;
                writeln!(f, "{} won a total of {player} time(s)", table.name)?;
                writeln!(f, "Computer won a total of {computer} time(s)")
            }
        }
    }
}
