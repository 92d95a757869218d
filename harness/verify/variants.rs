//! Grades the reference and each of its variants as if a student had handed it in.

use anyhow::Result;

use super::{Remark, Verifier};
use crate::grading::SourceGrader;
use crate::model::ids::VariantId;
use crate::model::report::{RuleResult, Status};
use crate::oracle;
use crate::parallel;
use crate::report::results::Judgement;
use crate::submission::{self, Built, Target};
use crate::suite::format::Variant;
use crate::suite::values::Reference;

impl Verifier<'_> {
    pub(super) fn full_marks(&self) -> Result<Vec<Remark>> {
        let mut results = self.judge.judge(&self.player(None))?.rules;
        results.retain(|result| self.has_case(result));
        results.extend(self.by_source()?);
        let remark = |result: &RuleResult| {
            let origin = &self.suite.rule(&result.id)?.origin;
            Some(Remark::fault(origin, format!("the reference {}", outcome(result))))
        };
        Ok(results.iter().filter(|result| result.status != Status::Pass).filter_map(remark).collect())
    }

    /// A rule with no case is reported once, by its own check.
    fn has_case(&self, result: &RuleResult) -> bool {
        self.suite.cases.iter().any(|case| case.rule == result.id)
    }

    /// The rules about the source, if the reference has one.
    fn by_source(&self) -> Result<Vec<RuleResult>> {
        let checked = || self.suite.rules.iter().filter(|rule| rule.source.is_some());
        let (Some(Reference::Source(file)), Some(_)) = (&self.suite.reference, checked().next()) else {
            return Ok(Vec::new());
        };
        let folder = oracle::unpack(self.suite, self.runner)?;
        let is_in_parts = self.suite.needs.iter().any(|name| name.ends_with(".c"));
        let path = if is_in_parts { folder.path().to_owned() } else { folder.path().join(file) };
        let mut own = self.suite.clone();
        own.build.prefer = vec![file.trim_start_matches("./").to_owned()];
        let Built::Ready(built) =
            submission::prepare(&Target { path, ..Target::default() }, &own, self.runner)?
        else {
            return Ok(Vec::new());
        };
        let grader = SourceGrader { suite: self.suite, runner: self.runner, submission: &built };
        let results = checked().map(|rule| grader.result(rule)).collect::<Result<Vec<_>>>()?;
        Ok(results.into_iter().filter(|result| result.status != Status::Skipped).collect())
    }

    /// Tries the readings, or else the mistakes. `None` if there are none.
    pub(super) fn variants(&self, readings: bool) -> Result<Option<Vec<Remark>>> {
        let variants = &self.suite.variants;
        let is_wanted = |&at: &usize| {
            let variant = &variants[at];
            variant.breaks.is_empty() == readings && !(variant.default && readings) && !is_inner(variants, at)
        };
        let wanted: Vec<usize> = (0..variants.len()).filter(is_wanted).collect();
        let remarks = parallel::map(&wanted, self.jobs, |&at| {
            let variant = &variants[at];
            let mut judgement = match self.single.judge(&self.player(Some(VariantId(at)))) {
                Ok(judgement) => judgement,
                Err(error) => {
                    return vec![Remark::fault(&variant.origin, format!("`{}`: {error:#}", variant.flag))];
                }
            };
            judgement.rules.retain(|result| self.has_case(result));
            if readings { of_reading(variant, &judgement) } else { of_mistake(variant, &judgement) }
        });
        Ok((!wanted.is_empty()).then(|| remarks.into_iter().flatten().collect()))
    }
}

fn of_mistake(mistake: &Variant, judgement: &Judgement) -> Vec<Remark> {
    let (flag, origin) = (&mistake.flag, &mistake.origin);
    let (own, others): (Vec<_>, Vec<_>) =
        judgement.rules.iter().partition(|result| mistake.breaks.contains(&result.id));
    let mut remarks: Vec<Remark> = others
        .iter()
        .filter(|result| matches!(result.status, Status::Fail | Status::Unclear))
        .map(|result| Remark {
            is_warning: result.status == Status::Unclear,
            ..Remark::fault(origin, format!("`{flag}` also {}", outcome(result)))
        })
        .collect();
    // A mistake that any case shows is charged to its listed rule, so only that rule's own cases tell if the list is right.
    let has_failing_case = |result: &RuleResult| {
        judgement.cases.iter().any(|case| case.rule == result.id && case.status == Status::Fail)
    };
    let fails = |result: &RuleResult| result.status == Status::Fail && has_failing_case(result);
    let missed: Vec<String> =
        own.iter().filter(|result| !fails(result)).map(|r| format!("`{}`", r.id)).collect();
    let is_caught = missed.len() < own.len();
    if !missed.is_empty() {
        let text = format!(
            "`{flag}` fails no case of {}. Mend `breaks`, or add a case on which it shows",
            missed.join(" or ")
        );
        remarks.push(Remark { is_warning: is_caught, ..Remark::fault(origin, text) });
    }
    let named: Vec<&str> = judgement.mistakes.iter().map(|finding| finding.id.as_str()).collect();
    if is_caught && named != [flag] {
        let text = match named.as_slice() {
            [] => format!("`{flag}` is caught, but the report does not name it"),
            _ => format!(
                "`{flag}` is reported as `{}`. Add a case that tells them apart",
                named.join("` and `")
            ),
        };
        remarks.push(Remark::fault(origin, text));
    }
    remarks
}

fn of_reading(reading: &Variant, judgement: &Judgement) -> Vec<Remark> {
    let lost = judgement.rules.iter().filter(|result| result.status != Status::Pass);
    lost.map(|result| Remark::fault(&reading.origin, format!("`{}` {}", reading.flag, outcome(result))))
        .collect()
}

/// Whether a variant is one of a family, and neither its first nor its last.
fn is_inner(variants: &[Variant], at: usize) -> bool {
    let family =
        |at: usize| variants.get(at).and_then(|variant| variant.flag.split_once('=')).map(|(name, _)| name);
    family(at).is_some() && at > 0 && family(at - 1) == family(at) && family(at + 1) == family(at)
}

/// What became of a rule, to follow the name of who was graded.
fn outcome(result: &RuleResult) -> String {
    let verb = if result.status == Status::Fail { "fails" } else { "gets no verdict on" };
    let case =
        result.evidence.as_ref().map(|evidence| format!(" in \"{}\"", evidence.case)).unwrap_or_default();
    format!("{verb} `{}`{case}: {}", result.id, result.message.replace('\n', " "))
}
