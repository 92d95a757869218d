//! Chooses the line for each prompt on the way to a case's situation.

use std::collections::VecDeque;

use reference::{Event, Game, Session};

use crate::judge::referee::run::Line;
use crate::play::key::entropy;
use crate::play::template::{Draw, Filler};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::selector::Selector;
use crate::suite::values::Lines;

/// One way through a case, which follows wherever the game goes.
pub struct Route<'a> {
    suite: &'a Suite,
    case: &'a Case,
    filler: Filler<'a>,
    /// The case's answers that this route uses.
    answers: Vec<(&'a Selector, &'a Lines)>,
    /// The case's lines that are still to be typed, each with the prompt that it is for.
    own: VecDeque<(&'static str, String)>,
    /// Its lines for the last of those prompts.
    last_own: Vec<(&'static str, String)>,
    /// The lines that were not taken at the present prompt.
    refused: Vec<String>,
    /// The answers that were tried there. One with a range gets a single try, so that the next one gets its turn.
    tried: Vec<&'a String>,
    has_started: bool,
    /// The case has `then` lines, and ends with an event that has a draw.
    waits_for_draw: bool,
    /// How often the `until` event has happened or been called for.
    pub arrivals: usize,
}

impl<'a> Route<'a> {
    /// The `game` has no variants. It says which prompt each of the case's lines is for.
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
        let last = own.make_contiguous().chunk_by(|a, b| a.0 == b.0).next_back();
        let last_own = last.filter(|_| case.until.is_some()).map_or(Vec::new(), <[_]>::to_vec);
        // A fault may close the way that the case has in mind. So a route with any values has only some of its answers.
        let answers =
            Vec::from_iter(case.answers.iter().filter(|_| draw.turn.is_some() || filler.below(2) == 0));
        let is_drawn = |name: &String| suite.random_cases().any(|it| suite[it.fact].name == *name);
        let mut ends =
            suite.events.iter().filter(|it| case.until.as_ref().is_some_and(|end| end.names(&it.name)));
        Self {
            waits_for_draw: !case.then.is_empty() && ends.any(|end| end.facts.iter().any(is_drawn)),
            suite,
            case,
            filler,
            answers,
            own,
            last_own,
            refused: Vec::new(),
            tried: Vec::new(),
            has_started: false,
            arrivals: 0,
        }
    }

    /// Takes note of a step's events. `prompt` is where it ended.
    pub fn follow<'e>(&mut self, events: impl Iterator<Item = &'e Event>, prompt: Option<&Event>) {
        let case = self.case;
        let (first, last) =
            (case.from.as_ref().or(case.until.as_ref()), case.until.as_ref().or(case.from.as_ref()));
        for event in events {
            // The lines are typed again where the draws have missed the situation that shows what they did.
            let is_due =
                !self.has_started || self.own.is_empty() && self.arrivals == 0 && self.waits_for_draw;
            if is_due && first.is_some_and(|first| first.matches(event)) {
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
            None => (self.refused, self.tried) = Default::default(),
        }
        // Where the draws have missed the situation that shows what the lines did, the lines are typed again.
        let is_back = self.last_own.first().is_some_and(|(tag, _)| *tag == prompt.tag()) && refused.is_none();
        if is_back && self.own.is_empty() && self.has_started && self.arrivals == 0 {
            self.own.extend(self.last_own.iter().cloned());
        }
        let suite = self.suite;
        let is_valid = |text: &str| {
            let mut events = Vec::new();
            session.clone().feed(text, &mut events);
            !events.first().is_some_and(|first| suite.is_refusal(suite.event_id(first.tag())))
        };
        // Under a mistake, the game may want another key for a line.
        let keyed = |text: String| {
            let mut keys = suite.variants.iter().filter_map(|it| it.keys.get(prompt.tag())?.get(&text));
            keys.find(|key| is_valid(key)).cloned().unwrap_or(text)
        };
        let line = |text, is_own| Line { text, prompt: prompt.tag(), is_own };
        // The lines for a prompt that the program has passed over are dropped.
        if let Some(at) = self.own.iter().position(|(tag, _)| *tag == prompt.tag()) {
            return self.own.drain(..=at).next_back().map(|(_, text)| line(keyed(text), true));
        }
        let fits = |(selector, _): &(&Selector, _)| selector.matches(prompt);
        let answers =
            self.answers.iter().copied().find(fits).into_iter().chain(self.suite.answers.iter().find(fits));
        let mut last_resort = None;
        for template in answers.flat_map(|(_, lines)| lines.iter()) {
            let text = keyed(self.filler.fill(template, &|name| prompt.value(name)));
            if self.refused.contains(&text) || self.tried.contains(&template) {
                continue;
            }
            if is_valid(&text) {
                self.tried.push(template);
                return Some(line(text, false));
            }
            last_resort =
                last_resort.or(Some(text).filter(|_| !self.refused.is_empty() && !template.contains('{')));
        }
        last_resort.map(|text| line(text, false))
    }
}

/// The `attempt`th draw of a case. It depends on no other case.
pub fn draw(case: &Case, attempt: usize, number: usize) -> Draw {
    Draw { seed: entropy(&case.name, attempt).wrapping_add(number as u64), turn: Some(attempt) }
}
