//! Chooses the line for each prompt on the way to a case's situation, and seeds that get there.

use std::collections::{BTreeSet, VecDeque};

use reference::{Event, Game, Session};

use crate::judge::referee::run::Line;
use crate::model::thresholds::{SEARCH_LINES, SHORT};
use crate::play::key::entropy;
use crate::play::template::{Draw, Filler};
use crate::suite::Suite;
use crate::suite::case::Case;

/// Of this many routes, the one with the fewest lines is taken, and then the one with the least to read.
const CHOICES: usize = 3;

/// One way through a case, which follows wherever the game goes.
pub struct Route<'a> {
    suite: &'a Suite,
    case: &'a Case,
    filler: Filler<'a>,
    /// The case's lines that are still to be typed, each with the prompt that it is for.
    own: VecDeque<(&'static str, String)>,
    /// The lines that were not taken at the present prompt.
    refused: Vec<String>,
    has_started: bool,
    /// How often the `until` event has happened or been called for.
    pub arrivals: usize,
}

impl<'a> Route<'a> {
    pub fn new(suite: &'a Suite, game: &Game, case: &'a Case, draw: Draw) -> Self {
        let (mut filler, mut events, mut own) = (Filler::new(suite, case, draw), Vec::new(), VecDeque::new());
        let mut session = game.start(&mut events);
        for template in case.stdin.iter() {
            let Some(prompt) = events.last().filter(|_| !session.is_over()) else { break };
            let (tag, line, first) =
                (prompt.tag(), filler.fill(template, &|name| prompt.value(name)), events.len());
            session.feed(&line, &mut events);
            // Lines that were chosen for other draws may stop making sense.
            if events.get(first).is_some_and(|event| suite.declared(suite.event_id(event.tag())).ungraded) {
                break;
            }
            own.push_back((tag, line));
        }
        Self { suite, case, filler, own, refused: Vec::new(), has_started: false, arrivals: 0 }
    }

    /// Takes note of a step's events. `prompt` is where it ended.
    pub fn follow<'e>(&mut self, events: impl Iterator<Item = &'e Event>, prompt: Option<&Event>) {
        let case = self.case;
        let (first, last) =
            (case.from.as_ref().or(case.until.as_ref()), case.until.as_ref().or(case.from.as_ref()));
        for event in events {
            if !self.has_started && first.is_some_and(|first| first.matches(event)) {
                self.has_started = true;
                let then =
                    prompt.iter().flat_map(|prompt| case.then.iter().map(move |template| (prompt, template)));
                for (prompt, template) in then {
                    self.own
                        .push_back((prompt.tag(), self.filler.fill(template, &|name| prompt.value(name))));
                }
            }
            self.arrivals += usize::from(self.has_started && last.is_some_and(|last| last.matches(event)));
        }
    }

    /// Whether the case's lines are typed, and its situation has come.
    pub fn has_arrived(&self) -> bool {
        self.own.is_empty() && (self.arrivals > 0 || self.case.from.is_none() && self.case.until.is_none())
    }

    /// The case's next line if it is for this prompt, or else the first answer that the rules allow. `refused` is
    /// the last line if it was not taken. When all of those have been refused, the other answers are tried.
    pub fn next(&mut self, session: &Session, prompt: &Event, refused: Option<&str>) -> Option<Line> {
        match refused {
            Some(line) => self.refused.push(line.to_owned()),
            None => self.refused.clear(),
        }
        let line = |text, is_own| Line { text, prompt: prompt.tag(), is_own };
        if let Some((_, text)) = self.own.pop_front_if(|(tag, _)| *tag == prompt.tag()) {
            return Some(line(text, true));
        }
        let tables = [&self.case.answers, &self.suite.answers].into_iter();
        let answers = tables.filter_map(|table| table.iter().find(|(selector, _)| selector.matches(prompt)));
        let mut last_resort = None;
        for template in answers.flat_map(|(_, lines)| lines.iter()) {
            let text = self.filler.fill(template, &|name| prompt.value(name));
            if self.refused.contains(&text) {
                continue;
            }
            let mut events = Vec::new();
            session.clone().feed(&text, &mut events);
            if !events.first().is_some_and(|first| self.suite.is_refusal(self.suite.event_id(first.tag()))) {
                return Some(line(text, false)).filter(|_| self.refused.len() <= 2 * SHORT);
            }
            last_resort =
                last_resort.or(Some(text).filter(|_| !self.refused.is_empty() && !template.contains('{')));
        }
        last_resort.map(|text| line(text, false))
    }
}

/// The reference's own play of a route.
pub struct Walk {
    pub lines: Vec<Line>,
    /// The events of each step.
    pub steps: Vec<Vec<Event>>,
    pub has_arrived: bool,
}

pub fn walk(suite: &Suite, game: &Game, case: &Case, draw: Draw, most_lines: usize) -> Walk {
    let (mut route, mut events) = (Route::new(suite, game, case, draw), Vec::new());
    let (mut session, mut lines, mut steps) = (game.start(&mut events), Vec::<Line>::new(), Vec::new());
    loop {
        let prompt = events.last().filter(|_| !session.is_over());
        route.follow(events.iter(), prompt);
        let is_refusal = events.first().is_some_and(|first| suite.is_refusal(suite.event_id(first.tag())));
        let refused = lines.last().filter(|_| is_refusal).map(|line| line.text.as_str());
        let goes_on = !route.has_arrived() && lines.len() < most_lines;
        let line = prompt.filter(|_| goes_on).and_then(|prompt| route.next(&session, prompt, refused));
        steps.push(std::mem::take(&mut events));
        let Some(line) = line else { return Walk { lines, steps, has_arrived: route.has_arrived() } };
        session.feed(&line.text, &mut events);
        lines.push(line);
    }
}

/// The `attempt`th draw of a case. It depends on no other case.
pub fn draw(case: &Case, attempt: usize, number: usize) -> Draw {
    Draw { seed: entropy(&case.name, attempt).wrapping_add(number as u64), turn: Some(attempt) }
}

/// A draw on which the reference gets to the case's situation soon, and meets no event with one of the tags to
/// `avoid` before that step.
pub fn search(
    suite: &Suite,
    game: &Game,
    case: &Case,
    attempt: usize,
    avoid: &BTreeSet<&str>,
) -> Option<(Draw, Walk)> {
    let (within, mut played, mut found) = (case.within.unwrap_or(SHORT).max(case.stdin.len()), 0, Vec::new());
    for draw in (0..).map(|number| draw(case, attempt, number)) {
        let walk = walk(suite, game, case, draw, within);
        played += walk.steps.len();
        let is_avoided = |event: &Event| avoid.contains(event.tag());
        if walk.has_arrived && !walk.steps[..walk.steps.len() - 1].iter().flatten().any(is_avoided) {
            found.push((draw, walk));
        }
        if played >= SEARCH_LINES || found.len() >= CHOICES {
            break;
        }
    }
    found.into_iter().min_by_key(|(_, walk)| (walk.lines.len(), walk.steps.iter().flatten().count()))
}
