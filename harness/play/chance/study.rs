//! Finds out whether a reference is a game of chance, which of its numbers are dice, and what it hides.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Chance, Played, Shown};
use crate::judge::dice::{Die, Range};
use crate::model::ids::VariantId;
use crate::model::thresholds::{FEWEST_SAMPLES, MOST_RUNS, ROUNDS};
use crate::oracle;
use crate::oracle::draws::{Draws, SPAN};
use crate::parallel;
use crate::play::cases::Examiner;
use crate::play::key::{Route, entropy};
use crate::read::places::{Place, places};

struct Study<'a> {
    examiner: &'a Examiner<'a>,
    routes: &'a [Route],
    variants: Vec<VariantId>,
    chance: Chance,
}

impl Chance {
    /// `None` if the reference draws nothing, or takes its seed from the input.
    pub fn find(examiner: &Examiner, routes: &[Route]) -> Result<Option<Self>> {
        let variants = oracle::with_defaults(examiner.suite, Vec::new());
        let chance = Self::default();
        if routes.is_empty() || chance.replay(examiner, &variants, routes, 0, Draws::default())?.is_none() {
            return Ok(None);
        }
        let mut study = Study { examiner, routes, variants, chance };
        study.probe(2)?;
        let (first, second) = study.chance.probes.split_at(routes.len());
        if !first.iter().zip(second).any(|(a, b)| a.seed != b.seed && a.draws.iter().any(|it| !it.is_empty()))
        {
            return Ok(None);
        }
        study.probe((2 * FEWEST_SAMPLES).div_ceil(routes.len()))?;
        study.find_dice();
        // A range that comes from the input has to be found route by route.
        let sizes = BTreeSet::from_iter(
            study.chance.probes.iter().flat_map(|it| it.draws.iter().flatten()).map(|it| it.size),
        );
        if study.chance.dice.is_empty()
            && (sizes.len() > 1 || sizes.contains(&0))
            && FEWEST_SAMPLES * routes.len() <= MOST_RUNS
        {
            study.probe(FEWEST_SAMPLES)?;
            study.find_dice();
        }
        study.find_hidden()?;
        Ok(Some(study.chance))
    }
}

