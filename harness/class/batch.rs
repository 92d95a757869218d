//! Takes every submission through unpacking and grading, several at once, and lets none stop the others.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::decisions::Decisions;
use super::folder::is_full;
use super::layout::Handin;
use super::results::Results;
use super::sources;
use super::unpack::{Remarks, Unpacker};
use crate::model::report::Report;
use crate::parallel;
use crate::sandbox::Runner;
use crate::submission::Unusable;

/// After this many failures in a row, the machine is at fault and not a submission.
const FAILURES_IN_A_ROW: usize = 5;

const STOPPED: &str = "grading stopped, and the same command goes on from here once this is mended";

/// Grades the submission in a folder. The instructor may have said which of its files has the `main`.
pub type Grader<'a> = &'a (dyn Fn(&Path, Option<&str>) -> Result<Report> + Sync);

/// What became of one submission. Its report, if it has one, is in the `Results`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Done {
    pub fingerprint: String,
    pub remarks: Remarks,
    pub state: State,
    /// The paths of its files, in its folder of `sources`.
    pub files: Vec<String>,
    /// The file that the instructor had chosen when it was graded.
    pub main: Option<String>,
}

impl Done {
    /// Names what was graded.
    pub fn key(&self) -> String {
        format!("{} {}", self.fingerprint, self.main.as_deref().unwrap_or_default())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    #[default]
    Graded,
    /// An earlier run's report still holds.
    Unchanged,
    /// What was handed in can't be graded, for this reason.
    Unusable(String),
    /// The harness or the machine failed. The next run tries again.
    Failed(String),
}

pub struct Batch<'a> {
    pub unpacker: Unpacker<'a>,
    pub results: &'a Results<'a>,
    pub decisions: &'a Decisions,
    pub runner: &'a Runner,
    pub grade: Grader<'a>,
    pub jobs: usize,
}

impl Batch<'_> {
    /// Gives a `Done` for each submission, in their order, and calls `progress` after each.
    pub fn run(&self, handins: &[Handin], progress: &(dyn Fn() + Sync)) -> Result<Vec<Done>> {
        let (failures, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        let step = |handin: &Handin| {
            let done = self.one(handin)?;
            match &done.state {
                State::Failed(error) if failures.fetch_add(1, Relaxed) + 1 >= FAILURES_IN_A_ROW => {
                    return Err(anyhow!("{error}").context(STOPPED));
                }
                State::Graded | State::Unchanged => failures.store(0, Relaxed),
                State::Failed(_) | State::Unusable(_) => {}
            }
            progress();
            Ok(done)
        };
        let unless_stopped = |handin: &Handin| {
            (!stop.load(Relaxed)).then(|| step(handin).inspect_err(|_| stop.store(true, Relaxed)))
        };
        let all = parallel::map(handins, self.jobs, unless_stopped)
            .into_iter()
            .flatten()
            .collect::<Result<Vec<_>>>()?;
        if !all.iter().any(|done| matches!(done.state, State::Graded | State::Unchanged)) {
            for done in &all {
                if let State::Failed(error) = &done.state {
                    return Err(anyhow!("{error}").context(STOPPED));
                }
            }
        }
        Ok(all)
    }

    fn one(&self, handin: &Handin) -> Result<Done> {
        let scratch = self.runner.scratch().context(STOPPED)?;
        let unpacked = match self.unpacker.unpack(handin, scratch.path()) {
            Ok(unpacked) => unpacked,
            Err(error) if is_full(&error) => {
                let advice = "the disk for scratch files is full; free some space, or point TMPDIR elsewhere";
                return Err(anyhow!(error).context(advice).context(STOPPED));
            }
            Err(error) => {
                let state = State::Failed(format!("cannot unpack it: {error}"));
                return Ok(Done { state, ..Done::default() });
            }
        };
        let done = Done {
            files: sources::keep(self.results.folder, handin, scratch.path(), &unpacked.files)?,
            main: self
                .decisions
                .main(handin.students.iter().map(|student| student.id.as_str()))
                .map(String::from),
            fingerprint: unpacked.fingerprint,
            remarks: unpacked.remarks,
            ..Done::default()
        };
        let state = match unpacked.refusal {
            Some(reason) => State::Unusable(reason),
            None if self.results.get(handin, &done.key()).is_some() => State::Unchanged,
            None => {
                match catch_unwind(AssertUnwindSafe(|| (self.grade)(scratch.path(), done.main.as_deref()))) {
                    Ok(Ok(report)) => {
                        self.results.put(handin, &done.key(), &report)?;
                        State::Graded
                    }
                    Ok(Err(error)) => match error.downcast::<Unusable>() {
                        Ok(Unusable(reason)) => State::Unusable(reason),
                        Err(error) if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_full) => {
                            return Err(error.context("the disk is full").context(STOPPED));
                        }
                        Err(error) => State::Failed(format!("{error:#}")),
                    },
                    Err(_) => State::Failed("it crashed, which is a bug in the harness".into()),
                }
            }
        };
        Ok(Done { state, ..done })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::archive::download::Download;
    use crate::class::folder::Folder;
    use crate::class::layout::recognise;

    /// Does what the one file of a submission says.
    fn obey(folder: &Path, _: Option<&str>) -> Result<Report> {
        match std::fs::read_to_string(folder.join("a.c"))?.as_str() {
            "unusable" => Err(Unusable("no main".into()).into()),
            "fail" => Err(anyhow!("no compiler")),
            "panic" => panic!("on purpose"),
            _ => Ok(Report::default()),
        }
    }

    fn run(out: &Folder, grader: &str, sources: &[&str]) -> Result<Vec<State>> {
        let names: Vec<_> = (0..sources.len()).map(|index| format!("s{index}/a.c")).collect();
        let download = Download::of(&names.iter().map(String::as_str).zip(sources).collect::<Vec<_>>());
        let roster = recognise(&download);
        let unpacker = Unpacker { download: &download, layout: roster.layout, prefer: &[] };
        let results = Results { folder: out, grader };
        let done = Batch {
            unpacker,
            results: &results,
            decisions: &Decisions::default(),
            runner: &Runner::quiet(&Default::default(), &[])?,
            grade: &obey,
            jobs: 1,
        }
        .run(&roster.handins, &|| ())?;
        Ok(done.into_iter().map(|done| done.state).collect())
    }

    #[test]
    fn only_what_changed_is_graded_again() {
        let root = tempfile::tempdir().unwrap();
        let out = Folder::open(root.path()).unwrap();
        assert_eq!(run(&out, "1", &["a", "b"]).unwrap(), [State::Graded, State::Graded]);
        assert_eq!(run(&out, "1", &["a", "c"]).unwrap(), [State::Unchanged, State::Graded]);
        assert_eq!(run(&out, "2", &["a", "c"]).unwrap(), [State::Graded, State::Graded]);
    }

    #[test]
    fn one_failure_stops_nobody_and_a_broken_machine_stops_all() {
        let root = tempfile::tempdir().unwrap();
        let out = Folder::open(root.path()).unwrap();
        let states = run(&out, "1", &["fail", "panic", "unusable", "a"]).unwrap();
        assert!(matches!(
            states[..],
            [State::Failed(_), State::Failed(_), State::Unusable(_), State::Graded]
        ));
        for sources in [&["fail", "unusable"][..], &["a", "fail", "fail", "fail", "fail", "fail", "a"]] {
            assert!(format!("{:#}", run(&out, "1", sources).unwrap_err()).ends_with("no compiler"));
        }
    }
}
