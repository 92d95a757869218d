//! Says what went wrong in a case of a suite with an outside reference.

use super::diff::diff;
use super::endings::ending;
use super::lesson::what;
use super::screens::{excerpt, screen, shortened};
use crate::judge::cases::{Check, Problem};
use crate::judge::compare::Comparison;
use crate::judge::lesson::Kind;
use crate::model::ids::CaseId;
use crate::model::report::Evidence;
use crate::model::transcript::{Ending, Exchange, Input};
use crate::model::verdict::Explanation;
use crate::model::visible::visible;
use crate::play::cases::Fault;
use crate::play::key::Unfit;
use crate::read::printout::Printout;
use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::format::Compare;

/// A longer value is no help in a sentence, and the evidence has it.
const LONGEST_VALUE: usize = 80;

pub fn explain(suite: &Suite, id: CaseId, fault: &Fault) -> Explanation {
    let (case, miss) = (&suite[id], &fault.miss);
    let difference = visible(difference(suite, case, fault).as_bytes());
    let mut evidence = evidence(suite, case, fault);
    // The message says nothing of a hidden case, so the instructor gets the difference with the evidence.
    evidence.program.extend(case.hidden.then(|| format!("[{difference}]")));
    let told = match miss.problem {
        _ if !case.hidden => difference,
        Problem::Crash if fault.program.exception.is_none() => {
            format!("In a hidden case, your program {}.", ending(fault.program.ending()))
        }
        _ if miss.is_doubt => "A person has to look at a hidden case.".into(),
        _ => "Your program does not pass a hidden case.".into(),
    };
    let says = fault.mistake.map(|id| suite[id].says.clone());
    Explanation {
        message: Vec::from_iter(says.into_iter().chain([told])).join("\n"),
        evidence: Some(evidence),
        mistake: fault.mistake,
        cause: None,
        symptom: Some(symptom(suite, fault)),
        question: question(suite, fault)
            .filter(|_| miss.is_doubt && !case.hidden)
            .map(|it| visible(it.as_bytes())),
    }
}

/// Words that were read in lower case, with the capitals that they have on a screen.
fn as_printed(words: &str, screen: &str) -> String {
    let restore = |part: &str| {
        let word = part.trim_end_matches([' ', ',']);
        let printed = screen.rsplit(|c: char| !c.is_alphanumeric()).find(|it| it.to_lowercase() == word);
        format!("{}{}", printed.unwrap_or(word), &part[word.len()..])
    };
    words.split_inclusive(' ').map(restore).collect()
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.into(),
    }
}

fn subject(suite: &Suite, fault: &Fault) -> String {
    fault.fact.as_ref().map_or("the output".into(), |fact| what(suite, fact))
}

fn question(suite: &Suite, fault: &Fault) -> Option<String> {
    let (expected, shown, subject) =
        (cut(&fault.miss.expected), cut(&fault.miss.shown), subject(suite, fault));
    Some(match fault.miss.problem {
        Problem::OtherWords | Problem::Extra => format!("Does \"{shown}\" mean \"{expected}\"?"),
        Problem::Order => format!("Is \"{shown}\" a label for {subject}?"),
        Problem::Missing | Problem::Instead => format!("Does a program have to show {subject}?"),
        _ => return None,
    })
}

