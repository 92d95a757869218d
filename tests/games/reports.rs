//! What the report for a terminal says about each kind of fault.

use crate::common::{changed, folder, harness};

fn report_with(source: &str, suite: &str, args: &[&str], env: &[(&str, &str)]) -> String {
    let folder = folder(&[("main.c", source)]);
    let mut command = harness();
    command
        .current_dir(&folder)
        .args(["run", "main.c", "--suite", suite])
        .args(args)
        .envs(env.iter().copied());
    String::from_utf8(command.assert().code(1).get_output().stdout.clone()).unwrap()
}

fn report(program: &str, old: &str, new: &str) -> String {
    report_with(&changed(program, &[(old, new)]), program.split('/').next().unwrap(), &[], &[])
}

fn declining() -> String {
    changed("gehntoo/b.c", &[("                diff = bet;", "                diff = 2;")])
}

#[test]
fn a_named_mistake_fits_a_screen() {
    let report = report_with(&declining(), "gehntoo", &[], &[("COLUMNS", "80")]);
    assert!(
        report.lines().count() <= 24 && report.lines().all(|line| line.chars().count() <= 80),
        "{report}"
    );
    insta::assert_snapshot!(report);
}

#[test]
fn the_screens_are_stacked_when_narrow() {
    insta::assert_snapshot!(report_with(
        &declining(),
        "gehntoo",
        &["--rule", "player-decline"],
        &[("COLUMNS", "50")]
    ));
}

#[test]
fn a_bad_line_that_is_taken() {
    insta::assert_snapshot!(report("gehntoo/c.c", "len < 1 || len > 7", "len < 1 || len > 8"));
}

#[test]
fn one_cause_is_reported_once_with_what_it_blocks() {
    insta::assert_snapshot!(report("gehntoo/a.c", "bet > points)", "bet >= points)"));
}

#[test]
fn a_wrong_result_beside_a_hidden_pick_costs_one_rule() {
    insta::assert_snapshot!(report(
        "rps/d.c",
        "if (u == P && c == R) return 0;",
        "if (u == P && c == R) return 1;"
    ));
}

#[test]
fn each_way_to_go_wrong_is_called_by_name() {
    let hasty = folder(&[("suite.toml", "extends = 'rps-1'\n[limits]\ncpu-seconds = 0.3")]);
    let after_the_choice = |code: &str| {
        let change = ("    switch (choice) {", &*format!("puts(\"so far\"); {code} switch (choice) {{"));
        report_with(&changed("rps-1/a.c", &[change]), hasty.path().to_str().unwrap(), &[], &[])
    };
    let endings = [
        ("*(volatile int *)0 = 1;", "crashed with a segmentation fault"),
        ("for (volatile long i = 0; i < 1L << 36; i++);", "hung: it used up its CPU time"),
        ("for (int i = 0; i < 999999; i++) puts(\"more\");", "flooded the screen"),
    ];
    for (code, words) in endings {
        let report = after_the_choice(code);
        assert!(report.contains(words) && report.contains("so far"), "{report}");
    }
    let early = report(
        "rps/a.c",
        "printf(\"%ld is an invalid value, try again: \", value);",
        "puts(\"no\"); _exit(0);",
    );
    assert!(early.contains("exited early, where it should ask again"), "{early}");
    let waiting = report("rps/a.c", "printf(\"Goodbye.\\n\");", "printf(\"Sure? \"); scanf(\"%d\", &again);");
    assert!(waiting.contains("waits for input that never comes") && waiting.contains("Sure?"), "{waiting}");
}

#[test]
fn a_long_run_can_be_replayed() {
    let source = changed("gehntoo/terse.c", &[("won, lost);", "won, lost + 1);")]);
    let screen = report_with(&source, "gehntoo", &["--replay", "statistics"], &[]);
    assert!(screen.starts_with("hi, name: Jim\nseed: ") && screen.contains("\nYou won "), "{screen}");
}

#[test]
fn a_crash_is_traced_to_its_line() {
    let report = report("gehntoo/e.c", "        apply(it, -7);", "        apply(NULL, -7);");
    assert!(report.contains(" 1 fails") && report.contains("FAIL computer-rethrow-over"), "{report}");
    assert!(report.contains("At main.c:105, the program"), "{report}");
}

#[test]
fn control_bytes_are_shown_and_colour_follows_the_environment() {
    let source = changed(
        "rps-1/b.c",
        &[("\"%s it is!\\n\", names[pick]", "\"\\033[2J\\033]0;title\\a\\377 done\\n\"")],
    );
    let plain = report_with(&source, "rps-1", &[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]);
    assert!(plain.contains(r"\e[2J\e]0;title\x07\xff done") && !plain.contains('\x1b'), "{plain}");
    let coloured = report_with(&source, "rps-1", &[], &[("CLICOLOR_FORCE", "1")]);
    assert!(
        coloured.contains("\x1b[31mFAIL") && !coloured.contains("\x1b[2J") && !coloured.contains("\x1b]")
    );
}

#[test]
fn wording_is_shown_as_a_diff_with_the_input_in_it() {
    let source = changed(
        "gehntoo/a.c",
        &[("Seed value to use is", "Seed is"), ("Enter your name ", "Enter your name  ")],
    );
    let diff =
        |compare| report_with(&source, "gehntoo", &["--compare", compare, "--rule", "net-height"], &[]);
    insta::assert_snapshot!(format!("{}\n{}", diff("text"), diff("exact")));
}
