use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::transcript::{Exchange, Transcript};
use crate::old_judge::route::walk::Walk;
use crate::old_judge::script::Value;
use crate::old_judge::typist::Plan;

static GEHNTOO: LazyLock<Suite> = LazyLock::new(|| Suite::open("gehntoo").unwrap());

fn script(lines: &[&str]) -> Script {
    let mut walk = Walk::start(&reference::Game::new("gehntoo", &[]).unwrap());
    lines.iter().for_each(|line| walk.feed(line.to_string()));
    walk.script(&GEHNTOO)
}

/// The marks of a program that prints these outputs, one for each step.
fn marks(script: &Script, outputs: Vec<Vec<u8>>, compare: Compare) -> Vec<Mark> {
    let plan = Plan { inputs: script.inputs.clone(), ..Plan::default() };
    let seen = plan.play(|typist| {
        let mut input = None;
        let exchanges = outputs
            .into_iter()
            .map(|output| Exchange { input: std::mem::replace(&mut input, typist(&output)), output });
        Ok(Transcript::new(exchanges.collect(), script.ending))
    });
    let (case, survey, survived) = (Case::default(), Survey::default(), HashSet::new());
    let matcher =
        Matcher { suite: &GEHNTOO, case: &case, compare, survey: &survey, survived: &survived, since: 0 };
    matcher.marks(script, script.events.len() - 1, &seen.unwrap())
}

fn outputs(script: &Script) -> Vec<Vec<u8>> {
    script.transcript().exchanges.into_iter().map(|exchange| exchange.output).collect()
}

/// A first round, and the numbers that its last step has to show.
fn round(seed: u32, bet: u32) -> (Script, Vec<f64>) {
    let script = script(&["Jim", &seed.to_string(), "3ft 3in", &bet.to_string()]);
    let facts = script.events[script.step(4)].iter().flat_map(|event| event.facts(&GEHNTOO));
    let numbers = facts
        .filter_map(|(_, value)| if let Value::Number(n) = value { Some(n.abs()) } else { None })
        .collect();
    (script, numbers)
}

#[test]
fn statistics_are_read_by_side_in_any_layout() {
    let lines = "Jim,12563,3ft 3in,11,11,11,Y,11,Y,11,Y,11,Y,11,11,11,Y,11,Y,11,11,11,11,11,Y,11,Y,11,11,Y,11,11,11,3,N";
    let script = script(&lines.split(',').collect::<Vec<_>>());
    let states = |text: String| {
        let mut outputs = outputs(&script);
        *outputs.last_mut().unwrap() = text.into_bytes();
        let marks = marks(&script, outputs, Compare::Behaviour);
        marks[marks.len() - 2..].iter().map(|mark| mark.state.clone()).collect::<Vec<_>>()
    };
    let layouts = [
        "Player 2 won C of 1 games\nPlayer 1 won J of 1 games",
        "Jim J - C CPU",
        "J for you, C for me",
        "JIM\n wins: J\nCOMPUTER\n wins: C",
        "Computer  Jim\nC  J",
        "Player J\nComputer C",
        "Games: 1\nJim: J wins | Computer: C wins",
    ];
    for layout in layouts {
        let filled = |jim, computer| {
            layout
                .replace("CPU", "cpu")
                .replace("JIM", "jim")
                .replace("COMPUTER", "computer")
                .replace("Jim", "jim")
                .replace("Computer", "computer")
                .replace('J', jim)
                .replace('C', computer)
        };
        assert_eq!(states(filled("1", "0")), [State::Shown, State::Shown], "{layout}");
        assert!(states(filled("0", "1")).iter().any(|state| matches!(state, State::Instead(_))), "{layout}");
    }
    assert!(matches!(states("Final score 1-0".into())[0], State::Unreadable(_)));
    assert_eq!(states("Jim won 1".into())[1], State::Missing);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn facts_are_found_in_any_order_and_any_words(seed in 1..=99_999u32, bet in 1..=11u32, turn in 0..8usize, filler in "( [b-d!:=]{0,6}|\x1b\\[3[1-6]m ){1,3} ") {
        let (script, mut numbers) = round(seed, bet);
        let turn = turn % numbers.len();
        numbers.rotate_left(turn);
        let mut outputs = outputs(&script);
        outputs[4] = numbers.iter().flat_map(|number| format!("{filler}{number}").into_bytes()).collect();
        prop_assert!(marks(&script, outputs, Compare::Behaviour).iter().all(|mark| mark.state == State::Shown));
    }

    #[test]
    fn one_number_never_meets_two_facts(seed in 1..=99_999u32, bet in 1..=11u32, dropped in 0..8usize) {
        let (script, mut numbers) = round(seed, bet);
        prop_assume!(numbers.len() > 1);
        numbers.remove(dropped % numbers.len());
        let mut outputs = outputs(&script);
        outputs[4] = format!("{numbers:?}").into_bytes();
        prop_assert_eq!(marks(&script, outputs, Compare::Behaviour).iter().filter(|mark| mark.is_miss()).count(), 1);
    }

    #[test]
    fn text_minds_words_and_exact_minds_spacing_too(seed in 1..=99_999u32, step in 0..5usize, gap in "[ \t]{2,3}|\n\n") {
        let (script, _) = round(seed, 5);
        let changed = |change: &dyn Fn(String) -> String, compare| {
            let mut outputs = outputs(&script);
            outputs[step] = change(String::from_utf8(outputs[step].clone()).unwrap()).into_bytes();
            marks(&script, outputs, compare).iter().filter(|mark| mark.is_miss()).count()
        };
        let respaced = |text: String| text.to_uppercase().replace(' ', &gap);
        prop_assert_eq!([changed(&respaced, Compare::Text), changed(&respaced, Compare::Exact)], [0, 1]);
        prop_assert_eq!(changed(&|text| text.replacen('e', "a", 1), Compare::Text), 1);
    }

    #[test]
    fn any_bytes_get_a_mark_for_every_fact(bytes in prop::collection::vec(prop::sample::select(&b"\x1b[;m(0159.,-\r\n\0\xff\xc3\xa9 two"[..]), 0..60)) {
        let (script, numbers) = round(12_563, 11);
        let mut outputs = outputs(&script);
        outputs[4] = bytes;
        prop_assert_eq!(marks(&script, outputs.clone(), Compare::Behaviour).len(), 2 + numbers.len());
        prop_assert!(marks(&script, outputs, Compare::Text)[4].is_miss());
    }
}
