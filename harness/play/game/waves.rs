//! Chooses the cases that each wave of runs is played for.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::table::Table;
use crate::judge::referee::Record;
use crate::judge::referee::verdicts::{Sheet, Standing};
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{
    COVERING_LINES, MOST_COVERING_RUNS, MOST_LINES, MOST_WAVES, REPEATS, SHORT, SIGHTINGS,
};
use crate::model::transcript::Ending;
use crate::parallel;

/// The cases that need runs of their own. Of a rule's whole games, one is enough to show which readings the program
/// follows, and the seeds for the others are then chosen under those.
pub fn first_wave(table: &Table, cases: &[CaseId]) -> Vec<CaseId> {
    let (suite, mut rules) = (table.suite, BTreeSet::new());
    let own = cases.iter().copied().filter(|&id| !table.record().is_pooled(id) && !suite[id].extra);
    let is_long = |id: CaseId| suite[id].within > Some(COVERING_LINES) && !suite[id].gives_lines();
    let first = own.filter(|&id| !is_long(id) || !table.wording.is_foretold || rules.insert(&suite[id].rule));
    first.flat_map(|id| vec![id; if suite[id].random.is_some() { SIGHTINGS } else { 1 }]).collect()
}

/// Each run that hangs costs seconds, so a rule gets few, and a program that hangs at once gets none.
pub fn is_affordable(table: &Table, id: CaseId) -> bool {
    let is_of_rule = |case: CaseId| table.suite[case].rule == table.suite[id].rule;
    let slow = table.runs.iter().filter(|run| run.is_slow());
    slow.clone().filter(|run| run.case.is_some_and(is_of_rule)).count() < REPEATS
        && !slow.clone().any(|run| run.steps.len() == 1)
        && !table.runs.iter().any(|run| run.transcript.ending == Ending::OverBudget)
}

/// The cases that need another run.
pub fn next_wave(
    table: &Table,
    record: &Record,
    sheet: &Sheet,
    cases: &[CaseId],
    attempts: &[usize],
    number: usize,
) -> Vec<CaseId> {
    let suite = table.suite;
    // A program that has failed no rule is given much longer to show that it deserves full marks.
    let patience = if sheet.fails_any() { 1 } else { SIGHTINGS + 1 };
    let lines: usize = table.runs.iter().map(|run| run.steps.len()).sum();
    let ways = |id, variants: &[VariantId]| table.way(id, variants);
    let is_clean = sheet.is_clean();
    let strays = sheet.cases_with_stray_misses();
    let (mut wave, mut waited_for, mut shown) = (Vec::new(), Vec::new(), BTreeSet::new());
    // A miss that has come once is worth a longer wait than a situation that may never come.
    let is_due = |id: CaseId| {
        let is_doubtful = matches!(sheet.standings[id.0], Standing::Doubtful(_));
        number < MOST_WAVES * patience.max(if is_doubtful { REPEATS } else { 1 })
    };
    for &id in cases.iter().filter(|&&id| is_due(id) && is_affordable(table, id)) {
        let is_short = |step: usize| step <= suite[id].within.unwrap_or(SHORT);
        match &sheet.standings[id.0] {
            Standing::Right(..) | Standing::NotReached
                if is_clean && strays.contains(&id) && attempts[id.0] <= SIGHTINGS =>
            {
                wave.push(id)
            }
            Standing::NotReached if suite[id].extra => {
                wave.extend((is_clean && attempts[id.0] < REPEATS).then_some(id))
            }
            Standing::Doubtful(_) => {
                wave.push(id);
                // Its situation is rare, if a second run has not settled it.
                waited_for.extend((attempts[id.0] >= REPEATS && lines < MOST_LINES * patience).then_some(id));
            }
            // A fault is shown by its shortest run, so one that has only a long one gets a run of its own.
            Standing::Wrong(misses) if attempts[id.0] == 0 && record.referee.wording.is_foretold => {
                let is_shown = misses.iter().any(|miss| is_short(miss.at.step));
                wave.extend((shown.insert(&suite[id].rule) && !is_shown).then_some(id));
            }
            Standing::NotReached if attempts[id.0] == 0 && record.referee.wording.is_foretold => {
                wave.push(id)
            }
            Standing::NotReached
                if lines < MOST_LINES * patience
                    && (attempts[id.0] < REPEATS || sheet.barrier(id, &ways).is_none())
                    && (attempts[id.0] == 0 || sheet.mistake_in_the_way(id, &ways).is_none()) =>
            {
                waited_for.push(id);
            }
            _ => {}
        }
    }
    waited_for.sort_by_key(|id| attempts[id.0]);
    let runs = (waited_for.len() * number.saturating_sub(1).max(1)).min(MOST_COVERING_RUNS);
    wave.extend(waited_for.iter().cycle().take(runs));
    if (is_clean || number == 1) && record.referee.wording.is_foretold {
        drop_covered(table, &mut wave, attempts);
    }
    // A slow program's time goes to the cases that have a share first.
    wave.sort_by_key(|&id| suite[id].extra);
    wave
}

/// Takes out of a wave the cases whose situation will come up in another of its runs.
fn drop_covered(table: &Table, wave: &mut Vec<CaseId>, attempts: &[usize]) {
    let (suite, record) = (table.suite, table.record());
    wave.sort_by_key(|&id| (record.is_pooled(id), Reverse((suite[id].within, suite[id].extra))));
    // These are played in any case, so their routes can be searched for side by side.
    let own = Vec::from_iter(wave.iter().copied().filter(|&id| !record.is_pooled(id)));
    let mut routes = Vec::from_iter(
        parallel::map(&own, table.jobs, |id| table.forecast(*id, attempts[id.0])).into_iter().flatten(),
    );
    wave.retain(|&id| {
        let until = suite[id].until.as_ref().filter(|_| record.is_pooled(id) && attempts[id.0] == 0);
        let is_covered =
            until.is_some_and(|until| routes.iter().flat_map(|it| &it[..]).any(|it| until.matches(it)));
        routes.extend(
            (!is_covered && record.is_pooled(id)).then(|| table.forecast(id, attempts[id.0])).flatten(),
        );
        !is_covered
    });
}
