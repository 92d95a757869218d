//! Judges a program for a built-in game, and puts the findings into words.

use anyhow::Result;

use super::judge::Judge;
use crate::play::executor::Executor;
use crate::play::game;
use crate::report::game::{explain, pause_note};
use crate::report::results::{Judgement, judgement};

pub fn judge(judge: &Judge, executor: &dyn Executor) -> Result<Judgement> {
    let (table, examination) = game::examine(judge.examiner(), executor, &judge.options.references.searches)?;
    let record = table.record();
    let mut examination = examination.map(|case, finding| explain(&record, case, &finding));
    examination.notes.extend(table.pauses.all().filter_map(pause_note));
    Ok(judgement(judge.suite, examination))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grading::Options;
    use crate::model::report::Status;
    use crate::model::transcript::Ending;
    use crate::oracle::BuiltIn;
    use crate::play::executor::Scripted;
    use crate::suite::Suite;

    #[test]
    fn a_scripted_program_that_takes_4_fails_only_the_range() {
        let program = Scripted(|lines: &[String]| match lines.last().map(|line| line.parse::<usize>()) {
            None => ("1 Rock, 2 Paper, 3 Scissors? ".to_owned(), None),
            Some(Ok(choice @ 1..=4)) => {
                (["Rock", "Paper", "Scissors", "Lizard"][choice - 1].to_owned(), Some(Ending::Exited(0)))
            }
            Some(_) => ("No. Again? ".to_owned(), None),
        });
        let (suite, options) = (&Suite::open("rps-1").unwrap(), &Options::default());
        let judgement =
            Judge { suite, reference: Box::new(BuiltIn(suite)), options }.judge(&program).unwrap();
        let faults = judgement.rules.iter().filter(|rule| rule.status != Status::Pass);
        let faults: Vec<_> = faults.map(|rule| (rule.id.as_str(), rule.mistake.as_deref())).collect();
        assert_eq!(faults, [("choice-range", Some("choice-four-allowed"))]);
    }
}
