//! Reads which verdict a program gives, in the reference's words, a suite's, or its own.

use std::collections::{BTreeMap, BTreeSet};

use super::vocabulary::{Item, Vocabulary};
use super::{Marking, Miss, Problem, Trial};
use crate::judge::lesson::{Expected, events};
use crate::read::phrases::{Phrase, echoes};

/// What the program says in one step in which the reference gives a verdict, or gives none.
struct Site<'a> {
    run: usize,
    expected: &'a Expected,
    /// The verdict that is due.
    wanted: Option<usize>,
    /// Steps with the same key answer the same prompt.
    key: Option<String>,
    items: Vec<Item>,
}

type Message<'a> = BTreeSet<&'a Phrase>;

impl Site<'_> {
    fn message(&self) -> Message<'_> {
        self.items.iter().map(|item| &item.phrase).collect()
    }
}

pub fn mark(marking: &mut Marking, fact: usize) {
    let (suite, values, declared) = (marking.suite, marking.values(fact), marking.declared(fact));
    let words = declared.and_then(|it| suite.words(it.words.as_ref()?));
    let vocabulary = Vocabulary::new(
        suite,
        words,
        values.iter().flat_map(|(_, it)| it.texts()),
        echoes(&marking.programs()),
    );
    let read = |trial: &Trial, steps: std::ops::RangeInclusive<usize>| {
        let program = trial.program;
        let opening: BTreeSet<&str> =
            program.text(0).lines().map(str::trim).filter(|_| program.last() > 0).collect();
        let text: String = program
            .steps
            .iter()
            .take(steps.end() + 1)
            .skip(*steps.start())
            .map(|it| it.body() + "\n")
            .collect();
        let found = if words.is_some_and(|it| it.naming.is_some()) {
            events(suite, trial.reference)
        } else {
            Vec::new()
        };
        let groups = || found.iter().filter(|it| it.step == *steps.end()).flat_map(|it| &it.groups);
        let lines = Vec::from_iter(text.lines().filter(|line| !opening.contains(line.trim())));
        vocabulary.read(&program.without_echo(lines.join("\n")), &|name| {
            groups().find(|it| it.0 == name).map(|it| it.1.to_owned())
        })
    };
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    values.iter().for_each(|(run, _)| *counts.entry(*run).or_default() += 1);
    let site = |&(run, expected): &(usize, _)| {
        let (trial, expected): (_, &Expected) = (&marking.trials[run], expected);
        let step = expected.step;
        let steps = match trial.case.eof && counts[&run] == 1 {
            true => 0..=trial.program.last(),
            false => step..=step + usize::from(expected.is_late),
        };
        let key = (!trial.reference.is_final(step)).then(|| trial.reference.question(step.saturating_sub(1)));
        let wanted = expected.texts().first().and_then(|text| vocabulary.class_of(text));
        Site { run, expected, wanted, key, items: read(trial, steps) }
    };
    let mut sites: Vec<Site> = values.iter().map(site).collect();
    let is_compound = vocabulary.is_compound() || values.iter().any(|(_, it)| it.texts().len() > 1);
    if !is_compound {
        drop_routine(&mut sites);
    }
    let mut misses =
        if is_compound { compound(&vocabulary, &sites) } else { Usage::new(&vocabulary, &sites).misses() };
    // With end of input, the verdicts may come at any time, as long as they keep their order.
    for run in BTreeSet::from_iter(misses.iter().map(|it| it.0)).into_iter().filter(|run| counts[run] > 1) {
        let trial = &marking.trials[run];
        let due = values
            .iter()
            .filter(|it| it.0 == run)
            .flat_map(|it| it.1.texts())
            .flat_map(|it| vocabulary.signs_of(it));
        if trial.case.eof && due.eq(vocabulary.signs(&read(trial, 0..=trial.program.last()))) {
            misses.retain(|it| it.0 != run);
        }
    }
    let is_optional = declared.is_some_and(|it| it.optional);
    for (run, mut miss) in misses {
        if !(is_optional
            && matches!(miss.problem, Problem::Missing | Problem::OtherWords | Problem::SameWords))
        {
            miss.is_doubt &= !(words.is_some_and(|it| it.closed) && miss.problem == Problem::OtherWords);
            marking.misses[run].push(miss);
        }
    }
}

