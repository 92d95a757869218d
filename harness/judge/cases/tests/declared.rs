//! The facts that a suite declares, and what its cases ask for beside them.

use super::*;

/// One rule with one case, which has these further keys.
fn one_case(keys: &str) -> String {
    format!(
        "rule = [{{ id = 'r', text = '', points = 1 }}]\ncase = [{{ name = 'c', rule = 'r', stdin = [1] {keys} }}]\n"
    )
}

/// A fact with these keys, which the reference prints after a colon.
fn one_fact(keys: &str) -> String {
    one_case("")
        + &format!("event = [{{ name = 'e', pattern = ': (?<f>.+)' }}]\nfact = [{{ name = 'f', {keys} }}]\n")
}

#[test]
fn a_sign_is_free_and_a_value_below_0_may_be_0_only_where_the_fact_says_so() {
    let reference = ["«1»Change: -5", "«2»Change: -7"];
    let (unsigned, zero) = (["«1»You lose 5", "«2»You lose 7"], ["«1»Change 0", "«2»Change 0"]);
    assert_eq!(problems_in(&one_fact(""), &reference, &unsigned), "Instead Instead");
    assert_eq!(problems_in(&one_fact("unsigned = true"), &reference, &unsigned), "- -");
    assert_eq!(problems_in(&one_fact("zero-if-negative = true"), &reference, &zero), "- -");
}

#[test]
fn an_optional_number_may_be_left_out_but_not_be_wrong() {
    let (tables, reference) = (one_fact("optional = true"), ["«1»Tax: 20", "«2»Tax: 40", "«3»Tax: 60"]);
    assert_eq!(problems_in(&tables, &reference, &["«1»", "«2»", "«3»"]), "- - -");
    assert_eq!(problems_in(&tables, &reference, &["«1»Tax 20", "«2»Tax 40", "«3»Tax 61"]), "- - Instead");
}

#[test]
fn an_absent_fact_must_not_be_shown() {
    let tables = one_fact("absent = true");
    assert_eq!(
        problems_in(&tables, &["«1»Code: 42", "«2»Code: 57"], &["«1»It is 42", "«2»Hidden"]),
        "Unwanted -"
    );
    assert_eq!(
        problems_in(&tables, &["«1»Word: cat", "«2»Word: dog"], &["«1»A cat!", "«2»Hidden"]),
        "Unwanted -"
    );
}

#[test]
fn after_a_wrong_running_value_only_its_change_is_judged() {
    let (reference, program) =
        (["«5»Now: 105\n«7»Now: 112\n«9»Now: 121"], ["«5»Now: 106\n«7»Now: 113\n«9»Now: 122"]);
    let count = |keys| {
        let suite = suite(&one_fact(keys));
        judge(&suite, &[&suite.cases[0]], [&reference, &program], |suite, facts, trials| {
            misses(suite, facts, trials)[0].len()
        })
    };
    assert_eq!([count(""), count("carried = true")], [3, 1]);
}

#[test]
fn the_numbers_that_a_pattern_finds_one_by_one_may_come_in_any_order() {
    let tables = one_case("") + r"event = [{ name = 'e', pattern = 'factor (?<f>\d+)' }]";
    let reference = ["«15»factor 3\nfactor 5", "«77»factor 7\nfactor 11", "«26»factor 2\nfactor 13"];
    assert_eq!(problems_in(&tables, &reference, &["«15»5 3", "«77»11 7", "«26»13 4"]), "- - Instead");
}

#[test]
fn words_that_come_from_the_input_have_to_stand_in_a_row_and_not_be_denied() {
    let reference =
        ["«al bo cy»Last two: bo cy", "«di ed flo»Last two: ed flo", "«gus hal ivy»Last two: hal ivy"];
    let program = ["«al bo cy»They are BO, CY.", "«di ed flo»di ed flo\nflo ed", "«gus hal ivy»not hal ivy"];
    assert_eq!(problems_in(&one_fact(""), &reference, &program), "- Missing Missing");
}

#[test]
fn a_fact_with_a_pattern_is_any_text_that_matches() {
    let tables = one_case("")
        + "event = [{ name = 'e', pattern = 'Bye', facts = ['bye'] }]\nfact = [{ name = 'bye', matches = 'bye|so long' }]";
    assert_eq!(problems_in(&tables, &["«1»Bye", "«2»Bye"], &["«1»So long!", "«2»Hello"]), "- Missing");
}

