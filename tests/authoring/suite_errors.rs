//! A wrong suite gets its file, line and cause, and a right one is read however it was saved.

use std::fs;

use crate::common::{folder, report_in, run_in};

const SUITE: &str = r#"name = "lab"
reference = "solution.sh"

[[rule]]
id = "echoes"
text = "Says it back."
points = 5

[[case]]
name = "two lines"
rule = "echoes"
stdin = ["1.50", "é"]
"#;

const SOLUTION: &str = "while read -r line; do echo \"<$line>\"; done";

/// Each is a text of the suite, and what is written in its place.
const SLIPS: &[(&str, &str)] = &[
    ("points", "pionts"),
    ("rule = \"echoes\"", "rule = \"echos\""),
    ("\"solution.sh\"", "\"solutoin.sh\""),
    ("\"solution.sh\"", "\"missing.c\""),
    ("\"solution.sh\"", "\"../solution.c\""),
    ("\"solution.sh\"", "\"bash solution.sh\""),
    ("reference = \"solution.sh\"", ""),
    ("name = \"lab\"", "extends = \"gentoo\""),
    ("name = \"lab\"", "extends = \".\""),
    ("name = \"lab\"", "version = 2"),
    ("name = \"lab\"", "name = “lab”"),
    ("name = \"lab\"", "name = lab"),
    ("points = 5", "points\u{a0}= 5"),
    ("name = \"lab\"", "```toml"),
    ("\"lab\"", "\"lab\"\ncompare = \"exakt\""),
    ("\"lab\"", "\"lab\"\nterms.a = 'x<a>'"),
    ("\"lab\"", "\"lab\"\nlimits.cpu-seconds = 0"),
    ("\"lab\"", "\"lab\"\nlimits.cpu_seconds = 1"),
    ("\"lab\"", "\"lab\"\nbuild.flags = \"-std=c89\""),
    ("\"lab\"", "\"lab\"\nreadings.nothing = false"),
    ("= 5", "= -5"),
    ("= 5", "= \"five\""),
    ("points = 5\n", ""),
    ("[[case]]", "[case]"),
    ("[[case]]", "[[cases]]"),
    ("name = \"two lines\"\n", ""),
    ("stdin", "input"),
    ("\"1.50\"", "007"),
    ("\"1.50\"", "[1, 2]"),
    ("stdin", "stdout = \"x\"\nstdin"),
    ("stdin", "compare = \"exact\"\nstdin"),
    ("stdin", "args = \"-n 3\"\nstdin"),
    ("stdin", "files = [\"in.txt\"]\nstdin"),
    ("stdin", "status = 300\nstdin"),
    ("stdin = [\"1.50\"", "vars.amount = 1\nstdin = [\"{amont}\""),
    ("stdin", "each = { a = [1, 2], b = [1] }\nstdin"),
    ("[[case]]", "[[case]]\nname = \"two lines\"\nrule = \"echoes\"\n[[case]]"),
    ("[[case]]", "[[event]]\nname = \"said\"\npattern = '<(?<it>.*'\n[[case]]"),
    ("[[case]]", "[[event]]\nname = \"said\"\npattern = \"<\\d>\"\n[[case]]"),
    ("[[case]]", "[[event]]\nname = \"said\"\npattern = '<'\n[[case]]\nuntil = \"siad\""),
    ("[[case]]", "[[event]]\nname = \"said\"\npattern = '<(?<it>.*)>'\n[[case]]\nuntil = \"said is=3\""),
    (
        "[[case]]",
        "[[event]]\nname = \"said\"\npattern = '<'\nfacts = [\"it\"]\n[[fact]]\nname = \"it\"\n[[case]]",
    ),
    ("[[case]]", "[[variant]]\nflag = \"--loud\"\n[[case]]"),
    ("[[case]]", "[[variant]]\nflag = \"loud\"\nbreaks = [\"echoes\"]\n[[case]]"),
];

#[test]
fn each_slip_gets_its_place_and_its_cause() {
    let errors = SLIPS.iter().map(|(old, new)| {
        let place =
            folder(&[("lab/suite.toml", &SUITE.replacen(old, new, 1)), ("lab/solution.sh", SOLUTION)]);
        let (status, stdout, stderr) = run_in(place.path(), &["list", "--suite", "lab"]);
        assert!(status == 2 && stdout.is_empty() && stderr.contains("suite.toml"), "{new}: {stdout}{stderr}");
        stderr
    });
    insta::assert_snapshot!(errors.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_slip_in_a_further_file_names_that_file() {
    let more = "\n[[case]]\nname = 'more'\nrule = 'ecoes'\n";
    let place = folder(&[("suite.toml", SUITE), ("solution.sh", SOLUTION), ("more.toml", more)]);
    let (status, _, stderr) = run_in(place.path(), &["verify"]);
    assert!(
        status == 2 && stderr.contains("more.toml:4:") && stderr.contains("did you mean `echoes`?"),
        "{stderr}"
    );
}

#[test]
fn a_suite_reads_the_same_however_it_was_saved() {
    let lines = |form: &str| SUITE.replace(r#"["1.50", "é"]"#, form);
    let utf16 = format!("\u{feff}{SUITE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 7] = [
        format!("\u{feff}{}", SUITE.replace('\n', "\r\n")).into(),
        SUITE.replace('\n', "\r").into(),
        utf16,
        SUITE.chars().map(|c| c as u8).collect(),
        lines("[1.50, 'é']").into(),
        lines("\"\"\"\n1.50\né\n\"\"\"").replace('\n', "\r\n").into(),
        lines(r#""1.50\né""#).into(),
    ];
    let place = folder(&[("lab/solution.sh", SOLUTION), ("mine.sh", SOLUTION)]);
    for bytes in saved {
        fs::write(place.path().join("lab/suite.toml"), &bytes).unwrap();
        let report = report_in(place.path(), &["--suite", "lab", "bash", "--", "mine.sh"]);
        assert_eq!(report["cases"][0]["stdin"], serde_json::json!(["1.50", "é"]), "{bytes:?}");
        assert_eq!(report["score"], 5.0);
    }
}
