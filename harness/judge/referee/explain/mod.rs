//! Finds the cheapest explanation of a step: which draws, branches and numbers account for the output.
//!
//! The reference plays the step again and again on a copy of itself. At each of its questions, an explanation
//! picks one of the options, cheapest first. A tidy step is explained by the first try.

mod leftovers;
mod umpire;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use reference::{Event, Session, Umpire};

use super::Referee;
use super::habits::Lapse;
use super::observed::{Mark, Observed, Running, Shown, Skipped, Slip, State};
use crate::model::ids::FactId;
use crate::model::thresholds::MOST_EXPLANATIONS;
use crate::model::thresholds::cost::{DOUBT, EXTRA_DRAW, HABIT, MINOR, MISS, OMISSION, OUT_OF_STEP};
use crate::model::transcript::Ending;
use crate::read::output::Printed;
use crate::read::prompts::Cue;
use crate::read::slots::Role;

/// A step to explain.
#[derive(Clone)]
pub struct Scene<'a> {
    pub referee: &'a Referee<'a>,
    pub state: &'a State,
    /// None for the opening, and two where the step before was held.
    pub lines: Vec<&'a str>,
    pub numbers: Vec<(Printed, Option<&'a Role>)>,
    pub text: &'a str,
    pub cue: Cue,
    /// The cue may be the end of a question that is not known yet.
    pub is_cue_partial: bool,
    /// The last line has never come before a question.
    pub is_cue_new: bool,
    /// That line is a question of yes or no.
    pub asks_yes_or_no: bool,
    /// It has refused a line in just these words, and they end with the prompt before.
    pub may_refuse: bool,
    /// The prompt is not known, but it ends with the one before.
    pub asks_the_same: bool,
    /// If so, the questions that this run has only asked in other words.
    pub worded_otherwise: BTreeSet<&'static str>,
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
    pub fn explain(&'a self) -> (Explanation<'a>, Session) {
        let first = self.play(Vec::new(), usize::MAX, u32::MAX);
        if first.0.is_plain() {
            return first;
        }
        let (mut best, session) = self.cheapest(first);
        for (question, before, about) in best.branches.clone().into_iter().rev() {
            let mut events = self.play(best.taken.clone(), question, u32::MAX).0.events.split_off(before);
            let suite = self.referee.suite;
            let kind = about.map_or(events.first().and_then(|first| first.kind), |tag| suite.event_id(tag));
            let rule = suite.event_rule(kind);
            for (at, event) in events.iter_mut().enumerate() {
                (event.marks, event.resets) = (Vec::new(), false);
                event.skipped = Some(Skipped { rule, is_first: at == 0 });
            }
            best.events.splice(before..before, events);
        }
        (best, session)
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
    fn pick_showing(&mut self, fact: FactId, mut options: Vec<(u32, Showing)>) -> Showing {
        let habits = &self.scene.referee.wording.habits;
        let usual = [Lapse::Wrong, Lapse::Missing].map(|it| habits.has_somewhere(fact, it).then_some(it));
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
        if self.has_broken_off { 0 } else { omission_beside(&self.pending) }
    }

    fn note(&mut self, mut mark: Mark, number: Option<usize>) {
        if let Some(at) = number {
            (self.used[at], self.last_used, mark.number) = (true, at, Some(self.scene.numbers[at].0));
        }
        self.has_broken_off |= self.scene.is_cut_short && mark.shown == Shown::Missing;
        self.pending.push(mark);
    }

    /// Holds where the events end against where the program is.
    fn check_end(&mut self, is_over: bool) {
        let (scene, suite) = (self.scene, self.scene.referee.suite);
        let prompt = self.events.last().map(|last| last.event.tag());
        let is_refusal = self.events.first().is_some_and(|first| suite.is_refusal(first.kind));
        // A question that is not known yet may end as a known one does. It takes facts to show that it is another.
        let is_known = prompt.is_none_or(|it| scene.referee.wording.prompts.questions.contains(it));
        let is_new = scene.is_cue_partial
            && !is_known
            && self.events.iter().flat_map(|it| &it.marks).any(Mark::is_exact);
        self.slip = match (scene.ending, scene.cue) {
            (Some(Ending::Exited(_)), _) if is_over => None,
            (Some(ending), _) => Some(Slip::Ended(ending)),
            (None, _) if is_over => Some(Slip::Waits),
            (None, Cue::Asks(tag)) if prompt != Some(tag) && !is_new => Some(Slip::Asks(tag)),
            (None, Cue::Refuses) if !is_refusal => Some(Slip::Asks("")),
            (None, _) => None,
        };
        let is_unseen = scene.ending.is_none() && scene.cue == Cue::Unknown;
        self.cost += match self.slip {
            Some(Slip::Ended(_)) if scene.is_cut_short => 0,
            // It may only be pausing before it ends.
            Some(Slip::Waits) if is_unseen => DOUBT,
            Some(_) => OUT_OF_STEP,
            // With nothing to go by, one fact is likelier to be missing than a valid line to be refused.
            None if is_unseen && !scene.asks_the_same && is_refusal && !self.branches.is_empty() => 2 * MINOR,
            None if is_refusal && !self.branches.is_empty() => 2 * DOUBT,
            // New words are likelier to be a question that has not come yet than one whose words are known.
            None if is_unseen && scene.is_cue_new && is_known && !self.branches.is_empty() => DOUBT,
            None => 0,
        };
        // A new question of yes or no is not a known question that takes other answers.
        let is_other = |last: &Observed| !is_refusal && !suite.takes_yes_or_no(Some(&last.event));
        if scene.asks_yes_or_no && is_known && self.slip.is_none() && self.events.last().is_some_and(is_other)
        {
            self.cost += EXTRA_DRAW;
        }
        // Texts are judged later, but a branch is less likely where one that it leads to is not there.
        let branched = self.branches.first().map_or(&[][..], |&(_, before, _)| &self.events[before..]);
        let mut texts =
            branched.iter().flat_map(|it| suite.facts_of(it.kind)).flat_map(|it| &suite[it].matches);
        self.cost += OMISSION * u32::from(texts.any(|text| !text.is_match(scene.text)));
        let asked = scene.state.prompt.as_ref().map(Event::tag);
        if scene.asks_the_same && scene.lines.len() == 1 && prompt != asked {
            self.cost +=
                if prompt.is_some_and(|it| scene.worded_otherwise.contains(it)) { EXTRA_DRAW } else { MINOR };
        }
        // A refused line shows nothing of running values that would have been set anew before it.
        let mut anew = self.events.iter().skip_while(|event| !event.resets);
        self.cost += MISS * u32::from(anew.any(|event| suite.is_refusal(event.kind)));
        if let [.., last, _] = &self.events[..] {
            // The game goes on from the last showing of a running value. After an event with none, such as a win,
            // the same words may stand for something else.
            let goes_on = last.has_running_value();
            self.cost += OUT_OF_STEP * u32::from(self.has_outdated && goes_on);
            let is_late = suite.declared(last.kind).late && scene.lines.len() == 1;
            self.is_held =
                is_late && self.slip.is_none() && last.marks.iter().any(|mark| mark.shown == Shown::Missing);
        }
        // A refusal may be worded like another question. Only the next question shows that the line was taken.
        if is_refusal && matches!(self.slip, Some(Slip::Asks(_))) {
            self.slip = None;
            self.cost -= if scene.may_refuse { OUT_OF_STEP } else { MINOR };
        }
    }
}

/// An event that is left out whole is one omission, and not three.
fn omission_beside(marks: &[Mark]) -> u32 {
    if marks.iter().any(|mark| mark.shown == Shown::Missing) { 2 * MINOR } else { OMISSION }
}
