//! Writes the tables of `decisions.toml` that an instructor only has to fill in.

use toml::Value;

use crate::class::batch::Done;
use crate::class::count;
use crate::class::groups::Group;
use crate::class::layout::Handin;
use crate::class::marked::{Class, Task};
use crate::model::report::points;

const HEADER: &str = "\
# Your decisions. `harness review` fills this file in from a browser.
# By hand: give points or a comment, save, and run the same `harness grade` again.
#
#   [[decision]]
#   student = \"123\"     # the `student` column of grades.csv. For a group, write group = \"its id\"
#   rule = \"some-rule\"  # leave this out to set the whole score
#   points = 2.5        # all that the rule earns, not what is added
#   comment = \"...\"     # the student sees this
#
# A table with no points and no comment decides nothing. Below is one for each open point.
# Remove the # before `points` when you fill it in.
";

/// The file, as it is until someone edits it.
pub fn file(class: &Class) -> String {
    let stub = |task| match task {
        Task::Group(index) => Some(for_group(&class.groups[index])),
        Task::Student(index) => {
            let (submission, row) = (class.submission(index), &class.rows[index]);
            (!row.ran && submission.0.students[0] == row.student)
                .then(|| for_submission(submission, row.max_score))
        }
    };
    let stubs: String =
        class.tasks().into_iter().filter(|&task| class.is_open(task)).filter_map(stub).collect();
    format!("{HEADER}\nversion = 1\nsuite = {}\n{stubs}", Value::from(class.suite()))
}

pub fn for_submission((handin, done): &(Handin, Done), max_score: f64) -> String {
    let names: Vec<_> = handin.students.iter().map(|student| student.name.as_str()).collect();
    let ids: Vec<_> = handin.students.iter().map(|student| student.id.clone()).collect();
    format!(
        "\n# {}: the whole score, out of {}\n[[decision]]\nstudent = {}\nsubmission = \"{}\"\n# points =\ncomment = \"\"\n",
        names.join(", "),
        points(max_score),
        one_or_list(&ids),
        done.fingerprint
    )
}

fn for_group(Group { bug, members }: &Group) -> String {
    let (about, keys) = match bug.is_question {
        true => (
            "If the program is right, give undecided = \"full\". If not, \"zero\".".into(),
            "# undecided =".into(),
        ),
        false => {
            let [earned, open, most] = [bug.points, bug.undecided, bug.max_points].map(points);
            let about = format!("{earned} earned and {open} undecided, out of {most}.");
            (about, format!("rule = {}\n# points =", one_or_list(&bug.rules)))
        }
    };
    let who = count(members.len(), "student");
    format!(
        "\n# {who}: {}\n# {about}\n[[decision]]\ngroup = \"{}\"\n{keys}\ncomment = \"\"\n",
        bug.says, bug.id
    )
}

fn one_or_list(names: &[String]) -> Value {
    if let [one] = names { one.as_str().into() } else { names.to_vec().into() }
}
