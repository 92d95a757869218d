//! The screens that show a fault: the reference's and the program's, as a terminal would have them.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag};

use super::describe;
use super::examiner::{Examiner, Fault};
use super::matcher::{Check, Matcher};
use super::window::{escape_length, is_colour};
use crate::model::report::Evidence;
use crate::model::transcript::{Ending, Exchange, Input};
use crate::model::visible::visible;
use crate::suite::format::Compare;

const MOST_LINES: usize = 16;
const MOST_DIFF_LINES: usize = 30;
const LONGEST_LINE: usize = 400;

pub fn of(examiner: &Examiner, fault: &Fault) -> Evidence {
    let (suite, attempt) = (examiner.suite, &fault.attempt);
    let (case, route) = (&suite.cases[fault.case], &attempt.route);
    let matcher = examiner.matcher(case);
    let is_exact = matcher.compare == Compare::Exact;
    let last = if route.script.is_whole() { usize::MAX } else { fault.step() };
    let first = match matcher.compare {
        _ if route.script.is_whole() => 0,
        Compare::Behaviour => route.script.step_of(route.from).clamp(last.saturating_sub(1), last),
        _ => last,
    };
    // A turn that takes two lines is shown from its first.
    let starts_before = first == last && last > 0 && route.script.has_late(last - 1, suite);
    let first = first - usize::from(starts_before && first > 0);
    let seen = attempt.probe.as_ref().unwrap_or(&attempt.seen);
    let shown_to = if attempt.probe.is_some() { seen.last_step() } else { last };
    let mut script = route.script.clone();
    // When a fact is missing, the reference's next prompt is beside the point.
    if matches!(fault.mark.check, Check::Fact(_)) && suite.game().is_some() {
        script.cut_after(last);
        let is_prompt = script.ending == Ending::Waiting && script.events.len() > fault.mark.event + 1;
        script.events.truncate(script.events.len() - usize::from(is_prompt));
    }
    let reference = script.transcript().exchanges;
    let mut program = excerpt(&seen.transcript.exchanges, &seen.steps, first..=shown_to, is_exact);
    // Its message says nothing of a hidden case, so the instructor gets the difference here.
    program.extend(
        describe::difference(suite, fault)
            .filter(|_| case.hidden)
            .map(|text| format!("[{}]", visible(text.as_bytes()))),
    );
    let typed = seen.typed(shown_to);
    Evidence {
        case: case.name.clone(),
        hidden: case.hidden,
        stdin: Input::lines(&typed),
        end_of_input: typed.contains(&Input::End),
        args: case.args.to_vec(),
        reference: excerpt(&reference, &(0..reference.len()).collect::<Vec<_>>(), first..=last, is_exact),
        program,
        diff: (matcher.compare != Compare::Behaviour).then(|| diff(&matcher, fault, reference)).flatten(),
    }
}

/// The lines of a screen, with the input where it was typed. Colours are dropped unless `keep_colours` is set;
/// every other control byte is spelled out.
pub fn screen(exchanges: &[Exchange], keep_colours: bool) -> Vec<String> {
    let bytes = joined(exchanges);
    let mut kept = Vec::with_capacity(bytes.len());
    let mut rest = bytes.as_slice();
    while !rest.is_empty() {
        let (unit, tail) = rest.split_at(escape_length(rest).unwrap_or(1));
        let is_dropped = is_colour(unit) || unit == b"\r" && tail.starts_with(b"\n");
        kept.extend(if is_dropped && !keep_colours { &[][..] } else { unit });
        rest = tail;
    }
    visible(&kept).lines().map(str::to_owned).collect()
}

fn joined(exchanges: &[Exchange]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for exchange in exchanges {
        if let Some(Input::Line(line)) = &exchange.input {
            bytes.extend(line.bytes().chain(*b"\n"));
        }
        bytes.extend(&exchange.output);
    }
    bytes
}

