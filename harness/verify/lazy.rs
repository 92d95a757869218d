//! Tries the programs that do no work, and looks for a case that would stop each one that gets full marks.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Remark, Verifier};
use crate::judge::lesson::Kind as FactKind;
use crate::model::transcript::{Ending, Transcript, Typist};
use crate::model::verdict::Verdict;
use crate::oracle::{self, Reference};
use crate::play::executor::Executor;
use crate::play::key::{Key, Route};
use crate::read::screen;
use crate::read::tokens::{Kind, tokens};
use crate::suite::case::Case;
use crate::suite::format::Compare;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Habit {
    Echoes,
    SaysEverything,
    SaysTheSame,
    Reverses,
}

struct Lazy<'a> {
    habit: Habit,
    verifier: &'a Verifier<'a>,
    key: &'a Key,
}

impl Verifier<'_> {
    /// `None` for a suite that compares the wording, has no input, or leaves its answers to chance.
    pub(super) fn lazy_programs(&self, key: &Key) -> Result<Option<Vec<Remark>>> {
        let has_input = key.plain.runs.iter().any(|run| !run.typed.is_empty());
        if matches!(self.suite.compare, Compare::Text | Compare::Exact) || key.chance.is_some() || !has_input
        {
            return Ok(None);
        }
        let mut remarks = Vec::new();
        for (habit, what, wanted) in [
            (Habit::Echoes, "only repeats its input", "is not the input"),
            (Habit::SaysEverything, "prints every number and verdict", "is in no other case"),
            (Habit::SaysTheSame, "always says the same", "differs from the others"),
            (Habit::Reverses, "prints its numbers in reverse", "reads otherwise backwards"),
        ] {
            let lazy = Lazy { habit, verifier: self, key };
            if !lazy.applies() || !lazy.passes(key)? {
                continue;
            }
            let advice = match lazy.stopper()? {
                Some(lines) => format!("A case with `stdin = {}` would stop it", toml::Value::from(lines)),
                None => format!("A case whose answer {wanted} would stop it"),
            };
            remarks.push(Remark::fault(
                &self.suite.origin(),
                format!("a program that {what} gets full marks. {advice}"),
            ));
        }
        Ok(Some(remarks))
    }
}

impl Lazy<'_> {
    /// Only an order that the suite asks for can be reversed.
    fn applies(&self) -> bool {
        let lesson = &self.key.plain.lesson;
        let mut values = lesson.runs.iter().flat_map(|run| &run.values);
        self.habit != Habit::Reverses
            || values.any(|it| {
                let fact = &lesson.facts[it.fact];
                matches!(fact.kind, FactKind::Numbers | FactKind::Selection)
                    && (fact.column.is_some() || it.numbers().len() > 1)
            })
    }

    fn passes(&self, key: &Key) -> Result<bool> {
        let cases = self.verifier.judge.examiner().examine(key, self)?.cases;
        Ok(cases.iter().all(|it| matches!(it.verdict, Verdict::Right)))
    }

    /// The lines of a case that this program fails, made by changing the numbers of one that is there.
    fn stopper(&self) -> Result<Option<Vec<String>>> {
        let changes: [fn(&mut Vec<f64>); 5] = [
            |all| all.reverse(),
            |all| all.iter_mut().skip(1).zip(3..).for_each(|(n, step)| *n += f64::from(step * step % 11)),
            |all| all.iter_mut().for_each(|n| *n += 1.0),
            |all| all.iter_mut().for_each(|n| *n = *n * 7.0 + 3.0),
            |all| all.iter_mut().for_each(|n| *n = -*n),
        ];
        let Some(route) = self
            .key
            .routes
            .iter()
            .max_by_key(|it| it.lines.len())
            .filter(|_| self.verifier.suite.reference.is_some())
        else {
            return Ok(None);
        };
        for change in changes {
            let lines =
                with_numbers(&route.lines.join("\n"), change).split('\n').map(str::to_owned).collect();
            let new = Route { case: route.case, lines };
            let routes = [&self.key.routes[..], std::slice::from_ref(&new)].concat();
            if let Ok(key) = Key::new(&self.verifier.judge.examiner(), routes)?
                && !self.passes(&key)?
            {
                return Ok(Some(new.lines));
            }
        }
        Ok(None)
    }

    /// Every answer of every case.
    fn everything(&self) -> String {
        let values = || self.key.plain.lesson.runs.iter().flat_map(|run| &run.values);
        let numbers = values().flat_map(|it| it.numbers()).map(|it| it.0.value.to_string());
        Vec::from_iter(BTreeSet::from_iter(numbers.chain(values().flat_map(|it| it.texts()).cloned())))
            .join("\n")
            + "\n"
    }
}

/// The text with its numbers changed.
fn with_numbers(text: &str, change: fn(&mut Vec<f64>)) -> String {
    let found = Vec::from_iter(tokens(text).into_iter().filter(|it| matches!(it.kind, Kind::Number(_))));
    let mut values = found.iter().filter_map(|it| Some(it.number()?.value)).collect();
    change(&mut values);
    let (mut changed, mut from) = (String::new(), 0);
    for (token, value) in found.iter().zip(values) {
        changed += &format!("{}{value}", &text[from..token.span.start]);
        from = token.span.end;
    }
    changed + &text[from..]
}

impl Executor for Lazy<'_> {
    /// It reads and ends as the reference does, so only its answers can fail it.
    fn play(&self, case: &Case, _: Option<u64>, typist: Typist) -> Result<Transcript> {
        let reference: &dyn Reference = &*self.verifier.judge.reference;
        let mut run =
            reference.play(&oracle::with_defaults(self.verifier.suite, Vec::new()), case, typist)?;
        let (first, last) = (&self.key.plain.runs[0].transcript, run.exchanges.len() - 1);
        for (at, exchange) in run.exchanges.iter_mut().enumerate().skip(last.min(1)) {
            let typed = crate::model::transcript::Input::lines(exchange.input.as_slice()).concat();
            let is_end = at == last && run.ending != Ending::Waiting;
            exchange.output = match self.habit {
                Habit::Echoes => format!("{typed}\n").into_bytes(),
                Habit::SaysEverything if exchange.output.is_empty() => Vec::new(),
                Habit::SaysEverything => self.everything().into_bytes(),
                Habit::SaysTheSame => {
                    let same = if is_end {
                        first.exchanges.last()
                    } else {
                        first
                            .exchanges
                            .get(at)
                            .filter(|_| at + 1 < first.exchanges.len() || first.ending == Ending::Waiting)
                    };
                    same.map(|it| it.output.clone()).unwrap_or_default()
                }
                Habit::Reverses => {
                    with_numbers(&screen::text(&exchange.output), |all| all.reverse()).into_bytes()
                }
            };
        }
        Ok(run)
    }
}