impl Study<'_> {
    fn play(&self, all: &[(usize, Draws)]) -> Result<Vec<Arc<Played>>> {
        let play = |(route, draws): &(usize, Draws)| {
            self.chance
                .replay(self.examiner, &self.variants, self.routes, *route, draws.clone())?
                .context("the reference takes no draws")
        };
        parallel::map(all, self.examiner.jobs, play).into_iter().collect()
    }

    /// Plays until each route has this many probes.
    fn probe(&mut self, rounds: usize) -> Result<()> {
        let draws = |at: usize| {
            (at % self.routes.len(), Draws { given: Vec::new(), seed: entropy("probe", at) as u32 })
        };
        let more =
            self.play(&Vec::from_iter((self.chance.probes.len()..rounds * self.routes.len()).map(draws)))?;
        self.chance.probes.extend(more);
        Ok(())
    }

    /// A place is a die if its numbers follow from the draws of their steps by one formula.
    fn find_dice(&mut self) {
        let probes = self.chance.probes.clone();
        let all = places(&Vec::from_iter(probes.iter().map(|it| &it.run)), None);
        let parts = all.iter().flat_map(|place| {
            if place.is_regular() { &place.columns[..] } else { std::slice::from_ref(place) }
        });
        for place in parts.filter(|place| !place.nature.is_idle()) {
            let mut layouts = (1..=2).flat_map(|stride| (0..ROUNDS).map(move |first| (first, stride)));
            let Some((shown, sites)) = layouts.find_map(|(first, stride)| self.fit(place, first, stride))
            else {
                continue;
            };
            // A die may be shown twice.
            let is_known = |other: &Shown| {
                other.first == shown.first && other.counts.keys().any(|at| shown.counts.contains_key(at))
            };
            if !self.chance.dice.iter().any(is_known) {
                for (&route, die) in &shown.dice {
                    self.chance.ranges.extend(sites.iter().map(|&site| ((route, site), die.range)));
                }
                self.chance.dice.push(shown);
            }
        }
    }

    /// The die of a place under one layout of the draws, and the sites that draw it.
    fn fit(&self, place: &Place, first: usize, stride: usize) -> Option<(Shown, BTreeSet<i64>)> {
        let probes = &self.chance.probes;
        let mut samples: BTreeMap<usize, Vec<(u32, i64)>> = BTreeMap::new();
        let mut sites = BTreeSet::new();
        let mut counts: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
        for (&(run, step), all) in &place.shown {
            counts.entry((probes[run].route, step)).or_default().push(all.len());
            for (at, it) in all.iter().enumerate() {
                let draw = probes[run].draws[step]
                    .get(first + at * stride)
                    .filter(|_| it.number.value.fract() == 0.0)?;
                samples.entry(probes[run].route).or_default().push((draw.raw, it.number.value as i64));
                sites.insert(draw.site);
            }
        }
        let dice = match Die::fit(&Vec::from_iter(samples.values().flatten().copied())) {
            Some(die) => (0..self.routes.len()).map(|route| (route, die)).collect(),
            None => {
                samples.iter().map(|(&route, own)| Some((route, Die::fit(own)?))).collect::<Option<_>>()?
            }
        };
        let counts = counts
            .into_iter()
            .filter(|(_, all)| all.iter().all(|it| *it == all[0]))
            .map(|(at, all)| (at, all[0]));
        Some((Shown { label: place.label.clone(), dice, first, stride, counts: counts.collect() }, sites))
    }

    /// Python says how many values a draw has. In C that shows only in which draws lead to the same run.
    fn find_hidden(&mut self) -> Result<()> {
        let mut probes = self.chance.probes.clone();
        probes.sort_by_key(|it| usize::MAX - it.run.steps.len());
        let mut tried: BTreeMap<i64, Option<Range>> = BTreeMap::new();
        let mut done = BTreeSet::from_iter(self.chance.ranges.keys().copied());
        for probe in &probes {
            let draws = Vec::from_iter(probe.draws.iter().flatten());
            for (at, draw) in draws.iter().enumerate().filter(|(_, it)| done.insert((probe.route, it.site))) {
                let with = |raw: u32| {
                    let given =
                        draws.iter().enumerate().map(|(index, it)| if index == at { raw } else { it.raw });
                    (probe.route, Draws { given: given.collect(), seed: 0 })
                };
                let outcomes = |raws: &[u32]| -> Result<Vec<Vec<String>>> {
                    let played = self.play(&Vec::from_iter(raws.iter().map(|&raw| with(raw))))?;
                    Ok(played
                        .iter()
                        .map(|it| it.run.steps.iter().map(|step| step.text.clone()).collect())
                        .collect())
                };
                let raws =
                    |count: usize| Vec::from_iter((0..count).map(|at| entropy("draw", at) as u32 % SPAN));
                let holds = |range: Range| -> Result<bool> {
                    let raws = raws(ROUNDS);
                    Ok(outcomes(&raws)?
                        == outcomes(&Vec::from_iter(raws.iter().map(|&raw| range.face(raw))))?)
                };
                let range = match (draw.size, tried.get(&draw.site)) {
                    (2.., _) => Some(Range { size: draw.size, is_scaled: false }),
                    (1, _) | (_, Some(None)) => None,
                    (_, Some(&Some(range))) if holds(range)? => Some(range),
                    _ => {
                        let (mut samples, mut range) = (Vec::new(), None);
                        while range.is_none() && samples.len() < MOST_RUNS {
                            let more =
                                raws((2 * samples.len()).max(4 * FEWEST_SAMPLES)).split_off(samples.len());
                            samples.extend(more.iter().copied().zip(outcomes(&more)?));
                            range = Range::of_outcomes(&samples);
                        }
                        range
                    }
                };
                tried.entry(draw.site).or_insert(range);
                self.chance.hidden.insert(range);
                self.chance.ranges.extend(range.map(|range| ((probe.route, draw.site), range)));
            }
        }
        Ok(())
    }
}
