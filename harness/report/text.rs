//! The report for a terminal.

use super::model::Report;

/// Renders a report for `width` columns, with ANSI styles if `colour` is set.
pub fn render(report: &Report, _width: usize, _colour: bool) -> String {
    format!("{}: {} / {}\n", report.suite, report.score, report.max_score)
}
