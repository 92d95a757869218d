//! Plays random runs to find what the cases miss, and shrinks the first difference.

mod shrink;

use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::assess::{Known, Outcome, owner};
use super::examiner::{Examiner, Fault};
use super::matcher::State;
use super::route::template::{Draw, Filler};
use super::route::walk::Walk;
use super::route::{Route, with_defaults};
use super::{Bench, Options, describe, evidence, locked};
use crate::model::report::{RuleResult, Status};
use crate::model::transcript::Input;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;
use crate::suite::selector::Selector;

/// Runs are of any length up to this, so that some are short and some get to the end.
const MOST_LINES: usize = 160;

/// What exploring came to.
#[derive(Debug, Default)]
pub struct Exploration {
    /// The first difference, shrunk, and the number of the run that showed it.
    pub difference: Option<(u64, RuleResult)>,
    /// The case of an outside reference that the difference is a route of.
    pub case: Option<usize>,
    /// How many runs could not be read with confidence.
    pub unclear: u64,
}

/// Lines, each with the prompt that it was chosen for. Whichever are dropped, the rest stay lines that are graded.
type Lines<'a> = Vec<(&'a Selector, String)>;

/// What one run says.
enum Played {
    Alike,
    Differs(Fault),
    Unclear,
}

/// What the runs so far have shown.
#[derive(Default)]
struct Found<'a> {
    /// The first run that differs, by its number.
    first: Option<(u64, Lines<'a>, Fault)>,
    unclear: u64,
}

struct Explorer<'a> {
    examiner: Examiner<'a>,
    /// The suite's last case, which has no lines of its own and judges everything.
    open: usize,
}

pub fn explore(suite: &Suite, bench: &dyn Bench, jobs: usize, seed: u64, runs: u64) -> Result<Exploration> {
    let varied = |case: &Case| !case.hidden && case.stdin.iter().any(|line| line.contains('{'));
    let cases: Vec<usize> = (0..suite.cases.len()).filter(|&at| varied(&suite.cases[at])).collect();
    let has_nothing = if suite.game().is_some() { suite.explore.is_empty() } else { cases.is_empty() };
    if has_nothing {
        bail!(
            "the suite {} does not say what to vary: give a case `vars`, and use them in its `stdin`",
            suite.name
        );
    }
    let mut suite = suite.clone();
    suite.cases.push(Case { name: "found by exploring".into(), ..Case::default() });
    let options = Options { jobs, ..Options::default() };
    let mut examiner = Examiner::new(&suite, bench, &options);
    examiner.examine_all()?;
    // The program's readings hold, but its mistakes are differences like any other.
    let readings =
        examiner.flags.iter().copied().filter(|&at| suite.variants[at].breaks.is_empty()).collect();
    examiner.flags = with_defaults(&suite, readings);
    let unforetold = examiner
        .known
        .unforetold
        .iter()
        .filter(|random| examiner.is_unclear(&random.rule))
        .cloned()
        .collect();
    examiner.known = Known::default();
    examiner.known.unforetold = unforetold;
    let explorer = Explorer { examiner, open: suite.cases.len() - 1 };

    let found = Mutex::new(Found::default());
    let draw =
        |run: u64| Draw { seed: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(run), turn: None };
    for batch in (0..runs).step_by(1000) {
        let error =
            explorer.examiner.runs.each(&(batch..runs.min(batch + 1000)).collect::<Vec<_>>(), |&run| {
                let (lines, case, route) = match suite.game() {
                    Some(_) => explorer.generate(draw(run))?,
                    None => explorer.vary(cases[run as usize % cases.len()], draw(run))?,
                };
                let outcome = explorer.play(case, route)?;
                let mut found = locked(&found);
                match outcome {
                    Played::Differs(fault) if found.first.as_ref().is_none_or(|(first, ..)| run < *first) => {
                        found.first = Some((run, lines, fault))
                    }
                    Played::Alike | Played::Differs(_) => {}
                    Played::Unclear => found.unclear += 1,
                }
                Ok(found.first.is_none())
            });
        error.map_or(Ok(()), Err)?;
        if locked(&found).first.is_some() {
            break;
        }
    }
    let Found { first, unclear } = std::mem::take(&mut *locked(&found));
    let Some((run, lines, fault)) = first else {
        return Ok(Exploration { unclear, ..Exploration::default() });
    };
    let fault = explorer.shrink(lines, fault, seed)?;
    let case = Some(fault.case).filter(|&case| case != explorer.open);
    Ok(Exploration { difference: Some((run + 1, explorer.result(&fault))), case, unclear })
}

