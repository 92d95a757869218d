//! The instructor's decisions, over several runs.

use predicates::str::contains;

use super::course::{Course, capped, right};

#[test]
fn a_stub_is_filled_in_and_the_file_is_then_left_alone() {
    let course = Course::new();
    course.write("in/ada.pdf", "%PDF-1.7");
    course.grade(&[]).code(1);
    let stubs = course.read("out/decisions.toml");
    let edited = stubs.replace("# points =\ncomment = \"\"", "points = 7.5\ncomment = \"Read on paper.\"");
    course.write("out/decisions.toml", &edited);
    course.grade(&[]).code(0);
    assert_eq!(course.grades(), ["ada,ada,7.5,10,0,,"]);
    assert!(course.file_of("ada", "feedback").contains("Overall (7.5 / 10): Read on paper."));

    course.write("in/ada.pdf", "%PDF-1.7 again");
    course.grade(&[]).code(1).stdout(contains("has changed since"));
    assert_eq!(course.read("out/decisions.toml"), edited);
}

#[test]
fn a_decision_survives_regrading_and_is_flagged_until_it_is_confirmed() {
    let course = Course::new();
    course.write("in/ada.c", capped());
    course.grade(&[]).code(0);
    let decision = "[[decision]]\nstudent = 'ada'\nrule = 'large'\npoints = 3\ncomment = 'Nearly.'\n";
    course.write("out/decisions.toml", decision);
    course.write("suite/suite.toml", course.read("suite/suite.toml").replace("points = 6", "points = 16"));
    course.grade(&[]).code(0).stderr(contains("1 graded"));
    assert_eq!(course.grades(), ["ada,ada,19,20,0,16,3"]);
    assert!(course.file_of("ada", "feedback").contains("large (3 / 4): Nearly."));

    course.write("in/ada.c", right());
    for _ in 0..2 {
        course.grade(&[]).code(1).stdout(contains("has changed since the decision at line 1"));
        assert_eq!(course.grades(), ["ada,ada,19,20,0,16,3"]);
    }
    course.write(
        "out/decisions.toml",
        format!("{decision}submission = {}", course.student("ada")["submission"]),
    );
    course.grade(&[]).code(0);
}

#[test]
fn a_slip_in_the_file_is_never_passed_over() {
    let course = Course::new();
    course.write("in/ada.pdf", "%PDF-1.7");
    course.write("out/decisions.toml", "[[decision]]\nstudent = 'ada'\nrule = 'larg'\npoints = 3\n");
    course.grade(&[]).code(2).stderr(contains("Did you mean `large`?"));
    course.write("out/decisions.toml", "[[decision]]\nstudent = 'adda'\npoints = 3\n");
    course.grade(&[]).code(1).stdout(contains("line 1, was not used"));
}
