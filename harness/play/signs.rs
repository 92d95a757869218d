//! Works out which assignment a program is for, from what it prints.

use std::collections::HashMap;

use anyhow::Result;

use super::executor::Executor;
use crate::model::transcript::{Ending, Input, Transcript};
use crate::read::pauses::{Pauses, Pausing};
use crate::read::screen;
use crate::suite::Suite;
use crate::suite::case::Case;

/// The weight of signs that a suite needs, and by how much it has to lead any other.
const ENOUGH: u32 = 10;
const LEAD: u32 = 2;

/// The place of the one suite that fits best, or else how the program's first run ended.
pub fn recognise(suites: &[Suite], executor: &dyn Executor) -> Result<Result<usize, Ending>> {
    let mut runs: HashMap<&[String], Transcript> = HashMap::new();
    let mut weights = vec![0; suites.len()];
    for (at, sign) in
        suites.iter().enumerate().flat_map(|(at, suite)| suite.signs.iter().map(move |sign| (at, sign)))
    {
        let breaks_at_once = runs.values().any(|run| !run.ending.is_sound() && run.exchanges.len() <= 1);
        if !runs.contains_key(&*sign.stdin) && !breaks_at_once {
            runs.insert(&sign.stdin, play(executor, &sign.stdin)?);
        }
        let Some(run) = runs.get(&*sign.stdin) else { continue };
        let first = sign.stdin.first().cloned().map(Input::Line);
        let replies = run.exchanges.iter().skip_while(|exchange| first.is_some() && exchange.input != first);
        let text: String = replies.map(|exchange| screen::text(&exchange.output)).collect();
        let ends = sign.ends.is_none_or(|ends| ends == (run.ending != Ending::Waiting));
        if ends && sign.prints.as_ref().is_none_or(|prints| prints.is_match(&text)) {
            weights[at] += sign.weight;
        }
    }
    let leads = |at: &usize| {
        weights[*at] >= ENOUGH
            && (0..suites.len()).all(|other| other == *at || weights[other] + LEAD <= weights[*at])
    };
    Ok((0..suites.len()).find(leads).ok_or(runs.get(&[][..]).map_or(Ending::Waiting, |run| run.ending)))
}

fn play(executor: &dyn Executor, lines: &[String]) -> Result<Transcript> {
    let (mut lines, mut pausing, known) = (lines.iter().cloned(), Pausing::default(), Pauses::default());
    executor.play(&Case::default(), Some(0), &mut |output| {
        pausing.answer(&known, output, &[], false).map(String::from).or_else(|| lines.next()).map(Input::Line)
    })
}
