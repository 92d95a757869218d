//! Runs programs: the terminal, the limits and the sandbox.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::suite::limits::Limits;
use crate::transcript::{Ending, Input, Transcript};

/// The flags of every command that runs a program.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct SandboxArgs {}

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
}

/// What one case adds to a run.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub args: Vec<String>,
    /// Files to put in the fresh folder, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Called at each read with what was printed since the last. `None` stops the program.
pub type Typist<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Input>;

/// What a compiler or a build command did.
#[derive(Debug, Clone)]
pub struct Finished {
    pub output: Vec<u8>,
    pub ending: Ending,
}

/// What this machine offers. There is one for a whole command, shared by its threads.
#[derive(Debug)]
pub struct Runner {}

/// A program with its sandbox set up, to be played many times and from several threads.
#[derive(Debug)]
pub struct Ready {}

impl Runner {
    /// `secret` is what no program may read, wherever it lies.
    pub fn new(_args: &SandboxArgs, _secret: &[PathBuf]) -> Result<Self> {
        Ok(Self {})
    }

    /// A private folder that is removed when dropped, and when the harness is interrupted.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::tempdir()?)
    }

    pub fn prepare(&self, _program: &Program, _limits: &Limits) -> Result<Ready> {
        Ok(Ready {})
    }

    /// Runs a build step in `folder`, the one place where it can write.
    pub fn build(&self, _tool: &Program, _folder: &std::path::Path, _limits: &Limits) -> Result<Finished> {
        bail!("programs cannot be run yet")
    }
}

impl Ready {
    /// Plays one dialogue in a fresh folder. An error is the machine's, never the program's.
    pub fn play(&self, _setup: &Setup, _typist: Typist) -> Result<Transcript> {
        bail!("programs cannot be run yet")
    }
}
