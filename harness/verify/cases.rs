//! The checks of the cases: each is there, arrives, plays the same every time, and asks for something.

use anyhow::Result;

use super::players::Player;
use super::{Remark, Verifier};
use crate::grading::let_the_clock_tick;
use crate::model::report::Status;
use crate::model::transcript::{Ending, Input, Transcript};
use crate::old_judge::{self, Example};
use crate::parallel;
use crate::suite::case::Case;

const REPEATS: usize = 2;

impl Verifier<'_> {
    pub(super) fn rules_have_cases(&self) -> Vec<Remark> {
        let has_case = |id: &String| self.suite.cases.iter().any(|case| case.rule == *id);
        let bare = self.suite.rules.iter().filter(|rule| rule.source.is_none() && !has_case(&rule.id));
        bare.map(|rule| {
            let text =
                format!("the rule `{}` has no case, so its points stay undecided. Add a [[case]]", rule.id);
            Remark::fault(&rule.origin, text)
        })
        .collect()
    }

    /// The first route of each case, and what is amiss on them.
    pub(super) fn examples(&self) -> (Vec<Result<Option<Example>>>, Vec<Remark>) {
        let cases = &self.suite.cases;
        let examples =
            parallel::map(cases, self.jobs, |case| old_judge::example(self.suite, self.stage, case));
        let remark = |(case, example): (&Case, &Result<Option<Example>>)| match example {
            Err(error) => Some(Remark::fault(&case.origin, format!("{error:#}"))),
            Ok(None) => Some(Remark::fault(
                &case.origin,
                format!("in \"{}\", the reference never gets to the event of `from` or `until`", case.name),
            )),
            Ok(Some(example)) => Some(Remark::warning(&case.origin, oddity(case, example)?)),
        };
        let remarks = cases.iter().zip(&examples).filter_map(remark).collect();
        (examples, remarks)
    }

    pub(super) fn repeat(&self, examples: &[Option<Example>]) -> Result<Vec<Remark>> {
        if self.suite.game().is_none() {
            let_the_clock_tick();
        }
        let player = self.player(None);
        let pairs: Vec<_> = self.suite.cases.iter().zip(examples).collect();
        let remarks = parallel::map(&pairs, self.jobs, |&(case, example)| -> Result<Option<Remark>> {
            let Some(example) = example else { return Ok(None) };
            for _ in 0..REPEATS {
                let mut inputs = example.inputs.iter().cloned();
                let again = self.play(&player, case, &mut |_| inputs.next())?;
                if let Some(difference) = difference(&example.transcript, &again) {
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
        let judgement = self.judge(&Player::Mute, self.jobs)?;
        let graded = self.suite.cases.iter().filter(|case| self.suite.graded_rule(&case.rule).is_ok());
        let idle = graded.zip(&judgement.cases).filter(|(case, result)| {
            result.status == Status::Pass && case.absent.is_empty() && case.status.is_none()
        });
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
            let screen = old_judge::screen(exchanges, false);
            let last = screen.iter().rfind(|line| !line.trim().is_empty());
            let after = last.map(|line| format!(", after \"{}\"", line.trim())).unwrap_or_default();
            Some(format!(
                "in \"{name}\", the reference exits with {status}{after}. If it should, add `status = {status}`"
            ))
        }
        _ if read < case.stdin.len() && !example.inputs.contains(&Input::End) => {
            Some(format!("in \"{name}\", only {read} of the {} lines are used", case.stdin.len()))
        }
        _ => None,
    }
}

/// How two runs on the same lines differ.
fn difference(first: &Transcript, second: &Transcript) -> Option<String> {
    let [old, new] = [first, second].map(|run| old_judge::screen(&run.exchanges, true));
    let line =
        |screen: &[String], at: usize| screen.get(at).map_or("nothing".into(), |line| format!("\"{line}\""));
    let at = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at));
    match at {
        Some(at) => Some(format!("printed {} in one run and {} in another", line(&old, at), line(&new, at))),
        None if first.ending != second.ending => Some(format!(
            "{} in one run and {} in another",
            old_judge::ending(first.ending),
            old_judge::ending(second.ending)
        )),
        None => None,
    }
}
