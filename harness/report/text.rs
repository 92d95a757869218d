//! The report for a terminal: each cause once, with its evidence.

use anstyle::{AnsiColor, Style};

use super::layout::{columns, fill, fold, wrap};
use super::plain::{headline, keys, marks, safe};
use crate::model::report::{Evidence, Report, RuleResult, Status, points};

/// Nobody types more lines than this by hand.
const MOST_KEYS: usize = 20;
/// Below this, the two screens are stacked.
const SIDE_BY_SIDE: usize = 76;
/// Sentences are hard to read when they are longer.
const PROSE: usize = 100;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const OPEN: Style = AnsiColor::Yellow.on_default();

struct Page {
    text: String,
    width: usize,
    colour: bool,
}

/// Renders a report for `width` columns, with ANSI styles if `colour` is set.
pub fn render(report: &Report, width: usize, colour: bool) -> String {
    let mut page = Page { text: String::new(), width: width.max(30), colour };
    if let Some(errors) = &report.build_error {
        page.line(0, &[(BAD.bold(), "The program does not compile, so nothing could be checked.")]);
        page.text += &format!("\n{}\n", safe(errors.trim_end()));
        return page.text;
    }
    page.summary(report);
    let with = |status: Status| report.rules.iter().filter(move |rule| rule.status == status);
    let is_shown = |id: &String| {
        report.rules.iter().any(|rule| rule.id == *id && rule.cause.is_none() && rule.status != Status::Pass)
    };
    let has_section = |rule: &&RuleResult| !rule.cause.as_ref().is_some_and(is_shown);
    for rule in
        with(Status::Fail).chain(with(Status::Unclear)).chain(with(Status::Blocked)).filter(has_section)
    {
        page.rule(
            rule,
            &report.rules.iter().filter(|other| other.cause.as_ref() == Some(&rule.id)).collect::<Vec<_>>(),
        );
    }
    let skipped: Vec<&RuleResult> = with(Status::Skipped).collect();
    let skipped = skipped.first().map(|first| format!("Skipped: {}. {}", ids(&skipped), first.message));
    let remarks: Vec<String> = skipped.into_iter().chain(report.notes.iter().cloned()).collect();
    if !remarks.is_empty() {
        page.text.push('\n');
        page.prose(0, FAINT, &remarks.join("\n"));
    }
    page.text
}

/// Renders one rule's fault by itself.
pub fn render_rule(rule: &RuleResult, width: usize, colour: bool) -> String {
    let mut page = Page { text: String::new(), width: width.max(30), colour };
    page.body(rule, &[], false);
    page.text
}

fn ids(rules: &[&RuleResult]) -> String {
    rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(", ")
}

