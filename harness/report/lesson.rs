//! Says what the harness has learnt from a reference, and where the tests teach too little.

use std::collections::BTreeSet;

use super::layout::wrap;
use crate::judge::lesson::{Expected, Fact, Kind};
use crate::model::thresholds::MOST_COLUMNS;
use crate::play::key::Key;
use crate::read::phrases::is_filler;
use crate::read::rows::Label;
use crate::suite::Suite;
use crate::suite::format::Compare;

const ORDINALS: [&str; MOST_COLUMNS] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

/// What a report calls a fact.
pub fn what(suite: &Suite, fact: &Fact) -> String {
    let words = Vec::from_iter(fact.label.words().filter(|word| !is_filler(word)));
    let label = if words.is_empty() { String::new() } else { format!(" for \"{}\"", words.join(" ")) };
    match (fact.declared, fact.kind, fact.column) {
        (Some(id), ..) => suite[id].what(),
        (_, Kind::Verdict, _) => "the verdict".into(),
        (_, Kind::Text, _) => format!("the text{label}"),
        (_, Kind::Echo, _) => format!("the input unchanged, where it repeats it{label}"),
        (_, _, Some((at, width))) => format!("the {} of the {width} numbers{label}", ORDINALS[at]),
        _ => format!("the answer{label}"),
    }
}

fn values(key: &Key, fact: usize) -> impl Iterator<Item = (usize, &Expected)> {
    let all = key
        .plain
        .lesson
        .runs
        .iter()
        .enumerate()
        .flat_map(|(run, it)| it.values.iter().map(move |value| (run, value)));
    all.filter(move |it| it.1.fact == fact)
}

/// Whether a suite's facts are learnt, and not declared.
pub fn is_learnt(suite: &Suite) -> bool {
    let mut all = suite.rules.iter().map(|rule| rule.compare.unwrap_or(suite.compare));
    suite.events.is_empty() && all.any(|compare| matches!(compare, Compare::Behaviour | Compare::Layout))
}

/// What is learnt and the warnings, as lines under a heading.
pub fn section(suite: &Suite, key: &Key, width: usize) -> Vec<String> {
    let width = width.max(40) - 4;
    let count = key.routes.len();
    let mut lines =
        vec![String::new(), format!("Learnt from {count} test{}:", if count == 1 { "" } else { "s" })];
    lines.extend(learnt(suite, key).iter().map(|it| format!("  - {}", wrap(it, width).join("\n    "))));
    lines.extend(warnings(suite, key).iter().map(|it| wrap(&format!("Warning: {it}"), width).join("\n  ")));
    lines
}

fn place(label: &Label) -> String {
    match (label.before.trim(), label.after.as_str()) {
        (before, _) if before.contains(char::is_alphabetic) => format!(" after `{before}`"),
        (_, "") => " with no label".into(),
        (_, after) => format!(" before `{after}`"),
    }
}

