//! The bench that the judge asks for runs: real processes, in the sandbox.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use super::Sandboxed;
use crate::model::transcript::{Ending, Transcript, Typist};
use crate::old_judge::{self, Bench};
use crate::oracle::{self, Reference};
use crate::play::executor::Executor;
use crate::sandbox::{Program, Runner, Scratch};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Variant;

pub type References = oracle::Builds;

pub struct Stage<'a> {
    suite: &'a Suite,
    runner: &'a Runner,
    reference: Box<dyn Reference + 'a>,
    program: Option<Sandboxed<'a>>,
}

impl<'a> Stage<'a> {
    /// With no program, it can play only the reference.
    pub fn new(
        suite: &'a Suite,
        runner: &'a Runner,
        references: &'a References,
        program: Option<&Program>,
    ) -> Result<Self> {
        let program = program.map(|program| Sandboxed::new(suite, runner, program)).transpose()?;
        Ok(Self { suite, runner, reference: oracle::open(suite, runner, references), program })
    }

    pub fn build_references(&self) -> Result<()> {
        self.reference.build()
    }

    pub fn play_reference(&self, variants: &[&Variant], case: &Case, typist: Typist) -> Result<Transcript> {
        let ids: Vec<_> =
            variants.iter().filter_map(|variant| self.suite.variant_id(&variant.flag)).collect();
        self.reference.play(&ids, case, typist)
    }

    pub fn unpack(&self) -> Result<Scratch> {
        oracle::unpack(self.suite, self.runner)
    }
}

impl Bench for Stage<'_> {
    fn program(&self, case: &Case, typist: Typist) -> Result<Transcript> {
        self.program.as_ref().context("there is no program to play")?.play(case, None, typist)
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
