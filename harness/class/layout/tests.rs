use super::*;
use crate::class::time::Moment;

/// A line for each submission: its students, whether it is late, and its files.
fn lines(roster: &Roster) -> Vec<String> {
    let line = |handin: &Handin| {
        let who: Vec<_> = handin.students.iter().map(Student::label).collect();
        let files: Vec<_> = handin.files.iter().map(|(_, path)| path.as_str()).collect();
        format!(
            "{}{}: {}",
            who.join(" + "),
            if handin.late != Late::No { " late" } else { "" },
            files.join(" ")
        )
    };
    roster.handins.iter().map(line).collect()
}

fn named(names: &[&str]) -> Roster {
    recognise(&Download::of(&names.iter().map(|name| (*name, "")).collect::<Vec<_>>()))
}

#[test]
fn canvas_names() {
    let roster = named(&[
        "doejane_LATE_123_456_main-1.c",
        "doejane_124_457_lab_1_2_final.c",
        "de_la_cruzjosé_125_458_1_game.c",
        "team_7_126_459_a.zip",
        "LATE_anon_x9Kq2_460_a.c",
        "wuli_127_text.html",
        "notes.txt",
        "__MACOSX/._doejane_124_457_lab.c",
    ]);
    assert_eq!((roster.layout, &roster.strays[..]), (Layout::Canvas, &["notes.txt".to_string()][..]));
    let expected = [
        "anon (x9Kq2) late: a.c",
        "de_la_cruzjosé (125): 1_game.c",
        "doejane (123) late: main-1.c",
        "doejane (124): lab_1_2_final.c",
        "team_7 (126): a.zip",
        "wuli (127): text.html",
    ];
    assert_eq!(lines(&roster), expected);
}

#[test]
fn the_later_of_two_canvas_attachments_counts() {
    let download = Download::of(&[("a_1_1000_main.c", "new"), ("a_1_999_main.c", "old")]);
    let files = &recognise(&download).handins[0].files;
    assert_eq!((files.len(), download.entries[files[0].0].path.as_str()), (1, "a_1_1000_main.c"));
}

#[test]
fn dates_in_file_names_are_not_canvas_ids() {
    assert_eq!(named(&["ada_2024_03_game.c", "bo_2024_03_game.c"]).layout, Layout::Plain);
}

#[test]
fn moodle_folders_and_flat_files_inside_a_wrapper() {
    let roster = named(&[
        "lab/Ada Example_11_assignsubmission_file/src/a.c",
        "lab/Ada Example_11_assignsubmission_onlinetext/onlinetext.html",
        "lab/Ada Example_12_assignsubmission_file_/",
        "lab/李 明_13_assignsubmission_file_my_game.c",
    ]);
    assert_eq!(roster.layout, Layout::Moodle);
    let expected =
        ["Ada Example (11): src/a.c onlinetext.html", "Ada Example (12): ", "李 明 (13): my_game.c"];
    assert_eq!(lines(&roster), expected);
}

#[test]
fn blackboard_takes_the_latest_attempt_and_the_receipts_name() {
    let mut roster = recognise(&Download::of(&[
        (
            "Lab_1_a_ex_attempt_2024-01-02-03-04-05.txt",
            "Name: Ada (Addy) Example (a_ex)\r\nAssignment: Lab_1",
        ),
        ("Lab_1_a_ex_attempt_2024-01-02-03-04-05_old.c", ""),
        ("Lab_1_a_ex_attempt_2024-01-03-00-00-00_new.c", ""),
        ("Lab_1_b_o_attempt_2024-01-01-00-00-00_b.c", ""),
    ]));
    roster.mark_late(Moment::parse("2024-01-02").unwrap()).unwrap();
    assert_eq!(lines(&roster), ["Ada (Addy) Example (a_ex) late: new.c", "b_o: b.c"]);
    assert_eq!(roster.handins[0].notes, ["This is the latest of 2 attempts."]);
}

#[test]
fn gradescope_groups_attempts_and_gaps() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ada Example\n    :sid: '00123'\n  \
        - :name: \"Bo \\u00C9\"\n    :sid:\n    :email: bo@example.edu\n  :created_at: &1 2024-01-02 03:04:05.6 Z\n  \
        :history:\n  - :submitters:\n    - :name: Nobody\n...\nsubmission_2:\n  :submitters:\n  \
        - :name: Ada Example\n    :sid: 00123\n  :created_at: 2024-01-01 00:00:00.0 Z\n\
        submission_4:\n  :submitters:\n  - :name: Cy\n    :sid: 7\n";
    let mut roster = recognise(&Download::of(&[
        ("assignment_9_export/submission_metadata.yml", metadata),
        ("assignment_9_export/submission_1/new.c", ""),
        ("assignment_9_export/submission_2/old.c", ""),
        ("assignment_9_export/submission_3/lost.c", ""),
    ]));
    assert!(roster.mark_late(Moment::parse("2024-01-01").unwrap()).is_err());
    roster.mark_late(Moment::parse("2024-01-01T12:00Z").unwrap()).unwrap();
    let expected =
        ["Ada Example (00123) + Bo É (bo@example.edu) late: new.c", "Cy (7): ", "submission_3: lost.c"];
    assert_eq!(lines(&roster), expected);
    assert!(roster.handins[2].doubts[0].contains("whose this is"));
}

