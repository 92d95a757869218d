//! Writes all that is in the output folder for people and scripts. It holds one report at a time.

mod chart;
mod feedback;
mod feedback_zip;
mod forms;
mod grades;
pub mod group;
pub mod index;
mod json;
pub mod listing;
mod navigation;
mod stubs;
pub mod student;
pub mod summary;
mod tally;

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use super::decisions::seen::Seen;
use super::decisions::{Decision, Decisions};
use super::folder::{
    self, FEEDBACK, FEEDBACK_ZIP, Folder, GRADEBOOK, GRADES, INDEX, PAGES, RESULTS, SOURCES, STATE, UPLOAD,
};
use super::gradebook::Gradebook;
use super::layout::{Late, Student};
use super::mark::Row;
use super::marked::Class;
use super::saved::Saved;
use super::{digest, groups, one_line};
use crate::parallel;

/// Says which grading and which decisions the files follow. It is empty while they are being written.
const FOLLOWED: &str = ".harness/followed";

/// Where a page is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// From the folder.
    Offline,
    /// By `harness review`, with forms.
    Live,
}

/// A class, and what was last written of it.
#[derive(Debug)]
pub struct Outputs {
    pub class: Class,
    gradebook: Option<Gradebook>,
    /// The digest of what grading saved.
    graded: String,
    written: Vec<Written>,
}

/// A student's lines in the files of the whole class.
#[derive(Debug, Clone, Default)]
struct Written {
    /// The digest of the decisions that they follow from.
    decisions: String,
    csv: Vec<u8>,
    json: String,
}

impl Outputs {
    /// Applies the decisions in `text`, and writes every file.
    pub fn write(out: &Folder, saved: Saved, text: &str) -> Result<Self> {
        let mut outputs = Self::new(out, saved)?;
        outputs.follow(out, text, true)?;
        Ok(outputs)
    }

    /// As [`Self::write`] for a class that was graded earlier. The students' own files take most of the time,
    /// so they are left alone if they already follow these decisions.
    pub fn resume(out: &Folder, text: &str) -> Result<Self> {
        let mut outputs = Self::new(out, Saved::read(out)?)?;
        let is_current = out.read(FOLLOWED)?.is_some_and(|stamp| stamp == outputs.stamp(text).as_bytes());
        outputs.follow(out, text, !is_current)?;
        Ok(outputs)
    }

    /// Follows a change of the decisions. Only the students whom it touches are marked again.
    pub fn update(&mut self, out: &Folder, text: &str) -> Result<()> {
        self.follow(out, text, true)
    }

    fn new(out: &Folder, saved: Saved) -> Result<Self> {
        let (gradebook, graded) = (saved.gradebook(out)?, digest::of([serde_json::to_string(&saved)?]));
        let class = Class::new(saved);
        Ok(Self { written: vec![Written::default(); class.rows.len()], class, gradebook, graded })
    }

    fn stamp(&self, text: &str) -> String {
        digest::of([&self.graded, text])
    }

    fn follow(&mut self, out: &Folder, text: &str, with_own_files: bool) -> Result<()> {
        let (mut decisions, mut seen) =
            (Decisions::parse(out, text, &self.class.saved.blank)?, Seen::read(out)?);
        for (index, (_, student)) in self.class.students.iter().enumerate() {
            seen.date(&mut decisions, &student.id, &self.class.submission(index).1.fingerprint);
        }
        self.class.decisions = decisions;
        out.write(FOLLOWED, b"")?;
        let is_touched =
            |&index: &usize| self.written[index].decisions != self.decisions_of(&self.class.rows[index]);
        let touched: Vec<_> = (0..self.written.len()).filter(is_touched).collect();
        // If this fails halfway, they are all written again, even if the decision is then undone.
        touched.iter().for_each(|&index| self.written[index].decisions.clear());
        let marked =
            parallel::map(&touched, parallel::jobs(None), |&index| self.student(out, index, with_own_files));
        for (index, marked) in touched.into_iter().zip(marked) {
            (self.class.rows[index], self.written[index]) = marked?;
        }
        self.sum_up(out)?;
        self.publish(out)?;
        seen.write(out)?;
        out.write(FOLLOWED, self.stamp(text).as_bytes())
    }

    /// Starts `decisions.toml` with a table for each open point, and removes what is left of earlier runs.
    pub fn finish_grading(&self, out: &Folder) -> Result<()> {
        Seen::read(out)?.offer(out, &stubs::file(&self.class))?;
        remove_leftovers(out, &self.class)
    }

    fn decisions_of(&self, row: &Row) -> String {
        let decisions = &self.class.decisions;
        let shared = row.bugs.iter().flat_map(|bug| decisions.of_group(&bug.id));
        // Only the reasons to review name a decision's line.
        let shown =
            |it: &Decision| Decision { line: if row.review.is_empty() { 0 } else { it.line }, ..it.clone() };
        let all =
            decisions.of_student(&row.student.id).iter().chain(shared).map(|it| format!("{:?}", shown(it)));
        digest::of(all.chain([format!("{:?}", decisions.late)]))
    }

