//! The hooks that fix a program's clock and entropy, in each language that has them.

use std::collections::BTreeSet;

use crate::model::transcript::{Ending, Input};
use crate::sandbox::{Runner, SandboxArgs, Setup};
use crate::submission::{Built, prepare_files};
use crate::suite::Suite;

/// The program waits for the clock, and then prints a word from each source of entropy.
#[track_caller]
fn check(name: &str, text: &str, sources: usize) {
    let (suite, runner) = (Suite::default(), Runner::new(&SandboxArgs::default(), &[]).unwrap());
    let built = prepare_files(name, &[(name.into(), text.into())].into(), &suite, &runner).unwrap();
    let Built::Ready(built) = built else { panic!("{built:?}") };
    let ready = runner.prepare(&built.program, &suite.limits).unwrap();
    let [first, again, other] = [1, 1, 2].map(|entropy| {
        let setup = Setup { entropy: Some(entropy), ..Setup::default() };
        let run = ready.play(&setup, &mut |_| Some(Input::Line(String::new()))).unwrap();
        assert_eq!(run.ending, Ending::Exited(0));
        let output: Vec<u8> = run.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
        BTreeSet::from_iter(String::from_utf8(output).unwrap().split_whitespace().map(String::from))
    });
    assert_eq!((first.len(), &first), (sources, &again));
    assert!(first.is_disjoint(&other), "{first:?} {other:?}");
}

#[test]
fn c() {
    let text = r#"#include <stdio.h>
        #include <sys/random.h>
        #include <sys/time.h>
        #include <time.h>
        #include <unistd.h>
        int main() {
            for (time_t start = time(0); time(0) < start + 5;) {}
            if (localtime(&(time_t){time(0)})->tm_year < 125) return 1;
            long n; struct timeval day; struct timespec now;
            getrandom(&n, sizeof n, 0), gettimeofday(&day, 0), clock_gettime(CLOCK_REALTIME, &now);
            printf("%ld %ld %ld %ld %ld %d ", n, day.tv_usec, now.tv_nsec, time(0), clock(), getpid());
            getchar(), printf("%ld ", time(0)), sleep(1), printf("%ld", time(0));
        }"#;
    check("a.c", text, 8);
}

#[test]
fn cpp() {
    let text = r#"#include <chrono>
        #include <cstdio>
        #include <random>
        int main() { printf("%u %ld", std::random_device()(), std::chrono::system_clock::now().time_since_epoch().count()); }"#;
    check("a.cpp", text, 2);
}

#[test]
fn python() {
    let text = "import datetime, os, random, secrets, time\nassert (lambda: datetime.date.today())().year > 2024\n\
                start = time.time()\nwhile time.time() < start + 5: pass\n\
                print(random.random(), random.Random().random(), secrets.token_hex(), time.time(), os.getpid())\n\
                random.seed()\nprint(random.random())";
    check("a.py", text, 6);
}
