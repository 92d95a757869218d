//! Lets a grader step a game beside another program, and keep it in step where that program goes its own way.

use std::ops::RangeInclusive;

use crate::Event;

/// Hears a game's events, and is asked at each point where another program could differ. Each question comes
/// with the game's own answer.
pub trait Umpire {
    fn hear(&mut self, event: Event);

    /// A branch that the rules decide. `about` is the tag of the event that stands for the rule in question;
    /// with none, it is the event that the game's own answer leads to.
    fn decide(&mut self, _about: Option<&'static str>, by_the_rules: bool) -> bool {
        by_the_rules
    }

    /// A branch that the rules leave open.
    fn allow(&mut self, usual: bool) -> bool {
        usual
    }

    /// A random number that the next event shows as `fact`. `side` says whose it is.
    fn draw(&mut self, _fact: &'static str, _side: usize, _range: RangeInclusive<i64>, foretold: i64) -> i64 {
        foretold
    }

    /// A number that the next event shows as `fact`, and that the game goes on from.
    fn carry(&mut self, _fact: &'static str, value: i64) -> i64 {
        value
    }
}

impl Umpire for Vec<Event> {
    fn hear(&mut self, event: Event) {
        self.push(event);
    }
}
