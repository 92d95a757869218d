//! The class as a whole, once the decisions are applied.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::batch::{Done, State};
use super::decisions::{self, Decisions, Who};
use super::folder::Folder;
use super::gradebook::Filled;
use super::groups::Group;
use super::layout::{Handin, Student};
use super::mark::{Mark, Row};
use super::results::Results;
use super::saved::Saved;

#[derive(Debug)]
pub struct Class {
    pub saved: Saved,
    pub decisions: Decisions,
    /// Each student, with the index of their submission. `rows` has the same order.
    pub students: Vec<(usize, Student)>,
    pub rows: Vec<Row>,
    /// Largest first.
    pub groups: Vec<Group>,
    /// What the instructor has to know that is about no one student.
    pub warnings: Vec<String>,
    pub gradebook: Option<Filled>,
}

/// An entry of the review list: the index of a group or of a student.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Group(usize),
    Student(usize),
}

impl Class {
    /// With nobody marked yet.
    pub fn new(saved: Saved) -> Self {
        let students: Vec<_> = saved.students().map(|(index, student)| (index, student.clone())).collect();
        let (rows, decisions) = (vec![Row::default(); students.len()], Decisions::default());
        Self { saved, decisions, students, rows, groups: Vec::new(), warnings: Vec::new(), gradebook: None }
    }

    pub fn suite(&self) -> &str {
        &self.saved.blank.suite
    }

    /// The suite's points. A student for whom rules were skipped has fewer.
    pub fn max_score(&self) -> f64 {
        self.saved.blank.max_score
    }

    pub fn submission(&self, student: usize) -> &(Handin, Done) {
        &self.saved.submissions[self.students[student].0]
    }

    /// Reads the student's report, which is not kept in memory.
    pub fn mark(&self, out: &Folder, student: usize) -> Result<Mark> {
        let (handin, done) = self.submission(student);
        let report = match done.state {
            State::Graded | State::Unchanged => (Results { folder: out, grader: &self.saved.grader })
                .get(handin, &done.key())
                .context("a report is gone or out of date. Run the same `harness grade` again")?,
            State::Unusable(_) | State::Failed(_) => self.saved.blank.clone(),
        };
        Ok(Mark::new(&self.students[student].1, handin.late, done, report, &self.decisions))
    }

    pub fn to_review(&self) -> usize {
        self.rows.iter().filter(|row| !row.review.is_empty()).count()
    }

    /// The groups that are shared or had undecided points, largest first, and then the students who need a look
    /// of their own. What is settled stays in the list, so that it keeps its order.
    pub fn tasks(&self) -> Vec<Task> {
        let is_listed = |group: &Group| group.members.len() > 1 || group.bug.undecided > 0.0;
        let groups = (0..self.groups.len()).filter(|&index| is_listed(&self.groups[index])).map(Task::Group);
        let students = (0..self.rows.len()).filter(|&index| self.rows[index].needs_own_look);
        groups.chain(students.map(Task::Student)).collect()
    }

    pub fn is_open(&self, task: Task) -> bool {
        match task {
            Task::Student(index) => !self.rows[index].review.is_empty(),
            Task::Group(index) => {
                let Group { bug, members } = &self.groups[index];
                members.iter().any(|&member| self.rows[member].open_bugs.contains(&bug.id))
            }
        }
    }

    /// Whether nothing waits for the instructor.
    pub fn is_settled(&self) -> bool {
        let placed = self.gradebook.as_ref().is_none_or(|filled| filled.left_out.is_empty());
        placed && self.warnings.is_empty() && self.to_review() == 0
    }

    /// A score out of the suite's points, whatever the student's own maximum.
    pub fn comparable(&self, row: &Row) -> Option<f64> {
        let is_lower = row.max_score > 0.0 && row.max_score < self.max_score();
        row.score.map(|score| if is_lower { score * self.max_score() / row.max_score } else { score })
    }

    /// The median and the mean of the scores that have nothing undecided.
    pub fn averages(&self) -> Option<(f64, f64)> {
        let settled = self.rows.iter().filter(|row| row.undecided == 0.0);
        let mut scores: Vec<_> = settled.filter_map(|row| self.comparable(row)).collect();
        scores.sort_by(f64::total_cmp);
        let median = (scores.get(scores.len() / 2)? + scores[(scores.len() - 1) / 2]) / 2.0;
        Some((median, scores.iter().sum::<f64>() / scores.len() as f64))
    }

    /// A sentence for each decision that is for nobody in the class.
    pub fn unused_decisions(&self) -> Vec<String> {
        let students: HashSet<_> = self.students.iter().map(|(_, student)| &student.id).collect();
        let groups: HashSet<_> = self.groups.iter().map(|group| &group.bug.id).collect();
        let mut unused = Vec::new();
        for (who, made) in &self.decisions.made {
            let why = match who {
                Who::Student(id) if !students.contains(id) => {
                    format!("no `student` in grades.csv is \"{id}\"")
                }
                Who::Group(id) if !groups.contains(id) => format!("no student is in the group \"{id}\" now"),
                _ => continue,
            };
            unused.extend(
                made.iter().map(|it| format!("{}, line {}, was not used: {why}.", decisions::FILE, it.line)),
            );
        }
        unused
    }
}
