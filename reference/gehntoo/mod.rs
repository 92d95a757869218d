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
use input::BadBet;
use rules::{Outcome, STARTING_POINTS, Side};
use thrower::Thrower;

use crate::{Umpire, number};

/// Ends a turn that a mistaken rule would let go on for ever.
const MOST_THROWS: usize = 20;

/// Likewise for a game that asks no question.
const MOST_ROUNDS: i64 = 500;

/// The seed and the bet of a program that asks for none.
const OWN_SEED: i64 = 42;
const OWN_BET: i64 = 5;

const NAME: Kind = Kind::AskName { again: false };
const SEED: Kind = Kind::AskSeed { again: false };
const NET: Kind = Kind::AskNet { again: false };

type Emit<'a> = &'a mut dyn Umpire;

#[derive(Debug, Clone)]
pub struct Session {
    pub flags: Flags,
    table: Table,
    /// The prompt that waits for a line; `None` once the run is over.
    prompt: Option<Kind>,
    thrower: Option<Thrower>,
    /// The computer's next throw, where a mistake draws it ahead of time.
    drawn_early: Option<i64>,
    /// Whose second throw the prompt is about. Another program may ask about the computer's too.
    offered_to: Side,
}

impl Session {
    pub fn start(flags: Flags, out: Emit) -> Self {
        let mut session = Self {
            thrower: flags.on(F::SeedNotAsked).then(|| Thrower::new(OWN_SEED, &flags)),
            table: Table { name: "Player".into(), ..Table::default() },
            flags,
            prompt: None,
            drawn_early: None,
            offered_to: Side::Player,
        };
        if !session.flags.on(F::NoWelcome) {
            session.emit(Kind::Welcome, out);
        }
        session.set_up(None, out);
        session
    }

    pub fn is_over(&self) -> bool {
        self.prompt.is_none()
    }

    pub fn feed(&mut self, line: &str, out: Emit) {
        match self.prompt.take() {
            Some(Kind::AskName { again }) => match taken(input::name(line, again, &self.flags), line, out) {
                Some(name) => {
                    self.table.name = name.into();
                    self.emit(Kind::Name, out);
                    self.set_up(Some(NAME), out);
                }
                None => self.reply(Kind::BadName, Kind::AskName { again: true }, out),
            },
            Some(Kind::AskSeed { again }) => {
                match taken(input::seed(line, again, &self.flags), number::leading(line), out) {
                    Some(seed) => {
                        self.thrower = Some(Thrower::new(seed, &self.flags));
                        self.emit(Kind::Seed(seed), out);
                        self.set_up(Some(SEED), out);
                    }
                    None => self.reply(Kind::BadSeed, Kind::AskSeed { again: true }, out),
                }
            }
            Some(Kind::AskNet { .. }) => match taken(input::net(line, &self.flags), 0, out) {
                Some(net) if self.table.net != 0 && out.allow(false) => {
                    // One that asks again need not show the height again.
                    self.table.net = net;
                    self.new_game(None, out);
                }
                Some(net) => {
                    let is_first = self.table.net == 0;
                    self.table.net = out.carry("inches", net);
                    self.emit(Kind::Net { shown: !self.flags.on(F::NetHidden) }, out);
                    // Another program may ask for the net before each game, the first one too.
                    match is_first && out.decide(Some("new-game"), false) {
                        true => self.ask(NET, out),
                        false => self.set_up(Some(NET), out),
                    }
                }
                None => self.reply(Kind::BadNet, Kind::AskNet { again: true }, out),
            },
            Some(Kind::AskBet { again }) => {
                self.catch_up(out);
                let (total, typed) = (self.table.totals[0], number::leading(line));
                let bet = input::bet(line, total, again, &self.flags);
                // Another program may hold the bet against the wrong total.
                let is_high = bet.is_ok_and(|bet| bet == total || bet > self.table.totals[1]);
                let about = is_high.then_some("bet-above-total");
                match (out.decide(about, bet.is_ok()), bet) {
                    (true, _) => self.bet(typed, out),
                    (false, Err(why)) => self.refuse_bet(Kind::BadBet(why), out),
                    (false, Ok(_)) => {
                        self.reply(Kind::BadBet(BadBet::OutOfRange), Kind::AskBet { again: true }, out)
                    }
                }
            }
            Some(Kind::AskThrow) if self.offered_to == Side::Computer => {
                self.offered_to = Side::Player;
                match input::yes_or_no(line) {
                    Some(true) => self.end_round(true, out),
                    _ => self.reply(Kind::BadAnswer, Kind::AskThrow, out),
                }
            }
            Some(Kind::AskThrow) => {
                self.catch_up(out);
                match input::yes_or_no(line).filter(|_| out.decide(Some("ask-throw"), true)) {
                    Some(yes) if out.decide(None, rules::throws_again(yes, &self.flags)) => {
                        self.player_throws(true, out)
                    }
                    Some(_) => self.end_player_turn(Outcome::Declined, None, out),
                    None => self.reply(Kind::BadAnswer, Kind::AskThrow, out),
                }
            }
            Some(Kind::AskReplay { winner, .. }) => match taken(input::yes_or_no(line), false, out) {
                Some(yes) => self.replay(winner, yes, out),
                None => self.reply(Kind::BadAnswer, Kind::AskReplay { winner, again: true }, out),
            },
            _ => {}
        }
    }

