//! What the server shows and saves. The folder is locked only while a request is answered, so that
//! `harness grade` and an editor can be used meanwhile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::class::decisions::edit::{self, Fields, Subject};
use crate::class::decisions::{self, Decisions};
use crate::class::folder::{self, FEEDBACK_ZIP, Folder, GRADEBOOK, GRADES, INDEX, STATE, UPLOAD};
use crate::class::pages::{self, Mode, Outputs, listing};
use crate::class::saved;
use crate::class::sources;
use crate::model::decode::decode;

pub struct Session {
    root: PathBuf,
    outputs: Outputs,
    /// When the class was graded.
    graded: Option<SystemTime>,
    /// The decisions that `outputs` follows. `None` after a failure to write them.
    applied: Option<String>,
}

pub enum Content {
    Page(String),
    /// With its media type.
    File(&'static str, Vec<u8>),
}

/// A form's new values, and those that it showed before.
#[derive(Debug, Deserialize)]
pub struct Change {
    subject: Subject,
    was: Fields,
    now: Fields,
}

/// A change that is in `decisions.toml`.
#[derive(Debug, Serialize)]
pub struct Stored {
    now: Fields,
    /// Why the other files do not follow it yet.
    problem: Option<String>,
}

/// Why nothing was saved.
pub enum Refusal {
    Conflict(&'static str),
    Invalid(anyhow::Error),
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

impl Session {
    pub fn open(root: &Path) -> Result<Self> {
        let shown = root.display();
        ensure!(
            root.join(STATE).is_dir(),
            "{shown} holds no graded class. Give the --out folder of `harness grade`"
        );
        let out = Folder::open(root)?;
        let text = Decisions::text(&out)?;
        let outputs = Outputs::resume(&out, &text)?;
        Ok(Self { root: root.canonicalize()?, outputs, graded: graded(root), applied: Some(text) })
    }

    /// `None` if `path` names nothing of this class.
    pub fn show(&mut self, path: &str, query: &HashMap<String, String>) -> Result<Option<Content>> {
        let (out, _) = self.catch_up()?;
        let class = &self.outputs.class;
        let student = class.students.iter().position(|(_, student)| pages::page_file(student) == path);
        let group = class.groups.iter().position(|group| path.strip_prefix("groups/") == Some(&group.bug.id));
        let page = match (student, group) {
            _ if path.is_empty() || path == INDEX => pages::index::render(class, Mode::Live),
            (Some(index), _) => {
                let mark = class.mark(&out, index)?;
                pages::student::render(&out, class, index, &mark, Mode::Live, query.contains_key("list"))
            }
            (_, Some(index)) => {
                let example = query.get("example").and_then(|number| number.parse().ok());
                pages::group::render(&out, class, index, example.unwrap_or(0))?
            }
            _ => return Ok(self.file(&out, path)),
        };
        Ok(Some(Content::Page(page)))
    }

    pub fn decide(&mut self, change: &Change) -> Result<Stored, Refusal> {
        const EDITED: &str =
            "This was changed elsewhere since the page was loaded. Reload the page to see how.";
        let (out, text) = self.catch_up()?;
        let class = &self.outputs.class;
        if edit::fields(&class.decisions, &change.subject) != change.was {
            return Err(Refusal::Conflict(EDITED));
        }
        let edited = edit::apply(&text, &change.subject, &change.now).map_err(Refusal::Invalid)?;
        let checked = Decisions::parse(&out, &edited, &class.saved.blank);
        let decisions =
            checked.map_err(|error| Refusal::Invalid(anyhow::anyhow!("{}", error.root_cause())))?;
        let mut draft = out.draft(decisions::FILE)?;
        draft.add(edited.as_bytes())?;
        draft.sync()?;
        // An editor takes no lock, so the file is read once more at the last moment.
        if Decisions::text(&out)? != text {
            return Err(Refusal::Conflict(EDITED));
        }
        folder::publish(vec![draft])?;
        let problem = self.apply(&out, edited).err().map(|error| format!("{error:#}"));
        Ok(Stored { now: edit::fields(&decisions, &change.subject), problem })
    }

    /// Locks the folder, follows a regrade or an edit by hand, and gives the text of the decisions.
    fn catch_up(&mut self) -> Result<(Folder, String)> {
        ensure!(self.root.join(STATE).is_dir(), "{} has been moved or deleted", self.root.display());
        let out = Folder::open(&self.root)?;
        let text = Decisions::text(&out)?;
        if graded(&self.root) != self.graded {
            self.outputs = Outputs::resume(&out, &text)?;
            (self.graded, self.applied) = (graded(&self.root), Some(text.clone()));
        } else if self.applied.as_ref() != Some(&text) {
            self.apply(&out, text.clone())?;
        }
        Ok((out, text))
    }

    fn apply(&mut self, out: &Folder, text: String) -> Result<()> {
        self.applied = None;
        self.outputs.update(out, &text).context("the scores can't be brought up to date")?;
        self.applied = Some(text);
        Ok(())
    }

    /// Only files that the class names are served.
    fn file(&self, out: &Folder, path: &str) -> Option<Content> {
        let class = &self.outputs.class;
        let is_download = [GRADES, GRADEBOOK, UPLOAD, FEEDBACK_ZIP].contains(&path);
        let is_feedback = class.students.iter().any(|(_, student)| pages::feedback_file(student) == path);
        let is_source = class.saved.submissions.iter().any(|(handin, done)| {
            let name = path.strip_prefix(&format!("{}/", sources::folder_of(handin)));
            name.is_some_and(|name| done.files.iter().any(|file| file == name))
        });
        let bytes = (is_download || is_feedback || is_source).then(|| out.read_inside(path, u64::MAX))??;
        let is_binary = || {
            is_download || path.ends_with(".rtf") || decode(&bytes[..bytes.len().min(4096)]).0.contains('\0')
        };
        Some(match listing::media_type(path) {
            Some(media_type) => Content::File(media_type, bytes),
            None if is_binary() => Content::File("application/octet-stream", bytes),
            None => Content::File("text/plain; charset=utf-8", decode(&bytes).0.into_bytes()),
        })
    }
}

fn graded(root: &Path) -> Option<SystemTime> {
    // The gradebook's copy can change by itself.
    [saved::FILE, saved::GRADEBOOK]
        .iter()
        .filter_map(|name| root.join(name).metadata().ok()?.modified().ok())
        .max()
}
