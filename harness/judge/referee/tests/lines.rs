//! The cases that give lines: bad ones that have to be refused, and valid ones that have to be taken.

use super::*;

const REST: &str = "seed?<1>net?<3ft 3in>39 inches\nbet?";

fn with_name(case: &str, screen: &str) -> Vec<Run> {
    twice_for(case, &format!("^welcome\nname?{screen}{REST}"))
}

fn with_bets(case: &str, screen: &str) -> Vec<Run> {
    twice_for(case, &(screen.to_owned() + &round(4, [50, -4, 71], [45, -9, 66])))
}

#[test]
fn a_bad_line_has_to_get_a_reply_and_under_some_cases_a_message() {
    let (refused, explained) = ("the name 'Christopher' is too long", "a long name gets a message");
    assert!(judged(&with_name(explained, "<*Christopher>too long\nname?<Jim>")).is_empty());
    assert!(judged(&with_name(refused, "<*Christopher>name?<Jim>")).is_empty());
    assert_eq!(judged(&with_name(explained, "<*Christopher>name?<Jim>")), ["name-length: NoMessage"]);
    assert_eq!(judged(&with_bets("the bet 12 is refused", "<*12>")), ["bet-range: NoReply"]);
}

#[test]
fn a_bad_line_that_is_taken_costs_its_rule_and_what_follows_from_it_nothing() {
    let taken = round(12, [50, -7, 68], [45, -9, 66]).replacen('<', "<*", 1);
    assert_eq!(
        judged(&twice_for("the bet 12 is refused", &taken)),
        ["bet-range: TookBadLine = bet-twelve-allowed"]
    );
}

#[test]
fn a_valid_line_that_is_refused_is_named_by_the_mistake_that_refuses_it() {
    assert_eq!(
        judged(&with_bets("the bet 11 is accepted", "<*11>no\nbet?")),
        ["bet-range: RefusedValidLine = bet-eleven-refused"]
    );
}

#[test]
fn a_wrong_turn_that_also_comes_without_a_bad_line_is_not_that_lines_fault() {
    let wrong = round(4, [50, -5, 70], [45, -9, 66]);
    let after_bad_bet = twice_for("the bet 12 is refused", &format!("<*12>no\nbet?{wrong}"));
    let right = vec![run(&round(4, [50, -4, 71], [45, -9, 66])); 3];
    assert_eq!(judged(&[after_bad_bet.clone(), right].concat()), ["bet-range: Facts"]);
    assert_eq!(
        judged(&[after_bad_bet, twice(&wrong)].concat()),
        ["player-over: Facts = player-over-points=-5"]
    );
}

#[test]
fn a_value_that_is_missing_in_any_form_costs_the_rule_of_the_plain_form() {
    let net = |case, line| twice_for(case, &format!("^welcome\nname?<*Jim>seed?<*1>net?<*{line}>fine\nbet?"));
    let (plain, capitals) =
        (net("a net of 3ft 3in", "3ft 3in"), net("a net written as '3FT 3IN'", "3FT 3IN"));
    assert_eq!(judged(&capitals), ["net-forms: Facts"]);
    assert_eq!(judged(&[plain, capitals].concat()), ["net-height: Facts = net-hidden"]);
}

#[test]
fn a_crash_at_a_cases_own_line_costs_that_case() {
    let crash = twice_for("the name 'Christopher' is too long", "^welcome\nname?<*Christopher>%");
    assert_eq!(judged(&crash), ["name-length: Ended"]);
}

#[test]
fn a_valid_line_that_is_refused_after_a_bad_one_costs_the_bad_lines_rule() {
    let stuck = twice_for("the bet 12 is refused", "<*12>no\nbet?<4>no\nbet?<5>no\nbet?");
    let usual = twice(&round(4, [50, -4, 71], [45, -9, 66]));
    assert_eq!(judged(&[stuck, usual].concat()), ["bet-range: RefusedValidLine"]);
}

#[test]
fn a_line_that_is_refused_three_times_is_a_fault_however_often_others_are_taken() {
    let (taken, refused) = (vec![run(&round(4, [30, 2, 77], [45, -9, 66])); 60], run("<7>no\nbet?"));
    assert_eq!(judged(&[taken, vec![refused; 3]].concat()), ["bet-range: RefusedValidLine"]);
}

#[test]
fn a_run_that_never_comes_back_into_step_after_a_line_is_lost_there() {
    let lost = twice_for("a net of 3ft 3in", "^welcome\nname?<*Jim>seed?<*1>net?<*3ft 3in>well?<4>hm<4>hm");
    assert!(matches!(&judged(&lost)[..], [only] if only.starts_with("net-height: ")));
}
