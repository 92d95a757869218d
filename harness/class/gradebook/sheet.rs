//! A CSV file whose cells know where they stand in it. A CSV library would write every cell anew,
//! and the promise is that only the grades change: not a quote, a line ending or an encoding.

use std::ops::Range;

use anyhow::{Result, bail};
use encoding_rs::Encoding;

use crate::model::decode::{decode, encode};

#[derive(Debug)]
pub struct Sheet {
    text: String,
    encoding: &'static Encoding,
    pub byte_order_mark: bool,
    pub delimiter: char,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Line {
    cells: Vec<(Range<usize>, String)>,
}

impl Line {
    /// Empty beyond the end of the line.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |(_, text)| text.trim())
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    /// The first column with one of these titles, whatever its case, spacing and punctuation.
    pub fn titled(&self, titles: &[&str]) -> Option<usize> {
        self.cells().position(|cell| titles.iter().any(|title| same(cell, title)))
    }
}

impl Sheet {
    /// Leaves lines with nothing in them out of `lines`.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            bail!("it is a workbook. Save it as CSV, or use the file as you downloaded it");
        }
        let (text, encoding) = decode(bytes);
        // Commas stand in names and decimals too. The true delimiter cuts the most cells out of lines
        // that are as wide as the header.
        let reading = |delimiter| {
            let (lines, unclosed) = split(&text, delimiter);
            let is_header = |line: &&Line| line.cells().filter(|cell| !cell.is_empty()).count() >= 3;
            let first = lines.iter().find(is_header).map_or(0, |line| line.cells.len());
            let agreeing = lines.iter().filter(|line| line.cells.len() == first).count();
            (first * agreeing, delimiter, lines, unclosed)
        };
        let better =
            |best: (usize, _, _, _), next: (usize, _, _, _)| if next.0 > best.0 { next } else { best };
        let (_, delimiter, lines, unclosed) = [';', '\t'].map(reading).into_iter().fold(reading(','), better);
        if let Some(row) = unclosed {
            bail!("a quote opens in row {row} and never closes. Download the file again");
        }
        let byte_order_mark = Encoding::for_bom(bytes).is_some();
        let sheet = Self { text, encoding, byte_order_mark, delimiter, lines };
        if sheet.text.contains('\0') || sheet.encode(&sheet.text) != bytes {
            bail!("its text can't be read. Save it as \"CSV UTF-8\", or use the file as you downloaded it");
        }
        Ok(sheet)
    }

    /// Text in the file's own encoding.
    fn encode(&self, text: &str) -> Vec<u8> {
        encode(&format!("{}{text}", if self.byte_order_mark { "\u{feff}" } else { "" }), self.encoding)
    }

    /// The file with one column changed in these lines, which are in order.
    pub fn with_cells(&self, column: usize, values: &[(&Line, String)]) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        for (line, value) in values {
            let last = line.cells.last().map_or(copied, |(span, _)| span.end);
            let span = line.cells.get(column).map_or(last..last, |(span, _)| span.clone());
            text += &self.text[copied..span.start];
            text.extend(std::iter::repeat_n(self.delimiter, (column + 1).saturating_sub(line.cells.len())));
            let quoted = value.contains(self.delimiter) || self.text[span.clone()].starts_with('"');
            text += &if quoted { format!("\"{value}\"") } else { value.clone() };
            copied = span.end;
        }
        self.encode(&(text + &self.text[copied..]))
    }
}

/// Also gives the row of a quote that never closes.
fn split(text: &str, delimiter: char) -> (Vec<Line>, Option<usize>) {
    let (mut lines, mut cells, mut cell) = (Vec::new(), Vec::new(), String::new());
    let (mut start, mut number, mut quoted) = (0, 1, false);
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' if quoted && chars.next_if(|(_, next)| *next == '"').is_some() => cell.push('"'),
            '"' if quoted || cell.trim().is_empty() => quoted = !quoted,
            _ if quoted || !(c == delimiter || c == '\r' || c == '\n') => cell.push(c),
            _ => {
                cells.push((start..at, std::mem::take(&mut cell)));
                start = at + 1 + usize::from(c == '\r' && chars.next_if(|(_, next)| *next == '\n').is_some());
                if c != delimiter {
                    let line = Line { cells: std::mem::take(&mut cells) };
                    if line.cells().any(|cell| !cell.is_empty()) {
                        lines.push(line);
                    }
                    number += 1;
                }
            }
        }
    }
    (lines, quoted.then_some(number))
}

/// A number as a spreadsheet shows it, and its decimal mark if it has one. `1,000` could be either of two.
pub fn number(cell: &str) -> Option<(f64, Option<char>)> {
    let text: String = cell.chars().filter(|c| *c == '\n' || !c.is_whitespace() && *c != '\'').collect();
    let Some(at) = text.rfind(['.', ',']) else { return Some((text.parse::<u32>().ok()?.into(), None)) };
    let (whole, mark, decimals) = (&text[..at], text[at..].chars().next(), &text[at + 1..]);
    if decimals.len() == 3 && whole.len() <= 3 && !whole.starts_with('0') {
        return None;
    }
    let number: f64 = format!("{}.{decimals}", whole.replace(['.', ','], "")).parse().ok()?;
    Some((number, mark))
}

/// Whether two titles differ only in case, spacing and punctuation.
pub fn same(a: &str, b: &str) -> bool {
    let plain = |title: &str| title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    plain(a) == plain(b)
}
