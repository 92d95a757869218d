//! The checks of a run as a whole: its refusals, its wording, its files and how it ends.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Marking, Miss, Problem, Trial, texts};
use crate::judge::compare::{Comparison, has_value};
use crate::model::transcript::{Ending, Input};
use crate::read::phrases::{Phrase, phrases};
use crate::read::printout::Printout;
use crate::read::tokens::{Number, tokens};
use crate::suite::Suite;
use crate::suite::format::Compare;

/// A program has refused a line if it has not moved on to another of its prompts.
pub fn mark_refusals(marking: &mut Marking) {
    if marking.trials.iter().all(|trial| trial.expected.refusals.is_empty()) {
        return;
    }
    let said =
        |text: &str| BTreeSet::from_iter(phrases(text, &BTreeSet::new()).into_iter().map(|it| it.phrase));
    // How much more often a phrase comes with a refusal than without, and the reference's prompts for each of the program's.
    let mut leanings: BTreeMap<Phrase, isize> = BTreeMap::new();
    let mut prompts: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for trial in marking.trials {
        let refused = BTreeSet::from_iter(trial.expected.refusals.iter().map(|it| it.step));
        for (at, step) in trial.program.steps.iter().enumerate() {
            let leaning = if refused.contains(&at) { 1 } else { -1 };
            said(&step.text).into_iter().for_each(|phrase| *leanings.entry(phrase).or_default() += leaning);
            if !refused.contains(&at) {
                prompts.entry(trial.program.question(at)).or_default().insert(trial.reference.question(at));
            }
        }
    }
    for (Trial { reference, program, expected, .. }, misses) in marking.trials.iter().zip(&mut marking.misses)
    {
        for refusal in expected.refusals.iter().filter(|it| it.step > 0 && it.step <= program.last()) {
            let (step, asked) = (refusal.step, program.question(refusal.step));
            let has_moved_on = !asked.is_empty()
                && asked != program.question(step - 1)
                && reference.question(step) == reference.question(step - 1)
                && prompts.get(&asked).is_some_and(|known| !known.contains(&reference.question(step)));
            let opening = said(program.text(0));
            let has_message =
                said(program.text(step)).iter().any(|it| leanings[it] >= 0 && !opening.contains(it));
            let problem = if has_moved_on {
                Problem::Taken
            } else if refusal.needs_message && !has_message
                || refusal.needs_reply && program.text(step).trim().is_empty()
            {
                Problem::NoMessage
            } else {
                continue;
            };
            misses.push(Miss { is_judged: refusal.is_judged, ..Miss::new(Check::Refusal, step, problem) });
        }
    }
}

/// The first step whose wording differs. With end of input, the output counts as a whole.
pub fn wording(suite: &Suite, trial: &Trial) -> Option<Miss> {
    let comparison = Comparison::new(trial.compare, suite, trial.case);
    let printed = |run: &Printout, step: usize, with_end: bool| -> Vec<u8> {
        let all = &run.transcript.exchanges[..];
        let own = if trial.case.eof {
            all
        } else {
            run.steps.get(step).map_or(&[][..], |it| &all[it.exchanges.clone()])
        };
        own.iter()
            .filter(|it| with_end || it.input != Some(Input::End))
            .flat_map(|it| it.output.iter().copied())
            .collect()
    };
    let is_same = |step, with_end| {
        comparison.is_same(&printed(trial.reference, step, true), &printed(trial.program, step, with_end))
    };
    // What a program prints at an end of input that the case does not ask for may be left out.
    let differs = |&step: &usize| !is_same(step, true) && (trial.case.eof || !is_same(step, false));
    let last = trial.expected.window?.1;
    let step = (if trial.case.eof { last } else { 0 }..=last).find(differs)?;
    Some(Miss::new(Check::Wording, step, Problem::Differs))
}

pub fn others(suite: &Suite, trial: &Trial) -> Vec<Miss> {
    let Trial { case, reference, program, .. } = trial;
    let mut misses = Vec::from_iter(ending(trial));
    let last = program.text(reference.last());
    let is_shown = |text: &&String| match Number::parse(text) {
        Some(number) => {
            tokens(last).iter().filter_map(|it| it.number()).any(|it| has_value(it, &number, 0.0))
        }
        None => texts::WordIndex::new(last).has(text),
    };
    let unwanted = case.absent.iter().find(is_shown);
    misses.extend(
        unwanted.map(|text| Miss::new(Check::Absent, reference.last(), Problem::Unwanted).with("", text)),
    );
    let compare = if trial.compare == Compare::Behaviour { Compare::Text } else { trial.compare };
    for name in &case.outputs {
        let problem = match (reference.transcript.files.get(name), program.transcript.files.get(name)) {
            (Some(a), Some(b)) if !Comparison::new(compare, suite, case).is_same(a, b) => Problem::Differs,
            (Some(_), None) => Problem::Missing,
            (None, Some(_)) => Problem::Unwanted,
            _ => continue,
        };
        misses.push(Miss::new(Check::File, reference.last(), problem).with(name, ""));
    }
    misses
}

fn ending(&Trial { case, reference, program, expected, .. }: &Trial) -> Option<Miss> {
    let (step, (first, last)) = (program.last(), expected.window?);
    let is_broken = |run: &Printout| !run.ending().is_sound() || run.exception.is_some();
    // The reference itself breaks only under a mistake.
    if is_broken(program) {
        return (!is_broken(reference)).then(|| Miss::new(Check::Crash, step, Problem::Crash));
    }
    let has_ended = program.ending() != Ending::Waiting && !program.reads_end();
    let goes_on = step < reference.last() || reference.ending() == Ending::Waiting;
    let is_whole = case.from.is_none() && case.until.is_none();
    let refusal = expected.refusals.iter().find(|it| it.is_judged && it.step >= step);
    // With end of input, a program may stop reading once it knows its answer.
    let is_early =
        has_ended && goes_on && (refusal.is_some() || !case.eof && (step < last || is_whole && step == last));
    let miss = |check, problem| Some(Miss::new(check, step, problem));
    if is_early && refusal.is_some_and(|it| it.step == step) {
        miss(Check::Refusal, Problem::EndsEarly)
    } else if is_early {
        miss(Check::Ending, Problem::EndsEarly).map(|it| Miss { is_judged: step + 1 >= first, ..it })
    } else if expected.ends && program.ending() == Ending::Waiting {
        miss(Check::Ending, Problem::GoesOn)
    } else if case.status.is_some() && program.ending() != reference.ending() || is_broken(reference) {
        miss(Check::Ending, Problem::Status)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::cases::tests::problems;

    const MONTHS: [&str; 2] = ["Month? «13»Invalid.\nMonth? «4»30 days", "Month? «2»28 days"];

    #[test]
    fn the_only_message_before_the_same_prompt_is_a_refusal() {
        let reference = ["Age? «-1»No age.\nAge? «7»Child", "Age? «40»Adult"];
        assert_eq!(problems(&reference, &["«-1»«7»child", "«40»adult"]), "- -");
    }

    #[test]
    fn asking_again_is_a_refusal_and_giving_up_or_answering_is_not() {
        assert_eq!(problems(&MONTHS, &["> «13»> «4»30", "> «2»28"]), "- -");
        assert_eq!(problems(&MONTHS, &["> «13»No such month", "> «2»28"]), "EndsEarly -");
        assert_eq!(problems(&MONTHS, &["> «13»Bad\n31 days\n> «4»30 days", "> «2»28 days"]), "Unwanted -");
    }
}
