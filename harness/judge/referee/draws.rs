//! Judges the draws themselves: their range, that they vary, and that the seed decides them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::misses::{At, Miss, Problem, breaking_point, events};
use super::observed::{Draw, Mark, Shown, StepReading};
use super::restart::restarts;
use super::{Reading, Record};
use crate::model::ids::{CaseId, FactId};
use crate::model::thresholds::{BY_CHANCE, DRAWS_ALIKE, FEW, MISREAD, REPEATS, SIGHTINGS};

/// A draw that a program showed.
#[derive(Clone, Copy)]
struct Seen<'a> {
    run: usize,
    at: At,
    value: i64,
    draw: &'a Draw,
    /// The draw before it is of the same side.
    is_second: bool,
}

impl Seen<'_> {
    /// How far it is from the low end of its range, and from the high end.
    fn distances(&self) -> [i64; 2] {
        [self.value - self.draw.range.start(), self.draw.range.end() - self.value]
    }

    /// The share of its range that so many values make.
    fn share(&self, values: i64) -> f64 {
        values as f64 / (self.draw.range.end() - self.draw.range.start() + 1).max(1) as f64
    }
}

pub enum Fairness {
    Fair,
    /// An end of the range has not come yet, and that may still be chance.
    NotYetKnown,
    Unfair(Miss),
}

pub struct Draws<'a> {
    record: &'a Record<'a>,
    fact: FactId,
    by_run: Vec<Vec<Seen<'a>>>,
    /// The draws that it did not show, each with a value that leads to the same event.
    hidden: Vec<Seen<'a>>,
}

impl<'a> Draws<'a> {
    pub fn new(record: &'a Record<'a>, fact: FactId) -> Self {
        let mut hidden = Vec::new();
        let of_run = |(run, reading): (usize, &'a Reading)| {
            // Where a value is set wrongly after a bad line, that line may have set another range unseen.
            let is_unsure = |[before, step]: &[StepReading; 2]| {
                before.is_refusal(record.referee.suite)
                    && !step.after.has_drawn
                    && step.marks().any(Mark::is_miss)
            };
            let unsure = reading.array_windows().position(is_unsure).map(|step| At { step, event: 0 });
            let end = unsure.or(breaking_point(reading));
            let marks = events(reading).take_while(|(at, _)| end.is_none_or(|end| *at <= end));
            // The rules do not say what follows from a bad line that is taken.
            let marks = marks.filter(|(at, _)| !reading[at.step].has_branched_at_once());
            let marks = marks.flat_map(|(at, event)| event.marks.iter().map(move |mark| (at, mark)));
            let (mut last_side, mut shown) = (None, Vec::new());
            for (at, mark) in marks.filter(|(_, mark)| mark.fact == fact) {
                let Some(draw) = &mark.draw else { continue };
                let is_second = last_side.replace(draw.side) == Some(draw.side);
                let all = if mark.shown == Shown::Right { &mut shown } else { &mut hidden };
                all.push(Seen { run, at, value: mark.expected, draw, is_second });
            }
            shown
        };
        let by_run = record.readings.iter().enumerate().map(of_run).collect();
        Self { record, fact, by_run, hidden }
    }

    /// Leaves out the draws after a restart, which may have changed their range.
    pub fn end_at_restart(&mut self) {
        for (seen, reading) in self.by_run.iter_mut().zip(self.record.readings) {
            let end = restarts(reading).next();
            seen.retain(|seen| end.is_none_or(|end| seen.at < end));
        }
    }

    fn miss(&self, seen: Seen, problem: Problem) -> Miss {
        Miss { run: seen.run, at: seen.at, problem, suspects: Vec::new() }
    }