impl<'a> Explorer<'a> {
    fn start(&self) -> Result<Walk> {
        let game = self.examiner.oracle.game(&self.examiner.flags)?;
        game.map(|game| Walk::start(&game))
            .ok_or_else(|| anyhow::anyhow!("the reference is no built-in game"))
    }

    /// The waiting prompt's entry in the suite's `explore` table.
    fn entry(&self, walk: &Walk) -> Option<(&'a Selector, &'a [String])> {
        let found = self
            .examiner
            .suite
            .explore
            .iter()
            .find(|(selector, _)| walk.prompt().is_some_and(|p| selector.matches(p)));
        found.map(|(selector, lines)| (selector, &**lines)).filter(|(_, lines)| !lines.is_empty())
    }

    fn generate(&self, draw: Draw) -> Result<(Lines<'a>, usize, Route)> {
        let suite = self.examiner.suite;
        let (mut walk, mut lines) = (self.start()?, Lines::new());
        let mut filler = Filler::new(suite, &suite.cases[self.open], draw);
        let length = 1 + filler.below(MOST_LINES);
        while let Some((prompt, templates)) = self.entry(&walk).filter(|_| lines.len() < length) {
            let line = walk.fill(&templates[filler.below(templates.len())], &mut filler);
            lines.push((prompt, line.clone()));
            walk.feed(line);
        }
        Ok((lines, self.open, Route::whole(walk.script(suite))))
    }

    fn vary(&self, case: usize, draw: Draw) -> Result<(Lines<'a>, usize, Route)> {
        let route =
            self.examiner.oracle.walk_on(&self.examiner.flags, &self.examiner.suite.cases[case], draw, 0)?;
        Ok((Lines::new(), case, route.ok_or_else(|| anyhow::anyhow!("the case has no route"))?))
    }

    fn play(&self, at: usize, route: Route) -> Result<Played> {
        let (examiner, case) = (&self.examiner, &self.examiner.suite.cases[at]);
        let seen = Arc::new(examiner.runs.afresh(case, &examiner.plan(case, &route.script))?);
        let mut attempt = examiner.assess(case, Arc::new(route), seen);
        // A random route's numbers are not distinctive, so a label's number may well be the fact's too.
        attempt
            .marks
            .iter_mut()
            .filter(|mark| mark.state == State::AsLabel)
            .for_each(|mark| mark.state = State::Shown);
        attempt.outcome = examiner.outcome(case, &attempt.route, &attempt.marks);
        examiner.look_for_late_replies(case, &mut attempt)?;
        Ok(match attempt.outcome {
            Outcome::Right => Played::Alike,
            Outcome::Wrong(mark) => Played::Differs(Fault::new(at, &Arc::new(attempt), mark)),
            Outcome::Unclear(_) | Outcome::Stopped(_) => Played::Unclear,
        })
    }

    fn result(&self, fault: &Fault) -> RuleResult {
        let (examiner, script) = (&self.examiner, &fault.attempt.route.script);
        let (suite, case) = (examiner.suite, &examiner.suite.cases[fault.case]);
        let own = owner(script, &fault.mark, suite).filter(|_| examiner.compare(case) == Compare::Behaviour);
        let rule = suite.rule(own.unwrap_or(&case.rule)).or(suite.rules.first()).cloned().unwrap_or_default();
        let mut evidence = evidence::of(examiner, fault);
        evidence.stdin = Input::lines(
            &script.inputs[..if script.is_whole() { script.inputs.len() } else { fault.step() }],
        );
        RuleResult {
            message: describe::message(examiner, fault),
            evidence: Some(evidence),
            ..RuleResult::new(&rule.id, &rule.text, rule.points, Status::Fail)
        }
    }
}