/// A line for each thing that a program has to show.
fn learnt(suite: &Suite, key: &Key) -> Vec<String> {
    let lesson = &key.plain.lesson;
    let mut lines = Vec::new();
    for shown in key.chance.iter().flat_map(|chance| &chance.dice) {
        let range = match Vec::from_iter(BTreeSet::from_iter(shown.dice.values().map(|die| die.bounds())))[..]
        {
            [(least, most)] => format!("from {least} to {most}"),
            _ => "whose range comes from the input".into(),
        };
        let line = format!("the solution draws at random: a number{} is a die {range}", place(&shown.label));
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    lines.extend(key.chance.iter().flat_map(|chance| &chance.hidden).map(|range| match range {
        Some(range) => format!("the solution draws one of {} values unseen, and some value has to explain each run", range.size),
        None => "the solution draws a value unseen, whose range the harness cannot tell. A run that it cannot explain goes to a person".into(),
    }));
    let is_die = |fact: &Fact| {
        fact.kind.is_number() && key.chance.iter().flat_map(|it| &it.dice).any(|die| die.label == fact.label)
    };
    for (at, fact) in
        lesson.facts.iter().enumerate().filter(|(_, it)| it.column.is_none_or(|it| it.0 == 0) && !is_die(it))
    {
        let place = place(&fact.label);
        let is_list = values(key, at).any(|it| it.1.numbers().len() > 1);
        let runs: Vec<usize> = values(key, at).map(|it| it.0).collect();
        let is_running = runs.windows(2).any(|pair| pair[0] == pair[1]);
        lines.push(match (fact.kind, fact.column) {
            (Kind::Echo, _) => format!("the input is repeated{place}, which a program need not do"),
            (Kind::Drawing, _) => "the answer is a drawing, whose shape counts".into(),
            (Kind::Grid, _) => "the answer is rows of numbers, with any spacing".into(),
            (Kind::Text, _) => format!("the answer is the text{place}, with its case and punctuation"),
            (Kind::Verdict, _) => {
                let shown = values(key, at).filter(|it| !suite[key.routes[it.0].case].hidden);
                let name = |it: (usize, &Expected)| {
                    it.1.texts().first().map_or("no message".into(), |text| format!("`{text}`"))
                };
                let (all, shown) =
                    (BTreeSet::from_iter(values(key, at).map(name)), BTreeSet::from_iter(shown.map(name)));
                let names = Vec::from_iter(shown.into_iter().take(8));
                format!(
                    "one of {} verdicts: {}{}",
                    all.len(),
                    names.join(", "),
                    if names.len() < all.len() { " …" } else { "" }
                )
            }
            (_, Some((_, width))) if is_list => format!("the answer is a table of {width} columns{place}"),
            (_, Some((_, width))) => format!("the answer is the {width} numbers{place}, in their order"),
            _ if is_list => format!("the answer is the list{place}, in its order and with no further items"),
            _ if is_running => format!("a running value is the number{place}, each time that it is shown"),
            _ => format!("the answer is the number{place}"),
        });
    }
    let refusals: usize = lesson.runs.iter().map(|run| run.refusals.len()).sum();
    lines.extend(
        (refusals > 0)
            .then(|| format!("{refusals} of the typed lines have to be refused, and the next one read")),
    );
    lines
}

/// Where the tests are too few or too alike to learn from.
fn warnings(suite: &Suite, key: &Key) -> Vec<String> {
    const FEWEST_TESTS: usize = 3;
    let lesson = &key.plain.lesson;
    let inputs = BTreeSet::from_iter(key.plain.runs.iter().map(|run| &run.typed)).len();
    if lesson.facts.is_empty() {
        return vec!["The reference prints the same for every test, so the wording is compared. Add tests with other answers.".into()];
    }
    if inputs < FEWEST_TESTS && key.chance.is_none() {
        return vec![format!(
            "With {inputs} different {}, an answer cannot be told from the wording around it. Add more.",
            if inputs == 1 { "test" } else { "tests" }
        )];
    }
    let mut warnings = Vec::new();
    if key.chance.as_ref().is_some_and(|chance| chance.is_untraceable) {
        warnings.push("The solution's draws cannot be followed from what it prints, so no program is failed for an answer: a person decides. Print each draw as a number, or read a seed from the input.".into());
    }
    for (at, fact) in lesson.facts.iter().enumerate() {
        let what = what(suite, fact);
        let mut texts = Vec::from_iter(
            values(key, at).filter(|it| !suite[key.routes[it.0].case].hidden).flat_map(|it| it.1.texts()),
        );
        texts.retain(|text| values(key, at).filter(|it| it.1.texts().contains(text)).count() == 1);
        if fact.is_doubtful {
            warnings.push(format!(
                "Only one test shows {what}, so a program without it goes to a person. Add another like it."
            ));
        } else if fact.kind == Kind::Selection
            && fact.column.is_none()
            && values(key, at).all(|it| it.1.numbers().len() == 1)
        {
            warnings.push(format!("In every test, {what} is the same, or the same part of the input. If it need not be, add a test where it is not."));
        } else if fact.kind == Kind::Verdict && !texts.is_empty() && key.chance.is_none() {
            let names = Vec::from_iter(texts.iter().take(8).map(|text| format!("`{text}`"))).join(", ");
            warnings.push(format!(
                "Only one test each has the verdict {names}. Add more, so that a lucky guess does not pass."
            ));
        }
    }
    warnings
}
