//! Runs programs: the terminal, the limits and the sandbox. `docs/sandbox.md` says what is promised.
//!
//! A [`Runner`] finds out once what the machine offers. A [`Ready`] works out once what a program needs,
//! and keeps a few workspaces (a folder, a terminal and the file rules around them) to play it in. `dialogue` is
//! the loop that watches one run. All that differs between systems is behind `system`.

mod access;
mod dialogue;
mod ending;
mod environment;
mod guess;
mod janitor;
mod launch;
mod layers;
mod ledger;
mod meter;
mod observed;
mod running;
mod runtimes;
mod scratch;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "macos.rs")]
mod system;
mod talk;
mod terminal;
mod user;
mod workspace;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::model::limits::Limits;
use crate::model::transcript::{Ending, Exchange, Input, Transcript, Typist};
use access::Access;
use layers::Fallback;
pub use layers::Layer;
use ledger::Tally;
pub use ledger::{Ledger, Record, Setup};
use meter::Budget;
pub use scratch::Scratch;
use system::System;
pub use user::is_open_to_all;
use workspace::Workspace;

/// The flags of every command that runs a program.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct SandboxArgs {
    /// Let programs read and run this file or folder too (may be repeated)
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    pub allow_read: Vec<PathBuf>,
    /// Refuse to run anything if this machine lacks a part of the sandbox
    #[arg(long, conflicts_with = "no_sandbox", help_heading = "Sandbox")]
    pub require_sandbox: bool,
    /// Run programs with all of your own rights; the limits still hold
    #[arg(long, help_heading = "Sandbox")]
    pub no_sandbox: bool,
}

/// Something that can be started.
#[derive(Debug, Clone, Default)]
pub struct Program {
    /// An absolute path.
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// Added to the clean environment.
    pub env: Vec<(String, String)>,
    /// Files and folders that it may read and run, beside the system's and its own.
    pub readable: Vec<PathBuf>,
    /// Built with the sanitizers, which need more room.
    pub sanitized: bool,
    /// It was linked with the harness's hooks, which flush its output on `SIGXCPU` and count its lines of input.
    pub has_hooks: bool,
    /// It prints the byte ENQ just before it reads. That is no part of its output.
    pub announces_reads: bool,
    /// [`Setup::entropy`] has its effect on it.
    pub fixes_entropy: bool,
    /// The scratch folder of the scripts that it runs, whose path must not show in a report.
    pub source_folder: Option<PathBuf>,
    /// The account that its runs are charged to. A reference has none.
    pub ledger: Option<Arc<Ledger>>,
}

/// What a compiler or a build command did.
#[derive(Debug, Clone)]
pub struct Finished {
    pub output: Vec<u8>,
    pub ending: Ending,
}

/// What this machine offers. There is one for a whole command, shared by its threads.
#[derive(Debug)]
pub struct Runner {
    references: Arc<Tally>,
    system: Arc<System>,
    allowed: Vec<PathBuf>,
    secret: Vec<PathBuf>,
}

/// A program with its sandbox set up, to be played many times and from several threads.
#[derive(Debug)]
pub struct Ready {
    references: Arc<Tally>,
    system: Arc<System>,
    program: Program,
    access: Access,
    budget: Budget,
    idle: Mutex<Vec<Workspace>>,
}

impl Runner {
    /// `secret` is what no program may read, wherever it lies.
    ///
    /// From here on Ctrl-C, `SIGTERM` and `SIGHUP` stop every thread at once, clean up, and end the
    /// harness by that signal. So no caller ever sees a run that was cut short.
    pub fn new(args: &SandboxArgs, secret: &[PathBuf]) -> Result<Self> {
        static WARNED: Once = Once::new();
        let runner = Self::quiet(args, secret)?;
        if let Some(gaps) = layers::gaps(&runner.layers()).filter(|_| !args.no_sandbox) {
            if args.require_sandbox {
                bail!("--require-sandbox was given, but on this machine {gaps}. `harness doctor` says more");
            }
            WARNED.call_once(|| {
                let advice = "Run only programs that you trust; `harness doctor` says more";
                let _ = writeln!(std::io::stderr(), "warning: on this machine {gaps}. {advice}.");
                for open in secret.iter().filter(|path| runner.changes_user() && is_open_to_all(path)) {
                    let open = open.display();
                    let _ = writeln!(
                        std::io::stderr(),
                        "warning: programs can read {open}. Close it with chmod go-rwx."
                    );
                }
            });
        }
        Ok(runner)
    }

