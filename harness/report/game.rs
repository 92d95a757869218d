//! Says what went wrong in a built-in game, and shows the screens.

use reference::Event;

use super::diff::diff;
use super::endings::ending;
use super::screens::excerpt;
use crate::judge::compare::Comparison;
use crate::judge::referee::findings::Finding;
use crate::judge::referee::misses::{Miss, Problem};
use crate::judge::referee::observed::{Mark, Shown, StepReading};
use crate::judge::referee::{Record, expected};
use crate::model::ids::{CaseId, EventId};
use crate::model::report::Evidence;
use crate::model::transcript::{Ending, Exchange, Input};
use crate::model::verdict::Explanation;
use crate::model::visible::visible;
use crate::read::pauses::Pause;
use crate::suite::Suite;
use crate::suite::format::Compare;

pub fn explain(record: &Record, case: CaseId, finding: &Finding) -> Explanation {
    let (suite, miss) = (record.referee.suite, &finding.miss);
    let mistake = finding.mistake.map(|id| suite[id].says.clone());
    let symptom = mistake.clone().unwrap_or_else(|| symptom(suite, finding));
    let told = match suite[case].hidden {
        true => "It goes wrong in a hidden case.".to_owned(),
        false => visible(sentences(record, case, finding).as_bytes()),
    };
    Explanation {
        message: mistake
            .into_iter()
            .chain([told])
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n"),
        evidence: (miss.problem != Problem::NotReached).then(|| evidence(record, case, miss)),
        mistake: finding.mistake,
        cause: finding.cause,
        symptom: Some(symptom),
        question: miss.marks().iter().find_map(|mark| question(suite, mark)),
    }
}

/// Nothing is said of a pause that asks for Enter.
pub fn pause_note(Pause { prompt, answer, .. }: &Pause) -> Option<String> {
    let note = match (prompt.is_empty(), answer.is_empty()) {
        (true, _) => {
            "Your program waits for an extra Enter, with no prompt. It was given one each time.".into()
        }
        (_, true) => return None,
        _ => format!(
            "The assignment does not have the question \"{prompt}\". It was answered with \"{answer}\" each time, and costs nothing."
        ),
    };
    Some(visible(note.as_bytes()))
}

