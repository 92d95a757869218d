//! Accounts for the numbers of a step that are left when its draws and running values have been read.

use super::Explanation;
use crate::judge::referee::habits::Lapse;
use crate::judge::referee::observed::{Mark, Observed, Running, Shown};
use crate::model::ids::FactId;
use crate::model::thresholds::cost::{DOUBT, EXTRA_DRAW, MINOR, MISS};

impl Explanation<'_> {
    /// Matches the numbers that the game does not go on from. Each takes the nearest to its event's others, and an
    /// event that shows nothing else comes last.
    pub(super) fn match_other_facts(&mut self) {
        let (scene, suite) = (self.scene, self.scene.referee.suite);
        let mut wanted = Vec::new();
        for (at, observed) in self.events.iter().enumerate() {
            let facts = suite.facts_of(observed.kind).filter(|&fact| suite[fact].is_plain_number());
            let open = facts.filter(|&fact| observed.marks.iter().all(|mark| mark.fact != fact));
            wanted.extend(open.filter_map(|fact| Some((at, fact, observed.event.value(&suite[fact].name)?))));
        }
        self.has_broken_off = false;
        for is_exact in [true, false] {
            let mut pairs = Vec::new();
            for (want, &(event, fact, expected)) in wanted.iter().enumerate() {
                let moved =
                    self.events[event].marks.iter().find_map(|mark| Some(mark.value() - mark.before?));
                let own = self.events[event].marks.iter().filter_map(|mark| mark.number);
                let own = own.filter_map(|own| scene.numbers.iter().position(|(number, _)| *number == own));
                // A number beyond the next draw is further off than any before it.
                let later =
                    self.events[event + 1..].iter().flat_map(|it| &it.marks).filter(|it| it.draw.is_some());
                let next = later.filter_map(|it| it.number).next().map_or(usize::MAX, |it| it.end);
                let gap = |at: usize| own.clone().map(|it| it.abs_diff(at)).min().unwrap_or(usize::MAX);
                let is_apart = |at: usize| {
                    own.clone().all(|it| !scene.numbers[it].0.slot.is_beside(scene.numbers[at].0.slot))
                };
                let distance = |at: usize| (scene.numbers[at].0.end > next, is_apart(at), gap(at));
                // A right change that stands further off than the one which was made is another event's.
                let made = self.free().filter(|&(at, it)| {
                    moved.map(i64::abs) == Some(it.abs()) && scene.slot_cost(at, fact) == Some(0)
                });
                let reach = made.map(|(at, _)| distance(at)).min().filter(|_| moved != Some(expected));
                for (at, value) in self.free().filter(|&(at, _)| reach.is_none_or(|it| distance(at) <= it)) {
                    // In a slot that is constant or not known yet, a wrong change has to be the one that was made.
                    let is_made = moved.map(i64::abs) == Some(value.abs());
                    let may_be_wrong =
                        is_made || scene.numbers[at].1.is_some_and(|role| role.varies || moved.is_none());
                    let fits = if is_exact { suite[fact].is_shown_as(expected, value) } else { may_be_wrong };
                    pairs.extend(
                        scene
                            .slot_cost(at, fact)
                            .filter(|_| fits)
                            .map(|cost| (cost, (!is_exact && !is_made, distance(at)), want, at)),
                    );
                }
            }
            pairs.sort_unstable();
            for (cost, _, want, at) in pairs {
                let ((event, fact, expected), number) = (wanted[want], scene.numbers[at].0);
                let marks = &mut self.events[event].marks;
                if !self.used[at] && marks.iter().all(|mark| mark.fact != fact) {
                    let wrong = if marks.iter().any(|mark| matches!(mark.shown, Shown::Instead(_))) {
                        DOUBT
                    } else {
                        MISS
                    };
                    let shown = if is_exact { Shown::Right } else { Shown::Instead(number.value) };
                    marks.push(Mark { number: Some(number), ..Mark::new(fact, expected, shown) });
                    self.cost +=
                        cost + if is_exact { 0 } else { self.price(event, fact, Lapse::Wrong, wrong) };
                    self.used[at] = true;
                }
            }
        }
        for (event, fact, expected) in wanted {
            if self.events[event].marks.iter().all(|mark| mark.fact != fact) {
                let omission = if scene.is_cut_short {
                    0
                } else {
                    self.omission_beside(event, &self.events[event].marks)
                };
                self.cost += self.price(event, fact, Lapse::Missing, omission);
                self.events[event].marks.push(Mark::new(fact, expected, Shown::Missing));
            }
        }
    }

    /// A number has to be a fact or to repeat one, unless its slot is known to carry none.
    pub(super) fn price_leftovers(&mut self) {
        let (scene, state) = (self.scene, self.scene.state);
        let marks = self.events.iter().flat_map(|event| &event.marks).filter(|mark| mark.number.is_some());
        let running = state.running.iter().chain(&self.running).map(|it| (it.fact, it.value));
        let running =
            running.chain(marks.clone().filter_map(|mark| Some((mark.fact, mark.implied_before()?))));
        let is_known = |at: usize, printed: i64| {
            let own = marks.clone().filter(|it| it.draw.as_ref().is_none_or(|it| scene.is_for(at, it.side)));
            let known =
                own.map(|it| (it.fact, it.value())).chain(running.clone()).chain(state.late.iter().copied());
            let mut known = known.filter(|&(fact, _)| scene.slot_cost(at, fact).is_some());
            // In slots that are not known, the commonest number would else be the likeliest wrong value.
            let repeats_miss = scene.numbers[at].1.is_none()
                && marks.clone().any(|it| it.moves_wrongly() && it.value() == printed);
            !repeats_miss && known.any(|(fact, value)| scene.referee.suite[fact].is_shown_as(value, printed))
        };
        // A running value that has not been read, or has moved on since by a change that is left over too.
        let is_unread = |fact: FactId, value: i64| {
            let is_moved =
                |last: &Mark| self.free().any(|(_, change)| change.abs() == (value - last.value()).abs());
            scene.referee.suite[fact].carried
                && marks.clone().rfind(|mark| mark.fact == fact).is_none_or(is_moved)
        };
        let cost = |(at, value): (usize, i64)| match scene.numbers[at].1.map(|role| &role.facts[..]) {
            // It may as well be another draw of the same size.
            Some([fact]) if scene.referee.wording.draws.contains(fact) && is_known(at, value) => MINOR,
            _ if is_known(at, value) => 0,
            Some([]) => 0,
            None if scene.is_typed(value) || state.is_fixed(value) => 0,
            None if scene.is_unchanged[at] => DOUBT,
            Some([fact]) if scene.referee.wording.draws.contains(fact) || is_unread(*fact, value) => {
                EXTRA_DRAW
            }
            _ => MINOR,
        };
        // Where the slots are not known yet, numbers that are just as the rules have them say most about the step.
        // One that a known slot has too says nothing, or a count of wins could take the place of a total.
        let is_in_own_slot = |mark: &Mark| {
            self.free().any(|(at, value)| value == mark.value() && scene.slot_cost(at, mark.fact) == Some(0))
        };
        let exact = marks.clone().filter(|mark| mark.is_exact() && !is_in_own_slot(mark));
        let exact = Vec::from_iter(exact.filter_map(|mark| mark.number));
        let others = scene.numbers.iter().filter(|(number, role)| role.is_none() && !exact.contains(number));
        let (mut minor, mut extra) = (MINOR * others.count() as u32, 0);
        for cost in self.free().map(cost) {
            *if cost < EXTRA_DRAW { &mut minor } else { &mut extra } += cost;
        }
        // Once the wording is known, a number that is left over is a sign of the turn that a branch leaves out.
        let has_turn =
            |it: &Running| self.events.iter().flat_map(|event| &event.marks).any(|mark| mark.fact == it.fact);
        let skips_turn = !self.branches.is_empty() && !self.running.iter().all(has_turn);
        let is_sign = |it| cost(it) >= MINOR && !scene.referee.wording.draws.is_empty();
        extra += MINOR * u32::from(skips_turn && self.free().any(is_sign));
        let unknown = Vec::from_iter(self.free().filter(|&(at, it)| !is_known(at, it)).map(|(at, _)| at));
        (self.leftovers, self.cost) = (minor, self.cost + minor + extra);
        unknown.into_iter().for_each(|at| self.hold_against_running_value(at));
    }

    /// A wrong running value after its draw, just where it was last read, is not made good by a right one further on.
    fn hold_against_running_value(&mut self, at: usize) {
        let ((number, role), running) = (self.scene.numbers[at], &self.scene.state.running);
        let Some([fact]) = role.filter(|_| self.branches.is_empty()).map(|role| &role.facts[..]) else {
            return;
        };
        let is_before = |mark: &Mark| mark.number.is_some_and(|it| it.end < number.end);
        let is_usual = running.iter().any(|it| it.fact == *fact && it.slot == Some(number.slot));
        let has_drawn =
            |event: &&mut Observed| event.marks.iter().any(|it| it.draw.is_some() && is_before(it));
        for mark in self.events.iter_mut().filter(has_drawn).flat_map(|event| &mut event.marks) {
            if is_usual && mark.fact == *fact && mark.shown == Shown::Right && !is_before(mark) {
                mark.shown = Shown::Also(number.value);
            }
        }
    }
}
