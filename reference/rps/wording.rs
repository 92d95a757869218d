//! The words for each event: the handout's, where it gives any.

use std::fmt;

use super::event::Event;
use super::rules::{PAPER, ROCK, SCISSORS, Winner};

fn name(choice: i64) -> &'static str {
    match choice {
        ROCK => "Rock",
        PAPER => "Paper",
        SCISSORS => "Scissors",
        _ => "nothing",
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Menu { .. } => {
                (ROCK..=SCISSORS).try_for_each(|choice| writeln!(f, "{choice}. {}", name(choice)))
            }
            Self::AskChoice { .. } => write!(f, "Enter a menu option: "),
            Self::BadChoice | Self::BadAgain | Self::Unreadable => {
                writeln!(f, "You selected an invalid value. Please try again.")
            }
            Self::Selected(choice) => writeln!(f, "You have selected {}", name(choice)),
            Self::Codes { results, order, .. } => {
                [order / 100, order / 10 % 10, order % 10].into_iter().try_for_each(|pick| {
                    writeln!(f, "Against {}: {}", name(pick), results[pick as usize - 1] as i64)
                })
            }
            Self::Round { choice, pick, result, .. } => {
                writeln!(f, "You have selected {}", name(choice))?;
                writeln!(f, "The computer has selected {}", name(pick))?;
                f.write_str(match result {
                    Winner::User => "You win!\n",
                    Winner::Computer => "The computer wins!\n",
                    Winner::Tie => "It is a tie.\n",
                })
            }
            Self::AskAgain { .. } => write!(f, "do you want to play again (enter 1 for yes/0 for no) "),
            Self::Again { .. } => Ok(()),
            Self::Quit => writeln!(f, "Thanks for playing!"),
        }
    }
}
