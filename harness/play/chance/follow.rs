//! Plays the reference with one program's draws: those that it shows, and for the rest those that fit best.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Chance, Played, Shown};
use crate::judge::cases::{Check, Miss, Problem};
use crate::judge::dice::Range;
use crate::judge::likeness::Wording;
use crate::model::ids::VariantId;
use crate::model::thresholds::{MOST_RUNS, ROUNDS, TRIED_IN_FULL};
use crate::oracle::draws::{Draws, SPAN};
use crate::play::cases::Examiner;
use crate::play::key::{Route, entropy};
use crate::read::phrases::{are_alike, is_filler};
use crate::read::places::Place;
use crate::read::printout::Printout;
use crate::read::tokens::tokens;
use crate::read::words::masked;

/// Stands in for a range that is not known.
const FINE: Range = Range { size: 1 << 10, is_scaled: true };

pub struct Follower<'a> {
    pub chance: &'a Chance,
    pub examiner: &'a Examiner<'a>,
    pub routes: &'a [Route],
    pub variants: &'a [VariantId],
    /// For each of the reference's dice, where the program shows it.
    pub slots: Vec<Option<&'a Place>>,
    pub wording: Wording,
}

pub struct Followed {
    pub(super) played: Arc<Played>,
    /// No other draws would fit as well and play otherwise.
    pub is_sure: bool,
    /// Draws that fit as well would give other messages.
    pub is_wording_open: bool,
    /// Some draw is known only to be one of several.
    pub has_secret: bool,
    /// The chance that fair draws play just like this.
    pub likelihood: f64,
    pub out_of_range: Option<Miss>,
}

/// The draws of each step, as far as they are known.
type Plan = Vec<Vec<Option<u32>>>;

/// Some values for the unknown draws of a step, the share of all values that they stand for, and their run.
type Candidate = (Vec<u32>, f64, Arc<Played>);

/// The likeliest ways to find the reference's dice among a program's places, the best first.
pub fn choices<'a>(dice: &[Shown], places: &'a [Place], routes: &[usize]) -> Vec<Vec<Option<&'a Place>>> {
    let ranked = |die: &Shown| {
        let mut all = Vec::new();
        for (whole, place) in places
            .iter()
            .enumerate()
            .flat_map(|(at, it)| [it].into_iter().chain(&it.columns).map(move |part| (at, part)))
        {
            let due = place.shown.iter().filter_map(|(&(run, step), all)| {
                Some((routes[run], all, *die.counts.get(&(routes[run], step))?))
            });
            let fits = |(route, all, count): &(usize, &Vec<_>, usize)| {
                all.len() == *count
                    && all.iter().all(|it: &crate::read::places::Shown| {
                        die.dice.get(route).and_then(|die| die.face_of(it.number.value)).is_some()
                    })
            };
            let (hits, is_named) = (
                due.filter(fits).count(),
                place
                    .label
                    .words()
                    .any(|word| !is_filler(word) && die.label.words().any(|it| are_alike(word, it))),
            );
            let is_idle = place.nature.is_idle() || places[whole].nature.is_idle();
            all.extend((hits > 0 && (!is_idle || is_named)).then_some((
                (!is_idle, hits, is_named),
                whole,
                place,
            )));
        }
        all.sort_by_key(|it| std::cmp::Reverse(it.0));
        // The next best are worth a try only if they come close.
        let most = all.first().map_or(0, |it| it.0.1);
        all.retain(|it| it.0.1 * 4 >= most * 3);
        all
    };
    let mut choices: Vec<Vec<Option<&Place>>> = vec![Vec::new()];
    for all in dice.iter().map(ranked) {
        let longer = |chosen: Vec<Option<&'a Place>>| {
            let free = all
                .iter()
                .map(|it| it.2)
                .filter(|&place| !chosen.iter().flatten().any(|&it| std::ptr::eq(it, place)));
            let mut next = Vec::from_iter(free.map(Some));
            next.resize(next.len().max(1), None);
            next.into_iter().map(move |place| [&chosen[..], &[place]].concat())
        };
        choices = choices.into_iter().flat_map(longer).take(ROUNDS).collect();
    }
    choices
}