fn sentences(record: &Record, case: CaseId, finding: &Finding) -> String {
    let (suite, miss) = (record.referee.suite, &finding.miss);
    if miss.problem == Problem::NotReached {
        let advice = "If another rule fails, fix that one first: it may be in the way.";
        return format!("No run of your program got to this case: {}. {advice}", suite[case].name);
    }
    let (steps, reading, at) = (&record.runs[miss.run].steps, &record.readings[miss.run], miss.at.step);
    let line = steps[at].typed();
    let is_refusal = |step: usize| reading[step].is_refusal(suite);
    // A turn may take two lines.
    let first = at - usize::from(at > 0 && !reading[at - 1].after.late.is_empty());
    let bad_line =
        (first > 1 && steps[first - 1].is_own() && is_refusal(first - 1)).then(|| steps[first - 1].typed());
    let after = match bad_line {
        Some(bad) => {
            let lines = Vec::from_iter(steps[first..=at].iter().map(|step| step.typed()));
            format!("After the bad line \"{bad}\" and then \"{}\"", lines.join("\" and \""))
        }
        None if at == 0 => "At the start".to_owned(),
        None => format!("After \"{line}\""),
    };
    let what = |kind: Option<EventId>| suite.declared(kind).what.as_deref();
    // A running value that is off by varying amounts may be another one, printed in its place.
    let twin = |mark: &Mark| {
        let mut others = reading[at].after.running.iter().filter(|it| it.fact != mark.fact);
        let has_moved = mark.moves_wrongly() && mark.before != Some(mark.value());
        others.find(|it| it.shown == mark.value()).filter(|_| has_moved && !finding.is_constant)
    };
    match &miss.problem {
        Problem::Facts(marks) if let [mark] = &marks[..] && let Some(twin) = twin(mark) => format!(
            "{after}, {} should be {}, but it is {}, the same as {}.",
            suite[mark.fact].what(), mark.expected, mark.value(), suite[twin.fact].what()
        ),
        Problem::Facts(marks) => {
            let is_at_fault = miss.rule() == suite.rule_id(&suite[case].rule);
            format!("{after}, {}{}", facts(suite, marks, is_at_fault), due_start(record, case, miss).unwrap_or_default())
        }
        Problem::TookBadLine if steps[at].ending.is_some() => {
            format!("\"{line}\" should be refused, but your program ended instead of asking again.")
        }
        Problem::TookBadLine => format!("\"{line}\" should be refused, but your program took it and went on."),
        Problem::RefusedValidLine if let Some(bad) = bad_line && first == at => {
            format!("After the bad line \"{bad}\", your program should go on from the valid line \"{line}\", but it did not.")
        }
        Problem::RefusedValidLine if let Some((_, what)) = reset(record, case, miss) => {
            format!("In {what}, \"{line}\" is valid, but your program did not go on from it.")
        }
        Problem::RefusedValidLine => format!("\"{line}\" is valid, but your program did not go on from it."),
        Problem::NoReply => format!("\"{line}\" should be refused with some words, but your program printed nothing."),
        Problem::NoMessage => format!("\"{line}\" should get an error message, but your program only repeated its prompt."),
        Problem::Branch { .. } if let Some(mark) = repeated_change(&reading[at], miss.at.event) => format!(
            "{after}, your program gives {} twice, and changes it each time. An `else` may be missing.",
            suite[mark.fact].what()
        ),
        Problem::Branch { expected, observed } => match (what(*expected), what(*observed)) {
            (Some(expected), _) if steps[at].ending.is_some() && observed.is_none_or(|it| suite[it].ends) => {
                format!("{after}, the rules call for {expected}, but your program ended without reading another line.")
            }
            (Some(expected), Some(observed)) => format!("{after}, the rules call for {expected}, but your program went on with {observed}."),
            (Some(expected), None) => format!("{after}, the rules call for {expected}, but your program left that out."),
            (None, Some(observed)) => format!("{after}, your program went on with {observed}, which the rules do not call for here."),
            (None, None) => format!("{after}, your program did not go on as the rules say."),
        },
        Problem::DoesNotWait(kind) => format!(
            "{after}, your program prints {}, but does not wait for the answer. It may be reading the Enter that ended the line before.",
            what(*kind).unwrap_or("a question")
        ),
        Problem::Ended(Ending::Exited(_)) if is_refusal(at) => format!("{after}, your program exited early, where it should ask again."),
        Problem::Ended(how @ Ending::Exited(0)) => format!("{after}, your program {}, though the game is not over.", ending(*how)),
        Problem::Ended(how) => format!("{after}, your program {}.", ending(*how)),
        Problem::Waits => format!("{after}, your program should end, but it waits for input that never comes."),
        Problem::Lost => format!("{after}, your program showed nothing of what should follow, and did not get back into step."),
        Problem::OtherDraws => "With these lines, your program's random numbers are not the ones that this seed gives it otherwise.".into(),
        Problem::Changed(kind) => format!(
            "{after}, your program does not go by the rules. This happens only after {}, so something changes there that should stay the same.",
            what(*kind).unwrap_or("a restart")
        ),
        Problem::Printed(text) => format!("{after}, your program should not print {text}."),
        Problem::Wording => format!("{after}, the output is worded differently."),
        Problem::OutOfRange(fact, value, [low, high]) => {
            format!("{after}, {} is {value}. It has to be from {low} to {high} here.", suite[*fact].what())
        }
        Problem::ShortOfRange(fact, gaps, count) => {
            let ends = gaps.iter().zip(["lowest", "highest"]).filter(|(gap, _)| **gap > 0);
            let ends = ends.map(|(&gap, end)| if gap == 1 { format!("its {end} value") } else { format!("any of its {gap} {end} values") });
            format!("In {count} tries like this one, {} never had {}.", suite[*fact].what(), ends.collect::<Vec<_>>().join(" or "))
        }
        Problem::DrawsDoNotVary(fact) => format!("Within a run, {} keeps to the same few values.", suite[*fact].what()),
        Problem::DrawsDoNotRepeat(fact) => format!("These lines were typed twice, and {} was not the same both times. The seed should decide it.", suite[*fact].what()),
        Problem::SeedIgnored(_, other) => format!("This seed and the seed {other} gave the same random numbers."),
        Problem::Follows(_) | Problem::NotReached => String::new(),
    }
}

/// The running value that changes both right before a branch and right after it.
fn repeated_change(step: &StepReading, branch: usize) -> Option<&Mark> {
    let (before, after) = step.events.split_at(branch);
    let next = after.iter().find(|it| it.skipped.is_none())?;
    let is_changed = |mark: &&Mark| mark.before.is_some() && mark.number.is_some();
    let first = before.last()?.marks.iter().find(is_changed)?;
    next.marks.iter().filter(is_changed).find(|mark| mark.fact == first.fact)
}

/// The event that set the running values anew and what it is called, if a miss is put down to that.
fn reset<'a>(record: &'a Record, case: CaseId, miss: &Miss) -> Option<(&'a Event, &'a str)> {
    let suite = record.referee.suite;
    let &(at, _) = miss.suspects.iter().find(|(_, rule)| suite[*rule].id == suite[case].rule)?;
    let cause = Some(record.event(miss.run, at)).filter(|it| it.resets)?;
    Some((&cause.event, suite.declared(cause.kind).what.as_deref()?))
}

