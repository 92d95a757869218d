//! Writes the tables that an instructor only has to fill in.

use toml::Value;

use crate::class::layout::Student;
use crate::class::one_line;
use crate::model::report::{Report, points};

pub const HEADER: &str = "\
# Your decisions. Give points or a comment, save, and run the same `harness grade` again.
# Once you have edited this file, the harness never changes it.
#
#   [[decision]]
#   student = \"123\"     # the `student` column of grades.csv, or a list of them
#   rule = \"some-rule\"  # leave this out to set the whole score
#   points = 2.5        # all that the rule earns, not what is added
#   comment = \"...\"     # the student sees this
#
# A table with no points and no comment decides nothing. Below is one for each open point.

version = 1
";

/// A table for each rule with undecided points, or one for the whole score if nothing could be run.
pub fn for_open_points(students: &[Student], fingerprint: &str, report: &Report, ran: bool) -> String {
    if report.undecided <= 0.0 {
        return String::new();
    }
    if !ran {
        return table(
            students,
            fingerprint,
            None,
            &format!("the whole score, out of {}", points(report.max_score)),
        );
    }
    let open = report.rules.iter().filter(|rule| rule.undecided > 0.0);
    open.map(|rule| {
        let (earned, open, most) = (points(rule.points), points(rule.undecided), points(rule.max_points));
        let about = format!("{earned} earned and {open} undecided, out of {most}. {}", rule.message);
        table(students, fingerprint, Some(&rule.id), &about)
    })
    .collect()
}

pub fn table(students: &[Student], fingerprint: &str, rule: Option<&str>, about: &str) -> String {
    let names: Vec<_> = students.iter().map(|student| student.name.as_str()).collect();
    let student = match students {
        [one] => Value::from(one.id.as_str()),
        group => Value::from(group.iter().map(|student| student.id.as_str()).collect::<Vec<_>>()),
    };
    let rule = rule.map(|rule| format!("rule = {}\n", Value::from(rule))).unwrap_or_default();
    format!(
        "\n# {}: {}\n[[decision]]\nstudent = {student}\n{rule}submission = \"{fingerprint}\"\n# points =\ncomment = \"\"\n",
        names.join(", "),
        one_line(&about.replace('\n', " ")),
    )
}
