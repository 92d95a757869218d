//! The wording of a handout's sample, which many programs copy. A line that is worded just so means the same there.

use std::collections::BTreeSet;

use reference::Event;
use rustc_hash::FxHashMap;

use crate::read::output::{Form, Output};
use crate::read::slots::{Slots, Vote};
use crate::suite::Suite;

#[derive(Debug, Default, PartialEq)]
pub struct Sample {
    pub slots: Slots,
    /// The tags of the questions that each last line asks.
    questions: FxHashMap<Form, BTreeSet<&'static str>>,
}

impl Sample {
    /// Learns from the reference's own steps. `typed` are the lines that it may repeat.
    pub fn learn<'a>(suite: &Suite, steps: impl Iterator<Item = (&'a [Event], &'a [String])>) -> Self {
        let (mut questions, mut votes) = (FxHashMap::<_, BTreeSet<_>>::default(), Vec::new());
        for (events, typed) in steps {
            let output =
                Output::new(events.iter().map(Event::to_string).collect::<String>().as_bytes(), typed);
            let facts = events.iter().flat_map(|event| {
                let facts =
                    suite.facts_of(suite.event_id(event.tag())).filter(|&it| suite[it].is_plain_number());
                facts.filter_map(|fact| Some((fact, event.value(&suite[fact].name)?)))
            });
            let facts = Vec::from_iter(facts);
            votes.extend(output.numbers.iter().map(|&number| {
                let mut fitting =
                    facts.iter().filter(|&&(fact, value)| suite[fact].is_shown_as(value, number.value));
                let vote = fitting.next().map_or(Vote::Against, |&(fact, _)| Vote::For(fact, None));
                (number, if fitting.next().is_some() { Vote::Neither } else { vote })
            }));
            let prompt = events.last().filter(|&last| suite.answers.keys().any(|it| it.matches(last)));
            if let Some((prompt, &line)) = prompt.zip(output.tails.first()) {
                questions.entry(line).or_default().insert(prompt.tag());
            }
        }
        Self { slots: Slots::learn(votes.into_iter()), questions }
    }

    /// The tag of the question that some output ends with.
    pub fn question(&self, output: &Output) -> Option<&'static str> {
        let tags = output
            .tails
            .first()
            .into_iter()
            .chain(&output.line_ends)
            .find_map(|it| self.questions.get(it))?;
        tags.first().copied().filter(|_| tags.len() == 1)
    }
}
