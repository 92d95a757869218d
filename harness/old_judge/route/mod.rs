//! Routes: the lines that lead to a case's situation, and what the reference does on them.

mod search;
pub use crate::play::template;
pub mod walk;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail};
use reference::Game;

use super::script::Script;
use super::typist::Plan;
use super::{Bench, describe, locked};
use crate::model::transcript::Input;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Variant;
pub use search::{Atlas, Suspect, Wish};
use template::{Draw, Filler};
use walk::{Reach, Walk};

/// The variants in force, by their places among the suite's, in order.
pub type Flags = Vec<usize>;

/// Adds an accepted reading for each group that has a default and no member.
pub fn with_defaults(suite: &Suite, mut flags: Flags) -> Flags {
    let readings = || suite.variants.iter().enumerate().filter(|(_, variant)| variant.breaks.is_empty());
    for default in suite.variants.iter().filter(|variant| variant.default) {
        if flags.iter().all(|&at| suite.variants[at].group != default.group) {
            let accepted = || readings().filter(|(_, variant)| variant.group == default.group);
            flags.extend(
                accepted()
                    .find(|(_, variant)| variant.default)
                    .or_else(|| accepted().next())
                    .map(|(at, _)| at),
            );
        }
    }
    flags.sort_unstable();
    flags
}

type Cache<K, V> = Mutex<HashMap<K, V>>;

/// One way to a case's situation.
#[derive(Debug, Clone)]
pub struct Route {
    pub script: Script,
    /// The first and the last event that are judged.
    pub from: usize,
    pub until: usize,
    /// The steps whose lines the case itself gives.
    pub forced: Vec<usize>,
    pub draw: Draw,
    /// How far its variables are from the preferred ones.
    rank: usize,
    /// What the search held against it.
    cost: usize,
}

impl Route {
    /// A route on which every event is judged.
    pub fn whole(script: Script) -> Self {
        let until = script.events.len().saturating_sub(1);
        Self { script, from: 0, until, forced: Vec::new(), draw: Draw::default(), rank: 0, cost: 0 }
    }

    /// Whether no way round a known fault was found.
    pub fn passes_a_fault(&self) -> bool {
        self.cost >= search::SUSPECT
    }
}

/// The reference under any flags. It remembers what it has worked out.
pub struct Oracle<'a> {
    pub suite: &'a Suite,
    bench: &'a dyn Bench,
    atlas: &'a Atlas,
    runs: Cache<(Flags, String, Vec<Input>), Script>,
    routes: Cache<(String, Wish), Option<Arc<Route>>>,
}

impl<'a> Oracle<'a> {
    pub fn new(suite: &'a Suite, bench: &'a dyn Bench, atlas: &'a Atlas) -> Self {
        Self { suite, bench, atlas, runs: Mutex::default(), routes: Mutex::default() }
    }

    fn variants(&self, flags: &[usize]) -> Vec<&'a Variant> {
        flags.iter().map(|&at| &self.suite.variants[at]).collect()
    }

    /// The built-in game under these flags, if the reference is one.
    pub fn game(&self, flags: &[usize]) -> Result<Option<Game>> {
        let names: Vec<&str> = self.variants(flags).iter().map(|variant| variant.flag.as_str()).collect();
        self.suite.game().map(|game| Game::new(game, &names).map_err(|message| anyhow!(message))).transpose()
    }

    /// What the reference does on these inputs.
    pub fn replay(&self, flags: &[usize], case: &Case, inputs: &[Input]) -> Result<Script> {
        let Some(game) = self.game(flags)? else { return self.run(flags, case, inputs) };
        let mut walk = Walk::start(&game);
        for input in inputs {
            match input {
                Input::Line(line) if walk.prompt().is_some() => walk.feed(line.clone()),
                _ => break,
            }
        }
        Ok(walk.script(self.suite))
    }

    fn run(&self, flags: &[usize], case: &Case, inputs: &[Input]) -> Result<Script> {
        let key = (flags.to_vec(), case.setup_key(), inputs.to_vec());
        if let Some(script) = locked(&self.runs).get(&key) {
            return Ok(script.clone());
        }
        let variants = self.variants(flags);
        let plan = Plan { inputs: inputs.to_vec(), ..Plan::default() };
        let transcript = plan.play(|typist| self.bench.reference(&variants, case, typist))?.transcript;
        if !transcript.ending.is_sound() && variants.iter().all(|variant| variant.breaks.is_empty()) {
            let which =
                if case.hidden { "a hidden case".to_owned() } else { format!("the case \"{}\"", case.name) };
            bail!("the suite's reference {} in {which}", describe::ending(transcript.ending));
        }
        let script = Script::read(transcript, inputs, self.suite).graded(self.suite);
        locked(&self.runs).insert(key, script.clone());
        Ok(script)
    }

    /// The best route for a wish, if there is any.
    pub fn find(&self, case: &Case, wish: &Wish) -> Result<Option<Arc<Route>>> {
        let key = (case.name.clone(), wish.clone());
        if let Some(route) = locked(&self.routes).get(&key) {
            return Ok(route.clone());
        }
        let route = match self.game(&wish.flags)? {
            Some(game) => {
                let plain = Wish::plain(self.suite);
                let usual =
                    if wish.tried.is_empty() && *wish != plain { self.find(case, &plain)? } else { None };
                self.atlas.route(self.suite, &game, case, wish, usual.as_deref())
            }
            None => self.next_fixed(case, wish)?,
        };
        let route = route.map(Arc::new);
        locked(&self.routes).insert(key, route.clone());
        Ok(route)
    }

    /// An outside reference is too slow to search with, so its routes are taken as they come.
    fn next_fixed(&self, case: &Case, wish: &Wish) -> Result<Option<Route>> {
        const TRIES: usize = 8;
        for turn in 0..TRIES {
            let route = self.fixed(&wish.flags, case, Draw { seed: turn as u64, turn: Some(turn) })?;
            let script = &route.script;
            let first = case.from.as_ref().or(case.until.as_ref());
            let from =
                first.map_or(Some(0), |first| script.events.iter().position(|event| first.matches(event)));
            let until = match case.until.as_ref().or(case.from.as_ref()) {
                Some(last) => from.and_then(|from| {
                    (from..script.events.len()).find(|&at| last.matches(&script.events[at]))
                }),
                None => Some(route.until),
            };
            if let Some((from, until)) = from.zip(until).filter(|_| !wish.tried.contains(&script.inputs)) {
                return Ok(Some(Route { from, until, ..route }));
            }
        }
        Ok(None)
    }

    fn fixed(&self, flags: &[usize], case: &Case, draw: Draw) -> Result<Route> {
        let mut filler = Filler::new(self.suite, case, draw);
        let lines = case.stdin.iter().map(|template| Input::Line(filler.fill(template, &|_| None)));
        let inputs: Vec<Input> = lines.chain(case.eof.then_some(Input::End)).collect();
        Ok(Route {
            draw,
            forced: (1..=inputs.len()).collect(),
            ..Route::whole(self.run(flags, case, &inputs)?)
        })
    }

    /// The route of a draw, taken on for `lines` lines wherever it leads.
    pub fn walk_on(&self, flags: &[usize], case: &Case, draw: Draw, lines: usize) -> Result<Option<Route>> {
        match self.game(flags)? {
            Some(game) => Ok(walk::walk(self.suite, &game, case, draw, Reach::Lines(lines)).0),
            None => self.fixed(flags, case, draw).map(Some),
        }
    }
}
