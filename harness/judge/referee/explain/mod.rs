//! Finds the cheapest explanation of a step: which draws, branches and numbers account for the output.
//!
//! The reference plays the step again and again on a copy of itself. At each of its questions, an explanation
//! picks one of the options, cheapest first. A tidy step is explained by the first try.

mod end;
mod leftovers;
mod umpire;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use reference::{Event, Session, Umpire};

use super::Referee;
use super::habits::Lapse;
use super::observed::{Mark, Observed, Running, Shown, Skipped, Slip, State};
use crate::model::ids::FactId;
use crate::model::thresholds::cost::{DOUBT, HABIT, MINOR, OMISSION, OUT_OF_STEP};
use crate::model::thresholds::{LONGEST_ROW, MOST_EXPLANATIONS};
use crate::model::transcript::Ending;
use crate::read::output::Printed;
use crate::read::slots::Role;
pub use end::Asking;

/// A step to explain.
#[derive(Clone)]
pub struct Scene<'a> {
    pub referee: &'a Referee<'a>,
    pub state: &'a State,
    /// None for the opening, and two where the step before was held.
    pub lines: Vec<&'a str>,
    pub numbers: Vec<(Printed, Option<&'a Role>)>,
    pub text: &'a str,
    pub asking: Asking,
    /// For each number, whether its slot is not known and had the same value the last time.
    pub is_unchanged: Vec<bool>,
    /// The lines, where they are numbers.
    pub typed: Vec<i64>,
    pub ending: Option<Ending>,
    /// The program broke off in this step, so nothing is looked for after the first fact that is missing.
    pub is_cut_short: bool,
}

/// A fact's value, how it is shown, and the place of the number that shows it.
type Showing = (i64, Shown, Option<usize>);

/// One explanation, and the umpire that works it out.
pub struct Explanation<'a> {
    scene: &'a Scene<'a>,
    /// The option to take at each question, as far as it is given. After that, the cheapest.
    given: Vec<usize>,
    taken: Vec<usize>,
    /// The options that were passed over, by their cost so far, their question and their place.
    others: Vec<(u32, usize, usize)>,
    /// From this question on, the rules are followed whatever the output is.
    by_the_rules_from: usize,
    /// At this cost it has lost, and is worked out no further.
    bound: u32,
    used: Vec<bool>,
    last_used: usize,
    pending: Vec<Mark>,
    /// What their lapses were let off as habits, which is due after all if their event has no such habit.
    rebates: Vec<(FactId, Lapse, u32)>,
    /// Each branch that went the other way: its question, how many events came before it, and what it is about.
    pub branches: Vec<(usize, usize, Option<&'static str>)>,
    has_broken_off: bool,
    /// It reads a running value from a slot that shows another later in the step.
    has_outdated: bool,
    pub cost: u32,
    /// The part of the cost that is for numbers which it does not explain, but for those of another turn.
    leftovers: u32,
    pub events: Vec<Observed>,
    pub running: Vec<Running>,
    pub is_foretold: bool,
    pub slip: Option<Slip>,
    /// Its last fact may still be shown after the next line.
    pub is_held: bool,
}

impl<'a> Scene<'a> {
    /// The cheapest explanation, with the events that the rules call for where the program went another way.
    /// `None` if several rounds pass without a line and something goes wrong, because that can be explained in too many ways.
    pub fn explain(&'a self) -> Option<(Explanation<'a>, Session)> {
        let (suite, first) = (self.referee.suite, self.play(Vec::new(), usize::MAX, u32::MAX));
        if first.0.is_plain() {
            return Some(first);
        }
        let (mut best, session) = self.cheapest(first);
        let totals = self
            .numbers
            .iter()
            .filter_map(|(_, role)| role.filter(|it| it.facts.iter().any(|&it| suite[it].carried)));
        let is_long = || self.numbers.len() > LONGEST_ROW || totals.count() > self.state.running.len();
        if self.referee.wording.has_long_steps && !best.is_plain() && is_long() {
            return None;
        }
        for (question, before, about) in best.branches.clone().into_iter().rev() {
            let mut events = self.play(best.taken.clone(), question, u32::MAX).0.events.split_off(before);
            let kind = about.map_or(events.first().and_then(|first| first.kind), |tag| suite.event_id(tag));
            let rule = suite.event_rule(kind);
            let (wording, mut is_guessed) = (self.referee.wording, false);
            for (at, event) in events.iter_mut().enumerate() {
                let is_drawn = suite.facts_of(event.kind).any(|it| wording.draws.contains(&it));
                is_guessed |= is_drawn
                    && !(self.state.is_foretold && wording.is_foretold)
                    && event.marks.iter().all(|it| it.draw.is_none());
                (event.marks, event.resets) = (Vec::new(), false);
                event.skipped = Some(Skipped { rule, is_first: at == 0, is_guessed });
            }
            best.events.splice(before..before, events);
        }
        Some((best, session))
    }