    fn student(&self, out: &Folder, index: usize, with_own_files: bool) -> Result<(Row, Written)> {
        let (class, full) = (&self.class, self.class.max_score());
        let mark = class.mark(out, index)?;
        if with_own_files {
            out.write(&feedback_file(&mark.row.student), feedback::render(&mark, full).as_bytes())?;
            let page = student::render(out, class, index, &mark, Mode::Offline, false);
            out.write(&page_file(&mark.row.student), page.as_bytes())?;
        }
        let (csv, json) =
            (grades::row(&class.saved.blank, &mark)?, json::student(&mark, class.submission(index)));
        let has_comments = self.gradebook.as_ref().is_some_and(Gradebook::has_comments);
        let in_short = if has_comments { feedback::in_short(&mark, full) } else { String::new() };
        let written = Written { decisions: self.decisions_of(&mark.row), csv, json };
        Ok((Row { in_short, ..mark.row }, written))
    }

    fn sum_up(&mut self, out: &Folder) -> Result<()> {
        let class = &mut self.class;
        class.groups = groups::gather(class.rows.iter().map(|row| &row.bugs[..]));
        let undecided = class.saved.gradebook.as_ref().and_then(|flags| flags.undecided);
        let fill = |gradebook: &Gradebook| gradebook.fill(class.saved.layout, &class.rows, undecided);
        class.gradebook = self.gradebook.as_ref().map(fill).transpose()?;
        let has_idle_rule = class.decisions.late.is_some()
            && !class.saved.knows_lateness
            && class.rows.iter().all(|row| row.late == Late::No);
        let late = has_idle_rule.then(|| {
            "There is a late rule, but nothing says what is late. Give --due, or Moodle's worksheet.".into()
        });
        let old = [GRADEBOOK, UPLOAD]
            .into_iter()
            .filter(|name| self.gradebook.is_none() && out.path(name).exists());
        let old = old.map(|it| {
            format!("{it} is from an earlier run. Give --gradebook to bring it up to date, or delete it.")
        });
        let warnings = class
            .decisions
            .warnings
            .iter()
            .cloned()
            .chain(class.unused_decisions())
            .chain(class.saved.warnings.clone())
            .chain(late)
            .chain(old);
        class.warnings = warnings.map(|text| one_line(&text)).collect();
        Ok(())
    }

    fn publish(&self, out: &Folder) -> Result<()> {
        let class = &self.class;
        let (mut csv, mut json) = (out.draft(GRADES)?, out.draft(RESULTS)?);
        csv.add(&grades::header(&class.saved.blank)?)?;
        json.add(json::start(class).as_bytes())?;
        for (index, written) in self.written.iter().enumerate() {
            csv.add(&written.csv)?;
            json.add(if index == 0 { b"\n" } else { b",\n" })?;
            json.add(written.json.as_bytes())?;
        }
        json.add(json::end(class).as_bytes())?;
        let (page, archive) = (index::render(class, Mode::Offline), feedback_zip::render(out, class)?);
        let others = [
            (INDEX, Some(page.as_bytes())),
            (FEEDBACK_ZIP, archive.as_deref()),
            (GRADEBOOK, class.gradebook.as_ref().map(|filled| &filled.copy[..])),
            (UPLOAD, class.gradebook.as_ref().map(|filled| &filled.upload[..])),
        ];
        let mut drafts = vec![csv, json];
        for (name, bytes) in others.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))) {
            let mut draft = out.draft(name)?;
            draft.add(bytes)?;
            drafts.push(draft);
        }
        folder::publish(drafts)
    }
}

pub fn feedback_file(student: &Student) -> String {
    format!("{FEEDBACK}/{}.txt", student.slug)
}

pub fn page_file(student: &Student) -> String {
    format!("{PAGES}/{}.html", student.slug)
}

/// Removes the files of students who have left the download. Only files that a run wrote are removed.
fn remove_leftovers(out: &Folder, class: &Class) -> Result<()> {
    let list = format!("{STATE}/students.txt");
    let slugs: Vec<_> = class.students.iter().map(|(_, student)| student.slug.as_str()).collect();
    // On a Mac, a name that only changed its case is still the same file.
    let current: HashSet<_> = slugs.iter().map(|slug| slug.to_lowercase()).collect();
    for slug in String::from_utf8_lossy(&out.read(&list)?.unwrap_or_default()).lines() {
        if !current.contains(&slug.to_lowercase()) && !slug.is_empty() && !slug.contains(['/', '.']) {
            let gone = Student { slug: slug.into(), ..Student::default() };
            let _ = [feedback_file(&gone), page_file(&gone)].map(|name| fs::remove_file(out.path(&name)));
            let _ = fs::remove_dir_all(out.path(SOURCES).join(slug));
        }
    }
    out.write(&list, slugs.join("\n").as_bytes())
}
