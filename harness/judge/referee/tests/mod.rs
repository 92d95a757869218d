//! Each rule of the referee, on a short transcript.

mod blame;
mod blocked;
mod draws;
mod endings;
mod lines;
mod steps;
mod verdicts;
mod wording;
mod words;

use std::sync::LazyLock;

use super::blame::Blame;
use super::blocked::Ways;
use super::learn::Wording;
use super::misses::Problem;
use super::observed::StepReading;
use super::run::{Line, Run, Step};
use super::suspects::misses;
use super::verdicts::Sheet;
use super::{Reading, Record, Referee};
use crate::model::transcript::{Ending, Exchange, Input, Transcript};
use crate::model::verdict::Verdict;
use crate::oracle::{BuiltIn, Reference};
use crate::read::output::Output;
use crate::suite::Suite;
use crate::suite::case::Case;

static GEHNTOO: LazyLock<Suite> = LazyLock::new(|| Suite::open("gehntoo").unwrap());

const SET_UP: &str = "welcome\nname?<Jim>seed?<1>net?<3ft 3in>39 inches\nbet?";

/// The last word of each question in these transcripts. Any other asks for a bet, or else for a second throw.
const PROMPTS: [(&str, &str); 6] = [
    ("name?", "ask-name"),
    ("seed?", "ask-seed"),
    ("net?", "ask-net"),
    ("more?", "ask-replay"),
    ("pick?", "ask-choice"),
    ("next?", "ask-again"),
];

/// A run of Gehntoo from its first bet on, or from the start if the screen begins with `^`.
fn run(screen: &str) -> Run {
    screen.strip_prefix('^').map_or_else(|| whole_run(&format!("{SET_UP}{screen}")), whole_run)
}

/// Each typed line stands in angle brackets, after a `*` if it is the case's own. A last `$` is the program's end, and
/// a last `%` a crash.
fn whole_run(screen: &str) -> Run {
    let ending = match screen.chars().last() {
        Some('$') => Ending::Exited(0),
        Some('%') => Ending::Crashed(11),
        _ => Ending::Waiting,
    };
    let (mut steps, mut exchanges) = (Vec::<Step>::new(), Vec::new());
    for (at, part) in screen.trim_end_matches(['$', '%']).split('<').enumerate() {
        let (line, output) = part.split_once('>').map_or((None, part), |(line, output)| (Some(line), output));
        let line = line.map(|typed| {
            let (text, asked) = (typed.trim_start_matches('*'), steps[at - 1].output.text.trim_end());
            let usual = if text.parse::<i64>().is_ok() { "ask-bet" } else { "ask-throw" };
            let prompt = PROMPTS.iter().find(|it| asked.ends_with(it.0)).map_or(usual, |it| it.1);
            Line { text: text.into(), prompt, is_own: text != typed }
        });
        let input = line.as_ref().map(|line| Input::Line(line.text.clone()));
        exchanges.push(Exchange { input, output: output.into() });
        let output = Output::new(output.as_bytes(), &[]);
        steps.push(Step { line, output, exchanges: at..at + 1, ending: None });
    }
    steps.last_mut().unwrap().ending = Some(ending).filter(|&it| it != Ending::Waiting);
    Run { case: None, entropy: 0, transcript: Transcript::new(exchanges, ending), steps, second_reply: None }
}

/// Two runs that are played for a case, since a fault has to repeat.
fn twice_for(case: &str, screen: &str) -> Vec<Run> {
    let case = Some(GEHNTOO.case_id(case).unwrap());
    vec![Run { case, ..run(screen) }; 2]
}

fn twice(screen: &str) -> Vec<Run> {
    vec![run(screen); 2]
}

/// A round in which both sides throw once: the height, the change and the total of each.
fn round(bet: i64, [a, b, c]: [i64; 3], [d, e, f]: [i64; 3]) -> String {
    format!("<{bet}>you bet {bet}\nyou threw {a}, {b:+}, now {c}\ncpu threw {d}, {e:+}, now {f}\nbet?")
}

/// Six rounds that leave the player with 9 points, and the computer with 99.
fn down_to_9() -> String {
    (1..=6).map(|n| round(11, [40 + n, -11, 75 - 11 * n], [30 + n, 4, 75 + 4 * n])).collect()
}

/// A game that the player wins, up to the question about another.
fn win() -> String {
    down_to_9() + "<9>you bet 9\nyou threw 50, -9, now 0\nyou win! more?"
}

