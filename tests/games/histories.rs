//! Rock-Paper-Scissors programs that show more than this round's result: earlier rounds, a chart, or a mark.

use super::fails;
use crate::common::rules_with;

const WRONG_RESULT: (&str, &str) = ("u == c % 3 + 1 ?", "u > c ?");
const WRONG_PICK: (&str, &str) = ("c = u % 3 + 1;", "c = u;");

/// The program earns full marks, and each fault costs its own rule.
fn is_read(report: &str) {
    let change = ("REPORT;", report);
    assert_eq!(fails("rps/worded.c", &[change], &[])["score"], 100.0, "{report}");
    fails("rps/worded.c", &[change, WRONG_RESULT], &["winner"]);
    fails("rps/worded.c", &[change, WRONG_PICK], &["hannah"]);
}

#[test]
fn the_rows_of_earlier_rounds_are_no_results() {
    let table = |from: &str, to: &str| {
        format!(
            r#"static int rows[999][3], n; rows[n][0] = u; rows[n][1] = c; rows[n++][2] = w;
            puts("Round | You | CPU | Winner");
            for (int i = {from}; i < {to}; i++) printf("%d | %s | %s | %s\n", i + 1, name[rows[i][0]],
                name[rows[i][1]], rows[i][2] == 0 ? "Player" : rows[i][2] == 1 ? "Computer" : "-");"#
        )
    };
    is_read(&table("0", "n"));
    is_read(&format!("REPORT; {}", table("0", "n - 1")));
    is_read(&format!("{} REPORT;", table("n > 5 ? n - 5 : 0", "n")));
}

#[test]
fn a_result_that_is_left_over_is_no_history() {
    let stale =
        r#"if (score[0]) puts("You win"); if (score[1]) puts("You lose"); if (score[2]) puts("Tie");"#;
    fails("rps/worded.c", &[("REPORT;", stale)], &["winner"]);
}

#[test]
fn the_labels_of_a_chart_are_no_results() {
    is_read(r#"REPORT; printf("You %.*s\nComputer %.*s\n", score[0], "*********", score[1], "*********");"#);
}

#[test]
fn a_mark_beside_the_winner_is_read() {
    is_read(
        r#"printf("You: %s%s\nComputer: %s%s\n%s", name[u], w == 0 ? " (winner)" : "", name[c],
            w == 1 ? "   <-- winner" : "", w == 2 ? "Tie\n" : "");"#,
    );
}

#[test]
fn a_score_with_no_result_is_a_question() {
    let score = r#"printf("Wins %d, losses %d, ties %d\n", score[0], score[1], score[2]);"#;
    let report = fails("rps/worded.c", &[("REPORT;", score)], &[]);
    assert!(rules_with(&report, "unclear").contains(&"winner"));
}
