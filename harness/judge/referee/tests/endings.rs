//! The end of a game and of a run, and the start of the next game.

use super::*;
use crate::judge::referee::variants::better_reading;

const QUIT: &str = "the statistics after one win of yours";

#[test]
fn a_game_has_to_end_at_0() {
    assert!(judged(&twice(&win())).is_empty());
    let goes_on = down_to_9() + &round(9, [50, -9, 0], [30, 4, 103]);
    assert_eq!(judged(&twice(&goes_on)), ["player-wins: Branch = player-needs-below-zero"]);
}

#[test]
fn each_sides_wins_have_to_stand_with_its_name() {
    let ending = |text: &str| judged(&twice_for(QUIT, &format!("{}<N>{text}$", win())));
    assert!(ending("you: 1, computer: 0").is_empty());
    assert_eq!(ending("you: 0, computer: 1"), ["statistics: Facts = statistics-swapped"]);
    assert_eq!(ending("1 0"), ["statistics? Facts"]);
    assert_eq!(ending("bye"), ["statistics: Facts = statistics-not-on-quit"]);
}

#[test]
fn the_wins_may_be_shown_before_the_last_question() {
    let screen = win().replace("more?", "\nyou: 1, computer: 0\nmore?") + "<N>bye$";
    assert!(judged(&twice_for(QUIT, &screen)).is_empty());
}

#[test]
fn a_program_has_to_end_after_no() {
    let screen = win() + "<N>you: 1, computer: 0\nanything else?";
    assert_eq!(judged(&twice(&screen)), ["replay: Waits"]);
}

#[test]
fn a_question_that_is_printed_and_not_waited_for_costs_the_rule_of_that_question() {
    let screen = win().replace("more?", "play again? (y/n)\nyou: 1, computer: 0$");
    assert_eq!(judged(&twice(&screen)), ["replay: DoesNotWait"]);
}

#[test]
fn a_crash_in_one_kind_of_turn_costs_that_turn() {
    let crash = twice("<4>you bet 4\nyou threw 50, -4, now 71\ncpu threw 45%");
    assert_eq!(judged(&crash), ["computer-over: Ended"]);
}

#[test]
fn totals_that_are_not_set_anew_cost_the_new_game() {
    let screen = win() + "<Y>bet?" + &round(4, [30, 2, 77], [30, 4, 103]);
    assert_eq!(judged(&twice(&screen)), ["replay: Facts = computer-points-kept"]);
}

#[test]
fn turns_that_go_wrong_only_in_a_later_game_cost_the_new_game() {
    // Its net is 0 from then on, so every throw is over it.
    let later = |height| run(&(win() + "<Y>bet?" + &round(4, [height, -4, 71], [45, -9, 66])));
    let first = |height| run(&round(4, [height, 2, 77], [45, -9, 66]));
    let runs = Vec::from_iter((21..39).map(later).chain((21..39).map(first)));
    assert_eq!(judged(&runs), ["replay: Changed"]);
}

#[test]
fn a_run_that_ends_at_the_third_win_follows_another_reading() {
    let screen = [win(), win(), win().replace("more?", "\nyou: 3, computer: 0$")].join("<Y>bet?");
    let reading = |screen: &str| {
        read(&twice(screen), |record| better_reading(record, &[]).map(|all| GEHNTOO[all[0]].flag.clone()))
    };
    assert_eq!(reading(&screen).as_deref(), Some("third-win"));
    assert_eq!(reading(&[win(), win(), win()].join("<Y>bet?")), None);
}

#[test]
fn a_run_that_ends_after_every_game_has_one_cause_whoever_has_won() {
    let lost = (1..=8).map(|n| round(1, [20 + n, 2, 75 + 2 * n], [45, -9, 75 - 9 * n])).collect::<String>()
        + &round(1, [30, 2, 93], [45, -9, -6]).replace("bet?", "you: 0, computer: 1$");
    let runs = [twice(&win().replace("more?", "\nyou: 1, computer: 0$")), twice(&lost)].concat();
    assert_eq!(
        judged(&runs),
        ["computer-wins: Branch = never-asks < player-wins", "player-wins: Branch = never-asks"]
    );
}
