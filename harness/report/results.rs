//! From explained verdicts to the results of rules and cases.

use crate::judge::score::{Score, score, status};
use crate::model::ids::{CaseId, RuleId};
use crate::model::report::{CaseResult, Finding, RuleResult, Status};
use crate::model::transcript::Input;
use crate::model::verdict::{CaseVerdict, Examination, Explanation, Verdict};
use crate::suite::Suite;

const OVER_BUDGET: &str = "Your program used up the CPU time for all of its runs before this was checked. \
    Look for a loop that only waits, or for processes that it starts.";

/// What was found out about a program's behaviour.
#[derive(Debug, Default)]
pub struct Judgement {
    /// One for each rule that is worth points and is not about the source.
    pub rules: Vec<RuleResult>,
    pub cases: Vec<CaseResult>,
    pub readings: Vec<Finding>,
    pub mistakes: Vec<Finding>,
    pub notes: Vec<String>,
    /// The runs that decided, for playing again. Those of hidden cases are among them.
    pub runs: Vec<DecidingRun>,
}

#[derive(Debug, Clone)]
pub struct DecidingRun {
    pub case: CaseId,
    pub inputs: Vec<Input>,
}

pub fn judgement(suite: &Suite, examination: Examination<Explanation>) -> Judgement {
    let mut judgement = Judgement { notes: examination.notes, ..Judgement::default() };
    for (id, rule) in suite.rule_ids().map(|id| (id, &suite[id])) {
        let cases: Vec<_> = examination.cases.iter().filter(|it| suite[it.case].rule == rule.id).collect();
        if rule.points > 0.0 && rule.source.is_none() {
            judgement.rules.push(rule_result(suite, id, &cases));
            let runs = cases.iter().filter(|it| {
                !matches!(it.verdict, Verdict::Blocked(_) | Verdict::Moot | Verdict::OverBudget)
            });
            judgement.runs.extend(runs.map(|it| DecidingRun { case: it.case, inputs: it.inputs.clone() }));
        }
    }
    let graded = examination.cases.iter().filter(|it| suite.graded_rule(&suite[it.case].rule).is_ok());
    judgement.cases = graded.map(|it| case_result(suite, it)).collect();
    for variant in examination.variants.iter().map(|&id| &suite[id]) {
        let finding = Finding { id: variant.flag.clone(), says: variant.says.clone() };
        match variant.breaks.is_empty() {
            true if variant.default => {}
            true => judgement.readings.push(finding),
            false => judgement.mistakes.push(finding),
        }
    }
    judgement
}

fn case_result(suite: &Suite, it: &CaseVerdict<Explanation>) -> CaseResult {
    let case = &suite[it.case];
    let (name, stdin) = match case.hidden {
        true => ("a hidden case".to_owned(), Vec::new()),
        false => (case.name.clone(), Input::lines(&it.inputs)),
    };
    CaseResult { name, rule: case.rule.clone(), stdin, status: status(&it.verdict), hidden: case.hidden }
}

fn rule_result(suite: &Suite, id: RuleId, cases: &[&CaseVerdict<Explanation>]) -> RuleResult {
    let rule = &suite[id];
    let statuses: Vec<Status> = cases.iter().map(|it| status(&it.verdict)).collect();
    let Score { status: worst, points, undecided } = score(rule.points, &statuses);
    let mut result =
        RuleResult { points, undecided, ..RuleResult::new(&rule.id, &rule.text, rule.points, worst) };
    let alike = || cases.iter().filter(|it| status(&it.verdict) == worst);
    let explained = || {
        alike().filter_map(|it| match &it.verdict {
            Verdict::Wrong(why) | Verdict::Unclear(why) | Verdict::Missing(why) => Some((it.case, why)),
            _ => None,
        })
    };
    let Some((_, why)) = explained().min_by_key(|(case, why)| {
        (suite[*case].hidden, why.mistake.is_none(), why.evidence.as_ref().map(|it| it.stdin.len()))
    }) else {
        result.message = match alike().next().map(|it| &it.verdict) {
            Some(Verdict::Blocked(cause)) => {
                let (cause, what) = (&suite[*cause].id, if points > 0.0 { "Part of this" } else { "This" });
                result.cause = Some(cause.clone());
                format!("{what} cannot be checked until {cause} is fixed.")
            }
            Some(Verdict::OverBudget) => OVER_BUDGET.into(),
            Some(_) => String::new(),
            None => "The suite has no case that gets to this. `harness verify` says more.".into(),
        };
        return result;
    };
    result.message = why.message.clone();
    result.mistake = why.mistake.map(|id| suite[id].flag.clone());
    result.cause = why.cause.filter(|&cause| cause != id).map(|cause| suite[cause].id.clone());
    (result.symptom, result.question) = (why.symptom.clone(), why.question.clone());
    result.evidence = why.evidence.clone();
    // A rule with two mistakes names both.
    let mut others: Vec<_> = explained().filter_map(|(_, other)| other.mistake).collect();
    others.sort_unstable();
    others.dedup();
    for other in others.into_iter().filter(|&other| Some(other) != why.mistake) {
        result.message += &format!("\nAlso: {}", suite[other].says);
    }
    result
}
