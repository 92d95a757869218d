//! Games of chance. The reference is played again with the draws that a program shows, or that best explain it,
//! and the draws themselves are judged apart.

mod fairness;
mod follow;
mod study;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::cases::{Examiner, Marked};
use super::executor::Executor;
use super::key::{Answers, Key, Route, let_the_clock_tick};
use crate::judge::cases::{Check, Miss, Problem};
use crate::judge::dice::{Die, Range};
use crate::judge::likeness::Wording;
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{MOST_RUNS, ROUNDS};
use crate::model::transcript::Transcript;
use crate::oracle::draws::{Draw, Draws};
use crate::parallel;
use crate::read::places::places;
use crate::read::printout::Printout;
use crate::read::rows::Label;
use follow::{Followed, Follower};

/// How a reference draws.
#[derive(Debug, Default)]
pub struct Chance {
    /// Runs with the harness's own draws. The first are one for each route, in order.
    probes: Vec<Arc<Played>>,
    pub dice: Vec<Shown>,
    /// By route and site. A draw with none is not followed exactly.
    pub ranges: BTreeMap<(usize, i64), Range>,
    /// The ranges of the draws that are never printed.
    pub hidden: BTreeSet<Option<Range>>,
    /// The reference, played as a program, could not be followed. Then no miss is sure.
    pub is_untraceable: bool,
    /// One round is enough while the reference itself is tried.
    pub(super) is_rehearsal: bool,
    replays: Mutex<HashMap<Replay, Arc<Played>>>,
}

/// The variants, the route and the draws of a run.
type Replay = (Vec<VariantId>, usize, Draws);

/// One run of the reference.
#[derive(Debug)]
struct Played {
    route: usize,
    case: CaseId,
    run: Printout,
    /// By step.
    draws: Vec<Vec<Draw>>,
    seed: Option<String>,
}

/// A place in which the reference shows a die.
#[derive(Debug)]
pub struct Shown {
    pub label: Label,
    /// By route, since a range may come from the input.
    pub dice: BTreeMap<usize, Die>,
    /// Its numbers in a step are the step's draws from `first` on, `stride` apart.
    first: usize,
    stride: usize,
    /// How many numbers it has, by route and step, where all probes agree.
    counts: BTreeMap<(usize, usize), usize>,
}

impl Chance {
    fn replay(
        &self,
        examiner: &Examiner,
        variants: &[VariantId],
        routes: &[Route],
        route: usize,
        draws: Draws,
    ) -> Result<Option<Arc<Played>>> {
        let known = || self.replays.lock().unwrap_or_else(PoisonError::into_inner);
        // Long games are never played twice alike, and would only fill the memory.
        let (is_kept, name) = (draws.given.len() <= ROUNDS, (variants.to_vec(), route, draws));
        if let Some(played) = known().get(&name) {
            return Ok(Some(played.clone()));
        }
        let play = |case: &_, typist: &mut dyn FnMut(&[u8]) -> _| {
            examiner.reference.play_with_draws(variants, case, &name.2, typist)
        };
        let Some(drawn) = routes[route].play(examiner.suite, play)? else { return Ok(None) };
        let run = routes[route].read(examiner.suite, drawn.transcript);
        let of = |step: &crate::read::printout::Step| {
            drawn.draws.iter().filter(|it| step.exchanges.contains(&it.exchange)).copied().collect()
        };
        let played = Arc::new(Played {
            route,
            case: routes[route].case,
            draws: run.steps.iter().map(of).collect(),
            run,
            seed: drawn.seed,
        });
        known().extend(is_kept.then(|| (name, played.clone())));
        Ok(Some(played))
    }

    pub fn probes(&self) -> impl Iterator<Item = (CaseId, &Printout)> {
        self.probes.iter().map(|it| (it.case, &it.run))
    }

    /// Enough rounds to see every face, if that takes no more than [`MOST_RUNS`].
    fn rounds(&self, routes: usize) -> usize {
        let mut counts: BTreeMap<(i64, Range), usize> = BTreeMap::new();
        for probe in &self.probes {
            let draws = probe.draws.iter().flatten();
            draws
                .filter_map(|it| Some((it.site, *self.ranges.get(&(probe.route, it.site))?)))
                .for_each(|it| *counts.entry(it).or_default() += 1);
        }
        let needed = counts.iter().map(|((_, range), count)| {
            (range.draws_to_tell() * self.probes.len()).div_ceil(count * routes) + 1
        });
        needed.filter(|rounds| rounds * routes <= MOST_RUNS).fold(ROUNDS, usize::max)
    }

