//! Learns a program's wording from the steps that have been explained.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reading;
use super::expected::fits_a_draw;
use super::habits::Habits;
use super::observed::{Mark, Observed, Shown, StepReading};
use super::run::{Run, Step};
use super::sample::Sample;
use super::texts::Sayings;
use crate::model::ids::{EventId, FactId};
use crate::model::thresholds::NEARLY_ALL;
use crate::read::output::{Output, Printed, Slot};
use crate::read::prompts::{Cue, Prompts};
use crate::read::slots::{Slots, Vote};
use crate::suite::Suite;

/// How one program says things.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wording {
    pub sample: Arc<Sample>,
    pub slots: Slots,
    pub prompts: Prompts,
    pub sayings: Sayings,
    pub habits: Habits,
    /// The facts that are drawn at random.
    pub draws: BTreeSet<FactId>,
    /// Most of its draws are the foretold ones.
    pub is_foretold: bool,
    /// It nearly always shows a draw before the running value that the draw changes.
    pub draws_come_first: bool,
    /// Where it shows its own value of a fact that is set once, such as the height of a net.
    pub settings: BTreeSet<(FactId, Slot)>,
    /// The running values and draws that it sometimes prints wrongly or not at all, and yet goes on from rightly.
    pub misprinted: BTreeSet<FactId>,
}

impl Wording {
    /// What the readings teach. The settings and misprints are kept.
    pub fn learn<'a>(
        &self,
        suite: &Suite,
        runs: impl Iterator<Item = (&'a Run, &'a Reading)> + Clone,
    ) -> Self {
        let marks = runs.clone().flat_map(|(_, reading)| reading).flat_map(StepReading::marks);
        let draws: Vec<&Mark> =
            marks.filter(|mark| mark.draw.is_some() && mark.shown == Shown::Right).collect();
        let foretold = draws.iter().filter(|mark| mark.draw.as_ref().is_some_and(|draw| draw.is_foretold));
        let steps = runs.clone().flat_map(|(_, reading)| reading);
        let orders: Vec<bool> =
            steps.clone().flat_map(|step| &step.events).filter_map(is_draw_first).collect();
        let showing = showing_draws(steps.clone());
        Self {
            sample: self.sample.clone(),
            slots: Slots::learn(
                runs.clone().flat_map(|(run, reading)| votes(suite, &self.slots, &showing, run, reading)),
            )
            .and(&self.sample.slots),
            prompts: prompts(suite, runs.clone()),
            sayings: Sayings::learn(suite, runs),
            habits: Habits::learn(steps),
            draws: draws.iter().map(|mark| mark.fact).collect(),
            is_foretold: 2 * foretold.count() >= draws.len(),
            draws_come_first: orders.iter().filter(|&&it| it).count() as f64
                > NEARLY_ALL * orders.len() as f64,
            settings: self.settings.clone(),
            misprinted: self.misprinted.clone(),
        }
    }

    pub fn cue(&self, output: &Output) -> Cue {
        self.sample.question(output).map_or_else(|| self.prompts.cue(output), Cue::Asks)
    }

    /// Whether a run would be read in the same way by both.
    pub fn agrees_on(&self, other: &Self, run: &Run) -> bool {
        let is_alike = |output: &Output| {
            self.cue(output) == other.cue(output)
                && self.prompts.is_partial(output) == other.prompts.is_partial(output)
                && (self.prompts.questions == other.prompts.questions
                    || !self.prompts.is_partial(output) && !self.prompts.is_new(output))
                && output
                    .numbers
                    .iter()
                    .all(|number| self.slots.role(number.slot) == other.slots.role(number.slot))
        };
        let rest = |it: &Self| (it.draws.len(), it.is_foretold, it.settings.clone(), it.misprinted.clone());
        rest(self) == rest(other)
            && self.draws_come_first == other.draws_come_first
            && self.sayings == other.sayings
            && self.habits == other.habits
            && run.steps.iter().all(|step| is_alike(&step.output))
    }
}

