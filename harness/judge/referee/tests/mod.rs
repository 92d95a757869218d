//! Each rule of the referee, on a short transcript.

mod blame;
mod draws;
mod steps;
mod wording;

use super::blame::Blame;
use super::learn::Wording;
use super::misses::Problem;
use super::observed::StepReading;
use super::run::{Line, Run, Step};
use super::suspects::misses;
use super::{Reading, Record, Referee};
use crate::model::transcript::{Ending, Transcript};
use crate::oracle::{BuiltIn, Reference};
use crate::read::output::Output;
use crate::suite::Suite;

const SET_UP: &str = "welcome\nname?<Jim>seed?<1>net?<3ft 3in>39 inches\nbet?";

/// A run from a screen in which each typed line stands in angle brackets.
fn run(screen: &str) -> Run {
    let mut prompts = ["ask-name", "ask-seed", "ask-net"].into_iter();
    let step = |part: &str| {
        let (line, output) = part.split_once('>').map_or((None, part), |(line, output)| (Some(line), output));
        let line = line.map(|text| {
            let prompt =
                prompts.next().unwrap_or(if text.parse::<i64>().is_ok() { "ask-bet" } else { "ask-throw" });
            Line { text: text.into(), prompt, is_own: false }
        });
        Step { line, output: Output::new(output.as_bytes(), &[]), ..Step::default() }
    };
    let steps = format!("{SET_UP}{screen}").split('<').map(step).collect();
    Run {
        case: None,
        entropy: 0,
        transcript: Transcript::new(Vec::new(), Ending::Waiting),
        steps,
        second_reply: None,
    }
}

/// A round in which both sides throw once: the height, the change and the total of each.
fn round(bet: i64, [a, b, c]: [i64; 3], [d, e, f]: [i64; 3]) -> String {
    format!("<{bet}>you bet {bet}\nyou threw {a}, {b:+}, now {c}\ncpu threw {d}, {e:+}, now {f}\nbet?")
}

/// Reads runs with the wording that a tidy run teaches.
fn read<T>(runs: &[Run], look: impl FnOnce(&Record) -> T) -> T {
    let suite = Suite::open("gehntoo").unwrap();
    let reference = &BuiltIn(&suite);
    let game = reference.game(&[]).unwrap();
    let rounds = [
        round(8, [50, -8, 67], [41, -9, 66]),
        round(5, [30, 2, 69], [25, 4, 70]),
        round(7, [21, 2, 71], [47, -9, 61]),
    ];
    let (tidy, blank) = (run(&(rounds.concat() + &round(3, [33, 2, 73], [28, 4, 65]))), Wording::default());
    let referee = Referee { suite: &suite, game: &game, wording: &blank };
    let first = Record {
        referee,
        reference,
        readings: &[referee.read(&tidy)],
        runs: &[tidy],
        compare: None,
        jobs: 1,
    };
    let wording = Wording::learn(&first);
    let referee = Referee { suite: &suite, game: &game, wording: &wording };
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

/// The last step of a first run, which is read before any wording is known.
fn first_read(screen: &str) -> StepReading {
    read(&[], |record| {
        Referee { wording: &Wording::default(), ..record.referee }.read(&run(screen)).pop().unwrap()
    })
}

/// The values that a step shows for the facts whose names end so.
fn shown(step: &StepReading, name: &str) -> Vec<i64> {
    let suite = Suite::open("gehntoo").unwrap();
    let marks = step.marks().filter(|mark| suite[mark.fact].name.ends_with(name));
    marks.filter_map(|mark| Some(mark.number?.value)).collect()
}
