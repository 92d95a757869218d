//! The sanitizers: how a program is built and run with them, and what their reports mean in plain words.

use std::sync::LazyLock;

use regex::Regex;

use crate::submission::language::{Diagnosis, pattern};

/// A link to the build folder, through which each file is compiled. In a report it tells the student's files
/// from a library's, and shows where a name starts that follows a prompt on its line.
pub(super) const ROOT: &str = ".built/submission";

/// Only the checks for what makes a program crash or damage its memory. The first finding ends the run.
pub(super) const FLAGS: &[&str] = &[
    "-g",
    "-fno-builtin",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,bounds,null,integer-divide-by-zero",
    "-fno-sanitize-recover=all",
];

pub(super) const ENVIRONMENT: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:color=never:print_legend=0:handle_abort=1:allow_addr2line=1:\
         allocator_may_return_null=1:detect_stack_use_after_return=1:quarantine_size_mb=16",
    ),
    ("UBSAN_OPTIONS", "color=never"),
];

/// The first sanitizer report in a program's output.
pub fn explain(output: &str) -> Option<Diagnosis> {
    address(output).or_else(|| undefined(output))
}

fn undefined(output: &str) -> Option<Diagnosis> {
    static REPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"{ROOT}/(.+?:\d+):\d+: runtime error: (.*)")));
    static INDEX: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^index (-?\d+) out of bounds for type '[^\[]*\[(\d+|\*)"));
    let report = REPORT.captures(output)?;
    let cause = match (&report[2], INDEX.captures(&report[2])) {
        (_, Some(index)) => match index[2].parse::<u64>() {
            Ok(size @ 1..) => {
                format!("uses index {} of an array whose indexes are 0 to {}", &index[1], size - 1)
            }
            _ => format!("uses index {}, which is outside its array", &index[1]),
        },
        (said, _) if said.contains("division by zero") => "divides by zero".into(),
        (said, _) if said.contains("null pointer") => "uses a pointer that is NULL".into(),
        (said, _) => format!("does something that C leaves undefined ({said})"),
    };
    let general = cause.starts_with("uses index").then(|| "uses an index that is outside its array".into());
    Some(Diagnosis { place: Some(report[1].into()), cause, general })
}

fn address(output: &str) -> Option<Diagnosis> {
    static HEAD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"==ERROR: AddressSanitizer: (?:attempting )?([\w-]+)"));
    static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ +#\d+ \S+ +(?:in (\S+) )?(.*)"));
    static OWN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{ROOT}/(.+?:\d+)(?::\d+)?$")));
    let head = HEAD.captures(output)?;
    let report = &output[head.get(0)?.start()..];
    // The first stack is the fault's. Later ones say where the memory came from.
    let stack =
        report.lines().skip_while(|line| !FRAME.is_match(line)).map_while(|line| FRAME.captures(line));
    let (mut place, mut library) = (None, None);
    for frame in stack {
        if let Some(own) = OWN.captures(&frame[2]) {
            place = Some(own[1].to_owned());
            break;
        }
        library = frame.get(1).map(|name| library_name(name.as_str()));
    }
    let library = library.filter(|name| place.is_some() && name.chars().all(|c| c.is_ascii_alphabetic()));
    static THROWN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"terminate called after throwing an instance of '(.*)'\n(?: +what\(\): +(.*))?")
    });
    if let Some(thrown) = THROWN.captures(output) {
        return Some(Diagnosis::of_exception(
            place,
            &thrown[1],
            None,
            thrown.get(2).map_or("", |text| text.as_str()),
        ));
    }
    let cause = cause(&head[1], report, library);
    let general = cause.contains(" byte").then(|| "goes outside an array or a block of memory".into());
    Some(Diagnosis { place, cause, general })
}

/// `scanf` for `__interceptor___isoc99_scanf`.
fn library_name(symbol: &str) -> &str {
    symbol.rsplit('_').next().unwrap_or(symbol)
}

