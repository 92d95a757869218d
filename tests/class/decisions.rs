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

#[test]
fn a_groups_decision_reaches_those_who_join_and_gives_way_to_a_students_own() {
    let course = Course::new();
    course.write("in/ada.c", capped());
    course.write("in/bo.c", capped().replace("Number", "Zahl"));
    course.write("in/cy.c", right());
    course.grade(&[]).code(0).stdout(contains("2 students: "));
    let group = &course.results()["groups"][0];
    assert_eq!(group["students"], serde_json::json!(["ada", "bo"]));
    let own = "[[decision]]\nstudent = 'bo'\nrule = 'large'\npoints = 1\n";
    course.write(
        "out/decisions.toml",
        format!("[[decision]]\ngroup = {}\nrule = 'large'\npoints = 3\n{own}", group["id"]),
    );
    course.write("in/di.c", capped());
    course.grade(&[]).code(0);
    assert_eq!(
        course.grades(),
        ["ada,ada,9,10,0,6,3", "bo,bo,7,10,0,6,1", "cy,cy,10,10,0,6,4", "di,di,9,10,0,6,3"]
    );
    assert!(
        course.student("di")["automatic"] == 6.0 && course.file_of("di", "page").contains("automatic: 6")
    );
}

#[test]
fn a_folder_is_not_taken_over_by_another_suite_or_another_class() {
    let course = Course::new();
    course.write("in/ada.pdf", "%PDF-1.7");
    course.grade(&[]).code(1);
    course.write("out/decisions.toml", "[[decision]]\nstudent = 'ada'\npoints = 3\n");
    course.write("suite/suite.toml", course.read("suite/suite.toml").replace("\"double\"", "\"triple\""));
    course.grade(&[]).code(2).stderr(contains("made under the suite double"));
    course.write("out/decisions.toml", format!("suite = 'triple'\n{}", course.read("out/decisions.toml")));
    course.grade(&[]).code(0);

    course.write("suite/suite.toml", course.read("suite/suite.toml").replace("points = 6", "points = 16"));
    course.grade(&[]).code(1).stdout(contains("gave points out of 10. They are out of 20 now."));

    std::fs::rename(course.path("in/ada.pdf"), course.path("in/bo.pdf")).unwrap();
    course.grade(&[]).code(2).stderr(contains("--replace"));
    assert_eq!(course.grades(), ["ada,ada,3,20,0,,"]);
    course.grade(&["--replace"]).code(1);
    assert!(course.path("out/sources/bo/bo.pdf").exists() && !course.path("out/sources/ada").exists());
}

#[test]
fn of_several_programs_the_instructor_names_one() {
    let course = Course::new();
    course.write("in/ada/old/a.c", capped());
    course.write(
        "in/ada/new/b.c",
        right().replace("2 * n", "twice(n)").replace("int main", "int twice(int);\nint main"),
    );
    course.write("in/ada/new/twice.c", "int twice(int n) { return 2 * n; }");
    course.write("in/bo.pdf", "%PDF-1.7");
    for (main, row) in
        [("b.c", "ada,ada,10,10,0,6,4"), ("old/a.c", "ada,ada,6,10,0,6,0"), ("c.c", "ada,ada,,10,10,,")]
    {
        course.write("out/decisions.toml", format!("[[decision]]\nstudent = 'ada'\nmain = '{main}'\n"));
        course.grade(&[]).code(1);
        assert_eq!(course.grades()[0], row);
    }
}