    /// Whether the draws vary and cover just their range. Where the program `has_misses`, first and second draws
    /// are not judged apart, since a draw that one kind of turn hides or repeats would leave a gap.
    pub fn fairness(&self, has_misses: bool) -> Fairness {
        let all = || self.by_run.iter().flatten().copied();
        let outside: Vec<Seen> = all().filter(|seen| !seen.draw.range.contains(&seen.value)).collect();
        if let Some(&first) = outside
            .iter()
            .min_by_key(|seen| seen.at)
            .filter(|_| outside.len() >= REPEATS + all().count() / MISREAD)
        {
            let range = [*first.draw.range.start(), *first.draw.range.end()];
            return Fairness::Unfair(self.miss(first, Problem::OutOfRange(self.fact, first.value, range)));
        }
        // Any run may be short of some values, but no fair one this long has so few.
        let long: Vec<_> = self.by_run.iter().filter_map(|run| run.get(..SIGHTINGS * DRAWS_ALIKE)).collect();
        let even: Vec<_> = long.iter().filter(|run| repeats_itself(run)).collect();
        if even.len() >= REPEATS && 2 * even.len() > long.len() {
            return Fairness::Unfair(self.miss(even[0][DRAWS_ALIKE], Problem::DrawsDoNotVary(self.fact)));
        }
        // A stretch of draws that comes again, as after the same seed, is no new evidence.
        let stretches = self.by_run.iter().flat_map(|run| run.array_windows());
        let key =
            |stretch: &[Seen; SIGHTINGS + 1]| (stretch.map(|seen| seen.value), *stretch[0].draw.range.end());
        let fresh: BTreeMap<_, Seen> = stretches.map(|stretch| (key(stretch), stretch[SIGHTINGS])).collect();
        let fresh = Vec::from_iter(fresh.into_values());
        let sides = self.shortfalls(&fresh, |seen| seen.draw.side);
        let ranges = self.shortfalls(&fresh, |seen| *seen.draw.range.end());
        let place = |seen: &Seen| (*seen.draw.range.end(), seen.draw.side, seen.is_second);
        let places = if has_misses { Vec::new() } else { self.shortfalls(&fresh, place) };
        match sides.iter().chain(&ranges).chain(&places).find(|it| it.chance < BY_CHANCE) {
            Some(it) => {
                Fairness::Unfair(self.miss(it.first, Problem::ShortOfRange(self.fact, it.gaps, it.count)))
            }
            _ if sides.is_empty() || sides.iter().any(|it| it.gaps != [0, 0]) => Fairness::NotYetKnown,
            _ => Fairness::Fair,
        }
    }

