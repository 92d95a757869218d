//! Holds where an explanation's events end against the prompt that the program is at.

use std::collections::BTreeSet;

use reference::Event;

use super::Explanation;
use crate::judge::referee::Referee;
use crate::judge::referee::observed::{Mark, Shown, Slip};
use crate::judge::referee::run::Step;
use crate::model::thresholds::WARM_UP_LINES;
use crate::model::thresholds::cost::{DOUBT, EXTRA_DRAW, MINOR, MISS, OMISSION, OUT_OF_STEP};
use crate::model::transcript::Ending;
use crate::read::prompts::{Cue, Prompts, ends_with_yes_or_no, last_line};

/// What the last words of a step say about the next read.
#[derive(Clone)]
pub struct Asking {
    pub cue: Cue,
    /// The cue may be the end of a question that is not known yet.
    is_partial: bool,
    /// The last line has never come before a question.
    is_new: bool,
    /// That line is a question of yes or no.
    is_yes_or_no: bool,
    /// The program has refused a line in just these words, and they end as the prompt before does.
    may_refuse: bool,
    /// The prompt is not known, but it ends with the one before.
    is_the_same: bool,
    /// If it is not known, the question that such words have led to in this run, and all that the run has asked.
    so_far: Option<(&'static str, BTreeSet<&'static str>)>,
}

impl Asking {
    /// `steps` are those that are read together, and `earlier` the ones before them.
    pub fn new(referee: &Referee, earlier: &[Step], steps: &[Step]) -> Self {
        let last = &steps[steps.len() - 1];
        let (wording, output) = (referee.wording, &last.output);
        let cue = if last.ending.is_some() { Cue::Unknown } else { wording.cue(output) };
        let before = earlier.last().map(|step| &step.output);
        let ends_as_before = |step: &Step| before.is_some_and(|before| step.output.ends_as(before));
        let so_far = || {
            let (mut own, recent) =
                (Prompts::default(), &earlier[earlier.len().saturating_sub(WARM_UP_LINES)..]);
            for (step, next) in recent.iter().zip(recent.iter().chain(steps).skip(1)) {
                own.add(&step.output, next.prompt()?);
            }
            if let Cue::Asks(tag) = own.cue(output) { Some((tag, own.questions)) } else { None }
        };
        let has_same_mark = || before.is_some_and(|it| last_line(&it.text) == last_line(&output.text));
        let (is_new, is_the_same) =
            (wording.prompts.is_new(output), cue == Cue::Unknown && ends_as_before(last));
        Self {
            cue,
            is_partial: wording.prompts.is_partial(output) && wording.sample.question(output).is_none(),
            is_new,
            is_yes_or_no: is_new
                && cue == Cue::Unknown
                && last.ending.is_none()
                && referee.suite.takes_yes_or_no(None)
                && ends_with_yes_or_no(&output.text),
            may_refuse: wording.prompts.has_refused_with(output) && (ends_as_before(last) || has_same_mark()),
            is_the_same,
            so_far: (cue == Cue::Unknown && last.ending.is_none()).then(so_far).flatten(),
        }
    }
}

