//! Lays the files of a suite over each other: a later one changes only what it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::fact::Fact;
use super::format::{Compare, RuleEntry, Variant};
use super::layer::Layer;
use super::parse::{Parsed, decode};
use super::pattern::{Pattern, Terms};
use super::problem::Origin;
use super::{Rule, Suite};

#[derive(Default)]
struct Merger {
    suite: Suite,
    compare: Option<Compare>,
    settings: toml::Table,
    terms: BTreeMap<String, String>,
}

pub fn merge(layers: Vec<(Layer, Vec<Parsed>)>) -> Result<Suite> {
    let mut merger = Merger::default();
    for (layer, files) in layers {
        merger.suite.files.extend(layer.files.clone());
        merger.suite.folders.extend(layer.paths.clone());
        merger.suite.layers.push(layer);
        let mut own = Vec::new();
        for parsed in files {
            own.push(parsed.origin.clone());
            merger.add(parsed, &own)?;
        }
    }
    merger.finish()
}

/// Puts `item` in the place of an extended suite's item of the same name, or else at the end.
fn put<T>(list: &mut Vec<T>, item: T, own: &[Origin], key: fn(&T) -> (&str, &Origin)) -> Result<()> {
    let (name, origin) = key(&item);
    match list.iter().position(|other| key(other).0 == name) {
        Some(at) if own.iter().any(|file| Arc::ptr_eq(&file.source, &key(&list[at]).1.source)) => {
            let table = origin.table.map_or("table", |(table, _)| table);
            let keys = ["name", "id", "flag"].into_iter().find(|key| origin.span(&[key]) != origin.span(&[]));
            return Err(origin.problem(keys.as_slice(), &format!("there is already a {table} `{name}`")));
        }
        Some(at) => list[at] = item,
        None => list.push(item),
    }
    Ok(())
}

impl Merger {
    /// `own` holds the files of the present layer, in which a name may stand only once.
    fn add(&mut self, Parsed { file, origin, settings }: Parsed, own: &[Origin]) -> Result<()> {
        let at = |table, index| Origin { table: Some((table, index)), ..origin.clone() };
        if let Some(Err((key, message))) = file.limits.map(|limits| limits.validate()) {
            return Err(origin.problem(&["limits", key], &message));
        }
        for (name, table) in settings {
            match (self.settings.get_mut(&name), table) {
                (Some(toml::Value::Table(known)), toml::Value::Table(keys)) => known.extend(keys),
                (_, table) => drop(self.settings.insert(name, table)),
            }
        }
        self.compare = file.compare.or(self.compare);
        for (name, term) in file.terms {
            // A term that names itself means the old term.
            let own = format!("<{name}>");
            let term = match self.terms.get(&name) {
                Some(old) => term.replace(&own, &format!("(?:{old})")),
                None if term.contains(&own) => {
                    let message =
                        format!("this term names itself, and no suite that it extends has a `{name}`");
                    return Err(origin.problem(&["terms", &name], &message));
                }
                None => term,
            };
            self.terms.insert(name, term);
        }

        let suite = &mut self.suite;
        suite.name = file.name.unwrap_or(suite.name.clone());
        suite.about = file.about.unwrap_or(suite.about.clone());
        suite.reference = file.reference.or(suite.reference.take());
        suite.needs.extend(file.files);
        suite.tolerance = file.tolerance.unwrap_or(suite.tolerance);
        suite.free_indentation = file.free_indentation.unwrap_or(suite.free_indentation);
        suite.free_wording = file.free_wording.unwrap_or(std::mem::take(&mut suite.free_wording));
        suite.labels = file.labels.or(suite.labels.take());
        suite.routes = file.routes.unwrap_or(std::mem::take(&mut suite.routes));
        suite.vars.extend(file.vars);
        suite.answers.extend(file.answers);
        suite.explore.extend(file.explore);
        suite.sides.extend(file.sides);
        suite.signs.extend(file.sign);

        for (index, entry) in file.rule.into_iter().enumerate() {
            let rule = rule(entry, at("rule", index), &suite.all_rules)?;
            put(&mut suite.all_rules, rule, own, |rule| (&rule.id, &rule.origin))?;
        }
        for (index, mut case) in file.case.into_iter().enumerate() {
            case.origin = at("case", index);
            let problem = |message: String| at("case", index).problem(&["each"], &message);
            case.each.values().try_for_each(|choices| choices.check_length()).map_err(problem)?;
            for case in case.expanded().map_err(problem)? {
                put(&mut suite.cases, case, own, |case| (&case.name, &case.origin))?;
            }
        }
        for (index, mut event) in file.event.into_iter().enumerate() {
            event.origin = at("event", index);
            put(&mut suite.events, event, own, |event| (&event.name, &event.origin))?;
        }
        for (index, mut fact) in file.fact.into_iter().enumerate() {
            fact.origin = at("fact", index);
            put(&mut suite.facts, fact, own, |fact| (&fact.name, &fact.origin))?;
        }
        for (index, mut words) in file.words.into_iter().enumerate() {
            words.origin = at("words", index);
            put(&mut suite.words, words, own, |words| (&words.name, &words.origin))?;
        }
        for (index, mut variant) in file.variant.into_iter().enumerate() {
            variant.origin = at("variant", index);
            put(&mut suite.variants, variant, own, |variant| (&variant.flag, &variant.origin))?;
        }
        file.readings.iter().try_for_each(|(flag, &on)| set_reading(&mut suite.variants, flag, on, &origin))
    }