/// `None` unless the event shows both a draw and a running value.
fn is_draw_first(event: &Observed) -> Option<bool> {
    let end = |is_it: fn(&Mark) -> bool| Some(event.marks.iter().find(|mark| is_it(mark))?.number?.end);
    Some(end(|mark| mark.draw.is_some())? < end(|mark| mark.before.is_some())?)
}

/// The kinds of event whose draw is mostly shown, and is not just the fixed value that it is held against.
fn showing_draws<'a>(steps: impl Iterator<Item = &'a StepReading>) -> BTreeSet<Option<EventId>> {
    let mut leads = BTreeMap::<_, i64>::new();
    for (step, event) in steps.flat_map(|step| step.events.iter().map(move |event| (step, event))) {
        for mark in event.marks.iter().filter(|mark| mark.draw.is_some()) {
            let is_shown = mark.shown == Shown::Right && !step.after.is_fixed(mark.expected);
            *leads.entry(event.kind).or_default() += if is_shown { 1 } else { -1 };
        }
    }
    leads.into_iter().filter(|&(_, lead)| lead > 0).map(|(kind, _)| kind).collect()
}

fn votes(
    suite: &Suite,
    known: &Slots,
    showing: &BTreeSet<Option<EventId>>,
    run: &Run,
    reading: &Reading,
) -> Vec<(Printed, Vote)> {
    let (mut votes, mut last) = (Vec::new(), FxHashMap::default());
    // A step that may have been explained wrongly teaches nothing.
    for (at, step) in reading.iter().enumerate().filter(|(_, step)| step.after.held.is_none()) {
        if !(step.is_proof() || step.is_in_step() && !step.has_branched()) {
            continue;
        }
        let before = at.checked_sub(1).map(|at| &reading[at].after);
        let first = at - usize::from(before.is_some_and(|before| before.held.is_some()));
        let totals = before.into_iter().flat_map(|it| &it.running).map(|it| it.value);
        let totals = totals.chain(step.marks().filter_map(Mark::implied_before));
        let late = before.map_or(&[][..], |it| &it.late);
        // A wrong running value is the program's own if it follows from the change shown, or the next one from it.
        // Where the change is not kept, the next one follows from the same value as it does.
        let is_borne_out = |mark: &Mark| {
            let later = reading[at + 1..].iter().flat_map(|step| &step.events).take_while(|it| !it.resets);
            let later = later.flat_map(|event| &event.marks).find(|it| it.fact == mark.fact);
            let is_announced = step.events.iter().any(|it| it.marks.contains(mark) && it.announces(mark));
            let is_lost = |later: &Mark| {
                later.number.is_some()
                    && later.value() != mark.value()
                    && later.implied_before() == mark.implied_before()
            };
            later.map(|later| later.shown == Shown::Right || is_announced || is_lost(later))
        };
        // Where the explanation had to stretch, a number that it left out may be a fact all the same.
        let is_stretched = |mark: &Mark| {
            mark.shown != Shown::Right
                && (mark.number.is_some() || mark.draw.is_some() || mark.before.is_some())
        };
        // A draw that was not foretold, or a running value, may have been read from the showing of another.
        let is_doubtful = |mark: &Mark| {
            let is_free = mark.draw.is_some() && !mark.is_exact();
            let is_running =
                step.after.running.iter().any(|it| it.fact != mark.fact && it.value == mark.value());
            let is_shown =
                || step.events.iter().any(|it| showing.contains(&it.kind) && it.marks.contains(mark));
            is_free && step.after.is_fixed(mark.expected) && !is_shown()
                || (is_free || mark.before.is_some()) && is_running
        };
        let is_straight = !step.has_branched();
        let mut branched = step.events.iter().skip_while(|event| event.skipped.is_none());
        let has_branch_among_draws = branched.any(|event| event.marks.iter().any(|it| it.draw.is_some()));
        let is_plain = !step.marks().any(|mark| is_stretched(mark) || is_doubtful(mark)) && is_straight;
        let numbers = run.steps[first..=at].iter().flat_map(|step| &step.output.numbers);
        // In "68 + 4 = 72", reading 68 as the running value would confirm itself whenever a change repeats.
        let renewal = |mark: &Mark| {
            let (old, change) = (mark.number?, mark.expected - mark.before?);
            let new =
                numbers.clone().find(|it| it.slot.follows(old.slot) && it.value == old.value + change)?;
            let mut others = step.after.running.iter().filter(|it| it.fact != mark.fact);
            let is_own = others.all(|it| ![old.value, new.value].contains(&it.value));
            is_own.then_some([(old, Vote::Against), (*new, Vote::For(mark.fact, None))])
        };
        // Of several numbers that lead to the same events, the explanation takes any for a draw that was not foretold.
        let could_be_drawn = |number: Printed| {
            let line = run.steps[at].typed();
            let is_open = known.role(number.slot).is_none_or(|role| !role.facts.is_empty());
            let before = before.filter(|_| is_open && first == at && line.parse() != Ok(number.value));
            before.is_some_and(|before| fits_a_draw(before, line, step, number.value))
        };
        // A number in an event that lacks a fact may be that fact, printed wrongly.
        let may_be_missing = |number: Printed| {
            let is_before = |mark: &Mark| mark.number.is_some_and(|it| it.end < number.end);
            let mut events = step.events.iter().filter(|event| !event.marks.is_empty());
            let event = events.clone().rfind(|event| event.marks.iter().any(is_before)).or(events.next());
            event.is_some_and(|event| event.marks.iter().any(|it| it.shown == Shown::Missing))
                && run.steps[first..=at].iter().all(|step| step.typed().parse() != Ok(number.value))
        };
        let renewals: Vec<_> = step.marks().filter_map(renewal).flatten().collect();
        votes.extend(&renewals);
        let mut unread = BTreeSet::new();
        for &number in numbers.filter(|&it| renewals.iter().all(|(other, _)| other != it)) {
            let own = step.marks().find(|mark| mark.number == Some(number));
            let repeated = step.marks().filter(|_| is_straight).find(|mark| {
                let fact = &suite[mark.fact];
                !mark.is_guessed() && fact.is_plain_number() && fact.is_shown_as(mark.value(), number.value)
            });
            let is_old = totals.clone().any(|value| value == number.value);
            // A counter is a series over the steps.
            let counts = last.insert(number.slot, number.value) == Some(number.value - 1);
            let vote = match own {
                _ if number.is_in_series || counts => Vote::InSeries,
                Some(mark) if mark.before.is_some() && is_doubtful(mark) => continue,
                Some(mark) if mark.before.is_some() && mark.value() != mark.expected => {
                    match is_borne_out(mark) {
                        Some(true) => Vote::For(mark.fact, None),
                        Some(false) => Vote::Neither,
                        None => continue,
                    }
                }
                Some(mark) if mark.draw.is_some() && has_branch_among_draws => Vote::Unread,
                Some(mark) if is_doubtful(mark) || is_old && mark.draw.is_some() => Vote::Neither,
                Some(mark) => Vote::For(mark.fact, mark.draw.as_ref().map(|draw| draw.side)),
                None if let Some(mark) = repeated => match is_old || is_doubtful(mark) {
                    true => Vote::Neither,
                    false => Vote::Again(mark.fact),
                },
                None if !is_plain || may_be_missing(number) => Vote::Unread,
                // It may be a running value as it was set, rightly or not.
                None if step.events.iter().any(|event| event.resets) => Vote::Neither,
                // Of two columns, such as a gain and a loss, one is 0.
                None if number.value == 0 => Vote::Neither,
                None if is_old || late.iter().any(|(_, value)| *value == number.value) => Vote::Neither,
                None if could_be_drawn(number) => Vote::Neither,
                None if !step.after.late.is_empty() && run.steps[at].typed().parse() != Ok(number.value) => {
                    Vote::Early
                }
                None => Vote::Against,
            };
            // A step that is flooded with a slot's numbers says no more about it than any other.
            if !matches!(vote, Vote::Unread | Vote::InSeries) || unread.insert(number.slot) {
                votes.push((number, vote));
            }
        }
    }
    votes
}

