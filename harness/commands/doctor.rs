//! `harness doctor`: what this machine offers, found by trying it.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::Outcome;
use crate::model::language::Language;
use crate::model::transcript::{Ending, Input};
use crate::model::visible::visible;
use crate::sandbox::{Program, Runner, SandboxArgs, Setup};
use crate::submission::{self, Built, Submission};
use crate::suite::Suite;

const AFTER_HELP: &str = "\
Exit status: 0 if C programs can be built and run in a whole sandbox, 1 if something is missing.";

/// In each language, a program that asks for a number and doubles it.
const SAMPLES: [(Language, &str); 4] = [
    (
        Language::C,
        r#"#include <stdio.h>
        int main(void) { int n; printf("Number? "); fflush(stdout); if (scanf("%d", &n)) printf("%d\n", 2 * n); return 0; }"#,
    ),
    (
        Language::Cpp,
        r#"#include <iostream>
        int main() { int n; std::cout << "Number? "; std::cin >> n; std::cout << 2 * n << "\n"; }"#,
    ),
    (
        Language::Java,
        r#"class Sample { public static void main(String[] args) {
            System.out.print("Number? "); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }"#,
    ),
    (Language::Python, "print(2 * int(input('Number? ')))"),
];
const SAMPLE_SCRIPT: &str = "printf 'Number? '; read n; echo $((2 * n))";

/// Says what this machine offers: the compilers, the sandbox, and how reads are detected
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    sandbox: SandboxArgs,
}

struct Finding {
    name: String,
    good: bool,
    needed: bool,
    detail: String,
}

impl Finding {
    fn of(name: &str, needed: bool, result: Result<String>) -> Self {
        Self {
            name: name.into(),
            needed,
            good: result.is_ok(),
            detail: result.unwrap_or_else(|error| format!("{error:#}")),
        }
    }
}

pub fn execute(args: &Args) -> Result<Outcome> {
    let runner = Runner::quiet(&args.sandbox, &[])?;
    let suite = Suite::default();
    let script = Program {
        path: "/bin/sh".into(),
        args: vec!["-c".into(), SAMPLE_SCRIPT.into()],
        ..Program::default()
    };
    let reads = converse(&runner, &suite, &script).map(|()| runner.read_detection().into());
    let mut findings = vec![Finding::of("reads", true, reads)];
    for (language, text) in SAMPLES {
        let (name, is_c) = match language {
            Language::C => ("compiler".into(), true),
            _ => (language.to_string(), false),
        };
        let sample = build(language, text, &runner, &suite);
        let sanitizers =
            sample.as_ref().ok().filter(|_| is_c).map(|sample| sanitizers(&runner, &suite, sample));
        let works = sample.and_then(|sample| {
            converse(&runner, &suite, &sample.program)?;
            Ok(format!(
                "builds a {language} program that runs, with {}",
                submission::describe_toolchain(language, &runner)?
            ))
        });
        findings.push(Finding::of(&name, is_c, works));
        findings.extend(sanitizers.map(|result| Finding::of("sanitizers", false, result)));
    }
    findings.extend(runner.layers().into_iter().map(|layer| Finding {
        name: layer.name.into(),
        good: layer.in_force,
        needed: layer.risk.is_some(),
        detail: match layer.risk.filter(|_| !layer.in_force) {
            Some(risk) => format!("{}; programs can {risk}", layer.detail),
            None => layer.detail,
        },
    }));

    let mut stdout = std::io::stdout().lock();
    for Finding { name, good, needed, detail } in &findings {
        let mark = if *good {
            "ok"
        } else if *needed {
            "MISSING"
        } else {
            "absent"
        };
        let _ = writeln!(stdout, "{mark:8} {name:13} {}", visible(detail.as_bytes()));
    }
    let whole = findings.iter().all(|finding| finding.good || !finding.needed);
    Ok(if whole { Outcome::Clean } else { Outcome::Findings })
}

fn build(language: Language, text: &str, runner: &Runner, suite: &Suite) -> Result<Submission> {
    let name = format!("sample{}", language.endings()[0]);
    match submission::prepare_files(&name, &BTreeMap::from([(name.clone(), text.into())]), suite, runner)? {
        Built::Ready(sample) => Ok(sample),
        Built::Failed(errors) => bail!("it cannot build a correct program: {errors}"),
    }
}

fn sanitizers(runner: &Runner, suite: &Suite, sample: &Submission) -> Result<String> {
    let Some(program) = sample.sanitized(suite, runner)? else {
        bail!("the compiler has none, so a crash is reported without its line")
    };
    converse(runner, suite, &program)?;
    Ok("a crash is reported with its line and cause".into())
}

/// Plays the sample, and checks that each output comes in its own turn.
fn converse(runner: &Runner, suite: &Suite, program: &Program) -> Result<()> {
    let mut line = Some(Input::Line("21".into()));
    let transcript = runner.prepare(program, &suite.limits)?.play(&Setup::default(), &mut |_| line.take())?;
    let outputs: Vec<_> =
        transcript.exchanges.iter().map(|exchange| String::from_utf8_lossy(&exchange.output)).collect();
    ensure!(
        outputs == ["Number? ", "42\n"] && transcript.ending == Ending::Exited(0),
        "a sample run went wrong: it printed {outputs:?} and ended as {:?}",
        transcript.ending
    );
    Ok(())
}