    fn finish(self) -> Result<Suite> {
        let Self { mut suite, compare, mut settings, terms } = self;
        if let Some(limits) = settings.remove("limits") {
            suite.limits = limits.try_into()?;
        }
        if let Some(build) = settings.remove("build") {
            suite.build = build.try_into()?;
        }
        suite.compare =
            compare.unwrap_or(if suite.events.is_empty() { Compare::Text } else { Compare::Behaviour });
        suite.rules = suite.all_rules.iter().filter(|rule| rule.points > 0.0).cloned().collect();
        let (top, terms) = (suite.origin(), Terms::resolve(terms));
        let circle = |name: String| {
            top.problem(&["terms", &name], &format!("the term `{name}` needs itself, by way of others"))
        };
        let terms = terms.map_err(circle)?;
        suite.patterns().into_iter().for_each(|(pattern, ..)| pattern.expand(&terms));
        for case in &mut suite.cases {
            let text = |name: &Option<String>| {
                Some(decode(suite.files.get(name.as_ref()?.trim_start_matches("./"))?))
            };
            if let Some(text) = text(&case.stdin_file) {
                if !case.stdin.is_empty() {
                    return Err(case
                        .origin
                        .problem(&["stdin"], "a case has `stdin` or `stdin-file`, not both"));
                }
                case.stdin.0 = text.lines().map(str::to_owned).collect();
            }
            case.stdout = text(&case.stdout_file);
        }
        for event in &mut suite.events {
            let groups = event.pattern.iter().filter_map(|pattern| pattern.compile().ok());
            let mut facts: Vec<String> =
                groups.flat_map(|regex| regex.capture_names().flatten()).map(Into::into).collect();
            for name in facts
                .iter()
                .filter(|&name| suite.facts.iter().all(|fact| fact.name != *name))
                .collect::<Vec<_>>()
            {
                suite.facts.push(Fact {
                    name: name.clone(),
                    origin: event.origin.clone(),
                    ..Fact::default()
                });
            }
            facts.retain(|name| !event.facts.contains(name));
            event.facts.splice(0..0, facts);
        }
        suite.link_events();
        let variants = std::mem::take(&mut suite.variants).into_iter().map(family);
        suite.variants = variants.collect::<Result<Vec<_>>>()?.concat();
        Ok(suite)
    }
}

