//! Judges a game step by step, from the program's own draws and running values.
//!
//! [`Referee::step`] explains one step. [`learn`] finds the program's wording in those explanations, and
//! [`suspects`] what went wrong. [`blame`] charges each miss to one rule, and [`verdicts`] decides the cases.

mod alike;
pub mod blame;
pub mod blocked;
mod branches;
mod decoys;
pub mod draws;
pub mod expected;
mod explain;
pub mod findings;
mod habits;
mod labels;
pub mod learn;
pub mod misses;
pub mod observed;
mod occurrences;
mod own_lines;
mod rare;
mod restart;
pub mod run;
pub mod sample;
mod sayings;
mod stale;
pub mod suspects;
#[cfg(test)]
mod tests;
mod texts;
pub mod trust;
pub mod variants;
pub mod verdicts;
mod votes;

use reference::Game;
use rustc_hash::FxHashMap;

use crate::model::ids::CaseId;
use crate::model::thresholds::cost::MISS;
use crate::model::thresholds::{MOST_NUMBERS, SIGHTINGS};
use crate::model::transcript::Ending;
use crate::oracle::Reference;
use crate::parallel;
use crate::read::output::Printed;
use crate::read::slots::Role;
use crate::suite::Suite;
use crate::suite::format::Compare;
use explain::{Asking, Explanation, Scene};
use learn::Wording;
use misses::At;
use observed::{Mark, Observed, Running, Shown, Slip, State, StepReading};
use run::{Run, Step};

/// A run's steps, as far as they can be judged.
pub type Reading = Vec<StepReading>;

#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub suite: &'a Suite,
    pub game: &'a Game,
    pub wording: &'a Wording,
}

/// All runs of one program, and how they were read.
pub struct Record<'a> {
    pub referee: Referee<'a>,
    /// For reading them again under other variants.
    pub reference: &'a dyn Reference,
    pub runs: &'a [Run],
    pub readings: &'a [Reading],
    /// In place of the suite's comparison.
    pub compare: Option<Compare>,
    /// How many threads may work on it. No result depends on that.
    pub jobs: usize,
}

impl Record<'_> {
    /// What `work` makes of each run, from its number, itself and its reading.
    pub fn each_run<T: Send>(&self, work: impl Fn(usize, &Run, &Reading) -> T + Sync) -> Vec<T> {
        let numbers = Vec::from_iter(0..self.runs.len());
        parallel::map(&numbers, self.jobs, |&run| work(run, &self.runs[run], &self.readings[run]))
    }

    pub fn event(&self, run: usize, at: At) -> &Observed {
        &self.readings[run][at.step].events[at.event]
    }

    pub fn compare(&self, case: CaseId) -> Compare {
        let suite = self.referee.suite;
        suite.rule(&suite[case].rule).and_then(|rule| rule.compare).or(self.compare).unwrap_or(suite.compare)
    }

    /// A case about wording is left out, unless its rule is worth points.
    pub fn is_played(&self, case: CaseId) -> bool {
        let suite = self.referee.suite;
        suite.rules.iter().any(|rule| rule.id == suite[case].rule) || self.compare(case) == Compare::Behaviour
    }

    /// Whether a case is just one event, which counts in whatever run it comes up.
    pub fn is_pooled(&self, id: CaseId) -> bool {
        let case = &self.referee.suite[id];
        let is_plain =
            !case.gives_lines() && case.vars.is_empty() && case.random.is_none() && case.absent.is_empty();
        is_plain && case.from.is_none() && case.until.is_some() && self.compare(id) == Compare::Behaviour
    }
}

