//! The instructor's own points and comments. Once they have edited the file, the harness only reads it.

mod parse;
pub mod stubs;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::folder::{Folder, STATE};
use super::layout::Student;
use super::{decode, digest};
use crate::suite::Suite;

pub const FILE: &str = "decisions.toml";
const MEMORY_VERSION: u32 = 1;

/// One decision for one student.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Decision {
    #[serde(skip)]
    pub student: String,
    /// Without one, the points are the whole score.
    pub rule: Option<String>,
    pub points: Option<f64>,
    pub comment: String,
    /// The fingerprint of the submission that it was made for.
    #[serde(skip)]
    pub submission: Option<String>,
    #[serde(skip)]
    pub line: usize,
    /// The submission has changed since.
    pub stale: bool,
}

/// What the last run saw. It dates a decision that does not name its submission.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Memory {
    version: u32,
    /// Each student's fingerprint.
    submissions: BTreeMap<String, String>,
    /// By the digest of a decision, the fingerprint that its student had when it was made.
    decisions: BTreeMap<String, String>,
    /// The digest of the file as the harness last wrote it.
    written: String,
}

#[derive(Debug)]
pub struct Decisions {
    /// Those that `take` has not handed out yet, by student.
    waiting: BTreeMap<String, Vec<Decision>>,
    memory: Memory,
}

impl Decisions {
    pub fn read(out: &Folder, suite: &Suite) -> Result<Self> {
        let text = decode::text(&out.read(FILE)?.unwrap_or_default());
        let rules: Vec<_> = suite.rules.iter().map(|rule| (rule.id.as_str(), rule.points)).collect();
        let mut waiting: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for decision in parse::parse(&text, &rules).with_context(|| out.path(FILE).display().to_string())? {
            waiting.entry(decision.student.clone()).or_default().push(decision);
        }
        let memory =
            out.read(&memory_file())?.and_then(|bytes| serde_json::from_slice::<Memory>(&bytes).ok());
        Ok(Self {
            waiting,
            memory: memory.filter(|memory| memory.version == MEMORY_VERSION).unwrap_or_default(),
        })
    }

    /// A student's decisions, each marked if it was made for another submission than this one.
    pub fn take(&mut self, student: &Student, fingerprint: &str) -> Vec<Decision> {
        let last_seen = self.memory.submissions.insert(student.id.clone(), fingerprint.into());
        let mut decisions = self.waiting.remove(&student.id).unwrap_or_default();
        for decision in &mut decisions {
            let points = decision.points.map(|points| points.to_string()).unwrap_or_default();
            let key = digest::of([&student.id, decision.rule.as_deref().unwrap_or(""), &points]);
            let first_seen = self.memory.decisions.entry(key);
            let first_seen = first_seen.or_insert_with(|| last_seen.clone().unwrap_or(fingerprint.into()));
            decision.stale = decision.submission.as_ref().unwrap_or(first_seen) != fingerprint;
        }
        decisions
    }

    /// A sentence for each decision that no student took.
    pub fn unused(&self) -> Vec<String> {
        let unused = |decision: &Decision| {
            let (line, student) = (decision.line, &decision.student);
            format!("{FILE}, line {line}, was not used: no `student` in grades.csv is \"{student}\".")
        };
        self.waiting.values().flatten().map(unused).collect()
    }

    /// Writes the file anew with these stubs, unless someone has edited it.
    pub fn save(mut self, out: &Folder, stubs: &str) -> Result<()> {
        let is_ours = |bytes: Vec<u8>| digest::of([decode::text(&bytes)]) == self.memory.written;
        if out.read(FILE)?.is_none_or(is_ours) {
            let text = format!("{}{stubs}", stubs::HEADER);
            out.write(FILE, text.as_bytes())?;
            self.memory.written = digest::of([text]);
        }
        self.memory.version = MEMORY_VERSION;
        out.write(&memory_file(), &serde_json::to_vec(&self.memory)?)
    }
}

fn memory_file() -> String {
    format!("{STATE}/seen.json")
}
