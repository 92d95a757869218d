//! The ways that programs word a round of Rock-Paper-Scissors: each is read rightly, or called unclear.

use super::{fails, message};
use crate::common::{changed, grade, rules_with};
use serde_json::Value;

const PLAIN: &str =
    r#"printf("%s vs %s\n%s\n", name[u], name[c], w == 0 ? "You win" : w == 1 ? "You lose" : "Tie")"#;

const MENU_ONCE: (&str, &str) = ("    do {\n        DisplayMenu();", "DisplayMenu(); do {");

/// The picks, then what is printed for a win, a loss and a tie. `U` and `C` are the two hands.
const WORDINGS: &[[&str; 4]] = &[
    ["P1: U\\nP2: C", "P1 WINS!", "P2 WINS!", "DRAW! Try again."],
    ["Human chose U, the AI chose C.", "A point is awarded to the human.", "Point for the AI.", "No winner."],
    ["You: U\\nThe PC has picked:\\nC", "Winner: User", "Winner: PC", "Winner: nobody"],
    ["", "You've won! The bot had C.", "You lost, I had C.", "We both chose the same. Try again!"],
    ["Computer: C", "You won't believe it. You won", "You won't like this. My point", "No winner"],
    ["U / C", "U beats C", "C beats U", "It's a draw"],
    [
        "May the best player win! (ties are replayed)\\nCPU plays C",
        "CPU is beaten",
        "You were defeated",
        "Stalemate",
    ],
    [
        "Computer's choice was C",
        "And the winner is...\\nPlayer 1",
        "And the winner is...\\nPlayer 2",
        "Tie game",
    ],
    [
        "I pick C.",
        "You got a point. I will win next time!",
        "I beat you! Better luck next time",
        "Neither of us wins",
    ],
    ["Com is choose C", "You are win", "You are loose", "No one got a point"],
    ["AI: C", "That is a loss for the AI", "A loss for you", "winner: -"],
    ["Opponent: C", "Round 7 goes to you", "+1 Computer", "Even. Nobody."],
    ["The dealer draws C", "Outcome .... P1 victory", "Outcome .... CPU victory", "Neither side prevails"],
    ["Your opponent chose C", "Your opponent loses", "Your opponent wins", "Tie"],
    ["I have choosed C", "RESULT: USER", "I have beaten you!", "Equality!"],
    ["I threw C", "Ugh, you got me.", "You have been defeated, human.", "A tie, human."],
    ["CPU: C", "[x] You win [ ] CPU wins", "[ ] You win [x] CPU wins", "[ ] You win [ ] CPU wins [x] Tie"],
];

fn c_text(template: &str) -> String {
    let mut code = String::from("printf(\"");
    for word in template.split_inclusive([' ', '.', ',', 'n']) {
        code += &match word.split_at(word.len().min(1)) {
            (hand @ ("U" | "C"), rest) if !rest.starts_with(char::is_alphabetic) => {
                format!("\"), printf(\"%s\", name[{}]), printf(\"{rest}", hand.to_lowercase())
            }
            _ => word.to_owned(),
        };
    }
    format!("({code}\\n\"))")
}

fn graded([picks, win, loss, tie]: [&str; 4], changes: &[(&str, &str)]) -> Value {
    let score = r#"printf("Wins: %d  Losses: %d  Ties: %d\n", score[0], score[1], score[2])"#;
    let report = format!(
        "{}, w == 0 ? {} : w == 1 ? {} : {}, {score}",
        c_text(picks),
        c_text(win),
        c_text(loss),
        c_text(tie)
    );
    grade(&changed("rps/worded.c", &[&[(PLAIN, report.as_str())], changes].concat()), "rps")
}

#[test]
fn a_right_game_gets_full_marks_in_each_wording() {
    for wording in WORDINGS {
        let report = graded(*wording, &[]);
        assert_eq!(report["score"], 100.0, "{wording:?}: {:#}", report["rules"]);
    }
}