impl Explanation<'_> {
    pub(super) fn check_end(&mut self, is_over: bool) {
        let (scene, asking, suite) = (self.scene, &self.scene.asking, self.scene.referee.suite);
        let prompt = self.events.last().map(|last| last.event.tag());
        let is_refusal = self.events.first().is_some_and(|first| suite.is_refusal(first.kind));
        // A question that is not known yet may end as a known one does. It takes facts to show that it is another.
        let is_known = prompt.is_none_or(|it| scene.referee.wording.prompts.questions.contains(it));
        let is_new =
            asking.is_partial && !is_known && self.events.iter().flat_map(|it| &it.marks).any(Mark::is_exact);
        // One function may ask all questions of yes or no, in the same words.
        let is_alike = |tag| suite.takes_yes_or_no(Some(tag)) && suite.takes_yes_or_no(prompt);
        self.slip = match (scene.ending, asking.cue) {
            (Some(Ending::Exited(_)), _) if is_over => None,
            (Some(ending), _) => Some(Slip::Ended(ending)),
            (None, _) if is_over => Some(Slip::Waits),
            (None, Cue::Asks(tag)) if prompt != Some(tag) && !is_new && !is_alike(tag) => {
                Some(Slip::Asks(tag))
            }
            (None, Cue::Refuses) if !is_refusal => Some(Slip::Asks("")),
            (None, _) => None,
        };
        let is_unseen = scene.ending.is_none() && asking.cue == Cue::Unknown;
        self.cost += match self.slip {
            Some(Slip::Ended(_)) if scene.is_cut_short => 0,
            // It may only be pausing before it ends.
            Some(Slip::Waits) if is_unseen => DOUBT,
            Some(_) => OUT_OF_STEP,
            // With nothing to go by, one fact is likelier to be missing than a valid line to be refused.
            None if is_unseen && !asking.is_the_same && is_refusal && !self.branches.is_empty() => 2 * MINOR,
            None if is_refusal && !self.branches.is_empty() => 2 * DOUBT,
            // New words are likelier to be a question that has not come yet than one whose words are known.
            None if is_unseen && asking.is_new && is_known && !self.branches.is_empty() => DOUBT,
            None => 0,
        };
        // A new question of yes or no is not a known question that takes other answers.
        let is_other = || !is_refusal && !suite.takes_yes_or_no(prompt);
        if asking.is_yes_or_no && is_known && self.slip.is_none() && is_other() {
            self.cost += EXTRA_DRAW;
        }
        // Texts are judged later, but a branch is less likely where one that it leads to is not there.
        let branched = self.branches.first().map_or(&[][..], |&(_, before, _)| &self.events[before..]);
        let mut texts =
            branched.iter().flat_map(|it| suite.facts_of(it.kind)).flat_map(|it| &suite[it].matches);
        self.cost += OMISSION * u32::from(texts.any(|text| !text.is_match(scene.text)));
        let asked = scene.state.prompt.as_ref().map(Event::tag);
        self.cost += MINOR * u32::from(asking.is_the_same && scene.lines.len() == 1 && prompt != asked);
        // Questions may share their last words. That is less likely for one that has come in others, and with each
        // number that a turn of its own would explain.
        if let Some((_, all)) = asking.so_far.as_ref().filter(|it| prompt != Some(it.0) && !is_alike(it.0)) {
            let left =
                self.free().filter(|&(at, it)| !scene.is_unchanged[at] && !scene.state.is_fixed(it)).count()
                    as u32;
            self.cost += match prompt.is_some_and(|it| all.contains(it)) {
                true => EXTRA_DRAW,
                false => MINOR * left * u32::from(self.draws().next().is_some()),
            };
        }
        // Running values are taken to be set anew only if what follows shows that.
        let anew = self.events.iter().skip_while(|event| !event.resets);
        let goes_on = anew.clone().any(|it| suite.is_refusal(it.kind) || it.has_running_value());
        let shows_it = |it: &Mark| it.before.is_some() && it.is_exact() && !it.has_jumped;
        self.cost += MISS * u32::from(goes_on && !anew.flat_map(|it| &it.marks).any(shows_it));
        if let [.., last, _] = &self.events[..] {
            // The game goes on from the last showing of a running value. After an event with none, such as a win,
            // the same words may stand for something else.
            let goes_on = last.has_running_value();
            self.cost += OUT_OF_STEP * u32::from(self.has_outdated && goes_on);
            let is_late = suite.declared(last.kind).late && scene.lines.len() == 1;
            self.is_held =
                is_late && self.slip.is_none() && last.marks.iter().any(|mark| mark.shown == Shown::Missing);
        }
        // A refusal may be worded like another question. Only the next question shows that the line was taken.
        if is_refusal && matches!(self.slip, Some(Slip::Asks(_))) {
            self.slip = None;
            self.cost -= if asking.may_refuse { OUT_OF_STEP } else { MINOR };
        }
    }
}
