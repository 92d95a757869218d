//! Calls single functions of a C program, through a caller that is built into it.

use anyhow::Result;

use super::Native;
use crate::model::transcript::{Ending, Input};
use crate::sandbox::Setup;
use crate::source::examples::{Calls, Returned};
use crate::source::files::reach;
use crate::submission::language::{PRODUCTS, Site, succeeded, write};

/// What `hooks.c` prints before and after each value.
const MARK: &str = "\u{1}returned\u{1}";
/// The assertion keeps a stray word at the end of the student's file from joining the first declaration.
const DECLARATIONS: &str = "_Static_assert(1, \"\"); int harness_series(void); void harness_number(long double); \
                            void harness_text(const char *); void harness_done(void);";

impl Native {
    /// Builds the program as `name`, with a caller that does nothing unless it is asked to. Says whether that worked.
    pub(super) fn link_with_caller(&self, all: &[Calls], name: &str, site: Site) -> Result<bool> {
        let mut inputs = Vec::new();
        for (at, unit) in self.units.needed.iter().enumerate() {
            // The caller is a part of the function's own file, so that it can call a static function too.
            let files = reach(&self.sources.files, unit);
            let mut text = format!("#include \"{unit}\"\n{DECLARATIONS}\n");
            text += "__attribute__((constructor)) static void harness_caller(void) {\n";
            for (series, calls) in
                all.iter().enumerate().filter(|(_, calls)| files.contains(&calls.file.as_str()))
            {
                let show = if calls.returns_text { "harness_text" } else { "harness_number" };
                let body: String = calls.expressions.iter().map(|call| format!("{show}({call}); ")).collect();
                text += &format!("if (harness_series() == {series}) {{ {body}harness_done(); }}\n");
            }
            inputs.push(format!("{PRODUCTS}-caller-{at}.c"));
            write(&self.folder.join(&inputs[at]), text + "}\n")?;
        }
        // C has no exceptions, and tables for them take a tenth of the compiler's time.
        let flags = ["-w", "-std=gnu17", "-fno-asynchronous-unwind-tables"];
        Ok(succeeded(&self.link(&inputs, name, &flags, site)?))
    }

    pub fn call(&self, all: &[Calls], site: Site) -> Result<Vec<Vec<Returned>>> {
        let is_built_in = all.iter().all(|calls| self.built_in_calls.contains(calls));
        let (built, name) = if is_built_in { (&self.built_in_calls[..], "program") } else { (all, "caller") };
        if !is_built_in && !self.link_with_caller(all, name, site)? {
            return Ok(vec![vec![Returned::NotCalled]; all.len()]);
        }
        let mut program = self.program(name);
        program.env.push(("HARNESS_CALLS".into(), "1".into()));
        program.ledger = Some(site.runner.ledger(&site.suite.limits, 0, false));
        let ready = site.runner.prepare(&program, &site.suite.limits)?;
        let play = |calls: &Calls| {
            let series = built.iter().position(|own| own == calls).unwrap_or_default();
            let mut line = Some(Input::Line(series.to_string()));
            let run = ready.play(&Setup::default(), &mut |_| line.take())?;
            let output: Vec<u8> = run.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
            let output = String::from_utf8_lossy(&output);
            let mut results: Vec<Returned> =
                output.split(MARK).skip(1).step_by(2).map(|value| Returned::Value(value.into())).collect();
            if results.len() < calls.expressions.len() {
                results.push(match run.ending {
                    Ending::Waiting => Returned::Reads,
                    Ending::Exited(_) => Returned::Fails("ends the program"),
                    Ending::Crashed(_) => Returned::Fails("crashes"),
                    Ending::OverBudget => Returned::NotCalled,
                    _ => Returned::Fails("does not return"),
                });
            }
            Ok(results)
        };
        all.iter().map(play).collect()
    }
}
