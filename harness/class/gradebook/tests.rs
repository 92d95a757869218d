use super::*;
use crate::class::layout::Student;
use crate::class::mark::Row;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (4567),Current Score\r\n\
    \x20   Points Possible,,,,,20.00,(read only)\r\n\
    \"Doe, Zoë\",123,007,zdoe,A,,=1\r\n\
    ,,,,,,\r\n\
    \"Li, Bo \"\"B\"\"\",124,008,bli@example.edu,A,3.00,\r\n\
    \"Li, Cy\",125,009,cli,A";

fn row(id: &str, name: &str, score: f64, undecided: f64) -> Row {
    let student = Student::new(id, name);
    Row { student, score: Some(score), max_score: 100.0, undecided, ran: true, ..Row::default() }
}

fn fill(file: impl AsRef<[u8]>, layout: Layout, rows: &[Row]) -> Filled {
    Gradebook::read(file.as_ref(), None, None, "suite").unwrap().fill(layout, rows)
}

fn text(filled: &Filled) -> &str {
    str::from_utf8(&filled.bytes).unwrap()
}

fn refusal(file: &str, column: Option<&str>) -> String {
    Gradebook::read(file.as_bytes(), column, None, "suite").unwrap_err().to_string()
}

#[test]
fn only_the_grades_change_and_everyone_is_accounted_for() {
    let rows = [row("125", "licy", 100.0, 0.0), row("123", "doezoë", 87.5, 0.0), row("9", "libo", 50.0, 0.0)];
    let filled = fill(CANVAS, Layout::Canvas, &rows);
    assert_eq!(text(&filled), CANVAS.replace("A,,=1", "A,17.5,=1") + ",20");
    assert_eq!(filled.left_out, ["libo (9): not matched to any row"]);
    assert_eq!(filled.no_submission, ["Li, Bo \"B\" (124)"]);
}

#[test]
fn undecided_points_wait_for_a_flag() {
    let rows = [row("123", "a", 50.0, 25.0), Row { score: None, ran: false, ..row("124", "b", 0.0, 100.0) }];
    let with = |flag| Gradebook::read(CANVAS.as_bytes(), None, flag, "").unwrap().fill(Layout::Canvas, &rows);
    assert_eq!(text(&with(None)), CANVAS);
    assert_eq!(with(None).left_out[1], "b (124): 100 of the points undecided; the cell keeps its 3.00");
    assert_eq!(text(&with(Some(Undecided::Zero))), CANVAS.replace(",,=1", ",10,=1").replace("3.00", "0"));
    assert_eq!(text(&with(Some(Undecided::Full))), CANVAS.replace(",,=1", ",15,=1"));
}

#[test]
fn a_file_comes_back_as_excel_saved_it() {
    let saved = "sep=;\n\nStudent;ID;Lab, part 1 (4)\nPoints Possible;;12,5\nDoe, Zoë;123;GRADE\n;;\n";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ansi = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let tabs = |text: &str| format!("\u{feff}{}", text.replace(';', "\t")).into_bytes();
    for form in [utf16 as fn(&str) -> Vec<u8>, ansi, tabs] {
        let filled = fill(form(&saved.replace("GRADE", "")), Layout::Canvas, &[row("123", "a", 50.0, 0.0)]);
        assert_eq!(filled.bytes, form(&saved.replace("GRADE", "6,25")));
    }
}

#[test]
fn a_moodle_worksheet_in_another_language() {
    let file = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n\
        Teilnehmer/in11,Ada Example,a@example.edu,Abgegeben,,\"10,00\",-\n\
        Teilnehmer/in12,Ada Example,b@example.edu,Abgegeben,,\"10,00\",-\n";
    let filled = fill(file, Layout::Moodle, &[row("12", "Ada Example", 95.0, 0.0)]);
    assert_eq!(text(&filled), file.replace("b@example.edu,Abgegeben,", "b@example.edu,Abgegeben,\"9,5\""));
}

#[test]
fn a_moodle_groups_folder_fills_its_members_and_not_the_participant_with_its_number() {
    let file = "Identifier,Full name,Group,Grade,Maximum Grade\n\
        Participant 1,A,Red,,5\nParticipant 2,B,Blue,,5\nParticipant 3,C,Red,,5\n";
    assert_eq!(
        text(&fill(file, Layout::Moodle, &[row("2", "Red", 100.0, 0.0)])),
        file.replace("Red,", "Red,5")
    );
}

#[test]
fn other_downloads_match_by_login_and_then_by_a_unique_name() {
    let rows = [row("7", "x", 5.0, 0.0), row("BLI", "y", 10.0, 0.0), row("q", "Cy Li", 15.0, 0.0)];
    let filled = fill(CANVAS, Layout::Blackboard, &rows);
    assert_eq!(text(&filled), CANVAS.replace(",,=1", ",1,=1").replace("3.00", "2") + ",3");
    assert_eq!(
        filled.notes,
        ["y (BLI) had 3.00, and now has 2.", "Cy Li (q) was matched by name alone, to Li, Cy (125)."]
    );
    let twins = [row("123", "Cy Li", 5.0, 0.0), row("7", "Cy Li", 9.0, 0.0)];
    assert_eq!(text(&fill(CANVAS, Layout::Moodle, &twins)), CANVAS);
}

#[test]
fn the_column_is_never_guessed() {
    let file = "Student,ID,Lab 1 (45),Lab 2 (46),Lab 2 (47)\nA,1,,,\n";
    assert!(refusal(file, None).ends_with("--column: \"Lab 1 (45)\", \"Lab 2 (46)\", \"Lab 2 (47)\""));
    assert!(refusal(file, Some("Lab 2")).contains("fits several"));
    assert!(refusal(file, Some("ID")).contains("who a student is"));
    for (wanted, column) in [("lab 1", 2), ("46", 3), ("Lab 2 (47)", 4)] {
        assert_eq!(Gradebook::read(file.as_bytes(), Some(wanted), None, "").unwrap().columns.grade, column);
    }
}

#[test]
fn what_cannot_be_filled_is_refused() {
    assert!(refusal("", None).contains("neither a Canvas export"));
    assert!(refusal("PK\x03\x04", None).contains("workbook"));
    assert!(refusal("Student,ID,A (1)\n\"Doe,1,\n", None).contains("row 2"));
    for maximum in ["0", "1.000", "(read only)"] {
        assert!(refusal(&CANVAS.replace("20.00", maximum), None).contains("can't be scaled"), "{maximum}");
    }
}

#[test]
fn a_failure_of_the_harness_is_never_a_zero() {
    let rows = [Row { score: None, ran: false, harness_failed: true, ..row("123", "a", 0.0, 100.0) }];
    let gradebook = Gradebook::read(CANVAS.as_bytes(), None, Some(Undecided::Zero), "").unwrap();
    assert_eq!(text(&gradebook.fill(Layout::Canvas, &rows)), CANVAS);
}

#[test]
fn a_rearranged_export_is_still_scaled() {
    let file = "Lab (1),ID,Student\nManual Posting,,\n20,,Mögliche Punkte\nGRADE,123.0,Doe\n";
    let filled = fill(file.replace("GRADE", ""), Layout::Canvas, &[row("123", "a", 50.0, 0.0)]);
    assert_eq!(text(&filled), file.replace("GRADE", "10"));
}