    /// Many cheap options at the first questions can use up all tries before a dear one at the last gets its turn.
    /// So from then on, only the options that the best explanation passed over are left.
    fn cheapest(&'a self, mut best: (Explanation<'a>, Session)) -> (Explanation<'a>, Session) {
        let (mut queue, mut tries) = (BinaryHeap::from_iter(best.0.alternatives(best.0.cost)), 0);
        while let Some(Reverse((_, given))) = queue.pop().filter(|Reverse((cost, _))| *cost < best.0.cost) {
            let tried = self.play(given, usize::MAX, best.0.cost);
            let is_better = tried.0.cost < best.0.cost;
            tries += 1;
            if tries < MOST_EXPLANATIONS {
                queue.extend(tried.0.alternatives(best.0.cost.min(tried.0.cost)));
            }
            if is_better {
                best = tried;
            }
            if tries == MOST_EXPLANATIONS || tries > MOST_EXPLANATIONS && is_better {
                queue = best.0.alternatives(best.0.cost).collect();
            }
        }
        best
    }

    fn play(&'a self, given: Vec<usize>, by_the_rules_from: usize, bound: u32) -> (Explanation<'a>, Session) {
        let mut it = Explanation {
            scene: self,
            given,
            taken: Vec::with_capacity(16),
            others: Vec::with_capacity(32),
            by_the_rules_from,
            bound,
            used: vec![false; self.numbers.len()],
            last_used: 0,
            pending: Vec::new(),
            rebates: Vec::new(),
            branches: Vec::new(),
            has_broken_off: false,
            has_outdated: false,
            cost: 0,
            leftovers: 0,
            events: Vec::new(),
            running: self.state.running.clone(),
            is_foretold: self.state.is_foretold,
            slip: None,
            is_held: false,
        };
        let mut session = self.state.held.as_deref().unwrap_or(&self.state.session).clone();
        if self.lines.is_empty() {
            let mut events = Vec::new();
            session = self.referee.game.start(&mut events);
            events.into_iter().for_each(|event| it.hear(event));
        }
        for (at, line) in self.lines.iter().enumerate() {
            // A held step has to end at the prompt that the next line was typed at.
            let prompt = it.events.last().map(|last| last.event.tag());
            it.cost +=
                OUT_OF_STEP * u32::from(at > 0 && prompt != self.state.prompt.as_ref().map(Event::tag));
            session.feed_beside(line, &mut it);
        }
        it.check_end(session.is_over());
        if it.cost < bound {
            it.match_other_facts();
            it.price_leftovers();
        }
        (it, session)
    }

    /// What it costs to read a fact from a number, or `None` where its slot is known to be for something else.
    fn slot_cost(&self, at: usize, fact: FactId) -> Option<u32> {
        self.numbers[at].1.map_or(Some(DOUBT), |role| role.facts.contains(&fact).then_some(0))
    }

    /// Whether a number may be a draw of this side, for all that is known of its slot.
    fn is_for(&self, at: usize, side: usize) -> bool {
        self.numbers[at].1.and_then(|role| role.side).is_none_or(|own| own == side)
    }

    fn is_typed(&self, value: i64) -> bool {
        self.typed.contains(&value)
    }
}

