//! The exchanges that each way of reading gives, with each way of noticing a read.

use super::*;

const WAYS: [Fallback; 3] = [Fallback::None, Fallback::State, Fallback::Portable];
const HEADERS: [&str; 12] = [
    "stdio.h",
    "stdlib.h",
    "string.h",
    "unistd.h",
    "fcntl.h",
    "poll.h",
    "termios.h",
    "time.h",
    "pthread.h",
    "sys/select.h",
    "sys/uio.h",
    "signal.h",
];

fn runner(fallback: Fallback) -> Runner {
    Runner::on(System::probe(true, fallback, janitor::get().unwrap().root()))
}

fn shell(script: &str) -> Program {
    Program { path: "/bin/sh".into(), args: vec!["-c".into(), script.into()], ..Program::default() }
}

/// Compiles a program in the sandbox. It lasts as long as the folder.
fn compile(code: &str) -> (Program, Scratch) {
    let runner = runner(Fallback::None);
    let folder = runner.scratch().unwrap();
    let headers: String = HEADERS.iter().map(|header| format!("#include <{header}>\n")).collect();
    std::fs::write(folder.path().join("main.c"), headers + code).unwrap();
    let built = runner.build(&shell("cc -w -pthread main.c"), folder.path(), &Limits::default()).unwrap();
    assert_eq!(built.ending, Ending::Exited(0), "{}", String::from_utf8_lossy(&built.output));
    (Program { path: folder.path().join("a.out"), ..Program::default() }, folder)
}

/// The outputs of a dialogue, and its ending. The line `^D` is end of input.
fn play(ready: &Ready, lines: &[&str]) -> (Vec<String>, Ending) {
    let mut inputs =
        lines.iter().map(|&line| if line == "^D" { Input::End } else { Input::Line(line.into()) });
    let transcript = ready.play(&Setup::default(), &mut |_| inputs.next()).unwrap();
    let outputs =
        transcript.exchanges.iter().map(|exchange| String::from_utf8_lossy(&exchange.output).into());
    (outputs.collect(), transcript.ending)
}

#[track_caller]
fn check(program: &Program, ways: &[Fallback], lines: &[&str], outputs: &[&str], ending: Ending) {
    for &way in ways {
        let ready = runner(way).prepare(program, &Limits::default()).unwrap();
        for _ in 0..2 {
            let (seen, seen_ending) = play(&ready, lines);
            assert_eq!(seen, outputs, "{way:?}");
            assert_eq!(seen_ending, ending, "{way:?}");
        }
    }
}

/// Checks a program that prompts, gets `line` by the given code, and says it back.
#[track_caller]
fn check_reader(ways: &[Fallback], setup: &str, read: &str) {
    let (program, _folder) = compile(&format!(
        r#"char line[99]; int fd; struct termios modes;
        void *get(void *_) {{ read(0, line, 98); }}
        int main() {{ {setup}; for (int turn = 0; turn < 9; turn++) {{
            printf("? "); fflush(stdout); memset(line, 0, 99); {read}; fprintf(stderr, "got %s", line); }} }}"#
    ));
    check(
        &program,
        ways,
        &["one", "", "3"],
        &["? ", "got one\n? ", "got \n? ", "got 3\n? "],
        Ending::Waiting,
    );
}

#[test]
fn plain_and_unbuffered_reads() {
    check_reader(&WAYS, "", "fgets(line, 99, stdin)");
    check_reader(&WAYS, "setbuf(stdin, 0)", "fgets(line, 99, stdin)");
    check_reader(&WAYS, "", "readv(0, &(struct iovec){line, 98}, 1)");
}

#[test]
fn reads_by_another_descriptor() {
    for open in ["dup(0)", r#"open("/dev/stdin", O_RDONLY)"#, r#"open("/dev/tty", O_RDWR)"#] {
        check_reader(&WAYS, &format!("fd = {open}"), "read(fd, line, 98)");
    }
}

#[test]
fn waiting_before_reading() {
    check_reader(&WAYS, "", "poll(&(struct pollfd){0, POLLIN}, 1, -1); read(0, line, 98)");
    check_reader(&WAYS, "fd_set set", "FD_ZERO(&set); FD_SET(0, &set); select(1, &set, 0, 0, 0); get(0)");
    check_reader(&WAYS, "pthread_t reader", "pthread_create(&reader, 0, get, 0); pthread_join(reader, 0)");
}

#[test]
fn changed_terminal_modes() {
    let change = |how| format!("tcgetattr(0, &modes); {how}; tcsetattr(0, TCSAFLUSH, &modes)");
    let by_key = "for (char *at = line; read(0, at, 1) == 1 && *at != 10; at++)";
    check_reader(&WAYS, &change("cfmakeraw(&modes)"), by_key);
    check_reader(&WAYS, &change("modes.c_lflag |= ECHO; modes.c_oflag |= OPOST | ONLCR"), by_key);
    check_reader(&WAYS, "", "tcflush(0, TCIFLUSH); get(0)");
}

#[test]
fn a_single_key_gets_its_enter_only_if_the_program_waits_for_it() {
    let raw = "struct termios modes; tcgetattr(0, &modes); cfmakeraw(&modes); tcsetattr(0, TCSANOW, &modes);";
    for read in ["int key = getchar();", "int key = getchar(); getchar();"] {
        let code = format!("int main() {{ {raw} for (;;) {{ {read} printf(\"key %c\\n\", key); }} }}");
        check(&compile(&code).0, &WAYS, &["Y", "N"], &["", "key Y\n", "key N\n"], Ending::Waiting);
    }
}

