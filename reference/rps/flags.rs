//! The readings and mistakes of Rock-Paper-Scissors.

crate::flags::declare! {
    readings {
        FirstRock "first-rock" "The computer starts with Rock (default)",
        FirstPaper "first-paper" "The computer starts with Paper",
        FirstScissors "first-scissors" "The computer starts with Scissors",
        Order "order=" "rps-2 tries the computer's choices in this order, such as 321 (default 123)",
    }
    mistakes {
        NoMenu "no-menu" "Shows no menu",
        MenuOnce "menu-once" "Shows the menu in the first round only",
        ChoiceZeroAllowed "choice-zero-allowed" "Takes the choice 0",
        ChoiceFourAllowed "choice-four-allowed" "Takes the choice 4",
        ChoiceUnchecked "choice-unchecked" "Takes any number as a choice",
        ChoiceCheckedOnce "choice-checked-once" "Takes any second choice",
        ChoiceReadTwice "choice-read-twice" "Asks for each choice twice, and plays the second",
        SelectionShifted "selection-shifted" "Names the choice after the one that was made",
        WinnerSwapped "winner-swapped" "Gives each win to the other side",
        TieIsLoss "tie-is-loss" "Gives a tie to the computer",
        TieIsWin "tie-is-win" "Gives a tie to the user",
        ComputerCopies "computer-copies" "The computer repeats the user's last choice",
        ComputerPlaysLoser "computer-plays-loser" "The computer plays what loses to the user's last choice",
        ComputerNeverChanges "computer-never-changes" "The computer keeps its first pick",
        ComputerBeatsItself "computer-beats-itself" "The computer plays what beats its own last pick",
        ComputerPeeks "computer-peeks" "The computer plays what beats the user's present choice",
        RoundsLimit "rounds-limit=" "Ends after N rounds",
        NeverStops "never-stops" "Plays another round after 0",
        OtherIsYes "other-is-yes" "Takes any number but 0 as yes",
        OtherIsNo "other-is-no" "Takes any number but 1 as no",
        AgainByLetters "again-by-letters" "Wants y or n for another round",
        AgainByCapitals "again-by-capitals" "Wants Y or N for another round",
        AsksTwice "asks-twice" "Asks about another round a second time after 1",
        TwoIsYes "two-is-yes" "Takes 2 as yes",
    }
}

pub fn parse_flags(given: &[&str]) -> Result<Flags, String> {
    let flags = Flags::parse(FLAGS, given)?;
    match flags.number(F::Order) {
        None | Some(123 | 132 | 213 | 231 | 312 | 321) => Ok(flags),
        Some(_) => Err("`order` takes the digits 1, 2 and 3, each once, such as 321".to_owned()),
    }
}
