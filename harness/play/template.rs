//! Fills in the lines of a case: `{name}`, `{name+1}` and `{1..9}`.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::suite::Suite;
use crate::suite::case::Case;
use crate::suite::values::range;

/// Decides every choice of one route, so that the same route can be walked under other flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Draw {
    pub seed: u64,
    /// Which entry of each variable's list is taken; `None` for any.
    pub turn: Option<usize>,
}

/// The variables of one route, and the generator for the choices still to come.
pub struct Filler<'a> {
    vars: Vec<(&'a str, String)>,
    rng: ChaCha8Rng,
    /// How far down their lists the variables' values stand.
    pub rank: usize,
}

impl<'a> Filler<'a> {
    pub fn new(suite: &'a Suite, case: &'a Case, draw: Draw) -> Self {
        let mut filler = Self { vars: Vec::new(), rng: ChaCha8Rng::seed_from_u64(draw.seed), rank: 0 };
        let shared = suite.vars.iter().map(|(name, choices)| (name, case.vars.get(name).unwrap_or(choices)));
        for (name, choices) in
            shared.chain(case.vars.iter().filter(|(name, _)| !suite.vars.contains_key(*name)))
        {
            let any = filler.below(choices.0.len());
            let at = draw.turn.map_or(any, |turn| turn % choices.0.len());
            filler.rank += if draw.turn.is_some() { 0 } else { at };
            let value = filler.pick(&choices.0[at]).unwrap_or_else(|| filler.fill(&choices.0[at], &|_| None));
            filler.vars.push((name, value));
        }
        filler
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.rng.next_u64() % count.max(1) as u64) as usize
    }

    fn pick(&mut self, text: &str) -> Option<String> {
        let range = range(text).filter(|range| !range.is_empty())?;
        let offset = self.rng.next_u64() % range.end().abs_diff(*range.start()).saturating_add(1);
        Some(range.start().wrapping_add_unsigned(offset).to_string())
    }

    /// `number` gives the values of the prompt. Braces that name nothing stay as they are.
    pub fn fill(&mut self, template: &str, number: &dyn Fn(&str) -> Option<i64>) -> String {
        let (mut line, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{') {
            line += before;
            match after.split_once('}').and_then(|(name, tail)| Some((self.value(name, number)?, tail))) {
                Some((value, tail)) => (line, rest) = (line + &value, tail),
                None => (line, rest) = (line + "{", after),
            }
        }
        line + rest
    }

    fn value(&mut self, name: &str, number: &dyn Fn(&str) -> Option<i64>) -> Option<String> {
        if let Some((_, value)) = self.vars.iter().find(|(var, _)| *var == name) {
            return Some(value.clone());
        }
        let shifted = || {
            let (base, offset) = name.split_at(name.rfind(['+', '-'])?);
            number(base)?.checked_add(offset.parse().ok()?)
        };
        number(name).or_else(shifted).map(|number| number.to_string()).or_else(|| self.pick(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::values::Choices;

    #[test]
    fn variables_prompts_and_ranges_are_filled_in_and_other_braces_stay() {
        let vars = [("who".to_owned(), Choices(vec!["Al".into(), "Bo".into()]))].into();
        let (suite, case) = (Suite::default(), Case { vars, ..Case::default() });
        let mut filler = Filler::new(&suite, &case, Draw { seed: 0, turn: Some(1) });
        let line =
            filler.fill("{who} {most-1} {7..7} {x} {{who}} a{b", &|name| (name == "most").then_some(5));
        assert_eq!(line, "Bo 4 7 {x} {Bo} a{b");
    }
}
