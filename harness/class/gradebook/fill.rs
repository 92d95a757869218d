//! Puts the scores in, and accounts for every student and every row that did not get one.

use anyhow::Result;
use serde::Serialize;

use super::matching::{self, Unmatched};
use super::upload::Grade;
use super::{Gradebook, sheet};
use crate::class::decisions::Undecided;
use crate::class::layout::{Layout, Student};
use crate::class::mark::Row;
use crate::class::{count, one_line};
use crate::model::report::{points, rounded};
use crate::submission::some_of;

/// The filled-in files, and what the instructor should know before uploading.
#[derive(Debug, Default, Serialize)]
pub struct Filled {
    /// The instructor's whole file, with the grades in it.
    #[serde(skip)]
    pub copy: Vec<u8>,
    #[serde(skip)]
    pub upload: Vec<u8>,
    /// If the file is Moodle's: who each student of the download is there. A group is all its members.
    #[serde(skip)]
    pub participants: Option<Vec<Vec<Student>>>,
    pub column: String,
    pub maximum: Option<f64>,
    pub filled: usize,
    /// Students of the download who got no grade, each with the reason.
    pub left_out: Vec<String>,
    /// Rows that no submission matched.
    pub no_submission: Vec<String>,
    pub notes: Vec<String>,
}

impl Filled {
    pub fn headline(&self) -> String {
        let scale = match self.maximum {
            Some(maximum) => format!("out of {}", points(maximum)),
            None => "not scaled, since the file gives no maximum above 0".into(),
        };
        format!("{} in the column \"{}\", {scale}.", count(self.filled, "grade"), self.column)
    }

    pub fn lists(&self) -> [(&'static str, &[String]); 3] {
        [
            ("Not filled in", &self.left_out),
            ("In the gradebook, but matched to no submission", &self.no_submission),
            ("Check before you upload", &self.notes),
        ]
    }
}

impl Gradebook {
    pub fn fill(&self, layout: Layout, rows: &[Row], undecided: Option<Undecided>) -> Result<Filled> {
        let table = &self.table;
        let column = one_line(self.sheet.lines[table.header].cell(table.grade));
        let mut filled = Filled { column, maximum: table.maximum, ..Filled::default() };
        let full = rows.iter().map(|row| row.max_score).fold(0.0, f64::max);
        let students: Vec<_> = rows.iter().map(|row| &row.student).collect();
        let matches = matching::pair(&students, layout, table);
        let (mut grades, mut matched) = (Vec::new(), vec![false; table.people.len()]);
        for (row, found) in rows.iter().zip(&matches) {
            let who = row.student.label();
            let found = match found {
                Ok(found) => found,
                Err(why) => {
                    filled.left_out.push(format!("{who}: {}", self.explain(why)));
                    continue;
                }
            };
            for &person in &found.rows {
                matched[person] = true;
                let score = scaled(row, undecided, table.maximum.unwrap_or(full));
                if let Some(text) = self.cell(person, row, score, &mut filled) {
                    grades.push(Grade { person, text, comment: &row.in_short });
                    if found.by_name {
                        filled
                            .notes
                            .push(format!("{who} was matched by name alone, to {}.", self.label(person)));
                    }
                }
            }
        }
        let lower: Vec<_> =
            rows.iter().filter(|row| row.max_score < full).map(|row| row.student.label()).collect();
        if !lower.is_empty() {
            filled.notes.push(format!(
                "Rules were skipped for {}, whose maximum is below {}. Each is graded by the share of their own \
                 maximum: {}.",
                count(lower.len(), "student"),
                points(full),
                some_of(&lower)
            ));
        }
        filled.no_submission =
            (0..matched.len()).filter(|&person| !matched[person]).map(|person| self.label(person)).collect();
        let participant =
            |&row: &usize| Student::new(&table.people[row].id, &matching::in_folder(&table.people[row].name));
        filled.participants = (table.site == Layout::Moodle).then(|| {
            matches
                .iter()
                .map(|found| found.iter().flat_map(|it| &it.rows).map(participant).collect())
                .collect()
        });
        grades.sort_by_key(|grade| grade.person);
        let cells: Vec<_> =
            grades.iter().map(|grade| (self.line(grade.person), grade.text.clone())).collect();
        let (copy, upload) = (self.sheet.with_cells(table.grade, &cells), self.upload(&grades)?);
        Ok(Filled { filled: grades.len(), copy, upload, ..filled })
    }

