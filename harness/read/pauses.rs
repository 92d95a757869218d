//! The prompts that are no part of an assignment: pauses, and extra questions such as "Ready? (Y/N)".

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::printout::words_of;
use super::prompts::last_line;
use super::screen;
use super::tokens::{Kind, tokens};
use super::words::masked;
use crate::model::thresholds::{MOST_PAUSES, PROMPT_LINES, REPEATS};
use crate::suite::pattern::Pattern;

/// What is typed where any key will do.
const ANY_KEY: &str = "Y";

/// Stands in a prompt for a typed line that it repeats. No screen has this character.
const ECHO: &str = "\0";

/// The prompts that one program was found to have, each with the line that gets past it.
#[derive(Debug, Clone, Default)]
pub struct Pauses {
    /// By their last lines.
    anywhere: BTreeMap<String, Pause>,
    /// One that comes before the first line, by its last two lines. The game may ask the same later.
    opening: Option<(String, Pause)>,
}

#[derive(Debug, Clone)]
pub struct Pause {
    /// As it was first printed. Empty where the program reads with no prompt.
    pub prompt: String,
    /// Empty where Enter is enough.
    pub answer: String,
    /// Its form, with the typed lines that it seems to repeat left open.
    open: String,
    /// It is a question that has come before the turns and not in them, where the game may ask the same.
    is_early: bool,
}

/// The pauses that a run has come to since its last line.
#[derive(Default)]
pub struct Pausing {
    count: usize,
    /// What was printed before the last of them that had a prompt.
    prompt: String,
    /// How many have had none since then.
    silent: usize,
}

impl Pause {
    fn new(text: &str, typed: &[String], answer: &str) -> Self {
        let prompt = prompt(text, answer);
        let echoes = typed.iter().filter(|line| line.len() > 2 && line.contains(char::is_alphabetic));
        let open = echoes.fold(prompt.to_lowercase(), |open, line| open.replace(&line.to_lowercase(), ECHO));
        Self { prompt: prompt.trim().into(), answer: answer.into(), open: last_line(&open), is_early: false }
    }

    fn ends(&self, text: &str, typed: &[String]) -> bool {
        let own = last_line(prompt(text, &self.answer));
        last_line(&self.prompt) == own || repeats(&own, &self.open, typed)
    }
}

impl Pauses {
    /// These, and the prompt that `text` ends with. `typed` are lines that the program may repeat, such as a name.
    pub fn and(&self, text: &str, typed: &[String], answer: &str) -> Self {
        let (mut all, pause) = (self.clone(), Pause::new(text, typed, answer));
        all.anywhere.insert(last_line(&pause.prompt), pause);
        all
    }

    /// These, and a question that opens the run with this text.
    pub fn and_opening(&self, text: &str, answer: &str) -> Self {
        Self { opening: Some((ending(text), Pause::new(text, &[], answer))), ..self.clone() }
    }

    /// Those that Enter gets past.
    pub fn without_keys(&self) -> Self {
        let anywhere = self.anywhere.clone().into_iter().filter(|(_, pause)| pause.answer.is_empty());
        Self { anywhere: anywhere.collect(), opening: None }
    }

    pub fn all(&self) -> impl Iterator<Item = &Pause> {
        self.opening.iter().map(|(_, pause)| pause).chain(self.anywhere.values())
    }

    /// The line to type, if a screen's text ends with one of these, or with a prompt that says it is a pause.
    fn answer(&self, text: &str, typed: &[String], is_in_turn: bool) -> Option<&str> {
        let opening = self.opening.as_ref().filter(|(form, _)| typed.is_empty() && *form == ending(text));
        let known = self.anywhere.values().find(|it| !(it.is_early && is_in_turn) && it.ends(text, typed));
        opening.map(|it| &it.1).or(known).map(|pause| &*pause.answer).or_else(|| is_pause(text).then_some(""))
    }

    /// Keeps each question out of the turns, unless one of these `later` texts ends with it.
    pub fn keep_early(&mut self, later: &[String], typed: &[String]) {
        for pause in self.anywhere.values_mut().filter(|pause| !pause.answer.is_empty()) {
            pause.is_early = !later.iter().any(|text| pause.ends(text, typed));
        }
    }
}

impl Pausing {
    /// The line to type if the read after `output` is a pause. `is_in_turn` if the last line was for a turn of the game.
    pub fn answer<'a>(
        &mut self,
        known: &'a Pauses,
        output: &[u8],
        typed: &[String],
        is_in_turn: bool,
    ) -> Option<&'a str> {
        let text = screen::text(&output[output.len().saturating_sub(400)..]);
        let is_silent = text.trim().is_empty();
        // A prompt that comes back unchanged wanted more than it got.
        let answer = match () {
            () if self.count == MOST_PAUSES || self.count > 0 && !is_silent && text == self.prompt => None,
            // "Any key" may be read twice, to be rid of an old Enter, or in a way that skips every Enter.
            () if is_silent && self.silent < REPEATS && last_line(&self.prompt).contains("key") => {
                Some(if self.silent == 0 { "" } else { ANY_KEY })
            }
            () if is_silent && self.silent > 0 => None,
            () => known.answer(&text, typed, is_in_turn),
        };
        match answer {
            None => *self = Self::default(),
            Some(_) if is_silent => (self.count, self.silent) = (self.count + 1, self.silent + 1),
            Some(_) => *self = Self { count: self.count + 1, prompt: text, silent: 0 },
        }
        answer
    }
}

