//! The screens that a report shows, with the input where it was typed.

use std::ops::Range;

use crate::model::transcript::{Exchange, Input};
use crate::model::visible::visible;
use crate::read::screen::{self, escape_length, is_colour};

/// An excerpt fits half of a small terminal.
const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 400;

/// The lines of a screen. With `as_printed`, colours and every other control byte are spelled out. Without
/// it, colours are dropped, and a line that is drawn over shows what is left of it.
pub fn screen(exchanges: &[Exchange], as_printed: bool) -> Vec<String> {
    let bytes = joined(exchanges);
    let line = |line: &[u8]| match line.strip_suffix(b"\n").unwrap_or(line) {
        line if as_printed => visible(line),
        line => visible(&without_colours(line.strip_suffix(b"\r").unwrap_or(line))),
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect()
}

fn without_colours(mut line: &[u8]) -> Vec<u8> {
    if line.contains(&b'\r') || line.contains(&0x08) {
        return screen::text(line).trim_end().replace('\n', " ").into_bytes();
    }
    let mut kept = Vec::with_capacity(line.len());
    while !line.is_empty() {
        let (unit, rest) = line.split_at(escape_length(line).unwrap_or(1));
        kept.extend(if is_colour(unit) { &[][..] } else { unit });
        line = rest;
    }
    kept
}

/// All that a terminal gets: the output, and the echo of each line.
pub fn joined(exchanges: &[Exchange]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for exchange in exchanges {
        if let Some(Input::Line(line)) = &exchange.input {
            bytes.extend(line.bytes().chain(*b"\n"));
        }
        bytes.extend(&exchange.output);
    }
    bytes
}

pub fn shortened(mut line: String) -> String {
    if let Some((at, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(at.., "…");
    }
    line
}

/// The screen of some exchanges, from the prompt before them, without blank lines and cut to size.
pub fn excerpt(exchanges: &[Exchange], wanted: Range<usize>, as_printed: bool) -> Vec<String> {
    let wanted = wanted.start.min(exchanges.len())..wanted.end.min(exchanges.len());
    let prompt = wanted.start.checked_sub(1).map(|before| {
        let output = &exchanges[before].output;
        let line = output.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        Exchange { input: None, output: output[line..].to_vec() }
    });
    let shown: Vec<Exchange> = prompt.into_iter().chain(exchanges[wanted].iter().cloned()).collect();
    let mut lines = screen(&shown, as_printed);
    lines.retain(|line| !line.trim().is_empty());
    if lines.len() > MOST_LINES {
        let cut = MOST_LINES - 4..lines.len() - 3;
        lines.splice(cut.clone(), [format!("[{} more lines]", cut.len())]);
    }
    lines.into_iter().map(shortened).collect()
}
