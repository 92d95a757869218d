//! What a program's steps teach about its wording.

use super::*;
use crate::judge::referee::habits::{Habits, Lapse};
use crate::judge::referee::observed::Shown;
use crate::judge::referee::sample::Sample;
use crate::judge::referee::{labels, own_lines, trust};
use crate::read::output::Printed;
use crate::read::prompts::Cue;
use crate::read::slots::{Slots, Vote};

/// Learns from some runs alone, as the first runs of a program are.
fn learn<T>(runs: &[Run], look: impl FnOnce(&Record) -> T) -> T {
    read(&[], |tidy| {
        let read = |wording: &Wording| {
            Vec::from_iter(runs.iter().map(|run| Referee { wording, ..tidy.referee }.read(run)))
        };
        let blank = &Wording::default();
        let first = Record {
            referee: Referee { wording: blank, ..tidy.referee },
            runs,
            readings: &read(blank),
            ..*tidy
        };
        let wording = &Wording::learn(&first);
        look(&Record { referee: Referee { wording, ..tidy.referee }, readings: &read(wording), ..first })
    })
}

/// The names of the facts that the slot of one of a step's numbers carries.
fn carried(record: &Record, wording: &Wording, step: usize, number: usize) -> Vec<String> {
    let role = wording.slots.role(record.runs[0].steps[step].output.numbers[number].slot);
    role.iter().flat_map(|role| &role.facts).map(|&fact| record.referee.suite[fact].name.clone()).collect()
}

