//! Finds seeds on which the reference gets to a case's situation, by playing it in memory.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use reference::{Event, Game};

use super::route::{self, Route};
use crate::judge::referee::blocked::Way;
use crate::judge::referee::sample::Sample;
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{COVERING_LINES, REPEATS, SEARCH_LINES, SHORT};
use crate::oracle::Reference;
use crate::play::template::Draw;
use crate::read::output::echo;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// Of this many routes, the one with the fewest lines is taken, and then the one with the least to read. An extra
/// case is seldom shown to anyone, and takes the first.
const CHOICES: usize = 3;

/// The results of earlier searches in one suite. They do not depend on the program, so a class shares them.
#[derive(Debug, Default)]
pub struct Searches {
    found: Mutex<HashMap<Search, Option<Found>>>,
    sample: OnceLock<Arc<Sample>>,
}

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
    pub way: Way,
    /// The events that it goes on from, or that end the run.
    pub passed: Arc<[Event]>,
}

impl Searches {
    pub fn find(&self, suite: &Suite, reference: &dyn Reference, wanted: Search) -> Option<Found> {
        let known = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(&wanted) {
            return found.clone();
        }
        let game = reference.game(&wanted.variants).ok()?;
        let case = &suite[wanted.case];
        let walks = search(suite, [&reference.game(&[]).ok()?, &game], case, wanted.attempt, &wanted.avoid);
        let found = walks.first().map(|best| {
            let endings = walks.iter().map(|walk| walk.ending(case)).collect();
            let passed = best.steps[..best.steps.len() - usize::from(!best.is_over)].concat().into();
            Found { draw: best.draw, way: Way { all: tags(&best.steps).collect(), endings }, passed }
        });
        known().insert(wanted, found.clone());
        found
    }

    /// How the reference words a long run and the start of each rule's first case. Nothing, unless the suite has a
    /// rule about wording, and so a sample to copy.
    pub fn sample(&self, suite: &Suite, game: &Game) -> Arc<Sample> {
        let learn = || {
            if suite.all_rules.iter().all(|rule| rule.compare != Some(Compare::Text)) {
                return Arc::default();
            }
            let firsts =
                suite.rules.iter().filter_map(|rule| suite.cases.iter().find(|case| case.rule == rule.id));
            let long =
                suite.cases.iter().filter(|case| !case.gives_lines()).min_by_key(|case| Reverse(case.within));
            let plans = firsts.map(|case| (case, SHORT)).chain(long.map(|case| (case, COVERING_LINES)));
            let walks = plans.map(|(case, lines)| {
                let walk = walk(suite, [game; 2], case, route::draw(case, 0, 0), lines);
                (Vec::from_iter(walk.lines.iter().filter_map(|line| echo(line))), walk.steps)
            });
            let walks = Vec::from_iter(walks);
            let steps = walks.iter().flat_map(|(typed, steps)| steps.iter().map(|it| (&it[..], &typed[..])));
            Arc::new(Sample::learn(suite, steps))
        };
        self.sample.get_or_init(learn).clone()
    }
}

fn tags(steps: &[Vec<Event>]) -> impl Iterator<Item = &'static str> {
    steps.iter().flatten().map(Event::tag)
}

/// The game that the cases are written for, and the one that is played.
type Games<'a> = [&'a Game; 2];

/// The reference's own play of a route.
pub struct Walk {
    draw: Draw,
    pub lines: Vec<String>,
    steps: Vec<Vec<Event>>,
    has_arrived: bool,
    is_over: bool,
}

impl Walk {
    /// The tags of its last steps, up to a case's situation.
    fn ending(&self, case: &Case) -> Vec<&'static str> {
        let mut events =
            Vec::from_iter(self.steps[self.steps.len().saturating_sub(REPEATS)..].iter().flatten());
        let arrival =
            events.iter().rposition(|&event| case.until.as_ref().is_none_or(|it| it.matches(event)));
        events.truncate(arrival.map_or(usize::MAX, |at| at + 1));
        events.into_iter().map(Event::tag).collect()
    }
}

fn walk(suite: &Suite, [plain, game]: Games, case: &Case, draw: Draw, most_lines: usize) -> Walk {
    let (mut route, mut events) = (Route::new(suite, plain, case, draw), Vec::new());
    let (mut session, mut lines, mut steps) = (game.start(&mut events), Vec::<String>::new(), Vec::new());
    loop {
        let prompt = events.last().filter(|_| !session.is_over());
        route.follow(events.iter(), prompt);
        let is_refusal = events.first().is_some_and(|first| suite.is_refusal(suite.event_id(first.tag())));
        let refused = lines.last().filter(|_| is_refusal).map(String::as_str);
        let goes_on = !route.has_arrived() && lines.len() < most_lines;
        let line = prompt.filter(|_| goes_on).and_then(|prompt| route.next(&session, prompt, refused));
        steps.push(std::mem::take(&mut events));
        let Some(line) = line else {
            return Walk { draw, lines, steps, has_arrived: route.has_arrived(), is_over: session.is_over() };
        };
        session.feed(&line.text, &mut events);
        lines.push(line.text);
    }
}

/// Some walks that get to the case's situation, and meet no event with one of the tags to `avoid` before that step.
/// The best comes first.
/// If none does, long ones are tried, with any of the variables' values and only some of the case's answers.
pub fn search(suite: &Suite, games: Games, case: &Case, attempt: usize, avoid: &BTreeSet<&str>) -> Vec<Walk> {
    let find = |within: usize, turn: Option<usize>| {
        // A case that gives many lines needs room for those after them.
        let most_lines = if case.stdin.len() > within { case.stdin.len() + within } else { within };
        let (mut played, mut found, mut has_met_kind) = (0, Vec::new(), false);
        for draw in (0..).map(|number| Draw { turn, ..route::draw(case, attempt, number) }) {
            let walk = walk(suite, games, case, draw, most_lines);
            played += walk.steps.len();
            has_met_kind = has_met_kind
                || tags(&walk.steps).any(|tag| case.until.as_ref().is_none_or(|it| it.names(tag)));
            if walk.has_arrived && !tags(&walk.steps[..walk.steps.len() - 1]).any(|tag| avoid.contains(tag)) {
                found.push(walk);
            }
            if played >= SEARCH_LINES[usize::from(has_met_kind)]
                || found.len() >= if case.extra { 1 } else { CHOICES }
            {
                break;
            }
        }
        found.sort_by_key(|walk| (walk.lines.len(), walk.steps.iter().flatten().count()));
        found
    };
    let within = case.within.unwrap_or(SHORT);
    let own = find(within, Some(attempt));
    if own.is_empty() { find(within.max(COVERING_LINES), None) } else { own }
}
