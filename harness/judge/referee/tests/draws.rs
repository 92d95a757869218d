//! The draws themselves: their range, and that each is a new one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::judge::referee::draws::{Draws, Fairness};
use crate::judge::referee::stale;
use crate::judge::referee::variants::better_forecast;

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
    let set_up = "^welcome\nname?<Jim>seed?<1>net?<5yd 5in>net?<3ft 3in>20 inches\nbet?".to_owned();
    let run = run(&(set_up + &round(4, [70, -4, 71], [79, -9, 66])));
    assert_eq!(problem(&[run.clone(), run]), Some(Problem::NotReached));
    let plain = self::run(&round(4, [70, -4, 71], [79, -9, 66]));
    assert!(matches!(problem(&[plain]), Some(Problem::OutOfRange(..))));
}

#[test]
fn a_second_draw_that_only_repeats_the_first_is_wrong_and_if_it_never_matters_was_not_made() {
    let screen = |at: i64| {
        let (low, first) = (1 + at % 17, round(4, [21 + at % 9, 2, 77], [40 + at % 11, -9, 66]));
        let second = format!(
            "<4>you threw {}, +2, now 79\ncpu only {low}\ncpu threw {low}, +6, now 72\nbet?",
            21 + low
        );
        run(&(first + &second))
    };
    assert_eq!(judged(&Vec::from_iter((0..12).map(screen))), ["computer-rethrow-under: Facts"]);
    assert_eq!(judged(&Vec::from_iter((0..24).map(screen))), ["computer-half: Branch"]);
}

#[test]
fn draws_have_to_vary() {
    let same = (1..=12).map(|n| round(1, [30, 2, 75 + 2 * n], [31, 4, 75 + 4 * n])).collect::<String>();
    assert!(matches!(problem(&twice(&same)), Some(Problem::DrawsDoNotVary(_))));
}

/// Four rounds after a seed, with throws from `first` upwards.
fn seeded(seed: i64, first: i64) -> Run {
    let rounds = (1..=4).map(|n| round(1, [first + n, 2, 75 + 2 * n], [first + 5 + n, 4, 75 + 4 * n]));
    let screen = format!("^{}{}", SET_UP.replace("<1>", &format!("<{seed}>")), rounds.collect::<String>());
    twice_for("the throws vary, and cover just their range", &screen).remove(0)
}

#[test]
fn the_same_seed_has_to_give_the_same_draws_and_another_seed_others() {
    assert!(judged(&[seeded(1, 20), seeded(1, 20), seeded(2, 22)]).is_empty());
    assert_eq!(judged(&[seeded(1, 20), seeded(1, 22)]), ["seed-valid: DrawsDoNotRepeat"]);
    assert_eq!(judged(&[seeded(1, 20), seeded(2, 20)]), ["seed-valid: SeedIgnored"]);
}

#[test]
fn a_range_is_narrow_if_more_than_a_few_of_its_values_never_come() {
    let is_narrow = |runs: &[Run]| {
        read(runs, |record| Draws::new(record, GEHNTOO.fact_id("height").unwrap()).is_narrow())
    };
    assert!(!is_narrow(&games(|fair, _, _| fair % 55)));
    assert!(is_narrow(&games(|fair, _, _| fair % 40)));
}

#[test]
fn a_reading_is_adopted_if_it_foretells_the_draws() {
    let forecast = |flags: &[&str]| {
        let variants = Vec::from_iter(flags.iter().map(|flag| GEHNTOO.variant_id(flag).unwrap()));
        let mut session = BuiltIn(&GEHNTOO).game(&variants).unwrap().start(&mut Vec::new());
        let (mut screen, mut asked) = (String::new(), "");
        for line in ["Jim", "1", "3ft 3in"].into_iter().map(Some).chain([None; 10]) {
            let (typed, mut events) =
                (line.unwrap_or(if asked == "ask-throw" { "Y" } else { "4" }), Vec::new());
            session.feed(typed, &mut events);
            asked = events.last().unwrap().tag();
            screen.extend(
                line.is_none().then(|| {
                    format!("<{typed}>{}", events.iter().map(|it| it.to_string()).collect::<String>())
                }),
            );
        }
        read(&[], |tidy| {
            let (wording, runs) =
                (&Wording { is_foretold: true, ..tidy.referee.wording.clone() }, &[run(&screen)]);
            let referee = Referee { wording, ..tidy.referee };
            let better =
                better_forecast(&Record { referee, runs, readings: &[referee.read(&runs[0])], ..*tidy }, &[]);
            Vec::from_iter(better.into_iter().flatten().map(|id| GEHNTOO[id].flag.clone()))
        })
    };
    assert!(forecast(&[]).is_empty());
    assert_eq!(forecast(&["scaled"]), ["scaled"]);
}