fn symptom(suite: &Suite, fault: &Fault) -> String {
    let subject = subject(suite, fault);
    match (fault.miss.problem, fault.miss.check) {
        (_, Check::File) => format!("the file {} is not as it should be", fault.miss.expected),
        (Problem::Unwanted, Check::Refusal) | (Problem::Taken, _) => {
            "takes a line that should be refused".into()
        }
        (Problem::EndsEarly, Check::Refusal) => "ends where it should ask again".into(),
        (Problem::Missing | Problem::Elsewhere, _) => format!("does not show {subject}"),
        (Problem::Late, _) => "answers one line late".into(),
        (Problem::Instead | Problem::SameWords, _) => format!("gets {subject} wrong"),
        (Problem::Extra, _) => format!("shows more than {subject}"),
        (Problem::Unwanted, _) => "shows an answer where none is due".into(),
        (Problem::Order, _) => "shows its answers in another order".into(),
        (Problem::Swapped, _) => "shows numbers under each other's labels".into(),
        (Problem::OtherWords, _) => "uses words of its own".into(),
        (Problem::Row(_), _) => "draws another shape".into(),
        (Problem::Differs, _) => "prints another text".into(),
        (Problem::NoMessage, _) => "refuses a line with no message".into(),
        (Problem::EndsEarly, _) => "ends too early".into(),
        (Problem::GoesOn, _) => "does not end".into(),
        (Problem::Status, _) => "exits with another status".into(),
        (Problem::Crash, _) if fault.program.exception.is_some() => "ends in an exception".into(),
        (Problem::Crash, _) => {
            ending(fault.program.ending()).split([':', '(']).next().unwrap_or_default().trim().into()
        }
        (Problem::OutOfRange, _) => "draws a value outside the range".into(),
        (Problem::NeverDrawn, _) => "never draws one of the values".into(),
        (Problem::NotRandom, _) => "draws the same in every run".into(),
        (Problem::Contradiction, _) => "gives answers that no draw explains".into(),
        (Problem::Untraceable, _) => "has draws that cannot be followed".into(),
    }
}

