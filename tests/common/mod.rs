//! What the tests of the commands share.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const HARNESS: &str = env!("CARGO_BIN_EXE_harness");
pub const REFERENCE: &str = env!("CARGO_BIN_EXE_reference");

/// The harness, with nothing in the environment that changes a report.
pub fn harness() -> Command {
    let mut command = Command::new(HARNESS);
    for name in ["COLUMNS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "CI"] {
        command.env_remove(name);
    }
    command
}

/// Whether a tool is installed. Without it a test is passed over and says so, but in CI it fails.
pub fn has(tool: &str) -> bool {
    which::which(tool).is_ok() || lacks(tool)
}

/// Says that a test is passed over for want of something, and gives false. In CI it fails the test.
pub fn lacks(what: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "this test needs {what}, which this machine lacks");
    // The test runner captures `eprintln!`, and would show it only for a failure.
    let _ = writeln!(std::io::stderr(), "note: this machine lacks {what}, so a test was passed over");
    false
}

/// A program under `tests/submissions`, such as `gehntoo/a.c`.
pub fn submission(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/submissions").join(name)
}

/// A bundled program's source with some replacements, each of a text that stands in it once.
pub fn changed(name: &str, replacements: &[(&str, &str)]) -> String {
    replacements.iter().fold(fs::read_to_string(submission(name)).unwrap(), |source, (old, new)| {
        assert_eq!(source.matches(old).count(), 1, "{old:?} in {name}");
        source.replace(old, new)
    })
}

/// A new folder with these files in it.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Runs the harness in a folder, and returns its exit status, standard output and standard error.
pub fn run_in(folder: &Path, args: &[&str]) -> (i32, String, String) {
    let output = harness().current_dir(folder).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The JSON report of `harness run` with these arguments, in a folder.
pub fn report_in(folder: &Path, args: &[&str]) -> Value {
    let (_, stdout, stderr) = run_in(folder, &[&["run", "--format", "json"], args].concat());
    serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("no report: {stderr}"))
}

/// The JSON report on a C source.
pub fn grade(source: &str, suite: &str) -> Value {
    report_in(folder(&[("main.c", source)]).path(), &["main.c", "--suite", suite])
}

/// The ids of the rules with this status.
pub fn rules_with<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let rules = report["rules"].as_array().unwrap().iter();
    rules.filter(|rule| rule["status"] == status).map(|rule| rule["id"].as_str().unwrap()).collect()
}

pub fn rule<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == id).unwrap()
}
