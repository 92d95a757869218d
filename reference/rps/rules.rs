//! Who wins a round, and what the computer plays.

use super::flags::{F, Flags};

pub const ROCK: i64 = 1;
pub const PAPER: i64 = 2;
pub const SCISSORS: i64 = 3;

/// The handout's codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    User = 0,
    Computer = 1,
    Tie = 2,
}

pub fn what_beats(choice: i64) -> i64 {
    choice.rem_euclid(3) + 1
}

pub fn winner(user: i64, computer: i64, flags: &Flags) -> Winner {
    match flags.first(&[F::TieIsLoss, F::TieIsWin]) {
        _ if user != computer && (user == what_beats(computer)) != flags.on(F::WinnerSwapped) => Winner::User,
        _ if user != computer => Winner::Computer,
        Some(F::TieIsLoss) => Winner::Computer,
        Some(_) => Winner::User,
        None => Winner::Tie,
    }
}

/// The computer's pick against `user`. `last` holds the user's and its own of the round before.
pub fn pick(user: i64, last: Option<(i64, i64)>, flags: &Flags) -> i64 {
    let Some((users, own)) = last else {
        return match flags.first(&[F::FirstRock, F::FirstPaper, F::FirstScissors]) {
            Some(F::FirstPaper) => PAPER,
            Some(F::FirstScissors) => SCISSORS,
            _ => ROCK,
        };
    };
    match () {
        () if flags.on(F::ComputerCopies) => users,
        () if flags.on(F::ComputerPlaysLoser) => what_beats(what_beats(users)),
        () if flags.on(F::ComputerNeverChanges) => own,
        () if flags.on(F::ComputerBeatsItself) => what_beats(own),
        () if flags.on(F::ComputerPeeks) => what_beats(user),
        () => what_beats(users),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rps::parse_flags;

    #[test]
    fn the_nine_pairs_and_the_hannah_rule() {
        use Winner::*;
        let flags = parse_flags(&[]).unwrap();
        let all = [ROCK, PAPER, SCISSORS];
        let table = all.map(|user| all.map(|computer| winner(user, computer, &flags)));
        assert_eq!(table, [[Tie, Computer, User], [User, Tie, Computer], [Computer, User, Tie]]);
        assert_eq!(all.map(|last| pick(ROCK, Some((last, ROCK)), &flags)), [PAPER, SCISSORS, ROCK]);
    }
}
