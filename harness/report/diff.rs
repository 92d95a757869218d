//! A unified diff of two screens that shows only what the comparison minds.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag};

use super::screens::{joined, screen, shortened};
use crate::judge::compare::Comparison;
use crate::model::transcript::Exchange;
use crate::suite::format::Compare;

const MOST_LINES: usize = 30;

/// `None` if no line differs.
pub fn diff(comparison: &Comparison, reference: &[Exchange], program: &[Exchange]) -> Option<String> {
    let is_exact = comparison.compare == Compare::Exact;
    let lines = |exchanges: &[Exchange]| -> (Vec<_>, Vec<Vec<u8>>) {
        let bytes = joined(exchanges);
        let keyed =
            bytes.split_inclusive(|&byte| byte == b'\n').map(|line| (comparison.units(line), line.to_vec()));
        keyed.filter(|(key, _)| !key.is_empty()).unzip()
    };
    let ((old_keys, old), (mut new_keys, new)) = (lines(reference), lines(program));
    // Lines that differ only within the tolerance are the same line.
    for (new, old) in new_keys.iter_mut().zip(&old_keys).filter(|(new, old)| comparison.are_same(old, new)) {
        new.clone_from(old);
    }
    let deadline = Instant::now() + Duration::from_secs(2);
    let changes =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, Some(deadline));
    let squeezed =
        |line: &[u8]| Vec::from_iter(line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
    let mut shown = vec!["--- reference".to_owned(), "+++ your program".to_owned()];
    for group in similar::group_diff_ops(changes, 2) {
        shown.push(similar::udiff::UnifiedHunkHeader::new(&group).to_string());
        for change in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let (line, others) =
                (change.value(), if change.tag() == ChangeTag::Delete { &new } else { &old });
            let is_in_spacing = is_exact
                && change.tag() != ChangeTag::Equal
                && others.iter().any(|other| squeezed(other) == squeezed(&line));
            let end = if line.ends_with(b"\n") { "⏎" } else { "" };
            let text = screen(&[Exchange { input: None, output: line }], is_exact).concat();
            let text = if is_in_spacing { text.replace(' ', "·").replace('\t', "→") + end } else { text };
            shown.push(shortened(format!("{}{text}", change.tag())));
            if shown.len() >= MOST_LINES {
                return Some(shown.join("\n") + "\n[more differences follow]\n");
            }
        }
    }
    (shown.len() > 2).then(|| shown.join("\n") + "\n")
}

/// A unified diff of two texts as they stand, cut to size.
pub fn labelled(old: &str, new: &str, [left, right]: [&str; 2]) -> String {
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
    let text = diff.unified_diff().missing_newline_hint(false).header(left, right).to_string();
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["[more differences follow]"]);
    }
    lines.join("\n")
}
