//! A program that is ready to be played, with the paths of this machine kept out of what it prints.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use crate::model::limits::Limits;
use crate::model::transcript::{Transcript, Typist};
use crate::sandbox::{Program, Ready, Runner, Setup};
use crate::suite::values::is_script;

/// What a program's own path reads as, so that a usage message is the same for all programs and in every run.
const OWN_NAME: &[u8] = b"./program";

#[derive(Debug)]
pub struct Player {
    ready: Ready,
    fixes_entropy: bool,
    /// Paths, each with what is shown in its place.
    aliases: Vec<(Vec<u8>, &'static [u8])>,
}

impl Player {
    pub fn new(program: &Program, runner: &Runner, limits: &Limits) -> Result<Self> {
        let mut args = program.args.iter().map(Path::new);
        let script = args.find(|arg| arg.is_absolute() && arg.to_str().is_some_and(is_script));
        let bytes = |path: &Path| path.as_os_str().as_bytes().to_vec();
        let mut aliases = vec![(bytes(script.unwrap_or(&program.path)), OWN_NAME)];
        // A traceback names the modules beside a script too.
        let folder = program
            .source_folder
            .as_deref()
            .or(script.and_then(Path::parent))
            .filter(|folder| folder.parent().is_some());
        aliases.extend(folder.map(|folder| (bytes(&folder.join("")), b"./".as_slice())));
        // The sanitizers' report is read for its paths.
        aliases.retain(|_| !program.sanitized);
        Ok(Self { ready: runner.prepare(program, limits)?, fixes_entropy: program.fixes_entropy, aliases })
    }

    /// Whether [`Setup::entropy`] has its effect on this program.
    pub fn fixes_entropy(&self) -> bool {
        self.fixes_entropy
    }

    /// Once the submission's CPU time is used up, nothing is run, and the ending is `OverBudget`.
    pub fn play(&self, setup: &Setup, typist: Typist) -> Result<Transcript> {
        let mut transcript = self.ready.play(setup, typist)?;
        for exchange in transcript.exchanges.iter_mut().filter(|exchange| exchange.output.contains(&b'/')) {
            for (path, alias) in &self.aliases {
                exchange.output = replaced(&exchange.output, path, alias);
            }
        }
        Ok(transcript)
    }
}

fn replaced(mut text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    while let Some(at) = text.windows(old.len()).position(|window| window == old) {
        result.extend([&text[..at], new].concat());
        text = &text[at + old.len()..];
    }
    result.extend(text);
    result
}
