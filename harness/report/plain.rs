//! Parts of a report as plain text, for the formats that other programs display.

use crate::model::report::{Evidence, Report, RuleResult, Status, points};
use crate::model::visible::visible;

/// Text with its control characters spelled out, whoever made the report.
pub fn safe(text: &str) -> String {
    visible(text.as_bytes())
}

/// `lab1: 94 / 100`, and any undecided points.
pub fn headline(report: &Report) -> String {
    let score = format!("{}: {} / {}", report.suite, points(report.score), points(report.max_score));
    match report.undecided > 0.0 {
        true => format!("{score}, with {} undecided", points(report.undecided)),
        false => score,
    }
}

/// `0 / 3`, and any undecided points.
pub fn marks(rule: &RuleResult) -> String {
    let marks = format!("{} / {}", points(rule.points), points(rule.max_points));
    match rule.status {
        Status::Skipped => "not counted".into(),
        _ if rule.undecided > 0.0 => format!("{marks}, {} undecided", points(rule.undecided)),
        _ => marks,
    }
}

/// The readings that the program follows, and the remarks that cost nothing.
pub fn remarks(report: &Report) -> Vec<String> {
    let readings = report.readings.iter().map(|reading| format!("Accepted reading: {}", reading.says));
    readings.chain(report.notes.iter().cloned()).collect()
}

/// What to type, line by line. A line that comes many times in a row is given once, with its count.
pub fn keys(evidence: &Evidence) -> Vec<String> {
    let typed = evidence.stdin.chunk_by(|a, b| a == b).flat_map(|run| {
        // Spaces at the ends of a line would not show.
        let line = if run[0].trim() == run[0] { run[0].clone() } else { run[0].replace(' ', "␣") };
        let key = format!("{line} ⏎").trim_start().to_owned();
        if run.len() > 3 { vec![format!("[{key} {} times]", run.len())] } else { vec![key; run.len()] }
    });
    typed.chain(evidence.end_of_input.then(|| "Ctrl-D".to_owned())).collect()
}

/// The parts of a run that shows a fault, each with its caption.
pub fn exhibits(evidence: &Evidence) -> Vec<(&'static str, String)> {
    let mut parts = match &evidence.diff {
        Some(diff) => vec![("The difference", diff.trim_end().to_owned())],
        None => vec![
            ("The reference", evidence.reference.join("\n")),
            ("Your program", evidence.program.join("\n")),
        ],
    };
    for (_, text) in parts.iter_mut().filter(|(_, text)| text.is_empty()) {
        *text = "(nothing)".into();
    }
    if !evidence.args.is_empty() {
        parts.push(("Its arguments", evidence.args.join(" ")));
    }
    let typed = keys(evidence);
    if !typed.is_empty() {
        parts.push(("To see it, run your program and type", typed.join(" ")));
    }
    parts
}

/// A rule, what went wrong, and the run that shows it.
pub fn account(rule: &RuleResult, evidence: Option<&Evidence>) -> String {
    let mut text = format!("{}\n{}", rule.text, rule.message).trim().to_owned();
    for (caption, body) in evidence.map(exhibits).unwrap_or_default() {
        text += &format!("\n\n{caption}:");
        text.extend(body.lines().flat_map(|line| ["\n    ", line]));
    }
    safe(&text)
}

/// A report with every status, and with text that would be markup or a control sequence if it could.
#[cfg(test)]
pub fn awkward_report() -> Report {
    let rule = |id: &str, status, points, undecided, message: &str| RuleResult {
        id: id.into(),
        status,
        points,
        max_points: 3.0,
        undecided,
        message: message.into(),
        text: format!("The rule about {id}."),
        ..RuleResult::default()
    };
    let evidence = |hidden, line: &str| Evidence {
        case: "a case".into(),
        hidden,
        stdin: vec!["Jim".into(), "8".into()],
        reference: vec!["Bet? 8".into(), "\tTotal 83".into()],
        program: vec![line.into(), "```".into()],
        ..Evidence::default()
    };
    let printed = "It printed \"<b>*77*</b> | [x](http://y) \x1b[2J\0\u{ffff}]]>\".\n# 1. Next";
    Report {
        version: crate::model::report::VERSION,
        suite: "sums".into(),
        score: 4.0,
        max_score: 15.0,
        undecided: 7.0,
        rules: vec![
            rule("greets", Status::Pass, 3.0, 0.0, ""),
            RuleResult {
                evidence: Some(evidence(false, "<script>77")),
                ..rule("adds", Status::Fail, 1.0, 1.0, printed)
            },
            RuleResult {
                evidence: Some(evidence(true, "SECRET")),
                ..rule("rounds", Status::Unclear, 0.0, 3.0, "Unreadable.")
            },
            rule("ends", Status::Blocked, 0.0, 3.0, "No route gets past adds."),
            rule("repeats", Status::Fail, 0.0, 0.0, "It stops."),
            RuleResult { max_points: 0.0, ..rule("style", Status::Skipped, 0.0, 0.0, "There is no source.") },
        ],
        notes: vec!["A remark.".into()],
        ..Report::default()
    }
}
