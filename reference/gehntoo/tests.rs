use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn plain() -> Flags {
    Flags::parse(FLAGS, &[]).unwrap()
}

/// Plays a whole run, always betting as much as allowed up to `bet`, and always saying `Y`.
fn whole_run(flags: &[&str], seed: i64, net: &str, bet: i64) -> Vec<Event> {
    let mut events = Vec::new();
    let mut session = Session::start(Flags::parse(FLAGS, flags).unwrap(), &mut events);
    while let Some(prompt) = session.prompt {
        let line = match prompt {
            Kind::AskName { .. } => "Jim".to_owned(),
            Kind::AskSeed { .. } => seed.to_string(),
            Kind::AskNet { .. } => net.to_owned(),
            Kind::AskBet { .. } => bet.min(session.table.totals[0]).to_string(),
            _ => "Y".to_owned(),
        };
        session.feed(&line, &mut events);
    }
    let own = |event: crate::Event| {
        if let crate::ByGame::Gehntoo(own) = event.0 { own } else { panic!("another game") }
    };
    events.into_iter().map(own).collect()
}

#[test]
fn lines_that_are_never_graded_are_refused_or_read_as_decimal() {
    let flags = plain();
    for name in ["", "   ", "a\tb", "Zoë"] {
        assert_eq!(input::name(name, false, &flags), None, "{name:?}");
    }
    assert_eq!(input::seed(" 12", false, &flags), None);
    assert_eq!(input::seed("010", false, &flags), Some(10));
    assert_eq!(input::net("03ft 010in", &flags), Some(46));
    for net in ["1 0ft 3in", "3ft 3in tall", "3ft\t3in", "", "3ft 3in 4"] {
        assert_eq!(input::net(net, &flags), None, "{net:?}");
    }
    assert_eq!(input::bet("2.5", 75, false, &flags), Err(input::BadBet::NoNumber));
    assert_eq!(input::bet("0000003", 75, false, &flags), Err(input::BadBet::NoNumber));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_case_and_spacing_gives_the_same_net(feet in 1..=99i64, inches in 1..=99i64, ft in " *[fF] *[tT] *", inch in " *[iI] *[nN] *") {
        prop_assert_eq!(input::net(&format!(" {feet}{ft}{inches}{inch}"), &plain()), Some(feet * 12 + inches));
    }

    #[test]
    fn every_turn_is_scored_as_the_handout_says(seed in 1..=99_999i64, inches in 1..=12i64, bet in 1..=11i64) {
        let net = 12 + inches;
        let (mut totals, mut low) = ([0; 2], false);
        for event in whole_run(&[], seed, &format!("1ft {inches}in"), bet) {
            match event.kind {
                Kind::NewGame { .. } => totals = [75; 2],
                Kind::LowThrow { height, .. } => {
                    prop_assert!(!low && height >= 0 && 2 * height < net);
                    low = true;
                }
                Kind::Turn { side, height, change, .. } => {
                    let height = height.unwrap();
                    prop_assert!(totals.iter().all(|&total| total > 0) && height <= net + 16 && (low || 2 * height >= net));
                    let right = match (side, low, height > net) {
                        (Side::Player, _, true) => -event.table.bet,
                        (Side::Player, false, false) => 2,
                        (Side::Player, true, false) | (Side::Computer, false, false) => 4,
                        (Side::Computer, false, true) => -9,
                        (Side::Computer, true, true) => -7,
                        (Side::Computer, true, false) => 6,
                    };
                    totals[side as usize] += right;
                    prop_assert_eq!((change, event.table.totals), (right, totals));
                    low = false;
                }
                Kind::Won(side) => prop_assert!(totals[side as usize] <= 0),
                _ => {}
            }
        }
    }

    #[test]
    fn each_reading_of_the_chances_ends_the_run_where_it_says(seed in 1..=99_999i64, bet in 5..=9i64) {
        let wins = |flags: &[&str]| whole_run(flags, seed, "1ft 1in", bet).pop().unwrap().table.wins;
        prop_assert_eq!(wins(&[]).into_iter().max(), Some(4));
        prop_assert_eq!(wins(&["ask-last"]), wins(&[]));
        prop_assert_eq!(wins(&["third-win"]).into_iter().max(), Some(3));
        prop_assert_eq!(wins(&["three-games"]).iter().sum::<i64>(), 3);
        prop_assert_eq!(wins(&["four-games"]).iter().sum::<i64>(), 4);
    }

    #[test]
    fn any_line_under_any_flag_gets_a_message(flag in 0..FLAGS.len(), number in -999..=999, lines in prop::collection::vec("Jim|[0-9]{1,2}ft [0-9]in|-?[0-9]{1,7}|[YN]|.*", 0..60)) {
        let flag = FLAGS[flag];
        let spelled = if flag.takes_number { format!("{}={number}", flag.name) } else { flag.name.to_owned() };
        let mut session = Session::start(Flags::parse(FLAGS, &[&spelled]).unwrap(), &mut Vec::new());
        for line in &lines {
            let (mut events, was_over) = (Vec::<crate::Event>::new(), session.is_over());
            session.feed(line, &mut events);
            prop_assert_eq!(events.iter().all(|event| event.to_string().is_empty()), was_over);
        }
    }
}
