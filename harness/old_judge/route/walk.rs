//! Plays a built-in game in memory, line by line, answering its prompts.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use reference::{Game, Session};

use super::Route;
use super::template::{Draw, Filler};
use crate::model::transcript::{Ending, Input};
use crate::old_judge::script::{Event, Script};
use crate::suite::Suite;
use crate::suite::case::Case;

/// A game in progress, and all that has happened in it.
pub struct Walk {
    session: Session,
    events: Vec<reference::Event>,
    /// For each step, where its events end.
    ends: Vec<usize>,
    lines: Vec<String>,
}

impl Walk {
    pub fn start(game: &Game) -> Self {
        let mut events = Vec::with_capacity(20);
        let session = game.start(&mut events);
        Self { session, ends: vec![events.len()], events, lines: Vec::new() }
    }

    pub fn steps(&self) -> usize {
        self.lines.len()
    }

    /// The prompt that waits for a line; `None` once the run is over.
    pub fn prompt(&self) -> Option<&reference::Event> {
        self.events.last().filter(|_| !self.session.is_over())
    }

    /// The events of the last step.
    pub fn latest(&self) -> &[reference::Event] {
        &self.events[self.steps().checked_sub(1).map_or(0, |before| self.ends[before])..]
    }

    pub fn last_line(&self) -> Option<&str> {
        self.lines.last().map(String::as_str)
    }

    pub fn feed(&mut self, line: String) {
        self.session.feed(&line, &mut self.events);
        self.ends.push(self.events.len());
        self.lines.push(line);
    }

    /// Whether the last line was not taken.
    pub fn was_refused(&self, suite: &Suite) -> bool {
        let first = self.latest().first().map_or("", reference::Event::tag);
        suite.events.iter().any(|event| (event.refusal || event.ungraded) && event.name == first)
    }

    /// Fills in a line for the present prompt.
    pub fn fill(&self, template: &str, filler: &mut Filler) -> String {
        filler.fill(template, &|name| self.prompt()?.value(name))
    }

    /// Types the first of the prompt's answers that is taken, or else the last. Says whether one was.
    pub fn answer(&mut self, suite: &Suite, case: &Case, filler: &mut Filler) -> bool {
        let Some(prompt) = self.prompt() else { return false };
        let entry = case.answers.iter().chain(&suite.answers).find(|(selector, _)| selector.matches(prompt));
        let lines = entry.map_or(&[][..], |(_, lines)| lines);
        for (at, template) in lines.iter().enumerate() {
            let before = (at + 1 < lines.len()).then(|| self.session.clone());
            self.feed(self.fill(template, filler));
            let refused = self.was_refused(suite);
            let Some(before) = before.filter(|_| refused) else { return !refused };
            self.session = before;
            self.lines.pop();
            self.ends.pop();
            self.events.truncate(self.ends[self.steps()]);
        }
        false
    }

    pub fn script(self, suite: &Suite) -> Script {
        let step = |at: usize| self.ends.partition_point(|&end| end <= at);
        let events =
            self.events.into_iter().enumerate().map(|(at, event)| Event::played(event, step(at), suite));
        let ending = if self.session.is_over() { Ending::Exited(0) } else { Ending::Waiting };
        Script { events: events.collect(), inputs: self.lines.into_iter().map(Input::Line).collect(), ending }
            .graded(suite)
    }
}

/// How far a walk goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// To the case's situation, in at most this many lines.
    Situation(usize),
    /// For this many lines, whatever happens.
    Lines(usize),
}

/// What was typed on a walk, whether or not it got anywhere.
pub struct Trace {
    pub lines: usize,
    pub digest: u64,
}

/// Walks a case's route, and returns it if it got there.
pub fn walk(suite: &Suite, game: &Game, case: &Case, draw: Draw, reach: Reach) -> (Option<Route>, Trace) {
    let (mut walk, mut filler) = (Walk::start(game), Filler::new(suite, case, draw));
    let (first, last) =
        (case.from.as_ref().or(case.until.as_ref()), case.until.as_ref().or(case.from.as_ref()));
    let (Reach::Situation(most) | Reach::Lines(most)) = reach;
    let (mut from, mut until, mut forced) = (None, None, Vec::new());
    let (mut stdin, mut then, mut going) = (case.stdin.iter(), [].iter(), true);
    loop {
        for at in walk.events.len() - walk.latest().len()..walk.events.len() {
            let event = &walk.events[at];
            if from.is_none() && first.is_some_and(|first| first.matches(event)) {
                (from, then) = (Some(at), case.then.iter());
            }
            // A late fact may be shown after the next line, so its event cannot end a route.
            let is_late =
                || suite.events.iter().any(|declared| declared.late && declared.name == event.tag());
            if from.is_some() && until.is_none() && last.is_some_and(|last| last.matches(event)) && !is_late()
            {
                until = Some(at);
            }
        }
        let arrived = if last.is_some() { until.is_some() } else { stdin.len() == 0 };
        let is_up = walk.steps() >= most.max(case.stdin.len());
        if !going || is_up || walk.prompt().is_none() || arrived && reach == Reach::Situation(most) {
            break;
        }
        match stdin.next().or_else(|| then.next()) {
            Some(template) => {
                walk.feed(walk.fill(template, &mut filler));
                forced.push(walk.steps());
            }
            None => going = walk.answer(suite, case, &mut filler),
        }
    }
    let trace = Trace {
        lines: walk.steps(),
        digest: BuildHasherDefault::<DefaultHasher>::new().hash_one(&walk.lines),
    };
    let range = match reach {
        Reach::Situation(_) if last.is_some() => from.zip(until).map(Some),
        _ => Some(None),
    };
    let route = range.and_then(|range| {
        let script = walk.script(suite);
        let (from, until) = range.unwrap_or((0, script.events.len().checked_sub(1)?));
        (until < script.events.len()).then_some(Route {
            script,
            from,
            until,
            forced,
            draw,
            rank: filler.rank,
            cost: 0,
        })
    });
    (route, trace)
}
