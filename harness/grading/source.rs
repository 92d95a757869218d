//! Grades the rules that are about the source.

use anyhow::Result;

use crate::model::report::{RuleResult, Status, rounded};
use crate::sandbox::Runner;
use crate::source::examples;
use crate::source::outline::Outline;
use crate::source::rules::{self, SourceVerdict};
use crate::submission::Submission;
use crate::suite::source_check::SourceCheck;
use crate::suite::{Rule, Suite};

pub struct SourceGrader<'a> {
    pub suite: &'a Suite,
    pub runner: &'a Runner,
    pub submission: &'a Submission,
}

impl SourceGrader<'_> {
    pub fn result(&self, rule: &Rule) -> Result<RuleResult> {
        let result = RuleResult::new(&rule.id, &rule.text, rule.points, Status::Skipped);
        let Some((check, outline)) = rule.source.as_ref().zip(self.submission.outline()) else {
            let message = match self.submission.language {
                Some(language) => format!("This rule is for C source, and the program is in {language}."),
                None => "This needs the source: grade the .c file, or add --source FILE.".into(),
            };
            return Ok(RuleResult { max_points: 0.0, message, ..result });
        };
        let verdict = self.verdict(check, outline)?;
        let points = rounded(rule.points * verdict.share);
        let undecided = if verdict.status == Status::Unclear { rounded(rule.points - points) } else { 0.0 };
        Ok(RuleResult { status: verdict.status, points, undecided, message: verdict.message, ..result })
    }

    /// What the examples of the rules that are worth no points show.
    pub fn notes(&self) -> Result<Vec<String>> {
        let Some(outline) = self.submission.outline() else { return Ok(Vec::new()) };
        let mut notes = Vec::new();
        for rule in self.suite.all_rules.iter().filter(|rule| rule.points == 0.0) {
            let Some(check) = &rule.source else { continue };
            // A function that is missing is the business of the rule that requires it.
            let mut examples = check.examples.clone();
            examples.retain(|example| examples::meant(&example.function, check, outline).is_some());
            let SourceCheck { allow_newline, free_parameters, .. } = *check;
            let check = SourceCheck { examples, allow_newline, free_parameters, ..SourceCheck::default() };
            let verdict = self.verdict(&check, outline)?;
            if verdict.status == Status::Fail {
                notes.push(format!("{} (no points lost): {}", rule.id, verdict.message));
            }
        }
        Ok(notes)
    }

    fn verdict(&self, check: &SourceCheck, outline: &Outline) -> Result<SourceVerdict> {
        let calls = examples::wanted(check, outline);
        let returned = self.submission.call(&calls, self.suite, self.runner)?;
        Ok(rules::check(check, outline, &Vec::from_iter(calls.into_iter().zip(returned))))
    }
}
