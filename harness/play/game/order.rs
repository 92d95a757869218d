//! Finds a program that plays in another order, such as one that leaves out a question.
//!
//! Such a program is out of step in every run, so its order has to be known before any wording is learnt.

use anyhow::Result;

use super::progress::out_of_step;
use super::table::{Plan, Table};
use crate::judge::referee::learn::Wording;
use crate::judge::referee::observed::{Mark, StepReading, mean_cost};
use crate::judge::referee::run::{Run, Step};
use crate::judge::referee::{Reading, Referee, trust, variants};
use crate::model::ids::VariantId;
use crate::model::thresholds::{MOST, NEARLY_ALL, REPEATS, SIGHTINGS, WARM_UP_LINES};
use crate::read::pauses::Pauses;
use crate::read::prompts::ends_with_yes_or_no;
use crate::suite::Suite;

/// How well a first run goes by one order of play.
struct Fit {
    /// How many facts are just as the rules have them.
    exact: usize,
    /// So many that they are no chance. A game with no numbers has few, so nothing else may go wrong in it.
    has_enough: bool,
    steps: usize,
    /// The steps that end with a question of yes or no, and are taken to ask another.
    misheard: usize,
    /// The steps that take another branch than the rules call for. In a game with no numbers, a missing text is one too.
    branches: usize,
    /// The steps with a running value.
    turns: usize,
    /// The first step in which a number is due, and the first with a running value. Each says if one is right there.
    firsts: [Option<(usize, bool)>; 2],
}

impl Fit {
    fn of(suite: &Suite, run: &Run, reading: &Reading) -> Self {
        let misheard = run.steps.iter().zip(reading).filter(|(step, read)| {
            ends_with_yes_or_no(&step.output.text)
                && read.asks().is_some_and(|it| !suite.takes_yes_or_no(Some(it)))
        });
        let first = |is_it: &dyn Fn(&Mark) -> bool| {
            let at = reading.iter().position(|step| step.marks().any(is_it))?;
            Some((at, reading[at].marks().any(|mark| is_it(mark) && mark.is_exact())))
        };
        let exact = reading.iter().flat_map(StepReading::marks).filter(|mark| mark.is_exact()).count();
        let branches = reading
            .iter()
            .filter(|step| step.has_branched() || !suite.has_numbers() && step.has_miss())
            .count();
        Self {
            exact,
            has_enough: if suite.has_numbers() {
                exact >= WARM_UP_LINES
            } else {
                exact >= SIGHTINGS && branches == 0
            },
            steps: reading.len(),
            misheard: misheard.count(),
            branches,
            turns: reading.iter().filter(|step| step.marks().any(|mark| mark.before.is_some())).count(),
            firsts: [first(&|mark| suite[mark.fact].is_plain_number()), first(&|mark| mark.before.is_some())],
        }
    }

    /// It explains far more, or gets somewhere with fewer lines and explains about as much, or answers the questions
    /// that the rival mostly mishears.
    fn beats(&self, rival: &Self) -> bool {
        let mut firsts = self.firsts.iter().zip(rival.firsts).filter_map(|(own, other)| own.zip(other));
        let is_sooner = firsts.any(|((own, is_right), (other, _))| is_right && own < other);
        let [own, other] = [self.exact, rival.exact].map(|it| it as f64);
        let is_straighter = self.branches == 0 && rival.branches >= SIGHTINGS;
        self.has_enough
            && if is_sooner || is_straighter { own >= NEARLY_ALL * other } else { MOST * own >= other }
            || self.misheard == 0 && 2 * rival.misheard > rival.steps && self.turns >= REPEATS
    }
}

/// Whether a trial has shown that the program does not play in this order: its last step ends as one did that led to
/// another question, or seems to refuse a line, or shows none of its running values.
pub fn is_refuted(suite: &Suite, steps: &[Step], reading: &Reading) -> bool {
    let ([earlier @ .., last], [.., read]) = (steps, &reading[..]) else { return false };
    let mut alike = earlier.iter().zip(reading).filter(|(step, _)| last.output.ends_as(&step.output));
    let mut running = read.marks().filter(|mark| mark.before.is_some()).peekable();
    // One function may ask all questions of a game that has no numbers.
    suite.has_numbers() && alike.any(|(_, other)| other.asks() != read.asks())
        || read.has_branched_at_once()
        || running.peek().is_some() && running.all(|mark| mark.number.is_none())
}

impl Table<'_> {
    /// Plays the first run again under each variant that reorders the game, unless all went well in it.
    pub(super) fn find_order(&mut self) -> Result<()> {
        let (suite, run, usual) = (self.suite, &self.runs[0], self.variants.clone());
        let mut best = Fit::of(suite, run, &self.readings[0]);
        // A question that is asked twice may have refused a line that was meant for another.
        let opening = &run.steps[..best.firsts[0].map_or(0, |(at, _)| at)];
        let asks_twice = opening.array_windows().any(|[a, b]| b.output.ends_as(&a.output));
        let has_slipped = self.readings[0].iter().any(|step| step.slip.is_some());
        if run.is_slow() || !asks_twice && !has_slipped && trust::count(&self.runs, &self.readings).1 == 0 {
            return Ok(());
        }
        for id in suite.variant_ids().filter(|&id| suite[id].reorders) {
            let other = variants::with(&self.record(), &usual, id);
            let kept = std::mem::replace(&mut self.game, self.reference.game(&other)?);
            let (run, reading) = self.run(Plan::Trial, &self.pauses)?;
            let (fit, is_slow) = (Fit::of(suite, &run, &reading), run.is_slow());
            if fit.beats(&best) {
                (best, self.variants, self.runs[0], self.readings[0]) = (fit, other, run, reading);
            } else {
                self.game = kept;
            }
            // Each run that hangs costs seconds.
            if is_slow {
                break;
            }
        }
        Ok(())
    }

    /// Another order or an extra question may win only because the first run was misread. So that run is played again
    /// without it, with the wording that the winner teaches. The plainer way is kept if it leaves less to assume.
    pub(super) fn prefer(&mut self, variants: Vec<VariantId>, pauses: Pauses) -> Result<()> {
        if variants == self.variants && pauses.all().count() == self.pauses.all().count() {
            return Ok(());
        }
        let wording = Wording::learn(&self.record());
        let again = Referee { wording: &wording, ..self.referee() }.read(&self.runs[0]);
        let own = Fit::of(self.suite, &self.runs[0], &again);
        let kept = std::mem::replace(&mut self.game, self.reference.game(&variants)?);
        let (run, reading) = self.replay_with(wording, &pauses)?;
        let is_lost =
            out_of_step(&run, &reading).is_some() && own.beats(&Fit::of(self.suite, &run, &reading));
        if is_lost || mean_cost(&again) <= mean_cost(&reading) {
            self.game = kept;
        } else {
            (self.variants, self.pauses, self.runs[0], self.readings[0]) = (variants, pauses, run, reading);
        }
        Ok(())
    }
}
