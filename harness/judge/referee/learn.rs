//! Learns a program's wording from the steps that have been explained.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::habits::Habits;
use super::observed::{Mark, Observed, Shown, StepReading};
use super::run::{Run, Step};
use super::sample::Sample;
use super::sayings::Sayings;
use super::votes::{showing_draws, votes};
use super::{Reading, Record, Referee};
use crate::model::ids::FactId;
use crate::model::thresholds::{LONGEST_ROW, NEARLY_ALL};
use crate::parallel;
use crate::read::output::{Output, Slot};
use crate::read::prompts::{Cue, Prompts};
use crate::read::slots::Slots;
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
    /// It plays several rounds after one line.
    pub has_long_steps: bool,
    /// Where it shows its own value of a fact that is set once, such as the height of a net.
    pub settings: BTreeSet<(FactId, Slot)>,
    /// The running values and draws that it sometimes prints wrongly or not at all, and yet goes on from rightly.
    pub misprinted: BTreeSet<FactId>,
}

impl Wording {
    /// What a record's readings teach. Its settings and misprints are kept.
    pub fn learn(record: &Record) -> Self {
        let Referee { suite, wording: known, .. } = record.referee;
        let runs = record.runs.iter().zip(record.readings);
        let marks = runs.clone().flat_map(|(_, reading)| reading).flat_map(StepReading::marks);
        let draws: Vec<&Mark> =
            marks.filter(|mark| mark.draw.is_some() && mark.shown == Shown::Right).collect();
        let foretold = draws.iter().filter(|mark| mark.draw.as_ref().is_some_and(|draw| draw.is_foretold));
        let steps = runs.clone().flat_map(|(_, reading)| reading);
        let orders: Vec<bool> =
            steps.clone().flat_map(|step| &step.events).filter_map(is_draw_first).collect();
        let showing = showing_draws(steps.clone());
        let votes = || record.each_run(|_, run, reading| votes(suite, &known.slots, &showing, run, reading));
        let slots = || Slots::learn(votes().into_iter().flatten()).and(&known.sample.slots);
        let (slots, prompts) = parallel::both(record.jobs, slots, || prompts(suite, runs.clone()));
        Self {
            sample: known.sample.clone(),
            slots,
            prompts,
            sayings: Sayings::learn(suite, runs),
            has_long_steps: known.has_long_steps || steps.clone().any(is_long),
            habits: Habits::learn(steps),
            draws: draws.iter().map(|mark| mark.fact).collect(),
            is_foretold: 2 * foretold.count() >= draws.len(),
            draws_come_first: orders.iter().filter(|&&it| it).count() as f64
                > NEARLY_ALL * orders.len() as f64,
            settings: known.settings.clone(),
            misprinted: known.misprinted.clone(),
        }
    }

    pub fn cue(&self, output: &Output) -> Cue {
        self.sample.question(output).map_or_else(|| self.prompts.cue(output), Cue::Asks)
    }

    /// The first step of a run that the two may read in different ways.
    pub fn first_difference(&self, other: &Self, run: &Run) -> Option<usize> {
        let is_alike = |output: &Output| {
            self.cue(output) == other.cue(output)
                && self.prompts.has_refused_with(output) == other.prompts.has_refused_with(output)
                && self.prompts.is_partial(output) == other.prompts.is_partial(output)
                && (self.prompts.questions == other.prompts.questions
                    || !self.prompts.is_partial(output) && !self.prompts.is_new(output))
                && output
                    .numbers
                    .iter()
                    .all(|number| self.slots.role(number.slot) == other.slots.role(number.slot))
        };
        let rest = |it: &Self| (it.draws.len(), it.is_foretold, it.settings.clone(), it.misprinted.clone());
        let share_the_rest = rest(self) == rest(other)
            && (self.draws_come_first, self.has_long_steps) == (other.draws_come_first, other.has_long_steps)
            && self.sayings == other.sayings
            && self.habits == other.habits;
        run.steps.iter().position(|step| !share_the_rest || !is_alike(&step.output))
    }
}

/// Whether a step has the facts of more turns than one round has. Many draws in one turn do not count.
fn is_long(step: &StepReading) -> bool {
    let turns = step.events.iter().filter(|event| event.has_running_value());
    turns.flat_map(|event| &event.marks).count() > LONGEST_ROW
}

/// `None` unless the event shows both a draw and a running value.
fn is_draw_first(event: &Observed) -> Option<bool> {
    let end = |is_it: fn(&Mark) -> bool| Some(event.marks.iter().find(|mark| is_it(mark))?.number?.end);
    Some(end(|mark| mark.draw.is_some())? < end(|mark| mark.before.is_some())?)
}

/// A prompt is learnt where the step after it proves that the line went to the right question, or where the
/// program answers a line in another way than the same line again.
fn prompts<'a>(suite: &Suite, runs: impl Iterator<Item = (&'a Run, &'a Reading)> + Clone) -> Prompts {
    // With no numbers to go by, a reply that comes again word for word for the same line is a refusal, however it
    // was read.
    let repeated = runs.clone().filter(|_| !suite.has_numbers()).filter_map(|(run, reading)| {
        let (last, again) = (&run.steps.last()?.output, run.second_reply.as_ref()?);
        let shows_nothing = reading.get(run.steps.len() - 1)?.marks().all(|it| it.shown != Shown::Right);
        (shows_nothing && last.text == again.text).then(|| last.words())
    });
    let repeated = Vec::from_iter(repeated);
    let is_refused = |step: &Step| !repeated.is_empty() && repeated.contains(&step.output.words());

    let is_repeated = |step: &Step, again: &Output| again.tails == step.output.tails;
    let (mut prompts, mut after_branches) = (Prompts::default(), Vec::new());
    for (run, reading) in runs.clone() {
        let last = run.steps.len() - 1;
        let has_moved_on = reading.len() > last
            && run.second_reply.as_ref().is_some_and(|again| !is_repeated(&run.steps[last], again));
        let mut is_proven = has_moved_on;
        for (at, step) in reading.iter().enumerate().rev() {
            let is_refusal = |at: usize| reading[at].is_refusal(suite) || is_refused(&run.steps[at]);
            let was_refused = at > 0 && is_refusal(at - 1);
            // Other draws and branches can explain any ending, and anything after a step that was held.
            let is_guess = reading.get(at + 1).is_some_and(|next| {
                let is_open = step.after.held.is_some() || next.after.prompt.is_none();
                is_open && next.has_branched() && next.marks().any(|mark| mark.draw.is_some())
            });
            if let Some(prompt) = step
                .after
                .prompt
                .as_ref()
                .filter(|_| is_proven && !is_refusal(at) && !was_refused && !is_guess)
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
            let is_doubtful = is_refusal(at) || step.is_blank() && !is_sure && !(has_moved_on && at == last);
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
            let is_open = match prompts.cue(&own.output) {
                Cue::Asks(tag) => is_bad_line && own.prompt() == Some(tag),
                _ => true,
            };
            if (is_stuck || is_bad_line && !was_taken) && is_open {
                prompts.add_refusal(&own.output);
            }
        }
    }
    prompts
}
