//! Puts the scores in, and accounts for every student and every row that did not get one.

use serde::Serialize;

use super::{Gradebook, matching, sheet};
use crate::class::layout::Layout;
use crate::class::mark::Row;
use crate::class::{count, one_line};
use crate::model::report::{points, rounded};

/// How undecided points count in the gradebook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Undecided {
    /// As lost
    Zero,
    /// As earned, if the program could be run at all
    Full,
}

/// The filled-in file, and what the instructor should know before uploading it.
#[derive(Debug, Default, Serialize)]
pub struct Filled {
    #[serde(skip)]
    pub bytes: Vec<u8>,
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
            None => "not scaled, since the file gives no maximum".into(),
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
    pub fn fill(&self, layout: Layout, rows: &[Row]) -> Filled {
        let grade = self.columns.grade;
        let column = one_line(self.sheet.lines[self.columns.header].cell(grade));
        let mut filled = Filled { column, maximum: self.maximum, ..Filled::default() };
        let students: Vec<_> = rows.iter().map(|row| &row.student).collect();
        let matches = matching::pair(&students, layout, &self.people, self.columns.system);
        let (mut values, mut matched) = (Vec::new(), vec![false; self.people.len()]);
        for (row, found) in rows.iter().zip(matches) {
            let who = row.student.label();
            if found.ambiguous {
                filled
                    .left_out
                    .push(format!("{who}: not matched, since it fits several rows or shares its row"));
            } else if found.rows.is_empty() {
                filled.left_out.push(format!("{who}: not matched to any row"));
            }
            for person in found.rows {
                matched[person] = true;
                let (line, old) = (self.line(person), one_line(self.line(person).cell(grade)));
                let Some(score) = self.scaled(row) else {
                    let kept =
                        if old.is_empty() { String::new() } else { format!("; the cell keeps its {old}") };
                    filled
                        .left_out
                        .push(format!("{who}: {} of the points undecided{kept}", points(row.undecided)));
                    continue;
                };
                if old.eq_ignore_ascii_case("EX") {
                    filled.notes.push(format!("{who} is excused, and stays so."));
                    continue;
                }
                let new = points(score).replace('.', &self.decimal_mark.to_string());
                if found.by_name {
                    filled.notes.push(format!("{who} was matched by name alone, to {}.", self.label(person)));
                }
                if row.undecided == 0.0 && !row.review.is_empty() {
                    filled.notes.push(format!("{who} is filled in, but is still in the review list."));
                }
                if !old.is_empty() && sheet::number(&old).is_none_or(|(old, _)| old != score) {
                    filled.notes.push(format!("{who} had {old}, and now has {new}."));
                }
                values.push((line, new));
            }
        }
        values.sort_by_key(|(line, _)| line.number);
        filled.no_submission =
            (0..matched.len()).filter(|&person| !matched[person]).map(|person| self.label(person)).collect();
        if let Some(encoding) = self.sheet.saved.unusual() {
            filled.notes.push(format!(
                "The file is in {encoding}, like yours. If the upload fails, save it as \"CSV UTF-8\"."
            ));
        }
        Filled { filled: values.len(), bytes: self.sheet.with_cells(grade, &values), ..filled }
    }

    /// `None` while points are undecided.
    fn scaled(&self, row: &Row) -> Option<f64> {
        let extra = match self.undecided {
            _ if row.undecided == 0.0 => 0.0,
            Some(Undecided::Zero) if !row.harness_failed => 0.0,
            Some(Undecided::Full) if row.ran => row.undecided,
            _ => return None,
        };
        let maximum = self.maximum.unwrap_or(row.max_score);
        let share =
            if row.max_score > 0.0 { (row.score.unwrap_or(0.0) + extra) / row.max_score } else { 0.0 };
        // Moodle passes over a grade above the maximum without a word, so rounding must not lead there.
        Some(rounded(share * maximum).min((maximum * 100.0 + 1e-6).floor() / 100.0))
    }

    fn label(&self, person: usize) -> String {
        one_line(&format!("{} ({})", self.people[person].name, self.people[person].id))
    }
}