fn shortened(mut line: String) -> String {
    if let Some((at, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(at.., "…");
    }
    line
}

/// The screen of some steps, from the prompt before them.
fn excerpt(
    exchanges: &[Exchange],
    steps: &[usize],
    wanted: RangeInclusive<usize>,
    keep_colours: bool,
) -> Vec<String> {
    let start = steps.partition_point(|step| step < wanted.start());
    let end = steps.partition_point(|step| step <= wanted.end());
    let prompt = start.checked_sub(1).map(|before| {
        let output = &exchanges[before].output;
        let line = output.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        Exchange { input: None, output: output[line..].to_vec() }
    });
    let shown: Vec<Exchange> = prompt.into_iter().chain(exchanges[start..end].iter().cloned()).collect();
    let mut lines = screen(&shown, keep_colours);
    lines.retain(|line| !line.trim().is_empty());
    if lines.len() > MOST_LINES {
        let cut = MOST_LINES - 4..lines.len() - 3;
        lines.splice(cut.clone(), [format!("[{} more lines]", cut.len())]);
    }
    lines.into_iter().map(shortened).collect()
}

/// A unified diff of the two screens that shows only what the comparison minds.
fn diff(matcher: &Matcher, fault: &Fault, mut reference: Vec<Exchange>) -> Option<String> {
    let (script, seen) = (&fault.attempt.route.script, &fault.attempt.seen);
    let mut program = seen.transcript.exchanges.clone();
    for (step, exchange) in reference.iter_mut().enumerate().filter(|_| !script.is_whole()) {
        let window =
            seen.windows.get(step).filter(|window| matcher.is_worded(script, script.step(step), &window.raw));
        window.into_iter().for_each(|window| exchange.output.clone_from(&window.raw));
    }
    // When a filter prints is free, so its input is shown first.
    for exchanges in [&mut reference, &mut program].into_iter().filter(|_| script.is_whole()) {
        let output = exchanges.iter().flat_map(|exchange| exchange.output.clone()).collect();
        *exchanges = script
            .inputs
            .iter()
            .map(|input| Exchange { input: Some(input.clone()), output: Vec::new() })
            .collect();
        exchanges.push(Exchange { input: None, output });
    }
    let is_exact = matcher.compare == Compare::Exact;
    let lines = |exchanges: &[Exchange]| -> (Vec<_>, Vec<Vec<u8>>) {
        let bytes = joined(exchanges);
        let keyed =
            bytes.split_inclusive(|&byte| byte == b'\n').map(|line| (matcher.tokens(line), line.to_vec()));
        keyed.filter(|(key, _)| !key.is_empty()).unzip()
    };
    let ((old_keys, old), (mut new_keys, new)) = (lines(&reference), lines(&program));
    // Lines that differ only within the tolerance are the same line.
    for (new, old) in new_keys.iter_mut().zip(&old_keys).filter(|(new, old)| matcher.are_same(new, old)) {
        new.clone_from(old);
    }
    let deadline = Instant::now() + Duration::from_secs(2);
    let changes =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, Some(deadline));
    let mut shown = vec!["--- reference".to_owned(), "+++ your program".to_owned()];
    for group in similar::group_diff_ops(changes, 2) {
        shown.push(similar::udiff::UnifiedHunkHeader::new(&group).to_string());
        for change in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let (line, others) =
                (change.value(), if change.tag() == ChangeTag::Delete { &new } else { &old });
            let squeezed = |line: &[u8]| {
                line.iter().filter(|byte| !byte.is_ascii_whitespace()).copied().collect::<Vec<_>>()
            };
            let in_spacing = is_exact
                && change.tag() != ChangeTag::Equal
                && others.iter().any(|other| squeezed(other) == squeezed(&line));
            let text = screen(&[Exchange { input: None, output: line.clone() }], is_exact).concat();
            let text = if in_spacing {
                text.replace(' ', "·").replace('\t', "→") + if line.ends_with(b"\n") { "⏎" } else { "" }
            } else {
                text
            };
            shown.push(shortened(format!("{}{text}", change.tag())));
            if shown.len() >= MOST_DIFF_LINES {
                return Some(shown.join("\n") + "\n[more differences follow]\n");
            }
        }
    }
    (shown.len() > 2).then(|| shown.join("\n") + "\n")
}
