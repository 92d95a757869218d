//! An explanation's options at each of the reference's questions, and what each costs.

use std::ops::RangeInclusive;

use reference::{Event, Umpire};

use super::{Explanation, Showing};
use crate::judge::referee::observed::{Draw, Mark, Observed, Running, Shown};
use crate::model::thresholds::cost::{DOUBT, EXTRA_DRAW, MINOR, MISS, OMISSION};

impl Umpire for Explanation<'_> {
    fn hear(&mut self, event: Event) {
        let suite = self.scene.referee.suite;
        let kind = suite.event_id(event.tag());
        let habits = &self.scene.referee.wording.habits;
        let due = self.rebates.drain(..).filter(|&(fact, lapse, _)| !habits.has(fact, lapse, kind));
        self.cost += due.map(|(.., rebate)| rebate).sum::<u32>();
        let mut marks = std::mem::take(&mut self.pending);
        // A mistake may leave a fact out of its event.
        marks.retain(|mark| mark.shown != Shown::Missing || event.value(&suite[mark.fact].name).is_some());
        let mut resets = false;
        for running in &mut self.running {
            let value = event.value(&suite[running.fact].name).unwrap_or(running.value);
            if value != running.value && marks.iter().all(|mark| mark.fact != running.fact) {
                // Where a new start is only assumed, the game may as well have gone on without one.
                let due = if self.taken.iter().all(|&option| option == 0) { value } else { running.due };
                (resets, running.due, running.shown) = (true, due, value);
            }
            running.value = value;
        }
        self.events.push(Observed { event, kind, marks, skipped: None, resets });
    }

    fn decide(&mut self, about: Option<&'static str>, by_the_rules: bool) -> bool {
        if !self.is_reading() || self.scene.is_cut_short {
            return by_the_rules;
        }
        // Of two branches that explain as much, one that the run has taken before is likelier, and else the earlier.
        let is_habit = about.is_some() && about == self.scene.state.habit;
        let cost = MISS + (self.taken.len() as u32).min(DOUBT - 1) - DOUBT * u32::from(is_habit);
        let is_other = self.pick(&mut [(0, false), (cost, true)]);
        self.branches.extend(is_other.then_some((self.taken.len() - 1, self.events.len(), about)));
        by_the_rules != is_other
    }

    fn allow(&mut self, usual: bool) -> bool {
        if self.is_reading() { self.pick(&mut [(0, usual), (1, !usual)]) } else { usual }
    }

    fn draw(&mut self, fact: &'static str, side: usize, range: RangeInclusive<i64>, foretold: i64) -> i64 {
        let (scene, wording) = (self.scene, self.scene.referee.wording);
        let Some(fact) = scene.referee.suite.fact_id(fact).filter(|_| self.is_reading()) else {
            return foretold;
        };
        // Where the draws so far were foretold, the next foretold one is not on the screen by chance.
        let is_trusted = self.is_foretold && wording.is_foretold;
        let is_there = |(at, value): (usize, i64)| {
            let varies =
                is_trusted && scene.numbers[at].1.is_some_and(|role| role.varies && role.facts.is_empty());
            value == foretold && (scene.slot_cost(at, fact).is_some() || varies && !scene.is_typed(value))
        };
        let surprise = match is_trusted {
            true if scene.state.has_drawn && self.free().any(is_there) => EXTRA_DRAW,
            true => MINOR + DOUBT,
            false => DOUBT,
        };
        let spread = (0..=4).map(|quarter| range.start() + (range.end() - range.start()) * quarter / 4);
        let last_draw = self.last_draw();
        let mut options = Vec::with_capacity(scene.numbers.len() + 6);
        for (at, value) in self.free() {
            let value = if is_trusted && -value == foretold { foretold } else { value };
            let role = scene.numbers[at].1;
            let is_old = scene.is_typed(value)
                || scene.state.is_fixed(value)
                || self.running.iter().chain(&scene.state.running).any(|running| running.value == value);
            let (cost, shown) = match scene.slot_cost(at, fact) {
                _ if role.is_some_and(|role| !role.varies) && value != foretold => continue,
                Some(0) => (DOUBT * u32::from(!range.contains(&value)), Shown::Right),
                Some(cost) => (
                    cost + 2 * DOUBT * u32::from(is_old)
                        + MINOR * u32::from(scene.is_unchanged[at] && value != foretold)
                        + MINOR * u32::from(!range.contains(&value)),
                    Shown::Right,
                ),
                None if scene.state.has_drawn && is_there((at, value)) && !is_old => (MINOR, Shown::Right),
                // This does not count as showing it, but lets a slot that was given up too early come back.
                None if role.is_some_and(|role| role.facts.is_empty()) => {
                    (OMISSION - DOUBT + u32::from(is_old), Shown::Missing)
                }
                None => continue,
            };
            let (earlier, own) = (self.events.iter().flat_map(|event| &event.marks), scene.numbers[at].0);
            let later = earlier
                .filter_map(|mark| mark.draw.as_ref().and(mark.number))
                .filter(|it| it.end > own.end && scene.lines.len() == 1);
            // Draws in the same words are told apart by nothing but their order.
            let disorder = later.map(|it| if it.slot == own.slot { EXTRA_DRAW } else { MINOR }).max();
            let cost = cost
                + 2 * MINOR * u32::from(!scene.is_for(at, side))
                + surprise * u32::from(value != foretold)
                + DOUBT * u32::from(value != foretold && scene.state.late.contains(&(fact, value)))
                + disorder.unwrap_or(DOUBT * u32::from(at < self.last_used));
            // An old number may be printed in place of the draw that the game goes on from, or that draw may have
            // changed places with the next number.
            let is_again = last_draw == Some(value);
            let is_swapped = scene.numbers.get(at + 1).is_some_and(|(next, _)| next.value.abs() == foretold);
            let misprint = |own: i64| (own, Shown::Instead(value), Some(at));
            if shown == Shown::Right && is_trusted && value != foretold && (is_old || is_again || is_swapped)
            {
                options.push((2 * MINOR + disorder.unwrap_or(0), misprint(foretold)));
            } else if shown == Shown::Right && !is_trusted && is_again {
                options.extend(spread.clone().map(|own| (cost + 2 * MINOR, misprint(own))));
            }
            // Of several showings of one value in slots with the same role, only the likeliest is tried.
            let is_twin = |(other, how, place): &Showing| {
                (other, how) == (&value, &shown) && place.is_some_and(|it| scene.numbers[it].1 == role)
            };
            if !options.iter().any(|(own, other)| is_twin(other) && *own <= cost) {
                options.retain(|(_, other)| !is_twin(other));
                options.push((cost, (value, shown, Some(at))));
            }
        }
        options
            .push((self.omission() + DOUBT * u32::from(!self.is_foretold), (foretold, Shown::Missing, None)));
        let spread = spread.filter(|_| !(is_trusted && wording.draws.contains(&fact)));
        let omission =
            if wording.misprinted.contains(&fact) { self.omission().min(2 * MINOR) } else { self.omission() };
        options.extend(spread.map(|value| (omission + surprise, (value, Shown::Missing, None))));
        let (value, shown, number) = self.pick_showing(fact, false, options);
        self.is_foretold = value == foretold
            && (self.is_foretold || number.is_some() && !matches!(shown, Shown::Instead(_)));
        let draw = Some(Draw { side, range, is_foretold: self.is_foretold });
        self.note(Mark { draw, ..Mark::new(fact, value, shown) }, number);
        value
    }

    fn carry(&mut self, fact: &'static str, expected: i64) -> i64 {
        let (scene, suite) = (self.scene, self.scene.referee.suite);
        let Some(fact) = suite.fact_id(fact).filter(|_| self.is_reading()) else { return expected };
        let running = self.running.iter().find(|running| running.fact == fact).copied();
        let others = running.map(|it| [it.due, it.shown].map(|other| other + expected - it.value));
        let is_own = |at: usize| scene.numbers[at].1.is_some_and(|role| role.varies && role.facts == [fact]);
        let own = self.free().filter(|&(at, _)| is_own(at));
        let follows_draw = scene.referee.wording.draws_come_first
            && self.pending.iter().any(|mark| mark.draw.is_some() && mark.number.is_some());
        let last = own.last().filter(|_| running.is_some());
        let mut options = vec![(self.omission(), (expected, Shown::Missing, None))];
        let slot = |at: usize| scene.numbers[at].0.slot;
        let is_outdated = |(at, value): (usize, i64)| last.is_some_and(|last| at < last.0 && value != last.1);
        // A right value is outdated only in the same words. Others may give an older one, as in a list of turns.
        let is_replaced =
            |it: (usize, i64)| is_outdated(it) && last.is_some_and(|last| slot(last.0) == slot(it.0));
        for (at, value) in
            self.free().filter(|&it| suite[fact].is_shown_as(expected, it.1) || !is_outdated(it))
        {
            let is_setting = scene.referee.wording.settings.contains(&(fact, scene.numbers[at].0.slot));
            let Some(cost) = is_setting.then_some(0).or(scene.slot_cost(at, fact)) else { continue };
            let cost = cost + u32::from(at < self.last_used) * if follows_draw { MISS } else { 1 };
            // In other words than before, as in "4 below zero", the sign may be in the words.
            let has_other_sign = |right: i64| {
                let is_as_before = running.is_some_and(|it| it.slot == Some(slot(at)));
                is_as_before
                    && (right < 0 && value > 0 && !scene.numbers[at].0.has_dash || right > 0 && value < 0)
            };
            if let Some(right) = [expected]
                .into_iter()
                .chain(others.into_iter().flatten())
                .find(|&it| suite[fact].is_shown_as(it, value) && !has_other_sign(it))
            {
                // A minus before the right number may be a dash, but is likelier to be meant.
                let is_exact = right == expected && value.abs() == right.abs();
                let cost = cost + DOUBT * u32::from(!is_exact) + MINOR * u32::from(value < 0 && right > 0);
                options.push((cost, (right, Shown::Right, Some(at))));
            } else if is_setting {
                options.push((MINOR, (expected, Shown::Instead(value), Some(at))));
            }
            let is_wrong = value != expected && (cost < DOUBT || !scene.is_typed(value));
            if let Some(running) = running.filter(|_| is_wrong) {
                let cost = cost + self.cost_of_wrong_value(at, expected, running, last.is_some());
                options.push((
                    cost - DOUBT * u32::from(self.follows_old_value(at, expected - running.value)),
                    (expected, Shown::Instead(value), Some(at)),
                ));
            }
        }
        let (right, shown, number) = self.pick_showing(fact, last.is_some(), options);
        self.has_outdated |= number.is_some_and(|at| is_replaced((at, scene.numbers[at].0.value)));
        let before = running.map(|running| running.value + right - expected);
        let mark = Mark { before, has_jumped: right != expected, ..Mark::new(fact, right, shown) };
        let is_announced = |(_, printed): (usize, i64)| {
            mark.before.is_some_and(|it| printed != 0 && printed.abs() == (mark.value() - it).abs())
        };
        // A value that is printed without its change, or with it twice, seems right where that change comes again.
        let may_be_stale = mark.shown == Shown::Right
            && running.is_some_and(|it| [it.due, it.due + 2 * (expected - it.value)].contains(&right));
        let may_be_misprint =
            scene.referee.wording.misprinted.contains(&fact) && running.is_some_and(|it| !it.is_doubted);
        let value = match may_be_misprint {
            true if may_be_stale => expected,
            true if !self.free().any(is_announced) => right,
            _ => mark.value(),
        };
        for running in self.running.iter_mut().filter(|it| it.fact == fact) {
            let due = running.due + expected - running.value;
            running.slot =
                number.filter(|&at| right >= 0 && scene.numbers[at].0.value >= 0).map(slot).or(running.slot);
            (running.due, running.shown) = match mark.shown {
                Shown::Right if may_be_stale => (due, right),
                // A value below 0 that is shown as 0 may have been set to 0.
                Shown::Right if number.is_some_and(|at| scene.numbers[at].0.value == 0) => (right, 0),
                Shown::Right => (right, right),
                Shown::Missing => (due, running.shown),
                _ => (due, mark.value()),
            };
        }
        self.note(mark, number);
        value
    }
}

