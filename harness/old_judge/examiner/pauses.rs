//! Finds pauses whose wording does not give them away, by trying an empty line where a run went wrong.

use std::sync::Arc;

use anyhow::Result;

use super::{Examiner, Fault, Verdict};
use crate::old_judge::matcher::{Check, Mark};
use crate::old_judge::typist::Plan;
use crate::old_judge::window::Window;

/// More prompts than this are not all pauses.
const MOST_PAUSES: usize = 24;

impl Examiner<'_> {
    /// `Some(None)` when a pause was learnt, and `Some(verdict)` when one cannot be told from a fault.
    pub(super) fn try_pause(&mut self, fault: &Fault, is_first: bool) -> Result<Option<Option<Verdict>>> {
        let (case, attempt) = (&self.suite.cases[fault.case], &fault.attempt);
        let (route, plan) = (&attempt.route, self.plan(case, &attempt.route.script));
        let is_miss = matches!(fault.mark.check, Check::Fact(_) | Check::Takes) && !attempt.seen.is_slow();
        if !is_first || !is_miss || plan.pauses.is_none() {
            return Ok(None);
        }
        let script = &route.script;
        let step = |mark: &Mark| script.step_of(mark.event);
        let has_facts = |at: usize| script.has_facts(at, self.suite);
        let Some(goal) = (fault.step()..=script.step_of(route.until)).find(|&at| has_facts(at)) else {
            return Ok(None);
        };
        let vouched =
            attempt.marks.iter().filter(|mark| mark.is_evidence()).map(step).filter(|&at| at < goal).max();
        // After a line that the case is about, an empty line might be taken in its place.
        let places = (vouched.unwrap_or(0)..=goal)
            .rev()
            .filter(|&at| has_facts(at) || at < script.step_of(route.from));
        let shown =
            |marks: &[Mark]| marks.iter().filter(|mark| mark.is_evidence() && step(mark) == goal).count();
        for after in places.take(4) {
            let seen = self.runs.play(case, &Plan { blank_after: Some(after), ..plan.clone() })?;
            let tried = self.assess(case, route.clone(), Arc::clone(&seen));
            let is_mended =
                tried.marks.iter().all(|mark| !mark.is_miss() || step(mark) != goal && !mark.is_fatal());
            if !is_mended || shown(&tried.marks) <= shown(&attempt.marks) {
                continue;
            }
            let exchange =
                seen.steps.iter().position(|&at| at == after).map(|at| &seen.transcript.exchanges[at]);
            let prompt =
                Window::new(exchange.map(|exchange| exchange.output.clone()).unwrap_or_default()).prompt();
            let is_own = prompt.contains(char::is_alphabetic)
                && !self.pauses.contains(&prompt)
                && self.pauses.len() < MOST_PAUSES;
            // A question that refuses the empty line is no pause.
            let reply = seen
                .steps
                .iter()
                .position(|&at| at == after)
                .and_then(|at| seen.transcript.exchanges.get(at + 1));
            let reply = Window::new(reply.map(|exchange| exchange.output.clone()).unwrap_or_default());
            if reply.complains() || is_own && (self.prompts.contains(&prompt) || reply.prompt() == prompt) {
                continue;
            }
            if is_own {
                self.pauses.push(prompt);
                return Ok(Some(None));
            }
            self.waits_silently = true;
            return Ok(Some(Some(unclear(fault))));
        }
        Ok(None)
    }

    /// Once a program is known to wait without a prompt, no miss after a silent step is held against it.
    pub(super) fn after_silence(&self, fault: &Fault) -> Option<Verdict> {
        let mut steps = fault.attempt.seen.windows.iter().take(fault.step() + 1).skip(1);
        (self.waits_silently && steps.any(|window| window.text().trim().is_empty())).then(|| unclear(fault))
    }
}

fn unclear(fault: &Fault) -> Verdict {
    let remark = "Your program waits for an extra Enter here, with no prompt to tell that from a question. \
                  If it is not meant to pause, look for a read too many.";
    Verdict::Unclear(Fault { remark: Some(remark.into()), ..fault.clone() })
}