    fn emit(&self, kind: Kind, out: Emit) {
        out.hear(Event { kind, table: self.table.clone() }.into());
    }

    fn ask(&mut self, prompt: Kind, out: Emit) {
        self.emit(prompt, out);
        self.prompt = Some(prompt);
    }

    fn reply(&mut self, reply: Kind, prompt: Kind, out: Emit) {
        self.emit(reply, out);
        self.ask(prompt, out);
    }

    /// Goes on with the opening questions, after the one that has been `answered`.
    fn set_up(&mut self, answered: Option<Kind>, out: Emit) {
        let order: &[Kind] =
            match self.flags.first(&[F::NameNotAsked, F::SeedNotAsked, F::SeedFirst, F::SeedLast]) {
                Some(F::NameNotAsked) => &[SEED, NET],
                Some(F::SeedNotAsked) => &[NAME, NET],
                Some(F::SeedFirst) => &[SEED, NAME, NET],
                Some(_) => &[NAME, NET, SEED],
                None => &[NAME, SEED, NET],
            };
        let next = order.iter().position(|&it| Some(it) == answered).map_or(0, |at| at + 1);
        // Another program that asks a question again before a new game may leave out the rest.
        match order.get(next).filter(|_| self.table.game == 0 || out.allow(true)) {
            Some(&question) => self.ask(question, out),
            None => self.new_game(None, out),
        }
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
        self.emit(Kind::NewGame { start, winner: last_winner }, out);
        if let Some(winner) = last_winner
            && out.decide(Some("new-game"), kept == Some(F::PointsKept))
        {
            return self.win(winner, out);
        }
        let has_won = |winner| winner == Side::Computer && self.flags.on(F::WinnerStarts);
        if self.flags.on(F::ComputerStarts)
            || last_winner.is_some_and(|it| out.decide(Some("new-game"), has_won(it)))
        {
            self.computer_turn(false, out);
        }
        self.next_round(out);
    }

    /// Another program that seemed to play on after the computer's win may have begun a new game without asking.
    fn catch_up(&mut self, out: Emit) {
        if self.has_won(Side::Computer) && out.allow(false) {
            self.table.wins[Side::Computer as usize] += 1;
            self.new_game(Some(Side::Computer), out);
            self.prompt = None;
        }
    }

    fn next_round(&mut self, out: Emit) {
        self.table.round += 1;
        let first = match self.flags.first(&[F::BetNotAsked, F::BetOnce]) {
            Some(F::BetNotAsked) => 1,
            Some(_) => 2,
            None => MOST_ROUNDS,
        };
        if (first..MOST_ROUNDS).contains(&self.table.round) {
            return self.player_throws(false, out);
        }
        self.ask(Kind::AskBet { again: false }, out);
    }

    fn bet(&mut self, bet: i64, out: Emit) {
        self.table.bet = bet;
        self.emit(Kind::Bet, out);
        self.reseed_if(self.flags.on(F::SeededEachRound));
        self.drawn_early = self.flags.on(F::ComputerDrawsFirst).then(|| self.throw());
        if self.flags.on(F::ComputerAfterBet) {
            self.computer_turn(false, out);
            if out.decide(Some("won-by-computer"), self.has_won(Side::Computer)) {
                return self.win(Side::Computer, out);
            }
        }
        self.player_throws(false, out);
    }

    /// Another program may take the turn away for a bad bet.
    fn refuse_bet(&mut self, refusal: Kind, out: Emit) {
        self.emit(refusal, out);
        match out.decide(Some(refusal.tag()), true) {
            true => self.ask(Kind::AskBet { again: true }, out),
            false => self.end_round(false, out),
        }
    }

