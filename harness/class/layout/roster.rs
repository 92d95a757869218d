//! Who handed in what, in one form for every system.

use std::collections::HashSet;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::Layout;
use crate::class::time::Moment;
use crate::class::{digest, one_line};

#[derive(Debug, Clone, Default)]
pub struct Roster {
    pub layout: Layout,
    pub handins: Vec<Handin>,
    /// Files of the download that belong to no student.
    pub strays: Vec<String>,
}

/// The attempt that counts, of one student or one group.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Handin {
    /// Never empty.
    pub students: Vec<Student>,
    /// Entries of the download, oldest first, each with the path that its student gave it.
    #[serde(skip)]
    pub files: Vec<(usize, String)>,
    pub late: Late,
    #[serde(skip)]
    pub time: Option<Moment>,
    /// Canvas's id of one of the files, by which it finds the student for their feedback.
    pub attachment: Option<u64>,
    /// What was chosen or left out, for the instructor to know.
    pub notes: Vec<String>,
    /// What the instructor has to check, whatever the score.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Late {
    #[default]
    No,
    /// Late, and the site does not say by how much.
    Unmeasured,
    /// A day counts once it has begun. Never 0.
    Days(u32),
}

impl Late {
    pub fn by(days: u32) -> Self {
        if days == 0 { Self::No } else { Self::Days(days) }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// Unique in the class, and the same in the next download.
    pub id: String,
    pub name: String,
    /// Other things that a gradebook may know them by: a login, an address.
    pub aliases: Vec<String>,
    /// The stem of their files in the output.
    pub slug: String,
}

impl Student {
    pub fn new(id: &str, name: &str) -> Self {
        Self { id: id.into(), name: name.into(), ..Self::default() }
    }

    /// `Ada Example (123)`, which tells apart two students of one name.
    pub fn label(&self) -> String {
        if self.name == self.id { self.id.clone() } else { format!("{} ({})", self.name, self.id) }
    }
}

impl Handin {
    pub fn of(student: Student) -> Self {
        Self { students: vec![student], ..Self::default() }
    }

    pub fn note_attempts(&mut self, attempts: usize) {
        if attempts > 1 {
            self.notes.push(format!("This is the latest of {attempts} attempts."));
        }
    }
}

impl Roster {
    pub fn students(&self) -> impl Iterator<Item = &Student> {
        self.handins.iter().flat_map(|handin| &handin.students)
    }

    /// Marks what came in after the deadline.
    pub fn mark_late(&mut self, due: Moment) -> Result<()> {
        if !matches!(self.layout, Layout::Blackboard | Layout::Brightspace | Layout::Gradescope) {
            bail!(
                "--due needs the times of a Blackboard, Brightspace or Gradescope download, and this is {}. \
                 Leave it out: Canvas marks late work in its download, and Moodle in the worksheet for --gradebook",
                self.layout.describe()
            );
        }
        for handin in &mut self.handins {
            match handin.time.map(|time| time.days_after(due)) {
                Some(Some(days)) => handin.late = Late::by(days),
                Some(None) => {
                    bail!("--due needs a time zone for this download, as in 2025-03-14T23:59-05:00")
                }
                None => handin.doubts.push("The download does not say when this was handed in.".into()),
            }
        }
        Ok(())
    }

    /// Sorts by name, makes names safe to show, and makes ids and file names unique.
    pub(super) fn tidied(mut self) -> Self {
        self.handins.sort_by_cached_key(|handin| {
            (handin.students[0].name.to_lowercase(), handin.students[0].id.clone())
        });
        let (mut ids, mut slugs) = (HashSet::new(), HashSet::new());
        for handin in &mut self.handins {
            for student in &mut handin.students {
                student.name = one_line(&student.name);
                let id = one_line(&student.id);
                student.id = unused(&id, |id| ids.insert(id.to_string()));
                if student.id != id {
                    handin.doubts.push(format!("Another submission has the id {id} too."));
                }
                student.slug = unused(&slug(student), |slug| slugs.insert(slug.to_lowercase()));
            }
        }
        self.strays = self.strays.iter().map(|stray| one_line(stray)).collect();
        self
    }
}

fn unused(wanted: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.to_string()).chain(numbered).find(|name| claim(name)).unwrap_or_default()
}

/// A file name that any system takes, and that needs no escaping in a link.
fn slug(student: &Student) -> String {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join("-");
        joined[..joined.floor_char_boundary(80)].to_string()
    };
    let (name, id) = (words(&student.name), words(&student.id));
    match () {
        () if id.is_empty() => digest::of([&student.id]),
        () if id.ends_with(&name) => id,
        () => format!("{name}-{id}"),
    }
}
