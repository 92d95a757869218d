//! An instructor's program as the reference. It runs in the same sandbox as a submission.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};

use super::Reference;
use super::draws::{self, Drawn, Draws};
use crate::model::ids::VariantId;
use crate::model::language::Language;
use crate::model::transcript::{Transcript, Typist};
use crate::sandbox::{Runner, Scratch, Setup};
use crate::submission::Player;
use crate::submission::{self, Built, Submission, Target};
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::values::Reference as Named;

/// A suite's programs, each built when it is first played.
#[derive(Debug, Default)]
pub struct Builds(Mutex<HashMap<String, Option<Arc<Prepared>>>>);

#[derive(Debug)]
struct Prepared {
    player: Player,
    /// Kept for the files that go when they are dropped.
    _files: (Submission, Option<Scratch>),
}

pub struct Process<'a> {
    pub suite: &'a Suite,
    pub runner: &'a Runner,
    pub builds: &'a Builds,
}

impl Reference for Process<'_> {
    fn play(&self, variants: &[VariantId], case: &Case, typist: Typist) -> Result<Transcript> {
        self.play_with_entropy(variants, case, None, typist)
    }

    fn play_with_entropy(
        &self,
        variants: &[VariantId],
        case: &Case,
        entropy: Option<u64>,
        typist: Typist,
    ) -> Result<Transcript> {
        let (named, setup) = self.start(variants, case)?;
        self.prepared(named, false)?
            .context("the reference is not built")?
            .player
            .play(&Setup { entropy, ..setup }, typist)
    }

    fn play_with_draws(
        &self,
        variants: &[VariantId],
        case: &Case,
        given: &Draws,
        typist: Typist,
    ) -> Result<Option<Drawn>> {
        let (named, mut setup) = self.start(variants, case)?;
        setup.files.push((draws::FILE.into(), given.file()));
        setup.entropy = Some(given.seed.into());
        self.prepared(named, true)?.map(|it| Ok(draws::read(it.player.play(&setup, typist)?))).transpose()
    }

    fn build(&self) -> Result<()> {
        let others = self.suite.variants.iter().filter_map(|variant| variant.reference.as_ref());
        self.suite.reference.iter().chain(others).try_for_each(|named| self.prepared(named, false).map(drop))
    }
}

impl Process<'_> {
    /// Which program plays these variants, and how it is started.
    fn start(&self, variants: &[VariantId], case: &Case) -> Result<(&Named, Setup)> {
        let suite = self.suite;
        let variants = || variants.iter().map(|&id| &suite[id]);
        let other = variants().find_map(|variant| variant.reference.as_ref());
        let flags = variants().filter(|variant| variant.reference.is_none() && !variant.default);
        let mut setup = setup(suite, case);
        setup.args.splice(0..0, flags.map(|variant| format!("--{}", variant.flag)));
        let needs = suite.needs.iter().filter(|name| !case.files.0.contains_key(*name));
        setup.files.extend(needs.filter_map(|name| Some((name.clone(), suite.file(name)?.to_vec()))));
        Ok((other.or(suite.reference.as_ref()).context("the suite has no reference")?, setup))
    }

    /// `None` if it is to take draws, and cannot: one with a `rand` of its own does not build with the harness's.
    fn prepared(&self, named: &Named, takes_draws: bool) -> Result<Option<Arc<Prepared>>> {
        let mut known = self.builds.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{named:?} {takes_draws}");
        if !known.contains_key(&key) {
            let prepared = match takes_draws {
                true => draws::with_supplier(self.suite, named).and_then(|(suite, main)| {
                    Process { suite: &suite, ..*self }.prepare(&Named::Source(main)).ok()
                }),
                // What is wrong with the reference is never the submission's fault, so the error's type is dropped.
                false => Some(
                    self.prepare(named)
                        .map_err(|error| anyhow!("the suite's reference cannot be run: {error:#}"))?,
                ),
            };
            known.insert(key.clone(), prepared.map(Arc::new));
        }
        Ok(known[&key].clone())
    }

    fn prepare(&self, reference: &Named) -> Result<Prepared> {
        let (built, folder) = match reference {
            Named::Source(file) => {
                // The further C files that it needs are built with it, as support files are.
                let mut own = self.suite.clone();
                own.build.languages.clear();
                own.build.support.extend(
                    own.needs
                        .iter()
                        .filter(|name| {
                            matches!(Language::of(name), Some(Language::C | Language::Cpp)) && *name != file
                        })
                        .cloned(),
                );
                (
                    submission::prepare_files(file.trim_start_matches("./"), &own.files, &own, self.runner)?,
                    None,
                )
            }
            Named::Command(words) => {
                let folder = unpack(self.suite, self.runner)?;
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
            Named::Game(game) => bail!("{game} is built in, and is played in memory"),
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
}

/// How any program is started for a case.
pub fn setup(suite: &Suite, case: &Case) -> Setup {
    let contents = |(name, own): (&String, &Option<String>)| {
        let bytes = own.as_ref().map(|text| text.as_bytes()).or_else(|| suite.file(name));
        (name.clone(), bytes.unwrap_or_default().to_vec())
    };
    let files = case.files.0.iter().map(contents).collect();
    let (args, outputs) = (case.args.to_vec(), case.outputs.clone());
    Setup { args, files, outputs, entropy: None, renews_limits: suite.game().is_some() }
}

/// Writes the suite's files out, since a built-in suite has no folder and any other's is kept secret.
pub fn unpack(suite: &Suite, runner: &Runner) -> Result<Scratch> {
    let folder = runner.scratch()?;
    for (name, bytes) in &suite.files {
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