fn cause(kind: &str, report: &str, library: Option<&str>) -> String {
    let verb = if report.contains("WRITE") { "writes" } else { "reads" };
    let through = library.map(|name| format!(", in a call of {name}")).unwrap_or_default();
    match kind {
        _ if kind.ends_with("-overflow") && kind != "stack-overflow" || kind.ends_with("-underflow") => {
            format!("{verb} outside {}{through}", victim(kind, report))
        }
        "stack-overflow" => {
            "runs out of stack: a function calls itself without end, or a local array is too large".into()
        }
        "heap-use-after-free" => format!("uses memory that it has already freed{through}"),
        "stack-use-after-return" | "stack-use-after-scope" => {
            format!("uses a local variable whose function or block has ended{through}")
        }
        "double-free" => "frees the same memory twice".into(),
        "free" => "frees memory that did not come from malloc".into(),
        "FPE" => "divides by zero".into(),
        "ABRT" => "aborts, by a failed assert or a call of abort".into(),
        "SEGV" | "BUS" => match library {
            Some(name) if name.contains("scanf") => {
                format!("gives {name} a bad address, as happens when an & is missing")
            }
            Some(name) if name.contains("printf") => {
                format!(
                    "gives {name} a bad address, as happens when a format such as %s does not fit its argument"
                )
            }
            _ if report.contains("zero page") => {
                format!("uses a pointer that is NULL or was never set{through}")
            }
            _ if verb == "writes" => {
                format!("writes to memory that it may not change, such as a string literal{through}")
            }
            _ => format!("uses a pointer that points to nothing{through}"),
        },
        _ if kind.ends_with("param-overlap") => format!("copies between two places that overlap{through}"),
        _ => format!("misuses memory ({kind}){through}"),
    }
}

/// What was overrun.
fn victim(kind: &str, report: &str) -> String {
    static LOCAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[(\d+), (\d+)\) '(\w+)'.*<== Memory access"));
    static GLOBAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:right of|after) global variable '(\w+)'.* of size (\d+)"));
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d+)-byte region"));
    let bytes = |size: u64| format!("{size} byte{}", if size == 1 { "" } else { "s" });
    let number = |text: &str| text.parse::<u64>().unwrap_or(0);
    if let Some(local) = LOCAL.captures(report) {
        format!("`{}`, which holds {}", &local[3], bytes(number(&local[2]).saturating_sub(number(&local[1]))))
    } else if let Some(global) = GLOBAL.captures(report) {
        format!("`{}`, which holds {}", &global[1], bytes(number(&global[2])))
    } else if let Some(block) = BLOCK.captures(report).filter(|_| kind.starts_with("heap")) {
        format!("the {} that it allocated", bytes(number(&block[1])))
    } else {
        "an array".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::transcript::Input;
    use crate::sandbox::{Runner, SandboxArgs, Setup};
    use crate::submission::{Built, prepare_files};
    use crate::suite::Suite;

    /// One fault on each line from the third, chosen by the first argument.
    const FAULTS: &str = r#"#include "all.h"
int main(int n, char **v) { char name[8], *p = malloc(4); int zero = 0; printf("Y/N: "); fflush(0); switch (*v[1]) {
case 'a': scanf("%s", name); break;
case 'b': name[zero + 8] = 0; break;
case 'c': scanf("%d", zero); break;
case 'd': return n / zero;
case 'e': strcpy(p, "hello"); break;
case 'f': free(p); return *p;
case 'g': return forever(0);
} }"#;
    const HEADER: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
                          int forever(int n) { return forever(n + 1) + 1; }";

    #[test]
    fn each_fault_gets_its_line_and_its_cause() {
        let (suite, runner) = (Suite::default(), Runner::new(&SandboxArgs::default(), &[]).unwrap());
        let files = [("my game.c".into(), FAULTS.into()), ("all.h".into(), HEADER.into())].into();
        let Built::Ready(built) = prepare_files("my game.c", &files, &suite, &runner).unwrap() else {
            panic!()
        };
        let ready =
            runner.prepare(&built.sanitized(&suite, &runner).unwrap().unwrap(), &suite.limits).unwrap();
        let explained = |fault: char| {
            let setup = Setup { args: vec![fault.into()], ..Setup::default() };
            let run = ready.play(&setup, &mut |_| Some(Input::Line("123456789".into()))).unwrap();
            let output: Vec<u8> = run.exchanges.into_iter().flat_map(|exchange| exchange.output).collect();
            built.diagnose(&output, run.ending).map_or("nothing".into(), |diagnosis| diagnosis.to_string())
        };
        assert_eq!(
            ('a'..='h').map(explained).collect::<Vec<_>>(),
            [
                "At my game.c:3, the program writes outside `name`, which holds 8 bytes, in a call of scanf.",
                "At my game.c:4, the program uses index 8 of an array whose indexes are 0 to 7.",
                "At my game.c:5, the program gives scanf a bad address, as happens when an & is missing.",
                "At my game.c:6, the program divides by zero.",
                "At my game.c:7, the program writes outside the 4 bytes that it allocated, in a call of strcpy.",
                "At my game.c:8, the program uses memory that it has already freed.",
                "At all.h:4, the program runs out of stack: a function calls itself without end, or a local array is too large.",
                "nothing",
            ]
        );
    }
}
