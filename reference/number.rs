//! Numbers as they are typed.

/// One to six digits, and nothing else.
pub fn digits(text: &str) -> Option<i64> {
    let plain = (1..=6).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit());
    text.parse().ok().filter(|_| plain)
}

/// A whole number of up to six digits, perhaps signed, perhaps with spaces around it.
pub fn whole(line: &str) -> Option<i64> {
    let text = line.trim_matches(' ');
    match text.strip_prefix('-') {
        Some(rest) => digits(rest).map(|n| -n),
        None => digits(text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The number that a line starts with, or 0, as C's `atoi` reads it.
pub fn leading(line: &str) -> i64 {
    let text = line.trim_start();
    let end = text.char_indices().find(|&(at, c)| !(c.is_ascii_digit() || at == 0 && c == '-'));
    text[..end.map_or(text.len(), |(at, _)| at)].parse().unwrap_or(0)
}
