//! Works out a fact that a program need not show, such as its own pick, from its words and from what follows.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::{Sample, expected, if_given, messages};
use crate::judge::referee::run::Step;
use crate::model::ids::FactId;
use crate::model::thresholds::{FEW, MOST, SIGHTINGS};
use crate::read::columns::column;
use crate::read::messages::Messages;
use crate::suite::Suite;

/// The optional fact that another follows from, as the program has it in each sample.
pub struct Basis {
    pub values: Vec<Option<i64>>,
    /// No value of it would make the samples with this history right.
    pub is_ruled_out: Vec<bool>,
    /// The value is wrong, and is printed under another's name, as when a 0 gets the name of the last case.
    pub is_misnamed: Vec<bool>,
    /// Plain words that the rest does not follow from may be misprinted or misread. These are the samples that have
    /// some, and the others with the same value, which then prove nothing.
    pub doubts: BTreeMap<usize, Option<String>>,
}

impl Basis {
    pub(super) fn of(
        suite: &Suite,
        fact: FactId,
        given: FactId,
        samples: &[Sample],
        follower: &Messages,
    ) -> Self {
        let (name, own) = (&suite[fact].name, messages(suite, given, samples, &[]));
        let said = |at: usize| follower.known(at).filter(|_| follower.vary())?.0.parse::<i64>().ok();
        let right = Vec::from_iter(samples.iter().map(|sample| sample.event.value(&suite[given].name)));
        let read = |at: usize| {
            let (value, is_guess) = own.as_ref()?.known(at)?;
            Some((value.parse::<i64>().ok()?, is_guess))
        };
        // "Rock beats Paper" says who won only once it is known whose the Rock is.
        let follows = LazyCell::new(|| {
            let values = Vec::from_iter((0..samples.len()).map(|at| Some((given, read(at)?.0))));
            let expected = expected(name, samples, &values);
            messages(suite, fact, samples, &values).map_or(Vec::new(), |it| it.agreement(&expected))
        });
        let fits = |at: usize, value: i64| right[at] == Some(value) || follows.get(at) == Some(&true);
        // A guess counts where it fits if most do, and everywhere if nearly all do.
        let guesses = (0..samples.len()).filter_map(|at| Some(fits(at, read(at).filter(|it| it.1)?.0)));
        let (fitting, others): (Vec<bool>, Vec<bool>) = guesses.partition(|&fits| fits);
        // It also counts everywhere if it decides what follows, rightly or not, and the reference's value does not.
        let trusts_guesses = others.len() as f64 <= FEW * fitting.len() as f64
            || decides(samples, |at| Some((read(at)?.0, said(at)?)))
                && !decides(samples, |at| right[at].zip(said(at)));
        let is_chance =
            !trusts_guesses && (fitting.len() as f64) < MOST * (fitting.len() + others.len()) as f64;
        // Where what follows is as the reference has it, a misreading is likelier than two faults that cancel. Not
        // so in a program that has one of the two for sure.
        let cancels = |at: usize| said(at).is_some() && said(at) == samples[at].event.value(name);
        let is_other =
            |at: usize| read(at).is_some_and(|(value, _)| right[at] != Some(value) && fits(at, value));
        let has_fault = (0..samples.len()).filter(|&at| is_other(at) && !cancels(at)).count() >= SIGHTINGS;
        let shown = |at: usize| {
            let (value, is_guess) = read(at).filter(|&(_, is_guess)| !(is_guess && is_chance))?;
            let cancels = cancels(at) && (is_guess || !has_fault);
            let is_borne_out = !is_guess || trusts_guesses || fits(at, value);
            (right[at] == Some(value) || !cancels && is_borne_out).then_some(value)
        };
        let mut values: Vec<Option<i64>> = (0..samples.len()).map(shown).collect();
        let class = suite[given].words.as_deref().and_then(|name| suite.words(name));
        let naming = class.and_then(|class| class.naming.as_ref());
        let follows_from = |at: usize, value: i64| {
            said(at).is_some() && said(at) == if_given(samples[at].event, name, value)
        };
        let mut is_ruled_out = vec![false; samples.len()];
        if 2 * values.iter().flatten().count() < samples.len() {
            // If it is mostly hidden, samples with the same history tell whether some one value would make them right.
            for group in rivals(samples, |at| said(at).is_some()) {
                let mut possible =
                    class.iter().flat_map(|class| &class.meaning).filter_map(|it| it.value.parse().ok());
                let value = possible.find(|&value| group.iter().all(|&at| follows_from(at, value)));
                for at in group {
                    (values[at], is_ruled_out[at]) = (value.or(values[at]), value.is_none());
                }
            }
        } else {
            // If not, it goes unseen where it is the same word as another of the event's values.
            for (at, sample) in samples.iter().enumerate() {
                let mut named =
                    naming.iter().flat_map(|it| &it.values).filter_map(|it| sample.event.value(it));
                values[at] = values[at].or_else(|| named.find(|&value| follows_from(at, value)));
            }
        }
        // Where no plain words give it, it may stand in the same place as it does elsewhere.
        if let Some(names) = naming.and_then(|naming| suite.words(&naming.words)) {
            let texts = Vec::from_iter(samples.iter().map(|sample| sample.text.as_str()));
            let known = if values.iter().any(Option::is_some) { &values } else { &right };
            for (at, value) in column(&texts, names, known).into_iter().enumerate() {
                let is_open = value.is_some() && read(at).is_none_or(|(_, is_guess)| is_guess);
                if is_open && (value == right[at] || has_fault || !cancels(at)) {
                    (values[at], is_ruled_out[at]) = (value, false);
                }
            }
        }
        // That shows where it has the same name as another of the event's values, and is not treated as equal to it.
        let is_twin = |&at: &usize| {
            let mut others = naming.iter().flat_map(|it| &it.values);
            said(at).is_some()
                && others.any(|it| values[at].is_some() && samples[at].event.value(it) == values[at])
        };
        let (equal, unequal): (Vec<_>, Vec<_>) = (0..samples.len())
            .filter(is_twin)
            .partition(|&at| values[at].is_some_and(|it| follows_from(at, it)));
        let is_misnamed = |at: usize| {
            let is_alike = |&it: &usize| (right[it], values[it]) == (right[at], values[at]);
            (has_fault || values[at] != right[at]) && !equal.is_empty() && unequal.iter().any(is_alike)
        };
        let is_misnamed = (0..samples.len()).map(is_misnamed).collect();
        let due = |at: usize| values[at].or(right[at]).unwrap_or(0);
        let due = Vec::from_iter((0..samples.len()).map(|at| due(at).to_string()));
        let mut at_odds = own.as_ref().map_or(Vec::new(), |own| own.contradictions(&due));
        at_odds.iter_mut().enumerate().for_each(|(at, words)| *words = words.filter(|_| cancels(at)));
        let doubted = BTreeSet::from_iter(at_odds.iter().zip(&due).filter_map(|(it, due)| it.and(Some(due))));
        let doubts = at_odds.iter().zip(&due).enumerate().filter(|(_, (_, due))| doubted.contains(due));
        let doubts = doubts.map(|(at, (words, _))| (at, words.map(String::from))).collect();
        Self { values, is_ruled_out, is_misnamed, doubts }
    }
}

/// Whether samples with the same last line and the same first value all have the same second.
fn decides(samples: &[Sample], values: impl Fn(usize) -> Option<(i64, i64)>) -> bool {
    let mut seconds = BTreeMap::new();
    let mut pairs =
        samples.iter().enumerate().filter_map(|(at, it)| Some((it.steps.last()?.typed(), values(at)?)));
    pairs.all(|(line, (first, second))| *seconds.entry((line, first)).or_insert(second) == second)
}

/// Groups of the samples that pass `is_counted`, with the same history and not all the same last line.
fn rivals(samples: &[Sample], is_counted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<Vec<&str>, Vec<usize>> = BTreeMap::new();
    for (at, sample) in samples.iter().enumerate().filter(|(at, _)| is_counted(*at)) {
        let history = sample.steps[..sample.steps.len() - 1].iter().map(Step::typed);
        groups.entry(history.collect()).or_default().push(at);
    }
    let line = |at: usize| samples[at].steps.last().map(Step::typed);
    groups.into_values().filter(|group| group.iter().any(|&at| line(at) != line(group[0]))).collect()
}
