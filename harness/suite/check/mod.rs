//! Finds what is wrong with a merged suite before anything is played.

mod case;

use anyhow::Result;

use super::Suite;
use super::format::Variant;
use super::layer::stays_inside;
use super::problem::{Origin, did_you_mean};
use super::selector::Selector;
use super::values::{Reference, is_script};

/// Up to this, a sum of points keeps its two decimal places.
const MOST_POINTS: f64 = 1e12;

/// Compiles every pattern. The built-in suites' are compiled by a test, and at run time only as needed.
pub fn patterns(suite: &mut Suite) -> Result<()> {
    suite.patterns().into_iter().try_for_each(|(pattern, origin, key)| match pattern.compile() {
        Ok(_) => Ok(()),
        Err(error) => {
            let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
            Err(origin.problem(&[key], &format!("this is no regular expression: {cause}")))
        }
    })
}

/// The names that other parts of the suite may refer to.
struct Checker<'a> {
    suite: &'a Suite,
    rules: Vec<&'a str>,
    events: Vec<&'a str>,
    facts: Vec<&'a str>,
}

pub fn whole(suite: &Suite) -> Result<()> {
    let checker = Checker {
        suite,
        rules: suite.all_rules.iter().map(|rule| rule.id.as_str()).collect(),
        events: suite.events.iter().map(|event| event.name.as_str()).collect(),
        facts: suite.facts.iter().map(|fact| fact.name.as_str()).collect(),
    };
    checker.rules()?;
    checker.top()?;
    checker.facts()?;
    suite.cases.iter().try_for_each(|case| checker.case(case))?;
    suite.variants.iter().try_for_each(|variant| checker.variant(variant))
}

fn require(holds: bool, origin: &Origin, key: &str, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(origin.problem(&[key], message)) }
}

/// Requires each of `names` to be among `known`.
fn known<'a>(
    names: impl IntoIterator<Item = &'a String>,
    known: &[&str],
    what: &str,
    origin: &Origin,
    key: &str,
) -> Result<()> {
    let unknown = names.into_iter().find(|name| !known.contains(&name.as_str()));
    unknown.map_or(Ok(()), |name| Err(origin.unknown(&[key], what, name, known)))
}

fn tolerance(value: f64, origin: &Origin) -> Result<()> {
    require(value.is_finite() && value >= 0.0, origin, "tolerance", "a tolerance is a number of 0 or more")
}