    /// What to write in a person's cell. `None` leaves it as it is, and `filled` is told why.
    fn cell(
        &self,
        person: usize,
        row: &Row,
        score: Result<f64, String>,
        filled: &mut Filled,
    ) -> Option<String> {
        let (who, old) = (row.student.label(), one_line(self.line(person).cell(self.table.grade)));
        if let Some(what) = [("EX", "is excused"), ("N/A", "is not assigned this work")]
            .iter()
            .find_map(|(cell, what)| old.eq_ignore_ascii_case(cell).then_some(what))
        {
            filled.notes.push(format!("{who} {what}, and gets no grade."));
            return None;
        }
        let locked = || format!("Moodle says that the grade of {} can't be changed", self.label(person));
        let score = match if self.table.people[person].is_locked { Err(locked()) } else { score } {
            Ok(score) => score,
            Err(why) => {
                let kept = if old.is_empty() { String::new() } else { format!("; the cell keeps its {old}") };
                filled.left_out.push(format!("{who}: {why}{kept}"));
                return None;
            }
        };
        let new = points(score).replace('.', &self.decimal_mark.to_string());
        if row.undecided == 0.0 && !row.review.is_empty() {
            filled.notes.push(format!("{who} is filled in, but is still in the review list."));
        }
        let is_same =
            old.replace(',', ".").parse() == Ok(score) || sheet::number(&old).is_some_and(|it| it.0 == score);
        if !is_same && !["", "Needs Grading"].contains(&old.as_str()) {
            filled.notes.push(format!("{who} had {old}, and now has {new}."));
        }
        Some(new)
    }

    fn explain(&self, why: &Unmatched) -> String {
        match *why {
            Unmatched::NoRow if self.table.people.iter().all(|person| person.name.is_empty()) => {
                "not matched to any row. The gradebook has no names; export it with them".into()
            }
            Unmatched::NoRow => "not matched to any row".into(),
            Unmatched::Ambiguous => "not matched, since it fits several rows or shares its row".into(),
            Unmatched::OtherName(person) => format!(
                "not matched, since that id is {} in the worksheet. Is it this assignment's?",
                one_line(&self.table.people[person].name)
            ),
        }
    }

    fn label(&self, person: usize) -> String {
        let person = &self.table.people[person];
        one_line(&if person.name.is_empty() {
            person.id.clone()
        } else {
            Student::new(&person.id, &person.name).label()
        })
    }
}

/// The grade out of `maximum`, or why there is none yet.
fn scaled(row: &Row, undecided: Option<Undecided>, maximum: f64) -> Result<f64, String> {
    let extra = match undecided {
        _ if row.undecided == 0.0 => 0.0,
        Some(Undecided::Zero) if !row.harness_failed => 0.0,
        Some(Undecided::Full) if row.ran && row.undecided * 2.0 <= row.max_score => row.undecided,
        _ => return Err(format!("{} of the points undecided", points(row.undecided))),
    };
    let penalty = row.penalty.ok_or("late by an unknown number of days")?;
    let share =
        if row.max_score > 0.0 { (row.earned + extra - penalty).max(0.0) / row.max_score } else { 0.0 };
    // Moodle passes over a grade above the maximum without a word, so rounding must not lead there.
    Ok(rounded(share * maximum).min((maximum * 100.0 + 1e-6).floor() / 100.0))
}
