//! Which rule pays for a miss.

use super::*;

#[test]
fn another_branch_is_charged_to_the_rule_that_decides_it() {
    assert_eq!(rules(&round(4, [19, 2, 77], [40, -9, 66])), ["player-half"]);
    assert_eq!(rules(&round(4, [20, 2, 77], [19, 4, 79])), ["computer-half"]);
    assert!(matches!(found("<4>no\nbet?")[..], [(4, _, Problem::RefusedValidLine)]));
    assert!(matches!(found(&round(12, [50, -12, 63], [40, -9, 66]))[..], [(4, _, Problem::TookBadLine)]));
}

#[test]
fn a_fault_has_to_repeat() {
    let wrong = round(4, [30, 3, 78], [40, -9, 66]);
    assert!(charged(std::slice::from_ref(&wrong)).is_empty());
    assert_eq!(charged(&[wrong.clone(), wrong]), ["player-under"]);
}

#[test]
fn a_wrong_total_is_charged_to_the_event_that_always_comes_before_it() {
    let from_100 = [
        round(4, [30, 2, 102], [40, -9, 91])
            + &round(4, [50, -4, 98], [30, 4, 95])
            + &round(4, [30, 2, 100], [40, -9, 86]),
        round(4, [50, -4, 96], [30, 4, 104])
            + &round(4, [30, 2, 98], [40, -9, 95])
            + &round(4, [50, -4, 94], [30, 4, 99]),
    ];
    assert_eq!(charged(&[from_100.clone(), from_100].concat()), ["replay"]);
}

#[test]
fn a_refused_bet_is_not_judged_by_a_total_that_changed_unseen() {
    let found = found("<4>too low: 5, again?<Y>cpu threw 40, -9, now 66\nbet?<4>no\nbet?");
    assert!(!found.is_empty() && found.iter().all(|(step, ..)| *step == 5), "{found:?}");
}

#[test]
fn a_bet_is_not_held_against_a_total_that_was_printed_and_not_kept() {
    let down = (1..=6).map(|n| round(11, [50, -11, 75 - 11 * n], [30, 4, 75 + 4 * n])).collect::<String>();
    let refusal = round(1, [30, 2, 11], [30, 4, 103]) + "<10>too much\nbet?";
    let is_charged = |total| {
        let all = rules(&(down.clone() + &refusal + &round(1, [50, -1, total], [30, 4, 107])));
        all.iter().any(|rule| rule == "bet-range")
    };
    assert_eq!([is_charged(10), is_charged(8)], [true, false]);
}

#[test]
fn a_branch_that_goes_wrong_only_in_another_rules_rare_case_is_charged() {
    let just_over = "<4>you threw 50, -4, now 71\ncpu threw 40, too low\nagain 30, +6, now 81\nbet?";
    let mut screens = vec![round(4, [50, -4, 71], [47, -9, 66]); 40];
    screens.extend([just_over.to_owned(), just_over.to_owned()]);
    assert_eq!(charged(&screens), ["computer-half"]);
}

#[test]
fn the_facts_of_an_event_in_place_of_another_branch_are_no_second_miss() {
    // The computer's throw of 5 is low, and it takes 3 points without another.
    assert_eq!(rules(&round(4, [30, 2, 77], [5, 3, 78])).len(), 1);
}

#[test]
fn a_turn_does_not_pay_for_the_next_ones_wrong_total_which_also_comes_without_it() {
    let after_under = |total| round(4, [30, 2, 77], [30, 4, total]);
    let screens =
        [vec![round(4, [50, -4, 71], [30, 4, 85]); 40], vec![after_under(85); 11], vec![after_under(79); 10]];
    assert_eq!(charged(&screens.concat()), ["computer-under"]);
}
