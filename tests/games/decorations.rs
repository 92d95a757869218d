//! Correct games that print more numbers than the rules ask for, with throws that the seed does not foretell.

use super::{fails, fails_with_any_throws};

const OWN_THROW: &str = "int h = rand() / 7 % (max + 1);";

/// Checks for full marks where each throw prints this too, and these changes are made.
fn is_free(beside_each_throw: &str, changes: &[(&str, &str)]) {
    let throw = format!("{OWN_THROW} {beside_each_throw} return h;");
    let changes = [&[("return rand() % (max + 1);", throw.as_str())], changes].concat();
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_chart_with_a_numbered_axis() {
    is_free(
        r#"for (int y = max / 10; y >= 0; y--) printf("%3d | %c\n", 10 * y, h / 10 == y ? 'o' : ' ');"#,
        &[],
    );
}

#[test]
fn a_flight_that_is_counted_up_to_the_throw() {
    is_free(r#"printf("Up:"); for (int y = 0; y <= h; y++) printf(" %d", y); puts("");"#, &[]);
}

#[test]
fn words_of_its_own_for_a_throw_level_with_the_net() {
    let level =
        |who| format!(r#"if (h == net) printf("Just touches at %d!\n", h); else printf("{who} threw %d"#);
    is_free(
        "",
        &[(r#"printf("CPU threw %d"#, &level("CPU")), (r#"printf("CPU redo, threw %d"#, &level("Redo"))],
    );
}

#[test]
fn words_of_its_own_for_a_throw_of_0() {
    let first = r#"printf("CPU threw %d"#;
    is_free("", &[(first, &format!(r#"if (h == 0) puts("Air ball, 0 inches!"); else {first}"#))]);
}

#[test]
fn a_clock_and_a_margin_beside_each_throw() {
    is_free(
        r#"static int t; t += 2; printf("[%02d:%02d] %d from the net\n", t / 60, t % 60, abs(net - h));"#,
        &[],
    );
}

#[test]
fn the_total_before_the_turn_is_shown_again_after_it() {
    let total = r#"printf("CPU: %d\n", cpu);"#;
    is_free("", &[(total, &format!(r#"{total} printf("Last time CPU had %d\n", cpu - diff);"#))]);
}

#[test]
fn a_throw_that_is_repeated_where_each_is_foretold_one_throw_late() {
    let total = r#"printf("%s: %d\n", name, me);"#;
    let changes = [
        ("srand(atoi(seed));", "srand(atoi(seed)); rand();"),
        (total, &*format!(r#"{total} printf("Your last throw was %d\n", h);"#)),
    ];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn a_first_throw_that_is_shown_again_before_the_second_is_not_the_second() {
    let second = "h = throw_ball(net);\n                printf(\"%s threw %d\\\"\\n\", name, h);";
    let changes = [
        (
            "        h = throw_ball(net);\n        printf(\"%s threw",
            "int a = throw_ball(net), b = throw_ball(net); h = a; printf(\"%s threw",
        ),
        (second, "h = throw_ball(net); printf(\"After %d, %s throws %d\\n\", a, name, h);"),
        ("h = throw_ball(net);\n        printf(\"CPU threw", "h = b; printf(\"CPU threw"),
    ];
    assert_eq!(fails("gehntoo/b.c", &changes, &[])["score"], 100.0);
}

#[test]
fn the_same_words_for_both_questions_of_yes_or_no() {
    let changes = [("Weak throw! Redo? (Y/N)", "Again? (Y/N)"), ("Rematch? (Y/N)", "Again? (Y/N)")];
    for report in fails_with_any_throws(&changes, &[]) {
        assert_eq!(report["score"], 100.0);
    }
}