impl Referee<'_> {
    /// The state before a run.
    pub fn start(&self) -> State {
        let carried = self.suite.fact_ids().filter(|&fact| self.suite[fact].carried);
        State {
            session: self.game.start(&mut Vec::new()),
            prompt: None,
            held: None,
            running: carried
                .map(|fact| Running { fact, value: 0, due: 0, shown: 0, slot: None, is_doubted: false })
                .collect(),
            is_foretold: self.wording.is_foretold,
            has_drawn: false,
            late: Vec::new(),
            fixed: Vec::new(),
            habit: None,
            read_to: 0,
        }
    }

    pub fn read(&self, run: &Run) -> Reading {
        self.read_on(run, Reading::new(), |_, _| true)
    }

    /// Adds to the reading of a run's first steps, for as long as `goes_on` says.
    pub fn read_on(
        &self,
        run: &Run,
        mut reading: Reading,
        mut goes_on: impl FnMut(&Step, &StepReading) -> bool,
    ) -> Reading {
        let start = self.start();
        reading.reserve_exact(run.steps.len() - reading.len());
        for end in reading.len() + 1..=run.steps.len() {
            let step = self.step(reading.last().map_or(&start, |last| &last.after), &run.steps[..end]);
            let Some(step) = step.filter(|step| goes_on(&run.steps[end - 1], step)) else { break };
            reading.push(step);
        }
        reading
    }

    /// Explains the last of `steps`, from the state before it. `None` if there is nothing to judge it by: its
    /// line was typed at another prompt than it was meant for, the assignment does not say what it does, or it is too long.
    pub fn step(&self, state: &State, steps: &[Step]) -> Option<StepReading> {
        let step = steps.last()?;
        let prompt = state.prompt.as_ref().map(reference::Event::tag);
        if step.line.as_ref().is_some_and(|line| Some(line.prompt) != prompt)
            || step.ending == Some(Ending::OverBudget)
        {
            return None;
        }
        let scene = self.scene(state, steps);
        // A failure status is no regular ending, if it takes more than one other branch to make it one, and no
        // closing facts are shown.
        let has_failed = matches!(step.ending, Some(Ending::Exited(1..)));
        let ends_early = |it: &Explanation| {
            let closing = it.events.last().map_or(&[][..], |last| &last.marks);
            matches!(it.slip, Some(Slip::Ended(_)))
                || has_failed
                    && !it.branches.is_empty()
                    && it.cost >= 2 * MISS
                    && !closing.iter().any(Mark::is_exact)
        };
        let cut_short;
        let (explanation, session) = match scene.explain()? {
            (whole, _) if step.ending.is_some() && ends_early(&whole) => {
                cut_short = Scene { is_cut_short: true, ..scene.clone() };
                cut_short.explain()?
            }
            whole => whole,
        };
        let (mut events, slip, cost) = (explanation.events, explanation.slip, explanation.cost);
        let first = events.iter().find(|event| event.skipped.is_none_or(|skipped| skipped.is_first));
        if first.is_some_and(|first| self.suite.declared(first.kind).ungraded) {
            return None;
        }
        let prompt =
            events.last().filter(|_| !session.is_over() && slip.is_none()).map(|last| last.event.clone());
        if explanation.is_held {
            let after = State {
                session,
                prompt,
                held: Some(Box::new(state.session.clone())),
                read_to: 0,
                ..state.clone()
            };
            return Some(StepReading { events: Vec::new(), cue: scene.asking.cue, slip, cost, after });
        }
        let read_to =
            events.iter().flat_map(|event| &event.marks).filter_map(|mark| Some(mark.number?.end)).max();
        let read_to = read_to.filter(|&end| step.output.text.is_char_boundary(end)).unwrap_or(0);
        texts::mark(self, &mut events, steps, [state.read_to, read_to]);
        let habit = explanation.branches.last().and_then(|(.., about)| *about).or(state.habit);
        let mut running = explanation.running;
        excuse(self.suite, &mut events, &mut running);
        let unfinished = events.iter().rev().nth(1).filter(|event| self.suite.declared(event.kind).late);
        let late =
            unfinished.iter().flat_map(|event| &event.marks).map(|mark| (mark.fact, mark.expected)).collect();
        let mut fixed = state.fixed.clone();
        for event in
            events.iter().filter(|it| it.marks.iter().all(|it| it.draw.is_none() && it.before.is_none()))
        {
            for mark in event.marks.iter().filter(|mark| self.suite[mark.fact].is_plain_number()) {
                fixed.retain(|&(fact, _)| fact != mark.fact);
                fixed.push((mark.fact, mark.value()));
            }
        }
        let after = State {
            session,
            prompt,
            held: None,
            running,
            is_foretold: explanation.is_foretold,
            has_drawn: state.has_drawn || events.iter().flat_map(|it| &it.marks).any(|it| it.draw.is_some()),
            late,
            fixed,
            habit,
            read_to,
        };
        Some(StepReading { events, cue: scene.asking.cue, slip, cost, after })
    }

    fn scene<'a>(&'a self, state: &'a State, steps: &'a [Step]) -> Scene<'a> {
        let (earlier, steps) = steps.split_at(steps.len() - 1 - usize::from(state.held.is_some()));
        let last = &steps[steps.len() - 1];
        let numbers = steps.iter().flat_map(|step| &step.output.numbers);
        let mut numbers: Vec<_> =
            numbers.map(|&number| (number, self.wording.slots.role(number.slot))).collect();
        // Prompts that were held back come all on one line, which is no list.
        let is_late = earlier.last().is_some_and(|step| step.output.text.is_empty());
        numbers.retain(|(number, role)| {
            role.is_some_and(|it| !it.facts.is_empty())
                || (is_late || !number.is_in_series) && role.is_none_or(|it| it.varies)
        });
        let mut before = FxHashMap::default();
        if numbers.iter().any(|(_, role)| role.is_none()) {
            let recent = earlier[earlier.len().saturating_sub(SIGHTINGS)..].iter();
            before.extend(
                recent.flat_map(|step| step.output.numbers.iter().rev()).map(|it| (it.slot, it.value)),
            );
        }
        let is_unchanged = |(number, role): &(Printed, Option<&Role>)| {
            role.is_none() && before.get(&number.slot) == Some(&number.value)
        };
        // Of too many numbers, those in the slots of facts are kept, or else those that have changed. Of those, the last.
        if numbers.len() > MOST_NUMBERS {
            let carries = |(_, role): &(Printed, Option<&Role>)| role.is_some_and(|it| !it.facts.is_empty());
            let is_known = numbers.iter().any(carries);
            numbers.retain(|it| if is_known { carries(it) } else { !is_unchanged(it) });
        }
        numbers.drain(..numbers.len().saturating_sub(MOST_NUMBERS) * usize::from(last.ending.is_none()));
        numbers.truncate(MOST_NUMBERS);
        let is_unchanged = numbers.iter().map(is_unchanged).collect();
        let lines: Vec<&str> =
            steps.iter().filter_map(|step| Some(step.line.as_ref()?.text.as_str())).collect();
        Scene {
            referee: self,
            state,
            typed: lines.iter().filter_map(|line| line.parse().ok()).collect(),
            lines,
            numbers,
            is_unchanged,
            text: &last.output.text,
            asking: Asking::new(self, earlier, steps),
            ending: last.ending,
            is_cut_short: false,
        }
    }
}