impl Explanation<'_> {
    fn pick<T: Clone>(&mut self, options: &mut [(u32, T)]) -> T {
        options.sort_by_key(|(cost, _)| *cost);
        let question = self.taken.len();
        let option = self.given.get(question).copied().unwrap_or_else(|| {
            self.others.extend(
                options.iter().enumerate().skip(1).map(|(at, (cost, _))| (self.cost + cost, question, at)),
            );
            0
        });
        self.taken.push(option);
        self.cost += options[option].0;
        options[option].1.clone()
    }

    /// The options to give for each explanation that parts from this one, with its cost up to there.
    fn alternatives(&self, bound: u32) -> impl Iterator<Item = Reverse<(u32, Vec<usize>)>> {
        let others = self.others.iter().filter(move |(cost, ..)| *cost < bound);
        others.map(|&(cost, question, option)| Reverse((cost, [&self.taken[..question], &[option]].concat())))
    }

    /// Picks how a fact is shown. Its event is not known yet, so a lapse is priced as a habit if any event has it.
    /// No habit hides a fact where a number `is_there` in a slot of its own.
    fn pick_showing(&mut self, fact: FactId, is_there: bool, mut options: Vec<(u32, Showing)>) -> Showing {
        let habits = &self.scene.referee.wording.habits;
        let usual = [Some(Lapse::Wrong), (!is_there).then_some(Lapse::Missing)]
            .map(|lapse| lapse.filter(|&it| habits.has_somewhere(fact, it)));
        if usual == [None; 2] {
            return self.pick(&mut options);
        }
        let priced = options.into_iter().map(|(cost, showing)| {
            let lapse = Lapse::of(&showing.1).filter(|&lapse| usual.contains(&Some(lapse)));
            let rebate = lapse.map(|lapse| (fact, lapse, cost - cost / HABIT));
            (cost - rebate.map_or(0, |it| it.2), (showing, rebate))
        });
        let (showing, rebate) = self.pick(&mut Vec::from_iter(priced));
        self.rebates.extend(rebate);
        showing
    }

    /// The cost of a lapse in the event at some place.
    fn price(&self, event: usize, fact: FactId, lapse: Lapse, cost: u32) -> u32 {
        let is_habit = self.scene.referee.wording.habits.has(fact, lapse, self.events[event].kind);
        if is_habit { cost / HABIT } else { cost }
    }

    /// Whether all is right, and any number that could be a further draw only repeats one. No other explanation is
    /// then looked for.
    fn is_plain(&self) -> bool {
        let (scene, draws) = (self.scene, &self.scene.referee.wording.draws);
        let unforetold = if scene.state.is_foretold { 0 } else { self.draws().count() as u32 };
        let is_further = |(at, value): (usize, i64)| {
            draws.iter().any(|&fact| scene.slot_cost(at, fact).is_some())
                && self.draws().all(|it| it != value)
        };
        self.cost - self.leftovers <= unforetold * DOUBT && !self.free().any(is_further)
    }

    fn draws(&self) -> impl DoubleEndedIterator<Item = i64> {
        self.events.iter().flat_map(|event| &event.marks).filter(|mark| mark.draw.is_some()).map(Mark::value)
    }

    /// The latest draw of this step, or of the turn that it finishes.
    fn last_draw(&self) -> Option<i64> {
        self.draws().next_back().or(self.scene.state.late.last().map(|&(_, value)| value))
    }

    fn is_reading(&self) -> bool {
        self.taken.len() < self.by_the_rules_from && self.cost < self.bound
    }

    fn free(&self) -> impl Iterator<Item = (usize, i64)> {
        let numbers = self.scene.numbers.iter().enumerate();
        numbers
            .filter(|(at, _)| !self.used[*at] && !self.has_broken_off)
            .map(|(at, (number, _))| (at, number.value))
    }

    fn omission(&self) -> u32 {
        if self.has_broken_off { 0 } else { self.omission_beside(self.events.len(), &self.pending) }
    }

    /// A turn that is left out whole is one omission, and not four. It may have begun with the event before.
    fn omission_beside(&self, event: usize, marks: &[Mark]) -> u32 {
        let begun = self.events[..event].last().filter(|it| self.scene.referee.suite.declared(it.kind).late);
        let mut all = begun.iter().flat_map(|it| &it.marks).chain(marks);
        if all.any(|mark| mark.shown == Shown::Missing) { 2 * MINOR } else { OMISSION }
    }

    fn note(&mut self, mut mark: Mark, number: Option<usize>) {
        if let Some(at) = number {
            (self.used[at], self.last_used, mark.number) = (true, at, Some(self.scene.numbers[at].0));
        }
        self.has_broken_off |= self.scene.is_cut_short && mark.shown == Shown::Missing;
        self.pending.push(mark);
    }
}
