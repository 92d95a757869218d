//! From the verdicts on the cases to the points of the rules.

use std::collections::BTreeMap;

use anyhow::Result;

use super::assess::owner;
use super::causes::{excuse_wrong_turnings, trace_causes, unmet_mistakes, withdraw_partial_names};
use super::examiner::{Examiner, Fault, Verdict};
use super::matcher::{Check, Mark, State};
use super::{Judgement, Run, describe, evidence};
use crate::model::report::{CaseResult, Finding, RuleResult, Status, rounded};
use crate::model::transcript::{Ending, Input};
use crate::suite::Rule;

/// The verdicts of each rule: those of its cases, and those of faults that only another rule's case met.
type Sheet = BTreeMap<String, Vec<Verdict>>;

pub fn judgement(examiner: &Examiner, mut verdicts: Vec<Verdict>) -> Result<Judgement> {
    let suite = examiner.suite;
    excuse_wrong_turnings(examiner, &mut verdicts);
    let mut extra = unmet_mistakes(examiner, &verdicts);
    trace_causes(examiner, &mut verdicts, &mut extra)?;
    let withdrawn = withdraw_partial_names(examiner, &mut verdicts);
    let mut sheet = Sheet::new();
    for (rule, verdict) in suite.cases.iter().map(|case| &case.rule).zip(&verdicts) {
        sheet.entry(rule.clone()).or_default().push(verdict.clone());
    }
    for (rule, fault) in extra {
        sheet.entry(rule).or_default().push(Verdict::Wrong(fault));
    }

    let mut judgement = Judgement::default();
    let mut shown: Vec<(&String, &Fault)> = Vec::new();
    for rule in suite.rules.iter().filter(|rule| rule.source.is_none()) {
        let (mut result, fault) = rule_result(examiner, rule, &sheet);
        if let Some(fault) = fault.filter(|_| result.status == Status::Fail) {
            let earlier = shown.iter().find(|(_, other)| has_same_cause(examiner, fault, other));
            result.cause = earlier.map(|(rule, _)| (*rule).clone());
            shown.push((&rule.id, fault));
            if matches!(fault.attempt.seen.ending(), Ending::Crashed(_)) && !suite.cases[fault.case].hidden {
                let inputs = fault.attempt.seen.typed(usize::MAX);
                judgement.runs.push(Run {
                    case: crate::model::ids::CaseId(fault.case),
                    inputs,
                    crash_of: Some(rule.id.clone()),
                });
            }
        }
        judgement.rules.push(result);
    }
    for (at, (case, verdict)) in suite.cases.iter().zip(&verdicts).enumerate() {
        let (status, inputs) = match verdict {
            Verdict::Right(inputs) => (Status::Pass, inputs.clone()),
            Verdict::Wrong(fault) => (Status::Fail, fault.attempt.seen.typed(usize::MAX)),
            Verdict::Unclear(fault) => (Status::Unclear, fault.attempt.seen.typed(usize::MAX)),
            Verdict::Blocked { .. } => (Status::Blocked, Vec::new()),
            Verdict::Unwanted => continue,
        };
        if suite.rules.iter().any(|rule| rule.id == case.rule) {
            let name = if case.hidden { "a hidden case".to_owned() } else { case.name.clone() };
            let stdin = if case.hidden { Vec::new() } else { Input::lines(&inputs) };
            judgement.cases.push(CaseResult {
                name,
                rule: case.rule.clone(),
                stdin,
                status,
                hidden: case.hidden,
            });
        }
        if status != Status::Blocked && !case.hidden {
            judgement.runs.push(Run { case: crate::model::ids::CaseId(at), inputs, crash_of: None });
        }
    }
    for variant in examiner
        .flags
        .iter()
        .filter(|at| !withdrawn.contains(at))
        .map(|&at| &suite.variants[at])
        .filter(|variant| !variant.default || !variant.breaks.is_empty())
    {
        let list = if variant.breaks.is_empty() { &mut judgement.readings } else { &mut judgement.mistakes };
        list.push(Finding { id: variant.flag.clone(), says: variant.says.clone() });
    }
    Ok(judgement)
}

/// The rules that share a fault which cannot be pinned on either, with that fault.
fn shared<'a>(examiner: &Examiner, sheet: &'a Sheet) -> Option<([Option<String>; 2], &'a Fault)> {
    let suite = examiner.suite;
    sheet.values().flatten().find_map(|verdict| {
        let Verdict::Wrong(fault) = verdict else { return None };
        let (Check::Fact(fact), State::Either(_)) = (fault.mark.check, &fault.mark.state) else {
            return None;
        };
        let given = suite.facts[suite.fact(suite.facts[fact].given.as_ref()?)?].rule.clone();
        Some(([owner(&fault.attempt.route.script, &fault.mark, suite).cloned(), given], fault))
    })
}

