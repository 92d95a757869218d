//! The bench that the judge asks for runs: real processes, in the sandbox.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail};

use super::game;
use super::player::Player;
use crate::model::transcript::{Ending, Transcript, Typist};
use crate::old_judge::{self, Bench};
use crate::sandbox::{Program, Runner, Scratch, Setup};
use crate::submission::{self, Built, Submission, Target};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Variant;
use crate::suite::values::Reference;

/// A suite's outside references, each built when it is first played. One serves a whole class.
#[derive(Debug, Default)]
pub struct References(Mutex<HashMap<String, Arc<Prepared>>>);

#[derive(Debug)]
struct Prepared {
    player: Player,
    /// Kept for the files that go when they are dropped.
    _files: (Submission, Option<Scratch>),
}

pub struct Stage<'a> {
    suite: &'a Suite,
    runner: &'a Runner,
    references: &'a References,
    program: Option<Player>,
}

impl<'a> Stage<'a> {
    /// With no program, it can play only the reference.
    pub fn new(
        suite: &'a Suite,
        runner: &'a Runner,
        references: &'a References,
        program: Option<&Program>,
    ) -> Result<Self> {
        let program = program.map(|program| Player::new(program, runner, &suite.limits)).transpose()?;
        Ok(Self { suite, runner, references, program })
    }

    /// Builds every outside reference now, and not when it is first played.
    pub fn build_references(&self) -> Result<()> {
        let others = self.suite.variants.iter().filter_map(|variant| variant.reference.as_ref());
        let outside = self.suite.reference.iter().filter(|_| self.suite.game().is_none());
        outside.chain(others).try_for_each(|reference| self.prepared(reference).map(drop))
    }

    /// Plays the reference as any program is played: however it ends, that is no error.
    pub fn play_reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript> {
        if let Some(game) = self.suite.game() {
            return game::play(game, variants, typist);
        }
        let other = variants.iter().find_map(|variant| variant.reference.as_ref());
        let reference = other.or(self.suite.reference.as_ref()).context("the suite has no reference")?;
        let flags = variants.iter().filter(|variant| variant.reference.is_none() && !variant.default);
        let mut setup = self.setup(case);
        setup.args.splice(0..0, flags.map(|variant| format!("--{}", variant.flag)));
        let needs = self.suite.needs.iter().filter(|name| !case.files.0.contains_key(*name));
        setup.files.extend(needs.filter_map(|name| Some((name.clone(), self.suite.file(name)?.to_vec()))));
        self.prepared(reference)?.player.play(&setup, typist)
    }

    fn setup(&self, case: &Case) -> Setup {
        let contents = |(name, own): (&String, &Option<String>)| {
            let bytes = own.as_ref().map(|text| text.as_bytes()).or_else(|| self.suite.file(name));
            (name.clone(), bytes.unwrap_or_default().to_vec())
        };
        Setup {
            args: case.args.to_vec(),
            files: case.files.0.iter().map(contents).collect(),
            ..Setup::default()
        }
    }

    fn prepared(&self, reference: &Reference) -> Result<Arc<Prepared>> {
        let mut known = self.references.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{reference:?}");
        if !known.contains_key(&key) {
            // What is wrong with the reference is never the submission's fault, so the error's type is dropped.
            let prepared = self
                .prepare(reference)
                .map_err(|error| anyhow!("the suite's reference cannot be run: {error:#}"))?;
            known.insert(key.clone(), Arc::new(prepared));
        }
        Ok(known[&key].clone())
    }

    fn prepare(&self, reference: &Reference) -> Result<Prepared> {
        let (built, folder) = match reference {
            Reference::Source(file) => {
                // The further C files that it needs are built with it, as support files are.
                let mut own = self.suite.clone();
                own.build
                    .support
                    .extend(own.needs.iter().filter(|name| name.ends_with(".c") && *name != file).cloned());
                (
                    submission::prepare_files(file.trim_start_matches("./"), &own.files, &own, self.runner)?,
                    None,
                )
            }
            Reference::Command(words) => {
                let folder = self.unpack()?;
                let word = |word: &String| match self.suite.file(word) {
                    Some(_) => folder.path().join(word).into_os_string(),
                    None => OsString::from(word),
                };
                let mut words = words.iter().map(word);
                let target = Target {
                    path: words.next().unwrap_or_default().into(),
                    args: words.collect(),
                    ..Target::default()
                };
                (submission::prepare(&target, self.suite, self.runner)?, Some(folder))
            }
            Reference::Game(game) => bail!("{game} is built in, and is played in memory"),
        };
        let mut submission = match built {
            Built::Ready(submission) => submission,
            Built::Failed(errors) => bail!("it does not compile:\n{errors}"),
        };
        submission.program.readable.extend(folder.as_ref().map(|folder| folder.path().to_owned()));
        Ok(Prepared {
            player: Player::new(&submission.program, self.runner, &self.suite.limits)?,
            _files: (submission, folder),
        })
    }

    /// Writes the suite's files out, since a built-in suite has no folder and any other's is kept secret.
    pub fn unpack(&self) -> Result<Scratch> {
        let folder = self.runner.scratch()?;
        for (name, bytes) in &self.suite.files {
            let path = folder.path().join(name);
            let write = || {
                fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
                fs::write(&path, bytes)?;
                fs::set_permissions(&path, fs::Permissions::from_mode(0o755))
            };
            write().with_context(|| format!("cannot copy {name} to a scratch folder"))?;
        }
        Ok(folder)
    }
}

impl Bench for Stage<'_> {
    fn program(&self, case: &Case, typist: Typist) -> Result<Transcript> {
        self.program.as_ref().context("there is no program to play")?.play(&self.setup(case), typist)
    }

    fn reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript> {
        let transcript = self.play_reference(variants, case, typist)?;
        // An interpreter's complaint about the reference must never become the expected output.
        if let (Ending::Exited(status @ 1..), [before @ .., last]) =
            (transcript.ending, &transcript.exchanges[..])
            && case.status.is_none()
            && (before.is_empty() && !case.stdin.is_empty() || ends_in_an_exception(&transcript))
            && variants.iter().all(|variant| variant.breaks.is_empty())
        {
            let name =
                if case.hidden { "a hidden case".into() } else { format!("the case \"{}\"", case.name) };
            let screen = old_judge::screen(std::slice::from_ref(last), false).join("\n");
            let printed = if case.hidden { String::new() } else { format!(" It printed:\n{screen}") };
            bail!(
                "in {name}, the suite's reference fails with status {status}. If it should, add `status = {status}`.{printed}"
            );
        }
        Ok(transcript)
    }
}

/// Whether a run ends as those of Python, Java and Node do when nothing catches an error.
pub fn ends_in_an_exception(transcript: &Transcript) -> bool {
    let last = transcript.exchanges.last().map(|last| old_judge::plain(&last.output)).unwrap_or_default();
    let signs = ["Traceback (most recent call last)", "Exception in thread", "\nNode.js v"];
    matches!(transcript.ending, Ending::Exited(1..)) && signs.iter().any(|sign| last.contains(sign))
}

/// Waits for the next second, so that a program which goes by the clock shows it when it is played again.
pub fn let_the_clock_tick() {
    // The clock that `time()` reads may lag by a scheduler's tick.
    const SECOND: Duration = Duration::from_millis(1020);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    std::thread::sleep(SECOND - Duration::from_nanos(now.subsec_nanos().into()));
}
