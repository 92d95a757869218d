//! Plays a built-in game with a program, in waves of runs, until every case is decided.
//!
//! What is known is frozen while a wave is played, so the runs do not depend on how many are played at once.

pub mod explore;
mod late;
mod order;
mod pauses;
mod progress;
mod questions;
mod route;
mod search;
mod stop;
mod table;
mod typist;
mod warm_up;
mod waves;

use std::collections::BTreeSet;

use anyhow::Result;

use super::cases::Examiner;
use super::executor::Executor;
use crate::judge::referee::findings::Finding;
use crate::judge::referee::verdicts::{Sheet, Standing};
use crate::model::ids::CaseId;
use crate::model::thresholds::REPEATS;
use crate::model::transcript::Input;
use crate::model::verdict::{CaseVerdict, Examination, Verdict};
use crate::oracle::with_defaults;
use crate::suite::case::Case;
pub use search::Searches;
use table::Plan;
pub use table::Table;
use waves::{first_wave, is_affordable, next_wave};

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
    let mut cases = Vec::from_iter(suite.case_ids().filter(|&id| table.record().is_played(id)));
    cases.sort_by_key(|&id| &suite[id].name);
    let mut wave = first_wave(&table, &cases);
    let (mut attempts, mut plans) = (vec![0; suite.cases.len()], Vec::new());
    for number in 1.. {
        let is_slow = table.runs.iter().any(|run| run.is_slow());
        for part in wave.chunks(if is_slow { REPEATS } else { PART }) {
            let affordable: Vec<CaseId> =
                part.iter().copied().filter(|&id| is_affordable(&table, id)).collect();
            let plan = |id: CaseId| {
                attempts[id.0] += 1;
                Plan::Case { id, attempt: attempts[id.0] - 1 }
            };
            let from = plans.len();
            plans.extend(affordable.into_iter().map(plan));
            table.play(&plans[from..])?;
        }
        table.find_late_question(&plans)?;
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
    let found = search::search(suite, [&game; 2], case, 0, &BTreeSet::new());
    Ok(found.into_iter().next().map(|walk| walk.lines.into_iter().map(Input::Line).collect()))
}
