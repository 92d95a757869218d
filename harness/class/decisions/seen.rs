//! What the last run saw. It dates a decision that does not name its submission, and tells whether anyone
//! has edited the file.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Decisions, FILE, Who};
use crate::class::digest;
use crate::class::folder::Folder;

const OWN_FILE: &str = ".harness/seen.json";
const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    version: u32,
    /// Each student's fingerprint.
    submissions: BTreeMap<String, String>,
    /// By the digest of a decision, the fingerprint that its student had when it was made.
    decisions: BTreeMap<String, String>,
    /// The digest of the file as `harness grade` last wrote it.
    written: String,
}

impl Seen {
    pub fn read(out: &Folder) -> Result<Self> {
        let seen = out.read(OWN_FILE)?.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        Ok(seen
            .filter(|seen| seen.version == VERSION)
            .unwrap_or(Self { version: VERSION, ..Self::default() }))
    }

    pub fn write(&self, out: &Folder) -> Result<()> {
        out.write(OWN_FILE, &serde_json::to_vec(self)?)
    }

    /// Marks each of a student's decisions that was made for another submission than this one.
    pub fn date(&mut self, decisions: &mut Decisions, student: &str, fingerprint: &str) {
        let last_seen = self.submissions.insert(student.into(), fingerprint.into());
        for decision in decisions.made.get_mut(&Who::Student(student.into())).into_iter().flatten() {
            let points = decision.points.map(|points| points.to_string()).unwrap_or_default();
            let first_seen = self.decisions.entry(digest::of([student, &decision.rules.join(" "), &points]));
            let first_seen = first_seen.or_insert_with(|| last_seen.clone().unwrap_or(fingerprint.into()));
            decision.stale = decision.submission.as_ref().unwrap_or(first_seen) != fingerprint;
        }
    }

    /// Writes the decisions file anew, unless someone has edited it.
    pub fn offer(&mut self, out: &Folder, text: &str) -> Result<()> {
        if !out.path(FILE).exists() || digest::of([Decisions::text(out)?]) == self.written {
            out.write(FILE, text.as_bytes())?;
            self.written = digest::of([text]);
        }
        self.write(out)
    }
}
