//! Each rule of the referee, on a short transcript.

use super::blame::Blame;
use super::habits::{Habits, Lapse};
use super::learn::Wording;
use super::misses::Problem;
use super::observed::Shown;
use super::run::{Line, Run, Step};
use super::suspects::misses;
use super::{Reading, Record, Referee};
use crate::model::transcript::{Ending, Transcript};
use crate::oracle::{BuiltIn, Reference};
use crate::read::output::{Output, Printed};
use crate::read::slots::{Slots, Vote};
use crate::suite::Suite;

const SET_UP: &str = "welcome\nname?<Jim>seed?<1>net?<3ft 3in>39 inches\nbet?";

/// A run from a screen in which each typed line stands in angle brackets.
fn run(screen: &str) -> Run {
    let mut prompts = ["ask-name", "ask-seed", "ask-net"].into_iter();
    let step = |part: &str| {
        let (line, output) = part.split_once('>').map_or((None, part), |(line, output)| (Some(line), output));
        let line = line.map(|text| {
            let prompt =
                prompts.next().unwrap_or(if text.parse::<i64>().is_ok() { "ask-bet" } else { "ask-throw" });
            Line { text: text.into(), prompt, is_own: false }
        });
        Step { line, output: Output::new(output.as_bytes(), &[]), ..Step::default() }
    };
    let steps = format!("{SET_UP}{screen}").split('<').map(step).collect();
    Run {
        case: None,
        entropy: 0,
        transcript: Transcript::new(Vec::new(), Ending::Waiting),
        steps,
        second_reply: None,
    }
}

/// A round in which both sides throw once: the height, the change and the total of each.
fn round(bet: i64, [a, b, c]: [i64; 3], [d, e, f]: [i64; 3]) -> String {
    format!("<{bet}>you bet {bet}\nyou threw {a}, {b:+}, now {c}\ncpu threw {d}, {e:+}, now {f}\nbet?")
}

/// Reads runs with the wording that a tidy run teaches.
fn read<T>(runs: &[Run], look: impl FnOnce(&Record) -> T) -> T {
    let suite = Suite::open("gehntoo").unwrap();
    let reference = &BuiltIn(&suite);
    let game = reference.game(&[]).unwrap();
    let rounds = [
        round(8, [50, -8, 67], [41, -9, 66]),
        round(5, [30, 2, 69], [25, 4, 70]),
        round(7, [21, 2, 71], [47, -9, 61]),
    ];
    let (tidy, blank) = (run(&(rounds.concat() + &round(3, [33, 2, 73], [28, 4, 65]))), Wording::default());
    let referee = Referee { suite: &suite, game: &game, wording: &blank };
    let first = Record {
        referee,
        reference,
        readings: &[referee.read(&tidy)],
        runs: &[tidy],
        compare: None,
        jobs: 1,
    };
    let wording = Wording::learn(&first);
    let referee = Referee { suite: &suite, game: &game, wording: &wording };
    let readings: Vec<Reading> = runs.iter().map(|run| referee.read(run)).collect();
    look(&Record { referee, runs, readings: &readings, ..first })
}

/// Each miss, as its step, the rule that is suspected first, and its problem.
fn found(screen: &str) -> Vec<(usize, String, Problem)> {
    read(&[run(screen)], |record| {
        let all = misses(&record.referee, 0, &record.runs[0], &record.readings[0]).into_iter();
        all.map(|miss| (miss.at.step, record.referee.suite[miss.rule().unwrap()].id.clone(), miss.problem))
            .collect()
    })
}

fn rules(screen: &str) -> Vec<String> {
    found(screen).into_iter().map(|(_, rule, _)| rule).collect()
}

/// The rules that the misses of some runs are surely charged to.
fn charged(screens: &[String]) -> Vec<String> {
    read(&screens.iter().map(|screen| run(screen)).collect::<Vec<_>>(), |record| {
        let all = (0..screens.len())
            .flat_map(|id| misses(&record.referee, id, &record.runs[id], &record.readings[id]));
        let blame = Blame::new(record, all.collect());
        let mut rules: Vec<_> = blame
            .established
            .iter()
            .map(|&id| record.referee.suite[blame.charges[id].unwrap()].id.clone())
            .collect();
        rules.dedup();
        rules
    })
}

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
fn an_echo_does_not_stand_in_for_a_fact() {
    assert_eq!(rules("<8>you bet 8\nyou threw 50, now 67\ncpu threw 41, -9, now 66\nbet?"), ["player-over"]);
}

