//! What a program has to show: the facts in the reference's runs, as they are learnt or as a suite declares them.

mod declared;
mod numbers;
mod texts;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};

use super::drawing;
use crate::model::ids::{FactId, RuleId};
use crate::read::printout::{Printout, Step, blanked};
use crate::read::rows::Label;
use crate::read::tokens::Number;
use crate::suite::Suite;
use crate::suite::case::Case;
pub use declared::events;

#[derive(Debug, Default)]
pub struct Lesson {
    pub facts: Vec<Fact>,
    /// One for each of the reference's runs.
    pub runs: Vec<Expectation>,
}

#[derive(Debug, Clone, Default)]
pub struct Fact {
    pub kind: Kind,
    /// The reference's words around it.
    pub label: Label,
    /// Its place in a row of numbers, and how many that holds.
    pub column: Option<(usize, usize)>,
    pub declared: Option<FactId>,
    /// The rule that pays for it, where the suite names one.
    pub owner: Option<RuleId>,
    /// The tests show it on one input only, so it may be part of the wording.
    pub is_doubtful: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// A number, or a list of them.
    #[default]
    Numbers,
    /// Numbers that come from the input. A program may not add any.
    Selection,
    /// Numbers that a pattern finds one by one, in any order.
    Items,
    /// Some of the numbers that the reference prints in one place.
    Part,
    /// The input, repeated beside an answer. A program need not repeat it, but must not change it.
    Echo,
    Verdict,
    Text,
    /// Words that have to stand in a row, in any letter case.
    Words,
    /// A pattern that the output has to match.
    Pattern,
    Drawing,
    /// Rows of numbers, with any spacing.
    Grid,
}

/// What one run of the reference asks of a program.
#[derive(Debug, Default)]
pub struct Expectation {
    /// In the order in which they are printed.
    pub values: Vec<Expected>,
    pub refusals: Vec<Refusal>,
    /// The steps that the case judges. `None` if the run never gets to its situation.
    pub window: Option<(usize, usize)>,
    /// The program has to end where the reference does.
    pub ends: bool,
    /// The answer to one more question before the end.
    pub last_answer: Option<String>,
}

/// One fact in one step.
#[derive(Debug, Clone)]
pub struct Expected {
    /// Its place among the lesson's facts.
    pub fact: usize,
    pub step: usize,
    /// Where it starts in the step's text.
    pub start: usize,
    pub value: Value,
    pub is_late: bool,
    /// It can fail the case. Any other value only teaches where a program says things.
    pub is_judged: bool,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// Each with where it starts.
    Numbers(Vec<(Number, usize)>),
    /// Messages, or lines. A verdict with none is one that the reference does not give here.
    Texts(Vec<String>),
}

/// A step whose line is refused.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub step: usize,
    pub needs_reply: bool,
    pub needs_message: bool,
    pub is_judged: bool,
}

/// The reference's runs, with the parts that are already accounted for blanked out.
struct Unread<'a> {
    runs: &'a [&'a Printout],
    texts: Vec<Vec<String>>,
}

impl Lesson {
    pub fn of(suite: &Suite, cases: &[&Case], runs: &[&Printout]) -> Self {
        let whole = |run: &&Printout| Expectation { window: Some((0, run.last())), ..Expectation::default() };
        let mut lesson = Self { facts: Vec::new(), runs: runs.iter().map(whole).collect() };
        if suite.events.is_empty() {
            lesson.learn(suite, runs);
        } else {
            declared::read(&mut lesson, suite, cases, runs);
        }
        for (run, case) in lesson.runs.iter_mut().zip(cases) {
            run.values.sort_by_key(|it| (it.step, it.start));
            run.refusals.iter_mut().for_each(|refusal| refusal.needs_message |= case.message);
        }
        lesson
    }

    fn learn(&mut self, suite: &Suite, runs: &[&Printout]) {
        if let Some(kind) = drawing::kind(runs) {
            let fact = self.add(Fact { kind, ..Fact::default() });
            for (at, run) in runs.iter().enumerate() {
                self.expect((at, run.last()), fact, 0, Value::Texts(Vec::new()));
            }
            return;
        }
        // Where one line holds the input for two prompts, the second stands right before the answer.
        let steps = runs.iter().flat_map(|run| &run.steps);
        let asking = steps.filter_map(|step| step.text[..step.prompts.first()?.end].lines().last());
        let prompts = BTreeSet::from_iter(asking.filter(|line| !line.contains(char::is_numeric)));
        let body = |step: &Step| {
            let prompt = prompts.iter().filter(|it| step.text.starts_with(**it)).map(|it| it.len()).max();
            blanked(step.body(), 0..prompt.unwrap_or(0))
        };
        let texts = runs.iter().map(|run| run.steps.iter().map(body).collect()).collect();
        let mut unread = Unread { runs, texts };
        texts::learn(self, &mut unread, false);
        let places = numbers::learn(self, suite, &mut unread);
        verdicts::learn(self, &unread);
        // With nothing else to go by, what looks like an echo or wording is the answer.
        if self.facts.is_empty() {
            numbers::learn_idle(self, &places, runs);
        } else {
            numbers::learn_echoes(self, &places);
        }
        if self.facts.is_empty() {
            texts::learn(self, &mut unread, true);
        }
    }

    fn add(&mut self, fact: Fact) -> usize {
        self.facts.push(fact);
        self.facts.len() - 1
    }

    fn expect(&mut self, (run, step): (usize, usize), fact: usize, start: usize, value: Value) {
        self.runs[run].values.push(Expected { fact, step, start, value, is_late: false, is_judged: true });
    }

    /// The steps of a run that show a number or a text, each with the facts there.
    fn answers(&self, run: usize) -> BTreeMap<usize, Vec<usize>> {
        let mut steps: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.runs[run].values.iter().for_each(|it| steps.entry(it.step).or_default().push(it.fact));
        steps
    }
}

impl Kind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Numbers | Self::Selection | Self::Items | Self::Part)
    }
}

impl Expected {
    pub fn numbers(&self) -> &[(Number, usize)] {
        if let Value::Numbers(numbers) = &self.value { numbers } else { &[] }
    }

    pub fn texts(&self) -> &[String] {
        if let Value::Texts(texts) = &self.value { texts } else { &[] }
    }
}

impl Unread<'_> {
    fn blank(&mut self, (run, step): (usize, usize), part: std::ops::Range<usize>) {
        let text = &mut self.texts[run][step];
        text.replace_range(part.clone(), &" ".repeat(part.len()));
    }
}
