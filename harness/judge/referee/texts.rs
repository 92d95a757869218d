//! Marks the facts that are words, or numbers with a label. None of them steers the game.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use reference::Event;

use super::observed::{Mark, Observed, Shown};
use super::run::{Run, Step};
use super::{Reading, Referee};
use crate::model::ids::FactId;
use crate::model::thresholds::{FEW, MOST, SIGHTINGS};
use crate::read::messages::{Messages, Reply, Said};
use crate::read::sides::{Claim, claim};
use crate::read::tokens::{Kind, tokens};
use crate::read::words::respelled;
use crate::suite::Suite;
use crate::suite::pattern::Pattern;

/// What replies were found to say, for the facts that only all of a program's replies can settle.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sayings(HashMap<(FactId, u64), Saying>);

#[derive(Debug, Clone, PartialEq)]
enum Saying {
    Value(i64),
    /// This value, and the fact that it follows from was shown or worked out as that one.
    Given(i64, i64),
    Other(Shown),
}

/// One event that has a fact to say.
struct Sample<'a> {
    event: &'a Event,
    steps: &'a [Step],
    text: &'a str,
}

/// `read_to` is where the numbers that are known to be about other things end, in the step before and in this.
pub fn mark(referee: &Referee, events: &mut [Observed], steps: &[Step], read_to: [usize; 2]) {
    let (suite, text) = (referee.suite, steps[steps.len() - 1].output.text.as_str());
    let others = events.iter().flat_map(|event| &event.marks).filter(|mark| mark.before.is_none());
    let open_from = others.filter_map(|mark| Some(mark.number?.end)).filter(|&end| end <= read_to[1]).max();
    let read_to = [read_to[0], read_to[1], open_from.filter(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    for observed in events.iter_mut().filter(|event| event.skipped.is_none()) {
        for id in suite.facts_of(observed.kind).filter(|&fact| !suite[fact].is_plain_number()) {
            let (fact, event) = (&suite[id], &observed.event);
            let mut expected = event.value(&fact.name).unwrap_or(0);
            let shown = match (&fact.matches, &fact.side) {
                (Some(pattern), _) => Some(matched(pattern, text, event)),
                (_, Some(side)) => Some(labelled(suite, observed, (side, expected), steps, read_to)),
                _ => referee.wording.sayings.0.get(&(id, key(steps))).map(|saying| match *saying {
                    Saying::Other(ref shown) => shown.clone(),
                    Saying::Value(value) => {
                        if value == expected {
                            Shown::Right
                        } else {
                            Shown::Instead(value)
                        }
                    }
                    Saying::Given(value, given) => {
                        expected = if_given(event, &fact.name, given).unwrap_or(expected);
                        if value == expected { Shown::Right } else { Shown::Instead(value) }
                    }
                }),
            };
            let shown = match shown {
                Some(Shown::Right) if fact.absent => Some(Shown::Instead(expected)),
                Some(_) if fact.absent => Some(Shown::Right),
                shown => shown,
            };
            observed.marks.extend(shown.map(|shown| Mark::new(id, expected, shown)));
        }
    }
}

/// A text that has the reference's numbers, each with a word that is not the reference's, may be a translation.
fn matched(pattern: &Pattern, text: &str, event: &Event) -> Shown {
    if pattern.is_match(text) {
        return Shown::Right;
    }
    let own = event.to_string().to_lowercase();
    let (words, numbers): (Vec<_>, Vec<_>) = tokens(&own)
        .into_iter()
        .filter(|it| it.kind == Kind::Word || it.number().is_some())
        .partition(|it| it.kind == Kind::Word);
    let words: Vec<String> = words.into_iter().map(|word| own[word.span].to_owned()).collect();
    let respelled = respelled(text, &words);
    let parts: Vec<_> = tokens(text).into_iter().filter(|it| it.kind != Kind::Mark).collect();
    let labels = |offset: usize| -> Option<BTreeSet<&str>> {
        let label = |number: &Kind| {
            let pair = parts
                .windows(2)
                .find(|pair| pair[offset].kind == *number && pair[1 - offset].kind == Kind::Word)?;
            Some(&text[pair[1 - offset].span.clone()])
        };
        numbers.iter().map(|number| label(&number.kind)).collect()
    };
    let labels =
        labels(0).or_else(|| labels(1)).filter(|labels| !labels.is_empty() && labels.len() == numbers.len());
    let is_translated = words.iter().filter(|word| respelled.contains(word.as_str())).count() < words.len();
    match labels {
        _ if pattern.is_match(&respelled) => Shown::Right,
        Some(labels) if is_translated => Shown::Unread(Vec::from_iter(labels).join(", ")),
        _ => Shown::Missing,
    }
}

/// The numbers of all sides may also stand before the last question. The third of `read_to` leaves out running values.
fn labelled(
    suite: &Suite,
    observed: &Observed,
    wanted: (&str, i64),
    steps: &[Step],
    read_to: [usize; 3],
) -> Shown {
    let sided = |fact: FactId| suite[fact].side.as_deref().zip(observed.event.value(&suite[fact].name));
    let all: Vec<_> = suite.facts_of(observed.kind).filter_map(sided).collect();
    let whole = steps[steps.len() - 1].output.text.as_str();
    let before = steps.len().checked_sub(2).map_or("", |at| &steps[at].output.text[read_to[0]..]);
    let are_all = |text, wanted: Claim| all.iter().all(|&side| claim(suite, text, side, &all) == wanted);
    match claim(suite, &whole[read_to[1]..], wanted, &all) {
        Claim::Right => Shown::Right,
        Claim::Instead(value) => Shown::Instead(value),
        _ if are_all(before, Claim::Right) => Shown::Right,
        // It may have been taken for a total of the same size.
        Claim::Missing if claim(suite, &whole[read_to[2]..], wanted, &all) == Claim::Right => Shown::Right,
        Claim::Missing if !are_all(before, Claim::Unlabelled) => Shown::Missing,
        _ => Shown::Unread(String::new()),
    }
}

fn if_given(event: &Event, fact: &str, given: i64) -> Option<i64> {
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
    pub fn learn<'a>(suite: &Suite, runs: impl Iterator<Item = (&'a Run, &'a Reading)>) -> Self {
        let is_learnt =
            |fact: FactId| suite[fact].placed || suite[fact].words.is_some() && !suite[fact].optional;
        let mut samples: BTreeMap<FactId, BTreeMap<u64, Sample>> = BTreeMap::new();
        let mut taken = Vec::new();
        for (run, reading) in runs.filter(|_| suite.fact_ids().any(is_learnt)) {
            for (at, step) in reading.iter().enumerate().filter(|(_, step)| !step.has_branched()) {
                let (steps, text) = (&run.steps[..=at], run.steps[at].output.text.as_str());
                taken.extend((!step.is_refusal(suite)).then_some(&steps[at]));
                for observed in &step.events {
                    for fact in suite.facts_of(observed.kind).filter(|&fact| is_learnt(fact)) {
                        samples
                            .entry(fact)
                            .or_default()
                            .insert(key(steps), Sample { event: &observed.event, steps, text });
                    }
                }
            }
        }
        let (mut sayings, mut places) = (Self::default(), Vec::new());
        for (fact, samples) in samples {
            let samples: Vec<Sample> = samples.into_values().collect();
            match suite[fact].placed {
                true => sayings.learn_place(suite, fact, &samples, &mut places),
                false => sayings.learn_words(suite, fact, &samples, &taken),
            }
        }
        sayings
    }

    /// Takes the place among the digits, from the first or from the last, that is right most often. One whose line
    /// always names another fact, and not this one, is that fact's.
    fn learn_place(
        &mut self,
        suite: &Suite,
        fact: FactId,
        samples: &[Sample],
        taken: &mut Vec<Vec<Option<i64>>>,
    ) {
        fn digits(line: &str) -> impl Iterator<Item = (i64, &str)> {
            line.chars().filter_map(move |c| Some((c.to_digit(10)?.into(), line)))
        }
        let digits: Vec<Vec<_>> =
            samples.iter().map(|it| it.text.lines().flat_map(digits).collect()).collect();
        let most = digits.iter().map(Vec::len).max().unwrap_or(0);
        let from_start = (0..most).map(|at| digits.iter().map(|all| all.get(at).copied()).collect());
        let from_end =
            (0..most).map(|at| digits.iter().map(|all| all.iter().rev().nth(at).copied()).collect());
        let expected: Vec<_> = samples.iter().map(|sample| sample.event.value(&suite[fact].name)).collect();
        let merit = |column: &Vec<Option<i64>>| {
            let is_possible = column.iter().all(|value| expected.contains(value));
            let pairs: BTreeSet<_> =
                column.iter().zip(&expected).filter(|(shown, expected)| shown == expected).collect();
            (is_possible && column.iter().any(|value| *value != column[0]), pairs.len())
        };
        let names = |column: &[Option<(i64, &str)>], fact: FactId| {
            let label = suite[fact].implied.as_ref();
            label.is_some_and(|label| column.iter().flatten().all(|(_, line)| label.is_match(line)))
        };
        let columns = from_start
            .chain(from_end)
            .filter(|column: &Vec<_>| names(column, fact) || !suite.fact_ids().any(|it| names(column, it)))
            .map(|column| Vec::from_iter(column.iter().map(|it| it.map(|(digit, _)| digit))))
            .filter(|column| !taken.contains(column));
        let best =
            columns.min_by_key(|column| std::cmp::Reverse(merit(column))).filter(|column| merit(column).0);
        for (at, sample) in samples.iter().enumerate() {
            let value = best.as_ref().and_then(|column| column[at]);
            self.0.insert(
                (fact, key(sample.steps)),
                value.map_or(Saying::Other(Shown::Missing), Saying::Value),
            );
        }
        taken.extend(best);
    }

    /// `taken` are all steps whose line was taken.
    fn learn_words(&mut self, suite: &Suite, fact: FactId, samples: &[Sample], taken: &[&Step]) {
        let name = &suite[fact].name;
        let given = suite[fact].given.as_ref().and_then(|name| suite.fact_id(name));
        let Some(mut first) = messages(suite, fact, samples, &[]) else { return };
        let prompt = |step: &Step| step.line.as_ref().map(|line| line.prompt);
        let others = taken.iter().filter(|it| prompt(it) == samples[0].steps.last().and_then(prompt));
        first.heed(suite, samples[0].text, others.map(|step| step.output.text.as_str()).collect());
        let basis = given.map(|given| Basis::of(suite, fact, given, samples, &first));
        let values: Vec<_> =
            basis.iter().flat_map(|basis| &basis.values).map(|value| given.zip(*value)).collect();
        let expected = |(at, sample): (usize, &Sample)| match values.get(at) {
            Some(&Some((_, given))) => if_given(sample.event, name, given),
            _ => sample.event.value(name),
        };
        let expected: Vec<i64> = samples.iter().enumerate().map(|it| expected(it).unwrap_or(0)).collect();
        let texts: Vec<String> = expected.iter().map(i64::to_string).collect();
        let is_renamed = values.iter().zip(samples).any(|(it, sample)| {
            it.is_some_and(|(given, value)| sample.event.value(&suite[given].name) != Some(value))
        });
        let varies = first.vary();
        let renamed = is_renamed.then(|| messages(suite, fact, samples, &values)).flatten();
        let said = renamed.unwrap_or(first).read(&texts);
        for (at, (sample, said)) in samples.iter().zip(said).enumerate() {
            let (known, number) =
                (values.get(at).copied().flatten(), |value: &str| value.parse().unwrap_or(0));
            let is_settled = basis.as_ref().is_none_or(|basis| basis.is_ruled_out[at]);
            let saying = match (said, known) {
                (Said::Just(value), Some((_, given))) => Saying::Given(number(&value), given),
                (Said::Just(value), None) if is_settled || value == texts[at] => {
                    Saying::Value(number(&value))
                }
                (Said::Just(value), None) => Saying::Other(Shown::InsteadOrGiven(number(&value))),
                (Said::Also(value), _) => Saying::Other(Shown::Also(number(&value))),
                (Said::Nothing, _) => Saying::Other(Shown::Missing),
                (Said::Unknown(words), _) => Saying::Other(Shown::Unread(words)),
            };
            // A fact that is not shown is right where what follows from it is.
            let implied = given.and_then(|given| match (&saying, known) {
                _ if let Some(words) = basis.as_ref().and_then(|it| it.doubts.get(&at)) => {
                    words.clone().map(|words| Saying::Other(Shown::Unread(words)))
                }
                (_, Some((_, value))) => Some(Saying::Value(value)),
                (Saying::Value(value), _) if *value == expected[at] => {
                    sample.event.value(&suite[given].name).map(Saying::Value)
                }
                (Saying::Other(Shown::Unread(_)), _) => Some(saying.clone()),
                _ => (!varies).then_some(Saying::Other(Shown::Missing)),
            });
            self.0.extend(given.zip(implied).map(|(given, implied)| ((given, key(sample.steps)), implied)));
            self.0.insert((fact, key(sample.steps)), saying);
        }
    }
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
    let replies: Vec<_> =
        samples.iter().enumerate().map(|it| Reply { text: it.1.text, named: reply(it) }).collect();
    Some(Messages::new(suite, words, &replies))
}

/// The optional fact that another follows from, as the program has it in each sample.
struct Basis {
    values: Vec<Option<i64>>,
    /// No value of it would make the samples with this history right.
    is_ruled_out: Vec<bool>,
    /// Plain words that the rest does not follow from may be misprinted or misread. These are the samples that have
    /// some, and the others with the same value, which then prove nothing.
    doubts: BTreeMap<usize, Option<String>>,
}

impl Basis {
    fn of(suite: &Suite, fact: FactId, given: FactId, samples: &[Sample], follower: &Messages) -> Self {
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
