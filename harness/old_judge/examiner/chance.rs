//! Random numbers that no variant explains: do they follow from the seed, and do they cover the right range?

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{Attempt, Examiner, Fault, Verdict};
use crate::old_judge::assess::Unforetold;
use crate::old_judge::locked;
use crate::old_judge::matcher::Check;
use crate::old_judge::route::template::Draw;
use crate::old_judge::route::{Route, Wish};
use crate::old_judge::script::Value;
use crate::suite::case::Case;

/// Enough routes to tell numbers that are right from numbers that fit by chance.
const FEW: usize = 16;
/// Enough runs that each value of a range of 60 is drawn, but for one time in a million.
const MANY: u64 = 480;
/// How far above the range a stray value is looked for. Further up are other facts.
const MARGIN: i64 = 5;

impl Examiner<'_> {
    pub(super) fn judge_chance(&mut self, wish: &Wish, fault: Fault) -> Result<Verdict> {
        let case = &self.suite.cases[fault.case];
        let random =
            case.random.as_ref().and_then(|random| Some((self.suite.fact(&random.fact)?, &random.unseeded)));
        let Some((fact, unseeded)) = random else { return Ok(Verdict::Wrong(fault)) };
        if self.is_drawn_rightly(case, wish, fact)? {
            return Ok(Verdict::Right(fault.attempt.route.script.inputs.clone()));
        }
        let what = self.suite.facts[fact].what();
        let told = |remark: String| Fault { remark: Some(remark), ..fault.clone() };
        let unknown = format!(
            "The random numbers behind {what} fit no formula or order that the harness knows, so it cannot tell whether they are right."
        );
        let (rule, verdict) = match unseeded {
            None => (&case.rule, Verdict::Unclear(told(unknown))),
            Some(seed_rule) => match self.ignores_seed(case, wish, &fault.attempt)? {
                true => (
                    seed_rule,
                    Verdict::Wrong(told(format!(
                        "In your program, {what} does not follow from the seed that is typed."
                    ))),
                ),
                false => match self.wrong_range(case, wish, &fault.attempt, fact)? {
                    Some(problem) => {
                        (&case.rule, Verdict::Wrong(told(format!("Over {MANY} runs, {what} {problem}."))))
                    }
                    None => (&case.rule, Verdict::Unclear(told(unknown))),
                },
            },
        };
        let events = case.until.clone().filter(|_| unseeded.is_none());
        self.known.unforetold.push(Unforetold { fact, events, rule: rule.clone() });
        self.random.insert(rule.clone(), verdict.clone());
        Ok(if *rule == case.rule {
            verdict
        } else {
            Verdict::Blocked { fault: None, cause: Some(rule.clone()) }
        })
    }

    /// Whether the numbers are right, and another rule's fault only keeps some from being shown.
    fn is_drawn_rightly(&self, case: &Case, wish: &Wish, fact: usize) -> Result<bool> {
        let (mut wish, mut shown, mut implied, mut with_others) = (wish.clone(), 0, 0, 0);
        while let Some(route) = self.oracle.find(case, &wish)?.filter(|_| wish.tried.len() < FEW) {
            wish.tried.push(route.script.inputs.clone());
            let attempt = self.attempt(case, route)?;
            let marks = attempt.marks.iter().filter(|mark| mark.event == attempt.route.until);
            let (own, others): (Vec<_>, Vec<_>) = marks.partition(|mark| mark.check == Check::Fact(fact));
            shown += own.iter().filter(|mark| mark.is_evidence()).count();
            with_others += usize::from(!others.is_empty());
            implied += usize::from(!others.is_empty() && others.iter().all(|mark| mark.is_evidence()));
            if attempt.seen.is_slow() {
                break;
            }
        }
        Ok(shown * 3 > FEW || with_others * 2 > FEW && implied == with_others)
    }

    /// Routes like the attempt's, each with another seed.
    fn reseeded(&self, case: &Case, wish: &Wish, like: &Attempt, count: u64) -> Result<Vec<Arc<Route>>> {
        let lines = like.route.script.inputs.len();
        let routes = (0..count)
            .map(|seed| self.oracle.walk_on(&wish.flags, case, Draw { seed, turn: Some(0) }, lines));
        Ok(routes.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(Arc::new).collect())
    }

    /// The same seed gives other numbers, or other seeds give the same, as the clock does within a second.
    fn ignores_seed(&self, case: &Case, wish: &Wish, like: &Attempt) -> Result<bool> {
        let last_output = |route: &Route| -> Result<Option<Vec<u8>>> {
            Ok(self
                .runs
                .afresh(case, &self.plan(case, &route.script))?
                .windows
                .pop()
                .map(|window| window.raw))
        };
        let mut outputs = BTreeSet::new();
        for route in self.reseeded(case, wish, like, 8)? {
            let output = last_output(&route)?;
            if output != last_output(&route)? {
                return Ok(true);
            }
            outputs.insert(output);
        }
        Ok(outputs.len() <= 2)
    }

    /// Compares the numbers that vary over many runs with the reference's range.
    fn wrong_range(&self, case: &Case, wish: &Wish, like: &Attempt, fact: usize) -> Result<Option<String>> {
        let routes = self.reseeded(case, wish, like, MANY)?;
        let (mut drawn, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (at, value) in
            routes.iter().flat_map(|route| &route.script.events).flat_map(|event| event.facts(self.suite))
        {
            if let Value::Number(number) = value {
                if at == fact { &mut drawn } else { &mut others }.insert(number as i64);
            }
        }
        // For each number, in how many runs it was printed; and the count of the runs.
        let tally = Mutex::new((BTreeMap::<i64, usize>::new(), 0));
        let error = self.runs.each(&routes, |route| {
            let seen = self.runs.afresh(case, &self.plan(case, &route.script))?;
            let window = seen.windows.get(route.script.last_step());
            let numbers: BTreeSet<i64> =
                window.iter().flat_map(|w| w.numbers(self.suite)).map(|n| n.size as i64).collect();
            let mut tally = locked(&tally);
            numbers.into_iter().for_each(|number| *tally.0.entry(number).or_default() += 1);
            tally.1 += 1;
            Ok(!seen.is_slow())
        });
        error.map_or(Ok(()), Err)?;
        let (printed, runs) = &*locked(&tally);
        let (Some(&lowest), Some(&highest), true) = (drawn.first(), drawn.last(), *runs == routes.len())
        else {
            return Ok(None);
        };
        let is_stray =
            |n: &i64| !others.contains(n) && printed.get(n).is_some_and(|&count| count * 4 < *runs);
        let missing: Vec<i64> = (lowest..=highest).filter(|n| !printed.contains_key(n)).collect();
        let problem = match ((highest + 1..=highest + MARGIN).find(is_stray), missing.as_slice()) {
            (Some(stray), _) => format!("went up to {stray} or more"),
            (None, []) => return Ok(None),
            (None, [one]) => format!("was never {one}"),
            (None, [first, .., last]) => {
                format!("never took {} of its values, {first} and {last} among them", missing.len())
            }
        };
        Ok(Some(format!("{problem}, though it should cover {lowest} to {highest} with these lines")))
    }
}
