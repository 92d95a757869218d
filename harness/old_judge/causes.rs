//! Traces each undecided case to the rule in its way, and finds a rule for each fault that has none.

use anyhow::Result;

use super::assess::{is_cosmetic, owner};
use super::examiner::{Examiner, Fault, Verdict};
use super::matcher::State;
use super::route::{Wish, with_defaults};

fn fails(examiner: &Examiner, verdicts: &[Verdict], rule: &str) -> bool {
    let of_rule = examiner.suite.cases.iter().zip(verdicts).filter(|(case, _)| case.rule == rule);
    of_rule.into_iter().any(|(_, verdict)| matches!(verdict, Verdict::Wrong(_)))
}

/// A confirmed mistake fails its rule even if none of that rule's own cases meets it.
pub fn unmet_mistakes(examiner: &Examiner, verdicts: &[Verdict]) -> Vec<(String, Fault)> {
    let unmet = |&at: &usize| {
        let breaks = &examiner.suite.variants[at].breaks;
        let fault = examiner
            .adopted
            .get(&at)?
            .clone()
            .filter(|_| !breaks.iter().any(|rule| fails(examiner, verdicts, rule)))?;
        Some((breaks.first()?.clone(), Fault { mistake: Some(at), ..fault }))
    };
    examiner.flags.iter().filter_map(unmet).collect()
}

/// Where nothing of a case's situation shows, the program may have taken another way at the event before. If that
/// event's rule fails in just that manner, the case never arrived.
pub fn excuse_wrong_turnings(examiner: &Examiner, verdicts: &mut [Verdict]) {
    let suite = examiner.suite;
    // The kind of the last event that showed, and whether the case is one of that event's rule.
    let turning = |verdict: &Verdict| {
        let Verdict::Wrong(fault) = verdict else { return None };
        let marks = &fault.attempt.marks;
        let first = marks.iter().position(|mark| mark.event == fault.mark.event)?;
        let is_blank = !marks.iter().any(|mark| mark.event == fault.mark.event && mark.is_evidence());
        let before = marks[..first].last().filter(|mark| mark.is_evidence() && is_blank)?;
        let kind =
            fault.attempt.route.script.events[before.event].kind.filter(|_| fault.mistake.is_none())?;
        Some((kind, suite.events[kind].rule.as_ref() == Some(&suite.cases[fault.case].rule)))
    };
    let turnings: Vec<_> = verdicts.iter().map(turning).collect();
    for (verdict, turning) in verdicts.iter_mut().zip(&turnings) {
        if let &Some((kind, false)) = turning
            && turnings.contains(&Some((kind, true)))
        {
            *verdict = Verdict::Blocked { fault: None, cause: suite.events[kind].rule.clone() };
        }
    }
}

/// A mistake that explains only some of a rule's faults of one kind is a part of something larger, so it is not
/// named. Returns those mistakes.
pub fn withdraw_partial_names(examiner: &Examiner, verdicts: &mut [Verdict]) -> Vec<usize> {
    let kind = |fault: &Fault| {
        let route = &fault.attempt.route;
        (&examiner.suite.cases[fault.case].rule, route.script.events[route.from].kind)
    };
    let faults =
        || verdicts.iter().filter_map(|v| if let Verdict::Wrong(fault) = v { Some(fault) } else { None });
    // Each bad line is a matter of its own.
    let is_about_play = |fault: &&Fault| fault.attempt.route.forced.is_empty();
    let unnamed: Vec<_> =
        faults().filter(|fault| fault.mistake.is_none()).filter(is_about_play).map(kind).collect();
    let partial: Vec<usize> =
        faults().filter(|fault| unnamed.contains(&kind(fault))).filter_map(|fault| fault.mistake).collect();
    for verdict in verdicts {
        if let Verdict::Wrong(fault) = verdict {
            fault.mistake.take_if(|mistake| partial.contains(mistake));
        }
    }
    partial
}

