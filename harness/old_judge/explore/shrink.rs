//! Makes the run that shows a difference short enough to type.

use anyhow::Result;

use super::{Explorer, Lines, Played};
use crate::old_judge::examiner::Fault;
use crate::old_judge::route::Route;
use crate::old_judge::route::template::{Draw, Filler};
use crate::suite::selector::Tagged;

/// How many runs shrinking may take.
const PATIENCE: usize = 500;
/// How many shorter ways to a difference are tried in memory.
const SHORTCUTS: usize = 200_000;

impl<'a> Explorer<'a> {
    /// Gives each prompt the next line that was chosen for it, or else the suite's usual answer.
    fn replay(&self, lines: &Lines<'a>, most: usize) -> Result<(Lines<'a>, Route)> {
        let suite = self.examiner.suite;
        let (mut walk, mut left, mut typed) = (self.start()?, lines.clone(), Lines::new());
        let mut filler = Filler::new(suite, &suite.cases[self.open], Draw { seed: 0, turn: Some(0) });
        while let Some((prompt, _)) = self.entry(&walk).filter(|_| typed.len() < most) {
            match left.iter().position(|(chosen_for, _)| *chosen_for == prompt) {
                Some(at) => walk.feed(left.remove(at).1),
                None if walk.answer(suite, &suite.cases[self.open], &mut filler) => {}
                None => break,
            }
            typed.extend(walk.last_line().map(|line| (prompt, line.to_owned())));
        }
        Ok((typed, Route::whole(walk.script(suite))))
    }

    /// A shorter run that ends with the same line and the same event. Unless `is_loose`, the event's running
    /// values are the same too. Each prompt keeps to one answer for long, which is what gets a game somewhere.
    fn shortcut(
        &self,
        lines: &Lines<'a>,
        fault: &Fault,
        is_loose: bool,
        filler: &mut Filler,
    ) -> Result<Option<(Lines<'a>, Route)>> {
        let suite = self.examiner.suite;
        let Some((last, before)) = lines.split_last().filter(|(_, before)| !before.is_empty()) else {
            return Ok(None);
        };
        let (mut walk, mut typed, length) = (self.start()?, Lines::new(), filler.below(before.len().min(40)));
        while let Some((prompt, templates)) = self.entry(&walk).filter(|_| typed.len() < length) {
            let kept = typed.iter().rfind(|(other, _)| *other == prompt).filter(|_| filler.below(6) > 0);
            let line = kept.map_or_else(
                || walk.fill(&templates[filler.below(templates.len())], filler),
                |(_, line)| line.clone(),
            );
            typed.push((prompt, line.clone()));
            walk.feed(line);
            if walk.was_refused(suite) {
                return Ok(None);
            }
        }
        if self.entry(&walk).is_none_or(|(prompt, _)| prompt != last.0) {
            return Ok(None);
        }
        typed.push(last.clone());
        walk.feed(last.1.clone());
        let wanted = &fault.attempt.route.script.events[fault.mark.event];
        let carried =
            || wanted.facts(suite).map(|(at, _)| &suite.facts[at]).filter(|fact| fact.carried && !is_loose);
        let is_alike = |event: &reference::Event| {
            event.tag() == wanted.tag()
                && carried().all(|fact| event.value(&fact.name) == wanted.number(&fact.name))
        };
        Ok(walk.latest().iter().any(is_alike).then(|| (typed, Route::whole(walk.script(suite)))))
    }

    /// Looks for another way to the same place. Then drops lines, and draws them anew, for as long as a
    /// difference stays and the run gets no longer.
    pub(super) fn shrink(&self, mut lines: Lines<'a>, mut fault: Fault, seed: u64) -> Result<Fault> {
        let suite = self.examiner.suite;
        let mut filler = Filler::new(suite, &suite.cases[self.open], Draw { seed, turn: None });
        lines.truncate(fault.step());
        let patience = if fault.attempt.seen.is_slow() { 6 } else { PATIENCE };
        let mut left = patience;
        for tries in (0..SHORTCUTS).take_while(|_| !suite.explore.is_empty()) {
            let is_loose = tries % 100 == 0;
            let Some((typed, route)) =
                self.shortcut(&lines, &fault, is_loose, &mut filler)?.filter(|_| left > 0)
            else {
                continue;
            };
            left -= 1;
            if let Played::Differs(found) = self.play(self.open, route)? {
                (lines, fault) = (typed, found);
                lines.truncate(fault.step());
            }
        }
        for tries in 0..patience {
            let Some(last) = lines.len().checked_sub(1).filter(|&last| last > 0) else { break };
            let mut changed = lines.clone();
            match (filler.below(last), tries % 4) {
                (at, 0) => drop(changed.drain(at..(at + 1 + filler.below(last - at)).min(last))),
                (at, 1) => drop(changed.remove(at)),
                (at, turn) => {
                    // The first lines set the game up, so a change there makes another game.
                    let at = if turn == 2 { at % 4 } else { at };
                    let templates = &suite.explore[changed[at].0];
                    let template = &templates[filler.below(templates.len())];
                    changed[at].1 = filler.fill(template, &|_| Some(1));
                }
            }
            let (typed, route) = self.replay(&changed, lines.len())?;
            if let Played::Differs(found) = self.play(self.open, route)? {
                (lines, fault) = (typed, found);
                lines.truncate(fault.step());
            }
        }
        Ok(fault)
    }
}
