//! Runs a submission in the sandbox.

use anyhow::Result;

use crate::model::transcript::{Transcript, Typist};
use crate::oracle;
use crate::play::executor::Executor;
use crate::sandbox::{Program, Runner, Setup};
use crate::submission::Player;
use crate::suite::Suite;
use crate::suite::case::Case;

pub struct Sandboxed<'a> {
    suite: &'a Suite,
    player: Player,
}

impl<'a> Sandboxed<'a> {
    pub fn new(suite: &'a Suite, runner: &Runner, program: &Program) -> Result<Self> {
        Ok(Self { suite, player: Player::new(program, runner, &suite.limits)? })
    }
}

impl Executor for Sandboxed<'_> {
    fn play(&self, case: &Case, entropy: Option<u64>, typist: Typist) -> Result<Transcript> {
        self.player.play(&Setup { entropy, ..oracle::setup(self.suite, case) }, typist)
    }

    fn fixes_entropy(&self) -> bool {
        self.player.fixes_entropy()
    }
}
