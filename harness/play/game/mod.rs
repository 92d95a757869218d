//! Plays a built-in game with a program, in waves of runs, until every case is decided.
//!
//! What is known is frozen while a wave is played, so the runs do not depend on how many are played at once.

pub mod explore;
mod route;
mod search;
mod stop;
mod table;
mod typist;
mod warm_up;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use reference::Event;

use super::cases::Examiner;
use super::executor::Executor;
use crate::judge::referee::Record;
use crate::judge::referee::findings::Finding;
use crate::judge::referee::verdicts::{Sheet, Standing};
use crate::model::ids::{CaseId, VariantId};
use crate::model::thresholds::{
    COVERING_LINES, MOST_COVERING_RUNS, MOST_LINES, MOST_WAVES, REPEATS, SHORT, SIGHTINGS,
};
use crate::model::transcript::{Ending, Input};
use crate::model::verdict::{CaseVerdict, Examination, Verdict};
use crate::oracle::with_defaults;
use crate::suite::case::Case;
use crate::suite::format::Compare;
pub use search::Searches;
use table::Plan;
pub use table::Table;

/// A wave is played in parts of this many runs, so that a program which hangs is found out early.
const PART: usize = 24;

/// Plays and judges every case.
pub fn examine<'a>(
    examiner: Examiner<'a>,
    executor: &'a dyn Executor,
    searches: &'a Searches,
) -> Result<(Table<'a>, Examination<Finding>)> {
    let (suite, mut table) = (examiner.suite, Table::new(examiner, executor, searches)?);
    table.warm_up()?;
    let is_played = |&id: &CaseId| {
        suite.graded_rule(&suite[id].rule).is_ok() || table.record().compare(id) == Compare::Behaviour
    };
    let mut cases: Vec<CaseId> = suite.case_ids().filter(is_played).collect();
    cases.sort_by_key(|&id| &suite[id].name);
    let mut wave = first_wave(&table, &cases);
    let mut attempts = vec![0; suite.cases.len()];
    for number in 1.. {
        let is_slow = table.runs.iter().any(|run| run.is_slow());
        for part in wave.chunks(if is_slow { REPEATS } else { PART }) {
            let affordable: Vec<CaseId> =
                part.iter().copied().filter(|&id| is_affordable(&table, id)).collect();
            let plan = |id: CaseId| {
                attempts[id.0] += 1;
                Plan::Case { id, attempt: attempts[id.0] - 1 }
            };
            table.play(&affordable.into_iter().map(plan).collect::<Vec<_>>())?;
        }
        table.learn(if number == 1 { REPEATS } else { 1 })?;
        let record = table.record();
        let sheet = Sheet::new(&record, &table.variants);
        wave = next_wave(&table, &record, &sheet, &cases, &attempts, number);
        if wave.is_empty() {
            let examination = examination(&table, sheet, &cases);
            return Ok((table, examination));
        }
        let was_missed =
            |id: &CaseId| attempts[id.0] > 0 && matches!(sheet.standings[id.0], Standing::NotReached);
        let has_failed = sheet.fails_any();
        if record.referee.wording.is_foretold && wave.iter().any(was_missed) {
            table.mistaken = Some(sheet.with_mistakes(|_| true)).filter(|all| *all != table.variants);
        }
        table.has_failed = has_failed;
    }
    unreachable!("a wave past the last is empty")
}

/// The cases that need runs of their own. Of a rule's whole games, one is enough to show which readings the program
/// follows, and the seeds for the others are then chosen under those.
fn first_wave(table: &Table, cases: &[CaseId]) -> Vec<CaseId> {
    let (suite, mut rules) = (table.suite, BTreeSet::new());
    let own = cases.iter().copied().filter(|&id| !table.record().is_pooled(id) && !suite[id].extra);
    let is_long = |id: CaseId| suite[id].within > Some(COVERING_LINES) && !suite[id].gives_lines();
    let first = own.filter(|&id| !is_long(id) || !table.wording.is_foretold || rules.insert(&suite[id].rule));
    first.flat_map(|id| vec![id; if suite[id].random.is_some() { SIGHTINGS } else { 1 }]).collect()
}

/// Each run that hangs costs seconds, so a rule gets few, and a program that hangs at once gets none.
fn is_affordable(table: &Table, id: CaseId) -> bool {
    let is_of_rule = |case: CaseId| table.suite[case].rule == table.suite[id].rule;
    let slow = table.runs.iter().filter(|run| run.is_slow());
    slow.clone().filter(|run| run.case.is_some_and(is_of_rule)).count() < REPEATS
        && !slow.clone().any(|run| run.steps.len() == 1)
        && !table.runs.iter().any(|run| run.transcript.ending == Ending::OverBudget)
}

/// The cases that need another run.
fn next_wave(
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
    let is_clean = !sheet.standings.iter().any(|it| matches!(it, Standing::Wrong(_) | Standing::Doubtful(_)));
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
    if is_clean && record.referee.wording.is_foretold {
        drop_covered(table, &mut wave, attempts);
    }
    // A slow program's time goes to the cases that have a share first.
    wave.sort_by_key(|&id| suite[id].extra);
    wave
}

/// Takes out of a wave the cases whose situation will come up in another of its runs.
fn drop_covered(table: &Table, wave: &mut Vec<CaseId>, attempts: &[usize]) {
    let (suite, record, mut routes) = (table.suite, table.record(), Vec::<Arc<[Event]>>::new());
    wave.sort_by_key(|&id| (record.is_pooled(id), Reverse((suite[id].within, suite[id].extra))));
    wave.retain(|&id| {
        let until = suite[id].until.as_ref().filter(|_| record.is_pooled(id) && attempts[id.0] == 0);
        let is_covered =
            until.is_some_and(|until| routes.iter().flat_map(|it| &it[..]).any(|it| until.matches(it)));
        routes.extend((!is_covered).then(|| table.forecast(id, attempts[id.0])).flatten());
        !is_covered
    });
}

fn examination(table: &Table, sheet: Sheet, cases: &[CaseId]) -> Examination<Finding> {
    let standings = sheet.standings.clone();
    let verdicts = sheet.verdicts(&|id, variants| table.way(id, variants));
    let mut variants: BTreeSet<_> =
        table.variants.iter().copied().filter(|&id| table.suite[id].breaks.is_empty()).collect();
    let judged = table.suite.case_ids().zip(verdicts).filter(|(case, verdict)| {
        cases.contains(case) && !(table.suite[*case].extra && matches!(verdict, Verdict::Moot))
    });
    let judged = judged.map(|(case, verdict)| {
        let inputs = match (&verdict, &standings[case.0]) {
            (Verdict::Wrong(found) | Verdict::Unclear(found), _) => {
                variants.extend(found.mistake);
                table.runs[found.miss.run].inputs(found.miss.at.step)
            }
            (Verdict::Right, &Standing::Right(run, step)) => table.runs[run].inputs(step),
            _ => Vec::new(),
        };
        CaseVerdict { case, inputs, verdict }
    });
    Examination { cases: judged.collect(), variants: variants.into_iter().collect(), notes: Vec::new() }
}

/// The lines of a case's first route, as the reference plays it; `None` if it never gets to the situation.
pub fn example(Examiner { suite, reference, .. }: Examiner, case: &Case) -> Result<Option<Vec<Input>>> {
    let game = reference.game(&with_defaults(suite, Vec::new()))?;
    let found = search::search(suite, &game, case, 0, &BTreeSet::new());
    Ok(found.into_iter().next().map(|walk| walk.lines.into_iter().map(Input::Line).collect()))
}
