use super::*;
use crate::class::decisions::Undecided;
use crate::class::layout::{Handin, Late, Layout, Student};
use crate::class::mark::Row;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (4567),Current Score\r\n\
    \x20   Points Possible,,,,,20.00,(read only)\r\n\
    \"Doe, Zoë\",123,007,zdoe,A,,=1\r\n\
    ,,,,,,\r\n\
    \"Li, Bo \"\"B\"\"\",124,008,bli@example.edu,A,3.00,\r\n\
    \"Li, Cy\",125,009,cli,A";

fn row(id: &str, name: &str, score: f64, undecided: f64) -> Row {
    let student = Student::new(id, name);
    Row {
        student,
        score: Some(score),
        max_score: 100.0,
        undecided,
        ran: true,
        earned: score,
        penalty: Some(0.0),
        ..Row::default()
    }
}

fn fill(file: impl AsRef<[u8]>, layout: Layout, rows: &[Row]) -> Filled {
    Gradebook::read(file.as_ref(), None, "suite").unwrap().fill(layout, rows, None).unwrap()
}

fn text(filled: &Filled) -> &str {
    str::from_utf8(&filled.copy).unwrap()
}

fn refusal(file: &str, column: Option<&str>) -> String {
    Gradebook::read(file.as_bytes(), column, "suite").unwrap_err().to_string()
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
    let with = |flag| {
        Gradebook::read(CANVAS.as_bytes(), None, "").unwrap().fill(Layout::Canvas, &rows, flag).unwrap()
    };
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
        assert_eq!(filled.copy, form(&saved.replace("GRADE", "6,25")));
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
        Participant 1,A,Red_1:,,5\nParticipant 2,B,Blue,,5\nParticipant 3,C,Red_1:,,5\n";
    assert_eq!(
        text(&fill(file, Layout::Moodle, &[row("2", "Red 1", 100.0, 0.0)])),
        file.replace(":,", ":,5")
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
    assert!(refusal(file, Some("ID")).contains("no assignment \"ID\""));
    for (wanted, column) in [("lab 1", 2), ("46", 3), ("Lab 2 (47)", 4)] {
        assert_eq!(Gradebook::read(file.as_bytes(), Some(wanted), "").unwrap().table.grade, column);
    }
}

#[test]
fn what_cannot_be_filled_is_refused() {
    assert!(refusal("", None).contains("neither a Canvas export"));
    assert!(refusal("PK\x03\x04", None).contains("workbook"));
    assert!(refusal("Student,ID,A (1)\n\"Doe,1,\n", None).contains("row 2"));
    for maximum in ["1.000", "(read only)"] {
        assert!(refusal(&CANVAS.replace("20.00", maximum), None).contains("can't be scaled"), "{maximum}");
    }
}

#[test]
fn a_failure_of_the_harness_is_never_a_zero() {
    let rows = [Row { score: None, ran: false, harness_failed: true, ..row("123", "a", 0.0, 100.0) }];
    let gradebook = Gradebook::read(CANVAS.as_bytes(), None, "").unwrap();
    assert_eq!(text(&gradebook.fill(Layout::Canvas, &rows, Some(Undecided::Zero)).unwrap()), CANVAS);
}

#[test]
fn a_rearranged_export_is_still_scaled() {
    let file = "Lab (1),ID,Student\nManual Posting,,\n20,,Mögliche Punkte\nGRADE,123.0,Doe\n";
    let filled = fill(file.replace("GRADE", ""), Layout::Canvas, &[row("123", "a", 50.0, 0.0)]);
    assert_eq!(text(&filled), file.replace("GRADE", "10"));
}

fn upload(filled: &Filled) -> &str {
    str::from_utf8(&filled.upload).unwrap()
}

#[test]
fn the_upload_has_one_assignment_and_only_the_filled_rows() {
    let file = "Student,ID,SIS Login ID,Section,Quiz (7),suite (8),Current Score\nPoints Possible,,,,5,20,\n\
        \"One, Ada\",1,ada,A,4,,80\nBo,2,bo,A,5,7,90\nCy,3,cy,A,,N/A,\n";
    let filled = fill(file, Layout::Canvas, &[row("1", "a", 50.0, 0.0), row("3", "c", 50.0, 0.0)]);
    assert_eq!(upload(&filled), "Student,ID,SIS Login ID,Section,suite (8)\r\n\"One, Ada\",1,ada,A,10\r\n");
    assert_eq!(filled.notes, ["c (3) is not assigned this work, and gets no grade."]);
}

#[test]
fn full_is_not_for_a_program_that_is_mostly_undecided() {
    let gradebook = Gradebook::read(CANVAS.as_bytes(), None, "").unwrap();
    let rows = [row("123", "a", 0.0, 51.0), row("125", "c", 10.0, 50.0)];
    assert_eq!(
        text(&gradebook.fill(Layout::Canvas, &rows, Some(Undecided::Full)).unwrap()),
        format!("{CANVAS},12")
    );
}

#[test]
fn a_lower_maximum_is_scaled_and_said() {
    let rows = [Row { max_score: 88.0, ..row("123", "a", 88.0, 0.0) }, row("9", "b", 0.0, 0.0)];
    let filled = fill(CANVAS.replace("20.00", "0.00"), Layout::Canvas, &rows);
    assert!(upload(&filled).ends_with(",A,100\r\n") && filled.notes[0].contains("maximum is below 100"));
}

#[test]
fn brightspace_is_not_moodle() {
    let file = "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:20>,\
        suite Points Grade <Numeric MaxPoints:10 Weight:16.67>,End-of-Line Indicator\n\
        #001,#aone,One,Adá,17,GRADE,#\n#002,#btwo,Two,Bo,12,,#\n";
    for (layout, row) in [
        (Layout::Plain, row("001", "001", 50.0, 0.0)),
        (Layout::Brightspace, row("2-9", "Ada One", 50.0, 0.0)),
    ] {
        let filled = fill(file.replace("GRADE", ""), layout, &[row]);
        assert_eq!(text(&filled), file.replace("GRADE", "5"));
        let header = "OrgDefinedId,Username,suite Points Grade <Numeric MaxPoints:10 Weight:16.67>,End-of-Line Indicator";
        assert_eq!(upload(&filled), format!("{header}\r\n#001,#aone,5,#\r\n"));
    }
}

#[test]
fn blackboard_is_matched_by_username_and_its_totals_take_no_grades() {
    let file = "Nom\tPrénom\tNom d'utilisateur\tCode\tAccès\tDisponibilité\tTotal [Total Pts: up to 10 Score] |1\t\
        TP [Total Pts: 10 Score] |664617\nOne\tAda\taone\t001\t2019-03-11\tOui\t0\tNeeds Grading\n";
    let utf16: Vec<_> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let filled = fill(utf16, Layout::Blackboard, &[row("aone", "aone", 95.0, 0.0)]);
    assert_eq!(
        upload(&filled),
        "\u{feff}Nom,Prénom,Nom d'utilisateur,TP [Total Pts: 10 Score] |664617\r\nOne,Ada,aone,9.5\r\n"
    );
    assert!(filled.notes.is_empty());
    assert!(refusal(&file.replace(": 10 Score", ": 10 Percentage"), None).contains("primary display"));
}

const DUTCH: &str = "Identificatie,Naam,E-mailadres,Status,Groep,Cijfer,Maximaal,Kan gewijzigd,Inzending,Beoordeling,Feedback\n\
    Deelnemer 11,Ada One,a@example.org,Ingestuurd om te beoordelen - 2 uren laat,Team_1,,\"100,000\",Ja,-,-,\n\
    Deelnemer 12,Bo Two,b@example.org,Concept (niet ingestuurd),Team_2,,\"100,000\",Ja,-,-,Mijn tekst\n\
    Deelnemer 13,Cy Three,c@example.org,Ingestuurd om te beoordelen,Team_1,,\"100,000\",Nee,-,-,\n";

#[test]
fn moodles_columns_are_found_by_their_contents() {
    let commented = |id, name, score| Row { in_short: "Score: <b>\nx".into(), ..row(id, name, score, 0.0) };
    let filled =
        fill(DUTCH, Layout::Moodle, &[commented("12", "Team 1", 99.5), commented("11", "Team 2", 40.0)]);
    let rows: Vec<_> =
        upload(&filled).lines().skip(1).map(|line| line.split_once("Team_").unwrap().1).collect();
    assert_eq!(
        rows,
        ["1,\"99,5\",\"100,000\",Ja,-,-,Score: &#60;b&#62;<br>x", "2,40,\"100,000\",Ja,-,-,Mijn tekst"]
    );
    assert_eq!(
        filled.left_out,
        ["Team 1 (12): Moodle says that the grade of Cy Three (13) can't be changed"]
    );

    let handins = [("11", "Ada One"), ("12", "Bo Two")].map(|(id, name)| Handin::of(Student::new(id, name)));
    let mut roster = Roster { layout: Layout::Moodle, handins: handins.into(), strays: Vec::new() };
    Gradebook::read(DUTCH.replace(" - 2", "\u{a0}– 2").replace(" 11", "\u{a0}11").as_bytes(), None, "")
        .unwrap()
        .add_statuses(&mut roster);
    let seen: Vec<_> = roster.handins.iter().map(|handin| (handin.late, handin.doubts.len())).collect();
    assert_eq!(seen, [(Late::Days(1), 0), (Late::No, 1)]);
}

#[test]
fn a_moodle_id_counts_only_if_the_name_agrees() {
    let filled =
        fill(DUTCH, Layout::Moodle, &[row("11", "Team 9", 5.0, 0.0), row("12", "Two Bo\u{308}", 5.0, 0.0)]);
    assert_eq!(filled.filled, 1);
    assert!(filled.left_out[0].starts_with("Team 9 (11): not matched, since that id is Ada One"));
    let blind = "Identifier,Status,Grade,Maximum Grade\nParticipant 4,Submitted,,5\n";
    assert_eq!(fill(blind, Layout::Moodle, &[row("4", "Participant", 5.0, 0.0)]).filled, 1);
}

#[test]
fn what_only_resembles_a_worksheet_is_refused() {
    assert!(refusal(&DUTCH.replace("100,000", "1\n2\n3"), None).contains("on a scale (1, 2, 3)"));
    assert!(refusal("First name,Last name,ID number,Lab\nAda,One,1,\n", None).contains("Offline grading"));
    assert!(
        refusal("Login,Name,Quiz,Attendance\ns1,Ada,17,5\ns2,Bo,12,5\n", Some("Quiz")).contains("neither")
    );
    assert!(refusal("S\0t\0u\0", None).contains("CSV UTF-8"));
}
