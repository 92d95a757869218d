//! Judges the source rules, from an outline of the program.

mod comments;
mod functions;
mod returns;

use crate::model::report::Status;
use crate::source::examples;
use crate::source::outline::{Doubt, Outline};
use crate::suite::source_check::{CommentPlace, SourceCheck};
pub use returns::Results;

/// What became of one source rule.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceVerdict {
    /// `Pass`, `Fail` or `Unclear`.
    pub status: Status,
    /// The part of the rule's points that is earned, from 0 to 1. The rest is lost in a `Fail`, undecided otherwise.
    pub share: f64,
    /// What is wrong, in sentences, with file and line. Empty for a pass.
    pub message: String,
}

/// The answer to one of the things that a rule asks.
#[derive(Debug, Clone, PartialEq)]
enum Answer {
    Yes,
    /// No, though this part of it is there.
    Partly(f64, String),
    No(String),
    Unsure(String),
}

/// `results` are those of the calls that [`examples::wanted`] asks for.
pub fn check(check: &SourceCheck, outline: &Outline, results: Results) -> SourceVerdict {
    if let Some(why) = &outline.unreadable {
        let message = format!("The source could not be read here, so a person has to check this: {why}");
        return SourceVerdict { status: Status::Unclear, share: 0.0, message };
    }
    let mut answers = Vec::new();
    answers.extend(check.only_headers.as_deref().map(|allowed| headers(allowed, outline)));
    answers.extend(check.no_globals.then(|| globals(outline)));
    answers
        .extend(check.functions.iter().map(|wanted| functions::required(wanted, &check.functions, outline)));
    let returns = |group: Vec<_>| returns::as_the_examples(&group, check, outline, results);
    answers.extend(examples::by_function(check).into_iter().map(returns));
    answers.extend(check.uses_result.iter().map(|name| functions::result_is_used(name, outline)));
    answers.extend((!check.constants.is_empty()).then(|| constants(&check.constants, outline)));
    answers.extend(check.comments.iter().map(|place| match place {
        CommentPlace::Top => comments::at_the_top(outline),
        CommentPlace::Functions => comments::on_each_function(outline),
    }));
    verdict(&answers)
}

fn verdict(answers: &[Answer]) -> SourceVerdict {
    let fails = answers.iter().any(|answer| matches!(answer, Answer::No(_) | Answer::Partly(..)));
    let (mut earned, mut sentences) = (0.0, Vec::new());
    for answer in answers {
        match answer {
            Answer::Yes => earned += 1.0,
            // Beside a certain fault, what is in doubt costs nothing.
            Answer::Unsure(_) if fails => earned += 1.0,
            Answer::No(why) | Answer::Unsure(why) => sentences.push(why.as_str()),
            Answer::Partly(share, why) => {
                earned += share;
                sentences.push(why);
            }
        }
    }
    sentences.dedup();
    let status = match sentences.is_empty() {
        true => Status::Pass,
        false if fails => Status::Fail,
        false => Status::Unclear,
    };
    let share = if answers.is_empty() { 1.0 } else { earned / answers.len() as f64 };
    SourceVerdict { status, share, message: crate::model::visible::visible(sentences.join(" ").as_bytes()) }
}

fn headers(allowed: &[String], outline: &Outline) -> Answer {
    let others = outline.system_headers.iter().filter(|header| !allowed.contains(&header.name));
    match list(others.map(|header| format!("{} ({})", header.name, header.place))) {
        Some(others) => Answer::No(format!("The source also includes {others}.")),
        None => Answer::Yes,
    }
}

fn globals(outline: &Outline) -> Answer {
    let Some(names) =
        list(outline.globals.iter().map(|global| format!("`{}` ({})", global.name, global.place)))
    else {
        return outline.doubts.iter().find(|doubt| doubt.at_file_scope).map_or(Answer::Yes, unsure);
    };
    let are = if outline.globals.len() == 1 { "is a variable" } else { "are variables" };
    let hint = match outline.globals.iter().any(|global| global.is_const) {
        true => " A `const` variable counts too; #define and enum do not.",
        false => "",
    };
    Answer::No(format!("{names} {are} outside any function.{hint}"))
}

fn constants(wanted: &[i64], outline: &Outline) -> Answer {
    let is_named = |value: i64| outline.constants.iter().any(|constant| constant.value == Some(value));
    let missing: Vec<String> = wanted.iter().filter(|&&value| !is_named(value)).map(i64::to_string).collect();
    let unknown: Vec<_> = outline.constants.iter().filter(|constant| constant.value.is_none()).collect();
    let values = if missing.len() == 1 { "value" } else { "values" };
    match list(missing.iter().cloned()) {
        None => Answer::Yes,
        Some(listed) if unknown.len() >= missing.len() => Answer::Unsure(format!(
            "No constant is plainly {listed}, and the value of `{}` ({}) could not be worked out.",
            unknown[0].name, unknown[0].place
        )),
        Some(listed) => no_unless_in_doubt(
            outline,
            &["const", "enum"],
            format!("No #define, enum or const names the {values} {listed}."),
        ),
    }
}

/// Something is missing for certain only if no code that mentions it escaped the parser.
fn no_unless_in_doubt(outline: &Outline, words: &[&str], why: String) -> Answer {
    let mentions = |doubt: &&Doubt| words.iter().any(|word| doubt.words.contains(*word));
    outline.doubts.iter().find(mentions).map_or(Answer::No(why), unsure)
}

fn unsure(doubt: &Doubt) -> Answer {
    Answer::Unsure(format!(
        "The code at {} could not be followed, so a person has to check this.",
        doubt.place
    ))
}

/// `a, b and c`, cut short if it is long. `None` if there is nothing.
fn list(items: impl Iterator<Item = String>) -> Option<String> {
    const SHOWN: usize = 6;
    let mut items: Vec<String> = items.collect();
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 1).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}
