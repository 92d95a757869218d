//! The C compiler: which one it is, and the flags that make it build a beginner's program as a course would.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};

use super::launch;
use crate::model::transcript::Ending;
use crate::sandbox::{Finished, Program, Runner};
use crate::suite::Suite;

/// The same language and the same behaviour, whatever a compiler's or a distribution's defaults are.
const STEADY: &[&str] = &[
    "-std=gnu17",
    "-O0",
    "-pipe",
    "-fcommon",
    "-fsigned-char",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    "-fdiagnostics-color=never",
];

/// What older compilers warn of, and GCC 14 and Clang 16 refuse.
const LENIENT: &[&str] = &[
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-type",
    "-Wno-return-mismatch",
    "-Wno-declaration-missing-parameter-type",
];

/// Ways to make an uninitialised variable 0 in every run, from today's compilers to those that have none.
const ZEROING: [&[&str]; 3] = [
    &["-ftrivial-auto-var-init=zero"],
    &[
        "-ftrivial-auto-var-init=zero",
        "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",
    ],
    &[],
];

/// The first of `ZEROING` that the compiler has not refused.
static ZEROING_IN_USE: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug, Clone)]
pub struct Compiler {
    program: Program,
}

impl Compiler {
    /// `$CC`, or else the first usual name on the `PATH`.
    pub fn find() -> Result<Self> {
        let setting = std::env::var("CC").unwrap_or_default();
        let mut words: Vec<&str> = setting.split_whitespace().collect();
        if Path::new(&setting).is_file() {
            words = vec![&setting];
        }
        // A compiler cache has nowhere to write in the sandbox.
        words.retain(|word| !word.ends_with("ccache"));
        let path = match words.first() {
            Some(name) => command(name).with_context(|| {
                format!("CC names the compiler {name}, which is not installed. Correct CC, or unset it")
            })?,
            None => ["cc", "gcc", "clang"].into_iter().find_map(command).context(
                "no C compiler was found. Install one (Debian and Ubuntu: sudo apt install build-essential; \
                 macOS: xcode-select --install), or name it in CC",
            )?,
        };
        let args = words.iter().skip(1).map(Into::into).collect();
        Ok(Self { program: Program { path, args, ..Program::default() } })
    }

    /// Runs the compiler in `folder` with the usual flags, the suite's, and then the job's.
    pub fn run(&self, job: &Job, folder: &Path, suite: &Suite, runner: &Runner) -> Result<Finished> {
        let own = &suite.build.flags;
        let strict = own.iter().any(|flag| flag == "-Werror" || flag == "-pedantic-errors");
        let (libraries, options): (Vec<&str>, Vec<&str>) =
            own.iter().map(String::as_str).partition(|flag| flag.starts_with("-l"));
        loop {
            let zeroing = if job.links { ZEROING_IN_USE.load(Ordering::Relaxed) } else { ZEROING.len() - 1 };
            let mut args = [STEADY, if strict { &[] } else { LENIENT }, ZEROING[zeroing], &options].concat();
            args.extend(job.flags.iter().chain(&["-x", "c"]));
            args.extend(job.inputs.iter().map(String::as_str));
            if job.links {
                args.extend(libraries.iter().chain(&["-lm"]));
            }
            let mut tool = self.program.clone();
            tool.args.extend(args.into_iter().map(Into::into));
            tool.env = vec![("LC_ALL".into(), "C".into()), ("TMPDIR".into(), folder.display().to_string())];
            let finished = runner.build(&tool, folder, &suite.limits)?;
            if zeroing + 1 == ZEROING.len() || !refuses_zeroing(&finished) {
                return Ok(finished);
            }
            ZEROING_IN_USE.fetch_max(zeroing + 1, Ordering::Relaxed);
        }
    }

    pub fn name(&self) -> String {
        self.program.path.display().to_string()
    }
}

/// One call of the compiler.
#[derive(Debug)]
pub struct Job<'a> {
    pub inputs: &'a [String],
    pub flags: &'a [&'a str],
    /// It makes a program.
    pub links: bool,
}

/// Only the driver's own complaint counts: a line about a source file could say anything.
fn refuses_zeroing(finished: &Finished) -> bool {
    let output = String::from_utf8_lossy(&finished.output);
    let Some((speaker, complaint)) = output.lines().next().and_then(|line| line.split_once(": error: "))
    else {
        return false;
    };
    let is_driver = !speaker.contains(':');
    finished.ending != Ending::Exited(0) && is_driver && complaint.contains("trivial-auto-var-init")
}

fn command(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    launch::on_path(name.as_ref()).find(|path| {
        !path.canonicalize().is_ok_and(|real| real.ends_with("ccache") || real.ends_with("sccache"))
    })
}
