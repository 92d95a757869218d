//! The built-in games: their reference, and the marks and reports of programs for them.

mod decorations;
mod explore;
mod fairness;
mod histories;
mod order;
mod pauses;
mod rare;
mod reach;
mod reference;
mod reordered;
mod replays;
mod reports;
mod retries;
mod rounds;
mod run;
mod statistics;
mod turns;
mod wordings;

use crate::common::{changed, grade, rule, rules_with};
use serde_json::Value;

/// Gives `gehntoo/b.c` fair throws that its seed does not foretell.
const OWN_THROWS: (&str, &str) = ("rand() % (max + 1)", "rand() / 7 % (max + 1)");

/// Grades a bundled program with some changes, and checks that exactly these rules fail.
fn fails(program: &str, changes: &[(&str, &str)], failing: &[&str]) -> Value {
    let report = grade(&changed(program, changes), program.split('/').next().unwrap());
    assert_eq!(rules_with(&report, "fail"), failing, "{changes:?}: {:#}", report["rules"]);
    report
}

/// The same for `gehntoo/b.c`, once with the reference's throws and once with its own.
fn fails_with_any_throws(changes: &[(&str, &str)], failing: &[&str]) -> [Value; 2] {
    [changes, &[changes, &[OWN_THROWS]].concat()].map(|changes| fails("gehntoo/b.c", changes, failing))
}

fn message<'a>(report: &'a Value, id: &str) -> &'a str {
    rule(report, id)["message"].as_str().unwrap()
}

fn mistakes(report: &Value) -> Vec<&str> {
    report["mistakes"].as_array().unwrap().iter().map(|mistake| mistake["id"].as_str().unwrap()).collect()
}