fn has_same_cause(examiner: &Examiner, a: &Fault, b: &Fault) -> bool {
    let checks = |fault: &Fault| {
        fault.misses().map(|mark| (mark.check, std::mem::discriminant(&mark.state))).collect::<Vec<_>>()
    };
    let is_shared = matches!(a.mark.state, State::Either(_)) && checks(a) == checks(b);
    let dies_there = |fault: &Fault| {
        fault.mark.is_fatal().then(|| (fault.attempt.seen.ending(), fault.attempt.seen.typed(usize::MAX)))
    };
    // A program that never prints a number leaves it out of every rule's turn, and goes on rightly.
    let leaves_out = |fault: &Fault| {
        let mut own = fault.attempt.marks.iter().filter(|mark| mark.event == fault.mark.event);
        fault.mistake.is_none() && own.any(Mark::is_evidence) && describe::is_omission(examiner.suite, fault)
    };
    let is_hidden = examiner.suite.cases[b.case].hidden;
    !is_hidden
        && (a.mistake.is_some() && a.mistake == b.mistake
            || is_shared
            || checks(a) == checks(b) && leaves_out(a) && leaves_out(b)
            || dies_there(a).is_some() && dies_there(a) == dies_there(b))
}

/// A rule's result, and the fault that it shows.
fn rule_result<'a>(examiner: &Examiner, rule: &Rule, sheet: &'a Sheet) -> (RuleResult, Option<&'a Fault>) {
    let suite = examiner.suite;
    let verdicts = sheet.get(&rule.id).map_or(&[][..], Vec::as_slice);
    let share = |is: fn(&Verdict) -> bool| {
        rule.points * verdicts.iter().filter(|v| is(v)).count() as f64 / verdicts.len().max(1) as f64
    };
    let points = rounded(share(|verdict| matches!(verdict, Verdict::Right(_))));
    let lost = rounded(share(|verdict| matches!(verdict, Verdict::Wrong(_))));
    let is_decided =
        !verdicts.is_empty() && verdicts.iter().all(|v| matches!(v, Verdict::Right(_) | Verdict::Wrong(_)));
    let undecided = if is_decided { 0.0 } else { rounded(rule.points - points - lost).max(0.0) };
    let mut result =
        RuleResult { points, undecided, ..RuleResult::new(&rule.id, &rule.text, rule.points, Status::Pass) };

    let faults = |wrong: bool| {
        verdicts.iter().filter_map(move |verdict| match verdict {
            Verdict::Wrong(fault) if wrong => Some(fault),
            Verdict::Unclear(fault) if !wrong => Some(fault),
            _ => None,
        })
    };
    let best =
        |wrong| faults(wrong).min_by_key(|fault| (suite.cases[fault.case].hidden, fault.mistake.is_none()));
    let blocked = verdicts
        .iter()
        .find_map(|verdict| if let Verdict::Blocked { cause, .. } = verdict { Some(cause) } else { None });
    let shared = shared(examiner, sheet).filter(|(rules, _)| rules.contains(&Some(rule.id.clone())));
    let (status, fault) = match (shared, best(true), best(false), blocked) {
        (Some((_, fault)), ..) => {
            (result.points, result.undecided) = (rounded(rule.points / 2.0), 0.0);
            (Status::Fail, Some(fault))
        }
        (_, Some(fault), ..) => (Status::Fail, Some(fault)),
        (_, _, Some(fault), _) => (Status::Unclear, Some(fault)),
        (.., Some(Some(cause))) => {
            let is_failing =
                sheet.get(cause).is_some_and(|all| all.iter().any(|v| matches!(v, Verdict::Wrong(_))));
            result.message = describe::blocked(cause, is_failing, points > 0.0);
            result.cause = Some(cause.clone());
            (if is_failing { Status::Blocked } else { Status::Unclear }, None)
        }
        _ if is_decided => (Status::Pass, None),
        _ => {
            result.message = "The suite has no case that gets to this. `harness verify` says more.".into();
            (Status::Unclear, None)
        }
    };
    result.status = status;
    if let Some(fault) = fault {
        result.message = describe::message(examiner, fault);
        result.mistake = fault.mistake.map(|at| suite.variants[at].flag.clone());
        result.evidence = Some(evidence::of(examiner, fault));
    }
    // A rule with two mistakes names both.
    let mut others: Vec<usize> = faults(true).filter_map(|other| other.mistake).collect();
    others.sort_unstable();
    others.dedup();
    for other in others.into_iter().filter(|&at| Some(at) != fault.and_then(|fault| fault.mistake)) {
        result.message += &format!("\nAlso: {}", suite.variants[other].says);
    }
    (result, fault)
}
