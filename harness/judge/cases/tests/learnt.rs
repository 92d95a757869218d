//! What is taken for the answer where a suite declares nothing.

use super::*;

#[test]
fn the_input_in_reverse_is_an_answer_and_no_echo() {
    let reference = ["«1 2 3»3 2 1", "«7 5 9»9 5 7", "«4 8 6»6 8 4"];
    assert_eq!(
        problems(
            &reference,
            &["«1 2 3»Reversed: 3, 2, 1", "«7 5 9»Reversed: 9, 5, 7", "«4 8 6»Reversed: 4, 8, 6"]
        ),
        "- - Instead"
    );
}

#[test]
fn a_number_that_is_picked_from_the_input_is_the_answer_if_nothing_else_is() {
    let reference = ["«1 9»Last: 9", "«7 5»Last: 5", "«4 8»Last: 8"];
    assert_eq!(problems(&reference, &["«1 9»9", "«7 5»5", "«4 8»4"]), "- - Instead");
}

#[test]
fn an_answer_that_the_tests_show_only_once_is_a_question() {
    let reference = ["«0»Empty, code 40", "«7»Square 49", "«4»Square 16", "«5»Square 25"];
    assert_eq!(problems(&reference, &["«0»Nothing", "«7»49", "«4»16", "«5»25"]), "Missing? - - -");
}

#[test]
fn several_verdicts_may_all_come_after_the_last_line_if_they_keep_their_order() {
    let reference = ["«2»even\n«3»odd\n«8»even\n", "«5»odd\n«4»even\n«7»odd\n"];
    assert_eq!(problems(&reference, &["«2»«3»«8»even\nodd\neven\n", "«5»«4»«7»odd\neven\nodd\n"]), "- -");
    assert_ne!(problems(&reference, &["«2»«3»«8»even\neven\nodd\n", "«5»«4»«7»odd\neven\nodd\n"]), "- -");
}

#[test]
fn the_lines_of_a_text_may_stand_on_one_line_but_none_may_be_added() {
    let reference = [
        "«pear fig apple»apple\nfig\npear\n",
        "«oak elm ash»ash\nelm\noak\n",
        "«red blue tan»blue\nred\ntan\n",
    ];
    let program =
        ["«pear fig apple»Sorted: apple, fig, pear\n", "«oak elm ash»ash\nelm\noak\noak\n", reference[2]];
    assert_eq!(problems(&reference, &program), "- Extra -");
}
