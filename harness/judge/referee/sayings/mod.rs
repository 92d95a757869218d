//! Learns what each reply says, for the facts that only all of a program's replies can settle.

mod basis;
mod place;

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use reference::Event;

use super::Reading;
use super::observed::Shown;
use super::run::{Run, Step};
use crate::model::ids::FactId;
use crate::read::messages::{Messages, Reply, Said, history};
use crate::suite::Suite;
use basis::Basis;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sayings(HashMap<(FactId, u64), Saying>);

#[derive(Debug, Clone, PartialEq)]
pub enum Saying {
    /// A value, and that of the fact which it follows from, where that was shown or worked out.
    Value(i64, Option<i64>),
    Other(Shown),
}

impl Saying {
    fn plain(value: i64) -> Self {
        Self::Value(value, None)
    }
}

/// One event that has a fact to say.
struct Sample<'a> {
    event: &'a Event,
    steps: &'a [Step],
    /// What the last step says of its own round.
    text: String,
    /// How many lines its run had taken at the same prompt before, and the reply to the last of them.
    round: usize,
    previous: &'a str,
}

impl Sample<'_> {
    fn is_cut_short(&self) -> bool {
        self.steps.last().and_then(|step| step.ending).is_some_and(|it| !it.is_sound())
    }

    fn reply(&self) -> Reply<'_> {
        Reply { text: &self.text, named: Vec::new(), round: self.round, previous: self.previous }
    }
}

/// A fact's value, if the one that it follows from is `given`.
pub fn if_given(event: &Event, fact: &str, given: i64) -> Option<i64> {
    event.value(&format!("{fact}-if-{given}"))
}

/// Stands for the lines of a run up to a step, and that step's output.
fn key(steps: &[Step]) -> u64 {
    let mut hasher = DefaultHasher::new();
    steps.iter().for_each(|step| step.typed().hash(&mut hasher));
    steps.last().map(|step| &step.output.text).hash(&mut hasher);
    hasher.finish()
}

impl Sayings {
    /// What the last of `steps` says of a fact.
    pub fn get(&self, fact: FactId, steps: &[Step]) -> Option<&Saying> {
        self.0.get(&(fact, key(steps)))
    }