/// After a miss, a running value is read and not judged until it has been shown again. A wrong value casts
/// doubt on the others too, unless the program announced that very change.
fn excuse(suite: &Suite, events: &mut [Observed], running: &mut [Running]) {
    for event in events {
        // A turn that seems to be left out may have been played in silence.
        let is_unseen = |running: &Running| {
            event.skipped.is_some() && suite.facts_of(event.kind).any(|fact| fact == running.fact)
        };
        running.iter_mut().for_each(|running| {
            running.is_doubted = running.is_doubted && !event.resets || is_unseen(running)
        });
        for at in 0..event.marks.len() {
            let Some(own) = running.iter().position(|it| it.fact == event.marks[at].fact) else { continue };
            let (is_announced, mark) = (event.announces(&event.marks[at]), &mut event.marks[at]);
            match mark.shown {
                // The game went on from the right value, so it was only printed wrongly.
                Shown::Instead(_) if event.event.value(&suite[mark.fact].name) == Some(mark.expected) => {
                    continue;
                }
                Shown::Instead(value) if running[own].is_doubted && !is_announced => {
                    mark.shown = Shown::Excused(value)
                }
                Shown::Instead(_) if !is_announced => {
                    running.iter_mut().for_each(|running| running.is_doubted = true);
                    continue;
                }
                _ => {}
            }
            running[own].is_doubted =
                mark.shown == Shown::Missing && (running[own].is_doubted || !is_announced);
        }
    }
}
