//! Takes the cases in order, and goes through them again whenever it has learnt something about the program.

mod attempt;
mod case;
mod chance;
mod confirm;
mod explain;
mod fit;
mod pauses;
mod runs;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::assess::{Known, Trouble, is_cosmetic};
use super::matcher::{Check, Mark, Survey};
use super::route::{Flags, Oracle, Wish, with_defaults};
use super::{Bench, Options};
use crate::model::transcript::Input;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;
pub use attempt::Attempt;
use runs::Runs;

/// How many cases are played ahead at once. What is played under flags that then change is wasted.
const AHEAD: usize = 40;

/// A run that went wrong, and where.
#[derive(Debug, Clone)]
pub struct Fault {
    /// The place of the case that it was played for.
    pub case: usize,
    pub attempt: Arc<Attempt>,
    pub mark: Mark,
    /// The adopted mistake that explains it.
    pub mistake: Option<usize>,
    /// What to say in place of the plain difference.
    pub remark: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Verdict {
    Right(Vec<Input>),
    Wrong(Fault),
    Unclear(Fault),
    /// No route got there. With no fault, the reference has none under the mistakes found.
    Blocked {
        fault: Option<Fault>,
        cause: Option<String>,
    },
    /// Nobody asked.
    Unwanted,
}

pub struct Examiner<'a> {
    pub suite: &'a Suite,
    pub oracle: Oracle<'a>,
    options: &'a Options,
    pub runs: Runs<'a>,
    /// The comparison of the cases whose rule names none.
    compare: Compare,
    /// The readings and mistakes that the program follows.
    pub flags: Flags,
    /// For each variant that was adopted, the run that first showed it. None is adopted twice.
    pub adopted: BTreeMap<usize, Option<Fault>>,
    /// Faults that one route of a case showed and its others did not.
    pub strays: Vec<Fault>,
    pub known: Known,
    survey: Survey,
    survived: HashSet<usize>,
    /// Prompts at which the program only pauses, and those at which it takes a real line.
    pub pauses: Vec<String>,
    prompts: BTreeSet<String>,
    /// Whether it somewhere waits for Enter with no prompt.
    waits_silently: bool,
    /// The runs that ran into a limit, by where they did.
    runaways: Vec<(case::Spot, Fault)>,
    /// The misses that stopped a case, each time that one did.
    looked_into: Vec<(case::Spot, Check)>,
    /// The verdict on random numbers that the reference cannot foretell, by the rule that it is for.
    random: BTreeMap<String, Verdict>,
}

impl<'a> Examiner<'a> {
    pub fn new(suite: &'a Suite, bench: &'a dyn Bench, options: &'a Options) -> Self {
        let flags = with_defaults(suite, Vec::new());
        Self {
            suite,
            oracle: Oracle::new(suite, bench, &options.atlas),
            options,
            runs: Runs::new(bench, options.jobs),
            compare: suite.compare,
            adopted: flags.iter().map(|&at| (at, None)).collect(),
            flags,
            strays: Vec::new(),
            known: Known::default(),
            survey: Survey::default(),
            survived: HashSet::new(),
            pauses: Vec::new(),
            prompts: BTreeSet::new(),
            waits_silently: false,
            runaways: Vec::new(),
            looked_into: Vec::new(),
            random: BTreeMap::new(),
        }
    }

    /// The verdict on each case.
    pub fn examine_all(&mut self) -> Result<Vec<Verdict>> {
        let wanted = self.options.compare.unwrap_or(self.suite.compare);
        anyhow::ensure!(
            wanted != Compare::Behaviour || !self.suite.events.is_empty(),
            "the suite {} declares no facts, so it can only be compared by `text` or `exact`",
            self.suite.name
        );
        // Whatever the comparison, behaviour is what shows the program's readings and mistakes.
        if wanted != self.suite.compare && self.suite.compare == Compare::Behaviour {
            self.settle()?;
        }
        self.compare = wanted;
        self.settle()
    }

    /// Goes through the cases until a pass changes nothing that an earlier case was judged by.
    fn settle(&mut self) -> Result<Vec<Verdict>> {
        loop {
            (self.known, self.strays, self.random, self.runaways, self.looked_into) = Default::default();
            self.take_survey()?;
            let (mut verdicts, mut is_settled, mut ahead) = (Vec::new(), true, 1);
            while verdicts.len() < self.suite.cases.len() {
                let at = verdicts.len();
                if at >= ahead {
                    ahead = (at + AHEAD).min(self.suite.cases.len());
                    self.play_ahead(&self.suite.cases[at..ahead]);
                }
                match self.examine(at)? {
                    Some(verdict) => verdicts.push(verdict),
                    None => (is_settled, ahead) = (false, at + 1),
                }
            }
            if is_settled {
                return Ok(verdicts);
            }
        }
    }

