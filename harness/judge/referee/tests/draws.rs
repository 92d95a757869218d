//! The draws themselves: their range, and that each is a new one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::judge::referee::draws::{Draws, Fairness};
use crate::judge::referee::stale;

/// Short games that score each throw rightly. `throw` gets a fair one, the one before it, and whether it is the computer's first.
fn games(throw: impl Fn(i64, i64, bool) -> i64) -> Vec<Run> {
    let (mut chance, mut last) = (ChaCha8Rng::seed_from_u64(1), 0);
    let mut throw = |is_reply: bool| {
        last = throw(i64::from(chance.next_u32() % 56), last, is_reply);
        last
    };
    let mut game = |_| {
        let (mut screen, mut mine, mut its) = (String::new(), 75, 75);
        for _ in 0..8 {
            let (mut height, mut change) = (throw(false), 2);
            screen += "<1>";
            if height < 20 {
                screen += &format!("only {height}, again?<Y>");
                (height, change) = (throw(false), 4);
            }
            change = if height > 39 { -1 } else { change };
            mine += change;
            screen += &format!("you threw {height}, {change:+}, now {mine}\n");
            let (mut height, mut changes) = (throw(true), [4, -9]);
            if height < 20 {
                screen += &format!("cpu only {height}\n");
                (height, changes) = (throw(false), [6, -7]);
            }
            let change = changes[usize::from(height > 39)];
            its += change;
            screen += &format!("cpu threw {height}, {change:+}, now {its}\nbet?");
        }
        run(&screen)
    };
    (0..30).map(&mut game).collect()
}

fn problem(runs: &[Run]) -> Option<Problem> {
    read(runs, |record| {
        match Draws::new(record, record.referee.suite.fact_id("height").unwrap()).fairness(false) {
            Fairness::Fair => None,
            Fairness::NotYetKnown => Some(Problem::NotReached),
            Fairness::Unfair(miss) => Some(miss.problem),
        }
    })
}

#[test]
fn draws_have_to_reach_both_ends_of_their_range_and_stay_inside() {
    assert_eq!(problem(&games(|fair, _, _| fair)), None);
    assert!(matches!(problem(&games(|fair, _, _| fair + 1)), Some(Problem::OutOfRange(_, 56, [0, 55]))));
    assert!(matches!(problem(&games(|fair, _, _| fair % 50)), Some(Problem::ShortOfRange(_, [0, 6], _))));
}

#[test]
fn an_end_that_may_be_missing_by_chance_decides_nothing() {
    assert_eq!(problem(&games(|fair, _, _| fair % 55)), Some(Problem::NotReached));
}

#[test]
fn one_sides_narrow_range_is_not_made_good_by_the_others() {
    let narrow = games(|fair, last, is_reply| if is_reply || last < 20 { fair % 45 } else { fair });
    assert!(matches!(problem(&narrow), Some(Problem::ShortOfRange(..))));
}

#[test]
fn a_draw_that_only_repeats_the_other_sides_costs_the_rule_of_the_draws() {
    let rules = |runs: &[Run]| {
        read(runs, |record| {
            let rules = stale::misses(record)
                .into_iter()
                .map(|miss| record.referee.suite[miss.rule().unwrap()].id.clone());
            Vec::from_iter(std::collections::BTreeSet::from_iter(rules))
        })
    };
    assert!(rules(&games(|fair, _, _| fair)).is_empty());
    assert_eq!(rules(&games(|fair, last, is_reply| if is_reply { last } else { fair })), ["throw-range"]);
}

#[test]
fn draws_after_a_net_that_went_wrong_on_a_second_try_say_nothing_about_the_range() {
    let mut run = run(&("<3ft 3in>20 inches\nbet?".to_owned() + &round(4, [70, -4, 71], [79, -9, 66])));
    run.steps[4].line.as_mut().unwrap().prompt = "ask-net";
    run.steps[3].line.as_mut().unwrap().text = "5yd 5in".into();
    run.steps[3].output = Output::new(b"net?", &[]);
    assert_eq!(problem(&[run.clone(), run]), Some(Problem::NotReached));
    let plain = self::run(&round(4, [70, -4, 71], [79, -9, 66]));
    assert!(matches!(problem(&[plain]), Some(Problem::OutOfRange(..))));
}
