//! Works out which assignment a program is for, from what it prints.

use std::collections::HashMap;

use anyhow::Result;

use super::Bench;
use super::typist::{Plan, Seen};
use crate::model::transcript::{Ending, Input};
use crate::suite::Suite;
use crate::suite::case::Case;

const ENOUGH: u32 = 10;

/// The place of the one suite that fits best, or else how the program's first run ended.
pub fn recognise(suites: &[Suite], bench: &dyn Bench) -> Result<Result<usize, Ending>> {
    let mut runs: HashMap<&[String], Seen> = HashMap::new();
    let mut weights = vec![0; suites.len()];
    for (at, sign) in
        suites.iter().enumerate().flat_map(|(at, suite)| suite.signs.iter().map(move |sign| (at, sign)))
    {
        let hangs_at_once = runs.values().any(|seen| seen.is_slow() && seen.last_step() == 0);
        if !runs.contains_key(&*sign.stdin) && !hangs_at_once {
            let inputs = sign.stdin.iter().cloned().map(Input::Line).collect();
            let closing = Vec::from_iter((sign.stdin.len() == 1).then(String::new));
            let plan = Plan { inputs, closing, pauses: Some(Vec::new()), blank_after: None };
            runs.insert(&sign.stdin, plan.play(|typist| bench.program(&Case::default(), typist))?);
        }
        let Some(seen) = runs.get(&*sign.stdin) else { continue };
        let text: String =
            seen.windows.iter().skip(usize::from(!sign.stdin.is_empty())).map(|w| w.text()).collect();
        let ends = sign.ends.is_none_or(|ends| ends == (seen.ending() != Ending::Waiting));
        if ends && sign.prints.as_ref().is_none_or(|prints| prints.is_match(&text)) {
            weights[at] += sign.weight;
        }
    }
    let most = weights.iter().copied().max().unwrap_or(0);
    let best: Vec<usize> = (0..suites.len()).filter(|&at| weights[at] == most && most >= ENOUGH).collect();
    let opening = runs.get(&[][..]).map_or(Ending::Waiting, Seen::ending);
    Ok(if let [only] = best[..] { Ok(only) } else { Err(opening) })
}
