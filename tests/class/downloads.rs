//! Each system's download, and what students put in one.

use predicates::prelude::*;
use predicates::str::contains;

use super::course::{Course, capped, program, right, tar_gz, zip};

#[test]
fn a_canvas_download_becomes_a_gradebook() {
    let course = Course::new();
    let split = format!("#include \"twice.h\"\n{}", program("TWICE(n)"));
    let steps = tar_gz(&[("lab/step1.c", program("n")), ("lab/step3.c", right())]);
    let project = zip(&[
        ("a/b/c/main.c", capped().as_bytes()),
        ("a/b/c/a.out", b"\x7fELF"),
        ("a/b/c/Makefile", b"all:\n\tfalse\n"),
        ("__MACOSX/a/b/c/._main.c", b"\0\x05\x16\x07"),
    ]);
    course.write(
        "in",
        zip(&[
            ("doejane_LATE_101_1_main.c", program("n").as_bytes()),
            ("doejane_LATE_101_2_main-1.c", split.as_bytes()),
            ("doejane_LATE_101_3_twice-2.h", b"#define TWICE(n) (2 * (n))\n"),
            ("doejane_102_4_lab.zip", &project),
            ("李明_103_5_lab.tar-1.gz", &steps),
            ("roeal_104_6_report.pdf", b"%PDF-1.7"),
        ]),
    );
    let export = "Student;ID;Section;Quiz (7);Lab 1 (8)\r\nPoints Possible;;;5,00;2,50\r\n\
        Doe, Jane;101;A;4,50;<101>\r\nDoe, Jane;102;A;;<102>\r\n李, 明;103;A;;<101>\r\nRoe, Al;104;A;1;\r\nPoe, Ed;105;A;;\r\n";
    course.write("export.csv", export.replace("<101>", "").replace("<102>", ""));

    let flags = ["--gradebook", "export.csv", "--column", "Lab 1"];
    let run = course.grade(&flags).code(1).stderr(contains("as a Canvas download: 4 students"));
    insta::assert_snapshot!(String::from_utf8_lossy(&run.get_output().stdout));
    assert_eq!(
        course.read("out/grades.csv"),
        "\u{feff}student,name,score,max_score,undecided,small,large\r\n101,doejane,10,10,0,6,4\r\n\
         102,doejane,6,10,0,6,0\r\n104,roeal,,10,10,,\r\n103,李明,10,10,0,6,4\r\n"
    );
    assert_eq!(course.read("out/gradebook.csv"), export.replace("<101>", "2,5").replace("<102>", "1,5"));
    assert_eq!([&course.student("101")["late"], &course.student("102")["late"]], [true, false]);

    assert_eq!(
        course.feedback_zip()[..2],
        ["doejane_101_3_feedback.txt: doejane (101)", "doejane_102_4_feedback.txt: doejane (102)"]
    );

    course.grade(&[&flags[..], &["--undecided", "zero"]].concat()).code(1);
    assert!(course.read("out/gradebook.csv").contains("Roe, Al;104;A;1;0\r\n"));
    course.grade(&[]).stdout(contains("gradebook.csv is from an earlier run"));
}

#[test]
fn a_moodle_download_and_its_worksheet() {
    let course = Course::new();
    course.write("in/Ada Example_11_assignsubmission_file/lab.c", right());
    course.write("in/Ada Example_12_assignsubmission_file_/lab.c", capped());
    let worksheet = "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n\
        \"Participant 11\",\"Ada Example\",\"Submitted for grading\",A,50.00,-\n\
        \"Participant 12\",\"Ada Example\",\"Submitted for grading - 2 hours late\",B,50.00,-\n";
    course.write("grades.csv", worksheet.replace(",A,", ",,").replace(",B,", ",,"));
    course.grade(&["--gradebook", "grades.csv"]).code(0).stderr(contains("a Moodle download"));
    assert_eq!(course.read("out/gradebook.csv"), worksheet.replace(",A,", ",50,").replace(",B,", ",30,"));
    assert!(course.file_of("12", "feedback").contains("Handed in 1 day late"));
}

#[test]
fn each_member_of_a_moodle_group_gets_its_feedback() {
    let course = Course::new();
    course.write("in/Team 1_12_assignsubmission_file/lab.pdf", "%PDF-1.7");
    course.write(
        "grades.csv",
        "Identifier,Full name,Group,Grade,Maximum Grade\n\
         Participant 11,Ada_One,Team_1,,5\nParticipant 12,Bo,Team_2,,5\nParticipant 13,Cy,Team_1,,5\n",
    );
    course.grade(&["--gradebook", "grades.csv"]).code(1);
    let names =
        ["Ada One_11", "Cy_13"].map(|who| format!("{who}_assignsubmission_file_/feedback.txt: Team 1 (12)"));
    assert_eq!(course.feedback_zip(), names);
}