impl Page {
    fn line(&mut self, indent: usize, parts: &[(Style, &str)]) {
        self.text += &" ".repeat(indent);
        for (style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            self.text += &if self.colour { format!("{style}{}{style:#}", safe(text)) } else { safe(text) };
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    fn prose(&mut self, indent: usize, style: Style, text: &str) {
        for line in wrap(text, self.width.min(PROSE) - indent) {
            self.line(indent, &[(style, &line)]);
        }
    }

    fn summary(&mut self, report: &Report) {
        let count = |status| report.rules.iter().filter(|rule| rule.status == status).count();
        let passing = count(Status::Pass);
        let mut counts =
            vec![if passing == 1 { "1 rule passes".to_owned() } else { format!("{passing} rules pass") }];
        for status in [Status::Fail, Status::Blocked, Status::Unclear, Status::Skipped] {
            let word = if status == Status::Fail && count(status) == 1 { "fails" } else { status.name() };
            counts.extend((count(status) > 0).then(|| format!("{} {word}", count(status))));
        }
        let (score, counts) = (headline(report), counts.join(", "));
        let style = if report.is_clean() { GOOD.bold() } else { BOLD };
        let gap = if score.len() + 4 + counts.len() <= self.width { "    " } else { "\n" };
        self.line(0, &[(style, &score), (Style::new(), gap), (Style::new(), &counts)]);
    }

    /// A rule, and the `followers` that it is the cause of.
    fn rule(&mut self, rule: &RuleResult, followers: &[&RuleResult]) {
        let style = if rule.status == Status::Fail { BAD } else { OPEN };
        self.text.push('\n');
        let (status, marks) = (rule.status.name().to_uppercase(), format!(" ({})", marks(rule)));
        self.line(
            0,
            &[(style.bold(), &status), (Style::new(), " "), (BOLD, &rule.id), (Style::new(), &marks)],
        );
        self.body(rule, followers, true);
    }

    fn body(&mut self, rule: &RuleResult, followers: &[&RuleResult], can_replay: bool) {
        self.prose(2, FAINT, &rule.text);
        self.prose(2, Style::new(), &rule.message);
        if let Some(evidence) = &rule.evidence {
            self.evidence(can_replay.then_some(&rule.id), evidence);
        }
        let (failing, waiting): (Vec<&RuleResult>, Vec<_>) =
            followers.iter().partition(|other| other.status == Status::Fail);
        if !followers.is_empty() {
            self.text.push('\n');
        }
        for other in failing {
            self.prose(2, BAD, &format!("For the same reason, {} fails ({}).", other.id, marks(other)));
        }
        if !waiting.is_empty() {
            let undecided = points(waiting.iter().map(|other| other.undecided).sum());
            let undecided =
                if undecided == "1" { "1 point is".into() } else { format!("{undecided} points are") };
            self.prose(
                2,
                OPEN,
                &format!("Until this is settled, {undecided} undecided, in {}.", ids(&waiting)),
            );
        }
    }

    fn evidence(&mut self, replay: Option<&str>, evidence: &Evidence) {
        self.text.push('\n');
        match &evidence.diff {
            Some(diff) => self.diff(diff),
            None => self.screens(evidence),
        }
        let keys = keys(evidence);
        if let Some(rule) = replay.filter(|_| keys.len() > MOST_KEYS) {
            self.text.push('\n');
            let count = evidence.stdin.len();
            return self.prose(
                2,
                Style::new(),
                &format!("It takes {count} lines to get there. To watch them all, add: --replay {rule}"),
            );
        }
        let with = if evidence.args.is_empty() {
            String::new()
        } else {
            format!(" with the arguments {}", evidence.args.join(" "))
        };
        let lead =
            format!("To see it, run your program{with}{}", if keys.is_empty() { "." } else { " and type: " });
        self.text.push('\n');
        let typed = fill(keys.iter().map(String::as_str), self.width - 4);
        match typed.as_slice() {
            [line] if lead.len() + line.chars().count() + 3 <= self.width => {
                self.line(2, &[(Style::new(), &lead), (Style::new(), " "), (BOLD, line)])
            }
            _ => {
                self.prose(2, Style::new(), &lead);
                typed.iter().for_each(|line| self.line(4, &[(BOLD, line)]));
            }
        }
    }

    fn screens(&mut self, evidence: &Evidence) {
        let headed = |heading: &str, lines: &[String]| -> Vec<String> {
            let lines = if lines.is_empty() { &["(nothing)".to_owned()] } else { lines };
            [heading].into_iter().chain(lines.iter().map(String::as_str)).map(safe).collect()
        };
        let (left, right) =
            (headed("reference", &evidence.reference), headed("your program", &evidence.program));
        let style = |at: usize| if at == 0 { BOLD } else { Style::new() };
        if self.width >= SIDE_BY_SIDE {
            for (at, (left, right)) in columns(&left, &right, self.width - 4).iter().enumerate() {
                self.line(4, &[(style(at), left), (style(at), right)]);
            }
            return;
        }
        for (at, line) in left.iter().enumerate().chain(right.iter().enumerate()) {
            let indent = if at == 0 { 2 } else { 4 };
            fold(line, self.width - indent).iter().for_each(|part| self.line(indent, &[(style(at), part)]));
        }
    }

    fn diff(&mut self, diff: &str) {
        for line in diff.lines() {
            let style = match line.chars().next() {
                Some('-') => GOOD,
                Some('+') => BAD,
                Some('@') => FAINT,
                _ => Style::new(),
            };
            fold(line, self.width - 4).iter().for_each(|part| self.line(4, &[(style, part)]));
        }
    }
}
