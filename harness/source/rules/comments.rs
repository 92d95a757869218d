//! Whether the file and its functions have comments. What the comments say is for a person to judge.

use super::{Answer, list};
use crate::source::outline::Outline;
use crate::source::outline::{Comment, Function, Place, Prototype};

/// A comment made only of these words is a heading for a part of the file.
const HEADING: &str = "function functions prototype prototypes declaration declarations definition definitions \
                       forward helper helpers my the all of and for here section include includes header headers \
                       file files library libraries constant constants macro macros define defines standard";

/// A comment with one of these words is about the whole program.
const ABOUT_THE_PROGRAM: &str = "program author homework assignment hw lab project date student purpose";

pub fn at_the_top(outline: &Outline) -> Answer {
    let main = outline.functions.iter().find(|function| function.name == "main");
    let Some(file) = main.map(|main| &main.place.file).or(outline.files.first()) else { return Answer::Yes };
    let is_above =
        |comment: &Comment, place: &Place| place.file == *file && comment.code_after == Some(place.line);
    let mut doubtful = None;
    for comment in
        outline.comments.iter().filter(|c| c.place.file == *file && c.in_preamble && says_something(c))
    {
        if comment.code_before.is_none() {
            return Answer::Yes;
        }
        // Many put it under their #include lines, where it could as well be about what comes next.
        let declarations =
            outline.functions.iter().map(|f| &f.place).chain(outline.prototypes.iter().map(|p| &p.place));
        let above_function = declarations.into_iter().any(|place| is_above(comment, place));
        let above_main = main.is_some_and(|main| is_above(comment, &main.place));
        let stands_apart = comment.code_after.is_none_or(|line| line > comment.last_line + 1);
        let words = words(comment);
        if !has_own_line(comment) {
            continue;
        }
        if words.iter().any(|word| is_one_of(ABOUT_THE_PROGRAM, word))
            || above_main
            || (stands_apart && !above_function)
        {
            return Answer::Yes;
        }
        if stands_apart {
            doubtful.get_or_insert(&comment.place);
        }
    }
    match doubtful {
        Some(place) => {
            Answer::Unsure(format!("The first comment ({place}) may be about the file or about a function."))
        }
        None => Answer::No(format!("There is no comment at the top of {file}.")),
    }
}

pub fn on_each_function(outline: &Outline) -> Answer {
    let functions: Vec<&Function> =
        outline.functions.iter().filter(|function| function.name != "main").collect();
    let bare: Vec<_> = functions.iter().filter(|function| !is_commented(function, outline)).collect();
    let Some(names) = list(bare.iter().map(|function| format!("`{}` ({})", function.name, function.place)))
    else {
        return Answer::Yes;
    };
    if let Some(doubt) = outline.doubts.iter().find(|doubt| doubt.at_file_scope) {
        return super::unsure(doubt);
    }
    let share = 1.0 - bare.len() as f64 / functions.len() as f64;
    Answer::Partly(share, format!("{names} {} no comment.", if bare.len() == 1 { "has" } else { "have" }))
}

fn is_commented(function: &Function, outline: &Outline) -> bool {
    let at_definition = has_comment(&function.place, outline, |comment| {
        let line = comment.place.line;
        let first_inside = comment.opens_block && comment.code_before == Some(function.body_line);
        let after_the_end = line == function.last_line && words(comment).len() > 2;
        is_before(comment, &function.place)
            || (function.place.line..=function.body_line).contains(&line)
            || first_inside
            || after_the_end
    });
    let mut prototypes = outline.prototypes.iter().filter(|prototype| prototype.name == function.name);
    at_definition
        || prototypes.any(|prototype| {
            let beside = |comment: &Comment| {
                (prototype.place.line..=prototype.last_line).contains(&comment.place.line)
            };
            has_comment(&prototype.place, outline, |comment| {
                is_before(comment, &prototype.place) || beside(comment)
            }) || is_commented_below(prototype, outline)
        })
}

/// Some write each comment under its prototype. Then the last one has nothing directly below it.
fn is_commented_below<'a>(mut prototype: &'a Prototype, outline: &'a Outline) -> bool {
    loop {
        let below =
            |comment: &Comment| comment.place.line == prototype.last_line + 1 && has_own_line(comment);
        let Some(comment) = comment_where(&prototype.place, outline, below) else { return false };
        let is_next = |place: &Place| place.file == comment.place.file && place.line == comment.last_line + 1;
        match outline
            .prototypes
            .iter()
            .find(|next| is_next(&next.place) && next.last_line > prototype.last_line)
        {
            Some(next) => prototype = next,
            None => return !outline.functions.iter().any(|function| is_next(&function.place)),
        }
    }
}

fn has_comment(place: &Place, outline: &Outline, stands: impl Fn(&Comment) -> bool) -> bool {
    comment_where(place, outline, stands).is_some()
}

/// A comment in a place's file that `stands` where it should, and could describe a function.
fn comment_where<'a>(
    place: &Place,
    outline: &'a Outline,
    stands: impl Fn(&Comment) -> bool,
) -> Option<&'a Comment> {
    outline
        .comments
        .iter()
        .find(|comment| stands(comment) && comment.place.file == place.file && says_something(comment))
}

fn is_before(comment: &Comment, place: &Place) -> bool {
    comment.code_after == Some(place.line) && has_own_line(comment)
}

fn has_own_line(comment: &Comment) -> bool {
    comment.code_before != Some(comment.place.line)
}

/// A rule of dashes, a heading and a mark such as `// end of main` describe nothing.
fn says_something(comment: &Comment) -> bool {
    let words = words(comment);
    let marks_an_end = words.len() <= 4
        && words.first().is_some_and(|word| word == "end")
        && comment.code_before == Some(comment.place.line);
    !marks_an_end && !words.iter().all(|word| is_one_of(HEADING, word))
}

fn words(comment: &Comment) -> Vec<String> {
    let words = comment.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.contains(char::is_alphabetic)).take(200).map(str::to_lowercase).collect()
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|one| one == word)
}