#[test]
fn a_file_or_a_folder_each() {
    let roster =
        named(&["c/ada.c", "c/ada.pdf", "c/j.doe.tar.gz", "c/bo/x/y.c", "c/cy/", "c/roster.csv", "../up.c"]);
    assert_eq!(lines(&roster), ["ada: ada.c ada.pdf", "bo: x/y.c", "cy: ", "j.doe: j.doe.tar.gz"]);
    assert_eq!(roster.strays, ["roster.csv", "../up.c"]);
    assert_eq!(lines(&named(&["ada/game.c", "ada/game.h"])), ["ada: game.c game.h"]);
}

#[test]
fn clones_are_named_without_their_prefix() {
    let roster = named(&["lab-1-ada-x/a.c", "lab-1-ada-x/.git/HEAD", "lab-1-bo/a.c"]);
    assert_eq!(lines(&roster), ["ada-x (lab-1-ada-x): a.c", "bo (lab-1-bo): a.c"]);
}

#[test]
fn output_names_are_safe_and_distinct() {
    let roster = named(&["Ada/a.c", "ada/a.c", "<b>#?\x1b/a.c", "!!/a.c"]);
    let slugs: Vec<_> = roster.students().map(|student| student.slug.as_str()).collect();
    assert_eq!(slugs[1..], ["b-e", "Ada", "ada-2"]);
    assert_eq!(slugs[0].len(), 16);
}

#[test]
fn nobody_is_taken_for_clutter() {
    assert_eq!(lines(&named(&[". Ayu_5_assignsubmission_file/a.c", ".hidden"])), [". Ayu (5): a.c"]);
    assert_eq!(lines(&named(&["ada/a.c", "bo/.git/HEAD", "__MACOSX/cy/._a.c"])), ["ada: a.c", "bo: "]);
}

#[test]
fn a_canvas_quiz() {
    let roster = named(&["one_ada501_question_300_9001_main.c", "de_la_cruz_bo502_question_300_9002_a_1.c"]);
    assert_eq!(lines(&roster), ["de_la_cruz_bo (502): a_1.c", "one_ada (501): main.c"]);
}

#[test]
fn blackboard_in_another_language() {
    let roster = named(&["TP_a_Tentative_2019-03-10-09-00-00_a.c", "TP_b_Tentative_2019-03-11-00-00-47_b.c"]);
    assert_eq!(lines(&roster), ["a: a.c", "b: b.c"]);
}

#[test]
fn brightspace_attempts_are_ordered_by_their_time() {
    let mut roster = named(&[
        "397063-25 - Ada One - Sep 24, 2024 926 AM/old.c",
        "397063-25 - Ada One - Sep 24, 2024 1001 PM/new.c",
        "397063-25 - Ada One - Aug 30, 2024 1159 PM/older.c",
        "397064-25 - 00123 - Two-Li, Bo - Oct 1, 2024 1205 AM - lab - final.c",
        "397064-25 - 00123 - Two-Li, Bo - Oct 1, 2024 1205 AM - lab.h",
        "index.html",
    ]);
    roster.mark_late(Moment::parse("2024-09-29").unwrap()).unwrap();
    assert_eq!(
        lines(&roster),
        ["Ada One (397063-25): new.c", "Two-Li, Bo (397064-25) late: lab - final.c lab.h"]
    );
    assert_eq!((roster.handins[1].late, roster.strays.len()), (Late::Days(2), 0));
    assert_eq!(roster.handins[1].students[0].aliases, ["00123"]);
    let french = named(&["1-2 - Ada - 3 août 2024 0926/a.c", "1-2 - Ada - 1 déc. 2024 0926/a.c"]);
    assert!(french.handins[0].doubts[0].contains("2 attempts can't be read"));
}

#[test]
fn sakai_gives_logins_and_only_the_attachments() {
    let roster = named(&[
        "Lab 1/One, Ada(aone)/Submission attachment(s)/a.c",
        "Lab 1/One, Ada(aone)/Feedback Attachment(s)/model.c",
        "Lab 1/Two, Bo(btwo)/comments.txt",
        "Lab 1/grades.csv",
    ]);
    assert_eq!(lines(&roster), ["One, Ada (aone): a.c", "Two, Bo (btwo): "]);
    assert!(roster.strays.is_empty());
}

#[test]
fn moodles_default_group_has_no_id() {
    let roster = named(&["Default group_assignsubmission_file/a.c", "Team 1_2_assignsubmission_file/b.c"]);
    assert_eq!(lines(&roster), ["Default group: a.c", "Team 1 (2): b.c"]);
}
