//! Finds a short route whose facts are distinctive, and that goes round boundaries and known faults.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use reference::Game;

use super::template::Draw;
use super::walk::{Reach, Trace, walk};
use super::{Flags, Route, with_defaults};
use crate::model::transcript::Input;
use crate::old_judge::locked;
use crate::old_judge::script::{Script, Value};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::selector::Selector;

/// What each kind of flaw adds to a route's cost. One of a kind outweighs several of the next.
pub const SUSPECT: usize = 10_000;
const BOUNDARY: usize = 200;
const CLASH: usize = 20;

/// The lines of a case that gives no `within`.
const SHORT: usize = 4;
/// From this many lines on, a route cannot go round every boundary.
const LONG: usize = 30;
/// How many lines one stage of the search may play.
const BUDGET: usize = 20_000;
/// With this many walks in a row that were walked before, a stage has nothing new to offer.
const MOST_REPEATS: usize = 40;
/// How many searches are remembered.
const ATLAS_SIZE: usize = 20_000;

/// What a route is looked for with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Wish {
    pub flags: Flags,
    pub suspects: Vec<Suspect>,
    /// The routes that have been played already.
    pub tried: Vec<Vec<Input>>,
}

impl Wish {
    /// For the reference as it is, with no fault to go round.
    pub fn plain(suite: &Suite) -> Self {
        Self { flags: with_defaults(suite, Vec::new()), ..Self::default() }
    }
}

/// A place where a program is known to go wrong.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Suspect {
    Selected(Selector),
    /// Any event of this kind.
    Kind(usize),
    /// The first event after this line, typed at a prompt of this kind.
    Line(usize, String),
}

impl Suspect {
    pub fn matches(&self, script: &Script, at: usize) -> bool {
        let event = &script.events[at];
        match self {
            Self::Selected(selector) => selector.matches(event),
            Self::Kind(kind) => event.kind == Some(*kind),
            Self::Line(kind, line) => {
                let prompt = at
                    .checked_sub(1)
                    .map(|before| &script.events[before])
                    .filter(|before| before.step < event.step);
                prompt.is_some_and(|prompt| prompt.kind == Some(*kind))
                    && script.line(event.step) == Some(line)
            }
        }
    }

    /// The line of a step.
    pub fn line(script: &Script, step: usize) -> Option<Self> {
        let prompt = &script.events[script.step(step).start.checked_sub(1)?];
        Some(Self::Line(prompt.kind?, script.line(step)?.to_owned()))
    }
}

/// What searches have found. It serves one suite, and any number of programs.
#[derive(Debug, Default)]
pub struct Atlas(Mutex<HashMap<(String, Wish), Option<Found>>>);

/// Enough to walk a route again.
#[derive(Debug, Clone, Copy)]
struct Found {
    draw: Draw,
    lines: usize,
    cost: usize,
}

/// One search, for one case.
struct Search<'a> {
    suite: &'a Suite,
    game: &'a Game,
    case: &'a Case,
    wish: &'a Wish,
}

impl Atlas {
    /// The route that the plain reference takes is kept wherever it serves as well, since most mistakes leave
    /// most routes alone. The result depends on the arguments alone, and never on what was asked before.
    pub fn route(
        &self,
        suite: &Suite,
        game: &Game,
        case: &Case,
        wish: &Wish,
        usual: Option<&Route>,
    ) -> Option<Route> {
        let search = Search { suite, game, case, wish };
        let kept = usual.and_then(|usual| {
            search
                .walk(usual.draw, usual.script.inputs.len().max(case.within.unwrap_or(SHORT)))
                .0
                .filter(|route| route.cost <= usual.cost)
        });
        kept.or_else(|| {
            let key = (case.name.clone(), wish.clone());
            let known = locked(&self.0).get(&key).copied();
            let found = known.unwrap_or_else(|| search.best());
            // Further routes are few, and their keys large.
            if wish.tried.is_empty() && locked(&self.0).len() < ATLAS_SIZE {
                locked(&self.0).insert(key, found);
            }
            found.and_then(|found| search.walk(found.draw, found.lines).0)
        })
    }
}

impl Search<'_> {
    fn is_long(&self) -> bool {
        self.case.within.is_some_and(|within| within >= LONG)
    }

    /// The route of a draw with its cost, if it gets there, and the lines that were typed.
    fn walk(&self, draw: Draw, lines: usize) -> (Option<Route>, Trace) {
        let (route, trace) = walk(self.suite, self.game, self.case, draw, Reach::Situation(lines));
        (
            route.map(|route| Route { cost: cost(self.suite, &route, self.wish, self.is_long()), ..route }),
            trace,
        )
    }

    /// Tries the preferred variables, then any, then longer routes, each only if the stage before found no way.
    fn best(&self) -> Option<Found> {
        let (within, tried) = (self.case.within.unwrap_or(SHORT), &self.wish.tried);
        let stages = [(Some(tried.len()), within), (None, within), (None, LONG.max(within))];
        let mut best: Option<Found> = None;
        for (stage, (turn, lines)) in stages.into_iter().take(if self.is_long() { 2 } else { 3 }).enumerate()
        {
            let (mut played, mut found, mut repeats, mut games) = (0, 0, 0, HashSet::new());
            for seed in ((tried.len() * stages.len() + stage) as u64) << 32.. {
                let (route, trace) = self.walk(Draw { seed, turn }, lines);
                played += trace.lines.max(1);
                repeats = if games.insert(trace.digest) { 0 } else { repeats + 1 };
                if let Some(route) = route.filter(|route| !tried.contains(&route.script.inputs)) {
                    found += 1;
                    let new = Found { draw: route.draw, lines: route.script.inputs.len(), cost: route.cost };
                    best = Some(
                        best.filter(|best| (best.cost, best.lines) <= (new.cost, new.lines)).unwrap_or(new),
                    );
                }
                let enough = match (best.map_or(usize::MAX, |best| best.cost), self.is_long()) {
                    (0, _) => 0,
                    (SUSPECT.., true) => usize::MAX,
                    (BOUNDARY.., _) => 16,
                    (_, true) => 3,
                    (CLASH.., false) => 16,
                    (_, false) => 5,
                };
                if found >= enough || played >= BUDGET || repeats >= MOST_REPEATS {
                    break;
                }
            }
            if best.is_some_and(|best| best.cost < SUSPECT) {
                break;
            }
        }
        best
    }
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
    // Where a question follows the line that replaces a bad one, a program that took the bad one falls back into step.
    let is_blurred =
        last_step >= 2 && script.refuses(last_step - 2, suite) && script.has_late(last_step - 1, suite);
    let flaws = boundaries.count() + usize::from(is_blurred);
    suspects.count() * SUSPECT + flaws * BOUNDARY + clashes * CLASH + route.rank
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
