//! Decides what each reply says, by holding its words against what all replies should say.

use std::collections::BTreeSet;

use super::{Messages, Phrase, Said, goes_with};
use crate::suite::fact::Meaning;

impl<'a> Messages<'a> {
    fn has(&self, at: usize, phrase: &Phrase) -> bool {
        self.varying[at].iter().any(|other| other.form == phrase.form)
    }

    /// Words that come and go in one situation, and are not how their thing is always said, are about the score.
    fn is_verdict(&self, at: usize, phrase: &Phrase, expected: &[String]) -> bool {
        let is_in_all = |is_alike: &dyn Fn(usize) -> bool| {
            let mut alike = (0..expected.len()).filter(|&it| is_alike(it)).peekable();
            alike.peek().is_some() && alike.all(|it| self.has(it, phrase))
        };
        is_in_all(&|it| self.whole[it].0 == self.whole[at].0)
            || is_in_all(&|it| phrase.meaning.is_some_and(|meaning| meaning.value == expected[it]))
    }

    /// The things to say in the replies that have a phrase.
    fn comes_with<'e>(&self, phrase: &Phrase, expected: &'e [String]) -> BTreeSet<&'e String> {
        (0..expected.len()).filter(|&at| self.has(at, phrase)).map(|at| &expected[at]).collect()
    }

    /// The situations that get the same reply as one with another thing to say.
    fn ambiguous_situations(&self, expected: &[String]) -> BTreeSet<&str> {
        let reply = |at: usize| &self.whole[at].1;
        let is_ambiguous = |&at: &usize| {
            (0..expected.len()).any(|it| expected[it] != expected[at] && reply(it) == reply(at))
        };
        (0..expected.len()).filter(is_ambiguous).map(|at| self.whole[at].0.as_str()).collect()
    }

    /// Leaves out the phrases that only seem to say a wrong thing: a remark beside the right one, words that come
    /// with every thing beside words that come with this one alone, and a respelling that is mostly wrong.
    fn drop_false_leads(&mut self, expected: &[String]) {
        let says = |phrase: &Phrase, at: usize| phrase.meaning.is_some_and(|it| it.value == expected[at]);
        let is_kept = |at: usize, phrase: &Phrase| {
            let is_remark = || {
                self.meanings(at).iter().any(|it| it.value == expected[at])
                    && (phrase.is_old || !self.is_verdict(at, phrase, expected))
            };
            let is_idle = || {
                self.comes_with(phrase, expected) == BTreeSet::from_iter(expected)
                    && self.varying[at].iter().any(|it| self.comes_with(it, expected).len() == 1)
            };
            let is_borne_out = || {
                let uses = (0..expected.len()).filter(|&it| self.has(it, phrase));
                2 * uses.clone().filter(|&it| says(phrase, it)).count() >= uses.count()
            };
            phrase.meaning.is_none()
                || says(phrase, at)
                || !is_remark() && !is_idle() && (!phrase.is_respelled || is_borne_out())
        };
        let kept =
            |(at, all): (usize, &Vec<Phrase<'a>>)| all.iter().filter(|it| is_kept(at, it)).cloned().collect();
        self.varying = self.varying.iter().enumerate().map(kept).collect();
    }

    /// What each reply says, given what each should. Words that go with one thing are the program's way to say it.
    pub fn read(mut self, expected: &[String]) -> Vec<Said> {
        self.drop_false_leads(expected);
        let uses = self.uses(expected);
        let goes_with = |phrase: &Phrase| goes_with(&uses, phrase);
        let values: BTreeSet<&str> = expected.iter().map(String::as_str).collect();
        let is_read = |at: usize| self.meanings(at).iter().any(|meaning| meaning.value == expected[at]);
        let mut unread = values.clone();
        unread.retain(|value| !(0..expected.len()).any(|at| expected[at] == *value && is_read(at)));
        // A thing that is left over is known by elimination. So is a new way to say a thing that is known.
        let is_left_over = unread.len() <= 1 && values.len() > 1;
        let has_words = self.varying.iter().flatten().any(|phrase| goes_with(phrase).is_some());
        let ambiguous = self.ambiguous_situations(expected);

        let said = |at: usize| {
            let (phrases, value, meanings) = (&self.varying[at], expected[at].as_str(), self.meanings(at));
            let own = phrases.iter().find(|phrase| goes_with(phrase) == Some(value));
            let words = own.or(phrases.last()).map(|phrase| phrase.clause.key.clone()).unwrap_or_default();
            let is_other = |meaning: &Meaning| meaning.value != value;
            let is_ambiguous = ambiguous.contains(self.whole[at].0.as_str());
            // A guess that names no value is as good as plain words, if it is mostly right and nothing else is said.
            // One that two things share may be a mark beside either side.
            let is_sure = |phrase: &Phrase, meaning: &Meaning| {
                let uses = &uses[phrase.form.as_str()];
                let right = uses.get(&*meaning.value).map_or(0, BTreeSet::len);
                let is_alone = own.is_none() && meanings.iter().all(|it| it.value == meaning.value);
                let is_usual = 2 * right + usize::from(is_ambiguous) > uses.values().map(BTreeSet::len).sum();
                !meaning.guess || is_alone && is_usual && !phrase.names_a_value()
            };
            let other = phrases
                .iter()
                .find(|phrase| phrase.meaning.is_some_and(|it| is_other(it) && is_sure(phrase, it)));
            if let Some((phrase, meaning)) = other.and_then(|phrase| Some((phrase, phrase.meaning?))) {
                let is_verdict = self.is_verdict(at, phrase, expected);
                // Beside the right thing, another is wrong only if it is the program's own way to say that thing.
                let is_own_way = uses[phrase.form.as_str()].contains_key(&*meaning.value);
                // Words may be misread if their own thing is never read, and what they seem to say has other words.
                let has_others = values.contains(&*meaning.value) && !unread.contains(&*meaning.value);
                return match is_read(at) {
                    false if !is_own_way && has_others && unread.contains(value) => {
                        Said::Unknown(phrase.clause.key.clone())
                    }
                    false if is_verdict || own.is_none_or(|own| own.form == phrase.form) => {
                        Said::Just(meaning.value.clone())
                    }
                    true if !phrase.is_respelled && is_own_way => Said::Also(meaning.value.clone()),
                    _ => Said::Unknown(phrase.clause.key.clone()),
                };
            }
            let is_routine = phrases.iter().all(|phrase| uses[phrase.form.as_str()].len() == values.len());
            match phrases.iter().find_map(goes_with) {
                _ if !meanings.is_empty() && !meanings.iter().copied().any(is_other) => {
                    Said::Just(value.into())
                }
                _ if values.len() == 1 && self.known(at) == Some((value, false)) => Said::Just(value.into()),
                _ if own.is_some() && meanings.is_empty() && is_left_over => Said::Just(value.into()),
                Some(other) if own.is_none() => Said::Just(other.into()),
                None if meanings.is_empty()
                    && is_routine
                    && (has_words || is_ambiguous || self.words.closed) =>
                {
                    Said::Nothing
                }
                _ => Said::Unknown(words),
            }
        };
        (0..expected.len()).map(said).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::messages::Reply;
    use crate::suite::Suite;

    /// What is read from nine rounds that end in `[a win, a loss, a tie]`, for one round of each kind.
    fn read(endings: [&str; 3]) -> [Said; 3] {
        let suite = Suite::open("rps").unwrap();
        let texts: Vec<String> =
            (0..9).map(|round| format!("round {round}\n{}again?", endings[round % 3])).collect();
        let reply = |(at, text)| Reply { text, named: vec![("round", format!("{at}"))], ..Reply::default() };
        let replies: Vec<Reply> = texts.iter().map(String::as_str).enumerate().map(reply).collect();
        let expected: Vec<String> = (0..9).map(|round| (round % 3).to_string()).collect();
        let said = Messages::new(&suite, suite.words("result").unwrap(), &replies).read(&expected);
        [0, 1, 2].map(|at| said[at].clone())
    }

    fn just(values: [u8; 3]) -> [Said; 3] {
        values.map(|value| Said::Just(value.to_string()))
    }

    #[test]
    fn known_words_are_read_through_typos_banners_and_a_missing_line_end() {
        assert_eq!(read(["you win\n", "you lose\n", "a tie\n"]), just([0, 1, 2]));
        assert_eq!(read(["you winn\n", "you losse\n", "a darw\n"]), just([0, 1, 2]));
        assert_eq!(read(["you win", "you lose", "a tie"]), just([0, 1, 2]));
        assert_eq!(
            read(["ties, draws\nyou lose\n", "ties, draws\nyou win\n", "ties, draws\na tie\n"]),
            just([1, 0, 2])
        );
    }

    #[test]
    fn one_thing_is_known_by_elimination_and_two_are_a_question() {
        assert_eq!(read(["you win\n", "you lose\n", "empate\n"]), just([0, 1, 2]));
        assert_eq!(read(["you win\n", "perdiste\n", "empate\n"])[1], Said::Unknown("perdiste".into()));
    }

    #[test]
    fn a_word_that_only_looks_like_a_typo_is_no_wrong_verdict() {
        assert_eq!(read(["you win\n", "about time\n", "a tie\n"]), just([0, 1, 2]));
        assert_eq!(read(["this time, you win\n", "you lose\n", "this time, a tie\n"]), just([0, 1, 2]));
    }

    #[test]
    fn words_that_seem_to_say_one_thing_in_a_second_way_are_a_question_where_another_is_never_said() {
        assert_eq!(read(["you win\n", "user wins\n", "a tie\n"])[1], Said::Unknown("user wins".into()));
        assert_eq!(read(["you win\n", "you win\n", "a tie\n"]), just([0, 0, 2]));
    }

    #[test]
    fn a_second_verdict_with_a_typo_is_a_question() {
        assert_eq!(read(["you win\n", "you lose\ndraww\n", "draww\n"])[1], Said::Unknown("draw".into()));
    }

    #[test]
    fn a_remark_on_the_score_is_no_second_verdict() {
        let suite = Suite::open("rps").unwrap();
        let texts = ["you win", "you win\nall tied up", "you lose", "a draw", "a draw\nall tied up"];
        let expected = ["0", "0", "1", "2", "2"].map(str::to_owned);
        let reply = |(text, result): (&'static str, &String)| Reply {
            text,
            named: vec![("result", result.clone())],
            ..Reply::default()
        };
        let replies = Vec::from_iter(texts.into_iter().zip(&expected).map(reply));
        let said = Messages::new(&suite, suite.words("result").unwrap(), &replies).read(&expected);
        assert_eq!(said, expected.map(Said::Just));
    }

    #[test]
    fn words_that_come_with_every_result_are_none() {
        let suite = Suite::open("rps").unwrap();
        let reply = |(at, text): (usize, &'static str)| Reply {
            text,
            named: vec![("round", format!("{at}"))],
            ..Reply::default()
        };
        let texts = ["a draw\nyou win", "you win", "a draw\nyou lose", "you lose", "a draw\nevens", "evens"];
        let replies = Vec::from_iter(texts.into_iter().enumerate().map(reply));
        let expected = ["0", "0", "1", "1", "2", "2"].map(str::to_owned);
        let said = Messages::new(&suite, suite.words("result").unwrap(), &replies).read(&expected);
        assert_eq!(said, expected.map(Said::Just));
    }

    /// What is read from the second rounds of all runs of two, each of which prints `text(first, second)`.
    fn second_rounds(text: impl Fn(usize, usize) -> String) -> Vec<Said> {
        let suite = Suite::open("rps").unwrap();
        let texts = Vec::from_iter((0..9).map(|at| text(at / 3, at % 3)));
        let replies = Vec::from_iter(texts.iter().enumerate().map(|(at, text)| Reply {
            text,
            named: vec![("pair", at.to_string())],
            round: 1,
            previous: VERDICTS[at / 3],
        }));
        let expected = Vec::from_iter((0..9).map(|at| (at % 3).to_string()));
        Messages::new(&suite, suite.words("result").unwrap(), &replies).read(&expected)
    }

    const VERDICTS: [&str; 3] = ["you win\n", "you lose\n", "a tie\n"];

    #[test]
    fn a_history_is_no_second_verdict_but_one_that_is_left_over_is() {
        let history = second_rounds(|first, own| [VERDICTS[first], VERDICTS[own]].concat());
        assert_eq!(history, [just([0, 1, 2]), just([0, 1, 2]), just([0, 1, 2])].concat());
        let flags =
            |first, own| (0..3).filter(|&it| it == first || it == own).map(|it| VERDICTS[it]).collect();
        assert_eq!(second_rounds(flags)[1], Said::Also("0".into()));
    }

    #[test]
    fn silence_and_two_verdicts_at_once_are_no_verdict() {
        assert_eq!(read(["you win\n", "you lose\n", ""])[2], Said::Nothing);
        assert_eq!(read(["you win\n", "you lose\n", "a tie\nyou lose\n"])[2], Said::Also("1".into()));
    }
}
