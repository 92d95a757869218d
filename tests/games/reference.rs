//! The reference binary, as a person or a script meets it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::common::REFERENCE;
use predicates::str::contains;

const SAMPLE: &str = "Jim,143d,12563,3ft 3in,11,11,11,Y,11,Y,11,Y,11,Y,11,11,11,Y,11,Y,11,11,11,11,11,Y,11,Y,11,11,Y,11,11,11,11,3,N";

/// The screen of a run, with the lines where they are typed. The binary has to print the same.
fn screen(game: &str, flags: &[&str], lines: &str) -> String {
    let mut events = Vec::new();
    let mut session = reference::Game::new(game, flags).unwrap().start(&mut events);
    let (mut screen, mut printed) = (String::new(), String::new());
    for line in lines.split(',').map(Some).chain([None]) {
        let text: String = events.drain(..).map(|event| event.to_string()).collect();
        printed += &text;
        screen += &text;
        if let Some(line) = line {
            screen += &format!("{line}\n");
            session.feed(line, &mut events);
        }
    }
    let flags = flags.iter().map(|flag| format!("--{flag}"));
    let run = assert_cmd::Command::new(REFERENCE)
        .arg(game)
        .args(flags)
        .write_stdin(lines.replace(',', "\n"))
        .assert();
    run.code(i32::from(!session.is_over())).stdout(printed);
    screen
}

#[test]
fn gehntoo_gives_the_handouts_sample() {
    assert_eq!(SAMPLE.split(',').count(), 37);
    insta::assert_snapshot!(screen("gehntoo", &[], SAMPLE));
}

#[test]
fn gehntoo_refuses_bad_lines_at_every_prompt() {
    let lines = "Jonathan,,J1m,Al Bo,0,100000, 7,13770,3ft,0ft 5in, 3 FT 3 I N,12,two,8,maybe,n";
    insta::assert_snapshot!(screen("gehntoo", &[], lines));
}

#[test]
fn the_three_steps_of_rock_paper_scissors() {
    let runs = [
        screen("rps-1", &[], "4,rock,2"),
        screen("rps-2", &["order=321"], "1"),
        screen("rps", &["first-paper"], "3,2,1,3,1,1,0"),
    ];
    insta::assert_snapshot!(runs.join("\n"));
}

#[test]
fn the_end_of_input_gets_a_message_whatever_came_before() {
    let junk = [&b"\xff\xfe\0\n"[..], &[b'9'; 200_000], b"\n\r\n"].concat();
    for game in reference::Game::NAMES {
        let run = assert_cmd::Command::new(REFERENCE).arg(game).write_stdin(junk.clone()).assert();
        run.code(1).stderr("\nreference: the input ended before the game did\n");
    }
}

#[test]
fn a_closed_pipe_gets_a_message() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(REFERENCE);
    let mut child =
        command.arg("rps").stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    // Another test's child may hold the pipe open for a moment, so there is more to print than it can take.
    let _ = child.stdin.take().unwrap().write_all(&b"1\n".repeat(20_000));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}

#[test]
fn a_wrong_flag_is_named() {
    let run = |args: &[&str]| assert_cmd::Command::new(REFERENCE).args(args).assert().code(2);
    run(&["rps-2", "--order", "113"]).stderr(contains("each once"));
    run(&["gehntoo", "--throw-top=many"]).stderr(contains("`throw-top` takes a whole number"));
    run(&["gehntoo", "--first-rock"]).stderr(contains("--first-rock"));
}
