//! Fits text to the width of a terminal.

use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::UnicodeWidthStr;

/// Fills lines of at most `width` columns with whole pieces, a space between each two.
pub fn fill<'a>(pieces: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let words = pieces.into_iter().map(|piece| {
        let mut word = Word::from(piece);
        (word.word, word.whitespace) = (piece, " ");
        word
    });
    let words: Vec<Word> = words.collect();
    let lines = wrap_first_fit(&words, &[width as f64]).into_iter().filter(|line| !line.is_empty());
    lines.map(|line| Vec::from_iter(line.iter().map(|word| word.word)).join(" ")).collect()
}

/// Wraps each line of a text at its spaces.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    text.lines().flat_map(|line| fill(line.split(' '), width)).collect()
}

/// Folds a line of a screen, at a space where there is one. What is folded over is indented.
pub fn fold(line: &str, width: usize) -> Vec<String> {
    let options = Options::new(width.max(8))
        .subsequent_indent("  ")
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let line = line.replace('\t', "    ");
    textwrap::wrap(line.trim_end(), options).into_iter().map(Into::into).collect()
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