/// A pause is known by its last line. A question is known by its last words, as it may be answered at a bare `>`.
/// Of that line, only the last sentence with more than keys counts, since a result may stand before it.
fn prompt<'a>(text: &'a str, answer: &str) -> &'a str {
    let is_shown = |c: char| if answer.is_empty() { !c.is_whitespace() } else { c.is_alphabetic() };
    let line = text.lines().rfind(|line| line.contains(is_shown)).unwrap_or_default();
    let says_more =
        |rest: &&str| words_of(rest).any(|word| word.len() > 1 && !["yes", "no", "or"].contains(&&*word));
    let mut sentences =
        line.rmatch_indices(['.', '!']).filter_map(|(at, _)| line[at + 1..].strip_prefix(' '));
    sentences.find(says_more).unwrap_or(line)
}

/// The last two lines of a text, with their numbers masked.
fn ending(text: &str) -> String {
    let lines = text.lines().rev().filter(|line| !line.trim().is_empty());
    masked(&Vec::from_iter(lines.take(2)).join(" "))
}

/// Whether a line is an `open` form with some typed line in each of its gaps.
fn repeats(line: &str, open: &str, typed: &[String]) -> bool {
    let Some((start, rest)) = open.split_once(ECHO) else { return line.trim() == open.trim() };
    let after = |echo: &String| {
        line.trim_start().strip_prefix(start.trim())?.trim_start().strip_prefix(&last_line(echo))
    };
    typed.iter().filter_map(after).any(|line| repeats(line, rest, typed))
}

/// Whether a screen's text ends with a prompt that says it only waits for Enter.
pub fn is_pause(text: &str) -> bool {
    static PAUSE: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::new(concat!(
            r"\b(press|hit|tap|push)\W+(the |on )?\W?(enter|return|any ?(key|button)|a key)\b",
            r"|\b(enter|return|any key)[^\w#]* to (continue|start|begin|proceed|go on)\W*$",
        ))
    });
    static INSTRUCTION: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::new(
            r"\b(and|then|or|by)\W+(press|hit|tap|push)|confirm|submit|\bdone\b|finish|default|\bafter\b",
        )
    });
    let prompt = last_line(text);
    // This spares most programs the time that the patterns take to compile.
    let verbs = ["press", "hit", "tap", "push", "continue", "start", "begin", "proceed", "go on"];
    verbs.iter().any(|verb| prompt.contains(verb))
        && PAUSE.is_match(&prompt)
        && !INSTRUCTION.is_match(&prompt)
}

/// The first keys and quoted words in a text.
fn named(text: &str) -> Vec<String> {
    let words = tokens(text).into_iter().filter(|token| !matches!(token.kind, Kind::Mark | Kind::LineEnd));
    let keys = words.map(|token| token.span).filter(|span| {
        let word = text[span.clone()].to_lowercase();
        let is_range = text[..span.start].ends_with('-')
            || text[span.end..].starts_with('-') && text[span.end + 1..].starts_with(char::is_numeric);
        word.len() == 1 && !["a", "i"].contains(&&*word) && !is_range
            || word == "yes"
            || text[..span.start].ends_with(['\'', '"']) && text[span.end..].starts_with(['\'', '"'])
    });
    keys.take(REPEATS).map(|span| text[span].into()).collect()
}

/// Those of the question that a text ends with, if they are letters. Any other may be a part of its instructions.
pub fn letter_keys(text: &str) -> Vec<String> {
    named(prompt(text, ANY_KEY)).into_iter().filter(|key| key.starts_with(char::is_alphabetic)).collect()
}

/// The answers to try at a question: the keys that it names, or else the menu above it does.
pub fn answers(text: &str) -> Vec<String> {
    let question = prompt(text, ANY_KEY);
    let mut keys = question.rsplit('?').map(named).find(|keys| !keys.is_empty()).unwrap_or_default();
    if keys.is_empty() && !question.is_empty() {
        let lines = Vec::from_iter(text.lines());
        keys = named(&lines[lines.len().saturating_sub(PROMPT_LINES)..].join("\n"));
        keys.push(ANY_KEY.into());
    }
    // A program may ask for "Y" and take only "y".
    keys.extend(keys.first().map(|key| key.to_lowercase()).filter(|key| !keys.contains(key)));
    keys
}