/// What was expected and what was seen.
fn difference(suite: &Suite, case: &Case, fault: &Fault) -> String {
    let Fault { miss, reference, program, .. } = fault;
    let line = miss.step.checked_sub(1).and_then(|at| reference.typed.get(reference.arguments + at));
    let line =
        line.map(|line| if line.is_empty() { "an empty line".into() } else { format!("\"{}\"", cut(line)) });
    let is_last = case.eof && (miss.step >= reference.last() || miss.problem == Problem::Crash);
    let when = match &line {
        _ if is_last => "On this input".into(),
        Some(line) => format!("After {line}"),
        None => "At the start".into(),
    };
    let (line, subject) = (line.unwrap_or_default(), subject(suite, fault));
    let quote = |text: &str| {
        if fault.fact.as_ref().is_none_or(|it| it.kind.is_number() || it.kind == Kind::Echo) {
            cut(text)
        } else {
            format!("\"{}\"", cut(text))
        }
    };
    let is_verdict = fault.fact.as_ref().is_some_and(|it| it.kind == Kind::Verdict);
    let [expected, shown] = [(&miss.expected, reference), (&miss.shown, program)].map(|(text, run)| {
        if is_verdict { quote(&as_printed(text, run.text(miss.step))) } else { quote(text) }
    });
    let should = match fault.fact.as_ref().map(|fact| (fact.kind, fact.declared)) {
        Some((Kind::Pattern, _)) => format!("{when}, your program should show {subject}."),
        Some((Kind::Verdict, None)) => format!("{when}, your program should say {expected}, in any words."),
        _ => format!("{when}, your program should show {subject}: {expected}."),
    };
    let waits = program.ending() == Ending::Waiting && program.last() == miss.step;
    let scanf = "Look for a loop that reads too much, or a scanf format that ends in a space or \\n.";
    match (miss.problem, miss.check) {
        (Problem::Missing, Check::File) => format!("{when}, your program should write the file {expected}, but it did not."),
        (Problem::Unwanted, Check::File) => format!("{when}, your program should not write the file {expected}, but it did."),
        (_, Check::File) => format!("{when}, the file {expected} differs from the reference's."),
        (Problem::Unwanted, Check::Refusal) => format!("{line} should be refused, but your program gave an answer for it: {shown}."),
        (Problem::Unwanted, _) if miss.shown.is_empty() => format!("{when}, your program should not show {subject}, but it did."),
        (Problem::Unwanted, _) => format!("{when}, your program should not show {shown}, but it did."),
        (Problem::Missing, _) if program.last() < miss.step => format!("{should} It had ended by then."),
        (Problem::Missing, _) if program.text(miss.step).trim().is_empty() && waits => format!("{should} It printed nothing, and waited for more input. {scanf}"),
        (Problem::Missing, _) if program.text(miss.step).trim().is_empty() => format!("{should} It printed nothing."),
        (Problem::Missing, _) if is_verdict => format!("{should} It printed only words that it prints in every case, and no answer."),
        (Problem::Missing, _) if miss.is_doubt => format!("{when}, the reference shows {expected}, and your program does not. The tests do not tell whether that is an answer."),
        (Problem::Missing, _) => format!("{should} It did not."),
        (Problem::Elsewhere, _) => format!("{should} That number is in its output, but not as the answer."),
        (Problem::Late, _) => format!("{should} It showed that only after the next line. {scanf}"),
        (Problem::Instead, _) => format!("{should} It {} {shown}.", if is_verdict { "said" } else { "showed" }),
        (Problem::Extra, Check::Wording) => format!("{when}, your drawing has rows that the reference's has not."),
        (Problem::Extra, _) => format!("{should} It showed more than that: {shown}."),
        (Problem::SameWords, _) => format!("{should} It said {shown}, as it does where the answer is another."),
        (Problem::OtherWords, _) if miss.is_doubt => format!("{should} It said {shown}, and a person has to tell whether that is the same."),
        (Problem::OtherWords, _) => format!("{should} It said {shown}, which is none of the ways to say that."),
        (Problem::Order, _) if miss.is_doubt => format!("{when}, the reference shows {expected}. Your program has them the other way round, and a person has to read its labels."),
        (Problem::Order, _) => format!("{when}, your program should show {expected}, but it has them the other way round."),
        (Problem::Swapped, _) => format!("{should} It showed that under the label \"{shown}\", which is another number's."),
        (Problem::Row(row), _) => format!("{when}, your drawing differs from the reference's, from row {row} on."),
        (Problem::Differs, _) if waits && reference.ending() != Ending::Waiting => format!("{when}, the output differs from the reference's, and your program waits for input that never comes."),
        (Problem::Differs, _) => format!("{when}, the output differs from the reference's."),
        (Problem::Taken, _) => format!("{line} should be refused, but your program took it and went on."),
        (Problem::NoMessage, _) => format!("{line} should be refused with a message, but your program gave none."),
        (Problem::EndsEarly, Check::Refusal) => format!("{line} should be refused, and the next line read in its place, but your program ended."),
        (Problem::EndsEarly, _) => format!("{when}, your program exited early, where it should go on and read another line."),
        (Problem::GoesOn, _) => format!("{when}, the run should be over, but your program waits for input that never comes."),
        (Problem::Status, _) => format!("Your program should exit with status {}, but it {}.", case.status.unwrap_or_default(), ending(program.ending())),
        (Problem::Crash, _) => match &program.exception {
            Some(exception) => format!("{when}, your program ended with an exception that nothing catches: {}", cut(exception)),
            None => format!("{when}, your program {}.", ending(program.ending())),
        },
        (Problem::OutOfRange, _) => format!("{when}, your program drew {shown}, but a draw is from {expected}."),
        (Problem::NeverDrawn, _) => format!("In {shown} draws, your program never drew {expected}."),
        (Problem::NotRandom, _) if miss.is_doubt => "Your program drew the same in every run. The harness cannot set its clock, so a person has to look at how it is seeded.".into(),
        (Problem::NotRandom, _) => "Your program draws the same in every run. Seed the generator once, from the clock.".into(),
        (Problem::Contradiction, _) => "No value that can be drawn explains all that your program said in this run. The reference is shown with the closest one.".into(),
        (Problem::Untraceable, _) => format!("{when}, the harness cannot tell what your program drew, so a person has to look at this run."),
    }
}

