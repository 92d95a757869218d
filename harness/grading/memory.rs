//! Plays runs again with the sanitizers, to say where a program goes wrong in its memory. It costs no points.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{References, Stage};
use crate::model::transcript::Input;
use crate::old_judge::{Bench, Judgement, Run};
use crate::sandbox::Runner;
use crate::submission::Submission;
use crate::submission::sanitizer::{Diagnosis, explain};
use crate::suite::Suite;

/// More advice than this is not read.
const MOST_NOTES: usize = 5;

/// Adds the cause of each crash to its rule, and with `everywhere`, a note for each overflow in any case.
pub fn diagnose(
    suite: &Suite,
    submission: &Submission,
    runner: &Runner,
    everywhere: bool,
    judgement: &mut Judgement,
) -> Result<()> {
    if !everywhere && judgement.runs.iter().all(|run| run.crash_of.is_none()) {
        return Ok(());
    }
    let Some(program) = submission.sanitized(suite, runner)? else {
        let note = "Memory was not checked: that needs a .c file or a folder to build, and a compiler with the sanitizers.";
        judgement.notes.extend(everywhere.then(|| note.to_owned()));
        return Ok(());
    };
    let references = References::default();
    let stage = Stage::new(suite, runner, &references, Some(&program))?;
    let (mut found, mut unfinished) = (BTreeSet::new(), 0);
    for run in judgement.runs.iter().filter(|run| everywhere || run.crash_of.is_some()) {
        let (diagnosis, is_finished) = replay(&stage, suite, run)?;
        unfinished += usize::from(!is_finished && diagnosis.is_none());
        let crashed = judgement.rules.iter_mut().find(|rule| Some(&rule.id) == run.crash_of.as_ref());
        match (diagnosis, crashed) {
            (Some(diagnosis), Some(rule)) => {
                rule.message += &format!("\n{diagnosis}");
                found.insert(diagnosis.place);
            }
            (Some(diagnosis), None) if found.len() < MOST_NOTES && found.insert(diagnosis.place.clone()) => {
                let typed = Input::lines(&run.inputs);
                let how = if (1..=8).contains(&typed.len()) {
                    format!(" It happens when you type: {} ⏎", typed.join(" ⏎ "))
                } else {
                    format!(" It happens in the case \"{}\".", suite[run.case].name)
                };
                judgement.notes.push(format!("Memory (no points lost): {diagnosis}{how}"));
            }
            _ => {}
        }
        if unfinished > 2 {
            judgement.notes.push(
                "The memory check stopped early, because the program keeps running into a limit.".into(),
            );
            return Ok(());
        }
    }
    judgement
        .notes
        .extend((everywhere && found.is_empty()).then(|| "Memory: the sanitizers found nothing.".to_owned()));
    Ok(())
}

fn replay(stage: &Stage, suite: &Suite, run: &Run) -> Result<(Option<Diagnosis>, bool)> {
    let mut inputs = run.inputs.iter().cloned();
    let transcript = stage.program(&suite[run.case], &mut |_| inputs.next())?;
    let output: Vec<u8> = transcript.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
    Ok((explain(&output), transcript.ending.is_sound()))
}