    /// One for each group of draws with the same key. Any draw can reach an end, but only `fresh` ones count against it.
    fn shortfalls<K: Ord>(&self, fresh: &[Seen<'a>], key: impl Fn(&Seen) -> K) -> Vec<Shortfall<'a>> {
        let (mut gaps, mut groups) = (BTreeMap::new(), BTreeMap::new());
        for seen in self.by_run.iter().flatten() {
            let ends = gaps.entry(key(seen)).or_insert([i64::MAX; 2]).iter_mut();
            ends.zip(seen.distances()).for_each(|(gap, own)| *gap = own.clamp(0, *gap));
        }
        // A wide gap may be no more than a kind of event that hides its draw.
        let mut inside = BTreeMap::<_, usize>::new();
        for seen in &self.hidden {
            for (end, gap) in gaps.get_mut(&key(seen)).into_iter().flatten().enumerate() {
                let count = inside.entry((key(seen), end)).or_default();
                *count += usize::from(seen.distances()[end] < *gap && seen.share(*gap) >= FEW);
                *gap = if *count >= SIGHTINGS * DRAWS_ALIKE { 0 } else { *gap };
            }
        }
        for &seen in fresh {
            let gaps = gaps[&key(&seen)];
            let group =
                groups.entry(key(&seen)).or_insert(Shortfall { gaps, chance: 1.0, first: seen, count: 0 });
            group.chance *= (1.0 - seen.share(gaps[0] + gaps[1])).max(0.0);
            group.first = std::cmp::min_by_key(group.first, seen, |it| it.at);
            group.count += 1;
        }
        groups.into_values().collect()
    }

    /// Whether the range that was drawn from most often lacks more than a few of its values.
    pub fn is_narrow(&self) -> bool {
        let mut ranges = BTreeMap::<_, Vec<i64>>::new();
        for seen in self.by_run.iter().flatten().filter(|seen| seen.draw.range.contains(&seen.value)) {
            ranges.entry((seen.draw.range.start(), seen.draw.range.end())).or_default().push(seen.value);
        }
        ranges.into_iter().max_by_key(|(_, values)| values.len()).is_none_or(|((low, high), values)| {
            (BTreeSet::from_iter(values).len() as f64) < (1.0 - FEW) * (high - low + 1) as f64
        })
    }

    /// A game whose draws show that the seed does not decide them. The runs of `case` have pairs with the same lines.
    pub fn unseeded(&self, case: CaseId) -> Option<Miss> {
        let runs = self.record.runs;
        let twins: Vec<usize> = (0..runs.len()).filter(|&run| runs[run].case == Some(case)).collect();
        for pair in twins.windows(2) {
            let alike = runs[pair[0]]
                .steps
                .iter()
                .zip(&runs[pair[1]].steps)
                .take_while(|(a, b)| a.line == b.line)
                .count();
            let [a, b] = [pair[0], pair[1]]
                .map(|run| self.by_run[run].iter().take_while(move |seen| seen.at.step < alike));
            if let Some((_, &other)) = a.zip(b).find(|(a, b)| a.value != b.value) {
                return Some(self.miss(other, Problem::DrawsDoNotRepeat(self.fact)));
            }
        }
        let mut seeds: HashMap<Vec<(i64, i64)>, i64> = HashMap::new();
        let games = self.by_run.iter().zip(self.record.readings).flat_map(|(run, reading)| {
            // A line that went astray on the way to a new game's first draw may have been read as a seed.
            let later = restarts(reading).filter_map(|restart| {
                let first = run.partition_point(|seen| seen.at < restart);
                reading[restart.step..run.get(first)?.at.step]
                    .iter()
                    .all(|step| !step.has_branched())
                    .then_some(first)
            });
            [0].into_iter().chain(later).map(|first| &run[first..])
        });
        games.filter_map(|game| game.get(..DRAWS_ALIKE)).filter(|start| !repeats_itself(start)).find_map(
            |start| {
                let seed = events(&self.record.readings[start[0].run])
                    .filter(|(at, _)| *at < start[0].at)
                    .rev()
                    .find_map(|(_, it)| it.event.value("seed"))?;
                let other = *seeds
                    .entry(start.iter().map(|seen| (seen.value, *seen.draw.range.end())).collect())
                    .or_insert(seed);
                (other != seed).then(|| self.miss(start[0], Problem::SeedIgnored(self.fact, other)))
            },
        )
    }

    /// In a program whose draws can be foretold, the runs that start with others.
    pub fn surprises(&self) -> Vec<Miss> {
        let firsts: Vec<Seen> = self.by_run.iter().filter_map(|run| run.first().copied()).collect();
        let others: Vec<Seen> = firsts.iter().copied().filter(|seen| !seen.draw.is_foretold).collect();
        let is_foretold = self.record.referee.wording.is_foretold
            && others.len() as f64 <= (1.0 - 2.0 * FEW) * firsts.len() as f64;
        others.into_iter().filter(|_| is_foretold).map(|seen| self.miss(seen, Problem::OtherDraws)).collect()
    }
}

/// How far a group of draws stays from the two ends of its range.
struct Shortfall<'a> {
    gaps: [i64; 2],
    /// That fair draws stay as far.
    chance: f64,
    first: Seen<'a>,
    count: usize,
}

/// Whether draws have no more values than one round has draws.
fn repeats_itself(draws: &[Seen]) -> bool {
    draws.iter().map(|seen| seen.value).collect::<BTreeSet<_>>().len() <= SIGHTINGS + 1
}