impl Follower<'_> {
    /// `run` is the place of this run among the program's.
    pub fn follow(&self, run: usize, route: usize, program: &Printout) -> Result<Followed> {
        let (mut plan, mut likelihood, out_of_range) = self.shown(run, route, program);
        let (mut is_sure, mut is_wording_open, mut has_secret) = (true, false, false);
        let (mut played, mut spent) = (self.replay(route, &plan)?, 0);
        let is_open = |plan: &Plan, played: &Played, step: usize| {
            plan[step].len() != played.draws[step].len() || plan[step].contains(&None)
        };
        while let Some(step) =
            (0..played.draws.len().min(program.steps.len())).find(|&step| is_open(&plan, &played, step))
        {
            plan[step].resize(played.draws[step].len(), None);
            let holes = Vec::from_iter((0..plan[step].len()).filter(|&at| plan[step][at].is_none()));
            let ranges = Vec::from_iter(
                holes
                    .iter()
                    .map(|&at| self.chance.ranges.get(&(route, played.draws[step][at].site)).copied()),
            );
            let most = if holes.len() == 1 { TRIED_IN_FULL } else { u32::MAX };
            spent += ranges
                .iter()
                .fold(1usize, |cost, it| cost.saturating_mul(it.unwrap_or(FINE).size.min(most) as usize))
                .min(MOST_RUNS + 1);
            if spent > MOST_RUNS {
                (is_sure, is_wording_open) = (false, true);
                break;
            }
            if holes.is_empty() {
                played = self.replay(route, &plan)?;
                continue;
            }
            let with = |raws: &[u32]| {
                let mut plan = plan.clone();
                holes.iter().zip(raws).for_each(|(&at, &raw)| plan[step][at] = Some(raw));
                plan
            };
            let candidates = self.candidates(&ranges, program, &|raws| self.replay(route, &with(raws)))?;
            let known = |later: usize| plan[later].iter().flatten().count();
            let next = (step + 1..plan.len()).find(|&later| {
                candidates.iter().any(|it| it.2.draws.get(later).is_some_and(|all| all.len() > known(later)))
            });
            let runs = Vec::from_iter(candidates.iter().map(|it| &it.2.run));
            let distances = self.wording.distances(program, &runs, step..next.unwrap_or(plan.len()));
            let least = distances.iter().min().context("a draw has no values")?;
            let best =
                Vec::from_iter(candidates.iter().zip(&distances).filter(|it| it.1 == least).map(|it| it.0));
            let same = Vec::from_iter(best.iter().filter(|it| it.2.run.steps == best[0].2.run.steps));
            let wording = |it: &Candidate| {
                Vec::from_iter(
                    it.2.run.steps.iter().take(next.unwrap_or(usize::MAX)).map(|step| masked(&step.text)),
                )
            };
            // Where nothing fits, it does not matter which of the closest is taken.
            let is_tied = same.len() < best.len() && (next.is_some() || *least == [0; 3]);
            is_sure &= !is_tied && (!ranges.contains(&None) || *least == [0; 3]);
            is_wording_open |= is_tied && best.iter().any(|it| wording(it) != wording(best[0]));
            has_secret |= BTreeSet::from_iter(
                runs.iter().map(|run| Vec::from_iter(run.steps.iter().map(|it| &it.text))),
            )
            .len()
                < ranges.iter().map(|it| it.unwrap_or(FINE).size as usize).product();
            likelihood *= best.iter().map(|it| it.1).sum::<f64>().min(1.0);
            (plan, played) = (with(&best[0].0), best[0].2.clone());
        }
        // A die that the program shows nowhere may be in words or in a picture.
        is_sure &= !self.slots.iter().any(Option::is_none)
            || program.steps.iter().skip(1).all(|it| it.body().trim().is_empty());
        Ok(Followed { played, is_sure, is_wording_open, has_secret, likelihood, out_of_range })
    }

    /// The draws that the program shows, their chance, and the first number that is no face of its die.
    fn shown(&self, run: usize, route: usize, program: &Printout) -> (Plan, f64, Option<Miss>) {
        let mut plan: Plan = vec![Vec::new(); self.routes[route].lines.len() + 1];
        let (mut likelihood, mut strays) = (1.0, Vec::new());
        let probes = || self.chance.probes.iter().filter(|it| it.route == route);
        for (step, own) in plan.iter_mut().enumerate() {
            let count = probes().filter_map(|it| it.draws.get(step)).map(Vec::len).min();
            own.resize(count.unwrap_or(0), None);
        }
        for (shown, place) in self.chance.dice.iter().zip(&self.slots) {
            let Some((die, place)) = shown.dice.get(&route).zip(*place) else { continue };
            // Its place may serve for something else in the steps that never draw.
            let draws = |step: usize| probes().any(|it| it.draws.get(step).is_none_or(|all| !all.is_empty()));
            for (step, all) in place.in_run(run).filter(|it| draws(it.0)) {
                for (it, at) in all.iter().zip((shown.first..).step_by(shown.stride)).take(MOST_RUNS) {
                    let (face, (least, most)) = (die.face_of(it.number.value), die.bounds());
                    let stray = Miss::new(Check::Dice, step, Problem::OutOfRange);
                    strays.extend(face.is_none().then(|| {
                        stray.with(format!("{least} to {most}"), &program.text(step)[it.span.clone()])
                    }));
                    let own = &mut plan[step];
                    own.resize(own.len().max(at + 1), None);
                    own[at] = Some(die.range.raw(face.unwrap_or(0)));
                    likelihood /= f64::from(die.range.size);
                }
            }
        }
        (plan, likelihood, strays.into_iter().min_by_key(|it| it.step))
    }

    fn replay(&self, route: usize, plan: &Plan) -> Result<Arc<Played>> {
        let mut flat = plan.concat();
        while flat.pop_if(|it| it.is_none()).is_some() {}
        let given = flat
            .iter()
            .enumerate()
            .map(|(at, it)| it.unwrap_or_else(|| entropy("draw", at) as u32 % SPAN))
            .collect();
        self.chance
            .replay(self.examiner, self.variants, self.routes, route, Draws { given, seed: 0 })?
            .context("this variant of the reference takes no draws")
    }

    /// The runs for every value of some draws. Of one large range, only the values at which the run changes are played.
    fn candidates(
        &self,
        ranges: &[Option<Range>],
        program: &Printout,
        play: &dyn Fn(&[u32]) -> Result<Arc<Played>>,
    ) -> Result<Vec<Candidate>> {
        let ranges = Vec::from_iter(ranges.iter().map(|it| it.unwrap_or(FINE)));
        if let [range] = ranges[..]
            && range.size > TRIED_IN_FULL
        {
            // A secret that equals a guess plays unlike its neighbours on both sides.
            let typed = program
                .typed
                .iter()
                .flat_map(|line| tokens(line))
                .filter_map(|it| Some(it.number()?.value as u32));
            let near = typed.flat_map(|guess| [guess.saturating_sub(1), guess]).take(TRIED_IN_FULL as usize);
            let mut open = Vec::from_iter(near.filter(|&face| face < range.size).chain([0, range.size - 1]));
            let mut known: BTreeMap<u32, Arc<Played>> = BTreeMap::new();
            while !open.is_empty() && known.len() <= MOST_RUNS {
                for face in open {
                    known.insert(face, play(&[range.raw(face)])?);
                }
                let pairs = known.iter().zip(known.iter().skip(1));
                open = pairs
                    .filter(|(a, b)| b.0 - a.0 > 1 && a.1.run.steps != b.1.run.steps)
                    .map(|(a, b)| a.0.midpoint(*b.0))
                    .collect();
            }
            let ends = known.keys().skip(1).copied().chain([range.size]);
            let candidate = |((&face, played), end): ((&u32, &Arc<Played>), u32)| {
                (vec![range.raw(face)], f64::from(end - face) / f64::from(range.size), played.clone())
            };
            return Ok(known.iter().zip(ends).map(candidate).collect());
        }
        let mut all: Vec<Vec<u32>> = vec![Vec::new()];
        for range in ranges {
            all = all
                .iter()
                .flat_map(|raws| (0..range.size).map(move |face| [&raws[..], &[range.raw(face)]].concat()))
                .collect();
        }
        let share = 1.0 / all.len() as f64;
        all.into_iter().map(|raws| play(&raws).map(|played| (raws, share, played))).collect()
    }
}