#[test]
fn a_wrong_pick_is_charged_to_its_own_rule_in_each_wording() {
    for wording in WORDINGS {
        let report =
            graded(*wording, &[("c = u % 3 + 1;\n    }", "c = u == SCISSORS ? PAPER : u + 1;\n    }")]);
        assert_eq!(rules_with(&report, "fail"), ["hannah"], "{wording:?}: {:#}", report["rules"]);
    }
}

#[test]
fn a_wrong_result_never_passes_in_any_wording() {
    for wording in WORDINGS {
        let report = graded(*wording, &[("? 0 : 1; }", "? 1 : 0; }")]);
        let only_hands = wording[1] == "U beats C";
        assert_eq!(
            rules_with(&report, if only_hands { "unclear" } else { "fail" }).first(),
            Some(&"winner"),
            "{wording:?}"
        );
    }
}

#[test]
fn unknown_words_are_not_called_missing_where_a_wrong_pick_is_not_read() {
    let report = graded(["Yo saco C", "You win", "Perdiste", "Empate"], &[("c = u % 3 + 1;\n    }", "}")]);
    assert!(!rules_with(&report, "fail").contains(&"winner"), "{:#}", report["rules"]);
    assert!(report["score"].as_f64() < Some(100.0));
}

#[test]
fn a_pick_given_as_a_digit_is_read() {
    let report =
        r#"printf("Computer selected %d\n%s\n", c, w == 0 ? "user won" : w == 1 ? "computer won" : "tie")"#;
    let report = grade(
        &changed("rps/worded.c", &[(PLAIN, report), ("c = u % 3 + 1;\n    }", "c = u;\n    }")]),
        "rps",
    );
    assert_eq!(
        (rules_with(&report, "fail"), &report["mistakes"][0]["id"]),
        (vec!["hannah"], &"computer-copies".into())
    );
}

#[test]
fn words_that_are_not_known_are_unclear() {
    let report = graded(["Computer: C", "Huzzah", "Alas", "Hmm"], &[]);
    assert_eq!((rules_with(&report, "unclear"), rules_with(&report, "fail")), (vec!["winner"], vec![]));
    assert_eq!([&report["score"], &report["undecided"]], [75.0, 25.0]);
}

#[test]
fn a_second_result_beside_the_right_one_fails() {
    let report = graded(["Computer: C", "You win", "You lose", "A tie\\nYou lose"], &[]);
    assert_eq!(rules_with(&report, "fail"), ["winner"]);
}

#[test]
fn a_result_that_is_left_out_fails() {
    let report = graded(["Computer: C", "You win", "You lose", ""], &[]);
    assert_eq!((rules_with(&report, "fail"), rules_with(&report, "unclear")), (vec!["winner"], vec![]));
}

