//! What can be wrong with a case.

use anyhow::Result;

use super::{Checker, known, require, tolerance};
use crate::suite::case::Case;
use crate::suite::problem::did_you_mean;
use crate::suite::stays_inside;

impl Checker<'_> {
    pub(super) fn case(&self, case: &Case) -> Result<()> {
        let origin = &case.origin;
        known([&case.rule], &self.rules, "rule", origin, "rule")?;
        let about_source = self.suite.rule(&case.rule).is_some_and(|rule| rule.source.is_some());
        require(!about_source, origin, "rule", "this rule is about the source, so it has no cases")?;
        self.selectors(&case.from, origin, "from")?;
        self.selectors(&case.until, origin, "until")?;
        self.selectors(case.answers.keys(), origin, "answers")?;
        known(
            case.shows.iter().flatten().filter(|name| *name != "ends"),
            &self.facts,
            "fact",
            origin,
            "shows",
        )?;
        known(case.random.iter().map(|random| &random.fact), &self.facts, "fact", origin, "random")?;
        known(case.random.iter().flat_map(|random| &random.unseeded), &self.rules, "rule", origin, "random")?;
        tolerance(case.tolerance.unwrap_or(0.0), origin)?;
        require(
            case.status.is_none_or(|n| (0..=255).contains(&n)),
            origin,
            "status",
            "a status is 0 to 255",
        )?;
        for (name, contents) in &case.files.0 {
            require(
                stays_inside(name),
                origin,
                "files",
                &format!("`{name}` has to stay inside the program's folder"),
            )?;
            self.files(contents.is_none().then_some(name), origin, "files")?;
        }
        for name in &case.outputs {
            require(
                stays_inside(name),
                origin,
                "outputs",
                &format!("`{name}` has to stay inside the program's folder"),
            )?;
        }
        self.files(&case.stdin_file, origin, "stdin-file")?;
        self.files(&case.stdout_file, origin, "stdout-file")?;
        if self.suite.reference.is_none() {
            let message = "the suite has no `reference`, so each case needs a `stdout-file` and `eof = true`";
            require(case.stdout.is_some() && case.eof, origin, "name", message)?;
            require(
                case.outputs.is_empty(),
                origin,
                "outputs",
                "this needs a `reference` that writes the files",
            )?;
        }
        if case.stdin_file.is_none() {
            self.variables(case)?;
        }
        let (keys, message) = match self.suite.game() {
            Some(_) => (
                vec![
                    ("args", !case.args.is_empty()),
                    ("eof", case.eof),
                    ("files", !case.files.0.is_empty()),
                    ("outputs", !case.outputs.is_empty()),
                ],
                "a built-in game takes only lines",
            ),
            None => (
                vec![
                    ("answers", !case.answers.is_empty()),
                    ("then", !case.then.is_empty()),
                    ("extra", case.extra),
                    ("random", case.random.is_some()),
                ],
                "this needs a built-in game as the reference; write the lines in `stdin`",
            ),
        };
        keys.into_iter().try_for_each(|(key, used)| require(!used, origin, key, message))
    }

    /// Braces that name nothing are typed as they stand, so only a near miss is taken for a slip.
    fn variables(&self, case: &Case) -> Result<()> {
        let vars: Vec<&str> = case.vars.keys().chain(self.suite.vars.keys()).map(String::as_str).collect();
        let braced = case
            .stdin
            .iter()
            .flat_map(|line| line.split('{').skip(1))
            .filter_map(|rest| rest.split_once('}'));
        let is_slip = |name: &&str| !vars.contains(name) && !did_you_mean(name, &vars).is_empty();
        let slip = braced.map(|(name, _)| name).filter(|name| !name.contains(['+', '-'])).find(is_slip);
        slip.map_or(Ok(()), |name| Err(case.origin.unknown(&["stdin"], "variable", name, &vars)))
    }
}
