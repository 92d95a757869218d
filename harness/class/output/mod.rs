//! Writes all that a run leaves in the output folder. It holds one report at a time.

mod feedback;
mod grades;
mod index;
mod json;
mod student_page;
pub mod summary;
mod tally;

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result};

use self::tally::Tally;
use super::batch::{Done, State};
use super::decisions::{Decisions, stubs};
use super::folder::{self, FEEDBACK, Folder, GRADEBOOK, GRADES, INDEX, PAGES, RESULTS, STATE};
use super::gradebook::{Filled, Gradebook};
use super::layout::{Layout, Roster, Student};
use super::mark::{self, Mark, Row};
use super::one_line;
use super::results::Results;
use crate::suite::Suite;

/// The class as a whole, once it is marked.
#[derive(Debug)]
pub struct Class {
    pub suite: String,
    pub layout: Layout,
    pub rows: Vec<Row>,
    /// What the instructor has to know that is about no one student.
    pub warnings: Vec<String>,
    pub gradebook: Option<Filled>,
    tally: Tally,
}

/// Applies the decisions, and writes every file.
pub fn write(
    suite: &Suite,
    roster: &Roster,
    done: &[Done],
    results: &Results,
    mut decisions: Decisions,
    gradebook: Option<&Gradebook>,
) -> Result<Class> {
    let out = results.folder;
    let (mut csv, mut json) = (out.draft(GRADES)?, out.draft(RESULTS)?);
    csv.add(&grades::header(suite)?)?;
    json.add(json::start(&suite.name, roster.layout).as_bytes())?;
    let (mut rows, mut tally, mut open_points) = (Vec::new(), Tally::default(), String::new());
    for (handin, done) in roster.handins.iter().zip(done) {
        let report = match done.state {
            State::Graded | State::Unchanged => (results.get(handin, &done.fingerprint))
                .context("a report has gone from the output folder; run the same command again")?,
            State::Unusable(_) | State::Failed(_) => mark::all_undecided(suite),
        };
        for (place, student) in handin.students.iter().enumerate() {
            let mut mark =
                Mark::new(student, done, report.clone(), decisions.take(student, &done.fingerprint));
            mark.row.late = handin.late;
            let stubs =
                stubs::for_open_points(&handin.students, &done.fingerprint, &mark.report, mark.row.ran);
            out.write(&feedback_file(student), feedback::render(&mark).as_bytes())?;
            out.write(&page_file(student), student_page::render(&mark, handin, done, &stubs).as_bytes())?;
            csv.add(&grades::row(suite, &mark)?)?;
            json.add(json::student(&mark, handin, done, rows.is_empty()).as_bytes())?;
            if place == 0 {
                open_points += &stubs;
            }
            tally.add(&mark);
            rows.push(mark.row);
        }
    }

    let strays =
        roster.strays.iter().map(|stray| format!("{stray} is in the download, and is no student's."));
    let mut warnings: Vec<_> =
        decisions.unused().into_iter().chain(strays).map(|text| one_line(&text)).collect();
    let gradebook = gradebook.map(|gradebook| gradebook.fill(roster.layout, &rows));
    if gradebook.is_none() && out.path(GRADEBOOK).exists() {
        warnings.push(format!(
            "{GRADEBOOK} is from an earlier run. Give --gradebook to bring it up to date, or delete it."
        ));
    }
    let class = Class { suite: suite.name.clone(), layout: roster.layout, rows, warnings, gradebook, tally };
    json.add(json::end(&class).as_bytes())?;
    let mut page = out.draft(INDEX)?;
    page.add(index::render(&class).as_bytes())?;
    let mut drafts = vec![csv, json, page];
    if let Some(filled) = &class.gradebook {
        let mut draft = out.draft(GRADEBOOK)?;
        draft.add(&filled.bytes)?;
        drafts.push(draft);
    }
    folder::publish(drafts)?;
    decisions.save(out, &open_points)?;
    remove_leftovers(out, roster)?;
    Ok(class)
}

impl Class {
    pub fn to_review(&self) -> Vec<&Row> {
        self.rows.iter().filter(|row| !row.review.is_empty()).collect()
    }

    /// Whether nothing waits for the instructor.
    pub fn is_settled(&self) -> bool {
        let placed = self.gradebook.as_ref().is_none_or(|filled| filled.left_out.is_empty());
        placed && self.warnings.is_empty() && self.to_review().is_empty()
    }

    /// The scores that have nothing undecided, lowest first.
    fn final_scores(&self) -> Vec<f64> {
        let mut scores: Vec<_> =
            self.rows.iter().filter(|row| row.undecided == 0.0).filter_map(|row| row.score).collect();
        scores.sort_by(f64::total_cmp);
        scores
    }

    fn median(&self) -> Option<f64> {
        let scores = self.final_scores();
        Some((scores.get(scores.len() / 2)? + scores[(scores.len() - 1) / 2]) / 2.0)
    }
}

fn feedback_file(student: &Student) -> String {
    format!("{FEEDBACK}/{}.txt", student.slug)
}

fn page_file(student: &Student) -> String {
    format!("{PAGES}/{}.html", student.slug)
}

/// Removes the files of students who have left the download. Only files that a run wrote are removed.
fn remove_leftovers(out: &Folder, roster: &Roster) -> Result<()> {
    let list = format!("{STATE}/students.txt");
    let slugs: Vec<_> = roster.students().map(|student| student.slug.as_str()).collect();
    // On a Mac, a name that only changed its case is still the same file.
    let current: HashSet<_> = slugs.iter().map(|slug| slug.to_lowercase()).collect();
    for slug in String::from_utf8_lossy(&out.read(&list)?.unwrap_or_default()).lines() {
        if !current.contains(&slug.to_lowercase()) && !slug.contains('/') {
            let gone = Student { slug: slug.into(), ..Student::default() };
            let _ = [feedback_file(&gone), page_file(&gone)].map(|name| fs::remove_file(out.path(&name)));
        }
    }
    out.write(&list, slugs.join("\n").as_bytes())
}