/// Drops what the program says whatever the verdict is. A verdict's name stays if a step has nothing else.
fn drop_routine(sites: &mut [Site]) {
    for key in BTreeSet::from_iter(sites.iter().map(|site| site.key.clone())) {
        let group = || sites.iter().filter(|site| site.key == key && !site.items.is_empty());
        let shared = group().map(Site::message).reduce(|a, b| &a & &b).unwrap_or_default();
        let routine: BTreeSet<Phrase> = shared.into_iter().cloned().collect();
        let is_one_verdict = BTreeSet::from_iter(group().map(|site| site.wanted)).len() == 1;
        let is_bare =
            |site: &Site| site.wanted.is_some() && site.items.iter().all(|it| routine.contains(&it.phrase));
        let keeps_names = is_one_verdict || group().any(is_bare);
        let is_kept = |item: &Item| {
            !routine.contains(&item.phrase) || is_one_verdict || keeps_names && !item.names.is_empty()
        };
        sites.iter_mut().filter(|site| site.key == key).for_each(|site| site.items.retain(is_kept));
    }
}

/// How a program uses its messages over all runs.
struct Usage<'a> {
    vocabulary: &'a Vocabulary<'a>,
    sites: &'a [Site<'a>],
    /// For each message and each phrase, the verdict that is most often due where it is said.
    messages: BTreeMap<Message<'a>, Option<usize>>,
    phrases: BTreeMap<&'a Phrase, Option<usize>>,
    /// The words that all of its messages have.
    common: BTreeSet<&'a String>,
}

fn usual<K: Ord>(uses: impl Iterator<Item = (K, Option<usize>)>) -> BTreeMap<K, Option<usize>> {
    let mut counts: BTreeMap<K, BTreeMap<Option<usize>, usize>> = BTreeMap::new();
    uses.for_each(|(key, wanted)| *counts.entry(key).or_default().entry(wanted).or_default() += 1);
    let most = |counts: BTreeMap<Option<usize>, usize>| {
        counts.into_iter().rev().max_by_key(|it| it.1).and_then(|it| it.0)
    };
    counts.into_iter().map(|(key, counts)| (key, most(counts))).collect()
}

impl<'a> Usage<'a> {
    fn new(vocabulary: &'a Vocabulary, sites: &'a [Site]) -> Self {
        let words = |site: &'a Site| BTreeSet::from_iter(site.items.iter().flat_map(|it| &it.phrase.words));
        let spoken = || sites.iter().filter(|site| !site.items.is_empty());
        let is_varied = BTreeSet::from_iter(spoken().map(Site::message)).len() > 1;
        Self {
            vocabulary,
            sites,
            messages: usual(sites.iter().map(|site| (site.message(), site.wanted))),
            phrases: usual(
                sites.iter().flat_map(|site| site.items.iter().map(|it| (&it.phrase, site.wanted))),
            ),
            common: spoken().map(words).reduce(|a, b| &a & &b).filter(|_| is_varied).unwrap_or_default(),
        }
    }

    fn is_plain(&self, item: &Item) -> bool {
        item.unknown.iter().all(|word| self.common.contains(word))
    }