/// What a wrong running value has to start from, if its start is at fault.
fn due_start(record: &Record, case: CaseId, miss: &Miss) -> Option<String> {
    let ((event, what), mark) =
        (reset(record, case, miss)?, miss.marks().iter().find(|it| it.moves_wrongly())?);
    Some(format!(" In {what}, it has to start from {}.", event.value(&record.referee.suite[mark.fact].name)?))
}

/// A fact's value, in words if it has any.
fn value(suite: &Suite, mark: &Mark, value: i64) -> String {
    let words = suite[mark.fact].words.as_deref().and_then(|name| suite.words(name));
    words.map_or_else(|| value.to_string(), |words| words.what(&value.to_string()))
}

/// What is wrong with the facts of one event, to follow "After "8", ". `is_at_fault` unless another event is blamed.
fn facts(suite: &Suite, marks: &[Mark], is_at_fault: bool) -> String {
    let moved = marks
        .iter()
        .find_map(|mark| Some((mark.value() - mark.before?).abs()).filter(|_| mark.number.is_some()));
    // A wrong change that the running value follows is one thing, and is said once.
    let said = marks.iter().filter(|mark| {
        mark.before.is_some()
            || mark.draw.is_some()
            || mark.number.is_none()
            || Some(mark.value().abs()) != moved
    });
    // Otherwise the program may have gone on from another value, and the size of its change is not known.
    let is_change_known = is_at_fault && said.clone().all(|it| it.before.is_some() || it.number.is_none());
    let sentence = |mark: &Mark| {
        let (fact, what) = (&suite[mark.fact], suite[mark.fact].what());
        let size = |n: i64| if fact.unsigned && mark.before.is_none() { n.abs() } else { n };
        let expected = value(suite, mark, size(mark.expected));
        match (&mark.shown, mark.before) {
            // It may have been printed before its change, or not changed at all.
            (&Shown::Instead(shown), Some(before)) if is_change_known && shown == before => {
                format!("{what} should be {expected}, but it is still {shown}.")
            }
            (&Shown::Instead(shown), Some(before)) if is_change_known => {
                format!(
                    "{what} should be {expected}, but it is {shown}: from {before}, your program {}.",
                    change(shown - before, mark.expected - before)
                )
            }
            (&Shown::Instead(shown), _) if mark.is_guessed() => {
                format!("your program gives {what} as {shown} again, where a new one is due.")
            }
            (&Shown::Instead(shown) | &Shown::InsteadOrGiven(shown), _) => {
                format!(
                    "{what} should be {expected}, but in your program it is {}.",
                    value(suite, mark, size(shown))
                )
            }
            (&Shown::Also(other), _) => format!(
                "{what} should be {expected}, but your program says {} as well.",
                value(suite, mark, other)
            ),
            (Shown::Unread(words), _) if words.is_empty() => {
                format!("the output does not say which number is {what} ({expected}).")
            }
            (Shown::Unread(words), _) if fact.optional || fact.is_plain_number() => {
                format!("{what} should be {expected}. The harness cannot tell that from \"{words}\".")
            }
            (Shown::Unread(words), _) => {
                format!("the harness cannot read \"{words}\". {}", question(suite, mark).unwrap_or_default())
            }
            _ if fact.matches.is_some() || mark.is_guessed() => format!("your program should show {what}."),
            _ if fact.is_plain_number() => {
                format!("{what} should be {expected}, but your program does not show that number for it.")
            }
            _ if fact.words.is_some() => {
                format!(
                    "{what} should be {expected}, but your program prints no words that are just for that."
                )
            }
            _ => format!("your program should show {what} ({expected})."),
        }
    };
    let mut sentences: Vec<String> = said.map(sentence).collect();
    sentences.iter_mut().skip(1).for_each(|it| {
        *it = it.chars().take(1).flat_map(char::to_uppercase).chain(it.chars().skip(1)).collect()
    });
    sentences.join(" ")
}

/// "adds 3, not 2".
fn change(made: i64, right: i64) -> String {
    let verb = |n: i64| if n < 0 { "deducts" } else { "adds" };
    match verb(made) == verb(right) {
        true => format!("{} {}, not {}", verb(made), made.abs(), right.abs()),
        false => format!("{} {}, where the rule {} {}", verb(made), made.abs(), verb(right), right.abs()),
    }
}

fn question(suite: &Suite, mark: &Mark) -> Option<String> {
    let (Shown::Unread(words), fact) = (&mark.shown, &suite[mark.fact]) else { return None };
    let words = visible(words.as_bytes());
    Some(match &fact.words {
        _ if words.is_empty() => format!("Does the output give {}?", fact.what()),
        Some(_) if !fact.optional => format!("Does \"{words}\" mean {}?", value(suite, mark, mark.expected)),
        _ => format!("Does \"{words}\" give {} rightly?", fact.what()),
    })
}