/// A prompt is learnt where the step after it proves that the line went to the right question, or where the
/// program answers a line in another way than the same line again.
fn prompts<'a>(suite: &Suite, runs: impl Iterator<Item = (&'a Run, &'a Reading)> + Clone) -> Prompts {
    let is_refusal = |step: &StepReading| step.is_refusal(suite);
    let is_repeated = |step: &Step, again: &Output| again.tails == step.output.tails;
    let (mut prompts, mut after_branches) = (Prompts::default(), Vec::new());
    for (run, reading) in runs.clone() {
        let last = run.steps.len() - 1;
        let has_moved_on = reading.len() > last
            && run.second_reply.as_ref().is_some_and(|again| !is_repeated(&run.steps[last], again));
        let mut is_proven = has_moved_on;
        for (at, step) in reading.iter().enumerate().rev() {
            let was_refused = at > 0 && is_refusal(&reading[at - 1]);
            // Other draws and branches can explain any ending, and anything after a step that was held.
            let is_guess = reading.get(at + 1).is_some_and(|next| {
                let is_open = step.after.held.is_some() || next.after.prompt.is_none();
                is_open && next.has_branched() && next.marks().any(|mark| mark.draw.is_some())
            });
            if let Some(prompt) = step
                .after
                .prompt
                .as_ref()
                .filter(|_| is_proven && !is_refusal(step) && !was_refused && !is_guess)
            {
                match step.has_branched() {
                    true => after_branches.push((&run.steps[at].output, prompt.tag())),
                    false => prompts.add(&run.steps[at].output, prompt.tag()),
                }
            }
            // Right after a proof, a text that is left out, such as a menu, is no sign that the line went elsewhere.
            // Nor is a number, right before a proof.
            let is_sure = at > 0
                && reading[at - 1].is_proof()
                && step.marks().all(|it| !suite[it.fact].is_plain_number())
                || step.marks().all(|it| suite[it.fact].is_plain_number() && it.draw.is_none())
                    && reading.get(at + 1).is_some_and(StepReading::is_proof);
            let is_doubtful =
                is_refusal(step) || step.is_blank() && !is_sure && !(has_moved_on && at == last);
            is_proven = step.proves_its_line() || is_proven && !is_doubtful;
        }
    }
    // A branch can lead to any question, so it does not overrule the steps that went by the rules.
    after_branches.retain(|&(output, tag)| {
        !matches!(prompts.cue(output), Cue::Asks(other) if other != tag) || prompts.is_partial(output)
    });
    after_branches.into_iter().for_each(|(output, tag)| prompts.add(output, tag));
    for (run, reading) in runs {
        for (at, step) in reading.iter().enumerate().filter(|(at, _)| run.steps[*at].ending.is_none()) {
            let (own, next) = (&run.steps[at], run.steps.get(at + 1));
            let again = next.filter(|next| next.line == own.line).map(|next| &next.output);
            let again = again.or(run.second_reply.as_ref().filter(|_| next.is_none()));
            let is_stuck = again.is_some_and(|again| is_repeated(own, again))
                && step.marks().all(|it| it.shown != Shown::Right);
            let is_bad_line = step
                .events
                .first()
                .is_some_and(|first| first.skipped.is_none() && suite.is_refusal(first.kind));
            // A bad line may have been taken, and then the valid line after it goes to another prompt.
            let was_taken = reading.get(at + 1).is_some_and(StepReading::is_blank);
            if (is_stuck || is_bad_line && !was_taken) && prompts.cue(&own.output) == Cue::Unknown {
                prompts.add_refusal(&own.output);
            }
        }
    }
    prompts
}