    /// Fills the caches on all cores. No verdict depends on it, and an error comes up again in its turn.
    fn play_ahead(&self, cases: &[Case]) {
        if self.options.jobs > 1 && !self.runaways.iter().any(|(_, fault)| fault.attempt.seen.is_slow()) {
            self.runs.each(cases, |case| -> Result<bool> {
                let route = self.oracle.find(case, &self.wish(case))?;
                let attempt = route
                    .filter(|_| self.is_wanted(case))
                    .map(|route| self.attempt(case, route))
                    .transpose()?;
                Ok(attempt.is_none_or(|attempt| !attempt.seen.ran_away()))
            });
        }
    }

    fn take_survey(&mut self) -> Result<()> {
        let suite = self.suite;
        let mut runs = Vec::new();
        let is_needed = suite.facts.iter().any(|fact| fact.words.is_some() || fact.placed);
        for case in suite.cases.iter().filter(|_| is_needed) {
            let route = self.oracle.find(case, &Wish { flags: self.flags.clone(), ..Wish::default() })?;
            if let Some(route) = route.filter(|route| Survey::concerns(&route.script, suite)) {
                let seen = self.runs.play(case, &self.plan(case, &route.script))?;
                runs.push((route, seen));
            }
            if runs.iter().filter(|(_, seen)| seen.is_slow()).count() >= 2 {
                break;
            }
        }
        self.survey =
            Survey::of(suite, &runs.iter().map(|(route, seen)| (&route.script, &**seen)).collect::<Vec<_>>());
        Ok(())
    }

    /// Whether the verdict on this rule's random numbers is that they cannot be judged.
    pub fn is_unclear(&self, rule: &str) -> bool {
        matches!(self.random.get(rule), Some(Verdict::Unclear(_)))
    }

    pub fn compare(&self, case: &Case) -> Compare {
        self.suite.rule(&case.rule).and_then(|rule| rule.compare).unwrap_or(self.compare)
    }

    /// A case that gives no points is still played if it can show a fault that others have to go round.
    fn is_wanted(&self, case: &Case) -> bool {
        let rules = &self.options.rules;
        let gives_points = self.suite.rules.iter().any(|rule| rule.id == case.rule)
            && (rules.is_empty() || rules.contains(&case.rule));
        let finds_variants = self.suite.game().is_none() && !self.suite.variants.is_empty();
        gives_points || self.compare(case) == Compare::Behaviour || finds_variants
    }

    /// A rule is judged with every mistake carried forward but its own.
    fn wish(&self, case: &Case) -> Wish {
        let carried =
            self.flags.iter().copied().filter(|&at| !self.suite.variants[at].breaks.contains(&case.rule));
        let suspects = self.known.suspects.iter().map(|(suspect, _)| suspect.clone()).collect();
        Wish { flags: with_defaults(self.suite, carried.collect()), suspects, tried: Vec::new() }
    }

    /// The flags with these variants in, each in the place of its group's member.
    fn with(&self, flags: &[usize], added: &[usize]) -> Flags {
        let variants = &self.suite.variants;
        // Two other programs cannot be played at once.
        let excludes = |a: usize, b: usize| {
            let (a, b) = (&variants[a], &variants[b]);
            a.group.is_some() && a.group == b.group || a.reference.is_some() && b.reference.is_some()
        };
        let kept = flags.iter().filter(|&&old| added.iter().all(|&new| new != old && !excludes(old, new)));
        with_defaults(self.suite, kept.chain(added).copied().collect())
    }
}

impl Fault {
    pub fn new(case: usize, attempt: &Arc<Attempt>, mark: usize) -> Self {
        Self {
            case,
            attempt: attempt.clone(),
            mark: attempt.marks[mark].clone(),
            mistake: None,
            remark: None,
        }
    }

    fn of_trouble(case: usize, attempt: &Arc<Attempt>, trouble: &Trouble) -> Option<Self> {
        trouble.mark.map(|mark| Self::new(case, attempt, mark))
    }

    /// The step in which it shows.
    pub fn step(&self) -> usize {
        self.attempt.route.script.step_of(self.mark.event)
    }

    /// Whether the run may have been out of step before.
    fn follows_a_miss(&self, suite: &Suite) -> bool {
        let mut earlier = self.attempt.marks.iter().filter(|mark| mark.event < self.mark.event);
        earlier.any(|mark| mark.is_miss() && !is_cosmetic(mark, suite))
    }

    /// Every miss of its event.
    pub fn misses(&self) -> impl Iterator<Item = &Mark> {
        let is_fact = |mark: &Mark| matches!(mark.check, Check::Fact(_));
        let others = self.attempt.marks.iter().filter(move |mark| {
            is_fact(&self.mark)
                && is_fact(mark)
                && mark.event == self.mark.event
                && mark.is_miss()
                && **mark != self.mark
        });
        std::iter::once(&self.mark).chain(others)
    }
}
