//! Finds seeds on which the reference gets to a case's situation, by playing it in memory.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use reference::{Event, Game};

use super::route::{self, Route};
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{COVERING_LINES, REPEATS, SEARCH_LINES, SHORT};
use crate::oracle::Reference;
use crate::play::template::Draw;
use crate::suite::Suite;
use crate::suite::case::Case;

/// Of this many routes, the one with the fewest lines is taken, and then the one with the least to read.
const CHOICES: usize = 3;

/// The results of earlier searches in one suite. They do not depend on the program, so a class shares them.
#[derive(Debug, Default)]
pub struct Searches(Mutex<HashMap<Search, Option<Found>>>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Search {
    pub case: CaseId,
    pub attempt: usize,
    pub variants: Vec<VariantId>,
    /// The tags of events that must not come before the last step.
    pub avoid: BTreeSet<&'static str>,
}

#[derive(Debug, Clone)]
pub struct Found {
    pub draw: Draw,
    /// The tags of the events in the last steps.
    pub way: Vec<&'static str>,
}

impl Searches {
    pub fn find(&self, suite: &Suite, reference: &dyn Reference, wanted: Search) -> Option<Found> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(&wanted) {
            return found.clone();
        }
        let game = reference.game(&wanted.variants).ok()?;
        let found = search(suite, &game, &suite[wanted.case], wanted.attempt, &wanted.avoid).map(|walk| {
            let last = &walk.steps[walk.steps.len().saturating_sub(REPEATS)..];
            Found { draw: walk.draw, way: last.concat() }
        });
        known().insert(wanted, found.clone());
        found
    }
}

/// The reference's own play of a route.
pub struct Walk {
    draw: Draw,
    pub lines: Vec<String>,
    /// The tags of each step's events.
    steps: Vec<Vec<&'static str>>,
    has_arrived: bool,
}

fn walk(suite: &Suite, game: &Game, case: &Case, draw: Draw, most_lines: usize) -> Walk {
    let (mut route, mut events) = (Route::new(suite, game, case, draw), Vec::new());
    let (mut session, mut lines, mut steps) = (game.start(&mut events), Vec::<String>::new(), Vec::new());
    loop {
        let prompt = events.last().filter(|_| !session.is_over());
        route.follow(events.iter(), prompt);
        let is_refusal = events.first().is_some_and(|first| suite.is_refusal(suite.event_id(first.tag())));
        let refused = lines.last().filter(|_| is_refusal).map(String::as_str);
        let goes_on = !route.has_arrived() && lines.len() < most_lines;
        let line = prompt.filter(|_| goes_on).and_then(|prompt| route.next(&session, prompt, refused));
        steps.push(events.iter().map(Event::tag).collect());
        let Some(line) = line else { return Walk { draw, lines, steps, has_arrived: route.has_arrived() } };
        events.clear();
        session.feed(&line.text, &mut events);
        lines.push(line.text);
    }
}

/// A walk that gets to the case's situation, and meets no event with one of the tags to `avoid` before that step.
/// If no short one does, long ones are tried, with any of the variables' values.
pub fn search(
    suite: &Suite,
    game: &Game,
    case: &Case,
    attempt: usize,
    avoid: &BTreeSet<&str>,
) -> Option<Walk> {
    let best = |within: usize, turn: Option<usize>| {
        let (mut played, mut found) = (0, Vec::new());
        for draw in (0..).map(|number| Draw { turn, ..route::draw(case, attempt, number) }) {
            let walk = walk(suite, game, case, draw, within.max(case.stdin.len()));
            played += walk.steps.len();
            if walk.has_arrived
                && !walk.steps[..walk.steps.len() - 1].iter().flatten().any(|tag| avoid.contains(tag))
            {
                found.push(walk);
            }
            if played >= SEARCH_LINES || found.len() >= CHOICES {
                break;
            }
        }
        found.into_iter().min_by_key(|walk| (walk.lines.len(), walk.steps.iter().flatten().count()))
    };
    let within = case.within.unwrap_or(SHORT);
    best(within, Some(attempt)).or_else(|| (within < COVERING_LINES).then(|| best(COVERING_LINES, None))?)
}