    /// The verdicts that a phrase names. One that has no word of its own is named only by a phrase with no
    /// strange word.
    fn names<'i>(&self, item: &'i Item) -> &'i [usize] {
        if item.is_by_default && !self.is_plain(item) { &[] } else { &item.names }
    }

    fn is_named(&self, site: &Site) -> bool {
        site.items.iter().any(|item| !self.names(item).is_empty())
    }

    fn misses(&self) -> Vec<(usize, Miss)> {
        let is_usual = |site: &&Site| !site.items.is_empty() && self.messages[&site.message()] == site.wanted;
        let classes = |named| {
            BTreeSet::from_iter(
                self.sites
                    .iter()
                    .filter(is_usual)
                    .filter(|it| self.is_named(it) == named)
                    .filter_map(|it| it.wanted),
            )
        };
        let (named, mut open) = (classes(true), classes(false));
        open.retain(|&class| !self.vocabulary.is_complaint(class));
        // One verdict that is left over is known by elimination.
        let is_settled = |class| {
            !open.contains(&class)
                || open.len() == 1 && !named.contains(&class) && !self.vocabulary.is_closed()
        };
        let miss = |site: &Site| {
            let (problem, is_doubt) = self.problem(site, &is_settled)?;
            let said = |item: &Item| {
                Vec::from_iter(
                    item.phrase
                        .words
                        .iter()
                        .filter(|it| problem != Problem::OtherWords || !self.common.contains(it))
                        .cloned(),
                )
                .join(" ")
            };
            let telling = site.items.iter().filter(|it| !self.is_named(site) || !self.names(it).is_empty());
            let shown = Vec::from_iter(telling.map(said).filter(|it| !it.is_empty())).join(", ");
            let expected = site.wanted.map(|class| self.vocabulary.name(class)).unwrap_or_default();
            Some((site.run, Miss::of(site.expected, problem).with(expected, shown).doubted(is_doubt)))
        };
        self.sites.iter().filter_map(miss).collect()
    }

    /// What is wrong at a site, and whether that is in doubt.
    fn problem(&self, site: &Site, is_settled: &dyn Fn(usize) -> bool) -> Option<(Problem, bool)> {
        let usual = self.messages[&site.message()];
        let others = || {
            site.items
                .iter()
                .flat_map(|it| self.names(it).iter().map(move |&class| (it, class)))
                .filter(|it| Some(it.1) != site.wanted)
        };
        let Some(wanted) = site.wanted else {
            let is_used = |item: &Item, class| {
                self.sites.iter().any(|it| it.wanted == Some(class) && it.message().contains(&item.phrase))
            };
            let is_said = !site.items.is_empty() && usual.is_some()
                || others().any(|(item, class)| item.is_exact && self.is_plain(item) && is_used(item, class));
            return is_said.then_some((Problem::Unwanted, false));
        };
        let says_it = site.items.iter().any(|item| self.names(item).contains(&wanted));
        let is_sure = |(item, class): (&Item, usize)| {
            item.is_exact && self.is_plain(item)
                || !item.is_guess && self.phrases[&item.phrase] == Some(class)
        };
        if site.items.iter().any(|item| item.denies.contains(&wanted)) {
            Some((Problem::Instead, false))
        } else if others().any(is_sure) {
            Some((if says_it { Problem::Extra } else { Problem::Instead }, false))
        } else if site.items.is_empty() {
            Some((Problem::Missing, false))
        } else if !says_it
            && site.items.iter().all(|it| self.is_plain(it) && self.vocabulary.is_about_others(it, wanted))
        {
            Some((Problem::Instead, false))
        } else if !says_it && usual != Some(wanted) {
            Some((Problem::SameWords, false))
        } else {
            (others().next().is_some() || !says_it && !is_settled(wanted))
                .then_some((Problem::OtherWords, true))
        }
    }
}

/// Where a step has several verdicts, they are read from the words that the program shares with the reference.
fn compound(vocabulary: &Vocabulary, sites: &[Site]) -> Vec<(usize, Miss)> {
    let due =
        |site: &Site| Vec::from_iter(site.expected.texts().iter().flat_map(|it| vocabulary.signs_of(it)));
    let used: BTreeSet<String> = sites.iter().flat_map(|site| vocabulary.signs(&site.items)).collect();
    let is_list = sites.iter().map(due).any(|all| BTreeSet::from_iter(&all).len() < all.len());
    let in_order = |mut signs: Vec<String>| {
        signs.retain(|it| used.contains(it));
        signs.sort_by_key(|it| (!is_list).then(|| it.clone()));
        signs
    };
    let kinds = |read: &dyn Fn(&Site) -> Vec<String>| BTreeSet::from_iter(sites.iter().map(read)).len();
    let loses_nothing = kinds(&|site| in_order(due(site))) == kinds(&due);
    let unknown = |site: &Site| BTreeSet::from_iter(site.items.iter().flat_map(|it| it.unknown.clone()));
    let usual = sites.iter().map(unknown).reduce(|a, b| &a & &b).unwrap_or_default();
    let miss = |site: &Site| {
        let (due, said) = (due(site), vocabulary.signs(&site.items));
        let is_whole = loses_nothing || due.iter().all(|it| used.contains(it));
        // A program may name what was typed, in the words that are verdicts elsewhere.
        let says_more = !is_list && due.len() > 1 && due.iter().all(|it| said.contains(it));
        let is_doubt = unknown(site) != usual || says_more;
        let is_right = in_order(due.clone()) == in_order(said.clone()) && is_whole;
        let shown = if is_doubt && !says_more { Vec::from_iter(&unknown(site) - &usual) } else { said };
        let problem = if is_doubt {
            Problem::OtherWords
        } else if shown.is_empty() {
            Problem::Missing
        } else {
            Problem::Instead
        };
        (!is_right).then(|| {
            (
                site.run,
                Miss::of(site.expected, problem).with(due.join(" "), shown.join(" ")).doubted(is_doubt),
            )
        })
    };
    sites.iter().filter_map(miss).collect()
}

