//! The report as Markdown, for a job summary or a comment. Nothing that a program printed becomes markup.

use super::plain;
use crate::model::report::{Report, RuleResult, Status};

pub fn render(report: &Report) -> String {
    let mut blocks = vec![format!("## {}", escaped(&plain::headline(report)))];
    if let Some(errors) = &report.build_error {
        blocks.extend(["The source does not compile:".into(), fenced(errors, "text")]);
    }
    if report.undecided > 0.0 {
        blocks.push("Undecided points are not lost: they are for a person to settle.".into());
    }
    let with = |status| report.rules.iter().filter(move |rule| rule.status == status);
    if report.build_error.is_none() {
        blocks.extend(with(Status::Fail).chain(with(Status::Unclear)).flat_map(finding));
        blocks.extend(blocked(with(Status::Blocked)));
    }
    blocks.extend(plain::remarks(report).iter().map(|remark| escaped(remark)));
    blocks.push(table(report));
    blocks.join("\n\n") + "\n"
}

fn finding(rule: &RuleResult) -> Vec<String> {
    let title =
        format!("### {} {} ({})", rule.status.name().to_uppercase(), escaped(&rule.id), plain::marks(rule));
    let mut blocks = vec![title, escaped(&rule.text), escaped(&rule.message)];
    for (caption, body) in rule.evidence.iter().flat_map(plain::exhibits) {
        let is_diff =
            rule.evidence.as_ref().and_then(|e| e.diff.as_ref()).is_some_and(|diff| diff.trim_end() == body);
        blocks.extend([format!("{caption}:"), fenced(&body, if is_diff { "diff" } else { "text" })]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// One fault can block many rules, so each takes only a line.
fn blocked<'a>(rules: impl Iterator<Item = &'a RuleResult>) -> Option<String> {
    let line =
        |rule: &RuleResult| format!("- {}: {}", escaped(&rule.id), escaped(&rule.message.replace('\n', " ")));
    let lines: Vec<String> = rules.map(line).collect();
    (!lines.is_empty()).then(|| format!("### Blocked\n\n{}", lines.join("\n")))
}

fn table(report: &Report) -> String {
    let mut lines = vec!["| Rule | Status | Points |".to_owned(), "| --- | --- | --- |".to_owned()];
    lines.extend(report.rules.iter().map(|rule| {
        let stress = if matches!(rule.status, Status::Pass | Status::Skipped) { "" } else { "**" };
        format!("| {} | {stress}{}{stress} | {} |", escaped(&rule.id), rule.status.name(), plain::marks(rule))
    }));
    lines.join("\n")
}

/// Text that shows as it is, line for line.
fn escaped(text: &str) -> String {
    let text = plain::safe(text);
    let lines: Vec<String> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(escaped_line).collect();
    lines.join("\\\n")
}

fn escaped_line(line: &str) -> String {
    let mut shown = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let acts = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => true,
            '-' | '+' | '=' => at == 0,
            '.' | ')' => before.bytes().all(|byte| byte.is_ascii_digit()) || before.ends_with("www"),
            ':' => after.starts_with(|next: char| !next.is_whitespace() && !next.is_ascii_digit()),
            _ => false,
        };
        match c {
            '<' => shown.push_str("&lt;"),
            '>' => shown.push_str("&gt;"),
            '&' => shown.push_str("&amp;"),
            _ if acts => shown.extend(['\\', c]),
            _ => shown.push(c),
        }
    }
    shown
}

/// A code block whose fence is longer than any run of backticks inside it.
fn fenced(text: &str, language: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", plain::safe(text))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_programs_text_stays_text() {
        insta::assert_snapshot!(super::render(&super::plain::awkward_report().without_hidden()));
    }
}
