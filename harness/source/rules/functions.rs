//! Whether the required functions are there, are called, and have their results used.

use std::collections::BTreeSet;

use super::{Answer, no_unless_in_doubt};
use crate::source::names;
use crate::source::outline::{Function, How, Outline, Use};
use crate::suite::source_check::RequiredFunction;

pub fn required(wanted: &RequiredFunction, all: &[RequiredFunction], outline: &Outline) -> Answer {
    let name = wanted.name.as_str();
    let taken: Vec<&str> = all.iter().map(|function| function.name.as_str()).collect();
    let no = |words: &[&str], why| no_unless_in_doubt(outline, words, why);
    let function = match names::meant(name, &taken, outline) {
        Some(function) if function.name == name => function,
        Some(near) => {
            let (other, place) = (&near.name, &near.place);
            return no(
                &[name],
                format!(
                    "There is no function `{name}`. `{other}` ({place}) is close, but the name must match."
                ),
            );
        }
        None => return no(&[name], format!("There is no function `{name}`.")),
    };
    let place = &function.place;
    if let Some(returns) = wanted.returns.as_deref().filter(|returns| !has_type(function, returns)) {
        let why = format!(
            "`{name}` ({place}) returns {}, not {returns}.",
            function.returns[0].replace("_Bool", "bool")
        );
        // An enum is an int in all but name.
        let is_enum =
            function.returns.iter().any(|meaning| meaning.starts_with("enum") && !meaning.contains('*'));
        return if is_enum && returns == "int" { Answer::Unsure(why) } else { Answer::No(why) };
    }
    // What only an uncalled required function calls is that function's fault.
    let others = taken
        .iter()
        .filter_map(|other| names::meant(other, &taken, outline))
        .map(|other| other.name.as_str());
    let roots = starts(outline).chain(others.filter(|other| *other != name));
    if !reached(roots, outline).contains(name) {
        let caller = outline.functions.iter().find(|caller| caller.name != name && mentions(caller, name));
        let why = match caller {
            Some(caller) => {
                format!("`{name}` ({place}) is called only by `{}`, which is never called.", caller.name)
            }
            None => format!("`{name}` ({place}) is defined but never called."),
        };
        return no(&[name, caller.map_or(name, |caller| &caller.name)], why);
    }
    for callee in &wanted.calls {
        let meant = names::meant(callee, &taken, outline).map(|function| function.name.as_str());
        // A required function that is missing has been charged already.
        let is_charged = meant.is_none() && taken.contains(&callee.as_str());
        if !is_charged && !calls(function, meant.unwrap_or(callee), outline) {
            return no(&[name, callee], format!("`{name}` ({place}) does not call `{callee}`."));
        }
    }
    Answer::Yes
}

/// A wrong name is charged where the function is required, so here a near miss will do.
pub fn result_is_used(name: &str, outline: &Outline) -> Answer {
    let name = names::meant(name, &[], outline).map_or(name, |function| &function.name);
    let live = reached(starts(outline), outline);
    let uses_in = |live_only: bool| -> Vec<&Use> {
        let callers = outline
            .functions
            .iter()
            .filter(|f| f.name != name && (!live_only || live.contains(f.name.as_str())));
        callers.flat_map(|function| &function.uses).collect()
    };
    let uses = uses_in(live.contains(name));
    let direct = || uses.iter().filter(|one| one.name.as_deref() == Some(name));
    let by_pointer = || uses.iter().filter(|one| is_indirect(one, outline) && is_pointed_to(name, outline));
    if direct().chain(by_pointer()).any(|one| one.how == How::ResultUsed) {
        return Answer::Yes;
    }
    let why = match direct().chain(by_pointer()).find(|one| one.how != How::Pointer) {
        Some(Use { how: How::ResultUnread(variable), place, .. }) => {
            format!("What `{name}` returns is put in `{variable}` ({place}), but is never read from there.")
        }
        Some(call) => format!("`{name}` is called at {}, but what it returns is thrown away.", call.place),
        None => format!("The program never calls `{name}`."),
    };
    no_unless_in_doubt(outline, &[name], why)
}

fn starts(outline: &Outline) -> impl Iterator<Item = &str> {
    outline.entry_points.iter().map(String::as_str).chain(["main"])
}

/// The `roots`, and all the names that their functions use, directly or not.
fn reached<'a>(roots: impl Iterator<Item = &'a str>, outline: &'a Outline) -> BTreeSet<&'a str> {
    let mut pending: Vec<&str> = roots.collect();
    let mut seen: BTreeSet<&str> = pending.iter().copied().collect();
    while let Some(name) = pending.pop() {
        let uses = outline.functions.iter().filter(|function| function.name == name).flat_map(|f| &f.uses);
        pending.extend(uses.filter_map(|one| one.name.as_deref()).filter(|name| seen.insert(name)));
    }
    seen
}

fn calls(caller: &Function, callee: &str, outline: &Outline) -> bool {
    let reached = reached(caller.uses.iter().filter_map(|one| one.name.as_deref()), outline);
    let within =
        outline.functions.iter().filter(|f| f.name == caller.name || reached.contains(f.name.as_str()));
    reached.contains(callee)
        || (is_pointed_to(callee, outline)
            && within.flat_map(|f| &f.uses).any(|one| is_indirect(one, outline)))
}

fn mentions(function: &Function, name: &str) -> bool {
    function.uses.iter().any(|one| one.name.as_deref() == Some(name))
}

fn is_pointed_to(name: &str, outline: &Outline) -> bool {
    let mut uses = outline.functions.iter().flat_map(|function| &function.uses);
    outline.entry_points.contains(name)
        || uses.any(|one| one.how == How::Pointer && one.name.as_deref() == Some(name))
}

fn is_indirect(call: &Use, outline: &Outline) -> bool {
    let is_global = |name: &String| outline.globals.iter().any(|global| global.name == *name);
    call.how != How::Pointer && call.name.as_ref().is_none_or(is_global)
}

fn has_type(function: &Function, wanted: &str) -> bool {
    function.returns.iter().any(|meaning| canonical(meaning) == canonical(wanted))
}

/// The words of a type, such that `signed int` is `int`, and `long int` is `long`.
fn canonical(written: &str) -> Vec<String> {
    let spaced = written
        .replace('*', " * ")
        .replace("_Bool", "bool")
        .replace("uint32_t", "unsigned")
        .replace("int32_t", "int");
    let mut words: Vec<String> = spaced.split_whitespace().map(Into::into).collect();
    words.retain(|word| !["const", "signed", "int"].contains(&word.as_str()));
    words.sort();
    words
}
