//! The C or C++ compiler: which one it is, and the flags that make it build a beginner's program as a course would.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};

use crate::model::language::Language;
use crate::model::transcript::Ending;
use crate::sandbox::{Finished, Program};
use crate::submission::language::{Site, installed};
use crate::suite::Suite;

/// The same language and the same behaviour, whatever a compiler's or a distribution's defaults are.
const STEADY: &[&str] = &[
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

/// For C and for C++, the first of `ZEROING` that the compiler has not refused.
static ZEROING_IN_USE: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

#[derive(Debug, Clone)]
pub struct Compiler {
    program: Program,
    is_cpp: bool,
}

impl Compiler {
    /// `$CC` or `$CXX`, or else the first usual name on the `PATH`.
    pub fn find(language: Language) -> Result<Self> {
        let is_cpp = language == Language::Cpp;
        let (variable, usual) =
            if is_cpp { ("CXX", ["c++", "g++", "clang++"]) } else { ("CC", ["cc", "gcc", "clang"]) };
        let setting = std::env::var(variable).unwrap_or_default();
        let mut words: Vec<&str> = setting.split_whitespace().collect();
        if Path::new(&setting).is_file() {
            words = vec![&setting];
        }
        // A compiler cache has nowhere to write in the sandbox.
        words.retain(|word| !word.ends_with("ccache"));
        let path = match words.first() {
            Some(name) => command(name).with_context(|| {
                format!("{variable} names the compiler {name}, which is not installed. Correct {variable}, or unset it")
            })?,
            None => usual.into_iter().find_map(command).with_context(|| {
                format!(
                    "no {language} compiler was found. Install one (Debian and Ubuntu: sudo apt install build-essential; \
                     macOS: xcode-select --install), or name it in {variable}"
                )
            })?,
        };
        let args = words.iter().skip(1).map(Into::into).collect();
        Ok(Self { program: Program { path, args, ..Program::default() }, is_cpp })
    }

    /// Runs the compiler in `folder` with the usual flags, the suite's, and then the job's.
    pub fn run(&self, job: &Job, folder: &Path, site: Site) -> Result<Finished> {
        let (libraries, options): (Vec<&str>, Vec<&str>) =
            self.own_flags(site.suite).partition(|flag| flag.starts_with("-l"));
        let strict = options.contains(&"-Werror") || options.contains(&"-pedantic-errors");
        let lenient = if strict || self.is_cpp { &[] } else { LENIENT };
        let (standard, language) = if self.is_cpp { ("-std=gnu++17", "c++") } else { ("-std=gnu17", "c") };
        let in_use = &ZEROING_IN_USE[usize::from(self.is_cpp)];
        loop {
            let zeroing =
                if job.objects.is_some() { in_use.load(Ordering::Relaxed) } else { ZEROING.len() - 1 };
            let mut args =
                [&[standard], STEADY, lenient, ZEROING[zeroing], &options, job.flags, &["-x", language]]
                    .concat();
            args.extend(job.inputs.iter().map(String::as_str));
            if let Some(objects) = job.objects {
                args.extend(["-x", "none"].into_iter().chain(objects.iter().map(String::as_str)));
                args.extend(libraries.iter().chain(&["-lm"]).chain(self.is_cpp.then_some(&"-pthread")));
            }
            let finished = site.run(&self.command(&args, folder), folder)?;
            if zeroing + 1 == ZEROING.len() || !refuses_zeroing(&finished) {
                return Ok(finished);
            }
            in_use.fetch_max(zeroing + 1, Ordering::Relaxed);
        }
    }

    /// The compiler with these arguments and none of the usual ones.
    pub fn command(&self, args: &[&str], folder: &Path) -> Program {
        let mut tool = self.program.clone();
        tool.args.extend(args.iter().map(Into::into));
        tool.env = vec![("LC_ALL".into(), "C".into()), ("TMPDIR".into(), folder.display().to_string())];
        tool
    }

    /// The suite's flags, less a standard of the other language.
    pub fn own_flags<'a>(&self, suite: &'a Suite) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_cpp = self.is_cpp;
        let flags = suite.build.flags.iter().map(String::as_str);
        flags.filter(move |flag| !flag.starts_with("-std=") || flag.contains("++") == is_cpp)
    }

    /// Whether it makes an unset variable 0. That is known once it has built something.
    pub fn zeroes(&self) -> bool {
        ZEROING_IN_USE[usize::from(self.is_cpp)].load(Ordering::Relaxed) + 1 < ZEROING.len()
    }

    pub fn describe(&self) -> String {
        let lack = ", which cannot make an unset variable 0, so such a program's marks can vary (GCC 12 can)";
        self.name() + if self.zeroes() { "" } else { lack }
    }

    /// `None` for one with arguments of its own.
    pub fn stamp(&self) -> Option<String> {
        super::stamp::of(&self.program.path).filter(|_| self.program.args.is_empty())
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
    /// What else to link, if it makes a program.
    pub objects: Option<&'a [String]>,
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
    installed(name).find(|path| {
        !path.canonicalize().is_ok_and(|real| real.ends_with("ccache") || real.ends_with("sccache"))
    })
}
