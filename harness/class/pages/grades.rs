//! `grades.csv`, written so that Excel shows names rightly and runs nothing.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::class::mark::Mark;
use crate::model::report::{Report, Status, points};

/// Where a formula could start. In some countries Excel starts a new cell at `;`, even within quotes.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(^|;)([\s"]*[=+\-@＝＋－＠])"#).unwrap());

/// Without a byte-order mark, Excel reads UTF-8 as the system's old code page.
pub fn header(blank: &Report) -> Result<Vec<u8>> {
    let fixed = ["student", "name", "score", "max_score", "undecided"];
    let names = fixed.into_iter().chain(blank.rules.iter().map(|rule| rule.id.as_str()));
    Ok(["\u{feff}".as_bytes(), &line(names.map(as_text))?].concat())
}

/// A cell is blank, not 0, where nothing has been decided.
pub fn row(blank: &Report, mark: &Mark) -> Result<Vec<u8>> {
    let row = &mark.row;
    let fixed = [
        as_text(&row.student.id),
        as_text(&row.student.name),
        row.score.map(points).unwrap_or_default(),
        points(row.max_score),
        points(row.undecided),
    ];
    let rules = blank.rules.iter().map(|rule| {
        let result = mark.report.rules.iter().find(|result| result.id == rule.id);
        let decided = result.filter(|result| {
            result.status != Status::Skipped
                && (result.undecided == 0.0 || result.undecided < result.max_points)
        });
        decided.map(|result| points(result.points)).unwrap_or_default()
    });
    line(fixed.into_iter().chain(rules))
}

fn line(cells: impl Iterator<Item = String>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(writer.into_inner()?)
}

fn as_text(text: &str) -> String {
    FORMULA.replace_all(text, "$1'$2").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        let cells = ["=1+1", " @SUM(A1)", "-2", "+x", "＝1", "a;=1", "Ann-Marie O'Neil"].map(as_text);
        assert_eq!(cells, ["'=1+1", "' @SUM(A1)", "'-2", "'+x", "'＝1", "a;'=1", "Ann-Marie O'Neil"]);
    }
}
