//! Gehntoo's order of play: which prompt follows which.

mod event;
mod flags;
mod input;
mod rules;
#[cfg(test)]
mod tests;
mod thrower;
mod wording;

pub use event::Event;
use event::{Kind, Table};
use flags::F;
pub use flags::{FLAGS, Flags};
use rules::{Outcome, STARTING_POINTS, Side};
use thrower::Thrower;

/// Ends a turn that a mistaken rule would let go on for ever.
const MOST_THROWS: usize = 20;

type Emit<'a> = &'a mut dyn FnMut(Event);

#[derive(Debug, Clone)]
pub struct Session {
    flags: Flags,
    table: Table,
    /// The prompt that waits for a line; `None` once the run is over.
    prompt: Option<Kind>,
    thrower: Option<Thrower>,
    /// The computer's next throw, where a mistake draws it ahead of time.
    drawn_early: Option<i64>,
}

impl Session {
    pub fn start(flags: Flags, out: Emit) -> Self {
        let mut session =
            Self { flags, table: Table::default(), prompt: None, thrower: None, drawn_early: None };
        if !session.flags.on(F::NoWelcome) {
            session.emit(Kind::Welcome, out);
        }
        session.ask(Kind::AskName { again: false }, out);
        session
    }

    pub fn is_over(&self) -> bool {
        self.prompt.is_none()
    }

    pub fn feed(&mut self, line: &str, out: Emit) {
        match self.prompt.take() {
            Some(Kind::AskName { again }) => match input::name(line, again, &self.flags) {
                Some(name) => {
                    self.table.name = name.into();
                    self.reply(Kind::Name, Kind::AskSeed { again: false }, out);
                }
                None => self.reply(Kind::BadName, Kind::AskName { again: true }, out),
            },
            Some(Kind::AskSeed { again }) => match input::seed(line, again, &self.flags) {
                Some(seed) => {
                    self.thrower = Some(Thrower::new(seed, &self.flags));
                    self.reply(Kind::Seed(seed), Kind::AskNet { again: false }, out);
                }
                None => self.reply(Kind::BadSeed, Kind::AskSeed { again: true }, out),
            },
            Some(Kind::AskNet { .. }) => match input::net(line, &self.flags) {
                Some(net) => {
                    self.table.net = net;
                    self.emit(Kind::Net { shown: !self.flags.on(F::NetHidden) }, out);
                    self.new_game(None, out);
                }
                None => self.reply(Kind::BadNet, Kind::AskNet { again: true }, out),
            },
            Some(Kind::AskBet { again }) => {
                match input::bet(line, self.table.totals[0], again, &self.flags) {
                    Ok(bet) => self.bet(bet, out),
                    Err(why) => self.reply(Kind::BadBet(why), Kind::AskBet { again: true }, out),
                }
            }
            Some(Kind::AskThrow) => match input::yes_or_no(line) {
                Some(yes) if rules::throws_again(yes, &self.flags) => self.player_throws(true, out),
                Some(_) => self.end_player_turn(Outcome::Declined, None, out),
                None => self.reply(Kind::BadAnswer, Kind::AskThrow, out),
            },
            Some(Kind::AskReplay { winner, .. }) => match input::yes_or_no(line) {
                Some(yes) => self.replay(winner, yes, out),
                None => self.reply(Kind::BadAnswer, Kind::AskReplay { winner, again: true }, out),
            },
            _ => {}
        }
    }

    fn emit(&self, kind: Kind, out: Emit) {
        out(Event { kind, table: self.table.clone() });
    }

    fn ask(&mut self, prompt: Kind, out: Emit) {
        self.emit(prompt, out);
        self.prompt = Some(prompt);
    }

    fn reply(&mut self, reply: Kind, prompt: Kind, out: Emit) {
        self.emit(reply, out);
        self.ask(prompt, out);
    }

    fn throw(&mut self) -> i64 {
        self.thrower.as_mut().map_or(0, |thrower| thrower.throw(self.table.net, &self.flags))
    }

    fn reseed_if(&mut self, wanted: bool) {
        if let Some(thrower) = self.thrower.as_mut().filter(|_| wanted) {
            thrower.reseed();
        }
    }

    fn new_game(&mut self, last_winner: Option<Side>, out: Emit) {
        let kept = last_winner.and(self.flags.first(&[
            F::PointsKept,
            F::PointsKeptPlaysOn,
            F::ComputerPointsKept,
            F::PlayerPointsKept,
        ]));
        let start = self.flags.number(F::StartingPoints).unwrap_or(STARTING_POINTS);
        match kept {
            None => self.table.totals = [start; 2],
            Some(F::ComputerPointsKept) => self.table.totals[0] = start,
            Some(F::PlayerPointsKept) => self.table.totals[1] = start,
            Some(_) => {}
        }
        self.table.game += 1;
        self.table.round = 0;
        self.reseed_if(self.flags.first(&[F::RunOn, F::Reseed]) == Some(F::Reseed));
        self.emit(Kind::NewGame, out);
        match last_winner {
            Some(winner) if kept == Some(F::PointsKept) => return self.win(winner, out),
            Some(Side::Computer) if self.flags.on(F::WinnerStarts) => self.computer_turn(out),
            _ => {}
        }
        self.next_round(out);
    }

