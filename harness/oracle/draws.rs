//! Gives a reference its random numbers, in the place of C's `rand` and Python's `random`.

use crate::model::language::Language;
use crate::model::transcript::Transcript;
use crate::suite::Suite;
use crate::suite::values::Reference as Named;

/// The file in the reference's folder that holds its draws.
pub const FILE: &str = ".draws";

/// Every draw is below this, as C's `rand` is.
pub const SPAN: u32 = 1 << 31;

/// The draws of one run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Draws {
    pub given: Vec<u32>,
    /// Decides the draws after those, and the clock.
    pub seed: u32,
}

/// A run, and what the reference drew in it.
#[derive(Debug)]
pub struct Drawn {
    pub transcript: Transcript,
    pub draws: Vec<Draw>,
    /// What it last seeded its generator with before it first drew.
    pub seed: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Draw {
    pub exchange: usize,
    /// The same for all draws that one place in the source makes.
    pub site: i64,
    pub raw: u32,
    /// How many values it picks from: 0 if that is not known, and 1 for a fraction.
    pub size: u32,
}

impl Draws {
    pub fn file(&self) -> Vec<u8> {
        Vec::from_iter([self.seed].iter().chain(&self.given).map(u32::to_string)).join("\n").into_bytes()
    }
}

/// The suite with the supplier of draws in it, and the file to build. `None` if the reference cannot draw, or is
/// in a language that gets no draws.
pub fn with_supplier(suite: &Suite, named: &Named) -> Option<(Suite, String)> {
    let main = match named {
        Named::Source(file) => file,
        Named::Command(words) if words.len() == 2 && words[0].starts_with("python") => &words[1],
        _ => return None,
    };
    let (main, language) = (main.trim_start_matches("./"), Language::of(main)?);
    let mut sources =
        suite.files.iter().filter(|(name, _)| Language::of(name) == Some(language) || name.ends_with(".h"));
    sources.find(|(_, text)| text.windows(4).any(|it| it == b"rand"))?;
    let mut own = suite.clone();
    let name = format!("harness_draws{}", language.endings()[0]);
    let text = match language {
        Language::C | Language::Cpp => include_str!("draws.c").to_owned(),
        Language::Python => include_str!("draws.py").replace("{main}", main),
        Language::Java => return None,
    };
    own.files.insert(name.clone(), text.into_bytes());
    own.build.support.extend((language != Language::Python).then(|| name.clone()));
    Some((own, if language == Language::Python { name } else { main.to_owned() }))
}

/// Takes the supplier's notes out of a run.
pub fn read(mut transcript: Transcript) -> Drawn {
    let (mut draws, mut seed) = (Vec::new(), None);
    for (exchange, output) in transcript.exchanges.iter_mut().map(|it| &mut it.output).enumerate() {
        let mut parts = output.split(|&byte| byte == 0x1e);
        let mut kept = parts.next().unwrap_or_default().to_vec();
        for part in parts {
            let end = part.iter().position(|&byte| byte == 0x1f).map_or(0, |at| at + 1);
            let note = String::from_utf8_lossy(&part[..end.saturating_sub(1)]);
            let numbers = Vec::from_iter(note.split(' ').filter_map(|it| it.parse::<i64>().ok()));
            match (note.strip_prefix("seed "), numbers.as_slice()) {
                (Some(value), _) if draws.is_empty() => seed = Some(value.to_owned()),
                (None, &[site, raw, size]) => {
                    draws.push(Draw { exchange, site, raw: raw as u32, size: size.min(SPAN.into()) as u32 });
                }
                _ => {}
            }
            kept.extend(&part[end..]);
        }
        *output = kept;
    }
    Drawn { transcript, draws, seed }
}