#[test]
fn blackboard_counts_the_latest_attempt() {
    let course = Course::new();
    course.write("in/Lab_ada_attempt_2024-01-01-10-00-00_a.c", right());
    course.write("in/Lab_ada_attempt_2024-01-02-10-00-00_b.c", capped());
    course.write("in/Lab_ada_attempt_2024-01-02-10-00-00.txt", "Name: Ada Example (ada)\n");
    let run = course.grade(&["--due", "2024-01-01"]).code(0).stderr(contains("a Blackboard download"));
    run.stdout(contains("Late, with no penalty taken:\n  Ada Example (ada)"));
    assert_eq!(course.grades(), ["ada,Ada Example,6,10,0,6,0"]);

    course.write("out/decisions.toml", "[late]\nper-day = 15\ncap = 40\n");
    course.grade(&[]).code(1).stdout(contains("nothing says what is late"));
    course.grade(&["--due", "2023-12-31"]).code(0);
    assert_eq!(course.grades(), ["ada,Ada Example,3,10,0,6,0"]);
    assert!(
        course.file_of("ada", "feedback").contains("Handed in 2 days late, which takes 3 from the 6 earned.")
    );
}

#[test]
fn feedback_shows_no_partner_and_no_hidden_case() {
    let course = Course::new();
    let metadata = "submission_1:\n  :submitters:\n  - :name: Ada Example\n    :sid: '007'\n  \
        - :name: Bo Sample\n    :sid: '008'\n";
    let files = [("x_export/submission_metadata.yml", metadata), ("x_export/submission_1/a.c", &capped())];
    course.write("in", tar_gz(&files));
    course.grade(&[]).code(0).stderr(contains("a Gradescope export: 2 students").and(contains("1 graded")));
    assert_eq!(course.grades(), ["007,Ada Example,6,10,0,6,0", "008,Bo Sample,6,10,0,6,0"]);
    let (feedback, page) = (course.file_of("007", "feedback"), course.file_of("007", "page"));
    assert!(feedback.contains("Doubles a large number."));
    for secret in ["Bo Sample", "70707", "141414", "a secret number"] {
        assert!(page.contains(secret) && !feedback.contains(secret), "{secret}");
    }
}

#[test]
fn what_cannot_be_graded_gets_a_reason_and_no_zero() {
    let course = Course::new();
    course.write("in/good.c", right());
    course.write("in/pdf.pdf", "%PDF-1.7");
    course.write("in/binary/a.out", "\x7fELF");
    course.write("in/broken.zip", &zip(&[("a.c", right())])[..60]);
    course.write("in/escapes.zip", zip(&[("../../escaped.c", right())]));
    course.write("in/two/a.c", right());
    course.write("in/two/b.c", capped());
    course.write("in/typo.c", program("2 *"));
    course.write("in/empty/.DS_Store", "");
    std::fs::create_dir(course.path("in/link")).unwrap();
    std::os::unix::fs::symlink(course.path("suite/solution.c"), course.path("in/link/a.c")).unwrap();

    course.grade(&[]).code(1).stdout(contains("9 students, 8 to review"));
    assert_eq!(course.student("good")["score"], 10.0);
    for (id, reason) in [
        ("pdf", "pdf.pdf"),
        ("binary", "a.out"),
        ("broken", "broken archive"),
        ("escapes", "outside its folder"),
        ("two", "b.c"),
        ("typo", "does not compile"),
        ("empty", "empty"),
        ("link", "only links"),
    ] {
        let review = course.student(id)["review"].to_string();
        assert!(review.contains(reason), "{id}: {review}");
        assert!(course.grades().contains(&format!("{id},{id},,10,10,,")), "{id}");
    }
}

#[test]
fn a_wrong_argument_says_what_to_do() {
    let course = Course::new();
    course.grade(&[]).code(2).stderr(contains("cannot open in"));
    assert!(!course.path("out").exists());
    course.write("in", right());
    course.grade(&[]).code(2).stderr(contains("use `harness run`"));
    course.write("in", &zip(&[("a.c", right())])[..60]);
    course.grade(&[]).code(2).stderr(contains("download it again"));
    course.write("in", zip(&[(".DS_Store", "")]));
    course.grade(&[]).code(2).stderr(contains("holds no submissions"));
    course.write("out/gradebook.csv", "Student,ID,Lab (1)\nAda,1,\n");
    course
        .grade(&["--gradebook", "out/gradebook.csv"])
        .code(2)
        .stderr(contains("the file that the harness writes"));
}

#[test]
fn languages_are_mixed_and_the_lower_maximum_is_plain() {
    if !crate::common::has("python3") {
        return;
    }
    let course = Course::new();
    let rule =
        "[[rule]]\nid = 'comment'\ntext = 'Has a comment.'\npoints = 10\nsource = { comments = ['top'] }\n";
    course.write("suite/suite.toml", course.read("suite/suite.toml") + rule);
    course.write("in/ada.c", format!("/* Doubles a number. By Ada. */\n{}", capped()));
    course.write("in/bo.py", "n = int(input('Number? '))\nprint('Twice:', 2 * n if n < 100 else 0)\n");
    course.write("export.csv", "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,5\nA,1,ada,\nB,2,bo,\n");
    course.grade(&["--gradebook", "export.csv"]).code(0).stdout(contains("maximum is below 20"));
    assert_eq!(course.grades(), ["ada,ada,16,20,0,6,0,10", "bo,bo,6,10,0,6,0,"]);
    assert!(course.read("out/upload.csv").ends_with("A,1,ada,4\r\nB,2,bo,3\r\n"));
    assert_eq!(course.results()["groups"][0]["students"], serde_json::json!(["ada", "bo"]));
    assert!(course.read("out/index.html").contains("6&nbsp;/&nbsp;10"));
    assert!(course.file_of("bo", "feedback").contains("That is not out of 20"));
}