impl Checker<'_> {
    fn top(&self) -> Result<()> {
        let (suite, top) = (self.suite, &self.suite.origin());
        require(!suite.name.trim().is_empty(), top, "name", "a suite needs a `name`")?;
        match &suite.reference {
            Some(reference) => self.reference(reference, top)?,
            None if suite.cases.iter().any(|case| case.stdout_file.is_some()) => {}
            None => {
                return Err(
                    top.problem(&[], "a suite needs a `reference`, such as \"solution.c\", or `extends`")
                );
            }
        }
        self.files(&suite.needs, top, "files")?;
        self.files(&suite.build.support, top, "build")?;
        tolerance(suite.tolerance, top)?;
        require(!suite.rules.is_empty(), top, "rule", "a suite needs a [[rule]] that is worth points")?;
        let total: f64 = suite.rules.iter().map(|rule| rule.points).sum();
        require(
            total <= MOST_POINTS,
            top,
            "rule",
            &format!("the rules' points add up to more than {MOST_POINTS}"),
        )?;
        self.selectors(suite.answers.keys(), top, "answers")?;
        self.selectors(suite.explore.keys(), top, "explore")?;
        self.selectors(&suite.routes.avoid, top, "routes")?;
        self.selectors(&suite.free_wording, top, "free-wording")
    }

    fn reference(&self, reference: &Reference, origin: &Origin) -> Result<()> {
        match reference {
            Reference::Source(file) => self.files([file], origin, "reference"),
            Reference::Command(words) => {
                let is_own =
                    |word: &&String| !word.starts_with('/') && (is_script(word) || word.starts_with("./"));
                self.files(words.iter().filter(is_own), origin, "reference")
            }
            Reference::Game(game) => known([game], reference::Game::NAMES, "game", origin, "reference"),
        }
    }

    fn files<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        origin: &Origin,
        key: &str,
    ) -> Result<()> {
        names.into_iter().try_for_each(|name| {
            require(
                stays_inside(name),
                origin,
                key,
                &format!("`{name}` has to lie inside the suite's folder"),
            )?;
            if self.suite.file(name).is_some() {
                return Ok(());
            }
            let entries = self.suite.folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
            let there: Vec<String> =
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            let near = match there.contains(name) {
                true => "; of a folder, name each file".into(),
                false => did_you_mean(name, &Vec::from_iter(there.iter().map(String::as_str))),
            };
            Err(origin.problem(&[key], &format!("there is no file `{name}` in the suite's folder{near}")))
        })
    }

    fn selectors<'a>(
        &self,
        all: impl IntoIterator<Item = &'a Selector>,
        origin: &Origin,
        key: &str,
    ) -> Result<()> {
        all.into_iter().try_for_each(|selector| {
            if let Some(name) = selector.unknown(&self.events) {
                return Err(origin.unknown(&[key], "event", name, &self.events));
            }
            // The events of a built-in game have numbers that are no facts.
            known(
                selector.numbers().filter(|_| self.suite.game().is_none()),
                &self.facts,
                "fact",
                origin,
                key,
            )
        })
    }

    fn rules(&self) -> Result<()> {
        self.suite.all_rules.iter().try_for_each(|rule| {
            let origin = &rule.origin;
            let plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
            let message = "an id is made of letters, digits, `-`, `_` and `.`";
            require(!rule.id.is_empty() && rule.id.chars().all(plain), origin, "id", message)?;
            require(rule.points.is_finite() && rule.points >= 0.0, origin, "points", "points are 0 or more")?;
            let source = rule.source.as_ref().map_or(Ok(()), |check| check.validate());
            source.map_err(|message| origin.problem(&["source"], &message))
        })
    }

    fn facts(&self) -> Result<()> {
        let suite = self.suite;
        let classes: Vec<&str> = suite.words.iter().map(|words| words.name.as_str()).collect();
        let sides: Vec<&str> = suite.sides.keys().map(String::as_str).collect();
        for event in &suite.events {
            let message = "an event needs a `pattern` that finds it in the reference's output";
            require(event.pattern.is_some() || suite.game().is_some(), &event.origin, "name", message)?;
            known(&event.rule, &self.rules, "rule", &event.origin, "rule")?;
            known(&event.facts, &self.facts, "fact", &event.origin, "facts")?;
            let groups = event.pattern.iter().flat_map(|pattern| pattern.regex().capture_names().flatten());
            let said =
                suite.facts.iter().filter(|fact| fact.matches.is_some()).map(|fact| fact.name.as_str());
            let valued: Vec<&str> = groups.chain(said).collect();
            if let Some(name) =
                event.facts.iter().find(|name| suite.game().is_none() && !valued.contains(&name.as_str()))
            {
                let message =
                    format!("nothing gives `{name}` a value: name a group after it, or give it `matches`");
                return Err(event.origin.problem(&["facts"], &message));
            }
        }
        for fact in &suite.facts {
            let used = suite.events.iter().any(|event| event.facts.contains(&fact.name));
            require(
                used,
                &fact.origin,
                "name",
                "no event has this fact, as a named group or in its `facts`",
            )?;
            known(&fact.rule, &self.rules, "rule", &fact.origin, "rule")?;
            tolerance(fact.tolerance.unwrap_or(0.0), &fact.origin)?;
            known(&fact.words, &classes, "class of words", &fact.origin, "words")?;
            known(&fact.side, &sides, "side", &fact.origin, "side")?;
            known(&fact.given, &self.facts, "fact", &fact.origin, "given")?;
        }
        suite.words.iter().try_for_each(|words| {
            known(
                words.naming.iter().map(|naming| &naming.words),
                &classes,
                "class of words",
                &words.origin,
                "naming",
            )
        })
    }

    fn variant(&self, variant: &Variant) -> Result<()> {
        let origin = &variant.origin;
        let message = "write the flag without its dashes; the reference gets it with two";
        require(!variant.flag.starts_with('-'), origin, "flag", message)?;
        known(&variant.breaks, &self.rules, "rule", origin, "breaks")?;
        known(&variant.rule, &self.rules, "rule", origin, "rule")?;
        known(&variant.shown_by, &self.facts, "fact", origin, "shown-by")?;
        known(variant.keys.keys(), &self.events, "event", origin, "keys")?;
        let message = "a mistake needs `says`: a sentence that tells the student what the program did";
        require(variant.breaks.is_empty() || !variant.says.is_empty(), origin, "flag", message)?;
        if variant.default {
            let accepted = |other: &Variant| other.group == variant.group && other.breaks.is_empty();
            require(variant.group.is_some(), origin, "default", "a default reading needs a `group`")?;
            let message = format!("every reading that could stand in for `{}` is turned off", variant.flag);
            require(self.suite.variants.iter().any(accepted), &self.suite.origin(), "readings", &message)?;
        }
        let Some(game) = self.suite.game() else {
            require(
                self.suite.reference.is_some(),
                origin,
                "flag",
                "a variant needs a suite with a `reference`",
            )?;
            let built_in = matches!(variant.reference, Some(Reference::Game(_)));
            require(!built_in, origin, "reference", "a variant's reference is a C file or a command")?;
            return variant.reference.as_ref().map_or(Ok(()), |reference| self.reference(reference, origin));
        };
        require(
            variant.reference.is_none(),
            origin,
            "reference",
            "the variants of a built-in game are its flags",
        )?;
        reference::Game::new(game, &[&variant.flag]).map(drop).map_err(|message| {
            let flags: Vec<&str> = reference::Game::flags(game).iter().map(|flag| flag.name).collect();
            origin.problem(&["flag"], &(message + &did_you_mean(&variant.flag, &flags)))
        })
    }
}
