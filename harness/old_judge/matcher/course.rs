//! The course of a run: where it ended, died or got stuck, and which event is to blame.

use super::{Check, Mark, Matcher, State, shown_if};
use crate::model::transcript::Ending;
use crate::old_judge::script::Script;
use crate::old_judge::typist::Seen;
use crate::suite::format::Compare;

impl Matcher<'_> {
    /// Adds to `marks`, which are those of the events before `end`.
    pub(super) fn course(&self, script: &Script, end: usize, seen: &Seen, marks: &mut Vec<Mark>) {
        let (reached, last) = (seen.last_step(), script.last_step());
        let is_over = script.ending != Ending::Waiting;
        let ends_here = |&at: &usize| match self.compare {
            Compare::Behaviour => script.events[at].declared(self.suite).ends,
            _ => is_over && at + 1 == script.events.len(),
        };
        if let Some(at) = (0..end).find(ends_here).filter(|_| reached >= last || script.is_whole()) {
            // Lines that were meant for another variant may go on one step past the end of this one.
            let ended = seen.ending() != Ending::Waiting && (reached <= last + 1 || script.is_whole());
            let place = marks.partition_point(|mark| mark.event <= at);
            marks.insert(place, Mark { event: at, check: Check::Ends, state: shown_if(ended) });
        }
        let died = match seen.ending() {
            Ending::Waiting => false,
            Ending::Exited(_) => !script.is_whole() && (reached < last || reached == last && !is_over),
            ending => (reached <= last || script.is_whole()) && ending != script.ending,
        };
        let fatal = match self.stuck(script, seen, marks) {
            Some(step) => Some((script.step(step).start, Check::Takes)),
            None => died.then(|| (self.blame(script, reached, marks), Check::GoesOn)),
        };
        if let Some((event, check)) = fatal.filter(|&(event, _)| event < end) {
            let is_kept = |mark: &Mark| match mark.check {
                Check::Ends => matches!(seen.ending(), Ending::Crashed(_)),
                // What was printed before a crash still counts.
                _ => {
                    mark.event < event
                        || check == Check::GoesOn && mark.is_evidence() && self.is_last(script, event)
                }
            };
            marks.retain(is_kept);
            marks.push(Mark { event, check, state: State::Missing });
        }
    }

    fn is_last(&self, script: &Script, at: usize) -> bool {
        script.events[at].declared(self.suite).ends
    }

    /// The event of the fatal step that was being played: the first that nothing printed vouches for.
    fn blame(&self, script: &Script, step: usize, marks: &[Mark]) -> usize {
        let events = if script.is_whole() { 0..script.events.len() } else { script.step(step) };
        let printed =
            || marks.iter().filter(|mark| events.contains(&mark.event) && mark.check != Check::Ends);
        let missed = printed().find(|mark| mark.is_miss()).map(|mark| mark.event);
        let after = printed().filter(|mark| mark.is_evidence()).map(|mark| mark.event + 1).next_back();
        let is_untried = |&at: &usize| {
            let event = &script.events[at];
            !self.is_last(script, at) && event.kind.is_some_and(|kind| !self.survived.contains(&kind))
        };
        let untried = (after.unwrap_or(events.start)..missed.unwrap_or(events.end)).find(is_untried);
        let ending = events.clone().find(|&at| self.is_last(script, at));
        untried.or(missed).or(ending).unwrap_or(events.end.saturating_sub(1))
    }

    /// The step whose valid line was refused: from there on, different lines get the same reply.
    fn stuck(&self, script: &Script, seen: &Seen, marks: &[Mark]) -> Option<usize> {
        let step = |mark: &Mark| script.events[mark.event].step;
        let (mut start, mut unvouched) = (self.since.max(1), Vec::new());
        for mark in marks {
            if mark.is_evidence() {
                start = start.max(step(mark) + 1);
            } else if mark.is_miss() {
                unvouched.extend(start..=step(mark));
                start = start.max(step(mark) + 1);
            }
        }
        let reply = |step: usize| {
            let (text, line) = (seen.windows.get(step)?.text(), script.line(step)?.trim().to_lowercase());
            Some([text.to_owned(), text.replacen(&line, "", 1)])
                .filter(|_| text.contains(char::is_alphabetic))
        };
        let kinds =
            |step: usize| script.events[script.step(step)].iter().map(|event| event.kind).collect::<Vec<_>>();
        let repeats = |&step: &usize| {
            let same = reply(step).zip(reply(step + 1)).is_some_and(|(a, b)| a[0] == b[0] || a[1] == b[1]);
            // A bad line may get the same prompt again, and nothing more.
            let is_refusal = script.refuses(step, self.suite) || script.refuses(step + 1, self.suite);
            same && !is_refusal && kinds(step) != kinds(step + 1)
        };
        unvouched.into_iter().find(repeats).filter(|_| self.compare == Compare::Behaviour)
    }

    /// Adds what the case itself asks for, unless the run died before.
    pub(super) fn case_checks(&self, script: &Script, until: usize, seen: &Seen, marks: &mut Vec<Mark>) {
        if marks.last().is_some_and(Mark::is_fatal) {
            return;
        }
        let window = seen.windows.get(if script.is_whole() { 0 } else { script.last_step() });
        if let Some(window) = window.filter(|_| !self.case.absent.is_empty()) {
            let state = self.forbidden(window).map_or(State::Shown, |text| State::Instead(text.clone()));
            marks.push(Mark { event: until, check: Check::Omits, state });
        }
        if let Some(status) = self.case.status {
            let state = shown_if(seen.ending() == Ending::Exited(status));
            marks.push(Mark { event: until, check: Check::Status, state });
        }
    }
}