    /// Plays each route several times, with other entropy each time. Returns the route of each run too.
    pub fn play(
        &self,
        examiner: &Examiner,
        key: &Key,
        program: &dyn Executor,
    ) -> Result<(Vec<usize>, Vec<Transcript>)> {
        let (suite, count) = (examiner.suite, key.routes.len());
        let least = if self.is_rehearsal { 1 } else { self.rounds(count) };
        let (mut routes, mut runs): (Vec<usize>, Vec<Transcript>) = Default::default();
        for round in 0.. {
            // A program that has done the same in every round gets more, until that cannot be chance.
            let is_alike = round > 1 && (count..runs.len()).all(|at| runs[at] == runs[at - count]);
            let most =
                if program.fixes_entropy() { (MOST_RUNS / count).min(ROUNDS * 8) } else { least + ROUNDS };
            if round >= least && !(is_alike && round < most) {
                break;
            }
            if round >= least && !program.fixes_entropy() {
                let_the_clock_tick();
            }
            let play = |&at: &usize| key.play(suite, at, key.entropy(suite, round * count + at), program);
            runs.extend(
                parallel::map(&Vec::from_iter(0..count), examiner.jobs, play)
                    .into_iter()
                    .collect::<Result<Vec<_>>>()?,
            );
            routes.extend(0..count);
        }
        Ok((routes, runs))
    }

    /// Tries the likeliest places for the program's dice, and keeps those that explain the most.
    pub(super) fn mark(
        &self,
        examiner: &Examiner,
        key: &Key,
        variants: &[VariantId],
        routes: &[usize],
        runs: &[Transcript],
        is_fixed: bool,
    ) -> Result<Marked> {
        let read = |(&route, run): (&usize, &Transcript)| key.routes[route].read(examiner.suite, run.clone());
        let programs: Vec<Printout> = routes.iter().zip(runs).map(read).collect();
        let places = places(&Vec::from_iter(&programs), examiner.suite.labels.as_ref());
        let count = |marked: &Marked| {
            let runs = |is_sure: bool| {
                marked.misses.iter().filter(|all| all.iter().any(|it| it.is_doubt != is_sure)).count()
            };
            (runs(true), runs(false))
        };
        let mut best: Option<Marked> = None;
        for slots in follow::choices(&self.dice, &places, routes) {
            let mut follower = Follower {
                chance: self,
                examiner,
                routes: &key.routes,
                variants,
                slots,
                wording: Wording::of(&programs),
            };
            let all = Vec::from_iter(0..runs.len());
            let follow = |follower: &Follower| {
                parallel::map(&all, examiner.jobs, |&at| follower.follow(at, routes[at], &programs[at]))
            };
            let mut followed = follow(&follower).into_iter().collect::<Result<Vec<_>>>()?;
            // The runs that leave no doubt teach what the program's messages mean in the others.
            if followed.iter().any(|it| !it.is_sure) && followed.iter().any(|it| it.is_sure) {
                let sure = followed.iter().zip(&programs).filter(|it| it.0.is_sure);
                sure.for_each(|(it, program)| follower.wording.pair(program, &it.played.run));
                followed = follow(&follower).into_iter().collect::<Result<Vec<_>>>()?;
            }
            let references = followed.iter().map(|it| (it.played.case, it.played.run.clone())).collect();
            let mut marked = examiner.mark(
                key,
                Arc::new(Answers::new(examiner.suite, references, self.probes())),
                routes,
                runs,
            );
            self.amend(&mut marked, &followed);
            fairness::mark(self, &mut marked, &followed, is_fixed);
            if best.as_ref().is_none_or(|best| count(&marked) < count(best)) {
                best = Some(marked);
            }
            if best.as_ref().is_some_and(|best| count(best) == (0, 0)) {
                break;
            }
        }
        best.context("there is no way to read the dice")
    }

    /// A miss in a run whose draws are not sure is no fault, and one under a hidden draw is a contradiction.
    fn amend(&self, marked: &mut Marked, followed: &[Followed]) {
        let runs = &marked.answers.lesson.runs;
        for (misses, it) in marked.misses.iter_mut().zip(followed) {
            if let Some(stray) = &it.out_of_range {
                misses.retain(|miss| miss.step < stray.step);
                misses.push(stray.clone());
            }
            for miss in misses
                .iter_mut()
                .filter(|miss| !matches!(miss.check, Check::Crash | Check::Dice) && !miss.is_doubt)
            {
                if !it.is_sure || self.is_untraceable {
                    (miss.problem, miss.is_doubt) = (Problem::Untraceable, true);
                } else if it.has_secret
                    && matches!(miss.problem, Problem::Instead | Problem::SameWords | Problem::EndsEarly)
                {
                    miss.problem = Problem::Contradiction;
                }
            }
            let mut alike =
                followed.iter().zip(runs).filter(|(other, _)| other.played.case == it.played.case);
            if !it.is_sure && misses.is_empty() && it.is_wording_open
                || alike.all(|(_, run)| run.window.is_none())
            {
                misses.push(Miss::new(Check::Dice, it.played.run.last(), Problem::Untraceable).doubted(true));
            }
        }
    }
}
