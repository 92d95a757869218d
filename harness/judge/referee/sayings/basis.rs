//! Works out a fact that a program need not show, such as its own pick, from its words and from what follows.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::{Sample, if_given, messages};
use crate::judge::referee::run::Step;
use crate::model::ids::FactId;
use crate::model::thresholds::{FEW, MOST, SIGHTINGS};
use crate::read::messages::Messages;
use crate::suite::Suite;

/// The optional fact that another follows from, as the program has it in each sample.
pub struct Basis {
    pub values: Vec<Option<i64>>,
    /// No value of it would make the samples with this history right.
    pub is_ruled_out: Vec<bool>,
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
        let said_in = |messages: &Messages, at: usize| {
            messages.known(at).filter(|_| messages.vary()).and_then(|(value, _)| value.parse::<i64>().ok())
        };
        let said = |at: usize| said_in(follower, at);
        let read = |at: usize| {
            let (value, is_guess) = own.as_ref()?.known(at)?;
            Some((value.parse::<i64>().ok()?, is_guess))
        };
        // "Rock beats Paper" says who won only once it is known whose the Rock is.
        let as_read = LazyCell::new(|| {
            let values = Vec::from_iter((0..samples.len()).map(|at| Some((given, read(at)?.0))));
            messages(suite, fact, samples, &values)
        });
        let fits = |at: usize, value: i64| {
            let event = samples[at].event;
            let follows = |said| Some(said) == if_given(event, name, value);
            event.value(&suite[given].name) == Some(value)
                || as_read.as_ref().and_then(|it| said_in(it, at)).is_some_and(follows)
        };
        // A guess counts where it fits if most do, and everywhere if nearly all do.
        let guesses = (0..samples.len()).filter_map(|at| Some(fits(at, read(at).filter(|it| it.1)?.0)));
        let (fitting, others): (Vec<bool>, Vec<bool>) = guesses.partition(|&fits| fits);
        let trusts_guesses = others.len() as f64 <= FEW * fitting.len() as f64;
        let is_chance = (fitting.len() as f64) < MOST * (fitting.len() + others.len()) as f64;
        // Where what follows is as the reference has it, a misreading is likelier than two faults that cancel. Not
        // so in a program that has one of the two for sure.
        let cancels = |at: usize| said(at).is_some() && said(at) == samples[at].event.value(name);
        let is_other = |at: usize| {
            read(at).is_some_and(|(value, _)| {
                samples[at].event.value(&suite[given].name) != Some(value) && fits(at, value)
            })
        };
        let has_fault = (0..samples.len()).filter(|&at| is_other(at) && !cancels(at)).count() >= SIGHTINGS;
        let shown = |(at, sample): (usize, &Sample)| {
            let (value, is_guess) = read(at).filter(|&(_, is_guess)| !(is_guess && is_chance))?;
            let cancels = cancels(at) && (is_guess || !has_fault);
            let is_borne_out = !is_guess || trusts_guesses || fits(at, value);
            (sample.event.value(&suite[given].name) == Some(value) || !cancels && is_borne_out)
                .then_some(value)
        };
        let mut values: Vec<Option<i64>> = samples.iter().enumerate().map(shown).collect();
        let mut is_ruled_out = vec![false; samples.len()];
        // If it is mostly hidden, samples with the same history tell whether some one value would make them right.
        let mut alike: BTreeMap<Vec<&str>, Vec<usize>> = BTreeMap::new();
        let (class, is_hidden) = (
            suite[given].words.as_deref().and_then(|name| suite.words(name)),
            2 * values.iter().flatten().count() < samples.len(),
        );
        for (at, sample) in samples.iter().enumerate() {
            if is_hidden {
                alike
                    .entry(sample.steps[..sample.steps.len() - 1].iter().map(Step::typed).collect())
                    .or_default()
                    .push(at);
            }
            // Where it is mostly shown, it goes unseen when it is the same word as another of the event's values.
            let named = class.iter().flat_map(|class| &class.naming).flat_map(|naming| &naming.values);
            let mut named = named.filter_map(|name| sample.event.value(name)).filter(|_| !is_hidden);
            values[at] = values[at].or_else(|| {
                named.find(|&value| said(at).is_some() && said(at) == if_given(sample.event, name, value))
            });
        }
        for mut group in alike.into_values() {
            group.retain(|&at| said(at).is_some());
            let lines: BTreeSet<_> =
                group.iter().map(|&at| samples[at].steps.last().map(Step::typed)).collect();
            let mut possible =
                class.iter().flat_map(|class| &class.meaning).filter_map(|it| it.value.parse().ok());
            let value = possible
                .find(|&value| group.iter().all(|&at| said(at) == if_given(samples[at].event, name, value)));
            for &at in group.iter().filter(|_| lines.len() > 1) {
                (values[at], is_ruled_out[at]) = (value.or(values[at]), value.is_none());
            }
        }
        let due = |at: usize| values[at].or(samples[at].event.value(&suite[given].name)).unwrap_or(0);
        let due = Vec::from_iter((0..samples.len()).map(|at| due(at).to_string()));
        let mut at_odds = own.as_ref().map_or(Vec::new(), |own| own.contradictions(&due));
        at_odds.iter_mut().enumerate().for_each(|(at, words)| *words = words.filter(|_| cancels(at)));
        let misnamed =
            BTreeSet::from_iter(at_odds.iter().zip(&due).filter_map(|(it, due)| it.and(Some(due))));
        let doubts = at_odds.iter().zip(&due).enumerate().filter(|(_, (_, due))| misnamed.contains(due));
        let doubts = doubts.map(|(at, (words, _))| (at, words.map(String::from))).collect();
        Self { values, is_ruled_out, doubts }
    }
}
