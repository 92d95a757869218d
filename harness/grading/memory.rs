//! Says where and why a program crashed, from its stack trace or by playing the run again with the sanitizers.
//! It costs no points.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::model::report::{CaseResult, Evidence, RuleResult};
use crate::model::transcript::{Ending, Input};
use crate::sandbox::{Record, Runner};
use crate::submission::{Diagnosis, Player, Submission};
use crate::suite::Suite;

/// More advice than this is not read.
const MOST_NOTES: usize = 5;
/// So many lines of input are given in a note. For more, it names the case.
const MOST_LINES: usize = 8;
/// After so many runs that end at a limit, the rest would most likely do so too.
const MOST_UNFINISHED: usize = 3;

/// The recorded runs of one submission, and what it takes to play them again.
pub struct Replays<'a> {
    pub suite: &'a Suite,
    pub runner: &'a Runner,
    pub submission: &'a Submission,
    pub records: Vec<Record>,
}

impl Replays<'_> {
    /// Adds the line and the cause to each rule whose evidence is a run that crashed. Returns those places.
    pub fn explain_crashes(&self, rules: &mut [RuleResult]) -> Result<BTreeSet<Option<String>>> {
        let mut places = BTreeSet::new();
        let mut known: Vec<(&Record, Option<Diagnosis>)> = Vec::new();
        for rule in rules {
            let Some(evidence) = &rule.evidence else { continue };
            let Some(record) = self.records.iter().find(|record| self.is_failed_run(record, evidence)) else {
                continue;
            };
            if !known.iter().any(|(seen, _)| std::ptr::eq(*seen, record)) {
                known.push((record, self.cause(record)?));
            }
            let found = known.iter().find(|(seen, _)| std::ptr::eq(*seen, record));
            if let Some(diagnosis) = found.and_then(|(_, diagnosis)| diagnosis.clone()) {
                places.insert(diagnosis.place.clone());
                let diagnosis = if evidence.hidden { diagnosis.without_values() } else { diagnosis };
                rule.message += &format!("\n{diagnosis}");
            }
        }
        Ok(places)
    }

    /// Plays every run with the sanitizers. There is a note for each fault at a place not `found` already.
    pub fn check_memory(
        &self,
        cases: &[CaseResult],
        mut found: BTreeSet<Option<String>>,
    ) -> Result<Vec<String>> {
        let Some(player) = self.sanitized()? else {
            return Ok(vec!["Memory was not checked: that needs C or C++ source to build, and a compiler with the sanitizers.".into()]);
        };
        let open_case = |record: &Record| {
            let typed = Input::lines(&record.inputs);
            cases
                .iter()
                .find(|case| !case.hidden && case.stdin == typed && self.has_setup(&case.name, record))
        };
        // A fault is shown by a case that the student may see, where there is one.
        let (open, others): (Vec<&Record>, Vec<&Record>) =
            self.records.iter().partition(|record| open_case(record).is_some());
        let (mut notes, mut unfinished) = (Vec::new(), 0);
        for record in open.into_iter().chain(others) {
            let (diagnosis, ending) = self.replay(&player, record)?;
            unfinished += usize::from(!ending.is_sound() && diagnosis.is_none());
            if unfinished >= MOST_UNFINISHED {
                notes.push(
                    "The memory check stopped early, because the program keeps running into a limit.".into(),
                );
                return Ok(notes);
            }
            let is_new =
                |diagnosis: &Diagnosis| found.len() < MOST_NOTES && found.insert(diagnosis.place.clone());
            let Some(diagnosis) = diagnosis.filter(is_new) else { continue };
            let said = match open_case(record) {
                Some(case) if (1..=MOST_LINES).contains(&case.stdin.len()) => {
                    format!("{diagnosis} It happens when you type: {} ⏎", case.stdin.join(" ⏎ "))
                }
                Some(case) => format!("{diagnosis} It happens in the case \"{}\".", case.name),
                None => format!("{} It happens in a run that is not shown.", diagnosis.without_values()),
            };
            notes.push(format!("Memory (no points lost): {said}"));
        }
        notes.extend(found.is_empty().then(|| "Memory: the sanitizers found nothing.".to_owned()));
        Ok(notes)
    }

    fn is_failed_run(&self, record: &Record, evidence: &Evidence) -> bool {
        !matches!(record.ending, Ending::Waiting | Ending::Exited(0))
            && evidence.stdin.starts_with(&Input::lines(&record.inputs))
            && (evidence.end_of_input || !record.inputs.contains(&Input::End))
            && self.has_setup(&evidence.case, record)
    }

    /// Whether a run had the arguments and the files of the case of this name.
    fn has_setup(&self, case: &str, record: &Record) -> bool {
        let case = self.suite.cases.iter().find(|own| own.name == case);
        let setup = case.map(|case| crate::oracle::setup(self.suite, case)).unwrap_or_default();
        (&setup.args, &setup.files) == (&record.setup.args, &record.setup.files)
    }

    fn cause(&self, record: &Record) -> Result<Option<Diagnosis>> {
        if !matches!(record.ending, Ending::Crashed(_)) {
            return Ok(self.submission.diagnose(&record.last_output, record.ending));
        }
        self.sanitized()?.map_or(Ok(None), |player| Ok(self.replay(&player, record)?.0))
    }

    fn sanitized(&self) -> Result<Option<Player>> {
        let Some(mut program) = self.submission.sanitized(self.suite, self.runner)? else { return Ok(None) };
        program.ledger = Some(self.runner.ledger(&self.suite.limits, self.suite.cases.len(), false));
        Player::new(&program, self.runner, &self.suite.limits).map(Some)
    }

    fn replay(&self, player: &Player, record: &Record) -> Result<(Option<Diagnosis>, Ending)> {
        let mut inputs = record.inputs.iter().cloned();
        let transcript = player.play(&record.setup, &mut |_| inputs.next())?;
        let output: Vec<u8> = transcript.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
        Ok((self.submission.diagnose(&output, transcript.ending), transcript.ending))
    }
}