fn rule(entry: RuleEntry, origin: Origin, known: &[Rule]) -> Result<Rule> {
    let old = known.iter().find(|rule| rule.id == entry.id);
    let missing = |key: &str| {
        let ids: Vec<&str> = known.iter().map(|rule| rule.id.as_str()).collect();
        let near = super::problem::did_you_mean(&entry.id, &ids);
        origin.problem(&["id"], &format!("the new rule `{}` needs `{key}`{near}", entry.id))
    };
    Ok(Rule {
        text: entry.text.or(old.map(|old| old.text.clone())).ok_or_else(|| missing("text"))?,
        points: entry.points.or(old.map(|old| old.points)).ok_or_else(|| missing("points"))?,
        compare: entry.compare.or(old.and_then(|old| old.compare)),
        source: entry.source.or(old.and_then(|old| old.source.clone())),
        id: entry.id,
        origin,
    })
}

/// A reading that is turned off is a mistake like any other.
fn set_reading(variants: &mut [Variant], flag: &str, on: bool, origin: &Origin) -> Result<()> {
    let keys = ["readings", flag];
    let is_reading = |variant: &Variant| variant.breaks.is_empty() || variant.rule.is_some();
    let Some(at) = variants.iter().position(|variant| variant.flag == flag && is_reading(variant)) else {
        let known: Vec<&str> = variants.iter().filter(|v| is_reading(v)).map(|v| v.flag.as_str()).collect();
        return Err(origin.unknown(&keys, "reading", flag, &known));
    };
    variants[at].breaks = match (on, variants[at].rule.clone()) {
        (true, _) => Vec::new(),
        (false, Some(rule)) => vec![rule],
        (false, None) => {
            return Err(origin.problem(&keys, "this reading names no `rule`, so it cannot be turned off"));
        }
    };
    Ok(())
}

/// One variant for each of its `values`.
fn family(variant: Variant) -> Result<Vec<Variant>> {
    let Some(values) = &variant.values else { return Ok(vec![variant]) };
    values.check_length().map_err(|message| variant.origin.problem(&["values"], &message))?;
    let member = |n: String| {
        let signed = if n.starts_with('-') || n == "0" { n.clone() } else { format!("+{n}") };
        Variant {
            flag: format!("{}={n}", variant.flag),
            says: variant.says.replace("{n}", &n).replace("{+n}", &signed),
            group: variant.group.clone().or(Some(variant.flag.clone())),
            ..variant.clone()
        }
    };
    Ok(values.all().into_iter().map(member).collect())
}

impl Suite {
    /// Every pattern, with where it was written.
    pub(super) fn patterns(&mut self) -> Vec<(&mut Pattern, Origin, &'static str)> {
        let top = self.origin();
        let mut all: Vec<_> =
            self.labels.iter_mut().map(|pattern| (pattern, top.clone(), "labels")).collect();
        all.extend(self.sides.values_mut().map(|pattern| (pattern, top.clone(), "sides")));
        all.extend(
            self.signs.iter_mut().filter_map(|sign| Some((sign.prints.as_mut()?, top.clone(), "sign"))),
        );
        all.extend(
            self.events.iter_mut().filter_map(|e| Some((e.pattern.as_mut()?, e.origin.clone(), "pattern"))),
        );
        for fact in &mut self.facts {
            all.extend(fact.matches.iter_mut().map(|pattern| (pattern, fact.origin.clone(), "matches")));
            all.extend(fact.implied.iter_mut().map(|pattern| (pattern, fact.origin.clone(), "implied")));
        }
        for words in &mut self.words {
            all.extend(
                words.rewrite.iter_mut().map(|(pattern, _)| (pattern, words.origin.clone(), "rewrite")),
            );
            all.extend(words.ignore.iter_mut().map(|pattern| (pattern, words.origin.clone(), "ignore")));
            all.extend(words.meaning.iter_mut().map(|m| (&mut m.pattern, words.origin.clone(), "meaning")));
        }
        all
    }
}