    fn next_round(&mut self, out: Emit) {
        self.table.round += 1;
        self.ask(Kind::AskBet { again: false }, out);
    }

    fn bet(&mut self, bet: i64, out: Emit) {
        self.table.bet = bet;
        self.emit(Kind::Bet, out);
        self.reseed_if(self.flags.on(F::SeededEachRound));
        self.drawn_early = self.flags.on(F::ComputerDrawsFirst).then(|| self.throw());
        self.player_throws(false, out);
    }

    fn player_throws(&mut self, second: bool, out: Emit) {
        let height = self.throw();
        if !second && self.flags.on(F::ComputerDrawsEarly) {
            self.drawn_early = Some(self.throw());
        }
        if let Some(outcome) = rules::outcome(Side::Player, height, self.table.net, second, &self.flags) {
            return self.end_player_turn(outcome, Some(height), out);
        }
        let shown = !self.flags.on(F::PlayerLowHidden);
        self.emit(Kind::LowThrow { side: Side::Player, height, shown, first: !second }, out);
        if self.flags.on(F::OfferNotRead) {
            self.end_player_turn(Outcome::Declined, None, out);
        } else {
            self.ask(Kind::AskThrow, out);
        }
    }

    fn end_player_turn(&mut self, outcome: Outcome, height: Option<i64>, out: Emit) {
        self.score(Side::Player, outcome, height, out);
        if !self.has_won(Side::Player) || self.flags.on(F::ComputerThrowsAfterWin) {
            self.computer_turn(out);
        }
        match [Side::Player, Side::Computer].into_iter().find(|&side| self.has_won(side)) {
            Some(winner) => self.win(winner, out),
            None => self.next_round(out),
        }
    }

    fn computer_turn(&mut self, out: Emit) {
        for second in (0..MOST_THROWS).map(|throws| throws > 0) {
            let height = self.drawn_early.take().unwrap_or_else(|| self.throw());
            if let Some(outcome) = rules::outcome(Side::Computer, height, self.table.net, second, &self.flags)
            {
                return self.score(Side::Computer, outcome, Some(height), out);
            }
            let shown = !self.flags.on(F::ComputerLowHidden);
            self.emit(Kind::LowThrow { side: Side::Computer, height, shown, first: !second }, out);
        }
    }

    fn score(&mut self, side: Side, outcome: Outcome, height: Option<i64>, out: Emit) {
        let (change, made) = rules::change(side, outcome, self.table.bet, &self.flags);
        self.table.totals[side as usize] += made;
        let second = matches!(outcome, Outcome::RethrowOver | Outcome::RethrowUnder);
        self.table.throws[side as usize] = 1 + i64::from(second);
        let hidden = if side == Side::Player { F::PlayerRethrowHidden } else { F::ComputerRethrowHidden };
        let shown = !(second && self.flags.on(hidden));
        self.emit(Kind::Turn { side, outcome, height, shown, change }, out);
    }

    fn has_won(&self, side: Side) -> bool {
        rules::has_won(side, self.table.totals[side as usize], &self.flags)
    }

    fn win(&mut self, winner: Side, out: Emit) {
        self.table.wins[winner as usize] += 1;
        self.emit(Kind::Won(winner), out);
        if self.flags.on(F::NeverAsks) {
            self.finish(Kind::Stopped, winner, out);
        } else if rules::chances_used_up(winner, self.table.wins, &self.flags) && !self.flags.on(F::AskLast) {
            self.finish(Kind::OutOfChances(winner), winner, out);
        } else {
            self.ask(Kind::AskReplay { winner, again: false }, out);
        }
    }

    fn replay(&mut self, winner: Side, yes: bool, out: Emit) {
        if !(yes || self.flags.on(F::ReplayNoIgnored)) || self.flags.on(F::ReplayYesIgnored) {
            self.finish(Kind::Quit(winner), winner, out);
        } else if rules::chances_used_up(winner, self.table.wins, &self.flags) {
            self.finish(Kind::OutOfChances(winner), winner, out);
        } else {
            self.new_game(Some(winner), out);
        }
    }

    fn finish(&self, ending: Kind, winner: Side, out: Emit) {
        self.emit(ending, out);
        let mut wins = self.table.wins;
        if self.flags.on(F::StatisticsLastGame) {
            wins = [Side::Player, Side::Computer].map(|side| i64::from(side == winner));
        }
        if self.flags.on(F::StatisticsSwapped) {
            wins.reverse();
        }
        let skipped =
            if ending == Kind::Quit(winner) { F::StatisticsNotOnQuit } else { F::StatisticsOnQuitOnly };
        if !self.flags.on(skipped) {
            self.emit(Kind::Statistics(wins), out);
        }
    }
}