    /// As [`Runner::new`], but a missing layer is left to the caller.
    pub fn quiet(args: &SandboxArgs, secret: &[PathBuf]) -> Result<Self> {
        let resolve = |path: &PathBuf| {
            path.canonicalize().with_context(|| format!("--allow-read {} cannot be used", path.display()))
        };
        let allowed = args.allow_read.iter().map(resolve).collect::<Result<_>>()?;
        let system = System::probe(!args.no_sandbox, Fallback::from_environment()?, janitor::get()?.root());
        Ok(Self { allowed, secret: secret.to_vec(), ..Self::on(system) })
    }

    fn on(system: System) -> Self {
        Self { system: Arc::new(system), references: Arc::default(), allowed: Vec::new(), secret: Vec::new() }
    }

    /// Whether programs run as another user than the harness.
    pub fn changes_user(&self) -> bool {
        self.system.changes_user()
    }

    /// A new account for one submission's runs, in a suite of so many `cases`.
    pub fn ledger(&self, limits: &Limits, cases: usize, keeps_all: bool) -> Arc<Ledger> {
        let limit = limits.submission_seconds.map(Duration::from_secs_f64);
        Arc::new(Ledger::new(limit, Arc::clone(&self.references), cases, keeps_all))
    }

    /// Each part of the sandbox, and whether it is in force.
    pub fn layers(&self) -> Vec<Layer> {
        self.system.layers()
    }

    /// How the harness learns that a program is waiting for input, in words.
    pub fn read_detection(&self) -> &'static str {
        self.system.read_detection()
    }

    /// Whether this system shows only that a program is asleep, and not that it reads.
    pub fn guesses_reads(&self) -> bool {
        self.read_detection() == guess::DESCRIPTION
    }

    /// A private folder that is removed when dropped, and when the harness is interrupted.
    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new()
    }

    pub fn prepare(&self, program: &Program, limits: &Limits) -> Result<Ready> {
        self.ready(program, Budget::for_run(limits, program.sanitized))
    }

    /// Runs a build step in `folder`, the one place where it can write. It comes from [`Runner::scratch`].
    pub fn build(&self, tool: &Program, folder: &Path, limits: &Limits) -> Result<Finished> {
        let ready = self.ready(tool, Budget::for_build(limits))?;
        let workspace = Workspace::around(folder, &ready)?;
        let (transcript, _) =
            dialogue::play(&ready, &workspace, &Setup::default(), &mut |_| Some(Input::End))?;
        scratch::mark_programs(folder);
        let output: Vec<_> = transcript.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
        Ok(Finished { ending: ending::of_build(transcript.ending, &output), output })
    }

    fn ready(&self, program: &Program, budget: Budget) -> Result<Ready> {
        self.system.admit(&program.path)?;
        Ok(Ready {
            references: Arc::clone(&self.references),
            system: Arc::clone(&self.system),
            program: program.clone(),
            access: Access::of(program, &self.allowed, &self.secret, janitor::get()?.root()),
            budget: Budget { cpu: budget.cpu * self.system.slowdown(), ..budget },
            idle: Mutex::default(),
        })
    }
}

impl Ready {
    /// Plays one dialogue in a fresh folder. An error is the machine's, never the program's.
    pub fn play(&self, setup: &Setup, typist: Typist) -> Result<Transcript> {
        let ledger = self.program.ledger.as_deref();
        if ledger.is_some_and(Ledger::is_spent) {
            return Ok(Transcript::new(
                vec![Exchange { input: None, output: Vec::new() }],
                Ending::OverBudget,
            ));
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let workspace = spare.map_or_else(|| Workspace::new(self), Ok)?;
        workspace.put_files(&setup.files)?;
        let (mut transcript, cpu) = dialogue::play(self, &workspace, setup, typist)?;
        let cpu = cpu / self.system.slowdown();
        match ledger {
            Some(ledger) => ledger.enter(setup, &transcript, cpu),
            None => self.references.add(cpu),
        }
        transcript.files = workspace.collect(&setup.outputs, self.budget.files);
        if workspace.make_fresh() {
            idle().push(workspace);
        }
        Ok(transcript)
    }
}

#[cfg(test)]
mod tests;
