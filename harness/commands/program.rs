//! The flags of the commands that take one program, and the way from them to a suite and a build.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::output;
use crate::sandbox::{Runner, SandboxArgs};
use crate::submission::{self, Built, Target};
use crate::suite::{MAIN, Suite};
use crate::{grading, parallel};

#[derive(Debug, clap::Args)]
pub struct ProgramArgs {
    /// An executable, a command, or a file or folder of C, C++, Java or Python
    #[arg(value_name = "PROGRAM")]
    program: PathBuf,

    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<OsString>,

    /// A built-in suite, or a suite's folder or file [default: recognised from what the program prints]
    #[arg(long, value_name = "NAME|PATH")]
    suite: Option<String>,

    /// How many cases to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

/// A program that is ready to be played, or its compile errors. What was built goes before the runner does.
pub struct Opened {
    pub built: Built,
    /// Empty if none was named and the program does not compile.
    pub suite: Suite,
    pub runner: Runner,
}

impl ProgramArgs {
    pub fn jobs(&self) -> usize {
        parallel::jobs(self.jobs)
    }

    /// The suite as the user named it.
    pub fn suite(&self) -> Option<&str> {
        self.suite.as_deref()
    }

    pub fn open(&self, sources: &[PathBuf]) -> Result<Opened> {
        let mut suite = self.suite().map(Suite::open).transpose()?.unwrap_or_default();
        let runner = Runner::new(&self.sandbox, &suite.folders)?;
        let target = Target {
            path: self.program.clone(),
            args: self.args.clone(),
            sources: sources.to_vec(),
            main: None,
        };
        let built = submission::prepare(&target, &suite, &runner)?;
        if let (None, Built::Ready(submission)) = (&self.suite, &built) {
            suite =
                grading::recognise(submission, &runner).map_err(|error| match Path::new(MAIN).is_file() {
                    true => anyhow!("{error:#}. For the suite in this folder, add `--suite .`"),
                    false => error,
                })?;
            output::tell(&format!(
                "This looks like {}. If it is not, name the assignment with --suite.",
                suite.name
            ));
        }
        Ok(Opened { built, suite, runner })
    }
}
