//! Reads values that nothing labels, such as the cells of a table, by their place among a reply's values.

use std::collections::BTreeMap;

use super::tokens::{Kind, tokens};
use crate::model::thresholds::{MOST_NUMBERS, NEARLY_ALL};
use crate::suite::fact::Words;

/// The whole numbers of a text, and its words of one class, as their values.
fn cells(text: &str, class: &Words) -> Vec<i64> {
    let value = |kind: Kind, text: &str| match kind {
        Kind::Number(number) => Some(number.value as i64),
        Kind::Word => class.meaning.iter().find(|it| it.pattern.is_match(text))?.value.parse().ok(),
        _ => None,
    };
    tokens(text).into_iter().filter_map(|it| value(it.kind, &text[it.span])).take(MOST_NUMBERS).collect()
}

/// What each text has at the place that nearly always holds its `known` value. A place holds for texts with as many
/// values. It has to show several of the known ones, and a value that the class lacks counts neither way.
pub fn column(texts: &[&str], class: &Words, known: &[Option<i64>]) -> Vec<Option<i64>> {
    let rows = Vec::from_iter(texts.iter().map(|text| cells(text, class)));
    let is_in_class = |value: i64| class.meaning.iter().any(|it| it.value.parse() == Ok(value));
    let mut places = BTreeMap::<_, (Vec<i64>, usize)>::new();
    for (row, known) in rows.iter().zip(known).filter_map(|(row, known)| Some((row, (*known)?))) {
        for (at, &value) in row.iter().enumerate().filter(|it| is_in_class(*it.1)) {
            let (right, all) = places.entry((row.len(), at)).or_default();
            right.extend((value == known).then_some(value));
            *all += 1;
        }
    }
    places.retain(|_, (right, all)| {
        right.len() as f64 >= NEARLY_ALL * *all as f64 && right.iter().any(|&value| value != right[0])
    });
    let best = places.into_iter().max_by_key(|(_, (right, _))| right.len()).map(|(place, _)| place);
    rows.iter().map(|row| best.filter(|&(count, _)| count == row.len()).map(|(_, at)| row[at])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Suite;

    fn read(texts: &[&str], known: &[Option<i64>]) -> Vec<Option<i64>> {
        column(texts, Suite::open("rps").unwrap().words("hand").unwrap(), known)
    }

    #[test]
    fn a_place_that_holds_the_known_values_gives_the_others() {
        let texts = ["rock | paper", "paper | 3", "rock | rock", "rock | 4", "both chose rock"];
        let known = [Some(2), Some(3), None, Some(1), None];
        assert_eq!(read(&texts, &known), [Some(2), Some(3), Some(1), Some(4), None]);
    }

    #[test]
    fn a_constant_and_a_place_that_is_right_only_at_times_give_nothing() {
        assert_eq!(read(&["enter 1", "enter 1", "enter 1"], &[Some(1), Some(1), None]), [None; 3]);
        let texts = ["paper beats rock", "paper beats rock", "rock beats scissors", "rock beats scissors"];
        assert_eq!(read(&texts, &[Some(1), Some(2), Some(3), Some(1)]), [None; 4]);
    }
}