    fn draw(&self, side: Side, foretold: i64, out: Emit) -> i64 {
        out.draw("height", side as usize, 0..=self.table.net + thrower::HEADROOM, foretold)
    }

    /// A throw that is shown, and how it ends the turn: `None` when it is low enough for another.
    fn show_throw(&self, side: Side, foretold: i64, second: bool, out: Emit) -> (i64, Option<Outcome>) {
        let height = self.draw(side, foretold, out);
        let (outcome, is_low) = rules::outcome(side, height, self.table.net, second, &self.flags);
        let about = if side == Side::Player { "player-low" } else { "computer-low" };
        (height, (!out.decide(Some(about), is_low)).then_some(outcome))
    }

    fn player_throws(&mut self, second: bool, out: Emit) {
        let foretold = self.throw();
        if !second && self.flags.on(F::ComputerDrawsEarly) {
            self.drawn_early = Some(self.throw());
        }
        let (height, outcome) = self.show_throw(Side::Player, foretold, second, out);
        if let Some(outcome) = outcome {
            return self.end_player_turn(outcome, Some(height), out);
        }
        let shown = !self.flags.on(F::PlayerLowHidden);
        self.emit(Kind::LowThrow { side: Side::Player, height, shown, first: !second }, out);
        let is_known = self.flags.on(F::OfferNotRead);
        if out.decide(Some("player-low"), !is_known) {
            self.ask(Kind::AskThrow, out);
        } else if !is_known && !second && out.allow(false) {
            // Another program that does not ask may go on as if the answer were Y.
            self.player_throws(true, out);
        } else {
            self.end_player_turn(Outcome::Declined, None, out);
        }
    }

    fn end_player_turn(&mut self, outcome: Outcome, height: Option<i64>, out: Emit) {
        self.end_turn(Side::Player, outcome, height, out);
        // Another program that has played on after the computer's win may notice it now.
        if self.has_won(Side::Computer) && out.allow(false) {
            return self.win(Side::Computer, out);
        }
        if out.decide(Some("won-by-player"), self.has_won(Side::Player)) {
            let is_known = self.flags.on(F::ComputerThrowsAfterWin);
            if out.decide(Some("won-by-player"), is_known) {
                self.computer_turn(false, out);
                // Another program may count this game for either side. Taking the other shows that it is in dispute.
                if !is_known && self.has_won(Side::Computer) {
                    return self.win(Side::Computer, out);
                }
            }
            return self.win(Side::Player, out);
        }
        if self.flags.on(F::ComputerAfterBet) { self.next_round(out) } else { self.end_round(false, out) }
    }

    /// The computer's turn, from its first throw or its `second`, and what follows it.
    fn end_round(&mut self, second: bool, out: Emit) {
        let is_low = (second || out.decide(None, true)) && !self.computer_throws(second, out);
        if is_low && out.decide(Some("computer-low"), false) {
            self.offered_to = Side::Computer;
            return self.ask(Kind::AskThrow, out);
        }
        if is_low {
            self.computer_turn(true, out);
        }
        if out.decide(Some("won-by-computer"), self.has_won(Side::Computer)) {
            self.win(Side::Computer, out);
        } else {
            self.next_round(out);
        }
    }

    fn computer_turn(&mut self, second: bool, out: Emit) {
        for throws in usize::from(second)..MOST_THROWS {
            if self.computer_throws(throws > 0, out) {
                break;
            }
        }
    }

    /// Says whether the throw ends the turn.
    fn computer_throws(&mut self, second: bool, out: Emit) -> bool {
        let foretold = self.drawn_early.take().unwrap_or_else(|| self.throw());
        let (height, outcome) = self.show_throw(Side::Computer, foretold, second, out);
        let shown = !self.flags.on(F::ComputerLowHidden);
        match outcome {
            Some(outcome) => self.end_turn(Side::Computer, outcome, Some(height), out),
            None => self.emit(Kind::LowThrow { side: Side::Computer, height, shown, first: !second }, out),
        }
        outcome.is_some()
    }

