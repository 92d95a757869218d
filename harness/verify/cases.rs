//! The checks of the cases: each is there, arrives, plays the same every time, and asks for something.

use anyhow::Result;

use super::players::Mute;
use super::{Remark, Verifier};
use crate::grading::Example;
use crate::model::ids::CaseId;
use crate::model::report::Status;
use crate::model::transcript::Ending;
use crate::parallel;
use crate::play::executor::Executor;
use crate::play::key::let_the_clock_tick;
use crate::report::cases::two_runs;
use crate::report::screens::screen;
use crate::suite::case::Case;

const REPEATS: usize = 2;

impl Verifier<'_> {
    pub(super) fn rules_have_cases(&self) -> Vec<Remark> {
        let has_case = |id: &String| self.suite.cases.iter().any(|case| case.rule == *id && !case.extra);
        let bare = self.suite.rules.iter().filter(|rule| rule.source.is_none() && !has_case(&rule.id));
        bare.map(|rule| {
            let text =
                format!("the rule `{}` has no case, so its points stay undecided. Add a [[case]]", rule.id);
            Remark::fault(&rule.origin, text)
        })
        .collect()
    }

    /// The first route of each case, and what is amiss on them.
    /// In a game of chance, one run says nothing of where others get to.
    pub(super) fn examples(&self, is_chance: bool) -> Result<(Vec<Option<Example>>, Vec<Remark>)> {
        let examples = parallel::map(&Vec::from_iter(self.suite.case_ids()), self.jobs, |&case| {
            self.judge.example(case)
        });
        let examples = examples.into_iter().collect::<Result<Vec<_>>>()?;
        let remark = |(case, example): (&Case, &Option<Example>)| match example {
            _ if is_chance => None,
            None => Some(Remark::fault(
                &case.origin,
                format!("in \"{}\", the reference never gets to the event of `from` or `until`", case.name),
            )),
            Some(example) => Some(Remark::warning(&case.origin, oddity(case, example)?)),
        };
        let remarks = self.suite.cases.iter().zip(&examples).filter_map(remark).collect();
        Ok((examples, remarks))
    }

    pub(super) fn repeat(&self, examples: &[Option<Example>]) -> Result<Vec<Remark>> {
        if !self.judge.reference.is_stepped() {
            let_the_clock_tick();
        }
        let player = self.player(None);
        let pairs: Vec<_> = self.suite.cases.iter().zip(examples).collect();
        let remarks = parallel::map(&pairs, self.jobs, |&(case, example)| -> Result<Option<Remark>> {
            let Some(example) = example else { return Ok(None) };
            for _ in 0..REPEATS {
                let mut inputs = example.inputs.iter().cloned();
                let again = player.play(case, None, &mut |_| inputs.next())?;
                if let Some(difference) = two_runs(&example.transcript, &again) {
                    let text = format!(
                        "in \"{}\", the reference {difference}. Take a seed from the input, and leave the clock out",
                        case.name
                    );
                    return Ok(Some(Remark::fault(&case.origin, text)));
                }
            }
            Ok(None)
        });
        remarks.into_iter().filter_map(Result::transpose).collect()
    }

    /// Finds the cases that a program passes by printing nothing.
    pub(super) fn cases_can_fail(&self) -> Result<Vec<Remark>> {
        let judgement = self.judge.judge(&Mute)?;
        let lost: Vec<_> = judgement.cases.iter().map(|result| result.status != Status::Pass).collect();
        // The results are in the order of the cases, and leave out those that the reference does not get to.
        let key = self.judge.key()?;
        let is_played =
            |&id: &CaseId| key.as_ref().is_none_or(|key| key.routes.iter().any(|route| route.case == id));
        let graded = self
            .suite
            .case_ids()
            .filter(is_played)
            .map(|id| &self.suite[id])
            .filter(|case| self.suite.graded_rule(&case.rule).is_ok() && !case.extra);
        let idle = graded
            .zip(lost)
            .filter(|(case, is_lost)| !is_lost && case.absent.is_empty() && case.status.is_none());
        let remark = |(case, _): (&Case, _)| {
            let hint = match (self.suite.events.is_empty(), case.eof) {
                (false, _) => "No [[event]] finds a fact in the part that is judged",
                (true, false) => "If the reference prints only when its input ends, add `eof = true`",
                (true, true) => "The reference prints nothing either",
            };
            Remark::warning(
                &case.origin,
                format!("\"{}\" passes a program that prints nothing. {hint}", case.name),
            )
        };
        Ok(idle.map(remark).collect())
    }
}

/// What the author of a case may not have meant.
fn oddity(case: &Case, example: &Example) -> Option<String> {
    let exchanges = &example.transcript.exchanges;
    let (name, read) = (&case.name, exchanges.len() - 1);
    match example.transcript.ending {
        Ending::Exited(status @ 1..) if case.status.is_none() => {
            let screen = screen(exchanges, false);
            let last = screen.iter().rfind(|line| !line.trim().is_empty());
            let after = last.map(|line| format!(", after \"{}\"", line.trim())).unwrap_or_default();
            Some(format!(
                "in \"{name}\", the reference exits with {status}{after}. If it should, add `status = {status}`"
            ))
        }
        _ if read < case.stdin.len() && !case.eof => {
            Some(format!("in \"{name}\", only {read} of the {} lines are used", case.stdin.len()))
        }
        _ => None,
    }
}
