//! Expected outputs in the place of a model solution.

use anyhow::{Context, Result};

use super::Reference;
use crate::model::ids::VariantId;
use crate::model::transcript::{Ending, Exchange, Input, Transcript, Typist};
use crate::suite::Suite;
use crate::suite::case::Case;

pub struct Recorded<'a> {
    /// The prompts that every output starts with.
    opening: &'a str,
}

impl<'a> Recorded<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let outputs: Vec<&str> = suite.cases.iter().filter_map(|case| case.stdout.as_deref()).collect();
        let first = outputs.first().copied().unwrap_or_default();
        let ends = first.match_indices([':', '?', '>']).map(|(at, _)| at + 1);
        let ends = ends.map(|end| end + usize::from(first[end..].starts_with(' ')));
        let shared: Vec<usize> =
            ends.take_while(|&end| outputs.iter().all(|it| it.starts_with(&first[..end]))).collect();
        // What stands right before a number or a word is its label, and no prompt.
        let is_label = |end: usize| {
            let is_value = |c: char| c.is_alphanumeric() || matches!(c, '-' | '$');
            outputs.iter().any(|output| output[end..].starts_with(is_value))
        };
        let end = match shared.as_slice() {
            [before @ .., last] if is_label(*last) => before.last(),
            all => all.last(),
        };
        Self { opening: &first[..end.copied().unwrap_or(0)] }
    }
}

impl Reference for Recorded<'_> {
    /// When the output came is not on record, so all but the opening comes at the end.
    fn play(&self, _: &[VariantId], case: &Case, typist: Typist) -> Result<Transcript> {
        let output = case.stdout.as_deref().context("the suite has no reference, only expected outputs")?;
        let opening = if output.starts_with(self.opening) { self.opening } else { "" };
        let mut exchanges = vec![Exchange { input: None, output: opening.into() }];
        while let Some(input) = typist(b"").filter(|input| *input != Input::End) {
            exchanges.push(Exchange { input: Some(input), output: Vec::new() });
        }
        if let Some(last) = exchanges.last_mut() {
            last.output.extend(output[opening.len()..].bytes());
        }
        Ok(Transcript::new(exchanges, Ending::Exited(case.status.unwrap_or(0))))
    }
}
