//! How one step is explained.

use super::*;
use crate::judge::referee::observed::Shown;

#[test]
fn the_draws_are_the_programs_own() {
    assert_eq!(found(&round(4, [55, -4, 71], [39, 4, 79])), []);
}

#[test]
fn a_wrong_constant_is_one_miss_and_the_game_goes_on_from_the_programs_total() {
    let found = found(&(round(4, [30, 3, 78], [40, -9, 66]) + &round(4, [50, -4, 74], [40, -9, 57])));
    let [(4, rule, Problem::Facts(marks))] = &found[..] else { panic!("{found:?}") };
    let shown: Vec<_> = marks.iter().map(|mark| (mark.expected, mark.shown.clone())).collect();
    assert_eq!(
        (rule.as_str(), shown),
        ("player-under", vec![(77, Shown::Instead(78)), (2, Shown::Instead(3))])
    );
}

#[test]
fn after_a_miss_a_running_value_is_not_judged_until_it_has_been_shown_again() {
    // The computer's 4 points go to the player.
    let screen = round(4, [30, 2, 77], [30, 4, 75]) + &round(4, [30, 2, 83], [40, -9, 66]);
    assert_eq!(rules(&screen), ["computer-under"]);
}

#[test]
fn a_first_throw_may_be_shown_with_the_second() {
    assert_eq!(
        found("<4>too low, again?<Y>first 5, then 45, -4, now 71\ncpu threw 40, -9, now 66\nbet?"),
        []
    );
}

#[test]
fn a_total_that_was_only_misprinted_does_not_make_the_next_one_wrong() {
    let screen = round(4, [30, 2, 77], [40, -9, 77]) + &round(4, [30, 2, 79], [30, 4, 70]);
    let last = read(&[run(&screen)], |record| record.readings[0][5].clone());
    assert!(last.marks().all(|mark| mark.shown == Shown::Right), "{last:?}");
    assert_eq!(rules(&screen), ["computer-over"]);
}

#[test]
fn a_total_that_is_printed_before_it_is_changed_is_followed_through_equal_changes() {
    let over = |total, computer| round(8, [50, -8, total], [30, 4, computer]);
    let screen = over(75, 79) + &over(67, 83) + &round(8, [30, 2, 61], [30, 4, 87]);
    assert_eq!(rules(&screen), ["player-over"]);
}

#[test]
fn of_two_totals_in_a_turn_the_last_counts() {
    let screen = "<4>you threw 30, +2, now 77\nyou threw 30, +2, now 79\ncpu threw 40, -9, now 66\nbet?";
    assert_eq!(rules(screen), ["player-under"]);
}

#[test]
fn a_total_is_not_explained_by_a_draw_that_comes_after_it() {
    // The second throw is not shown, and the computer loses 7 for its first.
    let screen = "<4>you threw 5, again?<Y>change -4\nmine 71\nball 45\nchange -7\nits 68\nbet?";
    let draws = read(&[run(screen)], |record| {
        Vec::from_iter(
            record.readings[0][5].marks().filter(|it| it.draw.is_some()).map(|it| it.shown.clone()),
        )
    });
    assert_eq!(draws[0], Shown::Missing);
}

#[test]
fn a_first_throw_that_is_shown_again_is_not_the_second() {
    let screen = "<4>you threw 6, again?<Y>you threw 6, +4, now 79\nyou threw 2, +4, now 79\ncpu threw 30, +4, now 79\nbet?";
    let draws = read(&[run(screen)], |record| {
        Vec::from_iter(record.readings[0][5].marks().filter(|it| it.draw.is_some()).map(|it| it.expected))
    });
    assert_eq!(draws, [2, 30]);
}

#[test]
fn a_first_throw_that_is_shown_in_place_of_the_second_costs_the_rule_that_the_points_fit() {
    let screen = "<7>you threw 6, again?<Y>you threw 6, -7, now 68\ncpu threw 30, +4, now 79\nbet?";
    assert_eq!(rules(screen), ["player-rethrow-over"]);
}

#[test]
fn a_total_below_zero_may_be_shown_as_zero_before_other_numbers_in_its_words() {
    let rounds = (1..=8).map(|at| round(1, [30, 2, 75 + 2 * at], [40, -9, 75 - 9 * at])).collect::<String>();
    let last = round(1, [30, 2, 93], [40, -9, 0]).replace("bet?", "cpu threw 1, +1, now 1\nmore?");
    let marks =
        read(&[run(&(rounds + &last))], |record| Vec::from_iter(record.readings[0][12].marks().cloned()));
    assert!(marks.iter().any(|it| it.expected == -6 && it.shown == Shown::Right), "{marks:?}");
}

#[test]
fn a_total_below_0_is_read_from_itself_before_a_0() {
    let rounds = (0..8).map(|at| round(1, [50, -1, 74 - at], [50, -9, 66 - 9 * at]));
    let last = "<1>you threw 50, -1, now 66\ncpu threw 50, -9\n0 wins for you\n-6 left for cpu\nagain?";
    read(&[run(&(String::from_iter(rounds) + last))], |record| {
        let total = record.readings[0][12].marks().find(|mark| mark.expected == -6).unwrap();
        assert_eq!(total.number.unwrap().value, -6);
    });
}

#[test]
fn the_same_words_ask_the_same_question_though_no_number_is_as_expected() {
    let step = first_read("<8>ball 45\n-8, 92\nball 27\n+4, 104\nbet?");
    assert_eq!((step.asks(), shown(&step, "height")), (Some("ask-bet"), vec![45, 27]));
}

#[test]
fn totals_that_start_from_another_value_start_from_the_same() {
    let step = first_read("<8>you 45\n8 off\nit 30\n4 on\nround 1: 92 to 104\nbet?");
    assert_eq!([shown(&step, "height"), shown(&step, "total")], [[45, 30], [92, 104]]);
}

#[test]
fn a_wrong_total_is_the_one_that_follows_from_a_change_beside_it() {
    let turns = |[a, b, c, d]: [i64; 4]| format!("<4>you 50, -4, {a}\nit {b}, {c:+}, best 70, now {d}\nbet?");
    let step = first_read(&(turns([71, 30, 4, 79]) + &turns([67, 45, -15, 64]).replace("70", "69")));
    assert_eq!(shown(&step, "total"), [67, 64]);
}

#[test]
fn a_change_belongs_to_the_turn_on_its_line() {
    let step = first_read("<9>you 50: 66 (was 75, -9)\n45 for it: 67 (was 75, -8)\nbet?");
    assert_eq!(shown(&step, "change"), [-9, -8]);
}

#[test]
fn a_total_that_is_replaced_by_its_change_is_wrong_and_not_missing() {
    let step = first_read("<4>ball 50, 4 off, 71\nits ball 45, 9 off, -9\nit wins. again?");
    assert_eq!((shown(&step, "total"), step.asks()), (vec![71, -9], Some("ask-replay")));
}
