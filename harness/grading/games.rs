//! Judges a program for a built-in game, and puts the findings into words.

use anyhow::Result;

use crate::play::executor::Executor;
use crate::play::game;
use crate::report::game::explain;
use crate::report::results::{Judgement, judgement};
use crate::suite::Suite;
use crate::suite::format::Compare;

pub fn judge(
    suite: &Suite,
    executor: &dyn Executor,
    compare: Option<Compare>,
    jobs: usize,
) -> Result<Judgement> {
    let (table, examination) = game::examine(suite, executor, compare, jobs)?;
    let record = table.record();
    let mut examination = examination.map(|case, finding| explain(&record, case, &finding));
    let extra = "Your program waits for an extra Enter, with no prompt. It was given one each time.";
    examination.notes.extend(table.pauses.has_silent().then(|| extra.to_owned()));
    Ok(judgement(suite, examination))
}
