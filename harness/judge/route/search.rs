//! Finds a short route whose facts are distinctive, and that goes round boundaries and known faults.

use reference::Game;

use super::template::Draw;
use super::walk::{Reach, walk};
use super::{Flags, Route};
use crate::judge::script::{Script, Value};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::selector::Selector;
use crate::transcript::Input;

/// What each kind of flaw adds to a route's cost. One of a kind outweighs several of the next.
pub const SUSPECT: usize = 10_000;
const BOUNDARY: usize = 200;
const CLASH: usize = 20;

/// The lines of a case that gives no `within`.
const SHORT: usize = 4;
/// From this many lines on, a route cannot go round every boundary.
const LONG: usize = 30;
/// How many lines one stage of the search may play.
const BUDGET: usize = 30_000;

/// What a route is looked for with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Wish {
    pub flags: Flags,
    pub suspects: Vec<Suspect>,
    /// The routes that have been played already.
    pub tried: Vec<Vec<Input>>,
}

/// A place where a program is known to go wrong.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Suspect {
    Selected(Selector),
    /// Any event of this kind.
    Kind(usize),
    /// An event of this kind, after this line.
    Line(usize, String),
}

impl Suspect {
    pub fn matches(&self, script: &Script, at: usize) -> bool {
        let event = &script.events[at];
        match self {
            Self::Selected(selector) => selector.matches(event),
            Self::Kind(kind) => event.kind == Some(*kind),
            Self::Line(kind, line) => event.kind == Some(*kind) && script.line(event.step) == Some(line),
        }
    }
}

/// Tries the preferred variables, then any, then longer routes, each only if the stage before found no way.
pub fn search(suite: &Suite, game: &Game, case: &Case, wish: &Wish) -> Option<Route> {
    let within = case.within.unwrap_or(SHORT);
    let is_long = within >= LONG;
    let stages = [(Some(wish.tried.len()), within), (None, within), (None, LONG.max(within))];
    let mut best: Option<Route> = None;
    for (stage, (turn, lines)) in stages.into_iter().take(if is_long { 2 } else { 3 }).enumerate() {
        let (mut played, mut found) = (0, 0);
        for seed in ((wish.tried.len() * stages.len() + stage) as u64) << 32.. {
            let (route, steps) = walk(suite, game, case, Draw { seed, turn }, Reach::Situation(lines));
            played += steps;
            found += usize::from(route.is_some());
            if let Some(mut route) = route.filter(|route| !wish.tried.contains(&route.script.inputs)) {
                route.cost = cost(suite, &route, wish, is_long);
                let key = |route: &Route| (route.cost, route.script.inputs.len());
                best = Some(best.filter(|best| key(best) <= key(&route)).unwrap_or(route));
            }
            let enough = match best.as_ref().map(|best| best.cost) {
                Some(0) => 0,
                Some(SUSPECT..) if is_long => usize::MAX,
                _ if is_long => 6,
                _ => 16,
            };
            if found >= enough || played >= BUDGET {
                break;
            }
        }
        if best.as_ref().is_some_and(|best| !best.passes_a_fault()) {
            break;
        }
    }
    best
}

fn cost(suite: &Suite, route: &Route, wish: &Wish, is_long: bool) -> usize {
    let script = &route.script;
    let last_step = script.events[route.until].step;
    // The situation itself is no flaw of the way to it.
    let on_the_way = |start: usize| (start..=route.until).filter(|&at| at != route.from);
    let suspects =
        on_the_way(0).filter(|&at| wish.suspects.iter().any(|suspect| suspect.matches(script, at)));
    let near = if is_long { script.step(last_step).start } else { 0 };
    let boundaries =
        on_the_way(near).filter(|&at| suite.routes.avoid.iter().any(|s| s.matches(&script.events[at])));
    let judged = script.events[route.from].step.max(last_step.saturating_sub(1))..=last_step;
    let clashes: usize = judged.map(|step| clashes(suite, script, step)).sum();
    suspects.count() * SUSPECT + boundaries.count() * BOUNDARY + clashes * CLASH + route.rank
}

/// How many facts of a step could be met by a number that is printed for another reason.
fn clashes(suite: &Suite, script: &Script, step: usize) -> usize {
    let numbers = |steps: std::ops::RangeInclusive<usize>| -> Vec<(usize, f64)> {
        let events = &script.events[script.step(*steps.start()).start..script.step(*steps.end()).end];
        let number = |(at, value): (usize, Value)| match value {
            _ if suite.facts[at].words.is_some() || suite.facts[at].placed => None,
            Value::Number(n) => {
                Some((at, if suite.facts[at].zero_if_negative { n.max(0.0) } else { n.abs() }))
            }
            _ => None,
        };
        events.iter().flat_map(|event| event.facts(suite)).filter_map(number).collect()
    };
    let own = numbers(step..=step);
    let earlier =
        step.checked_sub(1).map(|before| numbers(before.saturating_sub(2)..=before)).unwrap_or_default();
    let is_stale =
        |n: f64| suite.routes.common.contains(&(n as i64)) || earlier.iter().any(|&(_, other)| other == n);
    let is_doubled = |n: f64| own.iter().filter(|&&(_, other)| other == n).count() > 1;
    own.iter().filter(|&&(at, n)| is_doubled(n) || suite.facts[at].distinct && is_stale(n)).count()
}
