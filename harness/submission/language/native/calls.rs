//! Calls single functions of a C program, by building it again with a caller added to its files.

use anyhow::Result;

use super::Native;
use crate::model::transcript::{Ending, Input};
use crate::sandbox::Setup;
use crate::source::examples::{Calls, Returned};
use crate::source::files::reach;
use crate::submission::language::{PRODUCTS, Site, succeeded, write};

/// What `hooks.c` prints before and after each value.
const MARK: &str = "\u{1}returned\u{1}";
const DECLARATIONS: &str = "int harness_series(void); void harness_number(long double); \
                            void harness_text(const char *); void harness_done(void);";

impl Native {
    pub fn call(&self, all: &[Calls], site: Site) -> Result<Vec<Vec<Returned>>> {
        let mut inputs = Vec::new();
        for (at, unit) in self.units.needed.iter().enumerate() {
            // The caller is a part of the function's own file, so that it can call a static function too.
            let files = reach(&self.sources.files, unit);
            let mut text = format!("#include \"../{unit}\"\n{DECLARATIONS}\n");
            text += "__attribute__((constructor)) static void harness_caller(void) {\n";
            for (series, calls) in
                all.iter().enumerate().filter(|(_, calls)| files.contains(&calls.file.as_str()))
            {
                let show = if calls.returns_text { "harness_text" } else { "harness_number" };
                let body: String = calls.expressions.iter().map(|call| format!("{show}({call}); ")).collect();
                text += &format!("if (harness_series() == {series}) {{ {body}harness_done(); }}\n");
            }
            inputs.push(format!("{PRODUCTS}/caller-{at}.c"));
            write(&self.folder.join(&inputs[at]), text + "}\n")?;
        }
        if !succeeded(&self.link(&inputs, "caller", &["-w", "-std=gnu17"], site)?) {
            return Ok(vec![vec![Returned::NotCalled]; all.len()]);
        }
        let mut program = self.program("caller");
        program.ledger = Some(site.runner.ledger(&site.suite.limits, 0, false));
        let ready = site.runner.prepare(&program, &site.suite.limits)?;
        let play = |(series, calls): (usize, &Calls)| {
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
        all.iter().enumerate().map(play).collect()
    }
}