    /// Another program may fall through into its next branch, and score the turn again, with a new throw or without.
    fn end_turn(&mut self, side: Side, outcome: Outcome, height: Option<i64>, out: Emit) {
        use Outcome::*;
        let turn = self.score(side, outcome, height, out);
        if out.decide(Some(turn.tag()), false) {
            let height =
                out.allow(false).then(|| self.throw()).map(|foretold| self.draw(side, foretold, out));
            let outcome = [RethrowUnder, RethrowOver, Over].into_iter().find(|_| out.allow(false));
            self.score(side, outcome.unwrap_or(Under), height, out);
        }
    }

    fn score(&mut self, side: Side, outcome: Outcome, height: Option<i64>, out: Emit) -> Kind {
        // Another program that asks for no bet may keep to any.
        let needs_bet = side == Side::Player && !matches!(outcome, Outcome::Under | Outcome::RethrowUnder);
        if needs_bet && self.table.bet == 0 && self.flags.on(F::BetNotAsked) {
            self.table.bet = (1..=input::HIGHEST_BET).find(|_| out.allow(false)).unwrap_or(OWN_BET);
        }
        let (change, made) = rules::change(side, outcome, self.table.bet, &self.flags);
        let total = &mut self.table.totals[side as usize];
        *total = out.carry(["player-total", "computer-total"][side as usize], *total + made);
        let second = matches!(outcome, Outcome::RethrowOver | Outcome::RethrowUnder);
        self.table.throws[side as usize] = 1 + i64::from(second);
        let hidden = if side == Side::Player { F::PlayerRethrowHidden } else { F::ComputerRethrowHidden };
        let shown = !(second && self.flags.on(hidden));
        let turn = Kind::Turn { side, outcome, height, shown, change };
        self.emit(turn, out);
        turn
    }

    fn has_won(&self, side: Side) -> bool {
        rules::has_won(side, self.table.totals[side as usize], &self.flags)
    }

    fn win(&mut self, winner: Side, out: Emit) {
        self.table.wins[winner as usize] += 1;
        self.emit(Kind::Won(winner), out);
        let is_first = self.table.wins.iter().sum::<i64>() == 1;
        let is_last = rules::chances_used_up(winner, self.table.wins, &self.flags);
        let about = if is_last { "out-of-chances" } else { Kind::Won(winner).tag() };
        // A program that does not ask ends after its first game, or goes on to another. After the player's win that
        // shows at once, as the computer does not throw.
        let may_go_on = winner == Side::Player;
        if (is_first || may_go_on) && out.decide(Some(about), is_first && self.flags.on(F::NeverAsks)) {
            return match is_first && (!may_go_on || out.allow(true)) {
                true => self.finish(Kind::Stopped, winner, out),
                false => self.new_game(Some(winner), out),
            };
        }
        // With the chances used up, a program may still ask one last time.
        let ends = match is_last {
            true => out.allow(!self.flags.on(F::AskLast)),
            false => !is_first && out.decide(Some("out-of-chances"), false),
        };
        if ends {
            self.finish(Kind::OutOfChances(winner), winner, out);
        } else {
            self.ask(Kind::AskReplay { winner, again: false }, out);
        }
    }

    fn replay(&mut self, winner: Side, yes: bool, out: Emit) {
        let goes_on = (yes || self.flags.on(F::ReplayNoIgnored)) && !self.flags.on(F::ReplayYesIgnored);
        // Once a Y has been followed, a run that ends at the next is counting chances.
        let is_replay = yes && self.table.game > 1;
        if !if is_replay { goes_on } else { out.decide(Some("ask-replay"), goes_on) } {
            return self.finish(Kind::Quit(winner), winner, out);
        }
        let is_last = rules::chances_used_up(winner, self.table.wins, &self.flags);
        if if is_replay { out.decide(Some("out-of-chances"), is_last) } else { is_last } {
            return self.finish(Kind::OutOfChances(winner), winner, out);
        }
        match [NET, SEED, NAME].into_iter().find(|_| out.decide(Some("new-game"), false)) {
            Some(prompt) => self.ask(prompt, out),
            None => self.new_game(Some(winner), out),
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
        let by_choice = ending == Kind::Quit(winner);
        let skipped = if by_choice { F::StatisticsNotOnQuit } else { F::StatisticsOnQuitOnly };
        if !self.flags.on(skipped) {
            self.emit(Kind::Statistics { wins, by_choice }, out);
        }
    }
}

/// What a line is read as, if it is taken. A bad line that is taken all the same is read as `anyway`.
fn taken<T>(valid: Option<T>, anyway: T, out: Emit) -> Option<T> {
    out.decide(None, valid.is_some()).then(|| valid.unwrap_or(anyway))
}
