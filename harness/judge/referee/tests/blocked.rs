//! Why no run gets to a case.

use super::*;
use crate::judge::referee::blocked::Way;
use crate::model::ids::VariantId;

/// What is said of one rule. The reference's way to each of its cases ends with these events, unless it has a mistake
/// that `bars` it.
fn said(rule: &str, runs: &[Run], ending: &[&'static str], bars: &str) -> Vec<String> {
    let ways = |_, variants: &[VariantId]| {
        let way = Way { all: ending.iter().copied().collect(), endings: vec![ending.to_vec()] };
        variants.iter().all(|&id| GEHNTOO[id].flag != bars).then_some(way)
    };
    read(runs, |record| report(record, &ways)).into_iter().filter(|it| it.starts_with(rule)).collect()
}

fn never_offered() -> Vec<Run> {
    Vec::from_iter([5, 9, 12].map(|height| run(&round(4, [height, 2, 77], [45, -9, 66]))))
}

#[test]
fn a_case_is_blocked_by_the_rule_that_leaves_out_an_event_on_its_way() {
    let way = ["player-low", "ask-throw", "player-declines"];
    assert_eq!(said("player-decline", &never_offered(), &way, ""), ["player-decline after player-half"]);
}

#[test]
fn a_case_is_blocked_by_a_mistake_under_which_the_reference_cannot_get_there() {
    let wrong = twice(&round(4, [50, 4, 79], [45, -9, 66]));
    assert_eq!(
        said("player-wins", &wrong, &["won-by-player"], "player-over-adds"),
        ["player-wins after player-over"]
    );
    assert!(said("player-wins", &wrong, &["won-by-player"], "").is_empty());
}

#[test]
fn a_case_is_blocked_by_the_crash_that_ends_its_runs() {
    let crash = twice_for("N ends the run", "<4>you bet 4\nyou threw 50, -4, now 71\ncpu threw 45%");
    assert_eq!(said("replay", &crash, &["computer-over", "quit"], ""), ["replay after computer-over"]);
}

#[test]
fn a_case_is_blocked_by_a_wrong_turn_that_has_never_led_where_it_should() {
    let wrong = [7, 9].map(|change| run(&round(4, [30, 2, 77], [45, change, 75 + change])));
    let way = ["computer-over", "won-by-computer"];
    assert_eq!(said("computer-wins", &wrong, &way, ""), ["computer-wins after computer-over"]);
}

#[test]
fn a_rule_is_decided_without_a_narrower_case_that_another_fault_bars() {
    let exactly_1 = down_to_9() + &round(8, [50, -8, 1], [30, 4, 103]);
    let runs = [never_offered(), twice(&win()), twice(&exactly_1)].concat();
    let verdict = |case: &str| {
        let way = Way { all: ["player-low"].into(), endings: vec![vec!["player-low", "won-by-player"]] };
        read(&runs, |record| {
            let all = Sheet::new(record, &[]).verdicts(&|_, _| Some(way.clone()));
            all[GEHNTOO.case_id(case).unwrap().0].clone()
        })
    };
    assert!(matches!(verdict("you win with a first throw"), Verdict::Right));
    assert!(matches!(verdict("you win with a second throw"), Verdict::Moot));
}