#[test]
fn emptying_the_input_takes_no_line() {
    check_reader(&WAYS, "", "fcntl(0, F_SETFL, O_NONBLOCK); get(0); fcntl(0, F_SETFL, 0); get(0)");
}

#[test]
fn long_lines_and_control_characters_arrive_whole() {
    let (program, _folder) = compile(
        "int main() { char *line = 0; size_t room; for (int n = 0; n < 9; n++) {
            if (getenv(\"KEYS\")) setbuf(stdin, 0);
            getline(&line, &room, stdin); fputs(line, stdout); } }",
    );
    let lines = ["x".repeat(9000), "a\x03\x04\x08\x11\x13\x15\x16\x17\x1a\x1c\x7f\r\té".into()];
    let echoes = lines.clone().map(|line| line + "\n");
    for env in [vec![], vec![("KEYS".into(), "1".into())]] {
        let program = Program { env, ..program.clone() };
        check(&program, &WAYS, &[&lines[0], &lines[1]], &["", &echoes[0], &echoes[1]], Ending::Waiting);
    }
}

#[test]
fn end_of_input_stays() {
    let script = "read a; read b || echo 1; read c || echo 2; cat /dev/tty; exit 3";
    check(&shell(script), &WAYS, &["a", "^D", "never"], &["", "", "1\n2\n"], Ending::Exited(3));
}

#[test]
fn output_after_a_sleep_comes_before_the_read() {
    let script = "sleep 0.2; echo a; read x; echo b; sleep 0.2; echo c; read x";
    check(&shell(script), &WAYS, &["1"], &["a\n", "b\nc\n"], Ending::Waiting);
}

#[test]
fn many_short_sleeps_misplace_nothing() {
    let (program, _folder) = compile(
        "int main() { for (int n = 0; n < 40; n++) usleep(2000 + n * 30), write(1, \".\", 1), getchar(); }",
    );
    check(&program, &WAYS, &[""; 39], &["."; 40], Ending::Waiting);
}

#[test]
fn a_pipeline_is_waiting_only_when_all_of_it_is() {
    let script = "cat | while read x; do echo $x$x; done | cat";
    check(&shell(script), &WAYS[..2], &["a", "b"], &["", "aa\n", "bb\n"], Ending::Waiting);
}

#[test]
fn no_output_is_lost_at_exit() {
    let (program, _folder) = compile("int main() { for (int n = 0; n < 20000; n++) puts(\"123456789\"); }");
    check(&program, &WAYS, &[], &[&"123456789\n".repeat(20000)], Ending::Exited(0));
}

#[test]
fn each_run_has_a_fresh_folder() {
    check(&shell("ls; echo x > mine; chmod +x mine; ls"), &WAYS, &[], &["mine\n"], Ending::Exited(0));
}

#[test]
fn an_alarm_is_something_to_wait_for() {
    let (program, _folder) =
        compile("void ring(int _) {} int main() { signal(SIGALRM, ring); ualarm(500000, 0); pause(); }");
    check(&program, &WAYS[..1], &[], &[""], Ending::Exited(0));
}

#[test]
fn long_pauses_cost_nothing_where_calls_can_be_held() {
    if runner(Fallback::None).read_detection().starts_with("by event") {
        let busy = "for (clock_t start = clock(); clock() < start + 3 * CLOCKS_PER_SEC;)";
        check_reader(&WAYS[..1], "", &format!("sleep(30); {busy}; get(0)"));
    }
}

#[test]
fn a_flood_is_cut_short() {
    let ready = runner(Fallback::None).prepare(&shell("yes | head -c 50000000"), &Limits::default()).unwrap();
    assert_eq!(play(&ready, &[]), (vec!["y\n".repeat(4096)], Ending::TooMuchOutput));
}

#[test]
fn only_the_plain_files_that_a_case_names_are_read_back() {
    let script = "mkdir d; echo a >d/out; echo b >other; ln -s other link; ln -s d via; mkfifo pipe";
    let ready = runner(Fallback::None).prepare(&shell(script), &Limits::default()).unwrap();
    let outputs = ["./d/out", "link", "via/out", "pipe", "d", "missing"].map(String::from).into();
    let transcript = ready.play(&Setup { outputs, ..Setup::default() }, &mut |_| None).unwrap();
    assert_eq!(transcript.files, [("./d/out".into(), b"a\n".into())].into());
}

#[test]
fn nothing_runs_once_the_submissions_time_is_spent() {
    let (runner, limits) =
        (runner(Fallback::None), Limits { submission_seconds: Some(0.15), ..Limits::default() });
    // It does not ask `clock()`, which the sandbox hurries on.
    let (busy, _folder) = compile(
        "#include <sys/resource.h>
         int main() {
             struct rusage used;
             do getrusage(RUSAGE_SELF, &used);
             while (used.ru_utime.tv_usec + used.ru_stime.tv_usec < 100000);
         }",
    );
    let endings = |ledger| {
        let ready = runner.prepare(&Program { ledger, ..busy.clone() }, &limits).unwrap();
        [(); 3].map(|()| play(&ready, &[]).1)
    };
    assert_eq!(endings(None), [Ending::Exited(0); 3]);
    let charged = endings(Some(runner.ledger(&limits, 1, false)));
    assert_eq!((charged[0], charged[2]), (Ending::Exited(0), Ending::OverBudget));
}
