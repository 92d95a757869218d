//! Fits text to the width of a terminal.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Fills lines of at most `width` columns with whole pieces, a space between each two.
pub fn fill<'a>(pieces: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut().filter(|line| line.width() + 1 + piece.width() <= width) {
            Some(line) => *line += &format!(" {piece}"),
            None => lines.push(piece.to_owned()),
        }
    }
    lines
}

/// Wraps each line of a text at its spaces.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    text.lines().flat_map(|line| fill(line.split(' '), width)).collect()
}

/// Folds a line of a screen, at a space where there is one. What is folded over is indented.
pub fn fold(line: &str, width: usize) -> Vec<String> {
    let (mut rest, mut parts) = (line.replace('\t', "    ").trim_end().to_owned(), Vec::new());
    while rest.width() > width.max(8) {
        let mut used = 0;
        let is_past = |&(_, c): &(usize, char)| {
            used += c.width().unwrap_or(0);
            used > width.max(8)
        };
        let limit = rest.char_indices().find(is_past).map_or(rest.len(), |(at, _)| at);
        let cut = rest[..limit].rfind(' ').filter(|&space| space > limit / 2).unwrap_or(limit);
        parts.push(rest[..cut].to_owned());
        rest = format!("  {}", rest[cut..].trim_start());
    }
    parts.push(rest);
    parts
}

/// Two columns in `width`, each as a left and a right cell. The left is padded.
pub fn columns(left: &[String], right: &[String], width: usize) -> Vec<(String, String)> {
    const GAP: usize = 3;
    let widest = |lines: &[String]| {
        lines.iter().map(|line| line.replace('\t', "    ").trim_end().width()).max().unwrap_or(0)
    };
    let room = width - GAP;
    let left_width = widest(left).min(room - widest(right).min(room / 2));
    let folded =
        |lines: &[String], width| lines.iter().flat_map(|line| fold(line, width)).collect::<Vec<_>>();
    let (left, right) = (folded(left, left_width), folded(right, room - left_width));
    let cell = |lines: &[String], at: usize| lines.get(at).cloned().unwrap_or_default();
    let row = |at: usize| {
        let text = cell(&left, at);
        (format!("{text}{}", " ".repeat((left_width + GAP).saturating_sub(text.width()))), cell(&right, at))
    };
    (0..left.len().max(right.len())).map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_stay_within_the_width_with_wide_characters_and_long_words() {
        let (left, right) = (["名前".repeat(20)], ["x".repeat(70), "a b".into()]);
        let rows = columns(&left, &right, 50);
        assert!(rows.iter().all(|(a, b)| a.width() == 27 && a.width() + b.width() <= 50), "{rows:?}");
        assert_eq!(rows.iter().map(|(_, b)| b.matches('x').count()).sum::<usize>(), 70);
    }
}
