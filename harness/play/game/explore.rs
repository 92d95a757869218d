//! Plays random runs of a game, and looks for a shorter way to the first miss.

use anyhow::Result;
use reference::Event;

use super::table::Table;
use super::typist::Move;
use crate::judge::referee::Reading;
use crate::judge::referee::misses::Miss;
use crate::judge::referee::observed::Shown;
use crate::judge::referee::run::{Line, Run};
use crate::judge::referee::suspects::misses;
use crate::parallel;
use crate::play::template::{Draw, Filler};
use crate::suite::Suite;
use crate::suite::case::Case;

/// Runs are of any length up to this, so that some are short and some get to the end.
const MOST_LINES: usize = 160;
/// Runs are played and read in batches of this many.
const BATCH: u64 = 50;
/// How many shorter ways to a miss are tried in memory, and how many of them on the program.
const SHORTCUTS: usize = 100_000;
const SHORTCUTS_PLAYED: usize = 400;

#[derive(Default)]
pub struct Exploration {
    /// The first miss in a run of the table, made short, and the number of the run that first showed it.
    pub miss: Option<(u64, Miss)>,
    /// How many runs had words that could not be read.
    pub unclear: u64,
}

/// The table has the program's wording and readings.
pub fn explore(table: &mut Table, seed: u64, runs: u64) -> Result<Exploration> {
    let (suite, case, known, mut unclear) = (table.suite, Case::default(), table.runs.len(), 0);
    let filler =
        |number: u64| Filler::new(suite, &case, Draw { seed: seed.rotate_left(32) ^ number, turn: None });
    for first in (0..runs).step_by(BATCH as usize) {
        let numbers: Vec<u64> = (first..runs.min(first + BATCH)).collect();
        let random = |&number: &u64| {
            let mut filler = filler(number);
            let mut left = 0..=filler.below(MOST_LINES);
            play(table, |prompt| left.next().and_then(|_| any_line(suite, prompt, &mut filler)))
        };
        table.keep(known, parallel::map(&numbers, table.jobs, random).into_iter().collect::<Result<_>>()?);
        if let Some(miss) = (known..table.runs.len()).find_map(|run| first_miss(table, run)) {
            let number = first + (miss.run - known) as u64 + 1;
            return Ok(Exploration { miss: Some((number, shrink(table, miss, filler(u64::MAX))?)), unclear });
        }
        let is_unread = |reading: &&Reading| {
            reading.iter().flat_map(|step| step.marks()).any(|mark| matches!(mark.shown, Shown::Unread(_)))
        };
        unclear += table.readings[known..].iter().filter(is_unread).count() as u64;
    }
    Ok(Exploration { miss: None, unclear })
}

fn any_line(suite: &Suite, prompt: &Event, filler: &mut Filler) -> Option<String> {
    let (_, templates) = suite.explore.iter().find(|(selector, _)| selector.matches(prompt))?;
    let template = templates.get(filler.below(templates.len()))?;
    Some(filler.fill(template, &|name| prompt.value(name)))
}

fn play(table: &Table, mut next: impl FnMut(&Event) -> Option<String>) -> Result<(Run, Reading)> {
    table.typist().play(&Case::default(), 0, |_, reading| {
        let prompt = reading.last().and_then(|last| last.after.prompt.as_ref());
        let line =
            prompt.and_then(|prompt| Some(Line { text: next(prompt)?, prompt: prompt.tag(), is_own: true }));
        line.map_or(Move::Stop, Move::Type)
    })
}

fn first_miss(table: &Table, run: usize) -> Option<Miss> {
    misses(&table.referee(), run, &table.runs[run], &table.readings[run])
        .into_iter()
        .find(|miss| miss.rule().is_some())
}

/// Tries shorter runs that end in the same line and the same event, mostly with the same running values too.
fn shrink(table: &mut Table, mut miss: Miss, mut filler: Filler) -> Result<Miss> {
    let suite = table.suite;
    let mut left = if table.runs[miss.run].is_slow() { 6 } else { SHORTCUTS_PLAYED };
    for number in 0..SHORTCUTS {
        let (Some(last), 1..) = (&table.runs[miss.run].steps[miss.at.step].line, left) else { break };
        let wanted = &table.readings[miss.run][miss.at.step].events[miss.at.event];
        let running = || wanted.marks.iter().filter(|mark| mark.before.is_some() && number % 100 != 0);
        let is_alike = |event: &Event| {
            event.tag() == wanted.event.tag()
                && running().all(|mark| event.value(&suite[mark.fact].name) == Some(mark.expected))
        };
        let length = filler.below(miss.at.step.saturating_sub(1).min(MOST_LINES / 4));
        let Some(lines) =
            shortcut(table, length, last, is_alike, &mut filler).filter(|lines| lines.len() < miss.at.step)
        else {
            continue;
        };
        let mut lines = lines.into_iter();
        let played = play(table, |prompt| {
            lines.next().filter(|line| line.prompt == prompt.tag()).map(|line| line.text)
        })?;
        table.keep(miss.run + 1, vec![played]);
        left -= 1;
        miss =
            first_miss(table, miss.run + 1).filter(|shorter| shorter.rule() == miss.rule()).unwrap_or(miss);
    }
    Ok(miss)
}

/// A run in memory of `length` valid lines and then `last`. Each prompt keeps to one answer for long, which is
/// what gets a game somewhere.
fn shortcut(
    table: &Table,
    length: usize,
    last: &Line,
    is_alike: impl Fn(&Event) -> bool,
    filler: &mut Filler,
) -> Option<Vec<Line>> {
    let (suite, mut events, mut lines) = (table.suite, Vec::new(), Vec::<Line>::new());
    let mut session = table.game.start(&mut events);
    for at in 0..=length {
        let prompt = events.pop().filter(|_| !session.is_over())?;
        let kept = lines.iter().rfind(|line| line.prompt == prompt.tag()).filter(|_| filler.below(6) > 0);
        let line = match kept {
            _ if at == length => Some(last.clone()).filter(|last| last.prompt == prompt.tag())?,
            Some(line) => line.clone(),
            None => Line { text: any_line(suite, &prompt, filler)?, prompt: prompt.tag(), is_own: true },
        };
        events.clear();
        session.feed(&line.text, &mut events);
        lines.push(line);
        if at < length && suite.is_refusal(suite.event_id(events.first()?.tag())) {
            return None;
        }
    }
    events.iter().any(is_alike).then_some(lines)
}