#[cfg(test)]
mod tests {
    use crate::judge::cases::tests::problems;

    fn water(says: [&str; 4]) -> String {
        let runs = |says: [&str; 4]| [0, 1, 2, 3].map(|at| format!("«{}»{}", [-5, 0, 20, 140][at], says[at]));
        let [reference, program] =
            [["It is solid.", "It is solid.", "It is liquid.", "It is gas."], says].map(runs);
        problems(&reference.each_ref().map(String::as_str), &program.each_ref().map(String::as_str))
    }

    #[test]
    fn one_unknown_word_is_known_by_elimination_and_two_are_a_question() {
        assert_eq!(water(["SOLID", "SOLID", "liqiud", "steam"]), "- - - -");
        assert_eq!(water(["ice", "ice", "liquid", "steam"]), "OtherWords? OtherWords? - OtherWords?");
    }

    #[test]
    fn two_verdicts_a_denial_silence_and_another_verdicts_words_are_wrong() {
        assert_eq!(water(["Solid Liquid", "", "Liquid", "not a gas"]), "Extra Missing - Instead");
        assert_eq!(water(["ice", "ice", "liquid", "ice"]), "- - - SameWords");
    }

    #[test]
    fn a_verdict_may_differ_from_another_only_by_its_negation() {
        let leap = ["«4»Leap Year", "«5»Not Leap Year"];
        assert_eq!(problems(&leap, &["«4»4 is a leap year", "«5»5 isn't a leap year"]), "- -");
        assert_eq!(problems(&leap, &["«4»Leap year", "«5»Common year"]), "- -");
        assert_eq!(problems(&leap, &["«4»Not leap year", "«5»Leap year"]), "Instead Instead");
        assert_eq!(problems(&leap, &["«4»Leap YearNot Leap Year", "«5»Not Leap Year"]), "Extra -");
    }

    #[test]
    fn a_word_of_other_verdicts_is_not_the_one_that_is_left_over() {
        let reference = ["«X»Capital letter", "«x»Small letter", "«6»Digit"];
        assert_eq!(problems(&reference, &["«X»Capital", "«x»Small", "«6»Letter"]), "- - Instead");
        let reference = ["«9»Egg is size L", "«5»Egg is size S", "«1»Egg is rejected"];
        assert_eq!(
            problems(&reference, &["«9»Egg is size L", "«5»Egg is size S", "«1»Egg is size"]),
            "- - Instead"
        );
        assert_eq!(
            problems(&reference, &["«9»Egg is size L", "«5»Egg is size S", "«1»Egg is size XS"]),
            "- - -"
        );
    }

    #[test]
    fn a_prompt_before_the_answer_and_an_echo_of_a_sentence_are_no_verdict() {
        let reference = ["«5»Mark? «9»Pass", "«5 2»Mark? Fail", "«5 7»Mark? Pass"];
        assert_eq!(problems(&reference, &["«5»«9»PASSED", "«5 2»FAILED", "«5 7»FAILED"]), "- - Instead");
        let reference = ["«not a ton»Palindrome", "«ab»Not a palindrome"];
        assert_eq!(
            problems(&reference, &["«not a ton»not a ton is a palindrome", "«ab»ab is not a palindrome"]),
            "- -"
        );
    }

    #[test]
    fn a_list_of_verdicts_keeps_its_order() {
        let reference = ["«1 2 3»odd\neven\nodd", "«2 1»even\nodd"];
        assert_eq!(problems(&reference, &["«1 2 3»Odd, Even, Odd", "«2 1»Odd, Even"]), "- Instead");
    }
}
