//! A student's temporary folder to put files in and grade them from, with a very small suite.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

pub use crate::common::{HARNESS, rule, submission};

/// The one thing that the suite asks: greet the name that is typed.
const SUITE: &str = r#"
name = "greeting"
reference = ["sh", "-c", "read name; echo Hello $name"]

[[rule]]
id = "greets"
text = "Greets by name."
points = 4

[[case]]
name = "a short name"
rule = "greets"
stdin = ["Jim"]
"#;

/// A correct program for that suite.
pub const GREETER: &str = r#"#include <stdio.h>
int main(void) {
    char name[20];
    if (scanf("%19s", name) == 1) printf("Hello %s\n", name);
    return 0;
}
"#;

pub struct Student(tempfile::TempDir);

impl Student {
    /// `more` is added to the end of the suite.
    pub fn new(more: &str) -> Self {
        let student = Self(tempfile::tempdir().unwrap());
        student.write("../suite/suite.toml", format!("{SUITE}\n{more}"));
        student
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let work = self.0.path().join("work");
        fs::create_dir_all(&work).unwrap();
        work.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        // A child copies it. Were it written here, another test's child could still hold it open when it is run.
        self.write("../to-copy", bytes).shell(&format!("cp ../to-copy '{name}'"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn shell(&self, command: &str) -> &Self {
        Command::new("sh").args(["-ec", command]).current_dir(self.path("")).assert().success();
        self
    }

    pub fn harness(&self) -> Command {
        let mut command = crate::common::harness();
        command.current_dir(self.path(""));
        command
    }

    /// `harness run` with that suite.
    pub fn run(&self) -> Command {
        let mut command = self.harness();
        command.args(["run", "--suite", "../suite"]);
        command
    }

    pub fn report(&self, args: &[&str]) -> Value {
        let output = self.run().args(["--format", "json"]).args(args).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no report for {args:?}: {said}"))
    }

    #[track_caller]
    pub fn assert_full_marks(&self, args: &[&str]) {
        let report = self.report(args);
        assert!(report["score"] == report["max_score"] && report["score"] != 0.0, "{args:?}: {report:#}");
    }

    /// Asserts that the harness gives no report, exits with 2 and says this.
    #[track_caller]
    pub fn assert_refused(&self, args: &[&str], says: &str) {
        self.run().args(args).assert().code(2).stdout("").stderr(predicates::str::contains(says));
    }
}