/// Gives each blocked case the rule that blocks it. A fault that no failing rule can account for is charged,
/// once, to the rule of the event where it showed.
pub fn trace_causes(
    examiner: &Examiner,
    verdicts: &mut [Verdict],
    extra: &mut Vec<(String, Fault)>,
) -> Result<()> {
    let suite = examiner.suite;
    let is_unexplained = |verdict: &Verdict| matches!(verdict, Verdict::Wrong(fault) if fault.mistake.is_none() && !is_cosmetic(&fault.mark, suite));
    let mut unexplained = verdicts.iter().position(is_unexplained).map(|at| suite.cases[at].rule.clone());
    // A case's own situation says more about a fault than the place where a long run went astray.
    if let Some(stray) = examiner.strays.first().filter(|_| unexplained.is_none()) {
        unexplained = Some(suite.cases[stray.case].rule.clone());
        extra.push((suite.cases[stray.case].rule.clone(), stray.clone()));
    }
    let rule_of = |fault: &Fault| {
        owner(&fault.attempt.route.script, &fault.mark, suite)
            .unwrap_or(&suite.cases[fault.case].rule)
            .clone()
    };
    for at in 0..verdicts.len() {
        let Verdict::Blocked { fault, cause: None } = &verdicts[at] else { continue };
        let cause = match fault {
            None => mistake_in_the_way(examiner, at)?,
            Some(fault) if matches!(fault.mark.state, State::Unreadable(_)) => {
                verdicts[at] = Verdict::Unclear(fault.clone());
                continue;
            }
            Some(fault) => {
                let script = &fault.attempt.route.script;
                let passed = (0..=fault.mark.event).rev().find_map(|event| {
                    examiner.known.suspects.iter().find(|(suspect, _)| suspect.matches(script, event))
                });
                let own = Some(rule_of(fault)).filter(|rule| fails(examiner, verdicts, rule));
                let known = passed.map(|(_, rule)| rule.clone()).or(own);
                let known = known.or(mistake_on_the_way(examiner, fault)?).or(unexplained.clone());
                if known.is_none() {
                    extra.push((rule_of(fault), fault.clone()));
                    unexplained = Some(rule_of(fault));
                }
                known.or(unexplained.clone())
            }
        };
        verdicts[at] = Verdict::Blocked { fault: fault.clone(), cause };
    }
    Ok(())
}

/// The rule of a mistake that changes a run before its fault. It may be carried forward less than exactly.
fn mistake_on_the_way(examiner: &Examiner, fault: &Fault) -> Result<Option<String>> {
    let (suite, script) = (examiner.suite, &fault.attempt.route.script);
    for &mistake in examiner.flags.iter().filter(|&&at| !suite.variants[at].breaks.is_empty()) {
        let others =
            with_defaults(suite, examiner.flags.iter().copied().filter(|&at| at != mistake).collect());
        let without = examiner.oracle.replay(&others, &suite.cases[fault.case], &script.inputs)?;
        if without.first_difference(script, false, suite).is_some_and(|at| at <= fault.mark.event) {
            return Ok(suite.variants[mistake].breaks.first().cloned());
        }
    }
    Ok(None)
}

/// The rule of a mistake under which the reference has no route for a case.
fn mistake_in_the_way(examiner: &Examiner, case: usize) -> Result<Option<String>> {
    let (suite, case) = (examiner.suite, &examiner.suite.cases[case]);
    let is_carried = |&at: &usize| {
        !suite.variants[at].breaks.is_empty() && !suite.variants[at].breaks.contains(&case.rule)
    };
    let mistakes: Vec<usize> = examiner.flags.iter().copied().filter(is_carried).collect();
    let mut found = mistakes.first();
    for mistake in mistakes.iter().filter(|_| mistakes.len() > 1) {
        let others = examiner
            .flags
            .iter()
            .filter(|&at| at != mistake && !suite.variants[*at].breaks.contains(&case.rule));
        let wish = Wish { flags: with_defaults(suite, others.copied().collect()), ..Wish::default() };
        if examiner.oracle.find(case, &wish)?.is_some() {
            found = Some(mistake);
            break;
        }
    }
    Ok(found.and_then(|&at| suite.variants[at].breaks.first().cloned()))
}
