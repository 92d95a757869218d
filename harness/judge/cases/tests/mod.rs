//! Plays screens against each other, for the tests of this judge.

mod charge;
mod declared;
mod learnt;

use super::*;
use crate::judge::lesson::Lesson;
use crate::model::transcript::Ending;

/// The first problem in each run of a program, with `?` after a doubt and `-` for none. The facts are learnt.
pub fn problems(reference: &[&str], program: &[&str]) -> String {
    let case = Case { eof: true, ..Case::default() };
    judge(&Suite::default(), &vec![&case; reference.len()], [reference, program], first_problems)
}

/// The same, in a suite with these tables and one case for each screen.
fn problems_in(tables: &str, reference: &[&str], program: &[&str]) -> String {
    let suite = suite(tables);
    judge(
        &suite,
        &Vec::from_iter(suite.cases.iter().cycle().take(reference.len())),
        [reference, program],
        first_problems,
    )
}

fn suite(tables: &str) -> Suite {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("solution.c"), "").unwrap();
    std::fs::write(
        folder.path().join("suite.toml"),
        format!("name = 't'\nreference = 'solution.c'\n{tables}"),
    )
    .unwrap();
    Suite::open(folder.path().to_str().unwrap()).unwrap()
}

/// Each screen is as [`Printout::of`] reads it. A last `%` is a crash, and a last `…` one more read.
fn printout(screen: &str) -> Printout {
    let mut run = Printout::of(screen.trim_end_matches(['%', '…']));
    run.transcript.ending = match screen.chars().last() {
        Some('%') => Ending::Crashed(11),
        Some('…') => Ending::Waiting,
        _ => run.transcript.ending,
    };
    run
}

fn judge<T>(
    suite: &Suite,
    cases: &[&Case],
    screens: [&[&str]; 2],
    look: impl Fn(&Suite, &[Fact], &[Trial]) -> T,
) -> T {
    let [references, programs] = screens.map(|all| Vec::from_iter(all.iter().map(|it| printout(it))));
    let lesson = Lesson::of(suite, cases, &Vec::from_iter(&references));
    let trial = |at: usize| Trial {
        case: cases[at],
        compare: suite.rule(&cases[at].rule).and_then(|rule| rule.compare).unwrap_or(Compare::Behaviour),
        reference: &references[at],
        program: &programs[at],
        expected: &lesson.runs[at],
    };
    look(suite, &lesson.facts, &Vec::from_iter((0..references.len()).map(trial)))
}

fn first_problems(suite: &Suite, facts: &[Fact], trials: &[Trial]) -> String {
    let shown = |all: Vec<Miss>| {
        let first = all.iter().find(|it| it.is_judged);
        first.map_or("-".into(), |it| format!("{:?}{}", it.problem, if it.is_doubt { "?" } else { "" }))
    };
    Vec::from_iter(misses(suite, facts, trials).into_iter().map(shown)).join(" ")
}
