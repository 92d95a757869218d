//! How unlike a program's run is to each of the runs that the reference has for some hidden draws.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::read::phrases::{are_alike, is_filler};
use crate::read::printout::Printout;
use crate::read::tokens::{Kind, tokens};
use crate::read::words::masked;

/// What is known of a program's wording.
#[derive(Debug, Default)]
pub struct Wording {
    words: BTreeSet<String>,
    /// For each of its messages, those of the reference that it has surely stood for.
    meanings: BTreeMap<String, BTreeSet<String>>,
}

fn message(run: &Printout, step: usize) -> String {
    run.steps.get(step).map(|it| masked(&it.body())).unwrap_or_default()
}

/// The words and the numbers of a step.
fn signs(run: &Printout, step: usize) -> BTreeSet<String> {
    let text = run.steps.get(step).map(|it| it.body().to_lowercase()).unwrap_or_default();
    let sign = |token: crate::read::tokens::Token| match token.kind {
        Kind::Word => Some(text[token.span].to_owned()).filter(|word| !is_filler(word)),
        Kind::Number(number) => Some(format!("#{}", number.value)),
        _ => None,
    };
    tokens(&text).into_iter().filter_map(sign).collect()
}

impl Wording {
    pub fn of(runs: &[Printout]) -> Self {
        let words = runs.iter().flat_map(|run| (0..=run.last()).flat_map(|step| signs(run, step)));
        Self { words: words.filter(|it| !it.starts_with('#')).collect(), meanings: BTreeMap::new() }
    }

    /// Takes note that these two runs are the same game.
    pub fn pair(&mut self, program: &Printout, reference: &Printout) {
        for step in 1..=program.last().min(reference.last()) {
            self.meanings.entry(message(program, step)).or_default().insert(message(reference, step));
        }
    }

    /// For each candidate, how much speaks against it in these steps. Ending elsewhere counts most, then the
    /// signs that tell the candidates apart, and last where the messages change.
    pub fn distances(
        &self,
        program: &Printout,
        candidates: &[&Printout],
        steps: Range<usize>,
    ) -> Vec<[usize; 3]> {
        let ends = |run: &Printout| run.last().min(steps.end);
        let mut distances =
            Vec::from_iter(candidates.iter().map(|it| [usize::from(ends(it) != ends(program)), 0, 0]));
        for step in steps.start..steps.end.min(program.last() + 1) {
            let (shown, all) =
                (signs(program, step), Vec::from_iter(candidates.iter().map(|it| signs(it, step))));
            let has = |signs: &BTreeSet<String>, sign: &String| {
                signs.contains(sign) || !sign.starts_with('#') && signs.iter().any(|it| are_alike(it, sign))
            };
            let telling = BTreeSet::from_iter(all.iter().flatten())
                .into_iter()
                .filter(|&sign| !all.iter().all(|it| it.contains(sign)));
            let telling = Vec::from_iter(
                telling
                    .filter(|sign| sign.starts_with('#') || has(&self.words, sign))
                    .map(|sign| (sign, has(&shown, sign))),
            );
            let changes =
                |run: &Printout| step > steps.start.max(1) && message(run, step) != message(run, step - 1);
            let (has_changed, meant) = (changes(program), self.meanings.get(&message(program, step)));
            for ((distance, candidate), own) in distances.iter_mut().zip(candidates).zip(&all) {
                distance[1] +=
                    telling.iter().filter(|(sign, is_shown)| own.contains(*sign) != *is_shown).count();
                distance[2] += usize::from(changes(candidate) != has_changed)
                    + usize::from(meant.is_some_and(|it| !it.contains(&message(candidate, step))));
            }
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_in_other_words_are_matched_by_where_they_change() {
        let runs = ["«20»low«70»low", "«20»low«70»high", "«20»high«70»high"].map(Printout::of);
        let nearest = |screen: &str| {
            let program = [Printout::of(screen)];
            let distances = Wording::of(&program).distances(&program[0], &Vec::from_iter(&runs), 0..3);
            (0..3).min_by_key(|&at| distances[at])
        };
        assert_eq!(nearest("«20»mayor«70»menor"), Some(1));
        assert_eq!(nearest("«20»Too high!«70»Too high!"), Some(2));
    }
}
