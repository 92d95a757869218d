//! Learns the messages that the reference gives on some inputs and not on others.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fact, Kind, Lesson, Refusal, Unread, Value};
use crate::read::phrases::{Phrase, Said, are_alike, echoes, phrases};
use crate::read::places::At;

/// One step of the reference.
struct Reply {
    at: At,
    /// The prompt that it answers.
    asked: String,
    is_final: bool,
    /// The numbers and texts that it shows.
    facts: Vec<usize>,
    said: Vec<Said>,
}

pub fn learn(lesson: &mut Lesson, unread: &Unread) {
    let mut replies = replies(lesson, unread);
    drop_routine(&mut replies);
    let message =
        |reply: &Reply| Vec::from_iter(reply.said.iter().map(|it| it.phrase.words.join(" "))).join(", ");
    let mut rivals: BTreeMap<(&str, bool), BTreeSet<String>> = BTreeMap::new();
    for reply in replies.iter().filter(|reply| !reply.said.is_empty()) {
        rivals.entry((&reply.asked, reply.is_final)).or_default().insert(message(reply));
    }
    let last_words = BTreeSet::from_iter(replies.iter().filter(|it| it.is_final).map(message));
    let has_answers = !lesson.facts.is_empty() || last_words.len() > 1;
    let mut verdicts: Vec<(&Reply, String)> = Vec::new();
    for reply in replies.iter().filter(|reply| !reply.said.is_empty()) {
        let (run, step) = reply.at;
        let asks_again = unread.runs[run].question(step) == reply.asked;
        let is_sole = has_answers
            && !last_words.contains(&message(reply))
            && rivals[&(reply.asked.as_str(), reply.is_final)].len() == 1;
        let is_complaint = reply.said.iter().any(|it| it.is_complaint);
        if reply.is_final || !is_complaint && !is_sole {
            verdicts.push((reply, message(reply)));
        } else if is_complaint || asks_again && reply.facts.is_empty() && !reply.asked.is_empty() {
            // Where the reference goes on to another prompt, only a message can show the refusal.
            let refusal = Refusal { step, needs_reply: false, needs_message: !asks_again, is_judged: true };
            lesson.runs[run].refusals.push(refusal);
        }
    }
    // "1 day" and "2 days" are one message, and so are all complaints.
    let mut kinds: Vec<(&Reply, String)> = Vec::new();
    for (reply, message) in &mut verdicts {
        let complains = |reply: &Reply| reply.said.iter().any(|it| it.is_complaint);
        let is_same = |(other, known): &&(&Reply, String)| {
            known == message
                || complains(other) && complains(reply)
                || !reply.facts.is_empty() && are_alike(known, message)
        };
        match kinds.iter().find(is_same) {
            Some((_, known)) => message.clone_from(known),
            None => kinds.push((reply, message.clone())),
        }
    }
    let asked: BTreeSet<_> = verdicts.iter().map(|(reply, _)| (reply.is_final, &reply.asked)).collect();
    let is_rival = |reply: &&Reply| {
        asked.iter().any(|&(last, asked)| last == reply.is_final && (last || *asked == reply.asked))
    };
    let silent: Vec<&Reply> = replies.iter().filter(|reply| reply.said.is_empty()).filter(is_rival).collect();
    if kinds.len() + usize::from(!silent.is_empty()) > 1 {
        let fact = lesson.add(Fact { kind: Kind::Verdict, ..Fact::default() });
        for (reply, message) in verdicts {
            lesson.expect(reply.at, fact, usize::MAX, Value::Texts(vec![message]));
        }
        for reply in silent {
            lesson.expect(reply.at, fact, usize::MAX, Value::Texts(Vec::new()));
        }
    }
}

fn replies(lesson: &Lesson, unread: &Unread) -> Vec<Reply> {
    let echoes = echoes(unread.runs);
    let mut replies = Vec::new();
    for (at, (run, texts)) in unread.runs.iter().zip(&unread.texts).enumerate() {
        let mut answers = lesson.answers(at);
        let opening: BTreeSet<&str> =
            texts.iter().take(run.last().min(1)).flat_map(|it| it.lines()).map(str::trim).collect();
        for (step, text) in texts.iter().enumerate().skip(run.last().min(1)) {
            let facts = answers.remove(&step).unwrap_or_default();
            let lines: Vec<&str> = text.lines().filter(|line| !opening.contains(line.trim())).collect();
            let mut said = phrases(&run.without_echo(lines.join("\n")), &echoes);
            // Expected outputs hold the prompts and the refusals on the way to an answer too.
            said.retain(|it| it.stop != '?' && (facts.is_empty() || it.stop != ':' && !it.is_complaint));
            let asked = step.checked_sub(1).map(|before| run.question(before)).unwrap_or_default();
            replies.push(Reply { at: (at, step), asked, is_final: run.is_final(step), facts, said });
        }
    }
    replies
}

/// Drops the phrases that come whatever happens: at every end, at every answer to a prompt, or with every
/// showing of a fact and nowhere else.
fn drop_routine(replies: &mut [Reply]) {
    let mut having: BTreeMap<Phrase, BTreeSet<usize>> = BTreeMap::new();
    let (mut asked, mut showing): (BTreeMap<String, BTreeSet<usize>>, BTreeMap<usize, BTreeSet<usize>>) =
        Default::default();
    for (at, reply) in replies.iter().enumerate() {
        reply.said.iter().for_each(|it| _ = having.entry(it.phrase.clone()).or_default().insert(at));
        reply.facts.iter().for_each(|&fact| _ = showing.entry(fact).or_default().insert(at));
        asked.entry(reply.asked.clone()).or_default().insert(at);
    }
    let finals: BTreeSet<usize> = (0..replies.len()).filter(|&at| replies[at].is_final).collect();
    // In a list of verdicts, one that every run has is an item like any other.
    let repeats = |it: &Reply| BTreeSet::from_iter(it.said.iter().map(|it| &it.phrase)).len() < it.said.len();
    if replies.iter().any(|it| it.is_final && it.facts.is_empty() && repeats(it)) {
        return;
    }
    let mut known: BTreeMap<(&Phrase, String, bool), bool> = BTreeMap::new();
    for reply in replies {
        reply.said.retain(|it| {
            let Some((phrase, steps)) = having.get_key_value(&it.phrase) else { return true };
            !*known.entry((phrase, reply.asked.clone(), reply.is_final)).or_insert_with(|| {
                let usual = if reply.is_final { &finals } else { &asked[&reply.asked] };
                usual.is_subset(steps) || showing.values().any(|shown| shown == steps)
            })
        });
    }
}
