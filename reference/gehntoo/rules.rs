//! What a throw is worth, and when a game and a run are over.

use super::flags::{F, Flags};

pub const STARTING_POINTS: i64 = 75;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Player,
    Computer,
}

/// How a turn ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Over,
    Under,
    RethrowOver,
    RethrowUnder,
    Declined,
}

/// How a throw ends the turn, and whether it is low enough for another instead.
pub fn outcome(side: Side, height: i64, net: i64, second: bool, flags: &Flags) -> (Outcome, bool) {
    let on = |players, computers| flags.on(if side == Side::Player { players } else { computers });
    let tie_is_over = match second {
        false => on(F::PlayerTieOver, F::ComputerTieOver),
        true => on(F::PlayerRethrowTieOver, F::ComputerRethrowTieOver),
    };
    if height > net || height == net && tie_is_over {
        return (if second { Outcome::RethrowOver } else { Outcome::Over }, false);
    }
    let divisor =
        flags.number(if side == Side::Player { F::PlayerHalfDivisor } else { F::ComputerHalfDivisor });
    let low = match () {
        () if on(F::PlayerNeverOffered, F::ComputerNeverRethrows) => false,
        () if on(F::PlayerAlwaysOffered, F::ComputerAlwaysRethrows) => true,
        () if on(F::PlayerHalfTruncated, F::ComputerHalfTruncated) => height < net / 2,
        () if on(F::PlayerHalfInclusive, F::ComputerHalfInclusive) => 2 * height <= net,
        () if on(F::PlayerHalfReversed, F::ComputerHalfReversed) => 2 * height > net,
        () => divisor.map_or(2 * height < net, |divisor| height < net / divisor.max(1)),
    };
    match second {
        false => (Outcome::Under, low),
        true => (Outcome::RethrowUnder, low && on(F::PlayerThirdThrow, F::ComputerThirdThrow)),
    }
}

/// Whether the player gets the second throw, on this answer to the offer.
pub fn throws_again(yes: bool, flags: &Flags) -> bool {
    let is_misread =
        flags.on(F::OfferSwapped) || flags.on(if yes { F::OfferYesIgnored } else { F::DeclineIgnored });
    yes != is_misread
}

/// The change that is announced, and the change that is made.
pub fn change(side: Side, outcome: Outcome, bet: i64, flags: &Flags) -> (i64, i64) {
    use {Outcome::*, Side::*};
    let (points, both, total) = match (side, outcome) {
        (Player, Over) if flags.on(F::PlayerOverAdds) => return (bet, bet),
        (_, Declined) if flags.on(F::DeclineAddsTwo) => return (2, 2),
        (_, Declined) if flags.on(F::DeclineDeducts) => return (-bet, -bet),
        (Player, Over) => (-bet, F::PlayerOverPoints, F::PlayerOverTotal),
        (Player, Under) => (2, F::PlayerUnderPoints, F::PlayerUnderTotal),
        (Player, RethrowOver) => (-bet, F::PlayerRethrowOverPoints, F::PlayerRethrowOverTotal),
        (Player, RethrowUnder) => (4, F::PlayerRethrowUnderPoints, F::PlayerRethrowUnderTotal),
        (_, Declined) => (bet, F::DeclinePoints, F::DeclineTotal),
        (Computer, Over) => (-9, F::ComputerOverPoints, F::ComputerOverTotal),
        (Computer, Under) => (4, F::ComputerUnderPoints, F::ComputerUnderTotal),
        (Computer, RethrowOver) => (-7, F::ComputerRethrowOverPoints, F::ComputerRethrowOverTotal),
        (Computer, RethrowUnder) => (6, F::ComputerRethrowUnderPoints, F::ComputerRethrowUnderTotal),
    };
    let announced = flags.number(both).unwrap_or(points);
    (announced, flags.number(total).unwrap_or(announced))
}

pub fn has_won(side: Side, total: i64, flags: &Flags) -> bool {
    match side {
        Side::Player if flags.on(F::PlayerNeedsBelowZero) => total < 0,
        Side::Computer if flags.on(F::ComputerNeedsBelowZero) => total < 0,
        Side::Computer if flags.on(F::ComputerNeedsZero) => total == 0,
        _ => total <= 0,
    }
}

/// Whether the run is over, now that `winner` has won. `wins` is indexed by side.
pub fn chances_used_up(winner: Side, wins: [i64; 2], flags: &Flags) -> bool {
    let uncounted = if winner == Side::Player { F::ChancesComputerOnly } else { F::ChancesPlayerOnly };
    if flags.on(F::ChancesUnlimited) || flags.on(uncounted) {
        return false;
    }
    let (own, games) = (wins[winner as usize], wins[0] + wins[1]);
    match flags.first(&[
        F::ChancesWins,
        F::ChancesGames,
        F::FourthWin,
        F::ThirdWin,
        F::ThreeGames,
        F::FourGames,
    ]) {
        Some(F::ChancesWins) => Some(own) >= flags.number(F::ChancesWins),
        Some(F::ChancesGames) => Some(games) >= flags.number(F::ChancesGames),
        Some(F::ThirdWin) => own >= 3,
        Some(F::ThreeGames) => games >= 3,
        Some(F::FourGames) => games >= 4,
        _ => own >= 4,
    }
}
