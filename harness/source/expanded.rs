//! Picks the student's own lines out of the preprocessor's output, and remembers where each came from.

use super::constants::{Definition, Value};
use super::files::{Files, folder_of, normal};
use super::outline::{Named, Place};

/// One compiled file, with its own headers.
#[derive(Debug, Default)]
pub struct Expanded {
    pub code: String,
    /// The origin of each line of `code`.
    places: Vec<Place>,
    pub files: Vec<String>,
    pub system_headers: Vec<Named>,
    pub macros: Vec<Definition>,
}

impl Expanded {
    pub fn read(preprocessed: &str, files: &Files) -> Self {
        let mut unit = Self::default();
        let mut own: Option<Place> = None;
        for line in preprocessed.lines() {
            if let Some((line, file)) = marker(line) {
                let file = normal(&file).filter(|name| {
                    !file.starts_with('/') && files.get(name).is_some_and(|file| !file.support)
                });
                unit.files.extend(file.clone().filter(|file| !unit.files.contains(file)));
                own = file.map(|file| Place { file, line });
            } else if let Some(place) = &mut own {
                unit.add(line.trim(), place, files);
                place.line += 1;
            }
        }
        unit
    }

    /// The origin of a line of `code`, counted from 0.
    pub fn place(&self, row: usize) -> Place {
        self.places.get(row).or(self.places.last()).cloned().unwrap_or_default()
    }

    fn add(&mut self, line: &str, place: &Place, files: &Files) {
        let Some(directive) = line.strip_prefix('#') else {
            if !line.is_empty() {
                self.code.extend([line, "\n"]);
                self.places.push(place.clone());
            }
            return;
        };
        let (word, rest) = directive.split_once(' ').unwrap_or((directive, ""));
        match word {
            "include" | "include_next" | "import" => {
                let name = rest.split(['<', '>', '"']).nth(1).unwrap_or(rest);
                let local = normal(&format!("{}/{name}", folder_of(&place.file)));
                if !(rest.starts_with('"') && local.is_some_and(|path| files.contains_key(&path))) {
                    self.system_headers.push(Named { name: name.into(), place: place.clone() });
                }
            }
            "define" => {
                if let Some((name, body)) = rest.split_once(' ').filter(|(name, _)| !name.contains('(')) {
                    let value = Value::Text(body.into());
                    self.macros.push(Definition { name: name.into(), place: place.clone(), value });
                }
            }
            _ => {}
        }
    }
}

/// The line number and the file of a marker such as `# 12 "game.c" 2`.
fn marker(line: &str) -> Option<(usize, String)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let mut quoted = rest.rsplit_once('"')?.0.as_bytes();
    let mut name = Vec::new();
    // Clang writes the bytes of an accented letter in octal.
    loop {
        let (byte, rest) = match quoted {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), rest)
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return Some((number.parse().ok()?, String::from_utf8_lossy(&name).into_owned())),
        };
        name.push(byte);
        quoted = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_compilers_markers_are_read() {
        assert_eq!(marker("# 3 \"é a.c\" 1 3"), Some((3, "é a.c".into())));
        assert_eq!(marker(r#"# 3 "\303\251 a.c""#), Some((3, "é a.c".into())));
        assert_eq!(marker("#define A \"b\""), None);
    }
}
