//! Hands a program to the judge for its kind of suite: a built-in game, or an outside reference.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};

use super::{Options, games};
use crate::judge::lesson::Lesson;
use crate::model::ids::CaseId;
use crate::model::transcript::{Input, Transcript};
use crate::oracle::{self, Builds, Reference};
use crate::play::cases::Examiner;
use crate::play::executor::Executor;
use crate::play::game;
use crate::play::key::{Key, Route};
use crate::report::cases::{explain, unfit};
use crate::report::results::{Judgement, judgement};
use crate::sandbox::Runner;
use crate::suite::Suite;

/// What is built and learnt from a suite's reference, when it is first needed. One serves a whole class.
#[derive(Debug, Default)]
pub struct References {
    pub builds: Builds,
    pub searches: game::Searches,
    key: Mutex<Option<Arc<Key>>>,
}

pub struct Judge<'a> {
    pub suite: &'a Suite,
    pub reference: Box<dyn Reference + 'a>,
    pub(super) options: &'a Options,
}

/// A case's first route, as the reference plays it under its default readings.
#[derive(Debug)]
pub struct Example {
    pub inputs: Vec<Input>,
    pub transcript: Transcript,
}

impl<'a> Judge<'a> {
    pub fn new(suite: &'a Suite, runner: &'a Runner, options: &'a Options) -> Self {
        Self { suite, reference: oracle::open(suite, runner, &options.references.builds), options }
    }

    pub fn examiner(&self) -> Examiner<'_> {
        let Options { compare, jobs, .. } = *self.options;
        Examiner { suite: self.suite, reference: &*self.reference, compare, jobs }
    }

    /// The answer key of an outside reference. It is an error if the reference fails one of its own cases or
    /// does not repeat.
    pub fn key(&self) -> Result<Option<Arc<Key>>> {
        let mut known = self.options.references.key.lock().unwrap_or_else(PoisonError::into_inner);
        if known.is_none() && !self.reference.is_stepped() && !self.suite.cases.is_empty() {
            match Key::new(&Examiner { compare: None, ..self.examiner() }, Route::all(self.suite))? {
                Ok(key) => *known = Some(Arc::new(key)),
                Err(why) => bail!(unfit(self.suite, &why, true).1),
            }
        }
        Ok(known.clone())
    }

    /// Takes a key that is already made.
    pub fn set_key(&self, key: Key) {
        *self.options.references.key.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(key));
    }

    pub fn judge(&self, program: &dyn Executor) -> Result<Judgement> {
        let suite = self.suite;
        if self.reference.is_stepped() {
            return games::judge(self, program);
        }
        let examination = match self.key()? {
            Some(key) => self.examiner().examine(&key, program)?,
            None => crate::model::verdict::Examination {
                cases: Vec::new(),
                variants: Vec::new(),
                notes: Vec::new(),
            },
        };
        Ok(judgement(suite, examination.map(|case, fault| explain(suite, case, &fault))))
    }

    /// `None` if the reference never gets to the case's situation.
    pub fn example(&self, case: CaseId) -> Result<Option<Example>> {
        let suite = self.suite;
        let variants = oracle::with_defaults(suite, Vec::new());
        if self.reference.is_stepped() {
            let Some(inputs) = game::example(self.examiner(), &suite[case])? else { return Ok(None) };
            let mut left = inputs.iter().cloned();
            let transcript = self.reference.play(&variants, &suite[case], &mut |_| left.next())?;
            return Ok(Some(Example { inputs, transcript }));
        }
        for route in Route::of(suite, case) {
            let run = route
                .read(suite, route.play(suite, |case, typist| self.reference.play(&variants, case, typist))?);
            if Lesson::of(suite, &[&suite[case]], &[&run]).runs[0].window.is_some() {
                let inputs = run.transcript.exchanges.iter().filter_map(|it| it.input.clone()).collect();
                return Ok(Some(Example { inputs, transcript: run.transcript }));
            }
        }
        Ok(None)
    }
}