impl Explanation<'_> {
    /// What it costs to take a number for a running value that has gone wrong. `is_known` if the step has a slot of that value.
    fn cost_of_wrong_value(&self, at: usize, expected: i64, running: Running, is_known: bool) -> u32 {
        let (value, is_unknown) = (self.scene.numbers[at].0.value, self.scene.numbers[at].1.is_none());
        // Until a value has been shown, it may have started from another, and likeliest from the same as the others.
        let is_first = running.slot.is_none() && is_unknown;
        let mut marks = self.events.iter().flat_map(|event| &event.marks);
        let earlier = marks.find(|it| is_first && it.moves_wrongly()).map(|it| it.value() - it.expected);
        let is_change = |(other, change): (usize, i64)| {
            other != at && change != 0 && change.abs() == (value - running.value).abs()
        };
        let fault = match earlier {
            Some(_) => DOUBT,
            None if is_unknown && !is_known && self.free().any(is_change) => MINOR,
            None if running.is_doubted || is_first => 2 * MINOR,
            None => MISS,
        };
        // It is likelier near its due size, or just its change, as after `=-` for `-=`.
        let off = if value == expected - running.value {
            0
        } else {
            value.abs_diff(expected + earlier.unwrap_or(0))
        };
        let distance = match is_unknown {
            true => (off / 2).min(MINOR.into()) as u32 + (at.abs_diff(self.last_used) as u32).min(DOUBT),
            false => (off / u64::from(DOUBT)).min(DOUBT.into()) as u32,
        };
        fault + distance + MINOR * u32::from(self.scene.is_unchanged[at])
    }

    /// Whether a number comes after the one that a change leads to it from. Of those two, the new one is meant.
    fn follows_old_value(&self, at: usize, change: i64) -> bool {
        self.free().take_while(|it| it.0 < at).any(|it| it.1 == self.scene.numbers[at].0.value - change)
    }
}
