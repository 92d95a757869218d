//! Facts that are words or bare digits, in Rock-Paper-Scissors.

use super::*;

const MENU: &str = "1 Rock, 2 Paper, 3 Scissors\npick?";
const NAMES: [&str; 3] = ["Rock", "Paper", "Scissors"];

/// The faults and doubts in some runs, which teach their own wording.
fn judged_in(suite: &str, screens: impl IntoIterator<Item = String>) -> Vec<String> {
    let suite = &Suite::open(suite).unwrap();
    let (reference, runs) = (&BuiltIn(suite), Vec::from_iter(screens.into_iter().map(|it| whole_run(&it))));
    let (game, mut wording) = (&reference.game(&[]).unwrap(), Wording::default());
    let mut said = Vec::new();
    for _ in 0..3 {
        let referee = Referee { suite, game, wording: &wording };
        let readings = &Vec::from_iter(runs.iter().map(|run| referee.read(run)));
        let record = Record { referee, reference, runs: &runs, readings, compare: None, jobs: 1 };
        (said, wording) = (report(&record, &|_, _| None), Wording::learn(&record));
    }
    said.into_iter().filter(|it| !it.contains(" after ")).collect()
}

/// Three rounds, with each pair of choices in the last two. `pick` is the computer's after the user's last, and `say` words a round from
/// the two. All are counted from 0.
fn rounds(pick: fn(usize) -> usize, say: impl Fn(usize, usize) -> String) -> Vec<String> {
    let run = |pair: usize| {
        let (first, second) = (pair / 3, pair % 3);
        let rounds = [(first, 0), (first, pick(first)), (second, pick(first))];
        rounds
            .map(|(user, computer)| format!("{MENU}<{}>{}\nnext?", user + 1, say(user, computer)))
            .join("<1>")
            + "<0>$"
    };
    judged_in("rps", (0..9).map(run))
}

fn hannah(last: usize) -> usize {
    (last + 1) % 3
}

fn result(words: [&str; 3], user: usize, computer: usize) -> String {
    words[(3 + user - computer) % 3].to_owned()
}

fn plain(user: usize, computer: usize) -> String {
    result(["A tie.", "You win.", "I win."], user, computer)
}

fn with_pick(user: usize, computer: usize) -> String {
    format!("I chose {}. {}", NAMES[computer], plain(user, computer))
}

#[test]
fn the_computers_pick_need_not_be_shown() {
    assert!(rounds(hannah, with_pick).is_empty());
    assert!(rounds(hannah, plain).is_empty());
}

#[test]
fn results_that_are_right_against_some_one_pick_cost_the_pick_and_not_the_result() {
    assert_eq!(rounds(|last| last, with_pick), ["hannah: Facts = computer-copies"]);
    assert_eq!(rounds(|last| last, plain), ["hannah: Facts = computer-copies"]);
}

#[test]
fn results_that_are_right_against_no_pick_cost_the_result() {
    let swapped = |user, computer| result(["A tie.", "I win.", "You win."], user, computer);
    assert_eq!(rounds(hannah, swapped), ["winner: Facts = winner-swapped"]);
}

#[test]
fn two_results_in_unknown_words_are_a_question() {
    let said = rounds(hannah, |user, computer| result(["Empate.", "Ganaste.", "Perdiste."], user, computer));
    assert_eq!(said, ["hannah? Facts", "winner? Facts"]);
}

#[test]
fn words_that_do_not_depend_on_the_round_earn_neither_rule() {
    assert_eq!(rounds(hannah, |_, _| "Good game.".into()), ["hannah: Facts", "winner: Facts"]);
}

#[test]
fn a_menu_may_have_a_typo_and_one_in_another_language_is_a_question() {
    let menu = |text: &str| judged_in("rps", vec![format!("{text}\npick?<7>no\npick?"); 2]);
    assert!(menu("1 Rock, 2 Papper, 3 Sissors").is_empty());
    assert_eq!(menu("1 Piedra, 2 Papel, 3 Tijeras"), ["menu? Facts"]);
    assert_eq!(menu("Rock, Paper or Scissors"), ["menu: Facts = no-menu"]);
}

#[test]
fn a_bare_digit_is_known_by_its_place_among_the_digits() {
    let codes = |code: fn(usize, usize) -> usize| {
        let line = |user, computer| format!("test {}: {}\n", computer + 1, code(user, computer));
        let run = |user: usize| {
            format!("{MENU}<{}>{}$", user + 1, (0..3).map(|it| line(user, it)).collect::<String>())
        };
        judged_in("rps-2", (0..3).flat_map(|user| [run(user), run(user)]))
    };
    assert!(codes(|user, computer| [2, 0, 1][(3 + user - computer) % 3]).is_empty());
    assert_eq!(
        codes(|user, computer| [0, 1, 1][(3 + user - computer) % 3]),
        ["winner-codes: Facts = tie-is-loss"]
    );
}
