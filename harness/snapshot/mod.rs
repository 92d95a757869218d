//! Keeps a program's own transcripts in a file, and tells when they change.
//!
//! A comparison plays the stored inputs again, so a snapshot outlives a change in how routes are chosen.

mod file;

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::grading::Judge;
use crate::model::transcript::Ending;
use crate::model::visible::visible;
use crate::parallel;
use crate::play::executor::Executor;
use crate::play::key::{entropy, let_the_clock_tick};
use crate::report::diff::labelled;
use crate::suite::{Suite, parse, save};
use file::{Entry, Snapshot};

const MOST_DIFFS: usize = 3;
/// After each batch of runs, a comparison gives up if the program has started to hang.
const BATCH: usize = 8;

pub struct Request<'a> {
    pub path: &'a Path,
    /// Writes the file anew.
    pub update: bool,
    /// Whether a missing file is written, or is a failure.
    pub may_create: bool,
    pub jobs: usize,
}

/// What came of it.
pub struct Checked {
    /// The file is as the program behaves.
    pub holds: bool,
    pub text: String,
}

struct Session<'a> {
    suite: &'a Suite,
    judge: &'a Judge<'a>,
    program: &'a dyn Executor,
    request: &'a Request<'a>,
    shown: String,
}

pub fn check(judge: &Judge, program: &dyn Executor, request: &Request) -> Result<Checked> {
    let shown = request.path.display().to_string();
    let saved = match fs::read(request.path) {
        Ok(bytes) => Some(parse::decode(&bytes)).filter(|text| !text.trim().is_empty()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error).with_context(|| format!("cannot read the snapshot {shown}")),
    };
    let session = Session { suite: judge.suite, judge, program, request, shown: shown.clone() };
    let (holds, text) = match saved {
        Some(text) if !file::is_snapshot(&text) => {
            bail!("{shown} is not a snapshot, and was left as it is. Name another file")
        }
        Some(text) if !request.update => session.compare(
            &Snapshot::parse(&text).map_err(|error| anyhow!("{shown}:{error}. --update writes it anew"))?,
        )?,
        None if !request.update && !request.may_create => (
            false,
            format!("There is no snapshot in {shown}, and CI is set. Write it with --update, and commit it."),
        ),
        _ => session.write()?,
    };
    Ok(Checked { holds, text: visible(text.as_bytes()) })
}

impl Session<'_> {
    fn play(&self, entries: &[Entry]) -> Result<Vec<(Entry, Ending)>> {
        let is_chance = self.judge.key()?.is_some_and(|key| key.chance.is_some());
        let played = parallel::map(entries, self.request.jobs, |Entry { case, inputs, .. }| {
            let mut left = inputs.iter().cloned();
            let transcript =
                self.program.play(case, is_chance.then(|| entropy(&case.name, 0)), &mut |_| left.next())?;
            Ok((Entry::new(case, inputs, &transcript), transcript.ending))
        });
        played.into_iter().collect()
    }

    /// Says that the program is not repeatable, if these runs come out otherwise a moment later.
    fn unrepeatable(&self, entries: &[Entry]) -> Result<Option<String>> {
        let_the_clock_tick();
        let again = self.play(entries)?;
        Ok(entries.iter().zip(again).find(|(first, (second, _))| first.text != second.text).map(|(first, (second, _))| {
            format!(
                "The program is not repeatable: two runs on the same input differ, so no snapshot can hold. \
                 Look for the clock, an unseeded random number or an uninitialised variable.\n\n{}",
                diff(first, &second, ["one run", "another run"])
            )
        }))
    }

    fn write(&self) -> Result<(bool, String)> {
        let mut runs = self.judge.judge(self.program)?.runs;
        runs.sort_by_key(|run| run.case);
        let mut known = HashSet::new();
        let wanted: Vec<Entry> = runs
            .into_iter()
            .map(|run| Entry { case: self.suite[run.case].clone(), inputs: run.inputs, ..Entry::default() })
            .filter(|entry| {
                !entry.case.hidden && known.insert((entry.case.setup_key(), entry.inputs.clone()))
            })
            .collect();
        if wanted.is_empty() {
            bail!("there is nothing to put in a snapshot: the suite has no case that is not hidden");
        }
        let entries: Vec<Entry> = self.play(&wanted)?.into_iter().map(|(entry, _)| entry).collect();
        if let Some(why) = self.unrepeatable(&entries)? {
            return Ok((false, format!("{} was not written. {why}", self.shown)));
        }
        let (path, count) = (self.request.path, entries.len());
        let text = Snapshot { suite: self.suite.name.clone(), entries }.text();
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| save::replace(path, text.as_bytes()))
            .with_context(|| format!("cannot write the snapshot {}", self.shown))?;
        Ok((true, format!("Wrote the snapshot {} ({}).", self.shown, runs_of(count))))
    }

    fn compare(&self, saved: &Snapshot) -> Result<(bool, String)> {
        let shown = &self.shown;
        if saved.suite != self.suite.name {
            bail!(
                "{shown} is a snapshot of the suite {}, not of {}. Name another file, or add --update",
                saved.suite,
                self.suite.name
            );
        }
        let (mut changed, mut played, mut hangs) = (Vec::new(), 0, 0);
        for batch in saved.entries.chunks(BATCH) {
            for (old, (new, ending)) in batch.iter().zip(self.play(batch)?) {
                if old.text != new.text {
                    hangs += usize::from(matches!(ending, Ending::OutOfTime | Ending::Stalled));
                    changed.push((old, new));
                }
            }
            played += batch.len();
            if hangs >= MOST_DIFFS {
                break;
            }
        }
        if changed.is_empty() {
            return Ok((true, format!("The snapshot {shown} matches ({}).", runs_of(played))));
        }
        let rest = if played < saved.entries.len() {
            " The program hangs, so the rest were not played."
        } else {
            ""
        };
        let mut parts =
            vec![format!("The snapshot {shown} differs in {} of {}.{rest}", changed.len(), runs_of(played))];
        changed.truncate(MOST_DIFFS);
        parts.extend(changed.iter().map(|(old, new)| diff(old, new, ["snapshot", "now"])));
        let fresh: Vec<Entry> = changed.into_iter().map(|(_, new)| new).collect();
        parts.push(
            self.unrepeatable(&fresh)?.unwrap_or("If the change is meant, run again with --update.".into()),
        );
        Ok((false, parts.join("\n\n")))
    }
}

fn runs_of(count: usize) -> String {
    format!("{count} run{}", if count == 1 { "" } else { "s" })
}

fn diff(old: &Entry, new: &Entry, [left, right]: [&str; 2]) -> String {
    let name = &old.case.name;
    labelled(&old.text, &new.text, [&format!("{left}: {name}"), &format!("{right}: {name}")])
}
