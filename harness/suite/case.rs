//! The `[[case]]` table: one situation of one rule, and the ways to get there.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::problem::Origin;
use super::selector::Selector;
use super::values::{Choices, Files, Lines};

/// A situation that decides one rule.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Case {
    /// What it tries, in a few words.
    pub name: String,
    /// The id of the rule that it decides.
    pub rule: String,
    /// The lines to type. `{name}` stands for a variable.
    #[serde(default)]
    pub stdin: Lines,
    /// A file of the suite whose lines are typed as they stand, in place of `stdin`.
    pub stdin_file: Option<String>,
    /// A file of the suite with the expected output. With no `reference`, these are the reference.
    pub stdout_file: Option<String>,
    /// The text of `stdout-file`.
    #[serde(skip)]
    pub stdout: Option<String>,
    /// Files that the program has to write, as the reference does.
    #[serde(default)]
    pub outputs: Vec<String>,
    /// Variables: each choice of their values is another route to the same situation.
    #[serde(default)]
    pub vars: BTreeMap<String, Choices>,
    /// Makes one case for each value. Several lists are taken side by side.
    #[serde(default)]
    pub each: BTreeMap<String, Choices>,
    /// The program's arguments.
    #[serde(default, deserialize_with = "super::values::arguments")]
    pub args: Lines,
    /// Files in the program's folder: names of the suite's files, or a table of names and contents.
    #[serde(default)]
    pub files: Files,
    /// Sends end of input after the lines. The output is then compared as a whole.
    #[serde(default)]
    pub eof: bool,
    /// The exit status that the program has to end with.
    pub status: Option<i32>,
    /// How far a decimal may be from the reference's, in place of the suite's.
    pub tolerance: Option<f64>,
    /// Students see only whether it passed.
    #[serde(default)]
    pub hidden: bool,
    /// The first event that is judged. The default is the `until` event, or else the start.
    pub from: Option<Selector>,
    /// The last event that is judged. In a built-in game, `answers` are typed until it happens.
    pub until: Option<Selector>,
    /// The facts that can fail this case, `ends` among them. Others only show that the program is in step.
    pub shows: Option<Vec<String>>,
    /// Numbers or words that must not be printed after the last line.
    #[serde(default)]
    pub absent: Lines,
    /// A refusal has to say more than its prompt.
    #[serde(default)]
    pub message: bool,
    /// One right route is enough.
    #[serde(default)]
    pub any: bool,
    /// Built-in games: what to type at each prompt, before the suite's `answers`.
    #[serde(default)]
    pub answers: BTreeMap<Selector, Lines>,
    /// Built-in games: lines to type once the `from` event has happened.
    #[serde(default)]
    pub then: Lines,
    /// Built-in games: how many lines a route should have at most.
    pub within: Option<usize>,
    /// Built-in games: it is played only while no rule has failed, and has a share of the points only if it goes wrong.
    #[serde(default)]
    pub extra: bool,
    /// Built-in games: this case is about a random number.
    pub random: Option<Random>,
    #[serde(skip)]
    pub origin: Origin,
}

/// How to tell what is wrong with random numbers that no variant explains.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Random {
    /// The fact that is random.
    pub fact: String,
    /// For the case of the first such number: the rule that fails if it ignores the seed.
    pub unseeded: Option<String>,
}

impl Case {
    pub fn gives_lines(&self) -> bool {
        !self.stdin.is_empty() || !self.then.is_empty()
    }

    /// Whether this fact can fail the case.
    pub fn is_about(&self, fact: &str) -> bool {
        self.shows.as_ref().is_none_or(|shows| shows.iter().any(|name| name == fact))
    }

    /// The same for cases whose programs start in the same way.
    pub fn setup_key(&self) -> String {
        if self.args.is_empty() && self.files.0.is_empty() {
            String::new()
        } else {
            format!("{:?}", (&self.args, &self.files))
        }
    }

    /// One case for each row of `each`, with the row's values as variables and in the name.
    pub fn expanded(mut self) -> Result<Vec<Self>, String> {
        let lists = std::mem::take(&mut self.each);
        let lists: Vec<_> = lists.into_iter().map(|(name, choices)| (name, choices.all())).collect();
        let Some(rows) = lists.first().map(|(_, values)| values.len()) else { return Ok(vec![self]) };
        if lists.iter().any(|(_, values)| values.len() != rows) {
            return Err("the lists of `each` are taken side by side, so they need the same length".into());
        }
        let row = |at: usize| {
            let mut case = self.clone();
            for (name, values) in &lists {
                case.name = case.name.replace(&format!("{{{name}}}"), &values[at]);
                case.vars.insert(name.clone(), Choices::just(&values[at]));
            }
            if case.name == self.name {
                let values: Vec<&str> = lists.iter().map(|(_, values)| values[at].as_str()).collect();
                case.name = format!("{}: {}", case.name, values.join(", "));
            }
            case
        };
        Ok((0..rows).map(row).collect())
    }
}
