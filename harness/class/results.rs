//! Keeps each submission's report on disk as it comes. That lets a run go on where another stopped,
//! and keeps a class's reports out of memory.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::digest::{self, Digest};
use super::folder::{Folder, STATE};
use super::layout::Handin;
use crate::model::report::Report;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    version: u32,
    /// Covers the submission and all that graded it.
    key: String,
    report: R,
}

#[derive(Debug)]
pub struct Results<'a> {
    pub folder: &'a Folder,
    /// Changes with the suite, the harness and its settings.
    pub grader: &'a str,
}

impl Results<'_> {
    /// `None` if there is no report, it is out of date or it can't be read: grading again mends all three.
    /// `submission` names what was graded.
    pub fn get(&self, handin: &Handin, submission: &str) -> Option<Report> {
        let stored: Stored<Report> = serde_json::from_slice(&self.folder.read(&name(handin)).ok()??).ok()?;
        (stored.version == VERSION && stored.key == self.key(submission)).then_some(stored.report)
    }

    pub fn put(&self, handin: &Handin, submission: &str, report: &Report) -> Result<()> {
        let stored = Stored { version: VERSION, key: self.key(submission), report };
        self.folder.write(&name(handin), &serde_json::to_vec(&stored)?)
    }

    fn key(&self, submission: &str) -> String {
        digest::of([self.grader, submission])
    }
}

fn name(handin: &Handin) -> String {
    format!("{STATE}/reports/{}.json", digest::of([&handin.students[0].id]))
}

/// The digest of the running binary. A version number would miss a rebuild.
pub fn this_harness() -> Result<String> {
    let read = || -> io::Result<String> {
        let mut file = File::open(std::env::current_exe()?)?;
        let (mut digest, mut buffer) = (Digest::default(), vec![0; 1 << 16]);
        while let read @ 1.. = file.read(&mut buffer)? {
            digest.add(&buffer[..read]);
        }
        Ok(digest.finish())
    };
    read().context("cannot read the harness's own file, to see whether it has changed")
}