    pub fn learn<'a>(suite: &Suite, runs: impl Iterator<Item = (&'a Run, &'a Reading)>) -> Self {
        let is_learnt =
            |fact: FactId| suite[fact].placed || suite[fact].words.is_some() && !suite[fact].optional;
        let mut samples: BTreeMap<FactId, BTreeMap<u64, Sample>> = BTreeMap::new();
        let mut taken = Vec::new();
        for (run, reading) in runs.filter(|_| suite.fact_ids().any(is_learnt)) {
            let mut last = BTreeMap::new();
            for (at, step) in reading.iter().enumerate().filter(|(_, step)| !step.has_branched_at_once()) {
                let (steps, text) = (&run.steps[..=at], &run.steps[at].output.text);
                let asked = last.entry(steps[at].prompt()).or_insert((0, ""));
                let (round, previous) = *asked;
                if !step.is_refusal(suite) {
                    *asked = (round + 1, text);
                    taken.push(&steps[at]);
                }
                for observed in step.happened() {
                    for fact in suite.facts_of(observed.kind).filter(|&fact| is_learnt(fact)) {
                        let sample =
                            Sample { event: &observed.event, steps, text: text.clone(), round, previous };
                        samples.entry(fact).or_default().insert(key(steps), sample);
                    }
                }
            }
        }
        let (mut sayings, mut places) = (Self::default(), Vec::new());
        for (fact, samples) in samples {
            let mut samples: Vec<Sample> = samples.into_values().collect();
            // What the other replies all have would seem to vary, beside one that a crash cut short.
            if !samples.iter().all(Sample::is_cut_short) {
                samples.retain(|sample| !sample.is_cut_short());
            }
            let texts = history::without_old_rows(&Vec::from_iter(samples.iter().map(Sample::reply)));
            samples.iter_mut().zip(texts.into_iter().flatten()).for_each(|(sample, text)| sample.text = text);
            match suite[fact].placed {
                true => sayings.learn_place(suite, fact, &samples, &mut places),
                false => sayings.learn_words(suite, fact, &samples, &taken),
            }
        }
        sayings
    }

    /// `taken` are all steps whose line was taken.
    fn learn_words(&mut self, suite: &Suite, fact: FactId, samples: &[Sample], taken: &[&Step]) {
        let name = &suite[fact].name;
        let given = suite[fact].given.as_ref().and_then(|name| suite.fact_id(name));
        let Some(mut first) = messages(suite, fact, samples, &[]) else { return };
        let others = taken.iter().filter(|it| it.prompt() == samples[0].steps.last().and_then(Step::prompt));
        first.heed(suite, &samples[0].text, others.map(|step| step.output.text.as_str()).collect());
        let basis = given.map(|given| Basis::of(suite, fact, given, samples, &first));
        let values: Vec<_> =
            basis.iter().flat_map(|basis| &basis.values).map(|value| given.zip(*value)).collect();
        let texts = expected(name, samples, &values);
        let is_renamed = values.iter().zip(samples).any(|(it, sample)| {
            it.is_some_and(|(given, value)| sample.event.value(&suite[given].name) != Some(value))
        });
        let varies = first.vary();
        let renamed = is_renamed.then(|| messages(suite, fact, samples, &values)).flatten();
        let messages = renamed.unwrap_or(first);
        // Once the other fact has been seen to be wrong, it accounts for any guess where it is not known.
        let guesses = Vec::from_iter((0..samples.len()).map(|at| messages.known(at).filter(|_| is_renamed)));
        let remarks = Vec::from_iter((0..samples.len()).map(|at| messages.remark(at)));
        let said = messages.read(&texts);
        for (at, (sample, said)) in samples.iter().zip(said).enumerate() {
            let (known, number) =
                (values.get(at).copied().flatten(), |value: &str| value.parse().unwrap_or(0));
            let is_settled = basis.as_ref().is_none_or(|basis| basis.is_ruled_out[at]);
            let is_misnamed = basis.as_ref().is_some_and(|basis| basis.is_misnamed[at]);
            let saying = match (said, known) {
                // The rules do not say what follows from a value that the other fact cannot have.
                (_, Some((_, given))) if is_misnamed || if_given(sample.event, name, given).is_none() => {
                    Saying::Other(Shown::Excused(given))
                }
                (Said::Unknown(_), None) if !is_settled && let Some((guess, _)) = guesses[at] => {
                    Saying::Other(Shown::InsteadOrGiven(number(guess)))
                }
                (Said::Just(value), Some((_, given))) => Saying::Value(number(&value), Some(given)),
                (Said::Just(value), None) if is_settled || value == texts[at] => {
                    Saying::plain(number(&value))
                }
                (Said::Just(value), None) => Saying::Other(Shown::InsteadOrGiven(number(&value))),
                (Said::Also(value), _) => Saying::Other(Shown::Also(number(&value))),
                // Unknown words seem to come with every value, if the fact that they follow from is wrong and not read.
                (Said::Nothing, None) if !is_settled && let Some(words) = &remarks[at] => {
                    Saying::Other(Shown::Unread(words.clone()))
                }
                (Said::Nothing, _) => Saying::Other(Shown::Missing),
                (Said::Unknown(words), _) => Saying::Other(Shown::Unread(words)),
            };
            // A fact that is not shown is right where what follows from it is.
            let implied = given.and_then(|given| match (&saying, known) {
                _ if let Some(words) = basis.as_ref().and_then(|it| it.doubts.get(&at)) => {
                    words.clone().map(|words| Saying::Other(Shown::Unread(words)))
                }
                (_, Some((_, value))) => Some(Saying::plain(value)),
                (Saying::Value(value, _), _) if *value == number(&texts[at]) => {
                    sample.event.value(&suite[given].name).map(Saying::plain)
                }
                (Saying::Other(Shown::Unread(_)), _) => Some(saying.clone()),
                _ => (!varies).then_some(Saying::Other(Shown::Missing)),
            });
            self.0.extend(given.zip(implied).map(|(given, implied)| ((given, key(sample.steps)), implied)));
            self.0.insert((fact, key(sample.steps)), saying);
        }
    }
}

/// What a fact should be in each sample. `given` has the values that it follows from, where they are known.
fn expected(name: &str, samples: &[Sample], given: &[Option<(FactId, i64)>]) -> Vec<String> {
    let value = |(at, sample): (usize, &Sample)| match given.get(at) {
        Some(&Some((_, given))) => if_given(sample.event, name, given),
        _ => sample.event.value(name),
    };
    samples.iter().enumerate().map(|it| value(it).unwrap_or(0).to_string()).collect()
}

/// The replies of a fact that is words. `own` has the values that the program shows in place of the events'.
fn messages<'a>(
    suite: &'a Suite,
    fact: FactId,
    samples: &[Sample],
    own: &[Option<(FactId, i64)>],
) -> Option<Messages<'a>> {
    let words = suite.words(suite[fact].words.as_deref()?)?;
    let reply = |(at, sample): (usize, &Sample<'_>)| -> Vec<(&str, String)> {
        let shown = own.get(at).copied().flatten();
        let value = |name: &str| {
            shown
                .filter(|(fact, _)| suite[*fact].name == name)
                .map(|(_, value)| value)
                .or(sample.event.value(name))
        };
        let names = words.naming.iter().flat_map(|naming| &naming.values).chain([&suite[fact].name]);
        names.filter_map(|name| Some((name.as_str(), value(name)?.to_string()))).collect()
    };
    let replies =
        Vec::from_iter(samples.iter().enumerate().map(|it| Reply { named: reply(it), ..it.1.reply() }));
    Some(Messages::new(suite, words, &replies))
}