#[test]
fn a_class_of_words_says_which_verdict_is_meant() {
    let words = r"words = [{ name = 'w', meaning = [{ value = 'wet', pattern = 'wet|rainy' }, { value = 'dry', pattern = 'dry' }] }]";
    let (tables, reference) =
        (one_fact("words = 'w'") + words, ["«9»It was: wet", "«1»It was: dry", "«8»It was: wet"]);
    assert_eq!(
        problems_in(&tables, &reference, &["«9»A rainy week", "«1»Not rainy", "«8»A rainy week"]),
        "- - -"
    );
    assert_eq!(
        problems_in(&tables, &reference, &["«9»A rainy week", "«1»A dry week", "«8»A dry week"]),
        "- - Instead"
    );
}

#[test]
fn each_sides_number_has_to_stand_with_its_label() {
    let tables = one_case("")
        + r"sides = { home = 'home|hosts', away = 'away|guests' }
            event = [{ name = 'e', pattern = 'Home (?<h>\d+)\nAway (?<a>\d+)' }]
            fact = [{ name = 'h', side = 'home' }, { name = 'a', side = 'away' }]";
    let reference = ["«1»Home 30\nAway 12", "«2»Home 25\nAway 41"];
    assert_eq!(
        problems_in(&tables, &reference, &["«1»Guests 12\nHosts 30", "«2»Guests 41\nHosts 25"]),
        "- -"
    );
    assert_eq!(
        problems_in(&tables, &reference, &["«1»Guests 30\nHosts 12", "«2»Guests 25\nHosts 41"]),
        "Swapped Swapped"
    );
}

#[test]
fn a_refused_line_has_to_get_a_reply_and_must_not_lead_to_the_next_question() {
    let tables = one_case("")
        + r"event = [{ name = 'bad', pattern = 'No', refusal = true }, { name = 'e', pattern = ': (?<f>\d+)' }]";
    let reference = ["Width? «-1»No.\nWidth? «4»Height? «5»Area: 20", "Width? «3»Height? «7»Area: 21"];
    let with = |first| problems_in(&tables, &reference, &[first, "W? «3»H? «7»21"]);
    assert_eq!(with("W? «-1»W? «4»H? «5»20"), "- -");
    assert_eq!(with("W? «-1»«4»H? «5»20"), "NoMessage -");
    assert_eq!(with("W? «-1»H? «4»-4"), "Taken -");
}

#[test]
fn a_program_has_to_end_where_an_event_says_so() {
    let tables = one_case("") + "event = [{ name = 'e', pattern = 'Bye', ends = true }]";
    assert_eq!(problems_in(&tables, &["«0»Bye", "«0»Bye"], &["«0»", "«0»Next? …"]), "- GoesOn");
}

#[test]
fn a_case_may_forbid_a_number_or_words() {
    let (tables, reference) =
        (one_case(", absent = ['0', 'too big']"), ["«1»Sum 5", "«2»Sum 9", "«3»Sum 14"]);
    let program = ["«1»Sum 5\nrest 0.0", "«2»Sum 9\nToo big!", "«3»Sum 14\nnot too big"];
    assert_eq!(problems_in(&tables, &reference, &program), "Unwanted Unwanted -");
}

#[test]
fn a_rule_may_ask_for_the_wording_or_for_a_drawing() {
    let with =
        |compare: &str| one_case("").replace("points = 1", &format!("points = 1, compare = '{compare}'"));
    let reference = ["«1»Sum: 5", "«2»Sum: 9"];
    assert_eq!(problems_in(&with("text"), &reference, &["«1»sum:  5", "«2»Total: 9"]), "- Differs");
    assert_eq!(problems_in(&with("exact"), &reference, &["«1»sum:  5", "«2»Sum: 9"]), "Differs -");
    let drawings = ["«2»*\n**\n", "«3»*\n**\n***\n"];
    assert_eq!(
        problems_in(&with("layout"), &drawings, &["Size? «2»* \n**\n", "Size? «3»*\n**\n **\n"]),
        "- Row(3)"
    );
}

#[test]
fn a_file_that_a_case_names_has_to_be_written_as_the_reference_writes_it() {
    let suite = suite(&one_case(", outputs = ['out.txt']"));
    let run = |text: Option<&str>| {
        let mut run = printout("«1»");
        run.transcript.files.extend(text.map(|text| ("out.txt".to_owned(), text.into())));
        run
    };
    let problem = |text| {
        let (case, expected) = (&suite.cases[0], &Expectation::default());
        let trial = Trial {
            case,
            compare: Compare::Behaviour,
            reference: &run(Some("5\n")),
            program: &run(text),
            expected,
        };
        course::others(&suite, &trial).first().map(|miss| miss.problem)
    };
    assert_eq!(
        [Some("5"), Some("6\n"), None].map(problem),
        [None, Some(Problem::Differs), Some(Problem::Missing)]
    );
}