/// How the program goes wrong, in none of its own words and with no number that differs from run to run.
fn symptom(suite: &Suite, finding: &Finding) -> String {
    let of_mark = |mark: &Mark| match (&mark.shown, suite[mark.fact].what()) {
        (Shown::Missing, what) => format!("{what} is not shown"),
        (Shown::Unread(_), what) => format!("{what} cannot be read"),
        (Shown::Instead(shown), what) if finding.is_constant && mark.before.is_some() => {
            format!("{what} is off by {:+}", shown - mark.expected)
        }
        (_, what) => format!("{what} is wrong"),
    };
    match &finding.miss.problem {
        Problem::Facts(marks) => return marks.iter().map(of_mark).collect::<Vec<_>>().join(", and "),
        Problem::Ended(how) => return format!("the program {}", ending(*how)),
        Problem::Branch { expected, .. } => {
            return format!(
                "{} does not come when it should",
                suite.declared(*expected).what.as_deref().unwrap_or("the next step")
            );
        }
        Problem::DoesNotWait(_) => "the answer to a question is not waited for",
        Problem::TookBadLine => "a bad line is taken",
        Problem::RefusedValidLine => "a valid line is not taken",
        Problem::NoReply | Problem::NoMessage => "a bad line gets no message",
        Problem::Changed(_) => "something changes that should stay the same",
        Problem::Waits => "the program does not end",
        Problem::Lost | Problem::NotReached => "the program does not get there",
        Problem::Printed(_) | Problem::Wording => "the output differs",
        Problem::OutOfRange(..) => "a random number is outside its range",
        Problem::ShortOfRange(..) | Problem::Follows(_) => "the random numbers do not cover their range",
        Problem::DrawsDoNotVary(_) => "the random numbers do not vary",
        Problem::OtherDraws | Problem::DrawsDoNotRepeat(_) | Problem::SeedIgnored(..) => {
            "the seed does not decide the random numbers"
        }
    }
    .to_owned()
}

fn evidence(record: &Record, case: CaseId, miss: &Miss) -> Evidence {
    let (suite, run, reading) = (record.referee.suite, &record.runs[miss.run], &record.readings[miss.run]);
    let (last, comparison) = (miss.at.step, Comparison::new(record.compare(case), suite, &suite[case]));
    // It starts with the line that began the turn, or with the bad line that led here.
    let leads_on = |step: usize| {
        let mut events = reading[step].happened();
        reading[step].after.held.is_some()
            || events.any(|it| {
                suite.declared(it.kind).late
                    && Some(it.kind) == reading[step].events.iter().rev().nth(1).map(|it| it.kind)
            })
            || run.steps[step].is_own() && reading[step].is_refusal(suite)
    };
    let first = last - usize::from(last > 0 && leads_on(last - 1));
    // A mistake that changes the questions is shown beside the game without it.
    let is_reordered = matches!(miss.problem, Problem::Follows(_)) && !suite.has_numbers();
    let plain = is_reordered.then(|| record.reference.game(&[]).ok()).flatten();
    let exchange = |step: usize| {
        let is_alike =
            miss.problem == Problem::Wording && expected::is_worded(record, &comparison, miss.run, step);
        let own = run.transcript.exchanges[run.steps[step].exchanges.clone()]
            .iter()
            .flat_map(|it| it.output.clone());
        // The screens start at the prompt that the program was at, where the rules allow it more than one.
        let is_before = step < first && miss.problem != Problem::Wording && !reading[step].events.is_empty();
        let events = match is_before {
            true => reading[step].happened().map(|it| it.event.clone()).collect(),
            false => {
                expected::events_under(plain.as_ref().unwrap_or(record.referee.game), record, miss.run, step)
            }
        };
        let ruled = events.into_iter().flat_map(|event| event.to_string().into_bytes());
        let input = run.steps[step].line.as_ref().map(|line| Input::Line(line.text.clone()));
        Exchange { input, output: if is_alike { own.collect() } else { ruled.collect() } }
    };
    let reference: Vec<Exchange> = (0..=last).map(exchange).collect();
    let (as_printed, end) = (comparison.compare == Compare::Exact, run.steps[last].exchanges.end);
    Evidence {
        case: suite[case].name.clone(),
        hidden: suite[case].hidden,
        stdin: Input::lines(&run.inputs(last)),
        entropy: Some(run.entropy),
        reference: excerpt(&reference, first..last + 1, as_printed),
        program: excerpt(&run.transcript.exchanges, run.steps[first].exchanges.start..end, as_printed),
        diff: (miss.problem == Problem::Wording)
            .then(|| diff(&comparison, &reference, &run.transcript.exchanges[..end]))
            .flatten(),
        ..Evidence::default()
    }
}