#[test]
fn codes_with_nothing_between_them_are_read() {
    let bare = (r#""Computer plays %d (%s): result is %d\n", theirs, label[theirs],"#, r#""%d","#);
    assert_eq!(grade(&changed("rps-2/b.c", &[bare]), "rps-2")["score"], 100.0);
    let wrong = changed("rps-2/b.c", &[bare, ("return theirs == ROCK;", "return 0;")]);
    assert_eq!(rules_with(&grade(&wrong, "rps-2"), "fail"), ["winner-codes"]);
}

#[test]
fn a_score_and_a_bare_side_do_not_get_in_each_others_way() {
    let report = r#"printf("%s\nPlayer %d - %d Machine\n", w == 0 ? "The player!" : w == 1 ? "The machine!" : "Tie", score[0], score[1])"#;
    assert_eq!(fails("rps/worded.c", &[(PLAIN, report)], &[])["score"], 100.0);
}

#[test]
fn a_chant_of_the_hands_is_no_pick() {
    let report = graded(["Rock... paper... scissors... shoot!", "Huzzah", "Alas", "Hmm"], &[]);
    assert!(rules_with(&report, "fail").is_empty(), "{:#}", report["rules"]);
}

#[test]
fn codes_are_held_to_the_hand_that_their_line_names() {
    // These are the right codes for the computer's hands in another order.
    let codes = ("DetermineWinner(mine, theirs)", "DetermineWinner(mine, theirs % 3 + 1)");
    fails("rps-2/b.c", &[codes], &["winner-codes"]);
}

#[test]
fn a_menu_that_comes_once_does_not_make_a_refusal_pass_for_the_next_round() {
    let changes = [
        MENU_ONCE,
        (r#"printf("? ");"#, r#"printf("Number: ");"#),
        ("Out of range. ? ", "No such\\nNumber: "),
    ];
    fails("rps/worded.c", &changes, &["menu"]);
}

#[test]
fn an_answer_that_is_not_waited_for_or_is_turned_round_costs_only_the_answers() {
    let report = fails(
        "rps/worded.c",
        &[("while (GetYesOrNo())", "while (getchar() == '1' && GetYesOrNo())")],
        &["again-yes"],
    );
    assert!(rules_with(&report, "blocked").contains(&"winner"));
    fails("rps/worded.c", &[("while (GetYesOrNo())", "while (!GetYesOrNo())")], &["again-yes", "again-no"]);
}

#[test]
fn two_faults_that_cancel_in_some_rounds_are_both_caught() {
    fails(
        "rps/worded.c",
        &[("%s vs %s", "You: %s\\nComputer: %s"), ("c = u % 3 + 1;", "c = u;"), ("u == c ? 2", "u == c ? 1")],
        &["winner", "hannah"],
    );
}

#[test]
fn a_pick_that_the_result_does_not_follow_from_is_left_to_a_person() {
    // The next round's pick, and the user's own hand.
    for shown in ["name[u % 3 + 1]", "name[u]"] {
        let changes = [("%s vs %s", "You: %s\\nComputer: %s"), ("name[c], w", &*format!("{shown}, w"))];
        assert_eq!(rules_with(&fails("rps/worded.c", &changes, &[]), "unclear"), ["hannah"]);
    }
}

#[test]
fn a_pick_that_is_misnamed_for_one_pair_is_left_to_a_person() {
    let changes =
        [("%s vs %s", "You: %s\\nComputer: %s"), ("name[c], w", "name[u == 1 && c == 2 ? 3 : c], w")];
    let report = fails("rps/worded.c", &changes, &[]);
    assert_eq!(rules_with(&report, "unclear"), ["hannah"]);
    assert!(
        message(&report, "hannah")
            .contains(r#"should be Paper. The harness cannot tell that from "computer: scissors""#)
    );
}

#[test]
fn a_remark_about_another_hand_is_no_pick() {
    for picks in ["I see you chose U", "Next round I will play U", "I chose U\\nComputer chose C"] {
        assert_eq!(graded([picks, "You win", "You lose", "Tie"], &[])["score"], 100.0, "{picks}");
    }
}

#[test]
fn a_tie_that_is_said_in_every_round_is_not_mended_into_a_new_one() {
    fails(
        "rps/worded.c",
        &[(r#"%s\n", name[u]"#, r#"%s\n'Tis a draw\n", name[u]"#), (r#""Tie")"#, r#""")"#)],
        &["winner"],
    );
}

#[test]
fn time_in_every_round_is_no_typo_for_a_tie() {
    let changes = [("%s vs %s", "You chose %s. This time I chose %s"), ("w = Det", "c = u % 3 + 1; w = Det")];
    fails("rps/worded.c", &changes, &["hannah"]);
}

#[test]
fn a_score_is_no_hidden_pick() {
    let report = r#"printf("%s\nyou %d, me %d\n", w == 0 ? "You win" : w == 1 ? "You lose" : "Tie", score[0], score[1])"#;
    fails("rps/worded.c", &[(PLAIN, report), ("c = u % 3 + 1;", "c = PAPER;")], &["hannah"]);
}

#[test]
fn a_result_that_is_the_same_from_round_2_on_is_no_banner() {
    let hidden = (r#"printf("%s vs %s\n%s\n", name[u], name[c], "#, r#"printf("%s\n", "#);
    let cheats = (
        "w = DetermineWinner(u, c);",
        "w = DetermineWinner(u, score[0] + score[1] + score[2] ? u % 3 + 1 : c);",
    );
    let report = fails("rps/worded.c", &[hidden, cheats], &["winner"]);
    assert!(message(&report, "winner").contains("in your program it is a win for the computer"));
}

#[test]
fn statements_with_no_line_end_between_them_are_read_apart() {
    let picks = r#"printf("You have %sComputer has %s", name[u], name[c]);"#;
    let right = format!(r#"{picks} printf(w == 0 ? "You win" : w == 1 ? "Computer wins" : "Tie")"#);
    assert_eq!(fails("rps/worded.c", &[(PLAIN, &right)], &[])["score"], 100.0);
    let falls_through = r#"puts(w == 0 ? "YOU WINYOU LOSE" : w == 1 ? "YOU LOSE" : "TIE")"#;
    fails("rps/worded.c", &[(PLAIN, falls_through)], &["winner"]);
}

#[test]
fn a_pick_with_a_typo_is_shown_all_the_same() {
    let report = r#"printf("I picked %s\n%s\n", name[c], w == 0 || w == 1 && c == 3 ? "You win" : w == 1 ? "I win" : "Tie")"#;
    fails("rps/worded.c", &[(PLAIN, report), (r#""Scissors" }"#, r#""Sciccors" }"#)], &["winner"]);
}

#[test]
fn a_score_that_runs_on_from_the_result_is_no_pick() {
    let report = r#"printf("cpu went %s%swins %d losses %d\n", name[c], w == 0 ? "yay u won" : w == 1 ? "rip u lost" : "tied lol", score[0], score[1])"#;
    let changes = [(PLAIN, report), (r#""Scissors" }"#, r#""Scisors" }"#)];
    assert_eq!(fails("rps/worded.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_selection_with_no_spaces_is_read_and_two_in_a_row_are_a_question() {
    let glued =
        ["Rock", "Paper", "Scissors"].map(|it| (format!("selected {it}\\n"), format!("selected{it}")));
    let mut changes = Vec::from_iter(glued.iter().map(|(old, new)| (old.as_str(), new.as_str())));
    assert_eq!(fails("rps-1/a.c", &changes, &[])["score"], 100.0);
    changes[0].1 = "selectedRockPaper";
    assert_eq!(rules_with(&fails("rps-1/a.c", &changes, &[]), "unclear"), ["selection"]);
}

#[test]
fn a_second_selection_in_the_same_sentence_is_read_too() {
    let changes = [("selected Paper\\n", "selected PaperYou have selected Scissors\\n")];
    fails("rps-1/a.c", &changes, &["selection"]);
}

#[test]
fn a_word_that_stands_beside_every_pick_is_no_result() {
    let wording = ["The computer draws its weapon... C", "You win", "You lose", "Stalemate"];
    let report = graded(wording, &[("c = u % 3 + 1;\n    }", "if (w == 0) c = u % 3 + 1;\n    }")]);
    assert_eq!((rules_with(&report, "fail"), rules_with(&report, "unclear")), (vec!["hannah"], vec![]));
}

#[test]
fn a_pick_that_nothing_labels_is_found_by_its_place() {
    let table = r#"printf("YOU\tCPU\n%d\t%d\n%s\n", u, c, w == 0 ? "You win" : w == 1 ? "CPU wins" : "Tie")"#;
    let report = fails("rps/worded.c", &[(PLAIN, table), ("c = u % 3 + 1;", "c = u + 1;")], &["hannah"]);
    assert!(message(&report, "hannah").contains(r#"should be Rock, but in your program it is "4""#));
    fails(
        "rps/worded.c",
        &[(PLAIN, table), ("w = DetermineWinner(u, c);", "w = 1 + 0 * DetermineWinner(u, c);")],
        &["winner"],
    );
    let after = (PLAIN, r#"printf("%s is what I threw\n%s\n", name[c], w ? "I win" : "You win")"#);
    fails("rps/worded.c", &[after], &["winner"]);
}

#[test]
fn a_second_result_that_runs_into_the_prompt_fails() {
    fails(
        "rps/worded.c",
        &[(PLAIN, r#"printf(w == 0 ? "You won. Computer won" : w == 1 ? "Computer won" : "A tie")"#)],
        &["winner"],
    );
}

#[test]
fn a_hidden_pick_at_random_costs_only_its_rule() {
    let changes = [
        (PLAIN, r#"puts(w == 0 ? "WINNER" : w == 1 ? "LOSER" : "TIE")"#),
        ("#include <stdio.h>", "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>"),
        ("c = u % 3 + 1;", "srand(time(0)); c = rand() % 3 + 1;"),
    ];
    assert!(rules_with(&fails("rps/worded.c", &changes, &["hannah"]), "unclear").is_empty());
}

#[test]
fn a_tie_that_is_played_again_without_asking_costs_the_rule_about_ending() {
    fails("rps/worded.c", &[("while (GetYesOrNo())", "while (w == 2 || GetYesOrNo())")], &["again-no"]);
}

#[test]
fn a_refusal_of_one_word_is_not_the_prompt_that_ends_in_it() {
    let changes = [("Out of range. ? ", "no\\n? "), ("Try again (1/0)", "Again? 1 for yes, 0 for no")];
    assert_eq!(fails("rps/worded.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_question_that_is_asked_twice_is_not_the_next_rounds() {
    let changes = [
        (r#"puts("Try again (1/0)")"#, r#"printf("Try again (1/0)")"#),
        ("while (GetYesOrNo())", "while (GetYesOrNo() && GetYesOrNo())"),
    ];
    fails("rps/worded.c", &changes, &["again-yes"]);
}

#[test]
fn a_refusal_that_shows_the_menu_again_is_no_new_round() {
    for prompt in ["Number: ", "> "] {
        let (asks, refuses) = (format!("printf({prompt:?});"), format!("DisplayMenu(), printf({prompt:?});"));
        let changes = [(r#"printf("? ");"#, &*asks), (r#"printf("Out of range. ? ");"#, &*refuses)];
        let report = fails("rps/worded.c", &changes, &["choice-range"]);
        assert!(message(&report, "choice-range").contains("should get an error message"));
    }
}

#[test]
fn a_bare_result_that_is_mostly_right_fails_where_it_is_wrong() {
    for slip in [("u == c % 3 + 1 ? 0", "u > c ? 0"), ("u == c ? 2", "u == c ? 1")] {
        assert_eq!(rules_with(&graded(["cpu: C", "win", "lose", "tie"], &[slip]), "fail"), ["winner"]);
    }
}

#[test]
fn a_pick_that_decides_wrong_results_is_still_the_pick() {
    let changes = [
        ("#include <stdio.h>", "#include <stdio.h>\n#include <stdlib.h>"),
        ("c = u % 3 + 1;", "c = rand() % 3 + 1;"),
        ("DetermineWinner(u, c);", "DetermineWinner(c, u);"),
    ];
    fails("rps/worded.c", &changes, &["winner", "hannah"]);
}

#[test]
fn wrong_results_are_judged_after_a_bare_prompt_with_no_menu() {
    let changes = [MENU_ONCE, ("? 0 : 1; }", "? 1 : 0; }")];
    fails("rps/worded.c", &changes, &["menu", "winner"]);
}

#[test]
fn a_bad_choice_that_is_taken_after_a_bare_prompt_with_no_menu_is_charged() {
    let changes =
        [(r#"puts("Rock(1) Paper(2) Scissors(3)");"#, ""), ("(n < low || n > high)", "(n < 0 || n > high)")];
    fails("rps/worded.c", &changes, &["menu", "choice-range"]);
}

#[test]
fn a_bare_prompt_after_a_refusal_may_be_the_next_rounds() {
    let changes = [MENU_ONCE, ("Out of range. ? ", "? ")];
    fails("rps/worded.c", &changes, &["menu", "choice-range"]);
}

#[test]
fn an_answer_that_is_read_at_the_same_prompt_and_then_dropped_is_no_pause() {
    let changes = [
        ("printf(\"? \");", "puts(\"Pick a number\");"),
        ("while (GetYesOrNo());", "while (GetYesOrNo() < 0);"),
    ];
    fails("rps/worded.c", &changes, &["again-yes"]);
}

#[test]
fn a_pick_of_0_that_is_printed_as_a_hand_costs_only_the_rule_about_picks() {
    let changes = [(r#"{ "", "Rock""#, r#"{ "Scissors", "Rock""#), ("c = u % 3 + 1;\n", "c = u % 3;\n")];
    fails("rps/worded.c", &changes, &["hannah"]);
}

#[test]
fn a_pick_that_is_always_printed_as_one_hand_does_not_get_full_marks() {
    let report = fails("rps/b.c", &[("word(me), word", "word(ROCK), word")], &[]);
    assert_eq!(rules_with(&report, "unclear"), ["hannah"]);
}

#[test]
fn a_menu_that_comes_with_both_questions_is_free() {
    let changes = [
        (r#"printf("> ");"#, r#"DisplayMenu(); printf("Your choice: ");"#),
        ("    DisplayMenu();\n    int you", "int you"),
    ];
    assert_eq!(fails("rps/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_bet_and_a_second_throw_may_be_asked_for_in_the_same_last_line() {
    let changes = [
        ("\\nPlace a bet [1-11]:\\n", "\\nPlace a bet [1-11].\\nYour choice: "),
        ("Weak throw! Redo? (Y/N)\\n", "Weak throw! You get 1 redo. Y or N?\\nYour choice: "),
    ];
    for report in super::fails_with_any_throws(&changes, &[]) {
        assert_eq!(report["score"], 100.0);
    }
}

#[test]
fn a_wrong_net_start_and_points_together_cost_only_their_own_rules() {
    let changes = [
        ("12 * ft", "10 * ft"),
        ("int me = 75;", "int me = 100;"),
        ("int cpu = 75;", "int cpu = 100;"),
        ("diff = -9;", "diff = -8;"),
        ("diff = 4;", "diff = 3;"),
        ("-bet : 4", "-bet : 3"),
        (r#"printf("%s: %d\n", name, me);"#, r#"printf("Player 1: %d\n", me);"#),
        (r#"printf("CPU: %d\n", cpu);"#, r#"printf("Player 2: %d\nSo far: %d to %d\n", cpu, me, cpu);"#),
    ];
    let failing = ["net-height", "player-rethrow-under", "computer-over", "computer-under", "replay"];
    super::fails_with_any_throws(&changes, &failing);
}

#[test]
fn a_round_may_be_told_with_the_computers_turn_first() {
    let own = "printf(\"%+d\\n\", diff);\n        printf(\"%s: %d\\n\", name, me);";
    let kept = r#"sprintf(turn, "%s threw %d, %+d, now %d\n", name, h, diff, me); if (me <= 0) puts(turn);"#;
    let changes = [
        ("int h, diff;", "int h, diff; char turn[200];"),
        ("printf(\"%s threw %d\\\"\\n\", name, h);\n        if (h > net)", "if (h > net)"),
        (r#"printf("%s threw %d\"\n", name, h);"#, ""),
        (r#"Weak throw! Redo? (Y/N)\n""#, r#"Weak throw, %d! Redo? (Y/N)\n", h"#),
        (own, kept),
        (r#""CPU: %d\n", cpu"#, r#""CPU: %d\n%s", cpu, turn"#),
    ];
    for report in super::fails_with_any_throws(&changes, &[]) {
        assert_eq!(report["score"], 100.0);
    }
}