#[test]
fn an_echo_does_not_stand_in_for_a_fact() {
    assert_eq!(rules("<8>you bet 8\nyou threw 50, now 67\ncpu threw 41, -9, now 66\nbet?"), ["player-over"]);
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
fn numbers_under_each_others_labels_are_found_and_free_wording_is_not() {
    let swapped = |line: &str| {
        let round = |(bet, height, total): (i64, i64, i64)| {
            let own = line.replace("BET", &bet.to_string()).replace("HEIGHT", &height.to_string());
            let own = own.replace("TOTAL", &total.to_string());
            run(&format!("<{bet}>{own}\ncpu threw 41, -9, now 66\nbet?"))
        };
        read(&[(8, 50, 67), (5, 44, 70), (1, 52, 74)].map(round), |record| {
            labels::swapped(record).map(|miss| record.referee.suite[miss.rule().unwrap()].id.clone())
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
fn a_slot_for_both_totals_carries_both_though_a_scoreboard_repeats_them() {
    let round = |(a, b, c, d)| {
        let (mine, its) = (format!("ball {a}, +2\nscore {b}"), format!("its ball {c}, +4\nscore {d}"));
        format!("<1>{mine}\n{its}\nyou {b}, cpu {d}\nbet?")
    };
    let rounds = (1..=6).map(|n| round((20 + n, 75 + 2 * n, 38 - n, 75 + 4 * n)));
    learn(&[run(&String::from_iter(rounds))], |record| {
        assert_eq!(carried(record, record.referee.wording, 4, 2), ["player-total", "computer-total"]);
    });
}

#[test]
fn a_wrong_setting_is_found_by_the_turns_that_it_explains() {
    let game = |(net, height): (i64, i64)| {
        let mut run = run(&round(4, [height, -4, 71], [height + 1, -9, 66]));
        run.steps[3].output = Output::new(format!("{net} inches\nbet?").as_bytes(), &[]);
        run
    };
    read(&[(33, 35), (30, 32), (27, 29)].map(game), |record| {
        let settings = Vec::from_iter(trust::decide(record).settings.into_iter().map(|(_, slot)| slot));
        assert_eq!(settings, [record.runs[0].steps[3].output.numbers[0].slot]);
    });
}

#[test]
fn a_number_that_only_passes_for_a_draw_is_given_up() {
    let with_clock = |n: i64| {
        format!("{}minute {}\nbet?", round(1, [20 + n, 2, 75 + 2 * n], [38 - n, 4, 75 + 4 * n]), 50 - 3 * n)
    };
    read(&[run(&String::from_iter((1..=6).map(with_clock)).replace("bet?minute", "minute"))], |record| {
        let mut wording = record.referee.wording.clone();
        wording
            .slots
            .give(record.runs[0].steps[4].output.numbers[7].slot, record.referee.suite.fact_id("height"));
        let decided =
            trust::decide(&Record { referee: Referee { wording: &wording, ..record.referee }, ..*record });
        assert!(carried(record, &decided, 4, 7).is_empty());
        assert_eq!(carried(record, &decided, 4, 1), ["height"]);
    });
}

#[test]
fn a_step_that_cannot_be_read_counts_against_a_wording() {
    let runs = [run(&(round(4, [30, 3, 78], [40, -9, 66]) + &round(4, [50, -4, 74], [40, -9, 57])))];
    read(&runs, |record| {
        let cut_short = [record.readings[0][..4].to_vec()];
        assert!(trust::count(&runs, &cut_short).1 > trust::count(&runs, record.readings).1);
    });
}

#[test]
fn a_line_of_the_handouts_sample_asks_what_it_does_there() {
    read(&[], |record| {
        let mut events = Vec::new();
        record.referee.game.start(&mut events);
        let sample = Sample::learn(record.referee.suite, [(&events[..], &[][..])].into_iter());
        let asks = |text: &str| sample.question(&Output::new(text.as_bytes(), &[]));
        assert_eq!(asks(&format!("oops! {}", events[1].to_string().to_uppercase())), Some("ask-name"));
        assert_eq!(asks("who is playing?"), None);
    });
}

#[test]
fn an_old_total_in_one_kind_of_turn_is_a_question_though_a_scoreboard_has_the_new_one() {
    let doubted = |is_stale: bool| {
        let turns = [("won", 50, -4), ("lost", 30, 2), ("retried", 51, -4)].into_iter().cycle().take(12);
        let screen = turns.scan((75, 75), |(mine, its), (verb, height, change)| {
            let (old, second) = (*mine, verb == "retried");
            (*mine, *its) = (*mine + change, *its + 4);
            let own = if is_stale && change > 0 { old } else { *mine };
            let start = if second { format!("<4>only {}, again?<Y>", *its % 19) } else { "<4>".into() };
            let (height, other) = (height + *its % 5, 21 + *its % 17);
            Some(format!(
                "{start}{verb}: {height}, {change:+}, {own}\ncpu {other}, +4\nyou {mine}\nit {its}\nbet?"
            ))
        });
        learn(&[run(&String::from_iter(screen))], |record| {
            own_lines::without_new_value(record)
                .map(|miss| record.referee.suite[miss.rule().unwrap()].id.clone())
        })
    };
    assert_eq!([doubted(true).as_deref(), doubted(false).as_deref()], [Some("player-under"), None]);
}

#[test]
fn the_old_total_in_a_sum_is_not_taken_for_the_new_one() {
    let turn = |n: i64| {
        let (mine, its) = (73 + 2 * n, 71 + 4 * n);
        format!(
            "<4>you threw {}: {mine} + 2 = {}\ncpu threw {}: {its} + 4 = {}\nbet?",
            20 + 3 * n,
            mine + 2,
            38 - 2 * n,
            its + 4
        )
    };
    learn(&[run(&(1..=6).map(turn).collect::<String>())], |record| {
        let facts = [1, 3].map(|number| carried(record, record.referee.wording, 6, number));
        assert_eq!(facts, [vec![], vec!["player-total"]]);
    });
}

#[test]
fn a_wrong_total_teaches_its_slot_if_the_next_one_follows_from_it() {
    let rounds = (1..=6).map(|n| round(4, [20 + 3 * n, 3, 75 + 3 * n], [38 - 2 * n, 4, 75 + 4 * n]));
    learn(&[run(&rounds.collect::<String>())], |record| {
        assert_eq!(carried(record, record.referee.wording, 6, 3), ["player-total"]);
    });
}

#[test]
fn a_total_that_is_printed_too_early_is_a_misprint_and_the_game_goes_on_from_the_right_one() {
    let mut total = 75;
    let rounds = (1..=7).map(|n| {
        let (old, bet) = (total, [3, 7, 5, 9, 6, 8, 10][n as usize - 1]);
        total -= bet;
        round(bet, [40 + 2 * n, -bet, old], [38 - 2 * n, 4, 75 + 4 * n])
    });
    let misprinted = read(&[run(&rounds.collect::<String>())], |record| trust::decide(record).misprinted);
    assert_eq!(misprinted, [GEHNTOO.fact_id("player-total").unwrap()].into());
}

#[test]
fn only_the_steps_that_a_new_wording_bears_on_are_read_again() {
    let run = run(&(round(4, [30, 2, 77], [45, -9, 66]) + "<4>a new line, with 7 in it\nbet?"));
    read(&[], |tidy| {
        let (old, mut new) = (tidy.referee.wording, tidy.referee.wording.clone());
        assert_eq!(new.first_difference(old, &run), None);
        new.slots.give(run.steps[5].output.numbers[0].slot, None);
        assert_eq!(new.first_difference(old, &run), Some(5));
        new.is_foretold ^= true;
        assert_eq!(new.first_difference(old, &run), Some(0));
    });
}

#[test]
fn the_samples_slots_carry_its_facts_from_the_first_step_on() {
    let mut session = BuiltIn(&GEHNTOO).game(&[]).unwrap().start(&mut Vec::new());
    let steps = ["Jim", "12563", "3ft 3in"].into_iter().chain(["8", "Y"].repeat(12)).map(|line| {
        let mut events = Vec::new();
        session.feed(line, &mut events);
        events
    });
    let steps = Vec::from_iter(steps);
    let sample = Sample::learn(&GEHNTOO, steps.iter().map(|events| (&events[..], &[][..])));
    let total = Output::new(b"Computer now has 12 points", &[]).numbers[0].slot;
    assert_eq!(sample.slots.role(total).unwrap().facts, [GEHNTOO.fact_id("computer-total").unwrap()]);
}

#[test]
fn a_slot_that_was_given_up_comes_back_if_its_numbers_are_the_missing_draws() {
    let runs = [50, 47, 44].map(|height| run(&round(4, [height, -4, 71], [height - 20, 4, 79])));
    read(&runs, |tidy| {
        let mut wording = tidy.referee.wording.clone();
        wording.slots.give(runs[0].steps[4].output.numbers[4].slot, None);
        let referee = Referee { wording: &wording, ..tidy.referee };
        let readings = &Vec::from_iter(runs.iter().map(|run| referee.read(run)));
        let decided = trust::decide(&Record { referee, readings, ..*tidy });
        assert_eq!(carried(tidy, &decided, 4, 4), ["height"]);
    });
}

#[test]
fn a_prompt_is_learnt_where_a_line_gets_another_reply_the_second_time() {
    let cue = |again: &str| {
        let first = run("^welcome\nname?<Jim>seed?");
        let run = Run { second_reply: Some(Output::new(again.as_bytes(), &[])), ..first };
        learn(std::slice::from_ref(&run), |record| record.referee.wording.cue(&run.steps[1].output))
    };
    assert_eq!(cue("bad seed\nseed?"), Cue::Asks("ask-seed"));
    assert_eq!(cue("seed?"), Cue::Refuses);
}