#[test]
fn another_branch_is_charged_to_the_rule_that_decides_it() {
    assert_eq!(rules(&round(4, [19, 2, 77], [40, -9, 66])), ["player-half"]);
    assert_eq!(rules(&round(4, [20, 2, 77], [19, 4, 79])), ["computer-half"]);
    assert!(matches!(found("<4>no\nbet?")[..], [(4, _, Problem::RefusedValidLine)]));
    assert!(matches!(found(&round(12, [50, -12, 63], [40, -9, 66]))[..], [(4, _, Problem::TookBadLine)]));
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
fn a_refused_bet_is_not_judged_by_a_total_that_changed_unseen() {
    let found = found("<4>too low: 5, again?<Y>cpu threw 40, -9, now 66\nbet?<4>no\nbet?");
    assert!(!found.is_empty() && found.iter().all(|(step, ..)| *step == 5), "{found:?}");
}

#[test]
fn a_number_that_stays_the_same_is_no_throw_in_a_wording_that_is_not_known() {
    let turn = |bet, [a, b, c, d, e, f]: [i64; 6]| {
        format!("<{bet}>ball {a} net 39: {b:+} = {c}\nits ball {d} net 39: {e:+} = {f}\nbet?")
    };
    let screen = turn(4, [50, -4, 71, 45, -9, 66]) + &turn(4, [30, 2, 73, 25, 4, 70]);
    let draws = read(&[run(&screen)], |record| {
        Vec::from_iter(record.readings[0][5].marks().filter(|it| it.draw.is_some()).map(|it| it.expected))
    });
    assert_eq!(draws, [30, 25]);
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
fn a_draw_is_not_read_from_the_slot_that_another_fact_needs() {
    let run = run("<8>you threw 7\nagain?<Y>you get 4 for 4 inches, now 79\ncpu threw 41, -9, now 66\nbet?");
    read(&[], |record| {
        let [height, change] = ["height", "change"].map(|name| record.referee.suite.fact_id(name).unwrap());
        let (shared, own) = (run.steps[5].output.numbers[0], run.steps[5].output.numbers[1]);
        let votes = [(shared, height), (shared, change), (own, height)];
        let votes =
            (0..3).flat_map(|value| votes.map(|(it, fact)| (Printed { value, ..it }, Vote::For(fact, None))));
        let wording = Wording { slots: Slots::learn(votes), ..record.referee.wording.clone() };
        let reading = Referee { wording: &wording, ..record.referee }.read(&run);
        assert!(reading[5].marks().all(|mark| mark.shown == Shown::Right));
    });
}

#[test]
fn a_miss_that_comes_every_time_is_a_habit_of_its_kind_of_event() {
    let rounds = (1..=3).map(|n| round(4, [30, 3, 75 + 3 * n], [40, -9, 75 - 9 * n]));
    read(&[run(&rounds.collect::<String>())], |record| {
        let (suite, habits) = (record.referee.suite, Habits::learn(record.readings[0].iter()));
        let has = |kind| habits.has(suite.fact_id("change").unwrap(), Lapse::Wrong, suite.event_id(kind));
        assert_eq!([has("player-under"), has("computer-over")], [true, false]);
        assert_eq!(Habits::learn(record.readings[0][..6].iter()), Habits::default());
    });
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
fn numbers_under_each_others_labels_are_found_and_free_wording_is_not() {
    let swapped = |line: &str| {
        let round = |(bet, height, total): (i64, i64, i64)| {
            let own = line.replace("BET", &bet.to_string()).replace("HEIGHT", &height.to_string());
            let own = own.replace("TOTAL", &total.to_string());
            run(&format!("<{bet}>{own}\ncpu threw 41, -9, now 66\nbet?"))
        };
        read(&[(8, 50, 67), (5, 44, 70), (1, 52, 74)].map(round), |record| {
            super::labels::swapped(record).map(|miss| record.referee.suite[miss.rule().unwrap()].id.clone())
        })
    };
    for wrong in [
        "threw HEIGHT. you lose TOTAL and now have BET",
        "you bet HEIGHT and threw BET\n-BET, TOTAL",
        "TOTAL inches, -BET, HEIGHT",
    ] {
        assert_eq!(swapped(wrong).as_deref(), Some("player-over"), "{wrong}");
    }
    for right in [
        "threw HEIGHT. you lose BET and now have TOTAL",
        "ball has HEIGHT inches, BET deducted TOTAL left",
        "up to HEIGHT! BET off, TOTAL",
        "you lose with HEIGHT, threw 1\n-BET, TOTAL",
        "HEIGHT! total lost: BET, after losing: TOTAL",
    ] {
        assert_eq!(swapped(right), None, "{right}");
    }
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