fn evidence(suite: &Suite, case: &Case, fault: &Fault) -> Evidence {
    let Fault { miss, reference, program, compare, .. } = fault;
    let is_whole = miss.problem == Problem::Contradiction
        || case.eof
            && (miss.step >= reference.last()
                || *compare != Compare::Behaviour
                || miss.problem == Problem::Crash);
    let (first, last) = match is_whole {
        true => (0, usize::MAX),
        false => (
            miss.step.saturating_sub(usize::from(*compare == Compare::Behaviour)),
            miss.step + usize::from(miss.problem == Problem::Late),
        ),
    };
    let part = |run: &Printout| {
        let start = run.steps[first.min(run.last())].exchanges.start;
        start..run.steps[last.min(run.last())].exchanges.end
    };
    let lines = |run: &Printout| excerpt(&run.transcript.exchanges, part(run), *compare == Compare::Exact);
    // When a filter prints is free, so its input is shown first.
    let compared = |run: &Printout| match (miss.check, case.eof) {
        (Check::File, _) => Vec::from_iter(
            run.transcript.files.get(&miss.expected).map(|it| Exchange { input: None, output: it.clone() }),
        ),
        (_, true) => {
            let typed = run.typed[run.arguments..]
                .iter()
                .map(|line| Exchange { input: Some(Input::Line(line.clone())), output: Vec::new() });
            let output = run.transcript.exchanges.iter().flat_map(|it| it.output.iter().copied()).collect();
            typed.chain([Exchange { input: None, output }]).collect()
        }
        (_, false) => run.transcript.exchanges.clone(),
    };
    let is_by_wording = matches!(compare, Compare::Text | Compare::Exact) || miss.check == Check::File;
    let typed = Vec::from_iter(
        program.transcript.exchanges[..part(program).end].iter().filter_map(|it| it.input.clone()),
    );
    Evidence {
        entropy: fault.entropy,
        case: case.name.clone(),
        hidden: case.hidden,
        stdin: if is_whole { reference.typed[reference.arguments..].to_vec() } else { Input::lines(&typed) },
        end_of_input: if is_whole {
            program.reads_end() || reference.reads_end()
        } else {
            typed.contains(&Input::End)
        },
        args: case.args.to_vec(),
        reference: lines(reference),
        program: lines(program),
        diff: is_by_wording
            .then(|| diff(&Comparison::new(*compare, suite, case), &compared(reference), &compared(program)))
            .flatten(),
    }
}

/// Why a suite can grade nobody, for its author. With `keeps_secrets`, it shows nothing of a hidden case.
pub fn unfit(suite: &Suite, unfit: &Unfit, keeps_secrets: bool) -> (CaseId, String) {
    let (Unfit::Breaks(id, _) | Unfit::Unrepeatable(id, _) | Unfit::FailsItself(id, _)) = unfit;
    let case = &suite[*id];
    let (what, detail) = match unfit {
        Unfit::Breaks(_, run) => {
            let last = screen(&run.transcript.exchanges[run.transcript.exchanges.len().saturating_sub(1)..], false);
            let printed = Vec::from_iter(last.into_iter().rev().take(12).rev().map(shortened)).join("\n");
            let what = match (run.ending(), case.status) {
                (Ending::Exited(status), None) => format!("fails with status {status}. If it should, add `status = {status}`."),
                (how, Some(status)) if how.is_sound() => format!("{}, but the case says `status = {status}`.", ending(how)),
                (how, _) => format!("{}.", ending(how)),
            };
            (what, if printed.is_empty() { printed } else { format!(" It printed:\n{printed}") })
        }
        Unfit::Unrepeatable(_, runs) => (
            "does not repeat. Random numbers are followed if it is a C or C++ file that calls rand(), or a Python file \
             that uses `random`. Any other has to read its seed from the input, and leave the clock out."
                .into(),
            two_runs(&runs[0].transcript, &runs[1].transcript).map(|it| format!(" It {it}.")).unwrap_or_default(),
        ),
        Unfit::FailsItself(_, fault) => ("does not pass.".into(), format!(" As a student, it would be told: {}", difference(suite, case, fault))),
    };
    let text = match case.hidden && keeps_secrets {
        true => format!("in a hidden case, the suite's reference {what}"),
        false => format!("in the case \"{}\", the suite's reference {what}{detail}", case.name),
    };
    (*id, text)
}

/// How two runs on the same lines differ, to follow a subject.
pub fn two_runs(
    first: &crate::model::transcript::Transcript,
    second: &crate::model::transcript::Transcript,
) -> Option<String> {
    let [old, new] = [first, second].map(|run| screen(&run.exchanges, true));
    let line = |screen: &[String], at: usize| {
        screen.get(at).map_or("nothing".into(), |line| format!("\"{}\"", cut(line)))
    };
    match (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at)) {
        Some(at) => Some(format!("printed {} in one run and {} in another", line(&old, at), line(&new, at))),
        None => (first.ending != second.ending)
            .then(|| format!("{} in one run and {} in another", ending(first.ending), ending(second.ending))),
    }
}