/// Reads runs with the wording that a tidy run teaches.
fn read<T>(runs: &[Run], look: impl FnOnce(&Record) -> T) -> T {
    let (suite, reference) = (&*GEHNTOO, &BuiltIn(&GEHNTOO));
    let game = reference.game(&[]).unwrap();
    let rounds = [
        round(8, [50, -8, 67], [41, -9, 66]),
        round(5, [30, 2, 69], [25, 4, 70]),
        round(7, [21, 2, 71], [47, -9, 61]),
    ];
    let (tidy, blank) = (run(&(rounds.concat() + &round(3, [33, 2, 73], [28, 4, 65]))), Wording::default());
    let referee = Referee { suite, game: &game, wording: &blank };
    let first = Record {
        referee,
        reference,
        readings: &[referee.read(&tidy)],
        runs: &[tidy],
        compare: None,
        jobs: 1,
    };
    let wording = Wording::learn(&first);
    let referee = Referee { suite, game: &game, wording: &wording };
    let readings: Vec<Reading> = runs.iter().map(|run| referee.read(run)).collect();
    look(&Record { referee, runs, readings: &readings, ..first })
}

/// Each miss, as its step, the rule that is suspected first, and its problem.
fn found(screen: &str) -> Vec<(usize, String, Problem)> {
    read(&[run(screen)], |record| {
        let all = misses(&record.referee, 0, &record.runs[0], &record.readings[0]).into_iter();
        all.map(|miss| (miss.at.step, record.referee.suite[miss.rule().unwrap()].id.clone(), miss.problem))
            .collect()
    })
}

fn rules(screen: &str) -> Vec<String> {
    found(screen).into_iter().map(|(_, rule, _)| rule).collect()
}

/// The rules that the misses of some runs are surely charged to.
fn charged(screens: &[String]) -> Vec<String> {
    read(&screens.iter().map(|screen| run(screen)).collect::<Vec<_>>(), |record| {
        let all = (0..screens.len())
            .flat_map(|id| misses(&record.referee, id, &record.runs[id], &record.readings[id]));
        let blame = Blame::new(record, all.collect());
        let mut rules: Vec<_> = blame
            .established
            .iter()
            .map(|&id| record.referee.suite[blame.charges[id].unwrap()].id.clone())
            .collect();
        rules.dedup();
        rules
    })
}

/// What the verdicts say, once for each rule: `rule: Problem` for a fault, with `= mistake` and `< cause` where they are
/// known, `rule? Problem` for a doubt, and `rule after cause` where it is blocked. Cases that no run gets to are left out.
fn report(record: &Record, ways: Ways) -> Vec<String> {
    let suite = record.referee.suite;
    let name = |problem: &Problem| {
        String::from_iter(format!("{problem:?}").chars().take_while(|c| c.is_alphabetic()))
    };
    let verdicts = suite.cases.iter().zip(Sheet::new(record, &[]).verdicts(ways));
    let lines = verdicts.filter_map(|(Case { rule, .. }, verdict)| match verdict {
        Verdict::Wrong(it) => {
            let mistake = it.mistake.map_or(String::new(), |id| format!(" = {}", suite[id].flag));
            let cause = it.cause.map_or(String::new(), |id| format!(" < {}", suite[id].id));
            Some(format!("{rule}: {}{mistake}{cause}", name(&it.miss.problem)))
        }
        Verdict::Unclear(it) if it.miss.problem != Problem::NotReached => {
            Some(format!("{rule}? {}", name(&it.miss.problem)))
        }
        Verdict::Blocked(cause) => Some(format!("{rule} after {}", suite[cause].id)),
        Verdict::Missing(_) => Some(format!("{rule} is missing")),
        _ => None,
    });
    Vec::from_iter(std::collections::BTreeSet::from_iter(lines))
}

/// The faults and doubts in some runs of Gehntoo.
fn judged(runs: &[Run]) -> Vec<String> {
    read(runs, |record| report(record, &|_, _| None))
        .into_iter()
        .filter(|it| !it.contains(" after "))
        .collect()
}

/// The last step of a first run, which is read before any wording is known.
fn first_read(screen: &str) -> StepReading {
    read(&[], |record| {
        Referee { wording: &Wording::default(), ..record.referee }.read(&run(screen)).pop().unwrap()
    })
}

/// The values that a step shows for the facts whose names end so.
fn shown(step: &StepReading, name: &str) -> Vec<i64> {
    let marks = step.marks().filter(|mark| GEHNTOO[mark.fact].name.ends_with(name));
    marks.filter_map(|mark| Some(mark.number?.value)).collect()
}