/// A program that asks for a name may go on to call its user by it, so it gets one that is read as the user.
pub fn opening_answers(text: &str) -> Vec<String> {
    if prompt(text, ANY_KEY).to_lowercase().contains("name") { vec!["Player".into()] } else { answers(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_told_from_an_instruction() {
        let pauses = Pauses::default().and("Ready for round 1? ", &[], "");
        for pause in [
            "Done.\nPress ENTER to continue...",
            "(hit <Return>)\n",
            "[Enter] to start: ",
            "Ready for round 12?",
        ] {
            assert_eq!(pauses.answer(pause, &[], true), Some(""), "{pause}");
        }
        for prompt in ["Type a name and press Enter: ", "Enter 1 to continue", "Press Enter to go on\nName? "]
        {
            assert_eq!(pauses.answer(prompt, &[], true), None, "{prompt}");
        }
    }

    #[test]
    fn an_extra_question_is_known_by_its_words_whatever_the_name() {
        let pauses = Pauses::default().and("Jim, type T to throw\n> ", &["jim".into()], "T");
        assert_eq!(pauses.answer("Bet 5\nAl Bo, type T to throw\n> ", &["al bo".into()], true), Some("T"));
        assert_eq!(pauses.answer("T, type T to throw\n> ", &["Y".into(), "T".into()], true), Some("T"));
        assert_eq!(pauses.answer("Now, type T to throw\n> ", &["T".into()], true), None);
        assert_eq!(pauses.answer("Your bet?\n> ", &[], true), None);
    }

    #[test]
    fn an_extra_question_may_repeat_several_lines_as_they_were_typed_or_as_they_were_read() {
        let pauses = Pauses::default().and("Jim, is 3ft 3in right? ", &["Jim".into(), "3ft 3in".into()], "Y");
        let typed = ["Al".into(), " 3 FT 99 I N".into()];
        assert_eq!(pauses.answer("Al, is  3 FT 99 I N right? ", &typed, true), Some("Y"));
        assert_eq!(pauses.answer("Al, is that right? ", &typed, true), None);
        let pauses = Pauses::default().and("Is 3ft 3in right? ", &["3ft 3in".into()], "Y");
        assert_eq!(pauses.answer("Is 3ft 99in right? ", &typed, true), Some("Y"));
    }

    #[test]
    fn an_extra_question_is_known_whatever_result_stands_before_it() {
        let pauses = Pauses::default().and("You lead. Go on! (Y or N) ", &[], "Y");
        assert_eq!(pauses.answer("I lead by 2! Go on! (Y or N) ", &[], true), Some("Y"));
        assert_eq!(pauses.answer("Too low. Throw again! (Y or N) ", &[], true), None);
    }

    #[test]
    fn a_question_that_has_only_come_before_the_turns_is_the_games_own_in_one() {
        let mut pauses = Pauses::default().and("Play? (Y/N)", &[], "Y").and("Hint? (Y/N)", &[], "N");
        pauses.keep_early(&["You threw 5.\nHint? (Y/N)".into()], &[]);
        assert_eq!(
            [false, true].map(|is_in_turn| pauses.answer("Play? (Y/N)", &[], is_in_turn)),
            [Some("Y"), None]
        );
        assert_eq!(pauses.answer("Hint? (Y/N)", &[], true), Some("N"));
    }

    #[test]
    fn an_opening_question_is_known_by_two_lines_and_only_before_the_first_line() {
        let pauses = Pauses::default().and_opening("Play? 1 or 0\nNumber: ", "1");
        assert_eq!(pauses.answer("Play? 1 or 0\nNumber: ", &[], false), Some("1"));
        assert_eq!(pauses.answer("3. Scissors\nNumber: ", &[], false), None);
        assert_eq!(pauses.answer("Play? 1 or 0\nNumber: ", &["2".into()], false), None);
    }

    #[test]
    fn a_question_is_tried_with_the_keys_that_it_names() {
        assert_eq!(answers("Want a hint? (Y/N) "), ["Y", "N", "y"]);
        assert_eq!(answers("Is 3ft 3in right, J? (y/n) "), ["y", "n"]);
        assert_eq!(answers("Again? 1=yes 0=no >"), ["1", "yes"]);
        assert_eq!(answers("Let's begin. Type 'go': "), ["go"]);
        assert_eq!(answers("1. Play\n2. Rules\n3. Quit\nChoice: "), ["1", "2", "Y"]);
        assert_eq!(answers("Ready? "), ["Y", "y"]);
        assert_eq!(answers("How many? (1-9) "), ["Y", "y"]);
        assert!(answers("\n").is_empty());
    }

    #[test]
    fn any_key_gets_enter_twice_and_then_a_letter() {
        let (mut pausing, known) = (Pausing::default(), Pauses::default());
        let given =
            ["Press any key", "", "", ""].map(|text| pausing.answer(&known, text.as_bytes(), &[], true));
        assert_eq!(given, [Some(""), Some(""), Some("Y"), None]);
    }
}
